"""Analyse an experiment, and write everything that a paper needs into one folder."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import kmeans
from kmeans.analysis.enrichment.sources import GeneSetsLike
from kmeans.analysis.preparation.linear_models import FDR, Batch
from kmeans.analysis.preparation.pipeline import prepare
from kmeans.analysis.preparation.symbols import with_symbols
from kmeans.engine.clustering import Clustering
from kmeans.experiment.methods import methods, references
from kmeans.experiment.result import Analysis
from kmeans.experiment.statistics import Columns
from kmeans.experiment.study import study_of
from kmeans.experiment.tables import LEGEND, result_tables
from kmeans.experiment.workflow import RESTARTS, Choices, analyze_prepared
from kmeans.figures.layout import Size
from kmeans.figures.overviews import overview
from kmeans.figures.style import figure_bytes
from kmeans.figures.view import ViewOptions
from kmeans.formats.outputs import Outputs, PathName
from kmeans.formats.results.treeview import pcl_pieces
from kmeans.formats.results.tsv import format_tsv
from kmeans.formats.results.workbook import format_workbook
from kmeans.formats.sample_sheets import SheetLike
from kmeans.formats.tables.conversion import TableLike, as_table
from kmeans.provided.listing import format_listing
from kmeans.report.findings import explain
from kmeans.report.page import report, report_without_clusters
from kmeans.report.study import Study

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
    samples: SheetLike = None,
    group: str | None = None,
    by: str | None = None,
    batch: Batch = None,
    order: Sequence[str] = (),
    drop_conditions: Iterable[str] = (),
    combine: str | None = None,
    values: str | None = None,
    min_depth: float | None = None,
    normalize: str | None = None,
    floor: float | None = None,
    min_expression: float | None = None,
    log2: bool = False,
    pseudocount: float | None = None,
    vst: bool = False,
    genes: Any = None,
    fdr: float | None = None,
    interaction: bool = False,
    period: float | None = None,
    top: int | None = None,
    average: bool = False,
    cluster: str = "genes",
    k: int | None = None,
    metric: str | None = None,
    restarts: int = RESTARTS,
    seed: int = 0,
    missing: str | None = None,
    names: Mapping[int, str] | None = None,
    gene_sets: GeneSetsLike = None,
    symbols: PathName | None = None,
    bars: Iterable[str] | None = None,
    mark: Iterable[str] = (),
    shapes: bool | None = None,
    unit: str | None = None,
    size: Size = None,
    command: str = "",
    outputs: Outputs | None = None,
) -> Analysis:
    """From raw counts, or any other table, to explained clusters.

    Args:
        data: Any table, with a row for each gene.
        output: A folder for the report, the figure, the tables and the methods.
        samples: A sample sheet: its path, a DataFrame, a Series or a dict.
        group: The annotation that makes samples replicates.
        by: A second one, such as the strain in a time course.
        batch: The annotations whose effects are removed, such as the donor.
        order: The levels of `group` or `by` that come first.
        drop_conditions: Samples to leave out.
        combine: The annotation that names the real samples, whose lanes are added up.
        values: What the values are, where several kinds fit.
        min_depth, normalize, floor, min_expression, log2, pseudocount, vst: Steps of `prepare`,
            which replace those that suit the values.
        genes, fdr, top: Which genes to use, as in `prepare`. By default those that change between
            groups or, without replicates and for clustering samples, the most variable.
        interaction: Choose the genes whose response to `group` differs between the levels of `by`.
        period: Choose the genes with a rhythm of this length, in the unit of the times.
        average: Whether the figures and tables, too, have only the means of replicates.
        cluster: "genes" or "samples".
        k: The number of clusters; by default what the data support.
        metric: By default "pearson"; for samples, "euclidean" if that separates more groups.
        restarts, seed, missing: See `find_clusters`.
        names: Names for the clusters, by number.
        gene_sets: The terms to test; by default those of the organism that the genes belong to.
        symbols: A file with a symbol for each of the table's ids, such as a GEO platform's.
        bars, mark, shapes, unit: What the report and the figure show; see `figures.profiles`.
        size: The overview figure's width, or width and height, in inches.
        command: The command line that repeats the analysis, for the report.
        outputs: Files that are being written together with these.
    """
    choices = Choices(
        k, cluster, metric, restarts, seed, genes, fdr, top, average, missing, names, gene_sets
    )
    paths = [
        each
        for each in (data, samples, genes, gene_sets, symbols)
        if isinstance(each, str | os.PathLike)
    ]
    with outputs or Outputs(paths) as outputs:
        if output is not None:
            folder = os.path.join(output, "")
            outputs.claim(folder, "analyze")
            outputs.check(folder + "methods.txt", folder + "supplement.xlsx")
        if symbols is not None:
            data = with_symbols(as_table(data, samples=samples), symbols)
        prepared = prepare(
            data,
            auto=True,
            samples=samples,
            group=group,
            by=by,
            order=order,
            drop_conditions=drop_conditions,
            combine=combine,
            values=values,
            min_depth=min_depth,
            normalize=normalize,
            floor=floor,
            min_expression=min_expression,
            log2=log2,
            pseudocount=pseudocount,
            vst=vst,
            batch=batch,
        )
        prepared.interaction, prepared.period = interaction, period
        found = analyze_prepared(prepared, choices)
        found.methods = methods(found, f"gene-kmeans {kmeans.__version__}")
        if output is not None:
            view = ViewOptions(bars=bars, mark=mark, shapes=shapes, unit=unit)
            tables = result_tables(found)
            study = study_of(found, tables["all_genes"], FDR if fdr is None else fdr)
            files = _cluster_files(found, study, command, size, view)
            for name, content in (files | _table_files(found, tables, command)).items():
                outputs.write(folder + name, content)
    return found


def _cluster_files(
    found: Analysis, study: Study, command: str, size: Size, given: ViewOptions
) -> dict[str, str | bytes]:
    result = found.clustering
    if result is None:
        remarks, source = found.prepared.cautions, found.chosen.source
        page = report_without_clusters(
            study, source, found.verdict, remarks, found.methods, command
        )
        return {"report.html": page}
    view = _view_options(found, result, given)
    markers = None
    if result.table.row_noun == "sample":
        markers = [found.top_genes(label, SHOWN_MARKERS) for label in range(result.k)]
    terms = found.interpretation or False
    page = report(
        result,
        findings=explain(found.run or result, result.parameters["seed"], choice=found.choice),
        interpretation=terms,
        markers=markers,
        descriptions=found.shapes(),
        study=study,
        methods=found.methods,
        remarks=[*found.prepared.cautions, *found.agreements],
        command=command,
        **view,
    )
    figure = overview(
        result,
        size=size,
        interpretation=terms,
        markers=markers,
        descriptions=found.shapes(),
        **view,
    )
    return {
        "report.html": page,
        "overview.pdf": figure_bytes(figure, "pdf"),
        "prepared.pcl": b"".join(pcl_pieces(found.chosen)),
        f"clusters_{result.metric}_{result.k}.txt": format_listing(result.listing),
    }


def _view_options(found: Analysis, result: Clustering, given: ViewOptions) -> ViewOptions:
    """The user's options, completed from the design."""
    prepared, view = found.prepared, given.copy()
    view["mark"] = _clustered_marks(found, given["mark"])
    design = list(filter(None, [prepared.group, prepared.by, *prepared.batch]))
    if design and given["bars"] is None:
        carried = {**result.table.annotations, **result.table.row_annotations}
        view["bars"] = [key for key in design if key in carried]
    if result.table.row_noun == "gene":
        view["group"], view["by"] = prepared.group, prepared.by
    return view


