"""Analyse an experiment, and write everything that a paper needs into one folder."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import kmeans
from kmeans.analysis.enrichment.sources import GeneSetsLike
from kmeans.analysis.preparation.linear_models import FDR, Batch
from kmeans.analysis.preparation.pipeline import prepare
from kmeans.analysis.preparation.symbols import with_symbols
from kmeans.experiment.helper import Later, helper_for
from kmeans.experiment.methods import methods, references
from kmeans.experiment.result import Analysis
from kmeans.experiment.statistics import Columns
from kmeans.experiment.study import study_of
from kmeans.experiment.tables import LEGEND, result_tables
from kmeans.experiment.workflow import RESTARTS, Choices, analyze_prepared
from kmeans.figures.view import ViewOptions
from kmeans.formats.outputs import Outputs, PathName
from kmeans.formats.results.treeview import pcl_pieces
from kmeans.formats.results.tsv import format_tsv
from kmeans.formats.results.workbook import format_workbook
from kmeans.formats.sample_sheets import SheetLike
from kmeans.formats.tables.conversion import TableLike, as_table
from kmeans.provided.listing import format_listing

if TYPE_CHECKING:
    from kmeans.figures.layout import Size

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
        with helper_for(0 if output is None else len(prepared.table.names)) as later:
            found = analyze_prepared(prepared, choices)
            found.methods = methods(found, f"gene-kmeans {kmeans.__version__}")
            if output is not None:
                marked = _clustered_marks(found, mark) if found.clustering else []
                view = ViewOptions(bars=bars, mark=marked, shapes=shapes, unit=unit)
                files = _files(found, FDR if fdr is None else fdr, command, size, view, later)
                for name, content in files.items():
                    outputs.write(folder + name, content() if callable(content) else content)
    return found


def _clustered_marks(found: Analysis, mark: Iterable[str]) -> list[str]:
    """The names to mark. One that was not clustered gets a caution, since it may be unchanged."""
    table, wanted = found.chosen, [mark] if isinstance(mark, str) else list(mark)
    symbols = table.descriptions or table.annotations.get("symbol", ())
    known = {name.casefold() for name in (*table.names, *table.conditions, *symbols)}
    if absent := [name for name in wanted if name.casefold() not in known]:
        found.prepared.caution(f"Not marked, as not among the clustered: {', '.join(absent)}.")
    return [name for name in wanted if name not in absent]


def _files(
    found: Analysis, fdr: float, command: str, size: Size, view: ViewOptions, later: Later
) -> dict[str, str | bytes | Callable[[], bytes]]:
    """By name. The workbook is the slowest, so it starts even before Matplotlib is imported."""
    tables = result_tables(found)
    sections = {
        "Methods": [found.methods],
        "Conclusions": [*filter(None, [found.verdict]), *found.agreements],
        "Cautions": found.prepared.cautions,
        "Command": [command] if command else [],
        "References": references(found.methods),
    }
    workbook = later(format_workbook, *_sheets(found, tables, sections))
    from kmeans.experiment.pictures import page_and_figure

    study = study_of(found, tables["all_genes"], fdr)
    files: dict[str, str | bytes | Callable[[], bytes]] = {
        **page_and_figure(found, study, command, size, view, later)
    }
    if result := found.clustering:
        files["prepared.pcl"] = b"".join(pcl_pieces(found.chosen))
        files[f"clusters_{result.metric}_{result.k}.txt"] = format_listing(result.listing)
    for name, columns in tables.items():
        # samples.tsv is what many a sample sheet is called.
        files["sample_summary.tsv" if name == "samples" else f"{name}.tsv"] = _tsv(columns)
    files["methods.txt"] = "\n".join(
        "\n".join([title, "", *lines, ""]) for title, lines in sections.items() if lines
    )
    files["supplement.xlsx"] = workbook
    return files


def _sheets(
    found: Analysis, tables: dict[str, Columns], sections: dict[str, list[str]]
) -> tuple[list[tuple[str, str]], dict[str, Columns]]:
    """The first sheet has the text, and says what the other sheets and their columns hold."""
    sheets = {name: tables[name] for name in SHEETS if name in tables}
    headings = set().union(*sheets.values())
    about = [(title, line) for title, lines in sections.items() for line in lines]
    about += [(f"Sheet {name.title()}", SHEETS[name]) for name in sheets]
    if found.interpretation:
        about.append(("comparison", found.interpretation.legend))
    about += [(heading, meaning) for heading, meaning in LEGEND.items() if heading in headings]
    return about, {name.title(): sheet for name, sheet in sheets.items()}


def _tsv(columns: Columns) -> str:
    cells = ([None if cell != cell else cell for cell in column] for column in columns.values())
    return format_tsv(list(columns), zip(*cells), digits=".6g")
