"""A gene: a name, and its expression level under each condition.

>>> a, b = Gene("a", [4.6, 1.9, 2.4]), Gene("b", [2.2, 6.6, 5.5])
>>> a.ranks.tolist(), b.ranks.tolist()
([2, 0, 1], [0, 2, 1])
>>> round(a.euclidean_distance(b), 3), a.spearman_distance(b)
(6.12, 2.0)
"""

import math

from kmeans.provided.arrays import ArrayLike, Floats, Ints, as_tuple, as_values, read_only
from kmeans.provided.errors import InputError
from kmeans.provided.ranks import rank


class Gene:
    """An immutable expression profile. Two Genes are equal if they have the same name."""

    def __init__(self, name: str, values: ArrayLike) -> None:
        self._name = name
        self._values = as_values(name, values)
        self._ranks = rank(self._values)
        # The same numbers as tuples of floats, which plain Python reads far faster than arrays.
        self._value_tuple = as_tuple(self._values)
        self._rank_tuple = as_tuple(self._ranks)

    @property
    def name(self) -> str:
        return self._name

    @property
    def values(self) -> Floats:
        """The expression level under each condition."""
        return read_only(self._values)

    @property
    def ranks(self) -> Ints:
        """For each value, the number of this gene's values that are strictly smaller."""
        return read_only(self._ranks)

    def euclidean_distance(self, other: "Gene") -> float:
        """Return sqrt((x1 - y1)^2 + ... + (xm - ym)^2), for the two genes' values x and y."""
        return math.dist(self._value_tuple, other._value_tuple)

    def spearman_distance(self, other: "Gene") -> float:
        """Return 0 if the genes rank the conditions alike, 2 if in opposite orders."""
        m = len(self._ranks)
        if m < 2:
            raise InputError("Spearman distance needs 2 or more conditions to rank")
        # 1 - rho = 6 * (d1^2 + ... + dm^2) / (m * (m^2 - 1)), for the differences in rank d
        sum_of_squares = round(math.dist(self._rank_tuple, other._rank_tuple) ** 2)
        return 6 * sum_of_squares / (m * (m * m - 1))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Gene) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self._name)

    def __repr__(self) -> str:
        shown = [f"{value:g}" for value in self.values[:4]]
        if len(self.values) > 4:
            shown.append("...")
        return f"Gene({self.name!r}, [{', '.join(shown)}])"
