"""An expression table, as it was read."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kmeans.errors import InputError
from kmeans.numeric.arrays import Floats, as_matrix


class RowNumbers(Sequence[str]):
    """The names "0", "1", ..., made only when they are needed."""

    def __init__(self, count: int) -> None:
        self._numbers = range(count)

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, index: Any) -> Any:
        numbers = self._numbers[index]
        return list(map(str, numbers)) if isinstance(index, slice) else str(numbers)


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    names: Sequence[str]  # one for each row; they may repeat
    values: Floats  # rows x conditions; NaN where a cell is missing
    conditions: Sequence[str]  # "1", "2", ... where the file names none
    descriptions: Sequence[str] | None = None  # common names, one for each row
    source: str = "the array"  # what messages call it
    format: str = "array"
    notes: Sequence[str] = ()  # how the file was understood, for the summary

    @classmethod
    def from_array(cls, values: ArrayLike, names: Iterable[object] | None = None) -> Table:
        """A table with its own copy of `values`."""
        try:
            matrix = np.array(values, dtype=np.float64, order="C")
        except (TypeError, ValueError) as error:
            raise InputError(f"values must be rows of numbers, all as long: {error}") from None
        rows, columns = as_matrix(matrix).shape
        texts = RowNumbers(rows) if names is None else [str(name) for name in names]
        if len(texts) != rows:
            raise InputError(f"there are {len(texts)} names for {rows} rows; give one a row")
        return cls(texts, matrix, [str(number + 1) for number in range(columns)])
