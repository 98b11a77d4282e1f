"""Cases for the TODOs of Gene and Cluster, and for the starts."""

from __future__ import annotations

import math
import random
from typing import Any

import numpy as np

from kmeans.cluster import Cluster
from kmeans.course.checks.tasks import Json
from kmeans.gene import Gene

Rows = list[Any]  # of a name and its values
LARGE, SMALL = 1e12, 1e-15  # scales that a fixed minimum or a rounding cannot cope with


def drawn_rows(draw: random.Random, genes: int, conditions: int, decimals: int = 3) -> Rows:
    names = [f"Y{number:04d}{draw.choice('CW')}" for number in draw.sample(range(10_000), genes)]
    return [
        [name, [round(draw.gauss(0, 1), decimals) for _ in range(conditions)]] for name in names
    ]


def scaled(rows: Rows, factor: float) -> Rows:
    return [[name, [value * factor for value in values]] for name, values in rows]


def cluster_of(rows: Rows, kept: Gene | None = None) -> Cluster:
    cluster = Cluster(kept)
    for name, values in rows:
        cluster.add_gene(Gene(name, values))
    return cluster


def _largest(rows: Rows) -> float:
    return float(max(abs(value) for _, values in rows for value in values))


def gene_equality(draw: random.Random) -> list[Json]:
    (name, values), (other, others) = drawn_rows(draw, 2, 3, 1)
    values[0] = others[0] + 1
    partners = [(name, values), (name, others), (other, values), (other, others), (name, [1])]
    near_names = (name.lower(), name + "-A", name[:-1], name[::-1], "Z" + name[1:], "A" + name[1:])
    cases: list[Json] = []
    for partner in [*partners, *((near, values) for near in near_names)]:
        wrong = {
            "equal-by-identity": False,
            "equal-by-values/only": partner[1] == values,
            "equal-by-values/too": partner == (name, values),
        }
        given = {"rows": [[name, values], list(partner)]}
        cases.append({"given": given, "expected": partner[0] == name, "wrong": wrong})
    colliding = {"rows": [["Aa", values], ["BB", values]], "colliding": True}  # in Java too
    return [*cases, {"given": colliding, "expected": False, "shows": "equal-by-hash"}]


def _pairs(draw: random.Random) -> list[Rows]:
    """Without ties and then with them, up to more conditions than the course's genes have."""
    untied = [drawn_rows(draw, 2, conditions, 6) for conditions in (2, 5, 12, 130)]
    tied = [drawn_rows(draw, 2, conditions, places) for conditions, places in ((9, 0), (52, 1))]
    values = untied[1][0][1]
    partners = [["twin", values], ["opposite", [-value for value in values]]]
    namesakes = [[["centroid", values] for _, values in pair] for pair in untied[1:3]]
    return [*untied, *([untied[1][0], partner] for partner in partners), *namesakes, *tied]


def euclidean(draw: random.Random) -> list[Json]:
    plain = [["a", [1, 5, 3]], ["b", [3, 2, 9]]]
    extremes = [scaled(drawn_rows(draw, 2, 3), factor) for factor in (SMALL, LARGE)]
    cases = []
    for rows in [plain, *_pairs(draw), drawn_rows(draw, 2, 1), *extremes]:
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
        case = {"given": {"rows": rows, "metric": "euclidean"}, "expected": right}
        cases.append(case | {"scale": _largest(rows), "wrong": {} if right > 1e9 else wrong})
    return cases


def spearman(draw: random.Random) -> list[Json]:
    plain = [["a", [4.6, 1.9, 2.4, 7.0, 3.0]], ["b", [0.5, 6.6, 2.2, 9.0, 5.5]]]
    tied = [["a", [5, 1, 5, 7]], ["b", [4, 4, 4, 2]]]
    flat = [["a", [1, 2, 3, 4]], ["b", [0, 0, 0, 0]]]
    return [_spearman_case(rows) for rows in [plain, tied, *_pairs(draw), flat]]


def _spearman_case(rows: Rows) -> Json:
    a, b = (Gene(*row) for row in rows)
    right, m = a.spearman_distance(b), len(a.values)
    factor, squares = 6 / (m**3 - m), np.square(a.ranks - b.ranks).tolist()
    denominators = [m / (m * m - 1), m**3 - 1, m * (m ^ 1), m * ((m ^ 2) - 1), m * (m - 1)]
    wrong = {
        "rho-as-distance": 1 - right,
        "wrong-scale/negated": right - 1,
        "wrong-scale/halved": right / 2,
        "values-for-ranks": factor * a.euclidean_distance(b) ** 2,
        "whole-number-division": math.floor(right),
        "absolute-differences": factor * int(np.abs(a.ranks - b.ranks).sum()),
        "not-squared": factor * int((a.ranks - b.ranks).sum()),
        "skips-a-condition/first": factor * sum(squares[1:]),
        "skips-a-condition/last": factor * sum(squares[:-1]),
        "one-condition/first": factor * squares[0],
        "one-condition/last": factor * squares[-1],
        "wrong-denominator/six": right / 6,
        **{f"wrong-denominator/{n}": 6 * sum(squares) / d for n, d in enumerate(denominators) if d},
    }
    if len(set(a.ranks)) == len(set(b.ranks)) == m:  # with ties, these two could give anything
        places = np.argsort(a.values) - np.argsort(b.values)
        wrong |= {"argsort-for-ranks": factor * int(places @ places), "other-tie-rule": right}
    given = {"rows": rows, "metric": "spearman"}
    return {"given": given, "expected": right, "scale": 1, "wrong": wrong}


