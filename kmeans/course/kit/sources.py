"""The kit's code, made from our own: the student's four files, and all that is provided."""

from __future__ import annotations

import ast
import re
import textwrap
from collections.abc import Collection, Iterator
from pathlib import Path

from kmeans.course.checks.tasks import FILES, TASKS
from kmeans.course.kit.todos import HINTS, KEPT

PACKAGE = Path(__file__).resolve().parents[2]
# Besides provided/ itself, the modules that the kit has there. None may hold a solution.
_TOOLS = (
    "analysis/validation/agreement.py",
    "course/comparison.py",
    "formats/labels.py",
    *(f"course/kit/{name}.py" for name in ("command", "progress", "support", "todo")),
    *(f"course/kit/{name}.py" for name in ("checking", "examples", "missing", "jupyter")),
    *(f"course/kit/{name}.py" for name in ("edits", "pictures", "session")),
)
# What only our own distances use.
_TUPLES = r"(?m)^ +(# The same numbers as tuples|self\._\w+_tuple = ).*\n|as_tuple, "
_HEADER = "# Names:\n# Logins:\n"
_GUARD = """\
if __name__ == "__main__":  # an editor's Run button starts here
    raise SystemExit("In a terminal, in the folder with handout.md, run: python -m kmeans check")

"""


def template(name: str) -> str:
    return _source(f"course/kit/templates/{name}")


def _source(path: str) -> str:
    return (PACKAGE / path).read_text(encoding="utf-8")


def kit_package(
    given: Collection[str] = (), hints: bool = True, has_labs: bool = False
) -> dict[str, str]:
    """The text of every module of the kit, by its path there."""
    files = {"__init__.py": template("init.py.txt"), "__main__.py": template("launcher.py.txt")}
    files |= {file: student_file(file, given, hints) for file in FILES}
    for path in sorted(PACKAGE.glob("provided/*.py")):
        files[f"provided/{path.name}"] = _source(f"provided/{path.name}")
    for path in sorted(PACKAGE.glob("course/checks/*.py")):
        files[f"provided/checks/{path.name}"] = _relocated(_source(f"course/checks/{path.name}"))
    if not has_labs:
        del files["provided/checks/lab_shell.py"]  # the one module that needs IPython
    files |= {f"provided/{Path(tool).name}": _relocated(_source(tool)) for tool in _TOOLS}
    return {f"kmeans/{path}": text for path, text in files.items()}


def _relocated(source: str) -> str:
    """`source`, importing from where the kit has our modules."""
    packages = r"course\.kit|course|analysis\.validation|formats"
    return re.sub(rf"(?m)^from kmeans\.(?:{packages})\.", "from kmeans.provided.", source)


def student_file(file: str, solved: Collection[str] = (), hints: bool = True) -> str:
    """One of our four files, with the bodies of its TODOs blanked, except those in `solved`."""
    source = _relocated(_source(file if FILES[file] else f"course/kit/{file}"))
    if file == "gene.py" and not {"euclidean", "spearman"}.intersection(solved):
        source = re.sub(_TUPLES, "", source)
    tree, lines = ast.parse(source), source.splitlines(keepends=True)
    functions = dict(_functions(tree))
    for task in TASKS.values():
        for method in task.methods if task.file == file and task.id not in solved else ():
            name = f"{FILES[file]}.{method}".lstrip(".")
            hint = ": " + textwrap.dedent(HINTS[name]).strip() if hints else ""
            comment = textwrap.indent(f"TODO {task.id}{hint}", "# ")
            stub = f'{comment}\nraise NotStarted("{task.id}")\n'
            blank(lines, functions[name], KEPT.get(name, ()), stub)
    imports = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    lines[imports[0].lineno - 1] = _GUARD + lines[imports[0].lineno - 1]
    lines[(imports[-1].end_lineno or 0) - 1] += "from kmeans.provided.todo import NotStarted\n"
    return _HEADER + "".join(lines)


def _functions(node: ast.Module | ast.ClassDef) -> Iterator[tuple[str, ast.FunctionDef]]:
    for child in node.body:
        if isinstance(child, ast.FunctionDef):
            yield child.name, child
        elif isinstance(child, ast.ClassDef):
            yield from ((f"{child.name}.{name}", method) for name, method in _functions(child))


def blank(lines: list[str], function: ast.FunctionDef, kept: tuple[str, ...], stub: str) -> None:
    """Empty the lines of each statement that is not kept, and of the comments above it."""
    end = function.returns.end_lineno if function.returns else function.lineno
    for place, statement in enumerate(function.body):
        start, end = end or 0, statement.end_lineno or 0
        is_docstring = place == 0 and ast.get_docstring(function) is not None
        if not (is_docstring or ast.unparse(statement).startswith(kept)):
            gap = "" if lines[start].strip() else "\n"
            lines[start:end] = [""] * (end - start)
            lines[start] = gap + textwrap.indent(stub, " " * statement.col_offset) if stub else ""
            stub = ""
