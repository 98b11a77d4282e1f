"""Agglomerative clustering. A tree is SciPy's linkage matrix: a row for each merge."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from kmeans.analysis.trees.agglomeration import Merge, linkage_matrix, matrix_merges
from kmeans.analysis.trees.ward import ward_merges
from kmeans.engine.dataset import Data, Dataset
from kmeans.engine.metrics import Metric, get_metric
from kmeans.engine.pairwise import Pairs, over_strips
from kmeans.engine.progress import Progress, silent
from kmeans.formats.tables.conversion import as_table
from kmeans.provided.arguments import check_k
from kmeans.provided.arrays import Floats, Ints, as_matrix
from kmeans.provided.errors import InputError

LINKAGES = ("average", "complete", "single", "ward")
MAX_GENES_FOR_SCIPY = 1250  # while the distances fit in the cache, its compiled loop is quicker
MAX_GENES_FOR_WARD = 200_000  # its time grows with their square, to a few minutes here
SHARE_OF_MEMORY = 0.6


def linkage(
    values: Data,
    metric: str | Metric = "euclidean",
    method: str = "average",
    progress: Progress = silent,
) -> Floats:
    """The tree of a table's rows, as SciPy's linkage matrix. See also `tree_clusters`.

    Args:
        values: Any table with no cell missing. Every row is a leaf.
        metric: The name of a metric. Ward's linkage is defined for Euclidean distance, and so
            uses that between what the metric compares: values, ranks or z-scores.
        method: "average", "complete", "single" or "ward".
        progress: Is called with the number of merges made, and their total.

    >>> linkage([[0], [1], [5]], "euclidean", "average").tolist()
    [[0.0, 1.0, 1.0, 2.0], [2.0, 3.0, 4.5, 3.0]]
    """
    matrix = as_matrix((values if isinstance(values, Dataset) else as_table(values)).values)
    chosen = get_metric(metric)
    chosen.check(matrix.shape[1])
    _check_size(len(matrix), _checked(method))
    if method == "ward":
        found = ward_merges(chosen.transform(matrix))
    elif 1 < len(matrix) <= MAX_GENES_FOR_SCIPY and method != "single":
        from scipy.spatial.distance import squareform

        condensed = squareform(_square(Pairs(matrix, chosen)), checks=False)
        return linkage_from_distances(condensed, method)
    else:
        found = matrix_merges(_square(Pairs(matrix, chosen)), method)
    merges: list[Merge] = []
    for merge in found:
        merges.append(merge)
        progress(len(merges), len(matrix) - 1)
    return linkage_matrix(merges)


def linkage_from_distances(condensed: ArrayLike, method: str = "average") -> Floats:
    """The tree for the upper triangle of a distance matrix, row after row, as from `pdist`."""
    from scipy.cluster import hierarchy

    return np.asarray(hierarchy.linkage(condensed, _checked(method)))


def _checked(method: str) -> str:
    if method not in LINKAGES:
        raise InputError(f"unknown linkage {method!r}; use one of {', '.join(LINKAGES)}")
    return method


def _square(pairs: Pairs) -> Floats:
    distances = np.empty((len(pairs), len(pairs)))

    def fill(strip: slice) -> None:
        for columns, tile in pairs.tiles(strip):
            distances[columns, strip] = tile.T
            distances[strip, columns] = tile

    for _ in over_strips(fill, pairs.strips(), silent):
        pass
    return distances


def _check_size(genes: int, method: str) -> None:
    """Refuse a tree that would take too long, or make the machine swap."""
    if genes > MAX_GENES_FOR_WARD:
        raise InputError(
            f"a tree has at most {MAX_GENES_FOR_WARD:,} genes, but there are {genes:,}; "
            "keep the most variable, or use k-means"
        )
    needed = 0 if method == "ward" else 8 * genes**2
    if needed > 1 << 26 and needed > (allowed := SHARE_OF_MEMORY * _free_memory()):
        raise InputError(
            f"{method} linkage of {genes:,} genes needs {needed / 1e9:.1f} GB for their distances, "
            f"and {allowed / 1e9:.1f} GB can be spared; keep the {0.9 * (allowed / 8) ** 0.5:.0f} "
            'most variable, or use `linkage="ward"`'
        )


def _free_memory() -> int:
    import psutil

    free = int(psutil.virtual_memory().available)
    # A container's limit does not show in the machine's own figures.
    for limit in ("memory.max", "memory/memory.limit_in_bytes"):
        with suppress(OSError, ValueError):
            free = min(free, int(Path("/sys/fs/cgroup", limit).read_text()))
    return free


def spans(tree: Floats) -> tuple[Ints, Ints]:
    """For each node, leaves first: where its leaves start in leaf order, and how many they are."""
    genes = len(tree) + 1
    sizes = [1] * genes + tree[:, 3].astype(np.intp).tolist()
    starts = [0] * len(sizes)
    for node, (left, right) in reversed(
        list(enumerate(tree[:, :2].astype(np.intp).tolist(), genes))
    ):
        starts[left], starts[right] = starts[node], starts[node] + sizes[left]
    return np.array(starts), np.array(sizes)


def leaf_order(tree: Floats) -> Ints:
    """The rows in the order in which a dendrogram shows them."""
    return np.argsort(spans(tree)[0][: len(tree) + 1])


def cut(tree: Floats, k: int) -> Ints:
    """Labels for exactly k clusters, numbered from 0 in leaf order, by undoing the last merges.

    Args:
        tree: SciPy's linkage matrix.
        k: The number of clusters.
    """
    genes = len(tree) + 1
    check_k(k, genes, "the tree")
    starts, _ = spans(tree)
    borders = np.sort(starts[tree[genes - k :, 1].astype(np.intp)])
    return np.searchsorted(borders, starts[:genes], side="right")
