"""Score a submission's labs, so that one bug costs marks once."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import PurePosixPath

from kmeans.course.checks.lab_attempts import LabAttempt, LabTodo, best_copy
from kmeans.course.checks.lab_files import Copies, blank_labs
from kmeans.course.checks.lab_runs import Attempts, LabRunner
from kmeans.course.checks.sandbox import Sandbox
from kmeans.course.checks.tasks import BLOCKED, NOT_STARTED, WRONG, Finding, Json
from kmeans.course.grading.submissions import without_copy_number
from kmeans.course.kit.assignment import Assignment
from kmeans.course.kit.lab_cases import lab_todos
from kmeans.course.kit.labs import Lab


class LabScorer:
    """Holds the labs' cases, with the hidden ones that `seed` draws."""

    def __init__(self, assignment: Assignment, seed: int) -> None:
        self._labs, self._blanks = assignment.labs, blank_labs(assignment.package)
        todos = lab_todos(assignment.labs, assignment.files, seed)
        self._todos = {lab.name: each for lab, each in zip(assignment.labs, todos)}
        self._ids = {todo.id for each in todos for todo in each}

    def findings(
        self, sandbox: Sandbox, work: Mapping[str, Copies], classes: Json, all_ours: Json
    ) -> dict[str, Finding]:
        """`classes` stand in for the classes' failed TODOs; `all_ours` for all, if any failed."""
        findings: dict[str, Finding] = {}
        for lab in self._labs:
            if lab.script in work:
                attempts = self._best(sandbox, lab, work[lab.script], classes, all_ours)
                findings |= {name: each.finding for name, each in attempts.items()}
            else:
                detail = f"no work on the lab {lab.name} was handed in"
                findings |= {t: Finding(t, NOT_STARTED, detail=detail) for t in lab.todo_ids}
        return findings

    def _best(
        self, sandbox: Sandbox, lab: Lab, copies: Copies, classes: Json, all_ours: Json
    ) -> Mapping[str, LabAttempt]:
        """A TODO passes beside the student's own code, or else beside our version of all else."""

        def check(file: str) -> Attempts:
            runner = LabRunner(sandbox, file, copies[file], self._blanks[lab.script])
            attempts = runner.attempts(self._todos[lab.name], classes, {})
            code = "\n".join(cell.text for cell in copies[file])
            for todo in self._todos[lab.name]:
                status, others = attempts[todo.id].finding.status, self._ids - {todo.id}
                may_be_excused = all_ours or not others.isdisjoint(attempts[todo.id].uses)
                if status in (WRONG, BLOCKED) and may_be_excused:
                    attempts |= runner.attempts([todo], all_ours, self._solved(lab, todo, code))
            return attempts

        return best_copy(list(copies), check)[1]

    def _solved(self, lab: Lab, todo: LabTodo, code: str) -> Json:
        """The lab's other TODOs, and any other lab that the student's `code` may import."""
        others = [each.function for each in self._todos[lab.name] if each is not todo]
        solved = {"solved_lab": {"cells": _code_of(lab), "functions": others}}
        for other in self._labs:
            if other is not lab and (module := other.script.removesuffix(".py")) in code:
                solved[module] = {"cells": _code_of(other), "functions": []}
        return solved


def lab_modules(work: Mapping[str, Copies]) -> dict[str, str]:
    """The student's scripts under the kit's names, by which one lab may import another."""
    return {
        script: "\n".join(cell.text for cell in cells)
        for script, copies in work.items()
        for file, cells in reversed(copies.items())
        if without_copy_number(PurePosixPath(file).name) == script
    }


def _code_of(lab: Lab) -> list[str]:
    return [cell.text for cell in lab.defining_cells if "inputs" not in cell.tags]
