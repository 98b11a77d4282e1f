"""Find how many clusters the data support, if any.

example:
  python -m kmeans choose-k yeast_stress.pcl euclidean --k 2-16 -o yeast

prints a score for each K and a verdict: clusters, a continuum, no structure or too little data.
It saves the scores as yeast_choose-k_euclidean.tsv and yeast_choose-k_euclidean.png.
With a sample sheet it chooses the genes and K as analyze does, by what holds up in replicates.
"""

from __future__ import annotations

import argparse
import math

from kmeans.analysis.validation.choice_of_k import KChoice, choose_k
from kmeans.analysis.validation.structure import DEFAULT_KS
from kmeans.cli import console, inputs, options, sample_sheet, saving
from kmeans.formats.ranges import parse_ranges

MAX_K = 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    inputs.add_table(parser)
    parser.add_argument(
        "metric", metavar="METRIC", type=options.metric_name, help=options.METRIC_HELP
    )
    parser.add_argument(
        "--k", help="the K to try, such as 3,5,8-10 (default: 2-16; with groups, 2-12)"
    )
    sample_sheet.add_arguments(parser)
    parser.add_argument("--batch", action="append", metavar="COLUMN", help="as for analyze")
    options.add_output_name(parser)
    options.add_figure_format(parser)
    options.add_seed(parser)


def run(args: argparse.Namespace) -> int:
    ks = args.k and parse_ranges(args.k, "k", MAX_K)
    stem = args.output and f"{saving.stem(args.output, args.file)}_choose-k_{args.metric}"
    with saving.outputs_for(args, args.samples) as outputs:
        if stem:
            outputs.check(f"{stem}.tsv", f"{stem}.{args.format}")
        choice = _with_groups(args, ks) if args.samples or args.group else _as_it_is(args, ks)
        if stem:
            from kmeans.figures.trust import save_choice

            save_choice(choice, stem, args.format, outputs)
    console.show(f"{_scores(choice)}\n{console.paragraphs([str(choice.verdict), *choice.notes])}")
    console.say_written(outputs.written)
    return 0


def _as_it_is(args: argparse.Namespace, ks: list[int] | None) -> KChoice:
    data = inputs.load_input(args)
    with console.progress("trying each K") as progress:
        return choose_k(data, args.metric, ks or DEFAULT_KS, args.seed, progress)


def _with_groups(args: argparse.Namespace, ks: list[int] | None) -> KChoice:
    from kmeans.experiment.workflow import KS, choose_k_of_experiment

    table = inputs.read_input(args)
    inputs.say_understood(table, len(table.names))
    design = {
        name: getattr(args, name)
        for name in ("samples", "group", "by", "batch", "order", "missing")
    }
    with console.progress("trying each K"):
        return choose_k_of_experiment(table, args.metric, ks or KS, args.seed, **design)


def _scores(choice: KChoice) -> str:
    rows = [
        [
            k,
            f"{distance:.4g}",
            f"{objective:.6g}",
            *("" if math.isnan(s) else f"{s:.3f}" for s in rest),
        ]
        for k, distance, objective, *rest in choice.scores
    ]
    header = ["K", "mean distance", "objective", "silhouette", "stability", "prediction strength"]
    if choice.held_out:
        header.append("held-out variance")
        rows = [[*row, f"{share:.3f}"] for row, share in zip(rows, choice.held_out.values())]
    return console.format_columns(header, rows)
