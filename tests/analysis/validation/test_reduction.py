from unittest import mock

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from kmeans import find_clusters
from kmeans.analysis import choose_k, validate
from kmeans.analysis.validation import reduction
from kmeans.engine.points import Points
from tests.generated import blobs, overlapping

TABLES = {
    "continuum": overlapping(40, 600),
    "groups": blobs(36, 400, 3)[0],
    "ties": np.random.default_rng(0).integers(0, 2, (30, 90)).astype(float),
    "repeats": overlapping(12, 300)[np.arange(30) % 12],
}


@pytest.mark.parametrize(("metric", "scipys"), [("euclidean",) * 2, ("pearson", "correlation")])
@pytest.mark.parametrize("name", TABLES)
def test_distances_are_kept(name, metric, scipys):
    values = TABLES[name] + 1000
    reduced = reduction.reduced_points(Points(values, metric)).values
    assert reduced.shape[1] <= len(values) + 1
    assert pdist(reduced, scipys) == pytest.approx(pdist(values, scipys), rel=1e-11, abs=1e-14)


def test_a_table_whose_small_distances_would_be_lost_stays_as_it_is():
    values = overlapping(20, 300)
    values[3, 0] = 1e9
    assert reduction.reduced_points(Points(values, "euclidean")).values is values


@pytest.mark.parametrize("metric", ["euclidean", "pearson"])
@pytest.mark.parametrize("name", TABLES)
def test_no_conclusion_or_score_changes(name, metric):
    def judged():
        choice = choose_k(TABLES[name], metric, range(2, 6))
        validation = validate(find_clusters(TABLES[name], 3, metric))
        return choice.table(), choice.verdict, validation.tables(), validation.verdicts

    with mock.patch.object(reduction, "MIN_COLUMNS_PER_ROW", np.inf):
        expected = judged()
    assert judged() == expected
