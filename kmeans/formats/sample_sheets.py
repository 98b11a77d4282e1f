"""What is known of each sample: from a sheet, with samples as rows or columns, or a CLS file."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple, TypeAlias

from kmeans.formats.tables.files import read_cells
from kmeans.formats.tables.grid import Listed
from kmeans.formats.tables.headings import starts_header
from kmeans.formats.tables.numbers import cell_text
from kmeans.provided.errors import InputError, plural, some
from kmeans.provided.rows import unique_names
from kmeans.provided.text import source_name

Cells = list[list[str]]
Matches = Callable[[Sequence[str]], int]  # how many of the table's samples these cells name
# The path of a sheet or a CLS file; a DataFrame; a Series or dict from sample to group; or a list
# of groups in the table's order, or a dict of such lists.
SheetLike: TypeAlias = Any
MAX_CELLS = 500_000
BLANKS = {"NA", "N/A", "#N/A", "NaN", "nan"}  # but `null` is a genotype, and `None` a treatment
_OF_RUNS = re.compile(r"(?i)lane|run|flow.?cell|fastq|bam|file|seq.?(platform|center)|instrument")
_FILE_PARTS = re.compile(
    r"(?i)^.*[/\\](?=.*\.\w+$)|([._]?aligned|[._]sorted)?(\.(sortedbycoord|out|bam|sam|cel|gz))+$"
)


class SampleSheet(NamedTuple):
    annotations: dict[str, list[str]]  # a value for each condition; "" where it is not known
    unused: list[str]  # the sheet's samples that are no condition


class LoadedSheet(NamedTuple):
    """A sheet before it is matched to a table, so that a pipe is read only once."""

    source: str
    rows: Cells  # of a sheet that names the samples
    by_position: Mapping[str, Any] | None = None  # or else its columns, in the table's order


def load_sheet(samples: SheetLike) -> LoadedSheet:
    if isinstance(samples, LoadedSheet):
        return samples
    if isinstance(samples, str | os.PathLike):
        source, rows = source_name(samples), read_cells(samples)
        if (cells := sum(map(len, rows))) > MAX_CELLS:
            raise InputError(f"{source} has {cells:,} cells, too many for a sample sheet")
        return LoadedSheet(source, rows, _read_cls(rows, source))
    if hasattr(samples, "to_csv"):
        frame = samples.to_frame(samples.name or "group") if samples.ndim == 1 else samples
        table = [["", *frame.columns], *frame.itertuples()]
    elif not isinstance(samples, Mapping):
        return LoadedSheet("`samples`", [], {"group": samples})
    elif any(isinstance(each, str) or not hasattr(each, "__len__") for each in samples.values()):
        table = [("", "group"), *samples.items()]
    else:
        return LoadedSheet("`samples`", [], samples)
    return LoadedSheet("`samples`", [list(map(cell_text, row)) for row in table])


def listed_in(samples: SheetLike) -> Listed | None:
    """The function that says which of a table's headings the sheet names as samples."""
    if samples is None or (sheet := load_sheet(samples)).by_position is not None:
        return None

    def listed(header: Sequence[str]) -> set[str]:
        find = _finder(header)
        lines = [*sheet.rows, *zip_longest(*sheet.rows, fillvalue="")]
        names = max(lines, key=lambda cells: len(set(map(find, cells)) - {None}))
        # Its first cell may be a heading that both share, such as `id`.
        first = [] if starts_header(names[0]) else names[:1]
        return set(filter(None, map(find, [*first, *names[1:]])))

    return listed


def read_sample_sheet(
    samples: SheetLike, conditions: Sequence[str], optional: Collection[str] = ()
) -> SampleSheet:
    """Match a sheet to a table's conditions, of which it may lack the `optional` ones."""
    sheet = load_sheet(samples)
    if sheet.by_position is not None:
        return _by_position(sheet.by_position, conditions, sheet.source)
    return _by_name(sheet.rows, conditions, optional, sheet.source)


def _read_cls(rows: Cells, source: str) -> dict[str, list[str]] | None:
    """The labels of a GenePattern or GSEA class file, or None if this is none."""
    first, *lines = (" ".join(row).strip() for row in rows)
    if first.lower() == "#numeric":
        return {name.lstrip("# "): line.split() for name, line in zip(lines[::2], lines[1::2])}
    if not lines or not re.fullmatch(r"\d+\s+\d+\s+1", first):
        return None
    names = lines.pop(0).lstrip("#").split() if lines[0].startswith("#") else []
    labels = " ".join(lines).split()
    used = list(dict.fromkeys(labels))
    if not names or set(used) <= set(names):
        return {"class": labels}
    # GenePattern matches numbers to names by value, and GSEA by first appearance.
    is_in_order = not all(map(str.isdecimal, used)) or used == sorted(used, key=int)
    if len(used) != len(names) or not is_in_order:
        raise InputError(
            f"{source}: it is unclear which of the labels {some(used, 6)} is which of the classes "
            f"{some(names, 6)}; write the classes' names on the last line"
        )
    return {"class": [names[used.index(label)] for label in labels]}


def _by_position(columns: Mapping[str, Any], conditions: Sequence[str], source: str) -> SampleSheet:
    annotations = {str(key): list(map(cell_text, cells)) for key, cells in columns.items()}
    for cells in annotations.values():
        if len(cells) != len(conditions):
            raise InputError(
                f"{source} has {plural(len(cells), 'label')}, but the table has "
                f"{plural(len(conditions), 'sample')}; give one for each, in the table's order"
            )
    return SampleSheet(annotations, [])


