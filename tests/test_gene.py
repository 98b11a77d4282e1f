import pickle

import numpy as np
import pytest
from scipy import spatial, stats

from kmeans import Gene


def test_distances_match_scipy_without_ties():
    a, b = np.random.default_rng(0).normal(size=(2, 30))
    first, second = Gene("a", a), Gene("b", b)
    assert first.euclidean_distance(second) == pytest.approx(spatial.distance.euclidean(a, b))
    assert first.spearman_distance(second) == pytest.approx(1 - stats.spearmanr(a, b).statistic)


def test_rank_counts_strictly_smaller_values():
    assert Gene("a", [3, 1, 3, 0.0, -0.0]).ranks.tolist() == [3, 2, 3, 0, 0]


def test_tiny_differences_do_not_vanish():
    assert Gene("a", [3e-200, 0]).euclidean_distance(Gene("b", [0, 4e-200])) / 5e-200 == 1


def test_equal_and_hashed_by_name():
    assert len({Gene("a", [1]), Gene("a", [2]), Gene("b", [1])}) == 2
    assert Gene("a", [1]) != "a"


@pytest.mark.parametrize("copy", [lambda gene: gene, lambda gene: pickle.loads(pickle.dumps(gene))])
def test_immutable(copy):
    source = np.array([1.0, 2.0])
    gene = copy(Gene("a", source))
    source[0] = 9
    assert gene.values.tolist() == [1, 2]
    with pytest.raises(AttributeError):
        gene.name = "b"
    with pytest.raises(AttributeError):
        del gene.values
    for array in (gene.values, gene.ranks):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 5


@pytest.mark.parametrize("values", [[], [[1, 2]], [np.nan], [np.inf], [2e150]])
def test_bad_values_are_refused(values):
    with pytest.raises(ValueError, match="gene a"):
        Gene("a", values)


@pytest.mark.parametrize(
    ("a", "b", "cause"),
    [([1], [2], "2 or more conditions"), ([1, 2], [1, 2, 3], "same number of dimensions")],
)
def test_spearman_needs_two_shared_conditions(a, b, cause):
    with pytest.raises(ValueError, match=cause):
        Gene("a", a).spearman_distance(Gene("b", b))
