"""summary.txt: first what needs the instructor, and then how the class did."""

from __future__ import annotations

import statistics
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

from kmeans.course.checks.attempts import printable
from kmeans.course.checks.mistakes import MISTAKES
from kmeans.course.checks.tasks import NOT_STARTED, PASSED, WRONG
from kmeans.course.grading.attempts import Attempt
from kmeans.course.grading.feedback import sections_text
from kmeans.course.grading.gradebook import Gradebook
from kmeans.course.grading.roster import CANVAS, MOODLE, Roster
from kmeans.course.grading.rows import Row, Value
from kmeans.course.grading.rubric import HAND_IN, Rubric, tidy
from kmeans.course.grading.scoring import Score
from kmeans.course.grading.students import MISSING, UNLISTED
from kmeans.provided.errors import some

WIDTH = 94
_MOODLE_SKIPS = (
    "Moodle skips a row whose grade or feedback was last modified after the worksheet was "
    "downloaded. After any upload, grade with a new worksheet, or tick 'Allow updating records "
    "that have been modified more recently in Moodle than in the spreadsheet'."
)
Sections = dict[str, Sequence[str]]


def changed_totals(rows: Sequence[Row], earlier: Mapping[str, Value]) -> list[str]:
    """A line for each student whose total is not what the last run gave."""

    def shown(total: Value) -> Value:
        return "none" if total == "" else total

    return [
        f"{row.student.login}: from {shown(before)} to {shown(row.final_total)}"
        for row in rows
        if (before := earlier.get(row.student.login, row.final_total)) != row.final_total
    ]


def class_warnings(
    rows: Sequence[Row],
    rubric: Rubric,
    kept: Sequence[Attempt],
    unowned: Sequence[str],
    book: Gradebook,
) -> list[str]:
    """What the command prints too. `kept` are the attempts that only earlier runs were given."""

    def logins(applies: Callable[[Row], object]) -> list[str]:
        return [row.student.login for row in rows if applies(row)]

    present = {row.student.login.lower() for row in rows}
    unchecked = [name for name in rubric.unbounded if any(row.cells[name] for row in rows)]
    lists = {
        "may have copied": logins(lambda row: row.student.copying),
        "have no total yet": logins(lambda row: row.problems),
        "have written answers left to mark": logins(lambda row: row.is_unmarked),
        "belong to no student, and are not graded": unowned,
        "handed in nothing": logins(lambda row: MISSING in row.student.notes),
        "are not on the roster": logins(lambda row: UNLISTED in row.student.flags),
        "were not in this download, and keep their marks": sorted(each.work.name for each in kept),
        "have marks typed over computed ones": logins(lambda row: row.typed),
        "have no time to judge lateness by": logins(_is_untimed) if rubric.due else [],
        "have an extension, but no row": sorted(rubric.extensions.keys() - present),
        "are columns that neither count nor reach students": book.private_columns,
        "are not checked, for lack of a maximum under [by hand] in the rubric": unchecked,
    }
    return [f"these {what}: {some(names, 20)}" for what, names in lists.items() if names]


def system_warnings(rows: Sequence[Row], roster: Roster, changes: Sequence[str]) -> list[str]:
    if roster.system == MOODLE and changes:
        return [f"some totals have changed. {_MOODLE_SKIPS}"]
    system = max((row.student.own.sender.system for row in rows if row.student.own), default="")
    if system and not roster.system:
        return [f"for a file to upload, give the roster as {system} exports it"]
    return []


def _is_untimed(row: Row) -> bool:
    own = row.student.own
    return bool(own and not (own.timing.time or own.sender.time or own.sender.system == CANVAS))


def upload_steps(system: str, file: str, column: str) -> list[str]:
    steps = [f"The marks are under {column!r} in {file}."]
    if system == MOODLE:
        steps.append(f"Upload {file} first, and feedback.zip after it. {_MOODLE_SKIPS}")
    return steps


