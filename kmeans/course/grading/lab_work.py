"""Find a student's copies of each lab, and what they wrote in them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress

from kmeans.course.grading.archives import Files, text_of
from kmeans.course.kit.notebooks import as_script, script_cells

Copies = dict[str, str]  # by file name, the text as a script


def started_labs(files: Files, package: Mapping[str, str]) -> dict[str, Copies]:
    """By the lab's script in the kit: the files, of any name, that have it and differ from that."""
    blanks = {path: text for path, text in package.items() if re.fullmatch(r"lab_\w+\.py", path)}
    labs: dict[str, Copies] = {}
    for path, file in files.items() if blanks else ():
        if path.suffix.lower() not in (".py", ".ipynb") or "provided" in path.parts:
            continue
        with suppress(ValueError):
            script = as_script(path.name, text_of(file.path))
            for lab, blank in blanks.items():
                is_new = script not in labs.get(lab, {}).values()
                if is_new and script.split() != blank.split() and _has_a_todo_of(blank, script):
                    labs.setdefault(lab, {})[str(path)] = script
    return labs


def _has_a_todo_of(blank: str, script: str) -> bool:
    todos = re.findall(r'raise NotStarted\("(.*?)"\)', blank)
    return any(re.search(rf"(?im)^def {todo.replace('-', '_')}\b", script) for todo in todos)


def written_answer(blank: str, script: str) -> str:
    """The lines of text that the student added to a lab."""

    def prose(text: str) -> list[str]:
        cells = [cell for cell in script_cells(text) if cell.is_markdown]
        return [line.strip() for cell in cells for line in cell.text.split("\n")]

    given = set(prose(blank)) - {""}
    added = "\n".join(line for line in prose(script) if line not in given)
    return re.sub(r"\n{3,}", "\n\n", added).strip()
