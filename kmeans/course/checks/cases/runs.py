"""Cases for assigning, the loop and main, in which no order of summing can change a result."""

from __future__ import annotations

import itertools
import random
from collections.abc import Callable, Iterator, Sequence
from string import ascii_lowercase

import numpy as np

from kmeans.cluster import Cluster
from kmeans.course.checks.cases.histories import History, State, state_of
from kmeans.course.checks.cases.methods import LARGE, Rows, cluster_of, drawn_rows, scaled
from kmeans.course.checks.tasks import Json
from kmeans.gene import Gene
from kmeans.k_means import named_distance
from kmeans.provided.arguments import COURSE_METRICS
from kmeans.provided.arrays import ArrayLike, Ints

LONG_RUN = 250  # rounds. A safety cap of 300, which is scikit-learn's, is enough.
# Rules that end a loop too early, given the old and the new clusters.
_WRONG_STOPS: dict[str, Callable[[State, State], bool]] = {
    "one-round/first": lambda old, new: True,
    "one-round/second": lambda old, new: any(old),
    "any-unchanged": lambda old, new: any(a == b for a, b in zip(old, new)),
    "stops-on-sizes": lambda old, new: list(map(len, old)) == list(map(len, new)),
    "one-cluster-checked/first": lambda old, new: old[0] == new[0],
    "one-cluster-checked/last": lambda old, new: old[-1] == new[-1],
}


def _distances(genes: list[Gene], centroids: list[Gene], metric: str) -> list[list[float]]:
    distance = named_distance(metric)
    return [[distance(gene, centroid) for centroid in centroids] for gene in genes]


def _centroids(clusters: list[Cluster]) -> list[Gene]:
    return [cluster.centroid() for cluster in clusters]


def _drawn(draw: random.Random, metric: str, genes: int, k: int) -> Iterator[History]:
    """Runs of four rounds or more, with no close call and no empty cluster in any."""
    while True:
        run = History(drawn_rows(draw, genes, 3 if metric == "euclidean" else 12), k, metric)
        if run.stop_reason == "converged" and run.iterations >= 4 and all(map(all, run.before[1:])):
            centroids = [_centroids(clusters) for clusters in run.before]
            means = np.sort([[centroid.values for centroid in each] for each in centroids])
            distances = np.sort([_distances(run.genes, each, metric) for each in centroids])
            if min(np.diff(means).min(), np.diff(distances[..., :2]).min()) > 1e-6:
                yield run


def _line(values: Sequence[float]) -> Rows:
    return [[name, [value, 0]] for name, value in zip(ascii_lowercase, values)]


def _on_a_line(values: Sequence[float], k: int) -> History:
    """Whole numbers, whose ties are exact."""
    return History(_line(values), k, "euclidean")


def _case(genes: list[Gene], k: int, metric: str) -> Json:
    what = f"{len(genes)} test genes"
    if genes[0].name == "a":
        what = "genes " + ", ".join(f"{gene.name} = {gene.values[0]:.10g}" for gene in genes)
    rows = [[gene.name, gene.values.tolist()] for gene in genes]
    return {
        "title": f"{what}; K = {k}, {metric}",
        "given": {"rows": rows, "k": k, "metric": metric},
    }


def _round_case(genes: list[Gene], old: list[Cluster], kept: list[Gene], metric: str) -> Json:
    """One round from the `old` clusters, which were made with the centroids `kept`."""
    case, centroids = _case(genes, len(old), metric), _centroids(old)
    distances = _distances(genes, centroids, metric)

    def placed(labels: Ints) -> State:
        pairs = sorted(zip((gene.name for gene in genes), labels.tolist()))
        return [[name for name, label in pairs if label == n] for n in range(len(old))]

    def nearest(table: ArrayLike) -> State:
        return placed(np.argmin(table, axis=1))

    wrong = {
        "ties-to-last": placed(len(old) - 1 - np.argmin(np.fliplr(distances), axis=1)),
        "farthest": nearest(np.negative(distances)),
        "stale-centroid": nearest(_distances(genes, kept, metric)),
        "centroids-move": _with_moving_centroids(genes, centroids, metric),
        **{f"rounded/{n}": nearest(np.round(distances, n)) for n in range(4)},
        **{f"ignores-metric/{m}": nearest(_distances(genes, centroids, m)) for m in COURSE_METRICS},
    }
    case["given"] |= {"clusters": state_of(old), "kept": [gene.values.tolist() for gene in kept]}
    return case | {
        "expected": nearest(distances),
        "rounds": [nearest(distances)],
        "distances": [distances],
        "centroids": [centroid.values.tolist() for centroid in centroids],
        "wrong": wrong,
    }


def _with_moving_centroids(genes: list[Gene], centroids: list[Gene], metric: str) -> State:
    clusters, centroids = [Cluster(centroid) for centroid in centroids], list(centroids)
    for gene in genes[:40]:
        (row,) = _distances([gene], centroids, metric)
        nearest = row.index(min(row))
        clusters[nearest].add_gene(gene)
        centroids[nearest] = clusters[nearest].centroid()
    return state_of(clusters)


def _round_of(run: History, number: int) -> Json:
    kept = _centroids(run.before[max(number - 1, 0)])
    return _round_case(run.genes, run.before[number], kept, run.metric) | {"round": number + 1}


def _first_round(rows: Rows, k: int) -> Json:
    genes = list(itertools.starmap(Gene, rows))
    case = _round_case(genes, [Cluster(gene) for gene in genes[:k]], genes[:k], "euclidean")
    return case | {"wrong": {}, "fixed": True}


