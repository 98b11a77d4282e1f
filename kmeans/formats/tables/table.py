"""An expression table, as it was read."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from kmeans.provided import arrays
from kmeans.provided.arrays import ArrayLike, Bools, Floats, Ints
from kmeans.provided.errors import InputError


class RowNumbers(Sequence[str]):
    """The names "0", "1", ..., made only when they are needed."""

    def __init__(self, count: int, first: int = 0) -> None:
        self._numbers = range(first, first + count)

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, index: Any) -> Any:
        numbers = self._numbers[index]
        return list(map(str, numbers)) if isinstance(index, slice) else str(numbers)


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Genes x conditions, with their names and what is known about them."""

    names: Sequence[str]  # one for each row; they may repeat
    values: Floats  # rows x conditions; NaN where a cell is missing
    conditions: Sequence[str]  # "1", "2", ... where the file names none
    descriptions: Sequence[str] | None = None  # common names, one for each row
    source: str = "the array"  # what messages call it
    format: str = "array"
    notes: Sequence[str] = ()  # how the file was understood, for the summary
    origin: tuple[Ints, Ints] | None = None  # each row's line and each condition's column, from 1
    annotations: Mapping[str, Sequence[str]] = field(default_factory=dict)  # a value a condition
    preparation: Sequence[str] = ()  # the steps that were applied to the values, in words
    row_noun: str = "gene"  # "sample" once transposed
    row_annotations: Mapping[str, Sequence[str]] = field(default_factory=dict)  # a value a row
    row_of_input: Ints | None = None  # for each row of a DataFrame, its row here, or -1
    input_index: Ints | None = None  # a DataFrame's index of numbers, by which a Series is matched

    @classmethod
    def from_array(cls, values: ArrayLike, names: Iterable[object] | None = None) -> Table:
        """A table with its own copy of `values`. `as_table` takes DataFrames and more.

        Args:
            values: Genes x conditions, with NaN or a mask where a cell is missing.
            names: One for each gene; by default, row numbers from 0.
        """
        try:
            if np.iscomplexobj(given := np.asarray(values)):
                raise TypeError("these are complex")
            matrix = np.array(given, dtype=np.float64, order="C")
        except (TypeError, ValueError, OverflowError) as error:
            raise InputError(f"values must be rows of numbers, all as long: {error}") from None
        rows, columns = arrays.check_two_dimensional(matrix)
        if isinstance(values, np.ndarray) and hasattr(values, "mask"):
            matrix[values.mask] = np.nan
        texts = RowNumbers(rows) if names is None else [str(name) for name in names]
        if len(texts) != rows:
            raise InputError(f"there are {len(texts)} names for {rows} rows; give one a row")
        table = cls(texts, matrix, RowNumbers(columns, first=1))
        if not table.largest <= arrays.MAX_VALUE:
            arrays.as_matrix(matrix, allow_missing=True)  # names a cell that is out of range
        return table

    @cached_property
    def largest(self) -> float:
        """The largest absolute value, or NaN if a cell is missing."""
        return arrays.max_abs(self.values)

    def with_rows(self, rows: Ints | Bools) -> Table:
        kept = np.arange(len(self.values))[rows].tolist()
        return replace(
            self,
            names=list(map(self.names.__getitem__, kept)),
            values=self.values[rows],
            descriptions=self.descriptions and [self.descriptions[row] for row in kept],
            origin=self.origin and (self.origin[0][rows], self.origin[1]),
            row_annotations=_subset(self.row_annotations, kept),
            row_of_input=None,
            input_index=self._index_of_rows(rows),
        )

    def _index_of_rows(self, rows: Ints | Bools) -> Ints | None:
        if self.input_index is None or self.row_of_input is None:
            return None if self.input_index is None else self.input_index[rows]
        return self.input_index[first_places(self.row_of_input)][rows]

    def for_input_rows(self, labels: Ints) -> Ints:
        """A label for each row here as one for each row that was given; -1 if it was set aside."""
        if self.row_of_input is None:
            return labels
        return np.append(labels, -1).take(self.row_of_input)

    def with_conditions(self, columns: Ints | Bools) -> Table:
        """Only these conditions: a mask, or their positions in the order wanted."""
        kept = np.arange(len(self.conditions))[columns]
        return replace(
            self,
            values=self.values.take(kept, axis=1),
            conditions=[self.conditions[column] for column in kept],
            origin=self.origin and (self.origin[0], self.origin[1][kept]),
            annotations=_subset(self.annotations, kept.tolist()),
        )

    def to_frame(self) -> Any:
        """A pandas DataFrame with a copy of the values, indexed by name."""
        import pandas

        index = pandas.Index(list(self.names), name=self.row_noun)
        return pandas.DataFrame(self.values, index, list(self.conditions), copy=True)

    def locate(self, row: int, column: int) -> str:
        """Where a cell is, for a message."""
        place = (
            f", line {self.origin[0][row]}, column {self.origin[1][column]}" if self.origin else ""
        )
        return f"{self.source}{place} (gene {self.names[row]}, condition {self.conditions[column]})"

    def __repr__(self) -> str:
        return f"<Table of {len(self.names)} rows x {len(self.conditions)} conditions>"


def first_places(numbers: Ints) -> Ints:
    """Where each of 0, 1, 2 and so on first occurs. -1 is passed over."""
    values, places = np.unique(numbers, return_index=True)
    return places[values >= 0]


def _subset(annotations: Mapping[str, Sequence[str]], kept: list[int]) -> dict[str, list[str]]:
    return {key: [cells[index] for index in kept] for key, cells in annotations.items()}
