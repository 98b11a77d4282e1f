"""The report and the overview figure of an analysis."""

from __future__ import annotations

from collections.abc import Callable

from kmeans.engine.clustering import Clustering
from kmeans.experiment.helper import Later
from kmeans.experiment.result import Analysis
from kmeans.figures.layout import Size
from kmeans.figures.overviews import overview
from kmeans.figures.style import figure_bytes
from kmeans.figures.view import ViewOptions
from kmeans.report.findings import explain
from kmeans.report.page import report, report_without_clusters
from kmeans.report.study import Study

SHOWN_MARKERS = 12


def page_and_figure(
    found: Analysis, study: Study, command: str, size: Size, given: ViewOptions, later: Later
) -> dict[str, str | Callable[[], bytes]]:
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
    terms, shapes = found.interpretation or False, found.shapes()
    figure = overview(
        result, size=size, interpretation=terms, markers=markers, descriptions=shapes, **view
    )
    pdf = later(figure_bytes, figure, "pdf")
    page = report(
        result,
        findings=explain(found.run or result, result.parameters["seed"], choice=found.choice),
        interpretation=terms,
        markers=markers,
        descriptions=shapes,
        study=study,
        methods=found.methods,
        remarks=[*found.prepared.cautions, *found.agreements],
        command=command,
        **view,
    )
    return {"report.html": page, "overview.pdf": pdf}


def _view_options(found: Analysis, result: Clustering, given: ViewOptions) -> ViewOptions:
    """The user's options, completed from the design."""
    prepared, view = found.prepared, given.copy()
    design = list(filter(None, [prepared.group, prepared.by, *prepared.batch]))
    if design and given["bars"] is None:
        carried = {**result.table.annotations, **result.table.row_annotations}
        view["bars"] = [key for key in design if key in carried]
    if result.table.row_noun == "gene":
        view["group"], view["by"] = prepared.group, prepared.by
    return view
