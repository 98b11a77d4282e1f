"""Confine a syntax error to the function that has it, so that the rest of its file can be tried."""

from __future__ import annotations

import re
import threading
import warnings

MAX_ERRORS = 8
_DEFINITION = re.compile(r"([ \t]*)def\s+(\w+)")
_compiling = threading.Lock()  # the filter of warnings belongs to the whole process


def confine_syntax_errors(source: str, name: str) -> str:
    """`source`, in which a function with a syntax error raises that error when it is called.

    So does a new last line, since the program cannot run even if no check calls that function.
    Every line keeps its number. A line outside any function that has an error is blanked.
    """
    lines, raising = source.split("\n"), ""
    for _ in range(MAX_ERRORS):
        error = _first_error(lines, name)
        if error is None:
            return "\n".join([*lines, raising])
        place = error.lineno or 0
        raising = f"raise SyntaxError({error.msg!r}, ({name!r}, {place}, 0, ''))"
        starts = [n for n, line in enumerate(lines[:place]) if _DEFINITION.match(line)]
        # An empty body is reported at the next function, and a nested one may not be at fault.
        repairs = [_stubbed(lines, start, raising) for start in reversed(starts[-3:])]
        for stubbed in [*repairs, [*lines[: place - 1], "", *lines[place:]]]:
            following = _first_error(stubbed, name)
            if following is None or (following.lineno or 0) > place:
                lines = stubbed
                break
        else:
            break
    return source


def _first_error(lines: list[str], name: str) -> SyntaxError | None:
    with _compiling, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            # One that comes too late is found when the file is loaded, which still needs it.
            source = re.sub(r"(?m)^from __future__ import annotations", "pass", "\n".join(lines))
            compile(source, name, "exec", dont_inherit=True)
        except SyntaxError as error:
            return error
        except (ValueError, RecursionError, MemoryError):
            return SyntaxError("the file cannot be compiled")
    return None


def _stubbed(lines: list[str], start: int, body: str) -> list[str]:
    indent, function = _DEFINITION.findall(lines[start])[0]
    boundary = re.compile(rf"[ \t]{{0,{len(indent)}}}(def\s|class\s|@)|if __name__")
    end = next((n for n in range(start + 1, len(lines)) if boundary.match(lines[n])), len(lines))
    stub = f"{indent}def {function}(*_, **__): {body}"
    return [*lines[:start], stub, *[""] * (end - start - 1), *lines[end:]]
