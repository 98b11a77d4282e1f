"""The named metrics. Each is a function of the squared distance between transformed rows."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable

import numpy as np

from kmeans.engine.threads import on_row_blocks
from kmeans.provided.arguments import metric_name
from kmeans.provided.arrays import Bools, Floats
from kmeans.provided.errors import InputError
from kmeans.provided.ranks import rank

FLAT_TOLERANCE = 4 * sys.float_info.epsilon


class Metric:
    """What all metrics do. A gene's *profile* is what a centroid averages, and its *point* is
    what distances are measured between."""

    name: str
    standardizes = False  # whether profiles are z-scores, so that a flat gene has none
    min_conditions = 2
    error_gain = 0.0  # how many times larger the error of a point can be than that of its mean

    def profiles(self, values: Floats) -> Floats:
        return values

    def transform(self, values: Floats) -> Floats:
        """The points of genes, or of centroids."""
        raise NotImplementedError

    def from_squared(self, squared: Floats, conditions: int) -> Floats:
        """The metric's own value for a squared distance between points, in the same array."""
        raise NotImplementedError

    def between(self, left: Floats, right: Floats) -> Floats:
        """The distance from each point to its partner, by the direct formula."""
        return self.from_squared(squared_lengths(left - right), left.shape[1] - self.standardizes)

    def objective(self, distances: Floats) -> float:
        """What k-means tries to make small, given each gene's distance to its centroid."""
        return float(distances.sum())

    def approximate_points(self, means: Floats, error: float) -> tuple[Floats, Bools | None]:
        """The points of means that are off by up to `error`, and which must be made exact."""
        ascending = np.sort(means, axis=1)
        return self.transform(means), (ascending[:, 1:] - ascending[:, :-1]).min(1) <= 2 * error

    def check(self, conditions: int) -> None:
        if conditions < self.min_conditions:
            raise InputError(
                f"{self.name} distance compares conditions with each other, "
                "but the table has only one; use euclidean"
            )

    def __repr__(self) -> str:
        return f"<metric {self.name}>"


class Euclidean(Metric):
    name = "euclidean"
    min_conditions = 1
    error_gain = 1.0

    def transform(self, values: Floats) -> Floats:
        return values

    def from_squared(self, squared: Floats, conditions: int) -> Floats:
        return np.sqrt(squared, out=squared)

    def between(self, left: Floats, right: Floats) -> Floats:
        differences = left - right
        distances = np.sqrt(squared_lengths(differences))
        underflowed = (distances < 1e-140).nonzero()[0]
        if len(underflowed):
            for row in underflowed[differences[underflowed].any(axis=1)]:
                distances[row] = math.hypot(*differences[row])
        return distances

    def objective(self, distances: Floats) -> float:
        return float(np.square(distances).sum())

    def approximate_points(self, means: Floats, error: float) -> tuple[Floats, None]:
        return means, None


class Spearman(Metric):
    """The assignment's 1 - rho: tied values share their lowest rank, with no correction."""

    name = "spearman"

    def transform(self, values: Floats) -> Floats:
        return _by_blocks(rank, values)

    def from_squared(self, squared: Floats, conditions: int) -> Floats:
        return np.divide(squared, conditions * (conditions * conditions - 1) / 6, out=squared)


class Correlation(Metric):
    """1 - r, which is the squared distance between z-scores over 2 (m - 1).

    Points have one more column, 0 unless the row is flat, as a centroid is whose genes cancel out.
    It puts that row at distance 1 from every gene.
    """

    standardizes = True

    def transform(self, values: Floats) -> Floats:
        return self.points_of(self.profiles(values))

    def points_of(self, profiles: Floats) -> Floats:
        points = np.zeros((len(profiles), profiles.shape[1] + 1))
        points[:, :-1] = profiles
        points[is_flat(profiles), -1] = math.sqrt(profiles.shape[1] - 1)
        return points

    def from_squared(self, squared: Floats, conditions: int) -> Floats:
        return np.divide(squared, 2 * (conditions - 1), out=squared)

    def between(self, left: Floats, right: Floats) -> Floats:
        distances = super().between(left, right)
        # Perfect correlations must tie, and no relative tolerance reaches zero.
        distances[distances < 1e-24] = 0
        return distances


