"""Choose a prepared table's genes, cluster them and explain the clusters."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from kmeans.analysis.enrichment.organisms import gene_symbols
from kmeans.analysis.enrichment.sources import GeneSetsLike
from kmeans.analysis.interpretation import interpret
from kmeans.analysis.markers import class_agreement, marker_genes
from kmeans.analysis.peaks import ordered_by_peak
from kmeans.analysis.preparation import quality, samples, steps
from kmeans.analysis.preparation.linear_models import FDR, design_of, is_z_scored
from kmeans.analysis.preparation.pipeline import Prepared
from kmeans.analysis.validation.choice_of_k import KChoice, choose_k
from kmeans.engine.clustering import Clustering
from kmeans.engine.dataset import Dataset, load_dataset
from kmeans.engine.find import find_clusters
from kmeans.engine.metrics import get_metric
from kmeans.experiment.result import Analysis
from kmeans.formats.tables.table import Table
from kmeans.provided.errors import InputError, plural, some

TOPS = (2000, 1000, 500)  # the most variable genes to use, in order of preference
MAX_BY_CHANCE = 10  # a few genes pass the test by chance in one experiment of 20
LEVELS = ("counts", "tpm", "intensities", "log")  # the kinds of values that are not ratios
MIN_ROWS = 4  # to choose K from
KS, RESTARTS = range(2, 13), 20


@dataclass(frozen=True)
class Choices:
    """The arguments of `analyze` that follow the preparation."""

    k: int | None
    cluster: str
    metric: str | None
    restarts: int
    seed: int
    genes: Any
    fdr: float | None
    top: int | None
    average: bool
    missing: str | None
    names: Mapping[int, str] | None
    gene_sets: GeneSetsLike

    def __post_init__(self) -> None:
        if self.cluster not in ("genes", "samples"):
            raise InputError(f'`cluster` is {self.cluster!r}; use "genes" or "samples"')


def analyze_prepared(prepared: Prepared, choices: Choices) -> Analysis:
    """From comparable log values to explained clusters, or to the reason why there are none."""
    prepared.table = _with_symbols(prepared.table)
    if prepared.table.row_noun != "gene":
        source = prepared.table.source
        raise InputError(f"the rows of {source} are samples; give the table of genes")
    choices = _with_default_genes(prepared, choices)

    table = prepared.chosen_genes(choices.genes, choices.fdr)
    if choices.genes is None and choices.fdr is not None:
        _caution_about_missed_changes(prepared, table, choices.fdr)
        if len(table.names) < np.clip(len(prepared.table.names) // 20, MIN_ROWS, MAX_BY_CHANCE):
            return Analysis(prepared, table, verdict=_nothing_changes(table, choices.fdr))

    found = Analysis(prepared, _table_to_cluster(prepared, table, choices))
    found.clustering = result = _clustering(found, choices)
    if result is None:
        return found
    if choices.cluster == "samples":
        _explain_samples(found, result, choices.average, choices.gene_sets, choices.seed)
    else:
        found.interpretation = interpret(
            result, choices.gene_sets, background=prepared.table, seed=choices.seed
        )
    return found


def _with_default_genes(prepared: Prepared, choices: Choices) -> Choices:
    """Unless told otherwise: the genes that change or, with no test, the most variable."""
    if choices.genes is not None or choices.fdr is not None or choices.top is not None:
        return choices
    if choices.cluster == "samples":
        return replace(choices, top=TOPS[0])
    if _has_replicates(prepared):
        return replace(choices, fdr=FDR)
    metric = choices.metric or "pearson"
    return replace(
        choices, top=_clearest_top(prepared.table, choices.missing, metric, choices.seed)
    )


def _caution_about_missed_changes(prepared: Prepared, kept: Table, fdr: float) -> None:
    group, by, batch = samples.required(prepared.group, "fdr"), prepared.by, prepared.batch
    prepared.caution(*quality.missed_changes(prepared.table, kept.names, group, by, batch, fdr))


def _table_to_cluster(prepared: Prepared, table: Table, choices: Choices) -> Table:
    if choices.average:
        table = samples.average(table, samples.required(prepared.group, "average"), prepared.by)
    if choices.top is not None and choices.top < len(table.names):
        table = steps.top(table, choices.top)
    if choices.cluster == "samples":
        return steps.transpose(steps.center(table))
    is_euclidean = choices.metric and get_metric(choices.metric).name == "euclidean"
    if is_euclidean and prepared.kind in LEVELS:
        return steps.center(table)  # or the genes would cluster by how much they are expressed
    return table


def _clustering(found: Analysis, choices: Choices) -> Clustering | None:
    """The clusters of `found.chosen`, in order. How K was chosen goes into `found`."""
    metric = choices.metric or _usual_metric(found.chosen, choices.missing, choices.seed)
    dataset, k = load_dataset(found.chosen, choices.missing, metric), choices.k
    if k is None:
        k, found.verdict, found.choice = _supported_k(dataset, metric, choices.seed)
    if found.choice and found.choice.structure == "no structure":
        if choices.fdr is None and choices.genes is None:
            found.verdict = f"{found.choice.verdict.headline} So no clusters were made."
            return None
        k, found.choice = 1, None
        found.verdict = (
            f"Only noise sets the {found.chosen.row_noun}s apart, so they are one cluster."
        )

    result = find_clusters(dataset, k, metric, restarts=choices.restarts, seed=choices.seed)
    if choices.cluster == "genes":
        result = ordered_by_peak(result, found.prepared.group)
    else:
        result = _in_row_order(result)
    return result.named(choices.names or {})


def _supported_k(dataset: Dataset, metric: str, seed: int) -> tuple[int, str, KChoice | None]:
    if len(dataset.table.conditions) == 2 and get_metric(metric).standardizes:
        directions = np.unique(np.sign(np.diff(dataset.values)))
        return len(directions), "Over two columns, the only shapes are up and down.", None
    if len(dataset) < MIN_ROWS:
        rows = plural(len(dataset), dataset.table.row_noun)
        raise InputError(f"K cannot be chosen from only {rows}; give `k`")
    choice = choose_k(dataset, metric, KS, seed)
    verdict = " ".join(choice.verdict)
    if choice.structure == "too little data":
        verdict += f" K = {choice.useful_k} is only the most reproducible cut."
    return choice.useful_k, verdict, choice


def _clearest_top(table: Table, missing: str | None, metric: str, seed: int) -> int:
    """Where few genes change, the rest of the 2,000 are noise that fills the gaps between them."""
    if len(table.names) > TOPS[-1] and len(table.conditions) > 2:
        for count in TOPS:
            if choose_k(load_dataset(steps.top(table, count), missing, metric), metric, KS, seed).k:
                return count
    return TOPS[0]


def _usual_metric(table: Table, missing: str | None, seed: int) -> str:
    """Correlation is robust to a noisy sample, but cannot tell a mild change from a strong one."""
    if table.row_noun == "gene":
        return "pearson"
    if len(table.names) < MIN_ROWS:
        return "euclidean"

    def groups(metric: str) -> int:
        return choose_k(load_dataset(table, missing, metric), metric, KS, seed).k or 1

    return max(["pearson", "euclidean"], key=groups)


def _in_row_order(result: Clustering) -> Clustering:
    places = [np.median(rows) if len(rows) else np.inf for rows in result.members]
    return result.reordered(np.argsort(places, kind="stable") + 1)


def _with_symbols(table: Table) -> Table:
    symbols = gene_symbols(table)
    if not symbols:
        return table
    return replace(table, descriptions=[symbols.get(name, "") for name in table.names])


def _has_replicates(prepared: Prepared) -> bool:
    table = prepared.table
    choices = [key for key in samples.factors(table) if key not in prepared.batch]
    if choices and not prepared.group:
        raise InputError(
            f"it is unclear what makes samples replicates; give `group` as one of "
            f"{some(choices, 20)}, or `top` to use the most variable genes"
        )
    return design_of(table, prepared.group, prepared.by, prepared.batch).can_test


def _nothing_changes(table: Table, fdr: float) -> str:
    if is_z_scored(table):
        raise InputError(
            f"{table.source} holds z-scores, in which a test sees little change unless there are "
            "many replicates; give the table before it was scaled, or skip the test with `top`"
        )
    names = table.names
    passed = f"Only {plural(len(names), 'gene')} ({some(names, 9)})" if names else "No gene"
    return (
        f"{passed} changed between the groups at a false discovery rate of {fdr:g}, so no "
        "clusters were made."
    )


def _explain_samples(
    found: Analysis, result: Clustering, average: bool, gene_sets: GeneSetsLike, seed: int
) -> None:
    table, group = found.prepared.table, found.prepared.group
    known = [group] if group else samples.possible_groups(table)
    found.agreements = [class_agreement(result, key) for key in known]
    if average and group:
        table = samples.average(table, group, found.prepared.by)
    found.markers = marker_genes(result, table)
    if any(found.markers):
        names = [[marker.gene for marker in markers] for markers in found.markers]
        found.interpretation = interpret(names, gene_sets, background=table, seed=seed)
