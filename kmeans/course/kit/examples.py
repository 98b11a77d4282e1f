"""A public case as a few lines that a student can paste into Python."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from kmeans.course.checks.lab_attempts import as_python
from kmeans.course.checks.tasks import TASKS, Json
from kmeans.course.checks.values import cluster_of, decode
from kmeans.provided.text import read_text

__all__ = ["RECORDED", "ROOT", "cluster_of", "example", "lab_example", "public_case", "recorded"]

ROOT = Path(__file__).resolve().parents[2]  # in the kit, this file is in kmeans/provided/
RECORDED = "tests/recorded.json.gz"
MAX_TYPED = 160  # letters; a longer value is fetched with `public_case`
_NEEDS_THE_CHECKS = {"colliding", "rehashed", "count_to"}  # which play tricks on the code

_GENES = "genes = [Gene(name, values) for name, values in rows]\n"
_NAMES = "print([sorted(gene.name for gene in cluster.genes) for cluster in new])"
_LINES = {
    "gene-equality": _GENES + "print(genes[0] == genes[1], hash(genes[0]) == hash(genes[1]))",
    "euclidean": _GENES + "print(genes[0].euclidean_distance(genes[1]))",
    "spearman": _GENES + "print(genes[0].spearman_distance(genes[1]))",
    "cluster-set": _GENES + "print(cluster_of(genes).genes)",
    "cluster-equality": "print(cluster_of([Gene(*row) for row in a])"
    " == cluster_of([Gene(*row) for row in b]))",
    "print-names": _GENES + "cluster_of(genes).print_gene_names()",
    "centroid": _GENES + "print(cluster_of(genes).mean_values())",
    "first-start": "print(KMeans(rows).first_genes({k}))",
    "random-start": "for seed in seeds: print(seed, KMeans(rows).random_genes({k}, seed))\n",
    "assign": "kmeans = KMeans(rows)\n"
    "old = [cluster_of([g for g in kmeans.genes if g.name in names], Gene('centroid', centroid))\n"
    "       for names, centroid in zip(clusters, kept)]\n"
    "new = kmeans.assign_genes(old, Gene.{metric}_distance)\n" + _NAMES,
    "loop": "kmeans = KMeans(rows)\n{earlier}new = kmeans.perform_clustering({run})\n" + _NAMES,
    "main": "from kmeans.main import main\nmain(rows, {k}, {metric!r}, {name!r}, *{start})",
}


def recorded(root: Path) -> Json:
    """The kit's cases, runs and labs, and its files as they were handed out."""
    return dict(json.loads(read_text(root / RECORDED)))


def public_case(todo: str, number: int) -> Any:
    """What a check gives to your code: by name for the classes, and in order for a lab."""
    given = recorded(ROOT)["cases"][todo][number]["given"]
    return given if todo in TASKS else decode(given)


def example(todo: str, number: int, given: Json) -> str:
    """The lines for a TODO of the classes; or none, if they could not show the fault."""
    if _NEEDS_THE_CHECKS.intersection(given):
        return ""
    run = f"{given.get('k')}, {given.get('metric')!r}" + ", 'random', 1" * ("seeds" in given)
    earlier = [f"kmeans.perform_clustering(*{each})\n" for each in given.get("earlier_runs", ())]
    code = _LINES[todo].format_map(given | {"run": run, "earlier": "".join(earlier)})
    values = []
    for key in ("rows", "a", "b", "seeds", "clusters", "kept"):
        if key in given:
            typed, fetched = repr(given[key]), f"public_case({todo!r}, {number})[{key!r}]"
            values.append(f"{key} = {typed if len(typed) <= MAX_TYPED else fetched}")
            if key == "rows" and len(typed) > MAX_TYPED:
                values.append("print(*rows, sep='\\n')  # each gene's name and values")
    return _with_imports("\n".join([*values, code]))


def lab_example(function: str, todo: str, number: int, arguments: list[Any]) -> str:
    typed = as_python(arguments)[1:-1]
    if len(typed) > 2 * MAX_TYPED or any(map(_has_separate_equals, arguments)):
        typed = f"*public_case({todo!r}, {number})"
    return _with_imports(f"print({function}({typed}))")


def _has_separate_equals(argument: Any) -> bool:
    """Whether equal whole numbers in it are not one object. Typed out, they would be."""
    numbers = [each for each in argument if type(each) is int] if type(argument) is list else []
    return len(set(numbers)) < len(set(map(id, numbers)))


def _with_imports(code: str) -> str:
    imports = ["import numpy as np"] if "np." in code else []
    for module, names in [
        ("kmeans", ("Gene", "KMeans")),
        ("kmeans.provided.examples", ("cluster_of", "public_case")),
    ]:
        if used := [name for name in names if f"{name}(" in code]:
            imports.append(f"from {module} import {', '.join(used)}")
    return "\n".join([*imports, code])
