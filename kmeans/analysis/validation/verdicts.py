"""The words for every conclusion, which the commands and the report share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from kmeans.analysis.validation.structure import MIN_ROWS_FOR_NO, Structure

METRIC_NAMES = {
    "euclidean": "Euclidean",
    "spearman": "Spearman",
    "pearson": "Pearson",
    "spearman-avg": "tie-corrected Spearman",
}
STRONG = 0.8  # Tibshirani and Walther's threshold for prediction strength
GIANT_SHARE = 0.85  # of the genes, in one cluster


class Verdict(NamedTuple):
    headline: str
    detail: str = ""

    def __str__(self) -> str:
        return " ".join(self).strip()


def structure_verdict(structure: Structure, noun: str = "gene") -> Verdict:
    """Whether the table has clusters at all."""
    kind, groups, first_k, largest_k, rows = structure
    no_gap = f"No K up to {largest_k} leaves a gap between clusters"
    if kind == "clusters":
        detail = f"Few {noun}s lie between them, and no K up to {largest_k} separates more."
        if groups == largest_k < rows // 2:
            detail = f"Few {noun}s lie between them. No larger K was tried, so there may be more."
        if first_k > groups:
            detail += f" k-means separates them only at a larger K, such as {first_k}."
        return Verdict(f"The data show {groups} separate clusters.", detail)
    if kind == "continuum":
        return Verdict(
            "The data form a continuum.",
            f"The {noun}s share real patterns, but these shade into each other. {no_gap}, so "
            "clusters are a fair summary whose borders are arbitrary.",
        )
    if kind == "no structure":
        return Verdict(
            "The data show no clusters, and no structure.",
            f"{no_gap}. Apart from any pattern that they all share, the {noun}s differ only as "
            "noise does.",
        )
    return Verdict(
        "There is too little data to say whether there are clusters.",
        f"No gap was found, but among only {rows} {noun}s even a real one could be missed."
        if rows < MIN_ROWS_FOR_NO
        else "With two columns every shape is either up or down; use Euclidean distance.",
    )


def fit_verdict(
    silhouette: float,
    groups: Sequence[Sequence[int]],
    structure: Structure,
    largest_share: float,
    noun: str = "gene",
) -> Verdict:
    """Whether clusters are apart. `groups` has their numbers, split at gaps; [] if untested."""
    joined = [_and(group) for group in groups if len(group) > 1]
    detail = ""
    if len(groups) == 1 and not joined:
        words = "are one cloud and a few outliers"
    elif groups and not joined:
        words = "are well apart" if silhouette > 0.5 else "are separate, though widely spread"
        detail = "There is a gap between every two of them."
    elif len(groups) > 1:
        words = f"fall into {len(groups)} separate groups"
        detail = f"No gap was found among clusters {', or among '.join(joined)}."
    elif structure.kind == "no structure":
        words, detail = "are no better than cuts through noise", "Nothing should be built on them."
    elif structure.kind == "too little data":
        words = f"may be chance, with so few {noun}s or columns"
    else:
        words = "touch" if silhouette > 0.25 else "overlap"
        detail = "No gap was found between any of them." if groups else ""
    if largest_share > GIANT_SHARE:
        detail += f" The mean says little, as one cluster holds {largest_share:.0%} of the {noun}s."
    return Verdict(f"The clusters {words}.", detail.strip())


def k_verdict(k: int, structure: Structure) -> Verdict:
    """Whether K is the number of clusters that the table has."""
    groups = structure.groups
    if structure.kind != "clusters":
        return Verdict(
            {
                "continuum": "No K is the natural one: it is a matter of how much detail you want.",
                "no structure": "No K is right: nothing divides these data.",
                "too little data": "There is too little data to say.",
            }[structure.kind]
        )
    if k == groups:
        return Verdict(f"Yes: the data show {groups} separate clusters.")
    if k == structure.first_k:
        return Verdict(f"Yes: the data show {groups} clusters, which take K = {k} to separate.")
    if k < groups:
        return Verdict(f"No: the data show {groups} separate clusters, so K = {k} merges some.")
    return Verdict(f"No: the data show {groups} separate clusters, so K = {k} splits some.")


def stability_verdict(index: float, by_chance: float, pairs: int) -> Verdict:
    """Whether runs from random starts agree."""
    beyond_chance = (index - by_chance) / (1 - by_chance) if by_chance < 1 else 1
    if beyond_chance > 0.8:
        headline = "The start hardly matters."
    elif beyond_chance > 0.3:
        headline = "The start matters, so use restarts."
    else:
        headline = "The start decides the result."
    return Verdict(
        headline,
        f"Stability {index:.3f} over {pairs} pairs of random-start runs, against {by_chance:.3f} "
        "by chance.",
    )


def strength_verdict(kmeans: float, tree: float, linkage: str, tree_is_lopsided: bool) -> Verdict:
    """Whether k-means or the tree predicts its weakest cluster better."""
    winner = "k-means" if kmeans > tree else f"The tree ({linkage} linkage)"
    details = []
    if max(kmeans, tree) <= STRONG:
        details.append(f"Neither passes {STRONG}, so some cluster is not reliably found again.")
    if tree_is_lopsided:
        details.append("The tree's largest cluster is much larger, which flatters its scores.")
    return Verdict(
        "k-means and the tree hold up equally well, by the weakest cluster."
        if abs(kmeans - tree) < 0.02
        else f"{winner} holds up better, by the weakest cluster.",
        " ".join(details),
    )


def metric_verdict(other: str, across: float, within: float) -> Verdict:
    """Whether the metric matters, from adjusted Rand indices.

    `across` compares the clusters with the other metric's, and `within` two searches under theirs.
    """
    name = f"{METRIC_NAMES[other]} distance"
    if across > 0.9:
        headline = f"Yes: {name} finds nearly the same clusters."
    elif across > within - 0.1:
        headline = f"{name} changes the clusters no more than another start does."
    elif across > 0.4:
        headline = f"In part: {name} draws some borders elsewhere."
    else:
        headline = f"No: {name} finds other clusters."
    return Verdict(
        headline,
        f"These clusters agree with its best run at {across:.2f}, and two searches under their own "
        f"metric at {within:.2f} (adjusted Rand index: 1 is identical, 0 is chance).",
    )


def _and(numbers: Sequence[int]) -> str:
    return f"{', '.join(map(str, numbers[:-1]))} and {numbers[-1]}"
