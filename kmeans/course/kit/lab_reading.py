"""Read solved labs, and refuse one that lacks a part."""

from __future__ import annotations

import ast
import re
import symtable
from collections.abc import Iterable, Iterator
from pathlib import Path

from kmeans.course.checks.tasks import TASKS
from kmeans.course.kit.labs import OUR_LABS, SHIPPED, Lab, is_private
from kmeans.course.kit.notebooks import TaggedCell, read_notebook
from kmeans.provided.errors import InputError


def read_labs(labs: Iterable[str | Path]) -> list[Lab]:
    """Each is the name of one of ours, or the path of a solved lab."""
    found: dict[str, Lab] = {}
    for lab in map(_read_lab, labs):
        if found.setdefault(lab.name, lab).all_cells != lab.all_cells:
            raise InputError(f"{lab.path}: another lab is called {lab.name}; rename the file")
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
        path = OUR_LABS / f"{str(source).replace('-', '_')}.py"
    elif not path.suffix:
        raise InputError(f"there is no lab {source}; give a file, or {', '.join(SHIPPED)}")
    name = re.sub(r"[^a-z0-9]+", "-", path.stem.lower()).strip("-").removeprefix("lab-")
    lab = Lab(name or "exercise", path, _with_a_question(read_notebook(path)))
    for fault in _faults(lab):
        raise InputError(f"{path}: {fault}")
    return lab


def _with_a_question(cells: list[TaggedCell]) -> list[TaggedCell]:
    """Where none is tagged, the question is the last cell that students see, if that is text."""
    seen = [cell for cell in cells if not is_private(cell)]
    if not seen or not seen[-1].is_markdown or any("question" in cell.tags for cell in cells):
        return cells
    question = seen[-1]._replace(tags=(*seen[-1].tags, "question"))
    return [question if cell is seen[-1] else cell for cell in cells]


def _faults(lab: Lab) -> Iterator[str]:
    """Each is looked for only if there was none before it."""
    has_question = False
    for cell in lab.all_cells:
        has_question |= "question" in cell.tags
        if "question" in cell.tags and (is_private(cell) or not cell.is_markdown):
            yield "a question must be a text cell, with no other tag of ours"
        if "model-answer" in cell.tags and not has_question:
            yield "a model answer must follow its question; tag that cell `question`"
        try:
            compile("" if cell.is_markdown else cell.text, "cell", "exec", dont_inherit=True)
        except SyntaxError as error:
            line = cell.text.split("\n")[: error.lineno][-1].strip()
            yield f"{error.msg}, in the line: {line}"
    if not lab.functions:
        yield 'this lab has no TODO; put a function in a cell headed # %% tags=["todo"]'
    inputs = "\n".join(c.text for c in lab.all_cells if "inputs" in c.tags and not c.is_markdown)
    defined = symtable.symtable(inputs, "inputs", "exec").get_identifiers()
    for function in lab.functions:
        if not ast.get_docstring(function) or len(function.body) < 2:
            yield f"{function.name} needs a docstring, and then its solution"
        if f"{function.name}_inputs" not in defined:
            yield (
                f"this lab lacks {function.name}_inputs(rng), which yields arguments to try it on; "
                'put it in a cell headed # %% tags=["inputs"] of the solved lab'
            )
    yield from _faults_of_judges_and_wrong_versions(lab)


def _faults_of_judges_and_wrong_versions(lab: Lab) -> Iterator[str]:
    todos = [function.name for function in lab.functions]
    versions = [version for each in lab.wrong_versions.values() for version in each]
    tags = {tag for cell in lab.all_cells for tag in cell.tags}
    for function in [*lab.functions_tagged("wrong"), *lab.functions_tagged("judge")]:
        if function.name in todos:
            yield f"{function.name} is defined twice; give a wrong one a name that says its mistake"
    if "judge" in tags and not any(map(lab.judge_of, todos)):
        yield f"name each judge after its TODO, as in {todos[0]}_judge"
    for cell in lab.all_cells:
        for todo in todos if "judge" not in cell.tags else ():
            if re.search(rf"(?m)^def {todo}_judge\(", cell.text):
                yield f"put {todo}_judge in a cell of its own, tagged `judge`"
    if "wrong" in tags and not versions:
        yield f"name each wrong version after its TODO and its mistake, as in {todos[0]}_too_large"
    for todo, own in lab.wrong_versions.items():
        if lab.judge_of(todo) and not own:
            yield f"{todo}_judge must show that it can refuse; add a wrong version of {todo}"
        for version in () if lab.judge_of(todo) else own:
            if not ast.get_docstring(version):
                yield f"{version.name} needs a docstring, with the sentence for the student"
