"""Keep the genes that the user chose."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from kmeans.analysis.false_discovery import adjust_p
from kmeans.analysis.preparation.linear_models import FDR
from kmeans.analysis.preparation.steps import keep_genes
from kmeans.formats.gene_choices import read_gene_choice
from kmeans.formats.tables.conversion import TableLike, as_table
from kmeans.formats.tables.table import Table
from kmeans.provided.errors import InputError, some

_SUFFIX = re.compile(
    r"^(ens[a-z]*\d+)\.\d+|#\d+$"
)  # an Ensembl version, or a repeated name's number


def keep_listed(table: TableLike, genes: Any, fdr: float = FDR) -> Table:
    """Keep the genes of a list, matched by id or by symbol, in any letter case.

    Args:
        table: Any table.
        genes: Names, or a file of them; or a result table of DESeq2, edgeR or limma, as a file or
            a DataFrame.
        fdr: Of a result table, only the genes with an adjusted p-value up to this are taken.
    """
    table, choice = as_table(table), read_gene_choice(genes)
    rows_of = _rows_by_name(table)
    names = _column_of_names(choice.columns, rows_of)
    if rows_of.keys().isdisjoint(map(_key, names)):
        raise InputError(
            f"no gene of {choice.source} ({some(names)}) is among those of {table.source} "
            f"({some(table.names)}); list the genes by the same kind of name"
        )
    which = f"those in {choice.source}"
    if choice.p is not None:
        rates = np.array(choice.p) if choice.is_adjusted else adjust_p(np.array(choice.p))
        names = list(compress(names, rates <= fdr))
        which += f" at a false discovery rate of {fdr:g}"
    rows = sorted({row for name in names for row in rows_of.get(_key(name), ())})
    if not rows:
        raise InputError(f"no gene of {choice.source} in the table is significant; raise `fdr`")
    if absent := [name for name in dict.fromkeys(names) if name and _key(name) not in rows_of]:
        note = f"listed names that are absent or were filtered out: {len(absent)} ({some(absent)})"
        table = replace(table, notes=[*table.notes, note])
    return keep_genes(table, np.array(rows, np.intp), which)


def _rows_by_name(table: Table) -> dict[str, list[int]]:
    """By id, and by each symbol that is not also an id."""
    rows_of: dict[str, list[int]] = {}
    for row, name in enumerate(table.names):
        rows_of.setdefault(_key(name), []).append(row)
    ids = set(rows_of)
    for row, symbol in enumerate(table.descriptions or ()):
        if symbol and _key(symbol) not in ids:
            rows_of.setdefault(_key(symbol), []).append(row)
    return rows_of


def _column_of_names(columns: list[list[str]], rows_of: dict[str, list[int]]) -> list[str]:
    """The column that has most of the table's names. R's row numbers could pass for gene ids."""

    def matches(column: list[str]) -> int:
        return len(rows_of.keys() & set(map(_key, column[:2000])))

    counting = (["0", "1", "2"], ["1", "2", "3"])
    others = [each for each in columns if each[:3] not in counting and each[1:4] not in counting]
    return max(others or columns, key=matches)


def _key(name: str) -> str:
    return _SUFFIX.sub(r"\1", name.casefold())
