"""What a figure's axes must cover: the usual range of the values, at a size that can be drawn."""

from __future__ import annotations

import math

import numpy as np

from kmeans.provided.arrays import Floats, max_abs
from kmeans.provided.errors import InputError

MIN_SPAN = 1e-250  # Matplotlib and browsers cannot divide much shorter axes into pixels
MIN_SIZE = 1e-100  # the variances of smaller values underflow
_MAX_VALUES = 500_000


def _present(values: Floats) -> Floats:
    """The values that are not missing; of very many, a fixed random sample."""
    if values.size > _MAX_VALUES:
        values = values.flat[np.random.default_rng(0).integers(values.size, size=_MAX_VALUES)]
    present: Floats = values[~np.isnan(values)]
    return present


def are_ratios(values: Floats) -> bool:
    """Whether zero is the natural middle: log ratios and z-scores lie on both sides of it."""
    present = _present(values)
    rarer, commoner = sorted([np.count_nonzero(present < 0), np.count_nonzero(present > 0)])
    return bool(rarer > 0.02 * commoner)


def usual_range(values: Floats, tail: float) -> tuple[float, float]:
    """The range without a share `tail` of the values at each end. It is never of length 0.

    >>> usual_range(np.array([*range(100), 1e9, np.nan]), tail=0.01)
    (1.0, 99.0)
    """
    present = _present(values)
    if not present.size:
        return 0.0, 1.0
    low, high = np.quantile(present, [tail, 1 - tail], method="nearest").tolist()
    if high - low < MIN_SPAN:
        low, high = float(present.min()), float(present.max())
    if math.isclose(low, high, rel_tol=1e-13, abs_tol=MIN_SPAN):
        room = abs(low) / 2 if abs(low) > MIN_SPAN else 1.0
        return low - room, high + room
    return low, high


def robust_range(values: Floats) -> tuple[float, float]:
    """Nearly the whole range, but at most about twice that of the middle 90% of the values."""
    low, high = usual_range(values, tail=0.002)
    core_low, core_high = usual_range(values, tail=0.05)
    room = (core_high - core_low) * 0.6
    return max(low, core_low - room), min(high, core_high + room)


def check_drawable(values: Floats) -> None:
    if 0 < max_abs(values[:1]) < MIN_SIZE and max_abs(values) < MIN_SIZE:
        raise InputError(f"every value is under {MIN_SIZE:g}, too small to draw; rescale the table")
