"""The labelled heatmap: a row a gene, a column a condition, a block a cluster."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure

from kmeans.figures import layout, legends
from kmeans.figures.axes import ConditionAxis
from kmeans.figures.style import heat_scale, new_figure, plain
from kmeans.figures.view import ClusterView, Profile, ViewOptions
from kmeans.provided.arrays import averaged_rows

if TYPE_CHECKING:
    from typing_extensions import Unpack

MAX_NAMED_GENES = 150
STRIPE = 0.11  # the inches of a known class, beside its sample's row
_CELLS_PER_INCH = 150  # finer cells than a PNG has pixels are averaged, rather than skipped
_GAP = 0.05


def heatmap(
    source: Any,
    labels: Any = None,
    clusters: Iterable[int] | None = None,
    *,
    size: layout.Size = None,
    metric: str | None = None,
    **options: Unpack[ViewOptions],
) -> Figure:
    """Genes by cluster, strongest first, under the samples' annotations, with a colour key.

    Up to 150 genes are named, if they fit and none is marked.

    Args:
        options: Also `bars`. The other arguments are those of `profiles`.
    """
    view = ClusterView(source, labels, clusters, metric=metric, **options)
    layout.check_panels(len(view.shown), "clusters")
    return layout.at_size(size, lambda across, down: _draw_heatmap(view, across, down))


def _draw_heatmap(view: ClusterView, across: float | None, down: float | None) -> Figure:
    shown, line = view.shown, 1.05 * layout.LINE
    sizes = np.array([len(profile.rows) for profile in shown])
    names = _row_names(view, line, down)
    captions = [legends.caption_of(view, profile) for profile in shown]

    stripes = STRIPE * len(view.classes)
    left = layout.widest([*captions, *legends.bar_names(view)]) + 0.36 + stripes
    right = max(0.1, layout.widest(names.values()), legends.room_for_marks(view)[0]) + 0.2
    width = layout.room(across, left + right, min(9.0, max(2.8, line * len(view.conditions))), 1.7)
    x_axis = ConditionAxis(view.conditions, width, as_columns=True, marked=view.marked_columns)
    legend = legends.Legend(view, [*view.bars, *view.classes], left + width + right - 0.3)
    top = 0.62 + legends.BAR_HEIGHT * len(view.bars)
    below = x_axis.height + 0.3 + legend.height
    # Even the smallest cluster needs the height of its labels.
    least = line * np.array([len(legends.marks_in(view, profile)) for profile in shown])
    least = np.maximum(line * sizes if names else least, line)
    taken = top + _GAP * len(shown) + below
    total = layout.room(down, taken, 0 if names else 7.5, least.sum())
    wanted = np.maximum(total * sizes / max(1, sizes.sum()) - least, 0)
    heights = least + (total - least.sum()) * wanted / (wanted.sum() or 1)

    figure = new_figure(left + width + right, taken + total, constrained=False)
    scale = heat_scale(view.measured())
    legends.draw_key(figure, view, left, 0.08, scale)
    legends.draw_bars(figure, view, left, 0.6, width)
    for profile, caption, height in zip(shown, captions, heights):
        axes = draw_block(figure, view, profile, scale, (left, top, width, height))
        x_axis.on_x(axes, labelled=profile is shown[-1])
        if names:
            axes.yaxis.tick_right()
            axes.set_yticks(np.arange(len(profile.rows)) + 0.5, [names[n] for n in profile.rows])
            axes.tick_params(axis="y", length=0, pad=3)
        edge = left - stripes - 0.14
        layout.draw_patch(figure, edge, top, 0.09, height, legends.colour_of(profile))
        layout.write(figure, edge - 0.07, top + height / 2, caption, ha="right")
        top += height + _GAP
    top += x_axis.height + 0.1
    layout.write(figure, left + width / 2, top, view.column_noun, size=layout.NORMAL, ha="center")
    legend.draw(figure, 0.15, top + 0.15)
    return figure


def _row_names(view: ClusterView, line: float, down: float | None) -> dict[int, str]:
    """By row; none unless all fit, and no gene is marked."""
    rows = np.concatenate([profile.rows for profile in view.shown]).tolist()
    fits = len(rows) <= MAX_NAMED_GENES and (down or np.inf) > line * len(rows) + 3
    return {row: plain(view.label_of(row)) for row in rows} if fits and not view.marked_rows else {}


def draw_block(
    figure: Figure,
    view: ClusterView,
    profile: Profile,
    scale: legends.Scale,
    box: tuple[float, float, float, float],
) -> Axes:
    """A cluster's heatmap, with row i at i + 0.5; known classes on its left, marks on its right."""
    left, top, width, height = box
    axes = layout.add_axes(figure, *box)
    axes.spines[:].set_visible(False)
    axes.set_yticks([])
    rows, columns = len(profile.rows), len(view.conditions)
    if not rows:
        return axes
    cells = averaged_rows(view.measured(profile.rows), max(1, int(height * _CELLS_PER_INCH)))
    cells = averaged_rows(cells.T, int(width * _CELLS_PER_INCH)).T
    colours = scale[0](scale[1](np.ma.masked_invalid(cells)), bytes=True)
    axes.imshow(colours, aspect="auto", interpolation="none", extent=(0, columns, rows, 0))
    axes.set_autoscale_on(False)
    for edge in np.flatnonzero(np.diff(view.by.codes)) + 1 if view.by else ():
        axes.axvline(int(edge), color="white", linewidth=3)
    for place, factor in enumerate(view.classes[::-1], 1):
        stripe = layout.add_axes(figure, left - place * STRIPE, top, 0.8 * STRIPE, height)
        classes = to_rgba_array(legends.colours_of(view, factor))[factor.codes[profile.rows]]
        stripe.imshow(classes[:, None], aspect="auto", interpolation="none")
        stripe.set_axis_off()
    marks = legends.marks_in(view, profile)
    middles = [np.flatnonzero(profile.rows == row)[0] + 0.5 for row in marks]
    layout.name_at_right(axes, middles, list(marks.values()))
    return axes
