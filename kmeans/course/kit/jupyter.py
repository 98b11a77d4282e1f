"""What the kit's notebooks call. Each function uses your files as they were last saved."""

from __future__ import annotations

import importlib
import subprocess
import sys
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from kmeans.course.checks.rounds import their, watching
from kmeans.course.checks.tasks import FILES, Json
from kmeans.course.kit.checking import check_kit
from kmeans.course.kit.examples import ROOT, recorded
from kmeans.course.kit.progress import report
from kmeans.provided.arguments import metric_name
from kmeans.provided.heatmap import heatmap_image

GAP, TITLE_HEIGHT, MAX_WIDTH, MAX_HEIGHT = 10, 16, 1000, 400  # pixels
HAND_IN = "hand_in.zip"


def command(*arguments: object) -> str:
    """Run `python -m kmeans` with these arguments, and return all that it prints."""
    line = [sys.executable, "-B", "-m", "kmeans", *map(str, arguments)]
    done = subprocess.run(line, cwd=ROOT, capture_output=True, encoding="utf-8", errors="replace")
    print(done.stderr, end="", file=sys.stderr)
    return done.stdout


def check(todo: str = "") -> None:
    """Check every TODO; or one alone, with your prints shown."""
    print(command("check", *todo.split()), end="")


def check_cells(todo: str, cells: Iterable[str]) -> None:
    """Check a lab's TODO as the notebook's cells were last run, saved or not."""
    sound = []
    for cell in cells:
        with suppress(SyntaxError):
            compile(cell, "cell", "exec")
            sound.append(cell)
    result = check_kit(ROOT, todo, {"this .ipynb": "\n".join(sound)})
    print(report(ROOT, result).replace("this .ipynb", "this notebook"), end="")


def classes() -> tuple[Any, Any, Any]:
    """Your Gene, Cluster and KMeans, imported afresh."""
    for file in FILES:
        sys.modules.pop(f"kmeans.{file.removesuffix('.py')}", None)
    importlib.invalidate_caches()
    return their("Gene"), their("Cluster"), their("KMeans")


def run(file: str, k: int, metric: str, name: str, *options: object) -> Image.Image | None:
    """Run your program, and return its heatmaps side by side."""
    stem = ROOT / f"{name}_{metric_name(metric)}_{k}"
    before = _modified(Path(f"{stem}.txt"))
    command(file, k, metric, name, *options)
    if _modified(Path(f"{stem}.txt")) == before:
        print(f"{stem.name}.txt was not written, so there is nothing new to show")
        return None
    paths = {number: Path(f"{stem}_{number}.jpg") for number in range(1, k + 1)}
    pictures = {f"Cluster {n}": Image.open(path) for n, path in paths.items() if path.exists()}
    return _side_by_side(pictures)


def _modified(path: Path) -> int:
    return path.stat().st_mtime_ns if path.exists() else 0


def make_results() -> None:
    """Do every run that is to be handed in."""
    for each in recorded(ROOT)["runs"]:
        print(each["command"])
        command(*each["command"].split()[3:])


def rounds(
    file: str, k: int, metric: str, init: str = "first", seed: int | None = None
) -> list[Image.Image]:
    """The clusters after each round of your loop, as heatmaps."""
    kmeans = classes()[2](ROOT / "data" / file if (ROOT / "data" / file).exists() else file)
    values = {gene.name: gene.values for gene in kmeans.genes}
    trace: Json = {}
    with watching(trace):
        kmeans.perform_clustering(k, metric, init, seed)
    pictures, before = [], [list[str]()] * k
    for number, clusters in enumerate(trace["rounds"], 1):
        moved = sum(len(set(new) - set(old)) for new, old in zip(clusters, before))
        heatmaps = {
            f"Cluster {place} ({len(names)})": heatmap_image(np.array([values[n] for n in names]))
            for place, names in enumerate(clusters, 1)
            if names
        }
        pictures.append(_side_by_side(heatmaps, f"Round {number}. Genes that moved: {moved}"))
        before = clusters
    return pictures


def _side_by_side(pictures: Mapping[str, Image.Image], title: str = "") -> Image.Image:
    """At one scale, so that a taller heatmap has more genes."""
    width = max(MAX_WIDTH // max(len(pictures), 1), 2 * GAP)
    scale = min(1, MAX_HEIGHT / max([1, *(picture.height for picture in pictures.values())]))
    top = TITLE_HEIGHT * (2 if title else 1)
    sheet = Image.new("RGB", (MAX_WIDTH, top + MAX_HEIGHT), "white")
    pen = ImageDraw.Draw(sheet)
    pen.text((0, 0), title, fill="black")
    for place, (label, picture) in enumerate(pictures.items()):
        size = width - GAP, max(1, round(picture.height * scale))
        sheet.paste(picture.resize(size, Image.Resampling.BOX), (place * width, top))
        pen.text((place * width, top - TITLE_HEIGHT), label, fill="black")
    return sheet


def _is_handed_in(parts: Sequence[str]) -> bool:
    return not any(part.startswith(".") or part == "__pycache__" for part in parts)


def pack() -> str:
    """Zip the kit to hand in, and return the zip's path."""
    environments = {path.parent for path in ROOT.rglob("pyvenv.cfg")}
    with zipfile.ZipFile(ROOT / HAND_IN, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted(ROOT.rglob("*")):
            place = path.relative_to(ROOT)
            is_own = environments.isdisjoint(path.parents) and _is_handed_in(place.parts)
            if is_own and path.is_file() and path.suffix != ".zip":
                archive.write(path, place)
    return str(ROOT / HAND_IN)
