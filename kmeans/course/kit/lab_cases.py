"""A lab's cases: what its solved functions and their wrong versions give for its author's inputs.

The solved cells run in a process of their own, in a folder that has the kit's data.
"""

from __future__ import annotations

import ast
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from kmeans.course.checks.lab_attempts import LabTodo, attempt_lab, todo_id
from kmeans.course.checks.lab_diagnosis import outcome_of
from kmeans.course.checks.lab_runs import require_lab_packages
from kmeans.course.checks.tasks import PASSED, Finding, Json
from kmeans.course.checks.values import decode, encode, is_alike
from kmeans.course.kit.labs import Lab, functions_in
from kmeans.course.kit.sources import PACKAGE
from kmeans.provided.errors import InputError

HIDDEN_DRAWS = 3
_REQUEST, _REPLY = "request.json", "reply.json"


def lab_todos(
    labs: Sequence[Lab], data: Mapping[str, bytes], seed: int | None = None
) -> list[list[LabTodo]]:
    """Each lab's TODOs, with the public cases and, given a grader's seed, hidden ones."""
    if not labs:
        return []
    require_lab_packages()
    request = {"seed": seed, "labs": [_as_request(lab) for lab in labs]}
    folders = [str(PACKAGE.parent), *map(os.path.abspath, sys.path)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(folders), "MPLBACKEND": "agg"}
    environment["PYTHONHASHSEED"] = "0"  # so that sums over a set repeat to the last digit
    with tempfile.TemporaryDirectory(prefix="kmeans-") as scratch:
        Path(scratch, "data").mkdir()
        for name, content in data.items():
            Path(scratch, "data", name).write_bytes(content)
        Path(scratch, _REQUEST).write_text(json.dumps(request))
        done = subprocess.run(
            [sys.executable, "-m", __name__],
            cwd=scratch,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
        if not Path(scratch, _REPLY).exists():
            last_line = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise InputError(f"a solved lab ended Python before it gave its cases. {last_line}")
        reply = json.loads(Path(scratch, _REPLY).read_text())
    if "error" in reply:
        raise InputError(reply["error"])
    return [[LabTodo(*todo) for todo in lab] for lab in reply["todos"]]


def _as_request(lab: Lab) -> Json:
    cells = [
        (cell.text, [each.name for each in functions_in(cell, "todo")])
        for cell in lab.defining_cells
    ]
    wrong = {
        function: {
            each.name: " ".join((ast.get_docstring(each) or "").split()) for each in versions
        }
        for function, versions in lab.wrong_versions.items()
    }
    judges = {function: lab.judge_of(function) for function in wrong}
    return {"path": str(lab.path), "cells": cells, "wrong": wrong, "judges": judges}


def _todos_of_lab(
    path: str, cells: list[tuple[str, list[str]]], wrong: Json, judges: Json, seed: int | None
) -> list[LabTodo]:
    """Each function is tried as it stands below its cell, where a student's is checked."""
    namespace: Json = {"__name__": "lab", "display": print}
    at_check: dict[str, Json] = {}
    first_error = ""
    for code, functions in cells:
        try:
            exec(compile(code, path, "exec", dont_inherit=True), namespace)
        except Exception as error:
            first_error = first_error or f" (a cell failed with {type(error).__name__}: {error})"
        at_check |= {function: dict(namespace) for function in functions}
    at_end, todos = dict(namespace), []
    for function, names in at_check.items():
        try:
            namespace.update(at_end)
            inputs = _inputs(namespace[f"{function}_inputs"], seed)
            if seed is None:  # a lab that is being graded may be from 3.0.0, which had no such rule
                namespace.clear()
            namespace.update(names)
            cases = [_solved(namespace[function], case) for case in inputs]
        except Exception as error:
            cause = f"{type(error).__name__}: {error}{first_error}"
            if isinstance(error, NameError) and error.name in at_end:
                cause = f"{error.name} is defined only below it; move that above"
            raise InputError(f"{path}: {function} fails on {function}_inputs: {cause}") from None
        if not inputs or '{"other":' in json.dumps(cases):
            raise InputError(
                f"{path}: {function}_inputs must yield some inputs, for which {function} returns "
                "numbers, text, Genes, Clusters, or arrays, lists, sets or dicts of those"
            )
        namespace.update(at_end | names)
        try:
            todo = LabTodo(function, cases, {}, judges[function])
            todos.append(_with_wrong_versions(todo, wrong[function], namespace))
        except InputError as error:
            raise InputError(f"{path}: {error}{first_error}") from None
    return todos


def _with_wrong_versions(todo: LabTodo, sentences: Json, namespace: Json) -> LabTodo:
    """The solved function must pass the public cases, and each wrong version must fail them."""

    def reply_of(name: str, given: list[Any]) -> Json:
        try:  # through JSON, as a student's are, so that equal numbers are separate objects
            return {"value": encode(namespace[name](*decode(json.loads(json.dumps(given)))))}
        except Exception as error:
            return {"stopped": "crash", "error": f"{type(error).__name__}: {error}"}

    def finding_of(name: str, cases: Sequence[Json]) -> Finding:
        return attempt_lab(
            lambda _, given: reply_of(name, given), todo._replace(cases=cases)
        ).finding

    if todo.judge and (finding := finding_of(todo.function, todo.cases)).status != PASSED:
        raise InputError(
            f"{todo.function}_judge, which may use only its own cell and the lab's imports, "
            f"refuses the solved function: {finding.advice} {finding.detail}"
        )
    public, advice = [case for case in todo.cases if not case["hidden"]], {}
    for version, sentence in sentences.items():
        name = todo_id(version.removeprefix(f"{todo.function}_"))
        replies = [reply_of(version, case["given"]) for case in public]
        if todo.judge:  # which says what is wrong itself
            is_caught = finding_of(version, public).status != PASSED
        else:
            advice[name] = sentence
            for case, outcome in zip(public, map(outcome_of, replies)):
                is_right = is_alike(outcome, outcome_of({"value": case["expected"]}))
                case.setdefault("wrong", {}).update({} if is_right else {name: outcome})
            is_caught = any(name in case["wrong"] for case in public)
        if not is_caught:
            raise InputError(f"{version} would get full marks; add inputs on which it fails")
        if all("error" in reply for reply in replies):
            raise InputError(f"{version} never runs: {replies[0]['error']}")
    return todo._replace(advice=advice)


def _inputs(generator: Any, seed: int | None) -> list[Json]:
    hidden = [] if seed is None else [[1 + draw, seed] for draw in range(HIDDEN_DRAWS)]
    cases: Json = {}  # by their text, since every draw repeats those that are not random
    for seeds in [[0], *hidden]:
        for arguments in generator(np.random.default_rng(seeds)):
            if not isinstance(arguments, tuple):
                raise TypeError("yield a tuple of arguments, as in `yield (values,)`")
            if '{"other":' in (text := json.dumps(given := encode(arguments))):
                raise TypeError("an argument is of a kind that cannot be sent to a check")
            cases.setdefault(text, {"given": given, "hidden": seeds in hidden})
    return list(cases.values())


def _solved(function: Any, case: Json) -> Json:
    arguments = decode(case["given"])
    before, expected = encode(arguments), encode(function(*arguments))
    return case | {"expected": expected, "may_change": encode(arguments) != before}


def _main() -> None:
    request, reply_path = json.loads(Path(_REQUEST).read_text()), Path(_REPLY).resolve()
    try:
        reply: Json = {
            "todos": [_todos_of_lab(**lab, seed=request["seed"]) for lab in request["labs"]]
        }
    except InputError as error:
        reply = {"error": str(error)}
    reply_path.write_text(json.dumps(reply))


if __name__ == "__main__":
    _main()
