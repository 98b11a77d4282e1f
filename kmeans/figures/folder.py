"""Analyse an experiment, and write everything that a paper needs into one folder."""

from __future__ import annotations

import os
from typing import Any

import kmeans
from kmeans.analysis.experiment.methods import methods, references
from kmeans.analysis.experiment.result import Analysis
from kmeans.analysis.experiment.tables import LEGEND, Columns, result_tables
from kmeans.analysis.experiment.workflow import analyze_table
from kmeans.analysis.summaries.findings import explain
from kmeans.figures.html_report import report
from kmeans.figures.layout import Size
from kmeans.figures.overviews import overview
from kmeans.figures.style import figure_bytes
from kmeans.formats.outputs import Outputs, PathName
from kmeans.formats.results.treeview import pcl_pieces
from kmeans.formats.results.tsv import format_tsv
from kmeans.formats.results.workbook import format_workbook
from kmeans.formats.tables.conversion import TableLike
from kmeans.provided.listing import format_listing

VIEW_OPTIONS = ("bars", "mark", "shapes", "unit")
SHOWN_MARKERS = 12
SHEETS = {
    "clusters": "Each cluster's size, its strongest genes or best markers, and its best terms.",
    "genes": "The clustered genes, or the markers of clusters of samples, with prepared values.",
    "terms": "Every significant term, by cluster and comparison.",
    "samples": "Each sample's depth and annotations.",
}


def analyze(
    data: TableLike,
    output: PathName | None = None,
    *,
    size: Size = None,
    command: str = "",
    outputs: Outputs | None = None,
    **options: Any,
) -> Analysis:
    """From raw counts, or any other table, to explained clusters.

    Args:
        data: Any table, with a row for each gene.
        output: A folder for the report, the figure, the tables and the methods.
        size: The overview figure's width, or width and height, in inches.
        command: The command line that repeats the analysis, for the report.
        outputs: Files that are being written together with these.
        options: `samples`, `group`, `batch`, `k` and the other arguments of `analyze_table`; and
            for the figures `bars`, `mark`, `shapes` and `unit`.
    """
    view = {name: options.pop(name) for name in VIEW_OPTIONS if name in options}
    if output is None:
        return analyze_table(data, **options)
    paths = [each for each in (data, *options.values()) if isinstance(each, str | os.PathLike)]
    with outputs or Outputs(paths) as outputs:
        folder = os.path.join(output, "")
        outputs.claim(folder, "analyze")
        outputs.check(folder + "methods.txt", folder + "supplement.xlsx")
        found = analyze_table(data, **options)
        paragraph = methods(found, f"gene-kmeans {kmeans.__version__}")
        files = _cluster_files(found, paragraph, command, size, view)
        for name, content in (files | _table_files(found, paragraph, command)).items():
            outputs.write(folder + name, content)
    return found


def _cluster_files(
    found: Analysis, paragraph: str, command: str, size: Size, view: dict[str, Any]
) -> dict[str, str | bytes]:
    result, prepared = found.clustering, found.prepared
    if result is None:
        return {}
    symbols = found.chosen.descriptions or found.chosen.annotations.get("symbol", ())
    clustered = (*found.chosen.names, *found.chosen.conditions, *symbols)
    known = {name.casefold() for name in clustered}
    marks = [view["mark"]] if isinstance(view.get("mark"), str) else view.get("mark", ())
    if absent := [name for name in marks if name.casefold() not in known]:
        prepared.caution(f"Not marked, as not among the clustered: {', '.join(absent)}.")
        view = view | {"mark": [name for name in marks if name not in absent]}
    remarks = list(prepared.cautions)
    if keys := [key for key in (prepared.group, prepared.by, *prepared.batch) if key]:
        carried = {**result.table.annotations, **result.table.row_annotations}
        view = {"bars": [key for key in keys if key in carried]} | view
    if result.table.row_noun == "gene":
        view = view | {"group": prepared.group, "by": prepared.by}
    else:
        view = view | {"markers": [found.top_genes(n, SHOWN_MARKERS) for n in range(result.k)]}
        remarks += found.agreements
    view["interpretation"] = found.interpretation or False
    page = report(
        result,
        findings=explain(result, result.parameters["seed"], choice=found.choice),
        methods=paragraph,
        remarks=remarks,
        command=command,
        **view,
    )
    figure = overview(result, size=size, **view)
    return {
        "report.html": page,
        "overview.pdf": figure_bytes(figure, "pdf"),
        "prepared.pcl": b"".join(pcl_pieces(found.chosen)),
        f"clusters_{result.metric}_{result.k}.txt": format_listing(result.listing),
    }


def _table_files(found: Analysis, paragraph: str, command: str) -> dict[str, str | bytes]:
    tables = result_tables(found)
    sheets = {name: tables[name] for name in SHEETS if name in tables}
    text = {
        "Methods": [paragraph],
        "Conclusions": [*filter(None, [found.verdict]), *found.agreements],
        "Cautions": found.prepared.cautions,
        "Command": [command] if command else [],
        "References": references(paragraph),
    }
    about = [(title, line) for title, lines in text.items() for line in lines]
    about += [(f"Sheet {name.title()}", SHEETS[name]) for name in sheets]
    about += [("comparison", found.interpretation.legend)] if found.interpretation else []
    about += [(key, what) for key, what in LEGEND.items() if any(key in s for s in sheets.values())]
    files: dict[str, str | bytes] = {
        f"{name}.tsv".replace("samples", "sample_summary"): _tsv(columns)
        for name, columns in tables.items()
    }
    files["methods.txt"] = "\n".join(
        f"{title}\n\n" + "".join(f"{line}\n" for line in lines)
        for title, lines in text.items()
        if lines
    )
    files["supplement.xlsx"] = format_workbook(about, {n.title(): s for n, s in sheets.items()})
    return files


def _tsv(columns: Columns) -> str:
    rows = ([None if cell != cell else cell for cell in row] for row in zip(*columns.values()))
    return format_tsv(list(columns), rows, digits=".6g")
