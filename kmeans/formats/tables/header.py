"""Where a table starts: which of its first rows are titles, headers, and genes."""

from __future__ import annotations

import re
from collections import Counter
from itertools import pairwise

from kmeans.formats.tables import headings
from kmeans.formats.tables.headings import describes_samples, names_genes, shape, starts_header
from kmeans.formats.tables.lines import Lines, split_cells
from kmeans.formats.tables.numbers import is_numeric, is_text, quoted, tally
from kmeans.formats.tables.numeric_header import Entry, is_header
from kmeans.provided.errors import InputError

MAX_ROWS_ABOVE, MAX_COLUMNS_JUDGED = 1000, 300
_MISTYPED_NUMBER = r"[-+.,]*[\dO][\d.,]{0,20}.{0,2}[\d.,]{0,20}"
Row = list[str]


def filled_width(row: Row) -> int:
    return next((len(row) - n for n, cell in enumerate(reversed(row)) if cell), 0)


def _rows_with_numbers(rows: list[Row], source: str) -> list[Row]:
    """Without comments, unless there is nothing else."""
    rows = [row for row in rows if any(map(is_numeric, row))]
    if not rows:
        raise InputError(
            f"{source} holds no numbers; it needs a line for each gene: a name, "
            "then numbers, separated by tabs, commas, semicolons or spaces"
        )
    return [row for row in rows if not row[0].startswith("#")] or rows


def _kinds_of_columns(genes: list[Row]) -> tuple[list[int], list[int]]:
    """The columns that hold anything, and those of them that hold mostly numbers."""
    used, numeric = [], []
    for column, cells in enumerate(list(zip(*genes))[:MAX_COLUMNS_JUDGED]):
        numbers, texts = tally(cells)
        if numbers or texts:
            used.append(column)
            if numbers >= texts:
                numeric.append(column)
    used = used or [0]
    return used, numeric or used[-1:]


