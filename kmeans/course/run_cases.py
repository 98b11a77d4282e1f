"""Cases for assigning, the loop and main, from reference runs that rounding cannot change."""

from __future__ import annotations

import itertools
import random
from collections.abc import Callable, Iterator

import numpy as np

from kmeans.course.cases import Rows, cluster_of, drawn_rows
from kmeans.course.checks.attempts import CASE_SECONDS
from kmeans.course.checks.tasks import Json
from kmeans.course.histories import History, certain_rounds, history_of
from kmeans.gene import Gene

State = list[list[str]]
# A full-size run is followed for about this many differences, which plain loops manage quickly.
FULL_SIZE_WORK = 2_000_000
# Rules that end a loop too early, given the old and the new clusters.
_WRONG_STOPS: dict[str, Callable[[State, State], bool]] = {
    "one-round/first": lambda old, new: True,
    "one-round/second": lambda old, new: any(old),
    "any-unchanged": lambda old, new: any(a == b for a, b in zip(old, new)),
    "stops-on-sizes": lambda old, new: list(map(len, old)) == list(map(len, new)),
    "one-cluster-checked/first": lambda old, new: old[0] == new[0],
    "one-cluster-checked/last": lambda old, new: old[-1] == new[-1],
}


def _history(rows: Rows, k: int, metric: str) -> History:
    return history_of([name for name, _ in rows], np.array([v for _, v in rows], float), k, metric)


def _drawn(draw: random.Random, metric: str, genes: int, k: int) -> Iterator[History]:
    """Runs of four rounds or more, with no close call and no empty cluster in any."""
    while True:
        history = _history(drawn_rows(draw, genes, 3 if metric == "euclidean" else 7), k, metric)
        rounds = len(history.labels)
        is_full = all(len(set(labels.tolist())) == k for labels in history.labels)
        if history.converged and is_full and 4 <= rounds == certain_rounds(history):
            yield history


def _case(history: History, title: str, rounds: range) -> Json:
    k = len(history.centroids[0])
    rows = [list(row) for row in zip(history.names, history.values.tolist())]
    return {
        "title": title or f"{len(rows)} test genes, K = {k}, {history.metric}",
        "given": {"rows": rows, "k": k, "metric": history.metric},
        "expected": history.clusters(-1),
        "rounds": [history.clusters(number) for number in rounds],
        "distances": [history.distances(number).round(6).tolist() for number in rounds],
    }


def _round_case(history: History, number: int, title: str = "") -> Json:
    case = _case(history, title, range(number, number + 1))
    given = case["given"]
    given["clusters"] = history.clusters(number - 1) if number else [[] for _ in range(given["k"])]
    given["kept"] = history.centroids[max(number - 1, 0)].tolist()
    case |= {"round": number + 1, "expected": history.clusters(number)}
    case["centroids"] = history.centroids[number].tolist()

    def placed(distances: list[list[float]], pick: Callable[[list[float]], int]) -> State:
        labels = np.array([pick(row) for row in distances])
        return history._replace(labels=[labels]).clusters(0)

    def nearest(row: list[float]) -> int:
        return row.index(min(row))

    distances = history.distances(number).tolist()
    stale = history.distances(max(number - 1, 0)).tolist()
    case["wrong"] = {
        "ties-to-last": placed(distances, lambda row: len(row) - 1 - nearest(row[::-1])),
        "farthest": placed(distances, lambda row: row.index(max(row))),
        "stale-centroid": placed(stale, nearest),
        "centroids-move": _with_moving_centroids(given, case["centroids"]),
    }
    for metric in ("euclidean", "spearman"):
        always = history._replace(metric=metric).distances(number).tolist()
        case["wrong"][f"ignores-metric/{metric}"] = placed(always, nearest)
    return case


def _with_moving_centroids(given: Json, centroids: list[list[float]]) -> State:
    distance = getattr(Gene, f"{given['metric']}_distance")
    clusters = [cluster_of([], Gene("centroid", values)) for values in centroids]
    for gene in itertools.starmap(Gene, given["rows"]):
        _, number = min((distance(gene, each.centroid()), n) for n, each in enumerate(clusters))
        clusters[number].add_gene(gene)
    return [sorted(gene.name for gene in cluster) for cluster in clusters]


