"""Try the work in a kit on the public cases."""

from __future__ import annotations

import ast
import os
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from kmeans.course.checks.attempts import Trial, attempt, effect_on_a_run, with_place
from kmeans.course.checks.cells import notebook_cells, read_cells
from kmeans.course.checks.lab_attempts import LabAttempt, LabTodo, attempt_lab, best_copy, todo_id
from kmeans.course.checks.lab_files import BlankLab, Copies, blank_labs, may_be_a_lab
from kmeans.course.checks.lab_runs import LabRunner, require_lab_packages
from kmeans.course.checks.sandbox import Sandbox
from kmeans.course.checks.tasks import (
    BLOCKED,
    NOT_STARTED,
    PASSED,
    TASKS,
    WRONG,
    Finding,
    Json,
    Task,
)
from kmeans.course.kit.examples import example, lab_example, recorded
from kmeans.provided.errors import InputError
from kmeans.provided.text import read_text

_FOR_LABS = [task.id for task in TASKS.values() if task.file != "main.py"]


class PublicResult(NamedTuple):
    findings: dict[str, Finding]
    effect: str  # what the mistakes do to a run
    files: dict[str, str]  # where each TODO is
    examples: dict[str, str]  # for each wrong TODO, lines of Python that show it
    printed: dict[str, str]  # by each TODO in its failing case, or else in its first
    unanswered: list[str]  # for each question without an answer, its file and any number
    only: str = ""  # the TODO or lab that was checked alone

    @property
    def all_passed(self) -> bool:
        return all(finding.status == PASSED for finding in self.findings.values())


def check_kit(root: Path, only: str = "", notebooks: Mapping[str, str] = {}) -> PublicResult:
    """Check every TODO, or `only` one TODO or lab. `notebooks` are those saved elsewhere."""
    kit = recorded(root)
    labs = labs_of(kit)
    wanted = _wanted(only, list(kit["cases"]), labs) or kit["todos"]
    wanted_labs = _labs_with(wanted, labs)
    needed = {name for todo in wanted if todo in TASKS for name in (todo, *TASKS[todo].needs)}
    with closing(Sandbox()) as sandbox:
        needed.update(_FOR_LABS if wanted_labs else ())
        result = _check_classes(sandbox, root, kit, needed, bool(kit["runs"]) and not only)
        result = result._replace(only=only)
        if wanted_labs:
            _check_labs(sandbox, root, kit, wanted_labs, notebooks, result)
    return result._replace(findings={name: result.findings[name] for name in wanted})


def check_classes(root: Path) -> PublicResult:
    """Every TODO of the assignment itself."""
    with closing(Sandbox()) as sandbox:
        return _check_classes(sandbox, root, recorded(root), set(TASKS), with_effect=False)


def check_now(
    root: Path, todo: LabTodo, call: Callable[[str, list[Any]], Json], file: str
) -> PublicResult:
    """Check one of a lab's functions as `call` finds it, in the student's own Python."""
    attempt = attempt_lab(call, todo)
    findings = {}
    if attempt.finding.status in (WRONG, BLOCKED):
        findings = check_classes(root).findings
        for other in (each for todos in labs_of(recorded(root)).values() for each in todos):
            if other.id in attempt.uses and other != todo:
                findings[other.id] = attempt_lab(call, other).finding
    result = PublicResult(findings, "", {}, {}, {}, [], todo.id)
    _add_lab_todo(todo, attempt, file, result)
    return result._replace(findings={todo.id: findings[todo.id]})


def labs_of(kit: Json) -> dict[str, list[LabTodo]]:
    return {
        name: [LabTodo(cases=kit["cases"][todo_id(own["function"])], **own) for own in lab["todos"]]
        for name, lab in kit["labs"].items()
    }


def own_files(root: Path) -> Iterator[PurePosixPath]:
    """All that is handed in: no hidden file, cache, virtual environment or zip."""
    for folder, folders, names in os.walk(root):
        if ("pyvenv.cfg" in names or "conda-meta" in folders) and Path(folder) != root:
            folders.clear()
            continue
        folders[:] = sorted(n for n in folders if not n.startswith(".") and n != "__pycache__")
        for name in sorted(names):
            path = Path(folder, name)
            if path.is_file() and not (name.startswith(".") or name.endswith(".zip")):
                yield PurePosixPath(path.relative_to(root).as_posix())


