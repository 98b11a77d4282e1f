"""The same checks as a Gradescope autograder: its zip, and the results that it reports."""

from __future__ import annotations

import shlex
import time
from collections.abc import Sequence
from pathlib import Path

from kmeans.course.checks.tasks import PASSED, Json
from kmeans.course.grading.archives import zipped
from kmeans.course.grading.feedback import score_data
from kmeans.course.grading.grade import score_submission
from kmeans.course.grading.rubric import Rubric, format_rubric, with_labs
from kmeans.course.kit.assignment import Assignment
from kmeans.course.kit.notebooks import format_notebook
from kmeans.course.kit.sources import PACKAGE
from kmeans.provided.text import read_text

SCRIPTS = ("setup.sh", "run_autograder")
# Seconds before Gradescope's own timeout at which the checks stop, and at which they are killed.
STOP_MARGIN, KILL_MARGIN = 45, 15
_UNUSED = {"__pycache__", "data", "figures"}


def autograder_zip(assignment: Assignment, rubric: Rubric) -> bytes:
    """The zip to upload, for the kit as it was handed out. It holds our solution and the seed.

    If the kit has labs, `assignment` must come from `with_solved_labs`.
    """
    rubric = with_labs(rubric, assignment.labs, assignment.has_only_labs)
    own = [lab for lab in assignment.labs if not lab.is_ours]
    files = {f"labs/{lab.notebook}": format_notebook(lab.all_cells).encode() for lab in own}
    files["rubric.ini"] = format_rubric(rubric).encode()
    labs = "".join(f' --lab "$root/source/labs/{lab.notebook}"' for lab in own)
    packages = [*assignment.allowed_packages, *(("ipython", "jupytext") if assignment.labs else ())]
    for name in SCRIPTS:
        script = read_text(Path(__file__).with_name("autograder") / name)
        script = script.replace("@SECONDS@", str(round(rubric.time_limit * 60) - KILL_MARGIN))
        script = script.replace("@LABS@", labs)
        files[name] = script.replace("@PACKAGES@", shlex.join(packages)).encode()
    for file in sorted(PACKAGE.rglob("*")):
        path = file.relative_to(PACKAGE)
        is_used = not any(part in _UNUSED or part.startswith(".") for part in path.parts)
        if file.is_file() and is_used:
            files[f"grader/kmeans/{path.as_posix()}"] = file.read_bytes()
    files |= {f"kit/{name}": content for name, content in assignment.kit_files().items()}
    return zipped(files, executable=SCRIPTS)


def autograde(
    path: str | Path,
    data: str | Path | None,
    rubric: Rubric,
    user: str | None = None,
    labs: Sequence[str | Path] = (),
) -> Json:
    """Gradescope's results for a submission, with the marks earned within the time limit.

    Students can hand in again, so what is in a hidden case stays hidden.
    """
    deadline = time.monotonic() + rubric.time_limit * 60 - STOP_MARGIN
    score, rubric = score_submission(path, data, rubric, user, deadline, labs)
    report = score_data(score, rubric, show_hidden=False)
    hand_in = [part | {"id": f"hand-in: {part['id']}"} for part in report["hand_in"]]
    tests = [
        {
            "name": part["id"],
            "score": part["score"],
            "max_score": part["max_score"],
            "status": "passed" if part["status"] == PASSED else "failed",
            "output": part["feedback"],
            "output_format": "text",
            "visibility": "visible",
        }
        for part in report["tasks"] + hand_in
    ]
    output = "\n\n".join(filter(None, [*score.submission.notes, score.effect]))
    return {"score": report["score"], "output": output, "output_format": "text", "tests": tests}
