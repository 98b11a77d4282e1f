"""An author's k-means++ lab, with a judge and two questions, handed out alone in a later week."""

import base64
import io
import json
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from PIL import Image

from kmeans import InputError
from kmeans.course import grade_class, load_assignment, load_rubric, score_submission, write_kit
from kmeans.course.kit.checking import check_kit
from kmeans.provided.text import read_text
from tests.course.grading.classroom import edit, read_rows
from tests.course.lab_work import as_colab_exports, done, run_all
from tests.course.solutions import LOOPS
from tests.figures.browsers import chromium

NEAREST = "return min(map(gene.euclidean_distance, chosen))"
BY_NUMPY = """
    import numpy as np
    rng = np.random.default_rng(seed)
    chosen = [genes[rng.integers(len(genes))]]
    for _ in range(k - 1):
        weights = np.array([nearest_distance(gene, chosen) ** 2 for gene in genes])
        chosen.append(genes[rng.choice(len(genes), p=weights / weights.sum())])
    return chosen
    """
RIGHT = {"nearest-distance": NEAREST, "plus-plus": BY_NUMPY}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    path = tmp_path_factory.mktemp("author") / "start.py"
    return Path(shutil.copy(Path(__file__).with_name("plus_plus_lab.txt"), path))


@pytest.fixture(scope="module")
def week2(lab):
    assert write_kit(lab.with_name("kit"), load_assignment(None), labs=[lab], only_labs=True) == []
    return lab.with_name("kit")


def in_kit(folder, *arguments):
    return subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("", "", ""),
        (" ** 2", "", "nine times in ten"),
        ("rng.choice(len(genes), p=weights / weights.sum())", "weights.argmax()", "nine times"),
        ("rng.integers(len(genes))", "1", "drawn evenly"),
        ("return chosen", "return chosen[1:]", "k different genes"),
        ("return chosen", "return 3", "could not work with this result"),
        ("return chosen", "return chosen if seed < 300 else 1 / 0", "divides by zero"),
    ],
)
def test_a_judge_accepts_other_right_work_and_says_what_is_wrong(
    week2, lab, tmp_path, old, new, told
):
    work = done(week2, tmp_path / "work", RIGHT | {"plus-plus": BY_NUMPY.replace(old, new)})
    shown = in_kit(work, "-m", "kmeans", "check")
    assert (shown.returncode, told in " ".join(shown.stdout.split())) == (bool(told), True)
    score, rubric = score_submission(work, week2, load_rubric(None, 1), labs=[lab])
    assert (score.total, rubric.max_score) == (5 if told else 10, 10)


def test_a_wrong_helper_that_only_the_judges_calls_reach_costs_once(lab, tmp_path):
    text = lab.read_text().replace("[3])], 2, 0", "[3])], 1, 0")
    (lab := tmp_path / "start.py").write_text(text)
    write_kit(tmp_path / "kit", load_assignment(None), labs=[lab], only_labs=True)
    work = done(tmp_path / "kit", tmp_path / "work", RIGHT | {"nearest-distance": "return 1.0"})
    assert check_kit(work).findings["plus-plus"].blockers == ("nearest-distance",)
    score, _ = score_submission(work, tmp_path / "kit", load_rubric(None, 1), labs=[lab])
    assert score.points == {"nearest-distance": 0, "plus-plus": 5}


def test_a_judge_works_in_the_notebook(week2, tmp_path):
    work = done(week2, tmp_path / "work", RIGHT, form=".ipynb")
    shown = run_all(work, "lab_start.ipynb")
    assert re.findall(r"(\S+) passed its public checks", shown.text) == list(RIGHT)
    assert "- In lab_start.ipynb (question 1): no answer" in shown.last
    assert "question 2" not in shown.last


def test_the_kit_has_only_the_labs_and_no_answer(week2):
    files = {path.relative_to(week2).as_posix() for path in week2.rglob("*") if path.is_file()}
    assert {name for name in files if not name.startswith(("kmeans/", "tests/"))} == {
        *("handout.md", "readme.txt", "setup.cfg", "lab_start.py", "lab_start.ipynb"),
        *("data/toy.pcl", "data/runs.json", "data/CREDITS.txt"),
    }
    everything = "".join(read_text(week2 / name) for name in files if "pycache" not in name)
    for secret in ("no centroid yet.", "an outlier", "draw.choices", "nearest_distance_rounded"):
        assert secret not in everything


def test_the_kit_asks_for_the_classes_and_then_for_the_labs_alone(week2, tmp_path):
    work = shutil.copytree(week2, tmp_path / "blank")
    step = "Next: copy your finished gene.py, cluster.py, k_means.py into kmeans/.\n"
    assert in_kit(work, "-m", "kmeans", "check").stdout.endswith(step)
    work = done(week2, tmp_path / "no classes", RIGHT, {})
    assert in_kit(work, "lab_start.py").stdout.count(step) == 2
    work = done(week2, tmp_path / "work", RIGHT, LOOPS | {"main": [None]})
    assert list(check_kit(work).findings) == list(RIGHT)
    last = in_kit(work, "-m", "kmeans", "check").stdout.splitlines()[-1]
    assert last.startswith("Next: answer the questions in lab_start.py (question 1), and hand in")
    assert "public checks passed" in in_kit(work, "-m", "pytest").stdout


def picture(colour):
    file = io.BytesIO()
    Image.new("RGB", (40, 20), colour).save(file, "PNG")
    return file.getvalue()


