"""Where a command's results go: `folder/` and `-` mean the same in every command."""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from kmeans.cli import console
from kmeans.formats.outputs import Outputs, PathName
from kmeans.formats.samples import sample_for
from kmeans.provided.errors import InputError, plural, some


class CommandOutputs(Outputs):
    """The file `-` is standard output, and the user is told of files removed or moved aside."""

    def __exit__(self, failure: object, *details: object) -> None:
        super().__exit__(failure, *details)
        if self.removed:
            files = plural(len(self.removed), "file")
            console.say(f"removed {files} of an earlier run: {some(self.removed)}")
        for note in self.notes:
            console.say(f"warning: {note}")

    @contextmanager
    def open(self, path: PathName) -> Iterator[IO[bytes]]:
        if path != "-":
            with super().open(path) as file:
                yield file
            return
        import tempfile

        with tempfile.SpooledTemporaryFile(1 << 24) as file:
            yield file
            file.seek(0)
            while piece := file.read(1 << 20):
                console.show(piece)


def outputs_for(
    args: argparse.Namespace, *other_inputs: PathName | None, record: bool = True
) -> Outputs:
    """Outputs that spare the command's table, `args.file`, and these other inputs."""
    table = getattr(args, "file", None)
    if not (sample := table and sample_for(table)):
        return CommandOutputs([table, *other_inputs], record=record)
    # The user may not have meant our sample, and the result in the way may be a hand-in.
    reason = (
        f"this run used our sample, because there is no {table} in this folder; "
        "give the path of your own file, or another name for the results"
    )
    return CommandOutputs([sample, *other_inputs], keep_because=reason, record=record)


def stem(name: str, source: str) -> str:
    """How the names of several files start. In `folder/` they are named after the input.

    >>> stem("out/yeast", "stress.pcl.gz"), stem("out/", "data/stress.pcl.gz")
    ('out/yeast', 'out/stress')
    """
    if os.path.basename(folder(name)) not in ("", os.curdir, os.pardir):
        return name
    base = os.path.splitext(os.path.basename(source).removesuffix(".gz"))[0]
    return os.path.join(name, "stdin" if source == "-" else base)


def folder(name: str) -> str:
    """A folder for several files."""
    if name == "-":
        raise InputError("- means standard output, but this writes several files; give a name")
    return name


def file(outputs: Outputs, name: str, source: str, ending: str) -> str:
    """The checked path of a single result: `name`, or in a folder the input's name and `ending`."""
    if name != "-" and (os.path.isdir(name) or not os.path.basename(name)):
        name = stem(os.path.join(name, ""), source) + ending
    outputs.check(name)
    return name
