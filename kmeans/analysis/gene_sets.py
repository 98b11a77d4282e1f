"""Terms and their genes, from an ontology with annotations or from a list of gene sets."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

from kmeans.analysis.gene_names import YEAST_ORF, NameIndex
from kmeans.formats.gaf import AnnotatedGene, Annotations
from kmeans.formats.obo import Ontology


@dataclass(frozen=True, repr=False)
class GeneSets:
    genes: list[AnnotatedGene]
    index: NameIndex  # from a name to a place in `genes`
    term_names: Mapping[str, str]
    lineage: Callable[[str], set[str]]  # a term and all that it implies

    @classmethod
    def from_ontology(cls, ontology: Ontology, annotations: Annotations) -> GeneSets:
        names = {term.id: term.name for term in ontology.terms.values()}
        index = NameIndex(map(_ranked_names, annotations.genes))
        return cls(annotations.genes, index, names, cache(ontology.lineage))

    def terms_of(self, gene: int) -> set[str]:
        """A gene's terms, with all that they imply."""
        return set().union(*map(self.lineage, self.genes[gene].terms))

    def is_annotated(self, gene: int | None) -> bool:
        return gene is not None and any(map(self.lineage, self.genes[gene].terms))


def orf_name(gene: AnnotatedGene) -> str:
    """SGD gives a gene's own ORF name as its first synonym; later ones are of merged ORFs."""
    return next(filter(YEAST_ORF.fullmatch, gene.synonyms), "")


def _ranked_names(gene: AnnotatedGene) -> list[list[str]]:
    return [[gene.id], [gene.symbol], [orf_name(gene)], gene.synonyms]
