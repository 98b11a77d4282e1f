"""Run a student's lab from the top, and try each TODO at its check, or else at the end."""

from __future__ import annotations

import importlib.util
import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

from kmeans.course.checks.attempts import OVER_LIMIT, load, stop_fault
from kmeans.course.checks.cells import Cell, true_name
from kmeans.course.checks.lab_attempts import LabAttempt, LabTodo, attempt_lab, todo_id
from kmeans.course.checks.lab_calls import CALL_SECONDS
from kmeans.course.checks.lab_files import BlankLab
from kmeans.course.checks.sandbox import Sandbox
from kmeans.course.checks.tasks import BLOCKED, NOT_STARTED, PASSED, WRONG, Finding, Json
from kmeans.provided.errors import InputError

# CPU seconds for a cell; and once one has run out of them, for each of the file's cells.
CELL_SECONDS, SHORT_CELL_SECONDS = 30, 3
GRACE_SECONDS = 1  # code that ignores being interrupted for so long is ended with its process
MAX_CELLS, MAX_RESTARTS = 1000, 5
LAB_PACKAGES = {"ipython": "IPython", "matplotlib": "matplotlib"}  # pip's name, and the module's
_CHECK = re.compile(r"\bcheck(_cells)? *\(")

Attempts = dict[str, LabAttempt]


def require_lab_packages() -> None:
    missing = [name for name, top in LAB_PACKAGES.items() if not importlib.util.find_spec(top)]
    if missing:
        raise InputError(f"to check a lab, first run: python -m pip install {' '.join(missing)}")


def only_draws(code: str) -> bool:
    """Of a cell as its author wrote it. Whoever skips it must allow for being wrong."""
    return "plt.show()" in code


class _WorkerEnded(Exception):
    """Its argument is the mistake that did it."""


class _CannotSkip(Exception):
    pass


