"""Try one TODO on its cases, and name what is wrong with it."""

from __future__ import annotations

import ast
import re
import textwrap
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from kmeans.course.checks import judges
from kmeans.course.checks.errors import mistake_behind
from kmeans.course.checks.judges import divergence, same
from kmeans.course.checks.mistakes import MINOR, MISTAKES, NOTES
from kmeans.course.checks.sandbox import Sandbox
from kmeans.course.checks.tasks import (
    BLOCKED,
    FILES,
    NOT_STARTED,
    PASSED,
    TASKS,
    WRONG,
    Fault,
    Finding,
    Json,
    Task,
    files_up_to,
)

# CPU seconds. A correct solution needs a few thousandths of these.
LOAD_SECONDS, CASE_SECONDS = 8, 2.0
OVER_LIMIT = ("endless", "waits", "flood", "memory", "out-of-time")  # not worth meeting twice
# What reading a reply can raise, if the student's code has meddled with it.
GARBLED = (AttributeError, IndexError, KeyError, TypeError, ValueError, RecursionError)
_UNCALLED = re.compile(r"(?m)^[^#\n]*\.centroid\b(?! *\().*")


class Trial(NamedTuple):
    """One case as it was tried."""

    case: Json
    printed: str
    detail: str  # of its fault, if it has one


def is_wrong_but_runs(finding: Finding) -> bool:
    """Whether it is worth running again, beside other code."""
    return finding.status == WRONG and not finding.unloadable and finding.mistake not in OVER_LIMIT


def load(sandbox: Sandbox, file: str, stand_ins: Json, strict: bool = False) -> Json:
    files = {name: stand_ins.get(name) for name in files_up_to(file)}
    return sandbox.ask("load", {"files": files, "strict": strict}, LOAD_SECONDS)


def attempt(
    sandbox: Sandbox,
    task: Task,
    cases: Sequence[Json],
    stand_ins: Json,
    trials: list[Trial] | None = None,
) -> Finding:
    """Try the public cases, and if they pass, the hidden ones. Adds to `trials`."""
    trials = [] if trials is None else trials
    # Leftover code that stops the program counts against main, if nothing else explains it.
    loaded = load(sandbox, task.file, stand_ins, strict=task.id == "main" and not stand_ins)
    try:
        if "value" not in loaded:
            return _unloadable(task, loaded)
        notes = _notes(loaded)
        for hidden in (False, True):
            group = [case for case in cases if case.get("hidden", False) == hidden]
            if finding := _first_failure(sandbox, task, group, notes, trials):
                return finding._replace(hidden=hidden)
        if task.id == "random-start" and (fault := _unrepeatable(sandbox, cases, stand_ins)):
            return Finding(task.id, WRONG, *fault)
        return Finding(task.id, PASSED, *notes[0]) if notes else Finding(task.id, PASSED)
    except GARBLED:
        sandbox.stop()
        return Finding(task.id, WRONG, "", "The code's result could not be understood.")


def _unrepeatable(sandbox: Sandbox, cases: Sequence[Json], stand_ins: Json) -> Fault | None:
    """A seed must give the same start whenever the program is run."""
    given = next(case["given"] for case in cases if case["given"].get("rehashed"))
    replies = [sandbox.ask("random-start", given, CASE_SECONDS)]
    with sandbox.another_run() as other:
        load(other, "k_means.py", stand_ins)
        replies.append(other.ask("random-start", given, CASE_SECONDS))
    if stopped := [reply for reply in replies if "value" not in reply]:
        return stop_fault(stopped[0])
    detail = judges.other_start(given["seeds"], *(reply["value"]["starts"] for reply in replies))
    return Fault("start-differs-between-runs", detail) if detail else None


def _notes(reply: Json) -> list[Fault]:
    return [Fault(name, f"At {where}") for name, where in reply.get("notes", ()) if name in NOTES]


def _unloadable(task: Task, reply: Json) -> Finding:
    mistake, detail = stop_fault(reply)
    if mistake == "out-of-time":
        return Finding(task.id, WRONG, mistake)
    file = reply["trace"].get("file", task.file if mistake in OVER_LIMIT else "")
    detail = f"{detail}\nThis happens as soon as {file or 'the file'} is imported.".strip()
    return Finding(task.id, WRONG, mistake, detail, unloadable=file if file in FILES else "")


def _first_failure(
    sandbox: Sandbox, task: Task, cases: list[Json], notes: list[Fault], trials: list[Trial]
) -> Finding | None:
    """The first major fault, or else the first minor one. Adds to `notes`."""
    faults: list[Fault] = []
    answered: list[tuple[Json, object]] = []
    for case in cases:
        reply = sandbox.ask(task.id, case["given"], case.get("slowness", 1) * CASE_SECONDS)
        notes += _notes(reply)
        if "todo" in reply:
            return _unfinished(task, reply)
        if "value" in reply:
            value = reply["value"]
            answered.append((case, value.get("equal") if isinstance(value, dict) else value))
            fault = getattr(judges, task.name)(case, value, reply["trace"])
        elif faults and reply["stopped"] == "crash":
            break  # most likely the same mistake, which is clearer where it was first seen
        else:
            fault = _interruption(case, reply)
        trials.append(Trial(case, str(reply.get("printed", "")), fault.detail if fault else ""))
        if fault and fault.mistake in NOTES:
            notes.append(fault)
        elif fault:
            faults.append(_as_shown_by(case, fault))
        if "value" not in reply:
            break
    return _worst(task, faults, answered) if faults else None


