"""Gene Ontology annotations in GAF format, versions 1.0 to 2.2."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from kmeans.provided.errors import InputError
from kmeans.provided.text import read_text, source_name

ASPECTS = {"P": "biological process", "F": "molecular function", "C": "cellular component"}
YEAST_ORF = re.compile(r"(?i:Y[A-P][LR]\d{3}[WC](?:-[A-Z])?|Q0\d{3})")
_DATE = re.compile(r"!\s*date[- ]generated:\s*(\d{4})-?(\d\d)-?(\d\d)", re.IGNORECASE)
_SYNONYMS_COLUMN = 11
_ASPECT_COLUMN = 9


class AnnotatedGene(NamedTuple):
    id: str
    symbol: str
    synonyms: list[str]
    terms: set[str]  # as annotated, not propagated; empty if it has none in the aspect
    other_ids: Sequence[str] = ()  # such as its ORF name or Ensembl id


class Annotations(NamedTuple):
    genes: list[AnnotatedGene]
    release: str = ""


def parse_gaf(text: str, source: str, aspect: str = "P") -> Annotations:
    """Every gene of the file, with its terms in one aspect.

    Left out are `NOT` annotations, those that only say "no data" (ND), and protein complexes.
    """
    genes: dict[str, AnnotatedGene] = {}
    release = ""
    for number, line in enumerate(text.split("\n"), 1):
        cells = line.split("\t", _SYNONYMS_COLUMN)
        if cells[0].lstrip(' "').startswith("!"):
            date = _DATE.search(line)
            release = release or ("-".join(date.groups()) if date else "")
            continue
        if len(cells) < _ASPECT_COLUMN or len(its_aspect := cells[8].strip()) != 1:
            if not line.strip():
                continue
            raise InputError(
                f"{source}, line {number}: expected 17 columns between tabs, with P, F or C in the "
                f"ninth, but found {line[:40]!r}; give a GAF file"
            )
        if cells[-1].startswith("protein_complex"):
            continue
        gene_id = cells[1].strip()
        if gene_id not in genes:
            genes[gene_id] = _gene(cells)
        if its_aspect.upper() == aspect and _is_positive(cells):
            genes[gene_id].terms.add(cells[4].strip())
    if not any(gene.terms for gene in genes.values()):
        raise InputError(
            f"{source} has no annotations of {ASPECTS[aspect]}; give another file or aspect"
        )
    return Annotations(list(genes.values()), release)


def read_gaf(path: str | os.PathLike[str], aspect: str = "P") -> Annotations:
    return parse_gaf(read_text(path), source_name(path), aspect)


def _gene(cells: list[str]) -> AnnotatedGene:
    """The gene that a line is about, as yet without terms."""
    synonyms = [name.strip() for name in "".join(cells[10:11]).strip('" ').split("|") if name]
    # SGD gives a gene's own ORF name first; later ones are of merged ORFs.
    orf = list(filter(YEAST_ORF.fullmatch, synonyms))[:1]
    return AnnotatedGene(cells[1].strip(), cells[2].strip(), synonyms, set(), orf)


def _is_positive(cells: list[str]) -> bool:
    qualifiers, evidence = cells[3].upper().strip().split("|"), cells[6].strip().upper()
    return "NOT" not in qualifiers and evidence != "ND"