class TableTop:
    """Finds the `header`, any `extra_rows` about the samples, and the genes' `first_line`."""

    def __init__(self, lines: Lines, sample: list[str], delimiter: str, promised: bool | None):
        self._lines, self._head, self._delimiter = lines, lines.head(MAX_ROWS_ABOVE), delimiter
        self._survey([split_cells(text, delimiter) for text in sample])
        self.header: Row | None = None
        self.extra_rows: dict[int, Row] = {}  # by line; each starts with its key

        last = next((n for n in range(len(self._head)) if self._has_numbers(self._row(n))), 0)
        main = None if promised is False else self._find_header(last, bool(promised))
        if main is None:
            start = end = next((n for n in range(last) if not self._is_title(n)), last)
        else:
            start, header = main, self._row(main)
            while start and self._is_header_above(self._row(start - 1), header):
                start -= 1
            end = self._end_of_header(main, header)
            self._combine({self._head[n][0]: self._row(n) for n in range(start, end)})
        self.title_count = start
        self.first_line = self._head[end - 1][0] + 1 if end else 1

    def _survey(self, rows: list[Row]) -> None:
        """Learn from a sample what a gene's row looks like."""
        rows = _rows_with_numbers(rows, self._lines.source)
        self._width = Counter(len(row) for row in reversed(rows)).most_common(1)[0][0]
        self._genes = [row for row in rows if len(row) == self._width]
        used, numeric = _kinds_of_columns(self._genes[-9:])
        worded = [column for column in used if column not in numeric and column < numeric[-1]]
        self._first, self._name = used[0], (worded or used)[0]
        self._numeric = [column for column in numeric if column > self._name] or numeric

    def _cells(self, index: int) -> Row:
        return split_cells(self._head[index][1], self._delimiter)

    def _row(self, index: int) -> Row:
        """A row in line with the genes': R leaves out the heading above the names."""
        row = self._cells(index)
        if row[0] == "#" and len(row) > self._width:
            row = row[1:]
        if filled_width(row) == max(map(filled_width, self._genes)) - 1:
            starts_with_sample = not starts_header(row[0]) and shape(row[0]) == shape(
                "".join(row[1:2])
            )
            is_over_names = is_text(row[0]) and not is_numeric(self._genes[-1][0])
            if len(row) < self._width or (starts_with_sample and is_over_names):
                row = ["", *row]
        return row + [""] * (self._width - len(row))

    def _entry(self, row: Row) -> Entry:
        return Entry(row[self._name] or row[self._first], [row[c] for c in self._numeric])

    def _others(self, row: Row) -> list[Entry]:
        return [self._entry(gene) for gene in self._genes if gene != row]

    def _is_usual(self, name: str) -> bool:
        """Whether other genes' names have this one's pattern."""
        return shape(name) in {shape(row[self._name]) for row in self._genes if name not in row}

    def _has_numbers(self, row: Row) -> bool:
        numbers, texts = tally(self._entry(row).cells)
        return 2 * numbers > len(self._numeric) and not (texts and row[0].startswith("#"))

    def _is_worded(self, row: Row) -> bool:
        named = list(filter(None, self._entry(row).cells))
        is_remark = row[0].startswith("#") and not starts_header(row[0]) and self._delimiter != "\t"
        fits = 2 * len(named) > len(self._numeric) and not any(row[self._width :])
        numbers, words = tally(named)  # `null` and `None` may be labels or missing values
        return fits and not is_remark and words >= max(numbers, 1)

    def _is_title(self, index: int) -> bool:
        """Whether a line above a table without a header is surely not a gene."""
        row = self._cells(index)
        if row[0].startswith("#") or (self._delimiter == " " and sum(map(is_text, row)) > 2):
            return True
        is_one_word = len(row) == self._width and " " not in row[0]
        return not (any(map(is_numeric, row[1:])) or self._is_usual(row[0]) or is_one_word)

    def _is_worded_header(self, index: int) -> bool:
        first, *rest = self._cells(index)
        if len(rest) + 1 >= self._width or any(map(is_text, rest)):
            return self._is_worded(self._row(index))
        # A gene that lacks values, or a title, unless it is R's header over one column.
        is_heading = not (rest or self._is_usual(first) or " " in first or first.startswith("#"))
        return is_heading and self._is_worded(self._row(index))

    def _find_header(self, last: int, promised: bool) -> int | None:
        """The main header among the rows down to `last`, the first one of numbers."""
        rows = [self._row(index) for index in range(last + 1)]
        worded = list(filter(self._is_worded_header, range(last + 1)))
        worded = [n for n in worded if not rows[n][0].startswith("#")] or worded[-1:]
        if not worded:
            return self._header_of_numbers(rows, promised)
        # Any others above it are titles that happen to be as wide as the table.
        with_known_start = [n for n in worded if starts_header(rows[n][self._first])]
        if with_known_start or promised:
            return (with_known_start or worded)[0]
        if names_genes(rows[last][self._first]) and self._entry(rows[last]).is_round(2):
            return last
        self._check_not_mistyped_gene(worded[0])
        return worded[0]

    def _header_of_numbers(self, rows: list[Row], promised: bool) -> int | None:
        last = len(rows) - 1
        if not promised:
            return last if self._is_numeric_header(last) else None
        filled = [n for n in range(last) if any(rows[n][1:])] + [last]
        return next((n for n in filled if starts_header(rows[n][0])), filled[0])

    def _check_not_mistyped_gene(self, index: int) -> None:
        """A row that is named like a gene, with one cell such as 1.O, is no header."""
        row = self._row(index)
        name, cells = self._entry(row)
        text, *more = filter(is_text, cells)
        is_typo = re.fullmatch(_MISTYPED_NUMBER, text) or any(map(is_numeric, cells))
        if is_typo and not more and self._is_usual(name):
            problem = f"{quoted(text)} is not a number; fix it, or say `header=True`"
            raise self._lines.error(self._head[index][0], problem, row.index(text))

    def _is_numeric_header(self, index: int) -> bool:
        cells, row = self._cells(index), self._row(index)
        others = self._others(row)
        if row[0] != cells[0] != "#":  # R's header, or else a gene that lacks a cell
            are_names = (other.name.isdecimal() or not is_numeric(other.name) for other in others)
            return is_numeric(cells[0]) and all(are_names)
        if not others:
            return names_genes(row[self._first])
        if self._name != self._first and not is_numeric(row[self._first]):
            return True  # a heading, or none, above row numbers or numeric ids
        if self._has_known_heading(row):
            return True
        verdict = is_header(self._entry(row), others)
        if verdict is None:
            raise self._lines.error(
                self._head[index][0],
                f"{quoted(' '.join(row[:5]))} may be a header of numbers, or the first gene; "
                "say which with `header=True` or `header=False`",
            )
        return verdict

    def _has_known_heading(self, row: Row) -> bool:
        """Whether a cell is like GENE_NAME or GWEIGHT, and no gene has the same there."""
        for column, cell in enumerate(row[: self._width]):
            is_known = (
                column != self._name and cell[:1].isalpha() and headings.describes_genes(cell)
            )
            if is_known and sum(gene[column] == cell for gene in self._genes) < 2:
                return True
        return False

    def _is_header_above(self, row: Row, header: Row) -> bool:
        """Whether a row over the header describes the samples, and is no title."""
        entry = self._entry(row)
        if self._is_worded(row) and not (entry.is_distinct() and self._entry(header).is_distinct()):
            return not entry.name.startswith("#")
        fits = sum(map(bool, entry.cells)) > 1 and not any(row[self._width :])
        return fits and (not entry.name or describes_samples(entry.name))

    def _end_of_header(self, main: int, header: Row) -> int:
        """`rep` is also a gene, so its row belongs to the header only if a later one does."""
        end = main + 1
        for index in range(main + 1, len(self._head)):
            if self._is_header_below(row := self._row(index), header):
                end = index + 1
            elif not describes_samples(self._entry(row).name):
                break
        return end

    def _is_header_below(self, row: Row, header: Row) -> bool:
        """Whether a row under the header describes the samples, and is no gene."""
        name, cells = self._entry(row)
        if name.lower() in headings.CLUSTER_3_ROWS:  # AID is also a gene
            return name.lower() != "aid" or "ARRY" in "".join(cells).upper()
        if row[0].startswith("#") or (self._is_usual(name) and any(map(str.isdigit, name))):
            return False
        if self._is_worded(row):
            is_key = starts_header(name) or (not self._is_usual(name) and not name.istitle())
            return is_key or len(set(cells)) > 1  # unlike a gene whose cells all read ND
        if names_genes(name):  # pandas gives the names' heading a row of its own
            return not any(cells) or not self._entry(header).is_distinct()
        return describes_samples(name) and name not in headings.GENES_LIKE_HEADINGS

    def _combine(self, rows: dict[int, Row]) -> None:
        """The row that tells the samples apart names them. If none does, they all do together."""
        entries = {line: self._entry(row) for line, row in rows.items()}
        fields = [n for n in rows if entries[n].name.lower() not in headings.CLUSTER_3_ROWS]
        fields = [line for line in fields if any(entries[line].cells)] or list(rows)

        def rank(line: int) -> tuple[bool, bool]:
            is_naming = names_genes(entries[line].name)
            can_name = is_naming or self._is_worded(rows[line])
            return can_name and entries[line].is_distinct(), is_naming

        main = max(fields, key=rank)
        self.header = rows[main].copy()
        for line in fields[: fields.index(main)]:  # a spreadsheet's merged cells
            for before, column in pairwise(self._numeric):
                rows[line][column] = rows[line][column] or rows[line][before]
        if len(fields) > 1 and not rank(main)[0]:
            for column in range(self._numeric[0], self._width):
                self.header[column] = " ".join(rows[line][column] for line in fields).strip()
        else:
            del rows[main]
        self.extra_rows = {line: [entries[line].name, *row[1:]] for line, row in rows.items()}
