"""A cluster: a set of genes and their centroid.

>>> cluster = Cluster()
>>> cluster.add_gene(Gene("b", [3, 0]))
>>> cluster.add_gene(Gene("a", [1, 1]))
>>> cluster.centroid()
Gene('centroid', [2, 0.5])
>>> cluster.print_gene_names()
a
b
"""

import math
from collections.abc import Iterator

from kmeans.gene import Gene
from kmeans.provided.errors import plural
from kmeans.provided.heatmap import save_heatmap
from kmeans.provided.ties import tie_close_means


class Cluster:
    """A set of Genes. Two Clusters are equal if they hold the same genes."""

    def __init__(self, centroid: Gene | None = None) -> None:
        """Make an empty cluster, which keeps `centroid` for as long as it has no genes."""
        self._centroid = centroid
        self.genes: set[Gene] = set()

    def add_gene(self, gene: Gene) -> None:
        self.genes.add(gene)

    def mean_values(self) -> list[float]:
        """Return the mean of the genes' values under each condition."""
        rows = [gene.values.tolist() for gene in self.genes]
        return [math.fsum(column) / len(rows) for column in zip(*rows, strict=True)]

    def centroid(self) -> Gene:
        """Return the average gene, or the last centroid if the cluster is empty."""
        if self.genes:
            means = tie_close_means(self.mean_values(), [gene.values for gene in self.genes])
            self._centroid = Gene("centroid", means)
        if self._centroid is None:
            raise ValueError("this cluster has no centroid yet: add a gene first")
        return Gene("centroid", self._centroid.values)

    def print_gene_names(self) -> None:
        """Print the names in sorted order, one per line."""
        for name in sorted(gene.name for gene in self.genes):
            print(name)

    def create_jpg(self, prefix: str, number: int) -> None:
        """Save a heatmap of the genes, sorted by name, as PREFIX_NUMBER.jpg."""
        genes = sorted(self.genes, key=lambda gene: gene.name)
        save_heatmap(f"{prefix}_{number}.jpg", [gene.values for gene in genes])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cluster) and self.genes == other.genes

    def __len__(self) -> int:
        return len(self.genes)

    def __contains__(self, gene: object) -> bool:
        return gene in self.genes

    def __iter__(self) -> Iterator[Gene]:
        return iter(self.genes)

    def __repr__(self) -> str:
        return f"<Cluster of {plural(len(self), 'gene')}>"
