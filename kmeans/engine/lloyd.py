"""Lloyd's algorithm on arrays, for several runs at once, with exactly the classes' answers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kmeans.engine.hamerly import HamerlyBounds
from kmeans.engine.means import ClusterSums, FixedPointRows, Labels, centroid_of
from kmeans.engine.metrics import Euclidean, Metric, Spearman, squared_lengths
from kmeans.engine.nearest import CloseCalls
from kmeans.engine.points import Points
from kmeans.engine.threads import ONE_THREAD, Workers
from kmeans.provided.arrays import Bools, Floats, Ints, row_blocks
from kmeans.provided.ties import tie_limit


class Estimate(NamedTuple):
    """A run's objective, up to a constant and a factor that all runs share."""

    value: float
    error: float


UNKNOWN = Estimate(0, math.inf)


class Lloyd:
    """Runs that advance together, and so share the fixed cost of a round.

    Attributes:
        labels: Runs x genes. Before the first round every label is K, which is no cluster.
        sums: Runs x K, from which the means follow.
        has_given: Runs x K: whether a centroid is not the mean of its genes, as the starts and
            those that empty clusters keep are not.
        given: Runs x K x conditions: those centroids.
    """

    def __init__(self, points: Points, starts: Floats, refills: bool = False) -> None:
        """With `refills`, an empty cluster starts again from the gene that fits its own worst."""
        runs, self.k, _ = starts.shape
        self.points, self.given = points, starts
        self.has_given: Bools = np.ones((runs, self.k), bool)
        self.labels = np.full((runs, len(points)), self.k, np.min_scalar_type(self.k))
        self.sums = self.summed_rows.empty_sums(runs, self.k)
        self._any_given, self._refills = True, refills
        self._bounds: HamerlyBounds | None = None

    @property
    def summed_rows(self) -> FixedPointRows:
        return self.points.fixed_point

    def advance(self, workers: Workers = ONE_THREAD) -> None:
        """One round: give each gene to the nearest centroid, and update the centroids."""
        previous, self.labels = self.labels, self.nearest(workers)
        self.summed_rows.move(self.sums, previous, self.labels)
        self.update_given(previous)

    def nearest(self, workers: Workers) -> Labels:
        """For each run and gene, the label of the nearest centroid; the lowest on a tie."""
        centres = self.centres()
        if self.points.is_large:
            self._bounds = self._bounds or HamerlyBounds(self.points, len(self.labels))
            labels, close_calls = self._bounds.search(centres, self.labels, workers)
        else:
            labels, close_calls = self.points.search.search(centres, self.k)
        if close_calls:
            close = CloseCalls.joined(close_calls)
            labels[close.runs, close.rows] = self._settle(close, centres)
        return labels

    def update_given(self, previous: Labels) -> None:
        """A cluster that has just lost all its genes keeps their centroid."""
        is_empty = self.sums.sizes == 0
        self._any_given = bool(is_empty.any())
        if self._any_given:
            for run, label in np.argwhere(is_empty & ~self.has_given):
                self.given[run, label] = centroid_of(self.points.profiles[previous[run] == label])
        self.has_given = is_empty
        if self._any_given and self._refills:
            for run in np.flatnonzero(is_empty.any(axis=1)).tolist():
                self._refill(run, np.flatnonzero(is_empty[run]))

    def _refill(self, run: int, empty: Ints) -> None:
        points, labels = self.points, self.labels[run].astype(np.intp)
        centroids = points.centroids(labels, self.k, self.given_centroids(run))
        distances = points.distances(labels, centroids)
        worst = (-distances).argsort(kind="stable")[: len(empty)]
        worst = worst[distances[worst] > 0]
        self.given[run, empty[: len(worst)]] = points.profiles[worst]

    def given_centroids(self, run: int) -> dict[int, Floats]:
        """By label, a copy of each of this run's centroids that is not a mean."""
        labels = self.has_given[run].nonzero()[0].tolist()
        return {label: self.given[run, label].copy() for label in labels}

    def keep(self, runs: Sequence[int]) -> None:
        """Drop all other runs."""
        self.labels = self.labels.take(runs, axis=0)
        self.sums = ClusterSums(self.sums.array.take(runs, axis=0))
        self.has_given = self.has_given.take(runs, axis=0)
        self.given = self.given.take(runs, axis=0) if self._any_given else self.given[: len(runs)]
        if self._bounds:
            self._bounds.keep(runs)

    def estimate(self, run: int) -> Estimate:
        """A run's objective, as far as its sums tell it."""
        points, rows = self.points, self.summed_rows
        if isinstance(points.metric, Spearman) or self.has_given[run].any():
            return UNKNOWN
        sizes = self.sums.sizes[run]
        means = self.sums.values[run] / sizes[:, None]
        centres, doubtful = points.metric.approximate_points(means + rows.centre, rows.error)
        if doubtful is not None and doubtful.any():
            return UNKNOWN
        # The sum of |x - c|^2 over a cluster is that of |x|^2, plus n (|c - mean|^2 - |mean|^2).
        between = float(sizes @ squared_lengths(means))
        offsets = float(sizes @ squared_lengths(centres[:, : rows.width] - rows.centre - means))
        error = rows.error * math.sqrt(rows.width * len(points)) * (1 + points.metric.error_gain)
        bound = 4 * error * (math.sqrt(between + offsets) + error) + 1e-300
        return Estimate(offsets - between, bound)

    def means(self) -> Floats:
        """Each run's K centroids in turn, to within `points.fixed_point.error`."""
        sizes = np.maximum(self.sums.sizes, 1) if self._any_given else self.sums.sizes
        means: Floats = self.sums.values / sizes[:, :, None]
        means += self.points.fixed_point.centre
        if self._any_given:
            means[self.has_given] = self.given[self.has_given]
        return means.reshape(-1, means.shape[2])

    def centres(self) -> Floats:
        """The points of those centroids, to within `points.centroid_error`."""
        metric, error = self.points.metric, self.points.fixed_point.error
        centres, doubtful = metric.approximate_points(self.means(), error)
        if doubtful is not None and doubtful.any():
            centres[doubtful] = self.exact_centres(doubtful.nonzero()[0])
        return centres

    def exact_centres(self, clusters: Ints) -> Floats:
        """Clusters are numbered through all the runs."""
        centroids = self.given.reshape(-1, self.given.shape[2])[clusters]
        for place in np.flatnonzero(~self.has_given.ravel()[clusters]):
            run, label = divmod(int(clusters[place]), self.k)
            centroids[place] = centroid_of(self.points.profiles[self.labels[run] == label])
        return self.points.metric.transform(centroids)

    def _settle(self, close: CloseCalls, centres: Floats) -> Ints:
        """Decide close calls in double precision, and the closest with exact centroids."""
        metric, coordinates = self.points.metric, self.points.coordinates
        # No metric's distance changes by more than the centroid's point does.
        slack = 2.5 * self.points.centroid_error
        tied = nearest_contenders(metric, coordinates, centres, close, slack)
        if slack and np.count_nonzero(tied) > len(tied):
            calls, labels = (tied & (tied.sum(axis=1, keepdims=True) > 1)).nonzero()
            clusters = np.unique(close.runs[calls] * self.k + labels)
            centres[clusters] = self.exact_centres(clusters)
            tied = nearest_contenders(metric, coordinates, centres, close._replace(contenders=tied))
        winners: Ints = tied.argmax(axis=1)
        return winners


