import errno
import os
import signal

import pytest

from kmeans import InputError, InputWarning
from kmeans.formats.outputs import Outputs
from kmeans.formats.record import RECORD_NAME


@pytest.fixture
def interruptible():
    """A shell starts its background jobs with Ctrl-C ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def write_two(folder, between=lambda: None):
    with Outputs() as outputs:
        outputs.write(folder / "a", "new")
        between()
        outputs.write(folder / "b", "new")


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.name != RECORD_NAME}


@pytest.mark.usefixtures("interruptible")
def test_an_interrupted_run_leaves_the_old_files_and_nothing_else(tmp_path):
    (tmp_path / "a").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_two(tmp_path, lambda: signal.raise_signal(signal.SIGINT))
    assert contents(tmp_path) == {"a": "old"}


@pytest.mark.usefixtures("interruptible")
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


@pytest.mark.parametrize("locked", ["a", "b", "x_old"])
def test_a_file_that_cannot_be_moved_is_named_and_all_is_undone(tmp_path, monkeypatch, locked):
    def replace(source, destination, replace=os.replace):
        if locked in (os.path.basename(source), os.path.basename(destination)):
            raise PermissionError(errno.EACCES, "Access is denied", source)
        replace(source, destination)

    def run():
        with Outputs() as outputs:
            outputs.remove(tmp_path / "x_old")
            for name in ["a", "new/c", "b"]:
                outputs.write(tmp_path / name, "new")

    before = dict.fromkeys(["a", "b", "x_old"], "old")
    for name, text in before.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(os, "replace", replace)
    with pytest.raises(InputError, match=f"{locked}: Access is denied; close it"):
        run()
    assert contents(tmp_path) == before


def rerun(folder, text, *names, command="test", inputs=()):
    with Outputs(inputs) as outputs:
        outputs.claim(folder / "r[1]", command)
        for name in names:
            outputs.write(folder / f"r[1]_{name}", text)


def test_a_rerun_replaces_and_removes_only_what_it_wrote_and_nobody_changed(tmp_path):
    rerun(tmp_path, "one", "a", "b", "c", "d", "input")
    rerun(tmp_path, "other", "z", command="another")
    for name, text in {"b": "edited", "d": "edited too", "e": "mine", "copy": "one"}.items():
        (tmp_path / f"r[1]_{name}").write_text(text)
    with pytest.warns(
        InputWarning, match=r"may hold your own work, so it is kept as kept_r"
    ) as said:
        rerun(tmp_path, "two", "a", "b", "e", inputs=[tmp_path / "r[1]_input"])
    assert len(said) == 2
    assert {name.replace("r[1]_", ""): text for name, text in contents(tmp_path).items()} == {
        **dict.fromkeys("abe", "two"),
        **{"kept_b": "edited", "d": "edited too", "kept_e": "mine"},
        **{"copy": "one", "input": "one", "z": "other"},
    }


def test_a_kept_file_is_never_replaced_by_the_next(tmp_path):
    for text in "first", "second":
        (tmp_path / "r[1]_a").write_text(text)
        rerun(tmp_path, "ours", "a")
    assert contents(tmp_path) == {
        "r[1]_a": "ours",
        "kept_r[1]_a": "first",
        "kept2_r[1]_a": "second",
    }


@pytest.mark.parametrize("record", ["", "[1", "[]", '{"r[1]_a": 3}', '{"r[1]_a": {"x": 1}}'])
def test_without_a_sound_record_only_a_file_that_differs_is_kept(tmp_path, record):
    rerun(tmp_path, "one", "a", "b")
    (tmp_path / "r[1]_b").write_text("two")
    (tmp_path / RECORD_NAME).write_text(record)
    rerun(tmp_path, "two", "a", "b")
    assert contents(tmp_path) == {"r[1]_a": "two", "r[1]_b": "two", "kept_r[1]_a": "one"}


@pytest.mark.parametrize("path", ["file/a", "new/" + "n" * 300, "folder"])
def test_a_bad_place_is_found_before_writing(tmp_path, path):
    (tmp_path / "file").touch()
    (tmp_path / "folder").mkdir()
    with pytest.raises(InputError, match=f"cannot write .*{path[-4:]}: "), Outputs() as outputs:
        outputs.check(f"{tmp_path}/{path}")
    assert sorted(os.listdir(tmp_path)) == ["file", "folder"]


def test_only_the_outermost_block_moves_files_into_place(tmp_path):
    with Outputs() as outputs:
        with outputs:
            outputs.write(tmp_path / "a", "new")
        assert not (tmp_path / "a").exists()
    assert contents(tmp_path) == {"a": "new"}


def test_a_file_that_another_command_wrote_is_moved_aside(tmp_path):
    with Outputs() as outputs:
        outputs.write(tmp_path / "overview.pdf", "a figure that was asked for by name")
    with Outputs() as outputs:
        outputs.claim(os.path.join(tmp_path, ""), "analyze")
        outputs.write(tmp_path / "overview.pdf", "the usual one")
    assert "by name" in (tmp_path / "kept_overview.pdf").read_text()
