"""Find nearest centroids cheaply, and say where the cheap answer is not certain.

Each point remembers the gap between its nearest and second-nearest centroid. Gaps shrink by as
much as the centroids move, and only points whose gap has closed are looked at again: first in
the coarsest sketch, to confirm that they stay, and failing that in the full one.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from kmeans.numeric.arrays import Bools, Floats, Ints, row_blocks
from kmeans.numeric.sketch import Reals, Sketch, flattened

# Centroids may be off by this share of the points' spread without making the screen wrong.
BLUR_ALLOWED = 1e-6
SCORES_A_BLOCK = 1 << 17
FEWEST_CELLS_TO_FLATTEN = 200_000


class Findings(NamedTuple):
    """Points that surely move, and where to; close calls, and the centroids still in each race."""

    movers: Ints
    destinations: Ints
    close_calls: Ints
    contenders: Bools


class Screen:
    @np.errstate(all="ignore")
    def __init__(self, points: Floats) -> None:
        self._full = self._coarse = Sketch(points)
        self.blur_allowed = BLUR_ALLOWED * self._full.spread + math.ulp(0.0)
        self._gaps = np.zeros(len(points), np.float32)
        self._centroids: Floats | None = None
        # Flattening costs a look at every point, so it waits until as many could have been saved.
        self._avoidable_looks = 0
        self._patience = 2 * len(points) if points.size >= FEWEST_CELLS_TO_FLATTEN else math.inf

    @np.errstate(all="ignore")
    def look(self, centroids: Floats, labels: Ints) -> Findings:
        """Compare `labels` (all -1 the first time) with the nearest of `centroids`."""
        packed = self._full.pack(centroids)
        weights = self._full.weights(packed)
        if self._centroids is None:
            unsettled = np.arange(len(labels))
        else:
            self._gaps -= self._drift(centroids - self._centroids).take(labels)
            if self._avoidable_looks > self._patience:
                self._coarse = flattened(self._full, packed)
                self._avoidable_looks, self._patience = 0, 1.25 * self._patience
            coarse = weights if self._coarse is self._full else self._coarse.weights(packed)
            suspects = np.flatnonzero(~(self._gaps > 0))
            unsettled = self._confirm(suspects, coarse, labels)
            self._avoidable_looks += len(suspects if self._coarse is self._full else unsettled)
        self._centroids = centroids.copy()

        blocks = row_blocks(max(1, len(unsettled)), len(weights), SCORES_A_BLOCK)
        parts = [self._choose(unsettled[block], weights) for block in blocks]
        return parts[0] if len(parts) == 1 else Findings(*map(np.concatenate, zip(*parts)))

    def _drift(self, shifts: Floats) -> Reals:
        """For each cluster, the most that its points' gaps can have shrunk."""
        shifts *= self._full.scale
        moves = np.sqrt(np.einsum("ij,ij->i", shifts, shifts), dtype=np.float32)
        farthest = moves.argmax()
        drift: Reals = moves + moves[farthest]
        longest, moves[farthest] = moves[farthest], 0
        drift[farthest] = longest + moves.max()
        return drift

    def _confirm(self, rows: Ints, weights: Reals, labels: Ints) -> Ints:
        """Renew the gaps of these points, and return those that may not be staying."""
        unsettled = [rows[:0]]
        for block in row_blocks(len(rows), len(weights), SCORES_A_BLOCK):
            part = rows[block]
            scores, ends = self._coarse.scores(part, weights)
            gaps, _ = self._gaps_around(labels.take(part), scores, ends, weights, self._coarse)
            self._gaps[part] = gaps
            unsettled.append(part[~(gaps > 0)])
        return np.concatenate(unsettled)

    def _choose(self, rows: Ints, weights: Reals) -> Findings:
        scores, ends = self._full.scores(rows, weights)
        nearest = scores.argmin(axis=0)
        gaps, reach = self._gaps_around(nearest, scores, ends, weights, self._full)
        self._gaps[rows] = gaps
        sure = gaps > 0
        if sure.all():
            return Findings(rows, nearest, rows[:0], np.empty((0, len(weights)), bool))
        close = np.flatnonzero(~sure)
        contenders = ~(scores[:, close] > np.square(reach[close])).T
        contenders[np.arange(len(close)), nearest[close]] = True
        return Findings(rows[sure], nearest[sure], rows[close], contenders)

    def _gaps_around(
        self, guesses: Ints, scores: Reals, ends: Reals, weights: Reals, sketch: Sketch
    ) -> tuple[Reals, Reals]:
        """How much nearer each guess surely is than any other centroid, and how far at most.

        The guesses' own scores are struck out of `scores`.
        """
        cells = guesses * len(guesses)
        cells += np.arange(len(guesses))
        flat = scores.reshape(-1)
        reach = flat.take(cells)
        flat[cells] = np.inf
        reach += sketch.slack(ends, weights, guesses)
        reach *= 1 + 6 * sketch.error
        np.sqrt(reach, out=reach)
        reach += 4 * self.blur_allowed * self._full.scale
        gaps = np.sqrt(scores.min(axis=0))
        gaps -= reach
        gaps *= 0.999  # room for the rounding of many later subtractions
        return gaps, reach
