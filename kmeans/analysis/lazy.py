"""Import a package's functions on first use, so that a command waits only for what it needs.

`lazy_loader` does the same, but the course's tools must run on NumPy and Pillow alone.
"""

from __future__ import annotations

import ast
import importlib
from collections.abc import Callable
from pathlib import Path
from typing import Any


def lazy_exports(
    package: str, init_file: str
) -> tuple[Callable[[str], Any], Callable[[], list[str]], list[str]]:
    """A package's `__getattr__`, `__dir__` and `__all__`.

    The names are those that its `__init__.pyi` imports, which type checkers and editors read too.
    """
    module_of: dict[str, str] = {}
    for statement in ast.parse(Path(init_file).with_suffix(".pyi").read_bytes()).body:
        if isinstance(statement, ast.ImportFrom):
            module_of |= {alias.name: str(statement.module) for alias in statement.names}

    def load(name: str) -> Any:
        if name not in module_of:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(importlib.import_module(module_of[name]), name)

    return load, lambda: sorted(module_of), sorted(module_of)
