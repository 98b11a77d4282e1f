"""Result tables, safe to open in a spreadsheet."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Sequence

import numpy as np


def as_text(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula; an apostrophe keeps it text.

    >>> as_text("=SUM(A1)"), as_text("YAL001C"), as_text("-15")
    ("'=SUM(A1)", 'YAL001C', '-15')
    """
    is_negative_number = cell[:1] == "-" and cell[1:].replace(".", "", 1).isdecimal()
    runs = cell.lstrip().startswith(("=", "+", "-", "@")) and not is_negative_number
    return "'" + cell if runs else cell


def format_tsv(header: Sequence[str], rows: Iterable[Iterable[object]], between: str = "\t") -> str:
    """Text stays text, and floats keep ten significant digits."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=between, lineterminator="\n")
    writer.writerow(map(as_text, header))
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str):
        return as_text(value)
    return f"{value:.10g}" if isinstance(value, float | np.floating) else value
