"""The figures and files of choose-k and validate."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from kmeans.analysis.validation.assessment import Validation
from kmeans.analysis.validation.choice_of_k import KChoice
from kmeans.analysis.validation.verdicts import STRONG
from kmeans.figures import style
from kmeans.formats.outputs import Outputs, PathName
from kmeans.provided.arrays import Floats

# Neither is a cluster's colour.
MAIN, OTHER = "#222222", "#A0A0A0"


def save_choice(
    choice: KChoice, stem: PathName, format: str = "png", outputs: Outputs | None = None
) -> None:
    """Write what `choose_k` found as `stem`.tsv and a figure, alone or with other `outputs`."""
    with outputs or Outputs() as files:
        files.claim(stem, "choose-k")
        files.write(f"{stem}.tsv", choice.table())
        style.save_figure(files, f"{stem}.{format}", choice_figure(choice))


def save_validation(
    validation: Validation, stem: PathName, format: str = "png", outputs: Outputs | None = None
) -> None:
    """Write `stem`_silhouette, _stability and _strength, each as a table and a figure."""
    drawings = {"silhouette": silhouette_figure, "stability": stability_figure}
    if validation.strengths:
        drawings["strength"] = strength_figure
    with outputs or Outputs([validation.result.table.source]) as files:
        files.claim(stem, "validate")
        for name, text in validation.tables().items():
            files.write(f"{stem}_{name}.tsv", text)
            if name in drawings:
                style.save_figure(files, f"{stem}_{name}.{format}", drawings[name](validation))


def choice_figure(choice: KChoice) -> Figure:
    figure = _figure(11, 6.5, wspace=0.6, hspace=0.38, top=0.88)
    panels = figure.subplot_mosaic("aabbff;ccddee" if choice.held_out else "aaabbb;ccddee")
    ks, *columns = np.transpose(choice.scores)
    titles = [
        "Elbow: mean distance to the centroid",
        "Elbow: the objective",
        "Mean silhouette",
        "Stability between runs",
        "Prediction strength",
    ]
    if choice.held_out:
        columns.append(np.array(list(choice.held_out.values())))
        titles.append("Held-out variance explained")
    for axes, scores, title in zip(map(panels.__getitem__, sorted(panels)), columns, titles):
        axes.plot(ks, scores, "o-", color=MAIN, markersize=4)
        axes.set(title=title, xlabel="K")
        axes.xaxis.set_major_locator(MaxNLocator(8, integer=True))
        axes.spines[["right", "top"]].set_visible(False)
        if choice.k or choice.is_replicated:
            axes.axvline(choice.useful_k, color=OTHER, linewidth=8, alpha=0.35, zorder=0)
    for name in "de":
        panels[name].set_ylim(0, 1.05)
    panels["e"].axhline(STRONG, color=OTHER, linestyle="--", label=f"threshold, {STRONG}")
    panels["e"].legend(frameon=False)
    title = f"{choice.genes:,} {choice.noun}s, {choice.metric} distance. {choice.verdict.headline}"
    figure.suptitle(title, fontweight="bold")
    return figure


def silhouette_figure(validation: Validation) -> Figure:
    """Clusters, and the genes within each, from best to worst."""
    clusters, widths, result = validation.clusters, validation.silhouettes, validation.result
    figure = style.new_figure(7.5, float(np.clip(2 + 0.35 * len(clusters), 5.5, 40)))
    axes = figure.subplots()
    genes = sum(len(cluster.rows) for cluster in clusters)
    least_room, top, middles = genes / max(22, 2 * len(clusters)), 0.0, []
    for cluster in clusters:
        size = len(cluster.rows)
        middles.append(top + max(size, least_room) / 2)
        edges = np.unique(np.linspace(0, size, 500).astype(np.intp))
        axes.stairs(
            widths[cluster.rows[edges[:-1]]],
            middles[-1] - size / 2 + edges,
            orientation="horizontal",
            fill=True,
            color=style.cluster_colour(result.numbers[cluster.label] - 1),
            linewidth=0.5,
        )
        top += max(size, least_room) + genes / 100
    names = [
        f"{style.plain(f'Cluster {result.numbers[label]} {result.names[label]}'.strip())} "
        f"(n = {len(rows):,}): {mean:.2f}"
        for label, rows, mean in clusters
    ]
    axes.set_yticks(middles, names, fontsize=9)
    mean = validation.mean_silhouette
    axes.axvline(mean, color=MAIN, linestyle="--", linewidth=1, label=f"mean, {mean:.3f}")
    axes.axvline(0, color=MAIN, linewidth=0.6)
    axes.use_sticky_edges = False
    axes.set(ylim=(top, -genes / 100), title="Silhouettes, from best to worst")
    axes.set_xlabel("silhouette (below 0: nearer to another cluster)")
    axes.spines[["left", "right", "top"]].set_visible(False)
    axes.tick_params(left=False)
    axes.legend(frameon=False, loc="lower right")
    return figure


def stability_figure(validation: Validation) -> Figure:
    figure = _figure(6.5, 4)
    axes = figure.subplots()
    pairs, permuted = validation.stability
    _histograms(axes, {"runs from random starts": pairs, "labels permuted": permuted})
    axes.set(title="Stability", xlabel="co-clustering index", ylabel="pairs of runs")
    return figure


def strength_figure(validation: Validation) -> Figure:
    figure = _figure(11, 4, wspace=0.06)
    teaching, weakest = figure.subplots(1, 2, sharey=True)
    strengths = validation.strengths.items()
    _histograms(teaching, {method: strength.cocluster for method, strength in strengths})
    _histograms(weakest, {method: strength.weakest for method, strength in strengths})
    teaching.set(xlabel="co-clustering index of predicted and test labels", ylabel="halvings")
    weakest.set_xlabel("share of pairs kept in the weakest cluster (Tibshirani and Walther)")
    figure.suptitle("Prediction strength")
    return figure


def _figure(width: float, height: float, **spacing: float) -> Figure:
    """With fixed margins: fitting them to the text takes as long as drawing does."""
    figure = style.new_figure(width, height, constrained=False)
    margins = {"left": 0.8 / width, "right": 0.985, "bottom": 0.55 / height, "top": 0.9}
    figure.subplots_adjust(**margins | spacing)
    return figure


def _histograms(axes: Axes, samples: Mapping[str, Floats]) -> None:
    names = [f"{name} (mean {values.mean():.2f})" for name, values in samples.items()]
    axes.hist(
        list(samples.values()), np.linspace(0, 1, 26).tolist(), color=[MAIN, OTHER], label=names
    )
    axes.yaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5]))
    axes.margins(x=0.01, y=0.25)
    axes.spines[["right", "top"]].set_visible(False)
    axes.legend(frameon=False, loc="upper center")
