"""Find the command, run it, and turn whatever a user can fix into one line and status 2."""

from __future__ import annotations

import argparse
import gc
import importlib
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from functools import partial
from typing import NoReturn

import kmeans
from kmeans.cli import commands, console
from kmeans.engine.class_edits import EditsNotUsedWarning
from kmeans.formats.outputs import STOP_SIGNALS
from kmeans.formats.samples import sample_for
from kmeans.formats.warning import InputWarning
from kmeans.provided.errors import InputError

HELP_WIDTH = 96  # asking the terminal would cost every run an import
ANALYSIS_EXTRA = {
    "jinja2",
    "matplotlib",
    "psutil",
    "python_calamine",
    "scipy",
    "threadpoolctl",
    "xlsxwriter",
}
EXTRAS = dict.fromkeys(ANALYSIS_EXTRA, "analysis") | {"jupytext": "labs", "nbformat": "labs"}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see {self.prog} --help")


def run() -> NoReturn:
    """The program's entry point."""
    for number in STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, lambda number, _: sys.exit(128 + number))  # so that drafts go
    gc.freeze()  # sweeps through every imported object, now and on exit, are a tenth of a short run
    gc.set_threshold(200_000)  # nearly all that a command makes lives until it ends
    with console.progress_when_silent():
        status = main(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def main(arguments: Sequence[str]) -> int:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", InputWarning)  # the summary says the same
            warnings.simplefilter("default", EditsNotUsedWarning)  # which shows it once
            warnings.showwarning = lambda message, *_, **__: console.say(f"warning: {message}")
            return _dispatch(list(arguments))
    except InputError as error:
        message = str(error)
    except OSError as error:
        message = _explain(error)
    except MemoryError:
        message = "out of memory; use fewer genes (see prepare --top) or a larger machine"
    except ModuleNotFoundError as error:
        if (package := (error.name or "").partition(".")[0]) not in EXTRAS:
            raise
        message = (
            f"this needs {package}, from the {EXTRAS[package]} extra; in the project's folder run: "
            f'python -m pip install ".[{EXTRAS[package]}]"'
        )
    except KeyboardInterrupt:
        console.say("interrupted")
        return 130
    console.say("error: " + " ".join(message.splitlines()))
    return 2


def _dispatch(arguments: list[str]) -> int:
    program = (
        "gene-kmeans" if "gene-kmeans" in os.path.basename(sys.argv[0]) else "python -m kmeans"
    )
    name = "assignment"
    if arguments and arguments[0] in commands.COMMANDS:
        name = arguments.pop(0)
        program += f" {name}"
    elif arguments:
        _catch_mistyped_command(arguments[0])
    command = importlib.import_module(f"kmeans.cli.{name.replace('-', '_')}")
    parser = _Parser(
        prog=program,
        description=command.__doc__,
        formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=HELP_WIDTH),
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"kmeans {kmeans.__version__}")
    command.add_arguments(parser)
    parser.set_defaults(typed=arguments)
    console.learn_flags(parser._actions)
    status: int = command.run(parser.parse_intermixed_args(arguments))
    return status


def _catch_mistyped_command(word: str) -> None:
    if word.startswith("-") or "." in word or os.path.lexists(word) or sample_for(word):
        return
    import difflib

    for guess in difflib.get_close_matches(word.lower(), commands.COMMANDS, n=1):
        raise InputError(f"{word!r} is neither a file nor a command; did you mean {guess!r}?")


def _explain(error: OSError) -> str:
    if isinstance(error, FileNotFoundError):
        return f"{error.filename}: no such file; check its name and the folder that you are in"
    if error.filename and os.path.isdir(error.filename):
        return f"{error.filename} is a folder; name a file"
    where = f"{error.filename}: " if error.filename else ""
    return f"{where}{error.strerror or error}; check the place, its permissions and its free space"
