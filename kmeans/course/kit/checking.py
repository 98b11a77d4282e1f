"""Try the work in a kit on the public cases."""

from __future__ import annotations

import ast
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from kmeans.course.checks.attempts import (
    Trial,
    attempt,
    effect_on_a_run,
    load,
    with_place,
)
from kmeans.course.checks.lab_attempts import LabTodo, attempt_lab, best_copy, todo_id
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
from kmeans.course.kit.notebooks import as_script
from kmeans.provided.errors import InputError
from kmeans.provided.text import read_text


class PublicResult(NamedTuple):
    findings: dict[str, Finding]
    effect: str  # what the mistakes do to a run
    runs: list[Json]  # those to hand in
    files: dict[str, str]  # where each TODO is
    examples: dict[str, str]  # for each wrong TODO, lines of Python that show it
    printed: dict[str, str]  # by each TODO in its failing case, or else in its first
    only: str = ""  # the TODO or lab that was checked alone

    @property
    def all_passed(self) -> bool:
        return all(finding.status == PASSED for finding in self.findings.values())


def check_kit(root: Path, only: str = "", copies: Mapping[str, str] = {}) -> PublicResult:
    """Check every TODO, or `only` one TODO or lab. `copies` stand for that lab's files."""
    kit = recorded(root)
    labs = {name: _lab_todos(lab, kit["cases"]) for name, lab in kit["labs"].items()}
    wanted = _wanted(only, list(kit["cases"]), labs)
    needed = _with_needs(wanted, labs)
    result = PublicResult({}, "", kit["runs"], {}, {}, {}, only)
    with closing(Sandbox()) as sandbox, sandbox.running(root, kit["packages"]):
        for task in TASKS.values():
            if task.id in needed:
                _check(sandbox, root, task, kit["cases"][task.id], result)
        findings = list(result.findings.values())
        effect = "" if only else effect_on_a_run(sandbox, findings, kit["cases"]["loop"])
        for name, todos in labs.items():
            if todos[0].id in needed:
                files = copies or _copies(root, kit["labs"][name]["script"])
                _check_lab(sandbox, todos, files, result)
    # A file that cannot be imported is shown even if it has none of the wanted TODOs.
    if wanted[0] not in TASKS:
        wanted = [each.task for each in findings if each.unloadable][:1] + wanted
    return result._replace(findings={name: result.findings[name] for name in wanted}, effect=effect)


def _wanted(only: str, todos: list[str], labs: Mapping[str, list[LabTodo]]) -> list[str]:
    name = todo_id(only).removeprefix("lab-").partition(".")[0]
    if name in labs:
        return [todo.id for todo in labs[name]]
    if name and name not in todos:
        raise InputError(f"there is no TODO {only}; use {', '.join([*todos, *labs])}")
    return [name] if name else todos


def _with_needs(wanted: list[str], labs: Mapping[str, list[LabTodo]]) -> set[str]:
    """The TODOs to try, so that a fault in one is not put down to another."""
    needed = set(wanted)
    for name in needed.intersection(TASKS):
        needed.update(TASKS[name].needs)
    for todos in labs.values():
        if any(todo.id in wanted for todo in todos):
            needed.update(name for todo in todos for name in (todo.id, *todo.needs))
    return needed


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


def _lab_todos(lab: Json, cases: Json) -> list[LabTodo]:
    return [LabTodo(name, needs, cases[todo_id(name)]) for name, needs in lab["todos"].items()]


def _copies(root: Path, script: str) -> dict[str, str]:
    """The lab's script and its notebook, each as Python."""
    copies = {}
    for path in (root / script, (root / script).with_suffix(".ipynb")):
        try:
            if path.exists():
                copies[path.name] = as_script(path.name, read_text(path))
        except ValueError:
            raise InputError(f"{path.name} is damaged; save it again, or delete it") from None
    return copies or {script: ""}


def _check_lab(
    sandbox: Sandbox, todos: list[LabTodo], copies: Mapping[str, str], result: PublicResult
) -> None:
    trials: dict[tuple[str, str], list[Trial]] = {}

    def check(file: str, code: str) -> dict[str, Finding]:
        findings = dict(result.findings)
        for todo in todos:
            load(sandbox, "k_means.py", {})
            tried = trials[file, todo.id] = []
            finding = attempt_lab(sandbox, todo, {"file": file, "code": code}, tried)
            needs = [findings[name] for name in todo.needs if name in findings]
            causes = tuple(each.task for each in needs if each.status == WRONG or each.unloadable)
            is_excused = finding.status == WRONG and causes
            findings[todo.id] = (
                Finding(todo.id, BLOCKED, blockers=causes) if is_excused else finding
            )
        return {todo.id: findings[todo.id] for todo in todos}

    file, findings = best_copy(copies, check)
    result.findings.update(findings)
    for todo in todos:
        result.files[todo.id] = file
        if trial := _telling(trials[file, todo.id], findings[todo.id]):
            result.printed[todo.id] = trial.printed
            if findings[todo.id].status == WRONG and findings[todo.id].mistake != "syntax-error":
                number, arguments = list(todo.cases).index(trial.case), trial.case["given"]
                result.examples[todo.id] = lab_example(todo.function, todo.id, number, arguments)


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
