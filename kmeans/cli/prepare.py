"""Filter and normalise a table, and write it as a PCL file that loses nothing.

The steps always run in the order listed below, whatever their order on the command line.

example:
  python -m kmeans prepare counts.csv --auto --top 2000 --zscore -o ready.pcl
"""

from __future__ import annotations

import argparse
import inspect
from collections.abc import Callable
from typing import Any

from kmeans.analysis.preparation.kinds import KINDS
from kmeans.analysis.preparation.normalization import METHODS
from kmeans.analysis.preparation.pipeline import prepare
from kmeans.cli import console, inputs, options, sample_sheet, saving
from kmeans.formats.results.treeview import pcl_pieces
from kmeans.formats.results.tsv import format_tsv
from kmeans.formats.tables.table import Table

NUMBER, COUNT = options.non_negative, options.whole_number(1)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", required=True, metavar="OUT.pcl", help="the result; - prints it"
    )
    parser.add_argument("--removed", metavar="FILE", help="save the removed genes, and why, as TSV")
    sample_sheet.add_arguments(parser)
    add = parser.add_argument_group("steps, in their order").add_argument
    add("--auto", action="store_true", help="choose the steps down to --vst to suit the values")
    add_shared_steps(add)
    add("--min-change", type=NUMBER, metavar="X", help="drop complete genes that stay from -X to X")
    add("--drop-low", type=NUMBER, metavar="Z", help="drop genes of unusually low mean or spread")
    add("--top", type=COUNT, metavar="N", help="keep the N most variable genes")
    add("--center", action="store_true", help="subtract each gene's mean")
    add("--zscore", action="store_true", help="also divide by each gene's standard deviation")
    add("--sample", type=COUNT, metavar="N", help="keep N genes at random")
    add("--transpose", action="store_true", help="swap genes and conditions, to cluster samples")
    options.add_seed(parser)
    inputs.add_table(parser, fills=False)


def add_shared_steps(add: Callable[..., object]) -> None:
    """The steps that `analyze` has too."""
    add("--drop-conditions", action="append", default=[], metavar="A,B", help="leave these out")
    add("--values", choices=KINDS, help="what the values are (default: the one kind that fits)")
    add("--combine", metavar="COLUMN", help="add up the lanes of each sample that this names")
    add("--min-depth", type=NUMBER, metavar="X", help="drop samples under X times the median total")
    add("--normalize", choices=METHODS, help="how to make samples comparable")
    add("--floor", type=NUMBER, metavar="X", help="raise lower values to X")
    add("--min-expression", type=NUMBER, metavar="X", help="drop genes that too seldom reach X")
    add("--log2", action="store_true", help="take log2(value + pseudocount)")
    add("--pseudocount", type=NUMBER, metavar="X", help="for --log2 (default: 1 for counts, or 0)")
    add("--vst", action="store_true", help="stabilise the variance of counts, instead of --log2")
    add("--batch", action="append", metavar="COLUMN", help="remove this batch or donor effect")
    add("--genes", metavar="FILE", help="keep these: a list, or a DESeq2, edgeR or limma result")
    add("--fdr", type=NUMBER, metavar="Q", help="keep genes that differ between groups at this FDR")
    add("--interaction", action="store_true", help="test if the response to --group differs --by")
    add("--period", type=NUMBER, metavar="T", help="test for a rhythm this long, such as 24")
    add("--average", action="store_true", help="average each group's replicates")


def steps_given(args: argparse.Namespace) -> dict[str, Any]:
    """The options that are arguments of `prepare`."""
    names = inspect.signature(prepare).parameters
    return {name: value for name, value in vars(args).items() if name in names}


def say_steps(before: Table, after: Table, cautions: list[str]) -> None:
    for line in [*after.notes[len(before.notes) :], *after.preparation[len(before.preparation) :]]:
        if line not in cautions:
            console.say(line)
    for caution in cautions:
        console.say(f"warning: {caution}")


def run(args: argparse.Namespace) -> int:
    with saving.outputs_for(args, args.samples, args.genes) as outputs:
        path = saving.file(outputs, args.output, args.file, "_prepared.pcl")
        if args.removed:
            args.removed = saving.file(outputs, args.removed, args.file, "_removed.tsv")
        table = inputs.read_input(args)
        inputs.say_understood(table, len(table.names))
        prepared = prepare(table, **steps_given(args))
        say_steps(table, prepared.table, prepared.cautions)
        if args.removed:
            outputs.write(
                args.removed, format_tsv(["gene", "removed_by"], prepared.removed.items())
            )
        with outputs.open(path) as file:
            file.writelines(pcl_pieces(prepared.table))
    console.say("result: {} rows x {} conditions".format(*prepared.table.values.shape))
    console.say_written(outputs.written)
    return 0
