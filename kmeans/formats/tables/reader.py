"""The one reader of expression tables. It goes by what a file holds, never by its suffix."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import replace

from kmeans.formats.results.tsv import from_text
from kmeans.formats.sample_sheets import SheetLike, listed_in
from kmeans.formats.tables.assembly import assemble
from kmeans.formats.tables.files import read_lines
from kmeans.formats.tables.grid import ReadOptions
from kmeans.formats.tables.layouts import find_grid
from kmeans.formats.tables.lines import Lines
from kmeans.formats.tables.metadata import with_metadata
from kmeans.formats.tables.table import RowNumbers, Table
from kmeans.provided.text import source_name


def read_table(
    path: str | os.PathLike[str],
    *,
    header: bool | None = None,
    id_column: str | int | None = None,
    ids: bool = True,
    columns: str | Sequence[str | int] | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    samples: SheetLike = None,
) -> Table:
    """Read a table of genes and samples. The options settle what a file leaves ambiguous.

    Args:
        path: A text file, gzipped or not, or a workbook; "-" is standard input.
        header: Whether the first row is a header.
        id_column: The column of names: its heading, or its number from 1.
        ids: False if no column names the genes.
        columns: The samples: headings, patterns such as "*_TPM", numbers from 1, or ranges such
            as "3-8" and "ctl_1:trt_2"; in a list, or between commas.
        decimal: The decimal mark, "point" or "comma".
        sheet: The sheet of a workbook.
        encoding: The text's encoding, if it is not UTF-8 or UTF-16.
        samples: A sample sheet. A column that it names is a sample, whatever its heading.
    """
    lines, sheet = read_lines(path, sheet, encoding)
    options = ReadOptions(header, id_column, ids, columns, decimal, listed_in(samples))
    table = _parse_table(lines, options)
    if sheet is None:
        return table
    notes = [table.notes[0].replace("with tabs,", f"sheet {sheet} with", 1), *table.notes[1:]]
    return replace(table, source=source_name(path), format="workbook", notes=notes)


def _parse_table(lines: Lines, options: ReadOptions) -> Table:
    grid = find_grid(lines, options)
    table = assemble(grid, options)
    names = () if isinstance(table.names, RowNumbers) else table.names
    text = "\n".join(map("\n".join, [table.conditions, names, table.descriptions or ()]))
    if "\\" in text and re.search(r"\\x[89a-f][0-9a-f]", text):
        note = "bytes that are not UTF-8 show as escapes like \\xe9; give the file's `encoding`"
        table = replace(table, notes=[*table.notes, f"{note}, such as cp1252"])
    if grid.has_header and "'" in text:  # we write one to keep a name from running as a formula
        table = replace(
            table,
            names=list(map(from_text, table.names)),
            conditions=list(map(from_text, table.conditions)),
            descriptions=table.descriptions and list(map(from_text, table.descriptions)),
        )
    return with_metadata(table, grid.metadata) if grid.metadata else table
