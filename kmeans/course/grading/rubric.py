"""The rubric: the points for each part, the hidden cases' seed, and the rules for late work."""

from __future__ import annotations

import configparser
import math
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from kmeans.course.checks.identity import login_key
from kmeans.course.checks.tasks import TASKS
from kmeans.course.grading.sheets import time_in
from kmeans.course.kit.labs import Lab
from kmeans.provided.errors import InputError
from kmeans.provided.text import read_text

HAND_IN = ("files", "names", "results")
ATTEMPTS = ("last on time", "last", "best")
# The columns of grades.csv that are neither tasks nor marks given by hand.
OTHER_COLUMNS: tuple[str, ...] = ("login", "name", "submission", "score", "total", "flags")
OTHER_COLUMNS += ("days-late", "late-penalty", "as-computed")
LAB_POINTS = 5  # for each TODO, and for each question
_POINTS = dict(zip(TASKS, (8, 8, 10, 6, 6, 5, 12, 4, 6, 15, 14, 6), strict=True))


class Penalty(NamedTuple):
    amount: float = 0
    is_percent: bool = False  # of the code's maximum
    is_daily: bool = False

    def __str__(self) -> str:
        return f"{self.amount}{'%' if self.is_percent else ''}{' a day' if self.is_daily else ''}"


class Rubric(NamedTuple):
    seed: int
    points: dict[str, float]  # for each TODO, and each part of the hand-in
    written: Mapping[str, float] = {"observations": 10}  # columns by hand, with their maxima
    extra_credit: Mapping[str, float] = {"extra-credit": 10}  # likewise, but on top of the maximum
    unbounded: tuple[str, ...] = ()  # columns by hand that have no maximum, as in format 1
    scale: Mapping[str, float] = {}  # the least share that earns each word of a Moodle scale
    partial_credit: float = 0.5  # the share of its points for a TODO with only minor faults
    time_limit: float = 10  # minutes, as set in Gradescope
    due: datetime | None = None
    penalty: Penalty = Penalty()
    attempt: str = ATTEMPTS[0]
    extensions: Mapping[str, datetime] = {}  # due dates by login

    @property
    def lab_todos(self) -> list[str]:
        return [name for name in self.points if name not in (*TASKS, *HAND_IN)]

    @property
    def parts(self) -> tuple[str, ...]:
        """All that earns the code its points, in the order of grades.csv."""
        return tuple(name for name in (*TASKS, *self.lab_todos, *HAND_IN) if name in self.points)

    @property
    def has_only_labs(self) -> bool:
        return self.points.keys().isdisjoint(TASKS)

    @property
    def max_score(self) -> float:
        """The most that the code can earn."""
        return tidy(sum(self.points.values()))

    @property
    def max_total(self) -> float:
        return tidy(self.max_score + sum(self.written.values()))

    @property
    def hand_maxima(self) -> dict[str, float]:
        return {**self.written, **self.extra_credit}

    @property
    def by_hand(self) -> tuple[str, ...]:
        """Every column of grades.csv that is marked by hand, and added to the total."""
        return (*self.hand_maxima, *self.unbounded)

    def deduction(self, days_late: float) -> float:
        """The points that lateness costs."""
        amount, is_percent, is_daily = self.penalty
        points = amount * self.max_score / 100 if is_percent else amount
        return tidy(points * (days_late if is_daily else min(days_late, 1)))


def tidy(points: float) -> float:
    """Points as people write them: 8 rather than 8.0, and 0.3 for 0.1 + 0.2."""
    points = round(points, 6)
    return int(points) if points == int(points) else points


def number_in(text: str) -> float | None:
    """Points as typed, with a decimal point or comma."""
    try:
        number = float(unicodedata.normalize("NFKC", text).replace(",", ".").replace("\u2212", "-"))
    except ValueError:
        return None
    return tidy(number) if math.isfinite(number) else None


def load_rubric(path: str | Path | None, seed: int | None = None) -> Rubric:
    """The file's rubric, or the usual one. Without a seed from either side, a new one is drawn."""
    rubric = Rubric(int.from_bytes(os.urandom(6), "big"), {**_POINTS, **dict.fromkeys(HAND_IN, 0)})
    if path is not None:
        rubric = _parse(read_text(path), str(path), rubric)
    return rubric if seed is None else rubric._replace(seed=seed)


