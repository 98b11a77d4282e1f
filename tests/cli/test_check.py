# ruff: noqa: F401, F811 (fixtures are imported)
import json
import shutil

from kmeans.course.checks.tasks import TASKS
from kmeans.course.grading.rubric import format_rubric, load_rubric
from tests.course.catalogue import changed
from tests.course.conftest import finished, small_kit
from tests.course.solutions import LOOPS, fill_in


def test_json_from_inside_a_kit_which_is_left_as_it_was(cli, finished, monkeypatch):
    monkeypatch.chdir(finished)
    before = sorted(finished.rglob("*"))
    data = json.loads(cli("check", ".", "--json").out)
    assert (data["score"], data["max_score"], data["logins"]) == (100, 100, ["student1"])
    assert [task["id"] for task in data["tasks"]] == list(TASKS)
    assert [part["status"] for part in data["hand_in"]] == ["passed"] * 3
    assert sorted(finished.rglob("*")) == before


def test_a_zip_with_a_mistake(cli, small_kit, tmp_path):
    work = fill_in(small_kit, tmp_path / "w", LOOPS | dict([changed("spearman", "n 6", "n 1 - 6")]))
    result = cli("check", shutil.make_archive(work, "zip", work), "--seed", 3)
    assert result.status == 0
    for expected in ("Score: 90 of 100", "wrong (rho as distance)", "First divergence"):
        assert expected in result.out


def test_the_rubric_gives_the_points(cli, finished, small_kit, tmp_path):
    text = format_rubric(load_rubric(None)).replace("main = 6", "main = 0,5  # less")
    for part in ("files", "names", "results"):
        text = text.replace(f"{part} = 0", f"{part} = 2")
    (tmp_path / "rubric.ini").write_text(text)
    scores = [
        json.loads(cli("check", kit, "--json", "--rubric", "rubric.ini").out)
        for kit in (finished, small_kit)
    ]
    assert [(each["score"], each["max_score"]) for each in scores] == [(100.5, 100.5), (0, 100.5)]


def test_bad_arguments(refused, tmp_path):
    assert "no such file" in refused("check", "nowhere")
    assert "holds no gene.py" in refused("check", ".")
    for old, new, message in [
        ("main = 6", "main = six", "main is 'six'"),
        ("main = 6", "mian = 6", "no 'mian'"),
        ("main = 6", "", "lacks main"),
        ("format = 2", "format = 3", "format is '3'"),
        ("[todos]", "todos", "line"),
    ]:
        (tmp_path / "r.ini").write_text(format_rubric(load_rubric(None)).replace(old, new))
        assert message in refused("check", ".", "--rubric", "r.ini")
