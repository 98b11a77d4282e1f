"""Correct versions of the TODOs, for trying one of a student's with the others taken as right.

This file is sent as source to the process that runs the student's code, where `kmeans` is their
kit. It uses only public members, which the kits of all releases have, and is quick enough to remake
a hand-in.
"""

from __future__ import annotations

import math
import random
import sys
from typing import Any

import numpy as np

kit: Any = sys.modules["kmeans"]
# The kit's own rule for distances that differ only by rounding. The first release's has none.
_tie_rule: Any = getattr(sys.modules.get("kmeans.provided.ties"), "tie_close_distances", list)
_TUPLES: dict[int, Any] = {}


def _tuples(gene: Any) -> Any:
    """A gene's values and ranks, as `math.dist` reads them fastest."""
    if id(gene) not in _TUPLES:  # the gene is held too, so that no other can get its id
        _TUPLES[id(gene)] = tuple(gene.values.tolist()), tuple(map(float, gene.ranks)), gene
    return _TUPLES[id(gene)]


class Gene:
    def __eq__(self: Any, other: Any) -> Any:
        return isinstance(other, kit.Gene) and self.name == other.name

    def __hash__(self: Any) -> int:
        return hash(self.name)

    def euclidean_distance(self, other: Any) -> float:
        return math.dist(_tuples(self)[0], _tuples(other)[0])

    def spearman_distance(self, other: Any) -> float:
        mine, theirs = _tuples(self)[1], _tuples(other)[1]
        m = len(mine)
        return 6 * round(math.dist(mine, theirs) ** 2) / (m * (m * m - 1))


class Cluster:
    def __init__(self, centroid: Any = None) -> None:
        self.genes: set[Any] = set()

    def add_gene(self, gene: Any) -> None:
        self.genes.add(gene)

    def __eq__(self, other: Any) -> Any:
        return isinstance(other, kit.Cluster) and self.genes == other.genes

    def print_gene_names(self) -> None:
        sys.stdout.writelines(f"{name}\n" for name in sorted(gene.name for gene in self.genes))

    def mean_values(self) -> Any:
        return np.mean([gene.values for gene in self.genes], axis=0).tolist()


class KMeans:
    genes: list[Any]

    def first_genes(self, k: int) -> list[Any]:
        return self.genes[:k]

    def random_genes(self, k: int, seed: int | None) -> list[Any]:
        return random.Random(seed).sample(self.genes, k)

    def assign_genes(self, clusters: list[Any], distance: Any) -> list[Any]:
        centroids = [cluster.centroid() for cluster in clusters]
        new_clusters = [kit.Cluster(centroid) for centroid in centroids]
        for gene in self.genes:
            distances = _tie_rule([distance(gene, centroid) for centroid in centroids])
            new_clusters[distances.index(min(distances))].add_gene(gene)
        return new_clusters

    def perform_clustering(
        self, k: int, metric: Any, init: str = "first", seed: int | None = None
    ) -> list[Any]:
        distance = metric if callable(metric) else getattr(kit.Gene, f"{metric}_distance")
        starts = {
            "first": lambda: self.first_genes(k),
            "random": lambda: self.random_genes(k, seed),
        }
        self.clusters = [kit.Cluster(centroid) for centroid in starts[init]()]
        history = []
        while self.clusters not in history:
            history.append(self.clusters)
            self.clusters = self.assign_genes(self.clusters, distance)
        self.iterations, self.stop_reason = len(history), "converged"
        return self.clusters
