"""Hamerly's bounds, which spare most genes of a large table from being scored in each round.

Each gene remembers how much nearer its own centroid is than any other. That gap shrinks by as much
as the centroids move, and the gene is scored again only once it has closed.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from kmeans.engine.means import Labels
from kmeans.engine.metrics import squared_lengths
from kmeans.engine.nearest import CloseCalls, Scores
from kmeans.engine.points import Points
from kmeans.engine.threads import Workers
from kmeans.provided.arrays import Floats, Ints

CELLS_PER_BLOCK = 1 << 20
MIN_WIDTH_TO_TRANSPOSE = 64  # BLAS is twice as fast on long rows that stand on the left


class HamerlyBounds:
    def __init__(self, points: Points, runs: int) -> None:
        self._search, self._error = points.search, points.centroid_error
        self._gaps = np.zeros((runs, len(points)), np.float32)
        self._centres: Floats | None = None

    def keep(self, runs: Sequence[int]) -> None:
        """Drop all other runs."""
        self._gaps = self._gaps.take(runs, axis=0)
        if self._centres is not None:
            self._centres = self._centres.take(runs, axis=0)

    def search(
        self, centres: Floats, labels: Labels, workers: Workers
    ) -> tuple[Labels, list[CloseCalls]]:
        """What `NearestSearch.search` gives, knowing the last round's runs x genes labels."""
        centres = centres.reshape(len(labels), -1, centres.shape[1])
        if self._centres is not None:
            for gaps, own, shifts in zip(self._gaps, labels, centres - self._centres):
                gaps -= self._shrinkage(shifts).take(own)
        self._centres, labels, close = centres.copy(), labels.copy(), []
        for run, gaps in enumerate(self._gaps):
            weights, suspects = self._search.weights(centres[run]), (gaps <= 0).nonzero()[0]
            blocks = workers.blocks(len(suspects), sum(weights.shape), CELLS_PER_BLOCK)
            score = partial(self._score, run, weights, labels[run])
            close += workers.map(score, [suspects[block] for block in blocks])
        return labels, [calls for calls in close if len(calls.rows)]

    def _score(self, run: int, weights: Scores, labels: Labels, rows: Ints) -> CloseCalls:
        """Give these rows their new labels and gaps."""
        points = self._search.rows
        is_unbroken = rows[-1] - rows[0] == len(rows) - 1
        picked = points[rows[0] : rows[-1] + 1] if is_unbroken else points.take(rows, axis=0)
        if picked.shape[1] < MIN_WIDTH_TO_TRANSPOSE:
            scores = weights @ picked.T
        else:
            scores = (picked @ weights.T.copy()).T.copy()
        nearest, calls, contenders = self._search.lowest(scores)
        labels[rows] = nearest
        self._gaps[run][rows] = self._gaps_of(scores, nearest, picked[:, -1] / 2)
        return CloseCalls(np.full(len(calls), run), rows[calls], contenders)

    def _shrinkage(self, shifts: Floats) -> Scores:
        """For each cluster, its centroid's move plus the longest move of the others."""
        scale = self._search.scale
        moves = np.sqrt(squared_lengths(shifts * scale)) + 2 * self._error * scale
        second, longest = [0.0, *np.sort(moves)[-2:].tolist()][-2:]
        return np.asarray(np.minimum(moves + longest, second + longest), np.float32)

    def _gaps_of(self, scores: Scores, nearest: Labels, lengths: Scores) -> Scores:
        """Lower bounds on the gaps, which are not positive for close calls. Overwrites `scores`."""
        cells = np.arange(len(nearest)) + nearest.astype(np.intp) * len(nearest)
        own = scores.take(cells) * (1 + self._search.margin) - lengths
        scores.ravel()[cells] = np.inf
        other = scores.min(axis=0) * (1 - self._search.margin) - (lengths + self._search.floor)
        gaps: Scores = np.sqrt(np.maximum(other, 0)) - np.sqrt(own)
        return gaps * 0.999  # room for the rounding of many later subtractions
