"""The order of a factor's levels, such as times or doses."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kmeans.provided.arrays import Floats

_CONTROL = re.compile(
    r"(?i)(control|ctr?l|un-?[a-z]+ed|non-?[a-z]+ed|untrt|mock|vehicle|dmso|sham|baseline|before"
    r"|pre|wt|wild.?type|normal|healthy|naive|none)"
)
_NUMBERED = re.compile(r"(\D*?)((?:(?<![\w.])-)?\d+(?:[.,]\d+)?(?:e-\d+)?)[ _]*([^\W\d_]*)(.*)")
_PREFIXES = {"p": 1e-12, "n": 1e-9, "u": 1e-6, "\u00b5": 1e-6, "\u03bc": 1e-6, "m": 1e-3, "": 1}
_MINUTES = {
    "s sec secs second seconds": 1 / 60,
    "min mins minute minutes": 1,
    "h hr hrs hour hours hpi hpf": 60,
    "d day days dpi dpf": 24 * 60,
    "w wk wks week weeks wpi": 7 * 24 * 60,
    "mo month months": 365 / 12 * 24 * 60,
    "y yr yrs year years": 365 * 24 * 60,
}
# Each unit's base unit, and its size in that. A bare `m` may be minutes or months, so it is absent.
UNITS = {name: ("min", size) for names, size in _MINUTES.items() for name in names.split()}
UNITS |= {prefix + base: (base, size) for prefix, size in _PREFIXES.items() for base in "Mg"}
# A bare number, or a time or dose such as `t:10`, `day 3` or `15 min`; never `sample 8`.
_QUANTITY = re.compile(
    r"((?:t|ct|zt|time|d|day|hour|week)[ _:=]?)?(-?\d{1,15}(?:[.,]\d+)?)"
    r"([ _]?(?:s|sec|m|mins?|minutes|h|hrs?|hours|hpf|hpi|dpi|d|days|weeks|[mnuµ]m|%))?",
    re.IGNORECASE,
)


class Quantity(NamedTuple):
    number: float  # in the base unit
    scale: tuple[str, str, str]  # the words before it, its base unit, and the words after that


def ordered_levels(cells: Sequence[str], first: Sequence[str] = ()) -> list[str]:
    """The levels in `first`, then controls, then the rest: ascending if they are comparable.

    >>> ordered_levels(["1uM", "10nM", "DMSO", "100nM"]), ordered_levels(["E12.5", "P0", "adult"])
    (['DMSO', '10nM', '100nM', '1uM'], ['E12.5', 'P0', 'adult'])
    """
    levels = list(dict.fromkeys(cells))
    controls = [level for level in levels if _CONTROL.fullmatch(level)]
    others = [level for level in levels if level not in controls]
    quantities = {level: found for level in others if (found := _quantity(level))}
    scales = {found.scale for level, found in quantities.items() if level != "0"}
    if len(quantities) == len(others) and len(scales) <= 1:
        others.sort(key=lambda level: quantities[level].number)
    return list(dict.fromkeys([*first, *controls, *others]))


def _quantity(level: str) -> Quantity | None:
    if not (match := _NUMBERED.fullmatch(level)):
        return None
    before, number, unit, after = match.groups()
    base, size = UNITS.get(unit) or UNITS.get(unit.lower()) or (unit.casefold(), 1)
    scale = before.casefold().strip(" _-"), base, after.casefold()
    return Quantity(float(number.replace(",", ".")) * size, scale)


def quantities(names: Sequence[str]) -> Floats | None:
    """The names' numbers, if all are times or doses in one unit."""
    matches = [match for name in names if (match := _QUANTITY.fullmatch(name.strip()))]
    if len(matches) < len(names) or len({match.group(1, 3) for match in matches}) != 1:
        return None
    return np.array([float(match[2].replace(",", ".")) for match in matches])


def times_in(labels: Sequence[str]) -> Floats | None:
    """Each label's time, if all are times: in their own unit, or in hours if they have several.

    >>> times_in(["T1", "T2", "T2"]).tolist(), times_in(["0", "30min", "2h"]).tolist()
    ([1.0, 2.0, 2.0], [0.0, 0.5, 2.0])
    """
    if (amounts := quantities(labels)) is not None:
        return amounts
    found = [each for label in labels if (each := _quantity(label))]
    scales = {each.scale for each in found if each.number}
    if len(found) == len(labels) and scales == {("", "min", "")}:
        return np.array([each.number / 60 for each in found])
    return None
