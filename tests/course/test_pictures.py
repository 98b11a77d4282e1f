"""The labels above the heatmaps of the assignment's notebook."""

import numpy as np
import pytest
from PIL import Image

from kmeans.course import load_assignment, write_kit
from kmeans.course.kit.examples import recorded
from kmeans.course.kit.pictures import MARGIN, WIDTH, stacked

RED = {"Cluster 1": Image.new("RGB", (80, 40), "red")}


def inked_columns(picture):
    """Those of the heatmap's width that have a label's ink above it."""
    header = np.array(picture.convert("L"))[:-46, MARGIN : MARGIN + WIDTH]
    return np.flatnonzero((header < 128).any(axis=0))


def test_a_label_stands_over_its_own_columns():
    picture = stacked(RED, ["a"] * 2 + ["b"] * 8)
    ink = inked_columns(picture) / WIDTH
    assert all(abs(x - 0.1) < 0.02 or abs(x - 0.6) < 0.02 for x in ink)
    assert ink.min() < 0.2 < ink.max()
    row = np.array(picture)[-20, MARGIN : MARGIN + WIDTH]
    assert np.flatnonzero(row[:, 1]).mean() == pytest.approx(WIDTH / 5, abs=2)  # the white border


@pytest.mark.parametrize("columns", [[], [f"\u03b1 {'long ' * 20}{n}" for n in range(500)]])
def test_no_labels_or_too_many_still_give_a_small_picture(columns):
    picture = stacked(RED, [label[::-1] for label in columns])
    assert (picture.height < 250, bool(len(inked_columns(picture)))) == (True, bool(columns))


def test_columns_are_labelled_only_where_they_are_known(small_kit, tmp_path):
    write_kit(tmp_path / "kit", load_assignment(None))
    columns = recorded(tmp_path / "kit")["columns"]
    assert columns["human_cancer.pcl"][21:23] == ["adenocarcinoma", "normal lung"]
    assert (len(columns["human_cancer.pcl"]), columns["yeast_stress.pcl"]) == (70, [])
    assert "squamous" in (tmp_path / "kit" / "assignment.ipynb").read_text()
    # Another table of the same name is not taken for ours.
    assert recorded(small_kit)["columns"]["human_cancer.pcl"] == []
    assert "squamous" not in (small_kit / "assignment.ipynb").read_text()
