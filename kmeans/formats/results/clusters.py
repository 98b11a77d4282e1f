"""The files of a clustering: their names, and its listing, heatmaps and tables."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from kmeans.formats.outputs import Outputs, is_redirected_to
from kmeans.formats.results.large_heatmaps import jpeg_of_any_size
from kmeans.formats.results.tsv import format_tsv
from kmeans.formats.tables.table import Table
from kmeans.provided import heatmap
from kmeans.provided.errors import InputError, some
from kmeans.provided.listing import Listing, format_listing, parse_listing
from kmeans.provided.text import read_text

MAX_HTML_ROWS = 50


def parse_standard_name(path: str) -> tuple[str | None, int]:
    """The metric and K in a name such as `human_euclidean_5.txt`; otherwise None and 0."""
    named = re.search(r"(?i)_(euclid|euclidean|spearman|spearman-avg|pearson)_(\d+)\.txt$", path)
    return (named[1], int(named[2])) if named else (None, 0)


def allow_replacing_course_files(outputs: Outputs, stem: str, listing: Listing) -> None:
    """The course's plain command keeps no record, and like Java's it replaces its own names."""
    for number in listing.numbers:
        outputs.allow_replacing(f"{stem}_{number}.jpg")
    genes = set(listing.unclustered).union(*listing.clusters)
    if os.path.isfile(f"{stem}.txt") and _is_plain_listing(f"{stem}.txt", genes):
        outputs.allow_replacing(f"{stem}.txt")


def _is_plain_listing(path: str, genes: set[str]) -> bool:
    """Whether a file holds our headings and just these genes, in the order that we write."""
    try:
        text = read_text(path)
        found = parse_listing(text, path, genes)
    except InputError:
        return False
    as_we_write_it = format_listing(Listing(found.clusters, found.unclustered))
    return text == as_we_write_it and genes == set(found.unclustered).union(*found.clusters)


def write_listing(outputs: Outputs, stem: str, listing: Listing) -> None:
    # Windows cannot replace the file that standard output holds open; printing fills it instead.
    if not (os.name == "nt" and is_redirected_to(f"{stem}.txt")):
        outputs.write(f"{stem}.txt", format_listing(listing))


def write_heatmaps(
    outputs: Outputs,
    stem: str,
    listing: Listing,
    table: Table,
    map_clusters: Callable[..., Iterable[bytes]],
) -> None:
    """`table` has each gene once, under its listed name."""
    row_of = {name: row for row, name in enumerate(table.names)}

    def draw(genes: list[str]) -> bytes:
        rows = [row_of[gene] for gene in genes]
        return jpeg_of_any_size(table.values.take(rows, axis=0)) if rows else b""

    for number, picture in zip(listing.numbers, map_clusters(draw, listing.clusters)):
        if picture:
            outputs.write(f"{stem}_{number}.jpg", picture)
        else:  # the assignment's rule: grading scripts must find no file of this name
            outputs.remove(f"{stem}_{number}.jpg")


def heatmap_notes(stem: str, listing: Listing, conditions: int) -> list[str]:
    """What became of the heatmaps that are too large for JPEG."""
    notes = []
    for number, genes in zip(listing.numbers, listing.clusters):
        if genes and not heatmap.fits(len(genes), conditions):
            is_averaged = max(len(genes), conditions) > heatmap.MAX_SIDE
            change = "thinner cells and averages neighbours" if is_averaged else "thinner cells"
            notes.append(
                f"note: {stem}_{number}.jpg has {change}, "
                f"because JPEG ends at {heatmap.MAX_SIDE:,} pixels a side"
            )
    return notes


def write_tables(
    outputs: Outputs, stem: str, genes: Mapping[str, Sequence[Any]], centroids: Table
) -> None:
    """The centroids keep every digit, so that `assign` can carry the clustering to new genes."""
    ending = "_genes.tsv" if "distance" in genes else "_memberships.tsv"
    outputs.write(stem + ending, format_tsv(list(genes), zip(*genes.values())))
    rows = ([name, *row] for name, row in zip(centroids.names, centroids.values.tolist()))
    text = format_tsv(["cluster", *centroids.conditions], rows, digits="")
    outputs.write(f"{stem}_centroids.tsv", text)


def html_summary(title: str, listing: Listing, notes: Sequence[str]) -> str:
    """A table of the clusters, for a notebook."""
    from html import escape

    headings = [f"{number} {name}".strip() for number, name in zip(listing.numbers, listing.names)]
    groups = list(zip(headings, listing.clusters))[:MAX_HTML_ROWS]
    rows = "".join(
        f"<tr><th>{escape(heading)}</th><td>{len(genes)}</td>"
        f'<td style="text-align:left">{escape(some(genes, 8))}</td></tr>'
        for heading, genes in groups
    )
    header = '<tr><th>Cluster</th><th>Size</th><th style="text-align:left">Members</th></tr>'
    below = "<br>".join(map(escape, notes))
    return f"<p><b>{escape(title)}</b></p><table>{header}{rows}</table><p>{below}</p>"
