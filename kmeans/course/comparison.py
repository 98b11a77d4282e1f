"""Compare two listings, two heatmaps, or two folders of them."""

from __future__ import annotations

import argparse
import io
import json
import os
import re
from collections import Counter
from collections.abc import Sequence
from itertools import compress, groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from kmeans.analysis.validation.agreement import (
    adjusted_rand_index,
    cocluster_index,
    contingency,
    most_changed,
)
from kmeans.provided.errors import InputError
from kmeans.provided.heatmap import CELL_HEIGHT, CELL_WIDTH
from kmeans.provided.listing import Listing, parse_listing
from kmeans.provided.text import decode, read_bytes, source_name

IDENTICAL, SAME, DIFFERENT, UNREADABLE = VERDICTS = ("identical", "same", "different", "unreadable")
MAX_SHOWN, MAX_TABLE_WIDTH, MAX_TABLE_CELLS = 10, 30, 1_000_000
_PICTURES = (".jpg", ".jpeg")


class Comparison(NamedTuple):
    verdict: str
    summary: str
    lines: Sequence[str]  # the evidence, to read
    facts: dict[str, Any]  # the evidence in full, for JSON

    def status(self, strict: bool) -> int:
        return {IDENTICAL: 0, SAME: int(strict), DIFFERENT: 1, UNREADABLE: 2}[self.verdict]

    def data(self) -> dict[str, Any]:
        return {"verdict": self.verdict, "summary": self.summary, **self.facts}

    def report(self, as_json: bool = False) -> str:
        if as_json:
            return json.dumps({"format": 1, **self.data()}, indent=2) + "\n"
        return "\n".join([self.summary, *self.lines]) + "\n"


def add_compare_arguments(parser: argparse.ArgumentParser) -> None:
    """The command's arguments, which are the same in the kit."""
    parser.add_argument("expected", metavar="EXPECTED", help="a listing, a JPG, or a folder")
    parser.add_argument("actual", metavar="ACTUAL", help="another of the same kind")
    parser.add_argument("--json", action="store_true", help="print everything, as JSON")
    parser.add_argument("--strict", action="store_true", help="give status 0 only if identical")


def compare(expected: str, actual: str) -> Comparison:
    """Compare two listings, two JPGs or two folders, given their paths. "-" is standard input."""
    if expected == actual == "-":
        raise InputError("only one of the two can be read from standard input; name a file")
    if os.path.isdir(expected) and os.path.isdir(actual):
        return _compare_folders(Path(expected), Path(actual))
    for folder, other in ((expected, actual), (actual, expected)):
        if os.path.isdir(folder):
            what = "is a file" if os.path.exists(other) else "does not exist"
            raise InputError(f"{folder} is a folder but {other} {what}; give two of one kind")
    sources = source_name(expected), source_name(actual)
    first, second = read_bytes(expected), read_bytes(actual)
    if first.startswith(b"\xff\xd8") or expected.lower().endswith(_PICTURES):
        return compare_pictures(first, second, sources)
    return compare_listings(decode(first, sources[0]), decode(second, sources[1]), sources)


def compare_listings(
    expected: str, actual: str, sources: tuple[str, str] = ("expected", "actual")
) -> Comparison:
    """Clusters are numbered from 1 by their place in each listing, and 0 is `Not clustered`.

    >>> compare_listings("Cluster 1\\na\\nCluster 2\\nb", "cluster #0\\nb\\ncluster #1\\na").summary
    'same clusters, renumbered'
    """
    first, second = parse_listing(expected, sources[0]), parse_listing(actual, sources[1])
    pairing = _Pairing(first, second)
    facts, lines = pairing.facts(), []
    if pairing.shared:
        lines.append(
            f"co-clustering index {facts['cocluster_index']:.6f}, "
            f"adjusted Rand index {facts['adjusted_rand_index']:.6f}"
        )
    if expected.split() == actual.split() and first[:2] == second[:2]:
        return Comparison(IDENTICAL, IDENTICAL, lines, facts)
    if _groups(first) == _groups(second):
        return _same_clusters(pairing, lines, facts, sources)
    return _different_clusters(pairing, lines, facts, sources)


