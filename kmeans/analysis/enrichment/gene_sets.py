"""Terms and their genes, from an ontology with annotations or from a list of gene sets."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kmeans.analysis.enrichment.gene_names import NameIndex, without_suffix
from kmeans.formats.annotations.gaf import AnnotatedGene, Annotations
from kmeans.formats.annotations.gmt import GeneSet
from kmeans.formats.annotations.obo import Ontology
from kmeans.provided.arrays import Ints
from kmeans.provided.errors import InputError

MIN_SIZE, MAX_SIZE = 3, 500
MAX_TERMS_WITHOUT_LIMITS = 100  # so few were picked by hand, and are all meant to be tested


class SizeLimits(NamedTuple):
    min_size: int | None = None  # genes in the population
    max_size: int | None = None  # genes in all, so that a term is as broad against any background


@dataclass(frozen=True, repr=False, eq=False)
class GeneSets:
    """Genes, and the terms that each has. `load_gene_sets` makes them from files."""

    genes: list[AnnotatedGene]
    index: NameIndex  # from a name to a place in `genes`
    terms: list[tuple[str, str]]  # id and name, the most specific first
    terms_of: list[Ints]  # for each gene, its terms and all that they imply, as places in `terms`
    credit: str = "your gene sets"
    notes: Sequence[str] = ()
    limits: SizeLimits = field(default_factory=SizeLimits)

    @classmethod
    def from_ontology(cls, ontology: Ontology, annotations: Annotations) -> GeneSets:
        names = {term.id: term.name for term in ontology.terms.values()}
        return cls._from_genes(annotations.genes, names, ontology.lineage)

    @classmethod
    def from_sets(cls, sets: Sequence[GeneSet]) -> GeneSets:
        terms_of: defaultdict[str, set[str]] = defaultdict(set)
        for each in sets:
            for name in each.genes:
                terms_of[without_suffix(name)].add(each.name)
        genes = [AnnotatedGene(name, name, [], terms) for name, terms in terms_of.items()]
        return cls._from_genes(genes, {each.name: each.title for each in sets}, lambda term: {term})

    @classmethod
    def _from_genes(
        cls,
        genes: list[AnnotatedGene],
        names: Mapping[str, str],
        lineage: Callable[[str], set[str]],
    ) -> GeneSets:
        annotated = set().union(*(gene.terms for gene in genes))
        ids = sorted(set().union(*map(lineage, annotated)), key=lambda id: (-len(lineage(id)), id))
        place = {term: number for number, term in enumerate(ids)}
        implied = {term: set(map(place.__getitem__, lineage(term))) for term in annotated}
        terms_of = [
            np.fromiter(set().union(*map(implied.__getitem__, gene.terms)), np.intp)
            for gene in genes
        ]
        return cls(genes, index_of(genes), [(term, names[term]) for term in ids], terms_of)

    def limited(self, min_size: int | None = None, max_size: int | None = None) -> GeneSets:
        """The same sets, of which `enrich` tests only those of these sizes; see there."""
        given = {"min_size": min_size, "max_size": max_size}
        limits = self.limits._replace(**{k: size for k, size in given.items() if size is not None})
        return self if limits == self.limits else replace(self, limits=limits)

    @property
    def size_range(self) -> tuple[int, int]:
        """The limits in force."""
        is_few = len(self.terms) <= MAX_TERMS_WITHOUT_LIMITS
        defaults = (1, len(self.genes)) if is_few else (MIN_SIZE, MAX_SIZE)
        low, high = (usual if size is None else size for size, usual in zip(self.limits, defaults))
        if low > high:
            raise InputError(f"`min_size` ({low}) is above `max_size` ({high}); give a range")
        return max(low, 1), high

    @cached_property
    def annotated(self) -> list[int]:
        """The genes that have a term."""
        return [gene for gene, terms in enumerate(self.terms_of) if len(terms)]

    @cached_property
    def sizes(self) -> Ints:
        return self.count_terms(self.annotated)

    def count_terms(self, genes: Sequence[int]) -> Ints:
        """For each term, how many of these genes have it."""
        held = np.concatenate([self.terms_of[gene] for gene in genes])
        return np.bincount(held, minlength=len(self.terms))

    def __repr__(self) -> str:
        return f"<GeneSets of {len(self.terms)} terms and {len(self.annotated)} genes>"


def index_of(genes: Sequence[AnnotatedGene]) -> NameIndex:
    return NameIndex(
        [(gene.id,) for gene in genes],
        [(gene.symbol,) for gene in genes],
        [gene.other_ids for gene in genes],
        synonyms=[gene.synonyms for gene in genes],
    )
