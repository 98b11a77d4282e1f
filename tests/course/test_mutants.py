"""A seeded sample of the mutants. `mutants.py` and `lab_mutants.py` grade them all."""

import random
import sys

import pytest

from kmeans.course.checks import attempts
from kmeans.course.grading.rubric import load_rubric
from kmeans.course.grading.scoring import Grader
from tests.course import lab_mutants
from tests.course.mutants import STYLES, all_mutants, verdict
from tests.course.solutions import one_submission


@pytest.mark.skipif(sys.platform == "win32", reason="the rules are timed with a signal")
@pytest.mark.parametrize("style", STYLES)
def test_a_mutant_loses_its_own_marks_if_it_breaks_a_rule_and_otherwise_none(
    style, grader, small_kit, tmp_path, monkeypatch
):
    monkeypatch.setattr(attempts, "CASE_SECONDS", 1)
    blank = one_submission(small_kit, tmp_path)
    for task, code in random.Random(style).sample(list(all_mutants(style)), 10):
        result = verdict(grader, blank, style, task, code)
        assert result in ("wrong, lost its own marks", "correct, full marks"), code


@pytest.mark.skipif(sys.platform == "win32", reason="the rules are timed with a signal")
@pytest.mark.parametrize("style", lab_mutants.STYLES)
def test_a_labs_public_cases_catch_every_wrong_mutant_and_no_other(style):
    mutants = list(lab_mutants.all_mutants(style))
    verdicts = {mutant: lab_mutants.public_verdict(style, *mutant) for mutant in mutants}
    assert [mutant for mutant, (is_right, passes) in verdicts.items() if is_right != passes] == []
    assert 0 < sum(is_right for is_right, _ in verdicts.values()) < len(mutants) / 4
    with Grader(lab_mutants.assignment(), load_rubric(None, seed=1)) as grader:
        for todo, code in random.Random(style).sample(mutants, 3):
            result = lab_mutants.verdict(grader, style, todo, code)
            assert result in ("wrong, lost its own marks", "correct, full marks"), code
