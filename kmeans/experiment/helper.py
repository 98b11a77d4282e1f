"""A second process that turns finished tables and figures into files, while this one goes on.

Threads would not help, since those writers are plain Python. multiprocessing would run the user's
script again in its process, and loky's processes outlive a command that is killed.
"""

from __future__ import annotations

import gc
import importlib
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, TypeAlias

from kmeans.engine.threads import cores

MIN_GENES = 5000  # a smaller table is written before a process has started
# The process imports these while the analysis runs.
WRITERS = (
    "kmeans.figures.style",
    "matplotlib.backends.backend_pdf",
    "fontTools.subset",
    "xlsxwriter",
)
_SERVE = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_READY = b"the answers follow\n"

# Takes a function and its arguments. What it returns gives the result, and may wait for it.
Later: TypeAlias = Callable[..., Callable[[], bytes]]


@contextmanager
def helper_for(genes: int) -> Iterator[Later]:
    # Once Matplotlib is loaded it may have fonts and settings that a new process would lack.
    if genes < MIN_GENES or cores() < 2 or "matplotlib" in sys.modules or not _can_start():
        yield partial
        return
    from threadpoolctl import threadpool_limits

    helper = _Helper()
    try:
        with threadpool_limits(cores() - 1):  # BLAS's threads would spin on the helper's core
            yield helper.later
    finally:
        helper.close()


def _can_start() -> bool:
    """Where Python is embedded in another program, the executable is that program, or unknown."""
    return os.path.basename(sys.executable or "").startswith("python")


class _Helper:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-c", _SERVE, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "OMP_NUM_THREADS": "1"},
        )
        self._messenger = ThreadPoolExecutor(1)
        self._messenger.submit(self._skip_to_answers)

    def later(self, function: Callable[..., bytes], *arguments: Any) -> Callable[[], bytes]:
        """A job that fails there is done here, where its error can be seen."""
        answer = self._messenger.submit(self._ask, pickle.dumps((function, arguments)))
        return lambda: function(*arguments) if answer.exception() else answer.result()

    def _skip_to_answers(self) -> None:
        """Some installations print a banner whenever Python starts."""
        for line in self._process.stdout or ():
            if line.endswith(_READY):
                return

    def _ask(self, job: bytes) -> bytes:
        requests, answers = self._process.stdin, self._process.stdout
        assert requests
        assert answers
        requests.write(job)
        requests.flush()
        return bytes(pickle.load(answers))

    def close(self) -> None:
        self._process.kill()
        self._messenger.shutdown()
        with suppress(OSError):
            self._process.communicate()  # closes the pipes


def serve() -> None:
    """The helper's side. It ends when its input does."""
    gc.disable()  # it ends after a few jobs, of which collecting would be a sixth
    sys.stdout.flush()
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    answers.write(_READY)
    answers.flush()
    for module in WRITERS:
        importlib.import_module(module)
    while True:
        function, arguments = pickle.load(sys.stdin.buffer)
        pickle.dump(function(*arguments), answers)
        answers.flush()
