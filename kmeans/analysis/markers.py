"""What clusters of samples mean: their marker genes, and their agreement with known classes."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kmeans.analysis.preparation.linear_models import FDR, design_of, f_test
from kmeans.analysis.preparation.moments import row_means
from kmeans.analysis.validation.agreement import adjusted_rand_index
from kmeans.engine.clustering import Clustering, as_clustering
from kmeans.formats.tables.conversion import TableLike, as_table
from kmeans.provided.errors import InputError, some

MAX_MARKERS = 200


class Marker(NamedTuple):
    gene: str
    row: int  # in the table that was searched
    difference: float  # its mean in the cluster, less that in the other samples
    t: float  # moderated; it only ranks, since the clusters were made from the same values


def marker_genes(result: Clustering, table: TableLike) -> list[list[Marker]]:
    """For each cluster of samples, the genes that are most clearly highest in it, best first.

    Args:
        result: A clustering of samples.
        table: Log values, with a row for each gene and a column for each of those samples.
    """
    result, table = as_clustering(result), as_table(table)
    labels = result.labels
    if len(labels) != len(table.conditions):
        raise InputError(f"{table.source} needs a column for each of the {len(labels)} samples")
    if result.k < 2 or len(labels) < 3:
        return [[] for _ in range(result.k)]
    means = np.column_stack([row_means(table.values[:, labels == n]) for n in range(result.k)])
    highest = np.nan_to_num(means, nan=-np.inf).argmax(axis=1)
    markers: list[list[Marker]] = [[] for _ in range(result.k)]
    for label in np.unique(labels[labels >= 0]).tolist():
        sides = ["in" if each == label else "out" for each in labels]
        test = f_test(
            table, design_of(replace(table, annotations={"side": sides}), "side", None, ())
        )
        differences = means[:, label] - row_means(table.values[:, labels != label])
        rows = np.flatnonzero((highest == label) & (test.fdr <= FDR))
        markers[label] = [
            Marker(table.names[row], row, float(differences[row]), float(test.f[row]) ** 0.5)
            for row in rows[np.argsort(-test.f[rows], kind="stable")][:MAX_MARKERS].tolist()
        ]
    return markers


def class_agreement(result: Clustering, key: str) -> str:
    """How far the clusters of samples follow the annotation `key`, in words."""
    classes = np.array(result.table.row_annotations[key])[result.data.table_rows]
    codes = np.where(classes == "", -1, np.unique(classes, return_inverse=True)[1])
    tallies = [Counter(classes[rows].tolist()).most_common() for rows in result.members]
    contents = "; ".join(
        f"cluster {number} has {some([f'{count} {name}' for name, count in tally], 4)}"
        for number, tally in zip(result.numbers, tallies)
    )
    return (
        f"{sum(tally[0][1] for tally in tallies if tally)} of {len(classes)} samples are in a "
        f"cluster where their {key} is the commonest (adjusted Rand index "
        f"{adjusted_rand_index(result.gene_labels, codes):.2f}): {contents}."
    )
