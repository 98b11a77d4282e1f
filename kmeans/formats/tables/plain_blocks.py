"""Hand plainly written lines to a library: to Arrow for a large file, if it is there, or NumPy."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import redirect_stderr
from typing import NamedTuple

import numpy as np

from kmeans.formats.tables.grid import Body
from kmeans.formats.tables.lines import PADDING, Block
from kmeans.provided.arrays import Floats, all_in_range

MIN_ARROW_VERSION, MIN_BLOCKS_FOR_ARROW, MAX_COLUMNS_FOR_ARROW = 17, 10, 5000
Columns = tuple[list[list[str]], Floats]


class PlainParser(NamedTuple):
    delimiter: str
    decimal_mark: str
    width: int
    texts: list[int]
    numbers: list[int]

    def parse(self, blocks: list[Block]) -> Iterator[Body | None]:
        """Each block's columns, or None where our own rules for a line or a cell must decide."""
        is_large = len(blocks) >= MIN_BLOCKS_FOR_ARROW and self.width <= MAX_COLUMNS_FOR_ARROW
        if not (is_large and self.delimiter != " " and _has_arrow()):
            yield from (self._parse(block, False) for block in blocks)
            return
        from concurrent.futures import ThreadPoolExecutor

        import pyarrow

        workers = ThreadPoolExecutor(min(pyarrow.cpu_count(), 4))
        try:
            yield from workers.map(lambda block: self._parse(block, True), blocks)
        finally:
            workers.shutdown(cancel_futures=True)

    def _parse(self, block: Block, with_arrow: bool) -> Body | None:
        text = block.text
        if not _is_plain(text):
            return None
        try:
            cells, values = self._by_arrow(text) if with_arrow else self._by_numpy(text)
        except ValueError:
            return None
        if len(values) != block.line_count or not all_in_range(values, True):
            return None
        has_blank_row = not cells and np.isnan(values).all(axis=1).any()
        if has_blank_row or ('"' in text and any('"' in "".join(column) for column in cells)):
            return None
        if " " in text or not text.isascii() or (self.delimiter != "\t" and "\t" in text):
            cells = [[cell.strip(PADDING) for cell in column] for column in cells]
        return Body(cells, values, np.arange(len(values)) + block.first_line)

    def _by_numpy(self, text: str) -> Columns:
        if self.decimal_mark == ",":
            raise ValueError("NumPy reads only decimal points")
        numbers = set(self.numbers)
        kinds = [(str(column), "f8" if column in numbers else "O") for column in range(self.width)]
        delimiter = self.delimiter.strip(" ") or None
        table = np.loadtxt(text.split("\n"), kinds, None, delimiter, ndmin=1, quotechar='"')
        values = np.array([table[str(column)] for column in self.numbers]).reshape(-1, len(table))
        return [table[str(column)].tolist() for column in self.texts], values.T.copy()

    def _by_arrow(self, text: str) -> Columns:
        import pyarrow
        from pyarrow import csv

        data, names = text.encode(), list(map(str, range(self.width)))
        kinds = {str(column): pyarrow.float64() for column in self.numbers}
        kinds |= {str(column): pyarrow.string() for column in self.texts}
        table = csv.read_csv(
            pyarrow.BufferReader(data),
            csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=names),
            csv.ParseOptions(delimiter=self.delimiter),
            csv.ConvertOptions(
                column_types=kinds,
                include_columns=list(kinds),
                null_values=["", "NA", "NaN", "null", "#N/A"],
                decimal_point=self.decimal_mark,
            ),
            pyarrow.system_memory_pool(),
        )
        values = np.empty((table.num_rows, 0))
        if self.numbers:
            (batch,) = table.select(range(len(self.numbers))).combine_chunks().to_batches()
            values = np.asarray(batch.to_tensor(null_to_nan=True))
        return [table.column(str(column)).to_pylist() for column in self.texts], values


def _has_arrow() -> bool:
    try:
        with redirect_stderr(io.StringIO()):  # a build for another NumPy prints a traceback
            import pyarrow.csv
        return int(pyarrow.__version__.partition(".")[0]) >= MIN_ARROW_VERSION
    except (ImportError, AttributeError, ValueError):
        return False


def _is_plain(text: str) -> bool:
    """Whether it has rows, but no comment or escaped quote. One letter is quicker to seek."""
    has_comment = "#" in text and "\n#" in f"\n{text}"
    has_escape = "\\" in text and '\\"' in text
    return not (has_comment or has_escape or not text or text.isspace())
