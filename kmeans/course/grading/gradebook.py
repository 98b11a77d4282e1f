"""grades.csv: a row for each student, which keeps whatever was typed into it.

Each row's last cell records what was computed, so that a mark typed over a computed one can be
told from it after any amount of sorting, copying and saving. Then come the row's submissions,
and NAME=MARK for each TODO of a lab. It is percent-encoded, since a spreadsheet may
change the other cells' 001 to 1 or Ł to ?.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from kmeans.course.checks.identity import login_key
from kmeans.course.checks.tasks import TASKS
from kmeans.course.grading.roster import Person, Roster
from kmeans.course.grading.rows import (
    COMMENT_HEADINGS,
    SUMS,
    Cells,
    Row,
    Value,
    as_value,
    total_of,
)
from kmeans.course.grading.rubric import HAND_IN, OTHER_COLUMNS, Rubric, number_in
from kmeans.course.grading.sheets import format_sheet, read_sheet, spelling
from kmeans.course.grading.students import Student
from kmeans.formats.results.tsv import as_text, from_text
from kmeans.provided.errors import InputError

RECORD = "as-computed"
_COMPUTED = (*TASKS, *HAND_IN, *SUMS)
_RECORDED = (*_COMPUTED, "login")
_TYPED = "?"  # recorded in place of a value that was typed over, so that it stays typed
# Not what a spreadsheet makes of a login: a number, a date such as Jan-05, or garbled accents.
_PLAUSIBLE_LOGIN = re.compile(r"(?=.*[a-z])(?!.*(\d-|-\d))[a-z\d_.-]+")


class SavedRow(NamedTuple):
    """A row as the last run computed it, before anything was typed over."""

    person: Person
    submissions: list[str]
    points: dict[str, float]
    days_late: float
    total: Value


class Gradebook:
    """What an earlier grades.csv holds, if there is one."""

    def __init__(self, path: Path, rubric: Rubric) -> None:
        self._rubric, self._rows, self._delimiter = rubric, list[Cells](), ","
        self.columns = list(rubric.by_hand)  # the instructor's own
        if path.exists():
            self._read(path)
        if not any(map(COMMENT_HEADINGS.search, self.columns)):
            self.columns.append("comments")

    def _read(self, path: Path) -> None:
        header, rows, self._delimiter = read_sheet(path, "login".__eq__)
        if rows and not header:
            raise InputError(f"{path} has no 'login' column, so its marks cannot be kept; move it")
        known = {
            spelling(name): name for name in (*OTHER_COLUMNS, *self._rubric.parts, *self.columns)
        }
        names: list[str] = []
        for number, heading in enumerate(map(from_text, header)):
            name = known.get(spelling(heading), heading)
            names.append(name if name and name not in names else f"{name or 'column'} {number + 1}")
            if names[-1] not in known.values() and (heading or any(row[number] for row in rows)):
                self.columns.append(names[-1])
        self._rows = [dict(zip(names, map(from_text, row))) for row in rows]

    @property
    def comment_column(self) -> str:
        return next(filter(COMMENT_HEADINGS.search, self.columns))

    @property
    def private_columns(self) -> list[str]:
        """Those that are kept, but neither count nor reach students."""
        others = [name for name in self.columns if name not in self._rubric.by_hand]
        return [name for name in others if not COMMENT_HEADINGS.search(name)]

    def saved_rows(self) -> Iterator[SavedRow]:
        for cells in self._rows:
            computed = cells | {k: value for k, value in _record(cells).items() if value != _TYPED}
            yield SavedRow(
                Person(computed["login"], cells.get("name", "")),
                list(filter(None, _submissions(cells))),
                {name: number_in(computed.get(name, "")) or 0 for name in self._rubric.parts},
                number_in(computed.get("days-late", "")) or 0,
                as_value(computed.get("total", "")),
            )

    def typed_logins(self, roster: Roster) -> dict[str, str]:
        """By submission. A spreadsheet's own changes, such as 007 to 7, are not among them."""
        listed = {person.login.lower() for person in roster.people}
        typed: dict[str, str] = {}
        for cells in self._rows:
            login = login_key(cells["login"])
            is_plausible = login in listed or _PLAUSIBLE_LOGIN.fullmatch(login)
            if is_plausible and login != login_key(_record(cells).get("login", login)):
                typed |= dict.fromkeys(_submissions(cells), login)
        return typed

    def rows_for(self, students: Sequence[Student]) -> list[Row]:
        """What was typed follows its login, or else its submission. None is ever dropped."""
        by_login = {student.login.lower(): student for student in students}
        by_submission = {a.work.name: s for s in students for a in s.attempts}
        rows = {student: Row(student, dict.fromkeys(self.columns, "")) for student in students}
        leftovers = []
        for cells in self._rows:
            logins = (cells["login"], _record(cells).get("login", ""))
            by_own_login = [by_login.get(login.lower()) for login in logins]
            owner = next(
                filter(None, [*by_own_login, *map(by_submission.get, _submissions(cells))]), None
            )
            student = owner or Student(Person(cells["login"], cells.get("name", "")))
            own_cells = {name: cells.get(name, "") for name in self.columns}
            row = Row(student, own_cells, self._typed_over(cells, student))
            if not _has_typing(row):
                continue
            if owner and not _has_typing(rows[owner]):
                rows[owner] = row
                continue
            row.student = Student(Person(cells["login"], cells.get("name", "")))
            row.student.flags.append(
                "kept for its marks by hand; no submission belongs to this row"
            )
            row.is_leftover = True
            leftovers.append(row)
        return [*rows.values(), *leftovers]

    def _typed_over(self, cells: Cells, student: Student) -> Cells:
        """The marks that were typed over computed ones. Clearing one gives it back."""
        if record := _record(cells):
            filled = [
                name for name in (*self._rubric.parts, *SUMS) if cells.get(name) and name in record
            ]
            names = [name for name in filled if as_value(cells[name]) != as_value(record[name])]
        else:
            points = student.graded.score.points if student.graded else {}
            points = dict.fromkeys(self._rubric.parts, 0.0) | points
            names = _inconsistent(cells, points, self._rubric)
        return {name: cells[name] for name in names}

    def format(self, rows: Sequence[Row], typed_logins: Mapping[str, str]) -> bytes:
        """With the byte order mark that makes Excel read UTF-8, and as it was last saved."""
        marks = [*self._rubric.parts, "score", *self.columns, "days-late", "late-penalty", "total"]
        lines: list[list[Value]] = [["login", "name", "submission", *marks, "flags", RECORD]]
        for row in rows:
            student = row.student
            own_marks = {name: as_value(row.cells[name]) for name in self._rubric.by_hand}
            values = {**row.cells, **row.values, **own_marks}
            who = [student.login, student.person.name, student.own.work.name if student.own else ""]
            flags, record = "; ".join(row.flags), _format_record(row, typed_logins)
            lines.append([*who, *(values[name] for name in marks), flags, record])
        text = format_sheet(([*map(self._cell, line)] for line in lines), self._delimiter)
        return text.encode("utf-8-sig", "replace")

    def _cell(self, value: Value) -> str:
        if isinstance(value, str):
            return as_text(value)
        return str(value).replace(".", "," if self._delimiter == ";" else ".")


