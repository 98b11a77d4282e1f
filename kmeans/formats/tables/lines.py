"""A table's text, held in blocks of whole lines, and how a line splits into cells."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from kmeans.formats.tables.numbers import tally
from kmeans.provided.errors import InputError

MAX_CELLS, MAX_LINES, MAX_LINE_LENGTH = 250_000_000, 10_000_000, 32 << 20
MAX_LINES_IN_CELL = 20
LEADING_ROWS = 8  # a sample starts with this many rows in a run
DELIMITERS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
PADDING = " \t\n\xa0\u2007\u202f\u200b\ufeff"
_BLANK = '\t;, "\xa0\x0c\x1a\ufeff'
_OPENS_CELL, _CLOSES_CELL = r'(^|[\t;,|]) *"([^"]|"")*$', r'([^"]|"")*" *($|[\t;,|])'


class Block(NamedTuple):
    first_line: int
    line_count: int
    text: str

    def rows(self) -> dict[int, str]:
        """The lines that hold something, by their numbers in the file."""
        lines = enumerate(self.text.split("\n"), self.first_line)
        rows = {n: text for n, text in lines if text[:1] not in _BLANK or text.lstrip(_BLANK)}
        if '"' in self.text:
            _join_broken_cells(rows)
        return rows


class Lines(NamedTuple):
    blocks: list[Block]
    source: str

    def rows(self) -> Iterator[tuple[int, str]]:
        for block in self.blocks:
            yield from block.rows().items()

    def between(self, start: int, stop: int = MAX_LINES + 2) -> Lines:
        """The lines numbered from `start` up to, but without, `stop`."""
        blocks = []
        for first, count, text in self.blocks:
            skip, end = max(start - first, 0), min(stop - first, count)
            if skip < end:
                text = text.rsplit("\n", count - end)[0].split("\n", skip)[-1]
                blocks.append(Block(first + skip, end - skip, text))
        return Lines(blocks, self.source)

    def sample(self) -> list[str]:
        """The first rows, and some from all over; fewer if they are long."""
        blocks = self.blocks[:: max(1, len(self.blocks) // 2)]
        texts = [text for block in blocks for text in block.rows().values()]
        count = min(40, max(8, 8000 // len(texts[len(texts) // 2]))) if texts else 1
        return texts[:LEADING_ROWS] + texts[LEADING_ROWS :: max(1, len(texts) // count)]

    def head(self, count: int) -> list[tuple[int, str]]:
        return list(islice(self.rows(), count))

    def error(self, line: int, problem: str, column: int | None = None) -> InputError:
        place = "" if column is None else f", column {column + 1}"
        return InputError(f"{self.source}, line {line}{place}: {problem}")


def gather_lines(pieces: Iterable[str], source: str) -> Lines:
    """Cut text at line ends. A file past the limits is refused as soon as that shows."""
    blocks, unfinished, line, cells = [], "", 1, 0
    for piece in pieces:
        text = unfinished + piece
        if len(text) > MAX_LINE_LENGTH:
            raise InputError(
                f"{source} has a line over the limit of {MAX_LINE_LENGTH:,} characters; "
                "give each gene a line of its own"
            )
        end = _end_of_last_row(text)
        unfinished = text[end + 1 :]
        if end >= 0:
            blocks.append(Block(line, count := text.count("\n", 0, end) + 1, text[:end]))
            line += count
            cells += count * max(map(text[text.rfind("\n", 0, end) + 1 : end].count, DELIMITERS))
            check_shape(line - 1, cells, source)
    if unfinished:
        blocks.append(Block(line, unfinished.count("\n") + 1, unfinished))
    return Lines(blocks, source)


def check_shape(lines: int, cells: int, source: str) -> None:
    if lines > MAX_LINES or cells > MAX_CELLS:
        limit = f"{MAX_LINES:,} lines" if lines > MAX_LINES else f"{MAX_CELLS:,} cells"
        raise InputError(f"{source} is over the limit of {limit}; cut it down first")


def split_cells(text: str, delimiter: str) -> list[str]:
    """A row's cells, without their padding. A delimiter of " " is any run of white space."""
    return [cell.strip(PADDING) for cell in split_padded(text, delimiter)]


def split_padded(text: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        text = text.replace("\t", " ").strip(PADDING)
    if '"' in text:
        # R escapes a quote with a backslash. A lone quote, as in 5", is part of its cell.
        for form, strict in (text, True), (text.replace('\\"', '""'), True), (text, False):
            cells = csv.reader([form], delimiter=delimiter, skipinitialspace=True, strict=strict)
            try:
                if form.count('"') % 2 == 0:
                    return next(cells)
            except csv.Error:
                continue
    return text.split(delimiter.strip(" ") or None)


def find_delimiter(sample: list[str]) -> str:
    """Tabs if they set any numbers apart; otherwise what sets most apart, in rows of one width."""
    sample = [text for text in sample if not text.startswith("#")] or sample
    tabs = {text.count("\t") if "\t" in text.strip() else 0 for text in sample}
    if len(tabs) == 1 and min(tabs) > 0:  # whatever the cells hold, such as lists of numbers
        return "\t"
    scores = {}
    for delimiter in DELIMITERS:
        rows_with_numbers, scores[delimiter] = _numbers_set_apart(sample, delimiter)
        if delimiter == "\t" and 2 * rows_with_numbers >= len(sample):
            return delimiter
    if any(scores.values()):
        return max(scores, key=scores.__getitem__)
    return next((each for each in DELIMITERS if all(each in text for text in sample[-3:])), "\t")


def _numbers_set_apart(sample: list[str], delimiter: str) -> tuple[int, int]:
    """How many rows then have numbers, and the most numbers that rows of one width have."""
    by_width, rows_with_numbers = Counter[int](), 0
    for row in (split_cells(text, delimiter) for text in sample if delimiter in text):
        numbers = tally(row[:1])[0] + tally(row[1:200] + row[200:][-50:])[0]
        by_width[len(row)] += numbers
        rows_with_numbers += numbers > 0
    return rows_with_numbers, max(by_width.values(), default=0)


def _end_of_last_row(text: str) -> int:
    """The last line break that is not inside quotes, or -1."""
    end = last = text.rfind("\n")
    quotes = text.count('"', 0, max(end, 0)) if '"' in text else 0
    for _ in range(MAX_LINES_IN_CELL):
        if quotes % 2 == 0:
            return end
        previous = text.rfind("\n", 0, end)
        quotes, end = quotes - text.count('"', previous + 1, end), previous
    return last  # the odd quote is part of a cell, as in 5"


def _join_broken_cells(rows: dict[int, str]) -> None:
    """Make one line of a row whose quoted cell holds line breaks."""
    for start, end in pairwise([n for n, text in rows.items() if text.count('"') % 2]):
        if start in rows and end - start < MAX_LINES_IN_CELL:
            first, last = rows[start], rows[end]
            neighbour = rows.get(start - 1) or rows.get(end + 1, "")
            mark = max("\t;,|", key=neighbour.count)
            # Whole rows that each hold a lone quote are not parts of one.
            are_whole = first.count(mark) == last.count(mark) == neighbour.count(mark) > 0
            if re.search(_OPENS_CELL, first) and re.match(_CLOSES_CELL, last) and not are_whole:
                rows[start] = " ".join([first, *(rows.pop(n + 1, "") for n in range(start, end))])
