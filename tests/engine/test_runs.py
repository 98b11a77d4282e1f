import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn import cluster as scikit
from sklearn.metrics import adjusted_rand_score

from kmeans import Gene, InputError, KMeans
from kmeans.engine.runs import RunOptions, best_run
from tests.generated import blobs, overlapping

VALUES = overlapping(400, 6)


def run(on_round=None, values=VALUES, k=5, metric="euclidean", **options):
    return best_run(KMeans.from_array(values), k, metric, RunOptions(**options), on_round)


def test_objective_is_scikit_learns_inertia():
    peer = scikit.KMeans(5, init=VALUES[:5], n_init=1, tol=0).fit(VALUES)
    assert run().objective == pytest.approx(peer.inertia_)


def test_restarts_keep_the_best_and_its_seed_repeats_it():
    objectives = []

    def note_ends(step):
        if not step.moved:
            objectives.append(step.objective())

    best = run(note_ends, init="random", seed=1, restarts=12)
    assert len(objectives) == 12
    assert best.objective == pytest.approx(min(objectives))
    assert best.times_found == np.isclose(objectives, best.objective, rtol=1e-12).sum()
    assert np.array_equal(run(init="random", seed=best.seed).labels, best.labels)


def test_restarts_need_a_start_that_varies():
    with pytest.raises(InputError, match="plus-plus"):
        run(restarts=2)


@pytest.mark.parametrize("metric", ["euclidean", "pearson", Gene.euclidean_distance])
def test_plus_plus_finds_clusters_in_a_sorted_file(metric):
    values, truth = blobs(200, 12, 6)
    order = np.argsort(truth)
    found = run(values=values[order], k=6, metric=metric, init="plus-plus", seed=0)
    assert adjusted_rand_score(truth[order], found.labels) == 1


def test_plus_plus_takes_different_genes_even_when_all_are_alike():
    starts = KMeans.from_array(np.ones((4, 2))).starting_centroids(4, "euclidean", "plus-plus", 0)
    assert len(set(starts)) == 4


def test_uniform_starts_lie_in_each_conditions_range():
    starts = KMeans.from_array([[0, 10], [1, 20]]).starting_centroids(2, "euclidean", "uniform", 0)
    assert all(0 < start.values[0] < 1 and 10 < start.values[1] < 20 for start in starts)


def test_tolerance_stops_at_the_first_small_move():
    history = [VALUES[:5]]
    stopped = run(lambda step: history.append(step.centroids()), tolerance=0.1)
    moves = np.abs(np.diff(history, axis=0)).max(axis=(1, 2))
    assert stopped.stop_reason == "tolerance"
    assert moves[-1] <= 0.1 < moves[:-1].min()


def test_max_iterations():
    assert run(max_iterations=2)[4:6] == (2, "max-iterations")
    assert run(max_iterations=run().iterations).stop_reason == "converged"


def test_medoids_are_the_most_central_members():
    found = run(centroid="medoid")
    for label, medoid in enumerate(found.centroids):
        members = VALUES[found.labels == label]
        assert np.array_equal(medoid, members[cdist(members, members).sum(axis=1).argmin()])
    assert np.array_equal(found.labels, cdist(VALUES, found.centroids).argmin(axis=1))
    assert found.distances == pytest.approx(cdist(VALUES, found.centroids).min(axis=1))