def _has_typing(row: Row) -> bool:
    return bool(row.typed) or any(row.cells.values())


def _format_record(row: Row, typed_logins: Mapping[str, str]) -> str:
    student = row.student
    assigned = [each.work.name for each in student.attempts if each.work.name in typed_logins]
    submissions = assigned or [student.own.work.name if student.own else ""]
    marks = {name: _TYPED if name in row.typed else mark for name, mark in row.computed.items()}
    fields = [
        *(marks.pop(name, "") for name in _COMPUTED),
        _TYPED if assigned else student.login,
        *submissions,
    ]
    quoted = [quote(str(each), " /?", errors="replace") for each in fields]
    return "|".join(quoted + [f"{name}={mark}" for name, mark in marks.items()])


def _record(cells: Cells) -> Cells:
    values = cells.get(RECORD, "").split("|")
    if len(values) < len(_RECORDED):
        return {}
    labs = dict(each.split("=", 1) for each in values if "=" in each)
    return labs | dict(zip(_RECORDED, map(unquote, values)))


def _submissions(cells: Cells) -> list[str]:
    recorded = cells.get(RECORD, "").split("|")[len(_RECORDED) :]
    return [unquote(each) for each in recorded if "=" not in each] or [cells.get("submission", "")]


def _inconsistent(cells: Cells, points: Mapping[str, float], rubric: Rubric) -> list[str]:
    """In a row without its record, the marks that were typed show by not adding up."""
    values = {name: as_value(cell) for name, cell in cells.items() if cell}
    parts = total_of([values.get(name, points[name]) for name in rubric.parts])
    typed = []
    if values.get("score", parts) != parts:
        typed = [name for name in rubric.parts if values.get(name, points[name]) != points[name]]
        typed = typed or ["score"]
    return [*typed, "total"] if _is_total_typed(values, parts, rubric) else typed


def _is_total_typed(values: Mapping[str, Value], parts: Value, rubric: Rubric) -> bool:
    """The total may have been worked out before any of the marks by hand were typed."""
    marks = [values[name] for name in rubric.by_hand[:10] if name in values]
    subsets = [each for n in range(len(marks) + 1) for each in combinations(marks, n)]
    penalty = -(number_in(str(values.get("late-penalty", ""))) or 0)
    scores = (parts, values.get("score", parts))
    totals = [total_of([score, penalty, *each]) for score in scores for each in subsets]
    return values.get("total", totals[0]) not in totals
