"""The projection: genes as points on a plane, with each cluster's centroid."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from kmeans.analysis.summaries.projections import Projection, project
from kmeans.analysis.summaries.scales import MIN_SPAN
from kmeans.engine.rows import random_rows
from kmeans.figures import layout, legends, style
from kmeans.figures.axes import ValueAxis
from kmeans.figures.style import INK, QUIET_INK, RULE
from kmeans.figures.view import ClusterView, Profile, ViewOptions
from kmeans.provided.arrays import Floats, Ints

if TYPE_CHECKING:
    from typing_extensions import Unpack

MAX_POINTS = 50_000
MAX_NAMED_POINTS = 200
_LEGEND_LINE = 0.19
_BADGE = 16  # points across
_NAME_SIZE = 6.5


def projection(
    source: Any,
    labels: Any = None,
    clusters: Iterable[int] | None = None,
    method: str = "pca",
    metric: str | None = None,
    *,
    size: layout.Size = None,
    **options: Unpack[ViewOptions],
) -> Figure:
    """Genes and centroids on a plane, as the metric sees them; two conditions as they are.

    The plane is fitted to all the genes, and those outside `clusters` are drawn pale. Marked genes
    are named, and so are samples.

    Args:
        method: "pca", or "lda" for the view that best separates the clusters.
        metric: By default the clustering's. The other arguments are those of `profiles`.
    """
    view = ClusterView(source, labels, clusters, metric=metric, **options)
    layout.check_panels(len(view.shown), "clusters")
    plane = project(view.result, method)
    return layout.at_size(size, lambda across, down: _draw(view, plane, across, down))


def _draw(view: ClusterView, plane: Projection, across: float | None, down: float | None) -> Figure:
    shown = view.shown if view.is_clustered else []
    captions = [legends.caption_of(view, profile) for profile in shown]
    left, top = plane_axes(plane, plane.points, (5.6, 4.8))[1].room + 0.42, 0.4
    legend = legends.Legend(view, view.classes[:1], (across or 6) - left, as_markers=True)
    below = 0.6 + legend.height
    height = layout.room(down, top + below, min(4.8, 0.6 * (across or 8)), 1.8)
    columns = math.ceil(len(shown) / (height // _LEGEND_LINE))
    column_width = layout.widest(captions) + 0.35
    taken = left + 0.3 + columns * column_width
    width = layout.room(across, taken, 5.6, 2.6)

    figure = style.new_figure(taken + width, top + height + below, constrained=False)
    axes = layout.add_axes(figure, left, top, width, height)
    dress_plane(axes, plane, plane.points)
    rows = random_rows(len(plane.points), MAX_POINTS, seed=0)
    if width > 5:
        count = layout.counted(len(plane.points), view.noun)
        count = f"{len(rows):,} of {count}" if len(rows) < len(plane.points) else count
        layout.add_title(axes, plane.description, count, 0.0)
    else:  # the title may run on above the captions
        layout.add_title(axes, plane.description, "", taken - left - 0.1)
    legend.draw(figure, left, top + height + 0.55)
    for index, (profile, caption) in enumerate(zip(shown, captions)):
        column, row = divmod(index, math.ceil(len(shown) / columns))
        x, y = left + width + 0.25 + column * column_width, top + 0.1 + _LEGEND_LINE * row
        layout.write(figure, x, y, "●", color=legends.colour_of(profile), size=10)
        layout.write(figure, x + 0.17, y, caption)

    _draw_genes(axes, view, plane.points, shown, rows)
    _draw_labels(axes, view, plane.points, shown)
    return figure


def _draw_genes(
    axes: Axes, view: ClusterView, points: Floats, shown: Sequence[Profile], rows: Ints
) -> None:
    """These rows, with a colour for each cluster and a marker for each known class."""
    places = np.full(len(points), -1)  # each gene's cluster, among those shown
    for index, profile in enumerate(shown):
        places[profile.rows] = index
    palette = [*map(legends.colour_of, shown), RULE if shown else QUIET_INK]
    classes = view.classes[0].codes[rows] if view.classes else np.zeros(len(rows), np.intp)
    for code in np.unique(classes).tolist():
        chosen, marker = rows[classes == code], style.level_marker(code) if code >= 0 else "X"
        draw_points(axes, points[chosen], places[chosen], palette, marker, len(rows))


def _draw_labels(axes: Axes, view: ClusterView, points: Floats, shown: Sequence[Profile]) -> None:
    """The centroids' numbers, and the names of the marked genes or of all the samples."""
    filled = [profile for profile in shown if len(profile.rows)]
    centres = np.reshape([points[profile.rows].mean(axis=0) for profile in filled], (-1, 2))
    numbers = [profile.number or 0 for profile in filled]
    badges = draw_centroids(axes, centres, numbers, clear_of=points[view.marked_rows])
    named = view.marked_rows
    if not named and view.noun == "sample" and len(points) <= MAX_NAMED_POINTS:
        named = list(range(len(points)))
    else:
        xs, ys = points[named].T
        axes.scatter(xs, ys, 30, "none", edgecolors=INK, linewidths=0.8, zorder=6)
    _name_points(axes, points, {row: style.plain(view.label_of(row), 24) for row in named}, badges)


