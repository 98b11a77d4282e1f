"""Read an expression table: tab-separated lines of a name and then numbers."""

from __future__ import annotations

import os

import numpy as np

from kmeans.errors import InputError
from kmeans.formats.table import Table
from kmeans.formats.text import decode
from kmeans.numeric.arrays import LARGEST_VALUE, VALUE_RULE, Floats, all_in_range


def read_table(path: str | os.PathLike[str]) -> Table:
    source = os.fspath(path)
    with open(path, "rb") as file:
        lines = decode(file.read(), source).split("\n")
    rows = [line.partition("\t") for line in lines if line.strip()]
    if not rows:
        raise InputError(f"{source} is empty; it needs a line for each gene: a name, then numbers")
    values = _parse([numbers or "?" for _, _, numbers in rows])
    if values is None:
        raise _first_fault(lines, source)
    conditions = [str(number + 1) for number in range(values.shape[1])]
    names = [name.strip() for name, _, _ in rows]
    return Table(names, values, conditions, source=source, format="course PCL")


def _parse(lines: list[str]) -> Floats | None:
    try:
        values = np.loadtxt(lines, delimiter="\t", comments=None, ndmin=2)
    except ValueError:
        return None
    return values if all_in_range(values) else None


def _first_fault(lines: list[str], source: str) -> InputError:
    rows = [(number, line.split("\t")) for number, line in enumerate(lines, 1) if line.strip()]
    width = max(2, len(rows[0][1]))
    for number, cells in rows:
        where = f"{source}, line {number}"
        if len(cells) != width:
            return InputError(
                f"{where}: {cells[0]!r} has {len(cells) - 1} values, not {width - 1}; "
                "give every gene one value a condition, separated by tabs"
            )
        for column, cell in enumerate(cells[1:], 2):
            try:
                if not abs(float(cell)) <= LARGEST_VALUE:
                    return InputError(f"{where}, column {column}: {cell!r}: {VALUE_RULE}")
            except ValueError:
                return InputError(f"{where}, column {column}: {cell!r} is not a number; mend it")
    return InputError(f"{source} holds something that is not a plain decimal number")
