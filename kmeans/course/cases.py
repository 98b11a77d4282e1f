"""Cases for the TODOs of Gene and Cluster, and for the starts.

A case has what the probe is `given` and the `expected` result. `wrong` has what each known mistake
would give instead; a name such as `one-condition/last` is one form of the mistake before the slash.
"""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from kmeans.cluster import Cluster
from kmeans.course.checks.tasks import Json
from kmeans.gene import Gene

Rows = list[Any]  # of a name and its values


def drawn_rows(draw: random.Random, genes: int, conditions: int, decimals: int = 3) -> Rows:
    names = [f"Y{number:04d}{draw.choice('CW')}" for number in draw.sample(range(10_000), genes)]
    return [
        [name, [round(draw.gauss(0, 1), decimals) for _ in range(conditions)]] for name in names
    ]


def cluster_of(rows: Rows, kept: Gene | None = None) -> Cluster:
    cluster = Cluster(kept)
    for name, values in rows:
        cluster.add_gene(Gene(name, values))
    return cluster


def _named(names: Sequence[str]) -> Rows:
    return [[name, [float(number), 1.0]] for number, name in enumerate(names)]


def gene_equality(draw: random.Random) -> list[Json]:
    (name, values), (other, others) = drawn_rows(draw, 2, 3, 1)
    values[0] = others[0] + 1
    partners = [(name, values), (name, others), (other, values), (other, others)]
    partners += [(name.lower(), values), (name + "-A", values)]
    return [
        {"given": {"rows": [[name, values], list(partner)]}, "expected": partner[0] == name}
        for partner in partners
    ]


def _pairs(draw: random.Random) -> list[Rows]:
    """Without ties and then with them, up to the size of the course's genes."""
    untied = [drawn_rows(draw, 2, conditions, 6) for conditions in (2, 5, 12, 73)]
    tied = [drawn_rows(draw, 2, conditions, places) for conditions, places in ((9, 0), (52, 1))]
    twins = [untied[1][0], ["twin", untied[1][0][1]]]
    return [*untied, twins, *tied]


def euclidean(draw: random.Random) -> list[Json]:
    cases = []
    for rows in [[["a", [1, 5, 3]], ["b", [3, 2, 9]]], *_pairs(draw), drawn_rows(draw, 2, 1)]:
        a, b = (Gene(*row) for row in rows)
        right, differences = a.euclidean_distance(b), (a.values - b.values).tolist()
        wrong = {
            "no-square-root": right**2,
            "root-of-each-term": sum(map(abs, differences)),
            "not-squared": abs(sum(differences)),
            "mean-not-sum": right / math.sqrt(len(differences)),
            "ranks-for-values": math.dist(a.ranks, b.ranks),
            "skips-a-condition/first": math.hypot(*differences[1:]),
            "skips-a-condition/last": math.hypot(*differences[:-1]),
            "one-condition/first": abs(differences[0]),
            "one-condition/last": abs(differences[-1]),
        }
        given = {"rows": rows, "metric": "euclidean"}
        cases.append({"given": given, "expected": right, "wrong": wrong})
    return cases


def spearman(draw: random.Random) -> list[Json]:
    plain = [["a", [4.6, 1.9, 2.4, 7.0, 3.0]], ["b", [0.5, 6.6, 2.2, 9.0, 5.5]]]
    tied = [["a", [5, 1, 5, 7]], ["b", [4, 4, 4, 2]]]
    return [_spearman_case(rows) for rows in [plain, tied, *_pairs(draw)]]


def _spearman_case(rows: Rows) -> Json:
    a, b = (Gene(*row) for row in rows)
    right, m = a.spearman_distance(b), len(a.values)
    scale, squares = 6 / (m**3 - m), np.square(a.ranks - b.ranks).tolist()
    denominators = [m / (m * m - 1), m**3 - 1, m * (m ^ 1), m * ((m ^ 2) - 1), m * (m - 1)]
    wrong = {
        "rho-as-distance": 1 - right,
        "values-for-ranks": scale * a.euclidean_distance(b) ** 2,
        "whole-number-division": math.floor(right),
        "not-squared/sizes": scale * int(np.abs(a.ranks - b.ranks).sum()),
        "not-squared/signed": scale * int((a.ranks - b.ranks).sum()),
        "skips-a-condition/first": scale * sum(squares[1:]),
        "skips-a-condition/last": scale * sum(squares[:-1]),
        "one-condition/first": scale * squares[0],
        "one-condition/last": scale * squares[-1],
        "wrong-denominator/six": right / 6,
        **{f"wrong-denominator/{n}": 6 * sum(squares) / d for n, d in enumerate(denominators) if d},
    }
    if len(set(a.ranks)) == len(set(b.ranks)) == m:  # with ties, these two could give anything
        places = np.argsort(a.values) - np.argsort(b.values)
        wrong |= {"argsort-for-ranks": scale * int(places @ places), "other-tie-rule": right}
    return {"given": {"rows": rows, "metric": "spearman"}, "expected": right, "wrong": wrong}