def format_rubric(rubric: Rubric) -> str:
    """The text of a rubric file, with a comment on each setting."""

    def lines(values: Mapping[str, object]) -> str:
        return "".join(f"{key} = {value}\n" for key, value in values.items())

    unbounded = f"by hand = {', '.join(rubric.unbounded)}\n" if rubric.unbounded else ""
    scale = {word: f"{tidy(share * 100)}%" for word, share in rubric.scale.items()}
    labs = lines({todo: rubric.points[todo] for todo in rubric.lab_todos})
    code = labs and f"[labs]\n{labs}\n"
    if not rubric.has_only_labs:
        code = f"""\
[todos]
{lines({task: rubric.points[task] for task in TASKS})}
{code}# Faults in the hand-in are always reported, and cost marks only if you give points here.
# files: all are there. names: names and logins head each source file.
# results: the listings and JPGs are what the code produces (a share for each run).
[hand-in]
{lines({part: rubric.points[part] for part in HAND_IN})}
"""
    return f"""\
[rubric]
format = 2
# Draws the hidden cases. Keep it from students.
seed = {rubric.seed}
{unbounded}# What a TODO earns if its faults are all minor, such as ties. 0% is all or none.
partial credit = {tidy(rubric.partial_credit * 100)}%
# The autograder's timeout as you set it in Gradescope, in minutes.
time limit = {rubric.time_limit}

{code}\
# Columns to mark by hand, on answers.html or in grades.csv, each with its maximum. Once any has a
# mark they count in the total's maximum, and a total is final only when its own are marked.
[by hand]
{lines(rubric.written)}
# Likewise, but these may stay empty, and come on top of the maximum.
[extra credit]
{lines(rubric.extra_credit)}
# Only if Moodle grades on a scale: a line for each of its words, such as Pass = 50%
[scale]
{lines(scale)}
[late]
# Such as 2027-01-15 23:59. Add -05:00 or the like if the course is not in this computer's zone.
due = {rubric.due or ""}
# Points, or a percentage of the maximum, once or for each day begun: 5, 10%, or 10% a day.
penalty = {rubric.penalty}
# Which of a student's attempts counts: {", ".join(ATTEMPTS)} (after its penalty).
attempt = {rubric.attempt}

# A line for each student with a later due date: login = 2027-01-18 23:59
[extensions]
{lines(rubric.extensions)}"""


def _number(text: str, minimum: float = 0, maximum: float = 1e6) -> float | None:
    number = number_in(text)
    return number if number is not None and minimum <= number <= maximum else None


def _share(text: str) -> float | None:
    if not text.endswith("%"):
        return _number(text, 0, 1)
    percent = _number(text[:-1], 0, 100)
    return percent and percent / 100


def _names(text: str) -> tuple[str, ...]:
    names = (name.strip(" \"'") for name in re.split("[,;]", text))
    return tuple(dict.fromkeys(filter(None, names)))


def _penalty(text: str) -> Penalty | None:
    match = re.fullmatch(r"-?([\d.,]+) ?(?:(%)|points?)? ?((?:a|per|each|/) ?day)?", text)
    if match and (amount := _number(match[1])) is not None:
        return Penalty(amount, bool(match[2]), bool(match[3]))
    return None


# How to read a value, giving None for a bad one, and what a message says that it must be.
_Reader = tuple[Callable[[str], Any], str]
_DATE: _Reader = time_in, "a date such as 2027-01-15 23:59"
_MARK: _Reader = _number, "a number of points, 0 or more"
_SHARE: _Reader = _share, "a share such as 50%"
_KEYS: dict[str, dict[str, _Reader]] = {
    "rubric": {
        "format": (lambda text: _number(text, 1, 2), "1 or 2, which this release reads"),
        "seed": (lambda text: int(text[:99]) if text.isdecimal() else None, "a whole number"),
        "by hand": (_names, "names of columns"),
        "partial credit": _SHARE,
        "time limit": (lambda text: _number(re.sub(r" ?min\w*", "", text), 1), "minutes, from 1"),
    },
    "todos": dict.fromkeys(TASKS, _MARK),
    "hand-in": dict.fromkeys(HAND_IN, _MARK),
    "late": {
        "due": _DATE,
        "penalty": (_penalty, "such as 5, 10% or 10% a day"),
        "attempt": (lambda text: text if text in ATTEMPTS else None, " or ".join(ATTEMPTS)),
    },
}
# The sections whose keys are the instructor's own.
_OPEN_SECTIONS = {
    "labs": _MARK,
    "by hand": _MARK,
    "extra credit": _MARK,
    "scale": _SHARE,
    "extensions": _DATE,
}


