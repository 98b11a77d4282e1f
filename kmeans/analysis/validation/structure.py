"""What a table holds: clusters, a continuum, no structure, or too little data to say."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from kmeans.analysis.validation.gaps import separate_groups
from kmeans.analysis.validation.reduction import reduced_rows
from kmeans.engine.metrics import squared_lengths, standardize
from kmeans.engine.points import Points
from kmeans.engine.progress import Progress, silent
from kmeans.engine.rows import random_rows
from kmeans.engine.runs import Run, RunOptions, all_runs, best_of
from kmeans.provided.arrays import Floats, Ints, max_abs
from kmeans.provided.errors import InputError

StructureKind: TypeAlias = Literal["clusters", "continuum", "no structure", "too little data"]
DEFAULT_KS = range(2, 17)
RESTARTS = 10
MAX_ROWS, MAX_CELLS, MIN_SAMPLE = 2500, 1_250_000, 500  # judging repeats a clustering many times
MIN_ROWS_FOR_NO = 30  # with fewer, finding no gap does not show that there is none
MAX_K_FOR_GAPS = 60  # every two clusters may need a test
MIN_ELONGATION = 0.05  # about the mean squared correlation, times the number of conditions


class Structure(NamedTuple):
    kind: StructureKind
    groups: int  # how many have gaps between them; 1 unless there are clusters
    first_k: int  # the least K at which k-means separates those groups
    largest_k: int  # of those tried
    rows: int  # how many were used


class Survey:
    """Repeated k-means at any K, on a table or on a random sample of a large one."""

    def __init__(self, values: Floats, metric: str, seed: int, min_rows: int = 0) -> None:
        self._options = RunOptions("plus-plus", seed, RESTARTS).checked()
        limit = max(min(MAX_ROWS, MAX_CELLS // values.shape[1]), MIN_SAMPLE, min_rows)
        self.rows = random_rows(len(values), limit, seed)
        self.points = Points(values[self.rows], metric)
        self.labelings: dict[int, list[Ints]] = {}  # of all the runs at each K
        self.best: dict[int, Run] = {}
        self._runs: dict[int, tuple[list[Ints], Run]] = {}

    def share_runs_of(self, other: Survey) -> None:
        """If `other` makes the very same runs, make none of them twice."""
        settings = [(each._options, each.points.metric.name) for each in (self, other)]
        if settings[0] == settings[1] and np.array_equal(self.points.values, other.points.values):
            self._runs = other._runs

    def run(self, ks: Iterable[int], progress: Progress = silent) -> None:
        ks = sorted({*ks} - self.best.keys())
        if ks and not 1 <= ks[0] <= ks[-1] <= len(self.rows):
            raise InputError(f"each K must be from 1 to the number of rows, {len(self.rows)}")
        for done, k in enumerate(ks, 1):
            if k not in self._runs:
                runs = list(all_runs(self.points, k, self._options))
                self._runs[k] = [run.labels for run in runs], best_of(runs)
            self.labelings[k], self.best[k] = self._runs[k]
            progress(done, len(ks))

    def groups(self, labels: Ints) -> list[Ints]:
        """The sample's rows, in the groups that have gaps between them."""
        return separate_groups(self._reduced_cloud, labels, self._by_shape)

    def structure(self) -> Structure:
        """Judge by the runs so far: the most groups that they reliably separate."""
        rows, conditions = self.points.values.shape
        ks = [k for k in sorted(self.best) if k <= min(rows // 2, MAX_K_FOR_GAPS)]
        largest = max(ks, default=1)
        if self._by_shape and conditions < 3:  # every profile is "up" or "down"
            return Structure("too little data", 1, 1, largest, rows)
        counts = {k: len(self.groups(self.best[k].labels)) for k in ks}
        for groups in sorted({*counts.values()} - {1}, reverse=True):
            if _is_reliable(groups, counts):
                first_k = min(k for k in ks if counts[k] == groups)
                return Structure("clusters", groups, first_k, largest, rows)
        if rows < MIN_ROWS_FOR_NO:
            return Structure("too little data", 1, 1, largest, rows)
        kind: StructureKind = "continuum" if _varies_together(self._cloud) else "no structure"
        return Structure(kind, 1, 1, largest, rows)

    @property
    def _by_shape(self) -> bool:
        return self.points.metric.name != "euclidean"

    @cached_property
    def _reduced_cloud(self) -> Floats:
        return reduced_rows(self._cloud)

    @cached_property
    def _cloud(self) -> Floats:
        """The points at a scale near 1. Ranks and small counts are blurred, to hide their grid."""
        cloud = self.points.values
        if self.points.metric.name.startswith("spearman"):
            cloud = Points(cloud, "spearman").coordinates
        repeats = len(cloud) - len({row.tobytes() for row in cloud})
        if repeats > len(cloud) / 10 and not (cloud % 1).any():
            cloud = cloud + np.random.default_rng(cloud.shape).normal(0, 0.6, cloud.shape)
        if self._by_shape:
            return standardize(cloud)
        low, high = np.quantile(cloud, [0.1, 0.9], axis=0)
        cloud = np.asarray(cloud - cloud.clip(low, high).mean(axis=0))
        usual = float(np.median(np.abs(cloud).max(axis=1)))
        return cloud / (max(usual, 1e-100 * max_abs(cloud)) or 1)


def is_noise(values: Floats, metric: str) -> bool:
    """Whether the columns vary independently, beyond any pattern that all the rows share."""
    return Survey(values, metric, seed=0).structure().kind == "no structure"


def _is_reliable(groups: int, groups_at_k: dict[int, int]) -> bool:
    """Whether K = `groups` separates that many, or a third of the finer cuts do.

    A gap that only a few of the finer cuts show is the luck of their borders.
    """
    finer = [count for k, count in groups_at_k.items() if k >= groups]
    showing = sum(count >= groups for count in finer)
    return groups_at_k.get(groups) == groups or 3 * showing >= len(finer)


def _varies_together(cloud: Floats) -> bool:
    """Whether the conditions are correlated: John's test of sphericity, on the rows' directions."""
    cloud = cloud[:, np.ptp(cloud, axis=0) > 1e-9]
    rows, dimensions = cloud.shape
    if dimensions < 2:
        return False
    # Centring each row costs a dimension, and by itself correlates the conditions.
    dimensions -= int(cloud.mean(axis=1).std() < 0.01 * cloud.std())
    signs = cloud - np.median(cloud, axis=0)
    spreads = np.quantile(np.abs(signs), 0.9, axis=0)
    signs /= np.where(spreads > 1e-9, spreads, 1)
    signs /= np.sqrt(squared_lengths(signs))[:, None] + 1e-150
    signs -= signs.mean(axis=0)
    gram = signs.T @ signs if rows > signs.shape[1] else signs @ signs.T
    elongation = dimensions * np.square(gram).sum() / np.trace(gram) ** 2 - 1
    return bool(elongation - (dimensions + 1) / (rows - 1) > max(MIN_ELONGATION, 8 / (rows - 1)))
