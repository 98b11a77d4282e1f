"""Time our code and its peers side by side."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from dataclasses import dataclass
from pathlib import Path

from tests.generated import overlapping, write_course_file

ROOT = Path(__file__).resolve().parents[2]
REFERENCE = (
    os.environ.get("KMEANS_REFERENCE_DIR") and Path(os.environ["KMEANS_REFERENCE_DIR"]).resolve()
)
# The course's own files where they are at hand, and otherwise our samples.
COURSE = REFERENCE / "course" if REFERENCE else ROOT / "data"

# A child inherits its parent's peak memory, so a small parent starts and measures it.
_LAUNCHER = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss, os.waitstatus_to_exitcode(status))
"""


@dataclass
class Timing:
    seconds: float
    megabytes: float
    value: object = None  # what a function returned


@dataclass
class Result:
    work: str
    ours: Timing
    peers: dict | None = None  # name -> Timing
    speedup: float | None = None  # target: the best peer's time over ours is at least this
    seconds: float | None = None  # target: ours takes at most this
    note: str = ""

    def row(self):
        best = min(self.peers or {}, key=lambda name: self.peers[name].seconds, default=None)
        ratio = best and self.peers[best].seconds / self.ours.seconds
        target = ""
        if self.speedup and best:
            target = f"{self.speedup:.2g}x: {'met' if ratio >= self.speedup else 'MISSED'}"
        elif self.seconds:
            target = (
                f"{self.seconds:g} s: {'met' if self.ours.seconds <= self.seconds else 'MISSED'}"
            )
        peer = f"{best}: {_shown(self.peers[best])}" if best else ""
        cells = [
            self.work,
            _shown(self.ours),
            peer,
            f"{ratio:.2f}x" if best else "",
            target,
            self.note,
        ]
        return "| " + " | ".join(cells) + " |"


def _shown(timing):
    return f"{timing.seconds:.3g} s, {timing.megabytes:.0f} MB"


def function(call):
    """A contestant: a call in this process. Its memory is the most that Python and NumPy add."""

    def measure(first):
        if first:
            tracemalloc.start()
        time.sleep(0.15)  # lets another library's spinning threads fall asleep
        times = []
        while not times or (not first and sum(times) < 0.1):  # a short call is repeated
            start = time.perf_counter()
            value = call()
            times.append(time.perf_counter() - start)
        seconds = statistics.median(times)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return Timing(seconds, peak / 1e6, value)

    measure.needs_warming = True
    return measure


def process(*arguments, cwd=None, statuses=(0,)):
    """A contestant: `python ARGUMENTS` as a whole process. Its memory is its peak resident size."""

    def measure(first):
        command = [sys.executable, "-S", "-c", _LAUNCHER, sys.executable, *map(str, arguments)]
        environment = {**os.environ, "PYTHONPATH": str(ROOT)}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        with tempfile.TemporaryDirectory() as empty:
            done = subprocess.run(
                command, cwd=cwd or empty, env=environment, capture_output=True, text=True
            )
        seconds, peak, status = done.stdout.split()
        if int(status) not in statuses:
            raise RuntimeError(f"{arguments} failed: {done.stderr}")
        return Timing(float(seconds), int(peak) / (1e6 if sys.platform == "darwin" else 1e3))

    measure.needs_warming = False
    return measure


def command(*arguments, **options):
    """A contestant: `python -m kmeans ARGUMENTS`."""
    return process("-m", "kmeans", *arguments, **options)


def race(work, ours, peers=None, repeats=3, slow_peers=False, **targets):
    """Run the contestants in turn, `repeats` times, and keep each one's median.

    A function first runs once more, to warm up and to have its memory traced. For `slow_peers`,
    whose time is all in compiled code that tracing does not slow, that run is the only one.
    """
    contestants = {None: ours, **(peers or {})}
    warmed = {name: each(True) for name, each in contestants.items() if each.needs_warming}
    timed = {None: ours} if slow_peers else contestants
    rounds = [{name: each(False) for name, each in timed.items()} for _ in range(repeats)]
    timings = warmed | {
        name: Timing(
            statistics.median(one[name].seconds for one in rounds),
            warmed.get(name, rounds[0][name]).megabytes,
            rounds[0][name].value,
        )
        for name in timed
    }
    return Result(work, timings.pop(None), timings, **targets)


def released(scratch, commit):
    """A folder with that release's code, from the git history; or None without one."""
    folder = scratch / commit
    if not folder.exists():
        archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True)
        if archive.returncode:
            return None
        folder.mkdir()
        subprocess.run(["tar", "x"], input=archive.stdout, cwd=folder, check=True)
        subprocess.run([sys.executable, "-m", "compileall", "-q", "kmeans"], cwd=folder, check=True)
    return folder


def generated_file(scratch, genes, conditions):
    """A course-format file of overlapping clusters, written once a run."""
    path = scratch / f"generated_{genes}x{conditions}.pcl"
    return path if path.exists() else write_course_file(path, overlapping(genes, conditions))
