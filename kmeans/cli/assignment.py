"""Cluster genes by their expression, with k-means.

example:
  python -m kmeans human_cancer.pcl 5 euclidean human

prints the genes of each of 5 clusters, saves that listing as human_euclidean_5.txt,
and draws the heatmaps human_euclidean_5_1.jpg to human_euclidean_5_5.jpg.
"""

from __future__ import annotations

import argparse

from kmeans.cli import commands, console, inputs, options, results
from kmeans.engine.runs import Run, RunOptions, best_run
from kmeans.engine.steps import Step
from kmeans.k_means import KMeans

STOPS = {
    "converged": "converged: no gene moved",
    "cycle": "cycle: the clusters returned to an earlier state, and would repeat for ever",
    "tolerance": "tolerance: the centroids have nearly stopped, but genes were still moving",
    "max-iterations": "max-iterations: the limit was reached while genes were still moving",
}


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
    data = inputs.load_input(args)
    data.check_k(args.k)
    settings = options.run_options(args)
    best = best_run(KMeans(data), args.k, args.metric, settings, _trace if args.trace else None)
    clusters = results.listed_rows(data, best.labels, args.k)

    stem = f"{args.name}_{args.metric}_{args.k}"
    with inputs.outputs_for(args) as outputs:
        listing = results.write_listing(outputs, stem, data, clusters)
        results.write_heatmaps(outputs, stem, data, clusters)
        if args.table:
            genes = results.gene_table(data, best.labels, {"distance": best.distances})
            outputs.write(f"{stem}_genes.tsv", genes)
            outputs.write(f"{stem}_centroids.tsv", results.centroid_table(data, best.centroids))
        if args.treeview:
            results.write_treeview(outputs, stem, data, clusters)
    console.show(listing)
    say_outcome(best, settings)
    results.say_sizes(clusters)
    what = "squared distances" if args.metric == "euclidean" else "distances"
    console.say(f"objective: {best.objective:.6g} (sum of {what} to centroids)")
    console.say_written(outputs.written)
    return 0


def say_outcome(best: Run, settings: RunOptions) -> None:
    if settings.restarts > 1:
        found = console.count(best.times_found, "time")
        console.say(f"best of {settings.restarts} restarts, found {found}")
    console.say(f"{console.count(best.iterations, 'round')}, {STOPS[best.stop_reason]}")


def _trace(step: Step) -> None:
    moved = console.count(step.moved, "gene")
    console.say(f"round {step.number}: {moved} moved, objective {step.objective():.6g}")
