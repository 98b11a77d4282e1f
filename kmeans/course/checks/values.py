"""A lab's arguments and results, as they travel in JSON."""

from __future__ import annotations

import math
import numbers
from collections.abc import Collection
from typing import Any

import numpy as np

from .rounds import their
from .tasks import Json

TOLERANCE = 1e-6  # absolute and relative


def encode(value: Any) -> Any:
    """A tuple becomes a list. What JSON lacks becomes {its kind: its contents}."""
    kind = type(value).__name__
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, int | str):
        return value
    if isinstance(value, numbers.Real):
        return float(value)
    if isinstance(value, list | tuple):
        return [encode(item) for item in value]
    if isinstance(value, np.ndarray):
        return {"array": encode(value.tolist())}
    if isinstance(value, set | frozenset):
        return {"set": sorted(map(encode, value), key=repr)}
    if isinstance(value, dict):
        return {"dict": sorted(map(encode, value.items()), key=lambda item: repr(item[0]))}
    if kind == "Gene":
        return {"Gene": [value.name, value.values.tolist()]}
    if kind == "Cluster":
        return {"Cluster": sorted(map(encode, value.genes), key=repr)}
    return {"other": repr(value)[:200]}


def is_alike(value: Any, expected: Any) -> bool:
    """Of two encoded values. An array is as good as a list, and 1 as 1.0.

    >>> is_alike({"array": [1, 0.3]}, [1.0, 0.1 + 0.2]), is_alike([1], [1, 1])
    (True, False)
    """
    a, b = (x.get("array", x) if isinstance(x, dict) else x for x in (value, expected))
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(is_alike(a[kind], b[kind]) for kind in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(is_alike, a, b))
    if isinstance(a, int | float) and isinstance(b, int | float):
        is_close = math.isclose(a, b, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
        return is_close or (math.isnan(a) and math.isnan(b))
    return bool(a == b)


def cluster_of(genes: Collection[Any], *centroid: Any) -> Any:
    """A Cluster that has these Genes."""
    cluster = their("Cluster")(*centroid)
    for gene in genes:
        cluster.add_gene(gene)
    return cluster


def decode(value: Any, genes: Json | None = None) -> Any:
    """A Gene that comes twice is one object, as it is in the lab, where `is` can compare them."""
    genes = {} if genes is None else genes
    if isinstance(value, list):
        return [decode(item, genes) for item in value]
    if not isinstance(value, dict):
        return value
    ((kind, contents),) = value.items()
    if kind == "Gene":
        if (key := repr(contents)) not in genes:
            genes[key] = their("Gene")(*contents)
        return genes[key]
    makers: Json = {"array": np.array, "set": set, "dict": dict, "Cluster": cluster_of}
    return makers[kind](decode(contents, genes))
