"""A pandas DataFrame, understood as the same table is in a file, but with its header given."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

import numpy as np

from kmeans.formats.tables.assembly import assemble
from kmeans.formats.tables.grid import Body, Grid, ReadOptions
from kmeans.formats.tables.lines import LEADING_ROWS
from kmeans.formats.tables.numbers import cell_text, find_style, holds_text, quoted, tally
from kmeans.formats.tables.table import Table
from kmeans.provided.arrays import Floats, as_matrix, check_two_dimensional
from kmeans.provided.errors import InputError

SOURCE = "the DataFrame"
FIRST_LINE = 2  # messages count rows as the lines of a file with a header
ROWS_SAMPLED = 40


def from_frame(frame: Any, options: ReadOptions) -> Table:
    check_two_dimensional(frame, SOURCE)
    if options.id_column is None and frame.index.dtype.kind not in "iuO":
        options = options._replace(id_column=1)  # even fractions are names in an index
    table = assemble(FrameGrid(frame), options)

    row_of_input = np.full(len(frame), -1)
    if table.origin:
        row_of_input[table.origin[0] - FIRST_LINE] = np.arange(len(table.names))
    elif table.row_of_input is not None:  # a long table
        row_of_input[: len(table.row_of_input)] = table.row_of_input
    is_whole = np.array_equal(row_of_input, np.arange(len(frame)))
    is_numbered = frame.index.dtype.kind in "iu" and not frame.index.hasnans
    return replace(
        table,
        row_of_input=None if is_whole else row_of_input,
        input_index=frame.index.to_numpy(np.intp) if is_numbered else None,
    )


class FrameGrid(Grid):
    """The index, and then the columns."""

    format = "DataFrame"

    def __init__(self, frame: Any) -> None:
        self._levels = frame.index.nlevels
        column_levels = _column_levels(frame.columns)
        header = [*map(_heading, frame.index.names), *_take_sample_names(column_levels)]
        super().__init__(SOURCE, header, has_header=True)
        for key, cells in column_levels.items():
            self.annotations[key] = [""] * self._levels + cells
        self._dtypes = [*(frame.index.get_level_values(n).dtype for n in range(self._levels))]
        self._dtypes += list(frame.dtypes)
        self._samples: dict[int, list[str]] = {}
        self._frame, self._first_line = frame, FIRST_LINE
        while len(self._frame) > 1 and self._starts_with_row_of_words():
            row = [cell_text(self._column(column)[0]) for column in range(len(header))]
            key = next(cell for column, cell in enumerate(row) if self.is_text(column))
            self.annotations[key or "group"] = row
            self._frame, self._first_line = self._frame.iloc[1:], self._first_line + 1
            self._samples = {}

    def cells(self, column: int) -> list[str]:
        if column not in self._samples:
            cells, step = self._column(column), max(1, len(self._frame) // ROWS_SAMPLED)
            sample = [*cells[:LEADING_ROWS].tolist(), *cells[LEADING_ROWS::step].tolist()]
            self._samples[column] = list(map(cell_text, sample))
        return self._samples[column]

    def is_text(self, column: int) -> bool:
        if 0 < column < self._levels:  # an index holds no samples
            return True
        if self._has_numbers_type(column):
            return False
        is_index = column == 0
        return is_index or self._dtypes[column].kind in "bMm" or holds_text(self.cells(column))

    def read(self, texts: list[int], numbers: list[int]) -> Body:
        if min(numbers) >= self._levels and all(map(self._has_numbers_type, numbers)):
            chosen = self._frame.take(np.array(numbers) - self._levels, axis=1)
            values = np.array(chosen.to_numpy(float, na_value=np.nan), order="C")
        else:
            values = np.column_stack([self._parsed(column) for column in numbers])
        lines = np.arange(len(values)) + self._first_line
        return Body(list(map(self._texts, texts)), as_matrix(values, SOURCE, True), lines)

    def _starts_with_row_of_words(self) -> bool:
        """Whether the first row holds words where the others hold numbers, as `group` does."""
        columns = [c for c in range(self._levels, len(self.header)) if not self.is_text(c)]
        if any(map(self._has_numbers_type, columns)) or len(columns) == len(self.header):
            return False
        numbers, words = tally([self.cells(column)[0] for column in columns])
        has_key = any(map(self.is_text, range(len(self.header))))
        return has_key and words > numbers

    def _has_numbers_type(self, column: int) -> bool:
        return self._dtypes[column].kind in "iuf"

    def _parsed(self, column: int) -> Floats:
        cells = self._texts(column)
        style = find_style(cells, "\t", None, SOURCE)
        values = list(map(style.parse, cells))
        if None in values:
            row = values.index(None)
            raise InputError(
                f"{SOURCE}, row {row + self._first_line - FIRST_LINE} of {self.name(column)}: "
                f"{quoted(cells[row])} is not a number; fix it, or write NaN if it is missing"
            )
        return np.array(values)

    def _texts(self, column: int) -> list[str]:
        return list(map(cell_text, self._column(column).tolist()))

    def _column(self, column: int) -> Any:
        if column < self._levels:
            return self._frame.index.get_level_values(column).array
        return self._frame.iloc[:, column - self._levels].array


def _column_levels(columns: Any) -> dict[str, list[str]]:
    """Each level of a DataFrame's columns, under its name."""
    levels: dict[str, list[str]] = {}
    for number, name in enumerate(columns.names):
        key = _heading(name) or "group"
        cells = list(map(_heading, columns.get_level_values(number)))
        levels[f"level {number}" if key in levels else key] = cells
    return levels


def _take_sample_names(levels: dict[str, list[str]]) -> list[str]:
    """Remove and return the level that tells the columns apart. If none does, they all do."""
    for key, cells in levels.items():
        if len(levels) == 1 or (all(cells) and len(set(cells)) == len(cells)):
            return levels.pop(key)
    return [" ".join(cells).strip() for cells in zip(*levels.values())]


def _heading(label: object) -> str:
    """pandas calls a column without a heading "Unnamed: 3"."""
    return re.sub(r"^Unnamed: \d[\w.]*$", "", cell_text(label))
