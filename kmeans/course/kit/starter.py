"""Put the student kit together."""

from __future__ import annotations

import gzip
import json
import os
from collections.abc import Collection
from pathlib import Path
from string import Template

from kmeans.course.checks.cases import public_cases
from kmeans.course.checks.cases.histories import History, state_of
from kmeans.course.checks.cells import script_cells
from kmeans.course.checks.tasks import TASKS
from kmeans.course.grading.rubric import load_rubric, with_labs
from kmeans.course.kit.assignment import (
    LABS_EDITION,
    NOTEBOOK,
    PACKAGE_NAME,
    Assignment,
    with_labs_added,
)
from kmeans.course.kit.columns import column_labels, described_columns, is_lung_sample
from kmeans.course.kit.examples import RECORDED
from kmeans.course.kit.lab_cases import lab_todos
from kmeans.course.kit.lab_reading import read_labs
from kmeans.course.kit.lab_trial import try_labs
from kmeans.course.kit.notebooks import TaggedCell, format_notebook, set_up_cell
from kmeans.course.kit.sources import kit_package, template
from kmeans.formats.outputs import Outputs
from kmeans.provided.errors import InputError
from kmeans.provided.listing import Listing, format_listing

# By path in the kit: those of any kit, and then the assignment's own or those of labs alone.
_TEMPLATES = {
    "setup.cfg": "setup.cfg.txt",
    "tests/conftest.py": "conftest.py.txt",
    "tests/test_todos.py": "test_todos.py.txt",
}
_FOR_THE_ASSIGNMENT = {
    "handout.md": "handout.md",
    "readme.txt": "readme.txt",
    "Makefile": "Makefile.txt",
}
_FOR_ONLY_LABS = {"handout.md": "labs_handout.md", "readme.txt": "labs_readme.txt"}


def write_kit(
    folder: str | os.PathLike[str],
    assignment: Assignment,
    give: Collection[str] = (),
    hints: bool = True,
    allow: Collection[str] = (),
    labs: Collection[str | Path] = (),
    only_labs: bool = False,
) -> list[str]:
    """Write the kit, and return warnings for the instructor.

    Args:
        folder: A new or empty folder.
        assignment: The tables and runs, from `load_assignment`.
        give: The TODOs to leave solved, or "all".
        hints: Whether each TODO has its rule and an example.
        allow: Packages that students may use besides NumPy and Pillow, as pip names them.
        labs: Labs to add: names of ours, or paths of solved labs. They allow Matplotlib.
        only_labs: Ask for the labs alone, from students who have written the classes before.
    """
    folder = Path(folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} already exists, and may hold work; name a new or empty folder")
    solved = tuple(read_labs([labs] if isinstance(labs, str | Path) else labs))
    if only_labs and not solved:
        raise InputError("`only_labs` needs a lab; name one")
    if assignment.has_only_labs and not only_labs:
        raise InputError("that kit has only labs, and no tables for the assignment; give others")
    with_labs(load_rubric(None), solved)  # refuses a TODO that could have no column in grades.csv
    given = _given_tasks(give)
    packages = _allowed_packages([*allow, "matplotlib"] if solved else allow)
    package = kit_package(given, hints, has_labs=bool(solved))
    kit = assignment._replace(package=package, given=given, packages=packages)
    kit = with_labs_added(kit._replace(labs_edition=LABS_EDITION), solved)
    if only_labs:
        needed = {name for lab in solved for name in lab.data_files}
        needed |= {"CREDITS.txt"} if needed & kit.tables.keys() else set()
        files = {name: content for name, content in kit.files.items() if name in needed}
        kit = kit._replace(runs=[], tables={}, files=files)
    with Outputs(record=False) as outputs:
        outputs.check(folder / "handout.md")
        listings, warnings = _expected_listings(kit)
        documents = _documents(kit)
        files = {path: text.encode() for path, text in (documents | listings).items()}
        files |= kit.kit_files() | {RECORDED: _recorded(kit, documents["readme.txt"])}
        warnings += try_labs(kit, files)
        for path, content in files.items():
            outputs.write(folder / path, content)
    missing = kit.missing_packages()
    return warnings + [
        f"{name} is not installed here, and grading will need it" for name in missing
    ]


