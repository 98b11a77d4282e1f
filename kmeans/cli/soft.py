"""Give each gene a share in every cluster, with fuzzy c-means.

example:
  python -m kmeans soft yeast_stress.pcl 7 pearson yeast

writes the shares to yeast_soft_pearson_7_memberships.tsv, and lists each gene
under its strongest cluster in yeast_soft_pearson_7.txt.
"""

from __future__ import annotations

import argparse

from kmeans.analysis.fuzzy import fuzzy_c_means
from kmeans.cli import console, inputs, options, saving
from kmeans.provided.listing import format_listing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    inputs.add_table(parser)
    options.add_k_and_metric(parser)
    options.add_name(parser)
    parser.add_argument(
        "--fuzzifier",
        type=options.non_negative,
        metavar="M",
        help="above 1; larger is softer (default: estimated from the table's shape, at most 2)",
    )
    options.add_seed(parser)


def run(args: argparse.Namespace) -> int:
    stem = f"{saving.stem(args.name, args.file)}_soft_{args.metric}_{args.k}"
    with saving.outputs_for(args) as outputs:
        outputs.check(f"{stem}.txt", f"{stem}_memberships.tsv", f"{stem}_centroids.tsv")
        data = inputs.load_input(args)
        with console.progress("clustering") as progress:
            result = fuzzy_c_means(data, args.k, args.metric, args.fuzzifier, args.seed, progress)
        result.save(stem, heatmaps=False, tables=True, outputs=outputs)
    console.show(format_listing(result.listing))
    for line in result.summary():
        console.say(line)
    console.say_written(outputs.written)
    return 0
