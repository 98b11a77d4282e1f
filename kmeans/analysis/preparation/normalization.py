"""Make samples comparable, and put counts on a scale where noise does not depend on size."""

from __future__ import annotations

import numpy as np

from kmeans.analysis.preparation.kinds import has_many_zeros
from kmeans.analysis.preparation.moments import row_deviations, row_means
from kmeans.analysis.preparation.steps import recorded
from kmeans.formats.tables.conversion import TableLike, as_table
from kmeans.formats.tables.table import Table
from kmeans.provided.arrays import Bools, Floats
from kmeans.provided.errors import InputError

METHODS = ("median-ratio", "cpm", "quantile", "median", "none")
MIN_COMPLETE_GENES = 50
MIN_DISPERSION, MAX_DISPERSION = 0.01, 1.0


def size_factors(table: TableLike) -> Floats:
    """Each sample's depth: the median of its ratios to the genes' geometric means, as in DESeq2.

    Only genes without a zero count. Where there are hardly any, the better-expressed half of all
    genes is used, each in the samples that have it.

    >>> size_factors([[1, 4], [10, 40], [0, 7]]).round(9).tolist()
    [0.5, 2.0]
    """
    table = as_table(table)
    logs = np.log(table.values, where=table.values > 0, out=np.full(table.values.shape, np.nan))
    factors: Floats = np.exp(_median_offsets(table, logs))
    return factors


def normalize(table: TableLike, method: str = "median-ratio") -> Table:
    """Remove the differences between samples that affect all genes alike.

    Args:
        table: Any table.
        method: "median-ratio" divides by `size_factors`, and "median" does the like for values that
            are logs already. "cpm" scales each sample to a total of a million. "quantile" gives all
            samples one distribution. "none" does nothing.
    """
    table = as_table(table)
    if method not in METHODS:
        raise InputError(f"`normalize` is {method!r}; use one of {', '.join(METHODS)}")
    if method == "none":
        return table
    if method == "quantile":
        sentence = "Samples were quantile-normalised (Bolstad et al. 2003)."
        return recorded(table, sentence, values=_quantile_normalized(table.values))
    if method == "median":
        sentence = "Each sample's median difference from the genes' means was subtracted."
        return recorded(table, sentence, values=_shifted(table.values, log_offsets(table)))
    if method == "cpm":
        _check_not_negative(table, "scaling to a million")
        _check_measured(table, table.values > 0)
        per_million = table.values * (1e6 / np.nansum(table.values, axis=0))
        return recorded(table, "Values were scaled to counts per million.", values=per_million)
    factors = size_factors(table)
    sentence = (
        "Samples were normalised by the median of ratios (Anders and Huber 2010), with size "
        f"factors from {factors.min():.2f} to {factors.max():.2f}."
    )
    return recorded(table, sentence, values=table.values / factors)


def vst(table: TableLike) -> Table:
    """Stabilise the variance of normalised counts. Large counts come out as their log2.

    A count of mean m is taken to have variance m + a m², with one dispersion a for all genes.
    """
    table = as_table(table)
    _check_not_negative(table, "a variance-stabilising transformation")
    dispersion = _common_dispersion(table.values)
    # The integral of 1 / sqrt(variance), in units of log2.
    values = 2 / np.log(2) * np.arcsinh(np.sqrt(dispersion * table.values)) - np.log2(
        4 * dispersion
    )
    sentence = (
        "The variance was stabilised by the negative binomial's inverse hyperbolic sine "
        f"transformation, on a log2 scale, with a common dispersion of {dispersion:.3g}."
    )
    return recorded(table, sentence, values=values)


def log_offsets(table: Table) -> Floats:
    """How far each sample of log values lies above the others, for the better-expressed genes."""
    means = row_means(table.values)
    return _median_offsets(table, table.values[means >= np.nanmedian(means[means != 0])])


def _median_offsets(table: Table, logs: Floats) -> Floats:
    present = ~np.isnan(logs)
    _check_measured(table, present)
    complete, detected = present.all(axis=1), present.any(axis=1)
    if complete.sum() >= min(MIN_COMPLETE_GENES, detected.sum() / 10):
        logs = logs[complete]
        return np.asarray(np.median(logs - logs.mean(axis=1, keepdims=True), axis=0))
    logs, present = logs[detected], present[detected]
    means = row_means(logs)
    strength = means + np.log(present.sum(axis=1))
    strong = strength >= np.median(strength)
    if present[strong].any(axis=0).all():
        logs, means = logs[strong], means[strong]
    offsets: Floats = np.nanmedian(logs - means[:, None], axis=0)
    return offsets - float(offsets.mean())


def _shifted(logs: Floats, offsets: Floats) -> Floats:
    """Under log(value + 1), an undetected gene must stay at 0."""
    if has_many_zeros(logs) and np.nanmin(logs) == 0:
        return np.asarray(np.log2((np.exp2(logs) - 1) / np.exp2(offsets) + 1))
    return logs - offsets


def _quantile_normalized(values: Floats) -> Floats:
    """Ties get the value of their mean rank, and a sample with gaps is stretched, as in limma."""
    grid = np.linspace(0, 1, len(values))
    ascending = [np.sort(column[~np.isnan(column)]) for column in values.T]
    stretched = [np.interp(grid, np.linspace(0, 1, len(s)), s) for s in ascending if len(s)]
    target, result = np.mean(stretched, axis=0), np.empty(values.shape)
    for column, present in enumerate(ascending):
        first, end = (present.searchsorted(values[:, column], side) for side in ("left", "right"))
        result[:, column] = np.interp(
            (first + end - 1) / 2 / max(1, len(present) - 1), grid, target
        )
    return np.where(np.isnan(values), np.nan, result)


def _common_dispersion(counts: Floats) -> float:
    """The median of the moment estimates, over the better-expressed half of the detected genes."""
    means = row_means(counts)
    rows = np.flatnonzero((means > 0) & (np.count_nonzero(~np.isnan(counts), axis=1) > 1))
    if not len(rows):
        return MIN_DISPERSION
    rows = rows[means[rows] >= np.median(means[rows])]
    estimates = (row_deviations(counts[rows]) / means[rows]) ** 2 - 1 / means[rows]
    return float(np.clip(np.median(estimates), MIN_DISPERSION, MAX_DISPERSION))


def _check_measured(table: Table, present: Bools) -> None:
    for column in np.flatnonzero(~present.any(axis=0)).tolist():
        raise InputError(
            f"{table.source}: sample {table.conditions[column]} detects no gene, so it cannot be "
            "normalised; leave it out with `drop_conditions`"
        )


def _check_not_negative(table: Table, purpose: str) -> None:
    for row, column in np.argwhere(table.values < 0)[:1].tolist():
        raise InputError(
            f"{table.locate(row, column)}: {table.values[row, column]:g} is negative, but "
            f"{purpose} is for counts"
        )
