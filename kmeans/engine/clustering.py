"""The result of any way to cluster."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np

from kmeans.cluster import Cluster
from kmeans.engine.dataset import Data, Dataset, load_dataset
from kmeans.engine.labels import GeneLabels, match_labels, match_listing
from kmeans.engine.metrics import get_metric
from kmeans.engine.partition import assign
from kmeans.engine.points import Points
from kmeans.engine.result_cluster import ResultCluster
from kmeans.engine.rows import members_of
from kmeans.engine.threads import in_threads
from kmeans.formats.outputs import Outputs, PathName
from kmeans.formats.results import clusters as files
from kmeans.formats.tables.table import Table
from kmeans.provided.arrays import Floats, Ints, read_only
from kmeans.provided.errors import InputError, plural, some
from kmeans.provided.listing import Listing, format_listing, read_listing
from kmeans.provided.text import source_name

Self = TypeVar("Self", bound="Clustering")
STOP_REASONS = {
    "converged": "converged: no gene moved",
    "cycle": "cycle: the clusters returned to an earlier state, and would repeat for ever",
    "tolerance": "tolerance: the centroids have nearly stopped, but genes were still moving",
    "max-iterations": "max-iterations: the limit was reached while genes were still moving",
}


@dataclass(frozen=True, eq=False, repr=False)
class Clustering:
    """A table's genes in K clusters, and how they got there.

    Attributes:
        data: The genes that are clustered, with their table.
        gene_labels: A cluster from 0 for each of those genes. `labels` has one for each input row.
        k: The number of clusters, empty ones included.
        metric: The metric's name. It is "euclidean" where none is known.
        method: "k-means", "tree", "fuzzy c-means", "listing" or "labels".
        parameters: The method's settings. Passed to its function, they give this result again.
        numbers: What each cluster is called in every output: 1 to K, unless a listing differs.
        names: Each cluster's name, or "".
        iterations: The number of rounds, of which the last changed nothing.
        stop_reason: "converged", "cycle", "tolerance", "max-iterations", or a watch's own.
        times_found: How many of the restarts ended with this grouping.
        given_centroids: By label, those that are not plain means, such as medoids.
    """

    data: Dataset
    gene_labels: Ints
    k: int
    metric: str = "euclidean"
    method: str = "labels"
    parameters: Mapping[str, Any] = field(default_factory=dict)
    numbers: Sequence[int] = ()
    names: Sequence[str] = ()
    iterations: int | None = None
    stop_reason: str | None = None
    times_found: int = 1
    given_centroids: Mapping[int, Floats] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "numbers", tuple(self.numbers or range(1, self.k + 1)))
        object.__setattr__(self, "names", tuple(self.names or [""] * self.k))

    @classmethod
    def from_labels(cls, data: Data, labels: Any, metric: str = "euclidean") -> Clustering:
        """A clustering that was made elsewhere.

        Args:
            data: Any table.
            labels: One for each row: names, or numbers from 0 (from 1 if there is no 0). A row with
                -1, NaN or None is not clustered. A Series or a dict is matched by gene name, as is
                a DataFrame with a `cluster` column.
            metric: The metric by which to judge it.
        """
        dataset = load_dataset(data, metric=metric)
        return cls._from_matched(dataset, match_labels(dataset, labels), metric, "labels", {})

    @classmethod
    def from_listing(cls, listing: PathName, data: Data, metric: str | None = None) -> Clustering:
        """A listing read back, with its own numbers and names. Deleted clusters are left out.

        Args:
            listing: Its path.
            data: The table that it was made from.
            metric: By default the one in a standard name such as `human_euclidean_5.txt`.
        """
        if not isinstance(listing, str | os.PathLike):
            raise InputError("give the listing's path first, and then the table")
        source = source_name(listing)
        metric_in_name, k_in_name = files.parse_standard_name(source)
        if not (metric := metric or metric_in_name):
            raise InputError(f"the name {source} does not say which metric made it; give `metric`")
        dataset = load_dataset(data, metric=metric)
        read = read_listing(listing, genes={*dataset.names, *dataset.unclustered})
        was_cut = len(read.clusters) < max([k_in_name, *read.numbers])
        if dataset.missing is not None:
            filled = {dataset.names[row] for row in dataset.missing.nonzero()[0].tolist()}
            if filled <= set(read.unclustered):  # it was made without filling cells
                dataset = load_dataset(dataset, "drop")
        matched = match_listing(dataset, read, source, may_omit=was_cut)
        return cls._from_matched(dataset, matched, metric, "listing", {"listing": source})

    @classmethod
    def _from_matched(
        cls,
        data: Dataset,
        matched: GeneLabels,
        metric: str,
        method: str,
        parameters: dict[str, Any],
    ) -> Clustering:
        chosen, rows = get_metric(metric), data.label_input_rows(matched.labels)
        data = load_dataset(data, metric=chosen)
        data = data.without(
            rows[data.input_rows] < 0,
            "are in no cluster of the listing" if method == "listing" else "have no label",
        )
        labels, numbers, names = rows[data.input_rows], matched.numbers, matched.names
        return cls(data, labels, len(numbers), chosen.name, method, parameters, numbers, names)

    @property
    def table(self) -> Table:
        """The table as it was read."""
        return self.data.table

    @property
    def labels(self) -> Ints:
        """A cluster from 0 for each row that was given, or -1 if that gene is not clustered."""
        return self.data.label_input_rows(self.gene_labels)

    @cached_property
    def members(self) -> list[Ints]:
        """Each cluster's genes, as rows of `data`."""
        return list(map(read_only, members_of(self.gene_labels, self.k)))

    @property
    def sizes(self) -> list[int]:
        return [len(rows) for rows in self.members]

    @cached_property
    def points(self) -> Points:
        """The genes as the metric sees them."""
        return Points(self.data.values, self.metric)

    @property
    def centroids(self) -> Floats:
        """K x conditions: means or medoids, of z-scores under "pearson" and "spearman-avg".

        Like `labels` and `distances` it is a copy, so editing it changes nothing else.
        """
        return self._centroids.copy()

    @cached_property
    def _centroids(self) -> Floats:
        return self.points.centroids(self.gene_labels, self.k, self.given_centroids)

    @property
    def distances(self) -> Floats:
        """For each gene of `data`, the distance to its centroid."""
        return self._distances.copy()

    @cached_property
    def _distances(self) -> Floats:
        return self.points.distances(self.gene_labels, self.centroids)

    @cached_property
    def objective(self) -> float:
        """The sum of those distances; of their squares under "euclidean"."""
        distances = self.points.quick_distances(self.gene_labels, self.k, self.given_centroids)
        return self.points.metric.objective(distances)

    @cached_property
    def clusters(self) -> list[Cluster]:
        """The clusters as sets of Genes. Changing one changes nothing else."""
        is_plain = not self.given_centroids and not get_metric(self.metric).standardizes
        centroids = (
            [None] * self.k
            if is_plain
            else [None if np.isnan(centroid[0]) else centroid for centroid in self.centroids]
        )
        return [ResultCluster(self.data, *each) for each in zip(self.members, centroids)]

    @property
    def listing(self) -> Listing:
        """Each cluster's gene names, sorted."""
        names = self.data.names
        clusters = [sorted(map(names.__getitem__, rows.tolist())) for rows in self.members]
        return Listing(clusters, sorted(self.data.unclustered), self.numbers, self.names)

    def predict(self, data: Data) -> Ints:
        """For each row of any table, the label of the nearest centroid; see `assign`."""
        return assign(data, self._centroid_table, self.metric)

    @property
    def _centroid_table(self) -> Table:
        return Table([*map(str, self.numbers)], self.centroids, self.table.conditions)

    def reordered(self: Self, numbers: Iterable[int]) -> Self:
        """The same clusters in the order of these numbers, and then numbered 1 to K again."""
        wanted = list(numbers)
        if sorted(wanted) != sorted(self.numbers):
            raise InputError(
                f"an order needs each of the cluster numbers {list(self.numbers)} once"
            )
        order = np.array([self.numbers.index(number) for number in wanted])
        return replace(
            self,
            gene_labels=order.argsort().take(self.gene_labels),
            numbers=(),
            names=[self.names[label] for label in order],
            given_centroids={
                new: self.given_centroids[old]
                for new, old in enumerate(order)
                if old in self.given_centroids
            },
        )

    def named(self: Self, names: Mapping[int, str]) -> Self:
        """The same clusters, with names for those of these numbers: `named({3: "ribosome"})`."""
        if unknown := [str(number) for number in names if number not in self.numbers]:
            raise InputError(f"there is no cluster {some(unknown)}")
        pairs = zip(self.numbers, self.names)
        return replace(self, names=[" ".join(str(names.get(n, old)).split()) for n, old in pairs])

    def gene_columns(self, scores: Mapping[str, Floats] | None = None) -> dict[str, list[Any]]:
        """The columns of a table of genes: the clustered ones, and then the others, with None.

        `scores` replaces the column `distance`, and has a value for each gene of `data`.
        """
        table, rows = self.table, [*self.data.table_rows.tolist(), *self.data.unclustered_rows]
        labels, blank = self.gene_labels.tolist(), [None] * len(self.data.unclustered)
        columns: dict[str, list[Any]] = {
            "gene": [*self.data.names, *self.data.unclustered],
            "common_name": [table.descriptions[row] if table.descriptions else "" for row in rows],
            "cluster": [*(self.numbers[label] for label in labels), *blank],
        }
        for heading, values in ({"distance": self.distances} if scores is None else scores).items():
            columns[heading] = [*values.tolist(), *blank]
        if any(self.names):
            columns["cluster_name"] = [*(self.names[label] for label in labels), *blank]
        return columns

    def to_frame(self) -> Any:
        """A pandas DataFrame indexed by gene, whose `cluster` column counts from 1."""
        import pandas

        frame = pandas.DataFrame(self.gene_columns()).astype({"cluster": "Int64"})
        if frame["gene"].str.fullmatch(r"0|[1-9][0-9]{0,17}").all():  # as pandas reads such names
            frame = frame.astype({"gene": "int64"})
        order = np.argsort([*self.data.table_rows, *self.data.unclustered_rows])
        return frame.set_index("gene").iloc[order]

    def save_listing(self, path: PathName) -> None:
        """Write the listing alone, which `from_listing` and the commands read."""
        with Outputs([self.table.source]) as outputs:
            outputs.write(path, format_listing(self.listing))

    def save(
        self,
        stem: PathName,
        *,
        heatmaps: bool = True,
        tables: bool = False,
        treeview: bool = False,
        outputs: Outputs | None = None,
    ) -> list[str]:
        """Write `stem`.txt and the other files of the main command, and return their names.

        Unchanged files of an earlier result under this stem are replaced or removed. Any other
        file in the way is moved aside, with a warning.

        Args:
            stem: The start of each file's name, such as "results/human_euclidean_5".
            heatmaps: Whether to draw `stem`_1.jpg and so on.
            tables: Whether to add `stem`_genes.tsv (or _memberships.tsv) and _centroids.tsv.
            treeview: Whether to add the files for Java TreeView: CDT, and KGG or GTR.
            outputs: Files that are being written together with these.
        """
        stem, listing = os.fspath(stem).removesuffix(".txt"), self.listing
        if not os.path.basename(stem):
            stem += f"clusters_{self.metric}_{self.k}"
        with outputs or Outputs([self.table.source]) as target:
            target.claim(stem, "clusters")
            if not target.record:
                files.allow_replacing_course_files(target, stem, listing)
            files.write_listing(target, stem, listing)
            if heatmaps:
                is_large = self.data.values.size > 200_000
                map_clusters = partial(in_threads, worthwhile=is_large)
                files.write_heatmaps(target, stem, listing, self.data.as_measured(), map_clusters)
            if tables:
                files.write_tables(target, stem, self.gene_columns(), self._centroid_table)
            if treeview:
                self._write_treeview(target, stem)
        return target.written

    def _write_treeview(self, outputs: Outputs, stem: str) -> None:
        from kmeans.formats.results.treeview import write_groups

        write_groups(outputs, stem, self.listing, self.data.as_measured())

    def summary(self) -> list[str]:
        """How the run ended, the clusters' sizes and the objective, a line each."""
        lines = []
        if (restarts := self.parameters.get("restarts", 1)) > 1:
            lines.append(f"best of {restarts} restarts, found {plural(self.times_found, 'time')}")
        if self.method == "k-means" and self.iterations and self.stop_reason:
            ending = STOP_REASONS.get(self.stop_reason, self.stop_reason)
            lines.append(f"{plural(self.iterations, 'round')}, {ending}")
        lines.append("cluster sizes: " + " ".join(map(str, self.sizes)))
        if empty := [str(number) for number, size in zip(self.numbers, self.sizes) if not size]:
            advice = "try a smaller K or another start"
            lines.append(f"warning: ended empty: cluster {', '.join(empty)}; {advice}")
        what = "squared distances" if self.metric == "euclidean" else "distances"
        return [*lines, f"objective: {self.objective:.6g} (sum of {what} to centroids)"]

    def __repr__(self) -> str:
        sizes = f"{plural(len(self.data), self.table.row_noun)} in {plural(self.k, 'cluster')}"
        return f"<Clustering of {sizes}: {self.method}, {self.metric}>"

    def _repr_html_(self) -> str:
        return files.html_summary(
            repr(self)[1:-1], self.listing, [*self.data.notes, *self.summary()]
        )

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}


