"""The overview: a band for each cluster, with its profile, its heatmap and what it means."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple

from matplotlib.figure import Figure

from kmeans.analysis.enrichment.hypergeometric import format_p
from kmeans.analysis.enrichment.sources import GeneSetsLike
from kmeans.analysis.interpretation import Interpretation, interpret
from kmeans.analysis.markers import marker_genes
from kmeans.analysis.motifs.discovery import Motif
from kmeans.engine.rows import evenly
from kmeans.figures import curves, heatmaps, layout, legends
from kmeans.figures.axes import ConditionAxis
from kmeans.figures.logos import draw_logo
from kmeans.figures.style import INK, QUIET_INK, heat_scale, new_figure, plain
from kmeans.figures.view import ClusterView, Profile, ViewOptions
from kmeans.formats.tables.table import Table
from kmeans.provided.errors import InputError

if TYPE_CHECKING:
    from typing_extensions import Unpack

GENE_LINES = 60
TOP_TERMS = 5
_GAP, _TEXT_LINE, _FOOTNOTE_LINE = 0.14, 0.14, 0.12
_LOGO_WIDTH, _CHANCE_WIDTH = 1.3, 0.5
_LETTERS_PER_INCH = 15.5

Markers = Sequence[Sequence[str]]  # for each cluster of samples, the genes that tell it apart


class _Line(NamedTuple):
    text: str
    aside: str = ""
    colour: str = INK
    height: float = _TEXT_LINE  # with any space above it
    weight: str = "normal"


def overview(
    source: Any,
    labels: Any = None,
    clusters: Iterable[int] | None = None,
    *,
    seed: int = 0,
    gene_sets: GeneSetsLike = None,
    interpretation: Interpretation | bool = True,
    markers: Markers | None = None,
    descriptions: Sequence[str] = (),
    size: layout.Size = None,
    metric: str | None = None,
    **options: Unpack[ViewOptions],
) -> Figure:
    """A band for each cluster: its profile, its heatmap, and its terms, motif or marker genes.

    Args:
        seed: Of the motif search.
        gene_sets: The terms to test; by default those of the organism that the genes belong to.
        interpretation: What `interpret` has already found, or False for no terms or motifs.
        markers: For clusters of samples, each one's marker genes; by default found among the
            clustered table's.
        descriptions: What each cluster does, as from `describe_shapes`.
        options: Also `bars`. The other arguments are those of `profiles`.
    """
    view = ClusterView(source, labels, clusters, metric=metric, **options)
    if not view.is_clustered:
        raise InputError("an overview shows clusters; give a listing, or labels")
    layout.check_panels(len(view.shown), "clusters")
    meaning = meaning_of(view, interpretation, gene_sets, seed)
    markers = markers or markers_of(view)
    return layout.at_size(
        size, lambda *sides: _Overview(view, meaning, markers, descriptions, *sides).draw()
    )


def meaning_of(
    view: ClusterView, given: Interpretation | bool, gene_sets: GeneSetsLike, seed: int
) -> Interpretation | None:
    if isinstance(given, Interpretation):
        return given
    return interpret(view.result, gene_sets, seed=seed) if given and view.noun == "gene" else None


def markers_of(view: ClusterView) -> Markers | None:
    if view.noun != "sample":
        return None
    samples = view.data.table
    genes = Table(view.conditions, view.in_order(samples.values).T, samples.names)
    return [[each.gene for each in found[:12]] for found in marker_genes(view.result, genes)]


def chance(log_p: float) -> str:
    """A p-value or false discovery rate, as briefly as it can be written."""
    return format_p(log_p, digits=1).replace("e-0", "e-")


class _Overview:
    """The figure's layout in inches. From the left: titles, profiles, heatmaps, text and logos."""

    def __init__(
        self,
        view: ClusterView,
        meaning: Interpretation | None,
        markers: Markers | None,
        descriptions: Sequence[str],
        across: float | None,
        down: float | None,
    ) -> None:
        self.view, self.meaning, self.markers = view, meaning, markers
        self.descriptions = descriptions
        self.motifs = meaning.motifs if meaning else None
        self.titles = [_title_lines(view, profile) for profile in view.shown]
        max_ticks = 5 if len(view.shown) <= 12 else 4
        self.y_axis = curves.profile_axis(*view.shared_range(), max_ticks=max_ticks)
        self._lay_out_columns(across)
        self._lay_out_bands(down)

    def _lay_out_columns(self, across: float | None) -> None:
        view = self.view
        titles_width = 1.25 * layout.widest(line for title in self.titles for line in title)
        self.curves_left = titles_width + 0.4 + self.y_axis.room
        before_cells = 0.25 + heatmaps.STRIPE * len(view.classes)
        after_cells = legends.room_for_marks(view)[0] + 0.25
        after_text = _LOGO_WIDTH + 0.35 if self.motifs else 0.1
        fixed = self.curves_left + before_cells + after_cells + after_text

        # The profiles, the heatmaps and the text stretch alike, to fill the width.
        usual_text = 3.3 if self.meaning or self.markers or self.descriptions else 0
        usual = [_usual_width(view.points), _usual_width(view.conditions), usual_text]
        stretch = layout.room(across, fixed, sum(usual), 0.65 * sum(usual)) / sum(usual)
        self.curves_width, self.cells_width, self.text_width = (stretch * each for each in usual)
        self.cells_left = self.curves_left + self.curves_width + before_cells
        self.text_left = self.cells_left + self.cells_width + after_cells
        self.logo_left = self.text_left + self.text_width + 0.25
        self.width = fixed + stretch * sum(usual)

    def _lay_out_bands(self, down: float | None) -> None:
        view, meaning, bands = self.view, self.meaning, len(self.view.shown)
        self.x_axis = ConditionAxis(view.points, self.curves_width, marked=view.marked_columns)
        self.columns = ConditionAxis(view.conditions, self.cells_width, True, view.marked_columns)
        self.legend = legends.Legend(view, [view.by, *view.bars, *view.classes], self.width - 0.3)
        notes = f"{meaning.legend} {meaning.credit}" if meaning else ""
        self.footnotes = textwrap.wrap(notes, int(19 * (self.width - 0.3)))
        self.texts = [self._text(profile) for profile in view.shown]

        self.top = 0.8 + legends.BAR_HEIGHT * len(view.bars)
        self.axis_height = max(self.x_axis.height + layout.LINE, self.columns.height)
        below = self.axis_height + self.legend.height + _FOOTNOTE_LINE * len(self.footnotes) + 0.05
        text_heights = [sum(line.height for line in text) for text in self.texts]
        least = max(0.62, legends.room_for_marks(view)[1], *text_heights)
        usual = 1.3 if bands <= 4 else 0.9 if bands <= 12 else 0.62
        total = layout.room(down, self.top + below, bands * (usual + _GAP), bands * (least + _GAP))
        self.band_height = total / bands - _GAP
        self.height = self.top + total + below

    def _text(self, profile: Profile) -> list[_Line]:
        words = self.descriptions[profile.label] if self.descriptions else ""
        letters = int(_LETTERS_PER_INCH * (self.text_width - _CHANCE_WIDTH))
        wrapped = textwrap.wrap(
            words[:1].upper() + words[1:], max(letters, 1), max_lines=4, placeholder="…"
        )
        lines = [_Line(line, weight="bold") for line in wrapped]
        return lines + _text_lines(profile, self.meaning, self.markers, self.text_width)

    def draw(self) -> Figure:
        figure = new_figure(self.width, self.height, constrained=False)
        scale, top = heat_scale(self.view.measured()), self.top
        self._draw_headings(figure, scale)
        for profile, title, lines in zip(self.view.shown, self.titles, self.texts):
            is_last = profile is self.view.shown[-1]
            self._draw_title(figure, top, profile, title)
            self._draw_profile(figure, top, profile, is_last)
            box = self.cells_left, top, self.cells_width, self.band_height
            self.columns.on_x(heatmaps.draw_block(figure, self.view, profile, scale, box), is_last)
            self._draw_meaning(figure, top + self.band_height / 2, profile, lines)
            top += self.band_height + _GAP
        name = layout.fitted(curves.points_name(self.view), self.curves_width)
        middle, below = self.curves_left + self.curves_width / 2, top - _GAP + self.x_axis.height
        layout.write(figure, middle, below + 0.6 * layout.LINE, name, ha="center")
        top += self.axis_height - 0.05
        self.legend.draw(figure, 0.15, top)
        for place, line in enumerate(self.footnotes):
            y = top + self.legend.height + _FOOTNOTE_LINE * place + 0.06
            layout.write(figure, 0.15, y, plain(line, 999), size=6.5, color=QUIET_INK)
        return figure

    def _draw_headings(self, figure: Figure, scale: legends.Scale) -> None:
        view = self.view
        _head(figure, self.curves_left, self.curves_width, "Profiles", f"{view.unit}, mean ± SD")
        _head(figure, self.cells_left, self.cells_width, "Heatmap", "")
        legends.draw_key(figure, view, self.cells_left, 0.31, scale)
        legends.draw_bars(figure, view, self.cells_left, 0.78, self.cells_width)
        if self.markers:
            detail = "and their terms, with FDRs" if self.meaning else ""
            _head(figure, self.text_left, self.text_width, "Marker genes", detail)
        elif self.meaning:
            detail = "with false discovery rates"
            _head(figure, self.text_left, self.text_width, "Enriched terms", detail)
        if self.motifs:
            _head(figure, self.logo_left, _LOGO_WIDTH, "Promoter motif", "")

    def _draw_title(self, figure: Figure, top: float, profile: Profile, lines: list[str]) -> None:
        layout.draw_patch(figure, 0.15, top, 0.06, self.band_height, legends.colour_of(profile))
        for y, line in zip(_centred(top + self.band_height / 2, [_TEXT_LINE] * len(lines)), lines):
            style = {"color": QUIET_INK} if line is lines[-1] else {"weight": "bold"}
            layout.write(figure, 0.28, y, line, **style)

    def _draw_profile(self, figure: Figure, top: float, profile: Profile, is_last: bool) -> None:
        view, positions = self.view, self.x_axis.positions
        axes = layout.add_axes(figure, self.curves_left, top, self.curves_width, self.band_height)
        curves.draw_zero(axes)
        if not view.by and len(view.points) <= 300:  # or the genes would hide the means
            sample = evenly(profile.rows, GENE_LINES)
            curves.draw_genes(axes, positions, view, sample, [QUIET_INK], strength=0.65)
        curves.draw_profile(axes, positions, view, profile, band=0.33)
        self.x_axis.on_x(axes, is_last)
        self.y_axis.on_y(axes)

    def _draw_meaning(
        self, figure: Figure, middle: float, profile: Profile, lines: list[_Line]
    ) -> None:
        room = self.text_width - (_CHANCE_WIDTH if self.meaning else 0)
        right = self.text_left + self.text_width
        for y, line in zip(_centred(middle, [line.height for line in lines]), lines):
            layout.write(
                figure,
                self.text_left,
                y,
                layout.fitted(line.text, room),
                color=line.colour,
                weight=line.weight,
            )
            layout.write(figure, right, y, line.aside, ha="right", color=QUIET_INK)
        if self.motifs and len(profile.rows):
            _draw_motif(figure, self.logo_left, middle, self.motifs[profile.label])


