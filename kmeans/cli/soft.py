"""Give each gene a share in every cluster, with fuzzy c-means.

example:
  python -m kmeans soft yeast_stress.pcl 7 pearson yeast

writes the shares to yeast_soft_pearson_7_memberships.tsv, and lists each gene
under its strongest cluster in yeast_soft_pearson_7.txt.
"""

from __future__ import annotations

import argparse

from kmeans.analysis.fuzzy import fuzzy_c_means
from kmeans.cli import console, inputs, options, results

CORE = 0.5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    inputs.add_table(parser)
    options.add_k_and_metric(parser)
    options.add_name(parser)
    parser.add_argument(
        "--fuzzifier",
        type=options.non_negative,
        metavar="M",
        help="above 1; larger is softer (default: estimated from the table's shape)",
    )
    options.add_seed(parser)


def run(args: argparse.Namespace) -> int:
    data = inputs.load_input(args)
    data.check_k(args.k)
    with console.progress("rounds") as progress:
        soft = fuzzy_c_means(data.values, args.k, args.metric, args.fuzzifier, args.seed, progress)
    clusters = results.listed_rows(data, soft.labels, args.k)
    columns = {f"membership_{n}": shares for n, shares in enumerate(soft.memberships.T, 1)}

    stem = f"{args.name}_soft_{args.metric}_{args.k}"
    with inputs.outputs_for(args) as outputs:
        listing = results.write_listing(outputs, stem, data, clusters)
        outputs.write(f"{stem}_memberships.tsv", results.gene_table(data, soft.labels, columns))
        outputs.write(f"{stem}_centroids.tsv", results.centroid_table(data, soft.centroids))
    console.show(listing)

    origin = "given" if args.fuzzifier else "estimated from the table's shape"
    ending = "converged" if soft.converged else "stopped at the limit, before converging"
    console.say(f"fuzzifier {soft.fuzzifier:.4g} ({origin}); {soft.iterations} rounds, {ending}")
    strongest = soft.memberships.max(axis=1)
    rows = (
        [
            n,
            len(genes),
            (strongest[genes] > CORE).sum(),
            f"{strongest[genes].mean():.2f}" if genes else "",
        ]
        for n, genes in enumerate(clusters, 1)
    )
    header = ["cluster", "genes", f"share over {CORE}", "mean share"]
    console.say(console.format_columns(header, rows).rstrip())
    core = (strongest > CORE).mean()
    advice = "; the clusters overlap heavily, so try a smaller K or --fuzzifier" * bool(core < 0.25)
    console.say(f"{core:.0%} of the genes belong mainly to one cluster{advice}")
    console.say_written(outputs.written)
    return 0
