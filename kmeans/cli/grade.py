"""Grade a class, from a course system's download to the files that go back.

example:
  gene-kmeans grade submissions.zip -o graded --data kit --roster roster.csv

writes graded/grades.csv, the marks to upload, feedback, the written answers on one page, a
summary, and rubric.ini. Mark on that page or in grades.csv, and grade again: the whole download,
or a folder with just one student's work. Other students' rows and all typed marks are kept.
"""

from __future__ import annotations

import argparse

from kmeans.cli import console, options, saving
from kmeans.cli.check import add_grading_options, add_user_option
from kmeans.course.grading.grade import grade_class
from kmeans.provided.errors import plural, some


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "submissions",
        metavar="SUBMISSIONS",
        help="from Canvas, Moodle, Blackboard or Classroom 50, or any folder or zip of work",
    )
    parser.add_argument("-o", dest="out", metavar="OUT", required=True, help="a folder for results")
    parser.add_argument(
        "--roster", metavar="FILE", help="as the course system exports it, or a login a line"
    )
    parser.add_argument(
        "--column", metavar="NAME", help="the roster's column for the marks, or a part of its name"
    )
    parser.add_argument(
        "--marks",
        action="append",
        default=[],
        metavar="FILE",
        help="marks that answers.html saved; those in OUT are always read",
    )
    add_grading_options(parser, "those that most submissions carry, or our samples")
    add_user_option(parser)
    parser.add_argument(
        "--jobs",
        type=options.whole_number(1),
        metavar="N",
        help="how many to grade at once (default: the processors, up to 8)",
    )


def run(args: argparse.Namespace) -> int:
    names = ("data", "labs", "roster", "rubric", "seed", "column", "marks", "user", "jobs")
    settings = {name: getattr(args, name) for name in names}
    with console.progress("grading") as advance:
        graded = grade_class(
            args.submissions, saving.folder(args.out), progress=advance, **settings
        )
    flagged = sum(bool(row.flags) for row in graded.rows)
    console.say(f"{plural(len(graded.rows), 'student')}, {flagged} flagged")
    console.say(f"checked against {graded.tables}")
    if graded.column:
        console.say(f"the marks to upload are under {graded.column!r}")
    if graded.changes:
        console.say(f"{plural(len(graded.changes), 'total')} changed: {some(graded.changes, 10)}")
    for warning in graded.warnings:
        console.say(f"warning: {warning}")
    console.say(f"wrote {', '.join(graded.written)} and feedback/ in {args.out}")
    return 0