def _wanted(only: str, todos: list[str], labs: Mapping[str, list[LabTodo]]) -> list[str]:
    name = todo_id(only).removeprefix("lab-").partition(".")[0]
    if name in labs:
        return [todo.id for todo in labs[name]]
    if name and name not in todos:
        raise InputError(f"there is no TODO {only}; use {', '.join([*todos, *labs])}")
    return [name] if name else []


def _labs_with(names: Collection[str], labs: Mapping[str, list[LabTodo]]) -> list[str]:
    return [lab for lab, todos in labs.items() if any(todo.id in names for todo in todos)]


def _check_classes(
    sandbox: Sandbox, root: Path, kit: Json, needed: set[str], with_effect: bool
) -> PublicResult:
    result = PublicResult({}, "", {}, {}, {}, [])
    with sandbox.running(root, kit["packages"]):
        for task in TASKS.values():
            if task.id in needed:
                _check(sandbox, root, task, kit["cases"][task.id], result)
        findings = list(result.findings.values())
        effect = effect_on_a_run(sandbox, findings, kit["cases"]["loop"]) if with_effect else ""
    return result._replace(effect=effect)


def _check(
    sandbox: Sandbox, root: Path, task: Task, cases: list[Json], result: PublicResult
) -> None:
    trials: list[Trial] = []
    finding = _attempt_in_turn(sandbox, root, task, cases, result.findings, trials)
    result.files[task.id] = f"kmeans/{task.file}"
    if trial := _telling(trials, finding):
        result.printed[task.id] = trial.printed
        if finding.status == WRONG:
            number = cases.index(trial.case)
            result.examples[task.id] = example(task.id, number, trial.case["given"])
    if finding.status == WRONG:
        finding = with_place(finding, read_text(root / "kmeans" / task.file))
    result.findings[task.id] = finding


def _telling(trials: Sequence[Trial], finding: Finding) -> Trial | None:
    """The one that the finding is about, or the first if all passed."""
    detail = finding.detail if finding.status == WRONG else ""
    return next((trial for trial in trials if trial.detail == detail or not detail), None)


def _attempt_in_turn(
    sandbox: Sandbox,
    root: Path,
    task: Task,
    cases: list[Json],
    earlier: dict[str, Finding],
    trials: list[Trial],
) -> Finding:
    if broken := next((each for each in earlier.values() if each.unloadable), None):
        return broken._replace(task=task.id)
    failed = [name for name, finding in earlier.items() if finding.status != PASSED]
    if blockers := tuple(name for name in task.needs if name in failed):
        if _is_untouched(root, task):
            return Finding(task.id, NOT_STARTED)
        return Finding(task.id, BLOCKED, blockers=_first_causes(blockers, earlier))
    cases = [case for case in cases if case.get("needs") not in failed]
    finding = attempt(sandbox, task, cases, {}, trials)
    if finding.unloadable:
        return finding._replace(status=BLOCKED, blockers=(finding.unloadable,))
    return finding


