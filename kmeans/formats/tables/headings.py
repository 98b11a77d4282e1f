"""The headings that are known to mean something other than a sample or a gene.

Headings are compared as phrases: in lower case, without spaces or punctuation, so that `adjpval`
stands for both `adj.P.Val` and `Adj P val`. Words that also name samples do not belong here: `MZ`
B cells, the `median` nerve, `Total` RNA, `FDR` for first-degree relatives.
"""

from __future__ import annotations

import re
from collections.abc import Set
from functools import lru_cache


def phrases(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Whole headings of columns that name genes.
_NAMING = phrases(
    "gene genes id ids name names orf yorf uid uniqid clid gid probe probes symbol symbols locus "
    "feature transcript protein accession entrez ensembl ensgene refseq uniprot hgnc mgi ncbi "
    "identifier systematic standard common target sample label taxon mirna mirnas microrna peptide "
    "metabolite compound otu asv"
)
_QUALIFIERS = phrases(  # these name genes only in combination, as in `Probe Set`
    "set ref tag acc clone tracking test tax mir peak hybridization external stable majority array "
    "address pr tx"
)
_NAMES = f"(?:{'|'.join(sorted(_NAMING | _QUALIFIERS))}){{1,4}}"
SYMBOLS = (  # the likeliest first
    r".*(symbols?|geneshortname|externalgenename)",
    r"(pg|associated)?genenames?|(common|standard)name|(pg)?genes?",
    r"name|identifier|.*(description|title|names?)",
)

# Whole headings of columns that describe genes.
CHROMOSOMES = phrases("chr chrom chromosome seqname seqnames contig strand")
GENE_GROUPS = CHROMOSOMES | phrases(
    "chromosomename chromosomescaffoldname genechr biotype genebiotype genetype classcode cluster "
    "codeclass clustername module"
)
GENE_FIELDS = phrases(
    "gweight gorder description annotation note notes comment comments significant version "
    "length lengths efflength effectivelength genelength txlength transcriptlength exonlength "
    "exoniclength exoniclengthbp cdslength proteinlength sequencelength lengthbp lengthkb genesize "
    "basepairs exonicgenesizes genestart geneend txstart txend cdsstart cdsend chromstart chromend "
    "transcriptstart transcriptend startposition endposition mapinfo distancetotss "
    "geneseqstart geneseqend "
    "gccontent gcpct percentgc genegccontent percentagegenegccontent exons nexons numexons "
    "exoncount transcriptcount locuslink homologene ncbigene ncells ncounts molweight "
    "molecularweight retentiontime peptides uniquepeptides sequencecoverage silhouette "
    "mean average rowmeans rowsums stdev stddev standarddeviation variance lfc"
)
ROW_NUMBERS = phrases(
    "index idx rowno rownum rownumber rowid rowname rownames level0 unnamed0 unnamed01 unnamed02 "
    "slno srno serialno"
)
_ROW_NUMBERS_IN_FRONT = r"|#|X(\.\d)?|\.\.\.\d|(?i:no\.?|nr\.?|num|number|row)"

# Parts that are unmistakable anywhere in a heading, as in `padj_2h`.
P_VALUES = phrases(
    "pvalue pvalues pval pvals padj padjust padjusted adjpval adjpvalue qvalue qvalues qval log10p"
)
STATISTICS = phrases("basemean basemeana basemeanb lfcse aveexpr teststat waldstat")
FOLD_CHANGES = phrases("logfc log2fc log2foldchange logfoldchange logfoldchanges foldchange")

# Words that invite a check of whether a column was worked out from the others.
SUMMARY_PARTS = phrases("total totals sum rowsum mean means avg average median")
SUMMARIES = SUMMARY_PARTS | phrases("max maximum min minimum sd std var cv")  # as whole headings
# Words that say how a sample was measured, as in `s1_normalized_counts`.
UNITS = phrases(
    "count counts readcount reads numreads tpm fpkm rpkm cpm rpm logcpm log2cpm vst rlog "
    "unstranded stranded coverage expression expr value signal abundance"
)
FORMS = phrases("raw norm normalized normalised scaled expected est num read log2 pme uq")

# Whole names of rows, or of a long table's columns, that describe samples.
SAMPLE_NAMES = phrases("sample samples samplename sampleid library run")
SAMPLE_FIELDS = SAMPLE_NAMES | phrases(
    "group condition treatment class type label status genotype phenotype strain tissue celltype "
    "cellline stage time times timepoint hour hours min minutes day days week weeks dose "
    "concentration temperature batch replicate rep lane donor patient subject individual sex "
    "gender age passage contrast comparison variable experiment librarysize libsize sizefactor"
)
CLUSTER_3_ROWS = phrases("eweight eorder aid")
GENES_LIKE_HEADINGS = phrases("Ids IDS Min run Rep rep")  # real symbols, spelled exactly so

# Rows that count the reads of no gene: STAR's, then htseq-count's, old, new and as R renames them.
SUMMARY_ROWS = phrases("N_unmapped N_multimapping N_noFeature N_ambiguous") | {
    prefix + name
    for name in phrases("no_feature ambiguous too_low_aQual not_aligned alignment_not_unique")
    for prefix in ("", "__", "X__")
}
_TOTALS = "total,totals,grand total,sum,colSums,total reads,total_reads,mean,average"
TOTAL_ROWS = {
    spell(name) + end
    for name in _TOTALS.split(",")
    for spell in (str, str.upper, str.title, str.capitalize)
    for end in ("", ":")
}
NO_NAME = phrases("- -- --- . ? NA na N/A #N/A nan NaN null -666")  # the last is GCT's
MAX_WORDS, MAX_WORDS_IN_PART = 30, 4


@lru_cache(maxsize=1 << 16)
def words(heading: str) -> list[str]:
    """A heading's words and numbers. A path's folders say nothing about its sample."""
    if heading.count("/") + heading.count("\\") > 1:
        heading = re.split(r"[/\\]", heading)[-1]
    heading = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)
    return re.findall(r"log2|log10|[^\W\d_]+|\d+", heading.lower())[:MAX_WORDS]


