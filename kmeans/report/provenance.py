"""Where a clustering came from, in words: its table, and the method that made it."""

from __future__ import annotations

import os
from dataclasses import replace

import numpy as np

from kmeans.analysis.validation.agreement import cocluster_index
from kmeans.analysis.validation.verdicts import METRIC_NAMES
from kmeans.engine.clustering import STOP_REASONS, Clustering
from kmeans.engine.dataset import load_dataset
from kmeans.engine.find import command_options, find_clusters
from kmeans.engine.runs import RunOptions
from kmeans.formats.tables.table import Table
from kmeans.provided.errors import plural

_METHODS = {"k-means": "k-means", "tree": "cutting a tree", "fuzzy c-means": "fuzzy c-means"}


def traced(result: Clustering, options: RunOptions | None) -> Clustering:
    """A listing with what it does not record: the rule for missing cells, and perhaps its run."""
    if result.method != "listing":
        return result
    rows, table = result.data.table_rows, result.table
    if (
        result.data.unclustered
        and np.isnan(table.largest)
        and not np.isnan(table.values[rows]).any()
    ):
        dropped = load_dataset(table, "drop", result.metric)
        if np.array_equal(dropped.table_rows, rows):
            result = replace(result, data=dropped)
    if result.k > len(result.data):
        return result
    settings = options or command_options(result.metric)
    run = find_clusters(result.data, result.k, result.metric, **settings._asdict())
    if cocluster_index(run.gene_labels, result.gene_labels) < 1:
        return result
    order = np.full(result.k, -1)
    order[result.gene_labels] = run.gene_labels
    order[order < 0] = np.setdiff1d(np.arange(result.k), order)  # the empty clusters
    run = run.reordered(run.numbers[label] for label in order)
    return replace(run, numbers=result.numbers, names=result.names)


def _listing_name(result: Clustering) -> str:
    return os.path.basename(str(result.parameters.get("listing", "")))


def introduction(given: Clustering, result: Clustering) -> str:
    """`result` is `given`, traced."""
    noun, listing = result.table.row_noun, _listing_name(given)
    distance = f"{METRIC_NAMES[result.metric]} distance, across {_columns(result.table)}"
    if given.method in _METHODS:
        text = f"Grouped by {_METHODS[given.method]} on {distance}."
    else:
        text = f"Grouped as in {listing or 'the labels given'}, and judged by {distance}."
    if given.method != result.method:
        text += " A run of k-means gives the same clusters."
    if left_out := len(result.data.unclustered):
        text += f" {left_out:,} other {noun}{' is' if left_out == 1 else 's are'} in no cluster."
    return text


def _columns(table: Table) -> str:
    count = len(table.conditions)
    if table.row_noun == "sample":
        return plural(count, "gene")
    if any(step.startswith("Replicates") for step in table.preparation):
        return f"the means of {plural(count, 'group')}"
    return plural(count, "sample" if table.annotations or table.preparation else "condition")


def reading(result: Clustering) -> list[str]:
    """How the table was read, and what was filled in or left out."""
    data = result.data
    # The count of filled cells must not include genes that a listing then left out.
    filled = 0 if data.missing is None else int(data.missing.sum())
    notes = [
        f"{note.rpartition(': ')[0]}: {filled}" if note.startswith("missing cells") else note
        for note in (*data.table.notes, *data.notes)
        if filled or not note.startswith("missing cells")
    ]
    if sum(", not clustered: " in note for note in notes) > 1:
        notes.append(f"not clustered, for all these reasons together: {len(data.unclustered)}")
    if not filled:
        notes.append("no cell had to be filled in")
    return [note[:1].upper() + note[1:] for note in notes]


def method(given: Clustering, result: Clustering) -> list[str]:
    """How the clusters were made, a line for each fact. `result` is `given`, traced."""
    maker, settings = given.method, result.parameters
    distance = f"K = {result.k}, {METRIC_NAMES[result.metric]} distance"
    lines = [f"{distance}, by {_METHODS[maker]}" if maker in _METHODS else distance]
    if maker == "listing":
        lines.append(f"Read from {_listing_name(given)}, which does not record how it was made")
    if result.method == "k-means":
        if maker == "listing":
            lines.append("This run of k-means gives the same clusters:")
        start = settings.get("init", "first")
        start = f"the first K {result.table.row_noun}s" if start == "first" else start
        if (restarts := settings.get("restarts", 1)) > 1:
            start += f"; the best of {restarts} runs, found {plural(result.times_found, 'time')}"
        lines += [f"Start: {start}", f"Centroid: the cluster's {settings.get('centroid', 'mean')}"]
        if result.iterations and result.stop_reason:
            ending = STOP_REASONS.get(result.stop_reason, result.stop_reason)
            ending = ending.replace("gene", result.table.row_noun)
            lines.append(f"{plural(result.iterations, 'round')}, {ending}")
    elif maker != "listing":
        lines += [f"{name.capitalize()}: {value}" for name, value in settings.items()]
    what = "squared distances" if result.metric == "euclidean" else "distances"
    return [*lines, f"Objective: {result.objective:,.6g} (the sum of {what} to centroids)"]
