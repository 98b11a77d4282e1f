"""Turn a marked source file into the student's version of it.

| Marker (a comment) | In the kit |
| --- | --- |
| `BEGIN TODO id` to `END TODO` | the TODO's instructions, and a line that raises NotStarted |
| `BEGIN INSTRUCTOR` to `END INSTRUCTOR` | nothing |
| `instructor`, at the end of a line | nothing |
| `kit: code` | the code |
"""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence

_MARKER = re.compile(r"( *)# (BEGIN|END) (TODO|INSTRUCTOR)(?: ([a-z-]+))?")
_KIT_LINE = re.compile(r"( *)# kit: (.+)")
_LOOKS_MARKED = re.compile(r"#\s*(?:(?:begin|end)[\s_-]*(?:to|ins)|instructor|kit\s*:)", re.I)


class MarkerError(ValueError):
    """A fault in the markers, which could leak a solution or drop a TODO."""


def student_version(
    source: str, name: str, instructions: Mapping[str, Sequence[str]], solved: Collection[str] = ()
) -> str:
    """`instructions` has, for each TODO of this file, a text for each of its regions.

    >>> marked = "def f():\\n    # BEGIN TODO one\\n    return 1\\n    # END TODO\\n"
    >>> print(student_version(marked, "f.py", {"one": ["Return one."]}), end="")
    def f():
        # TODO one: Return one.
        raise NotStarted("one")
    """
    waiting = {task: list(texts) for task, texts in instructions.items()}
    kept: list[str] = []
    region, is_shown = None, True
    for number, line in enumerate(source.splitlines(), 1):
        where = f"{name}, line {number}"
        if marker := _MARKER.fullmatch(line):
            indent, edge, kind, task = marker.groups()
            if region != (kind if edge == "END" else None):
                raise MarkerError(f"{where}: {edge} {kind} is out of place")
            if bool(task) != ((edge, kind) == ("BEGIN", "TODO")):
                raise MarkerError(f"{where}: BEGIN TODO takes an id, and no other marker does")
            region = kind if edge == "BEGIN" else None
            is_shown = region is None or task in solved
            if task and not waiting.get(task):
                raise MarkerError(f"{where}: there are no instructions for this TODO {task}")
            if task and (text := waiting[task].pop(0)) and not is_shown:
                comments = f"TODO {task}: {text}".splitlines()
                kept += [f"{indent}# {comment}".rstrip() for comment in comments]
                kept.append(f'{indent}raise NotStarted("{task}")')
        elif kit_line := _KIT_LINE.fullmatch(line):
            kept += ["".join(kit_line.groups())] * is_shown
        elif line.endswith("  # instructor"):
            continue
        elif _LOOKS_MARKED.search(line):
            raise MarkerError(f"{where}: {line.strip()!r} is not a marker, but looks like one")
        elif is_shown:
            kept.append(line)
    if region:
        raise MarkerError(f"{name}: BEGIN {region} has no END")
    if unmarked := [task for task, texts in waiting.items() if texts]:
        raise MarkerError(f"{name}: a region of TODO {unmarked[0]} is not marked")
    return "\n".join(kept) + "\n"
