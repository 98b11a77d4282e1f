"""Ward's linkage from the clusters' centroids, with no matrix of distances.

Under Ward's criterion a merge never brings a cluster closer to a third one. So all the pairs that
are each other's nearest can be merged at once, and only those clusters whose nearest was merged
need to search again. Each search is a matrix product.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import numpy as np

from kmeans.analysis.trees.agglomeration import Merge
from kmeans.engine.metrics import squared_lengths
from kmeans.engine.pairwise import first_twins
from kmeans.engine.rows import typical_row
from kmeans.engine.threads import with_products_in_threads
from kmeans.provided.arrays import Floats, Ints, max_abs, row_blocks
from kmeans.provided.ties import DISTANCE_TOLERANCE

CELLS_PER_PRODUCT = 1 << 19
MIN_BLOCKS_FOR_THREADS = 8
MAX_CLOSE_CALLS = 32  # for each search, before float32 is given up


def ward_merges(points: Floats) -> Iterator[Merge]:
    """Every merge, in no particular order of height."""
    twins = first_twins(points)
    yield from ((twin, row, 0.0) for row, twin in enumerate(twins.tolist()) if twin != row)
    members, counts = np.unique(twins, return_counts=True)
    centroids = points[members] - typical_row(points)
    # A power of two scales exactly, and squares of up to 2 ** 100 fit in a float32.
    exponent = 50 - math.frexp(max_abs(centroids))[1]
    centroids, sizes = np.ldexp(centroids, exponent), counts.astype(np.float64)
    nearest, costs = np.zeros(len(members), np.intp), np.zeros(len(members))
    lost = np.arange(len(members))
    while len(members) > 1:
        nearest[lost], costs[lost] = _nearest(centroids, sizes, lost)
        rows = np.arange(len(members))
        a = np.flatnonzero((nearest[nearest] == rows) & (rows < nearest))
        if not len(a):  # ties can make a ring, with no pair
            a = np.array([costs.argmin()])
        b = nearest[a]
        heights = np.ldexp(np.sqrt(2 * costs[a]), -exponent)
        yield from zip(members[a].tolist(), members[b].tolist(), heights.tolist())

        sizes[a] += sizes[b]
        centroids[a] += (centroids[b] - centroids[a]) * (sizes[b] / sizes[a])[:, None]
        kept, merged = np.ones(len(rows), bool), np.zeros(len(rows), bool)
        kept[b], merged[a], merged[b] = False, True, True
        lost = np.flatnonzero((merged | merged[nearest])[kept])
        nearest = (kept.cumsum() - 1)[nearest[kept]]
        members, centroids, sizes, costs = members[kept], centroids[kept], sizes[kept], costs[kept]


def _nearest(
    centroids: Floats, sizes: Floats, rows: Ints, precision: Any = np.float32
) -> tuple[Ints, Floats]:
    """For each of `rows`, the cluster whose merge adds least to the sum of squares, and how much.

    A product gives a lower bound on each cost, and the direct formula settles close calls.
    """
    limits, width = np.finfo(precision), centroids.shape[1]
    columns = np.ones((len(centroids), width + 2), precision)
    columns[:, :width] = centroids
    error = 2 * (width + 8) * float(limits.eps)
    columns[:, -1] = squared_lengths(centroids) * (1 - error) - width * float(limits.tiny)
    queries = columns[rows]
    queries[:, :width] *= -2
    queries[:, -2:] = queries[:, [-1, -2]]
    inverses = 1 / sizes
    rough_inverses = inverses.astype(precision)

    def cost(a: Ints, b: Ints) -> Floats:
        blocks = row_blocks(len(a), width)
        squared = [squared_lengths(centroids[a[part]] - centroids[b[part]]) for part in blocks]
        return np.concatenate(squared) / (inverses[a] + inverses[b])

    nearest, costs = np.empty(len(rows), np.intp), np.empty(len(rows))

    def search(block: slice) -> int:
        """Fill in this block of the results, and count its close calls."""
        own, places, close_calls = rows[block], np.arange(block.stop - block.start), 0
        bounds = queries[block] @ columns.T
        bounds /= rough_inverses[own, None] + rough_inverses
        bounds[places, own] = np.inf
        best = nearest[block] = bounds.argmin(axis=1)
        least = costs[block] = cost(own, best)
        bounds[places, best] = np.inf
        for place in np.flatnonzero(bounds.min(axis=1) <= least):
            rivals = np.append(np.flatnonzero(bounds[place] <= least[place]), best[place])
            exact = cost(np.full(len(rivals), own[place]), rivals)
            tied = rivals[exact <= exact.min() * (1 + DISTANCE_TOLERANCE)]
            # Both sides of a tie rank it alike by XOR. By row, all would choose the same cluster.
            nearest[block][place] = tied[(tied ^ own[place]).argmin()]
            costs[block][place] = exact.min()
            close_calls += len(rivals)
        return close_calls

    blocks = list(row_blocks(len(rows), len(centroids), CELLS_PER_PRODUCT))
    searches = with_products_in_threads(search, blocks, len(blocks) >= MIN_BLOCKS_FOR_THREADS)
    limit = MAX_CLOSE_CALLS * len(rows) if precision is np.float32 else math.inf
    if any(close_calls > limit for close_calls in accumulate(searches)):
        searches.close()
        return _nearest(centroids, sizes, rows, np.float64)
    return nearest, costs
