"""All the steps of preparation, in their order, as one call."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from kmeans.analysis.preparation import (
    absent,
    linear_models,
    normalization,
    quality,
    replicates,
    steps,
)
from kmeans.analysis.preparation import samples as grouping
from kmeans.analysis.preparation.kinds import (
    KINDS,
    LEVELS,
    advice,
    are_shares,
    are_z_scores,
    has_many_zeros,
    has_negatives,
    sure_kind,
    value_kind,
)
from kmeans.analysis.preparation.listed_genes import keep_listed
from kmeans.engine.dataset import distinct_genes
from kmeans.formats.sample_sheets import SheetLike, load_sheet
from kmeans.formats.tables.conversion import TableLike, as_table
from kmeans.formats.tables.table import Table
from kmeans.formats.warning import warn
from kmeans.provided.arrays import Floats
from kmeans.provided.errors import InputError, plural, some

MIN_COUNT, MIN_TPM = 10, 1  # edgeR's filterByExpr has the first; the second is the convention
MIN_GENES_TO_NORMALIZE = 200  # fewer were probably picked for changing
MAX_LOG_OFFSET = 0.25  # between samples of logs that count as normalised already
MAX_NEEDED = 10  # samples in which a gene must be expressed


@dataclass
class Prepared:
    """What `prepare` made. Anything that takes a table takes this too.

    Attributes:
        table: The result. Its `preparation` says what was done, a sentence for each step.
        measured: The annotated table before any value was changed or gene removed.
        group: The annotation that groups the samples, if any.
        by: The second one.
        batch: The annotations whose effects were removed.
        kind: What the values were taken to be, under `auto`.
        removed: For each gene that was removed, the step that did it.
        interaction, period: What `fdr` tests for, if not for any difference between groups.
        low_values: By gene, the values that stand in for its cells in groups that lack it, and NaN
            for its other cells.
        cautions: Sentences about the design, and about samples that look failed or swapped.
    """

    table: Table
    measured: Table
    group: str | None = None
    by: str | None = None
    batch: Sequence[str] = ()
    kind: str | None = None
    removed: dict[str, str] = field(default_factory=dict)
    cautions: list[str] = field(default_factory=list)
    interaction: bool = False
    period: float | None = None
    low_values: dict[str, Floats] = field(default_factory=dict)

    @property
    def model(self) -> linear_models.Model:
        return linear_models.Model(self.group, self.by, self.batch, self.interaction, self.period)

    @property
    def can_test(self) -> bool:
        return self.model.design(self.table).can_test

    def with_low_values(self, table: Table) -> Table:
        """Some of these genes, with the cells filled where a whole group lacks one."""
        if not self.low_values:
            return table
        values = table.values.copy()
        for row, name in enumerate(table.names):
            if (low := self.low_values.get(name)) is not None:
                values[row] = np.where(np.isnan(low), values[row], low)
        return replace(table, values=values)

    def test(self) -> linear_models.FTest:
        """Of each gene in `table`, once it is sure that no samples are copies or lanes."""
        if self.period is None:
            grouping.required(self.group, "fdr")
        replicates.check_no_copies(self.measured)
        if self.group and (self.kind or value_kind(self.measured)) == "counts":
            replicates.check_no_lanes(self.measured, self.group, self.by)
        design = linear_models.testable_design(self.table, self.model)
        table = self.with_low_values(self.table)
        filled = np.isnan(self.table.values) & ~np.isnan(table.values) if self.low_values else None
        return linear_models.f_test(table, design, filled)

    def apply(self, name: str, step: Callable[..., Table], *arguments: Any) -> None:
        """Run a step on `table`. `name` is its option, under which lost genes are `removed`."""
        before, self.table = self.table, step(self.table, *arguments)
        if len(self.table.names) < len(before.names):
            kept = set(self.table.names)
            self.removed |= {
                gene: name.replace("_", "-") for gene in before.names if gene not in kept
            }
        if not self.table.names:
            raise InputError(f"`{name}` removes every gene of {before.source}; loosen it")

    def caution(self, *sentences: str) -> None:
        for sentence in sentences:
            self.cautions.append(sentence)
            warn(sentence)

    def chosen_genes(self, genes: Any, fdr: float | None) -> Table:
        """`table` with only the listed `genes`; without a list, those that change at `fdr`."""
        if genes is not None:
            return keep_listed(self.table, genes, linear_models.FDR if fdr is None else fdr)
        if fdr is None:
            return self.table
        return linear_models.keep_significant(self.table, self.model, self.test(), fdr)


class _Scaling(NamedTuple):
    """The arguments of `prepare` that lead from values as measured to comparable logs."""

    normalize: str | None
    floor: float | None
    min_expression: float | None
    log2: bool
    pseudocount: float | None
    vst: bool

    def checked(self) -> _Scaling:
        if self.pseudocount is not None and not self.log2:
            raise InputError("`pseudocount` is added before taking logarithms; add `log2`")
        if self.log2 and self.vst:
            raise InputError("`vst` takes the place of `log2`; give one of them")
        return self


def prepare(
    data: TableLike,
    *,
    samples: SheetLike = None,
    group: str | None = None,
    by: str | None = None,
    order: Sequence[str] = (),
    drop_conditions: Iterable[str] = (),
    combine: str | None = None,
    auto: bool = False,
    values: str | None = None,
    min_depth: float | None = None,
    normalize: str | None = None,
    floor: float | None = None,
    min_expression: float | None = None,
    log2: bool = False,
    pseudocount: float | None = None,
    vst: bool = False,
    batch: linear_models.Batch = None,
    genes: Any = None,
    fdr: float | None = None,
    interaction: bool = False,
    period: float | None = None,
    average: bool = False,
    min_change: float | None = None,
    drop_low: float | None = None,
    top: int | None = None,
    center: bool = False,
    zscore: bool = False,
    sample: int | None = None,
    seed: int = 0,
    transpose: bool = False,
) -> Prepared:
    """Run the steps that are asked for, in the order of these arguments.

    Args:
        data: Any table.
        samples, group, by, order, drop_conditions: See `annotate`.
        combine: The annotation that names the real samples, whose lanes are added up.
        auto: See what the values are, and choose the steps from `min_depth` to `vst` to suit them.
            Those that are given are kept.
        values: What the values are, a key of `KINDS`, where `auto` cannot tell.
        min_depth: Drop the samples whose total is under this share of the median sample's.
        normalize: The method that makes samples comparable; see `normalize`.
        floor: Raise lower values to this.
        min_expression: Drop the genes that too few samples have at this level.
        log2, pseudocount: Take log2(value + pseudocount).
        vst: Stabilise the variance of counts, in place of `log2`.
        batch: See `remove_batch`.
        genes: See `keep_listed`.
        fdr: See `changing`; or with `genes`, `keep_listed`.
        interaction, period: What to test for; see `moderated_f_test`. Either implies an `fdr`.
        average: Replace each group's replicates with their mean.
        min_change: Drop the complete genes that stay within this of 0.
        drop_low: Drop the genes whose mean or spread is this many deviations below the usual.
        top: Keep this many of the most variable genes.
        center, zscore: Subtract each gene's mean; also divide by its standard deviation.
        sample, seed: Keep this many genes at random.
        transpose: Swap genes and conditions, to cluster samples.
    """
    scaling = _Scaling(normalize, floor, min_expression, log2, pseudocount, vst).checked()
    done = _with_design(data, samples, group, by, batch, order, drop_conditions, auto, combine)
    _settle_kind(done, values, auto)
    if combine:
        are_counts = (done.kind or value_kind(done.table)) == "counts"
        step = partial(replicates.combine, add=are_counts)
        done.apply("combine", step, combine, done.group, done.by)
    _drop_failed_samples(done, min_depth)
    done.measured = done.table

    _rescale(done, scaling)
    if done.kind or done.group:
        done.caution(*quality.suspect_samples(done.table, done.group, done.by, done.batch).values())
    _remove_batch(done, scaling)
    _find_absent(done)

    done.interaction, done.period = interaction, period
    _choose_genes(done, genes, fdr)
    if average:
        done.table = done.with_low_values(done.table)
        done.apply("average", grouping.average, grouping.required(done.group, "average"), done.by)
    for name, value in {"min_change": min_change, "drop_low": drop_low, "top": top}.items():
        if value is not None:
            done.apply(name, getattr(steps, name), value)
    if center or zscore:
        done.apply("center", steps.zscore if zscore else steps.center)
    if sample is not None:
        done.apply("sample", steps.sample, sample, seed)
    if transpose:
        done.table = steps.transpose(done.table)
    return done


def _with_design(
    data: TableLike,
    samples: SheetLike,
    group: str | None,
    by: str | None,
    batch: linear_models.Batch,
    order: Sequence[str],
    drop_conditions: Iterable[str],
    auto: bool,
    combine: str | None,
) -> Prepared:
    """The distinct genes, with the samples annotated and in the order of their groups."""
    sheet = None if samples is None else load_sheet(samples)
    distinct = distinct_genes(as_table(data, samples=sheet))
    as_read = replace(distinct.as_measured(), notes=[*distinct.table.notes, *distinct.notes])
    table = grouping.with_sample_sheet(as_read, sheet, drop_conditions)
    batches = [grouping.annotation_key(table, key) for key in linear_models.batch_keys(batch)]
    is_unasked = group is None and (auto or sheet is not None)
    if is_unasked:
        group = grouping.default_group(table, but=[by, combine, *batches])
    table = grouping.arranged(table, group, by, order)
    group, by = (key and grouping.annotation_key(table, key) for key in (group, by))

    used = [*batches, combine] if combine else batches
    if group and not is_unasked and (unused := grouping.unused_factors(table, group, by, *used)):
        note = f"not used, though the replicates differ in it: {some(unused, 5)}"
        table = replace(table, notes=[*table.notes, note])
    done = Prepared(table, as_read, group, by, batches)
    done.caution(*grouping.design_cautions(table, group, by, used, is_unasked))
    return done


def _settle_kind(done: Prepared, given: str | None, auto: bool) -> None:
    if given and given not in KINDS:
        raise InputError(f"`values` is {given!r}; use one of {', '.join(KINDS)}")
    done.kind = given or None
    if auto and not given:
        # z-scores show only while every sample is there; any other kind, once odd ones are gone.
        done.kind = "z-scores" if are_z_scores(done.measured.values) else sure_kind(done.table)
    if done.kind:
        done.apply("values", steps.recorded, f"The values were taken to be {KINDS[done.kind]}.")


def _drop_failed_samples(done: Prepared, min_depth: float | None) -> None:
    table = done.table
    if min_depth is not None or done.kind == "counts":
        depth = quality.MIN_DEPTH if min_depth is None else min_depth
        done.apply("min_depth", quality.drop_shallow, depth)
    elif done.kind and (empty := np.flatnonzero(np.isnan(table.values).all(axis=0)).tolist()):
        done.apply("drop_conditions", steps.drop_conditions, [table.conditions[c] for c in empty])
    if len(done.table.conditions) < len(table.conditions):
        done.caution(done.table.preparation[-1])


def _rescale(done: Prepared, given: _Scaling) -> None:
    """From values as measured to comparable logs, with the kind's own steps for those not given."""
    kind = "tpm" if (done.kind, given.normalize) == ("counts", "cpm") else done.kind
    if kind == "tpm" and not given.normalize and are_shares(done.table.values):
        done.apply("normalize", normalization.normalize, "cpm")
    method = given.normalize or _usual_method(done.table, kind)
    done.apply("normalize", normalization.normalize, method)
    _remove_noise(done, kind, given.floor, given.min_expression)

    if given.vst or (kind == "counts" and not given.log2):
        done.apply("vst", normalization.vst)
    elif given.log2 or kind in ("tpm", "intensities", "ratios"):
        pseudocount = given.pseudocount
        if pseudocount is None and kind:
            pseudocount = 1 if kind in ("counts", "tpm") else 0
        done.apply("log2", steps.log2, pseudocount)


