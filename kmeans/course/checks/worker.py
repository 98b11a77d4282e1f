"""The process in which a student's code runs: a line of JSON in, a line of JSON out.

It is told no expected result, and gives no verdict.
"""

from __future__ import annotations

import builtins
import gc
import io
import json
import os
import signal
import site
import sys
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path
from time import sleep
from typing import IO, NoReturn

from PIL import JpegImagePlugin  # noqa: F401 (imported once, before forking)

from . import lab_calls, loading, probes
from .rounds import Interrupted
from .tasks import TASKS, Json

MAX_MEMORY = 2 << 30
MAX_FILE_BYTES = 64 << 20
KEPT_OUTPUT = 2 << 20
SHOWN_OUTPUT = 2000
OUTPUT_PER_SECOND = 10 << 20  # for each second of CPU time allowed
MAX_IMPORT_SECONDS = 30
TICK, MAX_IDLE_TICKS = 0.05, 200


class Screen(io.TextIOBase):
    """Keeps the end of what is printed, and stops a flood."""

    encoding, beginning = "utf-8", ""

    def clear(self, room: float) -> None:
        """Start afresh. One object serves throughout, since `from sys import stdout` keeps it."""
        self._room, self._kept = room, io.StringIO()
        self.from_main = io.StringIO()  # the part that main.py itself printed
        self.beginning = ""  # to show to the student

    def write(self, text: str) -> int:
        self._room -= len(text)
        if self._room < 0:
            raise Interrupted("flood")
        self._kept.write(text)
        if len(self.beginning) < SHOWN_OUTPUT:
            self.beginning += text[:SHOWN_OUTPUT]
        if sys._getframe(1).f_globals.get("__name__") == "kmeans.main":
            self.from_main.write(text)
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
    def __init__(self, replies: IO[bytes]) -> None:
        self._replies, self._replying = replies, threading.Lock()
        self._deadline: float | None = None  # in CPU time, which a busy machine does not use up
        self._methods: tuple[str, ...] = ()
        self._trace: Json = {}
        self._screens = Screen(), Screen()

    def serve(self, requests: IO[bytes]) -> None:
        threading.Thread(target=self._keep_time, daemon=True).start()
        self._reply({"pid": os.getpid()})
        for line in requests:
            self._reply(self._answer(**json.loads(line)))

    def _answer(self, probe: str, given: Json, seconds: float) -> Json:
        sys.stdout, sys.stderr = self._screens
        for screen in self._screens:
            screen.clear(seconds * OUTPUT_PER_SECOND)
        sys.stdin = Keyboard()
        self._trace, self._methods = {}, TASKS[probe].methods if probe in TASKS else ()
        self._allow(seconds)
        try:
            others = {"load": loading.load, "lab": lab_calls.call}
            call = getattr(probes, TASKS[probe].name) if probe in TASKS else others[probe]
            return {"value": call(given, self._trace)}
        except BaseException as error:
            return self._explained(error)

    def _allow(self, seconds: float) -> None:
        self._deadline = time.process_time() + seconds
        # Code that never lets another thread run is ended by the system instead.
        _limit("RLIMIT_CPU", int(self._deadline) + 3, for_good=False)

    def _reply(self, reply: Json) -> None:
        with self._replying:
            self._deadline = None
            reply |= {"trace": self._trace, "notes": loading.notes}
            reply["printed"] = "".join(screen.beginning for screen in self._screens)
            self._replies.write(json.dumps(reply, default=str).encode() + b"\n")
            self._replies.flush()
            loading.notes.clear()

    def _keep_time(self) -> None:
        idle_ticks, last_busy, import_seconds = 0, 0.0, 0
        while True:
            sleep(TICK)
            now, deadline = time.process_time(), self._deadline
            idle_ticks += 1
            if deadline is None or now - last_busy > TICK:
                idle_ticks, last_busy = 0, now
            if deadline is None or (now < deadline and idle_ticks < MAX_IDLE_TICKS):
                continue
            frame = sys._current_frames()[threading.main_thread().ident or 0]
            files = (each.f_code.co_filename for each, _ in traceback.walk_stack(frame))
            is_importing = "<frozen importlib._bootstrap>" in files  # a large package takes seconds
            if now > deadline and is_importing and import_seconds < MAX_IMPORT_SECONDS:
                import_seconds += 2
                self._allow(2)
                continue
            reason = "endless" if now > deadline else "waits"
            where = loading.place_of(frame, self._methods)
            self._reply({"stopped": reason, "where": where, "last": True})
            os._exit(1)

    def _explained(self, error: BaseException) -> Json:
        if isinstance(error, MemoryError):
            traceback.clear_frames(error.__traceback__)
        where = loading.place(traceback.walk_tb(error.__traceback__), self._methods)
        if isinstance(error, NotImplementedError) and hasattr(error, "task"):
            return {"todo": error.task, "where": where}
        if isinstance(error, Interrupted):
            return {"stopped": error.args[0], "where": "".join(error.args[1:]) or where}
        if isinstance(error, SystemExit):
            return {"stopped": "exits", "where": where}
        if isinstance(error, MemoryError):
            return {"stopped": "memory", "where": where, "last": True}
        if isinstance(error, SyntaxError):
            where = f"{Path(error.filename or '').name}, line {error.lineno}"
            if (error.filename or "").endswith(".ipynb") and error.text:
                where += f": {error.text.strip()[:120]}"
            return {"stopped": "syntax-error", "where": where, "error": error.msg}
        message = str(error).replace(f"{loading.package().parent}{os.sep}", "")[:300]
        return {"stopped": "crash", "where": where, "error": f"{type(error).__name__}: {message}"}