def _clustered_marks(found: Analysis, mark: Iterable[str]) -> list[str]:
    """The names to mark. One that was not clustered gets a caution, since it may be unchanged."""
    table, wanted = found.chosen, [mark] if isinstance(mark, str) else list(mark)
    symbols = table.descriptions or table.annotations.get("symbol", ())
    known = {name.casefold() for name in (*table.names, *table.conditions, *symbols)}
    if absent := [name for name in wanted if name.casefold() not in known]:
        found.prepared.caution(f"Not marked, as not among the clustered: {', '.join(absent)}.")
    return [name for name in wanted if name not in absent]


def _table_files(
    found: Analysis, tables: dict[str, Columns], command: str
) -> dict[str, str | bytes]:
    sections = {
        "Methods": [found.methods],
        "Conclusions": [*filter(None, [found.verdict]), *found.agreements],
        "Cautions": found.prepared.cautions,
        "Command": [command] if command else [],
        "References": references(found.methods),
    }
    files: dict[str, str | bytes] = {}
    for name, columns in tables.items():
        # samples.tsv is what many a sample sheet is called.
        files["sample_summary.tsv" if name == "samples" else f"{name}.tsv"] = _tsv(columns)
    files["methods.txt"] = "\n".join(
        "\n".join([title, "", *lines, ""]) for title, lines in sections.items() if lines
    )
    files["supplement.xlsx"] = _workbook(found, tables, sections)
    return files


def _workbook(found: Analysis, tables: dict[str, Columns], sections: dict[str, list[str]]) -> bytes:
    """The first sheet has the text, and says what the other sheets and their columns hold."""
    sheets = {name: tables[name] for name in SHEETS if name in tables}
    headings = set().union(*sheets.values())
    about = [(title, line) for title, lines in sections.items() for line in lines]
    about += [(f"Sheet {name.title()}", SHEETS[name]) for name in sheets]
    if found.interpretation:
        about.append(("comparison", found.interpretation.legend))
    about += [(heading, meaning) for heading, meaning in LEGEND.items() if heading in headings]
    return format_workbook(about, {name.title(): sheet for name, sheet in sheets.items()})


def _tsv(columns: Columns) -> str:
    rows = ([None if cell != cell else cell for cell in row] for row in zip(*columns.values()))
    return format_tsv(list(columns), rows, digits=".6g")
