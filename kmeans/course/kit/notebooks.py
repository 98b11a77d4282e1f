"""One document as a script in jupytext's percent format, and as a Jupyter notebook."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Iterable
from typing import NamedTuple

KIT_TAG = "kit"  # on the cells that only a notebook needs
_MARKER = re.compile(r"(?m)^# ?%%(.*)\n?")


class Cell(NamedTuple):
    text: str
    is_markdown: bool = False
    tags: tuple[str, ...] = ()


def script_cells(script: str) -> list[Cell]:
    """Each starts at a line `# %%`, which may go on with `[markdown]` or `tags=["todo"]`."""
    parts, cells = ["", *_MARKER.split(script)], []
    for marker, text in zip(parts[::2], parts[1::2]):
        is_markdown = bool(re.search(r"\[(markdown|md)\]", marker))
        tags = re.findall(r"""["'](.*?)["']""", marker.partition("tags=")[2].partition("]")[0])
        if is_markdown:
            text = re.sub(r"(?m)^# ?", "", text)
        if text.strip():
            cells.append(Cell(text.strip("\n"), is_markdown, tuple(tags)))
    return cells


def format_script(cells: Iterable[Cell]) -> str:
    parts = []
    for text, is_markdown, tags in cells:
        marker = "# %% [markdown]" if is_markdown else "# %%"
        if tags:
            marker += f" tags={json.dumps(tags)}"
        if is_markdown:
            text = "\n".join(f"# {line}".rstrip() for line in text.split("\n"))
        parts.append(f"{marker}\n{text}\n")
    return "\n".join(parts)


def _as_python(cell: str) -> str:
    """A cell that is not Python spoils no other. One with a function keeps its error, to show."""
    cell = re.sub(r"(?m)^(?=[%!])", "#: ", cell)
    try:
        ast.parse(cell)
    except (SyntaxError, ValueError):
        return cell if re.search(r"(?m)^def ", cell) else re.sub(r"(?m)^", "#: ", cell)
    return cell


def notebook_cells(notebook: str) -> list[Cell]:
    """Without the kit's own cells, and with what only Jupyter can run as comments.

    Raises ValueError if this is no notebook.
    """
    cells = []
    try:
        for cell in json.loads(notebook)["cells"]:
            text, tags = "".join(cell["source"]), tuple(cell.get("metadata", {}).get("tags", ()))
            is_markdown = cell["cell_type"] != "code"
            if not is_markdown:
                text = _as_python(text)
            if KIT_TAG not in tags:
                cells.append(Cell(text, is_markdown, tags))
    except (AttributeError, KeyError, TypeError, RecursionError):
        raise ValueError("not a notebook") from None
    return cells


def format_notebook(cells: Iterable[Cell]) -> str:
    def as_json(number: int, cell: Cell) -> dict[str, object]:
        code: dict[str, object] = {"cell_type": "code", "execution_count": None, "outputs": []}
        return {
            **({"cell_type": "markdown"} if cell.is_markdown else code),
            "id": f"cell-{number}",
            "metadata": {"tags": cell.tags} if cell.tags else {},
            "source": cell.text.splitlines(keepends=True),
        }

    notebook = {
        "cells": [as_json(*each) for each in enumerate(cells)],
        "metadata": {
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1) + "\n"


def as_script(name: str, text: str) -> str:
    """A lab's file of either kind as Python. A script's lines keep their numbers."""
    if name.lower().endswith(".ipynb"):
        return format_script(notebook_cells(text))
    # The written answer comes last, and is often typed without its #.
    start, marker, answer = text.rpartition("# %% [markdown]")
    if not marker or _MARKER.search(answer):
        return text
    return start + marker + re.sub(r"\n(?=[^#\n])", "\n# ", answer)
