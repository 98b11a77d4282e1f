"""What holds for the files of every command."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from kmeans.formats.samples import data_path
from tests.conftest import ROOT


@pytest.fixture(autouse=True)
def _table(cli):
    shutil.copy(data_path("toy.pcl"), "t.pcl")


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def test_the_plain_command_writes_javas_files_and_touches_no_others(cli):
    for path in (ROOT / "tests/released/1.0.0").glob("odd_names_euclidean_2*"):
        shutil.copy(path, path.name.replace("odd_names", "h"))
    shutil.copy("h_euclidean_2_1.jpg", "h_euclidean_2_2026.jpg")
    Path("h_euclidean_2.txt").unlink()
    before = files()
    for seed in 1, 2:
        cli("t.pcl", 2, "euclidean", "h", "--init", "random", "--seed", seed)
    changed = {name for name, content in files().items() if before.get(name) != content}
    assert changed == {"h_euclidean_2.txt", "h_euclidean_2_1.jpg", "h_euclidean_2_2.jpg"}
    assert files().keys() == before.keys() | changed


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace("Cluster 1", "Cluster 1: ribosome"),
        lambda text: text + "zzz: ask about these\n",
        lambda text: text.replace("Cluster 1\n", "Cluster 1\n# checked\n"),
        lambda text: text.replace("Cluster 2", "Cluster 7"),
        lambda text: "My thesis\n",
    ],
)
def test_the_plain_command_keeps_a_listing_with_anything_of_the_users(cli, edit):
    listing = cli("t.pcl", 2, "euclidean", "h").out
    Path("h_euclidean_2.txt").write_text(edit(listing))
    assert "kept as kept_h_euclidean_2.txt" in cli("t.pcl", 2, "euclidean", "h").err
    assert Path("kept_h_euclidean_2.txt").read_text() == edit(listing)
    assert Path("h_euclidean_2.txt").read_text() == listing


@pytest.mark.parametrize(
    "command",
    [
        "t.pcl 2 euclidean x --table --treeview --init random",
        "soft t.pcl 2 euclidean x",
        "tree t.pcl 2 euclidean x",
        "choose-k t.pcl euclidean --k 2-3 -o x",
        "prepare t.pcl --sample 20 -o x.pcl",
        "analyze t.pcl --k 2 --metric euclidean -o .",
    ],
)
def test_reruns_leave_no_clutter_and_keep_every_edited_file(cli, command):
    assert cli(*command.split(), "--seed", 1).status == 0
    names = files().keys()
    assert cli(*command.split(), "--seed", 2).status == 0
    assert files().keys() == names
    edited = {name: content + b"mine" for name, content in files().items() if name[0] not in ".t"}
    for name, content in edited.items():
        Path(name).write_bytes(content)
    said = cli(*command.split()).err
    for name, content in edited.items():
        assert f"kept as kept_{name}" in said
        assert Path(f"kept_{name}").read_bytes() == content


def test_a_rerun_removes_the_files_that_it_no_longer_writes(cli):
    cli("t.pcl", 2, "euclidean", "x", "--table")
    shutil.copy("x_euclidean_2.txt", "x_euclidean_2_2026.txt")
    assert "removed 2 files" in cli("t.pcl", 2, "euclidean", "x", "--treeview").err
    assert not list(Path().glob("*.tsv"))
    assert Path("x_euclidean_2_2026.txt").exists()


@pytest.mark.parametrize(("name", "start"), [("out/", "out/t"), (".", "t"), ("out/a", "out/a")])
def test_in_a_folder_results_are_named_after_the_input(cli, name, start):
    cli("soft", "t.pcl", 2, "euclidean", name)
    assert os.path.isfile(f"{start}_soft_euclidean_2.txt")


def test_several_files_cannot_go_to_standard_output(refused):
    assert "- means standard output" in refused("soft", "t.pcl", 2, "euclidean", "-")


def test_a_failed_run_leaves_no_new_folder(refused):
    refused("soft", "t.pcl", 999, "euclidean", "a/b/")
    assert os.listdir() == ["t.pcl"]


def test_standard_input_is_spared_as_an_input(shell):
    done = shell("kmeans prepare - -o t.pcl --center < t.pcl")
    assert "would replace the input" in done.stderr
    assert Path("t.pcl").read_bytes() == Path(data_path("toy.pcl")).read_bytes()


@pytest.mark.skipif(os.name != "posix", reason="needs signals and named pipes")
@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM"])
def test_a_signal_leaves_no_drafts(name):
    os.mkfifo("x_soft_euclidean_2_centroids.tsv")  # the run waits here, with two drafts written
    command = [sys.executable, "-m", "kmeans", "soft", "t.pcl", "2", "euclidean", "x"]
    with subprocess.Popen(
        command,
        env={**os.environ, "PYTHONPATH": str(ROOT)},
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as child:
        for _ in child.stderr:  # lines of progress keep coming
            if len(list(Path().glob(".*.part"))) == 2:
                child.send_signal(number := getattr(signal, name))
                break
    assert child.returncode == 128 + number
    assert len(os.listdir()) == 2
