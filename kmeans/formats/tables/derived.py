"""Columns and rows that were worked out from the others, as exact arithmetic on all rows shows."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from kmeans.formats.tables import headings
from kmeans.provided.arrays import Floats

MIN_ROWS = 10  # in fewer, a sample could equal the row numbers or a total by chance
RELATIVE_ROUNDING = 1e-5  # of six significant digits, which is what %g and awk print
MAX_DECIMALS = 6
ROWS_TRIED_FIRST = 50
_STATISTICS: list[Callable[[Floats], Floats]] = [
    lambda values: np.median(values.view(np.ndarray), axis=1),
    lambda values: values.max(axis=1),
    lambda values: values.min(axis=1),
    lambda values: values.std(axis=1, ddof=1),
    lambda values: values.var(axis=1, ddof=1),
    lambda values: values.std(axis=1, ddof=1) / values.mean(axis=1),
]


def derived_columns(values: Floats, header: Sequence[str]) -> list[int]:
    """The columns that number the rows, or that sum up two or more of the other columns."""
    if len(values) < 2 or len(header) < 2:
        return []
    found = _row_numbers(values)
    summaries = [c for c, text in enumerate(header) if headings.phrase(text) in headings.SUMMARIES]
    others = sorted(set(range(len(header))).difference(summaries, found))
    if len(values) >= MIN_ROWS:
        found += _headed_totals(values, header, others)
        found += _outer_totals(values, sorted(set(others).difference(found)))
    samples = sorted(set(others).difference(found))
    return found + [c for c in summaries if _summarises(values[:, c], values[:, samples])]


def _headed_totals(values: Floats, header: Sequence[str], columns: list[int]) -> list[int]:
    """Those with a heading such as `ctl_mean`, which really do sum up some of the rest."""
    headed = [c for c in columns if headings.has_part(header[c], headings.SUMMARY_PARTS)]
    if not headed:
        return []
    rest = values[:, [column for column in columns if column not in headed]]
    return [column for column in headed if _summarises(values[:, column], rest)]


def _outer_totals(values: Floats, columns: list[int]) -> list[int]:
    """Under any other heading, only the last or first: the middle of a steady rise is a mean."""
    found: list[int] = []
    for column in dict.fromkeys(columns[-1:] + columns[:1]):
        sources = [other for other in columns if other != column and other not in found]
        if _sums_up(values, column, sources):
            found.append(column)
    return found


def is_sum_or_mean(target: Floats, sources: Floats) -> bool:
    """Whether each of `target` is the sum, or each the mean, of its row of `sources`."""
    if sources.shape[1] < 2:
        return False
    present = np.ma.masked_invalid(sources)
    error = _rounding(sources) + RELATIVE_ROUNDING * np.abs(present).max(axis=1)
    is_sum = _equals(target, present.sum(axis=1), sources.shape[1] * error)
    return is_sum or _equals(target, present.mean(axis=1), error)


def _row_numbers(values: Floats) -> list[int]:
    """The one column that holds each row's number. Several such columns are a table of ranks."""
    rows, found = len(values), []
    if rows >= MIN_ROWS:
        for column in np.flatnonzero(values[0] % 1 == 0).tolist():
            if 0 <= values[0, column] <= rows and len(set(values[:MIN_ROWS, column])) == MIN_ROWS:
                steps = np.sort(values[:, column]) - np.arange(rows)
                if (steps == 0).all() or (steps == 1).all():
                    found.append(column)
    return found if len(found) == 1 else []


def _sums_up(values: Floats, column: int, sources: list[int]) -> bool:
    """Whether a column is the sum or the mean of the sources, and no mere copy of one."""
    first_rows = np.flatnonzero(np.isfinite(values[:, column]))[:ROWS_TRIED_FIRST]
    for rows in (values[first_rows], values):  # a few rows rule out nearly every sample
        if not (len(rows) and is_sum_or_mean(rows[:, column], rows[:, sources])):
            return False
    return not any(_equals(values[:, column], values[:, source], 0) for source in sources)


def _summarises(target: Floats, sources: Floats) -> bool:
    """Whether this is the sum or mean of some of the sources, or a statistic of them all."""
    if sources.shape[1] < 2:
        return False
    if any(is_sum_or_mean(target, members) for members in _likely_members(target, sources)):
        return True
    present = np.ma.masked_invalid(sources)
    return any(_equals(target, statistic(present), _rounding(sources)) for statistic in _STATISTICS)


def _likely_members(target: Floats, sources: Floats) -> Iterator[Floats]:
    """All the sources, and then the group that has the weight in a least-squares fit."""
    yield sources
    complete = np.isfinite(sources).all(axis=1) & np.isfinite(target)
    if complete.sum() > sources.shape[1]:
        weights = np.linalg.lstsq(sources[complete], target[complete], rcond=None)[0]
        yield sources[:, weights > weights.max() / 2]


def _equals(written: Floats, computed: Floats, error: Floats | float) -> bool:
    """Whether they differ by no more than `error` and the rounding of what is written."""
    allowed = error + _rounding(written) + RELATIVE_ROUNDING * np.abs(written)
    excess = np.ma.masked_invalid(np.abs(written - computed) - allowed)
    return bool(2 * excess.count() > len(written) and excess.max() <= 0)


def _rounding(values: Floats) -> float:
    """Half a unit in the last decimal place. Whole numbers are taken to be exact."""
    for decimals in range(MAX_DECIMALS + 1):
        if np.array_equal(values.round(decimals), values, equal_nan=True):
            return 0.5 * 0.1**decimals if decimals else 0
    return 0
