"""What a score says: to its student, and to a script."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Collection, Mapping, Sequence
from itertools import chain, count

from kmeans.course.checks.attempts import explanation, printable
from kmeans.course.checks.tasks import NOT_STARTED, PASSED, TASKS, WRONG, Finding, Json
from kmeans.course.grading.rows import Row
from kmeans.course.grading.rubric import Rubric
from kmeans.course.grading.scoring import Score
from kmeans.course.kit.progress import status_of

FEEDBACK_OPENING = "Feedback for "


def _comment(finding: Finding, show_hidden: bool) -> str:
    if finding.status == NOT_STARTED:
        is_missing = "handed in" in finding.detail
        return printable(finding.detail) if is_missing else "Its `raise` line is still reached."
    if finding.hidden and not show_hidden:
        return explanation(finding._replace(detail="This shows in a hidden case."))
    return explanation(finding)


def score_data(score: Score, rubric: Rubric, show_hidden: bool = True) -> Json:
    def marks(name: str, status: str) -> Json:
        points = {"score": score.points[name], "max_score": rubric.points[name]}
        return {"id": name, "status": status, **points}

    tasks = [
        marks(name, each.status)
        | {"mistake": each.mistake, "feedback": _comment(each, show_hidden)}
        for name, each in score.findings.items()
    ]
    hand_in = [
        marks(name, PASSED if part.share == 1 else WRONG) | {"feedback": "\n".join(part.faults)}
        for name, part in score.hand_in.items()
    ]
    return {
        "format": 1,
        "submission": score.submission.name,
        "logins": score.submission.signature.logins,
        "score": score.total,
        "max_score": rubric.max_score,
        "tasks": tasks,
        "first_divergence": score.effect or _first_divergence(tasks),
        "hand_in": hand_in,
        "notes": score.submission.notes,
    }


def _first_divergence(tasks: list[Json]) -> str:
    found = ("".join(task["feedback"].partition("First divergence")[1:]) for task in tasks)
    return next(filter(None, found), "")


def feedback_text(who: str, score: Score, rubric: Rubric) -> str:
    """The points for each part, the score, and what is wrong."""
    lines = [f"{FEEDBACK_OPENING}{printable(who)}", "", *_points(score, score.points, rubric)]
    lines += [
        "",
        f"Score: {score.total} of {rubric.max_score}",
        *sections_text(_explanations(score)),
    ]
    return "\n".join(lines) + "\n"


def student_feedback(row: Row, rubric: Rubric, out_of: float, who: str = "") -> str:
    """As `feedback_text`, with all that was typed into the student's row of grades.csv."""
    student, graded = row.student, row.student.graded
    notes = list(student.notes)
    if graded is not student.own:
        notes.append("this is your pair's work, which your partner handed in")
    marks = _points(graded.score, row.values, rubric, row.typed) if graded else []
    blocks = [
        [f"{FEEDBACK_OPENING}{printable(who or student.login)}"],
        [f"Note: {printable(note)}" for note in notes],
        marks + _other_marks(row, rubric),
        _total(row, rubric, out_of),
    ]
    text = "\n\n".join("\n".join(block) for block in blocks if block)
    sections = sections_text([("Comments", "\n".join(row.comments))])
    if graded:
        sections += sections_text(_explanations(graded.score))
        sections += [f"\n{graded.earlier_feedback}"] if graded.earlier_feedback else []
    return "\n".join([text, *sections]) + "\n"


def team_feedback(team: Sequence[Row], rubric: Rubric, out_of: float) -> str:
    """One text that all of these will read. What differs between them is private, and left out."""
    who = ", ".join(row.student.login for row in team)
    texts = {student_feedback(row, rubric, out_of, who) for row in team}
    graded = team[0].student.graded
    return feedback_text(who, graded.score, rubric) if graded and len(texts) > 1 else min(texts)


def feedback_file(login: str, taken: Collection[str] = ()) -> str:
    stem = re.sub(r"[^\w.-]+", "_", login.lower()).strip("._-")[:60] or "unnamed"
    if re.match(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", stem):  # devices, on Windows
        stem = f"_{stem}"
    names = chain([f"{stem}.txt"], (f"{stem}_{number}.txt" for number in count(2)))
    return next(name for name in names if name not in taken)


def _other_marks(row: Row, rubric: Rubric) -> list[str]:
    """The lines between the code's points and the total."""
    values, lines = row.values, []
    if row.problems:  # a mark may be mistyped
        return []
    for name in rubric.by_hand:
        if values[name] != "":
            most = f" of {rubric.written[name]}" if name in rubric.written else ""
            lines.append(f"{printable(name):<17} {values[name]:>5}{most}")
    if values["days-late"] or values["late-penalty"]:
        penalty, late = values["late-penalty"], f"late (days: {values['days-late']})"
        lines.append(f"{late:<17} {penalty if isinstance(penalty, str) else -abs(penalty):>5}")
    if not (lines or row.typed):
        return []
    by_hand = "  marked by hand" if "score" in row.typed else ""
    return [f"{'all of these':<18}{values['score']:>5}{by_hand}", *lines]


def _total(row: Row, rubric: Rubric, out_of: float) -> list[str]:
    total = row.final_total
    if total == "":
        why = "not final, as the written answers are not marked yet" if row.is_unmarked else ""
        return [f"Score: {why or 'not yet decided'}"]
    is_bounded = not (isinstance(total, str) or any(row.cells[name] for name in rubric.unbounded))
    line = f"Score: {total} of {out_of}" if is_bounded else f"Score: {total}"
    if "total" in row.typed:
        return [f"{line}, as set by your instructor"]
    is_code_only = out_of < rubric.max_total and row.student.has_code
    return [line, "This is for the code alone."] if is_code_only else [line]


def _points(
    score: Score, points: Mapping[str, float | str], rubric: Rubric, typed: Collection[str] = ()
) -> list[str]:
    statuses = {name: status_of(finding) for name, finding in score.findings.items()}
    statuses = statuses or dict.fromkeys(TASKS, "")  # an earlier release left only the points
    for name, part in score.hand_in.items():
        if rubric.points[name] or name in typed:
            statuses[name] = PASSED if part.share == 1 else "see below"
    width = max(18, *map(len, statuses))
    return [
        f"{name:<{width}}{points[name]:>5} of {rubric.points[name]:<5}"
        + (f"{status}; marked by hand" if name in typed else status)
        for name, status in statuses.items()
        if name in rubric.points
    ]


def sections_text(sections: Sequence[tuple[str, str]]) -> list[str]:
    return [f"\n{title}\n{textwrap.indent(text, '    ')}" for title, text in sections if text]


def _explanations(score: Score) -> list[tuple[str, str]]:
    comments: dict[str, list[str]] = {}
    for name, finding in score.findings.items():
        if finding.status == WRONG or finding.mistake or "handed in" in finding.detail:
            comments.setdefault(_comment(finding, True), []).append(name)
    remarks = printable("\n".join(textwrap.fill(each, 88) for each in score.remarks))
    sections = [(", ".join(names), comment) for comment, names in comments.items()]
    return [*sections, ("The effect on a run", score.effect), ("The hand-in", remarks)]