def summary_text(
    rows: Sequence[Row],
    rubric: Rubric,
    warnings: Sequence[str],
    changes: Sequence[str],
    unowned: Sequence[str],
    next_steps: Sequence[str],
) -> str:
    scores = {row.student.login: row.student.graded.score for row in rows if row.student.graded}
    unmarked = [row.student.login for row in rows if row.is_unmarked]
    todos = [name for name in rubric.parts if name not in HAND_IN]
    sections: Sections = {
        "Possible copying": [f"{r.student.login}: {f}" for r in rows for f in r.student.copying],
        "No total yet": _by_text((p, row.student.login) for row in rows for p in row.problems),
        f"Written answers left to mark ({len(unmarked)})": [", ".join(unmarked)],
        "Warnings": warnings,
        "Totals that changed": changes,
        "Files that belong to no student": unowned,
        "To look at": _by_text(_other_flags(rows)),
        "To upload": next_steps,
        "Passed": [f"{task:<18}{_passed(task, scores):>4}" for task in todos],
        **_by_mistake(scores),
        "Not started": _not_started(scores),
    }
    paragraphs = [(title, "\n".join(map(_wrapped, lines))) for title, lines in sections.items()]
    return "\n".join([_headline(rows, scores, rubric), *sections_text(paragraphs)]) + "\n"


def _headline(rows: Sequence[Row], scores: Mapping[str, Score], rubric: Rubric) -> str:
    totals = sorted(score.total for score in scores.values()) or [0]
    return (
        f"{len(scores)} of {len(rows)} students graded. Code, out of {rubric.max_score}: lowest "
        f"{totals[0]}, median {tidy(statistics.median(totals))}, highest {totals[-1]}; "
        f"{totals.count(rubric.max_score)} with full marks"
    )


def _other_flags(rows: Sequence[Row]) -> Iterable[tuple[str, str]]:
    for row in rows:
        shown_above = len(row.problems) + row.is_unmarked + len(row.student.copying)
        yield from ((flag, row.student.login) for flag in row.flags[shown_above:])


def _by_text(pairs: Iterable[tuple[str, str]]) -> list[str]:
    """Each text once, after all the logins that it is said of. The rarest come first."""
    logins: dict[str, list[str]] = {}
    for text, login in pairs:
        logins.setdefault(text, []).append(login)
    by_size = sorted(logins.items(), key=lambda item: len(item[1]))
    return [f"{', '.join(each)}: {text}" for text, each in by_size]


def _passed(task: str, scores: Mapping[str, Score]) -> int:
    findings = [each.findings[task] for each in scores.values() if task in each.findings]
    return sum(finding.status == PASSED for finding in findings)


def _by_mistake(scores: Mapping[str, Score]) -> Sections:
    """A section for each mistake in each TODO, the commonest first."""
    groups: dict[tuple[str, str, str], list[str]] = {}
    for login, score in scores.items():
        for task, finding in score.findings.items():
            if finding.status not in (PASSED, NOT_STARTED):
                key = task, finding.mistake or finding.status, printable(finding.advice)
                groups.setdefault(key, []).append(login)
    sections: Sections = {}
    counts = Counter[tuple[str, str]]()
    for (task, mistake, _), logins in groups.items():
        counts[task, mistake] += len(logins)
    # A lab's judge may give several sentences under one name.
    for (task, mistake, advice), logins in sorted(groups.items(), key=lambda x: -counts[x[0][:2]]):
        name = "no named mistake" if mistake == WRONG else mistake.replace("-", " ")
        title = f"{task}: {name} ({counts[task, mistake]})"
        texts = [advice or MISTAKES.get(mistake, ""), ", ".join(logins)]
        sections[title] = [*sections.get(title, ()), *filter(None, texts)]
    return sections


def _not_started(scores: Mapping[str, Score]) -> list[str]:
    pairs = []
    for login, score in scores.items():
        if tasks := [task for task, each in score.findings.items() if each.status == NOT_STARTED]:
            pairs.append(
                ("every TODO" if len(tasks) == len(score.findings) else ", ".join(tasks), login)
            )
    return _by_text(pairs)


def _wrapped(text: str) -> str:
    lines = textwrap.wrap(text, WIDTH, break_on_hyphens=False, break_long_words=False)
    return "\n  ".join(map(printable, lines))
