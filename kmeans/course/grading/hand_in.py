"""Check a hand-in: its files, its names, and that its results are what its code produces."""

from __future__ import annotations

import base64
import threading
from collections.abc import Collection, Mapping
from typing import NamedTuple

from kmeans.course.checks.attempts import GARBLED, OVER_LIMIT, load, stop_fault
from kmeans.course.checks.identity import unsigned_files
from kmeans.course.checks.judges import same_picture
from kmeans.course.checks.sandbox import Sandbox
from kmeans.course.checks.tasks import FILES, NOT_STARTED, PASSED, Finding, Json
from kmeans.course.comparison import DIFFERENT, compare_listings, result_key
from kmeans.course.grading.archives import text_of
from kmeans.course.grading.submissions import Submission
from kmeans.course.kit.assignment import Assignment, HandInRun
from kmeans.engine.find import find_clusters
from kmeans.provided.errors import InputError, some
from kmeans.provided.heatmap import heatmap_jpeg
from kmeans.provided.listing import Listing, format_listing, is_heading
from kmeans.provided.text import decode

RUN_SECONDS = 20  # of CPU time, for a table of the course's size
COURSE_CELLS = 70_000
_CANNOT_FINISH = "the code as handed in cannot finish"


class Part(NamedTuple):
    share: float  # of the part's points
    faults: list[str]


class Results(NamedTuple):
    listing: str
    pictures: dict[str, bytes]  # by the end of the name, such as _1.jpg
    cost: int = 0  # how many values the rounds compare


class Unfinished(Exception):
    """The student's program gave no results. The argument is a key of MISTAKES."""


class HandInChecker:
    """Unless results are marked, wrong code is tried on one run only, to save time."""

    def __init__(self, assignment: Assignment, is_marked: bool) -> None:
        self._assignment, self._is_marked = assignment, is_marked
        self._right: dict[HandInRun, Results] = {}
        self._lock = threading.Lock()

    def check(
        self, work: Submission, findings: Mapping[str, Finding], sandbox: Sandbox, quick: Json
    ) -> dict[str, Part]:
        """`quick` are stand-ins for the slow TODOs that passed."""
        runs = self._assignment.runs
        stems = {run: stem_used(work, run, runs) for run in runs}
        missing = _missing_files(work, stems)
        unsigned = ", ".join(unsigned_files(work.sources, work.signature.logins))
        names = [f"names or logins are missing at the top of {unsigned}"] if unsigned else []

        used = [finding for finding in findings.values() if finding.task != "random-start"]
        handed_in = {run: stem for run, stem in stems.items() if stem}
        faults, remarks = self._result_faults(work, handed_in, used, sandbox, quick)
        for fault in dict.fromkeys(faults.values()):
            remarks.append(f"{', '.join(r.stem for r in faults if faults[r] == fault)}: {fault}")
        return {
            "files": Part(not missing, [f"missing {', '.join(missing)}"] if missing else []),
            "names": Part(bool(work.sources) and not names, names),
            "results": Part((len(handed_in) - len(faults)) / len(stems), remarks),
        }

    def _result_faults(
        self,
        work: Submission,
        stems: dict[HandInRun, str],
        findings: Collection[Finding],
        sandbox: Sandbox,
        quick: Json,
    ) -> tuple[dict[HandInRun, str], list[str]]:
        """The runs whose results are not the code's, and a remark if some could not be remade."""
        is_stuck = any(map(_stops_the_program, findings))
        is_correct = all(finding.status == PASSED for finding in findings)
        sample = None if is_correct or self._is_marked else self._sample_run(stems, findings)
        faults: dict[HandInRun, str] = {}
        for run, stem in stems.items():
            if is_stuck:
                faults[run] = _CANNOT_FINISH
            if is_stuck or sample not in (None, run):
                continue
            try:
                fault = self._fault(work, run, stem, sandbox, quick, is_correct, bool(faults))
            except Unfinished as stop:
                reason = stop.args[0]
                if is_correct and reason in OVER_LIMIT:
                    return faults, [f"from {run.stem} on, not verified: the code is too slow"]
                fault = f"{_CANNOT_FINISH} ({reason.replace('-', ' ')})"
                is_stuck = reason in OVER_LIMIT
            if fault:
                faults[run] = fault
        return faults, []

    def _fault(
        self,
        work: Submission,
        run: HandInRun,
        stem: str,
        sandbox: Sandbox,
        quick: Json,
        is_correct: bool,
        has_other_faults: bool,
    ) -> str:
        """How one run's results differ from what the code produces, if they do."""
        genes = set(self._assignment.tables[run.file].names)
        is_right = not _difference(self._right_results(run), work, stem, genes)
        if is_correct and is_right:
            return ""
        fault = _difference(self._remade(run, sandbox, quick), work, stem, genes)
        # Stand-ins sum in another order, so a mismatch is confirmed without them.
        if fault and quick and not is_right and not has_other_faults:
            return _difference(self._remade(run, sandbox, {}), work, stem, genes)
        return fault

    def _sample_run(
        self, runs: Collection[HandInRun], findings: Collection[Finding]
    ) -> HandInRun | None:
        """The quickest run; where a distance is wrong, of those that use it."""
        wrong = {finding.task for finding in findings if finding.status != PASSED}
        return min(
            runs,
            key=lambda run: (run.metric not in wrong, self._right_results(run).cost),
            default=None,
        )

    def _right_results(self, run: HandInRun) -> Results:
        with self._lock:
            if run not in self._right:
                data = self._assignment.tables[run.file]
                result = find_clusters(data, run.k, run.metric, init="first", restarts=1)
                members = [
                    sorted(rows.tolist(), key=data.names.__getitem__) for rows in result.members
                ]
                listing = Listing([[data.names[row] for row in rows] for rows in members])
                filled = [(number, rows) for number, rows in enumerate(members, 1) if rows]
                pictures = {f"_{n}.jpg": heatmap_jpeg(data.values[rows]) for n, rows in filled}
                self._right[run] = Results(
                    format_listing(listing),
                    pictures,
                    data.values.size * run.k * (result.iterations or 1),
                )
            return self._right[run]

    def _remade(self, run: HandInRun, sandbox: Sandbox, stand_ins: Json) -> Results:
        data = self._assignment.tables[run.file]
        given = {**run._asdict(), "rows": list(zip(data.names, data.values.tolist()))}
        seconds = RUN_SECONDS * max(1, data.values.size / COURSE_CELLS)
        reply = load(sandbox, "main.py", stand_ins)
        if "value" in reply:
            reply = sandbox.ask("main", {**given, "start": ["first", None]}, seconds)
        try:
            if "value" not in reply:
                raise Unfinished(stop_fault(reply).mistake)
            files = {
                result_key(name).removeprefix(run.stem.lower()): base64.b64decode(content)
                for name, content in reply["value"]["files"].items()
            }
            saved, printed = decode(files.get(".txt", b""), run.stem), reply["value"]["printed"]
            genes = set(data.names)
            listing = _listing(saved, genes) or _listing("\n".join(printed), genes)
            return Results(listing, {end: files[end] for end in files if end.endswith(".jpg")})
        except (*GARBLED, InputError):
            raise Unfinished("crash") from None


