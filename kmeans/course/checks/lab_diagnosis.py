"""Name the mistake behind a lab's wrong results: one that its author foresaw, or a general one."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from .tasks import Json
from .values import is_alike

# A division by zero raises an error in plain Python, and gives NaN or infinity in NumPy.
_UNDEFINED = {"error": "undefined"}
_UNDEFINING = ("ZeroDivisionError", "math domain error", "expected a positive", "a nonnegative")
# A wrong version is named if it gives these shares of the student's wrong results, and they of its.
# They are below 1 because students make two slips at once, and differ on the special cases.
MIN_EXPLAINED, MIN_REPEATED = 1 / 2, 2 / 3
MAX_ROUNDED_DIGITS = 5
MIN_DIVISOR = 1e-3  # a ratio to less would be mostly rounding


def outcome_of(reply: Json) -> Any:
    """A call's encoded value, or its kind of error."""
    if "value" in reply:
        is_defined = all(map(math.isfinite, _floats_in(reply["value"])))
        return reply["value"] if is_defined else _UNDEFINED
    error = str(reply.get("error", ""))
    is_undefined = any(words in error for words in _UNDEFINING)
    return _UNDEFINED if is_undefined else {"error": error.partition(":")[0]}


class Match(NamedTuple):
    differences: int  # the cases in which the version's outcome is not the student's
    name: str
    place: int  # of the first case that shows it


def foreseen_mistake(cases: Sequence[Json], outcomes: Sequence[Any]) -> Match | None:
    """The wrong version that is most like these outcomes.

    A case's `wrong` has the outcome of each version that fails it.
    """
    tried = list(enumerate(zip(cases, outcomes)))
    failed = {place for place, (case, own) in tried if not is_alike(own, case["expected"])}
    # A result that never varies meets some of any version's by chance.
    is_constant = all(is_alike(outcome, outcomes[0]) for outcome in outcomes)
    candidates = []
    for name in dict.fromkeys(name for case in cases for name in case.get("wrong", ())):
        its = {n: case["wrong"][name] for n, (case, _) in tried if name in case["wrong"]}
        shared = [place for place in its if is_alike(outcomes[place], its[place])]
        # Where it has no result, a student with the same slip may have guarded against that.
        comparable = [place for place in its if place in shared or not _is_error(its[place])]
        needed = max(1, MIN_EXPLAINED * len(failed), MIN_REPEATED * len(comparable))
        differences = len(failed | its.keys()) - len(shared)
        if len(shared) >= needed and not (is_constant and differences):
            candidates.append(Match(differences, name, shared[0]))
    return min(candidates, key=lambda each: each.differences, default=None)


def general_mistake(value: Any, expected: Any) -> str:
    """What any function's wrong value may show by itself; or nothing."""
    if value is None:
        return "returns-nothing"
    if _kind(value) != _kind(expected):
        return "wrong-kind"
    numbers, right = list(_floats_in(value)), list(_floats_in(expected))
    if all(map(math.isfinite, right)) and not all(map(math.isfinite, numbers)):
        return "not-a-number"
    for digits in range(2, MAX_ROUNDED_DIGITS + 1):
        if right and numbers == [round(number, digits) for number in right] != right:
            return "rounded"
    if _kind(value) == "list":
        own, its = (each["array"] if isinstance(each, dict) else each for each in (value, expected))
        if is_alike(sorted(own, key=repr), sorted(its, key=repr)):
            return "wrong-order"
        if _has_only_numbers(its) and _shape(own) != _shape(its):
            return "wrong-size"
    return ""


def has_a_constant_factor(cases: Sequence[Json], outcomes: Sequence[Any]) -> bool:
    """Whether every number is the right one times the same factor, in several different results."""
    pairs = []
    for case, outcome in zip(cases, outcomes):
        own, right = list(_floats_in(outcome)), list(_floats_in(case["expected"]))
        pairs += [(a, b) for a, b in zip(own, right) if abs(b) > MIN_DIVISOR]
    ratios = [a / b for a, b in pairs]
    is_constant = all(is_alike(ratio, ratios[0]) for ratio in ratios)
    is_evidence = len({b for _, b in pairs}) > 2
    return is_evidence and is_constant and not any(is_alike(ratios[0], n) for n in (0, 1))


def _has_only_numbers(value: Any) -> bool:
    if isinstance(value, list):
        return all(map(_has_only_numbers, value))
    return isinstance(value, int | float)


def _shape(value: Any) -> Any:
    items = value.get("array") if isinstance(value, dict) else value
    return list(map(_shape, items)) if isinstance(items, list) else None


def _is_error(outcome: Any) -> bool:
    return isinstance(outcome, dict) and "error" in outcome


def _kind(value: Any) -> str:
    if isinstance(value, dict):
        return str(next(iter(value))).replace("array", "list")
    return "number" if isinstance(value, int | float) else type(value).__name__


def _floats_in(value: Any) -> Iterator[float]:
    if isinstance(value, float):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _floats_in(item)