def cluster_set(draw: random.Random) -> list[Json]:
    rows = drawn_rows(draw, 12, 2)
    return [
        {"given": {"rows": added}, "expected": sorted({name for name, _ in added})}
        for added in (rows[:2], [*rows[:3], rows[0]], rows, [])
    ]


def cluster_equality(draw: random.Random) -> list[Json]:
    many = drawn_rows(draw, 30, 2, 1)
    a, b, c = many[:3]
    twin = [c[0], a[1]]
    pairs: list[tuple[Rows, Rows]] = [([a, b], [b, a]), ([a, b], [a, c]), ([a], [a, b])]
    pairs += [([a, b], [a]), ([a], [twin]), ([], []), ([], [a]), (many, many[::-1])]
    pairs += [(many[1:], many[:-1])]
    cases = []
    for left, right in pairs:
        x, y = cluster_of(left), cluster_of(right)
        wrong = {
            "compares-sizes": len(x) == len(y),
            "one-way-subset/in": x.genes <= y.genes,
            "one-way-subset/around": x.genes >= y.genes,
            "equal-by-identity": False,
        }
        if left and right:
            wrong["compares-centroids/values"] = x.mean_values() == y.mean_values()
            wrong["compares-centroids/names"] = True
        cases.append({"given": {"a": left, "b": right}, "expected": x == y, "wrong": wrong})
    return cases


def print_names(draw: random.Random) -> list[Json]:
    mixed = ["actin", "YAL10", "Zip1", "YAL9", "40478_at", "cdc28", "HSP12", "b"]
    lists = [[name for name, _ in drawn_rows(draw, 8, 1)], draw.sample(mixed, 8), ["alone"], []]
    return [{"given": {"rows": _named(names)}, "expected": sorted(names)} for names in lists]


def centroid(draw: random.Random) -> list[Json]:
    first = [["a", [1, 1, 4, 0]], ["b", [3, 0, 4, 9]], ["c", [8, 0.5, -2, 3]]]
    givens: list[Json] = [{"rows": first}]
    givens += [{"rows": drawn_rows(draw, *shape)} for shape in ((4, 4), (2, 7), (40, 52))]
    givens.append({"rows": drawn_rows(draw, 3, 5), "grows": True})
    cases = []
    for given in givens:
        cluster = cluster_of(given["rows"])
        values, right = np.array([row for _, row in given["rows"]], float), cluster.mean_values()
        wrong = {
            "centroid-of-ranks": np.mean([gene.ranks for gene in cluster], axis=0),
            "sum-not-mean": values.sum(axis=0),
            "wrong-count": values.sum(axis=0) / values.shape[1],
            "wrong-axis": np.sort(values.mean(axis=1)),
            "median": np.median(values, axis=0),
            "stale-centroid": values[0] if "grows" in given else np.array(right),
            "whole-number-division": values.sum(axis=0) // len(values),
        }
        wrong_lists = {name: means.tolist() for name, means in wrong.items()}
        cases.append({"given": given, "expected": right, "wrong": wrong_lists})
    alone = drawn_rows(draw, 1, 3)
    cases += [
        {"given": {"rows": alone, "empty": e}, "expected": alone[0][1]} for e in (False, True)
    ]
    return cases


def first_start(draw: random.Random) -> list[Json]:
    rows = drawn_rows(draw, 7, 2)
    return [
        {"given": {"rows": rows, "k": k}, "expected": [name for name, _ in rows[:k]]}
        for k in (3, 1, 7)
    ]


def random_start(draw: random.Random) -> list[Json]:
    """A fair choice misses one of 6 genes in 60 tries of 3 less than once in 10^17."""
    rows, seeds = drawn_rows(draw, 6, 2), [0, *draw.sample(range(1, 1000), 59)]
    return [
        {"given": {"rows": rows, "k": 3, "seeds": [*seeds, *seeds[:10], None]}},
        {"given": {"rows": rows, "k": 6, "seeds": seeds[:3]}},
    ]