class _Pairing:
    """Two listings, with each cluster of the first paired with one of the second if it can be."""

    def __init__(self, first: Listing, second: Listing) -> None:
        self.first, self.second = first, second
        self.before, self.after = _numbers(first), _numbers(second)
        self.shared = [name for name in self.before if name in self.after]
        old, new = ([side[name] for name in self.shared] for side in (self.before, self.after))
        self.partner = _partners(Counter(zip(old, new)))
        self.moved = [name for name, a, b in zip(self.shared, old, new) if self.partner.get(a) != b]
        self.labels = np.array(old, np.intp) - 1, np.array(new, np.intp) - 1

    def facts(self) -> dict[str, Any]:
        before, after = self.before, self.after
        return {
            "moved": [
                {"gene": each, "from": before[each], "to": after[each]} for each in self.moved
            ],
            "missing": [name for name in before if name not in after],
            "extra": [name for name in after if name not in before],
            "repeated": sorted(_repeats(self.first) ^ _repeats(self.second)),
            "matches": {str(old): new for old, new in sorted(self.partner.items()) if old},
            "cocluster_index": cocluster_index(*self.labels) if self.shared else None,
            "adjusted_rand_index": adjusted_rand_index(*self.labels) if self.shared else None,
        }

    def move_of(self, name: str) -> str:
        actual, proper = self.after[name], self.partner.get(self.before[name])
        return f"{name} (in {actual})" if proper is None else f"{name} (in {actual}, not {proper})"


def _same_clusters(
    pairing: _Pairing, lines: list[str], facts: dict[str, Any], names: tuple[str, str]
) -> Comparison:
    renumbered = [f"{old} -> {new}" for old, new in sorted(pairing.partner.items()) if old != new]
    first, second = (sorted(filter(None, x.clusters)) for x in (pairing.first, pairing.second))
    how = list(compress(["renumbered", "reordered"], [renumbered, first != second]))
    summary = f"same clusters, {' and '.join(how) or 'under other headings'}"
    return Comparison(SAME, summary, lines + _listed(" -> ".join(names), renumbered), facts)


def _different_clusters(
    pairing: _Pairing, lines: list[str], facts: dict[str, Any], sources: tuple[str, str]
) -> Comparison:
    listed = {
        "moved": list(map(pairing.move_of, pairing.moved)),
        **{kind: facts[kind] for kind in ("missing", "extra", "repeated")},
    }
    pairs = [f"{old} -> {new}" for old, new in facts["matches"].items()]
    for title, items in {f"clusters paired, {' -> '.join(sources)}": pairs, **listed}.items():
        lines += _listed(title, items)
    shape = len(pairing.first.clusters), len(pairing.second.clusters)
    if pairing.shared and shape[0] * shape[1] <= MAX_TABLE_CELLS:
        lines += _overlap(contingency(*pairing.labels, shape), pairing.first, facts, sources)
    counts = [f"{len(names)} {kind}" for kind, names in listed.items() if names]
    summary = f"different: {', '.join(counts) or 'repeats differ'}"
    return Comparison(DIFFERENT, summary, lines, facts)


def _numbers(listing: Listing) -> dict[str, int]:
    parts = enumerate([listing.unclustered, *listing.clusters])
    return {name: number for number, names in parts for name in names}


def _repeats(listing: Listing) -> set[str]:
    counts = Counter(name for names in [listing.unclustered, *listing.clusters] for name in names)
    return {name for name, times in counts.items() if times > 1}


def _groups(listing: Listing) -> tuple[list[list[str]], list[str]]:
    return sorted(sorted(names) for names in listing.clusters if names), sorted(listing.unclustered)


