# ruff: noqa: F401, F811 (fixtures are imported)
"""For each course system, from a messy download and its roster to the file that goes back."""

import zipfile
from pathlib import Path

import pytest

from kmeans.course.grading.rubric import format_rubric, load_rubric
from tests.course.conftest import finished, small_kit
from tests.course.grading.classroom import edit, prefixed, read_rows, readme, write
from tests.course.solutions import LOOPS, SOURCES, fill_in

NAMES = ("One", "Two", "Three", "Four")


def tree_of(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture(scope="module")
def right(finished):
    """A whole hand-in by student1, who names student2."""
    return tree_of(finished) | readme("student1", "student2")


@pytest.fixture(scope="module")
def wrong(small_kit, tmp_path_factory):
    """Four unsigned files that score 90."""
    solution = LOOPS | {"spearman": "return 0.5"}
    folder = fill_in(small_kit, tmp_path_factory.mktemp("wrong") / "work", solution)
    return {name: (folder / "kmeans" / name).read_bytes() for name in SOURCES}


@pytest.fixture
def grade(cli, tmp_path, small_kit):
    def run(name, download, roster, *options):
        write(tmp_path, {name: download, "roster": roster})
        result = cli("grade", name, "-o", "out", "--roster", "roster", "--seed", 1, *options)
        assert result.status == 0, result.err
        with zipfile.ZipFile("out/feedback.zip") as archive:
            result.feedback = {name: archive.read(name) for name in archive.namelist()}
        return result

    return run


def test_canvas(grade, right, wrong):
    download = {
        "onestudent_101_5001_kit-1.zip": {"hw 3": right, "__MACOSX/._gene.py": "\0"},
        **prefixed("twostudent_102_5002_", readme("student2", "student1")),
        **prefixed("threestudent_LATE_103_5003_", wrong),
        "studenttest_999_5009_gene.py": "",
    }
    roster = [
        "Student,ID,SIS User ID,SIS Login ID,Section,HW 2 (70),k-means (71),Current Score",
        "    Points Possible,,,,,10.00,100.00,(read only)",
        *(f'"{name}, Student",10{n},00{n},student{n},A,9,,90' for n, name in enumerate(NAMES, 1)),
        '"Student, Test",999,,4f1c,A,,,',
    ]
    result = grade("submissions.zip", download, "\n".join(roster))
    assert Path("out/upload.csv").read_text().splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,k-means (71)",
        "Points Possible,,,,,100.00",
        '"One, Student",101,001,student1,A,100',
        '"Two, Student",102,002,student2,A,100',
        '"Three, Student",103,003,student3,A,90',
        '"Four, Student",104,004,student4,A,0',
    ]
    assert b"Score: 100 of 100" in result.feedback["twostudent_102_5002_readme.txt"]
    rows = {row["login"]: row for row in read_rows("out/grades.csv")}
    assert [row["days-late"] for row in rows.values()] == ["0", "0", "1", "0", "0"]
    assert "not on the roster: studenttest_999" in result.err
    assert "handed in nothing: student4" in result.err


def test_moodle(grade, right, wrong):
    download = {
        "Student One_7001_assignsubmission_file_": {"kit.zip": right},
        "Student Two_7002_assignsubmission_file": readme("student2", "student1"),
        **prefixed("Student Three_7003_assignsubmission_file_", wrong),
        "Student Three_7003_assignsubmission_onlinetext_onlinetext.html": "<p>Sorry</p>",
    }
    roster = (
        "\ufeffIdentifier,Full name,Email address,Grade,Last modified (grade),Feedback comments"
    )
    for n, name in enumerate(NAMES, 1):
        roster += f'\r\n"Participant 700{n}","Student {name}",student{n}@example.edu,,-,'
    grade("in", download, roster)
    typed = {"student3": {"observations": "7,5", "comments": "très bien"}}
    typed["student1"] = {"observations": "10"}
    edit("out/grades.csv", typed, "cp1252", ";")
    result = grade("in", download, roster)
    assert Path("out/upload.csv").read_text(encoding="utf-8").splitlines() == [
        roster.splitlines()[0],
        "Participant 7001,Student One,student1@example.edu,110,-,",
        "Participant 7002,Student Two,student2@example.edu,110,-,",
        "Participant 7003,Student Three,student3@example.edu,97.5,-,très bien",
        "Participant 7004,Student Four,student4@example.edu,0,-,",
    ]
    feedback = result.feedback["Student Three_7003_assignsubmission_file_/feedback.txt"].decode()
    assert "Score: 97.5 of 110\n\nComments\n    très bien\n" in feedback
    assert "\nspearman: " in Path("out/summary.txt").read_text(encoding="utf-8")


