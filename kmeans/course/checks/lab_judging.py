"""Ask an author's judge about a result, where many are right.

It runs in the checking process, where the student's code cannot reach it. In it, the TODO's name
stands for the student's function, so that it can ask for more results.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from kmeans.course.checks.attempts import stop_fault
from kmeans.course.checks.tasks import Fault, Json
from kmeans.course.checks.values import decode, encode

Call = Callable[[str, list[Any]], Json]


class Verdict(NamedTuple):
    fault: Fault | None
    sentence: str  # the judge's own, if it gave one
    calls: list[tuple[list[Any], Json]]  # that it made: the arguments, and the reply


class _NoValue(BaseException):
    """Its argument is the reply. It is no Exception, so that no judge swallows it."""


def judged(source: str, function: str, call: Call, given: list[Any], value: Any) -> Verdict:
    """`source` defines FUNCTION_judge(result, *arguments), which says what is wrong."""
    genes: Json = {}  # so that a Gene of the result is the very one that was given
    calls: list[tuple[list[Any], Json]] = []

    def theirs(*arguments: Any) -> Any:
        calls.append((encode(arguments), reply := call(function, encode(arguments))))
        if "value" not in reply:
            raise _NoValue(reply)
        return decode(reply["value"], genes)

    namespace: Json = {"__name__": "judge", function: theirs}
    try:
        exec(compile(source, "judge", "exec", dont_inherit=True), namespace)
        sentence = namespace[f"{function}_judge"](decode(value, genes), *decode(given, genes))
        if sentence is not None and not isinstance(sentence, str):
            raise TypeError("a judge must return a sentence, or None for right work")
    except _NoValue as stop:
        return Verdict(stop_fault(stop.args[0]), "", calls)
    except AssertionError as error:
        sentence = str(error) or "The result breaks a rule of the TODO."
    except Exception as error:
        if hasattr(error, "task"):  # in a kit, the judge has met an unwritten TODO of the classes
            calls.append((given, {"todo": error.task}))
        return Verdict(Fault("cannot-be-judged", f"{type(error).__name__}: {error}"), "", calls)
    return Verdict(Fault("breaks-a-rule", "") if sentence else None, sentence or "", calls)
