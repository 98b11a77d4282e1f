"""Is `gene 0 15 30` a header or a gene? The name decides where it can, and then the numbers."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

from kmeans.formats.reading import words
from kmeans.formats.reading.numbers import NumberStyle, is_numeric, is_text


class Row(NamedTuple):
    first_cell: str
    measured: list[str]  # its cells in the columns of numbers

    def numbers(self) -> list[float]:
        cells = (cell.replace(",", ".") for cell in self.measured if is_numeric(cell))
        return [NumberStyle().parse(cell) or 0.0 for cell in cells]

    def is_whole(self) -> bool:
        return all(number.is_integer() for number in self.numbers())

    def is_round(self) -> bool:
        return all(round(number, 1) == number for number in self.numbers())


def is_header(row: Row, others: list[Row]) -> bool | None:
    """True for a header, False for a gene, and None where either is plausible."""
    name, numbers = row.first_cell, row.numbers()
    shapes = {words.shape(other.first_cell) for other in others}
    has_names = any(is_text(other.first_cell) for other in others)
    varied = len(numbers) == len(row.measured) and len(set(numbers)) > 1
    in_order = all(a <= b for a, b in pairwise(numbers))
    rising = varied and in_order
    could_be_headings = in_order or row.is_whole() or len(set(numbers)) < len(numbers)
    alone_in_being_whole = varied and row.is_whole() and not any(map(Row.is_whole, others))

    if words.is_corner(name) and (name or "" not in shapes):
        return could_be_headings or None
    if not has_names and is_text(name):  # a word above a column of numeric ids
        return rising or alone_in_being_whole or None
    if not has_names:
        if alone_in_being_whole and name == "0" and numbers == list(range(1, len(numbers) + 1)):
            return True  # what pandas writes for unnamed columns
        return None if alone_in_being_whole and rising and name.isdecimal() else False
    if name.startswith("#") and words.shape(name) not in shapes and rising:
        return True
    if not is_text(name) or any(map(str.isdigit, name)):
        return False
    largest = max((abs(number) for other in others for number in other.numbers()), default=0)
    towers = max(numbers, default=0) > 2 * largest
    like_times = rising and row.is_round() and len(numbers) > 2 and numbers[0] >= 0
    if words.shape(name) in shapes:
        doubtful = like_times and towers and not any(map(Row.is_round, others))
    else:
        alone_in_being_round = like_times and (
            alone_in_being_whole or not any(map(Row.is_round, others))
        )
        doubtful = alone_in_being_round or (towers and (like_times or alone_in_being_whole))
    return None if doubtful else False
