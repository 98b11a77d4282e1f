"""Run a lab's cells in IPython, as the student's Jupyter does, and pause at each of its checks."""

from __future__ import annotations

import ast
import importlib
import inspect
import os
import sys
from collections import Counter
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

import matplotlib
from IPython.core.compilerop import CachingCompiler
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from matplotlib import pyplot
from traitlets.config import Config

from .lab_calls import FailedCells, call
from .loading import package
from .packages import tolerating_others
from .rounds import Interrupted, their, watch_every_loop
from .stops import time_limit
from .tasks import Json

MAX_CHECKS = 3  # of one TODO in one cell, in case a loop repeats its check
# These look after the student's own computer, and make no difference to a function.
_IGNORED_MAGICS = ("bash", "sh", "script", "pip", "conda", "load_ext", "autoreload", "aimport")


def _nothing(*arguments: object, **options: object) -> tuple[()]:
    return ()


# The student's computer may have had a screen to draw on. This one is left alone.
pyplot.switch_backend("agg")
vars(matplotlib)["use"] = vars(pyplot)["switch_backend"] = _nothing


class _Compiler(CachingCompiler):
    script = ""

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        """A script's cells go by its name, so that an error can give its line there."""
        if self.script:
            return str(package().parent / f"cell {number}" / self.script)
        return super().get_code_name(raw_code, transformed_code, number)

    def ast_parse(self, source: str, filename: str = "<unknown>", symbol: str = "exec") -> Any:
        """Python names the bracket that was never closed, where IPython waits for more lines."""
        return ast.parse(source, filename, symbol)


class _Shell(InteractiveShell):
    before_a_statement: Callable[[], object]
    _lacks_a_file = False

    async def run_code(self, code_obj: Any, result: Any = None, *, async_: bool = False) -> bool:
        """Once a file is missed, no error stops a cell: the student's computer may have it."""
        self.before_a_statement()
        run: Any = super().run_code
        has_failed = await run(code_obj, result, async_=async_)
        self._lacks_a_file |= isinstance(getattr(result, "error_in_exec", None), OSError)
        return has_failed and not self._lacks_a_file


def _new_shell(script: str) -> Any:
    """It shows no errors, and runs no shell commands, such as `!pip install`."""
    config = Config({"HistoryManager": {"enabled": False}})
    shell: Any = _Shell.instance(config=config, ipython_dir=os.getcwd(), compiler_class=_Compiler)
    shell.showtraceback = shell.showsyntaxerror = shell.showindentationerror = _nothing
    shell.system = shell.enable_gui = _nothing
    shell.getoutput = lambda *arguments, **options: SList()
    shell.enable_matplotlib = lambda gui=None: (None, "agg")
    for magic in _IGNORED_MAGICS:
        shell.register_magic_function(_nothing, "line_cell", magic)
    if script:
        shell.compile.script = script
        shell.user_ns["__file__"] = str(package().parent / script)
    return shell


class _StandIn:
    """Our function, for callers of the student's, which may have other names or more parameters."""

    def __init__(self, ours: Callable[..., Any], theirs: Any) -> None:
        self._ours, self._theirs = ours, theirs

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        signature = inspect.signature(self._ours)
        try:
            signature.bind(*arguments, **options)
        except TypeError:
            given = inspect.signature(self._theirs).bind(*arguments, **options).args
            arguments, options = given[: len(signature.parameters)], {}
        return self._ours(*arguments, **options)


