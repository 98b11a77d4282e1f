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


def worksheet(*rows, maximum="100.00", more=""):
    """Each row has a group, a status, and the cells under `more`."""
    lines = [f"Identifier,Full name,Email address,Grade,Maximum Grade,Group,Status{more}"]
    lines += [
        f"Participant {n},Student {n},s{n}@x,,{maximum},{row}" for n, row in enumerate(rows, 1)
    ]
    return "\n".join(lines)


def moodle(*marks):
    return {f"Student {n}_{n}_assignsubmission_file": work(m) for n, m in enumerate(marks, 1)}


def uploaded(tmp_path, column="Grade"):
    return [row[column] for row in read_rows(tmp_path / "out/upload.csv")]


def test_moodles_teams_get_their_own_marks_and_feedback(grade, tmp_path):
    tree = {
        "Group 12_3_assignsubmission_file": work(100),
        "Group 21_1_assignsubmission_file": work(16),
    }
    grade(tree, worksheet("Group 12,", "Group 12,", "Group 21,", "Group 3,"))
    assert uploaded(tmp_path) == ["100", "100", "16", "0"]
    with zipfile.ZipFile(tmp_path / "out/feedback.zip") as archive:
        texts = {n: archive.read(n) for n in archive.namelist() if "assignsubmission" in n}
    assert len(texts) == 2
    assert b"Score: 100 of" in texts["Group 12_3_assignsubmission_file_/feedback.txt"]
    assert b"Score: 16 of" in texts["Group 21_1_assignsubmission_file_/feedback.txt"]


@pytest.mark.parametrize(
    ("maximum", "marks"),
    [
        ("100.00", ["100", "90.91", "90.91"]),
        ("110.00", ["110", "100", "100"]),
        ("220", ["220", "200", "200"]),
    ],
)
def test_written_answers_count_in_the_maximum(grade, tmp_path, maximum, marks):
    roster = worksheet(",", ",", ",", maximum=maximum)
    grade(moodle(100, 100, 90), roster)
    typed = {f"s{n}": {"observations": mark} for n, mark in enumerate(["10", "0", "10"], 1)}
    edit(tmp_path / "out/grades.csv", typed)
    assert "last modified" in grade(None, roster).warnings
    assert uploaded(tmp_path) == marks


def test_a_perfect_score_is_the_whole_of_a_higher_maximum(grade, tmp_path):
    grade(moodle(100), worksheet(",", maximum="200.00"))
    assert uploaded(tmp_path) == ["200"]


def test_neither_a_slip_nor_an_unmarked_total_is_sent(grade, tmp_path):
    roster = canvas("k-means (1)", points="110")
    grade({f"student{n}_10{n}_500{n}_kit.zip": work(100) for n in (1, 2, 3)}, roster)
    edit(tmp_path / "out/grades.csv", {"s1": {"observations": "85"}, "s2": {"observations": "8.5"}})
    grade(None, roster)
    assert uploaded(tmp_path, "k-means (1)") == ["110", "", "108.5", ""]


def test_moodles_drafts_and_locked_grades_get_no_mark(grade, tmp_path):
    rows = [",Submitted,Yes", ",Draft (not submitted),Yes", ",Submitted,No"]
    graded = grade(moodle(90, 80, 70), worksheet(*rows, more=",Grade can be changed"))
    assert uploaded(tmp_path) == ["90", "", ""]
    assert "draft" in graded.flags["s2"]
    assert "locked in Moodle, and is left: s3" in graded.warnings


def test_a_scale_gets_only_its_own_words(grade, tmp_path):
    roster = worksheet(*[',,"Fail\nPass"'] * 2, maximum="", more=",Scale")
    assert (
        "give the rubric's [scale] the words Fail, Pass" in grade(moodle(50, 49), roster).warnings
    )
    assert uploaded(tmp_path) == ["", ""]
    rubric = tmp_path / "out/rubric.ini"
    rubric.write_text(rubric.read_text().replace("[scale]\n", "[scale]\nFail = 0%\nPass = 50%\n"))
    grade(None, roster, keeps_rubric=True)
    assert uploaded(tmp_path) == ["Pass", "Fail"]


def test_an_anonymous_canvas_download_keeps_its_late_mark(grade, tmp_path):
    tree = {
        "anon_a1B2c_5001_kit.zip": work(90, "s1"),
        "LATE_anon_Zz9x8_5002_kit.zip": work(90, "s2"),
    }
    grade(tree, canvas("k-means (1)"), penalty="10")
    assert uploaded(tmp_path, "k-means (1)") == ["100", "90", "80", "0"]


def test_a_canvas_group_download_gives_no_member_a_zero(grade, tmp_path):
    graded = grade({"teama_101_5001_kit.zip": work(90, "s1", "s2")}, canvas("k-means (1)"))
    assert uploaded(tmp_path, "k-means (1)") == ["100", "90", "90", ""]
    assert "unless it is in teama_101" in graded.flags["s3"]
