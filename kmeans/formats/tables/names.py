"""Which column names the genes, and which gives their common names."""

from __future__ import annotations

import re
from itertools import dropwhile

from kmeans.formats.tables import headings
from kmeans.formats.tables.grid import Grid, ReadOptions
from kmeans.formats.tables.headings import names_genes, phrase, shape
from kmeans.formats.tables.lines import LEADING_ROWS
from kmeans.formats.tables.numbers import is_missing, is_numeric, is_text, quoted
from kmeans.provided.errors import InputError

MAX_LEADING_COLUMNS = 8  # numbers further on are not names
MOSTLY, HALF = 0.8, 0.5  # of names, at least this share is distinct
_FLAGS = {"checked", "master"}  # Proteome Discoverer's first columns


def find_ids(grid: Grid, used: list[int], options: ReadOptions) -> int | None:
    """The column of names, or None if the genes are to be named by row number."""
    if options.id_column is not None:
        return grid.find(str(options.id_column), "id_column")
    if not options.ids or not used:
        return None
    if grid.header[0].lower() == "gid" and re.fullmatch(r"GENE\d+X", grid.cells(0)[0]):
        used = used[1:] or used
    if grid.first_sample is not None:
        return used[0]

    first = used[0]
    stands_in_front = numbers_rows(grid, first) or _is_shared(grid, first)
    if stands_in_front and (later := _names_further_on(grid, used)) is not None:
        return later
    if phrase(grid.header[first]) in headings.CHROMOSOMES:
        return None
    return first if grid.is_text(first) else _numeric_ids(grid, first, used[1:])


def _names_further_on(grid: Grid, used: list[int]) -> int | None:
    """The names, where the first column holds row numbers, chromosomes or samples."""
    real = list(dropwhile(lambda column: numbers_rows(grid, column), used))
    real = real[:MAX_LEADING_COLUMNS] + list(filter(grid.is_text, real[MAX_LEADING_COLUMNS:]))
    distinct = [
        column for column in filter(grid.is_text, real) if _are_distinct(grid, column, HALF)
    ]
    for column in real:
        is_headed = names_genes(grid.header[column]) and not _is_shared(grid, column)
        if is_headed and (grid.is_text(column) or (_holds_names(grid, column) and real[1:])):
            return next((c for c in distinct if c < column and not _is_shared(grid, c)), column)
    is_centroids = real and grid.header[real[0]] == "cluster" and not distinct
    return real[0] if is_centroids else next(iter(distinct), None)


def _numeric_ids(grid: Grid, first: int, rest: list[int]) -> int | None:
    """The column of names, where the first one holds numbers. Its heading decides if it can."""
    heading = grid.header[first]
    later = next((column for column in rest if _is_text_of_names(grid, column)), None)
    if not _holds_names(grid, first) or phrase(heading) in headings.UNITS:
        if headings.is_identifier(heading):
            raise _doubt(grid, first, "holds fractions, but is headed like a column of names")
        return later
    if any(map(is_text, grid.cells(first))):  # as in 7157 and LOC101
        return first
    if not grid.has_header:
        return _ids_without_header(grid, first, rest, later)
    if names_genes(heading) or headings.counts_rows(heading):
        return first
    if later is not None or not rest or not _are_distinct(grid, first, MOSTLY):
        return later
    if shape(heading) == shape(grid.header[rest[0]]):  # as in x,y
        return None
    raise _doubt(grid, first, "holds whole numbers, which may be names or measurements")


def _is_text_of_names(grid: Grid, column: int) -> bool:
    if not grid.is_text(column) or _is_shared(grid, column):
        return False
    return names_genes(grid.header[column]) or _are_distinct(grid, column, MOSTLY)


def _ids_without_header(grid: Grid, first: int, rest: list[int], later: int | None) -> int | None:
    """Whole numbers are names in front of text or of fractions, as in a course file."""
    if later is not None or not rest:
        return first if later in rest[:1] else later
    are_whole = [
        all(is_missing(cell) or cell.lstrip("-").isdecimal() for cell in grid.cells(column))
        for column in rest[:20]
    ]
    if not _are_distinct(grid, first, MOSTLY):
        if all(are_whole):
            return None
    elif not any(are_whole) and (rest[1:] or grid.format == "course PCL"):
        return first
    raise _doubt(grid, first, "holds whole numbers, which may be names or measurements")


def find_common_names(grid: Grid, ids: int | None, others: list[int]) -> int | None:
    """A column headed like one of symbols, or else the first that is full of distinct text."""
    found = {
        column: set(filter(is_text, grid.cells(column))) - headings.NO_NAME
        for column in others
        if not _is_shared(grid, column) and (ids is None or grid.cells(column) != grid.cells(ids))
    }
    for pattern in headings.SYMBOLS:
        for column, names in found.items():
            if names and re.fullmatch(pattern, phrase(grid.header[column])):
                return column
    for column, names in found.items():
        heading = phrase(grid.header[column])
        if 2 * len(names) > len(grid.cells(column)) and heading not in ("gid", "locus"):
            return None if heading.endswith("ids") else column
    return None


def numbers_rows(grid: Grid, column: int) -> bool:
    """Whether a column in front of the names only numbers the rows."""
    if grid.is_text(column) or not all(map(str.isdecimal, grid.cells(column))):
        return False
    if grid.has_header:
        return headings.counts_rows(grid.header[column])
    leading = [int(cell[:18]) for cell in grid.cells(column)[:LEADING_ROWS]]
    return leading[0] <= 1 and leading == list(range(leading[0], leading[0] + len(leading)))


def _holds_names(grid: Grid, column: int) -> bool:
    """Fractions are never names."""
    numbers = filter(is_numeric, grid.cells(column))
    return grid.is_text(column) or all(map(str.isdecimal, numbers))


def _is_shared(grid: Grid, column: int) -> bool:
    """Whether a column is headed like something that genes share: a chromosome, or a sample."""
    heading = phrase(grid.header[column])
    return heading in headings.SAMPLE_FIELDS or heading in headings.GENE_GROUPS | _FLAGS


def _are_distinct(grid: Grid, column: int, share: float) -> bool:
    return len(set(grid.cells(column))) >= share * len(grid.cells(column))


def _doubt(grid: Grid, column: int, why: str) -> InputError:
    examples = ", ".join(map(quoted, grid.cells(column)[:2]))
    return InputError(
        f"{grid.source}: column {column + 1} ({examples}) {why}; "
        f"say which with `id_column={column + 1}` or `ids=False`"
    )
