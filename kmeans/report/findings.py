"""Everything that the report concludes about a clustering, in figures and in sentences."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from kmeans.analysis.validation import verdicts
from kmeans.analysis.validation.agreement import adjusted_rand_index, contingency
from kmeans.analysis.validation.assessment import Separation, fit_of, separation_of
from kmeans.analysis.validation.choice_of_k import KChoice
from kmeans.analysis.validation.resampling import cluster_means
from kmeans.analysis.validation.silhouettes import gene_silhouettes, silhouettes_against
from kmeans.analysis.validation.structure import DEFAULT_KS, RESTARTS, Survey
from kmeans.engine.clustering import Clustering, as_clustering
from kmeans.engine.find import find_clusters
from kmeans.engine.partition import nearest_centroids
from kmeans.engine.points import Points
from kmeans.engine.progress import Progress, silent, stage
from kmeans.engine.rows import evenly
from kmeans.engine.runs import RunOptions, best_run
from kmeans.provided.arrays import Floats, Ints
from kmeans.provided.errors import some
from kmeans.report import provenance

MAX_EXACT_COST = 6e10  # genes squared x (conditions + 50): about two seconds
REFERENCE_GENES, MIN_REFERENCES = 2000, 50  # for estimated silhouettes: in all, and in a cluster
CURVE_POINTS = 100
SAME_CLUSTERS = 0.9  # as an adjusted Rand index
MUCH_LOWER = 0.9  # as a share of the objective

# Words a way to run k-means, given the arguments of `find_clusters` that follow K and the metric.
Command = Callable[[Mapping[str, Any]], str]


class Remark(NamedTuple):
    text: str
    command: str = ""


class Caption(NamedTuple):
    question: str
    verdict: str
    detail: str = ""


class Silhouettes(NamedTuple):
    values: Floats  # for each gene of the result's data
    cluster_means: Floats  # NaN for an empty cluster
    curves: list[Floats]  # each cluster's values from best to worst, thinned evenly
    mean: float
    is_exact: bool


class Elbow(NamedTuple):
    ks: list[int]
    distances: list[float]  # the mean distance to the centroid, in the best of some fresh runs
    k: int
    own: float  # this clustering's, on the same genes


class Overlap(NamedTuple):
    """The best run under another metric."""

    metric: str
    table: Ints  # our clusters x its clusters
    column_order: Ints  # brings each of its clusters near the one of ours that it is most like


@dataclass(frozen=True, eq=False, repr=False)
class Findings:
    result: Clustering  # a listing that a run of k-means reproduces has that run's parameters
    introduction: str
    remarks: list[Remark]  # what nobody should miss
    reading: list[str]  # how the table was read
    preparation: list[str]
    method: list[str]
    silhouettes: Silhouettes | None  # None unless two clusters have genes
    elbow: Elbow
    overlap: Overlap | None  # None for a single condition, which has only one metric
    captions: dict[str, Caption]  # for "structure", "silhouettes", "elbow" and "overlap"


def explain(
    result: Any,
    seed: int = 0,
    progress: Progress = silent,
    *,
    options: RunOptions | None = None,
    command: Command | None = None,
    choice: KChoice | None = None,
) -> Findings:
    """Judge a clustering, and put the conclusions into words.

    Args:
        result: A Clustering, or a KMeans that has run.
        seed: Decides the samples of a large table, and the starts of fresh runs.
        options: The run that may have made a listing; by default the main command's.
        command: Words the way to get a better run; by default as a call in Python.
        choice: What `choose_k` found in this table, which the findings then agree with.
    """
    given = as_clustering(result)
    result = provenance.traced(given, options)
    k, noun = int(np.count_nonzero(result.sizes)), result.table.row_noun
    survey = Survey(result.data.values, result.metric, seed, 10 * k)
    if choice:
        survey.share_runs_of(choice.scorer.survey)
    # Every small K is there, or the curve would bend where it only starts to skip.
    larger = np.linspace(DEFAULT_KS[-1], max(DEFAULT_KS[-1], 1.5 * k), 8).round().astype(int)
    ks = {1, *DEFAULT_KS, *larger.tolist(), k}
    separation = separation_of(result, survey, stage(progress, 0, 3))
    if choice and choice.evidence.groups >= len(separation.groups):
        separation = separation._replace(structure=choice.evidence)
    survey.run((each for each in ks if each <= len(survey.rows)), stage(progress, 1, 3))
    silhouettes = _silhouettes(result, stage(progress, 2, 3)) if k > 1 else None
    elbow, elbow_caption, excess = _elbow(result, k, survey, separation)
    overlap, overlap_caption = _overlap(result, k, survey, seed)
    structure = verdicts.structure_verdict(separation.structure, noun)
    if choice and choice.is_replicated:
        elbow_caption = _caption_from_replicates(elbow_caption, choice)
        structure = _structure_from_replicates(separation, noun)
    remarks = _better_run(result, excess, survey, separation, command) + _warnings(result)
    if separation.structure.kind == "no structure" and not (choice and choice.is_replicated):
        remarks.insert(0, Remark(str(structure)))
    return Findings(
        result,
        provenance.introduction(given, result),
        remarks,
        provenance.reading(result),
        list(result.table.preparation),
        provenance.method(given, result),
        silhouettes,
        elbow,
        overlap,
        {
            "structure": Caption("Are there clusters at all?", *structure),
            "silhouettes": _fit_caption(result, silhouettes, separation),
            "elbow": elbow_caption,
            "overlap": overlap_caption,
        },
    )


def _caption_from_replicates(caption: Caption, choice: KChoice) -> Caption:
    verdict = "Yes: it is as much detail as the replicates support."
    return Caption(caption.question, verdict, f"{choice.verdict.detail} {caption.detail}")


def _structure_from_replicates(separation: Separation, noun: str) -> verdicts.Verdict:
    groups = separation.structure.groups
    gaps = f"Gaps divide the {noun}s into {groups} groups" if groups > 1 else "No gap divides them"
    return verdicts.Verdict(
        "There are patterns that hold up in other replicates.",
        f"{gaps}; any other border is a cut through patterns that shade into each other.",
    )


def _silhouettes(result: Clustering, progress: Progress) -> Silhouettes:
    genes, conditions = result.data.values.shape
    is_exact = genes**2 * (conditions + 50) <= MAX_EXACT_COST or genes < 2 * REFERENCE_GENES
    if is_exact:
        values = gene_silhouettes(result, progress)
    else:
        count = max(MIN_REFERENCES, REFERENCE_GENES // result.k)
        # Taken evenly from the most central to the least, they stand for a cluster best.
        ranked = (rows[np.argsort(result.distances[rows])] for rows in result.members)
        references = np.concatenate([evenly(rows, count) for rows in ranked])
        values = silhouettes_against(result.points, [result.gene_labels], references, progress)[0]
    return Silhouettes(
        values,
        np.array([values[rows].mean() if len(rows) else np.nan for rows in result.members]),
        [values[evenly(rows[np.argsort(-values[rows])], CURVE_POINTS)] for rows in result.members],
        float(values.mean()),
        is_exact,
    )


def _fit_caption(result: Clustering, found: Silhouettes | None, separation: Separation) -> Caption:
    noun = result.table.row_noun
    question = f"Do {noun}s fit their clusters?"
    if found is None:
        return Caption(question, f"Only one cluster has {noun}s, so there is nothing to compare.")
    headline, detail = fit_of(result, found.mean, separation)
    detail = (
        f"The mean silhouette is {found.mean:.2f}. {detail}".strip()
        + f" A {noun} near 1 is far closer to its own cluster than to the next; near 0 it is on a "
        f"border; below 0, as {(found.values < 0).mean():.1%} are here, it is closer to another."
    )
    if not found.is_exact:
        detail += " Each is estimated from the distances to a sample of every cluster."
    return Caption(question, headline, detail)


def _elbow(
    result: Clustering, k: int, survey: Survey, separation: Separation
) -> tuple[Elbow, Caption, float]:
    """Also how far this clustering's objective is above the best run's, as a share of its own."""
    points, ks = survey.points, sorted(survey.best)
    labels = result.gene_labels[survey.rows]
    own = points.distances(labels, points.centroids(labels, result.k))
    objective = points.metric.objective(own)
    excess = 1 - survey.best[k].objective / objective if objective else 0.0
    noun = result.table.row_noun
    sample = (
        f" on {len(points):,} {noun}s taken at random" if len(points) < len(result.data) else ""
    )
    detail = (
        f"The curve is the best of {RESTARTS} fresh runs at each K{sample}; a natural K would show "
        "as a sharp bend. The ring is this clustering"
    )
    detail += f": the best run's objective is {excess:.0%} lower." if excess > 0.02 else "."
    headline = verdicts.k_verdict(k, separation.structure).headline
    if k >= separation.structure.groups > len(separation.groups) > 0:
        groups = separation.structure.groups
        headline = (
            f"{'K is right, but this run is bad' if k == groups else 'No'}: the data show {groups} "
            "separate clusters, and this clustering merges some of them."
        )
    distances = [float(survey.best[each].distances.mean()) for each in ks]
    caption = Caption(f"Is {k} the right number?", headline, detail)
    return Elbow(ks, distances, k, float(own.mean())), caption, excess


def _overlap(
    result: Clustering, k: int, survey: Survey, seed: int
) -> tuple[Overlap | None, Caption]:
    """These clusters against the best run under another metric."""
    question, noun = "Does another metric agree?", result.table.row_noun
    if result.data.values.shape[1] < 2:
        return None, Caption(question, "The other metrics need more than one column.")
    other = "spearman" if result.metric == "euclidean" else "euclidean"
    options, best = RunOptions("plus-plus", seed + 1, RESTARTS), survey.best[k].labels
    values, ours = result.data.values, result.gene_labels[survey.rows]
    if other == "euclidean":  # shapes ignore each row's level, and `analyze` would remove it too
        values = values - values.mean(axis=1, keepdims=True)
    theirs = best_run(Points(values[survey.rows], other), k, options).labels
    again = best_run(survey.points, k, options).labels
    headline, detail = verdicts.metric_verdict(
        other, adjusted_rand_index(ours, theirs), adjusted_rand_index(best, again)
    )
    if other == "euclidean":
        detail += f" Each {noun}'s mean was subtracted for that."
    if (own := adjusted_rand_index(best, ours)) < min(
        SAME_CLUSTERS, adjusted_rand_index(best, again) - 0.1
    ):
        if adjusted_rand_index(best, theirs) > SAME_CLUSTERS:
            headline = "No: this run is at fault. The best runs under both metrics agree on others."
        detail += (
            f" These clusters agree with their own metric's best run at only {own:.2f}, so not "
            "every difference in the table is due to the metric."
        )
    if len(theirs) < len(result.data):
        means = cluster_means(values[survey.rows], theirs)
        theirs = nearest_centroids(Points(values, other), means)
    table = contingency(result.gene_labels, theirs, (result.k, k))
    order = np.lexsort((-table.max(axis=0), table.argmax(axis=0), ~table.any(axis=0)))
    detail += (
        f" Cells count shared {noun}s. Both metrics find a cluster if one cell holds most of its "
        "row and also most of its column."
    )
    return Overlap(other, table, order), Caption(question, headline, detail)


def _better_run(
    result: Clustering,
    excess: float,
    survey: Survey,
    separation: Separation,
    command: Command | None,
) -> list[Remark]:
    """In a wide, noisy table even merging two clear groups adds little to the objective."""
    misses_groups = result.k == separation.structure.groups > len(separation.groups) > 0
    is_suspect = misses_groups or excess > (1 - MUCH_LOWER) / 2 or not all(result.sizes)
    if not is_suspect or result.k > len(result.data):
        return []
    arguments: dict[str, Any] = {"restarts": RESTARTS, "seed": 0}
    if result.parameters.get("centroid") == "medoid":
        arguments["centroid"] = "medoid"
    if result.data.missing_rule != "fill":
        arguments["missing"] = result.data.missing_rule
    better = find_clusters(result.data, result.k, result.metric, **arguments)
    separates = misses_groups and len(survey.groups(better.gene_labels[survey.rows])) == result.k
    if not better.objective < result.objective * (1 if separates else MUCH_LOWER):
        return []
    text = (
        f"A much better clustering exists. The best of {RESTARTS} k-means runs has an objective of "
        f"{better.objective:,.6g}, against {result.objective:,.6g} here"
    )
    text += ", and separates groups that this one merges." if separates else "."
    keywords = ", ".join(f"{name}={value!r}" for name, value in arguments.items())
    call = f"kmeans.find_clusters(table, {result.k}, {result.metric!r}, {keywords})"
    return [Remark(text, command(arguments) if command else call)]


def _warnings(result: Clustering) -> list[Remark]:
    texts, noun = [], result.table.row_noun
    share = max(result.sizes) / len(result.data)
    if result.k > 1 and share > verdicts.GIANT_SHARE:
        texts.append(
            f"Cluster {result.numbers[int(np.argmax(result.sizes))]} holds {share:.0%} of the "
            f"{noun}s, so this clustering says little about most of them. The others may be "
            "outliers, or only larger in scale."
        )
    if empty := [str(number) for number, size in zip(result.numbers, result.sizes) if not size]:
        which = "Cluster {} is" if len(empty) == 1 else "Clusters {} are"
        texts.append(f"{which.format(some(empty, 10))} empty.")
    if result.method == "k-means" and result.stop_reason not in (None, "converged", "cycle"):
        texts.append(
            f"The run was cut short after round {result.iterations} ({result.stop_reason}), "
            f"before a round in which no {noun} moved, so these clusters may not be final."
        )
    return [Remark(text) for text in texts]
