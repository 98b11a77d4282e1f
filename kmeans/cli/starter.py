"""Write the student kit: a project with TODOs to fill in, a handout, and checks.

example:
  python -m kmeans starter kit --data course_files --give gene-equality --allow scipy

Students need only Python, NumPy, Pillow and pytest. The kit holds no solution.
"""

from __future__ import annotations

import argparse
from typing import Any

from kmeans.cli import console, saving
from kmeans.course.kit.assignment import load_assignment
from kmeans.course.kit.labs import SHIPPED
from kmeans.course.kit.starter import write_kit
from kmeans.provided.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="a new or empty folder for the kit")
    parser.add_argument("--data", metavar="DIR", help="your own tables (default: our samples)")
    parser.add_argument(
        "--run",
        nargs=2,
        action="append",
        metavar=("FILE", "K"),
        help="a table in that folder and its K; may be repeated "
        "(default: each .pcl file, at K = 7 for yeast and otherwise 5)",
    )
    names: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
    parser.add_argument("--give", **names, metavar="TODO", help="leave these TODOs solved, or all")
    parser.add_argument(
        "--no-hints", dest="hints", action="store_false", help="leave out the TODOs' hints"
    )
    parser.add_argument(
        "--allow", **names, metavar="PACKAGE", help="packages allowed besides NumPy and Pillow"
    )
    parser.add_argument(
        "--lab",
        **names,
        metavar="LAB",
        help=f"add labs: {', '.join(SHIPPED)}, or a file of your own",
    )
    parser.add_argument(
        "--only-labs", action="store_true", help="ask for the labs alone, as in a later week"
    )


def run(args: argparse.Namespace) -> int:
    ks = {}
    for file, k in args.run or []:
        if not k.isdecimal() or len(k) > 9 or file in ks:
            raise InputError(f"--run {file} {k}: give each table once, with a whole number for K")
        ks[file] = int(k)
    give, allow = (" ".join(each).replace(",", " ").split() for each in (args.give, args.allow))
    assignment = load_assignment(args.data, ks)
    folder = saving.folder(args.folder)
    warnings = write_kit(folder, assignment, give, args.hints, allow, args.lab, args.only_labs)
    if args.data is None and not args.only_labs:
        console.say("using our samples, not the course's own files; see --data")
    for note in [*assignment.notes, *(f"warning: {warning}" for warning in warnings)]:
        console.say(note)
    if not args.only_labs:
        console.say("runs to hand in: " + ", ".join(each.stem for each in assignment.runs))
    console.say(f"wrote the kit to {args.folder}; students start with its handout.md")
    return 0
