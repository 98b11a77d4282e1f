"""Judge how far a clustering can be trusted: silhouettes, stability and prediction strength.

example:
  python -m kmeans validate yeast_stress.pcl yeast_euclidean_7.txt -o yeast

prints the verdicts, and saves a table and a figure for each of the three as
yeast_validate_silhouette, yeast_validate_stability and yeast_validate_strength.
"""

from __future__ import annotations

import argparse

import numpy as np

from kmeans.analysis.trees.hierarchy import LINKAGES
from kmeans.analysis.validation.assessment import Validation, validate
from kmeans.cli import console, inputs, options, saving
from kmeans.engine.clustering import Clustering

TOP_GENES = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    inputs.add_table(parser)
    parser.add_argument("listing", metavar="LISTING", help="the clustering of that table")
    parser.add_argument(
        "--metric",
        type=options.metric_name,
        help=f"{options.METRIC_HELP} (default: the one in the listing's file name)",
    )
    parser.add_argument(
        "--linkage", choices=LINKAGES, default="ward", help="of the tree to compare (default: ward)"
    )
    options.add_output_name(parser)
    options.add_figure_format(parser)
    options.add_seed(parser)


def run(args: argparse.Namespace) -> int:
    stem = args.output and f"{saving.stem(args.output, args.file)}_validate"
    with saving.outputs_for(args, args.listing) as outputs:
        if stem:
            outputs.check(f"{stem}_silhouette.tsv", f"{stem}_silhouette.{args.format}")
        result = Clustering.from_listing(args.listing, inputs.load_input(args), args.metric)
        with console.progress("validating") as progress:
            found = validate(result, seed=args.seed, linkage=args.linkage, progress=progress)
        if stem:
            from kmeans.figures.trust import save_validation

            save_validation(found, stem, args.format, outputs)
    console.show(_summary(found))
    console.say_written(outputs.written)
    return 0


def _summary(found: Validation) -> str:
    result, widths, verdicts = found.result, found.silhouettes, found.verdicts
    noun, best = result.table.row_noun, found.clusters[0]
    clusters = console.format_columns(
        ["cluster", f"{noun}s", "mean silhouette", "nearer another"],
        (
            [result.numbers[label], len(rows), f"{mean:.3f}", (widths[rows] < 0).sum()]
            for label, rows, mean in found.clusters
        ),
    )
    top = [result.data.names[gene] for gene in result.data.gene_of_row[best.rows[:TOP_GENES]]]
    fit = [
        f"Mean silhouette {found.mean_silhouette:.6f} ({result.metric}). {verdicts['fit']}",
        f"Top {noun}s of the best, cluster {result.numbers[best.label]}: {', '.join(top)}",
    ]
    strengths = console.format_columns(
        ["prediction strength", "co-clustering", "weakest cluster", f"{noun}s in largest"],
        (
            [method, *map(format, np.mean(scores, axis=1), (".3f", ".3f", ".0%"))]
            for method, scores in found.strengths.items()
        ),
        left="<",
    )
    parts = [
        clusters,
        console.paragraphs(fit),
        console.paragraphs(map(str, [verdicts["structure"], verdicts["stability"]])),
        strengths if found.strengths else "",
        console.paragraphs([str(verdicts["strength"]), *found.notes]),
    ]
    return "\n".join(filter(None, parts))