def _usual_width(names: Sequence[str]) -> float:
    return 2.0 if len(names) <= 4 else 3.1 if len(names) <= 100 else 4.0


def _centred(middle: float, heights: Sequence[float]) -> list[float]:
    return [middle + end - (sum(heights) + _TEXT_LINE) / 2 for end in accumulate(heights)]


def _head(figure: Figure, left: float, width: float, title: str, detail: str) -> None:
    layout.write(figure, left, 0.19, title, size=layout.NORMAL, weight="bold")
    layout.write(figure, left, 0.38, layout.fitted(detail, width + 0.15), color=QUIET_INK)


def _title_lines(view: ClusterView, profile: Profile) -> list[str]:
    lines = textwrap.wrap(legends.title_of(view, profile), 16, max_lines=3, placeholder="…")
    return [*map(plain, lines), legends.size_of(view, profile)]


def _text_lines(
    profile: Profile, meaning: Interpretation | None, markers: Markers | None, width: float
) -> list[_Line]:
    if not len(profile.rows) or not (meaning or markers):
        return []
    letters = int(_LETTERS_PER_INCH * (width - _CHANCE_WIDTH))
    genes = ", ".join(markers[profile.label]) if markers else ""
    wrapped = textwrap.wrap(genes, int(0.8 * letters), max_lines=4, placeholder=" …")
    lines = [_Line(line) for line in wrapped]
    for heading, terms in meaning.leading(profile.label, TOP_TERMS).items() if meaning else ():
        lines.append(_Line(heading, "", QUIET_INK, 1.5 * _TEXT_LINE if lines else _TEXT_LINE))
        for term in terms:
            first, *rest = textwrap.wrap(
                term.name or term.term, letters, max_lines=2, placeholder="…"
            )
            lines += [
                _Line(f"  {first}", chance(term.log_fdr)),
                *(_Line(f"     {r}") for r in rest),
            ]
    return lines or [_Line("none significant", colour=QUIET_INK)]


def _draw_motif(figure: Figure, left: float, middle: float, motif: Motif | None) -> None:
    if motif is None:
        layout.write(figure, left, middle, "none significant", color=QUIET_INK)
        return
    width = min(_LOGO_WIDTH, 0.13 * len(motif.matrix))
    axes = layout.add_axes(figure, left, middle - 0.3, width, 0.44)
    draw_logo(axes, motif.matrix)
    axes.set_axis_off()
    layout.write(figure, left, middle + 0.24, f"p = {chance(motif.log_p)}", color=QUIET_INK)
