"""Choose a prepared table's genes, cluster them and explain the clusters."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from kmeans.analysis.enrichment.organisms import gene_symbols
from kmeans.analysis.enrichment.sources import GeneSetsLike
from kmeans.analysis.interpretation import interpret
from kmeans.analysis.markers import class_agreement, marker_genes
from kmeans.analysis.peaks import peak_order
from kmeans.analysis.preparation import quality, samples, steps
from kmeans.analysis.preparation.kinds import LEVELS
from kmeans.analysis.preparation.linear_models import FDR, Batch, is_z_scored
from kmeans.analysis.preparation.pipeline import Prepared, prepare
from kmeans.analysis.preparation.time_courses import smoothest, time_series
from kmeans.analysis.shapes import cluster_phases, lone_samples
from kmeans.analysis.validation.choice_of_k import KChoice, unscored_choice
from kmeans.analysis.validation.structure import is_noise
from kmeans.engine.clustering import Clustering
from kmeans.engine.dataset import load_dataset
from kmeans.engine.find import find_clusters
from kmeans.engine.metrics import get_metric
from kmeans.experiment.profiles import Profiles, replicates_of
from kmeans.experiment.result import Analysis
from kmeans.formats.sample_sheets import SheetLike
from kmeans.formats.tables.conversion import TableLike, as_table
from kmeans.formats.tables.table import Table
from kmeans.provided.errors import InputError, plural, some

TOPS = (2000, 1000, 500)  # the most variable genes to use, in order of preference
MAX_BY_CHANCE = 10  # a few genes pass the test by chance in one experiment of 20
MIN_ROWS = 4  # to choose K from
KS, RESTARTS = range(2, 13), 20


@dataclass(frozen=True)
class Choices:
    """The arguments of `analyze` that follow the preparation."""

    k: int | None = None
    cluster: str = "genes"
    metric: str | None = None
    restarts: int = RESTARTS
    seed: int = 0
    genes: Any = None
    fdr: float | None = None
    top: int | None = None
    average: bool = False
    missing: str | None = None
    names: Mapping[int, str] | None = None
    gene_sets: GeneSetsLike = None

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
            return Analysis(prepared, table, verdict=_nothing_changes(prepared, table, choices.fdr))

    found = Analysis(prepared, _table_to_cluster(prepared, table, choices))
    _cluster(found, choices)
    if (result := found.clustering) is None:
        return found
    if choices.cluster == "samples":
        _explain_samples(found, result, choices.average, choices.gene_sets, choices.seed)
    else:
        for number, sample in lone_samples(result):
            prepared.caution(
                f"Cluster {number} rests on one sample, {sample}, so nothing confirms it."
            )
        found.interpretation = interpret(
            result, choices.gene_sets, background=prepared.table, seed=choices.seed
        )
    return found


def _with_default_genes(prepared: Prepared, choices: Choices) -> Choices:
    """Unless told otherwise: the genes that change or, with no test, the most variable."""
    if choices.fdr is None and (prepared.interaction or prepared.period is not None):
        return replace(choices, fdr=FDR)
    if choices.genes is not None or choices.fdr is not None or choices.top is not None:
        return choices
    if choices.cluster == "samples":
        return replace(choices, top=TOPS[0])
    if _has_replicates(prepared):
        return replace(choices, fdr=FDR)
    metric = choices.metric or "pearson"
    return replace(choices, top=_clearest_top(prepared, choices.missing, metric, choices.seed))


def _caution_about_missed_changes(prepared: Prepared, kept: Table, fdr: float) -> None:
    group, by, batch = prepared.group, prepared.by, prepared.batch
    if group and not prepared.interaction and prepared.period is None:
        table = prepared.with_low_values(prepared.table)
        prepared.caution(*quality.missed_changes(table, kept.names, group, by, batch, fdr))


def _table_to_cluster(prepared: Prepared, table: Table, choices: Choices) -> Table:
    if choices.average:
        table = prepared.with_low_values(table)
        table = samples.average(table, samples.required(prepared.group, "average"), prepared.by)
    if choices.top is not None and choices.top < len(table.names):
        table = _most_changed(prepared, table, choices.top, choices.cluster)
    if choices.cluster == "samples":
        return steps.transpose(steps.center(table))
    return table


def _most_changed(prepared: Prepared, table: Table, count: int, cluster: str = "genes") -> Table:
    """The most variable genes; but in a time course without replicates, those are mostly spikes."""
    group, by = prepared.group, prepared.by
    if (
        cluster == "genes"
        and time_series(prepared.table, group, by)
        and _has_patterns(prepared.table)
    ):
        return smoothest(table, count, group, by)
    return steps.top(table, count)


def _has_patterns(table: Table) -> bool:
    """Of mere noise, the smoothest genes would seem to share patterns. The most variable do not."""
    return not is_noise(
        load_dataset(steps.top(table, TOPS[-1]), metric="pearson").values, "pearson"
    )


def _cluster(found: Analysis, choices: Choices) -> None:
    """Give `found` the clusters of its chosen genes, in order, and the reason for their number."""
    metric = choices.metric or _usual_metric(found.chosen, choices.missing, choices.seed)
    profiles, k = _profiles(found, choices, metric), choices.k
    if k is None:
        k, found.verdict, found.choice = _supported_k(profiles, choices.seed)
    if found.choice and found.choice.structure == "no structure" and not found.choice.is_replicated:
        if choices.fdr is None and choices.genes is None:
            found.verdict = f"{found.choice.verdict.headline} So no clusters were made."
            return
        k, found.choice = 1, None
        found.verdict = (
            f"Only noise sets the {found.chosen.row_noun}s apart, so they are one cluster."
        )

    run = find_clusters(profiles.data, k, metric, restarts=choices.restarts, seed=choices.seed)
    order = _order(profiles.on_samples(run), found.prepared)
    found.run = run.reordered(order).named(choices.names or {})
    found.clustering = profiles.on_samples(found.run)


def _profiles(found: Analysis, choices: Choices, metric: str) -> Profiles:
    prepared, table = found.prepared, found.chosen
    if choices.cluster == "samples":
        return Profiles(table, table, None, metric, choices.missing)
    filled = table if choices.average else prepared.with_low_values(table)
    if get_metric(metric).name == "euclidean" and prepared.kind in LEVELS:
        # Or the genes would cluster by how much they are expressed.
        filled = steps.center(filled)
        table = found.chosen = replace(
            filled, values=np.where(np.isnan(table.values), np.nan, filled.values)
        )
    return Profiles(table, filled, replicates_of(table, prepared), metric, choices.missing)


def _order(result: Clustering, prepared: Prepared) -> list[int]:
    """The clusters' numbers: by phase, by peak, or for samples by their place in the table."""
    if result.table.row_noun == "sample":
        places = [np.median(rows) if len(rows) else np.inf for rows in result.members]
    elif prepared.period is not None:
        places = cluster_phases(result, prepared.period, prepared.group).tolist()
    else:
        return peak_order(result, prepared.group)
    return [result.numbers[label] for label in np.argsort(places, kind="stable")]


