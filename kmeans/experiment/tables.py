"""An analysis's results as tables: each is a dict from a heading to its column."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from kmeans.analysis.preparation.moments import row_means
from kmeans.analysis.preparation.normalization import size_factors
from kmeans.analysis.validation.silhouettes import silhouette
from kmeans.engine.clustering import Clustering
from kmeans.experiment.result import Analysis
from kmeans.experiment.statistics import Columns, gene_statistics, symbols_of
from kmeans.formats.tables.table import Table
from kmeans.provided.rows import unique_names

SHOWN_GENES, SHOWN_TERMS = 10, 5
LEGEND = {
    "cluster": "The cluster's number, the same in every table and figure; empty if it has none.",
    "silhouette": "How much nearer a row is to its own cluster than to the next, from -1 to 1.",
    "mean": "The gene's mean over all samples, of the prepared values on their log scale.",
    "sd": "The standard deviation of those values.",
    "difference": "With two groups, the second's mean less the first's; with more, the highest "
    "less the lowest. For a marker, its cluster's mean less that of the other samples. On a log2 "
    "scale this is a log2 fold change, shrunken for low counts.",
    "F": "The moderated F statistic, for the effect that the methods name.",
    "p": "The test's p-value.",
    "fdr": "The p-value, adjusted for the false discovery rate.",
    "t": "A marker's moderated t statistic. It is no test, as the clusters come from these data.",
    "peak": "The group or sample in which the cluster is highest.",
    "shape": "What the cluster does, starting from its largest change.",
    "phase": "The time within the period at which the gene peaks.",
    "amplitude": "Half the way from its trough to its peak, on the log scale.",
    "total": "The sum of the sample's values as given, such as its reads.",
    "size_factor": "The sample's depth, by the median of ratios.",
}


def result_tables(found: Analysis) -> dict[str, Columns]:
    """By name: "clusters", "genes", "terms", "samples" and "all_genes", as far as there are any."""
    result, statistics = found.clustering, gene_statistics(found.prepared)
    tables = {"samples": sample_table(found), "all_genes": statistics}
    if result is None:
        return tables
    placed = _placed(found.run or result)
    if result.table.row_noun == "sample":
        genes = _marker_table(found, result)
        if len(result.table.names) == len(found.prepared.table.conditions):
            tables["samples"] = _joined({"sample": result.table.names}, placed, tables["samples"])
        else:  # replicates were averaged
            tables["samples"] = {"sample": result.table.names, **placed}
    else:
        genes = _gene_table(found.chosen, placed, statistics)
    cluster_of = dict(zip(genes["gene"], genes["cluster"]))
    statistics["cluster"] = list(map(cluster_of.get, statistics["gene"]))
    header, rows = found.interpretation.table() if found.interpretation else (["cluster"], [])
    terms: Columns = {key: [row[n] for row in rows] for n, key in enumerate(header)}
    return {
        "clusters": _cluster_table(found, result, placed["silhouette"]),
        "genes": genes,
        **({"terms": terms} if found.interpretation else {}),
        **tables,
    }


def _placed(result: Clustering) -> Columns:
    numbers = [None if label < 0 else result.numbers[label] for label in result.labels.tolist()]
    return {"cluster": numbers, "silhouette": silhouette(result).tolist()}


def _gene_table(chosen: Table, placed: Columns, statistics: Columns) -> Columns:
    """Cluster by cluster, with the most typical genes first."""
    row_of = {name: row for row, name in enumerate(statistics["gene"])}
    own = _rows(statistics, [row_of[name] for name in chosen.names])
    columns = _joined({"gene": own["gene"], "symbol": own["symbol"]}, placed, own)
    clusters = [np.inf if number is None else number for number in placed["cluster"]]
    order = np.lexsort([np.negative(placed["silhouette"]), np.array(clusters)])
    return _rows(_with_values(columns, chosen), order.tolist())


def _marker_table(found: Analysis, result: Clustering) -> Columns:
    pairs = [(n, marker) for n, markers in zip(result.numbers, found.markers) for marker in markers]
    table = found.prepared.table.with_rows(np.array([marker.row for _, marker in pairs], np.intp))
    columns: Columns = {
        "gene": table.names,
        "symbol": symbols_of(table),
        "cluster": [number for number, _ in pairs],
        "difference": [marker.difference for _, marker in pairs],
        "t": [marker.t for _, marker in pairs],
    }
    return _with_values(columns, table)


def sample_table(found: Analysis) -> Columns:
    table = found.prepared.measured
    totals = list(map(round, np.nansum(table.values, axis=0).tolist()))
    columns: Columns = {"sample": table.conditions, "total": totals}
    if found.prepared.kind == "counts":
        columns["size_factor"] = size_factors(table).tolist()
    headings = unique_names(["cluster", "silhouette", *columns, *table.annotations])
    return columns | dict(zip(headings[2 + len(columns) :], table.annotations.values()))


def _cluster_table(found: Analysis, result: Clustering, widths: Sequence[float]) -> Columns:
    members = (np.array(widths)[None, result.labels == label] for label in range(result.k))
    columns: Columns = {
        "cluster": result.numbers,
        f"{result.table.row_noun}s": result.sizes,
        "silhouette": [row_means(each)[0] for each in members],
        "name": result.names,
        "peak": found.peaks(),
        "shape": found.shapes(),
        "top_genes": [", ".join(found.top_genes(label, SHOWN_GENES)) for label in range(result.k)],
    }
    if meaning := found.interpretation:
        leading = [meaning.leading(label, SHOWN_TERMS) for label in range(result.k)]
        for heading in meaning.tests:
            names = ([term.name for term in each.get(heading, [])] for each in leading)
            columns[heading.lower().replace(" ", "_")] = list(map("; ".join, names))
    return {key: column for key, column in columns.items() if key == "silhouette" or any(column)}


def _with_values(columns: Columns, table: Table) -> Columns:
    headings = unique_names([*columns, *table.conditions])
    return dict(zip(headings, [*columns.values(), *table.values.T.tolist()]))


def _joined(*tables: Columns) -> Columns:
    """Side by side. Of columns with one heading, the first is kept."""
    joined: Columns = {}
    for table in tables:
        joined |= {key: column for key, column in table.items() if key not in joined}
    return joined


def _rows(table: Columns, rows: Sequence[int]) -> Columns:
    return {key: [column[row] for row in rows] for key, column in table.items()}
