"""The `columns` option: what it selects, and what to give it."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Sequence
from os.path import commonprefix

from kmeans.formats.ranges import is_range, parse_ranges
from kmeans.formats.tables.grid import Grid
from kmeans.provided.errors import InputError


def select_columns(grid: Grid, wanted: str | Sequence[str | int], numeric: list[int]) -> list[int]:
    """The columns with these headings, patterns, numbers from 1 or ranges, in the order given."""
    if isinstance(wanted, str):
        wanted = [wanted] if wanted in grid.header else wanted.strip(" ,").split(",")
    chosen = [column for part in wanted for column in _selected(grid, str(part).strip(), numeric)]
    return list(dict.fromkeys(chosen))


def _selected(grid: Grid, part: str, numeric: list[int]) -> list[int]:
    pattern = re.compile(fnmatch.translate(part.replace("[", "[[]")), re.IGNORECASE)
    if matching := [column for column in numeric if pattern.match(grid.header[column])]:
        return [column for column in matching if grid.header[column] == part] or matching
    ends = re.split(r":|\.\.", part, maxsplit=1)
    if len(ends) == 2 and set(ends) <= set(grid.header):
        first, last = sorted(map(grid.header.index, ends))
        return [column for column in numeric if first <= column <= last]
    if is_range(part):
        return [number - 1 for number in parse_ranges(part, "columns", len(grid.header))]
    return [grid.find(part, "columns")]


def choice_error(grid: Grid, problem: str, choices: list[list[int]]) -> InputError:
    listed = " or ".join(f'`columns="{_selector(grid, columns)}"`' for columns in choices[:8])
    return InputError(f"{grid.source} has {problem}; choose {listed}")


def _selector(grid: Grid, columns: list[int]) -> str:
    """A short way to select just these columns."""
    names, everything = [grid.header[column] for column in columns], list(range(len(grid.header)))
    start = commonprefix(names)  # noqa: RUF071
    end = commonprefix([name[::-1] for name in names])[::-1]  # noqa: RUF071
    forms = [f"{start}*", f"*{end}", f"{columns[0] + 1}-{columns[-1] + 1}"] if columns[1:] else []
    fitting = (form for form in forms if select_columns(grid, [form], everything) == columns)
    return next(fitting, ",".join(names) if all(names) else str(columns[0] + 1))
