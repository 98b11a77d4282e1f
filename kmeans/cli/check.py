"""Score one submission, on the public cases and on hidden ones.

example:
  gene-kmeans check submissions/student1 --json

Each TODO is tried with correct versions of the others, so one bug costs marks once.
Inside a kit, whose own package is also called kmeans, use: gene-kmeans check .
"""

from __future__ import annotations

import argparse
import json

from kmeans.cli import console, options
from kmeans.course.grading.feedback import feedback_text, score_data
from kmeans.course.grading.grade import score_submission
from kmeans.course.grading.gradescope import autograde
from kmeans.course.grading.rubric import load_rubric
from kmeans.provided.errors import InputError


def add_grading_options(parser: argparse.ArgumentParser, tables: str) -> None:
    parser.add_argument(
        "--data", metavar="DIR", help=f"the kit as handed out, or its tables (default: {tables})"
    )
    parser.add_argument(
        "--lab",
        dest="labs",
        action="append",
        default=[],
        metavar="FILE",
        help="the solved file of a lab of your own; may be repeated",
    )
    parser.add_argument("--rubric", metavar="FILE", help="the points, as grade writes them")
    parser.add_argument(
        "--seed",
        type=options.whole_number(0),
        metavar="N",
        help="draws the hidden cases (default: the rubric's, or a new one)",
    )


def add_user_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--user", metavar="NAME", help="as root, run students' code as this user")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("submission", metavar="DIR", help="a student's folder or zip")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print the score as JSON")
    form.add_argument("--gradescope", action="store_true", help="print Gradescope's results.json")
    add_grading_options(parser, "the submission's own, or our samples")
    add_user_option(parser)


def run(args: argparse.Namespace) -> int:
    rubric = load_rubric(args.rubric, args.seed)
    if args.gradescope:
        results = autograde(args.submission, args.data, rubric, args.user, args.labs)
        console.show(json.dumps(results, indent=2) + "\n")
        return 0
    score, rubric = score_submission(args.submission, args.data, rubric, args.user, labs=args.labs)
    work = score.submission
    if not (work.sources or work.labs or work.has_readme or work.notes):
        raise InputError(f"{args.submission} holds no gene.py, cluster.py or k_means.py")
    if args.json:
        console.show(json.dumps(score_data(score, rubric) | {"seed": rubric.seed}, indent=2) + "\n")
    else:
        console.show(feedback_text(", ".join(work.signature.logins) or work.name, score, rubric))
        console.say(f"--seed {rubric.seed} draws these hidden cases again")
    return 0
