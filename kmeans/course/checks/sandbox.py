"""Run a student's code in a process of its own, and end that process with its children."""

from __future__ import annotations

import json
import math
import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from kmeans.course.checks.tasks import Json
from kmeans.provided.errors import InputError

MAX_REPLY_BYTES = 48 << 20
# The worker keeps its own CPU time. The clock is a last resort, far beyond any busy machine.
WALL_SECONDS_PER_CPU_SECOND = 40
STOP_SECONDS = 10
_CPU_SIGNAL = getattr(signal, "SIGXCPU", None)
_INHERITED = ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "CONDA_PREFIX")
_FONT_CACHE = ("HOME", "USERPROFILE", "WINDIR", "MPLCONFIGDIR")  # by which Matplotlib finds its own
# Imports this folder under a name of its own, which leaves `kmeans` to the student's kit.
_LAUNCHER = """import sys
del sys.path[0]
sys.modules["_checks"] = package = type(sys)("_checks")
package.__path__ = sys.argv[1:]
from _checks.worker import main
main()"""


class Sandbox:
    """Runs one kit after another, as the user with these user and group ids if any are given."""

    def __init__(self, user: tuple[int, int] | None = None, hash_seed: int = 0) -> None:
        self._user, self._hash_seed = user, hash_seed
        self._other: Sandbox | None = None
        self._process: Any = None  # the worker; on Linux, the process that forks workers
        self._worker_id: int | None = None
        self._lines: queue.Queue[bytes] = queue.Queue()
        self._kit: Json = {}
        self._deadline, self._has_run = math.inf, False

    @contextmanager
    def running(
        self,
        root: Path,
        packages: Sequence[str] = (),
        barred: Sequence[str] = (),
        deadline: float | None = None,
        has_labs: bool = False,
    ) -> Iterator[None]:
        """Put questions to the kit at `root`, until the `deadline`, a `time.monotonic()`.

        Its code may import `packages` besides NumPy and Pillow, and may not read `barred` folders.
        """
        with tempfile.TemporaryDirectory(prefix="kmeans-", ignore_cleanup_errors=True) as scratch:
            if self._user and sys.platform != "win32":
                os.chown(scratch, *self._user)
            self._kit = {"root": str(root.resolve()), "scratch": scratch, "user": self._user}
            self._kit |= {"packages": packages, "barred": barred, "has_labs": has_labs}
            self._deadline, self._has_run = deadline or math.inf, False
            try:
                yield
            finally:
                self.stop()

    @contextmanager
    def another_run(self) -> Iterator[Sandbox]:
        """The same kit in a second Python, where text has other hashes, as in any later run."""
        other = self._other = self._other or Sandbox(self._user, self._hash_seed + 1)
        other._kit = self._kit | {"has_labs": False}
        other._deadline, other._has_run = self._deadline, True
        try:
            yield other
        finally:
            other.stop()

    def ask(self, probe: str, given: Json, seconds: float) -> Json:
        """The probe's `value`; or else the `todo` that it met, or why it was `stopped`."""
        if time.monotonic() > self._deadline:
            return {"stopped": "out-of-time", "trace": {}}
        if self._worker_id is None and not self._start():
            error = "The checks cannot start again. Did the code change the kit's own files?"
            return {"stopped": "crash", "error": error, "trace": {}}
        self._send({"probe": probe, "given": given, "seconds": seconds})
        patience = time.monotonic() + seconds * WALL_SECONDS_PER_CPU_SECOND
        reply = self._receive(min(patience, self._deadline))
        if reply is None:
            reason = "waits" if patience < self._deadline else "out-of-time"
            reply = {"stopped": reason, "trace": {}, "last": True}
        elif "ended" in reply:
            reply["stopped"] = "endless" if -reply["ended"] == _CPU_SIGNAL else "exits"
        if reply.get("last"):
            self.stop()
        return reply

    @property
    def is_running(self) -> bool:
        """Whether the worker still holds what the last questions loaded."""
        return self._worker_id is not None

    def stop(self) -> None:
        """End the worker. The next question starts a new one, with nothing loaded."""
        if self._worker_id is None:
            return
        _kill_with_children(self._worker_id)
        patience = time.monotonic() + STOP_SECONDS
        while self._worker_id and sys.platform == "linux" and self._receive(patience):
            pass
        if self._worker_id:
            self.close()

    def close(self) -> None:
        if self._other:
            self._other.close()
        process, self._process, self._worker_id = self._process, None, None
        if process is not None:
            with suppress(OSError, subprocess.TimeoutExpired):
                process.kill()
                process.wait(STOP_SECONDS)
            with suppress(OSError):
                process.stdin.close()

    def _start(self) -> bool:
        """Only before any of the student's code has run is a failure not the student's."""
        if self._process is None or self._process.poll() is not None:
            self._launch()
        os.makedirs(self._kit["scratch"], exist_ok=True)
        self._send(self._kit)
        self._worker_id = (self._receive(time.monotonic() + 300) or {}).get("pid")
        if not (self._worker_id or self._has_run):
            raise InputError(
                f"the checks cannot start: {sys.executable} must be able to import NumPy, Pillow "
                "and the kit's kmeans"
            )
        self._has_run = True
        return self._worker_id is not None

    def _launch(self) -> None:
        inherited = [name for name in (*_INHERITED, *_FONT_CACHE) if name in os.environ]
        environment = {name: os.environ[name] for name in inherited}
        environment |= dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "PYTHONUTF8"), "1")
        environment |= {"PYTHONHASHSEED": str(self._hash_seed), "MPLBACKEND": "agg"}
        environment["PYTHONPATH"] = os.pathsep.join(_libraries())
        self._process = subprocess.Popen(
            [sys.executable, "-S", "-B", "-c", _LAUNCHER, os.path.dirname(__file__)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
            start_new_session=True,
        )
        self._lines = queue.Queue(maxsize=8)

        def read(pipe: Any, lines: queue.Queue[bytes]) -> None:
            with pipe:
                while line := pipe.readline(MAX_REPLY_BYTES):
                    lines.put(line)
            lines.put(b"")

        threading.Thread(target=read, args=(self._process.stdout, self._lines), daemon=True).start()

    def _send(self, request: Json) -> None:
        with suppress(OSError):  # if the process has ended, the reply says so
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()

    def _receive(self, deadline: float) -> Json | None:
        """The next reply, or None at the deadline. It has `ended` if the worker is gone."""
        while time.monotonic() < deadline:
            try:
                line = self._lines.get(timeout=0.5)
            except queue.Empty:  # a child of the worker's may hold the pipe open
                line = b"\n" if self._process.poll() is None else b""
            if not line:
                process = self._process
                if self._worker_id and sys.platform != "win32":
                    _kill_with_children(self._worker_id)
                self.close()
                return {"ended": process.returncode or 0, "trace": {}}
            with suppress(ValueError, RecursionError):
                reply = json.loads(line)
                if isinstance(reply, dict) and isinstance(reply.get("trace"), dict):
                    if "ended" in reply:
                        self._worker_id = None
                    return reply
        return None


def _kill_with_children(process_id: int) -> None:
    with suppress(OSError, subprocess.TimeoutExpired):
        if sys.platform == "win32":
            command = ["taskkill", "/F", "/T", "/PID", str(process_id)]
            subprocess.run(
                command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=STOP_SECONDS
            )
        else:
            os.killpg(process_id, signal.SIGKILL)


def _libraries() -> list[str]:
    """Where this Python finds its packages, less any folder that is there for another kmeans."""
    folders = [Path(entry).resolve() for entry in sys.path if entry and os.path.exists(entry)]
    return [
        str(folder)
        for folder in folders
        if folder.name.endswith("-packages")
        or os.path.isdir(folder / "numpy")
        or not (os.path.isdir(folder / "kmeans") or folder == Path.cwd() or _is_in_this_kit(folder))
    ]


def _is_in_this_kit(folder: Path) -> bool:
    """A notebook may put a folder of its kit on the path. The worker must use its own copy."""
    _, subpackage, _, root, *_ = Path(__file__).resolve().parents
    return subpackage.name == "provided" and folder.is_relative_to(root)