def with_answers(path):
    notebook = nbformat.read(path, 4)
    first, second = (
        n for n, c in enumerate(notebook.cells) if "answer" in c.metadata.get("tags", ())
    )
    red, blue, page = (
        base64.b64encode(x).decode() for x in (picture("red"), picture("blue"), b"<p>")
    )
    notebook.cells[second].source = f"Outliers. ![](data:image/png;base64,{blue})"
    notebook.cells[first].source = "New groups."
    outputs = [new_output("display_data", {"image/png": each}) for each in (red, page)]
    notebook.cells.insert(first + 1, new_code_cell("# and more\nprint(1)", outputs=outputs))
    notebook.cells.insert(2, new_markdown_cell("A remark."))
    return notebook


@pytest.fixture(scope="module")
def graded(week2, lab, tmp_path_factory):
    room = tmp_path_factory.mktemp("later") / "class"
    path = done(week2, room / "s1", RIGHT, form=".ipynb", login="s1") / "lab_start.ipynb"
    nbformat.write(notebook := with_answers(path), path)
    (room / "s1" / "last week.txt").write_text("Stripes.")
    (room / "s2").mkdir()
    (room / "s2" / "export.py").write_text(as_colab_exports(notebook))  # with no classes at all
    rounded = RIGHT | {"nearest-distance": NEAREST.replace("min(", "round(min(") + ", 1)"}
    done(week2, room / "s3", rounded, LOOPS | {"centroid": "return ("}, login="s3")
    done(week2, room / "s4", {}, login="s4", answer="")  # only last week's work
    grade_class(room, room.with_name("out"), labs=[lab])
    return room.with_name("out")


def test_only_the_labs_are_marked_and_nothing_is_said_of_the_rest(graded):
    rows = read_rows(graded / "grades.csv")
    assert [row["total"] for row in rows] == ["10", "10", "5", "0"]
    assert list(rows[0])[3:8] == [*RIGHT, "score", "lab-start-1", "lab-start-2"]
    assert [row["flags"] for row in rows] == ["", "no login given", "", "no TODO is written"]
    texts = [path.read_text() for path in [*graded.glob("feedback/*"), graded / "summary.txt"]]
    assert not re.search("gene.py|centroid|missing|readme|JPG|copying", "".join(texts))
    assert all(
        "Keep every digit." in text for text in (texts[-1], read_text(graded / "feedback/s3.txt"))
    )
    assert not re.search("heatmaps of|Observations", (graded / "answers.html").read_text())


def test_each_answer_is_under_its_own_question_with_the_pictures(graded):
    articles = (graded / "answers.html").read_text().split("<article")[1:]
    order = "lab-start-1.*Why prefer.*New groups.*and more.*lab-start-2.*Why not.*Outliers"
    for article in articles[:2]:
        assert re.search(f"(?s){order}", article)
        assert "Draw the first gene" not in article
    assert re.search("(?s)A remark.*<details><summary>last week.txt", articles[0])
    shown = [(graded / place).read_bytes() for place in re.findall('src="(.*?)"', articles[0])]
    assert shown == [picture("red"), picture("blue")]
    assert re.search("(?s)Why prefer.*Nothing was added.*Why not.*About an hour", articles[2])


def test_the_model_answer_follows_the_box(graded):
    with chromium() as browser:
        page = browser.new_page()
        page.goto((graded / "answers.html").as_uri())
        assert re.search("(?s)lab-start-1.*no centroid yet.$", page.inner_text("#model").strip())
        page.focus("input[name=lab-start-2]")
        assert page.inner_text("#model").strip().endswith("an outlier <b>first</b>.")
        assert "no centroid" not in page.inner_text("#model")


def test_marks_and_pictures_last_through_a_regrade(graded, week2, lab, tmp_path):
    out = shutil.copytree(graded, tmp_path / "out")
    edit(out / "grades.csv", {"s1": {"lab-start-1": "4", "lab-start-2": "3"}})
    shutil.copytree(graded.with_name("class") / "s3", tmp_path / "class" / "s3")
    grade_class(tmp_path / "class", out, data=week2, labs=[lab])
    assert read_rows(out / "grades.csv")[0]["total"] == "17"
    assert len(list(out.glob("documents/*.png"))) == 2


def test_one_weeks_marks_never_replace_anothers(graded, week2, lab, finished, small_kit, tmp_path):
    shutil.copytree(finished, tmp_path / "class" / "student1")
    grade_class(tmp_path / "class", tmp_path / "first", data=small_kit)
    with pytest.raises(InputError, match="another folder"):
        grade_class(graded.with_name("class"), tmp_path / "first", data=week2, labs=[lab])
    with pytest.raises(InputError, match=r"no \[todos\]"):
        grade_class(
            tmp_path / "class", shutil.copytree(graded, tmp_path / "second"), data=small_kit
        )


def test_gradescope_grades_the_labs_alone(graded, week2, lab, cli, tmp_path):
    assert cli("gradescope", "--data", week2, "--lab", lab).status == 0
    zipfile.ZipFile("autograder.zip").extractall(source := tmp_path / "source")
    line = re.search(r"--data .* --lab \S+", (source / "run_autograder").read_text())[0]
    options = line.replace("--user nobody", "").replace("$root", str(tmp_path)).replace('"', "")
    work = graded.with_name("class") / "s3"
    ran = in_kit(source / "grader", "-m", "kmeans", "check", work, "--gradescope", *options.split())
    scores = {test["name"]: test["score"] for test in json.loads(ran.stdout)["tests"]}
    assert scores == {"nearest-distance": 0, "plus-plus": 5}


def test_the_classes_can_be_given(cli, tmp_path):
    assert cli("starter", "kit", "--only-labs", "--give", "all", "--lab", "explore").status == 0
    assert "already written" in (tmp_path / "kit" / "handout.md").read_text()
    assert (
        "Next: write TODO changing-genes"
        in in_kit(tmp_path / "kit", "-m", "kmeans", "check").stdout
    )
    assert "needs a lab" in cli("starter", "other", "--only-labs").err