def _stops_the_program(finding: Finding) -> bool:
    return (
        finding.status == NOT_STARTED or bool(finding.unloadable) or finding.mistake in OVER_LIMIT
    )


def _missing_files(work: Submission, stems: Mapping[HandInRun, str]) -> list[str]:
    missing = [file for file in FILES if file not in work.sources]
    if not work.has_readme:
        missing.append("readme.txt")
    for run, stem in stems.items():
        if f"{stem}.txt" not in work.results:
            missing.append(f"{run.stem}.txt")
        if not any(f"{stem}_{n}.jpg" in work.results for n in range(run.k + 1)):
            missing.append(f"{run.stem}_*.jpg")
    return missing


def stem_used(work: Submission, run: HandInRun, runs: Collection[HandInRun]) -> str:
    """What this run's files are called, if any are there: the student may choose the name."""
    ending, wanted = f"_{run.metric}_{run.k}", run.name.lower()
    stems = [key.rpartition(ending) for key in work.results]
    names = sorted({name for name, found, rest in stems if found and rest[:1] in (".", "_")})
    if sum(other.stem.endswith(ending) for other in runs) > 1:
        names = [name for name in names if wanted in name]
    names.sort(key=lambda name: (name != wanted, wanted not in name))
    return names[0] + ending if names else ""


def _difference(made: Results, work: Submission, stem: str, genes: set[str]) -> str:
    copies = [_listing(text_of(copy), genes) for copy in work.results.get(f"{stem}.txt", [])]
    if not made.listing:
        return "the code produces no listing"
    if not copies:
        return "the listing is not handed in"
    if not any(copies):
        return "the listing handed in has no genes of the table that it is checked against"
    if made.listing not in copies:
        comparisons = [compare_listings(made.listing, copy) for copy in copies if copy]
        if all(comparison.verdict == DIFFERENT for comparison in comparisons):
            return f"the listing is not what the code produces ({comparisons[0].summary})"
    others = [
        stem + end
        for end, picture in made.pictures.items()
        if not any(same_picture(picture, f.read_bytes()) for f in work.results.get(stem + end, []))
    ]
    return f"missing, or not what the code produces: {some(others)}" if others else ""


def _listing(text: str, genes: set[str]) -> str:
    """The headings and names alone: output that was redirected holds debug prints too."""
    kept = [line for line in map(str.strip, text.split("\n")) if line in genes or is_heading(line)]
    first = next((n for n, line in enumerate(kept) if line not in genes), len(kept))
    return "\n".join(kept[first:]) + "\n" if genes.intersection(kept[first:]) else ""
