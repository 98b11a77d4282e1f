"""What the student's code prints to, and reads from, while it is checked."""

from __future__ import annotations

import io
import sys
from typing import NoReturn

from .rounds import Interrupted

KEPT_OUTPUT = 2 << 20
SHOWN_OUTPUT = 2000
OUTPUT_PER_SECOND = 10 << 20  # for each second of CPU time allowed


class Screen(io.TextIOBase):
    """Keeps the end of what is printed, and stops a flood."""

    encoding, beginning = "utf-8", ""

    def clear(self, seconds: float) -> None:
        """Start afresh. One object serves throughout, since `from sys import stdout` keeps it."""
        self._room, self._kept = seconds * OUTPUT_PER_SECOND, io.StringIO()
        self.from_main = io.StringIO()  # the part that main.py itself printed
        self.beginning = ""  # to show to the student

    def write(self, text: str) -> int:
        self._room -= len(text)
        if self._room < 0:
            raise Interrupted("flood")
        self._kept.write(text)
        if len(self.beginning) < SHOWN_OUTPUT:
            self.beginning += text[:SHOWN_OUTPUT]
        if sys._getframe(1).f_globals.get("__name__") == "kmeans.main":
            self.from_main.write(text)
        if self._kept.tell() > 2 * KEPT_OUTPUT:
            tail = self.take()[-KEPT_OUTPUT:]
            self._kept.write(tail)
        return len(text)

    def take(self) -> str:
        text, self._kept = self._kept.getvalue(), io.StringIO()
        return text

    def reconfigure(self, **settings: object) -> None:
        """As the real stream has; there is nothing to set."""


class Keyboard(io.TextIOBase):
    def read(self, size: int | None = -1) -> NoReturn:
        raise Interrupted("reads-input")

    def readline(self, size: int = -1) -> NoReturn:  # type: ignore[override]
        raise Interrupted("reads-input")
