"""Score a submission, so that one bug costs marks once."""

from __future__ import annotations

import os
import queue
import re
import sys
import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from kmeans.course.checks.attempts import (
    OVER_LIMIT,
    attempt,
    effect_on_a_run,
    is_wrong_but_runs,
    printable,
    with_place,
)
from kmeans.course.checks.cases import grading_cases
from kmeans.course.checks.mistakes import MINOR
from kmeans.course.checks.sandbox import Sandbox
from kmeans.course.checks.tasks import (
    BLOCKED,
    FILES,
    NOT_STARTED,
    PASSED,
    TASKS,
    WRONG,
    Finding,
    Json,
    Task,
    files_up_to,
)
from kmeans.course.grading.archives import text_of
from kmeans.course.grading.hand_in import HandInChecker, Part
from kmeans.course.grading.lab_scoring import Classes, LabScorer, labs_by_kit_name
from kmeans.course.grading.rubric import Rubric, tidy, with_labs
from kmeans.course.grading.submissions import Submission
from kmeans.course.grading.syntax import confine_syntax_errors
from kmeans.course.kit.assignment import Assignment
from kmeans.course.kit.sources import PACKAGE
from kmeans.provided.errors import InputError

_SLOW = ("euclidean", "spearman", "centroid")  # where plain loops spend a run's time
# Imports that only the kits of one release have: 1.0.0's, and then ours.
_KIT_IMPORTS = re.compile(
    r"(?m)^from kmeans\.provided\.(?:arrays .*)?"
    r"\b(frozen_profile|rounding|dataset|as_values|ties|rows)\b"
)


class OtherKitError(InputError):
    """The work needs provided code that the kit being used does not have."""


class Score(NamedTuple):
    submission: Submission
    findings: dict[str, Finding]
    effect: str  # what the mistakes do to a run
    hand_in: dict[str, Part]
    points: dict[str, float]
    has_work: bool

    @property
    def total(self) -> float:
        return tidy(sum(self.points.values()))

    @property
    def remarks(self) -> list[str]:
        faults = [fault for part in self.hand_in.values() for fault in part.faults]
        return [printable(remark) for remark in (*self.submission.notes, *faults)]


def rubric_for(assignment: Assignment, rubric: Rubric) -> Rubric:
    """The rubric with the kit's labs, and without the points of the TODOs that it leaves solved."""
    rubric = with_labs(rubric, assignment.labs, assignment.has_only_labs)
    given = [task for task in assignment.given if task in rubric.points]
    return rubric._replace(points=rubric.points | dict.fromkeys(given, 0))


