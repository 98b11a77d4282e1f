"""One page of the class's written answers, each beside its student's heatmaps."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Sequence
from html import escape
from pathlib import Path

from kmeans.course.checks.identity import is_signature_line
from kmeans.course.grading.archives import text_of
from kmeans.course.grading.sheets import with_accents
from kmeans.course.grading.students import Student
from kmeans.course.grading.submissions import Submission

MAX_PICTURES = 100  # for each student
MAX_ANSWER_LETTERS = 50_000
_RULE = re.compile(r"[-=]{3,}")
OPENING = '<!doctype html><html lang="en"><meta charset="utf-8"><title>Written answers</title>'
_HEAD = """
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body { font: 16px/1.45 system-ui, sans-serif; max-width: 90rem; margin: auto; padding: 0 1rem }
nav a { margin-right: .6em; white-space: nowrap }
article { display: grid; grid-template-columns: 1fr 1fr; gap: 0 2rem; border-top: 1px solid #999;
  margin-top: 1.5rem; break-inside: avoid }
article > * { min-width: 0; overflow-wrap: anywhere }
h2 { grid-column: 1 / -1; margin-bottom: 0 }
h3 { font-size: 1rem; margin: 1rem 0 .25rem }
p { white-space: pre-wrap; margin: .4rem 0 }
small, .asked, figcaption { color: #595959; font-size: .85rem; font-weight: normal }
.run { display: flex; flex-wrap: wrap; gap: 6px }
figure { margin: 0 }
img { width: 5.2rem; height: 7rem; display: block }
@media (max-width: 50rem) { article { grid-template-columns: 1fr } }
</style>
<h1>Written answers</h1>
<p class="asked">Type the marks into grades.csv. Click a heatmap for its real size and shape.</p>
"""


def answers_page(students: Sequence[Student], blank_readme: str) -> tuple[str, dict[str, Path]]:
    """The page, and the pictures that it shows, by their place beside it. A pair appears once."""
    groups: dict[int, list[Student]] = {}
    for student in students:
        if student.graded:
            groups.setdefault(id(student.graded.upload), []).append(student)
    asked = {line.strip() for line in blank_readme.split("\n")}
    pictures: dict[str, Path] = {}
    links, articles = [], []
    for number, group in enumerate(groups.values()):
        links += [f'<a href="#s{number}">{escape(student.login)}</a> ' for student in group]
        title = " and ".join(
            f"{escape(s.login)} <small>{escape(s.person.name)}</small>" for s in group
        )
        # The answers may be in either partner's readme, or in one that came later by itself.
        works = [
            attempt.work
            for student in group
            for attempt in student.attempts
            if attempt is student.own or not attempt.has_work
        ]
        written = {text: work.name for work in works if (text := _answers(work, asked))}
        text = "".join(
            f"<h3>In {escape(name)}</h3>{text}" if len(written) > 1 else text
            for text, name in written.items()
        )
        graded = next(student.graded for student in group if student.graded)
        articles.append(
            f'<article id="s{number}"><h2>{title}</h2>'
            f"<div>{text or '<p class=asked>No written answers.</p>'}</div>"
            f"<div>{_heatmaps(graded.work, pictures)}</div></article>\n"
        )
    return f"{OPENING}{_HEAD}<nav>{''.join(links)}</nav>\n{''.join(articles)}</html>\n", pictures


def _answers(work: Submission, asked: set[str]) -> str:
    """The readme with its questions in grey, or nothing if it has only those."""
    if not work.readme:
        return ""
    text = with_accents(text_of(work.readme.path)[:MAX_ANSWER_LETTERS])
    if work.readme.origin.suffix.lower() in (".pdf", ".docx", ".doc", ".rtf", ".odt", ".pages"):
        return f"<p>Not plain text: open {escape(str(work.readme.origin))} in the download.</p>"
    lines = [line.rstrip() for line in text.split("\n")]
    parts: list[tuple[str, list[str]]] = []
    for number, (line, below) in enumerate(zip(lines, [*lines[1:], ""])):
        if _RULE.fullmatch(line) or (number < 20 and is_signature_line(line)):
            continue
        tag = "p class=asked" if line and line.strip() in asked else "p"
        tag = "h3" if line and _RULE.fullmatch(below) else tag
        if parts and (parts[-1][0] == tag or not line):
            parts[-1][1].append(line)
        elif line:
            parts.append((tag, [line]))
    while parts and parts[0][0] == "p class=asked":  # the readme's own instructions
        del parts[0]
    if all(tag != "p" for tag, _ in parts):
        return ""
    texts = [(tag, escape("\n".join(own).strip("\n"))) for tag, own in parts]
    return "".join(f"<{tag}>{text}</{tag.split()[0]}>" for tag, text in texts)


def _heatmaps(work: Submission, pictures: dict[str, Path]) -> str:
    """A row for each run. Most students' pictures are the same, and are stored once."""
    runs: dict[str, list[tuple[int, str]]] = {}
    names = [
        match for name in work.results if (match := re.fullmatch(r"(.*)_(\d{1,4})\.jpg", name))
    ]
    for match in sorted(names, key=lambda match: match[0])[:MAX_PICTURES]:
        path = work.results[match[0]][0]
        if (content := path.read_bytes()).startswith(b"\xff\xd8"):
            place = f"heatmaps/{hashlib.sha256(content).hexdigest()[:16]}.jpg"
            pictures[place] = path
            runs.setdefault(match[1], []).append((int(match[2]), place))
    rows = []
    for run, own in runs.items():
        figures = (
            f'<figure><a href="{place}"><img loading="lazy" src="{place}" alt="Cluster {number}">'
            f"</a><figcaption>{number}</figcaption></figure>"
            for number, place in sorted(own)
        )
        rows.append(f'<h3>{escape(run)}</h3><div class="run">{"".join(figures)}</div>')
    return "".join(rows) or "<p class=asked>No heatmaps.</p>"