def _as_shown_by(case: Json, fault: Fault) -> Fault:
    """A case that is special in one way shows that mistake, if the ordinary ones pass."""
    if "shows" in case and fault.mistake not in {*OVER_LIMIT, *MINOR}:
        return fault._replace(mistake=case["shows"])
    return fault


def _worst(task: Task, faults: list[Fault], answered: list[tuple[Json, object]]) -> Finding:
    mistake, detail = next((each for each in faults if each.mistake not in MINOR), faults[0])
    if mistake in ("", "stops-early", "wrong-tie"):
        mistake = _recognised(answered) or mistake
    return Finding(task.id, WRONG, mistake, detail)


def _recognised(answered: list[tuple[Json, object]]) -> str:
    """The mistake whose recorded results are the student's in every case."""
    telling = [(case["wrong"], value) for case, value in answered if "wrong" in case]
    for name in telling[0][0] if telling else ():
        if all(_fits(name, wrong, value) for wrong, value in telling):
            return str(name).partition("/")[0]
    return ""


def _fits(mistake: str, wrong: Json, value: object) -> bool:
    if mistake == "wrong-axis" and isinstance(value, list):  # a set's order is anyone's
        value = sorted(item for item in value if isinstance(item, float))
    return mistake not in wrong or same(value, wrong[mistake], 1e-7)


def _unfinished(task: Task, reply: Json) -> Finding:
    if reply["todo"] != task.id:
        return Finding(task.id, BLOCKED, blockers=(TASKS[reply["todo"]].id,))
    if reply["trace"].get("hashing"):
        return Finding(task.id, WRONG, "equality-without-hash", f"At {reply['where']}")
    return Finding(task.id, NOT_STARTED, detail=reply["where"].partition(":")[0])


def stop_fault(reply: Json) -> Fault:
    """Why the code gave no value."""
    reason, error = str(reply.get("stopped")), str(reply.get("error", ""))
    if "todo" in reply:
        error = f"It calls TODO {reply['todo']}, which is not finished."
    reason = mistake_behind(error, str(reply.get("where"))) or reason
    where = f"At {reply['where']}" if reply.get("where") else ""
    return Fault(reason if reason in MISTAKES else "crash", f"{where}\n{error}".strip())


def _interruption(case: Json, reply: Json) -> Fault:
    mistake, detail = stop_fault(reply)
    if "rounds" in case and (rounds := reply["trace"].get("rounds")):
        progress = f"{case['title']}: stopped after round {len(rounds)}."
        detail = f"{detail}\n{divergence(case, rounds) or progress}".strip()
    return Fault(mistake, detail)


def effect_on_a_run(sandbox: Sandbox, findings: Sequence[Finding], cases: Sequence[Json]) -> str:
    """Where the student's own code, mistakes and all, first leaves a recorded run."""
    steps = (*TASKS["loop"].needs, "loop")
    wrong = [each for each in findings if each.task in steps and each.status == WRONG]
    is_known = any("divergence" in each.detail or each.mistake in OVER_LIMIT for each in wrong)
    if not wrong or is_known or "value" not in load(sandbox, "k_means.py", {}):
        return ""
    for case in [case for case in cases if "rounds" in case][:2]:  # one for each metric
        reply = sandbox.ask("loop", case["given"], CASE_SECONDS)
        with suppress(*GARBLED):
            if found := divergence(case, reply["trace"].get("rounds", [])):
                return printable(found)
        if "value" not in reply:
            break
    return ""


def with_place(finding: Finding, source: str) -> Finding:
    """Point a wrong result at the student's method, unless it has a line of its own."""
    task = TASKS[finding.task]
    if finding.status != WRONG or finding.unloadable:
        return finding

    def line_of(found: re.Match[str]) -> str:
        number = source.count("\n", 0, found.start()) + 1
        return f"{task.file}, line {number}"

    starts = list(re.finditer(rf"(?m)^[ \t]*def ({'|'.join(task.methods)})\(", source))
    uncalled = _UNCALLED.search(source, starts[0].end()) if starts else None
    if uncalled and finding.mistake == "missing-brackets":  # the error comes only where it is used
        return finding._replace(detail=f"At {line_of(uncalled)}: {uncalled[0].strip()}")
    if finding.mistake in ("", "wrong-denominator") and (line := _caret_line(source, task)):
        place = f"At {task.file}, line {line}: {source.splitlines()[line - 1].strip()}"
        return finding._replace(mistake="caret-for-power", detail=f"{place}\n{finding.detail}")
    if finding.detail.startswith("At "):
        return finding
    places = [f"In {start[1]}, at {line_of(start)}" for start in starts]
    return finding._replace(detail="\n".join([*places, finding.detail]).strip())


def _caret_line(source: str, task: Task) -> int:
    """Where the TODO's methods have `^ 2` or the like. On whole numbers that raises no error."""
    with suppress(SyntaxError, ValueError, RecursionError):
        methods = [n for n in ast.walk(ast.parse(source)) if getattr(n, "name", "") in task.methods]
        for node in (node for method in methods for node in ast.walk(method)):
            match node:
                case ast.BinOp(op=ast.BitXor(), right=ast.Constant() | ast.BinOp()):
                    return node.lineno
    return 0


def printable(text: str) -> str:
    """Text that a student's code had a hand in, made safe for a terminal."""
    return "".join(c if c.isprintable() or c == "\n" else "?" for c in text[:3000])


def explanation(finding: Finding) -> str:
    """The named mistake or note, and then the evidence."""
    unnamed = "The result is wrong." if finding.status == WRONG else ""
    named = textwrap.fill(printable(finding.advice) or MISTAKES.get(finding.mistake, unnamed), 88)
    return f"{named}\n{printable(finding.detail)}".strip()
