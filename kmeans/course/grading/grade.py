"""Grade one submission, or a whole class from its download to the files that go back."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from kmeans.course.grading import answers, export
from kmeans.course.grading.archives import text_of, unpack
from kmeans.course.grading.copying import flag_copies
from kmeans.course.grading.downloads import Download, Upload
from kmeans.course.grading.feedback import student_feedback, summary_text
from kmeans.course.grading.gradebook import Gradebook, Row
from kmeans.course.grading.roster import CANVAS, Roster, read_roster
from kmeans.course.grading.rubric import Rubric, format_rubric, load_rubric
from kmeans.course.grading.scoring import Grader, OtherKitError, Score
from kmeans.course.grading.students import MISSING, UNLISTED, Student, find_students
from kmeans.course.grading.submissions import assignment_for, make_submission
from kmeans.course.kit.sources import template
from kmeans.engine.progress import Progress, silent
from kmeans.formats.outputs import Outputs
from kmeans.provided.errors import InputError, some

MAX_DEFAULT_JOBS = 8


class GradedClass(NamedTuple):
    rows: list[Row]  # of grades.csv, each with its `student`, `values` and `flags`
    tables: str  # what the results were checked against, in words
    warnings: list[str]
    column: str  # of the upload file; empty if there is none
    written: list[str]  # the files at the top of the results' folder


def score_submission(
    path: str | Path,
    data: str | Path | None,
    rubric: Rubric,
    user: str | None = None,
    deadline: float | None = None,
) -> tuple[Score, Rubric]:
    """Score one student's folder or zip, and give the rubric as it applies to their kit."""
    with tempfile.TemporaryDirectory() as staging:
        files = unpack(Path(path), Path(staging))
        assignment, _ = assignment_for(files, data, Path(staging))
        name = Path(path).resolve().name.removesuffix(".zip")
        with Grader(assignment, rubric, user) as grader:
            submission = make_submission(name, files, assignment.package)
            return grader.score(submission, deadline), grader.rubric


def grade_class(
    submissions: str | Path,
    out: str | Path,
    *,
    data: str | Path | None = None,
    roster: str | Path | None = None,
    rubric: str | Path | None = None,
    seed: int | None = None,
    column: str | None = None,
    user: str | None = None,
    jobs: int | None = None,
    progress: Progress = silent,
) -> GradedClass:
    """Grade a download, keeping whatever was typed into an earlier grades.csv in `out`.

    Args:
        submissions: A course system's download, or any folder or zip of students' work.
        out: The folder for the results.
        data: The kit as it was handed out, or its tables. Default: those that most submissions
            carry, or our samples.
        roster: The class list. One that a course system exported also gives the upload file.
        rubric: The rubric's file. Default: rubric.ini in `out`, which is written if there is none.
        seed: Draws the hidden cases, in place of the rubric's.
        column: The roster's column for the marks, or a part of its heading.
        user: Run students' code as this user, which needs root.
        jobs: How many to grade at once. Default: one for each core, up to 8.
        progress: Told how many are done, and of how many.
    """
    source, out = Path(submissions), Path(out)
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file; name a folder for the results")
    if out.resolve() == source.resolve():
        raise InputError(f"{out} holds the submissions; name another folder for the results")
    kept_rubric = out / "rubric.ini"
    rules = load_rubric(rubric or (kept_rubric if kept_rubric.exists() else None), seed)
    listed = read_roster(roster) if roster else Roster()
    Gradebook(out / "grades.csv", rules)  # so that a fault there shows before the wait

    with Outputs([source, roster, rubric]) as outputs, tempfile.TemporaryDirectory() as staging:
        _claim(outputs, out)
        ours = {Path(each).resolve() for each in (out, data, roster, rubric) if each}
        files = unpack(source, Path(staging), ours)
        column = export.grade_column(listed, column, files)
        assignment, tables = assignment_for(files, data, Path(staging))
        download = Download(source, files, listed, assignment.package)
        if PurePosixPath("kmeans/gene.py") in files and len(download.uploads) == 1:
            raise InputError(f"{source} is a single submission; use check, or the folder above it")
        if not download.uploads:
            faults = "".join(f" ({file.fault})" for file in files.values() if file.fault)
            raise InputError(f"{source} holds no folders or zips, and no student's files{faults}")
        if not kept_rubric.exists():
            outputs.write(kept_rubric, format_rubric(rules))
        with Grader(assignment, rules, user) as grader:
            scores, rules = _score_all(grader, download.uploads, jobs, progress), grader.rubric

        gradebook = Gradebook(out / "grades.csv", rules)  # as it is after the wait
        typed_logins = gradebook.typed_logins(listed)
        students = find_students(download.uploads, scores, listed, rules, typed_logins)
        senders = [student.person for student in students if student.attempts]
        if listed.system and len(senders) > 1 and all(person.row < 0 for person in senders):
            raise InputError(
                f"nobody in {source} is in {roster}; give this course's and assignment's roster"
            )
        flag_copies(students, assignment)
        rows = gradebook.rows_for(students)
        outputs.write(out / "grades.csv", gradebook.format(rows, typed_logins))
        warnings = _warnings(rows, download, gradebook, rules)
        closing = ""
        if listed.system:
            name, content, cautions = export.upload_file(listed, column, rows, rules.max_score)
            outputs.write(out / name, content)
            warnings += cautions
            closing = f"\nThe marks are under {column!r} in {name}\n"
        elif system := max(each.sender.system for each in download.uploads):
            warnings.append(f"for a file to upload, give the roster as {system} exports it")
        summary = summary_text(rows, rules, warnings, download.strays)
        outputs.write(out / "summary.txt", summary + closing)
        _write_feedback(outputs, out, rows, rules, listed.system)
        _write_answers(outputs, out, students, data)
    written = [path.name for path in map(Path, outputs.written) if path.parent == out]
    return GradedClass(rows, tables, warnings, column if listed.system else "", written)


