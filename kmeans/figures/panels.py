"""Small multiples: a grid of panels on shared axes."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from kmeans.analysis.summaries.groups import Factor
from kmeans.figures import layout
from kmeans.figures.axes import ConditionAxis, ValueAxis
from kmeans.figures.legends import Legend
from kmeans.figures.style import new_figure
from kmeans.figures.view import ClusterView

_GAP, _TITLE, _NAME = 0.3, 0.36, 0.33
_MIN_WIDTH = 1.3


def panel_grid(
    view: ClusterView,
    count: int,
    size: layout.Size,
    usual: tuple[float, float],
    x_axis_for: Callable[[float], ConditionAxis | ValueAxis],
    y_axis: ValueAxis,
    names: tuple[str, str],
    draw: Callable[[Axes, int], None],
    beside: tuple[float, float] = (0, 0),
    legend_of: Sequence[Factor | None] = (),
) -> Figure:
    """`count` panels of the `usual` inches, or as `size` allows, each filled by `draw`.

    `names` are those of the x and y axes. `beside` is the width that each panel's labels need on
    its right, and the height that they need.
    """

    def draw_grid(across: float | None, down: float | None) -> Figure:
        left, gap = y_axis.room + _NAME, _GAP + beside[0]
        aspect = across / down if across and down else 1.6
        ideal = math.ceil(math.sqrt(count * aspect * (usual[1] + _TITLE) / (usual[0] + gap)))
        columns = min(range(min(count, ideal), count + 1), key=lambda n: n + 3 * (-count % n) / n)
        if across:
            columns = max(1, min(columns, int((across - left) / (_MIN_WIDTH + 0.2 + gap))))
        rows = math.ceil(count / columns)
        taken = left + columns * gap
        width = layout.room(across, taken, columns * usual[0], columns * _MIN_WIDTH) / columns
        x_axis, legend = x_axis_for(width), Legend(view, legend_of, columns * (width + gap))
        below = x_axis.height + _NAME + legend.height
        tall, least = rows * usual[1] * min(1, width / usual[0] + 0.2), rows * max(0.6, beside[1])
        height = layout.room(down, rows * _TITLE + below, tall, least) / rows

        across, grid = taken + columns * width, rows * (height + _TITLE)
        figure = new_figure(across, grid + below, constrained=False)
        for index in range(count):
            row, column = divmod(index, columns)
            corner = left + column * (width + gap), _TITLE + row * (height + _TITLE)
            axes = layout.add_axes(figure, *corner, width, height)
            # Above a gap in the last row, tick labels hang into that gap.
            x_axis.on_x(axes, labelled=index + columns >= count)
            y_axis.on_y(axes, labelled=column == 0)
            draw(axes, index)
        x, y = (
            layout.fitted(name, side, layout.NORMAL) for name, side in zip(names, (across, grid))
        )
        style = {"size": layout.NORMAL, "ha": "center"}
        layout.write(figure, (left + across - gap) / 2, grid + x_axis.height + 0.14, x, **style)
        layout.write(figure, 0.17, (grid + _TITLE) / 2, y, rotation=90, **style)
        legend.draw(figure, left, grid + x_axis.height + _NAME - 0.03)
        return figure

    return layout.at_size(size, draw_grid)
