import numpy as np
import pytest

from kmeans import KMeans
from kmeans.course.histories import history_of, is_immune
from tests import oracle


def test_immunity_is_never_claimed_where_some_rounding_changes_the_result():
    verdicts = []
    for seed in range(60):
        values = np.random.default_rng(seed).integers(-9, 10, size=(10, 4))
        history = history_of("abcdefghij", values / 10, 2, "spearman")
        if history.converged and all(len(set(labels)) == 2 for labels in history.labels):
            verdicts.append((is_immune(history), len(oracle.spearman_outcomes(values, 2)) == 1))
    assert (True, False) not in verdicts
    assert {(True, True), (False, False)} <= set(verdicts)


def test_a_euclidean_tie_that_decides_the_result_is_not_immune():
    assert not is_immune(history_of("abc", np.array([[0.5], [0.1], [0.3]]), 2, "euclidean"))
    assert is_immune(history_of("abc", np.array([[0.5], [0.1], [0.2]]), 2, "euclidean"))


@pytest.mark.parametrize(
    ("name", "k", "expected"),
    [("human_cancer", 5, True), ("human_cancer", 6, False), ("yeast_stress", 12, False)],
)
def test_the_runs_on_which_java_solutions_disagree(reference, name, k, expected):
    data = KMeans(reference / "course" / f"{name}.pcl").data
    assert is_immune(history_of(data.names, data.values, k, "spearman")) == expected