def as_clustering(source: Any, labels: Any = None, metric: str | None = None) -> Clustering:
    """A Clustering, a KMeans that has run, or any table with `labels`, as a Clustering.

    `labels` is as for `Clustering.from_labels`; `metric` replaces the one that it was made with.
    """
    found = source if isinstance(source, Clustering) else getattr(source, "clustering", None)
    if labels is not None:
        data = source.data if isinstance(getattr(source, "data", None), Dataset) else source
        return Clustering.from_labels(data, labels, metric or (found or Clustering).metric)
    if not isinstance(found, Clustering):
        raise InputError("this needs clusters: give the result of find_clusters, or `labels`")
    if metric is None or get_metric(metric).name == found.metric:
        return found
    matched = GeneLabels(found.gene_labels, found.numbers, found.names)
    return Clustering._from_matched(found.data, matched, metric, "labels", {})


def clustering_or_table(source: Any, labels: Any, metric: str | None) -> tuple[Clustering, bool]:
    """The source's Clustering and True; or, for a table alone, one of a single group and False."""
    if labels is not None or isinstance(getattr(source, "clustering", source), Clustering):
        return as_clustering(source, labels, metric), True
    chosen = get_metric(metric or "euclidean")
    if isinstance(getattr(source, "data", None), Dataset):  # a KMeans that has not run
        source = source.data
    data = load_dataset(source, metric=chosen)
    return Clustering(data, np.zeros(len(data), np.intp), 1, chosen.name), False
