"""Columns under their headings, before it is known which of them are samples."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

from kmeans.provided.arrays import Floats, Ints
from kmeans.provided.errors import InputError, some

Listed = Callable[[Sequence[str]], set[str]]  # which of these headings a sample sheet names


class ReadOptions(NamedTuple):
    header: bool | None = None
    id_column: str | int | None = None
    ids: bool = True
    columns: str | Sequence[str | int] | None = None
    decimal: str | None = None
    listed: Listed | None = None


class Body(NamedTuple):
    texts: list[list[str]]  # the cells of each column of text that was asked for
    values: Floats
    line_numbers: Ints


class Grid(ABC):
    """A text file's cells, or a DataFrame's. Columns count from 0."""

    format = "plain table"
    first_sample: int | None = None  # if the format says where the samples start
    is_ours = False  # a table that we wrote is read back whole
    metadata = ""  # what such a table carries in its EWEIGHT row
    dialect = "a DataFrame's types"  # how the cells were told apart, for the summary

    def __init__(self, source: str, header: list[str], has_header: bool) -> None:
        self.source, self.header, self.has_header = source, header, has_header
        self.annotations: dict[str, list[str]] = {}  # a cell for each column
        self.notes: list[str] = []

    @abstractmethod
    def cells(self, column: int) -> list[str]:
        """A sample of a column: its first cells, and some from all over."""

    @abstractmethod
    def is_text(self, column: int) -> bool:
        """Whether a column holds more text than numbers."""

    @abstractmethod
    def read(self, texts: list[int], numbers: list[int]) -> Body:
        """These columns, whole."""

    def name(self, column: int) -> str:
        return self.header[column] or f"column {column + 1}"

    def find(self, wanted: str, parameter: str) -> int:
        """The column with this heading, or else with this number from 1."""
        if wanted in self.header:
            return self.header.index(wanted)
        if wanted.lower() in (lowered := list(map(str.lower, self.header))):
            return lowered.index(wanted.lower())
        if wanted.isdecimal() and 1 <= int(wanted[:9]) <= len(self.header):
            return int(wanted) - 1
        from difflib import get_close_matches

        known = some(get_close_matches(wanted, self.header) or [*filter(None, self.header)], 5)
        raise InputError(
            f"{self.source} has no column {wanted!r}; give `{parameter}` a number from 1 to "
            f"{len(self.header)}{f', or a heading such as {known}' if known else ''}"
        )
