"""Whatever is typed into grades.csv is kept, counts, and reaches the student."""

import shutil
from pathlib import Path

import pytest

from kmeans.course.grading.rubric import load_rubric
from kmeans.formats.record import RECORD_NAME
from kmeans.provided.errors import InputError
from tests.course.grading.classroom import edit, read_rows, readme, work

CLASS = {"a": work(90, "s1", name="José One"), "b": work(80, "s2"), "c": work(70, "s3")}


@pytest.fixture
def sheet(tmp_path):
    return tmp_path / "out" / "grades.csv"


@pytest.mark.parametrize(
    ("encoding", "delimiter", "mark"),
    [
        ("utf-8-sig", ",", "7.5"),
        ("cp1252", ",", "7.5"),
        ("cp1252", ";", "7,5"),
        ("utf-16", "\t", "7.5"),
    ],
)
def test_marks_and_comments_survive_a_spreadsheet(grade, sheet, encoding, delimiter, mark):
    grade(CLASS)
    assert sheet.read_bytes().startswith(b"\xef\xbb\xbflogin,")
    typed = {"observations": mark, "extra-credit": "2", "comments": "très bien; 5 €", "Mine": "=x"}
    edit(sheet, {"s1": typed}, encoding, delimiter)
    for _ in range(2):
        graded = grade()
        row = read_rows(sheet, delimiter=delimiter)[0]
        assert (row["name"], row["comments"], row["Mine"]) == ("José One", "très bien; 5 €", "'=x")
        assert row["total"] == mark.replace("7", "99")
    feedback = graded.text("feedback/s1.txt")
    assert (
        "observations        7.5 of 10\nextra-credit          2\n\nScore: 99.5 of 110\n" in feedback
    )
    assert "très bien" in feedback
    assert "=x" not in feedback
    assert "nor reach students: Mine" in graded.warnings


def test_a_mark_typed_over_a_computed_one_stays_until_it_is_cleared(grade, sheet):
    grade(CLASS)
    edit(
        sheet,
        {"s1": {"main": "3"}, "s2": {"score": "85", "extra-credit": "1"}, "s3": {"total": "EX"}},
    )
    better = {name: work(95, f"s{n}") for n, name in enumerate("abc", 1)}
    assert grade().totals == {"s1": 93, "s2": 86, "s3": "EX"}
    graded = grade(better)
    assert graded.totals == {"s1": 98, "s2": 86, "s3": "EX"}
    assert graded.flags["s2"] == "score typed by hand: 85 (computed: 95)"
    assert "3 of 6    passed; marked by hand" in graded.text("feedback/s1.txt")
    edit(sheet, {"s1": {"main": ""}, "s2": {"score": ""}, "s3": {"total": ""}})
    assert grade().totals == {"s1": 95, "s2": 96, "s3": 95}


def test_a_stale_copy_is_not_taken_for_typing(grade, sheet):
    grade(CLASS)
    stale = sheet.read_bytes()
    grade({"a": work(10, "s1")})
    sheet.write_bytes(stale)
    assert grade().totals == {"s1": 10, "s2": 80, "s3": 70}


def test_marks_outlive_their_submission_and_follow_a_new_login(grade, sheet, tmp_path):
    grade(CLASS | {"d": work(60)})
    edit(sheet, {"s1": {"total": "50"}, "s2": {"extra-credit": "5"}, "d": {"extra-credit": "4"}})
    (tmp_path / "out/feedback/mine.txt").write_text("the instructor's own")
    for _ in range(2):
        graded = grade({"d": work(60, "s4")})
        assert graded.totals == {"s4": 64, "s1": 50, "s2": 85, "s3": 70}
    assert {path.name for path in (tmp_path / "out/feedback").iterdir()} == {
        "mine.txt",
        *(f"s{n}.txt" for n in range(1, 5)),
        RECORD_NAME,
    }


def test_a_typed_login_says_whose_a_submission_is(grade, sheet):
    tree, roster = {"final": work(90), "b": work(80, "007")}, "s1\n007"
    assert grade(tree, roster).totals == {"007": 80, "final": "", "s1": ""}
    edit(sheet, {"final": {"login": "s1"}, "007": {"login": "7", "extra-credit": "1"}})
    for _ in range(2):
        assert grade(tree, roster).totals == {"007": 81, "s1": 90}


@pytest.mark.parametrize("mark", ["7/10", "good", "85", "-1"])
def test_a_mark_outside_its_range_leaves_the_total_open(grade, sheet, mark):
    grade(CLASS)
    edit(sheet, {"s1": {"observations": mark}, "s2": {"observations": "8.5"}})
    graded = grade()
    assert (graded.totals["s1"], graded.totals["s2"]) == ("", 88.5)
    assert f"observations is {mark}, but must be a number from 0 to 10" in graded.flags["s1"]


