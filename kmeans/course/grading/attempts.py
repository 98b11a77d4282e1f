"""Scored uploads, and the hidden file that remembers them, so that a run may regrade just some."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from kmeans.course.checks.cells import Cell, script_cells
from kmeans.course.checks.identity import Signature
from kmeans.course.checks.tasks import Finding, Json
from kmeans.course.grading.documents import Document, Heatmaps
from kmeans.course.grading.hand_in import Part
from kmeans.course.grading.owners import Owners
from kmeans.course.grading.roster import Person, Timing
from kmeans.course.grading.scoring import Score
from kmeans.course.grading.senders import Sender
from kmeans.course.grading.submissions import Submission
from kmeans.provided.errors import InputError

HISTORY_NAME = ".gene-kmeans-attempts.json"
FORMAT = 2


class Attempt(NamedTuple):
    score: Score
    owners: Owners
    sender: Sender = Sender()
    order: float = 0  # greater for a later attempt; 0 if that is not known
    timing: Timing = Timing()  # as the roster had it when this was scored
    feedback_name: str = ""  # under which the course system takes feedback back
    documents: Sequence[Document] = ()
    heatmaps: Sequence[Heatmaps] = ()
    earlier_feedback: str = ""  # in place of findings, for work that an earlier release scored

    @property
    def work(self) -> Submission:
        return self.score.submission

    @property
    def has_work(self) -> bool:
        return self.work.has_work and self.score.has_work

    @property
    def logins(self) -> set[str]:
        return {person.login.lower() for person in self.owners.people}


@dataclass
class History:
    """What the earlier runs into a folder leave for the next."""

    attempts: list[Attempt] = field(default_factory=list)
    totals: dict[str, float | str] = field(default_factory=dict)  # as they went out, by login
    # By login and column, the time and the text of the last mark that came from answers.html.
    imported: dict[str, dict[str, tuple[float, str]]] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path) -> History:
        if not path.exists():
            return cls()
        try:
            saved = json.loads(path.read_bytes())
            if saved["format"] > FORMAT:
                raise InputError(f"{path.parent} was graded by a later release; use that one")
            return cls(list(map(_attempt, saved["attempts"])), saved["totals"], saved["imported"])
        except (KeyError, TypeError, json.JSONDecodeError):
            raise InputError(f"{path} is damaged; delete it, and grade the whole class") from None

    def format(self) -> str:
        attempts = [
            each._replace(score=each.score._replace(submission=each.work.without_files()))
            for each in self.attempts
        ]
        return json.dumps(_plain(vars(self) | {"format": FORMAT, "attempts": attempts}))


def _plain(value: Any) -> Any:
    """Named tuples as JSON objects, and times as text."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return value.isoformat() if isinstance(value, datetime) else value


def _attempt(saved: Json) -> Attempt:
    people = [Person(each["login"], each["name"], each["id"]) for each in saved["owners"]["people"]]
    restored: Json = {
        "score": _score(saved["score"]),
        "owners": Owners(**saved["owners"] | {"people": people}),
        "sender": Sender(**_with_times(saved["sender"], "time")),
        "timing": Timing(**_with_times(saved["timing"], "time", "due")),
        "documents": [Document(**each) for each in saved["documents"]],
        "heatmaps": [Heatmaps(**each) for each in saved["heatmaps"]],
    }
    return Attempt(**saved | restored)


def _score(saved: Json) -> Score:
    signature = Signature(**saved["submission"]["signature"])
    labs = {
        lab: {file: _cells(copy) for file, copy in copies.items()}
        for lab, copies in saved["submission"]["labs"].items()
    }
    restored: Json = {
        "submission": Submission(**saved["submission"] | {"signature": signature, "labs": labs}),
        "findings": {task: Finding(**each) for task, each in saved["findings"].items()},
        "hand_in": {name: Part(**each) for name, each in saved["hand_in"].items()},
    }
    return Score(**saved | restored)


def _cells(saved: str | list[Json]) -> list[Cell]:
    """Format 1 has each copy of a lab as a script."""
    return script_cells(saved) if isinstance(saved, str) else [Cell(**each) for each in saved]


def _with_times(saved: Json, *keys: str) -> Json:
    return saved | {key: datetime.fromisoformat(saved[key]) for key in keys if saved[key]}
