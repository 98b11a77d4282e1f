"""The rows of a course file: a line for each gene, with its name and its values, between tabs."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from kmeans.provided.arrays import ArrayLike, Floats, Ints, as_matrix
from kmeans.provided.errors import InputError, plural
from kmeans.provided.listing import check_gene_names
from kmeans.provided.text import read_text, source_name

Row = tuple[str, Floats]
Source = str | os.PathLike[str] | Iterable[Row]


def read_rows(source: Source) -> list[Row]:
    """Each gene's name and values, from a file or from such pairs.

    A repeated row counts once, and a repeated name with other values gets a suffix.

    >>> [name for name, _ in read_rows(named_rows([[1], [1], [2]], "aaa"))]
    ['a', 'a#2']
    """
    if isinstance(source, str | os.PathLike):
        rows, where = _parse(source), source_name(source)
    else:
        rows, where = list(source), "the array"
    names, values = [name for name, _ in rows], as_matrix([row for _, row in rows], where)
    check_gene_names(names, where)
    kept = sorted(set(first_occurrences(names, values).tolist()))
    return list(zip(unique_names([names[row] for row in kept]), values[kept]))


def named_rows(values: ArrayLike, names: Iterable[object] | None = None) -> list[Row]:
    """The rows of a genes x conditions array, named by row number unless `names` are given."""
    matrix = as_matrix(values)
    texts = [str(name) for name in (range(len(matrix)) if names is None else names)]
    if len(texts) != len(matrix):
        raise InputError(f"there are {len(texts)} names for {len(matrix)} rows; give one a row")
    return list(zip(texts, matrix))


def first_occurrences(names: Sequence[str], values: Floats) -> Ints:
    """For each row, the first row that has its name and its values."""
    uses, first_rows = Counter(names), np.arange(len(names))
    repeated = [row for row, name in enumerate(names) if uses[name] > 1]
    # Equal values must have equal bytes, which -0.0 and NaN do not.
    comparable = np.nan_to_num(values[repeated] + 0.0, nan=np.inf)
    seen: dict[tuple[str, bytes], int] = {}
    for row, cells in zip(repeated, comparable):
        first_rows[row] = seen.setdefault((names[row], cells.tobytes()), row)
    return first_rows


def unique_names(names: Sequence[str]) -> list[str]:
    """Later uses of a name become NAME#2, NAME#3, passing over names that are taken.

    >>> unique_names(["a", "a", "a#2"])
    ['a', 'a#3', 'a#2']
    """
    taken, result = set(names), []
    if len(taken) == len(names):
        return list(names)
    suffix: dict[str, int] = defaultdict(int)
    for name in names:
        suffix[name] += 1
        while suffix[name] > 1 and f"{name}#{suffix[name]}" in taken:
            suffix[name] += 1
        result.append(name if suffix[name] == 1 else f"{name}#{suffix[name]}")
    return result


def _parse(path: str | os.PathLike[str]) -> list[Row]:
    source, rows = source_name(path), list[Row]()
    advice = "each line needs a name, then a number for each condition, with tabs between"
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        name, *cells = line.rstrip().split("\t")
        try:
            values = np.array([float(cell) for cell in cells])
        except ValueError as error:
            raise InputError(f"{source}, line {number}: {error}; {advice}") from None
        if not cells or (rows and len(cells) != len(rows[0][1])):
            raise InputError(f"{source}, line {number} has {plural(len(cells), 'value')}; {advice}")
        is_quoted = len(name) > 1 and name[0] == name[-1] == '"'
        rows.append(((name[1:-1] if is_quoted else name).strip(), values))
    if not rows:
        raise InputError(f"{source} is empty; it needs a line for each gene")
    return rows
