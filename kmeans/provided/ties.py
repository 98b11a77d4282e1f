"""The two rules that keep rounding errors from deciding a clustering."""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from kmeans.provided.arrays import ArrayLike, Floats, Ints

DISTANCE_TOLERANCE = 1e-12
MEAN_TOLERANCE = 8 * sys.float_info.epsilon

Distances = TypeVar("Distances", float, Floats)


def tie_limit(smallest: Distances) -> Distances:
    """The largest distance that still ties with `smallest`."""
    return smallest + abs(smallest) * DISTANCE_TOLERANCE


def tie_close_distances(distances: Sequence[float]) -> list[float]:
    """The distances, with those that are the smallest but for rounding made exactly equal.

    >>> tie_close_distances([0.1 + 0.2, 0.3, 0.5])
    [0.3, 0.3, 0.5]
    """
    if math.isnan(sum(distances)) and any(map(math.isnan, distances)):
        raise ValueError(f"a distance must be a number, but the metric gave {list(distances)}")
    ascending = sorted(distances)
    smallest, limit = ascending[0], tie_limit(ascending[0])
    if len(ascending) > 1 and ascending[1] > limit:  # the usual case: no tie
        return list(distances)
    return [smallest if distance <= limit else distance for distance in distances]


def tie_close_means(means: ArrayLike, rows: ArrayLike) -> Floats:
    """The column means of `rows`, with those that are equal but for rounding made exactly equal.

    Likewise, means that equal one of the rows but for rounding become that row, so that it is at
    distance 0 and can tie there.

    >>> tie_close_means([(0.1 + 0.2) / 2, 0.15], [[0.1, 0.3], [0.2, 0.0]]).tolist()
    [0.15, 0.15]
    """
    tied, values = np.array(means, dtype=np.float64), np.asarray(rows)
    # A mean's rounding error grows with the values summed, however small their sum is.
    error = np.abs(values).sum(axis=0) * (MEAN_TOLERANCE / len(values))
    nearby = values[np.abs(values[:, 0] - tied[0]) <= error[0]]
    nearby = nearby[(np.abs(nearby - tied) <= error).all(axis=1)]
    doubtful = (nearby != tied).any(axis=0)
    for columns in _close_groups(tied, error):
        doubtful[columns] = True
    if not doubtful.any():
        return tied

    uncertainty = np.zeros(len(tied))
    for column in doubtful.nonzero()[0]:
        mean, is_exact = _decimal_mean(values[:, column])
        if abs(mean - tied[column]) <= error[column]:
            tied[column] = mean
        if not is_exact:  # a shift beyond this could change which distances tie
            uncertainty[column] = min(error[column], np.ptp(values[:, column]) * DISTANCE_TOLERANCE)
    on_a_row = nearby[(np.abs(nearby - tied) <= uncertainty).all(axis=1)]
    if len(on_a_row):
        return np.array(on_a_row.min(axis=0))
    for columns in _close_groups(tied, uncertainty):
        tied[columns] = tied[columns[uncertainty[columns].argmin()]]
    return tied


def _close_groups(means: Floats, error: Floats) -> list[Ints]:
    """Groups of columns whose means are within their error of each other, but not all equal."""
    ascending = np.sort(means)
    gaps = ascending[1:] - ascending[:-1]
    if not ((gaps > 0) & (gaps <= error.max())).any():  # the usual case, which needs no order
        return []
    order = means.argsort(kind="stable")
    error = error[order]
    is_close = gaps <= np.maximum(error[1:], error[:-1])
    edges = np.diff(is_close, prepend=False, append=False).nonzero()[0].reshape(-1, 2).tolist()
    return [order[first : last + 1] for first, last in edges if ascending[first] < ascending[last]]


def _decimal_mean(column: Floats) -> tuple[float, bool]:
    """The mean of the values as written in decimals, and whether a float holds all their digits.

    Values of over 15 digits were computed rather than typed, and have rounding errors of their own.
    """
    if np.abs(column).max() < 1e6:  # the usual case, in billionths
        whole = np.rint(column * 1e9)
        if (whole / 1e9 == column).all():
            return sum(whole.astype(np.int64).tolist()) / (10**9 * len(column)), True
    from fractions import Fraction

    values = column.tolist()
    if any(float(f"{value:.15g}") != value for value in values):
        return math.fsum(values) / len(values), False
    return float(sum(Fraction(f"{value:.15g}") for value in values) / len(values)), True
