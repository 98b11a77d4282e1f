"""Stop a student's code that takes too long, and say why code stopped."""

from __future__ import annotations

import ctypes
import os
import threading
import time
import traceback
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from .loading import package, place
from .rounds import Interrupted
from .tasks import Json

TICK = 0.05  # seconds


class _Endless(Interrupted):
    def __init__(self) -> None:
        super().__init__("endless")


@contextmanager
def time_limit(seconds: float, progress: Callable[[], object] = lambda: None) -> Iterator[None]:
    """Interrupt the block after these CPU seconds, counted afresh whenever `progress` changes."""
    thread, is_done = threading.get_ident(), threading.Event()

    def watch() -> None:
        reached, start = progress(), time.process_time()
        while not is_done.wait(TICK):
            if progress() != reached:
                reached, start = progress(), time.process_time()
            elif time.process_time() - start > seconds:
                # Unlike a signal, this works on Windows, and in any thread.
                raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
                raise_in(ctypes.c_ulong(thread), ctypes.py_object(_Endless))
                return

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        is_done.set()


def why_stopped(error: BaseException, methods: Collection[str] = ()) -> Json:
    """The `todo` that was met, or the mistake that `stopped` the code; and `where`."""
    if isinstance(error, MemoryError):
        traceback.clear_frames(error.__traceback__)
    where = place(traceback.walk_tb(error.__traceback__), methods)
    if isinstance(error, NotImplementedError) and hasattr(error, "task"):
        return {"todo": error.task, "where": where}
    if isinstance(error, Interrupted):
        return {"stopped": error.args[0], "where": "".join(error.args[1:]) or where}
    if isinstance(error, KeyboardInterrupt):
        return {"stopped": "waits", "where": where}
    if isinstance(error, SystemExit):
        return {"stopped": "exits", "where": where}
    if isinstance(error, MemoryError):
        return {"stopped": "memory", "where": where, "last": True}
    if isinstance(error, SyntaxError):
        where = f"{Path(error.filename or '').name}, line {error.lineno}"
        return {"stopped": "syntax-error", "where": where, "error": error.msg}
    message = str(error).replace(f"{package().parent}{os.sep}", "")[:300]
    return {"stopped": "crash", "where": where, "error": f"{type(error).__name__}: {message}"}
