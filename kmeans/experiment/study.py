"""What the report shows of an analysis besides its clusters: every gene, and the samples."""

from __future__ import annotations

import re

import numpy as np

from kmeans.analysis.enrichment.organisms import gene_symbols
from kmeans.analysis.preparation import samples
from kmeans.analysis.preparation.pipeline import Prepared
from kmeans.analysis.summaries.samples import sample_map
from kmeans.experiment.result import Analysis
from kmeans.experiment.statistics import Columns
from kmeans.experiment.tables import sample_table
from kmeans.formats.tables.sample_labels import sample_labels
from kmeans.report.study import GeneFacts, Study

MIN_SAMPLES_JUDGED = 4  # as in `suspect_samples`
# For the kinds whose logarithms we took, and so know to be of base 2.
LOG2_UNITS = {
    "counts": "log2 of normalised counts, variance-stabilised",
    "tpm": "log2 of TPM, FPKM or CPM",
    "intensities": "log2 of intensities",
    "ratios": "log2 of ratios",
}


def study_of(found: Analysis, statistics: Columns, fdr: float) -> Study:
    """`statistics` are those of every expressed gene, and `fdr` is the rate that chose some."""
    prepared = found.prepared
    sheet = {**sample_table(found), "sample": sample_labels(prepared.table)}
    if "size_factor" not in sheet:  # only the total of counts means something
        sheet.pop("total", None)
    return Study(
        _gene_facts(found, statistics, fdr),
        sheet,
        sample_map(prepared.table),
        samples.group_names(prepared.table, prepared.group, prepared.by),
        _sample_verdict(prepared),
        [re.sub(r"; give .*", "", note) for note in found.notes],  # the reader has no options
        found.markers,
    )


def _gene_facts(found: Analysis, statistics: Columns, fdr: float) -> GeneFacts:
    prepared = found.prepared
    table, group = prepared.with_low_values(prepared.table), prepared.group
    means = (
        samples.average(table, group, prepared.by) if group else table.with_conditions(np.arange(0))
    )
    is_removed = [name in prepared.removed for name in prepared.measured.names]
    removed = prepared.measured.with_rows(np.array(is_removed))
    symbol_of = gene_symbols(prepared.measured) if removed.names else {}
    wanted = ("difference", "fdr", "phase", "amplitude")
    return GeneFacts(
        [*table.names, *removed.names],
        [*statistics["symbol"], *(symbol_of.get(name, "") for name in removed.names)],
        _reasons(found, statistics, fdr)
        + ["Too weakly expressed to be used."] * len(removed.names),
        {key: statistics[key] for key in wanted if key in statistics},
        means.conditions,
        means.values,
        LOG2_UNITS.get(prepared.kind or "", "the table's own unit"),
        prepared.kind in LOG2_UNITS,
    )


def _reasons(found: Analysis, statistics: Columns, fdr: float) -> list[str]:
    """For each expressed gene, why it is in no cluster."""
    if found.markers:
        return [""] * len(statistics["gene"])
    chosen = set(found.chosen.names)
    clustered = set(found.clustering.data.names) if found.clustering else set()

    def reason(name: str, rate: float) -> str:
        if name in clustered:
            return ""
        if name in chosen and found.clustering:
            return "Chosen, but not clustered: it is flat, or lacks too many values."
        if name in chosen:
            return "Chosen, but no clusters were made."
        if rate > fdr:
            return f"Not clustered: the test found no such change, at an FDR of {fdr:g}."
        return "Not clustered: it is not among the genes that were chosen."

    rates = statistics.get("fdr", [np.nan] * len(statistics["gene"]))
    return list(map(reason, statistics["gene"], rates))


def _sample_verdict(prepared: Prepared) -> str:
    if doubts := [each for each in prepared.cautions if each.startswith("Sample")]:
        return " ".join(doubts)
    if len(prepared.table.conditions) < MIN_SAMPLES_JUDGED:
        return "There are too few samples to tell whether one has failed."
    if prepared.group and prepared.can_test:
        return "No sample looks failed, or more like another group than its own."
    return "No sample looks failed. Without replicates, a swap would not show."
