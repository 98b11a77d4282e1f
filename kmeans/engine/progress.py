"""How long work tells its caller how far it has come."""

from __future__ import annotations

from collections.abc import Callable

# Called with how much is done, and how much there is in all.
Progress = Callable[[int, int], None]


def silent(done: int, total: int) -> None:
    """The progress of a caller who does not want to know."""


def stage(progress: Progress, number: int, stages: int) -> Progress:
    """The progress of one of several equal stages, which are numbered from 0."""
    return lambda done, total: progress(100 * number + 100 * done // total, 100 * stages)
