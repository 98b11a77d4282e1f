"""The options that say which samples belong together."""

from __future__ import annotations

import argparse

from kmeans.analysis.preparation.samples import (
    annotate,
    annotation_key,
    default_group,
    design_cautions,
)
from kmeans.cli import console
from kmeans.formats.samples import sample_for
from kmeans.formats.tables.table import Table


def add_arguments(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    group = parser.add_argument_group("the samples")
    group.add_argument(
        "--samples",
        type=lambda path: sample_for(path) or path,
        metavar="SHEET",
        help="a sample sheet, or a CLS file",
    )
    group.add_argument("--group", metavar="COLUMN", help="the annotation that groups the samples")
    group.add_argument("--by", metavar="COLUMN", help="a second factor, such as genotype")
    group.add_argument(
        "--order",
        type=lambda text: [level.strip() for level in text.split(",")],
        default=(),
        metavar="A,B",
        help="the groups' order (default: controls first, then Day2 before Day10)",
    )
    return group


def apply(table: Table, args: argparse.Namespace) -> Table:
    """The table annotated and ordered. `args.group` and `args.by` become its annotations' keys."""
    annotated = annotate(table, args.samples, args.group, args.by, order=args.order)
    for note in annotated.notes[len(table.notes) :]:
        console.say(note)
    if is_unasked := bool(args.samples and not args.group):
        args.group = default_group(annotated, but=[args.by])
    for caution in design_cautions(annotated, args.group, args.by, (), is_unasked):
        console.say(f"warning: {caution}")
    args.group, args.by = (key and annotation_key(annotated, key) for key in (args.group, args.by))
    return annotated
