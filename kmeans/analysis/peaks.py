"""Where each cluster is highest, and the order of clusters that follows from it."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from kmeans.analysis.preparation.samples import average
from kmeans.engine.clustering import Clustering, as_clustering
from kmeans.formats.tables.table import Table
from kmeans.provided.arrays import Ints


def ordered_by_peak(result: Clustering, group: str | None = None) -> Clustering:
    """The same clusters, numbered by the column where each peaks, and then by where its weight is.

    With `group`, an annotation, its groups stand in for the columns.
    """
    result = as_clustering(result)
    return result.reordered(peak_order(result, group))


def peak_order(result: Clustering, group: str | None) -> list[int]:
    profiles = centroid_profiles(result, group).values
    heights = profiles - profiles.min(axis=1, keepdims=True)
    centres = heights @ np.arange(heights.shape[1]) / np.maximum(heights.sum(axis=1), 1e-300)
    order = np.lexsort([centres.round(9), profiles.argmax(axis=1)])
    return [result.numbers[label] for label in order]


def centroid_profiles(result: Clustering, group: str | None, by: str | None = None) -> Table:
    """A row for each cluster, and a column for each group, or else for each condition."""
    centroids = replace(result.table, names=result.names, values=result.centroids)
    return average(centroids, group, by) if group else centroids


def strongest_genes(result: Clustering, label: int) -> Ints:
    """A cluster's rows of `result.data`, by how far each goes along its pattern.

    Unlike a correlation, that is small for a probe which only wavers at an array's floor.
    """
    rows, centroid = result.members[label], np.nan_to_num(result.centroids[label])
    strengths = result.data.values[rows] @ (centroid - centroid.mean())
    return np.asarray(rows[np.argsort(-strengths, kind="stable")])
