"""Put the student kit together."""

from __future__ import annotations

import gzip
import json
import os
import textwrap
from collections.abc import Collection
from pathlib import Path
from string import Template

from kmeans.course.checks.cases import public_cases
from kmeans.course.checks.cases.histories import History, state_of
from kmeans.course.checks.cells import script_cells
from kmeans.course.checks.tasks import TASKS
from kmeans.course.grading.rubric import load_rubric, with_labs
from kmeans.course.kit.assignment import NOTEBOOK, PACKAGE_NAME, Assignment, with_labs_added
from kmeans.course.kit.examples import RECORDED
from kmeans.course.kit.lab_cases import lab_todos
from kmeans.course.kit.labs import read_labs
from kmeans.course.kit.notebooks import TaggedCell, format_notebook, set_up_cell
from kmeans.course.kit.sources import kit_package, template
from kmeans.formats.outputs import Outputs
from kmeans.formats.samples import data_path
from kmeans.provided.errors import InputError
from kmeans.provided.listing import Listing, format_listing

_TEMPLATES = {
    "handout.md": "handout.md",
    "readme.txt": "readme.txt",
    "Makefile": "Makefile.txt",
    "setup.cfg": "setup.cfg.txt",
    "tests/conftest.py": "conftest.py.txt",
    "tests/test_todos.py": "test_todos.py.txt",
}
_SAMPLE_COLUMNS = {
    "human_cancer.pcl": "Each is a sample of human lung: 1-22 are adenocarcinomas, 23-36 normal "
    "lung, 37-42 small-cell carcinomas, 43-56 squamous carcinomas, and 57-70 carcinoids. A value "
    "compares the sample with the gene's mean.",
    "yeast_stress.pcl": "Each is yeast at some time after a change of environment, such as heat "
    "or starvation. Our source does not say which column is which.",
}


def write_kit(
    folder: str | os.PathLike[str],
    assignment: Assignment,
    give: Collection[str] = (),
    hints: bool = True,
    allow: Collection[str] = (),
    labs: Collection[str | Path] = (),
) -> list[str]:
    """Write the kit, and return warnings for the instructor.

    Args:
        folder: A new or empty folder.
        assignment: The tables and runs, from `load_assignment`.
        give: The TODOs to leave solved.
        hints: Whether each TODO has its rule and an example.
        allow: Packages that students may use besides NumPy and Pillow, as pip names them.
        labs: Labs to add: names of ours, or paths of solved labs. They allow Matplotlib.
    """
    folder = Path(folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} already exists, and may hold work; name a new or empty folder")
    solved = tuple(read_labs([labs] if isinstance(labs, str | Path) else labs))
    with_labs(load_rubric(None), solved)  # refuses a TODO that could have no column in grades.csv
    given = _given_tasks(give)
    packages = _allowed_packages([*allow, "matplotlib"] if solved else allow)
    package = kit_package(given, hints, has_labs=bool(solved))
    kit = assignment._replace(package=package, given=given, packages=packages)
    kit = with_labs_added(kit, solved)
    with Outputs(record=False) as outputs:
        outputs.check(folder / "handout.md")
        listings, warnings = _expected_listings(kit)
        for path, text in (_documents(kit) | listings).items():
            outputs.write(folder / path, text)
        for path, content in (kit.kit_files() | {RECORDED: _recorded(kit)}).items():
            outputs.write(folder / path, content)
    missing = kit.missing_packages()
    return warnings + [
        f"{name} is not installed here, and grading will need it" for name in missing
    ]


def _given_tasks(give: Collection[str]) -> tuple[str, ...]:
    if unknown := [task for task in give if task not in TASKS]:
        raise InputError(f"`give`: there is no TODO {unknown[0]!r}; use {', '.join(TASKS)}")
    return tuple(task for task in TASKS if task in give)


def _allowed_packages(allow: Collection[str]) -> tuple[str, ...]:
    packages = tuple(sorted({name.lower() for name in allow} - {"numpy", "pillow"}))
    if unknown := [name for name in packages if not PACKAGE_NAME.fullmatch(name)]:
        raise InputError(f"`allow`: {unknown[0]!r} is not a package's name, such as scipy")
    return packages


