"""Import the student's files, with stand-ins for some of their methods if a grader sends any."""

from __future__ import annotations
import __future__

import ast
import importlib
import linecache
import sys
import traceback
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from .rounds import Interrupted
from .tasks import FILES, TASKS, Json

_DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
_GIVEN_METHODS = ("centroid", "create_jpg", "starting_centroids", "__contains__", "__iter__")
_KIT_METHODS = {*_GIVEN_METHODS, *(name for task in TASKS.values() for name in task.methods)}

notes: list[tuple[str, str]] = []  # harmless mistakes, each with its place, for the next reply
_loaded: Json = {}  # for each imported file, the stand-ins that it was given
_failed_leftovers: list[BaseException] = []


@cache
def package() -> Path:
    return Path(importlib.import_module("kmeans").__path__[0]).resolve()


@cache
def is_students(path: str) -> bool:
    file = Path(path)
    is_library = file.is_relative_to(package() / "provided") or "site-packages" in file.parts
    return file.is_relative_to(package().parent) and not is_library


def is_cell(frame: FrameType) -> bool:
    """Whether this code was typed into a cell, to which IPython gives no file of the student's."""
    return frame.f_globals.get("__name__") == "__main__" and "get_ipython" in frame.f_globals


def line_name(path: str, number: int | None) -> str:
    """`path` is a file of the student's, or what IPython calls a cell."""
    return (
        f"{Path(path).name}, line {number}" if is_students(path) else f"line {number} of its cell"
    )


def place(frames: Iterable[tuple[FrameType, int]], methods: Collection[str] = ()) -> str:
    """The last line of the student's that was running; if `methods` are given, of those.

    Their helpers count too, but not the kit's other methods, which fail on bad arguments.
    """
    found = ""
    for frame, number in frames:
        path, function = frame.f_code.co_filename, frame.f_code.co_name
        if not (is_students(path) or is_cell(frame)):
            continue
        if not methods or function in methods or (found and function not in _KIT_METHODS):
            line = linecache.getline(path, number).strip()
            found = f"{line_name(path, number)}: {line[:120]}".removesuffix(": ")
        elif found:
            break
    return found


def place_of(frame: FrameType, methods: Collection[str] = ()) -> str:
    return place(reversed(list(traceback.walk_stack(frame))), methods)


def load(given: Json, trace: Json) -> None:
    """Import each of `given["files"]`, which maps it to None or to what `_stand_in` takes.

    With `given["strict"]`, fail if a statement outside the definitions would stop the program.
    """
    files = given["files"]
    if any(files.get(file, stand_ins) != stand_ins for file, stand_ins in _loaded.items()):
        _forget()  # later files may hold on to the methods of earlier ones
    for file, stand_ins in files.items():
        if file not in _loaded:
            trace["file"] = file
            module = None if stand_ins and stand_ins["whole"] else _import(file)
            if stand_ins:
                _stand_in(file, module, stand_ins)
            _loaded[file] = stand_ins
    if given["strict"] and _failed_leftovers:
        del trace["file"]
        raise _failed_leftovers[0]


def _forget() -> None:
    _loaded.clear()
    _failed_leftovers.clear()
    for name, module in list(sys.modules.items()):
        if name != "kmeans" and is_students(getattr(module, "__file__", None) or "/"):
            del sys.modules[name]


def _new_module(file: str) -> ModuleType:
    module = ModuleType(f"kmeans.{file.removesuffix('.py')}")
    module.__file__, module.__package__ = str(package() / file), "kmeans"
    return module


def _register(module: ModuleType) -> None:
    sys.modules[module.__name__] = module
    setattr(sys.modules["kmeans"], module.__name__.removeprefix("kmeans."), module)


def _import(file: str) -> ModuleType:
    """Run the file a statement at a time, passing over leftover trial code that fails."""
    module = _new_module(file)
    if module.__name__ in sys.modules:
        return sys.modules[module.__name__]
    path, lacks_something = package() / file, False
    whole = ast.parse(path.read_bytes(), path)
    flags = _future_flags(whole, path)
    _register(module)
    for statement in whole.body:
        tree = ast.Module([statement], [])
        try:
            exec(compile(tree, path, "exec", flags, dont_inherit=True), vars(module))
        except BaseException as error:
            if isinstance(statement, _DEFINITIONS):
                del sys.modules[module.__name__]
                raise
            if isinstance(error, SyntaxError):  # which a grader has moved here
                _failed_leftovers.append(error)
                continue
            where = place(traceback.walk_tb(error.__traceback__), ["<module>"])
            notes.append(("leftover-code", where))
            # The student's own computer may well have the file or package that is missing here.
            lacks_something |= isinstance(error, OSError) or "forbidden-package" in error.args
            if not lacks_something:
                _failed_leftovers.append(error)
    getattr(module, FILES[file] or "main")
    return module


def _future_flags(module: ast.Module, path: Path) -> int:
    """The flags with which Python runs the file. It refuses a `from __future__` that comes late."""
    imports = [each for each in module.body if isinstance(each, ast.ImportFrom)]
    if not any(each.module == "__future__" for each in imports):
        return 0
    try:
        compile(module, path, "exec", dont_inherit=True)
    except SyntaxError as error:
        _failed_leftovers.append(error)
    return __future__.annotations.compiler_flag


def _stand_in(file: str, theirs: ModuleType | None, given: Json) -> None:
    """Replace `given["methods"]` with those in the source `given["ours"]`.

    `given["kit"]` is the file as handed out. It serves if `given["whole"]`, in place of `theirs`.
    """
    kit, ours = _new_module(file), ModuleType("stand_ins")
    exec(compile(given["kit"], "<kit>", "exec"), vars(kit))
    exec(compile(given["ours"], "<stand-in>", "exec"), vars(ours))
    if theirs is None:
        _register(kit)
    target, blank, solved = (getattr(each, FILES[file]) for each in (theirs or kit, kit, ours))
    for name, member in vars(blank).items():
        if name == "__init__" and name in given["methods"]:
            target.__init__ = _in_turn(target.__init__, member, solved.__init__)
        elif name in given["methods"]:
            setattr(target, name, vars(solved).get(name, member))
        elif not hasattr(target, name):
            setattr(target, name, member)  # a given method that the student removed
    setattr(kit, FILES[file], target)


def _in_turn(*initializers: Callable[..., None]) -> Callable[..., None]:
    """The student's other methods may rely on what their own __init__ sets before it fails."""

    def initialize(*arguments: Any, **options: Any) -> None:
        for each in initializers:
            with suppress(BaseException):
                each(*arguments, **options)

    return initialize


def refuse_other_solutions(folders: Collection[str]) -> None:
    modules, own = {file.removesuffix(".py") for file in FILES}, package()
    checks = Path(__file__).resolve().parent  # in every kit, and read to show an error or a warning

    def audit(event: str, details: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(details[0], str | Path):
            path = Path(details[0]).resolve()
            is_source = path.name.partition(".")[0] in modules and "kmeans" in path.parts[-3:-1]
            is_suspect = is_source or any(map(path.is_relative_to, folders))
            if is_suspect and not (path.is_relative_to(own) or path.parent == checks):
                raise Interrupted("outside-solution")

    sys.addaudithook(audit)
