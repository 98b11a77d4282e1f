"""The Gram matrix of a wide table: the dot product of every two rows.

Every distance to a mean of rows follows from it. So once it is made, the number of columns no
longer matters, and clustering 48 samples by 12,000 genes is a job on 48 x 48 numbers.
"""

from __future__ import annotations

import math
import sys

import numpy as np

from kmeans.engine.means import FixedPointRows
from kmeans.engine.metrics import squared_lengths
from kmeans.provided.arrays import Floats

MIN_ROUNDING = 1e-10  # covers the rules for tied means and tied distances


class Gram:
    """The products of the rows' differences from `centre`.

    Attributes:
        matrix: Rows x rows.
        lengths: Its diagonal, which is the rows' squared lengths.
        fixed_point: Its rows, whose mean over a cluster is the centroid's product with each row.
        error: How far a product with a centroid, or of two centroids, can be from the true one.
    """

    def __init__(self, rows: Floats, centred: bool) -> None:
        """Unless they are `centred` already, the centre is a row that cannot be an outlier."""
        self._centre = None if centred else rows[squared_lengths(rows).argsort()[len(rows) // 2]]
        self._rows = self._from_centre(rows)
        self.matrix: Floats = self._rows @ self._rows.T
        self.lengths: Floats = self.matrix.diagonal().copy()
        self.fixed_point = FixedPointRows(self.matrix)

        radius = math.sqrt(self.lengths.max())
        offset = 0.0 if self._centre is None else float(np.linalg.norm(self._centre))
        rounding = MIN_ROUNDING + 2 * rows.shape[1] * sys.float_info.epsilon
        self.error = rounding * radius * (radius + offset) + self.fixed_point.error + 1e-300

    def products_of(self, centroids: Floats) -> tuple[Floats, Floats]:
        """For centroids that are no means: their products with the rows, and with themselves."""
        centred = self._from_centre(centroids)
        return centred @ self._rows.T, squared_lengths(centred)

    def _from_centre(self, rows: Floats) -> Floats:
        return rows if self._centre is None else rows - self._centre