def choose_k_of_experiment(
    data: TableLike,
    metric: str = "pearson",
    ks: Iterable[int] = KS,
    seed: int = 0,
    *,
    samples: SheetLike = None,
    group: str | None = None,
    by: str | None = None,
    batch: Batch = None,
    order: Sequence[str] = (),
    missing: str | None = None,
) -> KChoice:
    """`choose_k` for the genes and group means that `analyze` would cluster, with its arguments.

    A Stanford PCL file, such as the prepared.pcl that `analyze` writes, is taken as it is.
    """
    table = as_table(data, samples=samples)
    is_raw = table.format != "Stanford PCL"
    prepared = prepare(
        table,
        auto=is_raw,
        samples=samples,
        group=group,
        by=by,
        batch=batch if is_raw else None,
        order=order,
    )
    choices = Choices(metric=metric, seed=seed, missing=missing)
    if is_raw:
        choices = _with_default_genes(prepared, choices)
    chosen = _table_to_cluster(prepared, prepared.chosen_genes(None, choices.fdr), choices)
    if len(chosen.names) < MIN_ROWS:
        raise InputError(
            f"K cannot be chosen from the {plural(len(chosen.names), 'gene')} that changed"
        )
    return _profiles(Analysis(prepared, chosen), choices, metric).choose_k(ks, seed)


