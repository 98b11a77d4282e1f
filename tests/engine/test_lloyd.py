"""The engine against the classes, and both against exact arithmetic."""

from contextlib import contextmanager, nullcontext
from functools import partial
from unittest import mock

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn import cluster as scikit

from kmeans import Gene, KMeans, find_clusters
from kmeans.engine import means, points, threads
from kmeans.engine.runs import RunOptions, all_runs
from tests import oracle
from tests.generated import overlapping

PLAIN = {"euclidean": Gene.euclidean_distance, "spearman": Gene.spearman_distance}


class OnTheClasses(KMeans):
    def assign_genes(self, clusters, distance):
        return super().assign_genes(clusters, distance)


@contextmanager
def as_a_large_table():
    with (
        mock.patch.object(points, "MIN_COST_FOR_BOUNDS", 0),
        mock.patch.object(threads, "MIN_CELLS_TO_SHARE", 0),
        mock.patch.object(means, "MAX_CELLS_KEPT", 0),
    ):
        yield


@st.composite
def tied_tables(draw, max_genes=40, widths=(2, 7)):
    """Small integers with repeated and flat rows, and a K."""
    generator = np.random.default_rng(draw(st.integers(0, 2**32)))
    genes, levels = draw(st.integers(1, max_genes)), draw(st.sampled_from([1, 2, 4, 50]))
    values = generator.integers(-levels, levels + 1, (genes, draw(st.integers(*widths))))
    values[generator.random(genes) < 0.1] = values[0]
    values[generator.random(genes) < 0.1] = generator.integers(-levels, levels + 1)
    return values, draw(st.integers(1, min(genes, 8)))


def outcome(values, k, metric, kind=KMeans, **options):
    kmeans = kind.from_array(values)
    clusters = kmeans.perform_clustering(k, metric, **options)
    centroids = [(c.centroid().values.tolist(), c.centroid().ranks.tolist()) for c in clusters]
    return kmeans.labels.tolist(), kmeans.iterations, kmeans.stop_reason, centroids


WIDE_TABLES = tied_tables(max_genes=12, widths=(12, 16))


