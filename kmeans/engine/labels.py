"""Labels as users hold them, matched to a table's genes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, compress
from typing import Any, NamedTuple

import numpy as np

from kmeans.engine.dataset import Dataset
from kmeans.engine.metrics import is_flat
from kmeans.formats.labels import parse_labels
from kmeans.formats.results.tsv import from_text
from kmeans.provided.arrays import Ints
from kmeans.provided.errors import InputError, plural, some
from kmeans.provided.listing import NOT_CLUSTERED, Listing


class GeneLabels(NamedTuple):
    labels: Ints  # from 0, for each gene of a Dataset; -1 leaves it out
    numbers: Sequence[int]  # what each cluster is called
    names: Sequence[str]


def match_labels(data: Dataset, labels: Any) -> GeneLabels:
    """See `Clustering.from_labels`. A pandas object is matched by its index."""
    if hasattr(labels, "columns"):
        return _match_frame(data, labels)
    if isinstance(labels, Mapping):
        labels = _by_name(data, list(labels), list(labels.values()))
    elif hasattr(labels, "iloc"):
        labels = _by_name(data, labels.index.tolist(), labels.to_numpy(object, na_value=None))
    given, rows = parse_labels(labels), len(data.gene_of_row)
    if given.shape not in ((rows,), (len(data),)):
        raise InputError(f"need a label for each of {rows} rows, but the shape is {given.shape}")
    return _numbered(given[data.input_rows] if len(given) == rows else given, rows)


def match_listing(data: Dataset, listing: Listing, source: str, may_omit: bool) -> GeneLabels:
    """Unless `may_omit`, a gene that is not listed means that this is the wrong table."""
    label_of = dict.fromkeys(listing.unclustered, -1)
    for label, names in enumerate(listing.clusters):
        label_of |= dict.fromkeys(names, label)
    unlisted = [] if may_omit else [name for name in data.names if name not in label_of]
    if faults := _listing_faults(data, listing, label_of, unlisted):
        other_way = f", or list genes to leave out under {NOT_CLUSTERED!r}" if unlisted else ""
        raise InputError(
            f"{source} has {' and '.join(faults)}; give the table that this listing was made from, "
            f"with the same options{other_way}"
        )
    k = len(listing.clusters)
    labels = np.array([label_of.get(name, -1) for name in data.names], np.intp)
    return GeneLabels(labels, listing.numbers or range(1, k + 1), listing.names or [""] * k)


def _listing_faults(
    data: Dataset, listing: Listing, label_of: dict[str, int], unlisted: list[str]
) -> list[str]:
    times_listed = Counter(chain(*listing.clusters, listing.unclustered))
    known = {*data.names, *data.unclustered}
    left_out = data.table.values[list(data.unclustered_rows)]
    lacks_values = np.isnan(left_out).any(axis=1) & ~(is_flat(left_out) & data.for_shapes)
    genes_by_fault = {
        "listed more than once": [name for name, times in times_listed.items() if times > 1],
        f"not in {data.table.source}": [name for name in times_listed if name not in known],
        f"of {data.table.source} not listed": unlisted,
        "in a cluster but lacking values": [
            name for name in compress(data.unclustered, lacks_values) if label_of.get(name, -1) >= 0
        ],
    }
    return [
        f"{plural(len(genes), 'gene')} {fault} ({some(genes)})"
        for fault, genes in genes_by_fault.items()
        if genes
    ]


def _match_frame(data: Dataset, frame: Any) -> GeneLabels:
    """A table like that of `to_frame`, or the genes' TSV read by pandas."""
    if "cluster" not in frame.columns:
        raise InputError("a DataFrame of labels needs a column called cluster")
    if "gene" in frame.columns:
        frame = frame.set_index("gene").rename(index=lambda gene: from_text(str(gene)))
    matched = match_labels(data, frame["cluster"])
    if "cluster_name" not in frame.columns:
        return matched
    name_of = dict(zip(frame["cluster"], frame["cluster_name"].fillna("").astype(str)))
    return matched._replace(names=[name_of.get(number, "") for number in matched.numbers])


def _by_name(data: Dataset, keys: list[Any], labels: Any) -> Any:
    names = [str(key) for key in keys]
    if names == list(data.table.names):  # which may repeat
        return np.array(labels, object)
    label_of = dict(zip(names, labels))
    if absent := [name for name in data.names if name not in label_of]:
        if (by_row := _by_row_number(data, names, labels)) is not None:
            return by_row
        raise InputError(f"there is no label for {plural(len(absent), 'gene')} ({some(absent)})")
    for name, label in zip(names, labels):
        if label is not label_of[name] and label != label_of[name]:
            raise InputError(f"{name} has two labels; give each gene a name of its own")
    return np.array([label_of[name] for name in data.names], object)


def _by_row_number(data: Dataset, keys: list[str], labels: Any) -> Any:
    """A label for each input row, if the keys are a DataFrame's row numbers in any order."""
    index, count = data.table.input_index, len(data.gene_of_row)
    rows = list(map(str, range(max(count, len(keys))) if index is None else index.tolist()))
    if keys == rows:
        return np.array(labels, object)
    label_of = dict(zip(keys, labels))
    if len(label_of) == len(keys) and len(rows) == count and set(rows) <= set(keys):
        return np.array([label_of[row] for row in rows], object)
    return None


def _numbered(labels: Any, rows: int) -> GeneLabels:
    if labels.dtype.kind == "U":
        return _named(labels.tolist())
    numbers = labels.astype(np.float64)
    if (numbers % 1).any() or numbers.min() < -1 or not 0 <= numbers.max() < 2**53:
        raise InputError("labels must be names or whole numbers, with -1 for a row to leave out")
    whole = numbers.astype(np.intp)
    used = np.unique(whole[whole >= 0])
    first = 0 if used[0] == 0 else 1
    if first == 0 and used[-1] < rows:  # labels from 0 are positions, so an empty cluster stays
        used = np.arange(used[-1] + 1)
    places = np.where(whole < 0, -1, used.searchsorted(whole))
    return GeneLabels(places, (used + 1 - first).tolist(), [""] * len(used))


def _named(cells: list[str]) -> GeneLabels:
    """Clusters in the order of their names, with `c2` before `c10`."""
    distinct = sorted(set(cells) - {""})
    names = sorted(distinct, key=lambda name: re.sub(r"\d+", lambda run: run[0].zfill(20), name))
    place = {name: label for label, name in enumerate(names)}
    labels = np.array([place.get(cell, -1) for cell in cells], np.intp)
    return GeneLabels(labels, range(1, len(names) + 1), [" ".join(name.split()) for name in names])
