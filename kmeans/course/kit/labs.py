"""A lab as its author wrote it, and the script and notebook that a kit has of it."""

from __future__ import annotations

import ast
import re
from pathlib import Path
from typing import NamedTuple

from kmeans.course.checks.lab_attempts import todo_id
from kmeans.course.checks.lab_files import ANSWER_PROMPT
from kmeans.course.checks.lab_runs import only_draws
from kmeans.course.kit.notebooks import (
    KIT_TAG,
    TaggedCell,
    format_notebook,
    format_script,
    set_up_cell,
)
from kmeans.course.kit.sources import PACKAGE, blank

SHIPPED = ("explore", "cell-cycle", "robustness", "motifs")
OUR_LABS = PACKAGE / "course" / "labs"
PRIVATE_TAGS = ("inputs", "wrong", "judge", "model-answer")  # on cells that no student is shown
TAGS = ("todo", "question", *PRIVATE_TAGS)
_START = """\
from kmeans.provided import jupyter
from kmeans.provided.todo import NotStarted

jupyter.set_up("{}")"""
_PLACEHOLDER = "*Replace this line with your answer. In a notebook, double-click it first.*"


class Question(NamedTuple):
    column: str  # of its mark in grades.csv
    model_answer: str


class Lab(NamedTuple):
    name: str
    path: Path
    all_cells: list[TaggedCell]

    @property
    def is_ours(self) -> bool:
        return self.path.parent == OUR_LABS

    @property
    def script(self) -> str:
        """Its file in a kit."""
        return f"lab_{self.name.replace('-', '_')}.py"

    @property
    def notebook(self) -> str:
        return self.script.removesuffix(".py") + ".ipynb"

    @property
    def cells(self) -> list[TaggedCell]:
        """Those that a student sees."""
        return [cell for cell in self.all_cells if not is_private(cell)]

    @property
    def functions(self) -> list[ast.FunctionDef]:
        """Those that the student writes."""
        return self.functions_tagged("todo")

    def functions_tagged(self, tag: str) -> list[ast.FunctionDef]:
        return [function for cell in self.all_cells for function in functions_in(cell, tag)]

    @property
    def todo_ids(self) -> list[str]:
        return [todo_id(function.name) for function in self.functions]

    @property
    def questions(self) -> list[Question]:
        """Each with the model answer that follows it."""
        answers: list[list[str]] = []
        for cell in self.all_cells:
            if "question" in cell.tags:
                answers.append([])
            elif "model-answer" in cell.tags:
                answers[-1].append(cell.text)
        return [
            Question(f"lab-{self.name}" + (f"-{n}" if len(answers) > 1 else ""), "\n\n".join(each))
            for n, each in enumerate(answers, 1)
        ]

    @property
    def wrong_versions(self) -> dict[str, list[ast.FunctionDef]]:
        """By the TODO's function, with whose name theirs start."""
        versions: dict[str, list[ast.FunctionDef]] = {each.name: [] for each in self.functions}
        for version in self.functions_tagged("wrong"):
            if owners := [name for name in versions if version.name.startswith(f"{name}_")]:
                versions[max(owners, key=len)].append(version)
        return versions

    def judge_of(self, function: str) -> str:
        """The code that judges its results, if it has any, with the lab's imports that it uses."""
        if f"{function}_judge" not in [each.name for each in self.functions_tagged("judge")]:
            return ""
        code = "\n\n\n".join(cell.text for cell in self.all_cells if "judge" in cell.tags)
        used = {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}
        imports = [
            ast.unparse(statement)
            for cell in self.all_cells
            for statement in ([] if cell.is_markdown else ast.parse(cell.text).body)
            if isinstance(statement, ast.Import | ast.ImportFrom)
            and not used.isdisjoint((x.asname or x.name).partition(".")[0] for x in statement.names)
        ]
        return "\n".join([*imports, code])

    @property
    def defining_cells(self) -> list[TaggedCell]:
        """The code on which its TODOs and their inputs may depend.

        Ours need none of the cells that draw, which are slow. Another's may need those above them.
        """
        code = [cell for cell in self.all_cells if not cell.is_markdown]
        last_todo = max(place for place, cell in enumerate(code) if "todo" in cell.tags)
        needed = 0 if self.is_ours else last_todo
        return [
            cell
            for place, cell in enumerate(code)
            if cell.tags or place < needed or not only_draws(cell.text)
        ]

    @property
    def data_files(self) -> list[str]:
        return data_files("\n".join(cell.text for cell in self.all_cells))

    def kit_files(self, is_solved: bool = False) -> dict[str, str]:
        """The script and the notebook, without the private cells, and with the TODOs blanked."""
        cells = []
        for cell in self.cells:
            cells.append(cell if is_solved else _blanked(cell))
            if todos := [todo_id(each.name) for each in functions_in(cell, "todo")]:
                cells.append(_kit_cell(*(f'jupyter.check("{todo}")' for todo in todos)))
            if "question" in cell.tags:
                cells += [
                    TaggedCell(ANSWER_PROMPT, True),
                    TaggedCell(_PLACEHOLDER, True, ("answer",)),
                ]
        if not is_solved:
            advice = "# Save your work, and then run this. It checks what you would hand in."
            cells.append(_kit_cell(advice, f'jupyter.check_saved("{self.name}")'))

        first = next(place for place, cell in enumerate(cells) if not cell.is_markdown)
        title, rest = cells[:first], cells[first:]
        start = _START.format(self.name)
        return {
            self.script: format_script([*title, _kit_cell(start), *rest]),
            self.notebook: format_notebook([*title, set_up_cell(start), *rest]),
        }

    def as_in_3_0_0(self) -> Lab:
        """One of ours, for a kit of that release: it lacked a TODO, and asked other questions."""
        cells = [
            cell._replace(text="## Question") if "question" in cell.tags else cell
            for cell in self.all_cells
            if "model-answer" not in cell.tags
            and "word_counts" not in [each.name for each in functions_in(cell, "todo")]
        ]
        return self._replace(all_cells=cells)


def is_private(cell: TaggedCell) -> bool:
    return any(tag in PRIVATE_TAGS for tag in cell.tags)


def data_files(text: str) -> list[str]:
    """The files of data/ that a lab names: in a string, or in a link of its text."""
    return sorted(set(re.findall(r"""(?:["']|\]\()data/(\w[\w.-]*)["')]""", text)))


def functions_in(cell: TaggedCell, tag: str) -> list[ast.FunctionDef]:
    statements = ast.parse(cell.text).body if tag in cell.tags and not cell.is_markdown else []
    return [each for each in statements if isinstance(each, ast.FunctionDef)]


def _kit_cell(*lines: str) -> TaggedCell:
    return TaggedCell("\n".join(lines), tags=(KIT_TAG,))


def _blanked(cell: TaggedCell) -> TaggedCell:
    lines = [f"{line}\n" for line in cell.text.split("\n")]
    for function in functions_in(cell, "todo"):
        todo = todo_id(function.name)
        blank(lines, function, (), f'# TODO {todo}\nraise NotStarted("{todo}")\n')
        # Comments that trail the solution, at its indent, are part of it.
        for place in range(function.end_lineno or 0, len(lines)):
            if not lines[place][:1].isspace():
                break
            lines[place] = "" if lines[place].strip() else lines[place]
    return cell._replace(text="".join(lines).rstrip())
