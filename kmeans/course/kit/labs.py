"""A lab as its author wrote it, and the script and notebook that a kit has of it."""

from __future__ import annotations

import ast
import re
import symtable
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from kmeans.course.checks.lab_attempts import todo_id
from kmeans.course.checks.lab_files import ANSWER_PROMPT
from kmeans.course.checks.lab_runs import only_draws
from kmeans.course.checks.tasks import TASKS
from kmeans.course.kit.notebooks import (
    KIT_TAG,
    TaggedCell,
    format_notebook,
    format_script,
    read_script,
    set_up_cell,
)
from kmeans.course.kit.sources import PACKAGE, blank
from kmeans.provided.errors import InputError
from kmeans.provided.text import read_text

SHIPPED = ("explore", "cell-cycle", "robustness", "motifs")
_START = """\
from kmeans.provided import jupyter
from kmeans.provided.todo import NotStarted

jupyter.set_up("{}")"""
_PLACEHOLDER = "*Replace this line with your answer. In a notebook, double-click it first.*"


class Lab(NamedTuple):
    name: str
    path: Path
    solved: str
    all_cells: list[TaggedCell]

    @property
    def script(self) -> str:
        """Its file in a kit."""
        return f"lab_{self.name.replace('-', '_')}.py"

    @property
    def functions(self) -> list[ast.FunctionDef]:
        """Those that the student writes."""
        return [function for cell in self.cells for function in todos_in(cell)]

    @property
    def todo_ids(self) -> list[str]:
        return [todo_id(function.name) for function in self.functions]

    @property
    def cells(self) -> list[TaggedCell]:
        """Those that a student sees."""
        return [cell for cell in self.all_cells if "inputs" not in cell.tags]

    @property
    def question(self) -> str:
        """The last cell, if that is text."""
        last = self.cells[-1]
        return last.text if last.is_markdown else ""

    @property
    def defining_cells(self) -> list[TaggedCell]:
        """The code on which its TODOs and their inputs may depend.

        Ours need none of the cells that draw, which are slow. Another's may need those above them.
        """
        code = [cell for cell in self.all_cells if not cell.is_markdown]
        last_todo = max(place for place, cell in enumerate(code) if "todo" in cell.tags)
        needed = 0 if self.path.parent == PACKAGE / "course" / "labs" else last_todo
        return [
            cell
            for place, cell in enumerate(code)
            if cell.tags or place < needed or not only_draws(cell.text)
        ]

    def kit_files(self) -> dict[str, str]:
        """The script and the notebook, with the TODOs blanked and without the inputs."""
        cells = []
        for cell in self.cells:
            checks = [f'jupyter.check("{todo_id(each.name)}")' for each in todos_in(cell)]
            cells += [_blanked(cell), _kit_cell(*checks)] if checks else [cell]
        if self.question:
            cells += [TaggedCell(ANSWER_PROMPT, True), TaggedCell(_PLACEHOLDER, True, ("answer",))]
        advice = "# Save your work, and then run this. It checks what you would hand in."
        cells.append(_kit_cell(advice, f'jupyter.check_saved("{self.name}")'))

        first = next(place for place, cell in enumerate(cells) if not cell.is_markdown)
        title, rest = cells[:first], cells[first:]
        start = _START.format(self.name)
        notebook = self.script.removesuffix(".py") + ".ipynb"
        return {
            self.script: format_script([*title, _kit_cell(start), *rest]),
            notebook: format_notebook([*title, set_up_cell(start), *rest]),
        }


def data_files(script: str) -> list[str]:
    """The files of data/ that a lab names."""
    return sorted(set(re.findall(r"""["']data/(\w[\w.-]*)["']""", script)))


def todos_in(cell: TaggedCell) -> list[ast.FunctionDef]:
    statements = ast.parse(cell.text).body if "todo" in cell.tags else []
    return [each for each in statements if isinstance(each, ast.FunctionDef)]


def _kit_cell(*lines: str) -> TaggedCell:
    return TaggedCell("\n".join(lines), tags=(KIT_TAG,))


def _blanked(cell: TaggedCell) -> TaggedCell:
    lines = f"{cell.text}\n".splitlines(keepends=True)
    for function in todos_in(cell):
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
    solved = read_text(path)
    try:
        compile(solved, path, "exec")
        lab = Lab(name or "exercise", path, solved, read_script(solved))
        inputs = "\n".join(cell.text for cell in lab.all_cells if "inputs" in cell.tags)
        defined = symtable.symtable(inputs, str(path), "exec").get_identifiers()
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
