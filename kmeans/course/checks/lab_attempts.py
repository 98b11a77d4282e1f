"""Try a lab's TODO on its cases: it must return what the solved function did."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from kmeans.course.checks.attempts import GARBLED, Trial, stop_fault
from kmeans.course.checks.tasks import (
    BLOCKED,
    NOT_STARTED,
    PASSED,
    TASKS,
    WRONG,
    Fault,
    Finding,
    Json,
)

TOLERANCE = 1e-6  # absolute and relative
MAX_SHOWN = 300  # letters of one value
# What an error that would be one mistake in the classes is in a lab.
_IN_A_LAB = {"loses-centroid": "centroid-of-nothing", "missing-self": "unknown-name"}


class LabTodo(NamedTuple):
    function: str
    cases: Sequence[Json]  # each with what is `given` and `expected`

    @property
    def id(self) -> str:
        return todo_id(self.function)


class LabAttempt(NamedTuple):
    finding: Finding
    trial: Trial | None = None  # the case that failed, or else the first; none if it was not called
    uses: frozenset[str] = frozenset()  # the TODOs that ran in a failure, among other names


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


def _arguments(given: Sequence[Any]) -> str:
    return ", ".join(_shortened(as_python(each)) for each in given)


def _call(todo: LabTodo, case: Json) -> str:
    return f"{todo.function}({_arguments(case['given'])})"


def _sizes(value: Any) -> Any:
    """How many items each list, set and Cluster in an encoded value has, in whatever order."""
    if isinstance(value, dict):
        return [_sizes(contents) for contents in value.values()]
    return sorted(map(_sizes, value), key=repr) if isinstance(value, list) else None


def _fault(todo: LabTodo, case: Json, reply: Json) -> Fault | None:
    if reply.get("is_missing"):
        return Fault("no-function", f"The check looks for {todo.function}.")
    if "value" not in reply:
        mistake, detail = stop_fault(reply)
        return Fault(_IN_A_LAB.get(mistake, mistake), detail)
    if not is_alike(reply["value"], case["expected"]):
        lines = [
            f"For {_call(todo, case)}",
            f"expected: {_shortened(as_python(case['expected']))}",
            f"yours:    {_shortened(as_python(reply['value']))}",
        ]
        return Fault("returns-nothing" if reply["value"] is None else "", "\n".join(lines))
    if "left" not in reply or case.get("may_change"):
        return None
    if _sizes(reply["left"]) == _sizes(case["given"]) and is_alike(reply["again"], reply["value"]):
        return None  # a harmless change, such as sorting
    left = _arguments(reply["left"])
    return Fault("changes-its-arguments", f"After {_call(todo, case)}\nits arguments are: {left}")


def _todos_used(reply: Json) -> frozenset[str]:
    used = {str(reply.get("todo", ""))}
    for module, function in reply.get("called", ()):
        file = f"{module.removeprefix('kmeans.')}.py"
        used |= {t.id for t in TASKS.values() if t.file == file and function in t.methods}
        if module == "__main__":
            used.add(todo_id(function))
    return frozenset(used)


def attempt_lab(call: Callable[[str, list[Any]], Json], todo: LabTodo) -> LabAttempt:
    """`call` takes the function's name and arguments, and replies as `lab_calls.call` does."""
    trials = []
    for case in todo.cases:
        reply = call(todo.function, case["given"])
        if reply.get("todo") == todo.id:
            return LabAttempt(Finding(todo.id, NOT_STARTED))
        try:
            fault = _fault(todo, case, reply)
            uses = _todos_used(reply) if fault else frozenset()
        except (*GARBLED, OverflowError):
            uses, fault = frozenset(), Fault("", "The code's result could not be understood.")
        if "todo" in reply:
            blocker, place = str(reply["todo"])[:80], f"At {reply.get('where')}"
            blocked = Finding(todo.id, BLOCKED, detail=place, blockers=(blocker,))
            return LabAttempt(blocked, uses=uses)
        trials.append(Trial(case, str(reply.get("printed", "")), fault.detail if fault else ""))
        if fault:
            was_called = not (reply.get("is_missing") or reply.get("is_from_a_cell"))
            finding = Finding(todo.id, WRONG, *fault, hidden=case.get("hidden", False))
            return LabAttempt(finding, trials[-1] if was_called else None, uses)
    return LabAttempt(Finding(todo.id, PASSED), trials[0])


def best_copy(
    files: Sequence[str], check: Callable[[str], Mapping[str, LabAttempt]]
) -> tuple[str, Mapping[str, LabAttempt]]:
    """Of a lab's copies, the one that has come furthest, with its attempts."""
    checked = {}
    for file in files:
        checked[file] = check(file)
        if all(each.finding.status == PASSED for each in checked[file].values()):
            break

    def progress(file: str) -> tuple[int, int]:
        statuses = [each.finding.status for each in checked[file].values()]
        return statuses.count(PASSED), -statuses.count(NOT_STARTED)

    best = max(checked, key=progress)
    return best, checked[best]
