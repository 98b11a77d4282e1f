"""Proteins that a whole group lacks. There they are too low to be seen, and not just unknown."""

from __future__ import annotations

import numpy as np

from kmeans.analysis.preparation.samples import group_labels, members_of_groups
from kmeans.formats.tables.table import Table
from kmeans.provided.arrays import Bools, Floats

DETECTION_QUANTILE = 0.01  # of a sample's values: the MinDet method of Lazar et al. 2016


def absent_cells(table: Table, group: str, by: str | None) -> Bools:
    """The cells that are missing because they are low.

    They belong to a gene that one group has in every replicate and another in none, and to any
    group that lacks it in most replicates.
    """
    is_missing = np.isnan(table.values)
    mostly_missing = np.zeros_like(is_missing)
    is_lacking, is_complete = np.zeros((2, len(is_missing)), bool)
    for columns in members_of_groups(group_labels(table, group, by)):
        if len(columns) > 1:
            share = is_missing[:, columns].mean(axis=1)
            mostly_missing[:, columns] = share[:, None] > 0.5
            is_lacking |= share == 1
            is_complete |= share == 0
    return is_missing & mostly_missing & (is_lacking & is_complete)[:, None]


def detection_limits(values: Floats) -> Floats:
    """For each sample, about the least that it can measure."""
    return np.asarray(np.nanquantile(values, DETECTION_QUANTILE, axis=0))
