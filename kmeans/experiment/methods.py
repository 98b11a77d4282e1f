"""An analysis's methods, as a paragraph for a paper."""

from __future__ import annotations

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
    if found.verdict:
        sentences.append(found.choice.method if found.choice else found.verdict)
    sentences += _clustering(found.clustering)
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


def _clustering(result: Clustering) -> list[str]:
    noun, settings = result.table.row_noun, result.parameters
    order = "by their peaks" if noun == "gene" else "in the samples' order"
    filled = 0 if result.data.missing is None else int(result.data.missing.sum())
    gaps = f"Missing values ({filled:,}) were filled in from the most similar {noun}s."
    return [
        *([gaps] if filled else []),
        f"{len(result.data):,} {noun}s were then divided into {plural(result.k, 'cluster')} by "
        f"k-means, using {DISTANCES[result.metric]}, as the best of {settings['restarts']} runs "
        f"from k-means++ starts (Arthur and Vassilvitskii 2007) with seed {settings['seed']}.",
        f"Clusters were numbered {order}, and each {noun}'s fit is given as its silhouette "
        "(Rousseeuw 1987).",
    ]