def _limit(name: str, limit: int, for_good: bool = True) -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # not every system has every limit
            kind = getattr(resource, name)
            resource.setrlimit(kind, (limit, limit if for_good else resource.getrlimit(kind)[1]))


def _no_pause(*arguments: object, **options: object) -> None:
    """Pauses that a student put in to watch the code at work cost nothing here."""


def _enter(kit: Json) -> None:
    """Confine this process to one student's kit."""
    if kit["user"] and sys.platform != "win32":
        os.setgroups([])
        os.setgid(kit["user"][1])
        os.setuid(kit["user"][0])
    _limit("RLIMIT_DATA", MAX_MEMORY)
    _limit("RLIMIT_FSIZE", MAX_FILE_BYTES)
    _limit("RLIMIT_CORE", 0)
    os.chdir(kit["scratch"])
    os.environ |= dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), os.getcwd())
    sys.path.insert(0, kit["root"])
    sys.argv = ["kmeans", "table.pcl", "5", "euclidean", "trial"]  # for leftover code that looks
    sys.setrecursionlimit(4000)  # a loop may be written as a recursion
    site.setquit()
    time.sleep = builtins.breakpoint = _no_pause
    loading.restrict_imports(kit["packages"])
    loading.refuse_other_solutions(kit["barred"])


def main() -> None:
    """Serve one kit. On Linux, fork for each, so that NumPy is imported only once."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)

    def serve(line: bytes) -> NoReturn:
        try:
            _enter(json.loads(line))
            Worker(replies).serve(requests)
        finally:
            os._exit(0)

    gc.freeze()  # or each child's collector would touch, and so copy, all of NumPy's objects
    for line in requests:
        if not line.startswith(b'{"root"'):
            continue  # a question for a worker that has ended
        if sys.platform != "linux":
            serve(line)
        elif child := os.fork():
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            with suppress(OSError):
                os.killpg(child, signal.SIGKILL)
            replies.write(b'\n{"ended": %d, "trace": {}}\n' % status)
            replies.flush()
        else:
            os.setpgid(0, 0)
            serve(line)
