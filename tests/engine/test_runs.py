import gc
import tracemalloc

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import rankdata
from sklearn import cluster as scikit
from sklearn.metrics import adjusted_rand_score

from kmeans import Gene, InputError, KMeans, find_clusters, load_dataset
from kmeans.engine import runs, starts
from kmeans.engine.lloyd import Lloyd
from kmeans.engine.medoids import medoid
from kmeans.engine.metrics import METRICS
from kmeans.engine.points import Points
from tests.generated import blobs, overlapping

VALUES = overlapping(400, 6)


def run(**options):
    return find_clusters(VALUES, 5, **{"init": "first", **options})


def test_objective_is_scikit_learns_inertia():
    peer = scikit.KMeans(5, init=VALUES[:5], n_init=1, tol=0).fit(VALUES)
    assert run().objective == pytest.approx(peer.inertia_)


@pytest.mark.parametrize("init", ["random", "plus-plus", "uniform"])
@pytest.mark.parametrize("metric", METRICS)
def test_restarts_keep_the_best_and_its_seed_repeats_it(metric, init):
    points, options = Points(VALUES, metric), runs.RunOptions(init, 1, 12)
    objectives = [each.objective for each in runs.all_runs(points, 5, options)]
    best = runs.best_run(points, 5, options)
    assert len(objectives) == 12
    assert best.objective == pytest.approx(min(objectives), rel=1e-10)
    assert best.times_found == np.isclose(objectives, best.objective, rtol=1e-12).sum()
    alone = run(metric=metric, init=init, seed=best.seed, restarts=1)
    assert np.array_equal(alone.labels, best.labels)


@pytest.mark.parametrize("limit", ["BATCH_BYTES", "MIN_COST_FOR_THREADS"])
def test_batches_and_threads_change_nothing(monkeypatch, limit):
    together = run(init="plus-plus")
    monkeypatch.setattr(runs, limit, 1)
    assert np.array_equal(run(init="plus-plus").labels, together.labels)


def test_memory_does_not_grow_with_the_restarts(monkeypatch):
    monkeypatch.setattr(runs, "BATCH_BYTES", 1 << 20)
    monkeypatch.setattr(runs, "cores", lambda: 1)  # threads would make the peak a matter of timing
    values, peaks = blobs(5000, 10, 4)[0], []
    gc.disable()  # a reference cycle must not keep finished runs alive
    try:
        for restarts in (6, 60):
            tracemalloc.start()
            find_clusters(values, 4, restarts=restarts)
            peaks.append(tracemalloc.get_traced_memory()[1])
            tracemalloc.stop()
    finally:
        gc.enable()
    assert peaks[1] < 1.1 * peaks[0]


def test_an_unseeded_run_records_the_seed_that_repeats_it():
    first = run(init="random", seed=None, restarts=2)
    assert np.array_equal(find_clusters(VALUES, 5, **first.parameters).labels, first.labels)


@pytest.mark.parametrize(
    "options",
    [{"restarts": 0}, {"seed": -1}, {"seed": 1.5}, {"tolerance": -1}, {"max_iterations": 0}],
)
def test_bad_options_are_named(options):
    with pytest.raises(InputError, match=f"`{next(iter(options))}` is"):
        find_clusters(VALUES, 2, **options)


@pytest.mark.parametrize("metric", ["euclidean", "pearson", Gene.euclidean_distance])
def test_plus_plus_finds_clusters_in_a_sorted_file(metric):
    values, truth = blobs(200, 12, 6)
    order = np.argsort(truth)
    kmeans = KMeans.from_array(values[order])
    kmeans.perform_clustering(6, metric, "plus-plus", 0)
    assert adjusted_rand_score(truth[order], kmeans.labels) == 1


def test_plus_plus_takes_different_genes_even_when_all_are_alike():
    chosen = starts.plus_plus(4, 4, lambda rows: np.zeros((len(rows), 4)), [0, 1])
    assert np.sort(chosen).tolist() == [[0, 1, 2, 3]] * 2


def test_drawing_by_chunks_draws_the_same_genes(monkeypatch):
    plain = starts.choose_starts(Points(VALUES, "euclidean"), 30, "plus-plus", range(9)).centroids
    monkeypatch.setattr(starts, "MIN_GENES_TO_CHUNK", 0)
    chunked = starts.choose_starts(Points(VALUES, "euclidean"), 30, "plus-plus", range(9)).centroids
    assert np.array_equal(plain, chunked)


