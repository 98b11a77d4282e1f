"""Benjamini and Hochberg's (1995) false discovery rates.

SciPy's cannot take the logarithms that enrichment needs, whose p-values can underflow.
"""

from __future__ import annotations

import numpy as np

from kmeans.provided.arrays import Floats


def log_fdr(log_p: Floats, tests: int) -> Floats:
    """The log rates for rising `log_p`, which are the smallest of `tests` p-values."""
    scaled = log_p + np.log(tests / np.arange(1, len(log_p) + 1))
    return np.minimum(np.minimum.accumulate(scaled[::-1])[::-1], 0)


def adjust_p(p: Floats) -> Floats:
    """The rates for p-values in any order. NaN is no test."""
    tested = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    rates = np.full(len(p), np.nan)
    with np.errstate(divide="ignore"):
        rates[tested] = np.exp(log_fdr(np.log(p[tested]), len(tested)))
    return rates
