"""From a table as it was read to genes that can be clustered: distinct, and complete."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import TypeAlias

import numpy as np

from kmeans.engine.metrics import Metric, get_metric, is_flat, standardize
from kmeans.formats.tables.conversion import TableLike, as_table
from kmeans.formats.tables.table import RowNumbers, Table, first_places
from kmeans.gene import Gene
from kmeans.provided.arguments import check_k
from kmeans.provided.arrays import Bools, Floats, Ints
from kmeans.provided.errors import InputError, some
from kmeans.provided.listing import check_gene_names
from kmeans.provided.rows import first_occurrences, unique_names

MISSING_RULES = ("fill", "drop", "error")


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """The genes of a table that can be clustered, and what became of its other rows."""

    table: Table
    names: Sequence[str]
    values: Floats  # genes x conditions, with no cell missing
    table_rows: Ints  # for each gene, its row in `table`
    gene_of_row: Ints  # for each row that was given, its gene, or -1 if it is not clustered
    missing: Bools | None = None  # the cells of `values` that were filled in
    unclustered: Sequence[str] = ()
    unclustered_rows: Sequence[int] = ()  # for each of those, its row in `table`
    notes: Sequence[str] = ()  # what was done to the table, for the summary
    missing_rule: str = "fill"
    for_shapes: bool = False  # whether it was loaded for a metric that standardises

    def __len__(self) -> int:
        return len(self.values)

    def gene(self, row: int) -> Gene:
        return Gene(self.names[row], self.values[row])

    @cached_property
    def input_rows(self) -> Ints:
        """For each gene, the first of the given rows that holds it."""
        return (
            self.table_rows if self.table.row_of_input is None else first_places(self.gene_of_row)
        )

    def label_input_rows(self, labels: Ints) -> Ints:
        """Turn a label for each gene into a label for each row that was given."""
        return np.concatenate([labels, [-1]], dtype=np.intp).take(self.gene_of_row)

    def as_measured(self) -> Table:
        """Every gene once under its listed name, with nothing filled in; the unclustered last."""
        if self.names is self.table.names and self.table.row_of_input is None:
            return self.table
        rows = np.concatenate([self.table_rows, np.array(self.unclustered_rows, np.intp)])
        return replace(self.table.with_rows(rows), names=[*self.names, *self.unclustered])

    def without(self, left_out: Bools, reason: str) -> Dataset:
        """With these genes not clustered. `reason` completes "genes that ..." in a note."""
        if not left_out.any():
            return self
        if left_out.all():
            raise InputError(f"{self.table.source}: all genes {reason}, so none can be clustered")
        kept, names = ~left_out, list(compress(self.names, left_out.tolist()))
        return replace(
            self,
            names=list(compress(self.names, kept.tolist())),
            values=self.values[kept],
            table_rows=self.table_rows[kept],
            gene_of_row=self.label_input_rows(np.where(kept, kept.cumsum() - 1, -1)),
            missing=None if self.missing is None else self.missing[kept],
            unclustered=[*self.unclustered, *names],
            unclustered_rows=[*self.unclustered_rows, *self.table_rows[left_out].tolist()],
            notes=[*self.notes, *_note(f"genes that {reason}, not clustered", names)],
        )

    def check_k(self, k: int) -> None:
        check_k(k, len(self), self.table.source)

    def __repr__(self) -> str:
        return f"<Dataset of {len(self)} genes x {self.values.shape[1]} conditions>"


Data: TypeAlias = "TableLike | Dataset"


def load_dataset(
    source: Data, missing: str | None = None, metric: str | Metric | None = None
) -> Dataset:
    """Make a table ready to cluster.

    Args:
        source: A path, Table, array, DataFrame, sparse matrix, AnnData or Dataset.
        missing: What an empty cell leads to: "fill" it from similar genes (the default, unless a
            Dataset has its own rule), "drop" its gene, or an "error".
        metric: The metric that will be used. Under "pearson" and "spearman-avg" flat genes are not
            clustered, and cells are filled from genes of similar shape.
    """
    if missing not in (None, *MISSING_RULES):
        raise InputError(f"`missing` is {missing!r}; use one of {', '.join(MISSING_RULES)}")
    for_shapes = metric is not None and get_metric(metric).standardizes
    if isinstance(source, Dataset):
        missing = missing or source.missing_rule
        for_shapes = for_shapes if metric else source.for_shapes
        if (missing, for_shapes) == (source.missing_rule, source.for_shapes):
            return source
    table = as_table(source)
    if not isinstance(table.names, RowNumbers):
        check_gene_names(table.names, table.source)
    if metric is not None:
        get_metric(metric).check(len(table.conditions))
    data = distinct_genes(table, missing or "fill", for_shapes)
    is_incomplete = math.isnan(table.largest)
    if is_incomplete:
        data = _without_sparse_genes(data)
    if for_shapes:
        data = data.without(is_flat(data.values), "are flat and have no shape")
    return _filled(data) if is_incomplete else data


def distinct_genes(table: Table, missing_rule: str = "fill", for_shapes: bool = False) -> Dataset:
    """Exact repeats merged and other repeats renamed, with missing cells still NaN."""
    rows = np.arange(len(table.values))
    data = Dataset(
        table,
        table.names,
        table.values,
        rows,
        table.for_input_rows(rows),
        missing_rule=missing_rule,
        for_shapes=for_shapes,
    )
    if isinstance(table.names, RowNumbers) or len(set(table.names)) == len(table.names):
        return data
    first_rows = first_occurrences(table.names, table.values)
    kept = np.flatnonzero(first_rows == rows)
    given = [table.names[row] for row in kept.tolist()]
    names = unique_names(given)
    repeats = [table.names[row] for row in np.flatnonzero(first_rows != rows).tolist()]
    renamed = [new for new, old in zip(names, given) if new != old]
    return replace(
        data,
        names=names,
        values=table.values[kept] if repeats else table.values,
        table_rows=kept,
        gene_of_row=table.for_input_rows(np.searchsorted(kept, first_rows)),
        notes=_note("repeated rows, counted once", repeats)
        + _note("repeated names with other values, renamed", renamed),
    )


def _without_sparse_genes(data: Dataset) -> Dataset:
    absent = np.isnan(data.values)
    if data.missing_rule == "error":
        row, column = np.unravel_index(absent.argmax(), absent.shape)
        raise InputError(
            f"{data.table.locate(int(data.table_rows[row]), int(column))}: the value is missing, "
            f'the first of {absent.sum()}; supply them, or use `missing="fill"` or `missing="drop"`'
        )
    measured = ~absent.all(axis=0)
    lacking = (
        np.count_nonzero(absent[:, measured], axis=1) if measured.any() else np.ones(len(data))
    )
    if data.missing_rule == "drop":
        return data.without(lacking > 0, "lack a value")
    return data.without(2 * lacking > np.count_nonzero(measured), "lack over half their values")


def _filled(data: Dataset) -> Dataset:
    from kmeans.engine.imputation import NEIGHBOURS, fill_missing

    table, values = data.table, data.values
    measured: Bools = np.asarray(~np.isnan(values).all(axis=0))
    notes = _note("conditions without values, set aside", [*compress(table.conditions, ~measured)])
    if notes:
        table, values = table.with_conditions(measured), values.compress(measured, axis=1)
    absent = np.isnan(values)
    if not absent.any():
        return replace(data, table=table, values=values, notes=[*data.notes, *notes])
    if data.for_shapes:  # neighbours must not depend on a gene's level or amplitude
        scores = standardize(values)
        level = np.nanmean(values, axis=1, keepdims=True)
        height = np.nanmax(values, axis=1, keepdims=True) - level
        unit = height / np.nanmax(scores, axis=1, keepdims=True)
        values = np.where(absent, level + unit * fill_missing(scores), values)
    else:
        values = fill_missing(values)
    notes.append(f"missing cells filled from the {NEIGHBOURS} nearest genes: {absent.sum()}")
    return replace(data, table=table, values=values, missing=absent, notes=[*data.notes, *notes])


def _note(what: str, names: Sequence[str]) -> list[str]:
    return [f"{what}: {len(names)} ({some(names)})"] if names else []
