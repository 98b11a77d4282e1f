"""The sequence before each gene, found by the gene's name."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

from kmeans.analysis.enrichment.gene_names import NameIndex
from kmeans.analysis.enrichment.organisms import YEAST
from kmeans.formats.motifs.fasta import Record, read_sequences
from kmeans.formats.outputs import PathName
from kmeans.formats.samples import data_path
from kmeans.provided.errors import plural
from kmeans.provided.text import source_name

YEAST_UPSTREAM_FILE = "yeast_upstream.fa.gz"


@dataclass(frozen=True, repr=False)
class Promoters:
    records: list[Record]
    index: NameIndex  # from a name to a place in `records`
    credit: str


def read_promoters(path: PathName) -> Promoters:
    """The first record of each name, also found by a part of `id|symbol` or by the next word."""
    firsts: dict[str, Record] = {}
    for record in (given := read_sequences(path)):
        firsts.setdefault(record.name, record)
    records = list(firsts.values())
    index = NameIndex(
        [[name] for name in firsts],
        [name.split("|") for name in firsts],
        [record.description.split()[:1] for record in records],
    )
    credit = f"{plural(len(records), 'sequence')} from {source_name(path)}"
    if repeats := len(given) - len(records):
        credit += f", without {repeats} that repeat a name"
    return Promoters(records, index, credit)


@cache
def yeast_promoters() -> Promoters:
    """The sequence before each ORF, found by any name that the annotations know."""
    records = read_sequences(data_path(YEAST_UPSTREAM_FILE))
    by_orf = {(*gene.other_ids, gene.symbol)[0]: gene for gene in YEAST.genes}
    taken = {gene.symbol for gene in YEAST.genes} | by_orf.keys()
    genes = [by_orf.get(record.name) for record in records]
    index = NameIndex(
        [[record.name] for record in records],
        [[gene.id, gene.symbol] if gene else [] for gene in genes],
        [[record.description] for record in records],  # its symbol when the genome was released
        synonyms=[
            [name for name in gene.synonyms if name not in taken] if gene else [] for gene in genes
        ],
    )
    credit = "500 bp before each start codon, from SGD's S288C genome R64-2-1 (2017-01-18)"
    return Promoters(records, index, credit)
