"""The organisms whose annotations are shipped, and how a list of genes shows which it is from."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from kmeans.analysis.enrichment.gene_names import NameIndex, shared_parts, spellings, without_suffix
from kmeans.analysis.enrichment.gene_sets import GeneSets, index_of
from kmeans.analysis.enrichment.named_clusters import ClustersLike, NamedClusters, named_clusters
from kmeans.formats.annotations.gaf import YEAST_ORF, AnnotatedGene
from kmeans.formats.samples import data_path
from kmeans.provided.text import read_text

MAX_NAMES_JUDGED, MAX_NAMES_SEARCHED = 3000, 12
MIN_SHARE_WITH_HALLMARKS = 0.5
# Probes, unnamed loci, blanks and headings say nothing; nor does a number that could be a row's.
_NO_EVIDENCE = re.compile(r".+_at|ILMN_\d+|LOC\d+|\W*|NA|(?i:genes?|symbols?|id)|[1-4]?\d{1,4}")
# Other vertebrates borrow human or mouse symbols, and only names like these give them away.
_OTHER_ORGANISM = re.compile(
    r"ENS(?!MUS)[A-Z]{3}[GTP]\d+|RGD\d+|AABR\d+.*|RT1-.+|(?:BOLA|SLA|DLA|MAMU|PATR)-.+"
    r"|C\w\w?H\w\w?(?:orf|ORF)\d+|(?:si|zgc):.+|FBgn\d+|WBGene\d+|AT[1-5]G\d{5}|SP[ABC][CP]\w+\.\d+c?"
)


@dataclass(frozen=True, eq=False)
class Organism:
    name: str
    hallmarks: re.Pattern[str]  # names that no other organism has
    ontology_file: str
    credit: str
    min_share: float = 0.6  # of a list without hallmarks, the names that must be its genes

    @property
    def genes_file(self) -> str:
        return f"{self.name}_genes.tsv.gz"

    @property
    def terms_file(self) -> str:
        """Each gene's terms, with all that they imply."""
        return f"{self.name}_terms.npz"

    @cached_property
    def _text(self) -> str:
        """A line for each gene, which loads much faster than GAF."""
        return read_text(data_path(self.genes_file))

    @cached_property
    def genes(self) -> list[AnnotatedGene]:
        rows = (line.split("\t") for line in self._text.splitlines())
        return [
            AnnotatedGene(gene_id, symbol, synonyms.split(), set(terms.split()), others.split())
            for gene_id, symbol, synonyms, terms, others in rows
        ]

    @cached_property
    def index(self) -> NameIndex:
        return index_of(self.genes)

    @cached_property
    def gene_sets(self) -> GeneSets:
        """The same as from `ontology_file` and `genes`, which take fifteen times as long."""
        with np.load(data_path(self.terms_file)) as saved:
            ids, names = (saved[key].tobytes().decode().split("\n") for key in ("ids", "names"))
            places, ends, release = saved["places"].astype(np.intp), saved["ends"], saved["release"]
        terms_of = [places[start:end] for start, end in pairwise([0, *ends.tolist()])]
        credit = f"Gene Ontology biological process ({release}) with {self.credit}"
        return GeneSets(self.genes, self.index, list(zip(ids, names)), terms_of, credit)

    def fit(self, names: Sequence[str]) -> tuple[int, bool]:
        """A score, in which a synonym counts half, and whether enough names are its genes."""
        if not self._may_fit(names):
            return 0, False
        others = [name for name in names if not self.hallmarks.fullmatch(name)]
        # Case is all that tells human symbols from those of mouse and of zebrafish.
        find = partial(self.index.find, ignore_case=self is YEAST, shared=shared_parts(names))
        genes = {name: find(name) for name in others}
        found = {name: self.genes[gene] for name, gene in genes.items() if gene is not None}
        matched = len(names) - len(others) + len(found)
        needed = self.min_share if len(others) == len(names) else MIN_SHARE_WITH_HALLMARKS
        synonyms = sum(
            name.upper() != gene.symbol.upper() and name.upper() in map(str.upper, gene.synonyms)
            for name, gene in found.items()
        )
        return 2 * matched - synonyms, matched >= needed * len(names)

    def _may_fit(self, names: Sequence[str]) -> bool:
        """Looking for a few names in the file's text is far quicker than indexing its genes."""
        few = names[:: len(names) // MAX_NAMES_SEARCHED + 1]
        spell = str.upper if self is YEAST else str
        text = spell(self._text)
        hits = sum(
            bool(self.hallmarks.fullmatch(name)) or any(spell(s) in text for s in spellings(name))
            for name in few
        )
        return 6 * hits >= len(few)


# Other fungi share many symbols with yeast.
YEAST = Organism("yeast", YEAST_ORF, "yeast_process.obo.gz", "SGD's annotations (2022-05-17)", 0.8)
HUMAN = Organism(
    "human",
    re.compile(
        r"ENS[GTP]\d{11}|C(?:\d+|X|Y)orf\d+|LINC\d{5}|HLA-.+|(?:RP\d+|CT[ABCD])-\d+\w+\.\d+"
    ),
    "mammal_process.obo.gz",
    "NCBI's human annotations (2022-09-12)",
)
MOUSE = Organism(
    "mouse",
    re.compile(r"ENSMUS[GTP]\d{11}|Gm\d{3,}|\w+Rik\d?|H2-.+"),
    "mammal_process.obo.gz",
    "NCBI's human annotations (2022-09-12), carried over to mouse through HCOP's orthologs",
)
ORGANISMS = {organism.name: organism for organism in (YEAST, HUMAN, MOUSE)}


def yeast_gene_sets() -> GeneSets:
    """GO's biological processes, with SGD's annotations."""
    return YEAST.gene_sets


def recognise(clusters: NamedClusters) -> Organism | None:
    """The shipped organism that the names, or else the table's symbols, clearly belong to."""
    names = _evidence(clusters.genes)
    symbols = _evidence([clusters.symbols.get(name, "") for name in clusters.genes])
    spelled = list(map(spellings, names + symbols))
    hallmarks = {each: _count(each.hallmarks, spelled) for each in ORGANISMS.values()}
    likeliest = max(hallmarks, key=hallmarks.__getitem__)
    if _count(_OTHER_ORGANISM, spelled) > hallmarks[likeliest]:
        return None
    for evidence in filter(None, (names, symbols)):
        if 2 * _count(likeliest.hallmarks, map(spellings, evidence)) > len(evidence):
            return likeliest
        # Many hallmarks settle which organism it could be, and spare loading the others.
        candidates = [likeliest] if hallmarks[likeliest] > 10 else ORGANISMS.values()
        fits = sorted(((*each.fit(evidence), each.name) for each in candidates), reverse=True)
        (score, is_enough, name), *others = fits
        if is_enough and all(score > other for other, _, _ in others):
            return ORGANISMS[name]
    return None


def match_genes(index: NameIndex, clusters: NamedClusters) -> dict[str, int]:
    """The gene that each listed name means. The index may hold another kind of name."""
    genes = _find_genes(index, clusters)
    if 2 * len(genes) < len(clusters.genes):
        for name, known in _shipped_genes(clusters).items():
            if (gene := index.find(known.symbol, known.id, *known.other_ids)) is not None:
                genes.setdefault(name, gene)
    return genes


def gene_symbols(genes: ClustersLike) -> dict[str, str]:
    """The symbol for each name that is not one: the table's own, or else the shipped one.

    Args:
        genes: A table, a Clustering, or names.

    >>> gene_symbols(["ENSG00000096060.14", "DUSP1"])
    {'ENSG00000096060.14': 'FKBP5'}
    """
    clusters = named_clusters(genes)
    own = {name: text for name, text in clusters.symbols.items() if " " not in text}
    is_complete = all(name in own for name in clusters.genes)
    shipped = {} if is_complete else _shipped_genes(clusters)
    symbols = {name: gene.symbol for name, gene in shipped.items()} | own
    return {name: symbol for name, symbol in symbols.items() if symbol not in spellings(name)}


def _shipped_genes(clusters: NamedClusters) -> dict[str, AnnotatedGene]:
    if (organism := recognise(clusters)) is None:
        return {}
    places = _find_genes(organism.index, clusters)
    return {name: organism.genes[place] for name, place in places.items()}


def _find_genes(index: NameIndex, clusters: NamedClusters) -> dict[str, int]:
    symbols, shared = clusters.symbols, shared_parts(clusters.genes)
    numbers_are_ids = _numbers_are_ids(index, clusters)
    genes = {}
    for name in clusters.genes:
        names = [name] if numbers_are_ids or not name.isdecimal() else []
        if name in symbols:
            names.append(symbols[name])
        if (gene := index.find(*names, shared=shared)) is not None:
            genes[name] = gene
    return genes


def _numbers_are_ids(index: NameIndex, clusters: NamedClusters) -> bool:
    """Numbers that the table's symbols contradict are those of rows or probes, not Entrez ids."""
    numbered = (name for name in clusters.genes if name.isdecimal() and name in clusters.symbols)
    pairs = [(index.find(name), index.find(clusters.symbols[name])) for name in numbered]
    agrees = [first == second for first, second in pairs if None not in (first, second)]
    return 2 * sum(agrees) >= len(agrees)


def _evidence(names: Sequence[str]) -> list[str]:
    sample = set(map(without_suffix, names[:: len(names) // MAX_NAMES_JUDGED + 1]))
    return [name for name in sorted(sample) if not _NO_EVIDENCE.fullmatch(name)]


def _count(pattern: re.Pattern[str], spelled: Iterable[list[str]]) -> int:
    """How many names match in one of their spellings."""
    return sum(any(map(pattern.fullmatch, each)) for each in spelled)
