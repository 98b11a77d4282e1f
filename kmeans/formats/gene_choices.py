"""Genes chosen elsewhere: a list of names, or a result table of DESeq2, edgeR or limma."""

from __future__ import annotations

import math
import os
import re
from contextlib import suppress
from itertools import zip_longest
from typing import Any, NamedTuple

from kmeans.formats.tables.files import read_cells
from kmeans.formats.tables.numbers import cell_text
from kmeans.provided.errors import InputError, some
from kmeans.provided.text import source_name

DESEQ2_HEADER = ["gene", "baseMean", "log2FoldChange", "lfcSE", "stat", "pvalue", "padj"]
_ADJUSTED = re.compile(
    r"padj|fdr|adjp(val(ue)?)?|p(val(ue)?)?adj(ust(ed)?)?|adjustedp(value)?|qval(ue)?"
)
_NAMED = re.compile(r"(?i)(^|[\W_])(p\.?adj|fdr|adj\.p\.val)([\W_]|$)")  # as in padj_A_vs_B
_UNADJUSTED = re.compile(r"p(val(ue)?)?")


class GeneChoice(NamedTuple):
    source: str
    columns: list[list[str]]  # any of them may be the one that names the genes
    p: list[float] | None = None  # one for each row, if it is a result table; NaN if untested
    is_adjusted: bool = False


def read_gene_choice(genes: Any) -> GeneChoice:
    """From a path, a DataFrame or the names themselves."""
    if isinstance(genes, str | os.PathLike):
        source, rows = os.path.basename(source_name(genes)), read_cells(genes)
    elif hasattr(genes, "itertuples"):
        cells = [["", *genes.columns], *genes.itertuples()]
        source, rows = "the given table", [list(map(cell_text, row)) for row in cells]
    else:
        return GeneChoice("the given list", [list(map(str, genes))])

    if rows and _is_deseq2_row(rows[0]):
        rows = [DESEQ2_HEADER, *rows]
    for start, header in enumerate(rows[:20], 1):
        if len(header) > 1 and (heading := _p_heading(header, source, may_be_named=start == 1)):
            columns = list(map(list, zip_longest(*rows[start:], fillvalue="")))
            if not columns:
                raise InputError(f"{source} has a header but no genes")
            row_names = len(columns) == len(header) + 1  # which R writes without a heading
            p = [_p_value(cell, source) for cell in columns[header.index(heading) + row_names]]
            return GeneChoice(source, columns, p, not _UNADJUSTED.fullmatch(_plain(heading)))
    if len(rows) == 1:  # all the names on one line
        return GeneChoice(source, [" ".join(rows[0]).split()])
    return GeneChoice(source, list(map(list, zip_longest(*rows, fillvalue=""))))


def _is_deseq2_row(row: list[str]) -> bool:
    """Without a header, DESeq2's table shows by its statistic: the change over its error."""
    with suppress(ValueError):
        _, change, error, statistic, _, _ = map(float, row[1:7])
        return change != 0 and math.isclose(change, error * statistic, rel_tol=0.02)
    return False


def _p_heading(header: list[str], source: str, may_be_named: bool) -> str | None:
    """The heading of the adjusted p-values, which may name a comparison; or of the plain ones."""
    found = [each for each in header if _ADJUSTED.fullmatch(_plain(each))][:1]
    if not found and may_be_named:
        found = [each for each in header if _NAMED.search(each) and "log" not in each.lower()]
    if len(found) > 1:
        raise InputError(f"{source} has several comparisons ({some(found)}); keep one of those")
    found += [each for each in header if _UNADJUSTED.fullmatch(_plain(each))]
    return found[0] if found else None


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


def _p_value(cell: str, source: str) -> float:
    if cell.upper() in ("", "NA", "#N/A", "N/A", "NULL", "-"):
        return math.nan
    try:
        return float(cell.replace(",", ".").lstrip("< "))
    except ValueError:
        raise InputError(f"{source}: {cell!r} is not a p-value") from None
