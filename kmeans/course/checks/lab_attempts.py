"""Try a lab's TODOs: each must return what the solved function did."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from kmeans.course.checks.attempts import CASE_SECONDS, GARBLED, Trial, stop_fault
from kmeans.course.checks.sandbox import Sandbox
from kmeans.course.checks.tasks import BLOCKED, NOT_STARTED, PASSED, WRONG, Fault, Finding, Json

TOLERANCE = 1e-6  # absolute and relative
MAX_SHOWN = 300  # letters of one value


class LabTodo(NamedTuple):
    function: str
    needs: Sequence[str]  # the other TODOs on which its result may depend
    cases: Sequence[Json]

    @property
    def id(self) -> str:
        return todo_id(self.function)


def todo_id(function: str) -> str:
    return function.lower().replace("_", "-")


def is_alike(value: Any, expected: Any) -> bool:
    """Of two encoded values. An array is as good as a list, and 1 as 1.0.

    >>> is_alike({"array": [1, 0.3]}, [1.0, 0.1 + 0.2]), is_alike([1], [1, 1])
    (True, False)
    """
    a, b = (x.get("array", x) if isinstance(x, dict) else x for x in (value, expected))
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(is_alike(a[kind], b[kind]) for kind in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(is_alike, a, b))
    if isinstance(a, int | float) and isinstance(b, int | float):
        is_close = math.isclose(a, b, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
        return is_close or (math.isnan(a) and math.isnan(b))
    return bool(a == b)


def as_python(value: Any) -> str:
    """An encoded value as one would type it.

    >>> as_python([{"Cluster": [{"Gene": ["a", [1.5]]}]}, 2])
    "[cluster_of([Gene('a', [1.5])]), 2]"
    """
    if isinstance(value, list):
        return f"[{', '.join(map(as_python, value))}]"
    if not isinstance(value, dict):
        return repr(value)
    ((kind, contents),) = value.items()
    if kind == "Gene":
        return f"Gene({as_python(contents)[1:-1]})"
    maker = {"array": "np.array", "Cluster": "cluster_of"}.get(kind, kind)
    return str(contents) if kind == "other" else f"{maker}({as_python(contents)})"


def _shortened(text: str) -> str:
    return text if len(text) <= MAX_SHOWN else f"{text[:MAX_SHOWN]}..."


def _wrong_result(todo: LabTodo, case: Json, value: Any) -> Fault | None:
    if is_alike(value, case["expected"]):
        return None
    lines = [
        f"For {todo.function}({_shortened(as_python(case['given'])[1:-1])})",
        f"expected: {_shortened(as_python(case['expected']))}",
        f"yours:    {_shortened(as_python(value))}",
    ]
    return Fault("returns-nothing" if value is None else "", "\n".join(lines))


def attempt_lab(
    sandbox: Sandbox, todo: LabTodo, request: Json, trials: list[Trial] | None = None
) -> Finding:
    """`request` has the student's `file` and `code`, and which functions are `replaced`."""
    for case in todo.cases:
        given = {"replaced": [], **request, "function": todo.function, "arguments": case["given"]}
        reply = sandbox.ask("lab", given, CASE_SECONDS)
        if reply["trace"].get("is_missing"):
            return Finding(todo.id, WRONG, "", f"There is no function {todo.function}.")
        if reply.get("todo") == todo.id:
            return Finding(todo.id, NOT_STARTED)
        if "todo" in reply:
            return Finding(todo.id, BLOCKED, blockers=(str(reply["todo"])[:80],))
        try:
            is_answered = "value" in reply
            fault = _wrong_result(todo, case, reply["value"]) if is_answered else stop_fault(reply)
        except (*GARBLED, OverflowError):
            fault = Fault("", "The code's result could not be understood.")
        if fault:  # a notebook's lines have no such numbers
            fault = fault._replace(detail=re.sub(r"(\.ipynb), line \d+", r"\1", fault.detail))
        if trials is not None:
            trials.append(Trial(case, str(reply.get("printed", "")), fault.detail if fault else ""))
        if fault:
            return Finding(todo.id, WRONG, *fault, hidden=case.get("hidden", False))
    return Finding(todo.id, PASSED)


def best_copy(
    copies: Mapping[str, str], check: Callable[[str, str], dict[str, Finding]]
) -> tuple[str, dict[str, Finding]]:
    """Of a lab's script and notebook, the one that has come furthest, with its findings."""

    def progress(file: str) -> tuple[int, int]:
        statuses = [finding.status for finding in checked[file].values()]
        return statuses.count(PASSED), -statuses.count(NOT_STARTED)

    checked = {file: check(file, code) for file, code in copies.items()}
    best = max(checked, key=progress)
    return best, checked[best]
