"""Which terms are more common in a cluster than in the population that it came from."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from kmeans.analysis import false_discovery
from kmeans.analysis.enrichment import hypergeometric
from kmeans.analysis.enrichment.gene_names import first_names
from kmeans.analysis.enrichment.gene_sets import GeneSets
from kmeans.analysis.enrichment.hypergeometric import SIGNIFICANCE_LEVEL, format_p
from kmeans.analysis.enrichment.named_clusters import (
    ClustersLike,
    NamedClusters,
    background_genes,
    named_clusters,
)
from kmeans.analysis.enrichment.organisms import gene_symbols, match_genes
from kmeans.analysis.enrichment.sources import GeneSetsLike, gene_sets_for
from kmeans.engine.progress import Progress, silent
from kmeans.formats.results.tsv import format_tsv
from kmeans.provided.errors import InputError, plural, some

COLUMNS = (
    *("cluster", "term", "name", "hits", "size", "annotated", "population", "p", "bonferroni"),
    *("fdr", "genes", "fold_enrichment", "symbols"),
)
# Of a cluster's genes that have either of two terms, the share that have both.
NEAR_DUPLICATE, TWIN = 2 / 3, 0.9


class EnrichedTerm(NamedTuple):
    term: str
    name: str
    size: int  # the cluster's annotated genes
    annotated: int  # the population's genes that have the term
    population: int
    log_p: float  # natural logarithms, which stay exact where a float would be 0
    log_bonferroni: float
    log_fdr: float
    genes: list[str]  # the cluster's genes that have the term, as they were listed

    @property
    def hits(self) -> int:
        return len(self.genes)

    @property
    def fold_enrichment(self) -> float:
        """The term's share of the cluster over its share of the population."""
        return self.hits * self.population / (self.size * self.annotated)

    @property
    def p(self) -> float:
        return hypergeometric.probability(self.log_p)

    @property
    def bonferroni(self) -> float:
        return hypergeometric.probability(self.log_bonferroni)

    @property
    def fdr(self) -> float:
        return hypergeometric.probability(self.log_fdr)


