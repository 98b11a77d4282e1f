import io
import zipfile

import pytest

from kmeans.provided.errors import InputError
from tests.course.grading.classroom import edit, read_rows, readme, work, write

TREE = {"onestudent_101_5001_kit.zip": work(90), "twostudent_102_5002_kit.rar": "Rar!"}


def canvas(*columns, points="100", cells=("", "", "")):
    lines = [f"Student,ID,SIS Login ID,Section,{','.join(columns)},Current Score"]
    lines += [f"    Points Possible,,,{f',{points}' * len(columns)},(read only)"]
    for n, cell in enumerate(cells, 1):
        lines += [f"Student {n},10{n},s{n},A{f',{cell}' * len(columns)},0"]
    return "\n".join(lines)


@pytest.mark.parametrize(
    ("columns", "cell", "asked", "chosen"),
    [
        (["HW 1 (11)", "K-Means (12)"], "", None, "K-Means (12)"),
        (["HW 3 (11)"], "", None, "HW 3 (11)"),
        (["HW 1 (11)"], "5", None, "k-means"),
        (["Hierarchical clustering (11)", "HW 5 (12)"], "5", None, "k-means"),
        (["Clustering (11)", "HW 5 (12)"], "", None, "Clustering (11)"),
        (["HW 1 (11)", "HW 2 (12)"], "", None, "k-means"),
        (["HW 10 (11)", "HW 1 (12)"], "", "HW 1", "HW 1 (12)"),
    ],
)
def test_no_other_assignments_marks_are_sent_back(grade, columns, cell, asked, chosen):
    graded = grade(TREE, canvas(*columns, cells=[cell]), column=asked)
    assert graded.text("upload.csv").split("\n")[0] == f"Student,ID,SIS Login ID,Section,{chosen}"


def test_blackboards_files_name_their_column(grade):
    columns = [f"{title} [Total Pts: 100 Score] |{n}" for n, title in enumerate(["Total", "HW 3"])]
    roster = f"Last Name,First Name,Username,{','.join(columns)}\nOne,Student,s1,,"
    graded = grade({"HW 3_s1_attempt_2027-01-02-10-00-00_kit.zip": work(90)}, roster)
    assert graded.text("upload.csv").endswith(f"Username,{columns[1]}\nOne,Student,s1,90\n")


def test_two_likely_columns_are_a_question(grade):
    with pytest.raises(InputError, match=r"k-means quiz .* choose one with `column`"):
        grade(TREE, canvas("k-means (1)", "k-means quiz (2)"))


def test_scaling_and_marks_that_are_left_as_they_were(grade, tmp_path):
    graded = grade(TREE, canvas("k-means (1)", points="10.00", cells=["1", "", "EX", ""]))
    marks = [row["k-means (1)"] for row in read_rows(tmp_path / "out/upload.csv")]
    assert marks == ["10.00", "9", "", "EX", "0"]
    assert "out of 10" in graded.warnings
    assert "another mark under 'k-means (1)' already: s1" in graded.warnings
    grade(TREE)
    assert not (tmp_path / "out/upload.csv").exists()


def test_canvas_gets_feedback_under_its_own_names(grade, tmp_path):
    grade(TREE | {"threestudent_LATE_103_5003_readme-1.txt": readme()["readme.txt"]})
    with zipfile.ZipFile(tmp_path / "out/feedback.zip") as archive:
        inner = zipfile.ZipFile(io.BytesIO(archive.read("onestudent_101_5001_kit.zip")))
        assert b"Score: 90 of 100" in inner.read("feedback.txt")
        assert b"no code found" in archive.read("threestudent_LATE_103_5003_readme-1.txt")


def test_moodle_in_german_gets_comments_as_text_and_no_mark_above_its_maximum(grade, tmp_path):
    roster = (
        "ID,Vollständiger Name,E-Mail-Adresse,Bewertung,Bestwertung,Zuletzt geändert (Abgabe),"
        "Zuletzt geändert (Bewertung),Feedback als Kommentar\n"
        'Teilnehmer/in7001,Student One,s1@x,,"100,00","Montag, 1. März 2027, 14:05",-,'
    )
    grade({"Student One_7001_assignsubmission_file": work(99)}, roster)
    edit(tmp_path / "out/grades.csv", {"s1": {"extra-credit": "9", "comments": "a < b"}})
    graded = grade(None, roster, due="2027-03-01 14:00", penalty="2")
    assert graded.totals == {"s1": 106}
    (row,) = read_rows(tmp_path / "out/upload.csv")
    assert list(row.values())[3:] == [
        "100",
        "100,00",
        "Montag, 1. März 2027, 14:05",
        "-",
        "a &lt; b",
    ]


def test_a_roster_under_the_uploads_name_is_kept(grade, tmp_path):
    write(tmp_path, {"out/upload.csv": canvas("HW (1)")})
    assert grade(TREE).text("upload.csv") == canvas("HW (1)")
    assert grade(TREE, canvas("HW (1)")).text("kept_upload.csv") == canvas("HW (1)")


def test_moodle_gets_no_mark_in_words_and_no_apostrophe_before_a_comment(grade, tmp_path):
    roster = "Identifier,Full name,Email address,Grade,Feedback comments\nParticipant 7,One,s1@x,,"
    grade({"One_7_assignsubmission_file": work(99)}, roster)
    edit(tmp_path / "out/grades.csv", {"s1": {"total": "EX", "comments": "- good"}})
    graded = grade(None, roster)
    assert graded.text("upload.csv").endswith("s1@x,,<p>- good</p>\n")
    assert "Moodle cannot take 'EX'" in graded.warnings


def test_another_assignments_worksheet_is_not_filled_with_zeros(grade):
    roster = "Identifier,Full name,Email address,Grade\nParticipant 7,One,s1@x,"
    with pytest.raises(InputError, match="nobody in"):
        grade({f"One_{n}_assignsubmission_file": work(9, "s1") for n in (8, 9)}, roster)