class Grader:
    """Scores submissions, in any number of threads. A `with` block ends its processes.

    Args:
        assignment: The kit that the class was given.
        rubric: The points, and the seed of the hidden cases.
        user: As root, the account in which to run students' code.
    """

    def __init__(self, assignment: Assignment, rubric: Rubric, user: str | None = None) -> None:
        self.assignment, self.rubric = assignment, rubric_for(assignment, rubric)
        self._user = None if user is None else _account(user)
        if assignment.packages and (missing := assignment.missing_packages()):
            raise _not_installed(" ".join(missing))
        self._cases = grading_cases(rubric.seed)
        self._labs = LabScorer(assignment, rubric.seed)
        self._stand_in_source = Path(__file__).with_name("stand_ins.py").read_text("utf-8")
        self._hand_ins = HandInChecker(assignment, is_marked=bool(rubric.points.get("results")))
        self._idle: queue.SimpleQueue[Sandbox] = queue.SimpleQueue()
        self._sandboxes = ExitStack()

    def __enter__(self) -> Grader:
        return self

    def __exit__(self, *details: object) -> None:
        self._sandboxes.close()

    def score(self, submission: Submission, deadline: float | None = None) -> Score:
        """At the `deadline`, a `time.monotonic()`, stop and keep the marks earned so far."""
        self._check_gradable(submission)
        with self._running(submission, deadline) as sandbox:
            findings = self._try_tasks(sandbox, submission.sources)
            effect, hand_in = self._runs_and_hand_in(sandbox, submission, findings)
            labs = self._try_labs(sandbox, submission, findings)
        findings = labs if self.assignment.has_only_labs else findings | labs
        own = [each for each in findings.values() if each.task not in self.assignment.given]
        has_work = any(finding.status != NOT_STARTED for finding in own)
        shares = {task: self._share(finding) for task, finding in findings.items()}
        shares |= {name: part.share if has_work else 0 for name, part in hand_in.items()}
        points = {name: tidy(share * self.rubric.points[name]) for name, share in shares.items()}
        for task in (task for task in TASKS.values() if task.id in findings):
            findings[task.id] = with_place(findings[task.id], submission.sources.get(task.file, ""))
        return Score(submission, findings, effect, hand_in, points, has_work)

    def _runs_and_hand_in(
        self, sandbox: Sandbox, work: Submission, findings: Mapping[str, Finding]
    ) -> tuple[str, dict[str, Part]]:
        """What the mistakes do to a run, and the faults of the hand-in."""
        if self.assignment.has_only_labs:
            return "", {}
        effect = effect_on_a_run(sandbox, list(findings.values()), self._cases["loop"])
        quick = self._stand_ins([task for task in _SLOW if findings[task].status == PASSED])
        return effect, self._hand_ins.check(work, findings, sandbox, quick)

    def _share(self, finding: Finding) -> float:
        if finding.status == PASSED:
            return 1
        is_minor = finding.task in TASKS and finding.mistake in MINOR
        return self.rubric.partial_credit if is_minor else 0

    def _check_gradable(self, submission: Submission) -> None:
        code = "\n".join(submission.sources.values())
        kit = "\n".join(self.assignment.package[f"kmeans/{file}"] for file in FILES)
        theirs, ours = (set(_KIT_IMPORTS.findall(text)) for text in (code, kit))
        if theirs and theirs.isdisjoint(ours):
            raise OtherKitError(
                f"{submission.name} was written in the kit of another release; "
                "give the kit that the class was handed as `data`"
            )
        code = "\n".join([code, *map(text_of, submission.helpers.values())])
        for package, module in self.assignment.missing_packages().items():
            if re.search(rf"(?m)^[ \t]*(from|import) [\w ,.]*\b{module}\b", code):
                raise _not_installed(package)

    @contextmanager
    def _running(self, submission: Submission, deadline: float | None) -> Iterator[Sandbox]:
        """A sandbox on a fresh kit, with only the student's own modules put in."""
        package = self.assignment.package
        has_labs = bool(submission.labs)
        # A lab's cells may use all of the kit. The classes need neither its checks nor its data.
        provided = {p: text for p, text in package.items() if has_labs or "/checks/" not in p}
        texts = provided | labs_by_kit_name(submission.labs)
        files = {path: text.encode() for path, text in texts.items()}
        if has_labs:
            files |= {f"data/{name}": data for name, data in self.assignment.files.items()}
        for name, source in submission.sources.items():
            code = re.sub(r"\A((?:.*\n)?#.*)coding", r"\1", source)  # it is UTF-8 from here on
            code = confine_syntax_errors(code, name)
            files[f"kmeans/{name}"] = code.encode(errors="backslashreplace")
        try:
            sandbox = self._idle.get_nowait()
        except queue.Empty:
            sandbox = Sandbox(self._user)
            self._sandboxes.callback(sandbox.close)
        with tempfile.TemporaryDirectory(prefix="kmeans-", ignore_cleanup_errors=True) as scratch:
            root = Path(scratch)
            for path, content in files.items():
                (root / path).parent.mkdir(parents=True, exist_ok=True)
                (root / path).write_bytes(content)
            for path, helper in submission.helpers.items():
                with suppress(OSError, ValueError):  # its name is taken, or impossible here
                    (root / path).parent.mkdir(parents=True, exist_ok=True)
                    with open(root / path, "xb") as copy:
                        copy.write(helper.read_bytes())
            for each in [root, *root.rglob("*")] if self._user else ():
                each.chmod(0o755)
            if self._user and has_labs and sys.platform != "win32":
                os.chown(root, *self._user)  # where a lab's cells may save their pictures
            packages = self.assignment.allowed_imports
            with sandbox.running(root, packages, [str(PACKAGE)], deadline, has_labs):
                yield sandbox
        self._idle.put(sandbox)

    def _stand_ins(self, tasks: Collection[str], whole_files: Collection[str] = ()) -> Json:
        """For each file, what replaces the student's versions of these TODOs, or all the file."""
        stand_ins = {}
        for file in files_up_to("k_means.py"):
            own = [task for task in TASKS.values() if task.file == file]
            chosen = [task for task in own if task.id in tasks or file in whole_files]
            if methods := [method for task in chosen for method in task.methods]:
                blank = self.assignment.package[f"kmeans/{file}"]
                stand_ins[file] = {
                    "kit": re.sub(r"raise NotStarted.*", "pass", blank),
                    "ours": self._stand_in_source,
                    "methods": [*methods, "centroid"] if "mean_values" in methods else methods,
                    "whole": file in whole_files,
                }
        return stand_ins

    def _try_labs(
        self, sandbox: Sandbox, work: Submission, findings: Mapping[str, Finding]
    ) -> dict[str, Finding]:
        """Beside the student's classes, with our versions of whatever failed in those."""
        failed = [name for name in TASKS if findings[name].status != PASSED]
        unusable = {each.unloadable for each in findings.values()} | (FILES.keys() - work.sources)
        cannot_run = [name for name in failed if not is_wrong_but_runs(findings[name])]
        mended = self._stand_ins(failed, unusable)
        all_ours = self._stand_ins(TASKS, FILES) if mended else {}
        classes = Classes(mended, all_ours, self._stand_ins(cannot_run, unusable))
        return self._labs.findings(sandbox, work.labs, classes)

    def _try_tasks(self, sandbox: Sandbox, sources: Collection[str]) -> dict[str, Finding]:
        findings: dict[str, Finding] = {}
        excused: list[Finding] = []  # failures of TODOs that passed beside our versions
        unusable = {
            file: Finding("", NOT_STARTED, detail=f"{file} was not handed in")
            for file in FILES
            if file not in sources
        }

        def tried(task: Task, replaced: Collection[str], files: Collection[str] = ()) -> Finding:
            stand_ins = self._stand_ins(replaced, {*unusable, *files})
            return attempt(sandbox, task, self._cases[task.id], stand_ins)

        def passes_otherwise(task: Task, failed: list[str]) -> Finding:
            """With our version of every other TODO; or with a wrong one that it was written for."""
            finding = tried(task, set(TASKS) - {task.id}, files_up_to(task.file)[:-1])
            sandbox.stop()  # it has seen our answers to TODOs that are still to be judged
            for name in task.needs:
                if finding.status != PASSED and is_wrong_but_runs(findings[name]):
                    own = tried(task, set(failed) - {name})
                    finding = own if own.status == PASSED else finding
            return finding

        for task in TASKS.values():
            if task.file in unusable:
                findings[task.id] = unusable[task.file]._replace(task=task.id)
                continue
            # First with what has passed of the student's own, which may lean on their helpers.
            failed = [name for name, finding in findings.items() if finding.status != PASSED]
            first = findings[task.id] = tried(task, failed)
            if first.unloadable:
                unusable[task.file] = first
            elif first.status in (WRONG, BLOCKED) and first.mistake not in OVER_LIMIT:
                second = passes_otherwise(task, failed)
                if second.status == PASSED:
                    excused.append(first)
                if second.status == PASSED or first.status == BLOCKED:
                    findings[task.id] = second

        if excused and all(finding.status == PASSED for finding in findings.values()):
            failure = _failure_of_the_whole(excused[0], tried)
            findings[failure.task] = failure
        return findings


def _failure_of_the_whole(
    failure: Finding, tried: Callable[[Task, Collection[str]], Finding]
) -> Finding:
    """Parts that work with ours but not with each other still hold a bug.

    It costs marks once: in the TODO whose replacement cures it.
    """
    task = TASKS[failure.task]
    is_leftover = "is imported" in failure.detail  # which any stand-in would seem to cure
    for name in () if is_leftover else task.needs:
        if tried(task, [name]).status == PASSED:
            detail = f"This shows when TODO {task.id} uses it.\n{failure.detail}"
            return Finding(name, WRONG, "", detail, hidden=failure.hidden)
    return failure


def _not_installed(packages: str) -> InputError:
    return InputError(
        f"this Python lacks what students may use; run: python -m pip install {packages}"
    )


def _account(user: str) -> tuple[int, int]:
    if sys.platform == "win32" or os.geteuid() != 0:
        raise InputError("only root can run code as another user, and not on Windows; omit `user`")
    import pwd

    try:
        account = pwd.getpwnam(user)
    except KeyError:
        raise InputError(f"there is no user {user!r}; name one, such as nobody") from None
    return account.pw_uid, account.pw_gid
