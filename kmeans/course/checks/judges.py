"""Hold what the student's code returned against a recorded case. Each TODO has a judge here."""

from __future__ import annotations

import base64
import io
import math
from collections import Counter
from itertools import filterfalse
from typing import Any

import numpy as np
from PIL import Image

from kmeans.course.checks.tasks import Fault, Json
from kmeans.course.comparison import DIFFERENT, compare_pictures
from kmeans.provided.errors import InputError, plural
from kmeans.provided.heatmap import heatmap_jpeg
from kmeans.provided.listing import is_heading
from kmeans.provided.text import decode

ROUNDING_ERROR = 1e-13  # relative to a case's `scale`; any order of summing stays well within it
MAX_CHI2 = 80  # for the 20 choices of 3 genes out of 6; chance exceeds it twice in 10^9


def same(value: Any, expected: Any, tolerance: float) -> bool:
    if isinstance(value, list) and isinstance(expected, list):
        pairs = zip(value, expected)
        return len(value) == len(expected) and all(same(a, b, tolerance) for a, b in pairs)
    if isinstance(value, float) and isinstance(expected, int | float):
        return math.isclose(value, expected, rel_tol=ROUNDING_ERROR, abs_tol=tolerance)
    return bool(value == expected)


def shown(value: Any, digits: int = 6) -> str:
    if isinstance(value, list):
        items = [shown(item, digits) for item in value[:8]]
        return f"[{', '.join([*items, '...'] if len(value) > 8 else items)}]"
    return f"{value:.{digits}g}" if isinstance(value, float) else str(value)


def _genes(rows: list[Any]) -> str:
    genes = [f"{name} = {shown(values)}" for name, values in rows[:4]]
    return ", ".join([*genes, "..."] if len(rows) > 4 else genes) or "no genes"


def _contrast(what: str, value: Any, expected: Any) -> str:
    digits = 15 if shown(value) == shown(expected) else 6
    return f"{what}\nexpected: {shown(expected, digits)}\nyours:    {shown(value, digits)}"


def _equality_fault(case: Json, value: Any, question: str, lookalike: str) -> Fault | None:
    if value["equal"] != case["expected"]:
        detail = _contrast(question, value["equal"], case["expected"])
        return Fault("returns-nothing" if value["equal"] is None else "", detail)
    if not value["equals_itself"]:
        return Fault("", "An object does not equal itself.")
    if value["equals_other_types"]:
        return Fault("other-type", f"It was compared with 7, with None, and with {lookalike}.")
    return None


def gene_equality(case: Json, value: Any, trace: Json) -> Fault | None:
    genes = _genes(case["given"]["rows"])
    if value["equal"] and case["expected"] and not value["same_hash"]:
        return Fault("hash-differs", f"These need one hash: {genes}")
    fault = _equality_fault(case, value, f"Are these equal? {genes}", "its own name")
    return fault or (None if value["hashes_vary"] else Fault("poor-hash", ""))


def _numbers(case: Json, value: Any, trace: Json) -> Fault | None:
    if same(value, case["expected"], case["scale"] * ROUNDING_ERROR):
        return None
    detail = _contrast(f"For {_genes(case['given']['rows'])}", value, case["expected"])
    if value is None:
        return Fault("returns-nothing", detail)
    is_near = same(value, case["expected"], max(0.06, case["scale"] * 1e-6))
    return Fault("rounded" if is_near else "", detail)


euclidean = spearman = centroid = _numbers


def cluster_set(case: Json, value: Any, trace: Json) -> Fault | None:
    added = shown([name for name, _ in case["given"]["rows"]])
    detail = _contrast(f"After adding {added} to a new cluster", value["names"], case["expected"])
    if not value["is_set"]:
        return Fault("not-a-set", "`self.genes` is of another type.")
    if value["shared"]:
        return Fault("shared-set", f"{added} were added to one cluster, and another is not empty.")
    if not value["all_genes"]:
        return Fault("names-for-genes", f"After adding Genes it holds {shown(value['names'])}.")
    if value["names"] == case["expected"]:
        return None
    return Fault("gene-not-added" if set(value["names"]) < set(case["expected"]) else "", detail)


def cluster_equality(case: Json, value: Any, trace: Json) -> Fault | None:
    a, b = (_genes(case["given"][side]) for side in "ab")
    return _equality_fault(case, value, f"Is {{{a}}} equal to {{{b}}}?", "a list of its genes")


