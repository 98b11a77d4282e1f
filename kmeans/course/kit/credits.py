"""The credits for those of our samples that a kit has."""

from __future__ import annotations

import re
from collections.abc import Collection

from kmeans.formats.samples import data_path
from kmeans.provided.text import read_bytes, read_text

# An entry of CREDITS.txt: a line of file names, and the indented lines that are about them.
_ENTRY = re.compile(r"(?m)^(\S.*)\n((?: {4}.*\n)+)")


def credits_for(samples: Collection[str], name: str) -> dict[str, bytes]:
    """A file of this name with their entries alone, and any licence that those refer to."""
    entries = []
    for heading, text in _ENTRY.findall(read_text(data_path("CREDITS.txt"))):
        if present := [file for file in heading.split(", ") if file in samples]:
            entries.append(f"{', '.join(present)}\n{text}")
    credits = "\n".join(["Data credits\n============\n", *entries])
    licences = {
        file: read_bytes(data_path(file)) for file in re.findall(r"\w+_LICENSE.txt", credits)
    }
    return {name: credits.encode(), **licences} if entries else {}
