import os
import signal

import pytest

from kmeans.formats.outputs import Outputs


def write_two(folder, between=lambda: None):
    with Outputs() as outputs:
        outputs.write(folder / "a", "new")
        between()
        outputs.write(folder / "b", "new")


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def test_an_interrupted_run_leaves_the_old_files_and_nothing_else(tmp_path):
    (tmp_path / "a").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_two(tmp_path, lambda: signal.raise_signal(signal.SIGINT))
    assert contents(tmp_path) == {"a": "old"}


def test_an_interrupt_while_moving_files_waits_for_the_last(tmp_path, monkeypatch):
    replace = os.replace
    monkeypatch.setattr(os, "replace", lambda *p: (replace(*p), signal.raise_signal(signal.SIGINT)))
    with pytest.raises(KeyboardInterrupt):
        write_two(tmp_path)
    assert contents(tmp_path) == {"a": "new", "b": "new"}


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_links_and_permissions_survive(tmp_path):
    (tmp_path / "private").write_text("old")
    (tmp_path / "private").chmod(0o600)
    (tmp_path / "a").symlink_to("private")
    write_two(tmp_path)
    assert (tmp_path / "private").read_text() == "new"
    assert (tmp_path / "private").stat().st_mode & 0o777 == 0o600
