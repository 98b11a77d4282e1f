"""Large arrays for the page's scripts: deflated, and sent as base64."""

from __future__ import annotations

import base64
import json
import zlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

Json = dict[str, Any]


def _packed(kind: str, data: bytes) -> Json:
    return {"type": kind, "bytes": base64.b64encode(zlib.compress(data, 3)).decode()}


def pack_json(value: object) -> Json:
    return _packed("json", json.dumps(value, separators=(",", ":")).encode())


def pack_integers(values: ArrayLike) -> Json:
    return _packed("int16", np.asarray(values).astype("<i2").tobytes())


def pack_floats(values: ArrayLike) -> Json:
    """In single precision if that changes no digit on show and no row's shape, or else double."""
    doubles = np.asarray(values, dtype="<f8")
    with np.errstate(over="ignore"):
        singles = doubles.astype("<f4")
    present = np.nan_to_num(doubles)
    errors, spans = np.abs(np.nan_to_num(singles) - present).max(axis=-1), np.ptp(present, axis=-1)
    is_enough = (errors <= np.minimum(1e-4 * np.where(spans, spans, np.ptp(present)), 0.001)).all()
    return _packed(*("float32", singles.tobytes()) if is_enough else ("float64", doubles.tobytes()))
