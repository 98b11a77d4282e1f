"""Grade one submission, or a whole class from its download to the files that go back."""

from __future__ import annotations

import os
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from kmeans.course.grading import export, regrading, results
from kmeans.course.grading.answers import answers_page
from kmeans.course.grading.archives import Files, text_of, unpack
from kmeans.course.grading.attempts import HISTORY_NAME, Attempt, History
from kmeans.course.grading.copying import flag_copies
from kmeans.course.grading.documents import Collector
from kmeans.course.grading.downloads import Download, Upload
from kmeans.course.grading.gradebook import Gradebook
from kmeans.course.grading.marks import apply_edits, read_edits
from kmeans.course.grading.owners import Owners, find_owners
from kmeans.course.grading.roster import CLASSROOMS, Roster, read_roster
from kmeans.course.grading.rows import Row, add_up
from kmeans.course.grading.rubric import Rubric, format_rubric, load_rubric, with_labs
from kmeans.course.grading.scoring import Grader, OtherKitError, Score
from kmeans.course.grading.students import find_students
from kmeans.course.grading.submissions import make_submission
from kmeans.course.grading.summary import (
    changed_totals,
    class_warnings,
    summary_text,
    system_warnings,
    upload_steps,
)
from kmeans.course.kit.assignment import RUNS_FILE, Assignment, load_assignment, with_solved_labs
from kmeans.engine.progress import Progress, silent
from kmeans.formats.outputs import Outputs
from kmeans.provided.errors import InputError

MAX_DEFAULT_JOBS = 8


class GradedClass(NamedTuple):
    rows: list[Row]  # of grades.csv, each with its `student`, `values` and `flags`
    tables: str  # what the results were checked against, in words
    warnings: list[str]
    column: str  # of the upload file; empty if there is none
    written: list[str]  # the files at the top of the results' folder
    changes: list[str]  # the totals that differ from the last run's


def score_submission(
    path: str | Path,
    data: str | Path | None,
    rubric: Rubric,
    user: str | None = None,
    deadline: float | None = None,
    labs: Sequence[str | Path] = (),
) -> tuple[Score, Rubric]:
    """Score one student's folder or zip, and give the rubric as it applies to their kit."""
    with tempfile.TemporaryDirectory() as staging:
        files = unpack(Path(path), Path(staging))
        assignment, _ = assignment_for(files, data, Path(staging))
        assignment = with_solved_labs(assignment, labs)
        name = Path(path).resolve().name.removesuffix(".zip")
        with Grader(assignment, rubric, user) as grader:
            submission = make_submission(name, files, assignment.package)
            return grader.score(submission, deadline), grader.rubric