def _remove_noise(
    done: Prepared, kind: str | None, floor: float | None, least: float | None
) -> None:
    """Raise values to the floor, and drop the genes that too seldom reach the least level."""
    noise = _noise_level(done.table.values) if kind == "intensities" else None
    if least is None:
        least = _usual_minimum(done.table.values, kind, noise if floor is None else floor)
    if floor is None and kind in ("intensities", "ratios"):
        floor = noise or _least_positive(done.table.values)
    if floor is not None:
        done.apply("floor", steps.floor, floor)
    if least:
        # A gene may be on in one group alone.
        labels = grouping.group_labels(done.table, done.group, done.by)
        needed = np.bincount(labels).min() if done.group else len(labels) // 5
        done.apply("min_expression", steps.min_expression, least, np.clip(needed, 1, MAX_NEEDED))


def _remove_batch(done: Prepared, scaling: _Scaling) -> None:
    if not done.batch:
        return
    if not (done.kind or scaling.log2 or scaling.vst) and advice(done.table):
        raise InputError("`batch` is removed from log values; add `auto` or `log2`")
    done.apply("batch", linear_models.remove_batch, done.batch, done.group, done.by)


def _find_absent(done: Prepared) -> None:
    """Only a level can be too low to be measured. A missing ratio may have any value."""
    table = done.table
    if not (done.group and done.kind in LEVELS and np.isnan(table.largest)):
        return
    cells = absent.absent_cells(table, done.group, done.by)
    low = np.where(cells, absent.detection_limits(table.values), np.nan)
    rows = np.flatnonzero(cells.any(axis=1)).tolist()
    done.low_values = {table.names[row]: low[row] for row in rows}
    if done.low_values:
        sentence = (
            f"For {plural(len(done.low_values), 'gene')} measured in every sample of one group and "
            "in no sample of another, tests and means took each sample's lowest percentile for the "
            "absent values (Lazar et al. 2016)."
        )
        done.table = steps.recorded(table, sentence)


