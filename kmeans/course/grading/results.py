"""Write what a graded class gets back: feedback for each student, and the page of answers."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from kmeans.course.grading.archives import zipped
from kmeans.course.grading.attempts import Attempt
from kmeans.course.grading.export import moodle_feedback_name
from kmeans.course.grading.feedback import feedback_file, student_feedback, team_feedback
from kmeans.course.grading.roster import MOODLE, Roster
from kmeans.course.grading.rows import Row, maximum
from kmeans.course.grading.rubric import Rubric
from kmeans.formats.outputs import Outputs


def write_feedback(
    outputs: Outputs, out: Path, rows: Sequence[Row], rubric: Rubric, roster: Roster
) -> None:
    """A file for each student, and the archive that the course system takes."""
    outputs.claim(os.path.join(out, "feedback", ""), "grade")
    out_of = maximum(rows, rubric)
    files: list[str] = []
    readers: dict[str, list[Row]] = {}  # of each file in the archive
    for row in rows:
        if not row.is_leftover:
            files.append(feedback_file(row.student.login, files))
            outputs.write(out / "feedback" / files[-1], student_feedback(row, rubric, out_of))
            readers.setdefault(_name_in_archive(row, roster) or files[-1], []).append(row)

    archive = {}
    for name, team in readers.items():
        content = team_feedback(team, rubric, out_of).encode(errors="replace")
        archive[name] = zipped({"feedback.txt": content}) if name.endswith(".zip") else content
    outputs.write(out / "feedback.zip", zipped(archive))


def _name_in_archive(row: Row, roster: Roster) -> str:
    own, person = row.student.own, row.student.person
    if own and own.feedback_name:
        return own.feedback_name
    # Where teams hand in, Moodle would take a participant's number for some group's.
    if roster.system == MOODLE and person.id and not roster.has_groups:
        return moodle_feedback_name(person.name, person.id)
    return ""


def write_copies(
    outputs: Outputs, out: Path, attempts: Sequence[Attempt], new: Mapping[str, Path]
) -> None:
    """The documents and heatmaps that the page shows: `new` ones, and those of earlier runs."""
    for folder in ("documents", "heatmaps"):
        outputs.claim(os.path.join(out, folder, ""), "grade")
    places = {each.link for attempt in attempts for each in attempt.documents if each.link}
    for attempt in attempts:
        places.update(place for each in attempt.documents for place in each.pictures)
        places.update(place for run in attempt.heatmaps for place in run.pictures.values())
    for place in sorted(places):
        if (source := new.get(place, out / place)).is_file():
            outputs.write(out / place, source.read_bytes())
