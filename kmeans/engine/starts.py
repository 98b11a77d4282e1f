"""The first centroids of a batch of runs."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from kmeans.engine.gram import Gram
from kmeans.engine.metrics import squared_lengths
from kmeans.engine.points import Points
from kmeans.engine.rows import typical_row
from kmeans.provided.arrays import Floats, Ints, max_abs, row_blocks

STARTS = ("first", "random", "plus-plus", "uniform")
MIN_GENES_TO_CHUNK = 1000
TIED_COST = 1e-9  # as a share of the total; so that rounding never chooses between trials
SHORTENING = 1 - 1e-13  # of squared lengths, so that identical genes never have a positive cost

# For some row numbers, rows x genes: what each gene would add to the objective with that centroid.
Costs = Callable[[Ints], Floats]


class Starts(NamedTuple):
    centroids: Floats  # seeds x K x conditions
    rows: Ints | None  # seeds x K: the genes that they are, unless they are uniform


def choose_starts(points: Points, k: int, init: str, seeds: Sequence[int | None]) -> Starts:
    """The starts "first" and "random" pick the genes that `KMeans` picks."""
    if init == "uniform":
        low, high = points.profiles.min(axis=0), points.profiles.max(axis=0)
        draws = [np.random.default_rng(seed).uniform(low, high, (k, len(low))) for seed in seeds]
        return Starts(np.array([points.metric.profiles(each) for each in draws]), None)
    if init == "plus-plus":
        costs = _costs_from_gram(points.gram) if points.is_wide else _squared_distances(points)
        rows = plus_plus(len(points), k, costs, seeds)
    elif init == "random":
        rows = np.array([random.Random(seed).sample(range(len(points)), k) for seed in seeds])
    else:
        rows = np.arange(k)[None]
    return Starts(points.profiles.take(rows, axis=0), rows)


def plus_plus(genes: int, k: int, costs: Costs, seeds: Sequence[int | None]) -> Ints:
    """Seeds x K rows, by greedy k-means++ (Arthur and Vassilvitskii 2007).

    Each step draws a few genes in proportion to their cost, and keeps the one that leaves the least
    total cost. All the runs take each step together.
    """
    runs = np.arange(len(seeds))
    trials = 2 + int(math.log(k))  # as the paper's own code and scikit-learn have it
    generators = [np.random.default_rng(seed) for seed in seeds]
    chosen = np.empty((len(runs), k), np.intp)
    chosen[:, 0] = [generator.integers(genes) for generator in generators]
    draws = np.stack([generator.random((k - 1, trials)) for generator in generators], axis=1)

    cost = costs(chosen[:, 0])  # runs x genes, to the nearest centroid so far
    for step in range(1, k):
        cost[runs, chosen[:, step - 1]] = 0
        np.maximum(cost, 0, out=cost)
        total_before = _row_sums(cost)
        weights = cost if total_before.all() else _with_even_chances(cost, chosen[:, :step])
        candidates = _weighted_choices(weights, draws[step - 1])  # runs x trials

        cost_after = costs(candidates.ravel()).reshape(len(runs), trials, genes)
        np.minimum(cost_after, cost[:, None], out=cost_after)
        total_after = _row_sums(cost_after)
        limit = total_after.min(axis=1) + TIED_COST * total_before
        best = (total_after <= limit[:, None]).argmax(axis=1)  # the first of equals
        chosen[:, step], cost = candidates[runs, best], cost_after[runs, best]
    return chosen


def _row_sums(values: Floats) -> Floats:
    return np.asarray(np.einsum("...i->...", values))  # twice as fast as sum


def _with_even_chances(cost: Floats, chosen: Ints) -> Floats:
    """The costs; but in a run whose genes all lie on centroids, 1 for each that is not chosen."""
    weights = cost.copy()
    for run in np.flatnonzero(~cost.any(axis=1)):
        weights[run] = 1
        weights[run, chosen[run]] = 0
    return weights


def _weighted_choices(weights: Floats, draws: Floats) -> Ints:
    """For each row of weights, the places where its running total passes these shares of it."""
    count = weights.shape[1]
    if count < MIN_GENES_TO_CHUNK:
        totals = weights.cumsum(axis=1)
        targets = draws * totals[:, -1:]
        return np.array([row.searchsorted(at, "right") for row, at in zip(totals, targets)])

    # A running total is slow, so first find the chunk in which each draw falls.
    size, runs = math.isqrt(count), np.arange(len(weights))[:, None]
    chunk_sums = np.add.reduceat(weights, np.arange(0, count, size), axis=1)
    chunk_ends = chunk_sums.cumsum(axis=1)
    targets = draws * chunk_ends[:, -1:]
    chunks = (chunk_ends[:, None] > targets[..., None]).argmax(axis=2)

    # Then find its place within that chunk.
    targets -= (chunk_ends - chunk_sums)[runs, chunks]
    places = np.minimum(chunks[..., None] * size + np.arange(size), count - 1)
    totals = weights[runs[..., None], places].cumsum(axis=2)
    return np.asarray(chunks * size + (totals > targets[..., None]).argmax(axis=2))


def _squared_distances(points: Points) -> Costs:
    """Under every named metric the objective is proportional to squared distances of points."""
    count, width = points.coordinates.shape
    centred = points.coordinates - typical_row(points.coordinates)
    if not 1e-100 < (largest := max_abs(centred)) < 1e100:  # or the squares would leave the floats
        centred /= largest or 1
    lengths = squared_lengths(centred) * SHORTENING

    # |c - x|^2 is the product of (-2 c, |c|^2, 1) and (x, 1, |x|^2).
    genes = np.empty((width + 2, count))
    for block in row_blocks(count, width):
        genes[:width, block] = centred[block].T
    genes[width], genes[width + 1] = 1, lengths

    def costs(rows: Ints) -> Floats:
        centroids = np.ones((len(rows), width + 2))
        centroids[:, :width], centroids[:, width] = -2 * centred[rows], lengths[rows]
        return centroids @ genes

    return costs


def _costs_from_gram(gram: Gram) -> Costs:
    lengths = gram.lengths * SHORTENING
    return lambda rows: lengths[rows, None] + lengths - 2 * gram.matrix[rows]
