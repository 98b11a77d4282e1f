"""Cluster hierarchically, and cut the tree into K clusters.

example:
  python -m kmeans tree yeast_stress.pcl 7 pearson yeast

writes the listing yeast_tree_pearson_7.txt and its heatmaps, a dendrogram beside
its heatmap, and the CDT and GTR files that Java TreeView opens.
"""

from __future__ import annotations

import argparse

from kmeans.analysis.trees.clusters import tree_clusters
from kmeans.analysis.trees.hierarchy import LINKAGES
from kmeans.cli import console, inputs, options, saving
from kmeans.formats.results.clusters import heatmap_notes
from kmeans.provided.listing import format_listing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    inputs.add_table(parser)
    options.add_k_and_metric(parser)
    options.add_name(parser)
    parser.add_argument("--linkage", choices=LINKAGES, default="ward", help="(default: ward)")
    options.add_figure_format(parser)
    parser.add_argument(
        "--seed", type=options.whole_number(0), help="no effect: a tree uses no randomness"
    )


def run(args: argparse.Namespace) -> int:
    from kmeans.figures.dendrogram import dendrogram
    from kmeans.figures.style import save_figure

    stem = f"{saving.stem(args.name, args.file)}_tree_{args.metric}_{args.k}"
    picture = f"{stem}_dendrogram.{args.format}"
    with saving.outputs_for(args) as outputs:
        outputs.check(f"{stem}.txt", f"{stem}.cdt", f"{stem}.gtr", picture)
        data = inputs.load_input(args)
        with console.progress("merging") as progress:
            result = tree_clusters(
                data, args.k, args.metric, linkage=args.linkage, progress=progress
            )
        with console.progress("saving"):
            result.save(stem, treeview=True, outputs=outputs)
            save_figure(outputs, picture, dendrogram(result))
    console.show(format_listing(result.listing))
    for line in [*heatmap_notes(stem, result.listing, data.values.shape[1]), *result.summary()]:
        console.say(line)
    console.say_written(outputs.written)
    return 0
