"""From a table as it was read to genes that can be clustered: each once, named apart, complete."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kmeans.errors import InputError
from kmeans.formats.listing import check_gene_names
from kmeans.formats.reader import read_table
from kmeans.formats.table import RowNumbers, Table
from kmeans.gene import Gene
from kmeans.numeric.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    table: Table
    names: Sequence[str]
    values: Floats  # genes x conditions, with no cell missing
    table_rows: Ints  # for each gene, its row in `table`
    gene_of_row: Ints  # for each row of `table`, its gene, or -1 if it is not clustered
    missing: Bools | None = None  # the cells of `values` that were filled in
    unclustered: Sequence[str] = ()
    notes: Sequence[str] = ()  # what was done to the table, for the summary

    def __len__(self) -> int:
        return len(self.values)

    def gene(self, row: int) -> Gene:
        return Gene(self.names[row], self.values[row])

    def label_input_rows(self, labels: Ints) -> Ints:
        """Turn a label for each gene into a label for each row of the table."""
        return np.append(labels, -1).take(self.gene_of_row)

    def check_k(self, k: int) -> None:
        if isinstance(k, bool) or not isinstance(k, int | np.integer) or not 1 <= k <= len(self):
            raise InputError(
                f"K is {k!r}, but must be a whole number from 1 to {len(self)}, "
                f"the number of genes to cluster in {self.table.source}"
            )


def load_dataset(source: str | os.PathLike[str] | Table | Dataset) -> Dataset:
    if isinstance(source, Dataset):
        return source
    table = source if isinstance(source, Table) else read_table(source)
    rows = np.arange(len(table.values))
    if isinstance(table.names, RowNumbers):
        return Dataset(table, table.names, table.values, rows, rows)
    check_gene_names(table.names, table.source)
    if len(set(table.names)) == len(table.names):
        return Dataset(table, table.names, table.values, rows, rows)

    first_rows = _first_occurrences(table)
    kept = np.flatnonzero(first_rows == rows)
    given = [table.names[row] for row in kept.tolist()]
    names = _named_apart(given)
    repeats = [table.names[row] for row in np.flatnonzero(first_rows != rows).tolist()]
    renamed = [new for new, old in zip(names, given) if new != old]
    notes = [
        f"{what}: {len(which)} ({', '.join(which[:3])}{', ...' * (len(which) > 3)})"
        for what, which in [
            ("repeated rows, counted once", repeats),
            ("repeated names with other values, renamed", renamed),
        ]
        if which
    ]
    values = table.values[kept] if repeats else table.values
    return Dataset(table, names, values, kept, np.searchsorted(kept, first_rows), notes=notes)


def _first_occurrences(table: Table) -> Ints:
    """For each row, the first row with its name and values."""
    first: dict[tuple[str, bytes], int] = {}
    # Adding zero turns -0.0 into 0.0.
    keys = ((name, (values + 0.0).tobytes()) for name, values in zip(table.names, table.values))
    return np.array([first.setdefault(key, row) for row, key in enumerate(keys)], np.intp)


def _named_apart(names: list[str]) -> list[str]:
    """Later uses of a name become NAME#2, NAME#3, passing over names that the table has."""
    taken = set(names)
    last_suffix: dict[str, int] = {}
    result = []
    for name in names:
        suffix = last_suffix.get(name, 0) + 1
        while suffix > 1 and f"{name}#{suffix}" in taken:
            suffix += 1
        last_suffix[name] = suffix
        result.append(name if suffix == 1 else f"{name}#{suffix}")
    return result
