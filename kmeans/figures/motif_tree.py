"""A dendrogram of motifs, with each tip's name and consensus beside it."""

from __future__ import annotations

import os

import numpy as np
from matplotlib.figure import Figure

from kmeans.analysis.motifs.families import MotifTree
from kmeans.figures.dendrogram import draw_tree
from kmeans.figures.style import INK, QUIET_INK, cluster_colour, new_figure, plain, save_figure
from kmeans.formats.outputs import Outputs, PathName
from kmeans.provided.errors import InputError

MAX_LABEL_LENGTH = 110
MAX_INCHES = 200
_TREE_INCHES, _MARGIN_INCHES = 5.0, 0.6
_LETTER_WIDTH = 0.61  # of a monospaced font, over its size


def merges_that_fit(rows_per_inch: float) -> int:
    if not 1 <= rows_per_inch <= 50:
        raise InputError(f"`rows_per_inch` is {rows_per_inch:g}; give from 1 to 50")
    return int(MAX_INCHES * rows_per_inch)


def motif_tree_figure(
    motifs: MotifTree, rows_per_inch: float = 6, last: int | None = None
) -> Figure:
    """The dendrogram, with each family of several motifs in a colour.

    Args:
        motifs: What `group_motifs` returned.
        rows_per_inch: How densely the tips are drawn.
        last: Draw only this many merges, the last.
    """
    tree, families = motifs.linkage, motifs.families
    last_merges = min(last or len(tree), len(tree), merges_that_fit(rows_per_inch))
    tips = last_merges + 1
    rows_height = max(tips / rows_per_inch, 0.8)
    figure = new_figure(_TREE_INCHES, rows_height + 2 * _MARGIN_INCHES, constrained=False)
    axes = figure.add_subplot()
    sizes = np.bincount(families)
    turns = np.cumsum(sizes > 1) - 1  # so that neighbouring families differ in colour
    colours = [cluster_colour(turns[n] % 12) if sizes[n] > 1 else QUIET_INK for n in families]
    under_tips = draw_tree(axes, tree, last_merges, colours)
    axes.collections[0].set_clip_on(False)  # identical motifs join on the very edge

    size = min(9, 0.85 * 72 / rows_per_inch)
    labels = [plain(motifs.label(leaves), MAX_LABEL_LENGTH) for leaves in under_tips]
    axes.set_yticks([])
    beside = axes.get_yaxis_transform()
    for row, label in enumerate(labels):
        style = {"family": "monospace", "size": size}
        axes.text(1.01, row, label, style, color=INK, va="center", transform=beside)
    if motifs.height < tree[:, 2].max():
        axes.axvline(motifs.height, color=QUIET_INK, linewidth=0.7, linestyle=":")
    axes.set_xlabel("Ward distance on Jensen-Shannon divergence")
    axes.tick_params(axis="x", top=tips > 60, labeltop=tips > 60)

    width = _TREE_INCHES + 0.6 + max(map(len, labels)) * _LETTER_WIDTH * size / 72
    height = figure.get_figheight()
    figure.set_figwidth(width)
    axes.set_position(
        (0.3 / width, _MARGIN_INCHES / height, _TREE_INCHES / width, rows_height / height)
    )
    return figure


def save_motif_tree(
    motifs: MotifTree,
    stem: PathName,
    format: str = "png",
    rows_per_inch: float = 6,
    last: int | None = None,
    outputs: Outputs | None = None,
) -> list[str]:
    """Write the files of the `motif-tree` command, and return their names.

    Args:
        motifs: What `group_motifs` returned.
        stem: The start of each file's name.
        format: Of the figure: "png", "svg" or "pdf".
        rows_per_inch, last: As for `motif_tree_figure`.
        outputs: Files that are being written together with these.
    """
    stem, figure = os.fspath(stem), motif_tree_figure(motifs, rows_per_inch, last)
    with outputs or Outputs() as files:
        files.claim(stem, "motif-tree")
        save_figure(files, f"{stem}_motif_tree.{format}", figure)
        for ending, text in motifs.files().items():
            files.write(stem + ending, text)
    return files.written
