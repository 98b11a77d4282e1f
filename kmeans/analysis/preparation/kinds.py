"""See what a table's values are, since each kind needs its own preparation.

Every test is of a share or a quantile of the cells, so that no single cell decides.
"""

from __future__ import annotations

import numpy as np

from kmeans.analysis.preparation.moments import row_deviations, row_means
from kmeans.formats.tables.conversion import TableLike, as_table
from kmeans.formats.tables.table import Table
from kmeans.provided.arrays import Bools, Floats
from kmeans.provided.errors import InputError

KINDS = {
    "counts": "read counts",
    "tpm": "TPM, FPKM or CPM",
    "intensities": "intensities, or other values on a linear scale",
    "ratios": "ratios",
    "fractions": "fractions or percentages",
    "log": "log expression values",
    "log-ratios": "log ratios",
    "z-scores": "z-scores",
}
LEVELS = ("counts", "tpm", "intensities", "log")  # the kinds of values that are not ratios
UNCLEAR = "unclear"

CELLS_SEEN = 50_000
TAIL = 0.002  # this share of the cells at either end, and at least one cell, is passed over
MAX_LOG = 50  # no instrument reads 2 ** 50
MAX_TYPICAL_COUNT = 100_000  # mass spectrometers report whole numbers too, but far larger ones
MAX_TPM_TOTAL = 2e6  # TPM and CPM add up to a million, and FPKM to about that
MIN_SCALED_COUNT = 0.2  # one read, over a size factor of 5
MAX_SCALED_ONE = 5  # one read, over a size factor of 0.2
# Measured on the real tables of the tests: sequencing leaves 0.3% to 67% of cells at 0, and an
# array at most 0.1%, by rounding.
SOME_ZEROS, MANY_ZEROS = 0.002, 0.01
MIN_WHOLE_SHARE = 0.3  # Salmon and RSEM estimate whole numbers for genes that share no reads
MAX_NEGATIVE_SHARE = 0.2  # of logs of expression; log ratios have about half
NEARLY_ALL = 0.9


def value_kind(data: TableLike) -> str:
    """What the values look like: a key of `KINDS`, or "unclear" if several fit.

    >>> value_kind([[0, 3], [950, 1400]]), value_kind([[-1.2, 0.4], [0.9, -0.3]])
    ('counts', 'log-ratios')
    """
    kinds = fitting_kinds(as_table(data).values)
    return kinds[0] if len(kinds) == 1 else UNCLEAR


def sure_kind(table: Table) -> str:
    """The one kind that fits. Each is prepared in its own way, so of several the user chooses."""
    kinds = fitting_kinds(table.values)
    if len(kinds) > 1:
        choices = " or ".join(f'`values="{kind}"` ({KINDS[kind]})' for kind in kinds)
        raise InputError(f"the values of {table.source} fit several kinds; say which: {choices}")
    return kinds[0]


def fitting_kinds(values: Floats) -> list[str]:
    """The kinds that these genes x samples could be, the likeliest first."""
    rows = _some_rows(values)
    cells = rows[np.isfinite(rows) & (rows != 0)]
    if not len(cells):
        return ["log-ratios"]
    if are_z_scores(rows):
        return ["z-scores"]
    low, _, high = _range_of(cells)
    if low >= 0:
        return _positive_kinds(values, rows, cells)
    if high > MAX_LOG and high > -3 * low:  # a background was subtracted
        return ["intensities"]
    is_mostly_positive = np.mean(cells < 0) < MAX_NEGATIVE_SHARE
    return ["log" if is_mostly_positive or _level_dominates(rows) else "log-ratios"]


def _positive_kinds(values: Floats, rows: Floats, cells: Floats) -> list[str]:
    """`rows` are a sample of `values`, and `cells` are its cells that are not 0 or missing."""
    low, median, high = _range_of(cells)
    if are_shares(values):
        return ["tpm"]
    if high <= 1:
        return ["fractions"]
    if high <= 100 and np.mean(cells > 80) > 0.05:  # counts would thin out towards their top
        return ["fractions", "counts", "intensities"]
    if median > MAX_TYPICAL_COUNT:
        return ["intensities"]
    if _are_counts(cells, high):
        return ["counts"]
    if _are_near_one(rows):
        return ["ratios"]
    if high <= MAX_LOG and not _spread_follows_level(rows):
        # Logs of expression are mostly over 2, unless undetected genes pull them to 0.
        return ["log"] if median > 2 or has_many_zeros(rows) else ["log", "ratios"]
    return _linear_kinds(values, low)


def _are_counts(cells: Floats, high: float) -> bool:
    is_whole = cells % 1 == 0
    return _nearly_all(is_whole) or bool(high > MAX_LOG and is_whole.mean() > MIN_WHOLE_SHARE)


