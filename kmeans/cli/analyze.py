"""Go from raw counts, or any other expression table, to explained clusters.

It sees what the values are, normalises them, keeps the genes that change, clusters them by shape,
finds each cluster's functions, and writes a report, a figure, tables and a methods paragraph.
Each choice is printed, and has an option that overrides it.

example:
  python -m kmeans analyze counts.csv --samples sheet.csv --group time --batch donor -o results
"""

from __future__ import annotations

import argparse
import os
import shlex

from kmeans.cli import console, gene_sets, inputs, options, plot, prepare, sample_sheet, saving

OWN_OPTIONS = ("k", "cluster", "metric", "restarts", "missing", "names", "size")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", required=True, metavar="FOLDER", help="where the results go")
    add("--k", type=prepare.COUNT, help="the number of clusters (default: what the data support)")
    add("--cluster", choices=("genes", "samples"), default="genes", help="(default: genes)")
    sample_sheet.add_arguments(parser)
    add = parser.add_argument_group(
        "preparing the table (default: as suits its values)"
    ).add_argument
    prepare.add_shared_steps(add)
    add("--top", type=prepare.COUNT, metavar="N", help="keep the N genes that change most")
    add = parser.add_argument_group("clustering").add_argument
    add("--metric", type=options.metric_name, help="(default: pearson; or for samples, euclidean)")
    add("--restarts", type=prepare.COUNT, default=20, metavar="R", help="(default: 20)")
    options.add_seed(parser)
    gene_sets.add_options(parser)
    plot.add_view_options(parser)
    plot.add_figure_options(parser)
    inputs.add_table(parser)


def run(args: argparse.Namespace) -> int:
    from kmeans.experiment.folder import analyze

    folder = saving.folder(args.output)
    own = {name: getattr(args, name) for name in OWN_OPTIONS}
    with saving.outputs_for(args, args.samples, args.genes, *gene_sets.paths(args)) as outputs:
        outputs.check(os.path.join(folder, "methods.txt"))
        table = inputs.read_input(args)
        inputs.say_understood(table, len(table.names))
        with console.progress("analyzing"):
            found = analyze(
                table,
                folder,
                outputs=outputs,
                command=f"python -m kmeans analyze {shlex.join(args.typed)}",
                gene_sets=gene_sets.from_options(args),
                **plot.view_options(args) | prepare.steps_given(args) | own,
            )
    prepare.say_steps(table, found.chosen, found.prepared.cautions)
    for note in found.notes:
        console.say(note)
    console.show(console.paragraphs(found.summary()))
    console.say_written(outputs.written)
    return 0
