"""What the kit's notebooks and labs call. They use your four files as those were last saved."""

from __future__ import annotations

import importlib
import io
import json
import os
import re
import sys
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import Any

from PIL import Image

from kmeans.course.checks.lab_attempts import todo_id
from kmeans.course.checks.rounds import Interrupted, their, watching
from kmeans.course.checks.stops import time_limit
from kmeans.course.checks.tasks import Json
from kmeans.course.kit.checking import check_kit, own_files
from kmeans.course.kit.command import explained, table_path
from kmeans.course.kit.edits import load_edits
from kmeans.course.kit.examples import ROOT, recorded
from kmeans.course.kit.pictures import round_pictures, stacked
from kmeans.course.kit.progress import all_that_is_missing, report
from kmeans.course.kit.session import Session
from kmeans.provided.arguments import check_k, metric_name
from kmeans.provided.errors import InputError
from kmeans.provided.rows import read_rows
from kmeans.provided.text import read_text

HAND_IN = "hand_in.zip"
ROUND_SECONDS = 30  # of CPU time; plain loops need under 1 on the course's tables
MAX_PRINTED_LINES = 200
MAX_PRINTED_LETTERS = 50_000_000

Distance = Callable[[Any, Any], float]

_sessions: dict[int, Session] = {}


def _callers_session() -> Session | None:
    """That of the notebook or script that called; none if it is a lab that was only imported."""
    namespace = sys._getframe(2).f_globals
    if namespace.get("__name__", "").startswith("lab_"):
        return None
    if id(namespace) not in _sessions:
        _sessions[id(namespace)] = Session(namespace)
    return _sessions[id(namespace)]


def set_up(lab: str = "") -> None:
    """From here on, use each saved edit, and say in one line what an unfinished TODO stops."""
    if session := _callers_session():
        session.open_labs.add(lab)
        os.chdir(ROOT)


def check(todo: str = "") -> None:
    """Check every TODO; or one alone, with your prints shown. A lab's is tried as it is now."""
    session = _callers_session()
    if not isinstance(todo, str):
        raise InputError("give the name of the TODO in quotes, and not the function itself")
    if session and (own := session.own_todo(todo_id(todo))):
        print(report(ROOT, session.check(own)), end="")
    elif session:
        print(report(ROOT, check_kit(ROOT, todo)), end="")


def check_saved(lab: str) -> None:
    """Check a lab as the grader will: run its saved file from the top, and look for its answer."""
    if not _callers_session():
        return
    result = check_kit(ROOT, lab, _colab_notebook())
    if missing := all_that_is_missing(ROOT, result):
        _print_missing("As it is saved, this lab is not ready to hand in:", missing)
        if not result.all_passed:
            print("It is run from the top, so a function and all it uses must be above its check.")
    else:
        file = result.files[next(iter(result.findings))]
        print(f"As it is saved, {file} is ready to hand in.")


def _colab_notebook() -> Mapping[str, str]:
    """Colab keeps the notebook on no disk of ours, and has only a private way to ask for it."""
    if "google.colab" not in sys.modules:
        return {}
    with suppress(Exception):
        reply = importlib.import_module("google.colab._message").blocking_request("get_ipynb")
        return {"this notebook": json.dumps(reply["ipynb"])}
    print(f"Colab would not show this notebook. Download it, and upload it into {ROOT}.")
    return {}


def _print_missing(heading: str, missing: list[str]) -> None:
    print(heading, *(f"- {line}" for line in missing), sep="\n")
    print("If you have done any of this, save that file (Ctrl+S), and run this again.")


def classes() -> tuple[Any, Any, Any]:
    """Your Gene, Cluster and KMeans."""
    load_edits()
    return their("Gene"), their("Cluster"), their("KMeans")


def run(
    file: str,
    k: int,
    metric: str | Distance,
    init: str = "first",
    seed: int | None = None,
    *,
    name: str = "trial",
) -> Image.Image | None:
    """Run your program, and return its heatmaps as one picture. Its files start with `name`."""
    _check_run(file, k, init)
    metric = _NamedDistance(metric) if callable(metric) else metric_name(metric)
    stem = ROOT / f"{name}_{metric}_{k}"
    paths = {number: Path(f"{stem}_{number}.jpg") for number in range(1, k + 1)}
    before = {number: _modified(path) for number, path in paths.items()}
    _run_main(file, k, metric, name, init, seed)
    drawn = [number for number, path in paths.items() if _modified(path) not in (0, before[number])]
    if not drawn:
        print(f"Your program drew no heatmap named {stem.name}_1.jpg, so there is nothing to show.")
        return None
    return stacked({f"Cluster {n}": Image.open(paths[n]) for n in drawn}, _columns(file))