def _expected_listings(assignment: Assignment) -> tuple[dict[str, str], list[str]]:
    listings, warnings = {}, []
    for run in assignment.runs:
        data, title = assignment.tables[run.file], f"{run.file}, K = {run.k}, {run.metric}"
        history = History(zip(data.names, data.values), run.k, run.metric)
        if history.stop_reason != "converged":
            raise InputError(
                f"{title} goes round in a cycle, so a student's loop would never end; "
                "choose another K with `run`"
            )
        if history.is_immune():
            listing = Listing(state_of(history.clusters))
            listings[f"tests/expected/{run.stem}.txt"] = format_listing(listing)
        else:
            warnings.append(
                f"{title}: the order of summing may change this result, so correct solutions can "
                "differ, and the kit does not check it; another K (`run`) may be immune"
            )
    return listings, warnings


def _recorded(assignment: Assignment) -> bytes:
    runs = [{"stem": run.stem, "command": run.command} for run in assignment.runs]
    cases, labs = dict(public_cases()), {}
    for lab, todos in zip(assignment.labs, lab_todos(assignment.labs, assignment.files)):
        cases |= {todo.id: list(todo.cases) for todo in todos}
        labs[lab.name] = {"script": lab.script, "functions": [todo.function for todo in todos]}
    recorded = {
        "runs": runs,
        "packages": assignment.allowed_imports,
        "cases": cases,
        "labs": labs,
        "blanks": {path: text for path, text in assignment.package.items() if "/" not in path},
        "data": list(assignment.files),
        "readme": template("readme.txt"),
    }
    return gzip.compress(json.dumps(recorded).encode(), mtime=0)


def _columns(assignment: Assignment, file: str) -> str:
    data, sample = assignment.tables[file], Path(data_path(file))
    names = [str(name) for name in data.table.conditions]
    if file in _SAMPLE_COLUMNS and sample.read_bytes() == assignment.files[file]:
        columns = _SAMPLE_COLUMNS[file]
    elif names != [str(n) for n in range(1, len(names) + 1)]:
        columns = f"In order, they are {', '.join(names)}."
    else:
        columns = "Each is one sample. The table does not name them."
    text = f"- `{file}` has {len(data)} genes and {len(names)} conditions. {columns}"
    return textwrap.fill(text, 100, subsequent_indent="  ")


def _labs_section(assignment: Assignment) -> str:
    rows = [
        f"| `{lab.name}` | `{lab.script}` | {', '.join(f'`{todo}`' for todo in lab.todo_ids)} |"
        for lab in assignment.labs
    ]
    return Template(template("labs.md")).substitute(rows="\n".join(rows)) if rows else ""


def _documents(assignment: Assignment) -> dict[str, str]:
    runs, packages = assignment.runs, assignment.allowed_packages
    yeast = next((run for run in runs if "yeast" in run.file.lower()), runs[-1])
    ipython = ["ipython"] if assignment.labs else []
    given = ", ".join(f"`{task}`" for task in assignment.given)
    fields = {
        "tables": "\n".join(_columns(assignment, file) for file in assignment.tables),
        "install": " ".join(["numpy pillow pytest", *packages, *ipython]),
        "packages": ", ".join(["NumPy", "Pillow", *packages]),
        "given": f"\nThese are already written for you, and earn no points: {given}.\n"
        if given
        else "",
        "commands": "\n".join(f"    {run.command}" for run in runs),
        "recipe": "\n".join(run.command.replace("python", "\t$(PYTHON)", 1) for run in runs),
        "first": runs[0].stem,
        "file": runs[0].file,
        "k": runs[0].k,
        "labs": _labs_section(assignment),
        "trial": runs[0]._replace(k=3, name="trial").command,
        "last_name": yeast.name,
        "pair": " ".join(f"{run.stem}.txt" for run in runs if run.file == yeast.file),
    }
    documents = {p: Template(template(name)).substitute(fields) for p, name in _TEMPLATES.items()}
    script = Template(template("assignment.py.txt")).substitute(fields)
    title, start, *cells = [TaggedCell(c.shown, c.is_markdown) for c in script_cells(script)]
    documents[NOTEBOOK] = format_notebook([title, set_up_cell(start.text), *cells])
    return {**documents, "tests/__init__.py": ""}  # which makes pytest import the kit's own kmeans
