import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from PIL import Image, ImageSequence

from kmeans.figures import animation
from kmeans.figures.style import cluster_colour
from tests.figures.tables import AWKWARD, write_table
from tests.generated import overlapping, write_course_file


def rounds(result):
    assert result.status == 0, result.err
    return int(re.search(r"(\d+) rounds?, ", result.err)[1])


def frames(path):
    with Image.open(path) as film:
        return [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(film)]


@pytest.mark.parametrize("conditions", [2, 5])
def test_a_gif_has_a_frame_a_round_and_needs_no_ffmpeg(cli, monkeypatch, conditions):
    monkeypatch.setenv("PATH", "")
    write_course_file("t.pcl", overlapping(60, conditions))
    count = rounds(cli("animate", "t.pcl", 3, "euclidean", "-o", "film.gif"))
    first, *_, last = pictures = frames("film.gif")
    assert len(pictures) == count == rounds(cli("t.pcl", 3, "euclidean", "t"))
    assert first[0, 0].tolist() == [255, 255, 255]
    below_caption = np.s_[100:]
    assert (first[below_caption] != last[below_caption]).any()
    # The last round moves nothing, so nothing of an earlier frame may be left over.
    assert np.abs(pictures[-2][below_caption].astype(int) - last[below_caption]).max() < 30
    for label in range(3):
        colour = 255 * np.array(to_rgb(cluster_colour(label)))
        assert (np.abs(last - colour).max(axis=2) < 12).sum() > 100


@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_tables_can_be_filmed(cli, case):
    data, k = AWKWARD[case]()
    write_table(Path("t.tsv"), data.values, data.table.conditions, data.names)
    result = cli(
        "animate", "t.tsv", k, "euclidean", "--header", "--max-iterations=2", "-o", "f.gif"
    )
    assert rounds(result) == len(frames("f.gif"))


def test_a_folder_gets_a_name_that_replaces_only_a_film(cli):
    write_course_file("t.pcl", overlapping(9, 3))
    command = "animate", "t.pcl", 2, "pearson", "-o", "out/"
    assert [cli(*command).status for _ in range(2)] == [0, 0]
    Image.new("P", (9, 9)).save("out/t_rounds.gif")
    assert "kept_t_rounds.gif" in cli(*command).err


def test_thinning_is_announced(cli, monkeypatch):
    monkeypatch.setattr(animation, "MAX_FRAMES", 3)
    write_course_file("t.pcl", overlapping(200, 4))
    assert "3 rounds have a frame" in cli("animate", "t.pcl", 5, "euclidean", "-o", "f.gif").err
    assert len(frames("f.gif")) == 3


@pytest.mark.skipif(not shutil.which("ffprobe"), reason="ffmpeg is not installed")
def test_an_mp4_has_a_frame_a_round(cli):
    write_course_file("t.pcl", overlapping(60, 4))
    count = rounds(cli("animate", "t.pcl", 3, "spearman", "--condition", "2", "-o", "film.mp4"))
    probe = "ffprobe -v error -show_entries stream=pix_fmt,nb_frames -of csv=p=0 film.mp4"
    assert subprocess.check_output(probe.split(), text=True).strip() == f"yuv420p,{count}"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("3 euclidean -o f.mp4", "needs the program ffmpeg"),
        ("3 euclidean -o f.avi", "end its name with .gif or .mp4"),
        ("3 euclidean -o f.gif --fps 0", "from 0.1 to 50"),
        ("3 euclidean -o f.gif --condition nine", "no condition 'nine'"),
        ("61 euclidean -o f.gif", "a frame holds 60 clusters"),
    ],
)
def test_mistakes_are_refused(refused, monkeypatch, arguments, message):
    monkeypatch.setenv("PATH", "")
    write_course_file("t.pcl", overlapping(70, 4))
    assert message in refused("animate", "t.pcl", *arguments.split())