def nearest_contenders(
    metric: Metric, coordinates: Floats, centres: Floats, close: CloseCalls, slack: float = 0.0
) -> Bools:
    """For each close call, the contenders that tie for nearest by the direct formula."""
    calls, labels = close.contenders.nonzero()
    k = len(close.contenders[0])
    rows = close.rows.take(calls)
    clusters = close.runs.take(calls) * k + labels
    distances = np.full(close.contenders.shape, np.inf)
    for block in row_blocks(len(calls), centres.shape[1]):
        distances[calls[block], labels[block]] = metric.between(
            coordinates.take(rows[block], axis=0), centres.take(clusters[block], axis=0)
        )
    limits = tie_limit(distances.min(axis=1, keepdims=True))
    if not slack and isinstance(metric, Euclidean):
        # At the very limit of a tie the last digit decides, so it must be the one that Gene gets.
        for call in np.unique((np.abs(distances - limits) < 1e-14 * limits).nonzero()[0]):
            point, first = coordinates[close.rows[call]], close.runs[call] * k
            distances[call] = [math.dist(point, c) for c in centres[first : first + k]]
            distances[call, ~close.contenders[call]] = np.inf
            limits[call] = tie_limit(distances[call].min())
    tied: Bools = distances <= limits + slack
    return tied
