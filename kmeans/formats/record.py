"""The hidden record of the files that we wrote in a folder, which says what a rerun may replace."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from typing import NamedTuple

RECORD_NAME = ".gene-kmeans-files.json"


class Entry(NamedTuple):
    sha256: str
    result: str  # shared by the files that are written together; empty for a file by itself


def file_hash(path: str) -> str:
    import hashlib  # which the course's plain command can do without

    digest = hashlib.sha256()
    with open(path, "rb") as file:
        while piece := file.read(1 << 20):
            digest.update(piece)
    return digest.hexdigest()


def read_record(folder: str) -> dict[str, Entry]:
    """The entries of the files that are still there. A damaged record vouches for nothing."""
    try:
        with open(os.path.join(folder, RECORD_NAME), "rb") as file:
            saved = json.load(file)
        return {name: Entry(**saved[name]) for name in sorted(os.listdir(folder)) if name in saved}
    except (OSError, ValueError, TypeError):
        return {}


def add_to_record(folder: str, entries: dict[str, Entry], draft: str) -> None:
    """Save the record by way of the file `draft`, so that no other run reads half of it."""
    saved = {name: entry._asdict() for name, entry in (read_record(folder) | entries).items()}
    try:
        with open(draft, "w") as file:
            json.dump(saved, file, indent=1, sort_keys=True)
        os.replace(draft, os.path.join(folder, RECORD_NAME))
    except OSError:  # another user's, in a shared folder; without it, a rerun only keeps more
        with suppress(OSError):
            os.remove(draft)
