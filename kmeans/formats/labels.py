"""Cluster labels, as people and other programs write them."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

_NO_LABEL = {"", "-1", "-1.0", "nan", "NaN", "NA", "<NA>"}  # as pandas and R write them too


def parse_labels(labels: Any) -> NDArray[Any]:
    """Labels as numbers with -1 for none or, if any is a word, as text with "" for none.

    >>> parse_labels(["2", "-1", None, "nan"]).tolist(), parse_labels(["None", -1]).tolist()
    ([2.0, -1.0, -1.0, -1.0], ['None', ''])
    """
    if hasattr(labels, "tolist") and type(labels) is not np.ndarray:  # masked, or from pandas
        labels = labels.tolist()
    given = np.asarray(labels, object if isinstance(labels, list | tuple) else None)
    if given.dtype.kind in "iu" or given.ndim != 1:
        return given
    if given.dtype.kind == "f":
        return np.where(np.isnan(given), -1, given)
    cells = [None if cell is None or str(cell) in _NO_LABEL else cell for cell in given.tolist()]
    try:  # Scanpy's labels are "0", "1" and so on
        return parse_labels(np.array([math.nan if cell is None else float(cell) for cell in cells]))
    except (TypeError, ValueError):
        return np.array(["" if cell is None else str(cell) for cell in cells])
