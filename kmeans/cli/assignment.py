"""Cluster genes by their expression, with k-means.

example:
  python -m kmeans human_cancer.pcl 5 euclidean human

prints the genes of each of 5 clusters, saves that listing as human_euclidean_5.txt,
and draws the heatmaps human_euclidean_5_1.jpg to human_euclidean_5_5.jpg.
"""

from __future__ import annotations

import argparse

from kmeans.cli import commands, console, inputs, options, saving
from kmeans.engine.class_edits import edited_files
from kmeans.engine.find import run_assignment
from kmeans.engine.runs import Round
from kmeans.formats.results.clusters import heatmap_notes
from kmeans.provided.errors import plural
from kmeans.provided.listing import format_listing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE K METRIC NAME [options]\n       %(prog)s COMMAND --help"
    parser.description = f"{__doc__}\n{commands.overview()}"
    inputs.add_table(parser)
    options.add_k_and_metric(parser)
    options.add_name(parser)
    parser.add_argument(
        "--trace", action="store_true", help="print each round's moved genes and objective"
    )
    parser.add_argument(
        "--table", action="store_true", help="also write each gene's cluster, and centroids, as TSV"
    )
    parser.add_argument(
        "--treeview", action="store_true", help="also write CDT and KGG files for Java TreeView"
    )
    options.add_run_options(parser)


def run(args: argparse.Namespace) -> int:
    stem = f"{saving.stem(args.name, args.file)}_{args.metric}_{args.k}"
    is_plain = not (args.table or args.treeview)  # scripts expect Java's files and no others
    with saving.outputs_for(args, record=not is_plain) as outputs:
        outputs.check(f"{stem}.txt")
        data = inputs.load_input(args)
        data.check_k(args.k)
        if edited := ", ".join(edited_files()):
            console.say(
                f"you have edited {edited}, so the course's runs use the classes at any size"
            )
        settings, watch = options.run_options(args)._asdict(), _trace if args.trace else None
        with console.progress("clustering") as progress:
            result = run_assignment(
                data, args.k, args.metric, watch=watch, progress=progress, **settings
            )
        result.save(stem, tables=args.table, treeview=args.treeview, outputs=outputs)
    listing = result.listing
    console.show(format_listing(listing))
    for line in [*heatmap_notes(stem, listing, data.values.shape[1]), *result.summary()]:
        console.say(line)
    console.say_written(outputs.written)
    return 0


def _trace(latest: Round) -> None:
    moved = plural(latest.moved, "gene")
    console.say(f"round {latest.number}: {moved} moved, objective {latest.objective():.6g}")
