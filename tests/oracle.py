"""The assignment in exact arithmetic on the decimals as written. Shares no code with kmeans."""

import itertools
import math
from fractions import Fraction

import numpy as np


def read_decimals(text):
    """Names, and the values scaled to integers; exact repeats are dropped."""
    rows = [line.split("\t") for line in text.splitlines() if line.strip()]
    rows = list(dict.fromkeys((name, *map(Fraction, cells)) for name, *cells in rows))
    scale = math.lcm(*(value.denominator for row in rows for value in row[1:]))
    values = np.array([[int(value * scale) for value in row[1:]] for row in rows], dtype=object)
    return [row[0] for row in rows], values


def ranks(row):
    return [sum(other < value for other in row) for value in row]


def rank_all(values):
    return np.array([ranks(row) for row in values.tolist()])


def nearest_by_rank(gene_ranks, centroid_ranks):
    return ((gene_ranks[:, None] - np.array(centroid_ranks)) ** 2).sum(axis=2).argmin(axis=1)


def nearest_by_value(values, sums, counts):
    common = math.lcm(*counts)
    scaled = values * common
    squared = [((scaled - s * (common // n)) ** 2).sum(axis=1) for s, n in zip(sums, counts)]
    return np.argmin(squared, axis=0)


def exact_kmeans(values, k, metric):
    """Labels, rounds and the reason for stopping."""
    gene_ranks = rank_all(values) if metric == "spearman" else None
    sums, counts, history = list(values[:k]), [1] * k, []
    while True:
        if metric == "spearman":
            labels = nearest_by_rank(gene_ranks, [ranks(total) for total in sums])
        else:
            labels = nearest_by_value(values, sums, counts)
        state = labels.tolist()
        if state in history:
            return state, len(history) + 1, "converged" if state == history[-1] else "cycle"
        history.append(state)
        for label in set(state):
            sums[label], counts[label] = values[labels == label].sum(axis=0), state.count(label)


def spearman_outcomes(values, k):
    """Every final partition that some rounding of equal means could lead to."""
    gene_ranks, values = rank_all(values), values.astype(np.int64)
    waiting = [tuple(nearest_by_rank(gene_ranks, gene_ranks[:k]))]
    seen, finals = set(waiting), set()
    while waiting:
        state = waiting.pop()
        sums = [values[np.array(state) == label].sum(axis=0) for label in range(k)]
        for centroid_ranks in itertools.product(*map(_roundings, sums)):
            following = tuple(nearest_by_rank(gene_ranks, centroid_ranks))
            if following == state:
                finals.add(state)
            elif following not in seen:
                seen.add(following)
                waiting.append(following)
    return finals


def _roundings(sums):
    tied = [place for place, total in enumerate(sums) if (sums == total).sum() > 1]
    nudges = np.zeros((3 ** len(tied), len(sums)), np.int64)
    nudges[:, tied] = list(itertools.product(range(3), repeat=len(tied)))
    nudged = sums * 3 + nudges
    return np.unique((nudged[:, None, :] < nudged[:, :, None]).sum(axis=2), axis=0)
