"""A table's values as a metric sees them, prepared once for any number of runs."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import cached_property

import numpy as np

from kmeans.engine.gram import Gram
from kmeans.engine.means import FixedPointRows, centroid_of
from kmeans.engine.metrics import Correlation, Euclidean, Metric, Pearson, get_metric
from kmeans.engine.nearest import NearestSearch
from kmeans.engine.rows import members_of
from kmeans.provided.arrays import Floats, Ints, max_abs, row_blocks

# Genes x (conditions + 32). Below this, scoring every gene is quicker than keeping bounds.
MIN_COST_FOR_BOUNDS = 4_000_000
MIN_CLEAR_DISTANCE = 1e-5  # as a share of the largest value, so far above its rounding
MAX_GRAM_ROWS = 3000  # the time to make the matrix grows with the square of this


class Points:
    """`values` is genes x conditions, with no cell missing. Each part is made on first use."""

    def __init__(self, values: Floats, metric: str | Metric) -> None:
        self.values, self.metric = values, get_metric(metric)
        self.metric.check(values.shape[1])
        genes, conditions = values.shape
        self.is_large = genes * (min(conditions, 200) + 32) >= MIN_COST_FOR_BOUNDS

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def profiles(self) -> Floats:
        """The rows that centroids average."""
        return self.metric.profiles(self.values)

    @cached_property
    def coordinates(self) -> Floats:
        """The rows that distances are measured between."""
        if isinstance(self.metric, Correlation):
            return self.metric.points_of(self.profiles)
        return self.metric.transform(self.values)

    @cached_property
    def is_wide(self) -> bool:
        """Whether to work on the Gram matrix. Ranks of a mean do not follow from it."""
        genes, conditions = self.values.shape
        return (
            genes <= min(conditions, MAX_GRAM_ROWS)
            and isinstance(self.metric, Euclidean | Pearson)
            and 1e-100 < max_abs(self.profiles) < 1e100  # or products would leave the floats
        )

    @cached_property
    def gram(self) -> Gram:
        return Gram(self.profiles, centred=self.metric.standardizes)

    @cached_property
    def fixed_point(self) -> FixedPointRows:
        return FixedPointRows(self.profiles)

    @cached_property
    def centroid_error(self) -> float:
        """How far a centroid's point can be from the true one, when it comes from running sums."""
        return self.metric.error_gain * self.fixed_point.error * math.sqrt(self.values.shape[1])

    @cached_property
    def search(self) -> NearestSearch:
        largest = max_abs(self.coordinates)
        return NearestSearch(self.coordinates, largest, self.centroid_error, by_row=self.is_large)

    def centroids(
        self,
        labels: Ints,
        k: int,
        given: Mapping[int, Floats] | None = None,
        mean: Callable[[Floats], Floats] = centroid_of,
    ) -> Floats:
        """K x conditions: those `given` by label, and the others' exact means; NaN if empty."""
        centroids = np.full((k, self.values.shape[1]), np.nan)
        for label, rows in enumerate(members_of(labels, k)):
            if given and label in given:
                centroids[label] = given[label]
            elif len(rows):
                centroids[label] = mean(self.profiles.take(rows, axis=0))
        return centroids

    def quick_distances(self, labels: Ints, k: int, given: Mapping[int, Floats]) -> Floats:
        """`distances` but for their last digits, which is enough for sums of them.

        The rounding of a plain mean shows only in its ranks, or if all genes lie on centroids.
        """
        if isinstance(self.metric, Euclidean | Pearson):
            means = np.nan_to_num(self.centroids(labels, k, given, lambda rows: rows.mean(axis=0)))
            distances = self.distances(labels, means)
            if distances.max() > MIN_CLEAR_DISTANCE * max_abs(means):
                return distances
        return self.distances(labels, self.centroids(labels, k, given))

    def distances(self, labels: Ints, centroids: Floats) -> Floats:
        """Each gene's distance to its own centroid."""
        centres, distances = self.metric.transform(np.nan_to_num(centroids)), np.empty(len(self))
        for block in row_blocks(*self.values.shape):
            own = centres.take(labels[block], axis=0)
            distances[block] = self.metric.between(self.coordinates[block], own)
        return distances
