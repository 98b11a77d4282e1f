"""How many clusters the data support, if any."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from kmeans.analysis.validation import cross_validation, resampling
from kmeans.analysis.validation.silhouettes import silhouettes_against
from kmeans.analysis.validation.structure import (
    DEFAULT_KS,
    RESTARTS,
    Structure,
    StructureKind,
    Survey,
)
from kmeans.analysis.validation.verdicts import METRIC_NAMES, STRONG, Verdict, structure_verdict
from kmeans.engine.points import Points
from kmeans.engine.progress import Progress, silent, stage
from kmeans.engine.runs import Run, RunOptions, best_run
from kmeans.formats.results.tsv import format_tsv
from kmeans.provided.arrays import Floats, Ints
from kmeans.provided.errors import InputError

SPLITS = 3  # each gives two test halves
MIN_HELD_OUT = 0.05  # a smaller share of the variance is what choosing the genes by a test leaves


class ElbowPoint(NamedTuple):
    k: int
    mean_distance: float
    objective: float


class KScore(NamedTuple):
    k: int
    mean_distance: float
    objective: float
    silhouette: float
    stability: float
    prediction_strength: float


class Scorer:
    """Scores each K when first asked to. Where gaps or replicates decide K, nobody may ask."""

    def __init__(self, survey: Survey, ks: list[int], seed: int) -> None:
        self.survey, self.ks, self._seed = survey, ks, seed
        self._scores: list[KScore] = []

    def scores(self, progress: Progress = silent) -> list[KScore]:
        self._scores = self._scores or list(self._score_each(progress))
        return self._scores

    def _score_each(self, progress: Progress) -> Iterator[KScore]:
        survey, seed = self.survey, self._seed
        splits = list(resampling.random_halves(survey.points, seed, SPLITS))
        labelings, rows = [survey.best[k].labels for k in self.ks], np.arange(len(survey.rows))
        widths = silhouettes_against(survey.points, labelings, rows).mean(axis=1).tolist()
        for done, (k, width) in enumerate(zip(self.ks, widths), 1):
            outcomes = [resampling.predict_each_other(each, k, "k-means", seed) for each in splits]
            yield KScore(
                *_elbow_point(k, survey.best[k]),
                width if k > 1 else math.nan,
                float(resampling.pair_indices(survey.labelings[k], k).mean()),
                float(np.array(outcomes)[..., 1].mean()),
            )
            progress(done, len(self.ks))


@dataclass(frozen=True)
class KChoice:
    """What `choose_k` found."""

    scorer: Scorer = field(compare=False)
    evidence: Structure
    metric: str
    noun: str  # what the rows are: "gene" or "sample"
    notes: list[str]  # sentences on what was left out
    held_out: dict[int, float] = field(default_factory=dict)  # by K; see `held_out_variance`

    @property
    def scores(self) -> list[KScore]:
        """One for each K that was tried."""
        return self.scorer.scores()

    @property
    def is_replicated(self) -> bool:
        """Whether replicates decide K, which they do if any clusters hold up in them."""
        return max(self.held_out.values(), default=0) >= MIN_HELD_OUT

    @property
    def structure(self) -> StructureKind:
        """One of "clusters", "continuum", "no structure" and "too little data"."""
        return self.evidence.kind

    @property
    def k(self) -> int | None:
        """The number of separate clusters, or None if the data show none."""
        return self.evidence.groups if self.structure == "clusters" else None

    @property
    def useful_k(self) -> int:
        """The K to run: the finest that replicates support, if there are any.

        Otherwise it is the least that separates the clusters, or else one that is reproducible.
        """
        if self.is_replicated:
            return max(cross_validation.least_sufficient_k(self.held_out), self.k or 1)
        if self.k:
            return self.evidence.first_k
        strengths = {score.k: score.prediction_strength for score in self.scores if score.k > 1}
        strong = [k for k, strength in strengths.items() if strength > STRONG]
        return max(strong) if strong else max(strengths, key=strengths.__getitem__)

    @property
    def genes(self) -> int:
        """How many were used; fewer than all if the table is large."""
        return self.evidence.rows

    @property
    def verdict(self) -> Verdict:
        """The conclusion and the advice, in sentences."""
        headline, detail = structure_verdict(self.evidence, self.noun)
        recommended = f"Recommended K = {self.useful_k}."
        if self.is_replicated:
            return Verdict(recommended, self._support_in_replicates)
        if self.k and self.useful_k > self.k:
            return Verdict(
                recommended,
                f"That is the least K at which k-means cuts along every gap. The gaps lie between "
                f"{self.k} groups of {self.noun}s, so some neighbouring clusters shade into "
                "each other.",
            )
        if self.k:
            return Verdict(recommended, f"{headline} {detail}")
        if self.structure == "continuum":
            strength = next(s.prediction_strength for s in self.scores if s.k == self.useful_k)
            which = "finest reproducible" if strength > STRONG else "most reproducible"
            detail += f" K = {self.useful_k} is the {which} cut (strength {strength:.2f})."
        return Verdict(headline, detail)

    @property
    def _support_in_replicates(self) -> str:
        share, best = self.held_out[self.useful_k], max(self.held_out.values())
        what = "variance" if self.metric == "euclidean" else "variance in shape"
        borders = (
            "There is a gap between every two."
            if self.k == self.useful_k
            else "Neighbouring clusters may shade into each other."
        )
        return (
            f"Made from some replicates, that many clusters explain {share:.0%} of the others' "
            f"{what}; no K up to {max(self.held_out)} explains over {best:.0%}. {borders}"
        )

    @property
    def method(self) -> str:
        """Sentences for a paper's methods."""
        if self.is_replicated:
            return (
                f"K was chosen by cross-validation: for each K from {min(self.held_out)} to "
                f"{max(self.held_out)}, the group means of some replicates were clustered, and the "
                "share of the other replicates' variance that lay between those clusters was "
                f"averaged over the folds. K = {self.useful_k} was the least that reached "
                f"{cross_validation.ENOUGH:.0%} of the highest share, and was no less than the "
                "number of groups with gaps between them."
            )
        text = (
            f"To choose K, the best of {RESTARTS} k-means++ runs under {METRIC_NAMES[self.metric]} "
            f"distance was found for each K from {self.scorer.ks[0]} to {self.scorer.ks[-1]} on "
            f"{self.genes:,} {self.noun}s, and clusters with no valley in the density between them "
            "were merged. "
        )
        if self.k:
            return f"{text}K = {self.useful_k} was the least that left {self.k} separate groups."
        return (
            f"{text}No separate groups were left, so K = {self.useful_k} was chosen by prediction "
            "strength (Tibshirani and Walther 2005)."
        )

    def table(self) -> str:
        """The scores as the text of a TSV file."""
        recommended = (self.k or self.is_replicated) and self.useful_k
        header = [*KScore._fields, "recommended"]
        rows = [[*score, "yes" if score.k == recommended else "no"] for score in self.scores]
        if self.held_out:
            header.append("held_out_variance")
            rows = [[*row, self.held_out[score.k]] for row, score in zip(rows, self.scores)]
        return format_tsv(header, rows)

    def with_replicates(self, values: Floats, groups: Ints, seed: int) -> KChoice:
        """This choice among the groups' means, judged by the samples that they come from."""
        ks = self.scorer.ks
        shares = cross_validation.held_out_variance(values, groups, self.metric, ks, seed)
        return replace(self, held_out=shares)

    def __repr__(self) -> str:
        return str(self.verdict)


