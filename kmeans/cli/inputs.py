"""How every command names and reads its expression table."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from dataclasses import replace

from kmeans.cli import console
from kmeans.engine.dataset import MISSING_RULES, Dataset, load_dataset
from kmeans.formats.sample_sheets import load_sheet
from kmeans.formats.samples import sample_for
from kmeans.formats.tables.reader import read_table
from kmeans.formats.tables.table import Table
from kmeans.provided.errors import plural

COURSE_NAMES = ("human_cancer.pcl", "yeast_stress.pcl")


def add_table(parser: argparse.ArgumentParser, flag: str | None = None, fills: bool = True) -> None:
    """FILE, or with `flag` an option such as `--data FILE`; either way it is `args.file`."""
    what = "the expression table, a row a gene; - reads standard input"
    if flag:
        parser.add_argument(flag, dest="file", metavar="FILE", help=what)
    else:
        parser.add_argument("file", metavar="FILE", help=what)
    group = parser.add_argument_group("reading the table (usually not needed)")
    group.add_argument(
        "--header", action=argparse.BooleanOptionalAction, help="whether the first row is a header"
    )
    names = group.add_mutually_exclusive_group()
    names.add_argument("--id-column", metavar="COLUMN", help="the names' heading, or number from 1")
    names.add_argument("--no-ids", action="store_true", help="no column names the genes")
    group.add_argument(
        "--columns", metavar="LIST", help="the samples: headings, patterns (*_TPM) or ranges (3-8)"
    )
    group.add_argument("--decimal", choices=("point", "comma"), help="the decimal mark")
    group.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    group.add_argument("--encoding", metavar="NAME", help="if not UTF-8 or UTF-16, such as cp1252")
    group.add_argument("--symbols", metavar="FILE", help="a table of the genes' ids and symbols")
    if fills:
        group.add_argument(
            "--missing",
            choices=MISSING_RULES,
            default="fill",
            help="fill missing cells from similar genes (default), drop their genes, or stop",
        )


def read_input(args: argparse.Namespace) -> Table:
    """The table as it stands in the file."""
    sample = sample_for(args.file)
    if sample:
        unlike = ", not the course's own file" if args.file in COURSE_NAMES else ""
        console.say(f"no {args.file} in this folder: using our sample{unlike}")
    if getattr(args, "samples", None):
        args.samples = load_sheet(args.samples)
    table = read_table(
        sample or args.file,
        header=args.header,
        id_column=args.id_column,
        ids=not args.no_ids,
        columns=args.columns,
        decimal=args.decimal,
        sheet=args.sheet,
        encoding=args.encoding,
        samples=getattr(args, "samples", None),
    )
    if args.symbols:
        from kmeans.analysis.preparation.symbols import with_symbols

        table = with_symbols(table, args.symbols)
    return replace(table, source=args.file) if sample else table


def load_input(
    args: argparse.Namespace, arrange: Callable[[Table], Table] = lambda table: table
) -> Dataset:
    """The table's genes, ready to cluster once `arrange` has had it. Says how it was read."""
    table = read_input(args)
    data = load_dataset(arrange(table), args.missing, getattr(args, "metric", None))
    say_understood(replace(data.table, notes=table.notes), len(data) + len(data.unclustered))
    for note in data.notes:
        console.say(note)
    if not data.table.largest <= 100:  # the course's log ratios need no advice, nor its import
        from kmeans.analysis.preparation.kinds import advice

        if hint := advice(data.table):
            console.say(hint)
    return data


def say_understood(table: Table, genes: int) -> None:
    conditions = plural(len(table.conditions), "condition" if table.row_noun == "gene" else "gene")
    console.say(f"{table.source}: {plural(genes, table.row_noun)} x {conditions} ({table.format})")
    for note in table.notes:
        console.say(note)
