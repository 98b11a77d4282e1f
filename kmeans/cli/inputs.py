"""How every command names, reads and protects its expression table."""

from __future__ import annotations

import argparse

from kmeans.cli import console
from kmeans.engine.dataset import Dataset, load_dataset
from kmeans.formats.outputs import Outputs
from kmeans.formats.reader import read_table
from kmeans.formats.samples import sample_for
from kmeans.formats.table import Table


def add_table(parser: argparse.ArgumentParser, flag: str | None = None) -> None:
    """FILE, or with `flag` an option such as `--data FILE`; either way it is `args.file`."""
    what = "the expression table: a row a gene, a column a condition"
    if flag:
        parser.add_argument(flag, dest="file", metavar="FILE", help=what)
    else:
        parser.add_argument("file", metavar="FILE", help=what)


def read_input(args: argparse.Namespace) -> Table:
    """The table as it stands in the file."""
    sample = sample_for(args.file)
    if sample:
        console.say(f"no {args.file} in this folder: using our sample, not the course's own file")
    return read_table(sample or args.file)


def load_input(args: argparse.Namespace) -> Dataset:
    """The table's genes, ready to cluster. Says how the file was understood."""
    data = load_dataset(read_input(args))
    genes, conditions = data.values.shape
    shape = f"{console.count(genes, 'gene')} x {console.count(conditions, 'condition')}"
    console.say(f"{args.file}: {shape} ({data.table.format})")
    for note in [*data.table.notes, *data.notes]:
        console.say(note)
    return data


def outputs_for(args: argparse.Namespace, *other_inputs: str | None) -> Outputs:
    """A run on a sample that the user may not have meant must not replace a real result."""
    sample = sample_for(args.file) if args.file else None
    reason = (
        f"this run used our sample, because there is no {args.file} in this folder; "
        "give the path of your own file, or another name for the results"
    )
    return Outputs([sample or args.file, *other_inputs], keep_because=reason if sample else "")