class Enrichment:
    """Clusters' terms, against one population. A cluster is tested when it is asked for.

    Attributes:
        population: The number of annotated genes that a cluster is compared with.
        background: Which those are: "listing", "genome" or "given".
        tests: The number of terms tested, for which p-values are corrected.
        unmatched: The listed names that mean no annotated gene.
        outside: The listed names of annotated genes that the background lacks.
    """

    def __init__(
        self, listed: NamedClusters, gene_sets: GeneSets, background: ClustersLike
    ) -> None:
        self.listed, self.gene_sets = listed, gene_sets
        genes = _annotated_genes(listed, gene_sets, "listed")
        self.background, population = self._population(background, genes)
        self._genes = {name: gene for name, gene in genes.items() if gene in population}
        if not self._genes:
            raise InputError(
                f"none of the listed genes ({some(listed.genes)}) is in the `background`; "
                "give one that includes them"
            )
        self.unmatched = [name for name in listed.genes if name not in genes]
        self.outside = [name for name in genes if name not in self._genes]
        self._annotated = gene_sets.count_terms(list(population))
        min_size, max_size = gene_sets.size_range
        self._is_tested = (self._annotated >= min_size) & (gene_sets.sizes <= max_size)
        self.population, self.tests = len(population), int(self._is_tested.sum())
        self._distribution = hypergeometric.Hypergeometric(self.population)

    def _population(self, background: ClustersLike, genes: dict[str, int]) -> tuple[str, set[int]]:
        which = "listing" if background is None else background
        if not (isinstance(which, str) and which in ("listing", "genome")):
            given = background_genes(which)
            found = _annotated_genes(given, self.gene_sets, "background")
            # A listed gene may have been found through a symbol that the background lacks.
            also = [genes[name] for name in given.genes if name in genes]
            return "given", {*found.values(), *also}
        if which == "listing" and sum(map(bool, self.listed.clusters)) > 1:
            return "listing", set(genes.values())
        return "genome", set(self.gene_sets.annotated)

    @cached_property
    def clusters(self) -> list[list[EnrichedTerm]]:
        """For each cluster, every tested term that its genes have, best first."""
        return [self.terms(label) for label in range(len(self.listed.clusters))]

    @cached_property
    def sizes(self) -> list[int]:
        """How many of each cluster's genes are in the population."""
        return [len(first_names(self._genes, names)) for names in self.listed.clusters]

    def terms(self, label: int, fdr: float = 1) -> list[EnrichedTerm]:
        """The terms of one cluster, counted from 0, up to this false discovery rate."""
        return self.terms_of_genes(self.listed.clusters[label], fdr)

    def terms_of_genes(self, names: Iterable[str], fdr: float = 1) -> list[EnrichedTerm]:
        """The same for any of the listed names."""
        members = first_names(self._genes, sorted(names))
        if not members or not self.tests:
            return []
        # Every pair of a gene and one of its tested terms, sorted by term.
        per_gene = [self.gene_sets.terms_of[gene] for gene in members]
        pair_terms = np.concatenate(per_gene)
        pair_names = np.repeat(np.array([*members.values()], object), [*map(len, per_gene)])
        pairs = np.flatnonzero(self._is_tested[pair_terms])
        pairs = pairs[np.argsort(pair_terms[pairs], kind="stable")]
        terms, starts, hits = np.unique(pair_terms[pairs], return_index=True, return_counts=True)

        log_p = self._distribution.log_tail(hits, len(members), self._annotated[terms])
        order = np.argsort(log_p, kind="stable")  # among equals, the most specific term first
        log_p = log_p[order]
        log_fdr = false_discovery.log_fdr(log_p, self.tests)
        logs = np.stack([log_p, hypergeometric.log_bonferroni(log_p, self.tests), log_fdr], axis=1)
        found, genes = [], pair_names[pairs].tolist()
        for place, (p, bonferroni, q) in zip(order.tolist(), logs[np.exp(log_fdr) <= fdr].tolist()):
            term_id, name = self.gene_sets.terms[terms[place]]
            counts = len(members), int(self._annotated[terms[place]]), self.population
            its_genes = genes[starts[place] : starts[place] + hits[place]]
            found.append(EnrichedTerm(term_id, name, *counts, p, bonferroni, q, its_genes))
        return found

    @cached_property
    def symbols(self) -> dict[str, str]:
        """The symbol for each listed name that is not one."""
        return gene_symbols(self.listed)

    def row(self, cluster: int | str, term: EnrichedTerm) -> list[object]:
        """The cells under `COLUMNS`."""
        counts = term.hits, term.size, term.annotated, term.population
        p_values = map(_as_cell, [term.log_p, term.log_bonferroni, term.log_fdr])
        symbols = _between_commas([self.symbols.get(name, name) for name in term.genes])
        genes, fold = _between_commas(term.genes), round(term.fold_enrichment, 3)
        return [cluster, term.term, term.name, *counts, *p_values, genes, fold, symbols]

    def to_tsv(self, progress: Progress = silent) -> str:
        """A row for each cluster and each of its terms."""

        def rows() -> Iterator[list[object]]:
            for label, number in enumerate(self.listed.numbers):
                yield from (self.row(number, term) for term in self.terms(label))
                progress(label + 1, len(self.listed.numbers))

        return format_tsv(COLUMNS, rows())

    @property
    def population_name(self) -> str:
        kind = {"listing": "clustered genes", "genome": "genes", "given": "background genes"}
        return f"all {self.population} annotated {kind[self.background]}"

    @property
    def notes(self) -> list[str]:
        """What was matched and tested, for a summary."""
        listed, missed = len(self.listed.genes), self.unmatched
        min_size, max_size = self.gene_sets.size_range
        notes = [
            f"terms: {self.gene_sets.credit}",
            *self.gene_sets.notes,
            f"{self.listed.source}: {listed - len(missed)} of {listed} names matched an annotated "
            "gene" + (f"; not {some(missed)}" if missed else ""),
            f"population: {self.population_name}, with {plural(self.tests, 'term')} of "
            f"{min_size} to {max_size} genes to test",
        ]
        if self.outside:
            genes = f"{plural(len(self.outside), 'gene')} left out"
            notes.append(f"warning: {genes}, as not in the background: {some(self.outside)}")
        return notes

    def __repr__(self) -> str:
        return f"<Enrichment of {plural(len(self.sizes), 'cluster')} in {self.population_name}>"