def test_uniform_starts_lie_in_each_conditions_range():
    points = Points(np.array([[0.0, 10], [1, 20]]), "euclidean")
    drawn = starts.choose_starts(points, 2, "uniform", [0]).centroids
    assert ((points.values[0] < drawn) & (drawn < points.values[1])).all()


def test_a_refilled_cluster_starts_from_the_gene_that_fits_worst():
    points = Points(np.array([[0.0, 1, 2], [0, 1, 2.1], [0, 2, 1]]), "pearson")
    batch = Lloyd(points, points.profiles[None, [0, 0]], refills=True)
    batch.advance()
    batch.advance()
    assert batch.labels.tolist() == [[0, 0, 1]]


@pytest.mark.parametrize("metric", ["pearson", "spearman-avg"])
def test_shape_clusters_end_empty_only_for_want_of_shapes(metric):
    for seed in range(60):
        values = np.random.default_rng(seed).poisson(2, (60, 4))
        data = load_dataset(values, metric=metric)
        shapes = len(np.unique(METRICS[metric].profiles(data.values).round(9) + 0.0, axis=0))
        sizes = find_clusters(data, 5 + seed // 2, metric, restarts=1, seed=seed).sizes
        assert np.count_nonzero(sizes) == min(len(sizes), shapes)


def test_tolerance_stops_at_the_first_small_move():
    history = [VALUES[:5]]
    stopped = run(watch=lambda latest: history.append(latest.centroids()), tolerance=0.1)
    moves = np.abs(np.diff(history, axis=0)).max(axis=(1, 2))
    assert stopped.stop_reason == "tolerance"
    assert moves[-1] <= 0.1 < moves[:-1].min()


def test_max_iterations():
    cut_short = run(max_iterations=2)
    assert (cut_short.iterations, cut_short.stop_reason) == (2, "max-iterations")
    assert run(max_iterations=run().iterations).stop_reason == "converged"


def test_medoids_are_the_most_central_members():
    found = run(centroid="medoid")
    for label, centroid in enumerate(found.centroids):
        members = VALUES[found.labels == label]
        assert np.array_equal(centroid, members[cdist(members, members).sum(axis=1).argmin()])
    assert np.array_equal(found.labels, cdist(VALUES, found.centroids).argmin(axis=1))
    assert found.distances == pytest.approx(cdist(VALUES, found.centroids).min(axis=1))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("conditions", [1, 3, 40])
def test_the_bound_on_distance_sums_never_loses_the_medoid(seed, conditions):
    values = np.exp(overlapping(1501, conditions, seed) / 2)
    assert medoid(values, METRICS["euclidean"]) == cdist(values, values).sum(axis=1).argmin()


@pytest.mark.parametrize("holes", [0, 0.05])
@pytest.mark.parametrize("metric", ["pearson", "spearman-avg"])
def test_rescaling_or_shifting_a_gene_changes_no_shape_cluster(metric, holes):
    generator, values = np.random.default_rng(0), overlapping(400, 12)
    values[generator.random(values.shape) < holes] = np.nan
    scaled = values * generator.lognormal(0, 4, (400, 1)) + generator.normal(0, 50, (400, 1))
    plain, changed = find_clusters(values, 6, metric), find_clusters(scaled, 6, metric)
    assert np.array_equal(plain.labels, changed.labels)
    assert plain.centroids == pytest.approx(changed.centroids, abs=1e-8)


@pytest.mark.parametrize("metric", ["pearson", "spearman-avg"])
def test_real_intensities_leave_no_shape_cluster_empty_and_no_flat_gene_in(reference, metric):
    assert all(find_clusters(reference / "tables/GSE20986_series_matrix.txt.gz", 12, metric).sizes)
    counts = load_dataset(reference / "tables/counts.rpkm.csv")
    result = find_clusters(counts, 4, metric, restarts=1)
    assert np.array_equal(result.labels < 0, np.ptp(rankdata(counts.values, axis=1), axis=1) == 0)
    assert len(result.listing.unclustered) == 12_616