@settings(max_examples=600)
@given(
    table=tied_tables() | WIDE_TABLES,
    metric=st.sampled_from(["euclidean", "spearman"]),
    scale=st.sampled_from([1, 0.1, 1 / 3, 1e-320, 1e-200, 1e-25, 1e25, 1e140]),
    offset=st.sampled_from([0, 0, 1000.1, 1e7]),
    outlier=st.sampled_from([None, None, 1e150, -1e20, 1e-300]),
)
def test_engine_equals_classes(table, metric, scale, offset, outlier):
    values, k = (table[0] + float(offset)) * scale, table[1]
    if outlier:
        values[len(values) // 2, 0] = outlier
    expected = outcome(values, k, PLAIN[metric])
    assert outcome(values, k, metric) == expected
    with as_a_large_table():
        assert outcome(values, k, metric) == expected


@settings(max_examples=200)
@given(
    table=tied_tables() | WIDE_TABLES,
    metric=st.sampled_from(["pearson", "spearman-avg"]),
    init=st.sampled_from([None, "first", "uniform"]),
    centroid=st.sampled_from(["mean", "medoid"]),
)
def test_shape_metrics_equal_the_classes_loop(table, metric, init, centroid):
    values, k = table[0] / 10, table[1]
    assume(k <= np.count_nonzero(np.ptp(values, axis=1)))
    options = {"init": init, "seed": 0, "centroid": centroid}
    assert outcome(values, k, metric, **options) == outcome(
        values, k, metric, OnTheClasses, **options
    )


@pytest.mark.parametrize("metric", ["pearson", "spearman-avg"])
def test_shape_metrics_equal_their_definitions(metric):
    values = np.exp(overlapping(300, 9))
    seen = (lambda rows: rows) if metric == "pearson" else partial(stats.rankdata, axis=1)
    profiles = stats.zscore(seen(values), axis=1, ddof=1)
    centroids, labels = profiles[:5], None
    while True:
        distances = cdist(profiles, seen(centroids.round(12)), "correlation")
        previous, labels = labels, distances.round(12).argmin(axis=1)
        if np.array_equal(previous, labels):
            break
        centroids = np.array([profiles[labels == label].mean(axis=0) for label in range(5)])
    result = find_clusters(values, 5, metric, init="first")
    assert np.array_equal(result.labels, labels)
    assert result.centroids == pytest.approx(centroids)
    assert result.objective == pytest.approx(distances.min(axis=1).sum())


@settings(max_examples=100)
@given(
    table=tied_tables() | WIDE_TABLES,
    metric=st.sampled_from(["euclidean", "spearman"]),
    bounds=st.booleans(),
)
def test_runs_in_a_batch_equal_the_classes_run_by_run(table, metric, bounds):
    values, k = table[0] / 10, table[1]
    with as_a_large_table() if bounds else nullcontext():
        runs = list(all_runs(points.Points(values, metric), k, RunOptions("random", 1, 4)))
    for run in runs:
        expected = outcome(values, k, PLAIN[metric], init="random", seed=run.seed)[:3]
        assert (run.labels.tolist(), run.iterations, run.stop_reason) == expected


@settings(max_examples=300)
@given(table=tied_tables(), metric=st.sampled_from(["euclidean", "spearman"]))
def test_decimals_cluster_as_in_exact_arithmetic(table, metric):
    values, k = table
    assert outcome(values / 10, k, metric)[:3] == oracle.exact_kmeans(
        values.astype(object), k, metric
    )


@settings(max_examples=60)
@given(table=tied_tables(), metric=st.sampled_from(["euclidean", "spearman"]))
def test_medoids_agree_with_the_classes(table, metric):
    values, k = table
    expected = outcome(values, k, PLAIN[metric], centroid="medoid")
    assert outcome(values, k, metric, centroid="medoid") == expected


@pytest.mark.parametrize("metric", ["euclidean", "spearman"])
def test_they_agree_over_many_blocks_of_ties(metric):
    values = np.random.default_rng(1).integers(0, 3, (2500, 4)) / 10
    assert outcome(values, 6, metric) == outcome(values, 6, PLAIN[metric])


def test_they_agree_at_the_very_limit_of_a_tie():
    generator = np.random.default_rng(0)
    for _ in range(60):
        direction = generator.normal(size=7)
        direction /= np.linalg.norm(direction)
        values = np.array([0 * direction, direction, 1e12 * direction])
        options = {"watch": lambda latest: "one round"}
        expected = outcome(values, 2, PLAIN["euclidean"], **options)
        assert outcome(values, 2, "euclidean", **options) == expected


@settings(max_examples=25)
@given(
    seed=st.integers(0, 1000),
    metric=st.sampled_from(["euclidean", "spearman", "pearson"]),
    step=st.sampled_from([1, 1e-3]),
    offset=st.sampled_from([0, 1e9]),
)
def test_hamerlys_bounds_change_nothing(seed, metric, step, offset):
    values = (overlapping(400, 30, seed, factors=3) / step).round() + offset
    with as_a_large_table():
        bounded = outcome(values, 6, metric)
    assert bounded == outcome(values, 6, metric)


def restarts_of(values, k, metric, init):
    result = find_clusters(values, k, metric, init=init, restarts=4)
    return result.labels.tolist(), result.iterations, result.times_found, result.objective


@settings(max_examples=150)
@given(
    table=WIDE_TABLES,
    metric=st.sampled_from(["euclidean", "pearson"]),
    init=st.sampled_from(["plus-plus", "random", "uniform"]),
    offset=st.sampled_from([0, 1000.1]),
    mirrored=st.booleans(),
)
def test_the_gram_matrix_changes_nothing(table, metric, init, offset, mirrored):
    values, k = table[0] / 10, table[1]
    if mirrored:  # so that shapes cancel out in a mean
        values[1::2] = -values[: len(values) // 2 * 2 : 2]
    assume(k <= np.count_nonzero(np.ptp(values, axis=1)))
    assert points.Points(values + offset, metric).is_wide
    found = restarts_of(values + offset, k, metric, init)
    with mock.patch.object(points, "MAX_GRAM_ROWS", 0):
        assert restarts_of(values + offset, k, metric, init) == found


def test_a_wide_table_gets_scikit_learns_labels():
    values = overlapping(150, 3000)
    peer = scikit.KMeans(8, init=values[:8], n_init=1, tol=0).fit(values)
    result = find_clusters(values, 8, init="first")
    assert np.array_equal(result.labels, peer.labels_)
    assert result.objective == pytest.approx(peer.inertia_)


def test_identical_genes_have_an_objective_of_exactly_zero():
    assert find_clusters([[0.1, 0.7]] * 3 + [[5, 1]], 2).objective == 0
