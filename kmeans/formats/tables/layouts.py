"""Find the grid in a file. GEO, GCT and our own PCL files say where it is; the rest is inferred."""

from __future__ import annotations

import re
from collections.abc import Mapping

from kmeans.formats.tables import headings
from kmeans.formats.tables.grid import ReadOptions
from kmeans.formats.tables.header import Row, TableTop, filled_width
from kmeans.formats.tables.lines import Lines, check_shape, find_delimiter, split_cells
from kmeans.formats.tables.numbers import quoted, rough_value
from kmeans.formats.tables.text_grid import TextGrid
from kmeans.provided.errors import InputError

MAX_EXTRA_ROWS = 50
_ATLAS_HEADER = r"(?i)gene.?id\tgene.?name\t"
_FIVE_NUMBERS = r"(?<=\t){0},{0},({0}),{0},{0}(?=\t|\n|$)".format(r"[-+.\deE]+")
_GEO_FIELDS = {"title": "title", "source_name_ch1": "source", "source_name_ch2": "source 2"}


def find_grid(lines: Lines, options: ReadOptions) -> TextGrid:
    head = lines.head(5)
    if not head:
        raise InputError(f"{lines.source} is empty; it needs a line for each gene")
    for line, text in head:
        if text.lstrip('"')[:8].lower() in ("!series_", "!sample_"):
            return _geo_grid(lines, options)
        if text.strip('", \t;') in ("#1.2", "#1.3"):
            return _gct_grid(lines.between(line), options)
    if head[0][1].startswith("%%MatrixMarket"):
        raise InputError(
            f"{lines.source} is a Matrix Market file, which holds no names; in Python, read it "
            "with scipy.io.mmread or scanpy.read_10x_mtx and pass that, or save it as a table"
        )
    if re.match(_ATLAS_HEADER, head[0][1]):
        lines = _with_medians(lines)
    if head[0][1].removeprefix("GID\t").startswith("UNIQID\tNAME\tGWEIGHT\t"):
        return _our_grid(lines, options)
    return _inferred_grid(lines, options)


def _with_medians(lines: Lines) -> Lines:
    """Expression Atlas gives each group's minimum, quartiles and maximum in one cell."""
    blocks = [b._replace(text=re.sub(_FIVE_NUMBERS, r"\1", b.text)) for b in lines.blocks]
    return Lines(blocks, lines.source)


def _our_grid(lines: Lines, options: ReadOptions) -> TextGrid:
    """A prepared table must read back whole, whatever its genes and conditions are called."""
    header, *rows = (split_cells(text, "\t") for _, text in lines.head(MAX_EXTRA_ROWS))
    weight = header.index("GWEIGHT")
    unweighted = (n for n, row in enumerate(rows, 1) if row[weight : weight + 1] == [""])
    keywords = [n for n in unweighted if rows[n - 1][0].lower() in headings.CLUSTER_3_ROWS]
    if not keywords or "GORDER" in header[weight + 1 : weight + 2]:
        return _inferred_grid(lines, options)
    grid = _declared_grid(lines, "\t", keywords[-1], options)
    grid.first_sample, grid.is_ours = weight + 1, True
    return grid


def _inferred_grid(lines: Lines, options: ReadOptions) -> TextGrid:
    sample = lines.sample()
    delimiter = find_delimiter(sample)
    top = TableTop(lines, sample, delimiter, options.header)
    grid = TextGrid(lines.between(top.first_line), delimiter, top.header, options.decimal)
    if top.title_count:
        grid.notes.append(f"title and comment lines passed over: {top.title_count}")
    if top.header is None and delimiter == "\t":
        grid.format = "course PCL"
    elif grid.header[:6] == ["Geneid", "Chr", "Start", "End", "Strand", "Length"]:
        grid.format = "featureCounts"
    _annotate(grid, top.extra_rows)
    return grid


def _declared_grid(lines: Lines, delimiter: str, extra_rows: int, options: ReadOptions) -> TextGrid:
    """A header, then so many rows about the samples, then the genes."""
    rows = {line: split_cells(text, delimiter) for line, text in lines.head(1 + extra_rows)}
    body, header = lines.between(max(rows) + 1), rows.pop(min(rows))
    grid = TextGrid(body, delimiter, header, options.decimal)
    _annotate(grid, rows)
    return grid


