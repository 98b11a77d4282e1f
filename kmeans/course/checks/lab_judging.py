"""Ask an author's judge about a result, where many are right.

It runs in the checking process, where the student's code cannot reach it. In it, the TODO's name
stands for the student's function, so that it can ask for more results.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from kmeans.course.checks.attempts import stop_fault
from kmeans.course.checks.tasks import Fault, Json
from kmeans.course.checks.values import decode, encode

Call = Callable[[str, list[Any]], Json]


class _NoValue(BaseException):
    """Its argument is the reply. It is no Exception, so that no judge swallows it."""


def judged(source: str, function: str, call: Call, given: list[Any], value: Any) -> Fault | None:
    """`source` defines FUNCTION_judge(result, *arguments), which says what is wrong."""
    genes: Json = {}  # so that a Gene of the result is the very one that was given

    def theirs(*arguments: Any) -> Any:
        reply = call(function, encode(arguments))
        if "value" not in reply:
            raise _NoValue(reply)
        return decode(reply["value"], genes)

    namespace: Json = {"__name__": "judge", function: theirs}
    try:
        exec(compile(source, "judge", "exec", dont_inherit=True), namespace)
        verdict = namespace[f"{function}_judge"](decode(value, genes), *decode(given, genes))
    except _NoValue as stop:
        return stop_fault(stop.args[0])
    except AssertionError as error:
        verdict = str(error) or "The result breaks a rule of the TODO."
    except Exception as error:
        return Fault("cannot-be-judged", f"{type(error).__name__}: {error}")
    if verdict is not None and not isinstance(verdict, str):
        return Fault("cannot-be-judged", "A judge must return a sentence, or None for right work.")
    return Fault("breaks-a-rule", verdict) if verdict else None
