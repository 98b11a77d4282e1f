"""A wrong function in a lab is told its mistake, and never another's."""

import pytest

from kmeans.course.checks.lab_attempts import LabTodo, attempt_lab
from kmeans.course.checks.lab_calls import FailedCells, call
from tests.course.lab_mutants import LAB_OF, SOLVED, functions_of, public_todos
from tests.course.lab_solutions import LAB_LOOPS, SLIPS

NAMES = {
    "changing-genes": "drops-the-limit",
    "z-scores": "divides-by-m",
    "objective": "",  # nobody multiplies by -1
    "best-run": "last-of-equals",
    "pearson-distance": "returns-r",
    "cocluster-index": "pairs-with-itself",
    "silhouette": "counts-itself-even-alone",
    "prediction-strength": "highest",
    "word-counts": "one-strand",
    "frequency-matrix": "total-lacks-pseudocounts",
    "kl-divergence": "log-base-2",
    "js-divergence": "middle-first-once",
}
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def attempt_for(todo, code, own=None):
    namespace = functions_of(SOLVED | {todo: code}, LAB_OF[todo])
    cases = own or public_todos()[todo]
    return attempt_lab(lambda *a: call(namespace, FailedCells(namespace), *a), cases)


def finding_for(todo, code, own=None):
    return attempt_for(todo, code, own).finding


def test_a_likeness_gives_a_name_but_only_the_very_results_spare_a_second_try():
    alike = "return (values - np.mean(values)) / np.std(values)"
    same = alike.replace("np.std(values)", "(np.std(values) or 1)")
    attempts = [attempt_for("z-scores", code) for code in (alike, same)]
    assert [each.finding.mistake for each in attempts] == ["divides-by-m"] * 2
    assert [each.is_explained for each in attempts] == [False, True]


@pytest.mark.parametrize("todo", SLIPS)
def test_a_slip_that_was_written_in_another_way_is_named(todo):
    finding = finding_for(todo, LAB_LOOPS[todo].replace(*SLIPS[todo]))
    assert (finding.status, finding.mistake) == ("wrong", NAMES[todo])
    assert finding.advice == public_todos()[todo].advice.get(NAMES[todo], "")


@pytest.mark.parametrize(
    ("todo", "code", "mistake"),
    [
        (
            "z-scores",
            "return (values - np.mean(values)) / np.std(values)",
            "divides-by-m",
        ),  # and nan
        ("z-scores", LAB_LOOPS["z-scores"].replace("squares == 0", "False"), "flat-not-handled"),
        ("z-scores", "return [v**3 for v in values]", ""),
        ("z-scores", "return 1 / 0", "divides-by-zero"),
        ("pearson-distance", "return 0", ""),
        ("silhouette", "return 0", ""),
        ("prediction-strength", "return 0", "always-zero"),
        ("cocluster-index", LAB_LOOPS["cocluster-index"].replace(" == ", " is "), "is-for-equals"),
    ],
)
def test_a_version_is_named_only_if_it_explains_the_results(todo, code, mistake):
    assert finding_for(todo, code).mistake == mistake


@pytest.mark.parametrize(
    ("result", "mistake"),
    [
        ("str(z)", "wrong-kind"),
        ("z[1:]", "wrong-size"),
        ("z[::-1]", "wrong-order"),
        ("z.round(3)", "rounded"),
        ("z * np.nan", "not-a-number"),
        ("z * 7", "constant-factor"),
        ("z + 7", ""),
    ],
)
def test_without_wrong_versions_some_mistakes_show_by_themselves(result, mistake):
    cases = [case | {"wrong": {}} for case in public_todos()["z-scores"].cases]
    code = f"z = (values - np.mean(values)) / (np.std(values, ddof=1) or 1)\nreturn {result}"
    assert finding_for("z-scores", code, LabTodo("z_scores", cases)).mistake == mistake


def test_the_best_run_may_have_an_empty_cluster():
    code = "return min([run for run in runs if all(run)] or runs, key=objective)"
    assert finding_for("best-run", code).status == "wrong"


def test_long_results_are_shown_from_where_they_differ():
    code = "return [g for g in genes if np.ptp(g.values) >= least_range][:20]"
    before, after = finding_for("changing-genes", code).detail.split("From position 20 on")
    assert before.count("...") >= 2
    assert (after.startswith("\nexpected: [Gene("), after.endswith("yours:    []")) == (True, True)


@pytest.mark.parametrize(
    ("code", "mistake"),
    [
        ("return values[::-1]", ""),
        ("values.append(values.pop(0))\nreturn values", "changes-its-arguments"),
        ("values.sort()\nreturn np.random.random(3)", ""),  # which differs each time anyway
        ("pass", "returns-nothing"),
    ],
)
def test_a_judged_function_may_not_spoil_its_arguments_either(code, mistake):
    case = {"given": [[3, 1, 2]], "expected": [7, 7, 7], "hidden": False}
    todo = LabTodo("z_scores", [case], judge="def z_scores_judge(result, values): pass")
    finding = finding_for("z-scores", code, todo)
    assert (finding.mistake, "7" in finding.detail) == (mistake, False)
