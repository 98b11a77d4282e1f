"""The process in which a student's code runs: a line of JSON in, a line of JSON out.

It is told no expected result, and gives no verdict.
"""

from __future__ import annotations

import builtins
import io
import json
import os
import site
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from time import sleep
from typing import Any, NoReturn

from kmeans.course.checks.loading import PACKAGE, is_students, load
from kmeans.course.checks.probes import PROBES
from kmeans.course.checks.rounds import Interrupted
from kmeans.course.checks.tasks import FILES, Json
from kmeans.course.kit.todo import NotStarted

MOST_MEMORY = 512 << 20
MOST_FILE_BYTES = 64 << 20
KEPT_OUTPUT = 2 << 20
OUTPUT_A_SECOND = 10 << 20  # for each second of CPU time allowed
TICK, MOST_IDLE_TICKS = 0.05, 200


class Output(io.TextIOBase):
    """Stands in for the screen: keeps the end of what is printed, and stops a flood."""

    encoding = "utf-8"

    def __init__(self, room: float) -> None:
        self._room, self._kept = room, io.StringIO()

    def write(self, text: str) -> int:
        self._room -= len(text)
        if self._room < 0:
            raise Interrupted("flood")
        self._kept.write(text)
        if self._kept.tell() > 2 * KEPT_OUTPUT:
            tail = self.take()[-KEPT_OUTPUT:]
            self._kept.write(tail)
        return len(text)

    def take(self) -> str:
        text, self._kept = self._kept.getvalue(), io.StringIO()
        return text

    def reconfigure(self, **settings: object) -> None:
        """As the real stream has; there is nothing to set."""


class Keyboard(io.TextIOBase):
    def read(self, size: int | None = -1) -> NoReturn:
        raise Interrupted("reads-input")

    def readline(self, size: int = -1) -> NoReturn:  # type: ignore[override]
        raise Interrupted("reads-input")


class Worker:
    def __init__(self) -> None:
        self._requests = os.fdopen(os.dup(0), "rb")
        self._replies = os.fdopen(os.dup(1), "wb")
        nowhere = os.open(os.devnull, os.O_RDWR)
        for descriptor in (0, 1, 2):
            os.dup2(nowhere, descriptor)
        self._scratch = os.getcwd()
        self._replying = threading.Lock()
        self._deadline: float | None = None  # in CPU time, which a busy machine does not use up
        self._trace: Json = {}

    def serve(self) -> None:
        threading.Thread(target=self._keep_time, daemon=True).start()
        self._reply({"value": "ready"})
        for line in self._requests:
            self._reply(self._answer(json.loads(line)))

    def _answer(self, request: Json) -> Json:
        seconds = request["seconds"]
        os.chdir(tempfile.mkdtemp(dir=self._scratch))
        sys.stdout, sys.stderr = (Output(seconds * OUTPUT_A_SECOND) for _ in range(2))
        sys.stdin = Keyboard()
        self._trace = {}
        self._deadline = time.process_time() + seconds
        # Code that never lets another thread run is ended by the system instead.
        _limit("RLIMIT_CPU", int(self._deadline) + 3, for_good=False)
        try:
            probe = load if request["probe"] == "load" else PROBES[request["probe"]]
            return {"value": probe(request["given"], self._trace)}
        except BaseException as error:
            return _explained(error)

    def _reply(self, reply: Json) -> None:
        with self._replying:
            self._deadline = None
            self._replies.write(json.dumps({**reply, "trace": self._trace}, default=str).encode())
            self._replies.write(b"\n")
            self._replies.flush()

    def _keep_time(self) -> None:
        idle_ticks, last_busy = 0, 0.0
        while True:
            sleep(TICK)
            now, deadline = time.process_time(), self._deadline
            idle_ticks += 1
            if deadline is None or now - last_busy > 0.05:
                idle_ticks, last_busy = 0, now
            if deadline is not None and (now > deadline or idle_ticks > MOST_IDLE_TICKS):
                frame = sys._current_frames()[threading.main_thread().ident or 0]
                reason = "endless" if now > deadline else "waits"
                where = _where(traceback.extract_stack(frame))
                self._reply({"stopped": reason, "where": where, "last": True})
                os._exit(1)


def _explained(error: BaseException) -> Json:
    if isinstance(error, MemoryError):
        traceback.clear_frames(error.__traceback__)
    where = _where(traceback.extract_tb(error.__traceback__))
    if isinstance(error, NotStarted):
        return {"todo": error.task, "where": where}
    if isinstance(error, Interrupted):
        return {"stopped": error.args[0], "where": where}
    if isinstance(error, SystemExit):
        return {"stopped": "exits", "where": where}
    if isinstance(error, MemoryError):
        return {"stopped": "memory", "where": where, "last": True}
    if isinstance(error, SyntaxError):
        where = f"{Path(error.filename or '').name}, line {error.lineno}"
        return {"stopped": "syntax-error", "where": where, "error": error.msg}
    message = str(error).replace(f"{PACKAGE.parent}{os.sep}", "")[:300]
    return {"stopped": "crash", "where": where, "error": f"{type(error).__name__}: {message}"}


def _where(frames: Iterable[traceback.FrameSummary]) -> str:
    """The last line of the student's own that was running."""
    for frame in reversed(list(frames)):
        if is_students(frame.filename):
            return f"{Path(frame.filename).name}, line {frame.lineno}: {(frame.line or '')[:120]}"
    return ""


def _limit(name: str, most: int, for_good: bool = True) -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # not every system has every limit
            kind = getattr(resource, name)
            resource.setrlimit(kind, (most, most if for_good else resource.getrlimit(kind)[1]))


def _refuse_other_solutions(folders: list[str]) -> None:
    modules = {file.removesuffix(".py") for file in FILES}

    def audit(event: str, details: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(details[0], str | bytes | os.PathLike):
            path = Path(os.path.realpath(os.fsdecode(details[0])))
            is_source = path.name.partition(".")[0] in modules and "kmeans" in path.parts[-3:-1]
            is_suspect = is_source or any(map(path.is_relative_to, folders))
            if is_suspect and not path.is_relative_to(PACKAGE):
                raise Interrupted("outside-solution")

    sys.addaudithook(audit)


def _no_pause(*arguments: object, **options: object) -> None:
    """Pauses that a student put in to watch the code at work cost nothing here."""


if __name__ == "__main__":
    _limit("RLIMIT_DATA", MOST_MEMORY)
    _limit("RLIMIT_FSIZE", MOST_FILE_BYTES)
    _limit("RLIMIT_CORE", 0)
    site.setquit()
    time.sleep = builtins.breakpoint = _no_pause
    _refuse_other_solutions(sys.argv[1:])
    del sys.argv[1:]
    Worker().serve()
    os._exit(0)