class OpenLab:
    """One run of a student's file. Each public method is a request that the worker takes.

    Args:
        pause: Says which TODO is at its check, and returns when that has been tried.
        script: The name of the student's file, unless it is a notebook.
        solved: For our versions of other TODOs: by module, a solved lab's `cells`, and the
            `functions` that replace the student's.
    """

    def __init__(self, pause: Callable[[Json], None], script: str, solved: Json) -> None:
        self._pause, self._checks = pause, Counter[str]()
        self._shell, self._calls = _new_shell(script), 0
        self._namespace: Json = self._shell.user_ns
        self._failed = FailedCells(self._namespace)
        self._failed.follow(self._shell)
        os.chdir(package().parent)
        self._replace_jupyter()
        watch_every_loop()
        self._stand_ins: Json = {}
        for name, lab in solved.items():
            module = sys.modules[name] = _solved_module(name, lab["cells"])
            self._stand_ins |= {each: getattr(module, each) for each in lab["functions"]}
        self._replace_run(solved)
        self._shell.before_a_statement = self._put_in_stand_ins

    def run_cell(self, code: str, seconds: float) -> Json:
        self._checks.clear()
        with tolerating_others(True), time_limit(seconds, lambda: self._calls):
            error = self._shell.run_cell(code, store_history=True).error_in_exec
        pyplot.close("all")
        is_endless = isinstance(error, Interrupted) and error.args == ("endless",)
        return {"has_failed": error is not None, "is_endless": is_endless}

    def fail_cell(self, code: str, mistake: str) -> Json:
        """For a cell that ended an earlier worker."""
        self._failed.add(code, Interrupted(mistake))
        return {}

    def can_skip(self, code: str) -> bool:
        """Not if the cell would overwrite a name, which a TODO might rely on."""
        return self._namespace.keys().isdisjoint(_names_set(ast.parse(code)) - {"_"})

    def call(self, function: str, arguments: list[Any]) -> Json:
        self._calls += 1
        self._put_in_stand_ins()
        with tolerating_others(False):
            return call(self._namespace, self._failed, function, arguments)

    def _put_in_stand_ins(self) -> None:
        for name, ours in self._stand_ins.items():
            theirs = self._namespace.get(name)
            if not isinstance(theirs, _StandIn):
                self._namespace[name] = stand_in = _StandIn(ours, theirs)
                if (home := getattr(theirs, "__globals__", {})).get(name) is theirs:
                    home[name] = stand_in  # for its callers in a module of the student's

    def _replace_run(self, solved: Collection[str]) -> None:
        """`%run` of one of these modules, in either form, gets ours, as an import of it does."""
        real_run = self._shell.find_line_magic("run")

        def run(line: str) -> Any:
            name = Path(line.strip().rpartition(" ")[2].strip("\"'")).stem
            if name not in solved:
                return real_run(line)
            return exec(f"from {name} import *", self._namespace)

        self._shell.register_magic_function(run, "line", "run")

    def _replace_jupyter(self) -> None:
        """Here a check only marks the place at which to try a TODO, and the rest does nothing."""

        def check(todo: str = "", cells: object = None) -> None:
            self._checks[todo] += 1
            if sys._getframe(1).f_globals is self._namespace and self._checks[todo] <= MAX_CHECKS:
                # 3.0.0's checks take the cells. Its students were also promised a try at the end.
                self._pause({"check": todo, "is_final": cells is None})

        jupyter = ModuleType("kmeans.provided.jupyter")
        ignored = ("set_up", "check_saved", "run", "rounds", "make_results", "pack")
        vars(jupyter).update(dict.fromkeys(ignored, _nothing), check=check, check_cells=check)
        vars(jupyter)["classes"] = lambda: (their("Gene"), their("Cluster"), their("KMeans"))
        provided = importlib.import_module("kmeans.provided")
        sys.modules[jupyter.__name__] = vars(provided)["jupyter"] = jupyter


def _solved_module(name: str, cells: list[str]) -> ModuleType:
    module = ModuleType(name)
    for cell in cells:
        with suppress(Exception):
            exec(compile(cell, "<stand-in>", "exec", dont_inherit=True), vars(module))
    return module


def _names_set(node: ast.AST) -> set[str]:
    """Those that this code sets outside its functions and comprehensions."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return {node.id}
    children = [] if isinstance(node, ast.comprehension) else ast.iter_child_nodes(node)
    return {name for child in children for name in _names_set(child)}
