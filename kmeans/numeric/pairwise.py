"""Distances between all pairs of rows, a block at a time."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from kmeans.numeric.arrays import Floats, row_blocks
from kmeans.numeric.metrics import Metric, squared_lengths


def distance_rows(values: Floats, metric: Metric) -> Iterator[tuple[slice, Floats]]:
    """Blocks of rows of the distance matrix, good to about 1e-8 of the data's spread."""
    left, right = metric.transform(values), metric.transform(values, side=1)
    centre = np.median(left, axis=0)
    left, right = left - centre, right - centre
    lengths = squared_lengths(right)
    for block in row_blocks(len(left), len(right), 1 << 20):
        squared = squared_lengths(left[block])[:, None] + lengths - 2 * left[block] @ right.T
        np.fill_diagonal(squared[:, block], 0)
        yield block, metric.from_squared(np.maximum(squared, 0), values.shape[1])


def distance_sums(values: Floats, metric: Metric) -> Floats:
    """For each row, the sum of its distances to all the others."""
    return np.concatenate([block.sum(axis=1) for _, block in distance_rows(values, metric)])
