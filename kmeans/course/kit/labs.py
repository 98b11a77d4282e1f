"""A lab as its author wrote it, and what is made from it: the kit's copies, and its cases."""

from __future__ import annotations

import ast
import json
import re
import sys
from collections.abc import Iterable
from contextlib import redirect_stdout
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kmeans.course.checks.lab_attempts import LabTodo, todo_id
from kmeans.course.checks.lab_calls import decode, definitions, encode, global_names
from kmeans.course.checks.tasks import TASKS, Json
from kmeans.course.kit.notebooks import (
    KIT_TAG,
    Cell,
    format_notebook,
    format_script,
    script_cells,
)
from kmeans.course.kit.sources import PACKAGE, blank, template
from kmeans.provided.errors import InputError
from kmeans.provided.text import read_text

SHIPPED = ("explore", "cell-cycle", "robustness", "motifs")
HIDDEN_DRAWS = 3
_ANSWER = "**Your answer** goes below. In a `.py` file, start each line with `#`."
_CLASS_TODOS = [task.id for task in TASKS.values() if task.file in ("gene.py", "cluster.py")]


class Lab(NamedTuple):
    name: str
    path: Path
    solved: str

    @property
    def script(self) -> str:
        """Its file in a kit."""
        return f"lab_{self.name.replace('-', '_')}.py"

    @property
    def functions(self) -> list[ast.FunctionDef]:
        """Those that the student writes."""
        cells = [cell for cell in self.cells if "todo" in cell.tags]
        return [function for cell in cells for function in _functions(cell)]

    @property
    def todo_ids(self) -> list[str]:
        return [todo_id(function.name) for function in self.functions]

    @property
    def cells(self) -> list[Cell]:
        """Those that a student sees."""
        return [cell for cell in script_cells(self.solved) if "inputs" not in cell.tags]

    @property
    def question(self) -> str:
        """The last cell, if that is text."""
        last = self.cells[-1]
        return last.text if last.is_markdown else ""

    @property
    def data_files(self) -> list[str]:
        return sorted(set(re.findall(r"""["']data/(\w[\w.-]*)["']""", self.solved)))

    def kit_files(self) -> dict[str, str]:
        """The script and the notebook, with the TODOs blanked and without the inputs."""
        cells = [_blanked(cell) for cell in self.cells]
        first = next(place for place, cell in enumerate(cells) if not cell.is_markdown)
        cells.insert(first + 1, Cell("from kmeans.provided.todo import NotStarted"))
        if self.question:
            cells.append(Cell(_ANSWER, is_markdown=True))
        notebook = [*cells[:first], set_up_cell()]
        for cell in cells[first:]:
            notebook += [cell, _check_cell(cell)] if "todo" in cell.tags else [cell]
        return {
            self.script: format_script(cells),
            self.script.removesuffix(".py") + ".ipynb": format_notebook(notebook),
        }

    def todos(self, seed: int | None = None) -> list[LabTodo]:
        """With the public cases and, given a seed, hidden ones."""
        names, todos = [function.name for function in self.functions], []
        for function in self.functions:
            cases = self._cases(function.name, [0])
            for draw in range(HIDDEN_DRAWS if seed is not None else 0):
                hidden = self._cases(function.name, [1 + draw, seed or 0])
                cases += [case | {"hidden": True} for case in hidden]
            called = global_names(function)[1] - {function.name}
            needs = [todo_id(name) for name in names if name in called]
            uses_classes = '{"Gene":' in json.dumps(cases)
            todos.append(LabTodo(function.name, needs + _CLASS_TODOS * uses_classes, cases))
        return todos

    def _cases(self, function: str, seeds: list[int]) -> list[Json]:
        inputs, cases = f"{function}_inputs", []
        try:
            solved = definitions(self.solved, str(self.path), [function, inputs])
            for arguments in solved[inputs](np.random.default_rng(seeds)):
                if not isinstance(arguments, tuple):
                    raise TypeError("yield a tuple of arguments, as in `yield (values,)`")
                given = encode(arguments)
                if '{"other":' in json.dumps(given):
                    raise TypeError("an argument is of a kind that cannot be sent to a check")
                with redirect_stdout(sys.stderr):  # or a print would spoil a grader's JSON
                    expected = encode(solved[function](*decode(given)))
                cases.append({"given": given, "expected": expected})
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise InputError(f"{self.path}: {function} fails on {inputs}: {cause}") from error
        if not cases or '{"other":' in json.dumps(cases):
            raise InputError(
                f"{self.path}: {inputs} must yield some inputs, for which {function} returns "
                "numbers, text, Genes, Clusters, or arrays, lists, sets or dicts of those"
            )
        return cases


def set_up_cell() -> Cell:
    return Cell(template("set_up.py.txt").strip(), tags=(KIT_TAG,))


def _check_cell(cell: Cell) -> Cell:
    calls = [f'jupyter.check_cells("{todo_id(each.name)}", In)' for each in _functions(cell)]
    return Cell("\n".join(["from kmeans.provided import jupyter\n", *calls]), tags=(KIT_TAG,))


def _functions(cell: Cell) -> list[ast.FunctionDef]:
    return [each for each in ast.parse(cell.text).body if isinstance(each, ast.FunctionDef)]


def _blanked(cell: Cell) -> Cell:
    if "todo" not in cell.tags:
        return cell
    lines = f"{cell.text}\n".splitlines(keepends=True)
    for function in _functions(cell):
        todo = todo_id(function.name)
        blank(lines, function, (), f'# TODO {todo}\nraise NotStarted("{todo}")\n')
    return cell._replace(text="".join(lines).rstrip())


def read_labs(labs: Iterable[str | Path]) -> list[Lab]:
    """Each is the name of one of ours, or the path of a solved lab."""
    found = {lab.name: lab for lab in map(_read_lab, labs)}
    taken = [*TASKS, *found]
    for lab in found.values():
        for todo in lab.todo_ids:
            if todo in taken:
                raise InputError(f"{lab.path}: another TODO or a lab is called {todo}; rename it")
            taken.append(todo)
    return list(found.values())


def _read_lab(source: str | Path) -> Lab:
    path = Path(source)
    if source in SHIPPED:
        path = PACKAGE / "course" / "labs" / f"{str(source).replace('-', '_')}.py"
    elif path.suffix != ".py":
        raise InputError(f"there is no lab {source}; give a .py file, or {', '.join(SHIPPED)}")
    name = re.sub(r"[^a-z0-9]+", "-", path.stem.lower()).strip("-").removeprefix("lab-")
    lab = Lab(name or "exercise", path, read_text(path))
    try:
        compile(lab.solved, path, "exec")
        inputs = [cell.text for cell in script_cells(lab.solved) if "inputs" in cell.tags]
        defined = [n for each in ast.parse("\n".join(inputs)).body for n in global_names(each)[0]]
        functions = lab.functions
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}") from None
    if not functions:
        raise InputError(f'{path} has no TODO; put a function in a cell headed # %% tags=["todo"]')
    for function in functions:
        if not ast.get_docstring(function) or len(function.body) < 2:
            raise InputError(f"{path}: {function.name} needs a docstring, and then its solution")
        if f"{function.name}_inputs" not in defined:
            raise InputError(
                f"{path} lacks {function.name}_inputs(rng), which yields arguments to try it on; "
                'put it in a cell headed # %% tags=["inputs"] of the solved lab'
            )
    return lab
