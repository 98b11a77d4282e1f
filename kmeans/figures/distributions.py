"""How values are distributed, a panel for each condition: `histograms` and `density`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.patches import StepPatch

from kmeans.analysis.summaries import densities
from kmeans.analysis.summaries.projections import condition_titles
from kmeans.figures import layout, legends
from kmeans.figures.axes import ValueAxis
from kmeans.figures.condition_names import short_names
from kmeans.figures.panels import panel_grid
from kmeans.figures.style import QUIET_INK, RULE
from kmeans.figures.view import ClusterView, ViewOptions
from kmeans.provided.arrays import Floats
from kmeans.provided.errors import InputError, some

if TYPE_CHECKING:
    from typing_extensions import Unpack

_BAR_COLOUR = "#7d8ca1"  # not any cluster's
_MAX_RIDGES = 8_000


def histograms(
    source: Any,
    labels: Any = None,
    clusters: Iterable[int] | None = None,
    conditions: Iterable[str] | None = None,
    *,
    size: layout.Size = None,
    metric: str | None = None,
    **options: Unpack[ViewOptions],
) -> Figure:
    """Each condition's measured values, in the same bins. With `clusters`, only their genes'.

    Args:
        conditions: The names of those to draw. The other arguments are those of `profiles`.
    """
    view = ClusterView(source, labels, clusters, metric=metric, **options)
    columns = _columns(view, conditions)
    values, y_name = view.measured()[:, columns], f"{view.noun.capitalize()}s"
    edges = densities.histogram_edges(values)
    if clusters is not None:
        values = values[np.concatenate([profile.rows for profile in view.shown])]
        y_name += f" in cluster {', '.join(str(profile.number) for profile in view.shown)}"
    counts = np.array([densities.bin_counts(column, edges) for column in values.T])
    y_axis = ValueAxis(0, 1.05 * max(1, int(counts.max())), whole=True)

    def draw(axes: Axes, index: int) -> None:
        # `stairs` would spend most of the time measuring the outline, for limits that are known.
        axes.add_artist(StepPatch(counts[index], edges, color=_BAR_COLOUR, linewidth=0))

    return _panels(view, columns, size, edges, y_axis, y_name, draw)


def density(
    source: Any,
    labels: Any = None,
    clusters: Iterable[int] | None = None,
    conditions: Iterable[str] | None = None,
    *,
    size: layout.Size = None,
    metric: str | None = None,
    **options: Unpack[ViewOptions],
) -> Figure:
    """Each condition's kernel density estimate; given a clustering, a ridge for each cluster.

    Args:
        conditions: The names of those to draw. The other arguments are those of `profiles`.
    """
    view = ClusterView(source, labels, clusters, metric=metric, **options)
    columns = _columns(view, conditions)
    shown, values = view.shown, view.measured()[:, columns]
    grid = densities.density_grid(values)
    if not view.is_clustered:
        curves = np.array([densities.density(column, grid) for column in values.T])

        def draw(axes: Axes, index: int) -> None:
            axes.fill_between(grid, curves[index], color=_BAR_COLOUR, alpha=0.35, linewidth=0)
            axes.plot(grid, curves[index], color=QUIET_INK, linewidth=1.1)

        y_axis = ValueAxis(0, 1.05 * curves.max() or 1)
        return _panels(view, columns, size, grid, y_axis, "Density", draw)

    layout.check_panels(len(shown), "clusters")
    if len(shown) * len(columns) > _MAX_RIDGES:
        raise InputError(
            f"{len(shown)} clusters in {len(columns)} conditions make over {_MAX_RIDGES:,} "
            "curves; choose some with `clusters` or `conditions`"
        )

    def draw_clusters(axes: Axes, index: int) -> None:
        groups = [values[profile.rows, index] for profile in shown]
        draw_ridges(axes, grid, groups, [legends.colour_of(profile) for profile in shown])

    y_axis = ridge_axis([profile.number for profile in shown])
    height = 1.15 * layout.LINE * (len(shown) + 1)
    return _panels(view, columns, size, grid, y_axis, "Density by cluster", draw_clusters, height)


def _columns(view: ClusterView, wanted: Iterable[str] | None) -> list[int]:
    """By the labels that are drawn, or by the table's own headings."""
    if wanted is None:
        return find_conditions(view.conditions, None)
    headings = [view.result.table.conditions[column] for column in view.columns]
    label_of = dict(zip(headings, view.conditions))
    asked = [wanted] if isinstance(wanted, str) else map(str, wanted)
    return find_conditions(view.conditions, [label_of.get(name, name) for name in asked])


def find_conditions(names: Sequence[str], wanted: Iterable[str] | None) -> list[int]:
    """The columns with the `wanted` names, or all of them."""
    columns = list(range(len(names)))
    if wanted is not None:
        asked = [wanted] if isinstance(wanted, str) else list(dict.fromkeys(map(str, wanted)))
        for name in asked or [""]:
            if name not in names:
                raise InputError(f"there is no condition {name!r}; choose from {some(names, 8)}")
        columns = [column for name in asked for column in columns if names[column] == name]
    layout.check_panels(len(columns), "conditions")
    return columns


def _panels(
    view: ClusterView,
    columns: Sequence[int],
    size: layout.Size,
    x: Floats,
    y_axis: ValueAxis,
    y_name: str,
    draw: Callable[[Axes, int], None],
    min_height: float = 0,
) -> Figure:
    count, x_axis = len(columns), ValueAxis(x[0], x[-1])
    usual = (3.4, 2.3) if count < 3 else (2.2, 1.5) if count < 21 else (1.45, 0.9)
    titles = short_names(condition_titles(view.conditions), 24 if count < 21 else 16)

    def draw_titled(axes: Axes, index: int) -> None:
        layout.add_title(axes, titles[columns[index]])
        axes.axvline(0, color=RULE, linewidth=0.7, zorder=0)
        draw(axes, index)

    names, beside = (view.unit, y_name), (0, min_height)
    return panel_grid(
        view, count, size, usual, lambda _: x_axis, y_axis, names, draw_titled, beside
    )


def ridge_axis(numbers: Sequence[int | None]) -> ValueAxis:
    """An axis that numbers the ridges, from the top down."""
    axis = ValueAxis(0.6 - len(numbers), 1.4)
    axis.ticks, axis.labels = [-float(place) for place in range(len(numbers))], [*map(str, numbers)]
    axis.room = layout.widest(axis.labels) + 0.08
    return axis


def draw_ridges(axes: Axes, grid: Floats, groups: Sequence[Floats], colours: Sequence[str]) -> None:
    """A density for each group, one below another. All have one height, so small ones show."""
    x, outlines = np.concatenate([grid[:1], grid, grid[-1:]]), []
    for place, group in enumerate(groups):
        curve = densities.density(group, grid)
        heights = np.concatenate([[0], 1.25 * curve / (curve.max() or 1), [0]])
        outlines.append(np.column_stack([x, heights - place]))
    fills = to_rgba_array(list(colours), alpha=0.6)
    ridges = PolyCollection(outlines, facecolors=fills, edgecolors=colours, linewidths=0.7)
    axes.add_collection(ridges, autolim=False)