def print_names(case: Json, value: Any, trace: Json) -> Fault | None:
    lines, expected = [line.rstrip() for line in value if line.strip()], case["expected"]
    if lines == expected:
        return None
    detail = _contrast("The lines printed", [line[:60] for line in lines], expected)
    return Fault(_printing_mistake(lines, expected), detail)


def _printing_mistake(lines: list[str], expected: list[str]) -> str:
    names = [line for line in lines if line in expected]
    if names == expected:
        return "prints-none" if "None" in lines else "extra-output"
    if sorted(names) == expected:
        return "sorted-ignoring-case" if names == sorted(names, key=str.lower) else "unsorted-names"
    if not names and all(name in "".join(lines) for name in expected):
        return "not-one-a-line"
    return "" if lines else "not-printed"


def _start_fault(case: Json, value: Any) -> Fault | None:
    names, k = [name for name, _ in case["given"]["rows"]], case["given"]["k"]
    for start in value["starts"]:
        if not isinstance(start, list):
            return Fault("not-genes" if start else "returns-nothing", f"It returned {start}")
        if len(start) != k or not set(start) <= set(names):
            detail = f"For k = {k} of {shown(names)} it gave {shown(start)}"
            return Fault("start-off-by-one" if abs(len(start) - k) == 1 else "", detail)
    if value["genes"] != names:
        return Fault("reorders-genes", _contrast("`self.genes` afterwards", value["genes"], names))
    return None


def first_start(case: Json, value: Any, trace: Json) -> Fault | None:
    fault, start = _start_fault(case, value), value["starts"][0]
    if fault or start == case["expected"]:
        return fault
    names = [name for name, _ in case["given"]["rows"]]
    detail = _contrast(f"For k = {len(start)} of {shown(names)}", start, case["expected"])
    return Fault("start-off-by-one" if start == names[1 : len(start) + 1] else "", detail)


def random_start(case: Json, value: Any, trace: Json) -> Fault | None:
    return _start_fault(case, value) or _seed_fault(case, value) or _fairness_fault(case, value)


def _seed_fault(case: Json, value: Any) -> Fault | None:
    """One seed must give one start, of different genes, and no seed must give a new one."""
    k = case["given"]["k"]
    by_seed: dict[int | None, list[str]] = {}
    for seed, start in zip(case["given"]["seeds"], value["starts"], strict=True):
        if len(set(start)) < k:
            return Fault("start-with-repeats", f"Seed {seed} gave {shown(start)}.")
        if seed is None and by_seed.get(None) == start:
            return Fault("start-needs-a-seed", f"It gave {shown(start)} twice.")
        if by_seed.setdefault(seed, start) != start and seed is not None:
            detail = f"Seed {seed} gave {shown(by_seed[seed])}, and then {shown(start)}."
            return Fault("seed-ignored", detail)
    if detail := other_start(case["given"]["seeds"], value["starts"], value.get("rehashed", [])):
        return Fault("start-follows-set-order", detail)
    return None


def other_start(seeds: list[int], starts: list[Any], later_starts: list[Any]) -> str:
    """The first seed for which two runs of the program differ, in words."""
    for seed, start, again in zip(seeds, starts, later_starts):
        if start != again:
            return f"Seed {seed} gave {shown(start)}, and in another run {shown(again)}."
    return ""


def _fairness_fault(case: Json, value: Any) -> Fault | None:
    """Every gene must be chosen sometimes and, given enough seeds, every choice as often."""
    names, k = [name for name, _ in case["given"]["rows"]], case["given"]["k"]
    by_seed = dict(zip(case["given"]["seeds"][::-1], value["starts"][::-1]))
    choices = Counter(frozenset(start) for start in by_seed.values())
    if missed := [name for name in names if not any(name in choice for choice in choices)]:
        detail = f"Of {shown(names)}, {len(by_seed)} seeds never chose {shown(missed)}."
        return Fault("start-misses-genes" if len(choices) > 1 else "start-never-varies", detail)
    possible, counts = math.comb(len(names), k), np.array(list(choices.values()))
    fair = len(by_seed) / possible
    if fair >= 30 and (len(counts) < possible or ((counts - fair) ** 2).sum() / fair > MAX_CHI2):
        detail = f"{len(by_seed)} seeds made {len(counts)} of the {possible} choices of {k} genes"
        times = f"from {counts.min()} to {counts.max()} times each"
        return Fault("start-not-uniform", f"{detail} out of {len(names)}, {times}.")
    return None


