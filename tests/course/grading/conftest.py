import re
import shutil
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from kmeans.course.checks.tasks import NOT_STARTED, PASSED, TASKS, Finding
from kmeans.course.grading.grade import grade_class
from kmeans.course.grading.rubric import format_rubric, load_rubric
from kmeans.course.grading.scoring import Score
from tests.course.grading.classroom import write


def quick_grader(assignment, rubric, user):
    """Gives the mark that gene.py asks for, all under `loop`, and runs no code."""

    def score(submission):
        mark = re.search(r"MARK = (\d+)", submission.sources.get("gene.py", ""))
        status = PASSED if submission.has_work else NOT_STARTED
        findings = {task: Finding(task, status) for task in TASKS}
        points = dict.fromkeys(rubric.points, 0) | {"loop": int(mark[1]) if mark else 0}
        return Score(submission, findings, "", {}, points, submission.has_work)

    return nullcontext(SimpleNamespace(score=score, rubric=rubric, assignment=assignment))


@pytest.fixture
def grade(tmp_path, monkeypatch, small_kit):
    """Grade a tree of files into `out`, with a roster's text and the rubric's settings.

    A rubric that is already in `out` is used as it is, with `keeps_rubric`.
    """
    monkeypatch.setattr("kmeans.course.grading.grade.Grader", quick_grader)

    def run(
        tree=None,
        roster=None,
        as_zip=False,
        extensions="",
        column=None,
        keeps_rubric=False,
        **settings,
    ):
        source = "in.zip" if as_zip else "in"
        if tree is not None:
            shutil.rmtree(tmp_path / "in", ignore_errors=True)
            write(tmp_path, {source: tree})
        text = format_rubric(load_rubric(None, seed=1)) + extensions
        for key, value in settings.items():
            text = re.sub(rf"(?m)^{key} =.*", f"{key} = {value}", text)
        write(tmp_path, {"rubric.ini": text, "roster.csv": roster or ""})
        graded = grade_class(
            tmp_path / source,
            tmp_path / "out",
            data=small_kit,
            roster=roster and tmp_path / "roster.csv",
            rubric=None if keeps_rubric else tmp_path / "rubric.ini",
            column=column,
        )
        rows = {row.student.login: row for row in graded.rows}
        assert len(rows) == len(graded.rows)
        return SimpleNamespace(
            rows=rows,
            totals={login: row.values["total"] for login, row in rows.items()},
            flags={login: "; ".join(row.flags) for login, row in rows.items()},
            changes=graded.changes,
            warnings="\n".join(graded.warnings),
            text=lambda name: (tmp_path / "out" / name).read_text(encoding="utf-8-sig"),
        )

    return run
