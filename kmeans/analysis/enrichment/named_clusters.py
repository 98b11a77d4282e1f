"""Clusters as lists of gene names, from whatever form a caller has them in."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from kmeans.cluster import Cluster
from kmeans.engine.clustering import Clustering, as_clustering
from kmeans.formats.annotations.gene_lists import read_genes
from kmeans.formats.tables.conversion import as_table
from kmeans.formats.tables.table import Table
from kmeans.gene import Gene
from kmeans.k_means import KMeans
from kmeans.provided.errors import InputError
from kmeans.provided.listing import Listing
from kmeans.provided.rows import unique_names
from kmeans.provided.text import source_name

# A Clustering, a KMeans or its clusters, a listing or its path, lists of names or a dict of them,
# or each gene's label. A table, or a list of names, is one cluster.
ClustersLike: TypeAlias = Any


@dataclass(frozen=True, repr=False)
class NamedClusters:
    listing: Listing
    source: str = "the clusters"  # what messages call them
    symbols: Mapping[str, str] = field(default_factory=dict)  # from the table's own column

    @property
    def clusters(self) -> list[list[str]]:
        return self.listing.clusters

    @cached_property
    def numbers(self) -> Sequence[int]:
        return self.listing.numbers or range(1, len(self.clusters) + 1)

    @cached_property
    def genes(self) -> list[str]:
        """The clustered names, each once."""
        return list(dict.fromkeys(name for names in self.clusters for name in names))

    def title(self, label: int) -> str:
        name = self.listing.names[label] if self.listing.names else ""
        return f"Cluster {self.numbers[label]}" + (f" ({name})" if name else "")


def named_clusters(source: ClustersLike, table: Table | None = None) -> NamedClusters:
    """`table` lends its symbols to clusters that came without one."""
    if table is not None:
        return replace(named_clusters(source), symbols=_table_symbols(table))
    if isinstance(source, NamedClusters):
        return source
    if isinstance(source, Listing):
        return NamedClusters(source)
    if isinstance(source, str | os.PathLike):
        return NamedClusters(read_genes(source), source_name(source))
    if isinstance(source, KMeans) and not hasattr(source, "clustering"):
        return named_clusters(source.clusters)
    if isinstance(source, Clustering | KMeans):
        result = as_clustering(source)
        symbols = _table_symbols(result.data.as_measured()) if result.table.descriptions else {}
        return NamedClusters(result.listing, symbols=symbols)
    return _from_collection(source)


def _from_collection(source: Any) -> NamedClusters:
    """From labels by name, a table, a mapping to lists, a list of lists, or one list."""
    if names := _labelled_names(source):
        genes_only = Table.from_array(np.zeros((len(names), 1)), names)
        return NamedClusters(Clustering.from_labels(genes_only, source).listing)
    if isinstance(source, Table) or getattr(source, "ndim", 1) == 2 or hasattr(source, "obs"):
        table = as_table(source)
        return named_clusters(Listing([unique_names(table.names)]), table)
    if isinstance(source, Mapping):
        return NamedClusters(Listing([*map(_names, source.values())], names=[*map(str, source)]))
    if not hasattr(source, "__iter__"):
        raise InputError(f"{source!r} holds no genes; give a Clustering, or lists of gene names")
    items = list(source)
    is_nested = all(hasattr(item, "__iter__") and not isinstance(item, str) for item in items)
    return NamedClusters(Listing([*map(_names, items)] if is_nested else [_names(items)]))


def background_genes(source: ClustersLike) -> NamedClusters:
    """All of its names as one cluster. Here a path may also be a table's."""
    try:
        given = named_clusters(source)
    except FileNotFoundError:
        raise InputError(f"`background` is '{source}'; give listing, genome or a file") from None
    except InputError:
        if not (isinstance(source, str | os.PathLike) and os.path.isfile(source)):
            raise
        given = named_clusters(as_table(source))
    return replace(given, listing=Listing([[*given.genes, *given.listing.unclustered]]))


def _labelled_names(source: Any) -> list[Any]:
    """The genes, if this gives each gene's cluster, as `to_frame` or a Series of labels does."""
    if "cluster" in getattr(source, "columns", ()):
        return list(source.get("gene", source.index))
    if hasattr(source, "iloc") and source.ndim == 1 and source.index.dtype.kind not in "iu":
        return list(source.index)
    is_labels = isinstance(source, Mapping) and all(map(np.isscalar, source.values()))
    return list(source) if is_labels else []


def _names(genes: Cluster | Sequence[object]) -> list[str]:
    return sorted(gene.name if isinstance(gene, Gene) else str(gene) for gene in genes)


def _table_symbols(table: Table) -> dict[str, str]:
    pairs = zip(unique_names(table.names), table.descriptions or ())
    return {name: symbol for name, symbol in pairs if symbol and symbol != name}
