"""Pick and group the rows of a matrix."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from kmeans.provided.arrays import Floats, Ints


def members_of(labels: Ints, k: int) -> list[Ints]:
    """For each label 0 to k - 1, its row numbers in order. Label -1 is left out."""
    order = np.argsort(labels.astype(np.min_scalar_type(-k - 1)), kind="stable")
    ends = np.bincount(labels + 1, minlength=k + 1).cumsum().tolist()
    return [order[start:end] for start, end in pairwise(ends)]


def typical_row(values: Floats) -> Floats:
    """A point amid the rows: the median of a few, which one huge outlier cannot move."""
    sample = np.sort(values[:: max(1, len(values) // 15)], axis=0)
    return np.array(sample[len(sample) // 2])


def random_rows(count: int, limit: int, seed: int) -> Ints:
    """All `count` rows, or `limit` of them at random, in order."""
    if count <= limit:
        return np.arange(count)
    return np.sort(np.random.default_rng(seed).choice(count, limit, replace=False))


def evenly(rows: Ints, limit: int) -> Ints:
    """At most `limit` of `rows`, each from the middle of its share of them.

    >>> evenly(np.arange(9), 3).tolist()
    [1, 4, 7]
    """
    if len(rows) <= limit:
        return rows
    return rows[((np.arange(limit) + 0.5) * len(rows) / limit).astype(np.intp)]


def in_proportion(groups: Sequence[Ints], limit: int) -> list[Ints]:
    """About `limit` rows, taken evenly from the groups by their size. None is left out whole."""
    total = sum(map(len, groups)) or 1
    return [evenly(rows, max(1, len(rows) * limit // total)) for rows in groups]
