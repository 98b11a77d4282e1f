"""What says which is which: clusters' titles, annotation bars, legends and the colour key."""

from __future__ import annotations

from collections.abc import Sequence

from matplotlib.cm import ScalarMappable
from matplotlib.colors import Colormap, Normalize, to_rgba_array
from matplotlib.figure import Figure

from kmeans.analysis.summaries.groups import MAX_LEVELS, Factor
from kmeans.figures import layout, style
from kmeans.figures.axes import ValueAxis
from kmeans.figures.condition_names import short_names
from kmeans.figures.view import ClusterView, Profile

Scale = tuple[Colormap, Normalize]
KEY_WIDTH, BAR_HEIGHT = 1.2, 1.02 * layout.LINE


def colour_of(profile: Profile) -> str:
    return style.QUIET_INK if profile.number is None else style.cluster_colour(profile.number - 1)


def title_of(view: ClusterView, profile: Profile) -> str:
    if profile.number is None:
        return f"All {view.noun}s"
    return f"{profile.number}. {profile.name}" if profile.name else f"Cluster {profile.number}"


def size_of(view: ClusterView, profile: Profile) -> str:
    return layout.counted(len(profile.rows), view.noun) if len(profile.rows) else "empty"


def caption_of(view: ClusterView, profile: Profile) -> str:
    return f"{style.plain(title_of(view, profile))} · {size_of(view, profile)}"


def marks_in(view: ClusterView, profile: Profile) -> dict[int, str]:
    """The labels of a cluster's marked genes, by row."""
    rows = [row for row in view.marked_rows if view.result.gene_labels[row] == profile.label]
    return {row: style.plain(view.label_of(row), 24) for row in rows}


def room_for_marks(view: ClusterView) -> tuple[float, float]:
    """The width that their labels take, and the height that the cluster with the most needs."""
    marks = [marks_in(view, profile).values() for profile in view.shown]
    width = layout.widest(label for labels in marks for label in labels)
    return width and width + 0.16, layout.LINE * max(map(len, marks))


def colours_of(view: ClusterView, factor: Factor) -> list[str]:
    """A colour for each level, the same whichever of the view's factors a figure shows."""
    factors = [view.group, view.by, *view.bars, *view.classes]
    names = list(dict.fromkeys(each.name for each in factors if each))
    return style.level_colours(factor, names.index(factor.name))


def draw_bars(figure: Figure, view: ClusterView, left: float, top: float, width: float) -> None:
    """A named bar for each annotation of the samples, to lie above a heatmap."""
    if not view.bars:
        return
    count = len(view.bars)
    axes = layout.add_axes(figure, left, top, width, count * BAR_HEIGHT)
    cells = [to_rgba_array(colours_of(view, factor))[factor.codes] for factor in view.bars]
    axes.imshow(cells, aspect="auto", interpolation="none")
    axes.hlines([row + 0.5 for row in range(count)], *axes.get_xlim(), "white", linewidth=1.5)
    axes.set_yticks(range(count), bar_names(view))
    axes.set(xticks=[], ylim=(count - 0.5, -0.5))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def bar_names(view: ClusterView) -> list[str]:
    return [style.plain(factor.name, 20) for factor in view.bars]


class Legend:
    """Each factor's name and levels, flowing along lines of `width` inches.

    Levels show as coloured squares, as the markers of their lines, or `as_markers` without colour.
    """

    def __init__(
        self,
        view: ClusterView,
        factors: Sequence[Factor | None],
        width: float,
        as_markers: bool = False,
    ) -> None:
        self._pieces: list[tuple[float, float, str, str, str]] = []
        x, self.height = width, 0.0
        for factor in {factor.name: factor for factor in factors if factor}.values():
            has_markers = as_markers or (view.by and factor.name == view.by.name)
            colours, names = colours_of(view, factor), short_names(factor.levels, 36)
            codes = range(0, len(factor.levels), 1 + len(names) // (2 * MAX_LEVELS + 1))
            entries = [(style.plain(factor.name, 20), "", "")]
            for code in codes:
                marker = style.level_marker(code) if has_markers else "s"
                colour = style.QUIET_INK if as_markers else colours[code]
                entries.append((style.plain(names[code]), style.MARKERS[marker], colour))
            widths = [layout.widest([text]) + 0.26 for text, _, _ in entries]
            for entry, needed, to_keep_whole in zip(entries, widths, [sum(widths), *widths[1:]]):
                if needed > width + 0.15:
                    raise layout.TooSmall
                if x + to_keep_whole > width:
                    x, self.height = 0, self.height + 1.3 * layout.LINE
                self._pieces.append((x, self.height - 0.1, *entry))
                x += needed
            x += 0.1

    def draw(self, figure: Figure, left: float, top: float) -> None:
        for x, y, text, symbol, colour in self._pieces:
            if symbol:
                layout.write(figure, left + x, top + y, symbol, color=colour)
                layout.write(figure, left + x + 0.15, top + y, text)
            else:
                layout.write(figure, left + x, top + y, text, weight="bold")


def draw_key(figure: Figure, view: ClusterView, left: float, top: float, scale: Scale) -> None:
    """What the colours mean, in 0.45 inches. The pointed ends stand for all values beyond them."""
    label = layout.fitted(view.unit, figure.get_figwidth() - left - 0.1)
    layout.write(figure, left, top + 0.07, label, color=style.QUIET_INK)
    axes = layout.add_axes(figure, left, top + 0.17, KEY_WIDTH, 0.09)
    figure.colorbar(ScalarMappable(*scale[::-1]), cax=axes, orientation="horizontal", extend="both")
    axes.spines["outline"].set_visible(False)
    ValueAxis(*axes.get_xlim()).on_x(axes)
    if view.has_missing:
        layout.write(figure, left + KEY_WIDTH + 0.1, top + 0.21, "■", color=style.MISSING_COLOUR)
        layout.write(figure, left + KEY_WIDTH + 0.24, top + 0.21, "missing", color=style.QUIET_INK)