def grade_class(
    submissions: str | Path,
    out: str | Path,
    *,
    data: str | Path | None = None,
    labs: Sequence[str | Path] = (),
    roster: str | Path | None = None,
    rubric: str | Path | None = None,
    seed: int | None = None,
    column: str | None = None,
    marks: Sequence[str | Path] = (),
    user: str | None = None,
    jobs: int | None = None,
    progress: Progress = silent,
) -> GradedClass:
    """Grade a download, or a part of one. Other students' rows, and all typed marks, are kept.

    Args:
        submissions: A course system's download, or any folder or zip of students' work.
        out: The folder for the results.
        data: The kit as it was handed out, or its tables. Default: those that most submissions
            carry, or our samples.
        labs: The solved files of the kit's labs, where they are your own.
        roster: The class list. One that a course system exported also gives the upload file.
        rubric: The rubric's file. Default: rubric.ini in `out`, which is written if there is none.
        seed: Draws the hidden cases, in place of the rubric's.
        column: The roster's column for the marks, or a part of its heading.
        marks: Files that answers.html saved, besides any marks*.json in `out`.
        user: Run students' code as this user, which needs root.
        jobs: How many to grade at once. Default: one for each core, up to 8.
        progress: Told how many are done, and of how many.
    """
    source, out = Path(submissions), Path(out)
    _check_folders(source, out)
    kept_rubric = out / "rubric.ini"
    rules = load_rubric(rubric or (kept_rubric if kept_rubric.exists() else None), seed)
    listed = read_roster(roster) if roster else Roster()
    marks = [marks] if isinstance(marks, str | Path) else marks
    folder = _ResultsFolder(out, rules, listed, marks)

    with Outputs([source, roster, rubric]) as outputs, tempfile.TemporaryDirectory() as staging:
        outputs.check(*(out / name for name in ("grades.csv", "summary.txt", "feedback.zip")))
        ours = {Path(each).resolve() for each in (out, data, roster, rubric, *marks, *labs) if each}
        files = unpack(source, Path(staging), ours)
        column = export.grade_column(listed, column, files) if listed.system else ""
        assignment, tables = assignment_for(files, data, Path(staging))
        assignment = with_solved_labs(assignment, labs)
        if kept_rubric.exists() and assignment.has_only_labs:
            _check_is_for_labs(out, load_rubric(kept_rubric), assignment)
        rules = with_labs(rules, assignment.labs, assignment.has_only_labs)
        download = _download(source, files, listed, assignment)
        download.uploads = folder.continued(download.uploads)
        if not kept_rubric.exists():
            outputs.write(kept_rubric, format_rubric(rules))
        with Grader(assignment, rules, user) as grader:
            scores = _score_all(grader, download.uploads, jobs, progress)
        collector = Collector(data, assignment, Path(staging))
        folder.update(grader, download, scores, collector)
        folder.write(outputs, column, download, collector)
    names = [path.name for path in map(Path, outputs.written) if path.parent == out]
    names.remove(HISTORY_NAME)
    warnings = folder.warnings + _moved_aside(outputs)
    return GradedClass(folder.rows, tables, warnings, column, names, folder.changes)


