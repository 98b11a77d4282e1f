"""Pairs, attempts and late work."""

import pytest

from tests.course.grading.classroom import readme, work

DUE = {"due": "2027-01-15 23:59", "penalty": "10% a day"}


def attempt(login, time, files):
    return {f"HW_{login}_attempt_2027-01-{time}_kit.zip": files}


def test_pairs(grade):
    tree = {
        "a": work(90, "s1", "s2"),
        "b": readme("s2", "s1"),
        "c": readme("s3", "s1"),
        "d": work(80, "s4", "s5"),
        "e": work(70, "s6", "s7"),
        "f": readme("s6", "s7"),  # the same readme as their partner's
        "g": work(60, "s8", "s9"),
        "h": work(50, "s9", "s8"),
    }
    graded = grade(tree, "\n".join(f"S{n}@example.edu" for n in range(1, 10)))
    assert list(graded.totals.values()) == [90, 90, 0, 80, 80, 70, 70, 60, 50]
    one_sided = {login for login, flags in graded.flags.items() if "one-sided" in flags}
    assert one_sided == {"s1", "s3", "s4", "s5", "s6", "s7"}
    assert "each has their own score" in graded.flags["s8"]
    assert "your pair's work" in graded.text("feedback/s2.txt")


def test_a_partner_is_found_by_name_or_by_the_login_that_they_use(grade):
    roster = "Student,ID,SIS Login ID,Section\n" + "".join(
        f'"{name}, Student",10{n},900{n},A\n'
        for n, name in enumerate(["One", "Two", "Three", "Four"], 1)
    )
    tree = {
        "onestudent_101_5001_a.zip": work(90, "s1", "s2"),
        "twostudent_102_5002_readme.txt": readme("s2", "s1")["readme.txt"],
        "threestudent_103_5003_a.zip": work(80) | {"readme.txt": "Partner's name: Student Four"},
    }
    assert grade(tree, roster).totals == {"9001": 90, "9002": 90, "9003": 80, "9004": 80}


def test_somebody_named_by_two_authors_gets_the_mutual_one_or_no_mark(grade):
    tree = {"a": work(100, "s1", "s3"), "b": work(50, "s2", "s3")}
    assert grade(tree).totals["s3"] == ""
    assert grade(tree | {"c": readme("s3", "s2")}).totals["s3"] == 50


@pytest.mark.parametrize(("rule", "total"), [("last on time", 60), ("last", 30), ("best", 80)])
def test_which_attempt_counts(grade, rule, total):
    marks = {"14-10-00-00": 70, "15-23-59-30": 60, "16-00-00-10": 90, "22-10-00-00": 100}
    tree = {}
    for time, mark in marks.items():
        tree |= attempt("s1", time, work(mark))
    graded = grade(tree, attempt=rule, **DUE)
    assert graded.totals == {"s1": total}
    assert graded.flags["s1"].count("also handed in") == 3


def test_a_later_attempt_counts_whatever_login_it_gives(grade):
    tree = attempt("9001", "14-10-00-00", work(10)) | attempt("9001", "15-10-00-00", work(90, "s1"))
    assert grade(tree).totals == {"9001": 90}


def test_lateness_follows_the_code_and_respects_extensions(grade):
    tree = attempt("s1", "17-09-00-00", work(90, "s1", "s2"))
    tree |= attempt("s2", "15-09-00-00", readme("s2", "s1"))
    tree |= attempt("s3", "17-09-00-00", work(90)) | attempt("s4", "30-09-00-00", work(90))
    graded = grade(tree, extensions="S3 = 2027-01-17\ns9 = 2027-01-17", **DUE)
    assert graded.totals == {"s1": 70, "s2": 70, "s3": 90, "s4": 0}
    assert graded.flags["s1"] == "late: 2 days"
    assert "late (days: 2)      -20\n\nScore: 70 of 100\n" in graded.text("feedback/s2.txt")
    assert "an extension, but no row: s9" in graded.warnings


def test_moodles_worksheet_tells_the_time(grade):
    lines = [
        "Identifier,Full name,Email address,Status,Grade,Last modified (submission)",
        'Participant 1,A,s1@x,Submitted for grading -  - ,,"Friday, 15 January 2027, 12:05 PM"',
        'Participant 2,B,s2@x,Submitted - 1 day 2 hours late - ,,"Sunday, January 17, 2027, 02:00"',
        'Participant 3,C,s3@x,"Submitted - Extension granted until: Monday, 18 January 2027, '
        '5:00 PM",,"Sunday, 17 January 2027, 2:00 AM"',
    ]
    tree = {f"{name}_{n}_assignsubmission_file": work(90) for n, name in enumerate("ABC", 1)}
    for settings in (DUE, {"penalty": "10 per day"}):
        assert grade(tree, "\n".join(lines), **settings).totals == {"s1": 90, "s2": 70, "s3": 90}