def _exact_ties(draw: random.Random) -> list[History]:
    """Whole numbers, whose ties are exact: one gene between two starts, and two equal starts."""
    low, gap = draw.randint(1, 9), draw.randint(1, 4)
    between = zip("abcd", [low, low + 2 * gap, low + gap, low + 5 * gap])
    twins = zip("abc", [low, low, low + 3 * gap])
    tables = [[[name, [value, 0]] for name, value in rows] for rows in (between, twins)]
    return [_history(rows, 2, "euclidean") for rows in tables]


def _spelled_out(history: History) -> str:
    genes = ", ".join(f"{name} = {row[0]:g}" for name, row in zip(history.names, history.values))
    return f"genes {genes}; K = 2, euclidean"


def assign(draw: random.Random) -> list[Json]:
    histories = [next(_drawn(draw, metric, 24, 3)) for metric in ("euclidean", "spearman")]
    cases = [_round_case(history, number) for history in histories for number in (1, 0, 2)]
    for history in _exact_ties(draw):
        cases += [_round_case(history, number, _spelled_out(history)) for number in (0, 1)]
    return cases


def _seconds_for(distances: int) -> float:
    """Enough for a solution that prints a screenful about every distance."""
    return min(max(CASE_SECONDS, distances * 0.004), 40)


def _loop_case(history: History, title: str = "") -> Json:
    case = _case(history, title, range(len(history.labels)))
    start: State = [[] for _ in case["expected"]]
    steps = list(itertools.pairwise([start, *case["rounds"]]))
    case["seconds"] = _seconds_for(len(steps) * len(history.names) * len(start))
    case["wrong"] = {
        name: next(new for old, new in steps if stops(old, new))
        for name, stops in _WRONG_STOPS.items()
    }
    return case


def loop(draw: random.Random) -> list[Json]:
    """Enough runs to tell every wrong stopping rule from the right one, and from each other."""
    cases = [_loop_case(next(_drawn(draw, metric, 24, 3))) for metric in ("euclidean", "spearman")]

    def told_apart(cases: list[Json]) -> int:
        results = [[case["wrong"][name] for case in cases] for name in _WRONG_STOPS]
        return len(set(map(repr, [*results, [case["expected"] for case in cases]])))

    candidates = map(_loop_case, _drawn(draw, "euclidean", 40, 4))
    while told_apart(cases) <= len(_WRONG_STOPS):
        if told_apart([*cases, candidate := next(candidates)]) > told_apart(cases):
            cases.append(candidate)
    cases += [_loop_case(history, _spelled_out(history)) for history in _exact_ties(draw)]
    random_starts = {"given": {**cases[0]["given"], "k": 8, "seeds": list(range(8))}, "seconds": 30}
    return [*cases, _loop_case(_long_run(draw)), random_starts]


def _long_run(draw: random.Random) -> History:
    """Genes on a line, started at one end, need more rounds than a fixed count allows."""
    while True:
        rows = drawn_rows(draw, 120, 2)
        for place, (_, values) in enumerate(rows):
            values[:] = place + values[0] / 8, values[1] / 8
        history = _history(rows, 6, "euclidean")
        if 25 < len(history.labels) == certain_rounds(history):
            return history


def full_size_case(history: History, title: str) -> Json | None:
    """As much of an immune hand-in run as is quick to check, and certain round by round."""
    affordable = FULL_SIZE_WORK // (history.values.size * len(history.centroids[0]))
    rounds = len(history.labels)
    if rounds > affordable:
        rounds = min(affordable, certain_rounds(history))
    if not rounds:
        return None
    case: Json = _case(history, title, range(rounds)) | {"full_size": True, "seconds": 3}
    if rounds < len(history.labels):
        case["given"]["enough"] = rounds
    return case


def main(draw: random.Random) -> list[Json]:
    cases = []
    for metric, k in [("euclidean", 3), ("spearman", 2)]:
        case = _case(next(_drawn(draw, metric, 14, k)), "", range(0))
        case["given"] |= {"name": draw.choice(["demo", "trial", "run"]), "start": ["first", None]}
        cases.append(case)
    return [*cases, {"given": {**cases[0]["given"], "start": ["random", draw.randint(10, 99)]}}]
