"""The file of marks and comments that answers.html saves."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from kmeans.course.grading.attempts import History
from kmeans.course.grading.rows import Row, as_value
from kmeans.provided.errors import InputError
from kmeans.provided.text import read_text


class Edit(NamedTuple):
    login: str
    column: str
    was: str  # what the page showed before
    text: str
    time: float


def read_edits(path: str | Path) -> list[Edit]:
    try:
        edits = [Edit(**each) for each in json.loads(read_text(path))["edits"]]
        return [edit._replace(text=edit.text.strip(), time=float(edit.time)) for edit in edits]
    except (AttributeError, KeyError, TypeError, ValueError):
        raise InputError(f"{path} is not a file of marks; save one from answers.html") from None


def apply_edits(edits: Sequence[Edit], rows: Sequence[Row], history: History) -> list[str]:
    """Put new edits into the rows' cells. Returns a warning for each that could not go in.

    An edit is applied once, so a mark that is later changed in grades.csv stays changed.
    """
    # Work that had no owner when it was marked went by its own name.
    row_of = {attempt.work.name: row for row in rows for attempt in row.student.attempts}
    row_of |= {row.student.login: row for row in rows if not row.is_leftover}
    warnings = []
    for login, column, was, text, time in sorted(edits, key=lambda edit: edit.time):
        last_time, last_text = history.imported.get(login, {}).get(column, (0, was))
        if time <= last_time:
            continue
        if login not in row_of or column not in row_of[login].cells:
            warnings.append(f"grades.csv has no place for {login}'s {column} of {text!r}")
            continue
        cell = row_of[login].cells[column]
        if not cell or as_value(cell) in map(as_value, (was, last_text, text)):
            if cell and as_value(cell) not in map(as_value, (was, text)):
                warnings.append(f"{login}'s {column} was marked twice: {text!r} replaces {cell!r}")
            row_of[login].cells[column] = text
        else:
            warnings.append(f"{login}'s {column} stays {cell!r} as in grades.csv, and not {text!r}")
        history.imported.setdefault(login, {})[column] = time, text
    return warnings
