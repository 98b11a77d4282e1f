"""Find nearest centroids cheaply, and say where the cheap answer is not certain.

Each point remembers the gap between its nearest and second-nearest centroid. Gaps shrink by
as much as the centroids move, and only points whose gap has closed are looked at again: in
single precision, by one matrix product whose rounding error is bounded.
"""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kmeans.numeric.arrays import Bools, Floats, Ints, row_blocks

Reals = NDArray[np.floating[Any]]

# Centroids may be off by this share of the points' spread without making the screen wrong.
BLUR_ALLOWED = 1e-6
SCORES_A_BLOCK = 1 << 17
WIDEST_IN_SINGLE_PRECISION = 2000


class Findings(NamedTuple):
    """Points that surely move, and where to; close calls, and the centroids still in each race."""

    movers: Ints
    destinations: Ints
    close_calls: Ints
    contenders: Bools


class Screen:
    def __init__(self, points: Floats) -> None:
        count, width = points.shape
        # Medians, because one huge outlier must not cost all other points their precision.
        sample = points[:: max(1, count // 31)]
        self._centre = np.sort(sample, axis=0)[len(sample) // 2]
        spreads = np.sort(np.abs(sample - self._centre).max(axis=1))
        spread = float(spreads[len(spreads) // 2] or spreads[-1] or 1)
        self._scale = 1.0 if 1e-4 < spread < 1e6 else 2.0 ** min(1000, -math.frexp(spread)[1])
        self.blur_allowed = BLUR_ALLOWED * spread + math.ulp(0.0)

        self._precision: Any = np.float32 if width <= WIDEST_IN_SINGLE_PRECISION else np.float64
        self._error = (width + 16) * float(np.finfo(self._precision).eps)
        self._packed = self._pack(points)
        self._gaps = np.zeros(count, np.float32)
        self._centroids: Floats | None = None

    @np.errstate(all="ignore")
    def _pack(self, points: Floats) -> Reals:
        """Rows of (point, 1, squared length), so that one product gives squared distances."""
        packed = np.empty((len(points), points.shape[1] + 2), self._precision)
        for block in row_blocks(*points.shape):
            centred = points[block] - self._centre
            if self._scale != 1:
                centred *= self._scale
            shrunk = packed[block, :-2]
            shrunk[:] = centred
            lengths = np.einsum("ij,ij->i", shrunk, shrunk)
            # NaN fails every test below, so a point that could overflow is always a close call.
            lengths[lengths > 1e30] = np.nan
            packed[block, -2] = 1
            packed[block, -1] = lengths
        return packed

    @np.errstate(all="ignore")
    def look(self, centroids: Floats, labels: Ints) -> Findings:
        """Compare `labels` (all -1 the first time) with the nearest of `centroids`."""
        first_look = self._centroids is None
        if self._centroids is not None:
            self._gaps -= self._drift(centroids - self._centroids).take(labels)
        self._centroids = centroids.copy()
        suspects = np.flatnonzero(~(self._gaps > 0))

        # Shaving the error bound off both lengths makes every score a lower bound.
        weights = self._pack(centroids)
        weights[:, :-2] *= -2
        weights[:, -2] = weights[:, -1] * (1 - self._error)
        weights[:, -1] = 1 - self._error

        parts = [
            self._look_at(suspects[block], weights, None if first_look else labels)
            for block in row_blocks(max(1, len(suspects)), len(centroids), SCORES_A_BLOCK)
        ]
        return parts[0] if len(parts) == 1 else Findings(*map(np.concatenate, zip(*parts)))

    def _drift(self, shifts: Floats) -> Reals:
        """For each cluster, the most that its points' gaps can have shrunk."""
        shifts *= self._scale
        moves = np.sqrt(np.einsum("ij,ij->i", shifts, shifts))
        farthest = moves.argmax()
        drift = moves + moves[farthest]
        drift[farthest] = moves[farthest] + np.delete(moves, farthest).max(initial=0)
        return np.asarray(drift, np.float32)

    def _look_at(self, rows: Ints, weights: Reals, labels: Ints | None) -> Findings:
        scores = np.empty((len(weights), len(rows)), self._precision)
        slack = np.empty(len(rows), self._precision)
        for block in row_blocks(len(rows), weights.shape[1], 1 << 17):
            packed = self._packed.take(rows[block], axis=0)
            np.matmul(weights, packed.T, out=scores[:, block])
            slack[block] = packed[:, -1]
        slack *= 6 * self._error

        if labels is not None:
            gaps, _ = self._gaps_around(labels.take(rows), scores, slack)
            self._gaps[rows] = gaps
            unsettled = np.flatnonzero(~(gaps > 0))
            rows, scores, slack = rows[unsettled], scores.take(unsettled, axis=1), slack[unsettled]

        nearest = scores.argmin(axis=0)
        gaps, reach = self._gaps_around(nearest, scores, slack)
        self._gaps[rows] = gaps
        sure = gaps > 0
        close = np.flatnonzero(~sure)
        contenders = ~(scores[:, close] > np.square(reach[close])).T
        return Findings(rows[sure], nearest[sure], rows[close], contenders)

    def _gaps_around(self, guesses: Ints, scores: Reals, slack: Reals) -> tuple[Reals, Reals]:
        """How much nearer each guess surely is than any other centroid, and how far at most."""
        cells = guesses * len(guesses) + np.arange(len(guesses))
        flat = scores.reshape(-1)
        own = flat.take(cells)
        flat[cells] = np.inf
        others = scores.min(axis=0)
        flat[cells] = own
        reach = np.sqrt((own + slack) * (1 + 6 * self._error))
        reach += 4 * self.blur_allowed * self._scale
        # The factor leaves room for the rounding of many later subtractions.
        return (np.sqrt(others) - reach) * 0.999, reach
