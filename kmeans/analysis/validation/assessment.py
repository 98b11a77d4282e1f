"""Judge one clustering: are its clusters separate, and would they be found again?"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from kmeans.analysis.validation import resampling, verdicts
from kmeans.analysis.validation.resampling import Stability, Strength
from kmeans.analysis.validation.silhouettes import silhouette
from kmeans.analysis.validation.structure import DEFAULT_KS, MAX_K_FOR_GAPS, Structure, Survey
from kmeans.analysis.validation.verdicts import Verdict
from kmeans.engine.clustering import Clustering, as_clustering
from kmeans.engine.progress import Progress, silent, stage
from kmeans.formats.results.tsv import format_tsv
from kmeans.provided.arrays import Floats, Ints
from kmeans.provided.errors import InputError


class RankedCluster(NamedTuple):
    label: int
    rows: Ints  # of the table, from the highest silhouette to the lowest
    mean: float


class Separation(NamedTuple):
    structure: Structure  # of the table
    groups: list[list[int]]  # the clusters' numbers, in groups with gaps between; [] if untested


@dataclass(frozen=True, eq=False)
class Validation:
    """What `validate` found."""

    result: Clustering
    silhouettes: Floats  # for each row of the table; NaN if it is not clustered
    clusters: list[RankedCluster]  # from best to worst; empty ones are left out
    separation: Separation
    stability: Stability
    strengths: dict[str, Strength]  # for "k-means" and "tree"; none with too few genes
    linkage: str

    @property
    def mean_silhouette(self) -> float:
        return float(self.silhouettes[self.result.data.input_rows].mean())

    @property
    def verdicts(self) -> dict[str, Verdict]:
        """The conclusions: "structure", "fit", "stability" and "strength"."""
        pairs, permuted = self.stability
        strength = Verdict("Prediction strength needs at least two rows for each cluster.")
        if self.strengths:
            kmeans, tree = (Strength(*np.mean(each, axis=1)) for each in self.strengths.values())
            is_lopsided = bool(tree.largest_share > kmeans.largest_share + 0.15)
            strength = verdicts.strength_verdict(
                float(kmeans.weakest), float(tree.weakest), self.linkage, is_lopsided
            )
        noun = self.result.table.row_noun
        return {
            "structure": verdicts.structure_verdict(self.separation.structure, noun),
            "fit": fit_of(self.result, self.mean_silhouette, self.separation),
            "stability": verdicts.stability_verdict(pairs.mean(), permuted.mean(), len(pairs)),
            "strength": strength,
        }

    @property
    def notes(self) -> list[str]:
        used, noun = self.separation.structure.rows, self.result.table.row_noun
        note = f"All but the silhouettes use a random sample of {used} {noun}s."
        return [note] if used < len(self.result.data) else []

    def tables(self) -> dict[str, str]:
        """The text of the TSV files for "silhouette", "stability" and "strength"."""
        data = self.result.data
        columns = self.result.gene_columns({"silhouette": self.silhouettes[data.input_rows]})
        genes = list(zip(*columns.values()))
        order = data.gene_of_row[np.concatenate([cluster.rows for cluster in self.clusters])]
        runs = combinations(range(1, resampling.RUNS + 1), 2)
        return {
            "silhouette": format_tsv(
                list(columns),
                [*(genes[gene] for gene in order.tolist()), *genes[len(data) :]],
            ),
            "stability": format_tsv(
                ["run_a", "run_b", "cocluster_index", "permuted"],
                ([*pair, index, permuted] for pair, index, permuted in zip(runs, *self.stability)),
            ),
            "strength": format_tsv(
                ["method", "halving", *Strength._fields],
                (
                    [method, number, *scores]
                    for method, strength in self.strengths.items()
                    for number, scores in enumerate(zip(*strength), 1)
                ),
            ),
        }

    def __repr__(self) -> str:
        return "\n".join(map(str, self.verdicts.values()))


def validate(
    source: Any,
    labels: Any = None,
    metric: str | None = None,
    seed: int = 0,
    linkage: str = "ward",
    progress: Progress = silent,
) -> Validation:
    """A clustering's silhouettes and gaps; then stability and prediction strength at its K.

    Args:
        source: A Clustering, a KMeans that has run, or any table with `labels`.
        labels: One for each row, as for `Clustering.from_labels`.
        metric: By default the Clustering's, or "euclidean".
        linkage: That of the tree which k-means is compared with.
    """
    result = as_clustering(source, labels, metric)
    k, metric = int(np.count_nonzero(result.sizes)), result.metric
    if k < 2:
        raise InputError("there are fewer than 2 clusters to judge; cluster with a larger K")
    widths = silhouette(result, progress=stage(progress, 0, 4))
    survey = Survey(result.data.values, metric, seed, 4 * k)
    separation = separation_of(result, survey, stage(progress, 1, 4))
    sample = survey.points.values
    methods = {"k-means": "k-means", "tree": linkage} if 2 * k <= len(sample) else {}
    strengths = {
        name: resampling.prediction_strength(
            sample, k, metric, method, seed, progress=stage(progress, number, 4)
        )
        for number, (name, method) in enumerate(methods.items(), 2)
    }
    members = (result.data.input_rows[rows] for rows in result.members)
    clusters = [
        RankedCluster(label, rows[np.argsort(-widths[rows], kind="stable")], widths[rows].mean())
        for label, rows in enumerate(members)
        if len(rows)
    ]
    clusters.sort(key=lambda cluster: -cluster.mean)
    stability = resampling.stability(sample, k, metric, seed)
    return Validation(result, widths, clusters, separation, stability, strengths, linkage)


def separation_of(result: Clustering, survey: Survey, progress: Progress = silent) -> Separation:
    """Test for gaps as `choose_k` does, and then between this clustering's own clusters."""
    k, labels = int(np.count_nonzero(result.sizes)), result.gene_labels[survey.rows]
    survey.run((each for each in (*DEFAULT_KS, k) if each <= len(labels) // 2), progress)
    structure = survey.structure()
    if k > MAX_K_FOR_GAPS or (result.metric != "euclidean" and survey.points.values.shape[1] < 3):
        return Separation(structure, [])
    groups = sorted(
        sorted(result.numbers[label] for label in set(labels[rows].tolist()))
        for rows in survey.groups(labels)
    )
    if len(groups) > structure.groups:  # a tree, say, can follow gaps that k-means cuts across
        largest = max(k, structure.largest_k)
        structure = Structure("clusters", len(groups), len(groups), largest, len(labels))
    return Separation(structure, groups)


def fit_of(result: Clustering, mean_silhouette: float, separation: Separation) -> Verdict:
    share, noun = max(result.sizes) / len(result.data), result.table.row_noun
    return verdicts.fit_verdict(
        mean_silhouette, separation.groups, separation.structure, share, noun
    )
