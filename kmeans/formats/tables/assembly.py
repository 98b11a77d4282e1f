"""From a grid of cells to a Table of genes and samples, for files and DataFrames alike."""

from __future__ import annotations

from collections import Counter
from collections.abc import Set
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from kmeans.formats.tables import headings, rows
from kmeans.formats.tables.derived import derived_columns
from kmeans.formats.tables.grid import Grid, ReadOptions
from kmeans.formats.tables.headings import describes_samples, phrase
from kmeans.formats.tables.names import find_common_names, find_ids, numbers_rows
from kmeans.formats.tables.producers import DECOY_FLAGS, Tool
from kmeans.formats.tables.sample_columns import find_samples, find_tool
from kmeans.formats.tables.selection import select_columns
from kmeans.formats.tables.table import RowNumbers, Table
from kmeans.formats.warning import warn
from kmeans.provided.errors import InputError, some

MAX_COLUMNS_LISTED = 30


class _Columns(NamedTuple):
    """What each of a grid's columns is for."""

    ids: int | None
    samples: list[int]
    others: list[int]  # neither, nor empty
    numeric: list[int]  # those that could be samples
    listed: Set[str]  # the headings that a sample sheet names


def assemble(grid: Grid, options: ReadOptions) -> Table:
    """Choose the names and the samples, read them, and leave out the rows that are not genes."""
    is_inferred = grid.has_header and grid.first_sample is None  # no format fixes the columns
    tool = find_tool(grid.header) if is_inferred else None
    columns = _choose_columns(grid, options, is_inferred, tool)
    if is_inferred and (table := _long_table(grid, columns)):
        return table

    table = _wide_table(grid, columns, tool)
    if options.columns is None and grid.first_sample is None:
        _check_not_one_sample(grid, table)
    if columns.ids is not None and not grid.is_ours:
        table = rows.without_summaries(table)
    if is_inferred and options.columns is None:
        table = _without_derived(grid, table, columns)
    return table


def _choose_columns(
    grid: Grid, options: ReadOptions, is_inferred: bool, tool: Tool | None
) -> _Columns:
    columns = range(len(grid.header))
    texts = set(range(grid.first_sample) if grid.first_sample else filter(grid.is_text, columns))
    used = list(filter(partial(_is_used, grid), columns))
    listed = options.listed(grid.header) if options.listed and grid.has_header else set()
    ids = find_ids(grid, [column for column in used if grid.header[column] not in listed], options)
    counters = [column for column in used if column < (ids or 0) and numbers_rows(grid, column)]
    samples = numeric = sorted(set(used).difference(texts, counters, [ids]))
    if options.columns is not None:
        samples = select_columns(grid, options.columns, numeric)
    elif is_inferred and numeric:
        samples = find_samples(grid, numeric, tool, listed)
    _check_samples(grid, samples, texts | {ids})
    return _Columns(ids, samples, sorted(set(used).difference(samples, [ids])), numeric, listed)


def _is_used(grid: Grid, column: int) -> bool:
    return bool(grid.header[column]) or any(grid.cells(column))


def _check_samples(grid: Grid, samples: list[int], of_names: Set[int | None]) -> None:
    if wrong := [column for column in samples if column in of_names]:
        raise InputError(
            f"{grid.source}: `columns` includes {grid.name(wrong[0])}, a column of names"
        )
    if not samples:
        raise InputError(
            f"{grid.source} has no column of measurements; it needs a line for each gene: a name, "
            "then numbers (if its only numbers are not names, add `ids=False`)"
        )


def _wide_table(grid: Grid, columns: _Columns, tool: Tool | None) -> Table:
    flags = [c for c in columns.others if tool and phrase(grid.header[c]) in DECOY_FLAGS]
    table, decoy_marks = _read(grid, columns.ids, columns.samples, columns.others, flags)
    if not tool:
        return table
    notes = [*table.notes, f"samples: {some(table.conditions)}"]
    table = replace(table, format=tool.name, notes=notes)
    return rows.as_proteins(table, decoy_marks) if tool.is_mass_spectrometry else table


def _without_derived(grid: Grid, table: Table, columns: _Columns) -> Table:
    """Without row numbers and totals. All the numbers that were set aside get one warning."""
    samples = columns.samples
    derived = [samples[place] for place in derived_columns(table.values, table.conditions)]
    derived = [column for column in derived if grid.header[column] not in columns.listed]
    _warn_of_numbers(grid, [c for c in columns.numeric if c in derived or c in columns.others])
    if not derived:
        return table
    names = ", ".join(map(grid.name, derived))
    notes = [*table.notes, f"row numbers, totals or means of the other columns, set aside: {names}"]
    return replace(table.with_conditions(~np.isin(samples, derived)), notes=notes)


def _warn_of_numbers(grid: Grid, set_aside: list[int]) -> None:
    names = [grid.name(c) for c in set_aside if phrase(grid.header[c]) not in ("gweight", "gorder")]
    if names:
        warn(
            f"{grid.source}: columns of numbers were set aside, as they are no samples: "
            f"{_listed(names)}; `columns` chooses the samples"
        )


