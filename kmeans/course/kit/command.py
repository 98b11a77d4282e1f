"""The kit's commands.

python -m kmeans check                      see how far you are, and what to do next
python -m kmeans check TODO                 check one TODO alone, and see what it prints
python -m kmeans FILE K METRIC NAME         run your program
python -m kmeans compare EXPECTED ACTUAL    compare two listings, JPGs or folders
"""

from __future__ import annotations

import argparse
import importlib
import io
import os
import sys
import textwrap
import traceback

from kmeans.course.checks.errors import mistake_behind
from kmeans.course.checks.loading import place
from kmeans.course.checks.mistakes import MISTAKES
from kmeans.course.checks.rounds import Interrupted, watching
from kmeans.course.comparison import add_compare_arguments, compare
from kmeans.course.kit.checking import check_kit
from kmeans.course.kit.examples import ROOT
from kmeans.course.kit.progress import report
from kmeans.course.kit.todo import NotStarted
from kmeans.provided.arguments import metric_name
from kmeans.provided.errors import InputError


def run(arguments: list[str]) -> int:
    """Errors in the student's own code keep their tracebacks, which help to find them."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    command = {"check": _check, "compare": _compare}.get(arguments[0] if arguments else "")
    try:
        return command(arguments[1:]) if command else _cluster(arguments)
    except (InputError, NotStarted) as error:
        message = str(error)
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        message = f"{error.filename}: {error.strerror}; check the name, and the folder you are in"
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        message = "the output was closed early, so some files may not have been written"
    except Interrupted as stop:
        message = f"stopped an endless loop. {MISTAKES[stop.args[0]]}"
    except KeyboardInterrupt:
        print("interrupted; `python -m kmeans check` explains an endless loop", file=sys.stderr)
        return 130
    except Exception as error:
        traceback.print_exc()
        print(explained(error), end="", file=sys.stderr)
        return 1
    print(f"error: {message}", file=sys.stderr)
    return 2


def explained(error: Exception) -> str:
    """The student's last line, and what the error means there, if it is a known one."""
    frames = list(traceback.walk_tb(error.__traceback__))
    lines = "\n".join(frame.line or "" for frame in traceback.extract_tb(error.__traceback__)[-3:])
    mistake, where = mistake_behind(f"{type(error).__name__}: {error}", lines), place(frames)
    return f"\nAt {where}\n{textwrap.fill(MISTAKES[mistake], 88)}\n" if mistake and where else ""


def table_path(file: str) -> str:
    """A bare name is also looked for in data/."""
    in_data = ROOT / "data" / file
    return str(in_data) if not os.path.exists(file) and in_data.exists() else file


def _parser(command: str) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(
        f"python -m kmeans {command}".strip(),
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )


def _check(arguments: list[str]) -> int:
    parser = _parser("check")
    parser.add_argument("todo", metavar="TODO", nargs="?", default=".", help="a TODO, or a lab")
    args, others = parser.parse_known_args(arguments)
    if others:
        raise InputError("the kit's check takes one TODO; instructors use `gene-kmeans check`")
    result = check_kit(ROOT, "" if args.todo == "." else args.todo)
    print(report(ROOT, result), end="")
    return 0 if result.all_passed else 1


def _compare(arguments: list[str]) -> int:
    parser = _parser("compare")
    add_compare_arguments(parser)
    args = parser.parse_args(arguments)
    comparison = compare(args.expected, args.actual)
    print(comparison.report(args.json), end="")
    return comparison.status(args.strict)


def _cluster(arguments: list[str]) -> int:
    parser = _parser("")
    parser.add_argument("file", metavar="FILE", help="a table; a bare name is looked for in data/")
    parser.add_argument("k", metavar="K", type=int, help="the number of clusters")
    parser.add_argument("metric", metavar="METRIC", help="euclidean or spearman")
    parser.add_argument("name", metavar="NAME", help="starts the name of each file written")
    parser.add_argument("--init", choices=("first", "random"), default="first", help="the start")
    parser.add_argument("--seed", type=int, metavar="N", help="repeats a random start")
    args = parser.parse_args(arguments or ["--help"])
    path, seed = table_path(args.file), args.seed
    if args.init == "random" and seed is None:
        seed = int.from_bytes(os.urandom(3), "big")
        print(f"--seed {seed} repeats this run", file=sys.stderr)
    metric = metric_name(args.metric)
    program = importlib.import_module("kmeans.main")
    with watching({}):
        program.main(path, args.k, metric, args.name, args.init, seed)
    sys.stdout.flush()
    return 0
