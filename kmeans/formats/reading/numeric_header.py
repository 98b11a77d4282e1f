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
    if words.shape(name) in shapes:
        return False
    if name.startswith("#") and rising:
        return True
    roundish = all(len(cell.replace(",", ".").partition(".")[2]) <= 1 for cell in row.measured)
    like_times = rising and roundish and len(numbers) > 2 and numbers[0] >= 0
    return None if alone_in_being_whole or like_times else False
