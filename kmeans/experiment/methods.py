"""An analysis's methods, as a paragraph for a paper."""

from __future__ import annotations

import re

from kmeans.analysis.markers import MAX_MARKERS
from kmeans.analysis.preparation.linear_models import FDR
from kmeans.analysis.preparation.samples import group_names
from kmeans.engine.clustering import Clustering
from kmeans.experiment.result import Analysis
from kmeans.provided.errors import plural, some

DISTANCES = {
    "pearson": "one minus the Pearson correlation",
    "spearman-avg": "one minus the Spearman correlation",
    "spearman": "one minus the Spearman correlation, without a correction for ties",
    "euclidean": "the Euclidean distance",
}
REFERENCES = {
    "Anders and Huber 2010": "Anders S, Huber W (2010). Differential expression analysis for "
    "sequence count data. Genome Biol 11:R106.",
    "Arthur and Vassilvitskii 2007": "Arthur D, Vassilvitskii S (2007). k-means++: the advantages "
    "of careful seeding. Proc 18th ACM-SIAM Symp Discrete Algorithms, 1027-1035.",
    "Ashburner et al. 2000": "Ashburner M, et al. (2000). Gene Ontology: tool for the unification "
    "of biology. Nat Genet 25:25-29.",
    "Benjamini and Hochberg 1995": "Benjamini Y, Hochberg Y (1995). Controlling the false "
    "discovery rate: a practical and powerful approach to multiple testing. J R Stat Soc B "
    "57:289-300.",
    "Bolstad et al. 2003": "Bolstad BM, Irizarry RA, Astrand M, Speed TP (2003). A comparison of "
    "normalization methods for high density oligonucleotide array data based on variance and "
    "bias. Bioinformatics 19:185-193.",
    "Halberg et al. 1967": "Halberg F, Tong YL, Johnson EA (1967). Circadian system phase: an "
    "aspect of temporal morphology; procedures and illustrative examples. In: The Cellular Aspects "
    "of Biorhythms, Springer, 20-48.",
    "Law et al. 2014": "Law CW, Chen Y, Shi W, Smyth GK (2014). voom: precision weights unlock "
    "linear model analysis tools for RNA-seq read counts. Genome Biol 15:R29.",
    "Lazar et al. 2016": "Lazar C, Gatto L, Ferro M, Bruley C, Burger T (2016). Accounting for the "
    "multiple natures of missing values in label-free quantitative proteomics data sets to compare "
    "imputation strategies. J Proteome Res 15:1116-1125.",
    "Phipson et al. 2016": "Phipson B, Lee S, Majewski IJ, Alexander WS, Smyth GK (2016). Robust "
    "hyperparameter estimation protects against hypervariable genes and improves power to detect "
    "differential expression. Ann Appl Stat 10:946-963.",
    "Rousseeuw 1987": "Rousseeuw PJ (1987). Silhouettes: a graphical aid to the interpretation and "
    "validation of cluster analysis. J Comput Appl Math 20:53-65.",
    "Smyth 2004": "Smyth GK (2004). Linear models and empirical Bayes methods for assessing "
    "differential expression in microarray experiments. Stat Appl Genet Mol Biol 3:Article 3.",
    "Tibshirani and Walther 2005": "Tibshirani R, Walther G (2005). Cluster validation by "
    "prediction strength. J Comput Graph Stat 14:511-528.",
}


def methods(found: Analysis, software: str) -> str:
    """Every step, with the values that were really used."""
    sentences = [_samples(found, software), *found.chosen.preparation]
    if found.clustering is None:
        return " ".join([*sentences, found.verdict])
    sentences += _genes_left_out(found.clustering)
    if found.verdict:
        sentences.append(found.choice.method if found.choice else found.verdict)
    sentences += _clustering(found, found.run or found.clustering)
    if any(found.markers):
        sentences.append(
            f"A cluster's markers are up to {MAX_MARKERS} genes that are highest in it, ranked by "
            "a moderated t statistic (Smyth 2004) against all other samples, at a nominal false "
            f"discovery rate of {FDR}. They stand for the cluster in any test of enrichment."
        )
    if found.interpretation:
        sentences.append(found.interpretation.method)
    return " ".join(sentences)


def references(paragraph: str) -> list[str]:
    """The works that a paragraph cites."""
    return [full for citation, full in REFERENCES.items() if citation in paragraph]


def _samples(found: Analysis, software: str) -> str:
    table, group = found.prepared.measured, found.prepared.group
    names = group_names(table, group, found.prepared.by)
    sizes = some([f"{name}: n = {names.count(name)}" for name in dict.fromkeys(names)], 12)
    groups = f" ({sizes})" if len(set(names)) < len(names) and group else ""
    return (
        f"A table of {len(table.names):,} genes in {plural(len(names), 'sample')}{groups} was "
        f"analysed with {software}."
    )


def _genes_left_out(result: Clustering) -> list[str]:
    notes = (re.match(r"genes that (.*), not clustered: (\d+)", each) for each in result.data.notes)
    noun = result.table.row_noun
    return [
        f"The {noun}s that {note[1]} ({int(note[2]):,}) were left out." for note in notes if note
    ]


def _clustering(found: Analysis, result: Clustering) -> list[str]:
    noun, settings = result.table.row_noun, result.parameters
    order = "by their peaks" if noun == "gene" else "in the samples' order"
    order = order if found.prepared.period is None else "by their phases"
    profiles = ""
    if len(result.table.conditions) < len(found.chosen.conditions):
        alike = "replicates" if found.prepared.period is None else "samples at the same phase"
        profiles = f" on the means of {alike}"
    filled = 0 if result.data.missing is None else int(result.data.missing.sum())
    gaps = f"Missing values ({filled:,}) were filled in from the most similar {noun}s."
    return [
        *([gaps] if filled else []),
        f"{len(result.data):,} {noun}s were then divided into {plural(result.k, 'cluster')} by "
        f"k-means{profiles}, using {DISTANCES[result.metric]}, as the best of "
        f"{settings['restarts']} runs from k-means++ starts (Arthur and Vassilvitskii 2007) with "
        f"seed {settings['seed']}.",
        f"Clusters were numbered {order}, and each {noun}'s fit is given as its silhouette "
        "(Rousseeuw 1987).",
    ]