def cluster_set(draw: random.Random) -> list[Json]:
    rows = drawn_rows(draw, 120, 2)
    twin = ["twin", rows[0][1]]
    return [
        {"given": {"rows": added}, "expected": sorted({name for name, _ in added})}
        for added in (rows[:2], [*rows[:3], rows[0], twin], rows, [])
    ]


def cluster_equality(draw: random.Random) -> list[Json]:
    many = sorted(drawn_rows(draw, 30, 2, 1))
    a, b, c = many[:3]
    pairs: list[tuple[Rows, Rows]] = [([a, b], [b, a]), ([a, b], [a, c]), ([a, c], [b, c])]
    pairs += [([a], [a, b]), ([a, b], [a]), ([b], [a, b]), ([a], [[c[0], a[1]]]), ([a], [a])]
    pairs += [([], []), ([], [a]), ([a], []), (many, many[::-1]), (many[1:], many[:-1])]
    pairs += [(many[:-1], [*many[:-2], many[-1]]), ([a], [[a[0], c[1]]])]
    pairs += [([["a", a[1]], ["bc", b[1]]], [["ab", a[1]], ["c", c[1]]])]
    cases: list[Json] = []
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
    large = drawn_rows(draw, 260, 1)
    for place in range(3):
        given = {"a": large, "b": [*large[:place], ["other", [0]], *large[place + 1 :]]}
        cases.append({"given": given, "expected": False, "fixed": True})
    colliding = {"a": [["Aa", a[1]]], "b": [["BB", a[1]]], "colliding": True}
    return [*cases, {"given": colliding, "expected": False, "shows": "equal-by-hash"}]


def print_names(draw: random.Random) -> list[Json]:
    mixed = ["actin", "YAL10", "Zip1", "YAL9", "40478_at", "cdc28", "HSP12 heat shock protein", "b"]
    drawn = [name for name, _ in drawn_rows(draw, 128, 1)]
    return [
        {"given": {"rows": [[name, [draw.random()]] for name in names]}, "expected": sorted(names)}
        for names in (drawn[:8], draw.sample(mixed, 8), ["alone"], [], drawn)
    ]


def centroid(draw: random.Random) -> list[Json]:
    plain = [["a", [1, 1, 4, 0]], ["b", [3, 0, 4, 9]], ["c", [8, 0.5, -2, 3]]]
    tables = [plain, [*plain, ["twin", plain[0][1]]], drawn_rows(draw, 1, 3)]
    tables += [drawn_rows(draw, *shape) for shape in ((4, 4), (2, 7), (3, 1), (3, 130), (130, 3))]
    tables += [scaled(drawn_rows(draw, 3, 2), factor) for factor in (SMALL, LARGE)]
    givens: list[Json] = [{"rows": rows} for rows in tables]
    givens.insert(1, {"rows": drawn_rows(draw, 3, 5), "grows": True})
    cases = []
    for given in givens:
        cluster, scale = cluster_of(given["rows"]), _largest(given["rows"])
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
        lists = {name: means.tolist() for name, means in wrong.items() if scale < 1e9}
        cases.append({"given": given, "expected": right, "scale": scale, "wrong": lists})
    kept = {"given": {"rows": plain[:1], "empty": True}, "expected": plain[0][1], "scale": 1}
    return [*cases, kept | {"shows": "loses-centroid", "fixed": True}]


def first_start(draw: random.Random) -> list[Json]:
    rows = drawn_rows(draw, 14, 2)
    rows[1][1] = rows[0][1]
    return [
        {"given": {"rows": rows, "k": k}, "expected": [name for name, _ in rows[:k]]}
        for k in (3, 1, 14)
    ]


def random_start(draw: random.Random) -> list[Json]:
    """A fair choice fails one of these less than once in 10^8."""
    rows, seeds = drawn_rows(draw, 220, 2), [0, *draw.sample(range(1, 10_000), 599)]
    rows[1][1] = rows[0][1]
    return [
        {"given": {"rows": rows[:6], "k": 3, "seeds": [*seeds, *seeds[:10]]}, "fixed": True},
        {"given": {"rows": rows[:6], "k": 6, "seeds": seeds[:3]}},
        {
            "given": {"rows": rows[:12], "k": 6, "seeds": seeds[:40], "rehashed": True},
            "fixed": True,
        },
        {"given": {"rows": rows[:2], "k": 1, "seeds": seeds[:29]}},
        {"given": {"rows": rows, "k": 110, "seeds": [*seeds[:40], 0, None, None]}, "fixed": True},
    ]