def _columns(file: str) -> list[str]:
    """Their labels, if this is a table of the kit's and they are known."""
    path = Path(table_path(file)).resolve()
    return (
        list(recorded(ROOT)["columns"].get(path.name, ())) if path.parent == ROOT / "data" else []
    )


class _NamedDistance(str):
    """A function of two Genes that is also its own name, since `main` names files after it."""

    distance: Distance

    def __new__(cls, distance: Distance) -> _NamedDistance:
        named = super().__new__(cls, re.sub(r"\W", "", getattr(distance, "__name__", "own")))
        named.distance = distance
        return named

    def __call__(self, a: Any, b: Any) -> float:
        return self.distance(a, b)


def _modified(path: Path) -> int:
    return path.stat().st_mtime_ns if path.exists() else 0


def make_results() -> None:
    """Do every run that is to be handed in."""
    for each in recorded(ROOT)["runs"]:
        print(each["command"])
        file, k, metric, name = each["command"].split()[-4:]
        _run_main(file, int(k), metric_name(metric), name, "first", None)


def _run_main(file: str, k: int, metric: str, name: str, init: str, seed: int | None) -> None:
    path = table_path(file)
    with _running({}, ROOT / f"{name}_{metric}_{k}.txt"):
        importlib.import_module("kmeans.main").main(path, k, metric, str(ROOT / name), init, seed)


def rounds(
    file: str, k: int, metric: str | Distance, init: str = "first", seed: int | None = None
) -> list[Image.Image]:
    """The clusters after each round of your loop, as heatmaps."""
    _check_run(file, k, init)
    trace: Json = {}
    with _running(trace):
        kmeans = their("KMeans")(table_path(file))
        kmeans.perform_clustering(k, metric, init, seed)
    if not trace["rounds"]:
        print("Your loop got no clusters from assign_genes, so there are no rounds to show.")
    last = trace["rounds"][-1:] if trace.get("has_settled") else []
    values = {gene.name: gene.values for gene in kmeans.genes}
    return round_pictures(trace["rounds"] + last, values, _columns(file))


def _check_run(file: str, k: int, init: str) -> None:
    if init not in ("first", "random"):
        raise InputError(f'the start is {init!r}, but must be "first" or "random"')
    if not os.path.isfile(path := table_path(file)):
        raise InputError(f"there is no table {file}; name one of those in data/")
    check_k(k, len(read_rows(path)), file)


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        if self.tell() > MAX_PRINTED_LETTERS:
            raise Interrupted("flood")
        return super().write(text)


@contextmanager
def _running(trace: Json, listing: Path | None = None) -> Iterator[None]:
    """Stop the student's code if it would never end, and show what it prints but the `listing`."""
    load_edits()
    printed = _Printed()
    try:
        with (
            redirect_stdout(printed),
            watching(trace),
            time_limit(ROUND_SECONDS, lambda: len(trace["rounds"])),
        ):
            yield
    except Exception as error:
        print(explained(error), end="", file=sys.stderr)
        raise
    finally:
        listed = read_text(listing).splitlines() if listing and listing.exists() else []
        lines = _other_lines(printed.getvalue().splitlines(), listed)
        if len(lines) > MAX_PRINTED_LINES:
            lines[MAX_PRINTED_LINES:] = [f"... and {len(lines) - MAX_PRINTED_LINES:,} more lines"]
        print(*lines, sep="\n", end="\n" if lines else "")


def _other_lines(printed: list[str], listed: list[str]) -> list[str]:
    """The listing is matched from the end, since earlier prints may be of the same names."""
    others, left = [], list(listed)
    for line in reversed(printed):
        if left and line == left[-1]:
            left.pop()
        else:
            others.append(line)
    return printed if left else others[::-1]


def pack() -> str:
    """Zip the kit to hand in, list all that it lacks, and return the zip's path."""
    with zipfile.ZipFile(ROOT / HAND_IN, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in own_files(ROOT):
            archive.write(ROOT / path, path)
    try:
        missing = all_that_is_missing(ROOT, check_kit(ROOT))
    except InputError as error:  # in Colab the zip is also what keeps the work
        missing = [f"It could not be checked: {error}."]
    if missing:
        _print_missing(f"{HAND_IN} is packed from your saved files, but is not complete:", missing)
    else:
        print(f"{HAND_IN} is complete, and passes the public checks.")
    if "google.colab" in sys.modules and recorded(ROOT)["labs"]:
        print("A lab that you did in Colab is not in this zip. Its own last cell checks it.")
    return str(ROOT / HAND_IN)