def _by_name(
    rows: Cells, conditions: Sequence[str], optional: Collection[str], source: str
) -> SampleSheet:
    if repeated := [name for name, uses in Counter(conditions).items() if uses > 1]:
        raise InputError(
            f"the table has several columns called {repeated[0]!r}, which {source} cannot tell "
            "apart; give each its own name"
        )
    find = _finder(conditions)
    ids, columns = _ids_and_columns(rows, lambda cells: len(set(map(find, cells)) - {None}))
    has_header = find(ids[0]) is None
    rows_of: dict[str, list[int]] = {}
    unused = []
    for row, cell in enumerate(ids):
        if name := find(cell):
            rows_of.setdefault(name, []).append(row)
        elif row and cell and not cell.startswith("#"):
            unused.append(cell)
    if absent := [name for name in conditions if name not in rows_of and name not in optional]:
        raise _lacks_samples(source, absent, unused or ids)
    annotations = _annotations(columns, has_header, rows_of, conditions, source)
    return SampleSheet(annotations, list(dict.fromkeys(unused)))


def _lacks_samples(source: str, absent: list[str], names: list[str]) -> InputError:
    from difflib import get_close_matches

    (nearest,) = get_close_matches(absent[0], names[:5000], n=1, cutoff=0)
    return InputError(
        f"{source} lacks {plural(len(absent), 'sample')} of the table ({some(absent)}). The "
        f"name nearest to {absent[0]!r} is {nearest!r}; fix the name, or leave the sample "
        "out with `drop_conditions`"
    )


def _annotations(
    columns: Cells,
    has_header: bool,
    rows_of: Mapping[str, list[int]],
    conditions: Sequence[str],
    source: str,
) -> dict[str, list[str]]:
    """Each column under its heading, in the order of the conditions."""
    columns = [column for column in columns if _is_of_samples(column, rows_of, source)]
    if not columns:
        raise InputError(f"{source} only names the samples; add a column with their groups")
    untitled = ["group"] if len(columns) == 1 else [f"column{n + 2}" for n in range(len(columns))]
    keys = [(has_header and column[0]) or key for column, key in zip(columns, untitled)]
    return {
        key: [_known(column[rows_of[name][0]]) if name in rows_of else "" for name in conditions]
        for key, column in zip(unique_names(keys), columns)
    }


def _ids_and_columns(rows: Cells, matches: Matches) -> tuple[list[str], Cells]:
    """The column that names the most samples, and the others. A sheet may be on its side."""
    rows = _from_header_on(rows, matches)
    columns = [list(column) for column in zip_longest(*rows, fillvalue="")]
    if max(map(matches, rows)) > max(map(matches, columns)):
        columns = [row + [""] * (len(columns) - len(row)) for row in rows]
    ids = max(columns, key=matches)
    if not matches(ids):  # so that the error can show the nearest name, wherever it is
        ids = [cell for column in columns for cell in column]
    return ids, [column for column in columns if column is not ids and any(column[1:])]


def _is_of_samples(column: list[str], rows_of: Mapping[str, list[int]], source: str) -> bool:
    """False for a column about sequencing runs, in a sheet like nf-core's with a row for each."""
    for name, rows in rows_of.items():
        if len(values := list(dict.fromkeys(column[row] for row in rows))) > 1:
            filled = list(filter(None, column))
            if _OF_RUNS.match(column[0]) or len(set(filled)) == len(filled):
                return False
            raise InputError(
                f"{source} lists {name} twice, with different values ({some(values)}); keep one"
            )
    return True


def _known(cell: str) -> str:
    return "" if cell in BLANKS else cell


def _from_header_on(rows: Cells, matches: Matches) -> Cells:
    """Without titles and comments above the header, and with the corner cell that R leaves out."""
    filled = [sum(map(bool, row)) for row in rows]
    first_sample = next((n for n, row in enumerate(rows) if matches(row)), 0)
    enough = filled[first_sample] - 1 if matches(rows[first_sample]) <= 1 else filled[first_sample]
    above = [n for n in range(first_sample) if filled[n] >= enough]
    # Rows of unused samples may stand between the header and the first match.
    start = next((n for n in above if filled[n] > 1 and rows[n][0][:2] != "# "), None)
    header, *body = rows[max(above, default=first_sample) if start is None else start :]
    is_short = any(row[-1] for row in body) and all(len(row) == len(header) + 1 for row in body)
    return [["", *header] if is_short else header, *body]


def _finder(conditions: Sequence[str]) -> Callable[[str], str | None]:
    """From a sheet's name to its condition, which R or an aligner may have spelled otherwise."""
    exact, uses = set(conditions), Counter(map(_plain, conditions))
    similar = {_plain(name): name for name in conditions if uses[_plain(name)] == 1}
    return lambda cell: cell if cell in exact else similar.get(_plain(cell)) if cell else None


def sample_name(heading: str) -> str:
    """Without the folders and suffixes of a file's name, which counters put in their headings."""
    return _FILE_PARTS.sub("", heading)


def _plain(name: str) -> str:
    """
    >>> _plain("bams/1-WT.sorted.bam"), _plain("X1.wt")
    ('1.wt', '1.wt')
    """
    stem = sample_name(name).casefold()
    return re.sub(r"[\W_]", ".", re.sub(r"^x(?=\d)", "", stem))
