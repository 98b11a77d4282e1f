import json

import numpy as np

from kmeans.provided.rows import read_rows
from tests.generated import overlapping, write_course_file


def test_writes_a_kit_on_the_samples_and_never_over_work(cli, refused, tmp_path):
    result = cli("starter", "kit")
    assert (result.status, result.out, "warning" in result.err) == (0, "", False)
    top = [
        "Makefile",
        "assignment.ipynb",
        "data",
        "handout.md",
        "kmeans",
        "readme.txt",
        "setup.cfg",
        "tests",
    ]
    assert sorted(path.name for path in (tmp_path / "kit").iterdir()) == top
    listing = cli("yeast_stress.pcl", 7, "spearman", "ours").out
    assert (tmp_path / "kit/tests/expected/yeast_spearman_7.txt").read_text() == listing
    assert "1-22 are adenocarcinomas" in " ".join((tmp_path / "kit/handout.md").read_text().split())
    (tmp_path / "kit/kmeans/gene.py").write_text("my work")
    assert "may hold work" in refused("starter", "kit")
    assert (tmp_path / "kit/kmeans/gene.py").read_text() == "my work"


def test_a_table_in_another_format_is_rewritten_for_the_kit(cli, tmp_path):
    values = overlapping(30, 4).round(3)
    rows = [f"g{n}," + ",".join(map(str, row)) for n, row in enumerate(values)]
    (tmp_path / "Fly wing.csv").write_text("\n".join(["gene,a,b,c,d", *rows]))
    assert "rewritten" in cli("starter", "kit", "--data", ".", "--run", "Fly wing.csv", 3).err
    assert np.array_equal([row for _, row in read_rows(tmp_path / "kit/data/Fly_wing.pcl")], values)
    assert json.loads((tmp_path / "kit/data/runs.json").read_text())["k"] == {"Fly_wing.pcl": 3}
    handout = (tmp_path / "kit/handout.md").read_text()
    assert "data/Fly_wing.pcl 3 spearman Fly" in handout
    assert "they are a, b, c, d." in handout


def test_a_run_that_rounding_can_change_is_reported_and_not_checked(cli, reference, tmp_path):
    result = cli("starter", "kit", "--data", reference / "course", "--run", "human_cancer.pcl", 6)
    assert "warning: human_cancer.pcl, K = 6, spearman: the order of summing" in result.err
    assert [p.name for p in (tmp_path / "kit/tests/expected").iterdir()] == [
        "human_euclidean_6.txt"
    ]


def test_bad_data_is_refused_and_nothing_is_written(refused, tmp_path):
    assert "not a folder" in refused("starter", "kit", "--data", "nowhere")
    assert "no .pcl table" in refused("starter", "kit", "--data", ".")
    cycling = [[6, 7, 0, -5], [2, -7, -9, 1], [9, -9, -1, 2], [4, -5, 3, -2], [0, 4, 1, 6]]
    write_course_file(tmp_path / "t.pcl", np.array(cycling))
    assert "cycle" in refused("starter", "kit", "--data", ".", "--run", "t.pcl", 2)
    assert "from 1 to 5" in refused("starter", "kit", "--data", ".", "--run", "t.pcl", 9)
    assert "whole number" in refused("starter", "kit", "--data", ".", "--run", "t.pcl", "two")
    assert "--give: there is no TODO 'lop'" in refused("starter", "kit", "--give", "main,lop")
    assert "not a package's name" in refused("starter", "kit", "--allow", "scipy>=1;")
    assert not (tmp_path / "kit").exists()