def _exact_ties(draw: random.Random) -> list[History]:
    """A gene between two starts; between the later two of three; and equal starts."""
    low, gap = draw.randint(1, 9), draw.randint(1, 4)
    tables = [((0, 2, 1, 5), 2), ((9, 2, 0, 1), 3), ((0, 0, 3), 2)]
    return [_on_a_line([low + gap * step for step in steps], k) for steps, k in tables]


def assign(draw: random.Random) -> list[Json]:
    runs = [next(_drawn(draw, metric, 20, 3)) for metric in COURSE_METRICS]
    cases = [_round_of(run, number) for run in runs for number in (0, 1)]
    cases += [_first_round(drawn_rows(draw, genes, 2), k) for genes, k in [(30, 12), (3, 1)]]
    *between, twins = _exact_ties(draw)
    ties = [_round_of(run, number) for run in between for number in (0, 1)]
    # All three genes tie. Two must leave the second cluster, which keeps the mean that it had.
    line = _line([0, 4, 2])
    genes, kept = [Gene(*row) for row in line], [Gene("centroid", [9, 0])] * 2
    ties.append(_round_case(genes, [cluster_of(line[2:]), cluster_of(line[:2])], kept, "euclidean"))
    cases += [case | {"shows": "wrong-tie"} for case in ties]
    cases += [_round_of(twins, number) for number in (0, 1)]
    cases.append(_first_round(drawn_rows(draw, 1300, 2), 2) | {"slowness": 4})
    for close in ([0, 2 + 6e-8, 1 + 4e-8], [0, 2 - 6e-8, 1 - 2e-8]):
        cases.append(_first_round(_line(close), 2) | {"shows": "rounded"})
    far = scaled(_line([0, 4, 3, -9]), LARGE)
    return [*cases, _first_round(far, 2) | {"shows": "starting-minimum"}]


def _run_case(run: History) -> Json:
    states = [state_of(clusters) for clusters in [*run.before, run.clusters]]
    return _case(run.genes, len(run.clusters), run.metric) | {
        "expected": states[-1],
        "rounds": states[1:],
        "distances": [_distances(run.genes, _centroids(each), run.metric) for each in run.before],
        "wrong": {
            name: next(new for old, new in itertools.pairwise(states) if stops(old, new))
            for name, stops in _WRONG_STOPS.items()
        },
    }


def loop(draw: random.Random) -> list[Json]:
    """Enough runs to tell every wrong stopping rule from the right one, and from each other."""
    cases = [_run_case(next(_drawn(draw, metric, 20, 3))) for metric in COURSE_METRICS]

    def told_apart(cases: list[Json]) -> int:
        results = [[case["wrong"][name] for case in cases] for name in _WRONG_STOPS]
        return len(set(map(repr, [*results, [case["expected"] for case in cases]])))

    candidates = map(_run_case, _drawn(draw, "euclidean", 30, 4))
    while told_apart(cases) <= len(_WRONG_STOPS):
        if told_apart([*cases, candidate := next(candidates)]) > told_apart(cases):
            cases.append(candidate)
    # Genes move between only the first two clusters, and then between only the last two.
    moving = [2, 4, 7, 11, 30]
    lines = [([0, 1, 99, *moving], 3), ([*range(-90, -40, 10), 0, 1, *moving], 7), (moving, 1)]
    lines.append(([1, 1, 1, 6, 8], 4))  # two clusters end empty
    cases += [_run_case(run) for run in _exact_ties(draw)]
    cases += [_run_case(_on_a_line(*line)) | {"fixed": True} for line in lines]
    unmoved = _run_case(_on_a_line([1, 6], 2))  # the first round moves genes, but no centroid
    random_starts = {"given": {**cases[0]["given"], "k": 6, "seeds": list(range(4))}}

    def second_run(earlier: list[object]) -> Json:
        given = {**cases[0]["given"], "earlier_runs": [earlier]}
        case = {key: value for key, value in cases[0].items() if key != "wrong"}
        return case | {"given": given, "shows": "second-run", "fixed": True}

    return [
        *cases,
        {"given": {"count_to": LONG_RUN}, "shows": "round-limit", "slowness": 5, "fixed": True},
        unmoved | {"shows": "stops-on-small-change", "fixed": True},
        *(second_run(earlier) for earlier in ([2, "euclidean"], [3, "euclidean"])),
        random_starts | {"needs": "random-start", "fixed": True},
    ]


def main(draw: random.Random) -> list[Json]:
    runs = [next(_drawn(draw, metric, 12, k)) for metric, k in zip(COURSE_METRICS, (3, 2))]
    runs.append(History(drawn_rows(draw, 11, 2), 11, "euclidean"))
    runs.append(_on_a_line([1, 1, 1, 6], 4))  # its second and third clusters stay empty
    cases: list[Json] = []
    for run in runs:
        case = _case(run.genes, len(run.clusters), run.metric)
        case["given"] |= {"name": draw.choice(["demo", "trial", "run"]), "start": ["first", None]}
        cases.append(case | {"expected": state_of(run.clusters), "fixed": len(cases) > 1})
    cases[-1]["shows"] = "numbered-by-search"
    for seed in (0, draw.randint(10, 99)):
        given = {**cases[0]["given"], "start": ["random", seed]}
        cases.append({"given": given, "needs": "random-start", "fixed": not seed})
    return cases
