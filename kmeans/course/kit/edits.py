"""Bring saved edits into a running notebook, even into the objects that it already has."""

from __future__ import annotations

import inspect
import linecache
import sys
from pathlib import Path
from types import ModuleType

from kmeans.course.checks.stops import why_stopped
from kmeans.course.checks.tasks import FILES
from kmeans.course.kit.examples import ROOT
from kmeans.provided.errors import InputError

_loaded: dict[Path, bytes] = {}  # each of the student's modules, as it was last run here


def load_edits() -> None:
    """If any of the student's modules has changed, run them all again. Raises InputError."""
    modules = _students_modules()
    sources = {path: path.read_bytes() for path in modules}
    if sources == _loaded:
        return
    linecache.checkcache()
    for path, module in modules.items():
        old_names = dict(vars(module))
        try:
            exec(compile(sources[path], path, "exec", dont_inherit=True), vars(module))
        except Exception as error:
            stop = why_stopped(error)
            failure = f"{stop['where']} ({stop.get('error', error)})"
            raise InputError(f"your last edit is not in use, since it fails at {failure}") from None
        finally:
            _keep_old_classes(module, old_names)
    _loaded.clear()
    _loaded.update(sources)


def _students_modules() -> dict[Path, ModuleType]:
    """Those that were imported: any helpers, and then the four files in their order."""
    files = [ROOT / "kmeans" / file for file in FILES]
    others = [path for folder in (ROOT, ROOT / "kmeans") for path in sorted(folder.glob("*.py"))]
    helpers = [p for p in others if p not in files and not p.name.startswith(("__", "lab_"))]
    names = {p: ".".join(p.relative_to(ROOT).with_suffix("").parts) for p in [*helpers, *files]}
    return {
        path: sys.modules[name]
        for path, name in names.items()
        if path.exists() and Path(getattr(sys.modules.get(name), "__file__", "")).resolve() == path
    }


def _keep_old_classes(module: ModuleType, old_names: dict[str, object]) -> None:
    """Give each old class the new one's methods, since the notebook and its Genes hold the old."""
    for name, old in old_names.items():
        new = vars(module).get(name)
        are_classes = isinstance(old, type) and isinstance(new, type)
        if are_classes and new is not old and old.__module__ == module.__name__:
            for member in vars(old).keys() - vars(new).keys():
                delattr(old, member)
            for member, value in vars(new).items():
                if not (inspect.isgetsetdescriptor(value) or inspect.ismemberdescriptor(value)):
                    setattr(old, member, value)
            setattr(module, name, old)