def _supported_k(profiles: Profiles, seed: int) -> tuple[int, str, KChoice | None]:
    dataset, metric = profiles.data, profiles.metric
    if len(dataset.table.conditions) == 2 and get_metric(metric).standardizes:
        directions = np.unique(np.sign(np.diff(dataset.values)))
        return len(directions), "Over two columns, the only shapes are up and down.", None
    if len(dataset) < MIN_ROWS:
        rows = plural(len(dataset), dataset.table.row_noun)
        raise InputError(f"K cannot be chosen from only {rows}; give `k`")
    choice = profiles.choose_k(KS, seed)
    verdict = " ".join(choice.verdict)
    if choice.structure == "too little data" and not choice.is_replicated:
        verdict += f" K = {choice.useful_k} is only the most reproducible cut."
    return choice.useful_k, verdict, choice


def _clearest_top(prepared: Prepared, missing: str | None, metric: str, seed: int) -> int:
    """Where few genes change, the rest of the 2,000 are noise that fills the gaps between them."""
    table = prepared.table
    if len(table.names) > TOPS[-1] and len(table.conditions) > 2:
        for count in TOPS:
            if unscored_choice(
                load_dataset(_most_changed(prepared, table, count), missing, metric),
                metric,
                KS,
                seed,
            ).k:
                return count
    return TOPS[0]


def _usual_metric(table: Table, missing: str | None, seed: int) -> str:
    """Correlation is robust to a noisy sample, but cannot tell a mild change from a strong one."""
    if table.row_noun == "gene":
        return "pearson"
    if len(table.names) < MIN_ROWS:
        return "euclidean"

    def groups(metric: str) -> int:
        return unscored_choice(load_dataset(table, missing, metric), metric, KS, seed).k or 1

    return max(["pearson", "euclidean"], key=groups)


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
    return prepared.can_test


def _nothing_changes(prepared: Prepared, table: Table, fdr: float) -> str:
    if is_z_scored(table):
        raise InputError(
            f"{table.source} holds z-scores, in which a test sees little change unless there are "
            "many replicates; give the table before it was scaled, or skip the test with `top`"
        )
    names = table.names
    passed = f"Only {plural(len(names), 'gene')} ({some(names, 9)})" if names else "No gene"
    did = "changed between the groups"
    if prepared.period is not None:
        did = f"had a rhythm of period {prepared.period:g}"
    elif prepared.interaction:
        did = f"responded differently by {prepared.by}"
    return f"{passed} {did} at a false discovery rate of {fdr:g}, so no clusters were made."


def _explain_samples(
    found: Analysis, result: Clustering, average: bool, gene_sets: GeneSetsLike, seed: int
) -> None:
    table, group = found.prepared.table, found.prepared.group
    # The clustered rows may be means, which keep only the annotations that replicates share.
    keys = dict.fromkeys([*filter(None, [group]), *samples.possible_groups(table)])
    known = [key for key in keys if key in result.table.row_annotations]
    found.agreements = [class_agreement(result, key) for key in known]
    if average and group:
        table = samples.average(table, group, found.prepared.by)
    found.markers = marker_genes(result, table)
    if any(found.markers):
        names = [[marker.gene for marker in markers] for markers in found.markers]
        found.interpretation = interpret(names, gene_sets, background=table, seed=seed)
