"""What the names in a course system's download say about who sent each file, and when."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import datetime
from os.path import commonprefix
from pathlib import PurePosixPath
from typing import NamedTuple

from kmeans.course.grading.archives import Files, text_of, without_archive_suffix
from kmeans.course.grading.roster import BLACKBOARD, CANVAS, CLASSROOMS, MOODLE, Roster

ANONYMOUS = "anon"
_CANVAS_FILE = r"_(?:(?P<number>[1-9]\d*)_(?P<file>.+)|(?:text|link)\.html)"
_CANVAS = re.compile(r"(?P<label>.*?)_(?P<late>(?i:late)_)?(?P<id>[1-9]\d*)" + _CANVAS_FILE)
_CANVAS_ANONYMOUS = re.compile(
    r"(?P<late>(?i:late)_)?(?P<label>anon)_(?P<id>[^\W_]+)" + _CANVAS_FILE
)
_MOODLE = re.compile(r"(?P<label>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*)|\.zip)?")
_BLACKBOARD = re.compile(
    r"(?P<head>.+?_.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))?"
)
MIN_CANVAS_NUMBER = 100  # so that a date, as in hw_2027_1_15.zip, is not taken for its two ids


class Sender(NamedTuple):
    """What is known of an attempt from outside it. Without a system, that is a folder's name."""

    label: str = ""  # a person's name, or a group's
    system: str = ""
    id: str = ""
    time: datetime | None = None
    is_late: bool = False  # all that Canvas says of the time

    @property
    def account(self) -> tuple[str, str, str]:
        """With the label, since Moodle numbers its groups and its participants separately."""
        return self.system, self.id, self.label if self.system == MOODLE else ""


class SentFile(NamedTuple):
    sender: Sender
    name: str = ""  # as the student had it; empty for a folder of theirs, or the system's own file
    number: int = 0  # Canvas's, which is greater for a later file


def sent_files(entries: Mapping[str, Files], roster: Roster) -> dict[str, SentFile]:
    """Those of a folder's entries that a system has named."""
    ids = {person.id for person in roster.people}
    sent = _from_canvas(entries, ids) | _from_blackboard(entries, ids)
    for entry in entries:
        if match := _MOODLE.fullmatch(entry):
            sent[entry] = SentFile(Sender(match["label"], MOODLE, match["id"]), match["file"] or "")
    return sent | (_clones(entries, roster) if roster.system in CLASSROOMS else {})


def _from_canvas(entries: Collection[str], ids: set[str]) -> dict[str, SentFile]:
    """Its names are so plain that most entries must have one, or else one an id of the roster's."""
    sent = {}
    for entry in entries:
        if match := _CANVAS_ANONYMOUS.fullmatch(entry) or _CANVAS.fullmatch(entry):
            number = int(match["number"] or 0)
            if (
                match["id"] in ids
                or match["label"] == ANONYMOUS
                or not 0 < number < MIN_CANVAS_NUMBER
            ):
                sender = Sender(match["label"], CANVAS, match["id"], is_late=bool(match["late"]))
                sent[entry] = SentFile(sender, match["file"] or "", number)
    is_listed = any(each.sender.id in ids for each in sent.values())
    return sent if is_listed or 2 * len(sent) > len(entries) else {}


def _from_blackboard(entries: Mapping[str, Files], ids: set[str]) -> dict[str, SentFile]:
    """A name starts ASSIGNMENT_login, and both of those can hold underscores."""
    matches = list(filter(None, map(_BLACKBOARD.fullmatch, entries)))
    title = commonprefix([match["head"] for match in matches]).rpartition("_")[0]  # noqa: RUF071
    receipts = {}
    for match in matches:
        if not match["file"] and (file := entries[match[0]].get(PurePosixPath())):
            receipts[match["head"]] = re.match(r".*?: (.*) \((\S+)\)", text_of(file.path)[:300])

    sent = {}
    for match in matches:
        head = match["head"]
        endings = [head[cut.end() :].lower() for cut in re.finditer("_", head)]
        name, login = "", head[len(title) + 1 :].lower() if title else endings[-1]
        if (receipt := receipts.get(head)) and receipt[2].lower() in endings:
            name, login = receipt[1], receipt[2].lower()
        else:
            login = next((each for each in endings if each in ids and login in each), login)
        with suppress(ValueError):
            time = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
            sent[match[0]] = SentFile(Sender(name, BLACKBOARD, login, time), match["file"] or "")
    return sent


def _clones(entries: Mapping[str, Files], roster: Roster) -> dict[str, SentFile]:
    """Folders named ASSIGNMENT-username. Both can hold hyphens, so the commonest start is taken."""
    names = {each.lower() for person in roster.people for each in (person.id, person.group)} - {""}
    folders = [entry for entry, files in entries.items() if PurePosixPath() not in files]
    stems = {entry: without_archive_suffix(entry).lower() for entry in folders}
    starts = Counter(
        stem.removesuffix(name)
        for stem in stems.values()
        for name in names
        if stem == name or stem.endswith(f"-{name}")
    )
    start = max(starts, key=lambda each: (starts[each], -len(each)), default="")
    usernames = {e: stem.removeprefix(start) for e, stem in stems.items() if stem.startswith(start)}
    return {
        entry: SentFile(Sender(username, roster.system, username))
        for entry, username in usernames.items()
        if start or username in names
    }
