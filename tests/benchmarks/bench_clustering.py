"""k-means itself: through the classes, and as a whole command."""

from pathlib import Path

import faiss
import numpy as np
from Bio.Cluster import kcluster
from sklearn import cluster as scikit
from sklearn.impute import KNNImputer

from kmeans import KMeans
from tests.benchmarks.harness import COURSE, command, function, generated_file, process, race
from tests.generated import overlapping


def cluster(values, k, metric="euclidean"):
    kmeans = KMeans.from_array(values)
    kmeans.perform_clustering(k, metric)
    return kmeans


def with_scikit(values, k, algorithm):
    options = {"n_init": 1, "tol": 0, "max_iter": 100_000, "algorithm": algorithm}
    return scikit.KMeans(k, init=values[:k], **options).fit(values).labels_


def with_faiss(values, k, rounds):
    single = values.astype(np.float32)
    limits = {"max_points_per_centroid": len(values), "min_points_per_centroid": 1}
    peer = faiss.Kmeans(values.shape[1], k, niter=rounds - 1, **limits)
    peer.train(single, init_centroids=single[:k])
    return peer.assign(single)[1]


def euclidean_race(work, values, k, speedup, repeats=3):
    rounds = cluster(values, k).iterations
    peers = {
        "scikit-learn Lloyd": function(lambda: with_scikit(values, k, "lloyd")),
        "scikit-learn Elkan": function(lambda: with_scikit(values, k, "elkan")),
        "faiss": function(lambda: with_faiss(values, k, rounds)),
    }
    work = f"Euclidean, {len(values):,} x {values.shape[1]:,}, K = {k}{work}"
    ours = function(lambda: cluster(values, k).labels)
    result = race(work, ours, peers, repeats, speedup=speedup)
    differing = np.count_nonzero(result.ours.value != result.peers["scikit-learn Lloyd"].value)
    result.note = f"{rounds} rounds; {differing} labels differ from scikit-learn's"
    return result


def bench_euclidean_main(scratch):
    for genes, conditions, k in [(20_000, 100, 15), (60_000, 200, 20), (200_000, 50, 30)]:
        for seed in (0, 6, 7):
            values, repeats = overlapping(genes, conditions, seed), 3 if genes < 100_000 else 1
            yield euclidean_race(f", seed {seed}", values, k, 2, repeats)


def bench_startup(scratch):
    imports = {"import numpy, PIL.Image": process("-c", "import numpy, PIL.Image")}
    for name, k in [("human_cancer.pcl", 5), ("yeast_stress.pcl", 7)]:
        for metric in ("euclidean", "spearman"):
            ours = command(COURSE / name, k, metric, "out")
            yield race(f"main command, {name}, {metric}", ours, imports, 21, speedup=1 / 1.5)


def bench_spearman(scratch):
    yeast = KMeans(COURSE / "yeast_stress.pcl").data.values
    for values, k in [(yeast, 7), (overlapping(20_000, 100), 15)]:
        finished = cluster(values, k, "spearman")
        # From its own fixed point kcluster makes a known number of rounds: one.
        settled, *_ = kcluster(values, k, dist="s", initialid=finished.labels)
        peer = function(lambda v=values, k=k, s=settled: kcluster(v, k, dist="s", initialid=s))
        ours = function(lambda v=values, k=k: cluster(v, k, "spearman"))
        work = f"Spearman, a round, {len(values):,} x {values.shape[1]}, K = {k}"
        result = race(work, ours, {"Biopython kcluster": peer}, 1, speedup=20)
        result.ours.seconds /= finished.iterations
        result.note = f"ours is the whole run over its {finished.iterations} rounds"
        yield result


def bench_euclidean_shapes(scratch):
    yield euclidean_race(", yeast", KMeans(COURSE / "yeast_stress.pcl").data.values, 7, 1, 7)
    yield euclidean_race("", overlapping(500, 20_000), 10, 1)
    yield euclidean_race("", overlapping(1_000_000, 7), 10, 1, 1)
    yield euclidean_race("", overlapping(20_000, 100), 200, 1)
    yield euclidean_race(", heavy ties", overlapping(50_000, 20).round().clip(-1, 1), 15, 1)
    noise = np.random.default_rng(0).normal(size=(20_000, 100))
    yield euclidean_race(", pure noise", noise, 15, 1)


def bench_euclidean_missing(scratch):
    values = overlapping(10_000, 50)
    values[np.random.default_rng(1).random(values.shape) < 0.1] = np.nan
    imputer = KNNImputer(n_neighbors=10, weights="distance")
    peer = function(lambda: with_scikit(imputer.fit_transform(values), 15, "lloyd"))
    ours = function(lambda: cluster(values, 15))
    peers = {"scikit-learn KNNImputer and Lloyd": peer}
    yield race("Euclidean, 10,000 x 50, K = 15, 10% missing", ours, peers, 1, speedup=1)


def bench_growth(scratch):
    for genes in (20_000, 200_000):
        values = overlapping(genes, 50)
        result = race(
            f"Euclidean, a round, {genes:,} x 50, K = 15", function(lambda v=values: cluster(v, 15))
        )
        result.ours.seconds /= result.ours.value.iterations
        yield result


def bench_large_command(scratch):
    script = Path(__file__).with_name("peer_script.py")
    for genes, conditions, k in [(20_000, 100, 15), (60_000, 200, 20)]:
        path = generated_file(scratch, genes, conditions)
        peers = {f"script, {name}": process(script, path, k, name) for name in ("lloyd", "elkan")}
        ours = command(path, k, "euclidean", "out")
        yield race(f"main command, {genes:,} x {conditions}, K = {k}", ours, peers, speedup=2)
