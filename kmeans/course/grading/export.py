"""Marks and feedback in the forms that the course systems take back."""

from __future__ import annotations

import html
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from kmeans.course.grading.archives import Files
from kmeans.course.grading.downloads import Upload
from kmeans.course.grading.roster import BLACKBOARD, CANVAS, CLASSROOMS, MOODLE, Roster
from kmeans.course.grading.rows import Row, Value, maximum
from kmeans.course.grading.rubric import Rubric, number_in, tidy
from kmeans.course.grading.sheets import format_sheet, spelling
from kmeans.formats.results.tsv import as_text
from kmeans.provided.errors import InputError, some

NEW_COLUMN = "k-means"
_ASSIGNMENT = {CANVAS: r".* \(\d+\)", BLACKBOARD: r".*\| ?\d+", MOODLE: "grade|bewertung"}
# The columns that go back beside the mark. Those of other assignments stay out, and so unchanged.
_RETURNED = {
    CANVAS: r"student|(last|first)name|(sis-\w+-|integration-)?id|root-account|section",
    BLACKBOARD: r"(last|first)-name|username|student-id|feedback-(to-learner|format)",
}
_COMMENTS = r"feedback-(comments|als-kommentar|to-learner)"
_CAN_CHANGE = "grade-can-be-changed|bewertung-kann-geändert-werden"

Line = dict[int, str]  # a roster's cells, by column


class UploadFile(NamedTuple):
    name: str
    content: bytes
    warnings: list[str]


def grade_column(roster: Roster, column: str | None, files: Files) -> str:
    """The heading under which the marks go back: one of the roster's, or a new one."""
    header = roster.sheet.header
    if column is None:
        named = _likely_columns(roster, files)
    else:
        named = [each for each in header if _title(each) == column]
        named = named or [each for each in header if column.lower() in each.lower()]
    if len(named) > 1:
        raise InputError(f"the marks could go to {some(named, 5)}; choose one with `column`")
    return named[0] if named else column or ("grade" if roster.system in CLASSROOMS else NEW_COLUMN)


def _title(heading: str) -> str:
    return re.sub(r" (\(\d+\)|\[Total Pts.*)$", "", heading)


def _likely_columns(roster: Roster, files: Files) -> list[str]:
    header, rows, _ = roster.sheet
    pattern = _ASSIGNMENT.get(roster.system, "grade")
    assignments = [each for each in header if re.fullmatch(pattern, each, re.IGNORECASE)]
    if roster.system not in (CANVAS, BLACKBOARD):
        return assignments

    def is_unmarked(heading: str) -> bool:
        return all(number_in(rows[p.row][header.index(heading)]) is None for p in roster.people)

    def names_the_files(heading: str) -> bool:
        return any(
            part.startswith(f"{_title(heading)}_") for path in files for part in path.parts[:2]
        )

    if roster.system == BLACKBOARD and (named := list(filter(names_the_files, assignments))):
        return named
    if named := [each for each in assignments if re.search(r"(?i)k.?means", each)]:
        return named
    # On weaker evidence, a column with marks is taken to be another assignment's.
    likely = [each for each in assignments if "cluster" in each.lower() or len(assignments) == 1]
    return list(filter(is_unmarked, likely))


def upload_file(roster: Roster, column: str, rows: Sequence[Row], rubric: Rubric) -> UploadFile:
    """The roster, with the final totals in `column`."""
    return _Upload(roster, column, rows, rubric).file()