def plane_axes(
    plane: Projection, points: Floats, inches: tuple[float, float]
) -> tuple[ValueAxis, ValueAxis]:
    """Axes that hold `points`; where the plane allows, an inch is as much on one as the other."""
    low, high = points.min(axis=0), points.max(axis=0)
    middle, spans = (low + high) / 2, 1.14 * (high - low)
    is_flat = spans <= np.maximum(1e-12 * np.abs(middle), MIN_SPAN)
    spans[is_flat] = np.maximum(np.abs(middle[is_flat]) / 2, spans[~is_flat].max(initial=0) or 1)
    per_inch = spans / inches
    if plane.equal_units and per_inch.max() < 8 * per_inch.min():
        spans = per_inch.max() * np.array(inches)
    x, y = (ValueAxis(at - span / 2, at + span / 2, 7) for at, span in zip(middle, spans))
    return x, y


def dress_plane(axes: Axes, plane: Projection, points: Floats) -> None:
    inches = layout.inches_of(axes)
    x_axis, y_axis = plane_axes(plane, points, inches)
    x_axis.on_x(axes)
    y_axis.on_y(axes, labelled=bool(plane.axis_names[1]))
    x, y = (layout.fitted(name, side + 0.5, 10) for name, side in zip(plane.axis_names, inches))
    axes.set_xlabel(x, size=layout.NORMAL, color=INK)
    axes.set_ylabel(y, size=layout.NORMAL, color=INK)


def draw_points(
    axes: Axes,
    points: Floats,
    labels: Ints,
    palette: Sequence[str],
    marker: str = "o",
    total: int = 0,
) -> None:
    """A dot a gene, in a shuffled order so that no cluster buries another. Label -1 lies below."""
    order = np.random.default_rng(0).permutation(len(points))
    order = order[np.argsort(labels[order] >= 0, kind="stable")]
    area = min(30.0, max(2.5, 400 / np.sqrt(total or len(points))))
    colours = to_rgba_array(list(palette), alpha=0.7)[labels[order]]
    x, y = points[order].T
    axes.scatter(x, y, area, colours, marker=marker, linewidths=0, rasterized=len(points) > 5_000)


def draw_centroids(axes: Axes, centres: Floats, numbers: Sequence[int], clear_of: Floats) -> Floats:
    """A numbered badge for each centroid. Returns their places, in pixels.

    One that would cover another, or a point that it must stay `clear_of`, steps aside on a line.
    """
    to_pixels, badge = axes.transData.transform, _BADGE * axes.figure.dpi / 72
    moved = _apart(to_pixels(centres), to_pixels(clear_of), 1.1 * badge)
    places = axes.transData.inverted().transform(moved)
    colours = [style.cluster_colour(number - 1) for number in numbers]
    axes.scatter(centres[:, 0], centres[:, 1], 7, INK, linewidths=0, zorder=3)
    axes.plot(*np.stack([centres, places]).transpose(2, 0, 1), color=INK, linewidth=0.7, zorder=3)
    xs, ys = places.T
    axes.scatter(xs, ys, _BADGE**2, colours, edgecolors=INK, lw=0.7, zorder=4, clip_on=False)
    axes.scatter(xs, ys, (_BADGE - 4.5) ** 2, "white", lw=0, zorder=4.5, clip_on=False)
    for (x, y), number in zip(places, map(str, numbers)):
        font = {"size": {1: 8, 2: 7}.get(len(number), 5), "weight": "bold", "color": INK}
        axes.text(x, y, number, font, ha="center", va="center_baseline", zorder=5)
    return moved


def _name_points(axes: Axes, points: Floats, names: Mapping[int, str], badges: Floats) -> None:
    """Each name at the nearest free place on a spiral about its point, with a line if it is far."""
    unit, pixels = axes.figure.dpi / 72, axes.transData.transform(points[list(names)])
    taken = [Bbox([at - 3 * unit, at + 3 * unit]) for at in pixels]
    taken += [Bbox([at - _BADGE / 2 * unit, at + _BADGE / 2 * unit]) for at in badges]
    for (row, name), point in zip(names.items(), pixels):
        half = unit * np.array([36 * layout.widest([name], _NAME_SIZE) + 1, 0.6 * _NAME_SIZE])
        for step in range(200):
            ring, turn = divmod(step, 8)
            direction = np.array([math.cos(turn * math.pi / 4), math.sin(turn * math.pi / 4)])
            middle = point + direction.round() * half + direction * unit * (4.5 + 6 * ring)
            box = Bbox([middle - half, middle + half])
            if axes.bbox.count_contains(box.corners()) == 4 and not box.count_overlaps(taken):
                taken.append(box)
                x, y = axes.transData.inverted().transform(middle)
                axes.text(
                    x, y, name, size=_NAME_SIZE, color=INK, ha="center", va="center", zorder=6
                )
                if ring:
                    edge = axes.transData.inverted().transform(np.clip(point, box.min, box.max))
                    axes.plot(*np.transpose([points[row], edge]), color=INK, lw=0.4, zorder=6)
                break


def _apart(places: Floats, fixed: Floats, distance: float) -> Floats:
    """`places`, nudged until they lie `distance` from each other and from the `fixed` ones."""
    turns = 2.4 * np.arange(len(places))  # places that coincide need a direction to part in
    moved: Floats = places + 1e-3 * np.column_stack([np.cos(turns), np.sin(turns)])
    for _ in range(60):
        offsets = moved[:, None] - np.vstack([moved, fixed])
        lengths = np.maximum(np.hypot(*offsets.transpose(2, 0, 1)), 1e-9)
        pushes = offsets * (np.maximum(distance - lengths, 0) / lengths)[..., None]
        moved += 0.4 * pushes.sum(axis=1)
    return moved
