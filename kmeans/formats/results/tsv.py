"""Result tables, safe to open in a spreadsheet."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Sequence

import numpy as np

_FORMULA_START = re.compile(r"['\s]*[-+=@]")
# Signs alone, and a number with or without a unit, which no spreadsheet takes for a formula.
_PLAIN = r"[-+/]+|[-+]\.?\d[\d.,]*(?:[eE][-+]?\d+|%| ?°?(?![eE]\d)[^\W\d][\w .-]*)?"
_FLOATS = (float, np.floating)


def as_text(cell: str) -> str:
    """A spreadsheet runs a cell that is a formula; an apostrophe keeps it text.

    >>> as_text("=SUM(A1)"), as_text("-2+3"), as_text("YAL001C"), as_text("-30min")
    ("'=SUM(A1)", "'-2+3", 'YAL001C', '-30min')
    """
    return "'" + cell if _FORMULA_START.match(cell) and not re.fullmatch(_PLAIN, cell) else cell


def from_text(cell: str) -> str:
    """The inverse of `as_text`."""
    return cell[1:] if cell[:1] == "'" and _FORMULA_START.match(cell) else cell


def format_tsv(
    header: Sequence[str], rows: Iterable[Iterable[object]], digits: str = ".10g"
) -> str:
    """Text stays text. `digits` is the format of floats; "" keeps every digit."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerow(map(as_text, header))
    for row in rows:
        writer.writerow(
            [format(cell, digits) if isinstance(cell, _FLOATS) else _safe(cell) for cell in row]
        )
    return text.getvalue()


def _safe(cell: object) -> object:
    return as_text(cell) if isinstance(cell, str) else cell
