"""Fill missing cells from the most similar genes (Troyanskaya et al. 2001)."""

from __future__ import annotations

import numpy as np

from kmeans.provided.arrays import Bools, Floats, Ints, row_blocks

NEIGHBOURS = 10
MAX_DONORS = 3000  # so that the cost grows with the table, not with its square
SHORTLIST = 24  # donors whose distances are worked out by the direct formula


def fill_missing(values: Floats) -> Floats:
    """A copy in which each NaN is the mean of the 10 nearest genes that have that condition.

    Nearness is the root mean squared difference over shared conditions, and each neighbour is
    weighted by its inverse. With no such neighbour a cell gets its condition's mean.
    """
    largest = max(np.fmax.reduce(values, axis=None), -np.fmin.reduce(values, axis=None))
    if 0 < largest < 1e-100:  # squares would underflow; a power of 2 changes no digit
        return fill_missing(values * 2.0**400) / 2.0**400
    filled = values.copy()
    donors = _Donors(values)
    incomplete = np.flatnonzero(np.isnan(values).any(axis=1))
    width = max(len(donors.values), SHORTLIST * values.shape[1])
    for block in row_blocks(len(incomplete), width, 1 << 19):
        filled[incomplete[block]] = donors.complete(values[incomplete[block]])
    for column in np.flatnonzero(np.isnan(filled).any(axis=0)):
        filled[np.isnan(filled[:, column]), column] = np.nanmean(values[:, column])
    return filled


class _Donors:
    """The genes from which cells are filled: all, or an even spread of a large table's."""

    def __init__(self, values: Floats) -> None:
        spread = np.linspace(0, len(values) - 1, min(len(values), MAX_DONORS))
        self.values = values[spread.round().astype(np.intp)]
        self._present = ~np.isnan(self.values)
        # NaN sorts last, so this is each condition's median.
        middle = np.maximum(self._present.sum(axis=0) - 1, 0)[None] // 2
        self._centre = np.nan_to_num(np.take_along_axis(np.sort(self.values, axis=0), middle, 0))
        centred = np.nan_to_num(self.values - self._centre)
        self._weights = self._present.astype(np.float64)
        self._terms = np.hstack([self._weights, -2 * centred, centred**2])

    def complete(self, genes: Floats) -> Floats:
        """These rows with their cells filled; NaN where no donor has the condition."""
        present = ~np.isnan(genes)
        rough = self._rough_distances(genes, present)
        nearest, distances = self._shortlist(genes, rough)
        rows, columns = np.nonzero(~present)
        estimates, used = self._average(nearest[rows], distances[rows], columns)

        # Where too few of a gene's neighbours have the condition, look among those that do.
        short = np.flatnonzero(used < NEIGHBOURS) if len(self.values) > SHORTLIST else rows[:0]
        for block in row_blocks(len(short), max(len(self.values), SHORTLIST * genes.shape[1])):
            cells = short[block]
            able = np.where(self._present[:, columns[cells]].T, rough[rows[cells]], np.inf)
            found = self._shortlist(genes[rows[cells]], able)
            estimates[cells], _ = self._average(*found, columns[cells])
        genes[rows, columns] = estimates
        return genes

    def _rough_distances(self, genes: Floats, present: Bools) -> Floats:
        """Mean squared differences by matrix products: good enough to draw up a shortlist."""
        centred, weights = np.nan_to_num(genes - self._centre), present.astype(np.float64)
        squared: Floats = np.hstack([centred**2, centred, weights]) @ self._terms.T
        with np.errstate(invalid="ignore"):  # no shared condition gives NaN, which sorts last
            squared /= weights @ self._weights.T
        return squared

    def _shortlist(self, genes: Floats, rough: Floats) -> tuple[Ints, Floats]:
        count = min(SHORTLIST, len(self.values))
        return self._in_order(genes, np.argpartition(rough, count - 1, axis=1)[:, :count])

    def _in_order(self, genes: Floats, shortlist: Ints) -> tuple[Ints, Floats]:
        """Each gene's shortlisted donors, nearest first, and their distances by direct formula."""
        nearest = np.sort(shortlist, axis=1)
        differences = self.values[nearest]
        differences -= genes[:, None]
        unshared = np.isnan(differences)
        differences[unshared] = 0
        with np.errstate(invalid="ignore"):
            squared = np.einsum("ijk,ijk->ij", differences, differences)
            distances = np.sqrt(squared / (genes.shape[1] - unshared.sum(axis=2)))
        order = np.argsort(distances, axis=1, kind="stable")
        return np.take_along_axis(nearest, order, 1), np.take_along_axis(distances, order, 1)

    def _average(self, nearest: Ints, distances: Floats, columns: Ints) -> tuple[Floats, Ints]:
        """For each cell, its estimate (NaN if it has none) and how many donors gave to it."""
        offers = self.values[nearest, columns[:, None]]
        giving = ~np.isnan(offers + distances)
        giving &= giving.cumsum(axis=1) <= NEIGHBOURS
        identical = giving & (distances == 0)
        with np.errstate(divide="ignore", invalid="ignore"):
            weights = np.where(giving, 1 / distances, 0)
            weights = np.where(identical.any(axis=1, keepdims=True), identical, weights)
            weights /= weights.sum(axis=1, keepdims=True)
        return (weights * np.nan_to_num(offers)).sum(axis=1), giving.sum(axis=1)
