"""What each cluster does and what may regulate it, in brief."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kmeans.analysis.enrichment.gene_sets import GeneSets
from kmeans.analysis.enrichment.hypergeometric import SIGNIFICANCE_LEVEL
from kmeans.analysis.enrichment.named_clusters import ClustersLike, NamedClusters, named_clusters
from kmeans.analysis.enrichment.organisms import YEAST, recognise
from kmeans.analysis.enrichment.sources import GeneSetsLike, gene_sets_for
from kmeans.analysis.enrichment.terms import COLUMNS, EnrichedTerm, Enrichment, best_terms
from kmeans.analysis.motifs.discovery import Motif
from kmeans.analysis.motifs.promoters import yeast_promoters
from kmeans.analysis.motifs.search import find_motifs
from kmeans.provided.errors import InputError, plural

SETS_APART, RICH_IN = "Sets it apart", "Rich in"


@dataclass(frozen=True, repr=False)
class Interpretation:
    """Each cluster's terms against two backgrounds, which answer different questions.

    Attributes:
        tests: By heading: "Sets it apart" (against the clustered genes, if there are several
            clusters) and "Rich in" (against the expressed genes, or the genome).
        motifs: Each cluster's best promoter motif, where it is significant; None if not sought.
    """

    tests: dict[str, Enrichment]
    motifs: list[Motif | None] | None = None
    seed: int = 0

    def leading(self, label: int, count: int = 4) -> dict[str, list[EnrichedTerm]]:
        """The best significant terms of cluster `label` (from 0) by heading, `count` in all."""
        found = self._significant[label]
        apart = best_terms(found.get(SETS_APART, []), count)
        share = apart[: (count + 1) // 2]
        rich = best_terms(found[RICH_IN], count - len(share), beside=share)
        more = best_terms(apart[len(share) :], count - len(share) - len(rich), beside=rich)
        chosen = {SETS_APART: share + more, RICH_IN: rich}
        return {heading: terms for heading, terms in chosen.items() if terms}

    @property
    def cluster_count(self) -> int:
        return len(self._significant)

    def significant(self, label: int) -> dict[str, list[EnrichedTerm]]:
        """Every significant term of cluster `label` (from 0), by heading."""
        return self._significant[label]

    def table(self) -> tuple[list[str], list[list[object]]]:
        """The header and the rows of every significant term, cluster by cluster."""
        rows = [
            [number, heading.lower(), *test.row(number, term)[1:]]
            for label, number in enumerate(self.tests[RICH_IN].listed.numbers)
            for heading, test in self.tests.items()
            for term in self._significant[label][heading]
        ]
        return ["cluster", "comparison", *COLUMNS[1:]], rows

    @cached_property
    def _significant(self) -> list[dict[str, list[EnrichedTerm]]]:
        return [
            {name: test.terms(label, SIGNIFICANCE_LEVEL) for name, test in self.tests.items()}
            for label in range(len(self.tests[RICH_IN].listed.clusters))
        ]

    @property
    def symbols(self) -> dict[str, str]:
        """The symbol for each listed name that is not one."""
        return self.tests[RICH_IN].symbols

    @property
    def credit(self) -> str:
        promoters = "" if self.motifs is None else f" Promoters: {yeast_promoters().credit}."
        return f"Terms: {self.tests[RICH_IN].gene_sets.credit}.{promoters}"

    @property
    def legend(self) -> str:
        return " ".join(
            f"{heading}: commoner than among {test.population_name}."
            for heading, test in self.tests.items()
        )

    @property
    def method(self) -> str:
        """Sentences for a paper's methods."""
        sets = self.tests[RICH_IN].gene_sets
        populations = " and, separately, ".join(
            f'{test.population_name} ("{heading.lower()}")' for heading, test in self.tests.items()
        )
        citation = " (Ashburner et al. 2000)" if sets.terms[0][0].startswith("GO:") else ""
        return (
            f"Each cluster was tested for enrichment in {sets.credit}{citation}, by the one-sided "
            f"hypergeometric test against {populations}. Terms with at least {sets.size_range[0]} "
            f"of those genes and at most {sets.size_range[1]} in all were tested, at a false "
            f"discovery rate of {SIGNIFICANCE_LEVEL} within each cluster (Benjamini and Hochberg "
            "1995)."
        )

    @cached_property
    def shuffled(self) -> dict[str, int]:
        """The control: by heading, the significant terms once genes are shuffled among clusters."""
        clusters = self.tests[RICH_IN].listed.clusters
        names = np.array([name for names in clusters for name in names], object)
        np.random.default_rng(self.seed).shuffle(names)
        parts = np.split(names, np.cumsum([len(names) for names in clusters])[:-1])
        return {
            heading: sum(len(test.terms_of_genes(part, SIGNIFICANCE_LEVEL)) for part in parts)
            for heading, test in self.tests.items()
        }

    @property
    def notes(self) -> list[str]:
        """For a summary."""
        notes = self.tests[RICH_IN].notes
        if SETS_APART in self.tests:
            notes.append(
                "control: with the genes shuffled among the clusters, they are still rich in "
                f"{plural(self.shuffled[RICH_IN], 'term')}, which describe all the clustered "
                f"genes, and are set apart by {self.shuffled[SETS_APART]}"
            )
        return notes


def interpret(
    result: ClustersLike,
    gene_sets: GeneSetsLike = None,
    *,
    background: ClustersLike = None,
    motifs: bool = True,
    seed: int = 0,
) -> Interpretation | None:
    """What each cluster is rich in, and what sets it apart from the other clusters.

    Args:
        result: A Clustering, or clusters in any form that `enrich` takes.
        gene_sets: As for `enrich`. Without them, the answer is None unless the genes are clearly
            those of yeast, human or mouse.
        background: The expressed genes, as a table or as names; by default the genome.
        motifs: Whether to seek each cluster's best promoter motif, if the genes are yeast's.
        seed: Decides the motif search's random sets and the shuffled control.
    """
    listed = named_clusters(result)
    if (sets := gene_sets_for(listed, gene_sets)) is None:
        return None
    try:
        tests = two_backgrounds(listed, sets, background)
    except InputError:
        if gene_sets is None:  # nobody asked for terms, and these genes have none
            return None
        raise
    is_yeast = motifs and recognise(listed) is YEAST
    return Interpretation(tests, _best_motifs(listed, seed) if is_yeast else None, seed)


def two_backgrounds(
    listed: NamedClusters, sets: GeneSets, background: ClustersLike = None
) -> dict[str, Enrichment]:
    """`Interpretation.tests`. Against each other alone, clusters would hide what they share."""
    within = Enrichment(listed, sets, "listing")
    tests = {SETS_APART: within} if within.background == "listing" else {}
    tests[RICH_IN] = Enrichment(listed, sets, "genome" if background is None else background)
    return tests


def _best_motifs(clusters: ClustersLike, seed: int) -> list[Motif | None] | None:
    try:
        search = find_motifs(clusters, motifs=1, seed=seed)
    except InputError:  # no gene has a promoter, or one cluster has them all
        return None
    return [next((m for m in each.motifs if m.significant), None) for each in search.clusters]
