"""Read an author's lab, and write a kit's scripts and notebooks."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import NamedTuple

from kmeans.course.kit.sources import template

KIT_TAG = "kit"  # on the cells that the kit adds
# A script is plain Python, in which a comment such as `# %%time` or `# why?` stays one.
_PERCENT = {"extension": ".py", "format_name": "percent", "comment_magics": False}


class TaggedCell(NamedTuple):
    text: str
    is_markdown: bool = False
    tags: tuple[str, ...] = ()


def set_up_cell(start: str) -> TaggedCell:
    """It finds the kit, and then runs `start`, which imports from that."""
    return TaggedCell(f"{template('set_up.py.txt')}\n{start}", tags=(KIT_TAG,))


def read_script(script: str) -> list[TaggedCell]:
    """The cells of a script in jupytext's percent format."""
    import jupytext

    cells = []
    for cell in jupytext.reads(script, dict(_PERCENT)).cells:
        if text := cell.source.strip("\n").rstrip():
            tags = tuple(cell.metadata.get("tags", ()))
            cells.append(TaggedCell(text, cell.cell_type != "code", tags))
    return cells


def format_script(cells: Iterable[TaggedCell]) -> str:
    import jupytext

    notebook = jupytext.reads(format_notebook(cells), "ipynb")
    return str(jupytext.writes(notebook, _PERCENT | {"notebook_metadata_filter": "-all"}))


def format_notebook(cells: Iterable[TaggedCell]) -> str:
    """Without nbformat, since a kit that has no labs needs only NumPy and Pillow."""

    def as_json(number: int, cell: TaggedCell) -> dict[str, object]:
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
