"""Cluster means: exact ones, and running ones that know how far from exact they can be."""

from __future__ import annotations

import math
import sys

import numpy as np

from kmeans.numeric.arrays import Bools, Floats, Ints, row_blocks
from kmeans.numeric.rounding import tie_close_means

ROWS_A_PRODUCT = 1024


def exact_mean(rows: Floats) -> Floats:
    """`math.fsum(column) / len(column)` for each column, to the bit, at array speed."""
    parts = [np.zeros(rows.shape[1])]
    for block in row_blocks(*rows.shape):
        rest = rows[block].copy()
        while largest := np.abs(rest).max():
            # Rounding to a common grid leaves leading digits whose sum cannot round.
            grid = math.ldexp(1.0, math.frexp(largest)[1] + len(rest).bit_length() + 1)
            leading = rest + grid
            leading -= grid
            rest -= leading
            parts.append(leading.sum(axis=0))
    if len(parts) <= 3:  # one addition rounds just as fsum does
        return np.asarray(np.sum(parts, axis=0) / len(rows))
    return np.array([math.fsum(column) / len(rows) for column in np.transpose(parts).tolist()])


class RunningMeans:
    """Each cluster's mean, kept up from the rows that move. An empty cluster keeps its own.

    `error` bounds each mean's distance from the exact one, which `sharpen` supplies on demand.
    `tied` is `means` after the rounding rule, wherever `error` is 0.
    """

    def __init__(self, values: Floats, starts: Floats, largest_length: float) -> None:
        self.means = starts.copy()
        self.tied = starts.copy()
        self.error = np.zeros(len(starts))
        self.counts = np.zeros(len(starts), np.intp)
        self._values = values
        self._sums = np.zeros_like(starts)
        self._sum_error = np.zeros(len(starts))
        self._rounding = sys.float_info.epsilon * largest_length + math.ulp(0.0) * starts.shape[1]

    def move(self, rows: Ints, destinations: Ints, labels: Ints) -> None:
        """Move `rows`, which are still where `labels` says (-1: nowhere), to `destinations`."""
        k = len(self.counts)
        origins = labels.take(rows)
        arrivals = np.bincount(destinations, minlength=k)
        departures = np.bincount(origins + 1, minlength=k + 1)[1:]
        counts = self.counts + arrivals - departures
        if not counts.all():
            self.sharpen(counts == 0, labels)
        self._sums += self._net_flow(rows, origins, destinations)

        traffic = arrivals + departures
        products = np.minimum(traffic, len(rows) // ROWS_A_PRODUCT + 1)
        self._sum_error += self._rounding * (
            traffic * (np.minimum(traffic, ROWS_A_PRODUCT) + products) + counts * (traffic > 0)
        )
        self.counts = counts
        changed = np.flatnonzero(traffic * counts)
        self.means[changed] = self.tied[changed] = self._sums[changed] / counts[changed, None]
        # The 12 also covers the reach of the rule for tied means.
        self.error[changed] = self._sum_error[changed] / counts[changed] + 12 * self._rounding

    def _net_flow(self, rows: Ints, origins: Ints, destinations: Ints) -> Floats:
        flow = np.zeros_like(self._sums)
        everyone = len(rows) == len(self._values)
        for block in row_blocks(len(rows), 1, ROWS_A_PRODUCT):
            columns = np.arange(block.stop - block.start)
            signs = np.zeros((len(flow) + 1, len(columns)))  # the spare row takes origin -1
            signs[destinations[block], columns] = 1
            signs[origins[block], columns] = -1
            moved = self._values[block] if everyone else self._values.take(rows[block], axis=0)
            flow += signs[:-1] @ moved
        return flow

    def sharpen(self, clusters: Bools, labels: Ints) -> None:
        """Make the means of these clusters exact."""
        for cluster in np.flatnonzero(clusters & (self.error > 0)):
            members = self._values[labels == cluster]
            self.means[cluster], self.tied[cluster] = tie_close_means(exact_mean(members), members)
            self._sums[cluster] = self.means[cluster] * len(members)
            self._sum_error[cluster] = 4 * self._rounding * len(members)
            self.error[cluster] = 0