class Pearson(Correlation):
    name = "pearson"
    error_gain = 110.0  # means are lengthened up to 100 times; shorter ones are made exact

    def profiles(self, values: Floats) -> Floats:
        return _by_blocks(standardize, values)

    def approximate_points(self, means: Floats, error: float) -> tuple[Floats, Bools]:
        deviations = np.sqrt(squared_lengths(means) / (means.shape[1] - 1))
        points = np.zeros((len(means), means.shape[1] + 1))
        np.divide(means, np.maximum(deviations, 0.01)[:, None], out=points[:, :-1])
        return points, deviations < 0.01


class AverageRankSpearman(Correlation):
    """1 - rho with the tie correction: Pearson distance between average ranks."""

    name = "spearman-avg"

    def profiles(self, values: Floats) -> Floats:
        # Twice the average rank, less a constant that standardising removes anyway.
        return _by_blocks(lambda rows: standardize(1.0 * (rank(rows) - rank(-rows))), values)


METRICS = {m.name: m for m in (Euclidean(), Spearman(), Pearson(), AverageRankSpearman())}


def get_metric(metric: str | Metric) -> Metric:
    """The metric of that name, in any letter case."""
    return metric if isinstance(metric, Metric) else METRICS[metric_name(metric, METRICS)]


def squared_lengths(rows: Floats) -> Floats:
    lengths: Floats = np.einsum("ij,ij->i", rows, rows)
    return lengths


def is_flat(values: Floats) -> Bools:
    """Which rows have values that are all equal but for rounding. NaN is passed over."""
    first, probes = values[:, :1], values[:, ::-256]  # these few cells rule out most rows
    differs = np.abs(first - probes) > 2 * FLAT_TOLERANCE * np.abs(first)
    flat: Bools = np.asarray(~differs.any(axis=1))
    if flat.any():
        high, low = np.fmax.reduce(values[flat], axis=1), np.fmin.reduce(values[flat], axis=1)
        flat[flat] = high - low <= FLAT_TOLERANCE * np.abs(high)
    return flat


def standardize(values: Floats) -> Floats:
    """Each row's z-scores, at any magnitude. A flat row becomes zeros, and NaN stays NaN.

    >>> standardize(np.array([[1e-200, 2e-200, 3e-200], [5, 5, 5]])).round(9).tolist()
    [[-1.0, 0.0, 1.0], [0.0, 0.0, 0.0]]
    """
    scores: Floats = values - values[:, :1]
    scores -= np.einsum("ij->i", scores)[:, None] / values.shape[1]
    variances = squared_lengths(scores) / max(1, values.shape[1] - 1)
    flat = is_flat(values)
    unusual = flat | ~(variances > 1e-250)  # a missing cell, or squares that underflow
    scores /= np.sqrt(np.where(unusual, 1, variances))[:, None]
    if unusual.any():
        rows, present = values[unusual], ~np.isnan(values[unusual])
        rows = np.nan_to_num(rows - np.fmin.reduce(rows, axis=1)[:, None]) * ~flat[unusual, None]
        rows /= np.maximum(rows.max(axis=1, keepdims=True), math.ulp(0.0))
        counts = np.maximum(present.sum(axis=1, keepdims=True), 2)
        rows = (rows - rows.sum(axis=1, keepdims=True) / counts) * present
        rows /= np.maximum(np.sqrt(squared_lengths(rows)[:, None] / (counts - 1)), math.ulp(0.0))
        scores[unusual] = np.where(present, rows, np.nan)
    return scores


def _by_blocks(function: Callable[[Floats], np.typing.ArrayLike], values: Floats) -> Floats:
    result = np.empty(values.shape)
    on_row_blocks(lambda block: np.copyto(result[block], function(values[block])), *values.shape)
    return result
