"""k-means: assign each gene to the nearest centroid, average, and repeat until nothing changes.

>>> kmeans = KMeans.from_array([[0, 0], [0, 1], [5, 5], [5, 6]], names="abcd")
>>> kmeans.perform_clustering(2, "euclidean")[1].print_gene_names()
c
d
>>> kmeans.iterations, kmeans.stop_reason
(3, 'converged')
"""

import random
from collections.abc import Callable, Iterable

from kmeans.cluster import Cluster
from kmeans.gene import Gene
from kmeans.provided.arguments import check_k, metric_name
from kmeans.provided.arrays import ArrayLike
from kmeans.provided.rows import Source, named_rows, read_rows
from kmeans.provided.ties import tie_close_distances

Distance = Callable[[Gene, Gene], float]


def named_distance(metric: str) -> Distance:
    """Return the method of Gene that a metric's name stands for."""
    distances = {"euclidean": Gene.euclidean_distance, "spearman": Gene.spearman_distance}
    return distances[metric_name(metric)]


class KMeans:
    """The genes of one expression table, and their latest clustering."""

    def __init__(self, path: Source) -> None:
        self.genes = [Gene(name, values) for name, values in read_rows(path)]
        self.clusters: list[Cluster] = []
        self.iterations = 0
        self.stop_reason: str | None = None

    @classmethod
    def from_array(cls, values: ArrayLike, names: Iterable[object] | None = None) -> "KMeans":
        """Take the genes from the rows of a genes x conditions array."""
        return cls(named_rows(values, names))

    def perform_clustering(
        self, k: int, metric: str | Distance, init: str = "first", seed: int | None = None
    ) -> list[Cluster]:
        """Split the genes into k clusters. `metric` is a name, or a function of two Genes."""
        distance = metric if callable(metric) else named_distance(metric)

        # 1. Take k genes as centroids.
        clusters = [Cluster(centroid) for centroid in self.starting_centroids(k, init, seed)]

        # 2 to 4. Assign and average, until the clusters are sets that we have seen before.
        history = []
        while clusters not in history:
            history.append(clusters)
            clusters = self.assign_genes(clusters, distance)

        self.clusters = clusters
        self.iterations = len(history)
        self.stop_reason = "converged" if clusters == history[-1] else "cycle"
        return clusters

    def assign_genes(self, clusters: list[Cluster], distance: Distance) -> list[Cluster]:
        """Return new clusters, each with the genes that are nearest to an old one's centroid."""
        centroids = [cluster.centroid() for cluster in clusters]
        new_clusters = [Cluster(centroid) for centroid in centroids]
        for gene in self.genes:
            distances = tie_close_distances([distance(gene, centroid) for centroid in centroids])
            nearest = distances.index(min(distances))  # the first cluster wins a tie
            new_clusters[nearest].add_gene(gene)
        return new_clusters

    def starting_centroids(self, k: int, init: str, seed: int | None) -> list[Gene]:
        """Return the k genes that are the centroids of the first round."""
        check_k(k, len(self.genes))
        if init == "first":
            return self.first_genes(k)
        if init == "random":
            return self.random_genes(k, seed)
        raise ValueError(f"init must be 'first' or 'random', not {init!r}")

    def first_genes(self, k: int) -> list[Gene]:
        """Return the first k genes of the table."""
        return self.genes[:k]

    def random_genes(self, k: int, seed: int | None) -> list[Gene]:
        """Return k different genes at random. The same seed gives the same genes."""
        return random.Random(seed).sample(self.genes, k)

    def __repr__(self) -> str:
        return f"<KMeans of {len(self.genes)} genes, {len(self.clusters)} clusters>"
