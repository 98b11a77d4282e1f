"""Samples in groups: the factors that annotate a table, and averages over replicates."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from kmeans.analysis.preparation.levels import quantities
from kmeans.provided.arrays import Floats, Ints
from kmeans.provided.errors import InputError, some

MAX_DEFAULT_FACTORS = 5
MAX_LEVELS = 12  # that colours and markers can tell apart


class Factor(NamedTuple):
    name: str
    levels: list[str]
    codes: Ints  # each sample's level, or -1 if it is not known

    @property
    def is_ordered(self) -> bool:
        return len(self.levels) > 2 and quantities(self.levels) is not None

    def take(self, samples: Ints) -> Factor:
        return self._replace(codes=self.codes[samples])


def find_factor(annotations: Mapping[str, Sequence[str]], name: str) -> Factor:
    """Levels come in order of appearance, or by value if they are times or doses.

    >>> find_factor({"time": ["Day10", "", "Day2"]}, "time")
    Factor(name='time', levels=['Day2', 'Day10'], codes=array([ 1, -1,  0]))
    """
    key = name if name in annotations else {k.lower(): k for k in annotations}.get(name.lower())
    if key is None:
        known = f"choose from {some([*annotations], 12)}" if annotations else "add a sample sheet"
        raise InputError(f"the samples have no annotation {name!r}; {known}")
    levels = [level for level in dict.fromkeys(annotations[key]) if level]
    if (amounts := quantities(levels)) is not None:
        levels = [levels[place] for place in amounts.argsort()]
    code_of = {level: code for code, level in enumerate(levels)}
    return Factor(key, levels, np.array([code_of.get(v, -1) for v in annotations[key]], np.intp))


def choose_factors(
    annotations: Mapping[str, Sequence[str]], wanted: Iterable[str] | None, first: Iterable[Factor]
) -> list[Factor]:
    """The `wanted` factors; by default the `first`, and a few others that group the samples."""
    if wanted is not None:
        return [find_factor(annotations, name) for name in wanted]
    chosen = {factor.name: factor for factor in first}
    for name in annotations:
        factor = find_factor(annotations, name)
        is_grouping = 2 <= len(factor.levels) <= min(MAX_LEVELS, 0.75 * len(factor.codes))
        is_news = not any(_group_alike(factor, other) for other in chosen.values())
        if is_grouping and is_news and len(chosen) < MAX_DEFAULT_FACTORS:
            chosen[name] = factor
    return list(chosen.values())


def _group_alike(one: Factor, other: Factor) -> bool:
    return len(set(zip(one.codes, other.codes))) == len(set(one.codes)) == len(set(other.codes))


def group_means(values: Floats, group: Factor | None, by: Factor | None) -> Floats:
    """Rows x levels of `by` x levels of `group`, with NaN for a pair that no sample has.

    Without `by` there is one level, and without `group` each column is its own.
    """
    if group is None:
        return values[:, None]
    lines, codes = (len(by.levels), by.codes) if by else (1, np.zeros_like(group.codes))
    samples = np.flatnonzero((group.codes >= 0) & (codes >= 0))
    if not len(samples):
        wanted = f"both {group.name} and {by.name}" if by else group.name
        raise InputError(f"no sample has a value for {wanted}; choose another annotation")
    members = np.zeros((len(codes), lines * len(group.levels)))
    members[samples, (codes * len(group.levels) + group.codes)[samples]] = 1
    counts = members.sum(axis=0)
    means: Floats = values @ members / np.where(counts > 0, counts, np.nan)
    return means.reshape(len(values), lines, len(group.levels))
