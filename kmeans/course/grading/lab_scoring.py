"""Score a submission's labs, so that one bug costs marks once."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from kmeans.course.checks.attempts import is_wrong_but_runs
from kmeans.course.checks.cells import Cell, true_name
from kmeans.course.checks.lab_attempts import LabAttempt, LabTodo, best_copy
from kmeans.course.checks.lab_files import Copies, blank_labs
from kmeans.course.checks.lab_runs import Attempts, LabRunner
from kmeans.course.checks.sandbox import Sandbox
from kmeans.course.checks.tasks import BLOCKED, NOT_STARTED, PASSED, WRONG, Finding, Json
from kmeans.course.grading.submissions import without_copy_number
from kmeans.course.kit.assignment import Assignment
from kmeans.course.kit.lab_cases import lab_todos
from kmeans.course.kit.labs import Lab, is_private
from kmeans.course.kit.notebooks import TaggedCell, format_notebook


class Classes(NamedTuple):
    """The stand-ins for each version of the student's classes that a lab may be tried with."""

    mended: Json  # for the TODOs that failed
    all_ours: Json  # for all of them, if any failed
    as_written: Json  # only for those that cannot run


class LabScorer:
    """Holds the labs' cases, with the hidden ones that `seed` draws."""

    def __init__(self, assignment: Assignment, seed: int) -> None:
        self._labs, self._blanks = assignment.labs, blank_labs(assignment.package)
        todos = lab_todos(assignment.labs, assignment.files, seed)
        self._todos = {lab.name: each for lab, each in zip(assignment.labs, todos)}
        self._ids = {todo.id for each in todos for todo in each}

    def findings(
        self, sandbox: Sandbox, work: Mapping[str, Copies], classes: Classes
    ) -> dict[str, Finding]:
        findings: dict[str, Finding] = {}
        for lab in self._labs:
            if lab.script in work:
                attempts = self._best(sandbox, lab, work[lab.script], classes)
                findings |= {name: each.finding for name, each in attempts.items()}
            else:
                detail = f"no work on the lab {lab.name} was found in what was handed in"
                findings |= {t: Finding(t, NOT_STARTED, detail=detail) for t in lab.todo_ids}
        return findings

    def _best(
        self, sandbox: Sandbox, lab: Lab, copies: Copies, classes: Classes
    ) -> Mapping[str, LabAttempt]:
        """A TODO passes beside the student's own code, or else beside our version of all else."""
        mended, all_ours, as_written = classes
        todos = self._todos[lab.name]

        def check(file: str) -> Attempts:
            runner = LabRunner(sandbox, file, copies[file], self._blanks[lab.script])
            attempts = runner.attempts(todos, mended, {})
            used = self._other_labs_in(copies[file], lab)
            for todo in todos:
                finding, trial, uses, _ = attempts[todo.id]
                # Without a trial, a cell failed first, and other TODOs may have had a part in that.
                may_be_excused = all_ours or used or not trial or uses & self._ids - {todo.id}
                if finding.status in (WRONG, BLOCKED) and may_be_excused:
                    attempts |= runner.attempts([todo], all_ours, self._solved(lab, todo, used))
            if as_written != mended:  # a TODO may have been written to fit a wrong class
                failed = [todo for todo in todos if is_wrong_but_runs(attempts[todo.id].finding)]
                for name, attempt in runner.attempts(failed, as_written, {}).items():
                    if attempt.finding.status == PASSED:
                        attempts[name] = attempt
            return attempts

        return best_copy(list(copies), check)[1]

    def _other_labs_in(self, cells: Sequence[Cell], lab: Lab) -> list[Lab]:
        """Those that these cells name, and so may import or `%run`."""
        code = "\n".join(cell.text for cell in cells)
        return [each for each in self._labs if each is not lab and _module_of(each) in code]

    def _solved(self, lab: Lab, todo: LabTodo, used: Sequence[Lab]) -> Json:
        """The lab's other TODOs; and the `used` labs, for a cell that imports or runs one."""
        others = [each.function for each in self._todos[lab.name] if each is not todo]
        solved = {"solved_lab": {"cells": _code_of(lab), "functions": others}}
        for other in used:
            solved[_module_of(other)] = {"cells": _code_of(other), "functions": []}
        return solved


def labs_by_kit_name(work: Mapping[str, Copies]) -> dict[str, str]:
    """The student's files under the kit's names, by which one lab may import or `%run` another."""
    files = {}
    for script, copies in work.items():
        for file, cells in reversed(copies.items()):
            name = without_copy_number(true_name(PurePosixPath(file).name))
            if name == script:
                files[name] = "\n".join(cell.text for cell in cells)
            elif name == script.replace(".py", ".ipynb"):
                files[name] = format_notebook(TaggedCell(c.text, c.is_markdown) for c in cells)
    return files


def _module_of(lab: Lab) -> str:
    return lab.script.removesuffix(".py")


def _code_of(lab: Lab) -> list[str]:
    return [cell.text for cell in lab.defining_cells if not is_private(cell)]
