"""Points and centroids in a form whose product bounds their squared distances from below.

A row of `Sketch.points` ends with (1, squared length), and a centroid's weights with (squared
length, 1), so that one matrix product gives |x|^2 - 2 x.c + |c|^2 for a block of points.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmeans.numeric.arrays import Floats, Ints, row_blocks

Reals = NDArray[np.floating[Any]]

WIDEST_IN_SINGLE_PRECISION = 2000
CELLS_A_GATHER = 1 << 16
# A flat sketch may leave out directions that hold this share of the centroids' variance.
NEGLIGIBLE_VARIANCE = 1e-4


class Sketch:
    """All coordinates, centred and scaled, in single precision unless rows are very long."""

    def __init__(self, points: Floats) -> None:
        count, width = points.shape
        # Medians, because one huge outlier must not cost all other points their precision.
        sample = points[:: max(1, count // 15)]
        self._centre = np.sort(sample, axis=0)[len(sample) // 2]
        spreads = np.sort(np.abs(sample - self._centre).max(axis=1))
        self.spread = float(spreads[len(spreads) // 2] or spreads[-1] or 1)
        ordinary = 1e-4 < self.spread < 1e6
        self.scale = 1.0 if ordinary else 2.0 ** min(1000, -math.frexp(self.spread)[1])
        self._precision: Any = np.float32 if width <= WIDEST_IN_SINGLE_PRECISION else np.float64
        # Rounding moves a product by less than this share of the two squared lengths.
        self.error = (width + 16) * float(np.finfo(self._precision).eps)
        self.points = self.pack(points)

    def pack(self, points: Floats) -> Reals:
        packed = np.empty((len(points), points.shape[1] + 2), self._precision)
        for block in row_blocks(*points.shape):
            centred = points[block] - self._centre
            if self.scale != 1:
                centred *= self.scale
            shrunk = packed[block, :-2]
            shrunk[:] = centred
            lengths = np.einsum("ij,ij->i", shrunk, shrunk)
            # NaN fails every test, so a point that could overflow is always a close call.
            lengths[lengths > 1e30] = np.nan
            packed[block, -2] = 1
            packed[block, -1] = lengths
        return packed

    def weights(self, centroids: Reals) -> Reals:
        """From packed centroids. Shaving the error off both lengths makes scores lower bounds."""
        weights = centroids * -2
        weights[:, -2] = centroids[:, -1] * (1 - self.error)
        weights[:, -1] = 1 - self.error
        return weights

    def scores(self, rows: Ints, weights: Reals) -> tuple[Reals, Reals]:
        """K x rows of lower bounds on squared distances; and those rows' last three columns."""
        scores = np.empty((len(weights), len(rows)), weights.dtype)
        ends = np.empty((len(rows), 3), weights.dtype)
        for block in row_blocks(len(rows), min(weights.shape[1], 512), CELLS_A_GATHER):
            points = self.points.take(rows[block], axis=0)
            np.matmul(weights, points.T, out=scores[:, block])
            ends[block] = points[:, -3:]
        return scores, ends

    def slack(self, ends: Reals, weights: Reals, guesses: Ints) -> Reals:
        """How far below the truth each point's score for its guessed centroid can be."""
        return np.asarray(ends[:, -1] * (6 * self.error))


class FlatSketch(Sketch):
    """Only the few directions that the centroids span, and the length of all the rest.

    While centroids stay near those directions, the rest of a point hardly affects which is nearest.
    """

    def __init__(self, full: Sketch, basis: Floats) -> None:
        rank = basis.shape[1]
        self._basis = basis
        self.error = full.error * (math.sqrt(rank) + 2)
        self.points = np.empty((len(full.points), rank + 3), full.points.dtype)
        directions = basis.astype(full.points.dtype)
        for block in row_blocks(len(self.points), len(basis), 4 * CELLS_A_GATHER):
            flat = full.points[block, :-2] @ directions
            lengths = full.points[block, -1]
            rest = lengths * (1 + 2 * self.error) - np.einsum("ij,ij->i", flat, flat)
            self.points[block, :rank] = flat
            self.points[block, rank:] = np.column_stack([np.sqrt(rest), full.points[block, -2:]])

    def weights(self, centroids: Reals) -> Reals:
        """The rests are taken to point the same way, which is the nearest that they can be."""
        flat = centroids[:, :-2] @ self._basis
        rest = centroids[:, :-2] - flat @ self._basis.T
        packed = np.empty((len(flat), flat.shape[1] + 3), centroids.dtype)
        packed[:, :-3] = flat
        packed[:, -3] = np.sqrt(np.einsum("ij,ij->i", rest, rest))
        packed[:, -2:] = centroids[:, -2:]
        return super().weights(packed)

    def slack(self, ends: Reals, weights: Reals, guesses: Ints) -> Reals:
        """The rests may also point opposite ways."""
        opposed = (weights[:, -3] * -2).take(guesses)
        opposed *= ends[:, 0]
        return opposed + super().slack(ends, weights, guesses)


def flattened(full: Sketch, centroids: Reals) -> Sketch:
    """A flat sketch for these packed centroids, or `full` if that would be little narrower."""
    coordinates = centroids[:, :-2].astype(np.float64)
    if not np.isfinite(centroids).all():
        return full
    _, sizes, directions = np.linalg.svd(coordinates, full_matrices=False)
    left_out = np.cumsum(sizes[::-1] ** 2)
    rank = max(1, int(np.count_nonzero(left_out > NEGLIGIBLE_VARIANCE * left_out[-1])))
    return FlatSketch(full, directions[:rank].T) if 2 * (rank + 3) < full.points.shape[1] else full