def test_once_marking_has_begun_an_unmarked_total_is_not_final(grade, sheet):
    assert "Score: 80 of 100" in grade(CLASS, "s1\ns2\ns3\ns4").text("feedback/s2.txt")
    edit(sheet, {"s1": {"observations": "0"}})
    graded = grade(None, "s1\ns2\ns3\ns4")
    assert graded.totals == {"s1": 90, "s2": "", "s3": "", "s4": 0}
    assert "Written answers left to mark (2)\n    s2, s3\n" in graded.text("summary.txt")
    assert "Score: 90 of 110" in graded.text("feedback/s1.txt")
    assert "Score: 80" not in graded.text("feedback/s2.txt")


def test_a_pair_is_marked_once_unless_each_has_a_mark(grade, sheet):
    grade({"a": work(90, "s1", "s2"), "b": readme("s2", "s1")})
    edit(sheet, {"s1": {"observations": "5"}})
    assert grade().totals == {"s1": 95, "s2": 95}
    edit(sheet, {"s2": {"observations": "4"}})
    assert grade().flags["s2"] == "the total differs from the partner's"


def test_a_name_cannot_run_in_a_spreadsheet(grade, sheet):
    grade({"=SUM(1+1)": work(1, name="@x")})
    assert [row["login"] for row in read_rows(sheet)] == ["'=SUM(1+1)"]


def test_a_file_of_somebody_elses_is_not_replaced(grade, sheet):
    sheet.parent.mkdir()
    sheet.write_text("who,marks\ns1,5\n")
    with pytest.raises(InputError, match="no 'login' column"):
        grade(CLASS)


def test_a_rubric_and_marks_saved_by_1_0_0(grade, sheet):
    shutil.copytree(Path(__file__).parents[2] / "released/1.0.0/graded", sheet.parent)
    rubric = load_rubric(sheet.with_name("rubric.ini"))
    assert (rubric.seed, rubric.max_score, rubric.partial_credit) == (7, 110, 0)
    typed = {"student2": {"spearman": "5"}, "student3": {"total": "99"}}
    edit(sheet, typed | {"student4": {"observations": "6"}}, "cp1252")
    graded = grade({f"{n}": work(110, f"student{n}") for n in range(1, 5)}, keeps_rubric=True)
    assert list(graded.totals.values()) == [117.5, 105, 99, 118]
    assert "très bien" in graded.text("feedback/student1.txt")


def test_a_rubric_and_marks_saved_by_2_0_0_outlive_a_regrade_of_one_student(grade, sheet):
    shutil.copytree(Path(__file__).parents[2] / "released/2.0.0/graded", sheet.parent)
    before = read_rows(sheet)
    explained = (sheet.parent / "feedback/student3.txt").read_text().partition("\nScore: 107\n")[2]
    for _ in range(2):
        graded = grade({"student5": work(100, "student5")}, keeps_rubric=True)
        assert list(graded.totals.values()) == [109.5, 100, 107, 0, 100]
    for old, new in zip(before[:4], read_rows(sheet)):
        assert new | {"flags": "", "as-computed": ""} == old | {"flags": "", "as-computed": ""}
    assert len(explained) > 50
    assert explained in graded.text("feedback/student3.txt")


def test_a_regrade_changes_only_its_own_rows_and_lists_the_changes(grade, sheet):
    grade(CLASS)
    edit(sheet, {"s3": {"total": "0"}})
    assert grade().changes == ["s3: from 70 to 0"]
    others = {login: (sheet.parent / f"feedback/{login}.txt").read_text() for login in ("s1", "s3")}
    graded = grade({"b": work(85, "s2")})
    assert (graded.totals, graded.changes) == ({"s1": 90, "s2": 85, "s3": 0}, ["s2: from 80 to 85"])
    assert others == {login: graded.text(f"feedback/{login}.txt") for login in others}
    assert "Totals that changed\n    s2: from 80 to 85" in graded.text("summary.txt")
    assert grade(CLASS).totals == {"s1": 90, "s2": 80, "s3": 0}


def test_a_typed_mark_stays_while_the_computed_one_passes_through_it(grade, sheet):
    grade(CLASS)
    edit(sheet, {"s1": {"total": "0"}})
    for mark in (90, 0, 100):
        assert grade({"a": work(mark, "s1")}).totals["s1"] == 0


def test_typed_logins_outlive_what_a_spreadsheet_does_to_the_submissions_names(grade, sheet):
    grade({"001": work(90), "学生": work(80), "Łódź": work(70)})
    typed = {"001": {"login": "21ab3", "submission": "1"}, "学生": {"login": "student-two"}}
    edit(sheet, typed | {"Łódź": {"extra-credit": "3"}})
    sheet.write_bytes(sheet.read_text("utf-8-sig").encode("cp1252", "replace"))
    for _ in range(2):
        assert grade().totals == {"21ab3": 90, "student-two": 80, "Łódź": 73}


def test_a_typed_login_is_kept_for_an_attempt_that_does_not_count(grade, sheet):
    grade({"a": work(90, "s1"), "final": work(80)})
    edit(sheet, {"final": {"login": "s1"}})
    assert grade().totals == {"a": 90, "s1": 80}  # its readme may be a copy
    edit(sheet, {"a": {"login": "s1"}})
    for _ in range(2):
        assert grade().totals == {"s1": 90}
