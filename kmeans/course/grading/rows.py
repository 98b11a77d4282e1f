"""A student's row of marks: from the code's points and whatever was typed, to a total."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from kmeans.course.grading.rubric import Rubric, number_in, tidy
from kmeans.course.grading.students import Student

Cells = dict[str, str]
Value = float | str  # text is what was typed in place of a number; a blank is undecided

SUMS = ("score", "days-late", "late-penalty", "total")
COMMENT_HEADINGS = re.compile(r"(?i)[ck]omm?ent|feedback|remar[kq]")


@dataclass(eq=False)
class Row:
    student: Student
    cells: Cells = field(default_factory=dict)  # of the instructor's own columns
    typed: Cells = field(default_factory=dict)  # what was typed over computed marks
    is_leftover: bool = False
    values: dict[str, Value] = field(default_factory=dict)  # every mark, by column
    computed: dict[str, Value] = field(default_factory=dict)  # before any was typed over
    problems: list[str] = field(default_factory=list)  # any keeps the total from going out
    is_unmarked: bool = False
    flags: list[str] = field(default_factory=list)

    @property
    def final_total(self) -> Value:
        """The total that may go out; blank while there is none."""
        return "" if self.problems or self.is_unmarked else self.values["total"]

    @property
    def comments(self) -> list[str]:
        return [text for name, text in self.cells.items() if text and COMMENT_HEADINGS.search(name)]

    def settle(self, name: str, computed: Value) -> Value:
        """Record a computed mark, and return the one that counts."""
        self.computed[name] = computed if isinstance(computed, str) else tidy(round(computed, 2))
        self.values[name] = (
            as_value(self.typed[name]) if name in self.typed else self.computed[name]
        )
        return self.values[name]


def marking_has_begun(rows: Sequence[Row], rubric: Rubric) -> bool:
    return any(row.cells[name] for row in rows for name in rubric.written)


def maximum(rows: Sequence[Row], rubric: Rubric) -> float:
    """What the totals are out of. Written answers count once any of them has a mark."""
    return rubric.max_total if marking_has_begun(rows, rubric) else rubric.max_score


def add_up(rows: Sequence[Row], rubric: Rubric) -> None:
    """Fill in each row's values, total and flags."""
    has_begun = marking_has_begun(rows, rubric)
    teams = sharing_work(rows)
    for team in teams:
        for row in team:
            _add_up_row(row, _hand_marks(row, team, rubric), rubric, has_begun)
    for team in teams:
        for row in team if len({row.values["total"] for row in team}) > 1 else ():
            row.flags.append("the total differs from the partner's")


def sharing_work(rows: Sequence[Row]) -> list[list[Row]]:
    """The rows of each pair or group together, and the others alone."""
    teams: dict[int, list[Row]] = {}
    for row in rows:
        teams.setdefault(id(row.student.graded or row), []).append(row)
    return list(teams.values())


def _hand_marks(row: Row, team: Sequence[Row], rubric: Rubric) -> Cells:
    """A pair is marked once, so an empty cell takes the partner's mark."""
    marks = {name: row.cells[name] for name in rubric.by_hand}
    for name in rubric.hand_maxima:
        marks[name] = marks[name] or next((r.cells[name] for r in team if r.cells[name]), "")
    return marks


def _add_up_row(row: Row, hand_marks: Cells, rubric: Rubric, has_begun: bool) -> None:
    total, ranges = _computed_total(row, hand_marks, rubric), _ranges(rubric, row.typed)
    if "total" not in row.typed:
        if row.student.doubt and row.typed.keys().isdisjoint([*rubric.parts, "score"]):
            row.problems.append(row.student.doubt)
        is_empty = not all(hand_marks[name] for name in rubric.written)
        row.is_unmarked = has_begun and is_empty and row.student.has_code
        row.problems += _out_of_range({**hand_marks, **row.typed}, ranges)
        if total == "" and not row.problems:
            row.problems.append("a mark is not a number")
    elif "total" in ranges and number_in(row.typed["total"]) is not None:
        # A typed total settles everything else, and may be in words.
        row.problems += _out_of_range(row.typed, {"total": ranges["total"]})
    row.settle("total", "" if row.problems or row.is_unmarked else total)
    row.flags = _flags(row)


def _computed_total(row: Row, hand_marks: Cells, rubric: Rubric) -> Value:
    """The code's points and the marks by hand, less any penalty. Each step is kept in the row."""
    student = row.student
    points = student.graded.score.points if student.graded else {}
    parts = [row.settle(name, points.get(name, 0.0)) for name in rubric.parts]
    score = row.settle("score", total_of(parts))
    row.values |= {name: as_value(text) for name, text in hand_marks.items()}
    # Where a column has no maximum, words are a comment. 7/10 is a mark that we cannot add.
    marks = [row.values[name] for name, text in hand_marks.items() if re.search(r"\d", text)]
    earned, days = total_of([score, *marks]), row.settle("days-late", student.days_late)
    if isinstance(earned, str) or isinstance(days, str):
        penalty = row.settle("late-penalty", "")
    else:
        penalty = row.settle("late-penalty", min(rubric.deduction(days), max(earned, 0)))
    return "" if isinstance(penalty, str) else total_of([earned, -abs(penalty)])


def _ranges(rubric: Rubric, typed: Collection[str]) -> dict[str, float]:
    """The most that each typed mark can be. It is unknown beside a column without a maximum."""
    ranges = dict(rubric.hand_maxima)
    if not rubric.unbounded:
        most = rubric.max_total + sum(rubric.extra_credit.values())
        computed = {**rubric.points, "score": rubric.max_score, "total": most}
        ranges |= {name: computed[name] for name in typed if name in computed}
    return ranges


def _out_of_range(marks: Mapping[str, str], ranges: Mapping[str, float]) -> list[str]:
    return [
        f"{name} is {marks[name]}, but must be a number from 0 to {most}"
        for name, most in ranges.items()
        if marks[name] and ((number := number_in(marks[name])) is None or not 0 <= number <= most)
    ]


def _flags(row: Row) -> list[str]:
    student = row.student
    return [
        *(f"no total yet: {problem}" for problem in row.problems),
        *(["written answers not marked yet"] if row.is_unmarked else []),
        *student.copying,
        *student.notes,
        *student.flags,
        *(student.graded.score.remarks if student.graded else []),
        *(
            f"{name} typed by hand: {row.values[name]} (computed: {row.computed[name]})"
            for name in row.typed
        ),
    ]


def as_value(cell: str) -> Value:
    number = number_in(cell)
    return cell if number is None else number


def total_of(values: Sequence[Value]) -> Value:
    """The sum, or a blank if any is not a number."""
    numbers = [value for value in values if not isinstance(value, str)]
    return tidy(sum(numbers)) if len(numbers) == len(values) else ""
