"""A student's work is graded again into the same folder, and nothing else changes."""

import json
import shutil
import zipfile

import pytest

from kmeans import InputError
from tests.conftest import ROOT
from tests.course.grading.classroom import code, edit, readme, work
from tests.course.grading.test_export import canvas, moodle, uploaded, worksheet

CANVAS = canvas("k-means (1)", cells=["", ""])


def feedback_names(tmp_path):
    with zipfile.ZipFile(tmp_path / "out/feedback.zip") as archive:
        return archive.namelist()


def test_a_run_without_the_roster_keeps_drafts_and_lateness(grade, tmp_path):
    roster = worksheet(",Draft (not submitted)", ",Submitted - 2 days 1 hour late", ",")
    grade(moodle(90, 90, 90), roster, penalty="10 a day")
    grade(moodle(100, 100), penalty="10 a day")
    grade({"s3": work(80)}, roster, penalty="10 a day")
    assert uploaded(tmp_path) == ["", "70", "80"]


def test_a_plain_zip_keeps_its_lateness_and_the_name_of_its_feedback(grade, tmp_path):
    grade({"student1_LATE_101_5001_kit.zip": work(80)}, CANVAS, penalty="10")
    assert grade({"s1.zip": work(100)}, CANVAS, penalty="10").totals["s1"] == 90
    assert "student1_LATE_101_5001_kit.zip" in feedback_names(tmp_path)


def test_a_plain_zip_of_one_member_regrades_the_team(grade, tmp_path):
    roster = worksheet("Red,", "Red,")
    grade({"Red_11_assignsubmission_file": work(80)}, roster)
    assert grade({"s1.zip": work(100)}, roster).totals == {"s1": 100, "s2": 100}
    assert feedback_names(tmp_path) == ["Red_11_assignsubmission_file_/feedback.txt"]


def test_a_typed_login_does_not_take_another_students_file_of_that_name(grade, tmp_path):
    grade({"kit.zip": work(100), "s2": work(85)}, "s1\ns2")
    edit(tmp_path / "out/grades.csv", {"kit": {"login": "s1"}})
    grade(None, "s1\ns2")
    for _ in range(2):
        assert grade({"kit.zip": work(90, "s2")}, "s1\ns2").totals == {"s1": 100, "s2": 90}


def test_a_partner_follows_the_code_for_as_long_as_it_names_them(grade):
    grade({"s1": work(80, "s1", "s2")}, "s1\ns2")
    assert grade({"s1": code(95)}, "s1\ns2").totals == {"s1": 95, "s2": 95}
    assert grade({"s1": work(95, "s1")}, "s1\ns2").totals == {"s1": 95, "s2": 0}


def test_a_readme_that_comes_again_wipes_no_mark_of_an_earlier_release(grade, tmp_path):
    shutil.copytree(ROOT / "tests/released/2.0.0/graded", tmp_path / "out")
    grade({"student5": work(100, "student5")}, keeps_rubric=True)
    again = {"student2": readme("student2", "student1")}
    assert grade(again, keeps_rubric=True).totals["student2"] == 100
    totals = grade({"student1": work(60, "student1", "student2")}, keeps_rubric=True).totals
    assert (totals["student1"], totals["student2"]) == (69.5, 60)


def test_a_new_attempt_stands_beside_the_earlier_one_and_keeps_its_other_files(grade):
    grade({f"student{n}_10{n}_500{n}_kit.zip": work(90) for n in (1, 2)}, CANVAS)
    later = {"student1_LATE_101_6001_kit.zip": work(70)}
    later["student2_102_6002_gene.py"] = code(95)["gene.py"]
    graded = grade(later, CANVAS)
    assert graded.totals == {"s1": 90, "s2": 95}
    assert len(graded.rows["s2"].student.own.work.sources) == 4


def test_clones_are_not_regraded_without_their_roster(grade):
    roster = "username,first_name,email,github_id\nhub,One,,1\ns1,Two,,2\n"
    grade({"hw-hub": work(80, "s1"), "hw-s1": work(70)}, roster)
    with pytest.raises(InputError, match="give `roster`"):
        grade({"hw-hub": work(100, "s1")})
    assert grade(None, roster).totals == {"hub": 100, "s1": 70}


def test_a_mark_from_the_page_follows_work_to_its_typed_owner(grade, tmp_path):
    grade({"final": work(90)}, "s1")
    mark = {"login": "final", "column": "observations", "was": "", "text": "6", "time": 1}
    (tmp_path / "out/marks.json").write_text(json.dumps({"edits": [mark]}))
    edit(tmp_path / "out/grades.csv", {"final": {"login": "s1"}})
    assert grade(None, "s1").totals == {"s1": 96}
