"""Samples in order of time: their times, and the genes that change smoothly along them."""

from __future__ import annotations

import numpy as np

from kmeans.analysis.preparation.levels import times_in
from kmeans.analysis.preparation.moments import row_means, unit_scaled
from kmeans.analysis.preparation.samples import group_labels, group_names, members_of_groups
from kmeans.analysis.preparation.steps import check_count, keep_genes
from kmeans.formats.tables.conversion import TableLike, as_table
from kmeans.formats.tables.sample_labels import sample_labels
from kmeans.formats.tables.table import RowNumbers, Table
from kmeans.provided.arrays import Floats, Ints
from kmeans.provided.errors import InputError, some

MIN_TIMES = 6  # with fewer, one changed sample may well be the response itself


def sample_times(table: Table, group: str | None = None) -> Floats | None:
    """Each sample's time, from the annotation `group` or else its name; None if they are no times.

    Columns that are merely numbered from 1 may be in any order.
    """
    if group:
        return times_in(group_names(table, group))
    labels = sample_labels(table)
    return None if labels == list(RowNumbers(len(labels), first=1)) else times_in(labels)


def required_times(table: Table, group: str | None, purpose: str) -> Floats:
    times = sample_times(table, group)
    if times is None:
        labels = group_names(table, group) if group else sample_labels(table)
        raise InputError(
            f"`{purpose}` needs each sample's time, such as 18, ZT6 or 2h, and not {some(labels)}; "
            "give `samples`, and their column of times as `group`"
        )
    return times


def time_series(table: Table, group: str | None, by: str | None) -> list[Ints]:
    """For each level of `by`, its columns in order of time; none unless each is a long series.

    A series has no replicates: every time occurs in it once.
    """
    times = sample_times(table, group)
    if times is None:
        return []
    series = [np.array(columns) for columns in members_of_groups(group_labels(table, by))]
    if any(len(set(times[columns])) < max(len(columns), MIN_TIMES) for columns in series):
        return []
    return [columns[np.argsort(times[columns])] for columns in series]


def smoothest(
    table: TableLike, count: int, group: str | None = None, by: str | None = None
) -> Table:
    """Keep the `count` genes whose neighbouring times covary most (the lag-one autocovariance).

    Like the variance, that is large for a large change. But noise, and a spike in one sample, add
    nothing to it.

    Args:
        table: Log values, with one sample at each time.
        count: How many to keep.
        group: The annotation that has the times, if the columns are not named by them.
        by: A second annotation, each of whose levels is a series.
    """
    table = as_table(table)
    if not (series := time_series(table, group, by)):
        raise InputError(f"{table.source} is no series of {MIN_TIMES} or more single times")
    values = unit_scaled(table.values)
    centred = values - row_means(values)[:, None]
    earlier = np.concatenate([columns[:-1] for columns in series])
    later = np.concatenate([columns[1:] for columns in series])
    covariances = row_means(centred[:, earlier] * centred[:, later])
    ranking = np.argsort(-covariances, kind="stable")
    which = "those that change most smoothly, by the covariance of neighbouring times"
    return keep_genes(table, np.sort(ranking[: check_count(count)]), which)
