"""Rows that are not genes, and long tables, which have a row for each measurement."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Set
from dataclasses import replace

import numpy as np

from kmeans.formats.tables import headings
from kmeans.formats.tables.derived import is_sum_or_mean
from kmeans.formats.tables.producers import DECOY_PREFIXES
from kmeans.formats.tables.table import Table
from kmeans.formats.warning import warn
from kmeans.provided.arrays import Bools, Ints
from kmeans.provided.errors import InputError, some

MAX_CELLS_PER_MEASUREMENT = 5  # a table that would have more gaps when made wide is not long
MAX_TOTALS = 10


def without_summaries(table: Table) -> Table:
    """Without a counter's rows for the reads of no gene, or a spreadsheet's totals and means."""
    if not all(table.names):
        table = _with_every_name(table)
    is_summary = _named(table, headings.SUMMARY_ROWS | {"EWEIGHT", "EORDER"})
    genes = ~_named(table, headings.TOTAL_ROWS)
    is_total = np.zeros(len(genes), bool)
    for row in np.flatnonzero(~genes).tolist()[:MAX_TOTALS]:
        is_total[row] = any(
            is_sum_or_mean(table.values[row], table.values[rows].T)
            for rows in (genes, genes & ~is_summary)
        )
    return _without(table, is_summary | is_total, "summary rows")


def _named(table: Table, names: Set[str]) -> Bools:
    if names.isdisjoint(table.names):
        return np.zeros(len(table.names), bool)
    return np.array([name in names for name in table.names])


def as_proteins(table: Table, flags: list[list[str]]) -> Table:
    """By mass spectrometry's conventions: 0 means not measured, and "+" flags a false protein."""
    rows = zip(table.names, *flags)
    unwanted = [name.startswith(DECOY_PREFIXES) or "+" in marks for name, *marks in rows]
    table = _without(table, np.array(unwanted), "decoys and contaminants")
    zeros = table.values == 0
    are_counts = headings.has_part(table.conditions[0], {"spectralcount", "mscount", "peptides"})
    if are_counts or not zeros.any() or (table.values < 0).any():
        return table
    notes = [*table.notes, f"zeros taken as not measured: {zeros.sum()}"]
    return replace(table, values=np.where(zeros, np.nan, table.values), notes=notes)


def widened(table: Table, fields: Mapping[str, Sequence[str]]) -> Table | None:
    """A long table with a column for each sample, or None if the table is not long.

    Args:
        table: A row for each measurement, and one condition.
        fields: The other columns, some of which may say which sample was measured.
    """
    genes, gene_rows = _codes(table.names)
    max_samples = MAX_CELLS_PER_MEASUREMENT * len(genes) // len(gene_rows)
    codes = {key: _codes(cells)[0] for key, cells in fields.items()}
    keys = [k for k, c in codes.items() if c.max() < max_samples and any(c != c[gene_rows][genes])]
    if not keys or len(genes) < 1.3 * len(gene_rows):
        return None
    naming, labels = _sample_labels(table, genes, {key: fields[key] for key in keys})
    samples, sample_rows = _codes(labels)
    if len(sample_rows) > max_samples:
        return None
    values = np.full((len(gene_rows), len(sample_rows)), np.nan)
    values[genes, samples] = table.values[:, 0]
    kept = [k for k in keys if [k] != naming and all(codes[k] == codes[k][sample_rows][samples])]
    return replace(
        table.with_rows(gene_rows),
        values=values,
        conditions=[labels[row] for row in sample_rows],
        annotations={key: [fields[key][row] for row in sample_rows] for key in kept},
        format="long table",
        notes=[*table.notes, f"values from {table.conditions[0]}, samples from {some(naming)}"],
        origin=None,
    )


def _sample_labels(
    table: Table, genes: Ints, fields: Mapping[str, Sequence[str]]
) -> tuple[list[str], list[str]]:
    """The columns that tell a gene's rows apart, and each row's label: one if enough, or all."""
    for naming in [*([key] for key in fields), list(fields)]:
        labels = list(map(" ".join, zip(*(fields[key] for key in naming))))
        cells = genes * len(labels) + _codes(labels)[0]
        _, firsts, uses = np.unique(cells, return_index=True, return_counts=True)
        if uses.max() == 1:
            return naming, labels
    row = firsts[uses.argmax()]
    raise InputError(
        f"{table.source} has a row for each measurement, but {uses.max()} for gene "
        f"{table.names[row]} in {labels[row]}; add a column that tells them apart"
    )


def _codes(cells: Sequence[str]) -> tuple[Ints, Ints]:
    """A number for each cell, by the order in which the texts appear; and where each first does."""
    numbers: dict[str, int] = {}
    codes = np.array([numbers.setdefault(cell, len(numbers)) for cell in cells])
    return codes, np.unique(codes, return_index=True)[1]


def _without(table: Table, unwanted: Bools, what: str) -> Table:
    if not unwanted.any():
        return table
    if unwanted.all():
        raise InputError(f"{table.source} has only {what}; add a line for each gene")
    names = [table.names[row] for row in np.flatnonzero(unwanted).tolist()]
    note = f"{what}, set aside: {len(names)} ({some(names, 5)})"
    warn(f"{table.source}: {note}")
    return replace(table.with_rows(~unwanted), notes=[*table.notes, note])


def _with_every_name(table: Table) -> Table:
    is_blank = np.array([not name for name in table.names]) & np.isnan(table.values).all(axis=1)
    table = table if is_blank.all() else table.with_rows(~is_blank)
    if all(table.names):
        return table
    note = f"genes without a name, called unnamed_N by their row: {table.names.count('')}"
    names = [name or f"unnamed_{row}" for row, name in enumerate(table.names, 1)]
    return replace(table, names=names, notes=[*table.notes, note])
