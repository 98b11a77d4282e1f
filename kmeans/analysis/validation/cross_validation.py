"""How much of a clustering holds up in replicates that it has not seen."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from kmeans.analysis.preparation.moments import row_means
from kmeans.analysis.preparation.samples import members_of_groups
from kmeans.engine.metrics import get_metric, is_flat
from kmeans.engine.points import Points
from kmeans.engine.rows import members_of, random_rows
from kmeans.engine.runs import RunOptions, best_run
from kmeans.provided.arrays import Floats, Ints

MIN_GROUPS = 3  # over two means, the only shapes are up and down
MAX_FOLDS, RESTARTS, MAX_ROWS, MIN_ROWS = 3, 5, 2500, 8
ENOUGH = 0.95  # of the best K's share; the curve is flat beyond, so its peak would be chance


def has_enough_replicates(groups: Ints) -> bool:
    """`groups` numbers each sample's group from 0."""
    return bool(np.count_nonzero(np.bincount(groups) > 1) >= MIN_GROUPS)


def folds(values: Floats, groups: Ints) -> Iterator[tuple[Floats, Floats]]:
    """Genes x groups twice: the means of some replicates, and those of the others.

    Groups of one sample are left out. A mean of no values is NaN.
    """
    replicated = [columns for columns in members_of_groups(groups) if len(columns) > 1]
    count = min(MAX_FOLDS, *map(len, replicated))
    for fold in range(count):
        held_out = [columns[fold::count] for columns in replicated]
        training = [sorted({*every} - {*some}) for every, some in zip(replicated, held_out)]
        yield _means(values, training), _means(values, held_out)


def _means(values: Floats, groups: Sequence[Sequence[int]]) -> Floats:
    return np.column_stack([row_means(values[:, columns]) for columns in groups])


def variance_explained(points: Floats, labels: Ints) -> float:
    """The share of the rows' variance that lies between clusters, adjusted for their number."""
    clusters = [points[rows] for rows in members_of(labels, labels.max() + 1) if len(rows)]
    within = sum(np.square(rows - rows.mean(axis=0)).sum() for rows in clusters)
    total = np.square(points - points.mean(axis=0)).sum()
    if not total or len(points) <= len(clusters):
        return 0.0
    return float(1 - (within / (len(points) - len(clusters))) / (total / (len(points) - 1)))


def held_out_variance(
    values: Floats, groups: Ints, metric: str, ks: Sequence[int], seed: int
) -> dict[int, float]:
    """For each K: cluster some replicates' means, and see how much of the others' that explains.

    The result is empty if too few genes have values in both.
    """
    values, chosen = values[random_rows(len(values), MAX_ROWS, seed)], get_metric(metric)
    options, shares = RunOptions("plus-plus", seed, RESTARTS), []
    for training, held_out in folds(values, groups):
        usable = ~np.isnan(training + held_out).any(axis=1)
        if chosen.standardizes:
            usable &= ~(is_flat(training) | is_flat(held_out))
        if np.count_nonzero(usable) < max(MIN_ROWS, *ks):
            return {}
        points, unseen = Points(training[usable], chosen), chosen.transform(held_out[usable])
        shares.append([variance_explained(unseen, best_run(points, k, options).labels) for k in ks])
    return dict(zip(ks, np.mean(shares, axis=0).tolist()))


def least_sufficient_k(explained: dict[int, float]) -> int:
    best = max(explained.values())
    return min(k for k, share in explained.items() if share >= min(best, ENOUGH * best))
