"""Marks and feedback in the forms that the course systems take back."""

from __future__ import annotations

import html
import io
import re
import zipfile
from collections.abc import Mapping, Sequence

from kmeans.course.grading.archives import Files
from kmeans.course.grading.downloads import Sender
from kmeans.course.grading.gradebook import Row
from kmeans.course.grading.roster import BLACKBOARD, CANVAS, GITHUB, MOODLE, Roster
from kmeans.course.grading.rubric import number_in, tidy
from kmeans.course.grading.sheets import format_sheet, spelling
from kmeans.course.grading.students import Student
from kmeans.formats.results.tsv import as_text
from kmeans.provided.errors import InputError, some

NEW_COLUMN = "k-means"
_ASSIGNMENT = {CANVAS: r".* \(\d+\)", BLACKBOARD: r".*\| ?\d+", MOODLE: "grade|bewertung"}
# The columns that go back beside the mark. Those of other assignments stay out, and so unchanged.
_RETURNED = {
    CANVAS: r"student|(last|first)name|(sis-\w+-|integration-)?id|root-account|section",
    BLACKBOARD: r"(last|first)-name|username|student-id|feedback-(to-learner|format)",
}
_COMMENTS = r"feedback-(comments|als-kommentar|to-learner)"


def grade_column(roster: Roster, column: str | None, files: Files) -> str:
    """The heading under which the marks go back: one of the roster's, or a new one."""
    header, rows, _ = roster.sheet
    titles = {each: re.sub(r" (\(\d+\)|\[Total Pts.*)$", "", each) for each in header}
    pattern = _ASSIGNMENT.get(roster.system, "grade")
    assignments = [each for each in header if re.fullmatch(pattern, each, re.IGNORECASE)]

    def is_unmarked(heading: str) -> bool:
        return all(number_in(rows[p.row][header.index(heading)]) is None for p in roster.people)

    def names_the_files(heading: str) -> bool:
        starts = (part for path in files for part in path.parts[:2])
        return roster.system == BLACKBOARD and any(
            part.startswith(f"{titles[heading]}_") for part in starts
        )

    if column is not None:
        named = [each for each in header if titles[each] == column]
        named = named or [each for each in header if column.lower() in each.lower()]
    elif roster.system in (MOODLE, GITHUB):
        named = assignments
    else:
        named = [each for each in assignments if names_the_files(each)]
        named = named or [each for each in assignments if re.search(r"(?i)k.?means", each)]
        # On weaker evidence, a column with marks is taken to be another assignment's.
        likely = [
            each for each in assignments if "cluster" in each.lower() or len(assignments) == 1
        ]
        named = named or list(filter(is_unmarked, likely))
    if len(named) > 1:
        raise InputError(f"the marks could go to {some(named, 5)}; choose one with `column`")
    return named[0] if named else column or ("grade" if roster.system == GITHUB else NEW_COLUMN)


def upload_file(
    roster: Roster, column: str, rows: Sequence[Row], max_score: float
) -> tuple[str, bytes, list[str]]:
    """The roster with the totals in `column`: the file's name, its bytes, and warnings."""
    system, (header, cells, delimiter) = roster.system, roster.sheet
    lines = [dict(enumerate(line)) for line in [header, *cells]]
    warnings = []
    if column not in header and system != GITHUB:
        warnings.append(f"{system} will make a new column {column!r}; `column` names one of yours")
    target = header.index(column) if column in header else len(header)
    lines[0][target] = column
    headings = [spelling(heading) for heading in lines[0].values()]
    comments = next((n for n, each in enumerate(headings) if re.fullmatch(_COMMENTS, each)), None)
    possible = [line for line in lines if line[0].lower() == "points possible"]
    for line in possible:
        line.setdefault(target, str(max_score))
    stated = [line[target] for line in possible] + re.findall(r"\[Total Pts: ([\d.,]+)", column)
    stated += [lines[1][n] for n, h in enumerate(headings) if h in ("maximum-grade", "bestwertung")]
    maximum = next(filter(None, map(number_in, stated)), max_score)
    if maximum < max_score:
        warnings.append(
            f"{system} marks this out of {maximum}, so totals are scaled from {max_score}"
        )

    returned, replaced = [lines[0], *possible], []
    for row in (row for row in rows if row.student.person.row >= 0):
        returned.append(line := lines[row.student.person.row + 1])
        total = row.values["total"]
        if not isinstance(total, str) and maximum < max_score:
            total = tidy(round(total * maximum / max_score, 2))
        if not isinstance(total, str) and system == MOODLE and not 0 <= total <= maximum:
            total = min(max(total, 0), maximum)
            warnings.append(f"{row.student.login} gets {total}: Moodle takes 0 to {maximum} only")
        if isinstance(total, str) and total and system == MOODLE:
            warnings.append(f"{row.student.login} gets no mark: Moodle cannot take {total!r}")
            total = ""
        # Someone who handed in nothing here may have been marked or excused there.
        is_marked_there = line.get(target) and not row.student.graded and not total
        if total != "" and not is_marked_there:
            if number_in(line.get(target, "")) not in (None, total):
                replaced.append(row.student.login)
            line[target] = as_text(str(total))
        if comments is not None and row.comments:
            text = html.escape("\n".join(row.comments), quote=False).replace("\n", "<br>")
            # The student would see the apostrophe that keeps "- good" from being a formula.
            line[comments] = text if as_text(text) == text else f"<p>{text}</p>"
    if replaced:
        warnings.append(f"these have another mark under {column!r} already: {some(replaced, 20)}")

    kept = [n for n, each in enumerate(headings) if re.fullmatch(_RETURNED.get(system, ".*"), each)]
    table = [[line.get(n, "") for n in sorted({*kept, target})] for line in returned]
    if system == BLACKBOARD and delimiter == "\t":
        return "upload.xls", format_sheet(table, "\t").encode("utf-16"), warnings
    encoding = "utf-8-sig" if system in (MOODLE, BLACKBOARD) else "utf-8"
    return "upload.csv", format_sheet(table).encode(encoding), warnings


def feedback_member(student: Student, system: str, name: str, text: str) -> tuple[str, bytes]:
    """A student's feedback as it goes into the archive, where `name` is used if any will do."""
    content = text.encode(errors="replace")
    sender = student.own.upload.sender if student.own else Sender()
    if system == MOODLE and student.person.id:
        sender = Sender(student.person.name, MOODLE, student.person.id)
    if sender.system == MOODLE:
        label = re.sub(r"[_/\\]", " ", sender.label).strip(" .") or "Participant"
        name = f"{label}_{sender.id}_assignsubmission_file_/feedback.txt"
    elif sender.system == CANVAS and student.own:
        # Canvas takes a file back only under a name that it gave, and shows it under that name.
        parts = {part for file in student.own.work.files.values() for part in file.origin.parts}
        sent = sorted(part for part in parts if re.search(rf"_{sender.id}_\d+_.", part))
        likeliest = (r"(?i)read.?me.*\.txt$", r"\.zip$", "")
        name = next((each for kind in likeliest for each in sent if re.search(kind, each)), name)
    return name, zipped({"feedback.txt": content}) if name.endswith(".zip") else content


def zipped(files: Mapping[str, bytes], executable: Sequence[str] = ()) -> bytes:
    """A zip that is the same whenever it is made."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name.encode(errors="replace").decode())
            member.create_system = 3  # Unix, or the permissions are not read
            member.external_attr = (0o100755 if name in executable else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
