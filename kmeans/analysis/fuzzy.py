"""Fuzzy c-means: each gene has a share in every cluster."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from kmeans.engine.clustering import Clustering
from kmeans.engine.dataset import Data
from kmeans.engine.find import find_clusters
from kmeans.engine.metrics import squared_lengths
from kmeans.engine.pairwise import TOO_CLOSE
from kmeans.engine.progress import Progress, silent
from kmeans.engine.rows import typical_row
from kmeans.provided.arrays import Floats, max_abs, row_blocks
from kmeans.provided.errors import InputError, plural

MAX_ROUNDS = 1000
TOLERANCE = 1e-6  # on the change in any membership
# With few conditions the estimate passes 10, which evens out the shares of the plainest groups.
MAX_DEFAULT_FUZZIFIER = 2.0
CORE_SHARE = 0.5


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FuzzyClustering(Clustering):
    """A Clustering with each gene in its strongest cluster, and weighted means as centroids.

    Attributes:
        gene_memberships: K shares that sum to 1, for each gene of `data`.
    """

    gene_memberships: Floats

    @property
    def memberships(self) -> Floats:
        """K shares for each row of the table, or NaN if that gene is not clustered."""
        return np.vstack([self.gene_memberships, [np.nan] * self.k])[self.data.gene_of_row]

    @property
    def fuzzifier(self) -> float:
        return float(self.parameters["fuzzifier"])

    @property
    def converged(self) -> bool:
        return self.stop_reason == "converged"

    def reordered(self, numbers: Iterable[int]) -> FuzzyClustering:
        moved = super().reordered(order := list(numbers))
        return replace(moved, gene_memberships=self.gene_memberships[:, np.array(order) - 1])

    def gene_columns(self, scores: Mapping[str, Floats] | None = None) -> dict[str, list[Any]]:
        shares = {f"membership_{n}": each for n, each in zip(self.numbers, self.gene_memberships.T)}
        return super().gene_columns(shares if scores is None else scores)

    def summary(self) -> list[str]:
        ending = "converged" if self.converged else "stopped at the limit, before converging"
        is_core = self.gene_memberships.max(axis=1) > CORE_SHARE
        cores = " ".join(map(str, np.bincount(self.gene_labels[is_core], minlength=self.k)))
        advice = (
            "; a smaller K or `fuzzifier` gives clearer shares" if is_core.mean() < 0.25 else ""
        )
        return [
            f"fuzzifier {self.fuzzifier:.4g}; {plural(self.iterations or 0, 'round')}, {ending}",
            *super().summary()[:-1],  # the last line is the objective of k-means
            f"genes with a share over {CORE_SHARE}: {cores}",
            f"{is_core.mean():.0%} of the genes belong mainly to one cluster{advice}",
        ]


def estimate_fuzzifier(genes: int, conditions: int) -> float:
    """Schwammle and Jensen (2010): about the least at which random data show no clusters."""
    exponent = -0.0406 * math.log(genes) - 0.1134
    narrowness = (1418 / genes + 22.05) / conditions**2
    return 1 + narrowness + (12.33 / genes + 0.243) * math.pow(conditions, exponent)


def fuzzy_c_means(
    values: Data,
    k: int,
    metric: str = "euclidean",
    fuzzifier: float | None = None,
    seed: int = 0,
    progress: Progress = silent,
    *,
    missing: str | None = None,
) -> FuzzyClustering:
    """Give each gene a share in each of k clusters, starting from the best of k-means.

    Args:
        values: Any table.
        k: The number of clusters.
        metric: Decides whether values, ranks or z-scores are compared.
        fuzzifier: Above 1; larger is softer. By default `estimate_fuzzifier`'s, but at most 2.
        seed: Decides the start.
        progress: Is called after each round with about how much of the work is done, and 100.
        missing: As for `find_clusters`.

    >>> fuzzy_c_means([[0], [1], [9], [10]], 2).memberships.max(axis=1).round(2).tolist()
    [1.0, 1.0, 1.0, 1.0]
    """
    if fuzzifier is not None and not 1 < fuzzifier < math.inf:
        raise InputError(f"`fuzzifier` is {fuzzifier}, but must be above 1")
    start = find_clusters(values, k, metric, restarts=3, seed=seed, missing=missing)
    data, points = start.data, start.points
    m = fuzzifier or min(estimate_fuzzifier(*data.values.shape), MAX_DEFAULT_FUZZIFIER)
    centres = points.metric.transform(start.centroids)
    shares, rounds, converged = _iterate(points.coordinates, centres, m, progress)
    weights = (shares / np.maximum(shares.max(axis=1, keepdims=True), 1e-300)) ** m
    totals = weights.sum(axis=1, keepdims=True)
    means = np.divide(weights @ points.profiles, totals, start.centroids.copy(), where=totals > 0)
    return FuzzyClustering(
        data,
        shares.argmax(axis=0),
        start.k,
        start.metric,
        "fuzzy c-means",
        {"fuzzifier": m, "seed": start.parameters["seed"]},
        iterations=rounds,
        stop_reason="converged" if converged else "max-iterations",
        given_centroids=dict(enumerate(means)),
        gene_memberships=shares.T,
    )


def _iterate(
    points: Floats, centres: Floats, m: float, progress: Progress
) -> tuple[Floats, int, bool]:
    """The K x genes memberships, the number of rounds, and whether they converged."""
    middle = typical_row(points)
    exponent = 100 - math.frexp(max_abs(points - middle))[1]  # no square underflows or overflows
    points, centres = np.ldexp(points - middle, exponent), np.ldexp(centres - middle, exponent)
    lengths = squared_lengths(points)
    shares = np.zeros((len(centres), len(points)))
    for rounds in range(1, MAX_ROUNDS + 1):
        sums, totals, change = np.zeros_like(centres), np.zeros(len(centres)), 0.0
        for block in row_blocks(len(points), len(centres)):
            new, weights = _shares(points[block], lengths[block], centres, m)
            change = max(change, float(np.abs(new - shares[:, block]).max()))
            shares[:, block] = new
            sums += weights @ points[block]
            totals += weights.sum(axis=1)
        if change <= TOLERANCE:
            return shares, rounds, True
        np.divide(sums, totals[:, None], out=centres, where=totals[:, None] > 0)
        progress(round(100 * max(math.log(change, TOLERANCE), rounds / MAX_ROUNDS)), 100)
    return shares, MAX_ROUNDS, False


def _shares(points: Floats, lengths: Floats, centres: Floats, m: float) -> tuple[Floats, Floats]:
    """K x genes: the memberships, and the memberships to the power m."""
    squared = (-2 * centres) @ points.T
    squared += lengths
    squared += squared_lengths(centres)[:, None]
    close = np.flatnonzero(squared.min(axis=0) <= TOO_CLOSE * lengths)
    if len(close):
        for row, centre in zip(squared, centres):
            row[close] = np.maximum(squared_lengths(points[close] - centre), 1e-245)
    nearness = squared.min(axis=0) / squared
    shares = np.exp(np.log(nearness) / (m - 1))
    totals = shares.sum(axis=0)
    shares /= totals
    # share ** (m - 1) is nearness / total ** (m - 1), which saves raising every cell again.
    return shares, shares * nearness * totals ** (1 - m)