def _parse(text: str, source: str, usual: Rubric) -> Rubric:
    given = _read_sections(text, source)
    if given["labs"] and not (given["todos"] or given["hand-in"]):
        usual = usual._replace(points={})
    elif absent := [task for task in TASKS if task not in given["todos"]]:
        raise InputError(f"{source}: [todos] lacks {', '.join(absent)}; give each points, even 0")
    # A rubric that does not mention partial credit gives none.
    settings = {"partial credit": 0, **given["rubric"], **given["late"]}
    maxima = given["by hand"] | given["extra credit"]
    is_first_format = settings.pop("format", 1) == 1 and not maxima
    unbounded = settings.pop("by hand", usual.by_hand if is_first_format else ())
    rubric = usual._replace(
        points=given["labs"] | usual.points | given["todos"] | given["hand-in"],
        written=given["by hand"],
        extra_credit=given["extra credit"],
        unbounded=tuple(name for name in unbounded if name not in maxima),
        scale=given["scale"],
        extensions={login_key(login): due for login, due in given["extensions"].items()},
        **{key.replace(" ", "_"): value for key, value in settings.items()},
    )
    _check_columns(
        [*usual.points, *given["labs"], *rubric.written, *rubric.extra_credit, *rubric.unbounded],
        source,
    )
    return rubric


def _check_columns(names: Sequence[str], source: str) -> None:
    for name, times in Counter([*OTHER_COLUMNS, *names]).items():
        if times > 1:
            raise InputError(f"{source}: grades.csv already has a column {name!r}; rename yours")


def with_labs(rubric: Rubric, labs: Sequence[Lab], only_labs: bool = False) -> Rubric:
    """A rubric that says nothing of labs gets the usual points for their TODOs and questions.

    With `only_labs`, it loses its points for the assignment.
    """
    if only_labs and not rubric.has_only_labs:
        if not rubric.lab_todos:  # so its columns by hand are for the assignment's readme
            rubric = rubric._replace(written={}, extra_credit={}, unbounded=())
        rubric = rubric._replace(points={todo: rubric.points[todo] for todo in rubric.lab_todos})
    elif rubric.has_only_labs and not only_labs:
        raise InputError("the rubric has no [todos]; give the kit that has only labs as `data`")
    todos = [todo for lab in labs for todo in lab.todo_ids]
    if strangers := [todo for todo in rubric.lab_todos if todo not in todos]:
        raise InputError(
            f"the rubric has points for {strangers[0]}, which is in no lab of this kit; "
            "give the kit that the class was handed as `data`"
        )
    if rubric.lab_todos or not labs:
        if absent := [todo for todo in todos if todo not in rubric.points]:
            raise InputError(f"the rubric's [labs] lacks {', '.join(absent)}; give each points")
        return rubric
    columns = [question.column for lab in labs for question in lab.questions]
    questions = dict.fromkeys(columns, LAB_POINTS)
    others = [name for name in rubric.by_hand if name not in questions]
    _check_columns([*rubric.points, *others, *todos, *columns], "a lab's TODO or question")
    points = rubric.points | dict.fromkeys(todos, LAB_POINTS)
    return rubric._replace(points=points, written={**questions, **rubric.written})


def _read_sections(text: str, source: str) -> dict[str, dict[str, Any]]:
    """Every section's values, checked. Those that are left empty are absent."""
    parser = configparser.ConfigParser(interpolation=None, inline_comment_prefixes=("#", ";"))
    try:
        parser.read_string("\n".join(map(str.strip, text.split("\n"))), source)
    except configparser.Error as error:
        raise InputError(f"{' '.join(error.message.split())}; fix the rubric") from None
    given: dict[str, dict[str, Any]] = {section: {} for section in [*_KEYS, *_OPEN_SECTIONS]}
    for heading in parser.sections():
        if (section := heading.strip().lower()) not in given:
            raise InputError(f"{source}: unknown section [{heading}]; use {', '.join(given)}")
        for key, typed in parser[heading].items():
            if not (reader := _OPEN_SECTIONS.get(section) or _KEYS[section].get(key)):
                known = ", ".join(_KEYS[section])
                raise InputError(f"{source}: [{heading}] has no {key!r}; use {known}")
            (read, form), value = reader, typed.strip("\"'")
            if value or key == "by hand":
                given[section][key] = read(" ".join(value.lower().split()))
                if given[section][key] is None:
                    raise InputError(f"{source}: {key} is {value!r}, but must be {form}")
    return given
