"""What k-means is run on: the means of replicates if there are enough groups, or the samples."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from kmeans.analysis.preparation.moments import row_means
from kmeans.analysis.preparation.pipeline import Prepared
from kmeans.analysis.preparation.samples import group_labels, members_of_groups, merged
from kmeans.analysis.preparation.time_courses import required_times
from kmeans.analysis.validation.choice_of_k import KChoice, unscored_choice
from kmeans.analysis.validation.cross_validation import has_enough_replicates
from kmeans.analysis.validation.structure import is_noise
from kmeans.engine.clustering import Clustering
from kmeans.engine.dataset import load_dataset
from kmeans.formats.tables.table import Table
from kmeans.provided.arrays import Ints

ON_MEANS = "k-means on the groups' means"


def replicates_of(table: Table, prepared: Prepared) -> Ints | None:
    """Each sample's group from 0, if there are enough. In a rhythm, each cycle is a replicate."""
    groups = group_labels(table, prepared.group, prepared.by)
    if prepared.period is not None:
        phases = required_times(table, prepared.group, "period") % prepared.period
        pairs = np.column_stack([group_labels(table, prepared.by), phases.round(6)])
        groups = np.unique(pairs, axis=0, return_inverse=True)[1].ravel()
    return groups if has_enough_replicates(groups) else None


class Profiles:
    """`data` is what is clustered. Means keep one odd sample from making a cluster of its own.

    Args:
        table: The chosen genes, as they are drawn.
        filled: The same, with low values where a whole group lacks a gene.
        groups: Each sample's group, if they are to be averaged.
        metric, missing: See `find_clusters`.
    """

    def __init__(
        self, table: Table, filled: Table, groups: Ints | None, metric: str, missing: str | None
    ) -> None:
        self._table, self._filled, self._groups, self.metric = table, filled, groups, metric
        if groups is not None and missing in ("drop", "error"):  # which are about single cells
            is_kept = load_dataset(filled, missing).gene_of_row >= 0
            self._filled = replace(filled, values=np.where(is_kept[:, None], filled.values, np.nan))
        self.data = load_dataset(self._means(), missing, metric)

    def _means(self) -> Table:
        table = self._filled
        if self._groups is None:
            return table
        members = members_of_groups(self._groups)
        return merged(
            table,
            members,
            "Replicates were averaged for clustering.",
            values=np.column_stack([row_means(table.values[:, columns]) for columns in members]),
            conditions=[table.conditions[columns[0]] for columns in members],
        )

    def choose_k(self, ks: Iterable[int], seed: int) -> KChoice:
        if self._groups is None:
            return unscored_choice(self.data, self.metric, ks, seed)
        # The few genes that pass a test by chance seem to replicate, so first ask the samples.
        samples = load_dataset(self._filled, metric=self.metric)
        if is_noise(samples.values, self.metric):
            return unscored_choice(samples, self.metric, ks, seed)
        choice = unscored_choice(self.data, self.metric, ks, seed)
        return choice.with_replicates(self._filled.values[self.data.table_rows], self._groups, seed)

    def on_samples(self, run: Clustering) -> Clustering:
        """The same clusters with a column for each sample. Low values count as missing."""
        if self._groups is None and self._filled is self._table:
            return run
        rows = self.data.table_rows
        measured = self._table.values[rows]
        is_missing = np.isnan(measured)
        estimates = self.data.values if self._groups is None else self.data.values[:, self._groups]
        data = replace(
            self.data,
            table=self._table,
            values=np.where(is_missing, estimates, measured),
            missing=is_missing if is_missing.any() else None,
        )
        method = run.method if self._groups is None else ON_MEANS
        return replace(run, data=data, method=method, given_centroids={})
