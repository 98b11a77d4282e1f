"""What a hand-in lacks besides code: results, names and written answers."""

from __future__ import annotations

import re
from pathlib import Path

from kmeans.course.checks.identity import signature_in, unsigned_files
from kmeans.course.checks.tasks import FILES, files_up_to
from kmeans.course.comparison import compare
from kmeans.course.kit.examples import recorded
from kmeans.provided.errors import InputError
from kmeans.provided.listing import read_listing
from kmeans.provided.text import read_text

_HEADING = re.compile(r"(?m)^(.*\S) *\n-{3,} *$")
_OPTIONAL = "Extra credit"


def missing_runs(root: Path) -> list[str]:
    """The commands whose listing or heatmaps are not there."""
    return [run["command"] for run in recorded(root)["runs"] if not _is_whole(root, run["stem"])]


def _is_whole(root: Path, stem: str) -> bool:
    """Whether there is a listing, and a heatmap for each of its clusters that has genes."""
    if not (root / f"{stem}.txt").exists():
        return False
    try:
        clusters = read_listing(root / f"{stem}.txt").clusters
    except InputError:
        return False
    drawn = [f"{stem}_{number}.jpg" for number, genes in enumerate(clusters, 1) if genes]
    return all((root / name).exists() for name in drawn)


def wrong_runs(root: Path) -> dict[str, str]:
    """The commands whose listings are not the expected ones, each with how it differs."""
    runs = recorded(root)["runs"]
    faults = {run["command"]: _listing_fault(root, f"{run['stem']}.txt") for run in runs}
    return {command: fault for command, fault in faults.items() if fault}


def _listing_fault(root: Path, name: str) -> str:
    expected = root / "tests" / "expected" / name
    if not (expected.exists() and (root / name).exists()):
        return ""
    try:
        comparison = compare(str(expected), str(root / name))
    except InputError as error:
        return str(error)
    if not comparison.status(strict=False):
        return ""
    advice = "If it stays so, read the fine print at the end of handout.md."
    return f"{name} is not as expected. {advice}\n{comparison.report().strip()}"


def missing_classes(root: Path) -> list[str]:
    """As a thing to do, in a kit that has only labs, and whose classes are not started."""
    kit = recorded(root)
    if kit["runs"]:
        return []
    left = []
    for file in files_up_to("k_means.py"):
        todos = kit["blanks"][f"kmeans/{file}"].count("raise NotStarted")
        if todos and _text(root / "kmeans" / file).count("raise NotStarted") >= todos:
            left.append(file)
    return [f"copy your finished {', '.join(left)} into kmeans/."] if left else []


def missing_names(root: Path) -> list[str]:
    """As things to do."""
    logins = signature_in(_text(root / "readme.txt")).logins
    steps = [] if logins else ["fill in readme.txt, starting with your name and login."]
    sources = {file: _text(root / "kmeans" / file) for file in FILES}
    if recorded(root)["runs"] and (unsigned := unsigned_files(sources, logins)):
        steps.append(f"put the names and logins of readme.txt at the top of {', '.join(unsigned)}.")
    return steps


def unanswered_headings(root: Path) -> list[str]:
    """Those of the readme's questions under which nothing was added."""
    asked, written = _sections(recorded(root)["readme"]), _sections(_text(root / "readme.txt"))
    return [
        heading
        for heading, question in asked.items()
        if heading != _OPTIONAL and written.get(heading) in (question, [])
    ]


def _sections(readme: str) -> dict[str, list[str]]:
    """The words under each heading."""
    _, *parts = _HEADING.split(readme)
    return {heading: text.split() for heading, text in zip(parts[::2], parts[1::2])}


def _text(path: Path) -> str:
    return read_text(path) if path.exists() else ""
