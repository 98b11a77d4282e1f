"""The bridge from the assignment's KMeans to the engine."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from kmeans.cluster import Cluster
from kmeans.engine.class_edits import AS_WRITTEN, are_classes_changed, edited_files
from kmeans.engine.class_rounds import HookedKMeans
from kmeans.engine.clustering import Clustering
from kmeans.engine.dataset import Data, Dataset, load_dataset
from kmeans.engine.find import command_options, find_clusters
from kmeans.engine.metrics import get_metric
from kmeans.engine.runs import RunOptions, Watch
from kmeans.formats.tables.conversion import as_table
from kmeans.formats.tables.table import Table
from kmeans.gene import Gene
from kmeans.k_means import Distance, KMeans
from kmeans.provided.arguments import check_k
from kmeans.provided.arrays import Ints
from kmeans.provided.errors import plural

_STEPS = ("assign_genes", "starting_centroids", "first_genes", "random_genes")


class FastKMeans(KMeans):
    """A KMeans that reads any table, and runs named metrics on the engine.

    It runs its parent's loop instead whenever that could give another answer: for a metric that is
    a function, after a method was overridden or replaced, or after `genes` or a file of the three
    classes was edited.

    Attributes:
        labels: A cluster from 0 for each input row, or -1 for a gene that was not clustered.
        clustering: The latest result, for the functions that judge, draw or save one.
    """

    def __init__(self, path: Data) -> None:
        self.data = load_dataset(path)
        self.clusters, self.iterations, self.stop_reason = [], 0, None
        self.labels: Ints = np.empty(0, np.intp)
        self.clustering: Clustering | None = None

    @classmethod
    def from_array(cls, values: Any, names: Iterable[object] | None = None) -> FastKMeans:
        """Copy a genes x conditions array or DataFrame. Names default to row numbers."""
        table = as_table(values)
        if names is not None:
            table = replace(table, names=Table.from_array(table.values[:, :1], names).names)
        return cls(table)

    @cached_property
    def genes(self) -> list[Gene]:  # type: ignore[override]
        """The genes that can be clustered, in the table's order."""
        return list(self._genes_as_read)

    @cached_property
    def _genes_as_read(self) -> list[Gene]:
        if "k_means.py" in edited_files():  # whose constructor may now choose or change them
            return KMeans(zip(self.data.names, self.data.values)).genes
        return [self.data.gene(row) for row in range(len(self.data))]

    def perform_clustering(
        self,
        k: int,
        metric: str | Distance,
        init: str | None = None,
        seed: int | None = None,
        *,
        centroid: str = "mean",
        watch: Watch | None = None,
    ) -> list[Cluster]:
        """Split the genes into k clusters.

        Args:
            k: The number of clusters.
            metric: A name, or a function of a gene and a centroid.
            init: "first", "random", "plus-plus" or "uniform". The default is "first", but under
                "pearson" and "spearman-avg" the best of 10 "plus-plus" runs with seed 0.
            seed: Repeats a random start.
            centroid: "mean", or "medoid" for each cluster's most central gene.
            watch: Is called after each round, and ends the run by returning a string.
        """
        name = "euclidean" if callable(metric) else metric
        options = command_options(name, init=init, seed=seed, centroid=centroid)
        if callable(metric) or self._is_customized():
            self._run_parents_loop(k, metric, options, watch)
            return self.clusters

        result = find_clusters(self.data, k, metric, **options._asdict(), watch=watch)
        self.clustering, self.labels, self.clusters = result, result.labels, result.clusters
        self.iterations, self.stop_reason = result.iterations or 0, result.stop_reason
        return self.clusters

    def _run_parents_loop(
        self, k: int, metric: str | Distance, options: RunOptions, watch: Watch | None
    ) -> None:
        chosen = get_metric("euclidean" if callable(metric) else metric)
        genes = self.genes
        check_k(k, len(genes))
        data = load_dataset(self._source_of(genes), metric=chosen)
        if chosen.standardizes:  # flat genes are left out, and cells are filled by shape
            row_of = {name: row for row, name in enumerate(data.names)}
            self.genes = [data.gene(row_of[gene.name]) for gene in genes if gene.name in row_of]
        try:
            hooked = HookedKMeans(self, metric, options, watch)
            hooked.run(k)
        finally:
            self.genes = genes

        clusters = self.clusters = hooked.clusters
        self.iterations, self.stop_reason = hooked.iterations, hooked.stop_reason
        label_of = {gene.name: label for label, cluster in enumerate(clusters) for gene in cluster}

        def labels_of(dataset: Dataset) -> Ints:
            return np.array([label_of.get(name, -1) for name in dataset.names], np.intp)

        self.labels = self.data.label_input_rows(labels_of(self.data))
        data = data.without(labels_of(data) < 0, "are in no cluster")
        centroids = {label: cluster.centroid().values for label, cluster in enumerate(clusters)}
        self.clustering = Clustering(
            data, labels_of(data), len(clusters), chosen.name, given_centroids=centroids
        )
        if data.missing is not None:
            self.clusters = self.clustering.clusters  # which draw filled cells as missing

    def _source_of(self, genes: list[Gene]) -> Data:
        """The table that was read, unless some of these genes are new or have other values."""
        if set(map(id, genes)) <= set(map(id, self._genes_as_read)):
            return self.data
        table = Table.from_array([gene.values for gene in genes], [gene.name for gene in genes])
        conditions = self.data.table.conditions
        is_as_wide = len(conditions) == len(table.conditions)
        return replace(table, conditions=conditions) if is_as_wide else table

    def _is_customized(self) -> bool:
        steps = (getattr(getattr(self, name), "__func__", None) for name in _STEPS)
        if any(step is not AS_WRITTEN[KMeans, name] for step, name in zip(steps, _STEPS)):
            return True
        return are_classes_changed() or self._has_edited_genes()

    def _has_edited_genes(self) -> bool:
        if "genes" not in vars(self):
            return False
        genes, as_read = self.genes, self._genes_as_read
        return len(genes) != len(as_read) or not all(map(operator.is_, genes, as_read))

    def __repr__(self) -> str:
        genes, conditions = self.data.values.shape
        shape = f"{plural(genes, 'gene')} x {plural(conditions, 'condition')}"
        return f"<KMeans of {shape}, {plural(len(self.clusters), 'cluster')}>"
