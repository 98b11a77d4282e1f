"""Give the same results whichever packages this computer has besides those that are allowed."""

from __future__ import annotations

import builtins
import linecache
import os
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from importlib.machinery import PathFinder
from types import ModuleType
from typing import Any

import numpy as np

from .loading import is_cell, is_students, notes, package, place_of
from .rounds import Interrupted, replaced
from .tasks import Json

IN_LABS = ("IPython", "matplotlib_inline", "mpl_toolkits")


class _Forbidden:
    """Stands for a package that may not be used, so that merely importing it does no harm."""

    is_tolerated = False

    def __getattr__(self, name: str) -> _Forbidden:
        if name.startswith("__") and name != "__dict__":
            raise AttributeError(name)
        return self

    def __call__(self, *arguments: Any, **options: Any) -> _Forbidden:
        if not self.is_tolerated:
            raise Interrupted("forbidden-package")
        return self


@contextmanager
def tolerating_others(is_tolerated: bool) -> Iterator[None]:
    """A lab's cells may use any package, to no effect here. Its TODOs may not."""
    with replaced(_Forbidden, "is_tolerated", is_tolerated):
        yield


def _is_allowed(top: str, packages: Collection[str]) -> bool:
    """Of a package outside the standard library. The student's own modules are allowed."""
    own = (path.stem for folder in (package(), package().parent) for path in folder.iterdir())
    if top in ("kmeans", "numpy", "PIL", *packages) or top in own:
        return True
    found = PathFinder.find_spec(top)  # in a folder that they have put on the path
    return bool(found and found.origin and is_students(found.origin))


def _anchor_the_path() -> None:
    """The student runs the classes from the kit's folder, and the checks do so from another."""
    relative = [each for each in sys.path if isinstance(each, str) and not os.path.isabs(each)]
    folders = [str(package().parent / each) for each in relative]
    sys.path += [folder for folder in folders if folder not in sys.path]


def guarded_import(packages: Collection[str], has_labs: bool) -> Any:
    """A replacement for `__import__`."""
    real_import = builtins.__import__
    allowed = [*packages, *IN_LABS] if has_labs else packages

    def guarded(name: str, *arguments: Any, **options: Any) -> Any:
        top, frame = name.partition(".")[0], sys._getframe(1)
        path, line = frame.f_code.co_filename, frame.f_lineno
        # A compiled library's imports seem to come from whichever line called it.
        is_theirs = is_students(path) and top in linecache.getline(path, line)
        is_theirs |= is_cell(frame) and name in frame.f_code.co_names
        is_relative = any(arguments[3:])
        if not is_theirs or is_relative:
            return real_import(name, *arguments, **options)
        if top in sys.stdlib_module_names:
            with suppress(ImportError):  # not every Python has turtle, which editors add unasked
                return real_import(name, *arguments, **options)
        if top not in sys.modules:
            _anchor_the_path()
        if _is_allowed(top, allowed):
            return real_import(name, *arguments, **options)
        if linecache.getline(path, line - 1).strip() == "try:":
            raise ModuleNotFoundError(f"No module named {top!r}", name=top)
        if not notes:
            notes.append(("unused-package", place_of(frame)))
        return _Forbidden()

    return guarded


@contextmanager
def only_allowed(packages: Collection[str], namespace: Json) -> Iterator[None]:
    """For a check in the student's own Python, where other packages really were imported."""

    def is_forbidden(value: object) -> bool:
        top = _home_of(value).partition(".")[0]
        is_known = top in ("", "__main__") or top in sys.stdlib_module_names
        return not (is_known or _is_allowed(top, [*packages, *IN_LABS]))

    hidden = {name: value for name, value in namespace.items() if is_forbidden(value)}
    namespace.update(dict.fromkeys(hidden, _Forbidden()))
    try:
        with replaced(builtins, "__import__", guarded_import(packages, has_labs=True)):
            yield
    finally:
        namespace.update(hidden)


def _home_of(value: object) -> str:
    """The module that this is, or that made this function or class."""
    if isinstance(value, ModuleType):
        return value.__name__
    if isinstance(value, np.ufunc):  # which need not name a module
        is_numpys = hasattr(np, value.__name__) or value.__name__.endswith("(vectorized)")
        return "numpy" if is_numpys else "scipy"
    return str(getattr(value, "__module__", "") or "") if callable(value) else ""
