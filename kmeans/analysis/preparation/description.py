"""What is in a table."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kmeans.analysis.preparation.kinds import value_kind
from kmeans.analysis.preparation.moments import row_deviations, row_means
from kmeans.engine.dataset import distinct_genes
from kmeans.engine.metrics import is_flat
from kmeans.formats.tables.conversion import TableLike, as_table
from kmeans.provided.arrays import Floats, row_blocks


class ConditionSummary(NamedTuple):
    """Over the values present; NaN where there are too few."""

    name: str
    present: int
    mean: float
    sd: float
    min: float
    q1: float
    median: float
    q3: float
    max: float


class Description(NamedTuple):
    format: str
    genes: int  # a row that repeats another's name and values counts once
    conditions: int
    missing: int  # cells
    repeated_rows: int
    repeated_names: int  # rows that repeat a name with other values
    flat_genes: int
    by_condition: list[ConditionSummary]
    values: str  # their kind, as `value_kind` gives it


def describe(table: TableLike) -> Description:
    """Count a table's genes, gaps and repeats, and sum up each condition."""
    table = as_table(table)
    values = distinct_genes(table).values
    summaries = [
        summary
        for block in row_blocks(*values.T.shape)
        for summary in _summaries(table.conditions[block], values.T[block])
    ]
    return Description(
        table.format,
        genes=len(values),
        conditions=len(table.conditions),
        missing=values.size - sum(summary.present for summary in summaries),
        repeated_rows=len(table.names) - len(values),
        repeated_names=len(values) - len(set(table.names)),
        flat_genes=int(is_flat(values).sum()),
        by_condition=summaries,
        values=value_kind(table),
    )


def _summaries(names: Sequence[str], conditions: Floats) -> Iterator[ConditionSummary]:
    ascending = np.sort(np.ascontiguousarray(conditions), axis=1)  # NaN goes last
    counts = np.count_nonzero(~np.isnan(ascending), axis=1)
    places = np.maximum(counts - 1, 0)[:, None] * np.linspace(0, 1, 5)
    below = np.take_along_axis(ascending, np.floor(places).astype(np.intp), axis=1)
    above = np.take_along_axis(ascending, np.ceil(places).astype(np.intp), axis=1)
    quartiles = below + (above - below) * (places % 1)
    numbers = np.column_stack([row_means(ascending), row_deviations(ascending), quartiles])
    for name, count, row in zip(names, counts.tolist(), numbers.tolist()):
        yield ConditionSummary(name, count, *row)
