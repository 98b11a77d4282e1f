"""k-means itself, in Python and as a whole command. Real tables come first."""

from contextlib import suppress
from itertools import count
from pathlib import Path

import faiss
import numpy as np
from Bio.Cluster import kcluster
from scipy.stats import zscore
from sklearn import cluster as scikit
from sklearn.impute import KNNImputer

from kmeans import Clustering, KMeans, find_clusters, load_dataset
from tests.benchmarks.harness import (
    COURSE,
    REFERENCE,
    command,
    function,
    generated_file,
    process,
    race,
)
from tests.generated import overlapping

PEERS = {
    "scikit-learn Lloyd": (scikit.KMeans, "lloyd"),
    "scikit-learn Elkan": (scikit.KMeans, "elkan"),
}
with suppress(ImportError):  # it is built for x86 only
    from sklearnex.cluster import KMeans as IntelKMeans

    PEERS["Intel"] = (IntelKMeans, "lloyd")


def log_counts(values):
    return np.log2(values + 1)


def log_clipped(values):
    return np.log2(values.clip(100, 16_000))


# Name, file, transform, how many of the most variable genes, K.
REAL_TABLES = [
    ("Leukaemia", "rnaseq/Leukemia_hgu95av2.gct.gz", log_clipped, 2000, 8),
    ("Leukaemia", "rnaseq/Leukemia_hgu95av2.gct.gz", log_clipped, 5857, 10),
    ("GEO", "tables/GSE20986_series_matrix.txt.gz", np.array, 45_212, 12),
    ("Influenza", "rnaseq/GSE96870_counts_cerebellum.csv.gz", log_counts, 1000, 6),
    ("Diauxic shift", "tables/derisi_diauxic.txt", np.array, 3000, 9),
    ("Dunham", "tables/Dunham2002.pcl", np.array, 6000, 20),
    ("Airway", "rnaseq/airway_rawcounts.csv.gz", log_counts, 12_000, 4),
    ("Mouse RPKM", "tables/counts.rpkm.csv", log_counts, 20_000, 15),
]


def real_tables():
    """The course's tables as they are, and z-scores of the others' most variable genes."""
    yield "Human", load_dataset(COURSE / "human_cancer.pcl").values, 5
    yield "Yeast", load_dataset(COURSE / "yeast_stress.pcl").values, 7
    for name, path, transform, genes, k in REAL_TABLES if REFERENCE else []:
        values = transform(load_dataset(REFERENCE / path).values)
        spreads = values.std(axis=1)
        kept = np.argsort(-spreads)[: min(genes, np.count_nonzero(spreads > 1e-9))]
        np.random.default_rng(0).shuffle(kept)  # so that the first K are a fair start
        yield name, zscore(values[kept], axis=1, ddof=1), k


def title(name, values, k):
    return f"{name}, {len(values):,} x {values.shape[1]:,}, K = {k}"


def cluster(values, k, metric="euclidean"):
    kmeans = KMeans.from_array(values)
    kmeans.perform_clustering(k, metric)
    return kmeans


def with_scikit(values, k, peer="scikit-learn Lloyd", **start):
    kind, algorithm = PEERS[peer]
    start = start or {"init": values[:k], "n_init": 1}
    return kind(k, tol=0, max_iter=100_000, algorithm=algorithm, **start).fit(values).labels_


def with_faiss(values, k, restarts=1, seed=0):
    """faiss stops once its objective no longer changes."""
    single = values.astype(np.float32)
    limits = {"max_points_per_centroid": len(values), "min_points_per_centroid": 1}
    peer = faiss.Kmeans(values.shape[1], k, niter=1000, nredo=restarts, seed=seed, **limits)
    peer.train(single, init_centroids=single[:k] if restarts == 1 else None)
    return peer.assign(single)[1]


def to_scikit(result):
    best = min(timing.seconds for name, timing in result.peers.items() if name in PEERS)
    return f"{best / result.ours.seconds:.2f}x to the best scikit-learn"


def restarts_race(name, values, k, metric, speedup=2):
    """Ours also works out its objective, as the peers do."""
    theirs = values if metric == "euclidean" else zscore(values, axis=1, ddof=1)
    seeds = {name: count() for name in [*PEERS, "faiss", "ours"]}  # luck decides a run's length
    peers = {
        peer: function(
            lambda p=peer: with_scikit(theirs, k, p, n_init=10, random_state=next(seeds[p]))
        )
        for peer in PEERS
    }
    peers["faiss"] = function(lambda: with_faiss(theirs, k, 10, next(seeds["faiss"])))
    ours = function(lambda: find_clusters(values, k, metric, seed=next(seeds["ours"])).objective)
    work = f"10 restarts, {metric}: {title(name, values, k)}"
    # The slower peers take seconds on the larger tables, and one run shows that they are slower.
    if len(values) > 5000 or values.size > 1_000_000:
        first = race(work, ours, peers, 1, slow_peers=True).peers
        peers = {name: peers[name] for name in sorted(first, key=lambda p: first[p].seconds)[:2]}
    result = race(work, ours, peers, 7 if values.size < 1_000_000 else 3, speedup=speedup)
    fastest = min(result.peers.values(), key=lambda timing: timing.seconds)
    objective = Clustering.from_labels(values, fastest.value, metric).objective
    result.note = f"{to_scikit(result)}; objective {result.ours.value / objective:.4f} of theirs"
    return result


