"""answers.html: documents, pictures and model answers, with fields for the marks."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Sequence
from html import escape
from pathlib import Path
from string import Template

from kmeans.course.checks.cells import is_code
from kmeans.course.checks.identity import TOP_LINES, is_signature_line
from kmeans.course.grading.attempts import Attempt, History
from kmeans.course.grading.documents import Collector, Document, Heatmaps
from kmeans.course.grading.rows import Row, sharing_work
from kmeans.course.grading.rubric import Rubric

_RULE = re.compile(r"[-=]{3,}")
_QUESTION = "p class=asked"


def answers_page(
    rows: Sequence[Row],
    rubric: Rubric,
    comment_column: str,
    collector: Collector,
    history: History,
) -> str:
    """The page, in which a pair appears once."""
    teams = [team for team in sharing_work(rows) if team[0].student.graded]
    columns = [
        {
            "name": name,
            "maximum": rubric.hand_maxima.get(name),
            "isRequired": name in rubric.written,
        }
        for name in rubric.by_hand
    ]
    data = {
        "columns": columns,
        "commentColumn": comment_column,
        "teams": [_team_data(team, [*rubric.by_hand, comment_column]) for team in teams],
        "imported": history.imported,
    }
    return Template(_source("answers.html")).substitute(
        style=_source("answers.css"),
        script=_source("answers.js"),
        data=json.dumps(data).replace("<", "\\u003c"),
        articles="".join(_article(team, rubric, collector.questions) for team in teams),
        model_answers="".join(_model_answer(*each) for each in collector.model_answers.items()),
    )


def _model_answer(column: str, text: str) -> str:
    paragraphs = re.split(r"\n\s*\n|\n(?=\s*(?:[-*]|\d+\.) )", text)  # and items of lists
    body = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)
    return f'<section data-column="{escape(column)}"><h3>{escape(column)}</h3>{body}</section>'


def _source(name: str) -> str:
    return (Path(__file__).with_name("page") / name).read_text("utf-8")


def _team_data(team: Sequence[Row], columns: Sequence[str]) -> dict[str, object]:
    members = [
        {
            "login": row.student.login,
            "name": row.student.person.name,
            "cells": {column: row.cells[column] for column in columns},
        }
        for row in team
    ]
    needs_marks = any(row.student.has_code and "total" not in row.typed for row in team)
    return {"members": members, "needsMarks": needs_marks}


def _article(team: Sequence[Row], rubric: Rubric, questions: Collection[str]) -> str:
    students = [row.student for row in team]
    title = " and ".join(
        f"{escape(each.person.name or each.login)} <small>{escape(each.login)}</small>"
        for each in students
    )
    # The answers may be in either partner's files, or in some that came later by themselves.
    attempts = [a for s in students for a in s.attempts if a is s.own or not a.has_work]
    graded = students[0].graded or attempts[0]
    heatmaps = f'<div class="heatmaps" tabindex="-1">{_all_heatmaps(graded.heatmaps)}</div>'
    return (
        f"<article><h2>{title} <small>code: {escape(str(team[0].values['score']))} of "
        f"{rubric.max_score}</small></h2>"
        f'<div class="documents" tabindex="-1">{_documents(attempts, questions)}</div>'
        f"{'' if rubric.has_only_labs else heatmaps}</article>\n"
    )


def _documents(attempts: Sequence[Attempt], questions: Collection[str]) -> str:
    notes = dict.fromkeys(note for each in attempts for note in each.work.notes)
    if any(not each.score.findings for each in attempts):
        notes["this was graded by an earlier release; grade it again to see its files here"] = None
    documents = {
        (d.text, d.link, *d.pictures): d for each in attempts for d in each.documents
    }.values()
    parts = [f'<p class="note">{escape(note)}</p>' for note in notes]
    if all(each.is_folded for each in documents):
        parts.append(f"<{_QUESTION}>No written answers{' could be read' if notes else ''}.</p>")
    # Links first, since they would be missed below a long text.
    in_order = sorted(documents, key=lambda each: (each.is_folded, not each.link))
    return "".join(parts + [_document(each, questions) for each in in_order])


def _document(document: Document, questions: Collection[str]) -> str:
    name = escape(document.name)
    if document.link:
        return f'<p class="link"><a href="{document.link}" target="_blank">Open {name}</a></p>'
    state = "" if document.is_folded else " open"
    text = _text(document.text, questions, not is_code(document.name))
    pictures = "".join(
        f'<a href="{place}" target="_blank" title="At its real size">'
        f'<img loading="lazy" src="{place}" alt="Picture {number} of {name}"></a>'
        for number, place in enumerate(document.pictures, 1)
    )
    drawn = pictures and f'<div class="pictures">{pictures}</div>'
    return f"<details{state}><summary>{name}</summary>{text}{drawn}</details>"


def _text(text: str, questions: Collection[str], is_readme: bool) -> str:
    """With the questions in grey, and without the signature and the readme's own instructions."""
    lines = [line.rstrip() for line in text.split("\n")]
    blocks: list[tuple[str, list[str]]] = []
    for number, (line, below) in enumerate(zip(lines, [*lines[1:], ""])):
        is_signature = is_readme and number < TOP_LINES / 2 and is_signature_line(line)
        if _RULE.fullmatch(line) or is_signature:
            continue
        tag = _tag(line, below, questions)
        if blocks and (blocks[-1][0] == tag or not line):
            blocks[-1][1].append(line)
        elif line and (blocks or tag != _QUESTION or not is_readme):
            blocks.append((tag, [line]))
    texts = [(tag, escape("\n".join(own).strip("\n"))) for tag, own in blocks]
    return "".join(f"<{tag}>{text}</{tag.split()[0]}>" for tag, text in texts)


def _tag(line: str, below: str, questions: Collection[str]) -> str:
    if line and _RULE.fullmatch(below):
        return "h3"
    return _QUESTION if line and line.strip() in questions else "p"


def _all_heatmaps(runs: Sequence[Heatmaps]) -> str:
    required = "".join(_heatmaps(run) for run in runs if run.is_required)
    others = "".join(_heatmaps(run) for run in runs if not run.is_required)
    if not required:
        required = f"<{_QUESTION}>No heatmaps of the required runs.</p>"
    return required + (
        f"<details><summary>Other runs</summary>{others}</details>" if others else ""
    )


def _heatmaps(run: Heatmaps) -> str:
    pictures = (
        f'<a href="{place}" target="_blank" title="Cluster {number}, at its real size">'
        f'<img loading="lazy" src="{place}" alt="Cluster {number}"></a>'
        for number, place in run.pictures.items()
    )
    return f'<h3>{escape(run.run)}</h3><div class="run">{"".join(pictures)}</div>'
