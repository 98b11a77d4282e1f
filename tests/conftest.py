import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from kmeans.cli.main import main

ROOT = Path(__file__).resolve().parent.parent

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference():
    """The folder of other people's data, which is never committed."""
    folder = os.environ.get("KMEANS_REFERENCE_DIR")
    if not folder:
        pytest.skip("KMEANS_REFERENCE_DIR is not set")
    return Path(folder).resolve()


@pytest.fixture
def cli(tmp_path, monkeypatch, capfd):
    """Run a command in this process, in an empty folder. Gives `status`, `out` and `err`."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capfd.readouterr()
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        out, err = capfd.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run


@pytest.fixture
def refused(cli):
    """Run a command that must fail with status 2, and give its one line of error."""

    def run(*arguments):
        result = cli(*arguments)
        assert result.status == 2, result.err
        assert result.out == ""
        assert result.err.splitlines()[-1].startswith("error: ")
        return result.err.splitlines()[-1]

    return run


@pytest.fixture
def shell(tmp_path):
    """Run a shell line in an empty folder, where `kmeans` is this checkout's command."""
    if os.name != "posix":
        pytest.skip("needs a POSIX shell")

    def run(line, **environment):
        return subprocess.run(
            ["bash", "-o", "pipefail", "-c", f'kmeans() {{ "$PY" -m kmeans "$@"; }}; {line}'],
            cwd=tmp_path,
            env={**os.environ, "PY": sys.executable, "PYTHONPATH": str(ROOT), **environment},
            capture_output=True,
            text=True,
        )

    return run