def _linear_kinds(values: Floats, low: float) -> list[str]:
    """The kinds that fit fractional values on a linear scale, whose least but 0 is about `low`."""
    total = np.median(np.nansum(values, axis=0))
    if 0.8e6 < total < 1.01e6 and _nearly_all(_adds_up_to(values, total, rtol=0.2)):
        return ["tpm"]
    if low > MAX_SCALED_ONE or not _has_share(values == 0, SOME_ZEROS):
        return ["intensities"]
    if total > MAX_TPM_TOTAL:
        return ["counts"]
    if not has_many_zeros(values):
        return ["intensities"]
    return ["tpm"] if low < MIN_SCALED_COUNT else ["counts", "tpm"]


def are_shares(values: Floats) -> bool:
    """Whether several samples each add up to 1, or each to 100."""
    return values.shape[1] > 1 and any(
        _nearly_all(_adds_up_to(values, whole, rtol=0.005)) for whole in (1, 100)
    )


def are_z_scores(values: Floats) -> bool:
    """Whether the genes each have mean 0 and standard deviation 1, over n or over n - 1."""
    rows, samples = _some_rows(values), values.shape[1]
    deviations = row_deviations(rows)
    varies = deviations > 0
    if samples < 3 or varies.sum() < 3:
        return False
    is_centred = np.abs(row_means(rows[varies])) < 0.05
    return any(
        _nearly_all(is_centred & np.isclose(deviations[varies], unit, rtol=0.03))
        for unit in (1, (samples / (samples - 1)) ** 0.5)
    )


def were_z_scores(values: Floats) -> bool:
    """Whether the genes' variances are near 1, and far more alike than sampling could leave them.

    That outlives clipping, or the loss of a sample.
    """
    deviations = row_deviations(_some_rows(values))
    deviations = deviations[deviations > 0]
    if len(deviations) < 100 or not 0.7 < np.median(deviations) < 1.2:
        return False
    by_sampling = 2 / (values.shape[1] - 1)  # the least variance of log variances
    return bool(np.var(2 * np.log(deviations)) < by_sampling / 2)


def has_many_zeros(values: Floats) -> bool:
    return _has_share(values == 0, MANY_ZEROS)


def has_negatives(values: Floats) -> bool:
    return _has_share(values < 0, TAIL)


def advice(data: TableLike) -> str | None:
    """A hint for a table that should not be clustered as it stands."""
    table = as_table(data)
    rows = _some_rows(table.values)
    low, high = np.fmin.reduce(rows, None), np.fmax.reduce(rows, None)
    if not high > max(2 * MAX_LOG, 10 * low):
        return None
    kind = fitting_kinds(table.values)[0]
    if kind not in ("counts", "tpm", "intensities"):
        return None
    depth = "sequencing depth" if kind == "counts" else "each sample's overall level"
    return (
        f"hint: these values look like {KINDS[kind]}, in which {depth} and the noise of weak genes "
        "(and under euclidean, each gene's size) can outweigh the patterns; use analyze, or first "
        "prepare --auto --top 2000 --zscore"
    )


def _some_rows(values: Floats) -> Floats:
    return values[:: max(1, min(values.size // CELLS_SEEN, len(values) // 100))]


def _range_of(cells: Floats) -> tuple[float, float, float]:
    """The least, the median and the greatest, without the tails. A toy table has none to spare."""
    ascending = np.sort(cells)
    tail = max(1, int(TAIL * len(cells))) if len(cells) >= 10 else 0
    return ascending[tail], ascending[len(cells) // 2], ascending[-1 - tail]


def _has_share(is_such: Bools, share: float) -> bool:
    return bool(np.count_nonzero(is_such) > max(1, share * is_such.size))


def _nearly_all(is_such: Bools) -> bool:
    """Whether this holds for nine in ten or, of three or more, for all but one."""
    exceptions = len(is_such) - np.count_nonzero(is_such)
    return bool(exceptions <= max(len(is_such) > 2, (1 - NEARLY_ALL) * len(is_such)))


def _adds_up_to(values: Floats, total: float, rtol: float) -> Bools:
    return np.asarray(np.isclose(np.nansum(values, axis=0), total, rtol=rtol))


def _are_near_one(rows: Floats) -> bool:
    """Whether three genes in four have a mean within twofold of 1, as ratios to a reference do."""
    means = row_means(rows)
    means = means[means > 0]
    return bool(np.mean((means > 0.5) & (means < 2)) > 0.75)


def _level_dominates(rows: Floats) -> bool:
    """Whether genes differ far more than samples do, as log CPM does and log ratios do not."""
    highest, lowest = np.fmax.reduce(rows, axis=1), np.fmin.reduce(rows, axis=1)
    low, _, high = _range_of(middles := (highest + lowest)[np.isfinite(highest)] / 2)
    return bool(middles.clip(low, high).std() > np.nanmedian(highest - lowest) > 0)


def _spread_follows_level(rows: Floats) -> bool:
    """Whether the top genes vary more nearly in step with their level, which logs would undo."""
    means, deviations = row_means(rows), row_deviations(rows)
    measured = np.flatnonzero((means > 0) & (deviations > 0))
    if len(measured) < 100:
        return False
    tenths = np.array_split(measured[np.argsort(means[measured])], 10)
    level, spread = (np.median(x[tenths[9]]) / np.median(x[tenths[6]]) for x in (means, deviations))
    return bool(level > 3 and spread > level**0.75)