def divergence(case: Json, rounds: list[Any]) -> str:
    """The first gene that these rounds put in another cluster than the recorded ones do."""
    recorded = zip(rounds, case["rounds"], case["distances"])
    for number, (yours, right, distances) in enumerate(recorded, case.get("round", 1)):
        if yours == right:
            continue
        where = f"First divergence: {case['title']}, round {number}."
        if len(yours) != len(right):
            return f"{where}\nIt gives {plural(len(yours), 'cluster')} instead of {len(right)}."
        members = [set(names) for names in yours]
        should = {name: n for n, names in enumerate(right) for name in names}
        for (name, _), row in zip(case["given"]["rows"], distances):
            went = [n for n, names in enumerate(members) if name in names]
            if went != [should[name]]:
                return f"{where}\n{_misplaced(name, went, should[name], row)}"
    return ""


def _misplaced(name: str, went: list[int], proper: int, distances: list[float]) -> str:
    digits = 6 if len(set(map(shown, distances))) == len(set(distances)) else 12
    places = [f"cluster {n} (distance {d:.{digits}g})" for n, d in enumerate(distances, 1)]
    actual = " and ".join(places[label] for label in went) or "no cluster"
    only = "only " if len(went) > 1 else ""
    return f"{name} went to {actual},\nbut should have gone to {only}{places[proper]}."


def _not_clusters(value: Any) -> Fault | None:
    if value is None:
        return Fault("returns-nothing", "It must return a list of Clusters.")
    if not isinstance(value, list):
        return Fault("", f"It must return a list of Clusters, but returned {value}")
    return None


def assign(case: Json, value: Any, trace: Json) -> Fault | None:
    if fault := _not_clusters(value):
        return Fault("same-object", fault.detail) if trace["old_changed"] else fault
    given, detail = case["given"], divergence(case, [value])
    surplus = sum(map(len, value)) - len(given["rows"])
    if trace["repeats_a_cluster"]:
        return Fault("one-cluster-k-times", detail)
    if surplus > 0:
        keeps_old = all(set(old) <= set(new) for old, new in zip(given["clusters"], value))
        return Fault("not-emptied" if keeps_old else "", detail)
    if trace["old_changed"]:
        return Fault("same-object", detail or "The clusters passed in were changed, or returned.")
    if value != case["expected"]:
        if value == [names for names in case["expected"] if names]:
            return Fault("loses-centroid", detail)
        return Fault("genes-left-out" if surplus else "", detail)
    if trace["genes_changed"]:
        return Fault("reorders-genes", "`self.genes` is not as it was.")
    return _empty_cluster_fault(case, value, trace)


def _empty_cluster_fault(case: Json, value: Any, trace: Json) -> Fault | None:
    for number, (names, kept, right) in enumerate(zip(value, trace["kept"], case["centroids"]), 1):
        if not names and not same(kept, right, 1e-9):
            what = f"{case['title']}: the centroid of cluster {number}, which got no genes"
            return Fault("loses-centroid", _contrast(what, kept, right))
    return None


def loop(case: Json, value: Any, trace: Json) -> Fault | None:
    if last := case["given"].get("count_to"):
        detail = f"In a run where genes move for {last} rounds, it returned round {value}."
        mistake = "round-limit" if value > 3 else "stops-on-small-change"
        return None if value == last else Fault(mistake, detail)
    if "seeds" in case["given"]:
        detail = f"{len(value)} seeds with the random start all gave one result."
        return Fault("ignores-init", detail) if all(v == value[0] for v in value) else None
    if value == case["expected"]:
        return None
    if fault := _not_clusters(value):
        return fault
    if not any(value):
        return Fault("result-not-kept", f"{case['title']}: the clusters returned have no genes.")
    if where := trace.get("compares_centroids"):
        return Fault("compares-centroid-names", f"At {where}")
    if value in case["rounds"]:
        done = case["rounds"].index(value) + 1
        effect = divergence(case, [*case["rounds"][:done], value])
        return Fault("stops-early", f"It returned the clusters of round {done}.\n{effect}".strip())
    detail = divergence(case, trace["rounds"]) or divergence(case, [*case["rounds"][:-1], value])
    return Fault("", detail or f"{case['title']} ends with other clusters than it should.")


