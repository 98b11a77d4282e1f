"""Prepare a table, choose its genes, cluster them and explain the clusters."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from kmeans.analysis.enrichment.organisms import gene_symbols
from kmeans.analysis.enrichment.sources import GeneSetsLike
from kmeans.analysis.experiment.markers import class_agreement, marker_genes
from kmeans.analysis.experiment.result import Analysis, centroid_profiles
from kmeans.analysis.interpretation import interpret
from kmeans.analysis.preparation import quality, samples, steps
from kmeans.analysis.preparation.linear_models import FDR, changing, design_of, is_z_scored
from kmeans.analysis.preparation.listed_genes import keep_listed
from kmeans.analysis.preparation.pipeline import Prepared, prepare
from kmeans.analysis.validation.choice_of_k import KChoice, choose_k
from kmeans.engine.clustering import Clustering, as_clustering
from kmeans.engine.dataset import Dataset, load_dataset
from kmeans.engine.find import find_clusters
from kmeans.engine.metrics import get_metric
from kmeans.formats.tables.conversion import TableLike
from kmeans.formats.tables.table import Table
from kmeans.provided.errors import InputError, plural, some

TOPS = (2000, 1000, 500)  # the most variable genes to use, in order of preference
MAX_BY_CHANCE = 10  # a few genes pass the test by chance in one experiment of 20
LEVELS = ("counts", "tpm", "intensities", "log")  # the kinds of values that are not ratios
MIN_ROWS = 4  # to choose K from
KS, RESTARTS = range(2, 13), 20


def analyze_table(
    data: TableLike,
    *,
    k: int | None = None,
    cluster: str = "genes",
    metric: str | None = None,
    restarts: int = RESTARTS,
    seed: int = 0,
    genes: Any = None,
    fdr: float | None = None,
    top: int | None = None,
    average: bool = False,
    missing: str | None = None,
    names: Mapping[int, str] | None = None,
    gene_sets: GeneSetsLike = None,
    **preparation: Any,
) -> Analysis:
    """From raw values to explained clusters. `kmeans.analyze` also writes them to a folder.

    Args:
        data: Any table, with a row for each gene.
        k: The number of clusters; by default what the data support.
        cluster: "genes" or "samples".
        metric: By default "pearson"; for samples, "euclidean" if that separates more groups.
        restarts, seed, missing: See `find_clusters`.
        genes, fdr, top: Which genes to use, as in `prepare`. By default those that change between
            groups or, without replicates and for clustering samples, the most variable.
        average: Whether to cluster the means of replicates.
        names: Names for the clusters, by number.
        gene_sets: See `interpret`.
        preparation: `samples`, `group`, `by`, `batch` and the other arguments of `prepare` down to
            `vst`, which replace the automatic choices.
    """
    if cluster not in ("genes", "samples"):
        raise InputError(f'`cluster` is {cluster!r}; use "genes" or "samples"')
    prepared = prepare(data, auto=True, **preparation)
    prepared.table = _with_symbols(prepared.table)
    table, group, by = prepared.table, prepared.group, prepared.by
    if table.row_noun != "gene":
        raise InputError(f"the rows of {table.source} are samples; give the table of genes")

    if genes is None and fdr is None and top is None:
        if cluster == "samples":
            top = TOPS[0]
        elif _has_replicates(prepared):
            fdr = FDR
        else:
            top = _clearest_top(table, missing, metric or "pearson", seed)
    if genes is not None:
        table = keep_listed(table, genes, FDR if fdr is None else fdr)
    elif fdr is not None:
        group = prepared.check_replicates("fdr")
        table = changing(table, group, by, prepared.batch, fdr)
        prepared.caution(
            *quality.missed_changes(prepared.table, table.names, group, by, prepared.batch, fdr)
        )
        if len(table.names) < np.clip(len(prepared.table.names) // 20, MIN_ROWS, MAX_BY_CHANCE):
            return Analysis(prepared, table, verdict=_nothing_changes(table, fdr))
    if average:
        table = samples.average(table, samples.required(group, "average"), by)
    if top is not None and top < len(table.names):
        table = steps.top(table, top)
    if cluster == "samples":
        table = steps.transpose(steps.center(table))
    elif metric and get_metric(metric).name == "euclidean" and prepared.kind in LEVELS:
        table = steps.center(table)  # or the genes would cluster by how much they are expressed
    metric = metric or _usual_metric(table, missing, seed)

    found, dataset = Analysis(prepared, table), load_dataset(table, missing, metric)
    if k is None:
        k, found.verdict, found.choice = _supported_k(dataset, metric, seed)
    if found.choice and found.choice.structure == "no structure":
        if fdr is None and genes is None:
            found.verdict = f"{found.choice.verdict.headline} So no clusters were made."
            return found
        k, found.choice = 1, None
        found.verdict = f"Only noise sets the {table.row_noun}s apart, so they are one cluster."
    result = find_clusters(dataset, k, metric, restarts=restarts, seed=seed)
    result = ordered_by_peak(result, group) if cluster == "genes" else _in_row_order(result)
    found.clustering = result = result.named(names or {})
    if cluster == "samples":
        _explain_samples(found, result, average, gene_sets, seed)
    else:
        found.interpretation = interpret(result, gene_sets, background=prepared.table, seed=seed)
    return found


def ordered_by_peak(result: Clustering, group: str | None = None) -> Clustering:
    """The same clusters, numbered by the column where each peaks, and then by where its weight is.

    With `group`, an annotation, its groups stand in for the columns.
    """
    result = as_clustering(result)
    profiles = centroid_profiles(result, group).values
    heights = profiles - profiles.min(axis=1, keepdims=True)
    centres = heights @ np.arange(heights.shape[1]) / np.maximum(heights.sum(axis=1), 1e-300)
    order = np.lexsort([centres.round(9), profiles.argmax(axis=1)])
    return result.reordered(result.numbers[label] for label in order)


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