def choose_k(
    data: Any,
    metric: str | None = None,
    ks: Iterable[int] = DEFAULT_KS,
    seed: int = 0,
    progress: Progress = silent,
) -> KChoice:
    """Score each K, and say whether the table has clusters, and how many.

    Args:
        data: Any table, or a Clustering. Of a large one, a random sample is used.
        metric: By default the Clustering's, or "euclidean".
        ks: The K to try. Those above half the genes are left out.
        seed: Decides every random choice.
    """
    choice = unscored_choice(data, metric, ks, seed, stage(progress, 0, 2))
    choice.scorer.scores(stage(progress, 1, 2))
    return choice


def unscored_choice(
    data: Any, metric: str | None, ks: Iterable[int], seed: int, progress: Progress = silent
) -> KChoice:
    """`choose_k`, but the scores wait until they are needed."""
    dataset, metric = resampling.data_and_metric(data, metric)
    survey, noun = Survey(dataset.values, metric, seed), dataset.table.row_noun
    rows, wanted = len(survey.rows), _whole_numbers(ks)
    usable = [k for k in wanted if k <= rows // 2]
    if max(usable, default=0) < 2:
        raise InputError(
            f"choosing needs a K from 2 to half the {noun}s used, which is {rows // 2}"
        )
    survey.run(usable, progress)
    notes = []
    if usable != wanted:
        notes.append(f"K above {rows // 2}, half the {noun}s, was not tried.")
    if rows < len(dataset):
        notes.append(f"Scores are for a random sample of {rows} of the {len(dataset)} {noun}s.")
    return KChoice(Scorer(survey, usable, seed), survey.structure(), metric, noun, notes)


def elbow(
    data: Any,
    metric: str | None = None,
    ks: Iterable[int] = DEFAULT_KS,
    seed: int = 0,
    restarts: int = 3,
    progress: Progress = silent,
) -> list[ElbowPoint]:
    """For each K, how tight the best of `restarts` runs on all the genes is; see `choose_k`."""
    dataset, metric = resampling.data_and_metric(data, metric)
    points, options = Points(dataset.values, metric), RunOptions("plus-plus", seed, restarts)
    ks, curve = list(ks), []
    for done, k in enumerate(ks, 1):
        dataset.check_k(k)
        curve.append(_elbow_point(k, best_run(points, k, options.checked())))
        progress(done, len(ks))
    return curve


def _elbow_point(k: int, run: Run) -> ElbowPoint:
    return ElbowPoint(k, float(run.distances.mean()), run.objective)


def _whole_numbers(ks: Iterable[int]) -> list[int]:
    listed = list(ks) if isinstance(ks, Iterable) else []
    if not listed or not all(isinstance(k, int | np.integer) and k > 0 for k in listed):
        raise InputError(f"`ks` is {ks!r}; give whole numbers from 1, such as range(2, 17)")
    return sorted({int(k) for k in listed})
