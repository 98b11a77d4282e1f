"""Watch a student's rounds from outside, and stop a loop that would never end."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import kmeans
from kmeans.course.checks.tasks import Json

# A correct loop may work a round out two or three times, but not this often.
MOST_REPEATS = 8
MOST_ROUNDS = 500


class Interrupted(BaseException):
    """Ends the student's code from outside, for the reason in its argument.

    It is no Exception, so that the code's own `except Exception` lets it through.
    """


def names_in(clusters: Any) -> list[list[str]]:
    return [sorted(str(gene.name) for gene in cluster.genes) for cluster in clusters]


@contextmanager
def watching(trace: Json, enough: int = MOST_ROUNDS) -> Iterator[None]:
    """Keep each new round's names in `trace["rounds"]`, and interrupt after `enough` rounds."""
    watched: Any = kmeans.KMeans
    their_loop: Any = watched.perform_clustering
    their_round: Any = getattr(watched, "assign_genes", None)  # their loop may do without it
    rounds = trace["rounds"] = []
    seen: Counter[str] = Counter()
    from_the_start: list[bool] = []

    def perform_clustering(self: Any, *arguments: Any, **options: Any) -> Any:
        rounds.clear()
        seen.clear()
        from_the_start.clear()
        trace["arguments"] = [str(value) for value in (*arguments, *options.values())]
        return their_loop(self, *arguments, **options)

    def assign_genes(self: Any, *arguments: Any, **options: Any) -> Any:
        old = _names_if_clusters(arguments[0] if arguments else options.get("clusters"))
        result = their_round(self, *arguments, **options)
        state = _names_if_clusters(result)
        if state is None:
            return result
        from_the_start.append(old is not None and not any(old))
        if [state] != rounds[-1:]:
            rounds.append(state)
        key = repr(state)
        seen[key] += 1
        if seen[key] >= MOST_REPEATS or len(rounds) >= MOST_ROUNDS:
            if all(from_the_start):
                raise Interrupted("never-advances")
            raise Interrupted("never-stops" if rounds.count(state) == 1 < seen[key] else "cycling")
        if len(rounds) >= enough:
            raise Interrupted("enough")
        return result

    watched.perform_clustering, watched.assign_genes = perform_clustering, assign_genes
    try:
        yield
    finally:
        watched.perform_clustering, watched.assign_genes = their_loop, their_round


def _names_if_clusters(clusters: Any) -> list[list[str]] | None:
    try:
        return names_in(clusters) if len(clusters) else None
    except (AttributeError, TypeError):
        return None
