"""The process in which a student's code runs: a line of JSON in, a line of JSON out.

It is told no expected result, and gives no verdict.
"""

from __future__ import annotations

import builtins
import gc
import json
import os
import signal
import site
import sys
import threading
import time
import traceback
from contextlib import suppress
from time import sleep
from typing import IO, Any, NoReturn

from PIL import JpegImagePlugin  # noqa: F401 (imported once, before forking)

from . import loading, probes
from .packages import guarded_import
from .stops import TICK, why_stopped
from .streams import Keyboard, Screen
from .tasks import TASKS, Json

MAX_MEMORY = 2 << 30
MAX_FILE_BYTES = 64 << 20
MAX_IMPORT_SECONDS = 30
MAX_IDLE_TICKS = 200


class Worker:
    def __init__(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        self._requests = requests
        self._lab: Any = None
        self._replies, self._replying = replies, threading.Lock()
        self._deadline: float | None = None  # in CPU time, which a busy machine does not use up
        self._methods: tuple[str, ...] = ()
        self._trace: Json = {}
        self._screens = Screen(), Screen()

    def serve(self) -> None:
        threading.Thread(target=self._keep_time, daemon=True).start()
        self._reply_and_serve({"pid": os.getpid()})

    def _reply_and_serve(self, reply: Json) -> None:
        """Answer requests until one says to resume. A lab's cell waits here during its check."""
        self._reply(reply)
        for line in self._requests:
            request = json.loads(line)
            self._prepare(request["probe"], request["seconds"])
            if request["probe"] == "resume":
                return
            self._reply(self._answer(request["probe"], request["given"]))
        os._exit(0)

    def _prepare(self, probe: str, seconds: float) -> None:
        sys.stdout, sys.stderr = self._screens
        for screen in self._screens:
            screen.clear(seconds)
        sys.stdin = Keyboard()
        self._trace, self._methods = {}, TASKS[probe].methods if probe in TASKS else ()
        self._allow(seconds)

    def _answer(self, probe: str, given: Json) -> Json:
        try:
            return {"value": self._value(probe, given)}
        except BaseException as error:
            return why_stopped(error, self._methods)

    def _value(self, probe: str, given: Json) -> Any:
        if probe in TASKS:
            return getattr(probes, TASKS[probe].name)(given, self._trace)
        if probe == "load":
            return loading.load(given, self._trace)
        if probe == "open_lab":
            from .lab_shell import OpenLab

            self._lab = OpenLab(lambda check: self._reply_and_serve({"value": check}), **given)
            return None
        return getattr(self._lab, probe)(**given)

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
    builtins.__import__ = guarded_import(kit["packages"], kit["has_labs"])
    loading.refuse_other_solutions(kit["barred"])


def main() -> None:
    """Serve one kit. On Linux, fork for each, so that NumPy is imported only once."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)

    def serve(kit: Json) -> NoReturn:
        try:
            _enter(kit)
            Worker(requests, replies).serve()
        finally:
            os._exit(0)

    for line in requests:
        if not line.startswith(b'{"root"'):
            continue  # a question for a worker that has ended
        kit = json.loads(line)
        if kit["has_labs"]:
            from . import lab_shell  # noqa: F401 (with IPython and Matplotlib, before forking)
        gc.freeze()  # or each child's collector would touch, and so copy, all of NumPy's objects
        if sys.platform != "linux":
            serve(kit)
        elif child := os.fork():
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            with suppress(OSError):
                os.killpg(child, signal.SIGKILL)
            replies.write(b'\n{"ended": %d, "trace": {}}\n' % status)
            replies.flush()
        else:
            os.setpgid(0, 0)
            serve(kit)
