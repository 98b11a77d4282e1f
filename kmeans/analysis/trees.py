"""Agglomerative clustering. A tree is SciPy's linkage matrix: a row for each merge."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from kmeans.analysis.all_pairs import over_strips
from kmeans.errors import InputError
from kmeans.numeric.arrays import Floats, Ints, as_matrix
from kmeans.numeric.metrics import Metric, get_metric
from kmeans.numeric.pairwise import Pairs
from kmeans.numeric.progress import Progress, silent

LINKAGES = ("average", "complete", "single", "ward")
SHARE_OF_MEMORY = 0.6


def linkage(
    values: ArrayLike,
    metric: str | Metric = "euclidean",
    method: str = "average",
    progress: Progress = silent,
) -> Floats:
    """The tree of the rows.

    >>> linkage([[0], [1], [5]], "euclidean", "average").tolist()
    [[0.0, 1.0, 1.0, 2.0], [2.0, 3.0, 4.5, 3.0]]
    """
    matrix, chosen = as_matrix(values), get_metric(metric)
    chosen.check(matrix.shape[1])
    _check_method(method)
    check_memory(len(matrix))
    return _merge(_condensed(Pairs(matrix, chosen), progress), method)


def linkage_from_distances(condensed: ArrayLike, method: str = "average") -> Floats:
    """The tree for the upper triangle of a distance matrix, row after row, as from `pdist`."""
    _check_method(method)
    return _merge(np.array(condensed, dtype=np.float64), method)


def _check_method(method: str) -> None:
    if method not in LINKAGES:
        raise InputError(f"unknown linkage {method!r}; use one of {', '.join(LINKAGES)}")


def _merge(condensed: Floats, method: str) -> Floats:
    import fastcluster

    if not len(condensed):
        return np.empty((0, 4))
    tree: Floats = fastcluster.linkage(condensed, method, preserve_input=False)
    return tree


def _condensed(pairs: Pairs, progress: Progress) -> Floats:
    genes = len(pairs)
    condensed = np.empty(genes * (genes - 1) // 2)

    def fill(strip: slice) -> None:
        distances = np.empty((strip.stop - strip.start, genes - strip.start))
        for columns, tile in pairs.tiles(strip):
            distances[:, columns.start - strip.start : columns.stop - strip.start] = tile
        start = strip.start * (2 * genes - strip.start - 1) // 2
        rows = [row[number + 1 :] for number, row in enumerate(distances)]
        np.concatenate(rows, out=condensed[start : start + sum(map(len, rows))])

    for _ in over_strips(fill, pairs.strips(), progress):
        pass
    return condensed


def check_memory(genes: int) -> None:
    """Refuse a tree whose distances would not fit, before the machine starts to swap."""
    needed = 4 * genes * (genes - 1)
    if needed > 1 << 26 and needed > (allowed := SHARE_OF_MEMORY * _free_memory()):
        raise InputError(
            f"a tree of {genes:,} genes needs {needed / 1e9:.1f} GB for their distances, and "
            f"{allowed / 1e9:.1f} GB can be spared; keep fewer with prepare --top "
            f"{int((allowed / 4) ** 0.5 * 0.9)}, or use k-means"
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
    """Labels for exactly k clusters, numbered from 0 in leaf order, by undoing the last merges."""
    genes = len(tree) + 1
    if not 1 <= k <= genes:
        raise InputError(f"K is {k}, but a tree of {genes} leaves has from 1 to {genes} clusters")
    starts, _ = spans(tree)
    borders = np.sort(starts[tree[genes - k :, 1].astype(np.intp)])
    return np.searchsorted(borders, starts[:genes], side="right")
