"""A notebook or a lab's script while it runs: what it shows in place of a traceback."""

from __future__ import annotations

import sys
import traceback
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Any

from kmeans.course.checks import lab_calls
from kmeans.course.checks.lab_attempts import LabTodo, attempt_lab
from kmeans.course.checks.loading import is_cell, is_students
from kmeans.course.checks.mistakes import MISTAKES
from kmeans.course.checks.packages import only_allowed
from kmeans.course.checks.rounds import Interrupted, their, watch_every_loop
from kmeans.course.checks.stops import why_stopped
from kmeans.course.checks.tasks import NOT_STARTED, TASKS, Json
from kmeans.course.kit.checking import PublicResult, check_classes, check_now, labs_of
from kmeans.course.kit.edits import load_edits
from kmeans.course.kit.examples import ROOT, recorded
from kmeans.course.kit.missing import missing_classes
from kmeans.course.kit.progress import next_finding, next_step
from kmeans.course.kit.todo import NotStarted
from kmeans.provided.errors import InputError


class Session:
    """`namespace` has the notebook's names, or the script's."""

    def __init__(self, namespace: Json) -> None:
        self._namespace, self._kit = namespace, recorded(ROOT)
        self._labs = labs_of(self._kit)
        self.open_labs: set[str] = set()
        self._failed = lab_calls.FailedCells(namespace)
        self._unfinished: set[str] = set()  # what cells were to set that we had to stop
        self._explained: BaseException | None = None  # the last error that got a plain line
        if "get_ipython" not in namespace:
            self._file = Path(namespace.get("__file__", "this script")).name
            namespace.setdefault("display", print)  # which a notebook has built in
            sys.excepthook = self._show_in_a_terminal
            with suppress(Exception):  # the script's own import will show what is wrong
                their("KMeans")
            watch_every_loop()
            return
        self._file, shell = "this notebook", namespace["get_ipython"]()
        self._failed.follow(shell)
        shell.events.register("pre_run_cell", _before_a_cell)
        shell.events.register("pre_run_cell", self._forget_unfinished)
        shell.events.register("post_run_cell", self._note_unfinished)
        shell.set_custom_exc((Exception, Interrupted, KeyboardInterrupt), self._show)

    def own_todo(self, name: str) -> LabTodo | None:
        """The TODO of this name, if it is written here and not in some other file."""
        for lab, todos in self._labs.items():
            for todo in todos:
                if todo.id == name and (lab in self.open_labs or todo.function in self._namespace):
                    return todo
        return None

    def check(self, todo: LabTodo) -> PublicResult:
        return check_now(ROOT, todo, self._call, self._file)

    def _call(self, function: str, arguments: list[Any]) -> Json:
        with only_allowed(self._kit["packages"], self._namespace):
            return lab_calls.call(self._namespace, self._failed, function, arguments)

    def _show(
        self, shell: Any, kind: object, error: BaseException, trace: object, tb_offset: Any = None
    ) -> None:
        if line := self._plain_line(error):
            print(line)
            self._explained = error
            if pyplot := sys.modules.get("matplotlib.pyplot"):
                pyplot.close("all")  # or Jupyter would show the half-made picture below the line
        else:
            # A cell with a syntax error never ran, and has only IPython's frames.
            has_run = any(is_cell(frame) for frame, _ in traceback.walk_tb(error.__traceback__))
            trace = _without_the_kit(error.__traceback__)
            shell.showtraceback((kind, error, trace), running_compiled_code=has_run)

    def _show_in_a_terminal(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        if line := self._plain_line(error):
            print(line, file=sys.stderr)
        else:
            traceback.print_exception(kind, error, _without_the_kit(trace))

    def _plain_line(self, error: BaseException) -> str:
        """For all but a bug in the student's own code, where a traceback helps to find it."""
        if isinstance(error, NotStarted):
            return f"Stopped, since this needs more of your code. Next: {self._next(error)}"
        if self._uses_unfinished(error):
            return "Stopped, since a cell above did not finish. Run that one first."
        if isinstance(error, InputError):
            return f"Stopped: {error}."
        stop = why_stopped(error)
        stopped = f"Stopped at {stop['where']}." if stop["where"] else "Stopped."
        if isinstance(error, FileNotFoundError) and error.filename:
            return f"{stopped} There is no {error.filename}; the kit's tables are in data/."
        if isinstance(error, SyntaxError) and is_students(error.filename or ""):
            return f"{stopped} There is a syntax error: {error.msg}."
        if isinstance(error, Interrupted | KeyboardInterrupt):
            return f"{stopped} {MISTAKES[stop['stopped']]}"
        return ""

    def _uses_unfinished(self, error: BaseException) -> bool:
        """Whether the statement that failed uses a result of a cell that was stopped."""
        frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__) if is_cell(frame)]
        used = frames[0].f_code.co_names if frames and isinstance(error, Exception) else ()
        is_unset = isinstance(error, NameError) and error.name in self._unfinished
        return is_unset or not self._unfinished.isdisjoint(used)

    def _forget_unfinished(self, info: Any) -> None:
        """A cell is not held up by what it sets itself."""
        self._unfinished -= {"".join(names) for names in lab_calls.SETS.findall(info.raw_cell)}

    def _note_unfinished(self, result: Any) -> None:
        if result and result.error_in_exec and result.error_in_exec is self._explained:
            for function, variable, imported in lab_calls.SETS.findall(result.info.raw_cell):
                if imported not in self._namespace:
                    self._unfinished.add(function or variable or imported)

    def _next(self, error: NotStarted) -> str:
        """The first thing to do, which need not be the TODO that happened to be met."""
        if error.task in TASKS:
            for step in missing_classes(ROOT):
                return step
            result = check_classes(ROOT)
            if result.all_passed:  # its `raise` is left on a path that no check takes
                return f"remove the `raise` line of TODO {error.task}."
            finding = next_finding(result)
            return next_step(finding, result.files[finding.task])
        frame = [frame for frame, _ in traceback.walk_tb(error.__traceback__)][-1]
        if frame.f_globals is not self._namespace:  # another lab was imported
            return f"write TODO {error.task}, in {Path(frame.f_code.co_filename).name}."
        return f"write TODO {self._first_unwritten(error.task)}, in {self._file}."

    def _first_unwritten(self, met: str) -> str:
        """Of the lab that has the TODO that was `met`."""
        for todos in self._labs.values():
            names = [todo.id for todo in todos]
            for todo in todos[: names.index(met)] if met in names else ():
                if attempt_lab(self._call, todo).finding.status == NOT_STARTED:
                    return todo.id
        return met


def _without_the_kit(trace: TracebackType | None) -> TracebackType | None:
    """The provided code's frames would only hide the student's own."""
    entries = []
    while trace:
        if not trace.tb_frame.f_globals.get("__name__", "").startswith("kmeans.provided."):
            entries.append(trace)
        trace = trace.tb_next
    shorter = None
    for each in reversed(entries):
        shorter = TracebackType(shorter, each.tb_frame, each.tb_lasti, each.tb_lineno)
    return shorter


def _before_a_cell(info: object) -> None:
    try:
        load_edits()
    except InputError as error:
        print(f"Note: {error}.")
    watch_every_loop()
