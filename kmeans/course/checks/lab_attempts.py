"""Try a lab's TODO on its cases: it must match the solved function, or satisfy a judge."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

from kmeans.course.checks.attempts import GARBLED, OVER_LIMIT, Trial, stop_fault
from kmeans.course.checks.lab_diagnosis import (
    foreseen_mistake,
    general_mistake,
    has_a_constant_factor,
    outcome_of,
)
from kmeans.course.checks.lab_judging import Call, judged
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
from kmeans.course.checks.values import is_alike

MAX_SHOWN = 300  # letters of one value
# What an error that would be one mistake in the classes is in a lab.
_IN_A_LAB = {"loses-centroid": "centroid-of-nothing", "missing-self": "unknown-name"}


class LabTodo(NamedTuple):
    function: str
    cases: Sequence[Json]  # each with what is `given` and `expected`, and by name what is `wrong`
    advice: Mapping[str, str] = {}  # the sentence of each wrong version
    judge: str = ""  # its code, where many results are right

    @property
    def id(self) -> str:
        return todo_id(self.function)


class LabAttempt(NamedTuple):
    finding: Finding
    trial: Trial | None = None  # the case that failed, or else the first; none if it was not called
    uses: frozenset[str] = frozenset()  # the TODOs that ran in a failure, among other names
    is_explained: bool = False  # whether a wrong version gives its very results in every case


def todo_id(function: str) -> str:
    return function.lower().replace("_", "-")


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
    if kind == "dict":
        return "{" + ", ".join(": ".join(map(as_python, item)) for item in contents) + "}"
    maker = {"array": "np.array", "Cluster": "cluster_of"}.get(kind, kind)
    return str(contents) if kind == "other" else f"{maker}({as_python(contents)})"


def _shown(value: Any) -> str:
    text = as_python(value)
    return text if len(text) <= MAX_SHOWN else f"{text[:MAX_SHOWN]}..."


def _arguments(given: Sequence[Any]) -> str:
    return ", ".join(map(_shown, given))


def _call(todo: LabTodo, case: Json) -> str:
    return f"{todo.function}({_arguments(case['given'])})"


def _sizes(value: Any) -> Any:
    """How many items each list, set and Cluster in an encoded value has, in whatever order."""
    if isinstance(value, dict):
        return [_sizes(contents) for contents in value.values()]
    return sorted(map(_sizes, value), key=repr) if isinstance(value, list) else None


def _comparison(value: Any, expected: Any) -> list[str]:
    """Where the two are cut short before they differ, with the first items that do."""
    lines = [f"expected: {_shown(expected)}", f"yours:    {_shown(value)}"]
    if _shown(value) == _shown(expected) and isinstance(value, list) and isinstance(expected, list):
        place = next(n for n in count() if not is_alike(value[n : n + 1], expected[n : n + 1]))
        lines += [f"From position {place} on", f"expected: {_shown(expected[place:])}"]
        lines.append(f"yours:    {_shown(value[place:])}")
    return lines


def _is_for_a_judge(todo: LabTodo, case: Json, reply: Json) -> bool:
    """A function that forgot to return is told so, as any other is."""
    has_result = reply.get("value") is not None or ("value" in reply and case["expected"] is None)
    return bool(todo.judge) and has_result


def _fault(call: Call, todo: LabTodo, case: Json, reply: Json) -> Fault | None:
    if reply.get("is_missing"):
        return Fault("no-function", f"The check looks for {todo.function}.")
    if "value" not in reply:
        mistake, detail = stop_fault(reply)
        return Fault(_IN_A_LAB.get(mistake, mistake), detail)
    value, expected = reply["value"], case["expected"]
    if not (_is_for_a_judge(todo, case, reply) or is_alike(value, expected)):
        comparison = [] if todo.judge else _comparison(value, expected)
        lines = [f"For {_call(todo, case)}", *comparison]
        return Fault(general_mistake(value, expected), "\n".join(lines))
    if "left" not in reply or case.get("may_change"):
        return None
    is_harmless = is_alike(reply["again"], value)
    if todo.judge and not is_harmless:  # unless it gives another result on fresh arguments too
        is_harmless = not is_alike(call(todo.function, case["given"]).get("value"), value)
    if _sizes(reply["left"]) == _sizes(case["given"]) and is_harmless:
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


def attempt_lab(call: Call, todo: LabTodo) -> LabAttempt:
    """`call` takes the function's name and arguments, and replies as `lab_calls.call` does."""
    replies = []
    for case in todo.cases:
        replies.append(reply := call(todo.function, case["given"]))
        if reply.get("todo") == todo.id:
            return LabAttempt(Finding(todo.id, NOT_STARTED))
        try:
            if failure := _failure(call, todo, case, reply):
                return _diagnosed(call, todo, replies, failure)
        except (*GARBLED, OverflowError):
            return LabAttempt(Finding(todo.id, WRONG, "", "The result could not be understood."))
    first = Trial(todo.cases[0], str(replies[0].get("printed", "")), "")
    return LabAttempt(Finding(todo.id, PASSED), first)


