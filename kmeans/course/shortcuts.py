"""Quick stand-ins for the innermost TODOs, used only in place of ones that passed their checks.

Remaking the hand-in with plain loops takes seconds a student, nearly all of it in these methods.
This file is sent as source to the process that runs a student's code, and imports nothing of ours.
"""

from __future__ import annotations

from functools import cached_property
from math import dist
from typing import Any

import numpy as np


class Gene:
    values: Any
    ranks: Any

    @cached_property
    def _value_tuple(self) -> tuple[float, ...]:
        return tuple(self.values.tolist())

    @cached_property
    def _rank_tuple(self) -> tuple[float, ...]:
        return tuple(map(float, self.ranks))

    def euclidean_distance(self, other: Gene) -> float:
        return dist(self._value_tuple, other._value_tuple)

    def spearman_distance(self, other: Gene) -> float:
        m = len(self._rank_tuple)
        return 6 * round(dist(self._rank_tuple, other._rank_tuple) ** 2) / (m * (m * m - 1))


class Cluster:
    genes: set[Gene]

    def mean_values(self) -> Any:
        return np.array([gene.values for gene in self.genes]).mean(axis=0).tolist()