def _check_labs(
    sandbox: Sandbox,
    root: Path,
    kit: Json,
    wanted: list[str],
    notebooks: Mapping[str, str],
    result: PublicResult,
) -> None:
    """As the grader does: in a copy of the kit, where the cells can spoil no real file."""
    labs, blanks = labs_of(kit), blank_labs(kit["blanks"])
    files = {name: notebook_cells(text) for name, text in notebooks.items()} | _saved(root, kit)
    with tempfile.TemporaryDirectory(prefix="kmeans-", ignore_cleanup_errors=True) as scratch:
        for path in own_files(root):
            is_data = path.parent.name == "data" and path.name in kit["data"]
            if path.suffix == ".py" or is_data or str(path) in kit["blanks"]:
                Path(scratch, path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(root / path, Path(scratch, path))
        with sandbox.running(Path(scratch), kit["packages"], has_labs=True):
            tried: dict[str, tuple[str, Mapping[str, LabAttempt]]] = {}
            waiting = list(wanted)
            for name in waiting:
                blank = blanks[kit["labs"][name]["script"]]
                copies = blank.copies_among(files)
                file, attempts = tried[name] = _try_lab(sandbox, blank, labs[name], copies)
                result.findings.update({todo: each.finding for todo, each in attempts.items()})
                if name in wanted:
                    result.unanswered.extend(_unanswered(blank, copies, file, bool(result.only)))
                # A failure may be the fault of a function that was imported from another lab.
                used = {todo for each in attempts.values() for todo in each.uses}
                waiting += [lab for lab in _labs_with(used, labs) if lab not in waiting]
    for name, (file, attempts) in tried.items():
        for todo in labs[name]:
            _add_lab_todo(todo, attempts[todo.id], file, result)


def _saved(root: Path, kit: Json) -> Copies:
    files = {}
    for name in map(str, filter(may_be_a_lab, own_files(root))):
        try:
            files[name] = read_cells(name, read_text(root / name))
        except ValueError:
            if name in kit["blanks"]:
                raise InputError(f"{name} is damaged; save it again, or delete it") from None
    return files


def _try_lab(
    sandbox: Sandbox, blank: BlankLab, todos: list[LabTodo], copies: Copies
) -> tuple[str, Mapping[str, LabAttempt]]:
    """The copy that has come furthest, with its attempts."""
    if not copies:
        attempts = {todo.id: LabAttempt(Finding(todo.id, NOT_STARTED)) for todo in todos}
        return f"{blank.script} or .ipynb", attempts
    require_lab_packages()
    runners = {file: LabRunner(sandbox, file, cells, blank) for file, cells in copies.items()}
    return best_copy(list(copies), lambda file: runners[file].attempts(todos, {}, {}))


def _unanswered(blank: BlankLab, copies: Copies, best: str, is_alone: bool) -> Iterator[str]:
    """A lab that is checked alone may be handed in alone, as only its `best` copy."""
    handed_in = [blank.answers_in(copies[file]) for file in copies if file == best or not is_alone]
    for place in range(count := len(blank.questions)):
        if not any(answers.each[place].has_words for answers in handed_in):
            yield f"{best} (question {place + 1})" if count > 1 else best


def _add_lab_todo(todo: LabTodo, attempt: LabAttempt, file: str, result: PublicResult) -> None:
    finding = result.findings[todo.id] = _blamed(attempt, result.findings)
    result.files[todo.id] = file
    if trial := attempt.trial:
        result.printed[todo.id] = trial.printed
        if finding.status == WRONG:
            number, arguments = list(todo.cases).index(trial.case), trial.case["given"]
            result.examples[todo.id] = lab_example(todo.function, todo.id, number, arguments)


def _blamed(attempt: LabAttempt, findings: dict[str, Finding]) -> Finding:
    """A failure is put down to another TODO only if that one ran in it, and fails by itself."""
    own = attempt.finding
    if own.status not in (WRONG, BLOCKED):
        return own
    if broken := next((findings[name] for name in _FOR_LABS if findings[name].unloadable), None):
        return broken._replace(task=own.task)
    used = attempt.uses.union(*(TASKS[name].needs for name in attempt.uses if name in TASKS))
    failed = [name for name, each in findings.items() if each.status != PASSED and name != own.task]
    if blockers := tuple(name for name in failed if name in used):
        return Finding(own.task, BLOCKED, blockers=_first_causes(blockers, findings))
    # A lab's TODO that is known, but is no blocker, has passed in another file.
    if any(name in findings and name not in TASKS for name in own.blockers):
        return Finding(own.task, BLOCKED, "unwritten-copy", own.detail)
    return own


def _first_causes(blockers: tuple[str, ...], findings: dict[str, Finding]) -> tuple[str, ...]:
    return tuple(task for task in blockers if findings[task].status != BLOCKED) or blockers


def _is_untouched(root: Path, task: Task) -> bool:
    """Whether a function still has this TODO's `raise`, with no loop or return before it."""
    try:
        tree = ast.parse((root / "kmeans" / task.file).read_bytes())
    except (OSError, SyntaxError, ValueError):
        return False
    for function in ast.walk(tree):
        for statement in function.body if isinstance(function, ast.FunctionDef) else ():
            if isinstance(statement, ast.Return | ast.For | ast.While):
                break
            if ast.unparse(statement) == f"raise NotStarted({task.id!r})":
                return True
    return False
