"""How much nearer each gene is to its own cluster than to the next one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from kmeans.engine.clustering import Clustering, as_clustering
from kmeans.engine.metrics import get_metric, squared_lengths
from kmeans.engine.pairwise import Pairs, over_strips
from kmeans.engine.points import Points
from kmeans.engine.progress import Progress, silent
from kmeans.engine.rows import typical_row
from kmeans.provided.arrays import Floats, Ints, max_abs, row_blocks


def silhouette(
    source: Any, labels: Any = None, metric: str | None = None, progress: Progress = silent
) -> Floats:
    """For each row of the table, (b - a) / max(a, b), in memory that grows only as the table does.

    a is the gene's mean distance within its cluster, and b the least mean distance to another. A
    gene alone in its cluster gets 0, as do all if there is one cluster; one not clustered gets NaN.

    Args:
        source: A Clustering, a KMeans that has run, or any table with `labels`.
        labels: One for each row, as for `Clustering.from_labels`.
        metric: By default the Clustering's, or "euclidean".

    >>> silhouette([[0], [0.1], [1]], [1, 1, 2]).round(3).tolist()
    [0.9, 0.889, 0.0]
    """
    result = as_clustering(source, labels, metric)
    return np.append(gene_silhouettes(result, progress), np.nan)[result.data.gene_of_row]


def gene_silhouettes(result: Clustering, progress: Progress = silent) -> Floats:
    """`silhouette` for each gene of `result.data`."""
    rows, sizes = np.concatenate(result.members), np.array([*filter(None, result.sizes)])
    widths = np.zeros(len(rows))
    if len(sizes) > 1:
        pairs = Pairs(result.data.values[rows], get_metric(result.metric))
        widths[rows] = _widths(*_mean_distances(pairs, sizes, progress), np.repeat(sizes, sizes))
    return widths


def silhouettes_against(
    points: Points, labelings: Sequence[Ints], references: Ints, progress: Progress = silent
) -> Floats:
    """Labelings x genes: silhouettes from each gene's distances to the `references` rows only.

    One pass serves several labelings of a small table, or gives estimates for a large one. Every
    cluster needs a reference. For one labeling of all the genes, `gene_silhouettes` takes half the
    time, since it measures each pair once.
    """
    rows = points.coordinates - typical_row(points.coordinates)
    rows /= max_abs(rows) or 1  # a ratio of distances does not depend on their unit
    lengths, targets = squared_lengths(rows), -2 * rows[references].T
    numbered = [np.unique(labels, return_inverse=True)[1] for labels in labelings]
    starts = np.cumsum([0, *(labels.max() + 1 for labels in numbered)])
    members = np.zeros((len(references), starts[-1]))
    for start, labels in zip(starts, numbered):
        members[np.arange(len(references)), start + labels[references]] = 1
    sizes, is_reference = members.sum(axis=0), np.isin(np.arange(len(rows)), references)
    widths = np.empty((len(numbered), len(rows)))
    for block in row_blocks(len(rows), len(references), 1 << 19):
        squared = rows[block] @ targets
        squared += lengths[references]
        squared += lengths[block, None]
        np.maximum(squared, 0, out=squared)
        means = points.metric.from_squared(squared, points.values.shape[1]) @ members / sizes
        for place, labels in enumerate(numbered):
            own = np.arange(len(means)), starts[place] + labels[block]
            others = sizes[own[1]] - is_reference[block]
            within, means[own] = means[own] * sizes[own[1]] / np.maximum(others, 1), np.inf
            between = means[:, starts[place] : starts[place + 1]].min(axis=1)
            widths[place, block] = _widths(within, between, others + 1)
        progress(block.stop, len(rows))
    return widths


def _widths(within: Floats, between: Floats, own_sizes: Floats | Ints) -> Floats:
    scale = np.maximum(within, between)
    is_defined = (own_sizes > 1) & (scale > 0) & (scale < np.inf)
    return np.divide(between - within, scale, out=np.zeros(len(scale)), where=is_defined)


def _mean_distances(pairs: Pairs, sizes: Ints, progress: Progress) -> tuple[Floats, Floats]:
    """a and b, for rows that are sorted by cluster."""
    ends = np.cumsum(sizes)
    starts, cluster_of = ends - sizes, np.repeat(np.arange(len(sizes)), sizes)

    def sum_strip(strip: slice) -> tuple[Floats, Floats]:
        """From each of the strip's rows to each cluster, and from each row to the strip."""
        across, down = np.zeros((strip.stop - strip.start, len(sizes))), np.zeros(len(pairs))
        ones = np.ones(len(across))
        for columns, distances in pairs.tiles(strip):
            reached = slice(cluster_of[columns.start], cluster_of[columns.stop - 1] + 1)
            cuts = np.maximum(starts[reached] - columns.start, 0)
            across[:, reached] += np.add.reduceat(distances, cuts, axis=1)
            down[columns] = ones @ distances
        return across, down

    strips = [
        strip for span in zip(starts.tolist(), ends.tolist()) for strip in pairs.strips(*span)
    ]
    within, between = np.zeros(len(pairs)), np.full(len(pairs), np.inf)
    to_cluster = np.zeros(len(pairs))
    for (across, down), strip in zip(over_strips(sum_strip, strips, progress), strips):
        own = cluster_of[strip.start]
        within[strip] = (to_cluster[strip] + across[:, own]) / max(1, sizes[own] - 1)
        to_later = (across[:, own + 1 :] / sizes[own + 1 :]).min(axis=1, initial=np.inf)
        between[strip] = np.minimum(between[strip], to_later)
        to_cluster += down
        if strip.stop == ends[own]:
            later = slice(strip.stop, None)
            between[later] = np.minimum(between[later], to_cluster[later] / sizes[own])
            to_cluster[:] = 0
    return within, between
