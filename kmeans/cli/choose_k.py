"""Find how many clusters the data support, if any.

example:
  python -m kmeans choose-k yeast_stress.pcl euclidean --k 2-16 -o yeast

prints a score for each K and a verdict: clusters, a continuum, no structure or too little data.
It saves the scores as yeast_choose-k_euclidean.tsv and yeast_choose-k_euclidean.png.
"""

from __future__ import annotations

import argparse
import math

from kmeans.analysis.validation.choice_of_k import KChoice, choose_k
from kmeans.cli import console, inputs, options, saving
from kmeans.formats.ranges import parse_ranges

MAX_K = 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    inputs.add_table(parser)
    parser.add_argument(
        "metric", metavar="METRIC", type=options.metric_name, help=options.METRIC_HELP
    )
    parser.add_argument("--k", default="2-16", help="the K to try: 2-16 (default), or 3,5,8-10")
    options.add_output_name(parser)
    options.add_figure_format(parser)
    options.add_seed(parser)


def run(args: argparse.Namespace) -> int:
    ks = parse_ranges(args.k, "k", MAX_K)
    stem = args.output and f"{saving.stem(args.output, args.file)}_choose-k_{args.metric}"
    with saving.outputs_for(args) as outputs:
        if stem:
            outputs.check(f"{stem}.tsv", f"{stem}.{args.format}")
        data = inputs.load_input(args)
        with console.progress("trying each K") as progress:
            choice = choose_k(data, args.metric, ks, args.seed, progress)
        if stem:
            from kmeans.figures.trust import save_choice

            save_choice(choice, stem, args.format, outputs)
    console.show(f"{_scores(choice)}\n{console.paragraphs([str(choice.verdict), *choice.notes])}")
    console.say_written(outputs.written)
    return 0


def _scores(choice: KChoice) -> str:
    rows = (
        [
            k,
            f"{distance:.4g}",
            f"{objective:.6g}",
            *("" if math.isnan(s) else f"{s:.3f}" for s in rest),
        ]
        for k, distance, objective, *rest in choice.scores
    )
    header = ["K", "mean distance", "objective", "silhouette", "stability", "prediction strength"]
    return console.format_columns(header, rows)
