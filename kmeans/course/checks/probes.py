"""Call the student's code on one input, and say what came back. Judging happens elsewhere."""

from __future__ import annotations

import base64
import importlib
import numbers
import sys
from collections.abc import Callable, Set
from pathlib import Path
from typing import Any

import numpy as np

import kmeans
from kmeans.course.checks.rounds import MOST_ROUNDS, names_in, watching
from kmeans.course.checks.tasks import Json

MOST_FILE_BYTES = 20 << 20


def plain(value: Any) -> Any:
    """Numbers and sequences of any kind as JSON has them, and anything else as its repr."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, numbers.Number) and not isinstance(value, complex):
        return float(value)  # type: ignore[arg-type]
    if isinstance(value, list | tuple):
        return [plain(item) for item in value[:1000]]
    return repr(value)[:200]


def _genes(rows: list[Any]) -> list[Any]:
    return [kmeans.Gene(name, values) for name, values in rows]


def _cluster(genes: list[Any], *kept: Any) -> Any:
    cluster = kmeans.Cluster(*kept)
    for gene in genes:
        cluster.add_gene(gene)
    return cluster


def _table_file(given: Json) -> str:
    lines = ["\t".join([name, *map(repr, values)]) + "\n" for name, values in given["rows"]]
    Path("table.pcl").write_text("".join(lines), encoding="utf-8")
    return "table.pcl"


def _equality(a: Any, b: Any, stranger: Any) -> Json:
    equal = a.__eq__(b)
    facts: Json = {"equal": None if equal is None else bool(a == b)}
    try:
        facts["equals_strangers"] = any(bool(a == other) for other in (stranger, None))
    except (AttributeError, TypeError):
        facts["equals_strangers"] = True
    return facts


def gene_equality(given: Json, trace: Json) -> Any:
    a, b = _genes(given["rows"])
    facts = _equality(a, b, 7)
    trace["hashing"] = True
    return {**facts, "same_hash": hash(a) == hash(b)}


def distance(given: Json, trace: Json) -> Any:
    a, b = _genes(given["rows"])
    return plain(getattr(a, f"{given['metric']}_distance")(b))


def cluster_set(given: Json, trace: Json) -> Any:
    bystander, cluster = _cluster([]), _cluster(_genes(given["rows"]))
    members = list(cluster.genes)
    return {
        "is_set": isinstance(cluster.genes, Set),
        "all_genes": all(isinstance(member, kmeans.Gene) for member in members),
        "names": sorted(str(getattr(member, "name", member)) for member in members),
        "shared": len(bystander.genes) > 0,
    }


def cluster_equality(given: Json, trace: Json) -> Any:
    return _equality(_cluster(_genes(given["a"])), _cluster(_genes(given["b"])), 7)


def print_names(given: Json, trace: Json) -> Any:
    cluster = _cluster(_genes(given["rows"]))
    _printed()
    cluster.print_gene_names()
    return _printed()


def _printed() -> list[str]:
    """The lines printed since the last call."""
    return list(sys.stdout.take().splitlines())  # type: ignore[union-attr]


def centroid(given: Json, trace: Json) -> Any:
    first, *others = _genes(given["rows"])
    if given.get("empty"):
        return plain(_cluster([], first).centroid().values)
    cluster = _cluster([first])
    if given.get("grows"):
        cluster.centroid()
    for gene in others:
        cluster.add_gene(gene)
    try:
        result = cluster.centroid()
    except (IndexError, TypeError, ValueError):
        # Means of the wrong shape fail in provided code, whose error would not help.
        means = plain(cluster.mean_values())
        if isinstance(means, list) and len(means) == len(first.values):
            raise
        return means
    return plain(getattr(result, "values", result))


def _start(genes: Any) -> Any:
    if genes is None or not hasattr(genes, "__iter__"):
        return plain(genes)
    items = list(genes)
    if all(isinstance(item, kmeans.Gene) for item in items):
        return [gene.name for gene in items]
    return repr(items)[:200]


def first_start(given: Json, trace: Json) -> Any:
    table = kmeans.KMeans(_table_file(given))
    start = _start(table.first_genes(given["k"]))
    return {"starts": [start], "genes": _start(table.genes)}


def random_start(given: Json, trace: Json) -> Any:
    table = kmeans.KMeans(_table_file(given))
    starts = [_start(table.random_genes(given["k"], seed)) for seed in given["seeds"]]
    return {"starts": starts, "genes": _start(table.genes)}


def _clustering(result: Any) -> Any:
    is_list = isinstance(result, list | tuple | np.ndarray)
    if is_list and all(isinstance(item, kmeans.Cluster) for item in result):
        return names_in(result)
    return None if result is None else repr(result)[:200]


def assign(given: Json, trace: Json) -> Any:
    table = kmeans.KMeans(_table_file(given))
    named = {gene.name: gene for gene in table.genes}
    old = [
        _cluster([named[name] for name in names], kmeans.Gene("centroid", kept))
        for names, kept in zip(given["clusters"], given["kept"])
    ]
    before = list(old)
    result = table.assign_genes(old, getattr(kmeans.Gene, f"{given['metric']}_distance"))
    names = _clustering(result)
    trace["old_changed"] = _clustering(old) != given["clusters"]
    if isinstance(names, list):
        sets = {id(cluster.genes) for cluster in result}
        trace["old_changed"] |= any(id(cluster.genes) in sets for cluster in before)
        trace["repeats_a_cluster"] = len(sets) < len(result)
        trace["kept"] = [None if len(each.genes) else _kept(each) for each in result]
    return names


def _kept(cluster: Any) -> Any:
    try:
        return plain(cluster.centroid().values)
    except ValueError:
        return None


def loop(given: Json, trace: Json) -> Any:
    table = kmeans.KMeans(_table_file(given))

    def run(*start: Any) -> Any:
        result: Any = table.perform_clustering(given["k"], given["metric"], *start)
        return _clustering((table.clusters or None) if result is None else result)

    with watching(trace, given.get("enough", MOST_ROUNDS)):
        return [run("random", seed) for seed in given["seeds"]] if "seeds" in given else run()


def main(given: Json, trace: Json) -> Any:
    path = given.get("path") or _table_file(given)
    program = importlib.import_module("kmeans.main")
    with watching(trace):
        program.main(path, given["k"], given["metric"], given["name"], *given["start"])
    written = [file for file in sorted(Path().iterdir()) if file.suffix in (".txt", ".jpg")]
    return {
        "printed": _printed(),
        "files": {
            file.name: base64.b64encode(file.read_bytes()).decode()
            for file in written
            if file.name.startswith(given["name"]) and file.stat().st_size < MOST_FILE_BYTES
        },
    }


PROBES: dict[str, Callable[[Json, Json], Any]] = {
    "gene-equality": gene_equality,
    "euclidean": distance,
    "spearman": distance,
    "cluster-set": cluster_set,
    "cluster-equality": cluster_equality,
    "print-names": print_names,
    "centroid": centroid,
    "first-start": first_start,
    "random-start": random_start,
    "assign": assign,
    "loop": loop,
    "main": main,
}
