"""Gene symbols for a table's ids, from a platform's annotation file or any table of the two."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import zip_longest

from kmeans.formats.outputs import PathName
from kmeans.formats.tables import headings
from kmeans.formats.tables.conversion import TableLike, as_table
from kmeans.formats.tables.files import read_cells
from kmeans.formats.tables.table import Table
from kmeans.provided.errors import InputError, some
from kmeans.provided.text import source_name


def with_symbols(table: TableLike, symbols: PathName) -> Table:
    """The table with each gene's symbol as its common name, by which it also gets its terms.

    Args:
        table: Any table.
        symbols: A file with a column of the table's ids, and one headed like `Gene Symbol`. If it
            has only two columns, they need no headings.
    """
    table, source = as_table(table), source_name(symbols)
    rows = [row for row in read_cells(symbols, comments="#!^") if len(row) > 1]
    if len(rows) > 1 and len(rows[0]) == len(rows[1]) - 1:  # R leaves out the row names' heading
        rows[0] = ["", *rows[0]]
    columns, names = list(zip_longest(*rows, fillvalue="")), set(table.names)
    ids = max(columns, key=lambda column: len(names.intersection(column)), default=())
    if names.isdisjoint(ids):
        raise InputError(
            f"no column of {source} has the ids of {table.source} ({some(table.names)})"
        )
    symbol_of: dict[str, str] = {}
    for name, cell in zip(ids, _column_of_symbols([c for c in columns if c is not ids], source)):
        # Affymetrix writes the genes that share a probe as A /// B.
        if (symbol := cell.partition("///")[0].strip()) and symbol not in headings.NO_NAME:
            symbol_of.setdefault(name, symbol)
    own = table.descriptions or [""] * len(table.names)
    descriptions = [symbol_of.get(name, old) for name, old in zip(table.names, own)]
    found = sum(name in symbol_of for name in table.names)
    note = f"symbols from {source}: {found} of {len(own)} genes"
    return replace(table, descriptions=descriptions, notes=[*table.notes, note])


def _column_of_symbols(columns: list[tuple[str, ...]], source: str) -> tuple[str, ...]:
    if len(columns) == 1:
        return columns[0]
    for pattern in headings.SYMBOLS[:2]:
        for column in columns:
            if re.fullmatch(pattern, headings.phrase(column[0])):
                return column
    found = some([column[0] for column in columns], 12)
    raise InputError(f"{source} has no column of symbols, only {found}; head one 'Symbol'")