def _claim(outputs: Outputs, out: Path) -> None:
    outputs.claim(out / "upload", "grade")
    for folder in ("feedback", "heatmaps"):
        outputs.claim(os.path.join(out, folder, ""), "grade")
    outputs.allow_replacing(out / "grades.csv")  # all that was typed into it is carried over
    outputs.check(
        *(out / name for name in ("grades.csv", "summary.txt", "answers.html", "feedback.zip"))
    )


def _score_all(
    grader: Grader, uploads: Sequence[Upload], jobs: int | None, progress: Progress
) -> list[Score]:
    """Work from another kit is left unscored, unless most is: then the kit given is wrong."""
    other_kits = []

    def score(upload: Upload) -> Score:
        try:
            return grader.score(upload.submission)
        except OtherKitError as error:
            other_kits.append(upload)
            if 2 * len(other_kits) > sum(each.submission.has_work for each in uploads):
                raise
            unscored = upload.submission._replace(sources={}, has_work=False, is_unread=True)
            return grader.score(unscored._replace(notes=[str(error)]))

    scores = []
    pool = ThreadPoolExecutor(jobs or min(os.cpu_count() or 1, MAX_DEFAULT_JOBS))
    try:
        for each in pool.map(score, uploads):  # a thread only waits for its submission's process
            scores.append(each)
            progress(len(scores), len(uploads))
    finally:
        pool.shutdown(cancel_futures=True)
    return scores


def _warnings(
    rows: Sequence[Row], download: Download, book: Gradebook, rubric: Rubric
) -> list[str]:
    untimed = [
        row.student.login
        for row in rows
        if (own := row.student.own)
        and not (own.person.time or own.upload.sender.time or own.upload.sender.system == CANVAS)
    ]
    logins = {row.student.login.lower() for row in rows}
    lists = {
        "belong to no student, and are not graded": download.strays,
        "handed in nothing": [r.student.login for r in rows if MISSING in r.student.notes],
        "are not on the roster": [r.student.login for r in rows if UNLISTED in r.flags],
        "have no total yet": [r.student.login for r in rows if r.values["total"] == ""],
        "have marks typed over computed ones": [r.student.login for r in rows if r.typed_over],
        "have no time to judge lateness by": untimed if rubric.due else [],
        "have an extension, but no row": sorted(rubric.extensions.keys() - logins),
        "are columns that neither count nor reach students": book.private_columns,
    }
    return [f"these {what}: {some(names, 20)}" for what, names in lists.items() if names]


def _write_feedback(
    outputs: Outputs, out: Path, rows: Sequence[Row], rubric: Rubric, system: str
) -> None:
    members: dict[str, tuple[str, bytes]] = {}
    for row in rows:
        if not row.is_leftover:
            name, text = _file_name(row.student.login, members), student_feedback(row, rubric)
            members[name] = export.feedback_member(row.student, system, name, text)
            outputs.write(out / "feedback" / name, text)
    outputs.write(out / "feedback.zip", export.zipped(dict(members.values())))


def _file_name(login: str, taken: Collection[str]) -> str:
    stem = re.sub(r"[^\w.-]+", "_", login.lower()).strip("._-")[:60] or "unnamed"
    if re.match(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", stem):  # devices, on Windows
        stem = f"_{stem}"
    names = [f"{stem}.txt", *(f"{stem}_{n}.txt" for n in range(2, len(taken) + 2))]
    return next(name for name in names if name not in taken)


def _write_answers(
    outputs: Outputs, out: Path, students: Sequence[Student], data: str | Path | None
) -> None:
    blank = template("readme.txt")
    if data is not None and (edited := Path(data, "readme.txt")).is_file():
        blank += text_of(edited)
    page, pictures = answers.answers_page(students, blank)
    outputs.write(out / "answers.html", page.encode(errors="replace"))
    for place, path in pictures.items():
        outputs.write(out / place, path.read_bytes())
