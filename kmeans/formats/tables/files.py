"""The lines of a text file or of a workbook's sheet, and the cells of a small table."""

from __future__ import annotations

import os
from collections import Counter

from kmeans.formats.tables.lines import Lines, gather_lines, split_cells
from kmeans.provided.errors import InputError
from kmeans.provided.text import MAX_BYTES, open_bytes, read_all, source_name, text_pieces

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_lines(
    path: str | os.PathLike[str], sheet: str | None, encoding: str | None
) -> tuple[Lines, str | None]:
    """A file's text, and the sheet that it comes from, if any."""
    source = source_name(path)
    with open_bytes(path) as file:
        if file.peek(4).startswith(_WORKBOOK_STARTS):
            from kmeans.formats.tables.workbook import read_sheet

            sheet, texts = read_sheet(read_all(file, source), source, sheet)
            return gather_lines(texts, f"{source}, sheet {sheet}"), sheet
        if sheet is not None:
            raise InputError(f"{source} is not a workbook and has no sheets; leave out `sheet`")
        return gather_lines(text_pieces(file, source, encoding, MAX_BYTES), source), None


def read_cells(path: str | os.PathLike[str], comments: str = "") -> list[list[str]]:
    """The rows that hold anything, of a small table of words such as a sample sheet.

    Lines that start with one of the letters in `comments` are left out.
    """
    lines, sheet = read_lines(path, None, None)
    texts = [text for _, text in lines.rows() if text[0] not in comments]
    if not texts:
        raise InputError(f"{lines.source} is empty")

    def rows_of_one_width(delimiter: str) -> int:
        widths = Counter(len(split_cells(text, delimiter)) for text in texts[:100])
        return max((count for width, count in widths.items() if width > 1), default=0)

    delimiter = max("\t;,|", key=rows_of_one_width)
    if 3 * rows_of_one_width(delimiter) < len(texts[:100]):
        delimiter = " "
    return [split_cells(text, "\t" if sheet else delimiter) for text in texts]