def _partners(overlaps: Counter[tuple[int, int]]) -> dict[int, int]:
    """Pair clusters off, those that share the most genes first."""
    partner, taken = {0: 0}, {0}
    for old, new in sorted(overlaps, key=lambda pair: (-overlaps[pair], pair[0] != pair[1])):
        if old not in partner and new not in taken:
            partner[old] = new
            taken.add(new)
    return partner


def _overlap(
    table: Any, expected: Listing, facts: dict[str, Any], names: tuple[str, str]
) -> list[str]:
    facts["overlap"] = table.tolist()
    lines = []
    if max(table.shape) <= MAX_TABLE_WIDTH:
        width = len(str(max(table.max(), *table.shape))) + 2
        rows = [["", *range(1, table.shape[1] + 1)]]
        rows += [[n, *(count or "." for count in row)] for n, row in enumerate(table.tolist(), 1)]
        lines = [f"overlap: a row for each cluster of {names[0]}, a column for each of {names[1]}"]
        lines += ["".join(f"{cell:>{width}}" for cell in row) for row in rows]
    if facts["moved"] and table.any():
        row, column = most_changed(table)
        facts["most_changed"] = {"expected": row + 1, "actual": column + 1}
        lines.append(
            f"most changed: cluster {row + 1} of {names[0]} ({len(expected.clusters[row])} genes) "
            f"shares {table[row, column]} with its best match, cluster {column + 1} of {names[1]} "
            f"({table[:, column].sum()} genes)"
        )
    return lines


def _listed(title: str, items: Sequence[str]) -> list[str]:
    """A line with the first few items, or no line if there are none."""
    more = f", and {len(items) - MAX_SHOWN} more" if len(items) > MAX_SHOWN else ""
    return [f"{title}: {', '.join(items[:MAX_SHOWN])}{more}"] if items else []