def test_blackboard(grade, right, wrong, small_kit):
    def attempt(login, day, files):
        start = f"HW 3_{login}_attempt_2027-01-{day}-10-00-00"
        return {f"{start}.txt": f"Name: Student ({login})\n", **prefixed(f"{start}_", files)}

    download = attempt("student1", 14, {"kit.zip": right})
    download |= attempt("student2", 14, readme("student2", "student1"))
    download |= attempt("student3", 15, wrong) | attempt("student3", 22, {"kit.zip": right})
    download |= attempt("student4", 16, wrong)
    column = "HW 3 [Total Pts: 100 Score] |4711"
    roster = f'"Last Name"\t"First Name"\t"Username"\t"Last Access"\t"{column}"\r\n'
    roster += "".join(
        f'"{name}"\t"Student"\t"student{n}"\t""\t"Needs Grading"\r\n'
        for n, name in enumerate(NAMES, 1)
    )
    late = {"due =": "due = 2027-01-15 23:59", "penalty = 0": "penalty = 10% a day"}
    rubric = format_rubric(load_rubric(None))
    for old, new in late.items():
        rubric = rubric.replace(old, new)
    write(Path("out"), {"rubric.ini": rubric})
    result = grade("gradebook.zip", download, roster.encode("utf-16"), "--data", small_kit)
    rows = read_rows("out/upload.xls", "utf-16", "\t")
    assert list(rows[0]) == ["Last Name", "First Name", "Username", column]
    marks = {row["Username"]: row[column] for row in rows}
    assert marks == {"student1": "100", "student2": "100", "student3": "90", "student4": "80"}
    assert b"late (days: 1)      -10" in result.feedback["student4.txt"]


def test_github_classroom(grade, right, wrong, small_kit):
    download = {
        "k-means-octo-1": right | {".git/HEAD": ""},
        "k-means-octo-2": tree_of(small_kit) | readme("student2", "student1"),
        "k-means-Octo-3": tree_of(small_kit) | prefixed("kmeans/", wrong),
        "clone.log": "",
    }
    roster = '"identifier","github_username","github_id","name"\n"student4","","",""\n'
    roster += "".join(f'"student{n}","octo-{n}","{n}",""\n' for n in (1, 2, 3))
    result = grade("k-means-submissions", download, roster)
    marks = {row["identifier"]: row["grade"] for row in read_rows("out/upload.csv")}
    assert marks == {"student1": "100", "student2": "100", "student3": "90", "student4": "0"}
    assert "belong to no student, and are not graded: clone.log" in result.err


def test_bad_arguments(refused, small_kit, tmp_path):
    write(tmp_path, {"in/notes.txt": "", "bad.zip": "no zip"})
    assert "no folders or zips" in refused("grade", "in", "-o", "new")
    assert "bad.zip is damaged" in refused("grade", "bad.zip", "-o", "new")
    assert "single submission" in refused("grade", small_kit, "-o", "new")
    assert "holds the submissions" in refused("grade", "in", "-o", "in")
    assert "standard output" in refused("grade", "in", "-o", "-")
    assert not (tmp_path / "new").exists()
