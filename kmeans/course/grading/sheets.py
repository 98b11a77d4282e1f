"""CSV files and dates, as course systems export them and as spreadsheets save them again."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from kmeans.provided.errors import InputError
from kmeans.provided.text import read_text

MAX_ROWS_ABOVE = 20  # the header
_MONTHS = "jan,feb,m[aä]r,apr,ma[yi],jun,jul,aug,sep,o[ck]t,nov,de[cz]"  # in English and German
_DAYS = (
    r"(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)",
    r"(\w+, )?(?P<day>\d\d?)\.? (?P<month>[^\W\d]+) (?P<year>\d{4})",
    r"(\w+, )?(?P<month>[^\W\d]+) (?P<day>\d\d?),? (?P<year>\d{4})",
)
_CLOCK = (
    r"(,?[ t](?P<clock>\d\d?:\d\d)(?P<seconds>:\d\d)? ?(?P<half>[ap]m)?)?"
    r" ?(?P<zone>z|utc|[+-]\d\d:?\d\d)?"
)


class Sheet(NamedTuple):
    header: list[str]  # empty if there is none
    rows: list[list[str]]  # all of one length
    delimiter: str = ","


def spelling(heading: str) -> str:
    """
    >>> spelling(" Extra_credit"), spelling("SIS Login ID")
    ('extra-credit', 'sis-login-id')
    """
    return re.sub(r"[\s_-]+", "-", unicodedata.normalize("NFKC", heading).strip().lower())


def read_sheet(path: str | Path, is_heading: Callable[[str], object]) -> Sheet:
    """The header is the first row that has a cell whose `spelling` passes `is_heading`."""

    def is_header(cells: Iterable[str]) -> bool:
        return any(is_heading(spelling(cell.strip('" '))) for cell in cells)

    text = with_accents(read_text(path))
    top = text.split("\n", MAX_ROWS_ABOVE)[:MAX_ROWS_ABOVE]
    heading_line = next((line for line in top if is_header(re.split("[,;\t]", line))), top[0])
    delimiter = max(",;\t", key=heading_line.count)
    rows = _rows(text, delimiter, path)
    first = next((n for n, row in enumerate(rows[:MAX_ROWS_ABOVE]) if is_header(row)), -1)
    width = max(map(len, rows[max(first, 0) :]), default=0)
    rows = [row + [""] * (width - len(row)) for row in rows]
    return Sheet(rows[first] if first >= 0 else [], rows[first + 1 :], delimiter)


def _rows(text: str, delimiter: str, path: str | Path) -> list[list[str]]:
    """Without empty rows, comments, and the line by which Excel is told the delimiter."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [[cell.strip() for cell in row] for row in reader]
    except csv.Error as error:
        raise InputError(f"{path}: {error}; save it again as CSV") from None
    return [row for row in rows if any(row) and not row[0].startswith(("sep=", "# "))]


def with_accents(text: str) -> str:
    r"""Excel's plain CSV is Windows-1252, whose accented letters are read as escapes.

    >>> with_accents(r"tr\xe8s")
    'très'
    """
    escape = re.compile(r"\\x([89a-f][0-9a-f])")
    return escape.sub(lambda match: bytes.fromhex(match[1]).decode("cp1252", "replace"), text)


def time_in(text: str) -> datetime | None:
    """A day or a minute lasts to its end. A date that could be read two ways is none.

    >>> print(time_in("Friday, 15 January 2027, 11:05 PM"), time_in("2027-01-15 23:05:00 UTC"))
    2027-01-15 23:05:59 2027-01-15 23:05:00+00:00
    """
    text = " ".join(text.lower().split())
    for match in filter(None, (re.fullmatch(day + _CLOCK, text) for day in _DAYS)):
        part = match.groupdict("")
        named = (
            n for n, start in enumerate(_MONTHS.split(","), 1) if re.match(start, part["month"])
        )
        day = f"{part['year']} {next(named, part['month'])} {part['day']}"
        clock = f"{part['clock'] or '23:59'}{part['seconds'] or ':59'}{part['half']}"
        zone = "+0000" if part["zone"].isalpha() else part["zone"]
        form = ("%I:%M:%S%p" if part["half"] else "%H:%M:%S") + ("%z" if zone else "")
        with suppress(ValueError):
            return datetime.strptime(f"{day} {clock}{zone}", f"%Y %m %d {form}")
    return None


def format_sheet(rows: Iterable[Sequence[object]], delimiter: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()