def enrich(
    clusters: ClustersLike,
    gene_sets: GeneSetsLike = None,
    background: ClustersLike = None,
    *,
    min_size: int | None = None,
    max_size: int | None = None,
) -> Enrichment:
    """Find the terms that more of a cluster's genes have than chance would give.

    Args:
        clusters: A Clustering, a KMeans or its `clusters`, a listing's path, or lists of names.
        gene_sets: By default the shipped biological processes of the genes' organism. Or that
            organism's name, a GMT file, a dict of each set's genes, or `load_gene_sets`' result.
        background: What a cluster is compared with: "listing" (all clustered genes; the default,
            unless there is one cluster), "genome", or a table or list of names, or its path.
        min_size: Test terms with at least this many genes in the population. The default is 3.
        max_size: Test terms with at most this many genes in all. The default is 500. Among up to
            100 gene sets, neither limit has a default.
    """
    listed = named_clusters(clusters)
    if not listed.genes:
        raise InputError("there are no genes to test; give a Clustering, or lists of gene names")
    if (sets := gene_sets_for(listed, gene_sets)) is None:
        raise InputError(
            f"the names ({some(listed.genes)}) are not clearly those of yeast, human or mouse; "
            "give one of those as `gene_sets`, or your own terms from load_gene_sets"
        )
    return Enrichment(listed, sets.limited(min_size, max_size), background)


def best_terms(
    terms: Sequence[EnrichedTerm],
    count: int = 5,
    fdr: float = SIGNIFICANCE_LEVEL,
    beside: Sequence[EnrichedTerm] = (),
) -> list[EnrichedTerm]:
    """The first significant terms, less those that rest on nearly the genes of an earlier one.

    After the best, a term also gives way to a narrower twin that comes straight after it.

    Args:
        terms: One cluster's, best first.
        count: How many to return at most.
        fdr: The highest false discovery rate that is significant.
        beside: Terms that are shown already. One that mostly lies within any of them is left out.
    """
    chosen: list[EnrichedTerm] = []
    significant = [term for term in terms if term.fdr <= fdr]
    for term, following in zip_longest(significant, significant[1:]):
        if len(chosen) == count:
            break
        is_wider = chosen and following and following.annotated < term.annotated
        if is_wider and _jaccard(term.genes, following.genes) >= TWIN:
            continue
        shares = [_jaccard(term.genes, other.genes) for other in chosen]
        shares += [len({*term.genes} & {*other.genes}) / term.hits for other in beside]
        if max(shares, default=0) < NEAR_DUPLICATE:
            chosen.append(term)
    return chosen


def _jaccard(a: list[str], b: list[str]) -> float:
    return len(set(a).intersection(b)) / len({*a, *b})


def _annotated_genes(listed: NamedClusters, gene_sets: GeneSets, kind: str) -> dict[str, int]:
    matched = match_genes(gene_sets.index, listed)
    genes = {name: gene for name, gene in matched.items() if len(gene_sets.terms_of[gene])}
    if not genes:
        theirs = [gene.symbol or gene.id for gene in gene_sets.genes if gene.terms]
        raise InputError(
            f"none of the {kind} names ({some(listed.genes)}) is an annotated gene "
            f"({some(theirs)}); give annotations for this organism and this kind of name"
        )
    return genes


def _as_cell(log_p: float) -> float | str:
    """A p-value that is too small for a float is text."""
    text = format_p(log_p, digits=10)
    return float(text) if log_p > hypergeometric.MIN_LOG_FLOAT else text


def _between_commas(names: list[str]) -> str:
    """A line of CSV, so that a name with a comma, such as yeast's ADE5,7, is in quotes."""
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(names)
    return line.getvalue()