def _given_tasks(give: Collection[str]) -> tuple[str, ...]:
    if "all" in give:
        return tuple(TASKS)
    if unknown := [task for task in give if task not in TASKS]:
        raise InputError(f"`give`: there is no TODO {unknown[0]!r}; use all, or {', '.join(TASKS)}")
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


def _recorded(assignment: Assignment, readme: str) -> bytes:
    runs = [{"stem": run.stem, "command": run.command} for run in assignment.runs]
    cases, labs = dict(public_cases()), {}
    for lab, todos in zip(assignment.labs, lab_todos(assignment.labs, assignment.files)):
        cases |= {todo.id: list(todo.cases) for todo in todos}
        rest = [{"function": t.function, "advice": t.advice, "judge": t.judge} for t in todos]
        labs[lab.name] = {"script": lab.script, "todos": rest}
    recorded = {
        "runs": runs,
        "packages": assignment.allowed_imports,
        "todos": [todo for todo in cases if todo not in TASKS or not assignment.has_only_labs],
        "cases": cases,
        "columns": {file: column_labels(assignment, file) for file in assignment.tables},
        "labs": labs,
        "blanks": {path: text for path, text in assignment.package.items() if path.count("/") <= 1},
        "data": list(assignment.files),
        "readme": readme,
    }
    return gzip.compress(json.dumps(recorded).encode(), mtime=0)


def _labs_section(assignment: Assignment) -> str:
    rows = [
        f"| `{lab.name}` | `{lab.script}` | {', '.join(f'`{todo}`' for todo in lab.todo_ids)} |"
        for lab in assignment.labs
    ]
    return Template(template("labs.md")).substitute(rows="\n".join(rows)) if rows else ""


def _documents(assignment: Assignment) -> dict[str, str]:
    packages = assignment.allowed_packages
    ipython = ["ipython"] if assignment.labs else []
    fields = {
        "install": " ".join(["numpy pillow pytest", *packages, *ipython]),
        "packages": ", ".join(["NumPy", "Pillow", *packages]),
        "labs": _labs_section(assignment),
    }
    documents = {"tests/__init__.py": ""}  # which makes pytest import the kit's own kmeans
    if assignment.has_only_labs:
        templates = _TEMPLATES | _FOR_ONLY_LABS
        is_given = set(TASKS) - {"main"} <= set(assignment.given)
        fields["classes"] = template("given_classes.md" if is_given else "own_classes.md")
    else:
        templates = _TEMPLATES | _FOR_THE_ASSIGNMENT
        fields |= _assignment_fields(assignment)
        script = Template(template("assignment.py.txt")).substitute(fields)
        title, start, *cells = [TaggedCell(c.shown, c.is_markdown) for c in script_cells(script)]
        documents[NOTEBOOK] = format_notebook([title, set_up_cell(start.text), *cells])
    return documents | {p: Template(template(t)).substitute(fields) for p, t in templates.items()}


def _assignment_fields(assignment: Assignment) -> dict[str, str]:
    runs = assignment.runs
    yeast = next((run for run in runs if "yeast" in run.file.lower()), runs[-1])
    given = ", ".join(f"`{task}`" for task in assignment.given)
    return {
        "tables": "\n".join(described_columns(assignment, file) for file in assignment.tables),
        "lung": template("lung.txt") if is_lung_sample(assignment, runs[0].file) else "",
        "given": f"\nThese are already written for you, and earn no points: {given}.\n"
        if given
        else "",
        "commands": "\n".join(f"    {run.command}" for run in runs),
        "recipe": "\n".join(run.command.replace("python", "\t$(PYTHON)", 1) for run in runs),
        "first": runs[0].stem,
        "file": runs[0].file,
        "k": str(runs[0].k),
        "trial": runs[0]._replace(k=3, name="trial").command,
        "last_name": yeast.name,
        "pair": " ".join(f"{run.stem}.txt" for run in runs if run.file == yeast.file),
    }
