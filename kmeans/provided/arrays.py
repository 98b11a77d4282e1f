"""Array types, the range of values that we accept, and cache-sized blocks of rows."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike as ArrayLike
from numpy.typing import NDArray

from kmeans.provided.errors import InputError

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]
Array = TypeVar("Array", Floats, Ints)

# Squared differences of larger values overflow.
MAX_VALUE = 1e150
VALUE_RULE = f"values must be finite and at most {MAX_VALUE:g} in absolute value"
CELLS_PER_BLOCK = 1 << 16


def row_blocks(rows: int, width: int, cells: int = CELLS_PER_BLOCK) -> Iterator[slice]:
    """Slices that cover `rows` rows of `width` cells, about `cells` cells at a time."""
    height = max(1, cells // max(1, width))
    return (slice(start, min(start + height, rows)) for start in range(0, rows, height))


def averaged_rows(values: Floats, most: int) -> Floats:
    """At most `most` rows, each the mean of neighbours: NaN where most of them are missing."""
    if len(values) <= most:
        return values
    starts = np.arange(most) * len(values) // most
    present = np.add.reduceat(~np.isnan(values), starts, dtype=np.intp)
    means: Floats = np.add.reduceat(np.nan_to_num(values), starts) / np.maximum(present, 1)
    means[2 * present < np.diff(starts, append=len(values))[:, None]] = np.nan
    return means


def max_abs(values: Floats) -> float:
    """The largest absolute value, or NaN if any is missing."""
    flat = values.reshape(-1)
    parts = (flat[block] for block in row_blocks(len(flat), 1))  # each is read once, into the cache
    return float(np.maximum.reduce([0, *(max(part.max(), -part.min()) for part in parts)]))


def all_in_range(values: Floats, allow_missing: bool = False) -> bool:
    """Whether every value is within MAX_VALUE of 0, or, if allowed, NaN."""
    largest = max_abs(values)
    if allow_missing and math.isnan(largest):
        return not (np.abs(values) > MAX_VALUE).any()
    return largest <= MAX_VALUE


def as_values(name: str, values: ArrayLike) -> Floats:
    """One gene's values, checked, in an array of their own."""
    array = np.array(values, dtype=np.float64)
    if array.ndim != 1 or not array.size:
        raise InputError(f"gene {name} needs a flat list of numbers, one for each condition")
    if not np.abs(array).max() <= MAX_VALUE:
        raise InputError(f"gene {name}: {VALUE_RULE}")
    return array


def as_tuple(array: Floats | Ints) -> tuple[float, ...]:
    return tuple(array.astype(np.float64, copy=False).tolist())


def read_only(array: Array) -> Array:
    """The same array, with assignment to its items turned off."""
    array.setflags(False)  # type: ignore[call-arg]  # twice as fast as write=False
    return array


def check_two_dimensional(matrix: Floats, what: str = "values") -> tuple[int, int]:
    if matrix.ndim != 2 or not matrix.size:
        raise InputError(f"{what} must be rows x conditions, but has shape {matrix.shape}")
    return len(matrix), matrix.shape[1]


def as_matrix(values: ArrayLike, what: str = "values", allow_missing: bool = False) -> Floats:
    """`values` as a rows x conditions matrix; not copied if it already is one."""
    matrix = np.ascontiguousarray(values, dtype=np.float64)
    check_two_dimensional(matrix, what)
    if not all_in_range(matrix, allow_missing):
        bad = (np.abs(matrix) > MAX_VALUE) | (np.isnan(matrix) & (not allow_missing))
        row, column = np.argwhere(bad)[0]
        raise InputError(f"{what}[{row}, {column}] is {matrix[row, column]}: {VALUE_RULE}")
    return matrix
