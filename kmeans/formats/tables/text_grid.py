"""Read the columns of a text file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

import numpy as np

from kmeans.formats.tables.grid import Body, Grid
from kmeans.formats.tables.lines import DELIMITERS, PADDING, Block, Lines, split_cells, split_padded
from kmeans.formats.tables.numbers import (
    NumberStyle,
    find_style,
    holds_text,
    is_numeric,
    quoted,
    tally,
)
from kmeans.formats.tables.plain_blocks import PlainParser
from kmeans.provided.arrays import MAX_VALUE, VALUE_RULE, Floats, all_in_range
from kmeans.provided.errors import InputError, plural

_AS_NAN = dict.fromkeys(["", "NA", "null", "#N/A"], "nan")
CELLS_JUDGED_PER_BLOCK = 1000


class TextGrid(Grid):
    def __init__(
        self, body: Lines, delimiter: str, header: list[str] | None, decimal: str | None
    ) -> None:
        self.body, self.delimiter, self._decimal = body, delimiter, decimal
        self._style = NumberStyle()
        rows = [split_cells(text, delimiter) for text in body.sample()]
        rows = [row for row in rows if not self._is_comment(row, 0)]
        if not rows:
            raise InputError(f"{body.source} has a header but no genes; add a line for each gene")
        widths = Counter(map(len, rows))
        width = len(header) if header and len(header) in widths else widths.most_common(1)[0][0]
        self._sample = list(map(list, zip(*(row for row in rows if len(row) == width))))
        super().__init__(body.source, [*(header or ()), *[""] * width][:width], header is not None)
        if header and any(header[width:]):  # rows may leave off their last, empty cells
            self._sample += [[""] * len(self._sample[0]) for _ in header[width:]]
            self.header = header

    def cells(self, column: int) -> list[str]:
        return self._sample[column]

    def is_text(self, column: int) -> bool:
        return column in self._text_columns

    @cached_property
    def _text_columns(self) -> set[int]:
        """A column that the sample leaves in doubt is judged on the whole file."""
        cells_of = dict(enumerate(self._sample))
        if unsure := [column for column, cells in cells_of.items() if _leaves_doubt(cells)]:
            cells_of |= {column: [] for column in unsure}
            for part in self._parts(unsure, []):
                for column, more in zip(unsure, part.texts):
                    cells_of[column] += list(filter(None, more))[:CELLS_JUDGED_PER_BLOCK]
        for column in unsure:
            if not any(sample := self._sample[column]):
                sample[: len(cells_of[column])] = cells_of[column][: len(sample)]
        return {column for column, cells in cells_of.items() if holds_text(cells)}

    def read(self, texts: list[int], numbers: list[int]) -> Body:
        sample = (cell for column in numbers for cell in self._sample[column])
        self._style = find_style(sample, self.delimiter, self._decimal, self.source)
        marks = " and decimal commas" if self._style.mark == "," else ""
        self.dialect = DELIMITERS[self.delimiter] + marks
        capacity = sum(block.line_count for block in self.body.blocks)
        values, lines, end = np.empty((capacity, len(numbers))), np.empty(capacity, np.intp), 0
        columns: list[list[str]] = [[] for _ in texts]
        for part in self._parts(texts, numbers):
            rows = slice(end, end := end + len(part.values))
            values[rows], lines[rows] = part.values, part.line_numbers
            for cells, more in zip(columns, part.texts):
                cells += more
        return Body(columns, values[:end], lines[:end])

    def _parts(self, texts: list[int], numbers: list[int]) -> Iterator[Body]:
        parser = PlainParser(self.delimiter, self._style.mark, len(self.header), texts, numbers)
        for block, part in zip(self.body.blocks, parser.parse(self.body.blocks)):
            yield part or self._parse(block, texts, numbers)

    def _parse(self, block: Block, texts: list[int], numbers: list[int]) -> Body:
        width, lines, cells = len(self.header), list[int](), list[str]()
        for line, text in block.rows().items():
            row = split_padded(text, self.delimiter)
            if text[0] != "#" or not self._is_comment(split_cells(text, self.delimiter), width):
                cells += row if len(row) == width else self._fitted(row, line, numbers)
                lines.append(line)
        table = np.array(cells, object).reshape(-1, width)
        columns = [[cell.strip(PADDING) for cell in table[:, column]] for column in texts]
        values = self._values(table.take(numbers, axis=1).ravel().tolist(), lines, numbers)
        return Body(columns, values.reshape(len(lines), len(numbers)), np.array(lines, np.intp))

    def _fitted(self, row: list[str], line: int, numbers: list[int]) -> list[str]:
        """A row may lack notes at its end, or have empty cells to spare."""
        width = len(self.header)
        if numbers and (len(row) <= max(numbers) or "".join(row[width:]).strip(PADDING)):
            raise self.body.error(
                line,
                f"the row of {quoted(row[0])} has {plural(len(row), 'cell')}, but the table has "
                f"{width} columns; give it one for each, with NA for a missing value",
            )
        return (row + [""] * width)[:width]

    def _values(self, cells: list[str], lines: list[int], columns: list[int]) -> Floats:
        joined, plain = "\n".join(cells), cells
        if self._style.mark == ",":
            plain = joined.replace(".", "?").replace(",", ".").split("\n")
        with suppress(ValueError):
            values = np.fromiter(map(float, map(_AS_NAN.get, plain, plain)), float, len(cells))
            if "_" not in joined and all_in_range(values, True):  # to Python, 1_0 is 10
                return values
        places = ((line, column) for line in lines for column in columns)
        return np.array([self._value(c.strip(PADDING), *place) for c, place in zip(cells, places)])

    def _value(self, cell: str, line: int, column: int) -> float:
        value = self._style.parse(cell)
        if value is not None and not abs(value) > MAX_VALUE:
            return value
        problem = "is not a number; fix it, or write NA if it is missing"
        if value is not None:
            problem = f"cannot be clustered: {VALUE_RULE}; fix it, or write NA"
        elif "\\x" in cell:
            problem += ", or give the file's `encoding`"
        elif self._style._replace(grouped=True).parse(cell) is not None:
            mark = "point" if self._style.mark == "." else "comma"
            problem += f', or add `decimal="{mark}"` if it has a thousands separator'
        elif not self.has_header and line == self.body.blocks[0].first_line:
            problem += ", or add `header=True` if this is a header"
        raise self.body.error(line, f"{quoted(cell)} {problem}", column)

    def _is_comment(self, row: list[str], width: int) -> bool:
        """A line that starts with # is a comment, unless it has values, as Excel's #NAME? does."""
        if not row[0].startswith("#") or self._style.parse(row[0]) is not None:
            return False
        is_prose = row[0] == "#" and self.delimiter == " "
        return is_prose or len(row) < width or not any(map(is_numeric, row))


def _leaves_doubt(cells: list[str]) -> bool:
    """Whether a sample of a column mixes numbers with more words, or has hardly anything."""
    numbers, words = tally(cells)
    return numbers < words if numbers else words < 3