def one_run_race(name, values, k, speedup, repeats=3):
    rounds = cluster(values, k).iterations
    peers = {peer: function(lambda peer=peer: with_scikit(values, k, peer)) for peer in PEERS}
    peers["faiss"] = function(lambda: with_faiss(values, k))
    ours = function(lambda: cluster(values, k).labels)
    result = race(f"one run: {title(name, values, k)}", ours, peers, repeats, speedup=speedup)
    differing = np.count_nonzero(result.ours.value != result.peers["scikit-learn Lloyd"].value)
    result.note = f"{to_scikit(result)}; {rounds} rounds; {differing} labels differ from its"
    return result


def bench_restarts(scratch):
    for name, values, k in [*real_tables(), ("Generated", overlapping(20_000, 100), 15)]:
        for metric in ("euclidean", "pearson"):
            yield restarts_race(name, values, k, metric)


def wide_tables():
    """Clustering samples: few rows, and a column for each gene."""
    if REFERENCE:
        arrays = load_dataset(REFERENCE / "rnaseq/Leukemia_hgu95av2.gct.gz").values
        yield "Leukaemias", np.ascontiguousarray(log_clipped(arrays).T), 2
    for rows, columns, k in [(200, 2000, 5), (1000, 5000, 10), (500, 20_000, 10)]:
        yield "Generated", overlapping(rows, columns), k


def bench_wide(scratch):
    for name, values, k in wide_tables():
        for metric in ("euclidean", "pearson"):
            yield restarts_race(name, values, k, metric, speedup=4)


def bench_one_run_real(scratch):
    for name, values, k in real_tables():
        yield one_run_race(name, values, k, 1 if len(values) >= 5000 else None)


def bench_one_run_large(scratch):
    sizes = [(20_000, 100, 15), (25_000, 80, 12), (55_000, 160, 18), (200_000, 50, 30)]
    for genes, conditions, k in sizes:
        values = overlapping(genes, conditions)
        yield one_run_race("Generated", values, k, 2, 3 if genes < 100_000 else 1)


def bench_startup(scratch):
    imports = {"import numpy, PIL.Image": process("-c", "import numpy, PIL.Image")}
    for name, k, limit in [("human_cancer.pcl", 5, 2), ("yeast_stress.pcl", 7, 3.5)]:
        for metric in ("euclidean", "spearman"):
            ours = command(COURSE / name, k, metric, "out")
            yield race(f"main command, {name}, {metric}", ours, imports, 21, speedup=1 / limit)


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


def bench_one_run_shapes(scratch):
    yield one_run_race("Wide", overlapping(500, 20_000), 10, 1, 1)
    yield one_run_race("Narrow", overlapping(1_000_000, 7), 10, 1, 1)
    yield one_run_race("Many clusters", overlapping(20_000, 100), 200, 1, 1)
    yield one_run_race("Heavy ties", overlapping(50_000, 20).round().clip(-1, 1), 15, 1)
    yield one_run_race("Pure noise", np.random.default_rng(0).normal(size=(20_000, 100)), 15, 1)


def bench_euclidean_missing(scratch):
    values = overlapping(10_000, 50)
    values[np.random.default_rng(1).random(values.shape) < 0.1] = np.nan
    imputer = KNNImputer(n_neighbors=10, weights="distance")
    peer = function(lambda: with_scikit(imputer.fit_transform(values), 15))
    ours = function(lambda: cluster(values, 15))
    peers = {"scikit-learn KNNImputer and Lloyd": peer}
    yield race("Euclidean, 10,000 x 50, K = 15, 10% missing", ours, peers, 1, speedup=1)


def bench_restart_memory(scratch):
    values = overlapping(200_000, 50)
    for restarts in (10, 40):
        ours = function(lambda r=restarts: find_clusters(values, 30, restarts=r, max_iterations=5))
        yield race(f"{restarts} restarts of 5 rounds, 200,000 x 50, K = 30", ours, repeats=1)


def bench_medoids(scratch):
    values = overlapping(200_000, 50)
    ours = function(lambda: find_clusters(values, 30, init="first", centroid="medoid"))
    yield race("medoids, 200,000 x 50, K = 30", ours, repeats=1)


def bench_large_command(scratch):
    script = Path(__file__).with_name("peer_script.py")
    for genes, conditions, k in [(20_000, 100, 15), (60_000, 200, 20)]:
        path = generated_file(scratch, genes, conditions)
        peers = {f"script, {name}": process(script, path, k, name) for name in ("lloyd", "elkan")}
        ours = command(path, k, "euclidean", "out")
        yield race(f"main command, {genes:,} x {conditions}, K = {k}", ours, peers, speedup=2)
