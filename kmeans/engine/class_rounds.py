"""The engine's options on the classes' own loop, for a metric function or a changed KMeans."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np

from kmeans.cluster import Cluster
from kmeans.engine.class_edits import warn_of_unused_edits
from kmeans.engine.means import centroid_of
from kmeans.engine.metrics import get_metric
from kmeans.engine.points import Points
from kmeans.engine.runs import Round, RunOptions, Watch, best_run
from kmeans.engine.starts import choose_starts, plus_plus
from kmeans.gene import Gene
from kmeans.k_means import Distance, KMeans, named_distance
from kmeans.provided.arguments import check_k
from kmeans.provided.arrays import Floats, Ints
from kmeans.provided.ties import tie_close_distances


class FixedCentroidCluster(Cluster):
    """A cluster that a medoid or a mean shape stands for."""

    def __init__(self, genes: Iterable[Gene], centroid: Floats) -> None:
        self.genes, self._fixed = set(genes), Gene("centroid", centroid)

    def centroid(self) -> Gene:
        return self._fixed


class _Stopped(Exception):
    """Leaves the loop when a watch asks for that."""


class HookedKMeans(KMeans):
    """Runs `KMeans.perform_clustering`, and hands each of its steps to `owner`."""

    def __init__(
        self, owner: KMeans, metric: str | Distance, options: RunOptions, watch: Watch | None
    ) -> None:
        self._owner, self._options, self._watch = owner, options, watch
        self._is_function = callable(metric)
        self._metric = get_metric("euclidean" if callable(metric) else metric)
        if callable(metric):
            self._distance = metric
        else:
            self._distance = self._between if self._metric.standardizes else named_distance(metric)
        self.genes, self.iterations = list(owner.genes), 0

    def run(self, k: int) -> None:
        """Set `clusters`, `iterations` and `stop_reason`."""
        self._labels: Ints = np.full(len(self.genes), -1)
        try:
            self.perform_clustering(k, self._distance, self._options.init, self._options.seed)
        except _Stopped as stop:
            self.stop_reason = stop.args[0]

    def starting_centroids(self, k: int, init: str, seed: int | None) -> list[Gene]:
        if init in ("first", "random"):
            starts = self._owner.starting_centroids(k, init, seed)
            if self._metric.standardizes:
                profiles = self._metric.profiles(np.array([gene.values for gene in starts]))
                starts = [Gene("centroid", profile) for profile in profiles]
        else:
            warn_of_unused_edits()
            check_k(k, len(self.genes))
            points = Points(np.array([gene.values for gene in self.genes]), self._metric)
            if self._options.restarts > 1:
                seed = best_run(points, k, self._options).seed
            if init == "plus-plus" and self._is_function:
                starts = [
                    self.genes[row] for row in plus_plus(len(points), k, self._costs, [seed])[0]
                ]
            else:
                starts = [
                    Gene("centroid", v) for v in choose_starts(points, k, init, [seed]).centroids[0]
                ]
        self._starts = np.array([gene.values for gene in starts])
        return starts

    def assign_genes(self, clusters: list[Cluster], distance: Distance) -> list[Cluster]:
        self.clusters = self._owner.assign_genes(clusters, distance)
        self.iterations += 1
        if self._options.centroid == "medoid" or self._metric.standardizes:
            self.clusters = list(map(self._with_centroid, self.clusters, clusters))
        answer = self._watch(self._latest_round()) if self._watch else None
        if isinstance(answer, str) and answer and self.clusters != clusters:
            raise _Stopped(answer)
        return self.clusters

    def _with_centroid(self, cluster: Cluster, before: Cluster) -> Cluster:
        members = [gene for gene in self.genes if gene in cluster]
        if not members:
            return Cluster(before.centroid())
        profiles = self._metric.profiles(np.array([gene.values for gene in members]))
        if self._options.centroid == "mean":
            return FixedCentroidCluster(members, centroid_of(profiles))
        totals = [math.fsum(self._distance(a, b) for a in members if a is not b) for b in members]
        totals = tie_close_distances(totals)
        return FixedCentroidCluster(members, profiles[totals.index(min(totals))])

    def _latest_round(self) -> Round:
        centroids = [cluster.centroid() for cluster in self.clusters]
        label_of = {gene: label for label, cluster in enumerate(self.clusters) for gene in cluster}
        labels = np.array([label_of.get(gene, -1) for gene in self.genes], np.intp)
        moved, self._labels = int(np.count_nonzero(labels != self._labels)), labels.copy()

        def distances() -> Floats:
            return np.array([self._distance(g, centroids[label_of[g]]) for g in self.genes])

        def objective() -> float:
            total = np.sum if self._is_function else self._metric.objective
            return float(total(distances()))

        values = np.array([centroid.values for centroid in centroids])
        return Round(
            self.iterations, labels, moved, self._starts, values.copy, distances, objective
        )

    def _between(self, gene: Gene, centroid: Gene) -> float:
        points = self._metric.transform(np.array([gene.values, centroid.values]))
        return float(self._metric.between(points[:1], points[1:])[0])

    def _costs(self, rows: Ints) -> Floats:
        return np.square([[self._distance(g, self.genes[row]) for g in self.genes] for row in rows])
