"""The one conversion from whatever holds a table to a Table."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from kmeans.formats.sample_sheets import SheetLike, listed_in
from kmeans.formats.tables.grid import ReadOptions
from kmeans.formats.tables.lines import check_shape
from kmeans.formats.tables.numbers import cell_text
from kmeans.formats.tables.reader import read_table
from kmeans.formats.tables.table import Table
from kmeans.provided.arrays import ArrayLike
from kmeans.provided.errors import InputError

TableLike: TypeAlias = "Table | str | os.PathLike[str] | ArrayLike"
_SYMBOL_FIELDS = ("gene_symbols", "gene_symbol", "symbol", "gene_name", "feature_name")


def as_table(
    data: Any,
    *,
    id_column: str | int | None = None,
    ids: bool = True,
    columns: str | Sequence[str | int] | None = None,
    samples: SheetLike = None,
) -> Table:
    """Any table as a Table, which shares no values with an array or DataFrame that it is given.

    Args:
        data: A Table, path, DataFrame, array, masked array or sparse matrix, with a row for each
            gene; or an AnnData, whose rows are samples and whose `obs` become annotations.
        id_column: For a path or a DataFrame, as in `read_table`. A DataFrame's index is column 1.
        ids: The same.
        columns: The same.
        samples: The same.
    """
    if isinstance(data, str | os.PathLike):
        return read_table(data, id_column=id_column, ids=ids, columns=columns, samples=samples)
    if hasattr(data, "iloc") and data.ndim == 2:
        from kmeans.formats.tables.frames import from_frame

        return from_frame(
            data, ReadOptions(True, id_column, ids, columns, None, listed_in(samples))
        )
    if (id_column, ids, columns) != (None, True, None):
        raise InputError("`id_column`, `ids` and `columns` apply only to a path or a DataFrame")
    if isinstance(table := getattr(data, "table", data), Table):  # also a Dataset's or Clustering's
        return table
    return _from_anndata(data) if hasattr(data, "obs_names") else Table.from_array(_dense(data))


def _dense(matrix: Any) -> Any:
    if not hasattr(matrix, "toarray"):
        return matrix
    check_shape(0, matrix.shape[0] * matrix.shape[-1], "the sparse matrix")
    return matrix.toarray()


def _from_anndata(data: Any) -> Table:
    if data.X is None:
        raise InputError("the AnnData has no X; set it to the layer that is to be clustered")

    symbols = (data.var[key] for key in data.var if str(key).lower() in _SYMBOL_FIELDS)
    return replace(
        Table.from_array(_dense(data.X[:]).T, data.var_names),
        conditions=list(map(str, data.obs_names)),
        descriptions=next((list(map(cell_text, cells)) for cells in symbols), None),
        source="the AnnData",
        format="AnnData",
        annotations={str(key): list(map(cell_text, data.obs[key])) for key in data.obs},
    )
