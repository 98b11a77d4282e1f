"""The headings that other programs write, as the phrases of `headings`."""

from __future__ import annotations

from collections.abc import Set
from typing import NamedTuple

from kmeans.formats.tables.headings import phrases


class HeadingSet(NamedTuple):
    """Columns that are no samples, though some have headings that a sample could have.

    A single letter has to match in case too: `t` is limma's statistic, and `T` a kind of cell.
    """

    source: str
    required: str  # a table that has all of these is from that source
    optional: str = ""
    data: str = ""  # the required one that holds measurements


HEADING_SETS = [
    HeadingSet("DESeq2's results", "log2foldchange pvalue", "stat svalue"),
    HeadingSet("DESeq2's mcols", "basevar dispfit", "dispgeneest dispersion deviance maxcooks"),
    HeadingSet("DESeq2's results, cut down", "log2foldchange lfcse", "stat"),
    HeadingSet("edgeR's topTags", "logfc logcpm", "unshrunklogfc F lr fdr"),
    HeadingSet("edgeR's topTags for several coefficients", "logcpm pvalue", "F lr fdr"),
    HeadingSet("p-values and their adjustment", "pvalue fdr"),
    HeadingSet("edgeR's tables, cut down", "logfc fdr"),
    HeadingSet("limma's topTable", "logfc aveexpr t", "B cil cir"),
    HeadingSet("limma's write.fit", "logfc t pvalue"),
    HeadingSet("limma's topTable for an F test", "aveexpr F pvalue"),
    HeadingSet("R's anova", "fvalue prf"),
    HeadingSet("summaries by Prism, pandas and dplyr", "mean", "sd std sem n", data="mean"),
    HeadingSet("Seurat's FindMarkers", "pct1 pct2"),
    HeadingSet("Scanpy's rank_genes_groups", "logfoldchanges scores"),
    HeadingSet("sleuth's results", "pval qval seb", "b meanobs varobs techvar sigmasq rss"),
    HeadingSet("NOISeq", "M D prob", "ranking"),
    HeadingSet("Perseus's two-sample test", "ttestqvalue ttestdifference", "ttestteststatistic"),
    HeadingSet("Cuffdiff's counts", "countvariance countuncertaintyvar", "countdispersionvar"),
    *(
        HeadingSet(
            "BED, GFF, GRanges and featureCounts",
            f"{place} start",
            "end stop tss width score copies",
        )
        for place in ("chr", "chrom", "chromosome", "seqid", "seqnames")
    ),
    HeadingSet("StringTie's gene abundances", "strand start end", "coverage"),
    HeadingSet("HOMER's annotatePeaks", "peakscore distancetotss", "focusratioregionsize"),
    HeadingSet("XCMS", "mzmed", "mzmin mzmax rtmed rtmin rtmax npeaks fold tstat"),
    HeadingSet("lists of mass peaks", "mz rt"),
    HeadingSet("MZmine", "rowmz rowretentiontime"),
    HeadingSet("Compound Discoverer", "mz rtmin", "calcmw"),
    HeadingSet("DIA-NN's matrices", "nsequences nproteotypicsequences"),
    HeadingSet("DIA-NN's precursor matrix", "proteotypic precursorcharge"),
    HeadingSet("TMT-Integrator", "numberpsm referenceintensity", "maxpepprob"),
    HeadingSet("our own _genes.tsv", "commonname cluster", "distance"),
]


class Tool(NamedTuple):
    """A program that writes several measures for each sample, among many other numbers."""

    name: str
    known_by: Set[str]  # any one of these, as a part of a heading
    measures: list[str]  # first the one that is meant for comparing samples
    is_mass_spectrometry: bool = False


TOOLS = [
    Tool(
        "FragPipe",
        phrases("maxlfqintensity spectralcount"),
        ["maxlfqintensity", "intensity", "spectralcount"],
        is_mass_spectrometry=True,
    ),
    Tool(
        "MaxQuant",
        phrases("lfqintensity ibaq reporterintensity razoruniquepeptides majorityproteinids"),
        ["ratiohlnormalized", "lfqintensity", "reporterintensitycorrected", "ibaq", "intensity"],
        is_mass_spectrometry=True,
    ),
    Tool(
        "Proteome Discoverer",
        phrases("abundancesnormalized abundancesscaled abundancesgrouped psms"),
        ["abundancesnormalized", "abundancesscaled", "abundance"],
    ),
    Tool("Spectronaut", phrases("pgquantity"), ["pgquantity"]),
    Tool("Cuffdiff", phrases("conflo"), ["fpkm"]),
    Tool("GenomeStudio", phrases("avgsignal"), ["avgsignal"]),
]
# What those tools write beside a measure, under nearly its name.
OTHER_MEASURES = phrases(
    "uniqueintensity totalintensity intensitycount ibaqpeptides abundanceratio "
    "combinedspectralcount uniquespectralcount totalspectralcount"
)
DECOY_FLAGS = phrases("reverse decoy contaminant potentialcontaminant")
DECOY_PREFIXES = ("REV__", "CON__", "rev_", "contam_")
