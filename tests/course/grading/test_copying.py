"""Copies are flagged, and honest likeness is not."""

import re

import pytest

from kmeans.course.checks.tasks import FILES, TASKS
from kmeans.course.grading.grade import grade_class
from kmeans.course.kit.sources import PACKAGE, student_file
from tests.course.grading.classroom import readme, write
from tests.course.solutions import ARRAYS, CORRECT, LOOPS, fill_in

COMMENTS = [
    "# my roommate says that this goes faster when the sum is kept outside",
    "# careful: it broke on Tuesday because I forgot about the second gene",
]
PLEDGE = "# I pledge my honour that this is my own work, and I kept every rule of our course\n"
USUAL = ["# loop over all of the conditions", "# add up the squared differences here"]


@pytest.fixture
def handed_in(small_kit, tmp_path):
    def make(login, solution, extra=(), partner=""):
        folder = fill_in(small_kit, tmp_path / "work" / login, solution, login, partner)
        files = {name: (folder / "kmeans" / name).read_text(encoding="utf-8") for name in FILES}
        files["gene.py"] = PLEDGE + files["gene.py"] + "\n".join(extra)
        return {login: files | readme(login, partner)}

    return make


def flagged(graded):
    return {login: flags for login, flags in graded.flags.items() if "identical" in flags}


def test_independent_solutions_are_not_flagged(grade, handed_in):
    tree = {}
    for name, solution in CORRECT.items():
        tree |= handed_in(name, solution, [*USUAL, "min_dist = closestIdx = newclusters = 0"])
    for login in ("s1", "s2"):  # the little that they wrote is the same
        tree |= handed_in(login, {task: LOOPS[task] for task in ("gene-equality", "euclidean")})
    assert flagged(grade(tree)) == {}


@pytest.mark.parametrize(
    ("solution", "extra", "evidence"),
    [
        (LOOPS, [], "every line of the assignment's code"),
        (ARRAYS, COMMENTS, "2 comments ('my roommate says"),
        (ARRAYS, ["banana = zorkTotal = my_wombat = quux = 0"], "4 names ('my_wombat')"),
    ],
)
def test_copies_are_flagged_to_the_instructor_alone(grade, handed_in, solution, extra, evidence):
    graded = grade(handed_in("s1", LOOPS, extra) | handed_in("s2", solution, extra))
    assert f"identical to s2 in {evidence}" in graded.flags["s1"]
    assert "identical to s1" in graded.flags["s2"]
    assert "identical" not in graded.text("feedback/s1.txt")


def test_one_odd_mistake_in_two_solutions(handed_in, small_kit, tmp_path):
    odd = {"euclidean": LOOPS["euclidean"].replace("total = 0", "total = 0.0137")}
    write(tmp_path / "in", handed_in("s1", LOOPS | odd) | handed_in("s2", ARRAYS | odd))
    rows = grade_class(tmp_path / "in", tmp_path / "out", data=small_kit).rows
    assert "identical to s2 in 1 mistake ('euclidean') and 1 number ('0.0137')" in rows[0].flags


def test_partners_may_share_but_nobody_may_copy_ours(grade, handed_in):
    tree = handed_in("s1", LOOPS, COMMENTS, "s2") | handed_in("s2", LOOPS, COMMENTS, "s1")
    tree["s3"] = {file: student_file(file, TASKS) for file in FILES}
    tree |= handed_in("s4", ARRAYS)
    for file in ("gene.py", "cluster.py", "k_means.py"):
        tree["s4"][file] = re.sub("#.*", "", (PACKAGE / file).read_text(encoding="utf-8"))
    flags = flagged(grade(tree))
    assert list(flags) == ["s3", "s4"]
    assert all("identical to the published solution" in each for each in flags.values())


def test_what_the_instructor_added_to_the_kit_is_no_evidence(grade, handed_in):
    tree = {}
    for n in range(6):
        tree |= handed_in(f"s{n}", LOOPS, [*COMMENTS, f"x = {n}"])
    assert flagged(grade(tree)) == {}


def test_the_summary_leads_with_copying(small_kit, tmp_path):
    for login in ("s1", "s2"):
        fill_in(small_kit, tmp_path / "in" / login, CORRECT["java"], login)
    fill_in(small_kit, tmp_path / "in" / "s3", {"euclidean": CORRECT["arrays"]["euclidean"]}, "s3")
    grade_class(tmp_path / "in", tmp_path / "out", data=small_kit)
    summary = (tmp_path / "out" / "summary.txt").read_text(encoding="utf-8")
    assert summary.split("\n")[2] == "Possible copying"
    assert summary.lower().count("not started") == 1
