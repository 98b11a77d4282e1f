"""The public checks in words: a line for each TODO, and then the one thing to do next."""

from __future__ import annotations

import textwrap
from pathlib import Path

from kmeans.course.checks.attempts import (
    explanation,
    printable,
)
from kmeans.course.checks.identity import signature_in, unsigned_files
from kmeans.course.checks.tasks import (
    BLOCKED,
    FILES,
    PASSED,
    TASKS,
    WRONG,
    Finding,
    Json,
)
from kmeans.course.comparison import compare
from kmeans.course.kit.checking import PublicResult
from kmeans.provided.errors import InputError
from kmeans.provided.text import read_text


def status_of(finding: Finding) -> str:
    if finding.blockers:
        return f"blocked by {', '.join(finding.blockers)}"
    if finding.mistake:
        return f"{finding.status} ({finding.mistake.replace('-', ' ')})"
    return finding.status


def advice_on(finding: Finding, result: PublicResult, effect: str = "") -> str:
    """What to do about it; then its `effect` on a run, and lines with which to try it."""
    paragraphs = [_next_step(finding, result.files[finding.task]), _indented(effect)]
    if lines := result.examples.get(finding.task):
        where = "into Python" if finding.task in TASKS else "below your function"
        paragraphs += [f"To try this case yourself, paste these lines {where}:", lines]
    return "\n\n".join(filter(None, paragraphs))


def _next_step(finding: Finding, file: str) -> str:
    where = f"TODO {finding.task}, in {file}"
    if finding.unloadable:
        return f"fix kmeans/{finding.unloadable}.\n\n{_indented(explanation(finding))}"
    if finding.status == BLOCKED:
        return f"finish TODO {finding.blockers[0]} first, which {finding.task} uses."
    if finding.status == WRONG:
        return f"fix {where}.\n\n{_indented(explanation(finding))}"
    place = f" ({finding.detail})" if finding.detail else ""
    return f"write {where}.\nYour code replaces its `raise` line{place}."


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
        return f"public checks passed\n\nNext: {_hand_in(root, result.runs)}"
    unfinished = [each for each in result.findings.values() if each.status != PASSED]
    ready = [each for each in unfinished if not each.blockers or each.unloadable]
    return f"Next: {advice_on((ready or unfinished)[0], result, result.effect)}"


def _hand_in(root: Path, runs: list[Json]) -> str:
    missing = [run["command"] for run in runs if not (root / f"{run['stem']}.txt").exists()]
    if missing:
        commands = _indented("\n".join(missing))
        return f"make the results to hand in, with `make results` or:\n\n{commands}"
    for run in runs:
        if fault := _listing_fault(root, f"{run['stem']}.txt"):
            return f"run `{run['command']}` again.\n\n{_indented(fault)}"
    readme = root / "readme.txt"
    if not readme.exists() or not signature_in(read_text(readme)).logins:
        return "fill in readme.txt, starting with your name and login."
    sources = {file: read_text(root / "kmeans" / file) for file in FILES}
    if unsigned := unsigned_files(sources, signature_in(read_text(readme)).logins):
        return f"put the names and logins of readme.txt at the top of {', '.join(unsigned)}."
    return "answer the questions in readme.txt, and hand in (see handout.md)."


def _listing_fault(root: Path, name: str) -> str:
    expected = root / "tests" / "expected" / name
    if not expected.exists():
        return ""
    try:
        comparison = compare(str(expected), str(root / name))
    except InputError as error:
        return str(error)
    if not comparison.status(strict=False):
        return ""
    advice = "If it stays so, read the fine print at the end of handout.md."
    return f"{name} is not as expected. {advice}\n{comparison.report().strip()}"