class LabRunner:
    """Runs one copy of a lab, in a sandbox that is running the student's kit."""

    def __init__(self, sandbox: Sandbox, file: str, cells: Sequence[Cell], blank: BlankLab) -> None:
        self._sandbox, self._file = sandbox, true_name(PurePosixPath(file).name)
        self._cells, self._unchanged = [cell for cell in cells if cell.is_run], blank.bodies
        self._seconds, self._has_failed_cell = CELL_SECONDS, False
        self._fatal: dict[Cell, str] = {}  # the cells that end the worker, each with its mistake
        self._passed: dict[str, LabTodo] = {}

    def attempts(self, todos: Sequence[LabTodo], classes: Json, solved: Json) -> Attempts:
        """`classes` are the stand-ins that `load` takes, and `solved` those for `OpenLab`."""
        if len(self._cells) > MAX_CELLS:
            return _all_wrong(todos, "", f"{self._file} has over {MAX_CELLS:,} cells; delete some.")
        # First without the unchanged cells that draw. A pass is final; a failure may be for want
        # of those, so it is tried again with all, unless it is exactly a wrong version.
        skipped = {c for c in self._cells if c.body in self._unchanged and only_draws(c.body)}
        attempts = self._run(todos, classes, solved, skipped)
        if skipped:
            again = [todo for todo in todos if self._is_in_doubt(attempts.get(todo.id))]
            attempts |= self._run(again, classes, solved, set())
        return {todo.id: attempts[todo.id] for todo in todos}

    def _is_in_doubt(self, attempt: LabAttempt | None) -> bool:
        if attempt is None:
            return True
        if attempt.finding.status == PASSED or attempt.finding.mistake in OVER_LIMIT:
            return False
        if attempt.is_explained:
            return False
        is_fault = attempt.finding.status == WRONG or attempt.finding.mistake
        return bool(is_fault or self._has_failed_cell)

    def _run(
        self, todos: Sequence[LabTodo], classes: Json, solved: Json, skipped: set[Cell]
    ) -> Attempts:
        """Start again whenever the worker is ended, without what ended it."""
        settled: Attempts = {}
        for _ in range(1 + MAX_RESTARTS):
            if not (waiting := {todo.id: todo for todo in todos if todo.id not in settled}):
                break
            self._sandbox.stop()
            load(self._sandbox, "k_means.py", classes)
            try:
                script = self._file if self._file.lower().endswith(".py") else ""
                self._ask("open_lab", script=script, solved=solved)
                self._run_cells(waiting, skipped, settled)
                break
            except _WorkerEnded as stop:
                mistake = stop.args[0]
            except _CannotSkip:
                break
        else:
            settled = _all_wrong(todos, mistake, "") | settled
        self._sandbox.stop()
        return settled

    def _run_cells(
        self, waiting: dict[str, LabTodo], skipped: set[Cell], settled: Attempts
    ) -> None:
        """Move the TODOs to `settled`. One passes if it does at any of its checks."""
        failures: Attempts = {}
        checked: set[str] = set()

        def try_now(todo: LabTodo) -> None:
            attempt = self._attempt(todo)
            if attempt.finding.status == PASSED or not self._sandbox.is_running:
                settled[waiting.pop(todo.id).id] = attempt
            elif todo.id not in failures or failures[todo.id].finding.status == NOT_STARTED:
                failures[todo.id] = attempt
            if not self._sandbox.is_running:
                raise _WorkerEnded(attempt.finding.mistake)
            if todo.id in settled and todo.id in failures:  # mended, and maybe so are its callers
                for caller in [name for name in failures if todo.id in failures[name].uses]:
                    if caller in waiting:
                        try_now(waiting[caller])

        for place, cell in enumerate(self._cells):
            if checked >= waiting.keys() and not self._may_check(self._cells[place:], waiting):
                break
            reply = self._start_cell(cell, cell in skipped)
            while "check" in reply:
                if todo := waiting.get(todo_id(str(reply["check"]))):
                    try_now(todo)
                    checked |= {todo.id} if reply.get("is_final") else set()
                reply = self._ask("resume", cell) if waiting else {}
            self._has_failed_cell |= bool(reply.get("has_failed"))
            if reply.get("is_endless"):
                self._seconds = SHORT_CELL_SECONDS
        for todo in [todo for todo in waiting.values() if todo.id not in checked]:
            if todo.id in waiting:
                try_now(todo)
        settled |= {name: failures[name] for name in waiting}

    def _attempt(self, todo: LabTodo) -> LabAttempt:
        """A failure is not the TODO's own if it called one that has passed, and now fails."""
        attempt = attempt_lab(self._call, todo)
        if attempt.finding.status == PASSED:
            self._passed[todo.id] = todo
        for other in (each for each in self._passed.values() if each.id in attempt.uses):
            if other == todo or not self._sandbox.is_running:
                continue
            if attempt_lab(self._call, other).finding.status != PASSED:
                detail = f"It calls {other.function}."
                return attempt._replace(
                    finding=Finding(todo.id, BLOCKED, "changed-elsewhere", detail)
                )
        return attempt

    def _may_check(self, cells: Sequence[Cell], todos: dict[str, LabTodo]) -> bool:
        """Whether these cells may have another check of one of the TODOs."""
        checks = [cell.body for cell in cells if _CHECK.search(cell.body)]
        return any(
            body not in self._unchanged or f'"{todo}"' in body for body in checks for todo in todos
        )

    def _start_cell(self, cell: Cell, is_skipped: bool) -> Json:
        if cell in self._fatal:
            return dict(self._ask("fail_cell", code=cell.body, mistake=self._fatal[cell]))
        if not is_skipped:
            return dict(self._ask("run_cell", cell, code=_numbered(cell), seconds=self._seconds))
        if not self._ask("can_skip", code=cell.body):
            raise _CannotSkip
        return {}

    def _ask(self, probe: str, running: Cell | None = None, **given: Any) -> Any:
        reply = self._sandbox.ask(probe, given, self._seconds + GRACE_SECONDS)
        if "value" in reply:
            return reply["value"]
        mistake = stop_fault(reply).mistake
        if running:
            self._fatal[running] = mistake
        if mistake == "endless":
            self._seconds = SHORT_CELL_SECONDS
        raise _WorkerEnded(mistake)

    def _call(self, function: str, arguments: list[Any]) -> Json:
        given = {"function": function, "arguments": arguments}
        reply = self._sandbox.ask("call", given, CALL_SECONDS + GRACE_SECONDS)
        return reply["value"] if isinstance(reply.get("value"), dict) else reply


def _numbered(cell: Cell) -> str:
    """A script's cell, below enough comments for its lines to keep their numbers."""
    if not cell.line or cell.body.startswith("%%"):  # a cell magic must come first
        return cell.body
    return "#\n" * (cell.line - 1) + cell.text


def _all_wrong(todos: Sequence[LabTodo], mistake: str, detail: str) -> Attempts:
    return {todo.id: LabAttempt(Finding(todo.id, WRONG, mistake, detail)) for todo in todos}
