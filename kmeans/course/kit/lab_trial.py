"""Before a kit is written: do its labs work for a student, and is no solution left in it?"""

from __future__ import annotations

import ast
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from kmeans.course.checks.attempts import explanation
from kmeans.course.checks.packages import IN_LABS
from kmeans.course.checks.tasks import FILES, PASSED, TASKS
from kmeans.course.kit.assignment import Assignment
from kmeans.course.kit.checking import check_kit
from kmeans.course.kit.labs import TAGS, Lab, functions_in
from kmeans.course.kit.sources import student_file
from kmeans.provided.errors import InputError

MAX_SECONDS = 600  # for a solved lab, from top to bottom
MIN_LEAK = 20  # letters; less may stand in a kit by chance


def try_labs(kit: Assignment, files: Mapping[str, bytes]) -> list[str]:
    """Refuse the kit whose `files` these are, or return warnings for the instructor."""
    texts = {f"data/{name}": kit.files[name] for lab in kit.labs for name in lab.data_files}
    handed_out = {path: content.decode(errors="ignore") for path, content in texts.items()}
    for lab in kit.labs:
        handed_out[lab.script] = kit.package[lab.script]
        handed_out |= {f"{each.name}_judge": lab.judge_of(each.name) for each in lab.functions}
    handed_out = {place: _bare(text) for place, text in handed_out.items()}
    for lab in kit.labs:
        for fault in (*_leaks(lab, handed_out), *_missing_imports(lab, kit)):
            raise InputError(f"{lab.path}: {fault}")
        # The tests run ours, which take a while; but only on our tables.
        if not (lab.is_ours and all(map(kit.is_sample, lab.data_files))):
            _run_solved(lab, files)
    return [warning for lab in kit.labs for warning in _warnings(lab)]


def _bare(text: str) -> str:
    """The same however it is spaced, and in a comment too."""
    return re.sub(r"[\s#]+", "", text)


def _leaks(lab: Lab, handed_out: Mapping[str, str]) -> Iterator[str]:
    parts = [("a model answer", [each.model_answer]) for each in lab.questions]
    for cell in lab.cells:
        for tag in (tag for tag in cell.tags if tag not in TAGS):
            yield (
                f"students would see the cell tagged `{tag}`; remove that tag if they should, "
                f"or use one of {', '.join(TAGS)}"
            )
        if "todo" in cell.tags and not functions_in(cell, "todo"):
            yield "a `todo` cell has no function, so students would see all of it"
        for function in lab.functions if "todo" not in cell.tags else ():
            if not cell.is_markdown and re.search(rf"(?m)^def {function.name}\(", cell.text):
                yield f"{function.name} is also defined in a cell that students see"
        for function in functions_in(cell, "todo"):
            lines = cell.text.split("\n")[function.body[1].lineno - 1 : function.end_lineno]
            code = [line.partition("#")[0].strip().removeprefix("return ") for line in lines]
            parts.append((f"the solution of {function.name}", code))
    for what, lines in parts:
        for place, text in handed_out.items():
            if len(_bare("".join(lines))) >= MIN_LEAK and all(_bare(x) in text for x in lines):
                yield f"{what} would be left in the kit, in {place}; remove that copy"


def _missing_imports(lab: Lab, kit: Assignment) -> Iterator[str]:
    """Running the lab cannot show these, since this computer may have what students lack."""
    allowed = {"numpy", "PIL", *kit.allowed_imports, *IN_LABS, *sys.stdlib_module_names}
    modules = {path.removesuffix(".py").removesuffix("/__init__") for path in kit.package}
    code = [cell.text for cell in lab.cells if not cell.is_markdown]
    code += [lab.judge_of(function.name) for function in lab.functions]
    for node in ast.walk(ast.parse("\n".join(code))):
        names = [each.name for each in node.names] if isinstance(node, ast.Import) else []
        for name in [node.module or "."] if isinstance(node, ast.ImportFrom) else names:
            top = name.partition(".")[0]
            if top == "kmeans" and name.replace(".", "/") not in modules:
                yield f"it imports {name}, but a kit has only Gene, Cluster and KMeans"
            if top != "kmeans" and top not in allowed and top not in modules:
                yield (
                    f"it imports {top}, which students do not have; name the package in `allow`, "
                    "or put the code in the lab"
                )


def _run_solved(lab: Lab, files: Mapping[str, bytes]) -> None:
    """As a student whose work is all right would: the script by Python, and then its checks."""
    solved = {f"kmeans/{file}": student_file(file, TASKS) for file in FILES}
    solved |= lab.kit_files(is_solved=True)
    with tempfile.TemporaryDirectory(prefix="kmeans-", ignore_cleanup_errors=True) as scratch:
        root = Path(scratch)
        for path, content in {**files, **{p: text.encode() for p, text in solved.items()}}.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(content)
        if error := _error_of(lab.script, root):
            raise InputError(
                f"{lab.path} fails in the kit, which has only what its handout describes: {error}"
            )
        for finding in check_kit(root, lab.name).findings.values():
            if finding.status != PASSED:
                raise InputError(
                    f"{lab.path}: inside the kit, the solved {finding.task} fails its own check. "
                    f"{explanation(finding)} If many results are right, give it a judge."
                )


def _error_of(script: str, root: Path) -> str:
    """The script's last line that ran, and what stopped it there."""
    environment = os.environ | {"MPLBACKEND": "agg", "PYTHONUTF8": "1", "PYTHON_COLORS": "0"}
    try:
        done = subprocess.run(
            [sys.executable, "-W", "ignore", script],
            cwd=root,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=MAX_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return f"it did not finish in {MAX_SECONDS // 60} minutes"
    if not done.returncode:
        return ""
    errors = done.stderr.decode(errors="replace").strip()
    lines = re.findall(rf'{re.escape(script)}", line \d+.*\n *(.*)', errors)
    cause = errors.rpartition("\n")[2] or f"it ended with status {done.returncode}"
    return f"{cause}, in the line: {lines[-1].strip()}" if lines else cause


def _warnings(lab: Lab) -> Iterator[str]:
    for column, model_answer in lab.questions:
        if not model_answer:
            yield f"{column} has no `model-answer` cell; students see every cell that has no tag"
    for function in lab.functions:
        code = "\n".join(map(ast.unparse, function.body[1:]))
        if re.search(r"\b([Rr]andom|default_rng)\b", code) and not lab.judge_of(function.name):
            yield (
                f"{function.name} draws at random, and only your very draws will pass; "
                f"to accept other right results, write {function.name}_judge"
            )
