"""Cluster means: exact ones, and running sums that never gather rounding errors."""

from __future__ import annotations

import math
import sys
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kmeans.engine.rows import typical_row
from kmeans.engine.threads import on_row_blocks
from kmeans.provided.arrays import CELLS_PER_BLOCK, Floats, Ints, max_abs, row_blocks
from kmeans.provided.ties import tie_close_means

Labels = NDArray[np.unsignedinteger[Any]]
TAGS = 2  # with two, different sets of genes almost never have the same sums
MAX_CELLS_KEPT = 4_000_000  # a larger table rounds the rows that move, rather than keep a copy


def centroid_of(rows: Floats) -> Floats:
    """What `Cluster.centroid` gives for these rows, to the bit."""
    return tie_close_means(exact_mean(rows), rows)


def exact_mean(rows: Floats) -> Floats:
    """`math.fsum(column) / len(column)` for each column, to the bit, at array speed."""
    count, largest = len(rows), max_abs(rows)
    sums = [np.zeros(rows.shape[1])]
    for block in row_blocks(*rows.shape):
        rest, limit, level = rows[block], largest, 0
        ones = np.ones(len(rest))
        while limit and (level < 2 or rest.any()):
            # Split off leading digits, whose sum cannot round, until no digit is left.
            shift = grid_shift(limit, count)
            leading = rest + shift
            leading -= shift
            if level == len(sums):
                sums.append(np.zeros(rows.shape[1]))
            sums[level] += ones @ leading
            rest, limit, level = np.subtract(rest, leading, out=leading), math.ulp(shift), level + 1
    if len(sums) <= 2:  # one addition rounds just as fsum does
        return np.asarray(sum(sums) / count)
    return np.array([math.fsum(column) / count for column in np.transpose(sums).tolist()])


def grid_shift(largest: float, count: int) -> float:
    """Adding and then subtracting this rounds values so that any sum of `count` is exact."""
    return math.ldexp(1.5, math.frexp(largest)[1] + max(count.bit_length() - 1, 2))


class ClusterSums(NamedTuple):
    """Sums over each cluster's genes. They share one array, so that one product updates all."""

    array: Floats  # K x columns, or runs x K x columns

    @property
    def values(self) -> Floats:
        """For each condition, the sum of the differences from `FixedPointRows.centre`."""
        return self.array[..., : -TAGS - 1]

    @property
    def sizes(self) -> Floats:
        return self.array[..., -TAGS - 1]

    @property
    def fingerprints(self) -> Floats:
        """The sums of the genes' random tags, which are equal for clusters of the same genes."""
        return self.array[..., -TAGS:]


class FixedPointRows:
    """Rows rounded to a grid on which every sum of them is exact, in any order.

    A cluster's sum can therefore follow the rows that move, for any number of rounds, and its mean
    stays within `error` of the true centroid. Each row is followed by a 1, whose sum is the
    cluster's size, and by random tags, whose sums identify its members.
    """

    def __init__(self, values: Floats) -> None:
        count, self.width = values.shape
        centre = typical_row(values)
        extent = max(on_row_blocks(lambda rows: max_abs(values[rows] - centre), *values.shape))
        shift = grid_shift(extent, count) if extent else 0.0
        self.centre: Floats = shift - (shift - centre)
        self._values, self._shift, self._offset = values, shift, shift - centre
        self._tags = np.ones((count, 1 + TAGS))
        self._tags[:, 1:] = np.random.default_rng(0).integers(2**53 // count, size=(count, TAGS))
        self._kept = self._rounded(values, self._tags) if values.size < MAX_CELLS_KEPT else None
        # The second part covers the rounding of the true centroid, and the rule for tied means.
        largest = extent + float(np.abs(centre).max())
        self.error = math.ulp(shift) / 2 + 32 * sys.float_info.epsilon * largest + 2 * math.ulp(0.0)

    def empty_sums(self, runs: int, k: int) -> ClusterSums:
        return ClusterSums(np.zeros((runs, k, self.width + 1 + TAGS)))

    def move(self, totals: ClusterSums, old: Labels, new: Labels) -> None:
        """Update runs x K sums for a change of runs x rows labels. Label K is no cluster."""
        sums = totals.array
        runs, k, columns = sums.shape
        moved = (old != new).any(axis=0).nonzero()[0]
        numbers = np.arange(k, dtype=new.dtype)[:, None]
        for block in row_blocks(len(moved), 1, max(32, CELLS_PER_BLOCK // max(runs * k, columns))):
            rows = moved[block]
            # For each cluster and row: 1 if the row joins it, -1 if it leaves, and otherwise 0.
            signs = (new.take(rows, axis=1)[:, None] == numbers).view(np.int8)
            signs -= (old.take(rows, axis=1)[:, None] == numbers).view(np.int8)
            flows = signs.reshape(runs * k, -1).astype(np.float64) @ self._terms(rows)
            sums += flows.reshape(sums.shape)

    def _terms(self, rows: Ints) -> Floats:
        if self._kept is not None:
            return self._kept.take(rows, axis=0)
        return self._rounded(self._values.take(rows, axis=0), self._tags.take(rows, axis=0))

    def _rounded(self, values: Floats, tags: Floats) -> Floats:
        terms = np.empty((len(values), self.width + tags.shape[1]))
        for rows in row_blocks(*values.shape):
            np.subtract(values[rows] + self._offset, self._shift, out=terms[rows, : self.width])
        terms[:, self.width :] = tags
        return terms
