"""Sequence logos: each position's letters, stacked to the height of its information."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike

from kmeans.figures.style import new_figure, plain

BASE_COLOURS = {"A": "#009E73", "C": "#0072B2", "G": "#E69F00", "T": "#D55E00"}
_LETTER_WIDTH = 0.94
_LEAST_VISIBLE_BITS = 0.005


def draw_logo(axes: Axes, matrix: ArrayLike) -> None:
    """Draw a matrix of positions x ACGT, with position 1 at x = 1 and bits up the side."""
    shares = np.asarray(matrix, np.float64)
    shares = shares / shares.sum(axis=1, keepdims=True)
    bits = 2 + (shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=1)
    paths, colours = [], []
    for position, heights in enumerate(shares * bits[:, None], 1):
        bottom = 0.0
        for height, base in sorted(zip(heights, BASE_COLOURS)):
            if height > _LEAST_VISIBLE_BITS:
                place = Affine2D().scale(_LETTER_WIDTH, height)
                place.translate(position - _LETTER_WIDTH / 2, bottom)
                paths.append(place.transform_path(_glyph(base)))
                colours.append(BASE_COLOURS[base])
            bottom += height
    axes.add_collection(PathCollection(paths, facecolors=colours, linewidths=0), autolim=False)
    axes.set(xlim=(0.5, len(shares) + 0.5), ylim=(0, 2), ylabel="bits", yticks=[0, 1, 2])
    axes.set_xticks(range(1, len(shares) + 1, 1 + len(shares) // 16))
    axes.tick_params(axis="x", length=0)
    axes.spines[["top", "right"]].set_visible(False)


@cache
def _glyph(letter: str) -> Path:
    """The letter's outline, stretched to fill the unit square."""
    outline = TextPath((0, 0), letter, prop=FontProperties(family="DejaVu Sans", weight="bold"))
    box = outline.get_extents()
    fit = Affine2D().translate(-box.x0, -box.y0).scale(1 / box.width, 1 / box.height)
    return fit.transform_path(outline)


def logos_figure(title: str, logos: Sequence[tuple[Sequence[str], ArrayLike, bool]]) -> Figure:
    """Logos one under the other, each with lines of caption, and pale if it is not significant."""
    widest = max(12, *(np.shape(matrix)[0] for _, matrix, _ in logos))
    left, right, top, caption, logo, bottom = 0.6, 0.2, 0.3, 0.5, 1.0, 0.3  # inches
    width, height = left + 0.42 * widest + right, top + (caption + logo + bottom) * len(logos)
    figure = new_figure(width, height, constrained=False)
    figure.text(left / width, 1 - top / height, plain(title), fontsize=12, weight="bold")
    for row, (lines, matrix, is_significant) in enumerate(reversed(logos)):
        floor = bottom + row * (caption + logo + bottom)
        its_width = (width - left - right) * np.shape(matrix)[0] / widest
        axes = figure.add_axes((left / width, floor / height, its_width / width, logo / height))
        draw_logo(axes, matrix)
        axes.collections[0].set_alpha(1 if is_significant else 0.35)
        axes.set_title("\n".join(plain(line, 80) for line in lines), loc="left", fontsize=9, y=1)
    return figure
