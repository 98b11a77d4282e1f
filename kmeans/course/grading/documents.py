"""What a marker needs to see of a submission: its documents, and its heatmaps."""

from __future__ import annotations

import hashlib
import html
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from kmeans.course.checks.cells import is_notebook, true_name
from kmeans.course.checks.identity import is_signature_line
from kmeans.course.checks.lab_files import BlankLab, Copies, blank_labs
from kmeans.course.grading.archives import DOCUMENT_SUFFIXES, TEXT_SUFFIXES, text_of
from kmeans.course.grading.hand_in import stem_used
from kmeans.course.grading.sheets import with_accents
from kmeans.course.grading.submissions import Submission, is_readme
from kmeans.course.kit.assignment import Assignment
from kmeans.course.kit.sources import template

MAX_OTHER_PICTURES = 100  # for each student, besides those of the required runs
MAX_LETTERS_SHOWN = 50_000  # a longer text is linked
_LISTING = re.compile(r"(?i)_(euclid(ean)?|spearman)_\d+\b")
_HEATMAP = re.compile(r"(.*)_(\d{1,4})\.jpg")
NO_ANSWER = "Nothing was added below the question."
_KITS_OWN = ("handout.md", "CREDITS.txt", "CREDITS_labs.txt")


class Document(NamedTuple):
    name: str
    text: str = ""  # if it can be shown
    link: str = ""  # or else the place of its copy, in the results' folder
    is_folded: bool = False  # a changed file of the kit's, which seldom holds answers


class Heatmaps(NamedTuple):
    run: str
    pictures: dict[str, str]  # by cluster, the place of its copy
    is_required: bool


class Collector:
    """Finds them, and notes in `copies` each file that the page needs beside it.

    Args:
        kit: The kit as it was handed out, if it was given.
        assignment: Its runs and labs.
    """

    def __init__(self, kit: str | Path | None, assignment: Assignment) -> None:
        self.copies: dict[str, Path] = {}
        self._runs, blanks = assignment.runs, blank_labs(assignment.package)
        self._labs = {lab.script: blanks[lab.script] for lab in assignment.labs}  # in their order
        files = [path for path in Path(kit).rglob("*") if path.is_file()] if kit else []
        texts = [text_of(path) for path in files if path.suffix in TEXT_SUFFIXES]
        self._handed_out = {tuple(text.split()) for text in texts}
        self._handed_out_files = {_digest(p) for p in files if p.suffix in DOCUMENT_SUFFIXES}
        readmes = [text_of(path) for path in files if is_readme(PurePosixPath(path.name))]
        questions = [lab.question for lab in self._labs.values()]
        lines = "\n".join([template("readme.txt"), *readmes, *questions, NO_ANSWER]).split("\n")
        self.questions = {line.strip() for line in lines}

    def documents(self, work: Submission) -> list[Document]:
        """Each one that differs from the kit's, once; readmes first."""
        found: dict[tuple[str, str], Document] = {}
        started = [file for copies in work.labs.values() for file in copies]
        for path in sorted(work.files, key=lambda path: (not is_readme(path), len(path.parts))):
            is_result = _LISTING.search(path.name) or "provided" in path.parts
            is_blank = true_name(path.name).replace(".ipynb", ".py") in self._labs
            if not (file := work.files[path].path):
                continue
            if str(path) in started:  # a script is copied as text, which no click can run
                suffix = ".ipynb" if is_notebook(path.name) else ".txt"
                link = self._copy(file, "documents", suffix)
                found["", link] = Document(str(path), link=link)
            elif not (is_result or is_blank):
                for document in self._document(path, file):
                    found.setdefault((document.text, document.link), document)
        labs = [
            (lab, work.labs[script]) for script, lab in self._labs.items() if script in work.labs
        ]
        return [*found.values(), *(each for lab in labs for each in _lab_answers(*lab))]

    def _document(self, path: PurePosixPath, file: Path) -> Iterator[Document]:
        suffix = path.suffix.lower()
        if suffix in DOCUMENT_SUFFIXES:
            if _digest(file) not in self._handed_out_files:
                yield Document(str(path), link=self._copy(file, "documents", suffix))
        elif suffix in TEXT_SUFFIXES or (is_readme(path) and suffix not in (".py", ".jpg")):
            text = with_accents(text_of(file))
            if suffix in (".html", ".htm"):  # a copy could run its scripts
                text = _without_tags(text)
            if len(text) > MAX_LETTERS_SHOWN or (not text and file.stat().st_size > 100):
                yield Document(str(path), link=self._copy(file, "documents", ".txt"))
            elif tuple(text.split()) not in self._handed_out and self._has_answers(text):
                yield Document(str(path), text, is_folded=path.name in _KITS_OWN)

    def _has_answers(self, text: str) -> bool:
        lines = map(str.strip, text.split("\n"))
        return any(line not in self.questions and not is_signature_line(line) for line in lines)

    def heatmaps(self, work: Submission) -> list[Heatmaps]:
        """The required runs' first. Of several copies, those nearest to the graded code."""
        files: dict[str, dict[int, Path]] = {}
        for match in filter(None, map(_HEATMAP.fullmatch, sorted(work.results))):
            files.setdefault(match[1], {})[int(match[2])] = work.results[match[0]][0]
        required = [
            stem for run in self._runs if (stem := stem_used(work, run, self._runs)) in files
        ]
        found, room = [], MAX_OTHER_PICTURES
        for run in dict.fromkeys([*required, *files]):
            room -= 0 if run in required else len(files[run])
            if run in required or room >= 0:
                pictures = {
                    str(number): self._copy(file, "heatmaps", ".jpg")
                    for number, file in sorted(files[run].items())
                    if file.read_bytes().startswith(b"\xff\xd8")
                }
                found += [Heatmaps(run, pictures, run in required)] if pictures else []
        return found

    def _copy(self, file: Path, folder: str, suffix: str) -> str:
        """Named by its contents, so that what most students have is stored once."""
        place = f"{folder}/{_digest(file)[:16]}{suffix}"
        self.copies[place] = file
        return place


def _lab_answers(lab: BlankLab, copies: Copies) -> Iterator[Document]:
    """What each copy adds; or that none adds anything."""
    question = re.sub(r"\A#.*\s*", "", lab.question)  # less its heading
    answers = {file: lab.answer_in(cells) for file, cells in copies.items()}
    for file, (text, remarks, _) in answers.items():
        if text or remarks:
            above = f"Added above the question\n---\n{remarks}" if remarks else ""
            shown = "\n\n".join(filter(None, [question, text or NO_ANSWER, above]))
            yield Document(file, shown[:MAX_LETTERS_SHOWN])
    if question and not any(map(any, answers.values())):
        yield Document(next(iter(copies)), f"{question}\n\n{NO_ANSWER}")


def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def _without_tags(page: str) -> str:
    lines = re.sub(r"(?i)<(br|/p|/div|/li|/h\d)\b[^<>]*>", "\n", page)
    return re.sub(r"\n\s*\n\s*", "\n\n", html.unescape(re.sub(r"<[^<>]*>", "", lines))).strip()
