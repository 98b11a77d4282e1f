"""The public cases, which the kit holds, and the hidden ones, which an instructor's seed draws."""

from __future__ import annotations

import random
from functools import cache

from kmeans.course import cases, run_cases
from kmeans.course.checks.tasks import Json

Cases = dict[str, list[Json]]
_MAKERS = {
    "gene-equality": cases.gene_equality,
    "euclidean": cases.euclidean,
    "spearman": cases.spearman,
    "cluster-set": cases.cluster_set,
    "cluster-equality": cases.cluster_equality,
    "print-names": cases.print_names,
    "centroid": cases.centroid,
    "first-start": cases.first_start,
    "random-start": cases.random_start,
    "assign": run_cases.assign,
    "loop": run_cases.loop,
    "main": run_cases.main,
}


@cache
def public_cases() -> Cases:
    return {task: make(random.Random(f"public {task}")) for task, make in _MAKERS.items()}


@cache
def grading_cases(seed: int) -> Cases:
    """The public cases, and as many again that are hidden."""
    return {
        task: public_cases()[task]
        + [{**case, "hidden": True} for case in make(random.Random(f"hidden {seed} {task}"))]
        for task, make in _MAKERS.items()
    }
