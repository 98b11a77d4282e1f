# ruff: noqa: F401, F811 (fixtures are imported)
"""The autograder's own scripts, run in Gradescope's layout under a temporary folder."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import textwrap
import time
from pathlib import Path
from zipfile import ZipFile

import numpy
import pytest

from kmeans.course.grading import gradescope
from kmeans.course.grading.rubric import load_rubric
from tests.course.conftest import finished, lab_kit, small_kit
from tests.course.lab_solutions import LAB_LOOPS
from tests.course.lab_work import done
from tests.course.solutions import LOOPS, SOURCES, fill_in

MEMORY_KB = 768 * 1024


@pytest.fixture
def packed(cli, request, tmp_path):
    kit = request.getfixturevalue(getattr(request, "param", "small_kit"))
    assert cli("gradescope", "-o", "autograder.zip", "--data", kit, "--seed", 5).status == 0
    with ZipFile(tmp_path / "autograder.zip") as archive:
        yield archive


def python_for_nobody(environment):
    for python in filter(os.path.exists, [sys.executable, "/usr/bin/python3"]):
        command = [python, "-c", "import numpy, PIL.Image, statistics"]
        try:
            trial = subprocess.run(command, env=environment, user="nobody", capture_output=True)
        except (PermissionError, KeyError):
            continue
        if trial.returncode == 0:
            return python
    return pytest.skip("no Python with NumPy and Pillow that the user nobody may run")


@pytest.fixture
def autograder(packed):
    if sys.platform != "linux" or os.geteuid() != 0:
        pytest.skip("the autograder changes user, which needs root on Linux")
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        root.chmod(0o755)
        packed.extractall(root / "source")
        environment = {"PYTHONPATH": str(Path(numpy.__file__).parent.parent), "AUTOGRADER": folder}
        # With the packages already there, setup.sh installs nothing.
        python = Path(python_for_nobody(environment)).resolve()
        (root / "bin").mkdir()
        (root / "bin" / "python3").symlink_to(python)
        environment["PATH"] = f"{root / 'bin'}:/usr/bin:/bin"
        subprocess.run(["bash", root / "source" / "setup.sh"], env=environment, check=True)

        def run(submission):
            shutil.rmtree(root / "submission", ignore_errors=True)
            shutil.copytree(submission, root / "submission")
            line = f"ulimit -d {MEMORY_KB}; bash {root}/source/run_autograder"
            subprocess.run(["bash", "-c", line], env=environment, check=True)
            return json.loads((root / "results" / "results.json").read_text())

        run.root = root
        yield run


def test_the_scripts_are_executable_and_at_the_top(packed):
    for name in ("setup.sh", "run_autograder"):
        assert packed.getinfo(name).external_attr >> 16 == 0o100755
        assert packed.read(name).startswith(b"#!/usr/bin/env bash\n")
        assert b"\r" not in packed.read(name)
    assert b"seed = 5" in packed.read("rubric.ini")


def test_a_correct_submission_passes_every_test(autograder, finished):
    results = autograder(finished)
    assert results["score"] == sum(test["score"] for test in results["tests"]) == 100
    assert {test["status"] for test in results["tests"]} == {"passed"}
    assert {each["output_format"] for each in [results, *results["tests"]]} == {"text"}


def test_student_code_is_nobody_and_cannot_reach_the_grader(autograder, small_kit, tmp_path):
    root = autograder.root
    changes = {
        "euclidean": f"open('{root}/source/rubric.ini')",
        "spearman": f"open('{root}/results/results.json', 'w')",
        "centroid": "import os; raise ValueError(f'user {os.getuid()}')",
        "first-start": "hoard = bytearray(900 << 20)",
    }
    work = fill_in(small_kit, tmp_path / "work", LOOPS | changes)
    (tmp_path / "flat").mkdir()
    for name in SOURCES:
        shutil.copy(work / "kmeans" / name, tmp_path / "flat")
    results = autograder(tmp_path / "flat")
    output = {test["name"]: test["output"] for test in results["tests"]}
    assert results["score"] == 66
    assert "PermissionError" in output["euclidean"]
    assert "PermissionError" in output["spearman"]
    assert "ValueError: user 65534" in output["centroid"]
    assert "too much memory" in output["first-start"]


@pytest.mark.parametrize("packed", ["lab_kit"], indirect=True)
def test_labs_run_as_nobody_with_their_data(autograder, packed, lab_kit, tmp_path):
    uses_a_table = "open('mine.txt', 'w').close()\nassert promoters" + textwrap.dedent(
        LAB_LOOPS["kl-divergence"]
    )
    labs = LAB_LOOPS | {"z-scores": "return values", "kl-divergence": uses_a_table}
    results = autograder(done(lab_kit, tmp_path / "work", labs, form=".ipynb"))
    assert [test["name"] for test in results["tests"][:23] if not test["score"]] == ["z-scores"]
    assert b"packages=(matplotlib ipython jupytext)" in packed.read("setup.sh")


def test_there_are_results_whatever_happens(autograder, tmp_path):
    (tmp_path / "empty").mkdir()
    assert "gene.py was not handed in" in autograder(tmp_path / "empty")["tests"][0]["output"]
    shutil.rmtree(autograder.root / "source" / "kit")
    results = autograder(tmp_path / "empty")
    assert (results["score"], "did not finish" in results["output"]) == (0, True)


def test_the_time_limit_is_the_instructors(cli, packed, small_kit):
    assert b"timeout --kill-after=5 585 " in packed.read("run_autograder")
    result = cli("gradescope", "-o", "slow/", "--data", small_kit, "--time-limit", 40)
    assert "its timeout to 40 minutes" in result.err
    with ZipFile("slow/autograder.zip") as archive:
        assert b"timeout --kill-after=5 2385 " in archive.read("run_autograder")
        assert b"time limit = 40" in archive.read("rubric.ini")


def test_marks_earned_before_time_runs_out_are_kept(small_kit, tmp_path, monkeypatch):
    clock, reached = time.monotonic, tmp_path / "reached"
    monkeypatch.setattr(time, "monotonic", lambda: clock() + (600 if reached.exists() else 0))
    slow = f"open({str(reached)!r}, 'w').close()\nreturn 0.5"
    work = fill_in(small_kit, tmp_path / "work", LOOPS | {"spearman": slow})
    results = gradescope.autograde(work, small_kit, load_rubric(None, seed=1))
    assert [test["score"] for test in results["tests"][:3]] == [8, 8, 0]
    assert "time" in results["tests"][-4]["output"]


@pytest.fixture
def set_up(tmp_path, shell):
    """Run setup.sh where `python3` is a script that logs its arguments, and then runs `body`."""

    def run(body):
        with ZipFile(tmp_path / "autograder.zip") as archive:
            archive.extract("setup.sh", tmp_path)
        (tmp_path / "venv/bin").mkdir(parents=True)
        for name in ("python3", "python"):
            (tmp_path / "venv/bin" / name).write_text(f'#!/bin/sh\necho "$@" >>log\n{body}\n')
            (tmp_path / "venv/bin" / name).chmod(0o755)
        return shell('AUTOGRADER="$PWD" PATH="$PWD/venv/bin:$PATH" bash setup.sh')

    return run


def test_setup_fails_clearly_on_an_old_python(packed, set_up):
    result = set_up('[ "$1" = --version ] && echo Python 3.8.10')
    assert result.returncode == 1
    assert "needs Python 3.10 or later, but this image has Python 3.8.10" in result.stderr


def test_setup_installs_the_packages_that_the_kit_allows(cli, set_up, small_kit, tmp_path):
    assert cli("starter", "kit", "--data", small_kit / "data", "--allow", "scipy").status == 0
    assert cli("gradescope", "--data", "kit").status == 0
    assert set_up('case "$2" in *numpy*) exit 1; esac').returncode == 0
    assert (tmp_path / "log").read_text().endswith("install numpy>=1.24 pillow>=10 scipy\n")
