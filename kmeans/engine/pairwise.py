"""Distances between all pairs of rows: one triangle, in cache-sized tiles of matrix products."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TypeVar

import numpy as np

from kmeans.engine.metrics import Metric, squared_lengths
from kmeans.engine.progress import Progress
from kmeans.engine.rows import typical_row
from kmeans.engine.threads import with_products_in_threads
from kmeans.provided.arrays import Floats, Ints, row_blocks

Result = TypeVar("Result")
MIN_GENES_FOR_THREADS = 2000
STRIP_HEIGHT, TILE_WIDTH = 192, 768
# A product loses digits when two points are far closer to each other than to the centre.
TOO_CLOSE = 1e-4


class Pairs:
    def __init__(self, values: Floats, metric: Metric) -> None:
        self._metric, self._conditions = metric, values.shape[1]
        self._points = metric.transform(values)
        rows = self._points - typical_row(self._points)
        # Tiny values are scaled up, exactly, so that their squares do not vanish.
        largest = float(np.abs(rows).max())
        self._scale = 2.0 ** min(1000, -math.frexp(largest)[1]) if largest < 1e-100 else 1.0
        rows *= self._scale
        ones, lengths = np.ones(len(values)), squared_lengths(rows)
        self._rows = np.column_stack([-2 * rows, lengths, ones])
        self._columns = np.column_stack([rows, ones, lengths])

    def __len__(self) -> int:
        return len(self._rows)

    def strips(self, start: int = 0, stop: int | None = None) -> list[slice]:
        stop = len(self) if stop is None else stop
        return [
            slice(top, min(top + STRIP_HEIGHT, stop)) for top in range(start, stop, STRIP_HEIGHT)
        ]

    def tiles(self, strip: slice) -> Iterator[tuple[slice, Floats]]:
        """The distances from a strip of rows to itself and to all later rows, some at a time."""
        limits = TOO_CLOSE * self._rows[strip, -2]
        for start in range(strip.start, len(self), TILE_WIDTH):
            columns = slice(start, min(start + TILE_WIDTH, len(self)))
            squared = self._rows[strip] @ self._columns[columns].T
            if start == strip.start:
                np.fill_diagonal(squared, np.inf)
            if (squared.min(axis=1) < limits).any():
                rows, partners = np.nonzero(squared < limits[:, None])
                squared[rows, partners] = self._directly(rows + strip.start, partners + start)
            if start == strip.start:
                np.fill_diagonal(squared, 0)
            distances = self._metric.from_squared(squared, self._conditions)
            yield columns, distances if self._scale == 1 else distances / self._scale

    def _directly(self, rows: Ints, partners: Ints) -> Floats:
        squared = np.zeros(len(rows))
        unlike = np.arange(len(rows))
        if len(rows) > 4 * TILE_WIDTH:  # tables of counts have thousands of identical rows
            unlike = np.flatnonzero(self._first_twin[rows] != self._first_twin[partners])
        for block in row_blocks(len(unlike), self._points.shape[1]):
            pairs = unlike[block]
            differences = self._points[rows[pairs]] - self._points[partners[pairs]]
            squared[pairs] = squared_lengths(differences * self._scale)
        return squared

    @cached_property
    def _first_twin(self) -> Ints:
        return first_twins(self._points)


def first_twins(points: Floats) -> Ints:
    """For each row, the first row that is equal to it."""
    first: dict[bytes, int] = {}
    return np.array(
        [first.setdefault(point.tobytes(), row) for row, point in enumerate(points + 0)]
    )


def over_strips(
    work: Callable[[slice], Result], strips: list[slice], progress: Progress
) -> Iterator[Result]:
    """Each strip's result, in order. Our threads share more of the work than BLAS's own can."""
    genes = strips[-1].stop
    results = with_products_in_threads(work, strips, genes >= MIN_GENES_FOR_THREADS)
    for result, strip in zip(results, strips):
        progress(genes**2 - (genes - strip.stop) ** 2, genes**2)
        yield result
