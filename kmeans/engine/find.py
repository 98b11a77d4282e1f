"""k-means in one call: for analysts, and as the main command runs it."""

from __future__ import annotations

import math

import numpy as np

from kmeans.engine.class_edits import are_classes_changed
from kmeans.engine.class_rounds import HookedKMeans
from kmeans.engine.clustering import Clustering
from kmeans.engine.dataset import Data, Dataset, load_dataset
from kmeans.engine.metrics import get_metric
from kmeans.engine.points import Points
from kmeans.engine.progress import Progress, silent
from kmeans.engine.runs import RunOptions, Watch, best_run
from kmeans.k_means import KMeans
from kmeans.provided.arguments import COURSE_METRICS

RESTARTS = 10
MAX_COST_FOR_CLASSES = 60_000_000  # about half a second, in the units of `suits_the_classes`


def find_clusters(
    data: Data,
    k: int,
    metric: str = "euclidean",
    *,
    restarts: int = RESTARTS,
    seed: int | None = 0,
    init: str = "plus-plus",
    tolerance: float | None = None,
    max_iterations: int | None = None,
    centroid: str = "mean",
    missing: str | None = None,
    watch: Watch | None = None,
    progress: Progress = silent,
) -> Clustering:
    """Split a table's genes into k clusters, by the best of several runs of k-means.

    Args:
        data: A path, Table, array, masked array, DataFrame or sparse matrix with a row for each
            gene; or an AnnData, whose rows are samples.
        k: The number of clusters.
        metric: "euclidean", "pearson", "spearman-avg", or the course's "spearman".
        restarts: How many runs to make. The "first" start never varies, and so runs once.
        seed: Decides every random choice. None draws a new one, which the result records.
        init: The start: "plus-plus", "random", "uniform" or "first".
        tolerance: Stop once no centroid moves by more than this in any condition.
        max_iterations: Stop after this many rounds.
        centroid: "mean", or "medoid" for each cluster's most central gene.
        missing: "fill" missing cells from similar genes (default), "drop" their genes, or "error".
        watch: Is called after each round of the winning run, and ends it by returning a string.
        progress: Is called with the number of runs finished, and their total.

    >>> find_clusters([[0, 0], [0, 1], [5, 5], [5, 6]], 2)
    <Clustering of 4 genes in 2 clusters: k-means, euclidean>
    """
    restarts = 1 if init == "first" else restarts
    options = RunOptions(init, seed, restarts, tolerance, max_iterations, centroid).checked()
    dataset = load_dataset(data, missing, get_metric(metric))
    dataset.check_k(k)
    points = Points(dataset.values, metric)
    run = best_run(points, int(k), options, watch, progress)
    return Clustering(
        dataset,
        run.labels,
        int(k),
        points.metric.name,
        "k-means",
        options._asdict(),
        iterations=run.iterations,
        stop_reason=run.stop_reason,
        times_found=run.times_found,
        given_centroids=run.given_centroids,
    )


def command_options(
    metric: str,
    *,
    init: str | None = None,
    seed: int | None = None,
    restarts: int | None = None,
    tolerance: float | None = None,
    max_iterations: int | None = None,
    centroid: str | None = None,
) -> RunOptions:
    """The main command's options, with its defaults for those that are None.

    The course's metrics start from the first K genes. The others are no part of the assignment,
    and get the best of 10 plus-plus runs with seed 0.
    """
    if init is None and get_metric(metric).name not in COURSE_METRICS:
        init = "plus-plus"
        restarts = RESTARTS if restarts is None else restarts
        seed = 0 if seed is None else seed
    restarts = 1 if restarts is None else restarts
    if init is None:
        init = "first" if restarts == 1 else "plus-plus"
    centroid = "mean" if centroid is None else centroid
    return RunOptions(init, seed, restarts, tolerance, max_iterations, centroid).checked()


def run_assignment(
    data: Data,
    k: int,
    metric: str,
    *,
    init: str | None = None,
    seed: int | None = None,
    restarts: int | None = None,
    tolerance: float | None = None,
    max_iterations: int | None = None,
    centroid: str | None = None,
    missing: str | None = None,
    watch: Watch | None = None,
    progress: Progress = silent,
) -> Clustering:
    """Cluster as the main command does: on the three classes where they suit, or on the engine.

    The two give the same result, unless the classes were changed, and then those run at any size.
    The arguments are those of `find_clusters`, with the defaults of `command_options`.
    """
    dataset = load_dataset(data, missing, get_metric(metric))
    metric = get_metric(metric).name
    settings = command_options(
        metric,
        init=init,
        seed=seed,
        restarts=restarts,
        tolerance=tolerance,
        max_iterations=max_iterations,
        centroid=centroid,
    )
    dataset.check_k(k)
    k = int(k)
    if suits_the_classes(dataset, k, metric, settings):
        return _run_the_classes(dataset, k, metric, settings, watch)
    return find_clusters(dataset, k, metric, **settings._asdict(), watch=watch, progress=progress)


def _run_the_classes(
    dataset: Dataset, k: int, metric: str, settings: RunOptions, watch: Watch | None
) -> Clustering:
    kmeans = KMeans(zip(dataset.names, dataset.values))
    if watch:
        kmeans = HookedKMeans(kmeans, metric, settings, watch)
        kmeans.run(k)
    else:
        kmeans.perform_clustering(k, metric, settings.init, settings.seed)
    clusters = kmeans.clusters
    label_of = {gene.name: label for label, cluster in enumerate(clusters) for gene in cluster}
    is_left_out = np.array([name not in label_of for name in dataset.names])  # by changed classes
    dataset = dataset.without(is_left_out, "are in no cluster")
    kept = {label: each.centroid().values for label, each in enumerate(clusters) if not each}
    return Clustering(
        dataset,
        np.array([label_of[name] for name in dataset.names], np.intp),
        k,
        metric,
        "k-means",
        settings._asdict(),
        iterations=kmeans.iterations,
        stop_reason=kmeans.stop_reason,
        given_centroids=kept,
    )


def suits_the_classes(data: Dataset, k: int, metric: str, options: RunOptions) -> bool:
    """Whether this is the assignment itself, and the classes are changed or quick enough for it."""
    genes, conditions = data.values.shape
    rounds = math.sqrt(genes)  # about what tables without clear clusters take
    is_small = rounds * genes * (k + 2) * (conditions + 50) <= MAX_COST_FOR_CLASSES
    return (
        metric in COURSE_METRICS
        and options.init in ("first", "random")
        and options == RunOptions(options.init, options.seed)
        and (is_small or are_classes_changed())
    )
