"""What a student who is stuck is told."""

import subprocess
import sys

import pytest

from kmeans.course.checks.tasks import TASKS
from kmeans.course.kit.examples import example, recorded
from tests.course.catalogue import changed
from tests.course.solutions import LOOPS, fill_in


def test_one_todo_is_checked_alone_with_its_prints_and_its_case(small_kit, student, tmp_path):
    task, code = changed(
        "euclidean", "return math.sqrt(total)", "print('sum', total); return total"
    )
    work = fill_in(small_kit, tmp_path / "work", {task: code})
    told = student(work, "-m kmeans check euclidean").stdout
    assert "spearman" not in told
    assert "failing case:\n    sum 49.0\n" in told
    (work / "pasted.py").write_text(told.partition("into Python:")[2])
    assert student(work, "pasted.py").stdout.split() == ["sum", "49.0", "49.0"]
    assert "there is no TODO euclid;" in student(work, "-m kmeans check euclid").stderr


def test_every_public_case_can_be_pasted_at_pythons_prompt(finished, tmp_path):
    cases = recorded(finished)["cases"]
    lines = [example(t, n, case["given"]) for t in TASKS for n, case in enumerate(cases[t])]
    assert sum(map(bool, lines)) > 0.9 * len(lines)
    assert max(each.count("\n") for each in lines) < 12
    typed = "\n".join(lines) + "\n"
    command = [sys.executable, "-c", "import code, sys; sys.path[0] = sys.argv[1]; code.interact()"]
    ran = subprocess.run(
        [*command, finished], input=typed, cwd=tmp_path, capture_output=True, text=True
    )
    assert "Error" not in ran.stderr
    assert "Cluster 1" in ran.stdout


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        (("euclidean", "** 2", "^ 2"), "is not a power"),
        (("loop", "old, distance", "old, metric"), "The metric's name"),
    ],
)
def test_running_the_program_explains_an_error_too(small_kit, student, tmp_path, slip, words):
    work = fill_in(small_kit, tmp_path / "work", LOOPS | dict([changed(*slip)]))
    ran = student(work, "-m kmeans human_cancer.pcl 5 euclidean human")
    assert (ran.returncode, "Traceback" in ran.stderr, words in ran.stderr) == (1, True, True)
