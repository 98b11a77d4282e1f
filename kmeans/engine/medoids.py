"""Rounds in which each centroid is its cluster's most central gene, rather than the mean."""

from __future__ import annotations

import math

import numpy as np

from kmeans.engine.lloyd import Lloyd
from kmeans.engine.means import Labels
from kmeans.engine.metrics import Euclidean, Metric, squared_lengths
from kmeans.engine.rows import typical_row
from kmeans.provided.arrays import Floats, Ints, row_blocks
from kmeans.provided.ties import tie_close_distances


class MedoidLloyd(Lloyd):
    def update_given(self, previous: Labels) -> None:
        """Every centroid stays a given one. Only clusters that changed need a new medoid."""
        points = self.points
        for run, (before, labels) in enumerate(zip(previous, self.labels)):
            moved = before != labels
            for label in np.union1d(before[moved], labels[moved]):
                if len(rows := (labels == label).nonzero()[0]):
                    place = medoid(points.coordinates.take(rows, axis=0), points.metric)
                    self.given[run, label] = points.profiles[rows[place]]


def medoid(points: Floats, metric: Metric) -> int:
    """The row with the least total distance to the others; the earliest on a tie."""
    centred = points - typical_row(points)
    if isinstance(metric, Euclidean):
        finalists = _least_distance_sums(centred / (np.abs(centred).max() or 1))
    else:  # a sum of squared distances is least for the row nearest the mean
        squared = squared_lengths(centred - centred.mean(axis=0))
        finalists = (squared <= squared.min() + 1e-9 * (1 + squared.mean())).nonzero()[0]
    if len(finalists) > 1:
        finalists = finalists[np.sort(np.unique(points[finalists], axis=0, return_index=True)[1])]
    if len(finalists) == 1:
        return int(finalists[0])
    totals = tie_close_distances([math.fsum(metric.between(points, points[r])) for r in finalists])
    return int(finalists[totals.index(min(totals))])


def _least_distance_sums(points: Floats) -> Ints:
    """The rows whose sum of Euclidean distances may be the least."""
    lengths, ones = squared_lengths(points), np.ones(len(points))
    # left[i] @ right[j] is the squared distance between rows i and j.
    left = np.column_stack([-2 * points, lengths, ones])
    right = np.column_stack([points, ones, lengths])
    bounds = np.zeros(len(points))
    if len(points) > 4 * points.shape[1] and lengths.any():
        # Hölder's inequality: sum(d) >= sum(d^2 / r)^1.5 / sum(d^4 / r^3)^0.5 for any weights r,
        # and nearly equal where r is near d. Both sums follow from the rows' moments.
        radii = squared_lengths(points - points.mean(axis=0))
        radii = np.sqrt(radii + radii.min() + 1e-4 * radii.mean())[:, None]
        squares = np.maximum(left @ (right / radii).sum(axis=0), 0)
        fourths = np.einsum("ij,ij->i", left @ (right.T @ (right / radii**3)), left)
        bounds = squares * np.sqrt(squares / fourths)

    order, sums = bounds.argsort(), np.full(len(points), np.inf)
    slack = 1e-6 * float(np.sqrt(lengths).sum())  # products lose half their digits near distance 0
    for block in row_blocks(len(points), 1, max(16, (1 << 17) // len(points))):
        rows = order[block]
        if bounds[rows[0]] > sums.min() + slack:
            break
        sums[rows] = np.sqrt(np.maximum(left[rows] @ right.T, 0)).sum(axis=1)
    return np.flatnonzero(sums <= sums.min() + slack)
