"""Sequence logos: each position's letters, stacked to the height of its information."""

from __future__ import annotations

import os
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

from kmeans.analysis.enrichment.hypergeometric import format_p
from kmeans.analysis.motifs.search import ClusterMotifs, MotifSearch
from kmeans.figures.style import new_figure, plain, save_figure
from kmeans.formats.outputs import Outputs, PathName

BASE_COLOURS = {"A": "#009E73", "C": "#0072B2", "G": "#E69F00", "T": "#D55E00"}
_LETTER_WIDTH = 0.94
_MIN_VISIBLE_BITS = 0.005


def draw_logo(axes: Axes, matrix: ArrayLike) -> None:
    """Draw a matrix of positions x ACGT, with position 1 at x = 1 and bits up the side."""
    shares = np.asarray(matrix, np.float64)
    shares = shares / shares.sum(axis=1, keepdims=True)
    bits = 2 + (shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=1)
    paths, colours = [], []
    for position, heights in enumerate(shares * bits[:, None], 1):
        bottom = 0.0
        for height, base in sorted(zip(heights, BASE_COLOURS)):
            if height > _MIN_VISIBLE_BITS:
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


def logos_figure(cluster: ClusterMotifs) -> Figure:
    """The logos of one of `find_motifs`' `clusters`, pale if not significant."""
    widest = max([12, *(len(motif.matrix) for motif in cluster.motifs)])
    left, right, top, caption, logo, bottom = 0.6, 0.2, 0.3, 0.5, 1.0, 0.3  # inches
    step = caption + logo + bottom
    width, height = left + 0.42 * widest + right, top + step * len(cluster.motifs)
    figure = new_figure(width, height, constrained=False)
    figure.text(left / width, 1 - top / height, plain(cluster.title), fontsize=12, weight="bold")
    for rank, motif in enumerate(cluster.motifs, 1):
        floor, its_width = height - top - rank * step + bottom, 0.42 * len(motif.matrix)
        axes = figure.add_axes((left / width, floor / height, its_width / width, logo / height))
        draw_logo(axes, motif.matrix)
        title = (
            f"{rank}. {motif.consensus} in {motif.sequences} of {len(cluster.genes)} sequences, "
            f"p = {format_p(motif.log_p)}"
        )
        if not motif.significant:
            axes.collections[0].set_alpha(0.35)
            title += " (not significant)"
        if motif.known:
            title += f"\nclosest known: {plain(motif.known)}, similarity {motif.similarity:.2f}"
        axes.set_title(title, loc="left", fontsize=9, y=1)
    return figure


def save_motifs(
    search: MotifSearch, stem: PathName, format: str = "png", outputs: Outputs | None = None
) -> list[str]:
    """Write the files of the `motifs` command, and return their names.

    Args:
        search: What `find_motifs` returned.
        stem: The start of each file's name.
        format: Of the logos: "png", "svg" or "pdf".
        outputs: Files that are being written together with these.
    """
    stem = os.fspath(stem)
    with outputs or Outputs() as files:
        files.claim(stem, "motifs")
        for ending, text in search.files().items():
            files.write(stem + ending, text)
        for cluster in search.clusters:
            if cluster.motifs:
                save_figure(files, f"{stem}_logos_{cluster.number}.{format}", logos_figure(cluster))
    return files.written
