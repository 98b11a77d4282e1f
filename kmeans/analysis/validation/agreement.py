"""How far two clusterings of the same genes agree, from their contingency table."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from kmeans.formats.labels import parse_labels
from kmeans.provided.arrays import Bools, Ints
from kmeans.provided.errors import InputError


def contingency(a: Ints, b: Ints, shape: tuple[int, int]) -> Ints:
    """Cell (i, j) counts the genes labelled i in `a` and j in `b`. Label -1 is left out."""
    both = (a >= 0) & (b >= 0)
    cells = a[both].astype(np.intp) * shape[1] + b[both]
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)


def most_changed(table: Ints) -> tuple[int, int]:
    """The row whose best match among the columns is the worst (by Jaccard), and that match."""
    sizes = table.sum(axis=1)
    jaccard = table / np.maximum(sizes[:, None] + table.sum(axis=0) - table, 1)
    row = int(np.where(sizes > 0, jaccard.max(axis=1), np.inf).argmin())
    return row, int(jaccard[row].argmax())


def table_cocluster_index(table: Ints) -> float:
    """`cocluster_index`, from a contingency table."""
    return _jaccard(_pairs(table.ravel()), _pairs(table.sum(axis=1)), _pairs(table.sum(axis=0)))


def cocluster_index(a: Any, b: Any) -> float:
    """Gene pairs together in both clusterings, over pairs together in either.

    Args:
        a: A Clustering, or labels: numbers or words, with -1, NaN or None for a gene to leave out.
        b: Another. If both name their genes (a Clustering, Series, dict, or DataFrame with a
            `cluster` column), those that they share are matched by name.

    >>> cocluster_index([1, 3, 2, 1, 2, 2], [2, 1, 1, 2, 3, 3])
    0.4
    """
    return _jaccard(*_pair_counts(a, b)[:3])


def adjusted_rand_index(a: Any, b: Any) -> float:
    """1 for the same grouping, and about 0 for agreement by chance; see `cocluster_index`."""
    in_both, in_a, in_b, pairs = _pair_counts(a, b)
    room = (in_a + in_b) * pairs - 2 * in_a * in_b
    return 2 * (in_both * pairs - in_a * in_b) / room if room else 1.0


def _jaccard(in_both: int, in_a: int, in_b: int) -> float:
    return in_both / (in_a + in_b - in_both) if in_a + in_b else 1.0


def _pairs(sizes: Ints) -> int:
    return int(sizes @ (sizes - 1)) // 2


def _pair_counts(a: Any, b: Any) -> tuple[int, int, int, int]:
    """Pairs together in both, in `a`, in `b`, and all pairs, among genes that both cluster."""
    first, second = map(parse_labels, _aligned(a, b))
    both = _is_clustered(first) & _is_clustered(second)
    rows, columns = _numbered(first[both]), _numbered(second[both])
    cells = _numbered(rows * (int(columns.max(initial=0)) + 1) + columns)
    in_both, in_a, in_b = (_pairs(np.bincount(labels)) for labels in (cells, rows, columns))
    return in_both, in_a, in_b, len(rows) * (len(rows) - 1) // 2


def _aligned(a: Any, b: Any) -> tuple[Any, Any]:
    (first, names), (second, others) = _labels_and_names(a), _labels_and_names(b)
    if names is None or others is None or (names := [*map(str, names)]) == [*map(str, others)]:
        if first.ndim != 1 or first.shape != second.shape:
            raise InputError(
                f"need a label for each gene in both, but shapes are {first.shape} and "
                f"{second.shape}"
            )
        return first, second
    ours, theirs = _by_name(a), _by_name(b)
    if not (shared := [name for name in ours if name in theirs]):
        raise InputError("the two clusterings name no gene alike; give arrays to match by place")
    return np.array([ours[n] for n in shared], object), np.array(
        [theirs[n] for n in shared], object
    )


def _labels_and_names(labels: Any) -> tuple[Any, Any]:
    if hasattr(labels, "columns"):
        if "cluster" not in labels.columns:
            raise InputError("a DataFrame of labels needs a column called cluster")
        labels = (labels.set_index("gene") if "gene" in labels.columns else labels)["cluster"]
    if hasattr(labels, "iloc"):
        return labels.astype(object).where(labels.notna(), None).to_numpy(), labels.index
    if isinstance(labels, Mapping):
        return np.array(list(labels.values()), object), labels
    if hasattr(result := getattr(labels, "clustering", labels), "gene_labels"):
        is_whole = result.table.row_of_input is None
        return result.labels, result.table.names if is_whole else [None] * len(result.labels)
    return parse_labels(labels), None


def _by_name(source: Any) -> dict[str, Any]:
    if hasattr(result := getattr(source, "clustering", source), "gene_labels"):
        return dict(zip(result.data.names, result.gene_labels.tolist()))  # repeats are renamed
    labels, names = _labels_and_names(source)
    label_of: dict[str, Any] = {}
    for name, label in zip(map(str, names), labels):
        if label_of.setdefault(name, label) not in (label,):
            raise InputError(f"{name} has two labels; give each gene a name of its own")
    return label_of


def _is_clustered(labels: Any) -> Bools:
    return np.asarray(labels != ("" if labels.dtype.kind == "U" else -1))


def _numbered(labels: Any) -> Ints:
    """Labels of any kind as small numbers, which can be counted without sorting."""
    if labels.dtype.kind == "i" and labels.size and 0 <= labels.min() <= labels.max() < len(labels):
        return np.asarray(labels, np.intp)
    return np.unique(labels, return_inverse=True)[1]
