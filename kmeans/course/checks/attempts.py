"""Try one TODO on its cases, and name what is wrong with it."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from contextlib import suppress

from kmeans.course.checks.judges import JUDGES, divergence, same
from kmeans.course.checks.mistakes import MISTAKES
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
LOAD_SECONDS, CASE_SECONDS = 8, 2
OVER_LIMIT = ("endless", "waits", "flood", "memory")  # not worth running into twice
# What reading a reply can raise, if the student's code has meddled with it.
GARBLED = (AttributeError, IndexError, KeyError, TypeError, ValueError, RecursionError)


def load(sandbox: Sandbox, file: str, stand_ins: Json | None = None) -> Json:
    files = {name: (stand_ins or {}).get(name) for name in files_up_to(file)}
    return sandbox.ask("load", files, LOAD_SECONDS)


def attempt(
    sandbox: Sandbox, task: Task, cases: Sequence[Json], stand_ins: Json | None = None
) -> Finding:
    loaded = load(sandbox, task.file, stand_ins)
    try:
        if "value" not in loaded:
            mistake, detail = stop_fault(loaded)
            file = next((name for name in FILES if name == loaded["trace"].get("file")), task.file)
            detail = f"{detail}\nThis happens as soon as {file} is imported.".strip()
            return Finding(task.id, WRONG, mistake, detail, unloadable=file)
        for hidden in (False, True):
            group = [case for case in cases if case.get("hidden", False) == hidden]
            finding = _try_cases(sandbox, task, group)._replace(hidden=hidden)
            if finding.status != PASSED or finding.detail:
                return finding
    except GARBLED:
        sandbox.stop()
        return Finding(task.id, WRONG, "", "The code's result could not be understood.")
    return Finding(task.id, PASSED)


def _try_cases(sandbox: Sandbox, task: Task, cases: list[Json]) -> Finding:
    faults: list[Fault] = []
    answered: list[tuple[Json, object]] = []
    for case in cases:
        reply = sandbox.ask(task.id, case["given"], case.get("seconds", CASE_SECONDS))
        if "value" in reply:
            value = reply["value"]
            answered.append((case, value.get("equal") if isinstance(value, dict) else value))
            faults += filter(None, [JUDGES[task.id](case, value, reply["trace"])])
            continue
        if faults:
            break
        if "todo" in reply:
            return _unfinished(task, reply)
        fault = _interruption(task, case, reply)
        if fault and fault.mistake == "only-slow" and case.get("full_size"):
            return Finding(task.id, PASSED, *fault)
        if fault:
            return Finding(task.id, WRONG, *fault)
    if not faults:
        return Finding(task.id, PASSED)
    mistake, detail = faults[0]
    if mistake in ("", "stops-early", "rounded"):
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
    if mistake == "wrong-axis" and isinstance(value, list):
        value = sorted(
            item for item in value if isinstance(item, float)
        )  # a set's order is anyone's
    return mistake not in wrong or same(value, wrong[mistake])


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
    if "read-only" in error:
        reason = "changes-a-gene"
    elif "unhashable type: 'Gene'" in error:
        reason = "equality-without-hash"
    elif "'dict' object has no attribute 'add'" in error:
        reason = "not-a-set"
    elif "has no centroid yet" in error:
        reason = "loses-centroid"
    where = f"At {reply['where']}" if reply.get("where") else ""
    return Fault(reason if reason in MISTAKES else "crash", f"{where}\n{error}".strip())


def _interruption(task: Task, case: Json, reply: Json) -> Fault | None:
    fault = stop_fault(reply)
    rounds = reply["trace"].get("rounds", [])
    if task.id != "loop" or "rounds" not in case:
        return fault
    diverged = divergence(case, rounds)
    if reply["stopped"] == "enough":
        return Fault("", diverged) if diverged else None
    is_on_track = 0 < len(rounds) < len(case["rounds"]) - 1 and not diverged
    if fault.mistake in ("endless", "flood") and case.get("full_size") and not diverged:
        return Fault("only-slow", f"{case['title']} was cut short after {len(rounds)} rounds.")
    if fault.mistake == "endless" and is_on_track and len(rounds) > 1:
        fault = fault._replace(mistake="only-slow")
    progress = f"{case['title']}: stopped after {len(rounds)} correct round(s)."
    return fault._replace(detail="\n".join(filter(None, [fault.detail, diverged or progress])))


def effect_on_a_run(sandbox: Sandbox, findings: Sequence[Finding], cases: Sequence[Json]) -> str:
    """Where the student's own code, mistakes and all, first leaves a recorded run."""
    steps = [each for each in findings if each.task in (*TASKS["loop"].needs, "loop")]
    wrong = [each for each in steps if each.status == WRONG]
    is_known = any("divergence" in each.detail or each.mistake in OVER_LIMIT for each in wrong)
    if not wrong or is_known or "value" not in load(sandbox, "k_means.py"):
        return ""
    for case in cases:
        if "rounds" in case and not case.get("hidden") and not case.get("full_size"):
            reply = sandbox.ask("loop", case["given"], CASE_SECONDS)
            with suppress(*GARBLED):
                if found := divergence(case, reply["trace"].get("rounds", [])):
                    if reply.get("stopped") in ("cycling", "never-stops"):
                        found += "\n" + textwrap.fill(MISTAKES[reply["stopped"]], 88)
                    return printable(found)
            if "value" not in reply:
                break
    return ""


def printable(text: str) -> str:
    """Text that a student's code had a hand in, made safe for a terminal."""
    return "".join(c if c.isprintable() or c == "\n" else "?" for c in text[:3000])


def explanation(finding: Finding) -> str:
    """The named mistake, and then the evidence."""
    unnamed = "The result is wrong." if finding.status == WRONG else ""
    named = textwrap.fill(MISTAKES.get(finding.mistake, unnamed), 88)
    return f"{named}\n{printable(finding.detail)}".strip()
