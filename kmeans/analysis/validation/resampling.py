"""Whether a clustering comes back: from other starts, and on other genes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from kmeans.analysis.validation.agreement import contingency, table_cocluster_index
from kmeans.analysis.validation.reduction import reduced_points
from kmeans.engine.clustering import Clustering
from kmeans.engine.dataset import Dataset, load_dataset
from kmeans.engine.metrics import get_metric
from kmeans.engine.partition import nearest_centroids
from kmeans.engine.points import Points
from kmeans.engine.progress import Progress, silent
from kmeans.engine.runs import RunOptions, all_runs, best_run
from kmeans.provided.arrays import Floats, Ints
from kmeans.provided.errors import InputError

RUNS, HALVINGS = 10, 100
RESTARTS_PER_HALF = 3


class Stability(NamedTuple):
    """The co-clustering index for each pair of runs, as they are and with labels permuted."""

    pairs: Floats
    permuted: Floats


class Strength(NamedTuple):
    """Prediction strength in its two forms, with an entry for each test half."""

    cocluster: Floats  # the co-clustering index of predicted against test labels
    weakest: Floats  # Tibshirani and Walther's: the test cluster whose pairs hold worst
    largest_share: Floats  # of the test genes in one cluster; near 1, both are high for nothing


def stability(
    source: Any,
    k: int | None = None,
    metric: str | None = None,
    seed: int = 0,
    runs: int = RUNS,
    progress: Progress = silent,
) -> Stability:
    """How far runs from random starts agree with each other, beside what chance gives.

    Args:
        source: A Clustering, which supplies `k` and `metric`; or any table.
        runs: How many to compare, at least 2.
    """
    points, k = _points_and_k(source, k, metric)
    if runs < 2:
        raise InputError(f"`runs` is {runs!r}; stability compares 2 or more")
    options, generator = RunOptions("random", seed, runs).checked(), np.random.default_rng(seed)
    labelings = [run.labels for run in all_runs(points, k, options, progress)]
    permuted = [generator.permutation(labels) for labels in labelings]
    return Stability(pair_indices(labelings, k), pair_indices(permuted, k))


def prediction_strength(
    source: Any,
    k: int | None = None,
    metric: str | None = None,
    method: str = "k-means",
    seed: int = 0,
    halvings: int = HALVINGS,
    progress: Progress = silent,
) -> Strength:
    """How well the clusters of half the genes predict those of the other half.

    Args:
        source: A Clustering, which supplies `k` and `metric`; or any table.
        method: "k-means", or a tree's linkage.
        seed: Decides the halves, which are the same for every method, and the starts.
        halvings: How many test halves. Each random split gives two, which predict each other.
    """
    points, k = _points_and_k(source, k, metric)
    if 2 * k > len(points):
        raise InputError(f"halving {len(points)} rows leaves too few for K = {k}; use a smaller K")
    if halvings < 1:
        raise InputError(f"`halvings` is {halvings!r}; use 1 or more")
    outcomes = []
    for done, halves in enumerate(random_halves(points, seed, (halvings + 1) // 2), 1):
        outcomes += predict_each_other(halves, k, method, seed)
        progress(min(2 * done, halvings), halvings)
    return Strength(*np.transpose(outcomes[:halvings]))


def data_and_metric(source: Any, metric: str | None) -> tuple[Dataset, str]:
    """The genes of a Clustering, of a KMeans that has run, or of any table."""
    result = getattr(source, "clustering", source)
    if isinstance(result, Clustering):
        source, metric = result.data, metric or result.metric
    elif isinstance(getattr(source, "data", None), Dataset):
        source = source.data
    name = get_metric(metric or "euclidean").name
    return load_dataset(source, metric=name), name


def _points_and_k(source: Any, k: int | None, metric: str | None) -> tuple[Points, int]:
    data, metric = data_and_metric(source, metric)
    if k is None:
        result = getattr(source, "clustering", source)
        if not isinstance(result, Clustering):
            raise InputError("this needs a number of clusters: give a Clustering, or `k`")
        k = int(np.count_nonzero(result.sizes))
    data.check_k(k)
    return Points(data.values, metric), int(k)


def pair_indices(labelings: Sequence[Ints], k: int) -> Floats:
    tables = (contingency(a, b, (k, k)) for a, b in combinations(labelings, 2))
    return np.array(list(map(table_cocluster_index, tables)))


def random_halves(points: Points, seed: int, count: int) -> Iterator[list[Points]]:
    points, generator = reduced_points(points), np.random.default_rng(seed)
    for _ in range(count):
        halves = np.array_split(generator.permutation(len(points)), 2)
        yield [Points(points.values[rows], points.metric) for rows in halves]


def predict_each_other(halves: list[Points], k: int, method: str, seed: int) -> list[list[float]]:
    """The fields of `Strength`, with each half in turn as the test half."""
    labelings = [_labels(half, k, method, seed) for half in halves]
    outcomes = []
    for test, training in ((0, 1), (1, 0)):
        means = cluster_means(halves[training].profiles, labelings[training])
        table = contingency(labelings[test], nearest_centroids(halves[test], means), (k, k))
        share = table.sum(axis=1).max() / table.sum()
        outcomes.append([table_cocluster_index(table), weakest_cluster(table), share])
    return outcomes


def _labels(points: Points, k: int, method: str, seed: int) -> Ints:
    if method == "k-means":
        return best_run(points, k, RunOptions("plus-plus", seed, RESTARTS_PER_HALF)).labels
    from kmeans.analysis.trees.hierarchy import cut, linkage

    return cut(linkage(points.values, points.metric, method), k)


def cluster_means(rows: Floats, labels: Ints) -> Floats:
    """Of the clusters that have rows. Quicker than exact centroids, which scores do not need."""
    members = (np.unique(labels)[:, None] == labels).astype(np.float64)
    return np.asarray(members @ rows / members.sum(axis=1, keepdims=True))


def weakest_cluster(table: Ints) -> float:
    """The least, over the actual clusters (rows), of the share of its pairs predicted together.

    As Tibshirani and Walther do, this passes over single genes, which have no pairs. But if they
    are most of the clusters, nothing was shown to be predicted, and the result is 0.

    >>> weakest_cluster(np.array([[3, 0], [2, 0]])), weakest_cluster(np.array([[1, 0], [0, 1]]))
    (1.0, 0.0)
    """
    sizes = table.sum(axis=1)
    if np.count_nonzero(sizes == 1) > np.count_nonzero(sizes > 1):
        return 0.0
    together, pairs = (table * (table - 1)).sum(axis=1), sizes * (sizes - 1)
    return float((together[sizes > 1] / pairs[sizes > 1]).min())
