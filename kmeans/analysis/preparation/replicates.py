"""Copies and lanes are not replicates: find them before a test, and combine them."""

from __future__ import annotations

from functools import partial
from itertools import product

import numpy as np

from kmeans.analysis.preparation import samples
from kmeans.analysis.preparation.moments import row_means
from kmeans.formats.tables.conversion import TableLike, as_table
from kmeans.formats.tables.table import Table
from kmeans.provided.arrays import Floats, Ints
from kmeans.provided.errors import InputError
from kmeans.provided.rows import unique_names

# Variance over that of counting alone (Poisson). Lanes of one library give about 1 (Marioni et al.
# 2008), and the replicates of the five real studies in the tests from 3.4 to 19.
MAX_TECHNICAL_VARIANCE = 2
MIN_MEAN_COUNT, MIN_GENES = 20, 20  # under these, biological noise hides behind that of counting


def combine(table: TableLike, column: str, *groups: str | None, add: bool = True) -> Table:
    """Make one sample of those that share `column`, such as the lanes of one library.

    Args:
        table: An annotated table.
        column: The annotation that names the real samples.
        groups: Annotations whose levels stay apart, should mouse 1 occur in several.
        add: Whether to add the values up, as suits counts, or else to average them.
    """
    table = as_table(table)
    labels = samples.group_labels(table, *groups, column)
    names = samples.group_names(table, column)
    if len(set(names)) <= labels.max():  # its levels recur, so they do not name samples alone
        others = samples.unused_factors(table, *groups, column)
        if others and not (
            add and _variance_over_poisson(table.values, labels) <= MAX_TECHNICAL_VARIANCE
        ):
            raise InputError(
                f"samples of the same {column} also differ in {others[0]}, so they may not be one; "
                "give that as `by`, or `combine` a column that names each real sample"
            )
        names = samples.group_names(table, *groups, column)
    members = samples.members_of_groups(labels)
    merge = partial(np.sum, axis=1) if add else row_means
    return samples.merged(
        table,
        members,
        f"Samples of the same {column} were {'added up' if add else 'averaged'}.",
        values=np.column_stack([merge(table.values[:, columns]) for columns in members]),
        conditions=unique_names([names[columns[0]] for columns in members]),
    )


def check_no_copies(table: Table) -> None:
    """Refuse identical columns, whose agreement a test would take for a lack of noise."""
    if len(table.names) < MIN_GENES:  # so few counts can be equal by chance
        return
    first_with: dict[bytes, str] = {}
    for name, values in zip(unique_names(table.conditions), table.values.T):
        first = first_with.setdefault(values.tobytes(), name)
        if first != name and not np.isnan(values).all():
            raise InputError(
                f"samples {first} and {name} of {table.source} have identical values, and a copy "
                "is no replicate; fix the table, or leave one out with `drop_conditions`"
            )


def check_no_lanes(counts: Table, group: str, by: str | None) -> None:
    """Refuse an annotation whose members differ by little more than the noise of counting."""
    # Replicates may be numbered within another factor, such as time.
    others = [
        key for key in samples.unused_factors(counts, group, by) if not samples.NUISANCES.match(key)
    ]
    designs = [[group, by, other] for other in [None, *others]]
    for design, key in product(designs, samples.possible_groups(counts)):
        groups = samples.group_labels(counts, *design)
        units = samples.group_labels(counts, *design, key)
        if not groups.max() < units.max() < len(units) - 1:
            continue
        within = _variance_over_poisson(counts.values, units)
        if within > MAX_TECHNICAL_VARIANCE:
            continue
        # Where each group has its own mouse 1, the mice must at least differ more than their lanes.
        is_nested = units.max() == samples.group_labels(counts, key).max()
        if is_nested or _variance_over_poisson(counts.values, groups) > MAX_TECHNICAL_VARIANCE:
            raise InputError(
                f"samples of the same {key} differ by little more than counting noise "
                f"({within:.1f} times its variance), so they are lanes or reruns, and no "
                f'replicates; add them up with `combine="{key}"`'
            )


def _variance_over_poisson(counts: Floats, labels: Ints) -> float:
    """The median gene's chi-square within these sets of samples, over what Poisson noise gives."""
    counts = counts[counts.mean(axis=1) >= MIN_MEAN_COUNT]
    if len(counts) < MIN_GENES:
        return np.inf
    chi_squares = np.zeros(len(counts))
    for columns in samples.members_of_groups(labels):
        observed = counts[:, columns]
        expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / max(observed.sum(), 1)
        chi_squares += (np.square(observed - expected) / np.maximum(expected, 1e-9)).sum(axis=1)
    freedom = len(labels) - (labels.max() + 1)
    poisson_median = freedom * (1 - 2 / (9 * freedom)) ** 3  # Wilson and Hilferty 1931
    return float(np.median(chi_squares) / poisson_median)