def phrase(heading: str) -> str:
    """The whole heading, without a remark in brackets such as its unit."""
    return "".join(words(heading.partition("(")[0].partition("[")[0] or heading))


@lru_cache(maxsize=1 << 16)
def parts(heading: str) -> dict[str, str]:
    """Each run of a few words as a phrase, with the rest of the heading.

    >>> parts("P.Value 2h")["pvalue"]
    '2 h'
    """
    found, all_words = {}, words(heading)
    for start in range(len(all_words)):
        for end in range(start + 1, min(start + MAX_WORDS_IN_PART, len(all_words)) + 1):
            found["".join(all_words[start:end])] = " ".join(all_words[:start] + all_words[end:])
    return found


def has_part(heading: str, known: Set[str]) -> bool:
    return not known.isdisjoint(parts(heading))


def names_genes(heading: str) -> bool:
    """Whether this is like `gene`, `ORF` or `Probe Set ID`."""
    whole = phrase(heading.partition("/")[0])
    is_gene = whole in _QUALIFIERS or heading in GENES_LIKE_HEADINGS
    return not is_gene and re.fullmatch(_NAMES, whole) is not None


def is_identifier(heading: str) -> bool:
    """Whether even numbers under this heading are names. `protein` could head a measurement."""
    ending = ("id", "ids", "name", "symbol", "entrez", "entrezgene", "accession", "taxon")
    return phrase(heading).endswith(ending) and names_genes(heading)


def describes_genes(heading: str) -> bool:
    """Whether this is like `entrez_id`, `chr` or `GWEIGHT`."""
    whole = phrase(heading)
    return whole in GENE_FIELDS or whole in GENE_GROUPS or is_identifier(heading)


def counts_rows(heading: str) -> bool:
    """Whether this is what R, pandas or people write over row numbers in front of the names."""
    return phrase(heading) in ROW_NUMBERS or bool(re.fullmatch(_ROW_NUMBERS_IN_FRONT, heading))


def describes_samples(heading: str) -> bool:
    """Whether this is like `group` or `time (h)`."""
    return phrase(heading) in SAMPLE_FIELDS or words(heading)[:1] == ["time"]


def starts_header(cell: str) -> bool:
    """Whether this is what people write above the gene names, and no gene's own name."""
    if cell in ("", "cluster"):
        return True
    is_counter = len(cell) > 2 and counts_rows(cell)
    is_heading = names_genes(cell) or describes_samples(cell) or is_counter
    return is_heading and cell not in GENES_LIKE_HEADINGS


def shape(name: str) -> str:
    """The pattern of a name, which the names in one column tend to share.

    >>> shape("YAL001C"), shape("gene_12")
    ('A9A', 'a_9')
    """
    return re.sub(r"\d+", "9", re.sub(r"[a-z]+", "a", re.sub(r"[A-Z]+", "A", name)))
