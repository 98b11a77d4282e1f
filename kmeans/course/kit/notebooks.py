"""Read an author's lab, and write a kit's scripts and notebooks."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from kmeans.course.kit.sources import template
from kmeans.provided.errors import InputError
from kmeans.provided.text import read_text

KIT_TAG = "kit"  # on the cells that the kit adds
# A script is plain Python, in which a comment such as `# %%time` or `# why?` stays one.
_PERCENT = {"extension": ".py", "format_name": "percent", "comment_magics": False}
# A magic or a shell command, maybe assigned, or commented by jupytext; or a request for help.
_MAGIC = re.compile(r"(?m)^([ \t]*)(?:# )?((?:[\w, ]+= *)?[%!]{1,2}[A-Za-z].*|[\w.]+\?{1,2}$)")


class TaggedCell(NamedTuple):
    text: str
    is_markdown: bool = False
    tags: tuple[str, ...] = ()


def set_up_cell(start: str) -> TaggedCell:
    """It finds the kit, and then runs `start`, which imports from that."""
    return TaggedCell(f"{template('set_up.py.txt')}\n{start}", tags=(KIT_TAG,))


def read_notebook(path: Path) -> list[TaggedCell]:
    """The cells of a notebook, or of a file in any form that jupytext writes. No output is kept."""
    import jupytext

    text, extension = read_text(path), path.suffix.lower().replace(".rmd", ".Rmd")
    try:
        notebook = jupytext.reads(text, {"extension": extension, "comment_magics": False})
        cells = [_tagged(cell) for cell in notebook.cells]
    except Exception as error:  # jupytext raises the errors of many parsers
        raise InputError(f"jupytext cannot read {path} as a notebook: {error}") from None
    return [cell for cell in cells if cell.text]


def _tagged(cell: Any) -> TaggedCell:
    text = cell.source.strip("\n").rstrip()
    tags = tuple(re.sub(r"[ _]", "-", tag.lower()) for tag in cell.metadata.get("tags", ()))
    if cell.cell_type == "code" and "model-answer" not in tags:
        return TaggedCell(_as_plain_python(text), False, tags)
    for name, forms in cell.get("attachments", {}).items():
        for kind, picture in forms.items():
            text = text.replace(
                f"attachment:{name}", f"data:{kind};base64,{''.join(picture.split())}"
            )
    return TaggedCell(text, True, tags)


def _as_plain_python(code: str) -> str:
    """With IPython's magics as comments, so that the script and the notebook do the same.

    >>> _as_plain_python("%%time\\n%time x = 7 % 2")
    '# %%time\\nx = 7 % 2'
    """
    code = re.sub(r"(?m)^([ \t]*)(?:# )?%time (?=\S)", r"\1", code)
    with suppress(SyntaxError):
        ast.parse(code)
        return code
    if re.match(r"%%(?!time\b|capture\b)", code):  # a cell in another language
        return re.sub(r"(?m)^", "# ", code)
    return _MAGIC.sub(lambda line: f"{line[1]}{'pass  ' if line[1] else ''}# {line[2]}", code)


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