def _annotate(grid: TextGrid, rows: Mapping[int, Row]) -> None:
    """Keep rows about the samples under their first cells, and check those of Cluster 3.0."""
    if "gweight" in map(str.lower, grid.header):
        grid.format = "CDT" if grid.header[0].lower() == "gid" else "Stanford PCL"
    for line, row in rows.items():
        key = row[0] or ("group" if "group" not in grid.annotations else f"line {line}")
        if key.lower() not in headings.CLUSTER_3_ROWS:
            grid.annotations[key] = row + [""] * (len(grid.header) - len(row))
        elif grid.format == "plain table":
            grid.format = "Stanford PCL"
        for column, cell in enumerate(row if key.lower() == "eweight" else ()):
            if cell.startswith("{"):
                grid.metadata = cell
            elif cell not in ("", key) and rough_value(cell) != 1:
                raise grid.body.error(
                    line,
                    f"EWEIGHT is {quoted(cell)}, but conditions cannot be weighted here; "
                    "set every EWEIGHT to 1, or delete that row",
                    column,
                )


def _geo_grid(lines: Lines, options: ReadOptions) -> TextGrid:
    marked = Lines([block for block in lines.blocks if "!" in block.text], lines.source)
    fields = [(n, text) for n, text in marked.rows() if text.startswith(("!", '"!'))]
    marks = [n for n, text in fields if "!series_matrix_table_" in text[:30].lower()]
    if len(marks) != 2:
        raise InputError(
            f"{lines.source} is a GEO series matrix, but lacks the lines that begin and end its "
            "table; it may be cut short, so fetch it again"
        )
    table = lines.between(marks[0] + 1, marks[1])
    if len(sample := table.sample()) < 2:
        raise InputError(
            f"{lines.source} is a GEO series matrix whose table is empty; for such series GEO "
            "keeps the values in the supplementary files, so use one of those"
        )
    grid = _declared_grid(table, find_delimiter(sample), 0, options)
    grid.format, grid.first_sample, width = "GEO series matrix", 1, len(grid.header)
    for _, text in fields:
        field, *cells = split_cells(text, grid.delimiter)[:width]
        _add_geo_field(grid, field.lower().removeprefix("!sample_"), cells)
    return grid


def _add_geo_field(grid: TextGrid, field: str, cells: list[str]) -> None:
    """One line of a series matrix's head, if it describes the samples."""
    for column, cell in enumerate(cells, 1):
        key = _GEO_FIELDS.get(field)
        if field.startswith("characteristics") and cell:  # samples need not list the same ones
            key, cell = cell.split(": ", 1) if ": " in cell else ("characteristics", cell)
        if key:
            known = grid.annotations.setdefault(key, [""] * len(grid.header))
            known[column] = known[column] or cell


def _gct_grid(lines: Lines, options: ReadOptions) -> TextGrid:
    (line, version), *below = lines.head(4)
    version = "1.2" if "1.2" in version else "1.3"
    counts = [int(count[:12]) for count in re.findall(r"\d+", below[0][1])] if below else []
    if len(below) < 3 or len(counts) not in ((2,) if version == "1.2" else (2, 4)):
        raise lines.error(line, "a GCT file goes on with its counts, a header and genes; fix it")
    genes, samples, gene_fields, sample_fields = [*counts, int(version == "1.2"), 0][:4]
    check_shape(genes + sample_fields, genes * samples, lines.source)
    table = lines.between(below[1][0])
    delimiter = find_delimiter(table.sample()[-3:])
    rows = sum(len(block.rows()) for block in table.blocks) - 1 - sample_fields
    columns = filled_width(split_cells(below[1][1], delimiter)) - 1 - gene_fields
    if (rows, columns) != (genes, samples) or not genes or not samples:
        raise lines.error(
            below[0][0],
            f"promises {genes} genes x {samples} samples, but the table has {max(0, rows)} x "
            f"{max(0, columns)}; fix the counts, or fetch the whole file",
        )
    grid = _declared_grid(table, delimiter, sample_fields, options)
    grid.format, grid.first_sample = f"GCT {version}", 1 + gene_fields
    return grid