def _choose_genes(done: Prepared, genes: Any, fdr: float | None) -> None:
    if fdr is None and (done.interaction or done.period is not None):
        fdr = linear_models.FDR
    done.apply("fdr" if genes is None else "genes", lambda _: done.chosen_genes(genes, fdr))


def _usual_method(table: Table, kind: str | None) -> str:
    has_many_genes = len(table.names) >= MIN_GENES_TO_NORMALIZE
    if kind == "counts" or (kind in ("tpm", "intensities") and has_many_genes):
        return "median-ratio"
    if kind == "log" and has_many_genes:  # these have usually been normalised already
        return "median" if np.ptp(normalization.log_offsets(table)) > MAX_LOG_OFFSET else "none"
    return "none"


def _usual_minimum(values: Floats, kind: str | None, noise: float | None) -> float | None:
    """The level that a gene must reach, for the kinds in which it is known what is noise."""
    if kind == "intensities":
        return noise and 2 * noise
    if kind == "log" and has_many_zeros(values) and not has_negatives(values):  # log(value + 1)
        return 1
    return {"counts": MIN_COUNT, "tpm": MIN_TPM}.get(kind or "")


def _noise_level(intensities: Floats) -> float | None:
    """Where a background was subtracted, negative intensities are pure noise, and show its size."""
    if not has_negatives(intensities):
        return None
    return float(f"{np.quantile(-intensities[intensities < 0], 0.25):.2g}")


def _least_positive(values: Floats) -> float | None:
    """The floor for values that have no logarithm, if there are any."""
    return float(values[values > 0].min(initial=np.inf)) if (values <= 0).any() else None
