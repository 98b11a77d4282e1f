"""The built wheel, and a bare checkout, with nothing but NumPy and Pillow to import."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import numpy
import PIL
import pytest

from tests.conftest import ROOT


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    source = tmp_path_factory.mktemp("source")
    for name in ("kmeans", "data"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("setup.cfg", "setup.py", "pyproject.toml", "readme.txt"):
        shutil.copy(ROOT / name, source)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation"]
    subprocess.run(build, cwd=source, check=True, capture_output=True)
    return ZipFile(next((source / "dist").iterdir()))


@pytest.fixture
def bare(tmp_path):
    """Run our command from some folder, with no site-packages."""
    libraries = tmp_path / "libraries"
    libraries.mkdir()
    site = Path(numpy.__file__).parent.parent
    for path in [*site.glob("numpy*"), *site.glob("[Pp]illow*"), Path(PIL.__file__).parent]:
        (libraries / path.name).symlink_to(path)

    def run(home, line):
        return subprocess.run(
            [sys.executable, "-S", "-m", "kmeans", *line.split()],
            cwd=tmp_path,
            env={**os.environ, "PYTHONPATH": os.pathsep.join([str(home), str(libraries)])},
            capture_output=True,
            text=True,
        )

    return run


def test_the_wheel_holds_every_file_of_the_package(wheel):
    paths = [path for path in (ROOT / "kmeans").rglob("*") if "__pycache__" not in path.parts]
    expected = {path.relative_to(ROOT).as_posix() for path in paths if path.is_file()}
    expected |= {f"kmeans/data/{path.name}" for path in (ROOT / "data").iterdir() if path.is_file()}
    assert expected - set(wheel.namelist()) == set()


def test_wheel_and_checkout_both_cluster_a_sample(wheel, bare, tmp_path):
    wheel.extractall(tmp_path / "installed")
    homes = (tmp_path / "installed", ROOT)
    installed, checkout = (bare(home, "yeast_stress.pcl 7 spearman yeast") for home in homes)
    assert installed.returncode == checkout.returncode == 0, installed.stderr + checkout.stderr
    assert installed.stdout == checkout.stdout
    assert "Cluster 7\n" in installed.stdout


def test_without_the_extra_commands_work_or_say_how_to_get_it(bare):
    for line in (
        "describe toy.pcl",
        "prepare toy.pcl --center -o x",
        "toy.pcl 2 pearson x --table",
    ):
        assert bare(ROOT, line).returncode == 0
    for line in ("tree toy.pcl 2 euclidean x", "report toy.pcl 2 euclidean x"):
        result = bare(ROOT, line)
        assert result.returncode == 2
        assert result.stderr.splitlines()[-1].endswith('python -m pip install ".[analysis]"')
