"""Assign and average on arrays, with exactly the answers of the plain step."""

from __future__ import annotations

import math

import numpy as np

from kmeans.numeric.arrays import Floats, Ints, row_blocks
from kmeans.numeric.means import RunningMeans
from kmeans.numeric.metrics import Metric
from kmeans.numeric.rounding import tie_limit
from kmeans.numeric.screen import Findings, Screen


class Assignment:
    """Which cluster each row is in. `advance` makes one round of k-means."""

    def __init__(self, values: Floats, starts: Floats, metric: Metric) -> None:
        self.labels: Ints = np.full(len(values), -1, np.intp)
        self._metric = metric
        self._points = metric.transform(values)
        self._screen = Screen(self._points)
        largest = max(values.max(), -values.min()) * math.sqrt(values.shape[1])
        self.means = RunningMeans(values, starts, largest)

    def advance(self) -> int:
        """Give each row to its nearest centroid, average, and return how many rows moved."""
        rows, destinations = self.find_moves()
        if len(rows):
            self.means.move(rows, destinations, self.labels)
            self.labels[rows] = destinations
        return len(rows)

    def find_moves(self) -> tuple[Ints, Ints]:
        """The rows, in order, whose nearest centroid is not their own, and that centroid."""
        centroids, blur = self._centroid_points()
        found = self._screen.look(centroids, self.labels)
        rows, nearest = found.movers, found.destinations
        if len(found.close_calls):
            rows = np.concatenate([rows, found.close_calls])
            nearest = np.concatenate([nearest, self._settle(found, centroids, blur)])
            order = rows.argsort(kind="stable")
            rows, nearest = rows[order], nearest[order]
        moving = nearest != self.labels.take(rows)
        return rows[moving], nearest[moving]

    def distances(self) -> Floats:
        """Each row's distance to its own centroid."""
        centroids, _ = self._centroid_points()
        distances = np.empty(len(self.labels))
        for block in row_blocks(*self._points.shape):
            own = centroids.take(self.labels[block], axis=0)
            distances[block] = self._metric.between(self._points[block], own)
        return distances

    def _centroid_points(self) -> tuple[Floats, float]:
        """The centroids as the metric sees them, and how far from exact any can be."""
        means, metric = self.means, self._metric
        blur = metric.blur(means.means, means.error)
        if not blur.max() <= self._screen.blur_allowed:
            too_blurred = ~(blur <= self._screen.blur_allowed)
            means.sharpen(too_blurred, self.labels)
            blur = np.where(too_blurred, 0, blur)
        profiles = means.tied if metric.compares_shapes else means.means
        return metric.transform(profiles, side=1), float(blur.max())

    def _settle(self, found: Findings, centroids: Floats, blur: float) -> Ints:
        """Decide close calls by the direct formula, and the closest from exact means."""
        calls, rivals = np.nonzero(found.contenders)
        distances = np.full(found.contenders.shape, np.inf)
        for block in row_blocks(len(calls), centroids.shape[1]):
            points = self._points.take(found.close_calls[calls[block]], axis=0)
            measured = self._metric.between(points, centroids.take(rivals[block], axis=0))
            distances[calls[block], rivals[block]] = measured
        limits = tie_limit(distances.min(axis=1, keepdims=True))
        in_reach = distances <= limits + 5 * blur
        if blur and np.count_nonzero(in_reach) > len(in_reach):
            self.means.sharpen(in_reach[in_reach.sum(axis=1) > 1].any(axis=0), self.labels)
            return self._settle(found, self._centroid_points()[0], 0)
        winners: Ints = in_reach.argmax(axis=1)
        return winners
