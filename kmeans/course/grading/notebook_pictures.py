"""The pictures that are saved in a student's notebook: drawn by its cells, or pasted into them."""

from __future__ import annotations

import base64
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

MAX_PICTURES = 40  # of one notebook
# By their first bytes. SVG is left out, since it can hold a script.
_SUFFIXES = {b"\x89PNG": ".png", b"\xff\xd8": ".jpg"}
_PASTED = re.compile(r"data:image/\w+;base64,([\w+/=]+)")  # as Colab keeps them


def pictures_in(notebook: str) -> list[tuple[str, bytes]]:
    """Each as its suffix and its bytes, in the notebook's order."""
    try:
        return list(islice(_decoded(notebook), MAX_PICTURES))
    except (KeyError, TypeError, ValueError, RecursionError):  # the damage is reported elsewhere
        return []


def _decoded(notebook: str) -> Iterator[tuple[str, bytes]]:
    for cell in json.loads(notebook)["cells"]:
        with suppress(AttributeError, TypeError, ValueError):  # a damaged cell loses only its own
            bundles = [output.get("data", {}) for output in cell.get("outputs", ())]
            bundles += cell.get("attachments", {}).values()
            texts = [
                "".join(each.get("image/png") or each.get("image/jpeg", "")) for each in bundles
            ]
            for picture in map(base64.b64decode, texts + _PASTED.findall("".join(cell["source"]))):
                for start, suffix in _SUFFIXES.items():
                    if picture.startswith(start):
                        yield suffix, picture
