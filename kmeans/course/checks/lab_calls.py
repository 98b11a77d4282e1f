"""Call a lab's function as it is defined now: in the student's notebook, as in the grader's."""

from __future__ import annotations

import builtins
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from types import FrameType
from typing import Any

from .loading import is_students, line_name
from .rounds import Interrupted, replaced
from .stops import time_limit, why_stopped
from .streams import Screen
from .tasks import Json
from .values import decode, encode

CALL_SECONDS = 3  # of CPU time
# The functions, variables and imports that a cell sets outside any block. A pattern, since the cell
# may have a syntax error.
SETS = re.compile(r"(?m)^(?:def +(\w+)|(\w+) *=|(?:from \S+ )?import (?:\S+ as )?(\w+))")

Calls = set[tuple[str, str]]


class FailedCells:
    """Remembers, for each name that a cell failed to set, that cell's error.

    An older function of that name may still be there, but is no longer what the student wrote.
    """

    def __init__(self, namespace: Json) -> None:
        self._namespace, self._before = namespace, dict(namespace)
        self._errors: dict[str, tuple[BaseException, object]] = {}

    def follow(self, shell: Any) -> None:
        shell.events.register("pre_run_cell", self._note_start)
        shell.events.register("post_run_cell", self._note_end)

    def _note_start(self, info: object) -> None:
        self._before = dict(self._namespace)

    def _note_end(self, result: Any) -> None:
        if result and not result.success:
            self.add(result.info.raw_cell, result.error_before_exec or result.error_in_exec)

    def add(self, cell: str, error: BaseException) -> None:
        for function, *others in SETS.findall(cell):
            name = function or "".join(others)
            value = self._namespace.get(name)
            if value is None or (function and value is self._before.get(name)):
                self._errors[name] = self.cause_of(error), value

    def error_for(self, name: str) -> BaseException | None:
        error, value = self._errors.get(name, (None, None))
        return error if self._namespace.get(name) is value else None

    def cause_of(self, error: BaseException) -> BaseException:
        """For a name that is unknown, the error of the cell that should have set it."""
        return self.error_for(_unknown_name(error)) or error


def _unknown_name(error: BaseException) -> str:
    return (error.name or "") if isinstance(error, NameError) else ""


def call(namespace: Json, failed: FailedCells, function: str, arguments: list[Any]) -> Json:
    """The function's `value` or why it has none, what it `printed`, and what it `called`."""
    screen = Screen()
    screen.clear(CALL_SECONDS)
    called: Calls = set()
    if error := failed.error_for(function):
        called.update(_call_in(frame) for frame, _ in traceback.walk_tb(error.__traceback__))
        reply = _explained(error, function) | {"is_from_a_cell": True}
    elif function not in namespace:
        reply = {"is_missing": True}
    else:
        try:
            with (
                redirect_stdout(screen),
                redirect_stderr(screen),
                replaced(builtins, "input", _refuse_input),
                time_limit(CALL_SECONDS),
            ):
                reply = _results(namespace[function], arguments, screen, called)
        except BaseException as error:
            if name := _unknown_name(error):  # maybe another TODO, which is then to blame
                called.add(("__main__", name))
            cause = failed.cause_of(error)
            reply = _explained(cause, function) | {"is_from_a_cell": cause is not error}
    return {"printed": screen.beginning, **reply, "called": list(called)}


def _results(function: Any, given: list[Any], screen: Screen, called: Calls) -> Json:
    """If it changes its arguments, also what is `left` of them, and what they give `again`."""
    with _noting_calls(called):
        arguments = decode(given)
    before = encode(arguments)
    with _noting_calls(called):
        result = function(*arguments)
    reply = {"value": encode(result), "printed": screen.beginning}
    if (left := encode(arguments)) != before:
        reply["left"] = left
        try:
            reply["again"] = encode(function(*arguments))
        except Exception as error:
            reply["again"] = {"other": type(error).__name__}
    return reply


def _refuse_input(prompt: object = "") -> str:
    raise Interrupted("reads-input")


@contextmanager
def _noting_calls(called: Calls) -> Iterator[None]:
    """Add the module and the name of each function that runs."""

    def note(frame: FrameType, event: str, argument: object) -> None:
        called.add(_call_in(frame))

    earlier = sys.gettrace()
    sys.settrace(note)
    try:
        yield
    finally:
        sys.settrace(earlier)


def _call_in(frame: FrameType) -> tuple[str, str]:
    """Its module and function. The student's helpers and other labs count as part of this lab."""
    module = str(frame.f_globals.get("__name__", ""))
    is_helper = not module.startswith("kmeans.") and is_students(frame.f_code.co_filename)
    return "__main__" if is_helper else module, frame.f_code.co_name


def _explained(error: BaseException, function: str) -> Json:
    """The place is in the lab's own code, and not in a method that it gave bad arguments."""
    reply = why_stopped(error, (function, "<module>"))
    if isinstance(error, SyntaxError):
        line = (error.text or "").strip()[:120]
        reply["where"] = f"{line_name(error.filename or '', error.lineno)}: {line}"
    return reply | {"where": reply["where"] or why_stopped(error)["where"]}
