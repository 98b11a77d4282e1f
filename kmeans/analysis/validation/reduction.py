"""The rows of a wide table in few columns: n points span at most n dimensions.

Judging a clustering repeats it hundreds of times, and needs only distances and angles.
"""

from __future__ import annotations

import numpy as np

from kmeans.engine.gram import Gram
from kmeans.engine.pairwise import first_twins
from kmeans.engine.points import Points
from kmeans.provided.arrays import Floats

MIN_COLUMNS_PER_ROW = 2  # with fewer there is little to gain
# As a share of the largest squared length. Closer rows would lose the digits that show a tie.
MIN_SQUARED_DISTANCE = 1e-3


def reduced_points(points: Points) -> Points:
    """Points that the metric sees as it does these, in fewer columns if that loses nothing."""
    if not points.is_wide:
        return points
    rows = reduced_rows(points.profiles, points.gram)
    if rows is points.profiles:
        return points
    if points.metric.standardizes:
        # Turn them, in one more column, so that each sums to 0 as a z-score does.
        basis = np.linalg.qr(np.ones((rows.shape[1] + 1, 1)), mode="complete")[0]
        rows = (rows @ basis[:, 1:].T)[first_twins(rows)]
    return Points(rows, points.metric)


def reduced_rows(rows: Floats, gram: Gram | None = None) -> Floats:
    """Rows with the same Gram matrix, which by default is the one about the origin."""
    if rows.shape[1] < MIN_COLUMNS_PER_ROW * len(rows):
        return rows
    gram, twins = gram or Gram(rows, centred=True), first_twins(rows)
    squared = gram.lengths[:, None] + gram.lengths - 2 * gram.matrix
    if (squared[twins[:, None] != twins] <= MIN_SQUARED_DISTANCE * gram.lengths.max()).any():
        return rows
    variances, axes = np.linalg.eigh(gram.matrix)
    return np.asarray((axes * np.sqrt(variances.clip(0)))[twins])
