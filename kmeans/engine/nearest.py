"""Find nearest centroids with one single-precision matrix product, and say where that is not sure.

A point's score for a centroid is their squared distance plus the point's squared length. That
keeps every score away from zero, so that its rounding error has a relative bound.
"""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kmeans.engine.means import Labels
from kmeans.engine.metrics import squared_lengths
from kmeans.engine.rows import typical_row
from kmeans.engine.threads import on_row_blocks
from kmeans.provided.arrays import Bools, Floats, Ints, row_blocks

Scores = NDArray[np.floating[Any]]
SCORES_PER_BLOCK = 1 << 19
MAX_SINGLE_WIDTH = 2048  # longer sums need double precision to keep close calls rare


class CloseCalls(NamedTuple):
    """Points for which several centroids of a run may be the nearest."""

    runs: Ints
    rows: Ints
    contenders: Bools  # close calls x K

    @staticmethod
    def joined(parts: list[CloseCalls]) -> CloseCalls:
        return parts[0] if len(parts) == 1 else CloseCalls(*map(np.concatenate, zip(*parts)))


class NearestSearch:
    """Scores are K x (runs x points): the first centroids of all runs, then the second ones."""

    def __init__(
        self, points: Floats, largest: float, centroid_error: float = 0.0, by_row: bool = False
    ) -> None:
        """No coordinate exceeds `largest`, and no centroid is off by more than `centroid_error`.

        `by_row` stores the points so that some are quick to pick, and all a little slower to score.
        """
        count, width = points.shape
        dtype: Any = np.float32 if width <= MAX_SINGLE_WIDTH else np.float64
        self._centre = typical_row(points)
        self.scale = 1.0 if 1e-5 < largest < 1e10 else 2.0 ** min(1000, -math.frexp(largest)[1])
        self.rows: Scores = np.empty(
            (count, width + 2), dtype, "C" if by_row or width > count else "F"
        )

        def fill(block: slice) -> None:
            centred = self._centred(points[block]).astype(dtype)
            self.rows[block, :width] = centred
            self.rows[block, -2] = 1
            self.rows[block, -1] = 2 * squared_lengths(centred)

        on_row_blocks(fill, count, width)
        # Rounding changes a score by at most 6 times this share, and a centroid's error by once.
        rounding = max((width + 6) * float(np.finfo(dtype).eps) / 2, 1e-11)
        self.margin = 15 * rounding
        self.floor = min(2 * (centroid_error * self.scale / rounding) ** 2 + 1e-32, 1e30)

    def weights(self, centroids: Floats) -> Scores:
        """Their product with `rows` is the scores."""
        centred = self._centred(centroids)
        weights = np.empty((len(centroids), self.rows.shape[1]), self.rows.dtype)
        weights[:, :-2] = -2 * centred
        weights[:, -2] = squared_lengths(centred) + self.floor
        weights[:, -1] = 1
        return weights

    def search(self, centroids: Floats, k: int) -> tuple[Labels, list[CloseCalls]]:
        """Runs x points labels, given each run's K centroids in turn. Close calls get any label."""
        runs, close = len(centroids) // k, []
        weights = self.weights(centroids.reshape(runs, k, -1).swapaxes(0, 1).reshape(runs * k, -1))
        if self.rows.size > SCORES_PER_BLOCK:  # BLAS is quicker on multiples of 8 rows
            weights = weights.take(np.arange(len(weights) + -len(weights) % 8), axis=0, mode="clip")
        labels = np.empty((runs, len(self.rows)), np.min_scalar_type(k))
        for block in row_blocks(len(self.rows), 1, max(256, SCORES_PER_BLOCK // len(centroids))):
            scores = (weights @ self.rows[block].T)[: runs * k]
            nearest, calls, contenders = self.lowest(scores.reshape(k, -1))
            labels[:, block] = nearest.reshape(runs, -1)
            if len(calls):
                in_runs, rows = np.divmod(calls, block.stop - block.start)
                close.append(CloseCalls(in_runs, rows + block.start, contenders))
        return labels, close

    def lowest(self, scores: Scores) -> tuple[Labels, Ints, Bools]:
        """Each column's lowest row; the columns that are close calls; and their contenders."""
        limits = np.minimum.reduce(scores)
        limits *= 1 + self.margin
        contends = scores <= limits
        # Arithmetic on bytes is ten times faster than argmin along this axis.
        flags = contends.view(np.uint8)
        numbers = np.arange(len(scores), dtype=np.min_scalar_type(len(scores)))
        calls = (np.add.reduce(flags, dtype=numbers.dtype) > 1).nonzero()[0]
        return np.maximum.reduce(flags * numbers[:, None]), calls, contends.T[calls]

    def _centred(self, points: Floats) -> Floats:
        centred: Floats = points - self._centre
        return centred if self.scale == 1 else centred * self.scale
