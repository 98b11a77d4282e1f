"""What is known of every expressed gene, whether or not it was clustered."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from kmeans.analysis.preparation import samples
from kmeans.analysis.preparation.linear_models import rhythms
from kmeans.analysis.preparation.moments import row_deviations, row_means
from kmeans.analysis.preparation.pipeline import Prepared
from kmeans.formats.tables.table import Table
from kmeans.provided.arrays import Floats

Columns = dict[str, Sequence[Any]]


def gene_statistics(prepared: Prepared) -> Columns:
    """By heading, a column with a cell for each gene. `cluster` is still empty."""
    table = prepared.table
    numbers = {"mean": row_means(table.values), "sd": row_deviations(table.values)}
    if prepared.can_test:
        numbers |= _effects(prepared)
        numbers |= dict(zip(["F", "p", "fdr"], prepared.test()))
    return {
        "gene": table.names,
        "symbol": symbols_of(table),
        "cluster": [None] * len(table.names),
        **{heading: column.tolist() for heading, column in numbers.items()},
    }


def _effects(prepared: Prepared) -> dict[str, Floats]:
    table = prepared.with_low_values(prepared.table)
    if prepared.period is not None:
        return rhythms(table, prepared.period, prepared.group)._asdict()
    means = samples.average(table, samples.required(prepared.group, "fdr"), prepared.by).values
    if means.shape[1] == 2:
        return {"difference": means[:, 1] - means[:, 0]}
    return {"difference": np.fmax.reduce(means, axis=1) - np.fmin.reduce(means, axis=1)}


def symbols_of(table: Table) -> list[str]:
    """Where few genes have a second name, the ids are the symbols."""
    symbols = list(table.descriptions or [""] * len(table.names))
    if 2 * sum(map(bool, symbols)) > len(symbols):
        return symbols
    return [symbol or name for symbol, name in zip(symbols, table.names)]
