"""Expression against condition, a panel for each cluster: `profiles` and `lines`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from kmeans.engine.rows import evenly
from kmeans.figures import layout, legends
from kmeans.figures.axes import ConditionAxis, ValueAxis
from kmeans.figures.condition_names import condition_positions
from kmeans.figures.panels import panel_grid
from kmeans.figures.style import INK, RULE, level_marker
from kmeans.figures.view import ClusterView, Profile, ViewOptions
from kmeans.provided.arrays import Floats, Ints
from kmeans.provided.errors import InputError

if TYPE_CHECKING:
    from typing_extensions import Unpack

_MAX_DOTTED = 12  # conditions that each get a dot on the mean


def profiles(
    source: Any,
    labels: Any = None,
    clusters: Iterable[int] | None = None,
    *,
    size: layout.Size = None,
    metric: str | None = None,
    **options: Unpack[ViewOptions],
) -> Figure:
    """Each cluster's mean, with a band of one standard deviation, on one shared scale.

    Args:
        source: A Clustering or a KMeans; or any table, with or without `labels`.
        labels: For a table, a cluster for each row.
        clusters: The numbers of the clusters to draw, in order.
        size: The figure's width in inches, or its width and height.
        metric: Replaces the clustering's own.
        group: A sample annotation. Profiles average its replicates, and heatmaps sort by it.
        by: A second one. Profiles get a line for each of its levels.
        bars: In heatmaps, the annotations that get a bar; by default a few that group the samples.
        mark: Ids or symbols of genes to point out.
        shapes: Whether to draw each gene's z-scores; by default under all metrics but "euclidean".
        unit: What to call the values on axes and colour keys.
    """
    return _panels(ClusterView(source, labels, clusters, metric=metric, **options), size, genes=0)


def lines(
    source: Any,
    labels: Any = None,
    clusters: Iterable[int] | None = None,
    genes: int = 100,
    *,
    size: layout.Size = None,
    metric: str | None = None,
    **options: Unpack[ViewOptions],
) -> Figure:
    """Single genes, strong and weak alike, beneath each cluster's mean.

    Args:
        genes: How many to draw of each cluster. The other arguments are those of `profiles`.
    """
    if genes < 1:
        raise InputError(f"`genes` is {genes}; ask for 1 or more")
    return _panels(ClusterView(source, labels, clusters, metric=metric, **options), size, genes)


def _panels(view: ClusterView, size: layout.Size, genes: int) -> Figure:
    count, x = len(view.shown), condition_positions(view.points)
    layout.check_panels(count, "clusters")

    def draw(axes: Axes, index: int) -> None:
        profile = view.shown[index]
        rows, aside = evenly(profile.rows, genes), legends.size_of(view, profile)
        if 0 < len(rows) < len(profile.rows):
            aside = f"{len(rows):,} of {aside}"
        layout.add_title(axes, legends.title_of(view, profile), aside)
        draw_zero(axes)
        if genes:
            draw_genes(axes, x, view, rows, line_colours(view, profile), strength=2.2)
        draw_profile(axes, x, view, profile, band=0 if genes else 0.25)
        marks = legends.marks_in(view, profile)
        ends = [curve[~np.isnan(curve)][-1] for curve in view.curves[list(marks)]]
        layout.name_at_right(axes, ends, list(marks.values()))

    return panel_grid(
        view,
        count,
        size,
        usual=(5.4, 3.0) if count == 1 else (3.0, 1.7) if count < 13 else (2.3, 1.2),
        x_axis_for=lambda width: ConditionAxis(view.points, width, marked=view.marked_columns),
        y_axis=profile_axis(*view.shared_range(0.0002 if genes else 0.1), max_ticks=5),
        names=(points_name(view), view.unit if genes else f"{view.unit}, mean ± SD"),
        draw=draw,
        beside=legends.room_for_marks(view),
        legend_of=[view.by],
    )


def points_name(view: ClusterView) -> str:
    return view.group.name if view.group else view.column_noun


def profile_axis(low: float, high: float, max_ticks: int) -> ValueAxis:
    room = 0.04 * (high - low)
    return ValueAxis(low - room, high + room, max_ticks)


def line_colours(view: ClusterView, profile: Profile) -> list[str]:
    return legends.colours_of(view, view.by)[:-1] if view.by else [legends.colour_of(profile)]


def as_line(x: Floats, values: Floats) -> tuple[Floats, Floats]:
    """Without the points that no sample has. A single point becomes a short level line."""
    present = ~np.isnan(np.atleast_2d(values)).all(axis=0)
    x, values = x[present], values[..., present]
    return (x, values) if len(x) != 1 else (x + np.array([-0.3, 0.3]), values.repeat(2, axis=-1))


def draw_zero(axes: Axes) -> None:
    axes.axhline(0, color=RULE, linewidth=0.7, zorder=0)


def draw_genes(
    axes: Axes, x: Floats, view: ClusterView, rows: Ints, colours: list[str], strength: float
) -> None:
    """A line for each gene and level: the more there are, the fainter."""
    alpha = min(0.7, strength / np.sqrt(max(1, len(rows) * len(colours))))
    for level, colour in enumerate(colours):
        segments = np.stack(np.broadcast_arrays(*as_line(x, view.curves[rows, level])), axis=-1)
        faint = LineCollection(list(segments), colors=colour, alpha=alpha, linewidths=0.6, zorder=1)
        axes.add_collection(faint, autolim=False)


def draw_profile(axes: Axes, x: Floats, view: ClusterView, profile: Profile, band: float) -> None:
    """The mean for each level, on a `band` of this opacity; and the marked genes, dashed."""
    colours = line_colours(view, profile)
    for level, colour in enumerate(colours):
        if band:
            xs, (mean, spread) = as_line(x, np.array([profile.mean, profile.deviation])[:, level])
            alpha = band / len(colours) ** 0.8
            axes.fill_between(xs, mean - spread, mean + spread, color=colour, alpha=alpha, lw=0)
        for row in legends.marks_in(view, profile):
            line = as_line(x, view.curves[row, level])
            axes.plot(*line, color=colour if view.by else INK, lw=0.8, dashes=(3, 1.5), zorder=3)
        ink = colour if band or view.by else INK
        draw_mean(axes, x, profile.mean[level], ink, 1.7, level_marker(level))


def draw_mean(
    axes: Axes, x: Floats, mean: Floats, colour: str, width: float, marker: str = "o"
) -> None:
    marker = marker if 1 < len(x) <= _MAX_DOTTED else ""
    width *= 0.5 if len(x) > 100 else 1
    axes.plot(*as_line(x, mean), color=colour, lw=width, marker=marker, markersize=2 * width)
