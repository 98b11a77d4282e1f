"""How numbers and missing values are written in a cell."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kmeans.provided.errors import InputError

MISSING = frozenset(["", "na", "nan", "-nan", "null", "n/a", "<na>", "none", "filtered"])
_SPREADSHEET_ERROR = r"#(n/[abd]|nv|n\.?[abd]\.?|[^ ]+[!?])|err:\d+"  # in several languages
_MINUS_SIGNS = "\u2212\u2013"
_PLAIN = re.compile(r"[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|inf(?:inity)?)", re.I | re.A)
# Any style of number, and near misses such as `<0.01` and `1.5%`, which must be errors, not text.
_ANY_STYLE = re.compile(
    rf"[<>]?[-+{_MINUS_SIGNS}]?(?:(?:(?:[1-9]\d{{0,2}}(?:[.,'\xa0\u202f]\d{{3}})+|\d+)(?:[.,]\d+|\.)?"
    rf"|[.,]\d+)(?:e[-+{_MINUS_SIGNS}]?\d+)?|inf(?:inity)?)[%*]?",
    re.I,
)
_ALL_PLAIN = re.compile(r"(?:-?[0-9]+(?:\.[0-9]+)?\n)*")
_MAYBE_GROUPED = re.compile(r"\D?[1-9]\d{0,2}[.,]\d{3}")
_GROUPS = r"[-+]?[1-9]\d{0,2}(?:[%s]\d{3})+(?:[%s]\d*)?"


def is_missing(cell: str) -> bool:
    cell = cell.lower()
    is_error = cell.startswith(("#", "err:")) and re.fullmatch(_SPREADSHEET_ERROR, cell)
    return cell in MISSING or bool(is_error)


def is_numeric(cell: str) -> bool:
    return _ANY_STYLE.fullmatch(cell) is not None


def is_text(cell: str) -> bool:
    return not is_numeric(cell) and not is_missing(cell)


def tally(cells: Sequence[str]) -> tuple[int, int]:
    """How many cells are numbers, and how many are text."""
    if _ALL_PLAIN.fullmatch("\n".join([*cells, ""])):  # the usual case, in one call
        return len(cells), 0
    numbers = sum(map(is_numeric, cells))
    return numbers, len(cells) - numbers - sum(map(is_missing, cells))


def holds_text(cells: Sequence[str]) -> bool:
    """Whether a column is of text. Each word counts once, so a sample full of ND is not."""
    numbers, _ = tally(cells)
    return numbers < len(cells) and len(set(filter(is_text, cells))) > numbers


def rough_value(cell: str) -> float:
    """A cell's number under either decimal mark, or NaN. Only the whole file settles the mark."""
    value = NumberStyle().parse(cell.replace(",", "."))
    return math.nan if value is None else value


def cell_text(value: object) -> str:
    """A workbook's or a DataFrame's cell, as a text file would have it."""
    if isinstance(value, float):
        return "" if math.isnan(value) else str(value).removesuffix(".0")
    text = str(value).strip()
    return "" if value is None or text == "<NA>" else text


def quoted(cell: str) -> str:
    """A cell for a message."""
    return repr(cell if len(cell) <= 40 else cell[:37] + "...")


class NumberStyle(NamedTuple):
    mark: str = "."  # between the whole part and the fraction
    grouped: bool = False  # whether the other mark is known to separate thousands

    def parse(self, cell: str) -> float | None:
        """The cell's number, NaN if it is missing, and None if it is neither."""
        if is_missing(cell):
            return math.nan
        for sign in _MINUS_SIGNS:
            cell = cell.replace(sign, "-")
        if not _PLAIN.fullmatch(cell) or self.mark == ",":
            other = "," if self.mark == "." else "."
            spacers = " '\xa0\u202f" + (other if self.grouped else "")
            if re.fullmatch(_GROUPS % (spacers, self.mark), cell):
                cell = re.sub(f"[{spacers}]", "", cell)
            cell = cell.replace(other, "?").replace(",", ".")
        return float(cell) if _PLAIN.fullmatch(cell) else None


def find_style(
    cells: Iterable[str], delimiter: str, decimal: str | None, where: str
) -> NumberStyle:
    """The style that most of these cells show. 1,234 alone shows none, and is never guessed at."""
    if decimal is not None:
        if decimal not in ("point", "comma"):
            raise InputError(f"`decimal` is {decimal!r}; use point or comma")
        return NumberStyle("." if decimal == "point" else ",", grouped=True)
    votes, grouped, doubtful = {".": 0, ",": 0}, False, {}
    whole_digits = {0}
    for cell in cells:
        last = max(cell.rfind("."), cell.rfind(","))
        if last < 0:
            whole_digits.add(len(cell) if cell.isdecimal() else 0)
        elif _MAYBE_GROUPED.fullmatch(cell):
            doubtful[cell[last]] = cell
        elif is_numeric(cell):
            repeated = cell.count(cell[last]) > 1
            votes[{".": ",", ",": "."}[cell[last]] if repeated else cell[last]] += 1
            grouped |= cell.count(".") + cell.count(",") > 1
            if abs(votes["."] - votes[","]) > 100:
                break
    if any(votes.values()):
        return NumberStyle(max(votes, key=votes.__getitem__), grouped)
    return _style_in_doubt(doubtful, max(whole_digits), delimiter, where)


def _style_in_doubt(
    doubtful: dict[str, str], whole_digits: int, delimiter: str, where: str
) -> NumberStyle:
    """`doubtful` has an example such as 1,234 for each mark, and no other cell has a mark."""
    usual = "," if delimiter == ";" else "."
    if len(doubtful) != 1:
        return NumberStyle(usual)
    ((mark, example),) = doubtful.items()
    # Whole hundreds beside nothing but 1.234 are what counts with separators look like.
    may_be_counts = whole_digits == 3 and delimiter != ","
    if may_be_counts or (mark == "," and usual == "."):
        raise InputError(
            f"{where}: {example!r} may be a fraction, or thousands; say which is "
            'the decimal mark with `decimal="point"` or `decimal="comma"`'
        )
    return NumberStyle(mark)
