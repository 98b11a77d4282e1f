"""A clustering as figures show it: genes in order, as values or shapes, with means and spreads."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypedDict, TypeVar

import numpy as np

from kmeans.analysis.enrichment.organisms import gene_symbols
from kmeans.analysis.preparation.time_courses import sample_times
from kmeans.analysis.summaries.groups import (
    MAX_LEVELS,
    Factor,
    choose_factors,
    find_factor,
    group_means,
)
from kmeans.analysis.summaries.scales import check_drawable, usual_range
from kmeans.engine.clustering import Clustering, clustering_or_table
from kmeans.engine.metrics import standardize
from kmeans.formats.tables.sample_labels import sample_labels
from kmeans.formats.tables.table import Table
from kmeans.provided.arrays import Bools, Floats, Ints, max_abs
from kmeans.provided.errors import InputError, some

MAX_MARKS = 100
_MAX_SYMBOL_LENGTH = 20
_Cells = TypeVar("_Cells", Floats, Bools)


class ViewOptions(TypedDict, total=False):
    """What every figure and the report can be told; `figures.profiles` describes each."""

    group: str | None
    by: str | None
    bars: Iterable[str] | None
    mark: Iterable[str]
    shapes: bool | None
    unit: str | None


@dataclass(frozen=True, eq=False)
class Profile:
    """One cluster. An empty one has NaN for its mean, and one of a single gene has no spread."""

    label: int
    number: int | None  # None stands for all the genes of a table that is not clustered
    name: str
    rows: Ints  # the gene that shows the mean's pattern most strongly comes first
    mean: Floats  # lines x points; see `group_means`
    deviation: Floats  # the standard deviation among genes, dividing by n - 1


class ClusterView:
    """What every figure starts from. The arguments are those of `figures.profiles`.

    Attributes:
        columns: The table's columns, in the order in which they are drawn.
        conditions: Their names, in that order.
        values: Genes x those columns, as they are drawn.
        curves: Genes x lines x points: `values`, with replicates averaged.
        profiles: Every cluster's; `shown` has those that were asked for.
    """

    def __init__(
        self,
        source: Any,
        labels: Any = None,
        clusters: Iterable[int] | None = None,
        *,
        metric: str | None = None,
        group: str | None = None,
        by: str | None = None,
        bars: Iterable[str] | None = None,
        mark: Iterable[str] = (),
        shapes: bool | None = None,
        unit: str | None = None,
    ) -> None:
        self.result, self.is_clustered = clustering_or_table(source, labels, metric)
        self.data, table = self.result.data, self.result.table
        check_drawable(self.data.values)
        self.noun = table.row_noun
        self.shapes = self.result.metric != "euclidean" if shapes is None else shapes
        self.has_missing = self.data.missing is not None and bool(self.data.missing.any())
        self.unit = unit or ("z-score" if self.shapes else "Expression")
        values = self._as_drawn(self.data.values)

        self.group: Factor | None = None
        self.by: Factor | None = None
        self.bars: list[Factor] = []  # of the columns
        self.classes: list[Factor] = []  # of the rows, where those are samples
        annotations = table.row_annotations if self.noun == "sample" else table.annotations
        design = _design(annotations, group, by)
        factors = choose_factors(annotations, _as_list(bars), design)
        if self.noun == "sample":
            self._arrange_genes_as_columns(values, factors)
        else:
            self._arrange_samples_as_columns(design, factors)

        self.points = self.group.levels if self.group else self.conditions  # of a profile
        self.values = self.in_order(values)
        self.curves = group_means(self.values, self.group, self.by)
        self.profiles = [self._profile(label) for label in range(self.result.k)]
        self.shown = self.profiles if clusters is None else self._select(clusters)
        self.marked_rows, self.marked_columns = self._find(_as_list(mark) or [])

    def _arrange_genes_as_columns(self, values: Floats, factors: Sequence[Factor]) -> None:
        """For clusters of samples. The factors then describe rows, and nothing is averaged."""
        self.column_noun = "Gene"
        self.columns = _order_by_cluster(values, self.result)
        names = _gene_labels(self.result.table)
        self.conditions = [names[column] for column in self.columns.tolist()]
        self.classes = [factor.take(self.data.table_rows) for factor in factors]

    def _arrange_samples_as_columns(
        self, design: Sequence[Factor], factors: Sequence[Factor]
    ) -> None:
        """A block for each level of `by`; within it by `group`, and then as the table has them."""
        table = self.result.table
        self.column_noun = "Condition" if sample_times(table) is None else "Time"
        names = sample_labels(table)
        self.columns = np.lexsort([np.arange(len(names)), *(each.codes for each in design)])
        self.conditions = [names[column] for column in self.columns.tolist()]
        self.group, self.by, *_ = [*(factor.take(self.columns) for factor in design), None, None]
        self.bars = [factor.take(self.columns) for factor in factors]
        if self.by and len(self.by.levels) > MAX_LEVELS:
            raise InputError(
                f"`by` draws {MAX_LEVELS} lines at most, but {self.by.name} has more levels"
            )

    def _as_drawn(self, values: Floats) -> Floats:
        return standardize(values) if self.shapes else values

    def in_order(self, cells: _Cells) -> _Cells:
        """Anything that has a column for each condition, with these in the order of the figures."""
        return cells if (np.diff(self.columns) > 0).all() else cells[:, self.columns]

    def centroid_curves(self, centroids: Floats) -> Floats:
        """Centroids in the form of `curves`. Those of z-scores need no more scaling."""
        if not self.result.points.metric.standardizes:
            centroids = self._as_drawn(centroids)
        return group_means(self.in_order(centroids), self.group, self.by)

    def _profile(self, label: int) -> Profile:
        rows = self.result.members[label]
        members, zeros = self.curves.take(rows, axis=0), np.zeros(self.curves.shape[1:])
        mean = members.mean(axis=0) if len(rows) else zeros + np.nan
        deviation = members.std(axis=0, ddof=1) if len(rows) > 1 else zeros
        if not self.is_clustered:
            return Profile(label, None, "", rows, mean, deviation)
        pattern = np.nan_to_num(mean)
        strength = np.tensordot(np.nan_to_num(members), pattern / (max_abs(pattern) or 1))
        order = np.lexsort([-strength, *(factor.codes[rows] for factor in self.classes[:1])])
        number, name = self.result.numbers[label], self.result.names[label]
        return Profile(label, number, name, rows[order], mean, deviation)

    def _select(self, numbers: Iterable[int]) -> list[Profile]:
        if not self.is_clustered:
            raise InputError("there are no clusters to choose from; give a listing, or labels")
        known = {profile.number: profile for profile in self.profiles}
        chosen = list(dict.fromkeys(numbers))
        for number in chosen or [0]:
            if number not in known:
                choices = some([str(number) for number in known], 12)
                raise InputError(f"there is no cluster {number!r}; choose from {choices}")
        return [known[number] for number in chosen]

    def _find(self, wanted: Sequence[str]) -> tuple[list[int], list[int]]:
        """The rows and columns with these ids or symbols, in any case if none is exact."""
        if not wanted:
            return [], []
        genes, places = len(self.data), self._places_by_name()
        folded = {name.casefold(): found for name, found in places.items()}
        marked: set[int] = set()
        for name in wanted:
            if not name or not (found := places.get(name) or folded.get(name.casefold())):
                nearest = difflib.get_close_matches(name, places)
                advice = f"the nearest are {some(nearest)}" if nearest else "leave it out"
                raise InputError(f"`mark` has {name!r}, which is not in any cluster; {advice}")
            marked.update(found)
        if len(marked) > MAX_MARKS:
            raise InputError(f"`mark` matches {len(marked)} names; choose {MAX_MARKS} at most")
        rows = sorted(place for place in marked if place < genes)
        return rows, sorted(place - genes for place in marked if place >= genes)

    def _places_by_name(self) -> dict[str, list[int]]:
        """By id and by symbol. Columns that are genes are numbered on from the rows."""
        ids, symbols = list(self.data.names), self.common_names[: len(self.data)]
        if self.noun == "sample":
            ids += [self.data.table.conditions[column] for column in self.columns]
            symbols += self.conditions
        places: dict[str, list[int]] = {}
        for names in (ids, symbols):
            for place, name in enumerate(names):
                places.setdefault(name.partition(" / ")[0], []).append(place)
        return places

    def measured(self, rows: Ints | slice = slice(None)) -> Floats:
        """These genes' `values`, with NaN where a cell was filled in."""
        if self.data.missing is None:
            return self.values[rows]
        return np.where(self.in_order(self.data.missing[rows]), np.nan, self.values[rows])

    @cached_property
    def common_names(self) -> list[str]:
        """Each gene's symbol and what else the table calls it, or ""; the unclustered come last."""
        data, table = self.data, self.data.table
        symbols = gene_symbols(self.result) if self.noun == "gene" else {}
        rows, merged = [*data.table_rows.tolist(), *data.unclustered_rows], []
        for name, row in zip([*data.names, *data.unclustered], rows):
            given = table.descriptions[row] if table.descriptions else ""
            parts = [symbols.get(name, ""), "" if given == table.names[row] else given]
            merged.append(" / ".join(filter(None, dict.fromkeys(parts))))
        return merged

    def label_of(self, row: int) -> str:
        """What a figure calls a gene: its symbol, or else its id and any description."""
        name, common = self.data.names[row], self.common_names[row]
        symbol = common.partition(" / ")[0]
        if len(symbol.split()) == 1 and len(symbol) <= _MAX_SYMBOL_LENGTH:
            return symbol
        return f"{name}  {common}".strip()

    def shared_range(self, tail: float = 0.002) -> tuple[float, float]:
        """One scale for all profiles, for every band and marked gene and most other values."""
        edges = [p.mean + side * p.deviation for p in self.profiles for side in (-1, 1)]
        held = np.append([*edges, *self.curves[self.marked_rows]], usual_range(self.curves, tail))
        return float(np.nanmin(held)), float(np.nanmax(held))


def _design(
    annotations: Mapping[str, Sequence[str]], group: str | None, by: str | None
) -> list[Factor]:
    if by and not group:
        raise InputError("`by` splits the profiles of groups; give `group` too")
    return [find_factor(annotations, name) for name in (group, by) if name]


def _as_list(names: Iterable[str] | None) -> list[str] | None:
    return None if names is None else [names] if isinstance(names, str) else list(map(str, names))


def _gene_labels(table: Table) -> list[str]:
    """For a table whose columns are genes, each one's symbol, or else its id."""
    names, shipped = table.conditions, gene_symbols(list(table.conditions))
    own = table.annotations.get("symbol") or [""] * len(names)
    return [symbol or shipped.get(name, name) for symbol, name in zip(own, names)]


def _order_by_cluster(values: Floats, result: Clustering) -> Ints:
    """Columns by the cluster in which they are highest, and then by its lead over the next."""
    means = np.array([values[rows].mean(axis=0) for rows in result.members if len(rows)])
    return np.lexsort([-np.ptp(np.sort(means, axis=0)[-2:], axis=0), means.argmax(axis=0)])
