"""What an analysis found, and its summary in words."""

from __future__ import annotations

from dataclasses import dataclass, field
from html import escape
from typing import Any

from kmeans.analysis.interpretation import Interpretation
from kmeans.analysis.markers import Marker
from kmeans.analysis.peaks import centroid_profiles, strongest_genes
from kmeans.analysis.preparation.pipeline import Prepared
from kmeans.analysis.preparation.samples import possible_groups
from kmeans.analysis.shapes import describe_shapes
from kmeans.analysis.validation.choice_of_k import KChoice
from kmeans.engine.clustering import Clustering
from kmeans.experiment.statistics import gene_statistics
from kmeans.formats.tables.table import Table
from kmeans.provided.errors import plural, some


@dataclass(repr=False)
class Analysis:
    """What `analyze` found.

    Attributes:
        prepared: Its `table` has every expressed gene, normalised, on a log scale.
        chosen: The table that was clustered. Its `preparation` lists every step.
        clustering: None if there is nothing to cluster.
        run: The same clusters as k-means made them, which with replicates is on the groups' means.
        choice: The evidence for K, unless K was given.
        interpretation: Each cluster's terms, where gene sets are known.
        markers: For each cluster of samples, its marker genes.
        verdict: Why there are this many clusters, or none; empty if K was given.
        agreements: For clusters of samples, how far they follow known classes.
        methods: A paragraph for a paper, with the values that were really used.
    """

    prepared: Prepared
    chosen: Table
    clustering: Clustering | None = None
    choice: KChoice | None = None
    interpretation: Interpretation | None = None
    markers: list[list[Marker]] = field(default_factory=list)
    verdict: str = ""
    agreements: list[str] = field(default_factory=list)
    run: Clustering | None = None
    methods: str = ""

    @property
    def notes(self) -> list[str]:
        """What became of genes that could not be clustered, or found among the gene sets."""
        notes = list(self.clustering.data.notes) if self.clustering else []
        table, group = self.prepared.table, self.prepared.group
        is_untested = not (self.markers or self.prepared.can_test)
        if is_untested and group:
            notes.append("the groups have no replicates, so no gene's change was tested")
        elif is_untested:
            notes.append(
                "no replicates are known, so no gene's change was tested; give `samples` and "
                '`group`, or `group="title"` if the columns are named like liver_1 and liver_2'
            )
            if varying := possible_groups(table):
                notes.append(f"not taken as the group, though samples share it: {some(varying)}")
        if self.interpretation:
            return notes + self.interpretation.notes
        if self.clustering:
            notes.append(
                "no terms: the names are not known as yeast, human or mouse genes; give `gmt`, or "
                "for probes a table of their `symbols`"
            )
        return notes

    def summary(self) -> list[str]:
        """The verdict, and then a sentence for each cluster."""
        lines = [*filter(None, [self.verdict]), *self.agreements]
        if (result := self.clustering) is None:
            return lines
        shapes = self.shapes()
        for label, rows in enumerate(result.members):
            title = f"Cluster {result.numbers[label]} {result.names[label]}".strip()
            parts = [
                f"{title}: {plural(len(rows), result.table.row_noun)}"
                + (f"; {shapes[label]}" if shapes else ""),
                f"Top genes: {', '.join(self.top_genes(label, 5)) or 'none'}",
            ]
            leading = self.interpretation.leading(label, 5) if self.interpretation else {}
            parts += [
                f"{why}: {'; '.join(t.name for t in terms)}" for why, terms in leading.items()
            ]
            lines.append(". ".join(parts) + ".")
        return lines

    def shapes(self) -> list[str]:
        """For each cluster of genes, what it does, in words."""
        if self.clustering is None or self.markers:
            return []
        prepared = self.prepared
        return describe_shapes(self.clustering, prepared.group, prepared.by, prepared.period)

    def to_frame(self) -> Any:
        """A pandas DataFrame of every expressed gene, with its cluster and statistics."""
        import pandas

        frame = pandas.DataFrame(gene_statistics(self.prepared)).set_index("gene")
        frame["cluster"] = pandas.Series(self._cluster_of_genes(), dtype="Int64")
        return frame

    def _cluster_of_genes(self) -> dict[str, int]:
        """For clusters of samples, that of each marker gene."""
        if (result := self.clustering) is None:
            return {}
        groups = [
            [each.gene for each in found] for found in self.markers
        ] or result.listing.clusters
        return {gene: number for number, genes in zip(result.numbers, groups) for gene in genes}

    def _repr_html_(self) -> str:
        cautions = [f"Warning: {caution}" for caution in self.prepared.cautions]
        lines = "".join(f"<p>{escape(line)}</p>" for line in [*cautions, *self.summary()])
        return f"<p><b>{escape(repr(self)[1:-1])}</b></p>{lines}"

    def peaks(self) -> list[str]:
        """For each cluster of genes, the group or sample in which it is highest."""
        if self.clustering is None or self.markers:
            return []
        profiles = centroid_profiles(self.clustering, self.prepared.group, self.prepared.by)
        return [profiles.conditions[int(row.argmax())] for row in profiles.values]

    def top_genes(self, label: int, count: int) -> list[str]:
        """The symbols of a cluster's best markers, or of its genes that follow it most strongly."""
        if self.clustering is None:
            return []
        if self.markers:
            table, rows = self.prepared.table, [marker.row for marker in self.markers[label]]
        else:
            data = self.clustering.data
            table, rows = (
                data.table,
                data.table_rows[strongest_genes(self.clustering, label)].tolist(),
            )
        symbols = table.descriptions or table.names
        return [symbols[row] or table.names[row] for row in rows[:count]]

    def __repr__(self) -> str:
        return f"<Analysis: {repr(self.clustering)[1:-1] if self.clustering else 'no clusters'}>"
