"""Array types, the range of values that we accept, and cache-sized blocks of rows."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kmeans.errors import InputError

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]

# Squared differences of larger values overflow.
LARGEST_VALUE = 1e150
VALUE_RULE = f"values must be finite and at most {LARGEST_VALUE:g} in size"
CACHED_CELLS = 1 << 16


def row_blocks(rows: int, width: int, cells: int = CACHED_CELLS) -> Iterator[slice]:
    """Slices that cover `rows` rows of `width` cells, about `cells` cells at a time."""
    height = max(1, cells // max(1, width))
    return (slice(start, min(start + height, rows)) for start in range(0, rows, height))


def all_in_range(values: Floats) -> bool:
    """Whether every value is a number, of at most LARGEST_VALUE in size."""
    return bool(values.min(initial=0) >= -LARGEST_VALUE and values.max(initial=0) <= LARGEST_VALUE)


def frozen_profile(name: str, values: ArrayLike) -> Floats:
    """One gene's values, as a copy that nobody can change."""
    profile = np.array(values, dtype=np.float64)
    if profile.ndim != 1 or not profile.size:
        raise InputError(f"gene {name} needs a flat list of numbers, one for each condition")
    # The sum of squares is the quicker test, and nearly always settles it.
    if not np.vdot(profile, profile) < LARGEST_VALUE**2 and not all_in_range(profile):
        raise InputError(f"gene {name}: {VALUE_RULE}")
    profile.flags.writeable = False
    return profile


def as_matrix(values: ArrayLike, what: str = "values") -> Floats:
    """`values` as a complete rows x conditions matrix; not copied if it already is one."""
    matrix = np.ascontiguousarray(values, dtype=np.float64)
    if matrix.ndim != 2 or not matrix.size:
        raise InputError(f"{what} must be rows x conditions, but has shape {matrix.shape}")
    if not all_in_range(matrix):
        row, column = np.argwhere(~(np.abs(matrix) <= LARGEST_VALUE))[0]
        raise InputError(f"{what}[{row}, {column}] is {matrix[row, column]}: {VALUE_RULE}")
    return matrix