def _check_folders(source: Path, out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file; name a folder for the results")
    if out.resolve() == source.resolve():
        raise InputError(f"{out} holds the submissions; name another folder for the results")


def _check_is_for_labs(out: Path, kept: Rubric, assignment: Assignment) -> None:
    """One week's marks must not take the place of another's."""
    todos = [todo for lab in assignment.labs for todo in lab.todo_ids]
    if not kept.has_only_labs or set(kept.lab_todos).isdisjoint(todos):
        raise InputError(f"{out} has the marks of other work; name another folder for these labs")


class _ResultsFolder:
    """What earlier runs and markers left in a folder, and what this run makes of it."""

    def __init__(
        self, path: Path, rubric: Rubric, roster: Roster, marks: Sequence[str | Path]
    ) -> None:
        self._path, self._rubric, self._roster = path, rubric, roster
        files = [*path.glob("marks*.json"), *marks]
        self._edits = [edit for file in files for edit in read_edits(file)]
        self._history = History.read(path / HISTORY_NAME)
        if not roster.people and any(a.sender.system in CLASSROOMS for a in self._history.attempts):
            raise InputError(f"only its roster tells whose the clones in {path} are; give `roster`")
        self._book = Gradebook(path / "grades.csv", rubric)  # so that a fault shows before the wait
        self.rows: list[Row] = []
        self.warnings: list[str] = []
        self.changes: list[str] = []

    def continued(self, uploads: Sequence[Upload]) -> list[Upload]:
        return regrading.continued(uploads, self._history, self._book, self._roster)

    def update(
        self, grader: Grader, download: Download, scores: Sequence[Score], collector: Collector
    ) -> None:
        """Give the new scores their owners, and work out everyone's row."""
        rubric = self._rubric = grader.rubric
        book = self._book = Gradebook(self._path / "grades.csv", rubric)  # as it is after the wait
        roster, history = self._roster, self._history
        owners = find_owners(download.uploads, roster, book.typed_logins(roster))
        _check_roster_fits(download.uploads, owners, roster)
        new = [_attempt(*each, collector) for each in zip(download.uploads, scores, owners)]
        kept = regrading.kept_attempts(history, new, book, roster, self._path / "feedback")

        students = find_students(history.attempts, roster, rubric)
        if not grader.assignment.has_only_labs:
            flag_copies(students, grader.assignment)
        rows = self.rows = book.rows_for(students)
        self.warnings = apply_edits(self._edits, rows, history)
        add_up(rows, rubric)

        earlier = {row.person.login: row.total for row in book.saved_rows()} | history.totals
        self.changes = changed_totals(rows, earlier)
        history.totals = {row.student.login: row.final_total for row in reversed(rows)}
        self.warnings += class_warnings(rows, rubric, kept, download.unowned, book)
        self.warnings += system_warnings(rows, roster, self.changes)

    def write(
        self, outputs: Outputs, column: str, download: Download, collector: Collector
    ) -> None:
        out, rows, rubric, roster, book = (
            self._path,
            self.rows,
            self._rubric,
            self._roster,
            self._book,
        )
        outputs.claim(out / "upload", "grade")
        steps = []
        if column:
            upload = export.upload_file(roster, column, rows, rubric)
            outputs.write(out / upload.name, upload.content)
            self.warnings += upload.warnings
            steps = upload_steps(roster.system, upload.name, column)
        outputs.write(out / "grades.csv", book.format(rows, book.typed_logins(roster)))
        outputs.write(out / HISTORY_NAME, self._history.format())
        for name in ("grades.csv", HISTORY_NAME):  # all that they held is carried over
            outputs.allow_replacing(out / name)
        summary = summary_text(rows, rubric, self.warnings, self.changes, download.unowned, steps)
        outputs.write(out / "summary.txt", summary)
        page = answers_page(rows, rubric, book.comment_column, collector, self._history)
        outputs.write(out / "answers.html", page.encode(errors="replace"))
        results.write_feedback(outputs, out, rows, rubric, roster)
        results.write_copies(outputs, out, self._history.attempts, collector.copies)


def assignment_for(files: Files, data: str | Path | None, staging: Path) -> tuple[Assignment, str]:
    """The tables in `data`, or those that most submissions carry, or the samples; and which."""
    if data is not None:
        return load_assignment(data), f"the tables in {data}"
    carried: dict[PurePosixPath, dict[str, Path]] = {
        path.parent: {} for path in files if path.name == RUNS_FILE
    }
    for path, file in files.items():
        if path.parent in carried and file.path:
            carried[path.parent][path.name] = file.path
    tables = [own for own in carried.values() if len(own) > 1] or list(carried.values())
    digests = [hash(tuple(text_of(own[name]) for name in sorted(own))) for own in tables]
    for digest, times in Counter(digests).most_common(1):
        (home := staging / "data").mkdir()
        with suppress(InputError, OSError):
            for name, copy in tables[digests.index(digest)].items():
                shutil.copyfile(copy, home / re.sub(r"[^\w.]", "_", name))
            return load_assignment(home), f"the tables that came with {times} of the submissions"
    return load_assignment(None), "our samples"


def _download(source: Path, files: Files, roster: Roster, assignment: Assignment) -> Download:
    download = Download(source, files, roster, assignment.package)
    if PurePosixPath("kmeans/gene.py") in files and len(download.uploads) <= 2:
        raise InputError(f"{source} is a single submission; use check, or the folder above it")
    if not download.uploads:
        faults = "".join(f" ({file.fault})" for file in files.values() if file.fault)
        raise InputError(f"{source} holds no folders or zips, and no student's files{faults}")
    return download


def _check_roster_fits(uploads: Sequence[Upload], owners: Sequence[Owners], roster: Roster) -> None:
    """Another assignment's worksheet has other ids, and would be filled with zeros."""
    accounts = [
        each for each, upload in zip(owners, uploads) if upload.sender.system == roster.system
    ]
    people = {person for each in accounts if each.are_known for person in each.people}
    if roster.system and len(people) > 1 and all(person.row < 0 for person in people):
        raise InputError(
            "nobody in the download is on the roster; give this course's and assignment's roster"
        )


def _attempt(upload: Upload, score: Score, owners: Owners, collector: Collector) -> Attempt:
    return Attempt(
        score,
        owners,
        upload.sender,
        upload.order,
        owners.people[0].timing,
        export.feedback_name(upload),
        collector.documents(upload.submission),
        collector.heatmaps(upload.submission),
    )


def _moved_aside(outputs: Outputs) -> list[str]:
    """A folder that an earlier release made may have hundreds."""
    shown, more = outputs.notes[:5], len(outputs.notes) - 5
    return [*shown, f"so are {more} more files, each as kept_NAME"] if more > 0 else shown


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
