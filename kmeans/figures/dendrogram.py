"""Dendrograms, drawn without recursion, alone or beside a heatmap."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from kmeans.analysis.trees.clusters import TreeClustering
from kmeans.analysis.trees.hierarchy import leaf_order, spans
from kmeans.figures import style
from kmeans.provided.arrays import Floats, Ints, averaged_rows
from kmeans.provided.errors import InputError, plural

TRUNK_COLOUR = "#444444"
MAX_NAMED_GENES = 100
MAX_MERGES = 150
MAX_HEATMAP_ROWS = 1200
MAX_NAMED_CONDITIONS = 75
MAX_NUMBERED_CLUSTERS = 40


def _shared_colour(leaves: Sequence[int], colour_of_leaf: Sequence[str] | None) -> str:
    colours = set() if colour_of_leaf is None else {colour_of_leaf[leaf] for leaf in leaves}
    return colours.pop() if len(colours) == 1 else TRUNK_COLOUR


def draw_tree(
    axes: Axes,
    tree: Floats,
    last_merges: int | None = None,
    colour_of_leaf: Sequence[str] | None = None,
    to_scale: bool = False,
) -> list[list[int]]:
    """Draw the tree with its root on the left, and return the leaves under each tip.

    Tip i is at y = i, from the top; with `to_scale` each tip has the room of its leaves instead.
    A branch takes its leaves' colour if they all agree.
    """
    genes = len(tree) + 1
    first = 0 if last_merges is None else max(0, len(tree) - last_merges)
    (starts, sizes), order = spans(tree), leaf_order(tree).tolist()
    merges = tree[first:, :2].astype(np.intp).tolist()
    tips = [node for merge in merges for node in merge if node < genes + first]
    tips = sorted(tips or [2 * genes - 2], key=starts.__getitem__)
    leaves = [order[starts[tip] : starts[tip] + sizes[tip]] for tip in tips]

    place, colour, height = {}, {}, dict.fromkeys(tips, 0.0)
    for number, (tip, rows) in enumerate(zip(tips, leaves)):
        place[tip] = starts[tip] + (sizes[tip] - 1) / 2 if to_scale else number
        colour[tip] = _shared_colour(rows, colour_of_leaf)
    lines, line_colours = [], []
    for node, (left, right) in enumerate(merges, genes + first):
        place[node], height[node] = (place[left] + place[right]) / 2, tree[node - genes, 2]
        colour[node] = colour[left] if colour[left] == colour[right] else TRUNK_COLOUR
        lines.append([(height[node], place[left]), (height[node], place[right])])
        lines += [[(height[n], place[n]), (height[node], place[n])] for n in (left, right)]
        line_colours += [colour[node], colour[left], colour[right]]

    width = 1.2 if len(tips) <= 60 else 0.7
    axes.add_collection(LineCollection(lines, colors=line_colours, lw=width, capstyle="projecting"))
    axes.set_xlim(1.03 * (max(height.values()) or 1), 0)
    axes.set_ylim((genes if to_scale else len(tips)) - 0.5, -0.5)
    axes.set_yticks([])
    axes.spines[["left", "right", "top"]].set_visible(False)
    return leaves


def dendrogram(result: TreeClustering) -> Figure:
    """The tree, a strip of numbered clusters, and the heatmap: of z-scores under shape metrics.

    Args:
        result: From `analysis.tree_clusters`.
    """
    if not isinstance(result, TreeClustering):
        raise InputError("a dendrogram needs a tree: give the result of tree_clusters")
    genes, conditions = result.data.values.shape
    order = leaf_order(result.tree)
    heat_width = float(np.clip(0.13 * conditions, 3, 9))
    heat_height = max(1.5, 0.15 * genes) if genes <= MAX_NAMED_GENES else 7.5
    figure = style.new_figure(heat_width + 5, heat_height + 2.5)
    branches, strip, heat = figure.subplots(1, 3, width_ratios=[2.6, 0.3, heat_width])

    colours = [style.cluster_colour(number - 1) for number in result.numbers]
    shown = max(MAX_MERGES, result.k - 1)
    leaf_colours = [colours[label] for label in result.gene_labels.tolist()]
    draw_tree(branches, result.tree, shown, leaf_colours, to_scale=True)
    truncated = f"\n(last {shown} of {genes - 1:,} merges)" if genes - 1 > shown else ""
    branches.set_xlabel("distance" + truncated)
    _draw_strip(strip, result.gene_labels[order], result.numbers, colours)
    _draw_heatmap(heat, result, order)
    method = f"{result.parameters['linkage']} linkage, {result.metric}"
    figure.suptitle(f"{plural(genes, result.table.row_noun)}: {method}, K = {result.k}")
    return figure


def _draw_heatmap(axes: Axes, result: TreeClustering, order: Ints) -> None:
    data, table, of_shapes = result.data, result.table, result.points.metric.standardizes
    genes, conditions = data.values.shape
    values = result.points.profiles
    values = values if data.missing is None else np.where(data.missing, np.nan, values)
    image = axes.imshow(
        averaged_rows(values[order], MAX_HEATMAP_ROWS),
        *style.heat_scale(values),
        aspect="auto",
        interpolation="nearest",
        extent=(-0.5, conditions - 0.5, genes - 0.5, -0.5),
    )
    ticks = range(0, conditions, -(-conditions // MAX_NAMED_CONDITIONS))
    headings = [style.plain(table.conditions[tick], 24) for tick in ticks]
    axes.set_xticks(ticks, headings, rotation=90, fontsize=7)
    names = [
        (table.descriptions and table.descriptions[data.table_rows[row]]) or data.names[row]
        for row in (order.tolist() if genes <= MAX_NAMED_GENES else [])
    ]
    axes.yaxis.tick_right()
    axes.set_yticks(range(len(names)), [style.plain(name, 24) for name in names], fontsize=7)
    label = "z-score" if of_shapes else "expression"
    axes.figure.colorbar(image, ax=axes, shrink=0.4, aspect=15, label=label, extend="both")


def _draw_strip(axes: Axes, labels: Ints, numbers: Sequence[int], colours: list[str]) -> None:
    """A bar for each run of `labels`. Crowded numbers move apart, and only the largest show."""
    genes, tops = len(labels), np.flatnonzero(np.diff(labels, prepend=-1))
    sizes, clusters = np.diff(tops, append=genes), labels[tops]
    axes.bar(0, sizes, 1, tops, color=[colours[label] for label in clusters])
    numbered = np.sort(np.argsort(-sizes, kind="stable")[:MAX_NUMBERED_CLUSTERS])
    room = genes / (1.1 * MAX_NUMBERED_CLUSTERS) * np.arange(len(numbered))
    places = np.maximum.accumulate((tops + sizes / 2)[numbered] - room) + room
    for label, place in zip(clusters[numbered], np.minimum(places, genes - room[::-1])):
        box = {"facecolor": "white", "edgecolor": colours[label], "boxstyle": "round,pad=0.15"}
        axes.text(0, place, str(numbers[label]), ha="center", va="center", fontsize=7, bbox=box)
    axes.set(xlim=(-0.5, 0.5), ylim=(genes, 0))
    axes.axis("off")
