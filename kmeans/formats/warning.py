"""Warnings for callers in Python. The commands print the same facts in their summaries."""

from __future__ import annotations

import os
import sys
import warnings
from types import FrameType

_PACKAGE = os.path.join(os.path.dirname(os.path.dirname(__file__)), "")


class InputWarning(UserWarning):
    """Something about the input that its owner should know, though the work goes on."""


def warn(message: str) -> None:
    """Warn at the caller's own line: the first one outside this package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_code.co_filename.startswith(_PACKAGE):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, InputWarning, stacklevel=level)
