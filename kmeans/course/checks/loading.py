"""Import the student's files, with stand-ins for some of their methods if a grader sends any."""

from __future__ import annotations

import importlib
import sys
import types
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import kmeans
from kmeans.course.checks.tasks import FILES, Json

PACKAGE = Path(kmeans.__file__).resolve().parent
_in_place: Json = {}  # for each imported file, the stand-ins that it was given


def is_students(path: str) -> bool:
    file = Path(path)
    return file.is_relative_to(PACKAGE.parent) and not (
        file.is_relative_to(PACKAGE / "provided") or "site-packages" in file.parts
    )


def load(given: Json, trace: Json) -> None:
    """`given` maps each file to None, or to the `source` of stand-ins for its `methods`.

    Without `methods`, the source stands in for the whole file.
    """
    if any(given.get(file, stand_in) != stand_in for file, stand_in in _in_place.items()):
        _forget()  # later files may hold on to the methods of earlier ones
    for file, stand_in in given.items():
        if file not in _in_place:
            trace["file"] = file
            _import(file, stand_in)
            _in_place[file] = stand_in


def _forget() -> None:
    _in_place.clear()
    for name, module in list(sys.modules.items()):
        if module is not kmeans and is_students(getattr(module, "__file__", None) or "/"):
            del sys.modules[name]
    for file in FILES:
        sys.modules.pop(f"kmeans.{file.removesuffix('.py')}", None)


def _import(file: str, stand_in: Json | None) -> None:
    name = f"kmeans.{file.removesuffix('.py')}"
    if stand_in is None:
        importlib.import_module(name)
        return
    model = types.ModuleType(name)
    exec(compile(stand_in["source"], "<stand-in>", "exec"), vars(model))
    if "methods" not in stand_in:
        sys.modules[name] = model
        return
    theirs = getattr(importlib.import_module(name), FILES[file])
    for attribute, value in vars(getattr(model, FILES[file])).items():
        if attribute in stand_in["methods"]:
            is_init = attribute == "__init__"
            setattr(theirs, attribute, _after(theirs.__init__, value) if is_init else value)
        elif not attribute.startswith("__") and not hasattr(theirs, attribute):
            setattr(theirs, attribute, value)  # a provided helper that the student removed
    setattr(model, FILES[file], theirs)


def _after(theirs: Callable[..., None], ours: Callable[..., None]) -> Callable[..., None]:
    """The student's other methods may rely on what their own __init__ sets."""

    def both(*arguments: Any, **options: Any) -> None:
        with suppress(Exception):
            theirs(*arguments, **options)
        ours(*arguments, **options)

    return both
