"""Silhouettes, trees, and the commands that judge a clustering."""

import fastcluster
import numpy as np
from scipy.cluster import hierarchy
from sklearn import metrics
from sklearn.neighbors import NearestCentroid

from kmeans import analysis, assign, centroids
from tests.benchmarks.harness import COURSE, command, function, generated_file, race
from tests.generated import overlapping

SHAPES = [(6000, 50), (20_000, 100)]


def labelled(genes, conditions):
    values = overlapping(genes, conditions)
    return values, assign(values, values[:15])


def bench_silhouette(scratch):
    for shape in SHAPES:
        values, labels = labelled(*shape)
        ours = function(lambda v=values, n=labels: analysis.silhouette(v, n))
        peer = function(lambda v=values, n=labels: metrics.silhouette_samples(v, n))
        yield race(
            "silhouette(), {:,} x {}".format(*shape), ours, {"scikit-learn": peer}, speedup=3
        )


def tree_race(values, method):
    peers = {
        "SciPy": function(lambda: hierarchy.linkage(values, method)),
        "fastcluster": function(lambda: fastcluster.linkage(values, method)),
    }
    if method in ("single", "ward"):
        peers["fastcluster, vector"] = function(lambda: fastcluster.linkage_vector(values, method))
    ours = function(lambda: analysis.linkage(values, "euclidean", method))
    work = "linkage(), {}, {:,} x {}".format(method, *values.shape)
    is_large = len(values) > 10_000
    return race(work, ours, peers, 1 if is_large else 3, slow_peers=is_large, speedup=2)


def bench_linkage(scratch):
    for shape in SHAPES:
        for method in ("average", "complete", "single", "ward"):
            yield tree_race(overlapping(*shape), method)


def small_function_races(values, labels):
    means, other = centroids(values, labels), np.roll(labels, 1)
    for name, ours, peer in [
        (
            "centroids",
            lambda: centroids(values, labels),
            lambda: NearestCentroid().fit(values, labels),
        ),
        (
            "assign",
            lambda: assign(values, means),
            lambda: metrics.pairwise_distances_argmin(values, means),
        ),
        (
            "adjusted_rand_index",
            lambda: analysis.adjusted_rand_index(labels, other),
            lambda: metrics.adjusted_rand_score(labels, other),
        ),
        (
            "cocluster_index",
            lambda: analysis.cocluster_index(labels, other),
            lambda: metrics.pair_confusion_matrix(labels, other),
        ),
    ]:
        work = "{}(), {:,} x {}".format(name, *values.shape)
        yield race(work, function(ours), {"scikit-learn": function(peer)})


def bench_small_functions(scratch):
    for shape in [(1200, 50), (200_000, 50)]:
        yield from small_function_races(*labelled(*shape))


def bench_resampling_functions(scratch):
    values, _ = labelled(2500, 50)
    for name, arguments in [
        ("elbow", ("euclidean", range(2, 17))),
        ("stability", (7,)),
        ("prediction_strength", (7,)),
        ("fuzzy_c_means", (7,)),
    ]:
        ours = function(lambda n=name, a=arguments: getattr(analysis, n)(values, *a))
        yield race(f"{name}(), 2,500 x 50", ours, repeats=1)


def bench_trust_commands(scratch):
    for work, path, k, limit in [
        ("yeast", COURSE / "yeast_stress.pcl", 7, 10),
        ("20,000 x 100", generated_file(scratch, 20_000, 100), 15, None),
    ]:
        every_option = ["--restarts", 10, "--seed", 0, "--table", "--treeview"]
        for name, line, seconds in [
            (
                "main command with 10 restarts and tables",
                [path, k, "euclidean", "x", *every_option],
                None,
            ),
            ("choose-k", ["choose-k", path, "euclidean", "-o", "x"], limit),
            ("validate", ["validate", path, f"x_euclidean_{k}.txt", "-o", "x"], limit),
            ("tree", ["tree", path, k, "pearson", "x"], None),
            ("soft", ["soft", path, k, "pearson", "x"], None),
        ]:
            yield race(f"{name}, {work}", command(*line, cwd=scratch), repeats=1, seconds=seconds)