def _failure(call: Call, todo: LabTodo, case: Json, reply: Json) -> LabAttempt | None:
    if "todo" in reply:
        blocker, place = str(reply["todo"])[:80], f"At {reply.get('where')}"
        blocked = Finding(todo.id, BLOCKED, detail=place, blockers=(blocker,))
        return LabAttempt(blocked, uses=_todos_used(reply))
    if _is_for_a_judge(todo, case, reply) and (refusal := _refusal(call, todo, case, reply)):
        return refusal
    if not (fault := _fault(call, todo, case, reply)):
        return None
    was_called = not (reply.get("is_missing") or reply.get("is_from_a_cell"))
    trial = Trial(case, str(reply.get("printed", "")), fault.detail) if was_called else None
    finding = Finding(todo.id, WRONG, *fault, hidden=case.get("hidden", False))
    return LabAttempt(finding, trial, _todos_used(reply))


def _refusal(call: Call, todo: LabTodo, case: Json, reply: Json) -> LabAttempt | None:
    """If the judge made calls of its own, the fault may be in those, and not in this case."""
    fault, sentence, calls = judged(todo.judge, todo.function, call, case["given"], reply["value"])
    if not fault:
        return None
    if calls:
        last = f"{todo.function}({_arguments(calls[-1][0])})"
        evidence = f"The check made {len(calls) + 1} calls. The last was {last}"
    else:
        evidence = f"For {_call(todo, case)}\nyours: {_shown(reply['value'])}"
    detail = f"{fault.detail}\n{evidence}".strip()
    finding = Finding(todo.id, WRONG, fault.mistake, detail, hidden=case["hidden"], advice=sentence)
    trial = None if calls else Trial(case, str(reply.get("printed", "")), detail)
    return LabAttempt(finding, trial, _todos_used(reply).union(*(_todos_used(r) for _, r in calls)))


def _diagnosed(call: Call, todo: LabTodo, replies: list[Json], failure: LabAttempt) -> LabAttempt:
    """Try the rest of the public cases, to see whether a wrong version gives the same results."""
    cases = [case for case in todo.cases if not case["hidden"]]
    if todo.judge or not failure.trial or failure.finding.hidden:
        return failure
    if failure.finding.mistake in (*OVER_LIMIT, "changes-its-arguments"):
        return failure
    for case in cases[len(replies) :]:
        if "value" not in replies[-1] and replies[-1].get("stopped") != "crash":
            return failure  # its process may have been ended
        replies.append(call(todo.function, case["given"]))
    outcomes = [outcome_of(reply) for reply in replies]
    if found := foreseen_mistake(cases, outcomes):
        differences, name, place = found
        shown = _failure(call, todo, cases[place], replies[place]) or failure
        finding = shown.finding._replace(mistake=name, advice=todo.advice[name])
        return LabAttempt(finding, shown.trial, shown.uses | failure.uses, not differences)
    if not failure.finding.mistake and has_a_constant_factor(cases, outcomes):
        return failure._replace(finding=failure.finding._replace(mistake="constant-factor"))
    return failure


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
