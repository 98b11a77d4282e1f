"""Carry a clustering to new genes: labels to centroids, and centroids to labels."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from kmeans.engine.dataset import Data, Dataset
from kmeans.engine.labels import match_labels
from kmeans.engine.lloyd import nearest_contenders
from kmeans.engine.metrics import Metric, get_metric, is_flat
from kmeans.engine.nearest import CloseCalls, NearestSearch
from kmeans.engine.points import Points
from kmeans.engine.rows import members_of
from kmeans.formats.tables.conversion import as_table
from kmeans.formats.tables.table import RowNumbers, Table, first_places
from kmeans.provided.arrays import Floats, Ints, as_matrix, max_abs
from kmeans.provided.errors import InputError, plural, some
from kmeans.provided.rows import unique_names


def centroids(values: Data, labels: Any, metric: str | Metric = "euclidean") -> Floats:
    """K x conditions: row j is the mean of the rows labelled j, or NaN if there are none.

    Args:
        values: Any table, with a row for each gene.
        labels: A number from 0 for each row, or -1 to leave it out. A Series is matched by name,
            as in `Clustering.from_labels`.
        metric: Under "pearson" and "spearman-avg" the means are of standardised profiles.

    >>> centroids([[0, 0], [2, 4], [9, 9]], [0, 0, 1]).tolist()
    [[1.0, 2.0], [9.0, 9.0]]
    """
    table = as_table(values)
    rows = np.arange(len(table.values))
    if hasattr(labels, "keys"):
        data = Dataset(table, table.names, table.values, rows, table.for_input_rows(rows))
        labels = match_labels(data, labels).labels
    numbers = np.asarray(labels)
    if table.row_of_input is not None and numbers.shape == table.row_of_input.shape:
        numbers = numbers[first_places(table.row_of_input)]
    if numbers.shape != rows.shape:
        raise InputError(f"need a label a row, but there are {len(rows)} rows and {numbers.shape}")
    if numbers.dtype.kind not in "iu" or numbers.min() < -1 or numbers.max() < 0:
        raise InputError("labels must be whole numbers from 0, or -1 for a row to leave out")
    points = Points(as_matrix(table.values[numbers >= 0], "the labelled values"), metric)
    return points.centroids(numbers[numbers >= 0].astype(np.intp), int(numbers.max()) + 1)


def assign(values: Data, centroids: Data, metric: str | Metric = "euclidean") -> Ints:
    """For each row, the number from 0 of its nearest centroid: the lowest on a tie.

    Args:
        values: Any table, with a row for each gene. A flat gene gets -1 under "pearson" and
            "spearman-avg". One with missing cells is compared on the conditions that it has, or
            gets -1 if it lacks over half.
        centroids: Any table, with a row for each cluster. A row of NaN is never chosen. Where both
            tables name their conditions, they are matched by name.
        metric: The name of a metric.

    >>> assign([[0, 1], [8, 8]], [[1, 2], [9, 9]], "euclidean").tolist()
    [0, 1]
    """
    table, means, chosen = as_table(values), as_table(centroids), get_metric(metric)
    matrix = in_condition_order(table, means.conditions)
    chosen.check(matrix.shape[1])
    real = np.flatnonzero(~np.isnan(means.values).all(axis=1))
    usable = as_matrix(means.values[real], "centroids")
    present = ~np.isnan(matrix)
    if present.all():
        labels = real[nearest_centroids(Points(matrix, chosen), usable)]
    else:
        labels = np.full(len(matrix), -1)
        patterns, pattern_of = np.unique(present, axis=0, return_inverse=True)
        for has, rows in zip(patterns, members_of(pattern_of.ravel(), len(patterns))):
            if has.sum() >= max(len(has) / 2, chosen.min_conditions):
                points = Points(matrix[np.ix_(rows, has)], chosen)
                labels[rows] = real[nearest_centroids(points, usable[:, has])]
    if chosen.standardizes:
        labels[is_flat(matrix)] = -1
    return table.for_input_rows(labels)


def nearest_centroids(points: Points, centroids: Floats) -> Ints:
    """`assign` for points and centroids that are known to be complete."""
    centres = points.metric.transform(centroids)
    largest = max(max_abs(points.coordinates), max_abs(centres))
    labels, close_calls = NearestSearch(points.coordinates, largest).search(centres, len(centres))
    if close_calls:
        close = CloseCalls.joined(close_calls)
        tied = nearest_contenders(points.metric, points.coordinates, centres, close)
        labels[0, close.rows] = tied.argmax(axis=1)
    return labels.ravel().astype(np.intp)


def in_condition_order(table: Table, conditions: Sequence[str]) -> Floats:
    """The table's values under these conditions: by name if both have names, or else by place."""
    ours, theirs = list(table.conditions), list(conditions)
    unnamed = [list(RowNumbers(len(n), first)) == n for n in (ours, theirs) for first in (0, 1)]
    if ours == theirs or (any(unnamed) and sorted(ours) != sorted(theirs)):
        if len(ours) != len(theirs):
            raise InputError(
                "the genes and the centroids need the same conditions, "
                f"but have {len(ours)} and {len(theirs)}"
            )
        return table.values
    place = {name: column for column, name in enumerate(unique_names(ours))}
    if absent := [name for name in unique_names(theirs) if name not in place]:
        raise InputError(
            f"{table.source} lacks {plural(len(absent), 'condition')} of the centroids "
            f"({some(absent)}); rename its columns, or pass an array to match them by place"
        )
    return table.values.take([place[name] for name in unique_names(theirs)], axis=1)
