"""The listing: a heading for each cluster, followed by its gene names."""

from __future__ import annotations

import os
import re
from collections.abc import Container, Sequence
from itertools import pairwise
from typing import NamedTuple

from kmeans.provided.errors import InputError
from kmeans.provided.text import read_text, source_name

NOT_CLUSTERED = "Not clustered"
# Ours is `Cluster 1`; people also write `cluster #0:`, `Cluster 1 (92 genes)`, `Cluster 1: heat`.
_HEADING = r"(?i)([-=*#\s]*cluster(?:\s*(?:number|no\.?))?[\s#:_]*)(\d{1,9})(\D.{0,500})?"
_SIZE = r"(?i)(?<![\w ]) ?(?:size[\s:=]*\d+|n ?= ?\d+|(?:has |with )?\d+ genes?)(?! ?\w)"
_UNLISTABLE = rf"\n[^\S\n]*(Cluster \d+[-=*#:.]*|{NOT_CLUSTERED}|)[^\S\n]*(?=\n)"


class Listing(NamedTuple):
    clusters: list[list[str]]  # in the order written
    unclustered: Sequence[str] = ()
    numbers: Sequence[int] = ()  # each cluster's, if they are not 1 to K
    names: Sequence[str] = ()  # each cluster's, if any has one


def format_listing(listing: Listing) -> str:
    """The listing's text, with the names sorted by code point.

    >>> format_listing(Listing([["b", "a"], []], ["c"])).splitlines()
    ['Cluster 1', 'a', 'b', 'Cluster 2', 'Not clustered', 'c']
    """
    lines = []
    for place, genes in enumerate(listing.clusters):
        heading = f"Cluster {listing.numbers[place] if listing.numbers else place + 1}"
        if listing.names and listing.names[place]:
            heading += f" ({listing.names[place]})"
        lines += [heading, *sorted(genes)]
    if listing.unclustered:
        lines += [NOT_CLUSTERED, *sorted(listing.unclustered)]
    return "\n".join(lines) + "\n"


def is_heading(line: str) -> bool:
    """Whether this is a cluster's heading in any style, with or without a name."""
    return re.fullmatch(_HEADING, line.strip()) is not None


def check_gene_names(names: Sequence[str], source: str) -> None:
    """Refuse names that a listing could not hold."""
    text = "\n".join(["", *names, ""])
    if text.count("\n") != len(names) + 1 or "\r" in text:
        name = next(name for name in names if "\n" in name or "\r" in name)
        raise InputError(f"{source}: the gene name {name!r} holds a line break; rename the gene")
    if match := re.search(_UNLISTABLE, text):
        name, row = match[1], text.count("\n", 0, match.start()) + 1
        fault = f"is named {name!r}, like a heading of the listing" if name else "has no name"
        raise InputError(f"{source}: gene number {row} {fault}; give it another name")


def parse_listing(text: str, source: str, genes: Container[str] = ()) -> Listing:
    """A listing as we write it, or as people print and edit it. None of `genes` is a heading.

    >>> parse_listing("Cluster 1\\na\\nCluster 3: heat\\nb", "edited.txt")
    Listing(clusters=[['a'], ['b']], unclustered=[], numbers=[1, 3], names=['', 'heat'])
    """
    lines = [line.strip() for line in text.split("\n")]
    return _as_written([*filter(None, lines)], genes) or _as_edited(lines, source, genes)


def read_listing(
    path: str | os.PathLike[str], encoding: str | None = None, genes: Container[str] = ()
) -> Listing:
    listing = parse_listing(read_text(path, encoding), source_name(path), genes)
    for number, following in pairwise(sorted(listing.numbers)):
        if number == following:
            raise InputError(
                f"{source_name(path)} has two clusters numbered {number}; give each its own number"
            )
    return listing


def _as_written(lines: list[str], genes: Container[str]) -> Listing | None:
    """The listing if it is just as we write it, in which a gene may resemble a heading."""
    clusters: list[list[str]] = []
    end = lines.index(NOT_CLUSTERED) if NOT_CLUSTERED in lines else len(lines)
    next_heading = "Cluster 1"
    for place, line in enumerate(lines):
        if line == next_heading and place < end:
            clusters.append([])
            next_heading = f"Cluster {len(clusters) + 1}"
        elif not clusters or re.fullmatch(r"Cluster \d+", line):
            return None
        elif place < end:
            clusters[-1].append(line)
    unclustered = lines[end + 1 :]
    if not clusters or any(names != sorted(names) for names in [*clusters, unclustered]):
        return None
    # By chance, a last heading that has been given a name can be in order among the genes.
    is_last_heading = re.compile(rf"{next_heading}\b").match
    if any(is_last_heading(name) and name not in genes for name in clusters[-1]):
        return None
    return Listing(clusters, unclustered)


def _as_edited(lines: list[str], source: str, genes: Container[str]) -> Listing:
    clusters: list[list[str]] = []
    numbers, names = [], []
    unclustered: list[str] = []
    current: list[str] | None = None
    style = None
    for line_number, typed in enumerate(lines, 1):
        line = typed if typed in genes else _unquoted(typed)
        heading = None if line in genes else re.fullmatch(_HEADING, line)
        # An unknown gene may be called `cluster_7`, so the first heading sets the style.
        if heading and (genes or style in (None, _style(heading[1]))):
            style, current = _style(heading[1]), []
            clusters.append(current)
            numbers.append(int(heading[2]))
            names.append(_cluster_name(heading[3] or ""))
        elif line not in genes and re.match(rf"(?i)[-=*# ]*{NOT_CLUSTERED}\b", line):
            current = unclustered
        elif line:
            if current is None:
                raise InputError(
                    f"{source}, line {line_number}: expected a heading such as 'Cluster 1', but "
                    f"found {line[:40]!r}; give the listing that a clustering wrote"
                )
            current.append(line)
    return _tidied(Listing(clusters, unclustered, numbers, names), source)


def _tidied(listing: Listing, source: str) -> Listing:
    """Without numbers that only count from 1, or names that are all empty."""
    clusters, unclustered, numbers, names = listing
    if not clusters or (any(names) and not any(clusters)):
        raise InputError(f"{source} holds no clusters; give the listing that a clustering wrote")
    is_standard = list(numbers) == list(range(1, len(numbers) + 1))
    return Listing(
        clusters, unclustered, () if is_standard else numbers, names if any(names) else ()
    )


def _style(prefix: str) -> str:
    return re.sub(r"\s+", " ", prefix.lower().lstrip("-=*# "))


def _cluster_name(text: str) -> str:
    """What follows a heading's number, without punctuation or the number of genes."""
    text = " ".join(re.sub(_SIZE, "", " ".join(text.split())).split())
    text = re.sub(r"^[-=*#:.,;|\u2013\u2014 ]+| [-=*#]+$|[:,; ]+$", "", text.replace("()", ""))
    if text[:1] + text[-1:] in ("()", "[]") and not re.match(r".[^([]*[)\]].", text):
        text = text[1:-1]
    return _unquoted(text.strip(",;: "))


def _unquoted(line: str) -> str:
    """A spreadsheet saves a cell with a comma in quotes."""
    is_quoted = len(line) > 1 and line[0] == line[-1] == '"'
    return line[1:-1].replace('""', '"').strip() if is_quoted else line
