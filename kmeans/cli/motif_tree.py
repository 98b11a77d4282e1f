"""Group motifs into families, by Ward's linkage on their Jensen-Shannon divergence.

    python -m kmeans motif-tree kinases.csv -o kinases --counts sites.csv
    python -m kmeans motif-tree yeast.meme -o yeast --last 30

It writes NAME_motif_tree.png, NAME_motif_families.tsv and NAME_motif_merges.tsv.
"""

from __future__ import annotations

import argparse

from kmeans.analysis.motifs.families import FAMILY_HEIGHT, LABEL_THRESHOLD, group_motifs
from kmeans.cli import console, options, saving


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("motifs", metavar="MOTIFS", help="MEME, JASPAR, or a table with headings such as -5P, 0pT")
    add("-o", "--output", metavar="NAME", required=True, help="starts each file's name")
    add("--counts", metavar="FILE", help="a name and a count a line, for labels")
    add(
        "--label-threshold",
        type=options.non_negative,
        default=LABEL_THRESHOLD,
        metavar="P",
        help="a label shows the letters likelier than this (default: %(default)s)",
    )
    add(
        "--colour-threshold",
        "--color-threshold",
        type=options.non_negative,
        metavar="H",
        help="motifs joined at or below this height are one family, in one colour "
        f"(default: {FAMILY_HEIGHT} of the tree's height)",
    )
    add(
        "--rows-per-inch",
        type=options.non_negative,
        default=6,
        metavar="R",
        help="how densely the tips are drawn, from 1 to 50 (default: 6)",
    )
    add("--last", type=options.whole_number(1), metavar="P", help="draw only the last P merges")
    options.add_figure_format(parser)


def run(args: argparse.Namespace) -> int:
    from kmeans.figures.motif_tree import merges_that_fit, save_motif_tree

    stem, room = saving.stem(args.output, args.motifs), merges_that_fit(args.rows_per_inch)
    with saving.outputs_for(args, args.motifs, args.counts) as outputs:
        outputs.check(f"{stem}_motif_tree.{args.format}", f"{stem}_motif_families.tsv")
        with console.progress("comparing motifs") as advance:
            tree = group_motifs(
                args.motifs,
                counts=args.counts,
                colour_threshold=args.colour_threshold,
                label_threshold=args.label_threshold,
                progress=advance,
            )
        console.say("\n".join(tree.notes))
        if min(args.last or len(tree.linkage), len(tree.linkage)) > room:
            console.say(
                f"note: the figure has room for the last {room} merges; see --rows-per-inch"
            )
        with console.progress("drawing"):
            save_motif_tree(tree, stem, args.format, args.rows_per_inch, args.last, outputs)
    console.show(console.format_columns(["family", "motif"], [row[1:] for row in tree.rows], "><"))
    console.say_written(outputs.written)
    return 0