class _Upload:
    def __init__(self, roster: Roster, column: str, rows: Sequence[Row], rubric: Rubric) -> None:
        self._system, self._column, self._rows, self._rubric = roster.system, column, rows, rubric
        header, cells, self._delimiter = roster.sheet
        self._header, *self._lines = (dict(enumerate(line)) for line in [header, *cells])
        self._warnings: list[str] = []
        self._concerned: dict[str, list[str]] = defaultdict(list)  # logins, by what is said of them
        if column not in header and self._system not in CLASSROOMS:
            self._warnings.append(
                f"{self._system} will make a new column {column!r}; `column` names one of yours"
            )
        self._target = header.index(column) if column in header else len(header)
        self._header[self._target] = column
        self._possible = [line for line in self._lines if line[0].lower() == "points possible"]
        scale = self._cell(self._lines[0], "scale|skala") if self._system == MOODLE else ""
        self._scale = [word.strip() for word in scale.split("\n")] if scale else []
        self._ours = maximum(rows, rubric)
        for line in self._possible:
            line.setdefault(self._target, str(self._ours))
        self._theirs = self._stated_maximum()
        self._factor = self._scaling_factor()

    def file(self) -> UploadFile:
        returned = [self._header, *self._possible]
        for row in self._rows:
            if row.student.person.row >= 0:
                returned.append(line := self._lines[row.student.person.row])
                self._fill(line, row)
        kept = sorted({*self._columns(_RETURNED.get(self._system, ".*")), self._target})
        table = [[line.get(column, "") for column in kept] for line in returned]
        warnings = self._warnings + [
            f"these {what}: {some(logins, 20)}" for what, logins in self._concerned.items()
        ]
        if self._system == BLACKBOARD and self._delimiter == "\t":
            return UploadFile("upload.xls", format_sheet(table, "\t").encode("utf-16"), warnings)
        encoding = "utf-8-sig" if self._system in (MOODLE, BLACKBOARD) else "utf-8"
        return UploadFile("upload.csv", format_sheet(table).encode(encoding), warnings)

    def _columns(self, pattern: str) -> list[int]:
        return [n for n, text in self._header.items() if re.fullmatch(pattern, spelling(text))]

    def _cell(self, line: Line, pattern: str) -> str:
        return next((line.get(column, "") for column in self._columns(pattern)), "")

    def _stated_maximum(self) -> float:
        stated = [line[self._target] for line in self._possible]
        stated += re.findall(r"\[Total Pts: ([\d.,]+)", self._column)
        stated.append(self._cell(self._lines[0], "maximum-grade|bestwertung"))
        return next(filter(None, map(number_in, stated)), self._ours)

    def _scaling_factor(self) -> float:
        """From our maximum to the system's, unless that may leave room for written answers."""
        ours, theirs = self._ours, self._theirs
        if theirs in (ours, self._rubric.max_total) or not ours:
            return 1
        if theirs > ours and any(
            row.cells[n] for row in self._rows for n in self._rubric.unbounded
        ):
            self._warnings.append(
                f"{self._system} marks this out of {theirs}, but totals are not scaled to that "
                "until the rubric gives each column by hand its maximum"
            )
            return 1
        self._warnings.append(
            f"{self._system} marks this out of {theirs}, so totals are scaled from {ours}"
        )
        return theirs / ours

    def _fill(self, line: Line, row: Row) -> None:
        login, present = row.student.login, line.get(self._target, "")
        if self._cell(line, _CAN_CHANGE).lower() in ("no", "nein"):
            self._concerned["have a grade that is locked in Moodle, and is left"].append(login)
            return
        # Someone who handed in nothing here may have been marked or excused there.
        is_marked_there = present and not (row.student.graded or row.final_total or row.typed)
        mark = (
            "" if row.final_total == "" or is_marked_there else self._mark(row.final_total, login)
        )
        if mark != "":
            if number_in(present) not in (None, mark):
                self._concerned[f"have another mark under {self._column!r} already"].append(login)
            line[self._target] = str(mark) if self._scale else as_text(str(mark))
        for column in self._columns(_COMMENTS)[:1] if row.comments else ():
            text = html.escape("\n".join(row.comments), quote=False).replace("\n", "<br>")
            # The student would see the apostrophe that keeps "- good" from being a formula.
            line[column] = text if as_text(text) == text else f"<p>{text}</p>"

    def _mark(self, total: Value, login: str) -> Value:
        """A total as the system can take it; blank if it cannot."""
        if self._scale:
            return self._word_of_scale(total, login)
        if isinstance(total, str):
            if self._system == MOODLE:
                self._concerned[f"get no mark, as Moodle cannot take {total!r}"].append(login)
            return "" if self._system == MOODLE else total
        mark = tidy(round(total * self._factor, 2))
        if 0 <= mark <= self._theirs:
            return mark
        if self._system != MOODLE:
            self._concerned[f"get a mark that is not from 0 to {self._theirs}"].append(login)
            return mark
        self._concerned[f"are cut to the 0 to {self._theirs} that Moodle takes"].append(login)
        return min(max(mark, 0), self._theirs)

    def _word_of_scale(self, total: Value, login: str) -> str:
        """Moodle takes only the scale's own words: one that was typed, or the rubric's for it."""
        wanted, least_shares = total, self._rubric.scale
        if not isinstance(total, str):
            reached = [w for w, share in least_shares.items() if total >= tidy(share * self._ours)]
            wanted = max(reached, key=least_shares.__getitem__, default="")
        word = next((each for each in self._scale if each.lower() == str(wanted).lower()), "")
        if not word:
            advice = f"give the rubric's [scale] the words {', '.join(self._scale)}"
            self._concerned[f"get no mark on Moodle's scale ({advice})"].append(login)
        return word


def feedback_name(upload: Upload) -> str:
    """The name under which the course system takes feedback on this upload, if it does."""
    sender = upload.sender
    if sender.system == MOODLE:
        return moodle_feedback_name(sender.label, sender.id)
    if sender.system != CANVAS:
        return ""
    # Canvas takes a file back only under a name that it gave, and shows it under that name.
    parts = {part for file in upload.submission.files.values() for part in file.origin.parts}
    sent = sorted(part for part in parts if re.search(rf"_{sender.id}_\d+_.", part))
    likeliest = (r"(?i)read.?me.*\.txt$", r"\.zip$", "")
    return next((each for kind in likeliest for each in sent if re.search(kind, each)), "")


def moodle_feedback_name(label: str, number: str) -> str:
    """`number` is a participant's or, where teams hand in, a group's."""
    label = re.sub(r"[_/\\]", " ", label).strip(" .") or "Participant"
    return f"{label}_{number}_assignsubmission_file_/feedback.txt"
