"""Tables as an Excel workbook, in which text such as the gene SEPT2 stays text."""

from __future__ import annotations

import io
import math
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

MADE_BY = "Made by gene-kmeans"
MAX_WIDTH, ABOUT_WIDTH = 60, 120
MAX_COLUMNS = 16_384


def format_workbook(
    about: Sequence[tuple[str, str]], sheets: Mapping[str, Mapping[str, Sequence[Any]]]
) -> bytes:
    """The file's bytes.

    Args:
        about: The headings and paragraphs of a first sheet.
        sheets: For each sheet's name, its columns by heading. None and NaN are empty cells.
    """
    import xlsxwriter

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        # A fixed date, so that the same results make the same file.
        book.set_properties({"comments": MADE_BY, "created": datetime(2000, 1, 1)})
        sheet = book.add_worksheet("About")
        sheet.set_column(0, 0, 16, book.add_format({"bold": True, "valign": "top"}))
        sheet.set_column(1, 1, ABOUT_WIDTH, book.add_format({"text_wrap": True, "valign": "top"}))
        for row, (heading, paragraph) in enumerate(about):
            sheet.set_row(row, 15 * (len(paragraph) // ABOUT_WIDTH + 1))
            sheet.write_string(row, 0, heading)
            sheet.write_string(row, 1, paragraph)
        for name, columns in sheets.items():
            _add_sheet(book, name, columns)
    return file.getvalue()


def _add_sheet(book: Any, name: str, columns: Mapping[str, Sequence[Any]]) -> None:
    sheet = book.add_worksheet(name)
    bold = book.add_format({"bold": True, "bottom": 1, "bg_color": "#EEEEEE"})
    text, whole, decimal, tiny = (
        book.add_format({"num_format": shown}) for shown in ("@", "0", "0.000", "0.0E+00")
    )
    for column, (heading, cells) in enumerate(list(columns.items())[:MAX_COLUMNS]):
        texts = [cell for cell in cells[:200] if isinstance(cell, str)]
        width = min(MAX_WIDTH, max(8, len(heading) + 2, *map(len, texts)) + 2)
        is_whole = not texts and all(not cell or cell % 1 == 0 for cell in cells)
        style = text if texts else whole if is_whole else decimal
        sheet.set_column(column, column, width, tiny if heading in ("p", "fdr") else style)
        sheet.write_string(0, column, heading, bold)
        _write_cells(sheet, column, cells)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(cells), column)


def _write_cells(sheet: Any, column: int, cells: Sequence[Any]) -> None:
    """Text is written as text, so that none becomes a formula or a date."""
    for row, cell in enumerate(cells, 1):
        if isinstance(cell, str):
            if cell:
                sheet.write_string(row, column, cell)
        elif cell is not None and math.isfinite(cell):
            sheet.write_number(row, column, cell)