def _listing_fault(printed: list[str], from_main: list[str], right: list[str]) -> Fault | None:
    """Lines printed by other methods, or around the listing, are for debugging: they get a note."""
    lines = [line.rstrip() for line in printed if line.strip()]
    if lines == right:
        return None if len(lines) == len(printed) else Fault("extra-output", "")
    inside = _within_listing(lines, right)
    listed = [line for line in inside if line in right]
    foreign = set(map(str.rstrip, from_main)).intersection(inside).difference(right)
    alike = next((n for n, pair in enumerate(zip(inside, right)) if pair[0] != pair[1]), 0)
    detail = _contrast(f"The listing, from line {alike + 1}", inside[alike:], right[alike:])
    if "None" in from_main:
        return Fault("prints-none", detail)
    if listed == right:
        return Fault("lines-in-listing", detail) if foreign else Fault("extra-output", "")
    if list(filterfalse(is_heading, listed)) != list(filterfalse(is_heading, right)):
        return Fault("wrong-listing", detail)
    if "Cluster 0" in lines:
        return Fault("numbered-from-zero", detail)
    return Fault("other-headings" if foreign else "wrong-listing", detail)


def _within_listing(lines: list[str], right: list[str]) -> list[str]:
    """From the first heading, however it is spelled, to the last line that belongs."""
    if right[0] in lines and "Cluster 0" not in lines:
        lines = lines[lines.index(right[0]) :]
    places = [place for place, line in enumerate(lines) if line in right]
    if not places:
        return lines
    lacks_heading = places[0] > 0 and lines[places[0]] != right[0]
    return lines[places[0] - 1 if lacks_heading else places[0] : places[-1] + 1]


def main(case: Json, value: Any, trace: Json) -> Fault | None:
    given = case["given"]
    if given["start"][0] == "random":
        start = set(map(str, given["start"]))
        detail = f"`init` and `seed` were {shown(given['start'])}, and were not both passed on."
        return (
            None if start <= set(trace.get("arguments", start)) else Fault("ignores-init", detail)
        )
    stem, clusters = f"{given['name']}_{given['metric']}_{given['k']}", case["expected"]
    listing = [line for n, names in enumerate(clusters, 1) for line in (f"Cluster {n}", *names)]
    files = {name: base64.b64decode(data) for name, data in value["files"].items()}
    wrote = f"It wrote {', '.join(files)[:200] or 'no files'}."
    fault = _listing_fault(value["printed"], value["from_main"], listing)
    if fault and fault.mistake == "wrong-listing":
        # What was printed while clustering is for debugging, even if it has names or headings.
        later = value["printed"][value["clustered_at"] :]
        fault = _listing_fault(later, value["from_main"], listing) or Fault("extra-output", "")
    if fault and fault.mistake == "wrong-listing":
        return fault
    if decode(files.get(f"{stem}.txt", b""), stem).split() != " ".join(listing).split():
        return Fault("listing-not-saved", f"{stem}.txt must hold the listing. {wrote}")
    return _picture_fault(case, stem, files, wrote) or fault


def _picture_fault(case: Json, stem: str, files: dict[str, bytes], wrote: str) -> Fault | None:
    if f"{stem}_0.jpg" in files:
        return Fault("numbered-from-zero", wrote)
    values = dict(case["given"]["rows"])
    for number, names in enumerate(case["expected"], 1):
        name, rows = f"{stem}_{number}.jpg", np.array([values[name] for name in names], float)
        if names and not same_picture(heatmap_jpeg(rows), files.get(name, b"")):
            return Fault("wrong-pictures", f"{name} must show cluster {number}. {wrote}")
    return None


def same_picture(expected: bytes, actual: bytes) -> bool:
    """Sizes are compared first, since a small file can unpack to a huge picture."""
    if expected == actual:
        return True
    try:
        sizes = {Image.open(io.BytesIO(data), formats=["JPEG"]).size for data in (expected, actual)}
        return len(sizes) == 1 and compare_pictures(expected, actual).verdict != DIFFERENT
    except (InputError, OSError, Image.DecompressionBombError):
        return False
