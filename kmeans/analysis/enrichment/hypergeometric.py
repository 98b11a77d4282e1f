"""The hypergeometric test and its corrections, in logarithms so that no p-value becomes 0."""

from __future__ import annotations

import math
import sys

import numpy as np

from kmeans.provided.arrays import Floats, Ints, row_blocks

SIGNIFICANCE_LEVEL = 0.05
MIN_LOG_FLOAT = -700  # a probability with a smaller logarithm nears the end of floats


class Hypergeometric:
    """The number of marked genes in a cluster that is drawn at random from a population."""

    def __init__(self, population: int) -> None:
        self.population = population
        self._log_factorials = np.fromiter(map(math.lgamma, range(1, population + 2)), float)

    def log_pmf(self, hits: Ints, drawn: int, marked: Ints) -> Floats:
        """ln P(exactly `hits` of the genes drawn are marked)."""
        log_ways = self._log_choose(marked, hits)
        log_ways += self._log_choose(self.population - marked, drawn - hits)
        return log_ways - self._log_choose(np.array(self.population), np.array(drawn))

    def log_tail(self, hits: Ints, drawn: int, marked: Ints) -> Floats:
        """ln P(at least `hits` of the genes drawn are marked).

        >>> format_p(Hypergeometric(100).log_tail(np.array([3]), 3, np.array([4]))[0], digits=3)
        '2.47e-05'
        """
        pairs, inverse = np.unique(marked * (drawn + 1) + hits, return_inverse=True)
        marked, hits = np.divmod(pairs, drawn + 1)
        max_hits = np.minimum(marked, drawn)
        # A count's standard deviation is at most half the root of `max_hits`, and terms that lie
        # ten of them past the largest term change no digit.
        peak = np.maximum(hits, drawn * marked // self.population)
        max_hits = np.minimum(max_hits, peak + (5 * np.sqrt(max_hits)).astype(np.intp) + 20)
        tails = np.empty(len(pairs))
        for block in row_blocks(len(pairs), int((max_hits - hits).max(initial=0)) + 1):
            counts = hits[block, None] + np.arange((max_hits - hits)[block].max() + 1)
            last = max_hits[block, None]
            terms = self.log_pmf(np.minimum(counts, last), drawn, marked[block, None])
            largest = terms.max(axis=1)
            sums = np.exp(terms - largest[:, None]).sum(axis=1, where=counts <= last)
            tails[block] = largest + np.log(sums)
        tails[hits <= np.maximum(drawn + marked - self.population, 0)] = 0
        return np.minimum(tails, 0)[inverse]

    def _log_choose(self, n: Ints, k: Ints) -> Floats:
        logs = self._log_factorials
        ways: Floats = logs[n] - logs[k] - logs[n - k]
        return ways


def log_bonferroni(log_p: Floats, tests: int) -> Floats:
    return np.minimum(log_p + math.log(tests), 0)


def probability(log_p: float) -> float:
    """As a float: the smallest normal one, rather than 0, where it would underflow."""
    return max(math.exp(log_p), sys.float_info.min)


def format_p(log_p: float, digits: int = 2) -> str:
    """A probability, given its logarithm, even if it is too small for a float.

    >>> format_p(math.log(0.0312)), format_p(-2000)
    ('0.031', '2.6e-869')
    """
    if log_p > MIN_LOG_FLOAT:
        return f"{math.exp(log_p):.{digits}g}"
    power, fraction = divmod(log_p / math.log(10), 1)
    mantissa, carry = f"{10**fraction:.{digits - 1}e}".split("e")
    return f"{mantissa}e{int(power) + int(carry)}"
