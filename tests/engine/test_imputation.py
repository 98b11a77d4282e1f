import numpy as np
import pytest
from sklearn.impute import KNNImputer

from kmeans.engine.imputation import MAX_DONORS, fill_missing
from tests.generated import overlapping


def punched(values, share):
    return np.where(np.random.default_rng(0).random(values.shape) < share, np.nan, values)


@pytest.mark.parametrize(("genes", "share"), [(6, 0.1), (300, 0.1), (300, 0.45)])
def test_equals_scikit_learns_weighted_neighbours(genes, share):
    values = punched(overlapping(genes, 14), share)
    values[5:, 0] = punched(values[5:, 0], 0.9)
    expected = KNNImputer(n_neighbors=10, weights="distance").fit_transform(values)
    assert fill_missing(values) == pytest.approx(expected)
    assert fill_missing(values + 1e9) - 1e9 == pytest.approx(expected, abs=1e-4)


def test_a_bounded_pool_still_beats_the_row_mean():
    truth = overlapping(2 * MAX_DONORS, 20)
    values = punched(truth, 0.02)
    by_row_mean = np.where(np.isnan(values), np.nanmean(values, axis=1, keepdims=True), values)
    assert np.linalg.norm(fill_missing(values) - truth) < 0.7 * np.linalg.norm(by_row_mean - truth)


def test_tiny_values_are_filled_as_larger_ones_are():
    values = punched(overlapping(50, 6), 0.1)
    assert fill_missing(values * 1e-200) * 1e200 == pytest.approx(fill_missing(values))
