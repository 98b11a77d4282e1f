"""The human and mouse tables, from three R packages that must be installed.

Debian has r-bioc-org.hs.eg.db and r-bioc-go.db, and conda-forge has r-babelgene. None is loaded:
only their data are read.
"""

from __future__ import annotations

import sqlite3
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator

from kmeans.formats.annotations.gaf import AnnotatedGene
from kmeans.formats.annotations.obo import Ontology, Term

MIN_SUPPORT = 3  # of the 12 databases that HCOP asks; babelgene's own default
_PRINT_ORTHOLOGS = """
lazyLoad(file.path(find.package("babelgene"), "R", "sysdata")) -> loaded
columns <- c("symbol", "entrez", "ensembl", "human_entrez", "support_n")
mouse <- as.data.frame(orthologs_df)[orthologs_df$taxon_id == 10090, columns]
options(scipen = 99)
write.table(mouse, sep = "|", quote = FALSE, row.names = FALSE, col.names = FALSE, na = "")
"""


def process_ontology() -> Ontology:
    go = _database("GO.db", "GO.sqlite")
    names = go.execute("select _id, go_id, term from go_term where ontology = 'BP'").fetchall()
    terms = {row: Term(term_id, name, "", []) for row, term_id, name in names}
    relations = "select _id, _parent_id from go_bp_parents where relationship_type in (?, ?)"
    for row, parent in go.execute(relations, ("isa", "part of")):
        if parent in terms:
            terms[row].parents.append(terms[parent].id)
    release = dict(go.execute("select * from metadata"))["GOSOURCEDATE"]
    return Ontology({term.id: term for term in terms.values()}, release)


def human_genes() -> list[AnnotatedGene]:
    """Those that code for a protein, or have a process or an Ensembl id."""
    org = _database("org.Hs.eg.db", "org.Hs.eg.sqlite")
    terms = _grouped(org.execute("select _id, go_id from go_bp where evidence != 'ND'"))
    ensembl = _grouped(org.execute("select _id, ensembl_id from ensembl"))
    uniprot = _grouped(
        org.execute("select _id, uniprot_id from uniprot where length(uniprot_id) = 6")
    )
    refseq = _grouped(
        org.execute("select _id, accession from refseq where accession glob 'N[MR]_*'")
    )
    aliases = _grouped(org.execute("select _id, alias_symbol from alias"))
    rows = org.execute(
        "select _id, gene_id, symbol, gene_type = 'protein-coding' as is_coding from genes"
        " join gene_info using (_id) join genetype using (_id)"
        " order by is_coding desc, cast(gene_id as integer)"
    )
    genes, taken = [], set[str]()
    for row, entrez, symbol, is_coding in rows:
        if is_coding or terms[row] or ensembl[row]:
            # An id of several genes, such as of a host and its microRNA, goes to the first.
            ids = sorted((ensembl[row] | uniprot[row] | refseq[row]) - taken)
            taken.update(ids)
            synonyms = sorted(aliases[row] - {symbol}) if is_coding or terms[row] else []
            genes.append(AnnotatedGene(entrez, symbol, synonyms, terms[row], ids))
    return genes


def mouse_genes(human: list[AnnotatedGene]) -> Iterator[AnnotatedGene]:
    """Each has the terms of its best supported human orthologs, if enough databases agree."""
    terms_of = {gene.id: gene.terms for gene in human}
    rows = (line.split("|") for line in _r(_PRINT_ORTHOLOGS).splitlines())
    for symbol, pairs in sorted(_grouped((row[0], tuple(row[1:])) for row in rows).items()):
        needed = max(MIN_SUPPORT, *(int(support) for *_, support in pairs))
        orthologs = [human_id for *_, human_id, support in pairs if int(support) >= needed]
        terms = set().union(*(terms_of.get(human_id, ()) for human_id in orthologs))
        ensembl = sorted({ensembl for _, ensembl, *_ in pairs if ensembl})
        if symbol:
            yield AnnotatedGene(max(pairs)[0] or symbol, symbol, [], terms, ensembl)


def _grouped(pairs: Iterable[tuple]) -> defaultdict:
    groups = defaultdict(set)
    for key, value in pairs:
        groups[key].add(value)
    return groups


def _database(package: str, name: str) -> sqlite3.Connection:
    path = _r(f'cat(system.file("extdata", "{name}", package = "{package}", mustWork = TRUE))')
    return sqlite3.connect(f"file:{path}?mode=ro", uri=True)


def _r(program: str) -> str:
    return subprocess.check_output(["Rscript", "-"], input=program, text=True)
