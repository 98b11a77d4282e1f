"""Watch a student's rounds from outside, and stop a loop that would never end."""

from __future__ import annotations

import importlib
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, NamedTuple

from .tasks import FILES, Json

# A correct loop may work a round out two or three times, but not this often.
MAX_REPEATS = 8
_MODULES = {name: f"kmeans.{file.removesuffix('.py')}" for file, name in FILES.items()}


class Interrupted(BaseException):
    """Ends the student's code from outside. Its arguments are a mistake, and maybe a place.

    It is no Exception, so that the code's own `except Exception` lets it through.
    """


class _Averaged(NamedTuple):
    cluster: Any  # held, so that no other object can get its id
    members: list[Any]
    centroid: Any


def their(name: str) -> Any:
    """The student's class of this name."""
    return getattr(importlib.import_module(_MODULES[name]), name)


def names_in(clusters: Any) -> list[list[str]] | None:
    """The sorted names in each cluster, or None for anything but a sequence of Clusters."""
    try:
        genes = [clusters[place].genes for place in range(len(clusters))]
        return [sorted(str(getattr(gene, "name", gene)) for gene in each) for each in genes]
    except (AttributeError, LookupError, TypeError):
        return None


@contextmanager
def replaced(owner: Any, name: str, method: Any) -> Iterator[None]:
    original = getattr(owner, name, None)
    setattr(owner, name, method)
    try:
        yield
    finally:
        setattr(owner, name, original)


@contextmanager
def watching(trace: Json) -> Iterator[None]:
    """Keep each new round's names in `trace["rounds"]`, and interrupt when they only repeat.

    Meanwhile centroids are cached, since asking for one afresh for every gene is correct, but
    would take minutes on a real table.
    """
    kmeans, cluster = their("KMeans"), their("Cluster")
    their_loop, their_centroid = kmeans.perform_clustering, cluster.centroid
    their_round: Any = getattr(kmeans, "assign_genes", None)  # their loop may do without it
    rounds = trace["rounds"] = []
    seen: Counter[str] = Counter()
    averaged: dict[int, _Averaged] = {}  # not on the clusters, which may have __slots__
    has_advanced = False

    def perform_clustering(self: Any, *arguments: Any, **options: Any) -> Any:
        rounds.clear()
        seen.clear()
        trace["arguments"] = [str(value) for value in (*arguments, *options.values())]
        return their_loop(self, *arguments, **options)

    def assign_genes(self: Any, *arguments: Any, **options: Any) -> Any:
        nonlocal has_advanced
        has_advanced |= any(names_in(arguments[0] if arguments else options.get("clusters")) or ())
        averaged.clear()
        result = their_round(self, *arguments, **options)
        if state := names_in(result):
            trace["has_settled"] = [state] == rounds[-1:]
            if not trace["has_settled"]:
                rounds.append(state)
            seen[repr(state)] += 1
            if seen[repr(state)] >= MAX_REPEATS:
                endless = "never-stops" if rounds.count(state) == 1 else "cycling"
                raise Interrupted(endless if has_advanced or len(rounds) > 1 else "never-advances")
        return result

    def centroid(self: Any) -> Any:
        members = list(self.genes)  # compared by identity first, so this is quick
        if not members:
            return their_centroid(self)
        if id(self) not in averaged or averaged[id(self)].members != members:
            averaged[id(self)] = _Averaged(self, members, their_centroid(self))
        return averaged[id(self)].centroid

    with (
        replaced(kmeans, "perform_clustering", perform_clustering),
        replaced(kmeans, "assign_genes", assign_genes),
        replaced(cluster, "centroid", centroid),
    ):
        yield


def watch_every_loop() -> None:
    """If KMeans is imported, have each later call of its loop watched, from whichever cell."""
    kmeans: Any = getattr(sys.modules.get(_MODULES["KMeans"]), "KMeans", None)
    their_loop = getattr(kmeans, "perform_clustering", None)
    if their_loop is None or hasattr(their_loop, "is_watched"):
        return

    @wraps(their_loop)
    def perform_clustering(*arguments: Any, **options: Any) -> Any:
        with watching({}):
            return their_loop(*arguments, **options)

    vars(perform_clustering)["is_watched"] = True
    kmeans.perform_clustering = perform_clustering
