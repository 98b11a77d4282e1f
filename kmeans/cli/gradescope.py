"""Pack the checks, with our package, as a Gradescope autograder.

example:
  gene-kmeans gradescope -o autograder.zip --data kit

The zip holds our solution and the seed of the hidden cases, so keep it from students.
"""

from __future__ import annotations

import argparse

from kmeans.cli import console, options, saving
from kmeans.cli.check import add_grading_options
from kmeans.course.grading.gradescope import autograder_zip
from kmeans.course.grading.rubric import load_rubric
from kmeans.course.grading.scoring import rubric_for
from kmeans.course.kit.assignment import load_assignment, with_solved_labs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", dest="out", metavar="FILE", default=".", help="(default: autograder.zip)"
    )
    add_grading_options(parser, "our samples")
    parser.add_argument(
        "--time-limit",
        type=options.whole_number(1),
        metavar="MINUTES",
        help="the autograder's timeout in Gradescope (default: the rubric's, or 10)",
    )


def run(args: argparse.Namespace) -> int:
    rubric = load_rubric(args.rubric, args.seed)
    rubric = rubric._replace(time_limit=args.time_limit or rubric.time_limit)
    with saving.outputs_for(args, args.rubric) as outputs:
        path = saving.file(outputs, args.out, "autograder", ".zip")
        assignment = with_solved_labs(load_assignment(args.data), args.labs)
        outputs.write(path, autograder_zip(assignment, rubric))
    if args.data is None:
        console.say("results will be checked against our samples; for your own tables, see --data")
    console.say_written(outputs.written)
    console.say(
        f"in Gradescope, set the autograder's points to {rubric_for(assignment, rubric).max_score} "
        f"and its timeout to {rubric.time_limit} minutes"
    )
    return 0
