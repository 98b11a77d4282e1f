"""Lloyd's rounds on a wide table's Gram matrix, which is kernel k-means (Dhillon et al. 2004).

For the mean c of a cluster, c.x is the mean of its members' products with x, and c.c is the mean of
c.x over the members. Whatever rounding leaves in doubt is decided on the table's own values.
"""

from __future__ import annotations

import numpy as np

from kmeans.engine.lloyd import Estimate, Lloyd, nearest_contenders
from kmeans.engine.means import FixedPointRows, Labels
from kmeans.engine.nearest import CloseCalls
from kmeans.engine.points import Points
from kmeans.engine.starts import Starts
from kmeans.engine.threads import Workers
from kmeans.provided.arrays import Floats, Ints


class KernelLloyd(Lloyd):
    """Its sums are those of the Gram matrix's rows."""

    def __init__(self, points: Points, starts: Starts, refills: bool) -> None:
        super().__init__(points, starts.centroids, refills)
        self._start_rows = starts.rows  # until the first round is over

    @property
    def summed_rows(self) -> FixedPointRows:
        return self.points.gram.fixed_point

    def nearest(self, workers: Workers) -> Labels:
        scores, errors = self._scores(slice(None))
        self._start_rows = None
        contends = scores - errors <= (scores + errors).min(axis=1, keepdims=True)
        labels: Labels = contends.argmax(axis=1).astype(self.labels.dtype)
        runs, rows = (contends.sum(axis=1) > 1).nonzero()
        if len(runs):
            labels[runs, rows] = self._settle_exactly(
                CloseCalls(runs, rows, contends[runs, :, rows])
            )
        return labels

    def estimate(self, run: int) -> Estimate:
        scores, errors = self._scores(slice(run, run + 1))
        labels = self.labels[run]
        total = scores[0, labels, np.arange(len(labels))].sum()
        return Estimate(float(total), float(errors[0, labels].sum()))

    def _scores(self, runs: slice) -> tuple[Floats, Floats]:
        """Runs x K x rows scores, which rise with the distance; and runs x K x 1 error bounds."""
        gram = self.points.gram
        products, lengths = self._products(runs)
        if not self.points.metric.standardizes:
            # The squared distance, less the row's own squared length.
            return lengths - 2 * products, np.full(lengths.shape, 3 * gram.error)
        # Minus the correlation. The shorter a mean is, the less sure is its direction.
        lengths = np.maximum(lengths, gram.error)
        return products / -np.sqrt(lengths * gram.lengths.max()), 16 * gram.error / lengths

    def _products(self, runs: slice) -> tuple[Floats, Floats]:
        """Each centroid's product with each row, and with itself."""
        gram = self.points.gram
        if self._start_rows is not None:
            return gram.matrix[self._start_rows], gram.lengths[self._start_rows, None]
        sizes = np.maximum(self.sums.sizes[runs], 1)[:, :, None]
        products = self.sums.values[runs] / sizes + self.summed_rows.centre
        is_member = self.labels[runs, None, :] == np.arange(self.k)[:, None]
        lengths = (products * is_member).sum(axis=2, keepdims=True) / sizes
        if (has_given := self.has_given[runs]).any():
            given = gram.products_of(self.given[runs][has_given])
            products[has_given], lengths[has_given, 0] = given
        return products, lengths

    def _settle_exactly(self, close: CloseCalls) -> Ints:
        """One run at a time, so that only K centroids of the full width are ever held."""
        points, winners = self.points, np.empty(len(close.rows), np.intp)
        for run in np.unique(close.runs):
            calls = close.runs == run
            own = CloseCalls(close.runs[calls] * 0, close.rows[calls], close.contenders[calls])
            labels = np.flatnonzero(own.contenders.any(axis=0))
            centres = np.zeros((self.k, points.coordinates.shape[1]))
            centres[labels] = self.exact_centres(run * self.k + labels)
            tied = nearest_contenders(points.metric, points.coordinates, centres, own)
            winners[calls] = tied.argmax(axis=1)
        return winners