def _long_table(grid: Grid, columns: _Columns) -> Table | None:
    """The table made wide, if it has a row for each measurement."""
    if columns.ids is None or describes_samples(grid.header[columns.ids]):
        return None
    fields, values, others = _long_columns(grid, columns)
    if not (fields and values):
        return None
    table, cells = _read(grid, columns.ids, values[:1], others, fields)
    if table.names[-1] in headings.TOTAL_ROWS and not cells[0][-1]:
        table, cells = table.with_rows(np.arange(len(table.names) - 1)), [c[:-1] for c in cells]
    wide = rows.widened(table, dict(zip(map(grid.name, fields), cells)))
    if wide is None:
        return None
    if len(values) > 1:
        choices = " or ".join(f'`columns="{grid.name(column)}"`' for column in values[:8])
        raise InputError(f"{grid.source} has a row for each gene and sample; choose {choices}")
    genes = rows.without_summaries(wide)
    row_of = {name: row for row, name in enumerate(genes.names)}
    return replace(genes, row_of_input=np.array([row_of.get(name, -1) for name in table.names]))


def _long_columns(grid: Grid, columns: _Columns) -> tuple[list[int], list[int], list[int]]:
    """Were the table long: the columns that may name samples, those of values, and the rest.

    Several columns of values are a wide table's samples, unless another is headed like `sample`.
    """
    headed = [
        c for c in sorted(columns.samples + columns.others) if describes_samples(grid.header[c])
    ]
    values = [column for column in columns.samples if column not in headed]
    others = [column for column in columns.others if column not in headed]
    names_samples = any(phrase(grid.header[column]) in headings.SAMPLE_NAMES for column in headed)
    if len(values) > 1 and not names_samples:
        values = []
    return [*headed, *filter(grid.is_text, others)], values, others


def _read(
    grid: Grid, ids: int | None, samples: list[int], others: list[int], extra: list[int]
) -> tuple[Table, list[list[str]]]:
    """The table, and the cells of the `extra` columns."""
    common = grid.header.index("NAME") if grid.is_ours else find_common_names(grid, ids, others)
    wanted = list({column for column in (ids, common, *extra) if column is not None})
    texts, values, lines = grid.read(wanted, samples)
    cells = dict(zip(wanted, texts))
    descriptions = None if common is None else cells[common]
    if descriptions and not grid.is_ours:
        descriptions = ["" if name in headings.NO_NAME else name for name in descriptions]
    annotations = _annotations(grid, samples)
    table = Table(
        RowNumbers(len(values)) if ids is None else cells[ids],
        values,
        [grid.header[column] or str(number) for number, column in enumerate(samples, 1)],
        descriptions,
        grid.source,
        "plain table" if grid.format == "course PCL" and ids != 0 else grid.format,
        _notes(grid, ids, common, others, list(annotations)),
        (lines, np.array(samples) + 1),
        annotations,
    )
    return table, [cells[column] for column in extra]


def _annotations(grid: Grid, samples: list[int]) -> dict[str, list[str]]:
    """The rows about these samples, but for those that say nothing of any."""
    found = {key: [row[column] for column in samples] for key, row in grid.annotations.items()}
    return {key: row for key, row in found.items() if set(row) - headings.NO_NAME - {""}}


def _notes(
    grid: Grid, ids: int | None, common: int | None, others: list[int], annotations: list[str]
) -> list[str]:
    """How the table was understood, for the summary."""
    header = "a header" if grid.has_header else "no header"
    naming = "genes named by row number" if ids is None else f"names in {grid.name(ids)}"
    notes = [f"read with {grid.dialect}, {header}, {naming}", *grid.notes]
    if others:
        aside = [grid.name(c) + (" (kept as common names)" if c == common else "") for c in others]
        notes.append(f"columns set aside: {_listed(aside)}")
    if annotations:
        notes.append(f"annotations of the samples: {', '.join(annotations)}")
    return notes


def _listed(names: list[str]) -> str:
    """In a long list, headings that differ only in their last word are named once."""
    stems = Counter(name.rpartition(" ")[0] for name in names if " " in name)
    if len(names) > MAX_COLUMNS_LISTED:
        names = [f"{s} *" if stems[s := name.rpartition(" ")[0]] > 3 else name for name in names]
    return ", ".join(dict.fromkeys(names))


def _check_not_one_sample(grid: Grid, table: Table) -> None:
    first, others = table.values[0], set(grid.header).difference(table.conditions)
    if len(first) == 1 and any(phrase(heading) in headings.P_VALUES for heading in others):
        raise InputError(
            f"{grid.source} holds the results of one test, and no samples; give the table of "
            f'measurements, or cluster one column with `columns="{table.conditions[0]}"`'
        )
    # STAR counts a sample in three ways, which share its unmapped reads.
    if table.names[0] == "N_unmapped" and len(first) == 3 and first.min() == first.max() > 0:
        raise InputError(
            f"{grid.source} has STAR's counts of only one sample; join the samples' files, or "
            'choose `columns="2"` (unstranded), `columns="3"` or `columns="4"` (stranded)'
        )
