"""The report: one HTML file, put together from the template, style and scripts in `assets/`."""

from __future__ import annotations

import base64
import hashlib
import os
from collections.abc import Sequence
from importlib import resources
from typing import TYPE_CHECKING, Any

import jinja2

import kmeans
from kmeans.analysis.enrichment.sources import GeneSetsLike
from kmeans.analysis.interpretation import Interpretation
from kmeans.analysis.peaks import strongest_genes
from kmeans.engine.clustering import as_clustering
from kmeans.engine.progress import Progress, silent
from kmeans.figures import legends
from kmeans.figures.layout import counted
from kmeans.figures.logos import draw_logo
from kmeans.figures.overviews import TOP_TERMS, Markers, chance, markers_of, meaning_of
from kmeans.figures.style import figure_bytes, new_figure
from kmeans.figures.view import ClusterView, Profile, ViewOptions
from kmeans.formats.outputs import Outputs, PathName
from kmeans.provided.arrays import Floats
from kmeans.provided.errors import InputError
from kmeans.report.findings import Findings, Remark, explain
from kmeans.report.packing import Json
from kmeans.report.payload import MAX_CENTROID_CELLS, payload, payload_without_clusters
from kmeans.report.study import Study

if TYPE_CHECKING:
    from typing_extensions import Unpack

MAX_CLUSTERS = 200
# In the order that they are run. They share one scope.
_SCRIPTS = (
    "data chart cluster overview explore address search genes lists samples export watch trust main"
)
_SCRIPTS_WITHOUT_CLUSTERS = "data chart search genes samples lookup"
_LEADERS = 5


def report(
    result: Any,
    path: PathName | None = None,
    *,
    findings: Findings | None = None,
    study: Study | None = None,
    gene_sets: GeneSetsLike = None,
    interpretation: Interpretation | bool = True,
    markers: Markers | None = None,
    descriptions: Sequence[str] = (),
    remarks: Sequence[str] = (),
    methods: str = "",
    command: str = "",
    stem: str | None = None,
    seed: int = 0,
    progress: Progress = silent,
    **options: Unpack[ViewOptions],
) -> str:
    """One HTML page that explains a clustering. It is returned, and written to `path` if given.

    Args:
        result: A Clustering, or a KMeans that has run.
        path: Where to write the page.
        findings: What `explain` has already found.
        study: Every gene and sample of the experiment, as `analyze` gives them.
        gene_sets: The terms to test; by default those of the organism that the genes belong to.
        interpretation: What `interpret` has already found, or False for no terms or motifs.
        markers: For clusters of samples, each one's marker genes.
        descriptions: What each cluster does, as from `describe_shapes`.
        remarks: Sentences for the top of the page, before those of the findings.
        methods: A paragraph for "Data and method".
        command: The command that writes the page again.
        stem: The start of the names of the page's downloads.
        seed: Decides random samples, fresh runs and the motif search.
        progress: Is called with the work done, and its total.
        options: `group`, `by`, `bars`, `mark`, `shapes` and `unit`, as for the figures.
    """
    result = as_clustering(result)
    check_size(result.k, result.data.values.shape[1])
    findings = findings or explain(result, seed, progress)
    # The findings may be about the same clusters of the groups' means.
    is_same_table = findings.result.table is result.table
    view = ClusterView(findings.result if is_same_table else result, **options)
    meaning = meaning_of(view, interpretation, gene_sets, seed)
    markers = markers or markers_of(view)
    title = os.path.basename(result.table.source)
    stem = stem or os.path.splitext(os.path.basename(path or title))[0]

    page = _render(
        "report",
        _SCRIPTS,
        study=study,
        view=view,
        found=findings,
        meaning=meaning,
        title=title,
        descriptions=descriptions,
        remarks=[*map(Remark, remarks), *findings.remarks],
        bands=[_band(view, profile, meaning, markers) for profile in view.profiles],
        methods=methods,
        command=command,
        seed=seed,
        payload=payload(view, findings, meaning, study, stem, seed),
    )
    if path is not None:
        with Outputs([result.table.source]) as outputs:
            outputs.write(path, page)
    return page


def report_without_clusters(
    study: Study, source: str, verdict: str, remarks: Sequence[str], methods: str, command: str
) -> str:
    """The page of an analysis that found nothing to cluster: its samples, and a gene search."""
    return _render(
        "no_clusters",
        _SCRIPTS_WITHOUT_CLUSTERS,
        study=study,
        title=os.path.basename(source),
        verdict=verdict,
        remarks=list(map(Remark, remarks)),
        methods=methods,
        command=command,
        payload=payload_without_clusters(study),
    )


def check_size(k: int, conditions: int) -> None:
    """Refuse a page that a browser could not draw."""
    if k > MAX_CLUSTERS:
        raise InputError(
            f"K is {k}, but a report holds at most {MAX_CLUSTERS} clusters; "
            "use a smaller K, or plot some of them"
        )
    if k * conditions > MAX_CENTROID_CELLS:
        raise InputError(
            f"K times the number of conditions is {k * conditions:,}, but a report holds at most "
            f"{MAX_CENTROID_CELLS:,}; use a smaller K or fewer conditions"
        )


def _render(template: str, scripts: str, **variables: object) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_read),
        autoescape=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters.update(
        number="{:,}".format,
        count=counted,
        chance=chance,
        cell=_cell,
        sentence=lambda text: text[:1].upper() + text[1:],
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    script = "\n".join(['"use strict";', *(_read(f"{name}.js") for name in scripts.split())])
    page = environment.get_template(f"{template}.html.jinja").render(
        variables,
        version=kmeans.__version__,
        style=_read("report.css"),
        script=script,
        # The page's policy lets only this script run, whatever a name might hold.
        script_hash=f"sha256-{_base64(hashlib.sha256(script.encode()).digest())}",
    )
    return page.encode(errors="backslashreplace").decode()  # a file's name may not be valid text


def _band(
    view: ClusterView, profile: Profile, meaning: Interpretation | None, markers: Markers | None
) -> Json:
    motif = meaning.motifs[profile.label] if meaning and meaning.motifs else None

    def links(rows: Sequence[int]) -> list[tuple[str, str]]:
        return [(view.data.names[row], view.label_of(row)) for row in rows]

    return {
        "leaders": links(strongest_genes(view.result, profile.label)[:_LEADERS].tolist()),
        "marked": links(list(legends.marks_in(view, profile))),
        "markers": markers[profile.label] if markers else [],
        "terms": meaning.leading(profile.label, TOP_TERMS) if meaning else {},
        "term_count": sum(map(len, meaning.significant(profile.label).values())) if meaning else 0,
        "motif": motif,
        "logo": motif and _logo_address(motif.matrix),
    }


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2f}"
    return f"{value:,}" if isinstance(value, int) else str(value)


def _logo_address(matrix: Floats) -> str:
    figure = new_figure(0.14 * len(matrix), 0.45, constrained=False)
    axes = figure.add_axes((0, 0, 1, 1))
    draw_logo(axes, matrix)
    axes.set_axis_off()
    return f"data:image/svg+xml;base64,{_base64(figure_bytes(figure, 'svg'))}"


def _read(name: str) -> str:
    return (resources.files("kmeans.report") / "assets" / name).read_text(encoding="utf-8")


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