def compare_pictures(
    expected: bytes,
    actual: bytes,
    sources: tuple[str, str] = ("expected", "actual"),
    genes: Sequence[str] = (),
) -> Comparison:
    """Rows are genes, counted from 1. JPEG smears a change over up to four rows on each side."""
    first = _pixels(expected, sources[0])
    second = first if actual == expected else _pixels(actual, sources[1])
    shapes = [[-(-len(p) // CELL_HEIGHT), -(-p.shape[1] // CELL_WIDTH)] for p in (first, second)]
    facts: dict[str, Any] = {"expected_cells": shapes[0], "actual_cells": shapes[1], "rows": []}
    if np.array_equal(first, second):
        return Comparison(IDENTICAL, IDENTICAL, [], facts)
    height, width = map(min, first.shape[:2], second.shape[:2])
    a, b = first[:height, :width], second[:height, :width]
    change = (np.maximum(a, b) - np.minimum(a, b)).sum(axis=(1, 2))
    by_row = np.add.reduceat(change, np.arange(0, height, CELL_HEIGHT))
    rows = [*(np.flatnonzero(by_row) + 1).tolist(), *range(len(by_row) + 1, max(shapes)[0] + 1)]
    facts["rows"] = rows
    runs = [[row for _, row in run] for _, run in groupby(enumerate(rows), lambda p: p[1] - p[0])]
    spans = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    lines = _listed("rows that differ", spans)
    if first.shape != second.shape:
        sizes = [f"{count} rows x {columns} columns" for count, columns in shapes]
        return Comparison(DIFFERENT, f"different: {sizes[1]} instead of {sizes[0]}", lines, facts)
    worst = facts["most_different_row"] = int(by_row.argmax()) + 1
    gene = f" ({genes[worst - 1]})" if len(genes) == len(by_row) else ""
    lines.append(f"most different: row {worst}{gene}")
    return Comparison(DIFFERENT, f"different: {len(rows)} of {len(by_row)} rows", lines, facts)


def _pixels(data: bytes, source: str) -> Any:
    try:
        with Image.open(io.BytesIO(data), formats=["JPEG", "PNG"]) as image:
            return np.asarray(image.convert("RGB"))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise InputError(f"{source} is not a whole JPG; give two JPGs, or two listings") from None


def result_key(name: str) -> str:
    """One spelling for a result's file name, which Java and Windows write in other ways."""
    return name.lower().replace("_euclid_", "_euclidean_").replace(".jpeg", ".jpg")


def _results_in(folder: Path) -> dict[str, Path]:
    files = [path for path in sorted(folder.iterdir()) if path.is_file() and path.name[0] != "."]
    return {result_key(p.name): p for p in files if p.suffix.lower() in (".txt", *_PICTURES)}


def _listing_at(path: Path) -> Listing | None:
    try:
        return parse_listing(decode(read_bytes(path), path.name), path.name)
    except InputError:
        return None


def _is_result(key: str, path: Path) -> bool:
    return bool(re.search(r"\.jpg$|_\d+\.txt$", key) or _listing_at(path))


def _compare_folders(expected: Path, actual: Path) -> Comparison:
    """A heatmap is held against that of the matching cluster, whatever its number."""
    wanted = {key: path for key, path in _results_in(expected).items() if _is_result(key, path)}
    found = _results_in(actual)
    if not wanted:
        raise InputError(f"{expected} holds no listings or JPGs; give the folder that has them")
    results: dict[str, Comparison] = {}
    twins: dict[str, tuple[str, Sequence[str]]] = {}
    unused = set(found)
    for key, path in sorted(wanted.items(), key=lambda item: item[0].endswith(".jpg")):
        twin, genes = twins.get(key, (key, ()))
        unused.discard(twin)
        result = results[path.name] = _compare_files(path, found.get(twin), genes)
        if twin != key and result.verdict == IDENTICAL:
            summary = f"same picture as {found[twin].name}"
            results[path.name] = result._replace(verdict=SAME, summary=summary)
        if "matches" in result.facts and (listing := _listing_at(path)):
            stem = key.removesuffix(".txt")
            theirs, ours = (_first_number(stem, names) for names in (found, wanted))
            for old, new in result.facts["matches"].items():
                twin = f"{stem}_{new - 1 + theirs}.jpg"
                twins[f"{stem}_{int(old) - 1 + ours}.jpg"] = twin, listing.clusters[int(old) - 1]
    extra = sorted(found[key].name for key in unused if _is_result(key, found[key]))
    return _of_all_files(results, extra, actual)


def _of_all_files(results: dict[str, Comparison], extra: list[str], actual: Path) -> Comparison:
    """The worst of the files' verdicts, with a line for each."""
    lines = []
    for name, result in sorted(results.items()):
        lines.append(f"{name}: {result.summary}")
        lines += [f"    {line}" for line in result.lines if result.verdict != IDENTICAL]
    lines += _listed(f"only in {actual}, and not compared", extra)
    tally = Counter(result.verdict for result in results.values())
    verdict = max(tally, key=VERDICTS.index)
    counts = ", ".join(f"{tally[each]} {each}" for each in VERDICTS if tally[each])
    files = {name: result.data() for name, result in sorted(results.items())}
    summary = f"{'same clusters' if verdict == SAME else verdict} (files: {counts})"
    return Comparison(verdict, summary, lines, {"files": files, "extra_files": extra})


def _first_number(stem: str, files: dict[str, Path]) -> int:
    """Whether a run's pictures count from 0 or from 1."""
    return 0 if f"{stem}_0.jpg" in files else 1


def _compare_files(expected: Path, actual: Path | None, genes: Sequence[str]) -> Comparison:
    if actual is None:
        return Comparison(DIFFERENT, "missing", [], {})
    try:
        if expected.suffix.lower() in _PICTURES:
            sources = str(expected), str(actual)
            return compare_pictures(read_bytes(expected), read_bytes(actual), sources, genes)
        return compare(str(expected), str(actual))
    except (InputError, OSError) as error:
        return Comparison(UNREADABLE, f"unreadable: {error}", [], {})
