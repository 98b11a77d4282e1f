"""Is a first row of numbers a header, as `gene 0 15 30` is, or a gene?"""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

from kmeans.formats.tables.headings import SUMMARY_ROWS, shape, starts_header
from kmeans.formats.tables.numbers import is_numeric, is_text, rough_value


class Entry(NamedTuple):
    """A row's name, and its cells in the columns of numbers."""

    name: str
    cells: list[str]

    def numbers(self) -> list[float]:
        return [rough_value(cell) for cell in self.cells if is_numeric(cell)]

    def is_distinct(self) -> bool:
        return len(set(self.cells)) == len(self.cells)

    def is_round(self, digits: int = 0) -> bool:
        return all(round(number, digits) == number for number in self.numbers())

    def is_ascending(self) -> bool:
        return self.numbers() == sorted(self.numbers())


def is_header(row: Entry, others: list[Entry]) -> bool | None:
    """True for a header, False for a gene, and None where the user has to say."""
    if starts_header(row.name) and (row.name or all(other.name for other in others)):
        return True if row.is_ascending() or row.is_round() or not row.is_distinct() else None
    if row.name in SUMMARY_ROWS:
        return False
    if any(is_text(other.name) for other in others):
        return _is_header_over_names(row, others)
    return _is_header_over_numbers(row, others)


def _is_header_over_names(row: Entry, others: list[Entry]) -> bool | None:
    is_named_like_a_gene = shape(row.name) in {shape(other.name) for other in others}
    if is_named_like_a_gene or not is_text(row.name):
        return False
    if row.name.startswith("#") and row.is_ascending():
        return True
    return None if _may_be_times(row, others) else False


def _is_header_over_numbers(row: Entry, others: list[Entry]) -> bool | None:
    """Where the first column holds numeric ids, or values."""
    if is_text(row.name):
        return True if row.is_ascending() or row.is_round() else None
    cells = [row.name, *row.cells]
    if cells == list(map(str, range(len(cells)))):  # pandas numbers columns that have no names
        return _is_rounder(row, others)
    return None if _may_be_times(Entry("", cells), others) else False


def _may_be_times(row: Entry, others: list[Entry]) -> bool:
    """Whether three or more numbers rise, perhaps several times over, and are even or round."""
    numbers = row.numbers()
    times = sorted(set(numbers))
    if len(times) < 3 or times[0] < 0:
        return False
    repeats = len(numbers) // len(times)
    steps = {after - before for before, after in pairwise(times)}
    is_even = len(others) > 2 and (steps == {1} or (len(steps) == 1 and len(times) > 4))
    is_in_order = numbers in (times * repeats, sorted(times * repeats))
    is_round = (times[0] == 0 or len(times) > 4) and _is_rounder(row, others)
    return is_in_order and (is_even or is_round)


def _is_rounder(row: Entry, others: list[Entry]) -> bool:
    return any(
        row.is_round(digits) and not any(other.is_round(digits) for other in others)
        for digits in (0, 1)
    )
