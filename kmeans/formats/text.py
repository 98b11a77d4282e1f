"""From a file, gzipped or not, to text: for every reader."""

from __future__ import annotations

import json
import os
import sys
from typing import BinaryIO

from kmeans.errors import InputError

MOST_BYTES = 4 << 30
_GZIP = b"\x1f\x8b"


def source_name(path: str | os.PathLike[str]) -> str:
    """What messages call the file; `-` is standard input."""
    return "standard input" if path == "-" else os.fspath(path)


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    source = source_name(path)
    if path == "-":
        return _unpacked(sys.stdin.buffer, source)
    with open(path, "rb") as file:
        return _unpacked(file, source)


def _unpacked(file: BinaryIO, source: str) -> bytes:
    data = file.read()
    if data.startswith(_GZIP):
        import gzip

        data = gzip.decompress(data)
    return data


def decode(data: bytes, source: str, encoding: str | None = None) -> str:
    """The text with `\\n` line ends. Bytes that are not valid show as escapes."""
    text = data.decode(encoding or json.detect_encoding(data), "backslashreplace")
    if "\0" in text:
        raise InputError(f"{source} is a binary file; save it as plain text")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_text(path: str | os.PathLike[str], encoding: str | None = None) -> str:
    return decode(read_bytes(path), source_name(path), encoding)
