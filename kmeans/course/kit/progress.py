"""The public checks in words: a line for each TODO, and then the one thing to do next."""

from __future__ import annotations

import textwrap
from pathlib import Path

from kmeans.course.checks.attempts import explanation, printable
from kmeans.course.checks.tasks import BLOCKED, PASSED, TASKS, WRONG, Finding
from kmeans.course.kit.checking import PublicResult
from kmeans.course.kit.missing import (
    missing_classes,
    missing_names,
    missing_runs,
    unanswered_headings,
    wrong_runs,
)


def status_of(finding: Finding) -> str:
    if finding.blockers:
        return f"blocked by {', '.join(finding.blockers)}"
    if finding.mistake:
        return f"{finding.status} ({finding.mistake.replace('-', ' ')})"
    return finding.status


def advice_on(finding: Finding, result: PublicResult, effect: str = "") -> str:
    """What to do about it; then its `effect` on a run, and lines with which to try it."""
    step = next_step(finding, result.files[finding.task]) + _details(finding)
    paragraphs = [step, _indented(effect)]
    if lines := result.examples.get(finding.task):
        where = "into Python" if finding.task in TASKS else "below your function"
        paragraphs += [f"To try this case yourself, paste these lines {where}:", lines]
    return "\n\n".join(filter(None, paragraphs))


def next_step(finding: Finding, file: str) -> str:
    """In one line."""
    if finding.unloadable:
        return f"fix kmeans/{finding.unloadable}."
    if finding.status == BLOCKED and not finding.blockers:
        return f"fix what TODO {finding.task} uses, in {file}."
    if finding.status == BLOCKED:
        return f"finish TODO {finding.blockers[0]} first, which {finding.task} uses."
    return f"{'fix' if finding.status == WRONG else 'write'} TODO {finding.task}, in {file}."


def _details(finding: Finding) -> str:
    if finding.unloadable or finding.mistake or finding.status == WRONG:
        return f"\n\n{_indented(explanation(finding))}"
    if finding.status == BLOCKED:
        return ""
    place = f" ({finding.detail})" if finding.detail else ""
    return f"\nYour code replaces its `raise` line{place}."


def _indented(text: str) -> str:
    return textwrap.indent(text, "    ")


def report(root: Path, result: PublicResult) -> str:
    findings = list(result.findings.values())
    files = {each.task: result.files[each.task].removeprefix("kmeans/") for each in findings}
    first, second = (max(map(len, column)) + 2 for column in (files, files.values()))
    lines = [f"{f.task:<{first}}{files[f.task]:<{second}}{status_of(f)}" for f in findings]
    if printed := result.printed.get(findings[0].task) if len(findings) == 1 else "":
        case = "first" if result.all_passed else "failing"
        lines += ["", f"Your code printed, in the {case} case:", _indented(printable(printed))]
    notes = [explanation(each) for each in findings if each.status == PASSED and each.mistake]
    lines += [f"\nNote: {note}" for note in dict.fromkeys(notes)]
    return "\n".join([*lines, "", _conclusion(root, result)]) + "\n"


def _conclusion(root: Path, result: PublicResult) -> str:
    if result.all_passed and result.only:
        return f"{result.only} passed its public checks"
    if result.all_passed:
        return f"public checks passed\n\nNext: {_hand_in(root, result)}"
    for step in missing_classes(root):
        return f"Next: {step}"
    return f"Next: {advice_on(next_finding(result), result, result.effect)}"


def next_finding(result: PublicResult) -> Finding:
    """The one to work on, if any is unfinished."""
    unfinished = [each for each in result.findings.values() if each.status != PASSED]
    ready = [each for each in unfinished if not each.blockers or each.unloadable]
    return (ready or unfinished)[0]


def _hand_in(root: Path, result: PublicResult) -> str:
    if commands := missing_runs(root):
        lines = _indented("\n".join(commands))
        return f"make the results to hand in, with `make results` or:\n\n{lines}"
    for command, fault in wrong_runs(root).items():
        return f"run `{command}` again.\n\n{_indented(fault)}"
    for step in missing_names(root):
        return step
    files = ["readme.txt"] if unanswered_headings(root) else []
    if unanswered := ", ".join(files + result.unanswered):
        return f"answer the questions in {unanswered}, and hand in (see handout.md)."
    return "hand in (see handout.md)."


def all_that_is_missing(root: Path, result: PublicResult) -> list[str]:
    """A line for each; of the whole hand-in, unless one lab was checked alone."""
    unfinished: dict[str, list[str]] = {}
    broken = {each.unloadable: each for each in result.findings.values() if each.unloadable}
    for each in result.findings.values():
        if each.status != PASSED and not each.unloadable:
            todos = unfinished.setdefault(result.files[each.task], [])
            todos.append(f"{each.task} is {status_of(each)}")
    lines = [f"In kmeans/{file}: {' '.join(explanation(broken[file]).split())}" for file in broken]
    lines += [f"In {file}: TODO {'; '.join(todos)}." for file, todos in unfinished.items()]
    lines += [f"The classes: {step}" for step in missing_classes(root)]
    if not result.only:
        lines += [f"The results of `{command}` are missing." for command in missing_runs(root)]
        lines += [f"The results of `{command}` are wrong." for command in wrong_runs(root)]
        lines += [f"Names: {step}" for step in missing_names(root)]
        lines += [f'In readme.txt: no answer under "{h}".' for h in unanswered_headings(root)]
    return lines + [f"In {file}: no answer below the question." for file in result.unanswered]
