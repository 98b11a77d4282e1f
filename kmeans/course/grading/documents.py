"""What a marker needs to see of a submission: its documents, its answers and its pictures."""

from __future__ import annotations

import hashlib
import html
import re
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from kmeans.course.checks.cells import is_notebook, true_name
from kmeans.course.checks.identity import is_signature_line
from kmeans.course.checks.lab_files import BlankLab, Copies, blank_labs
from kmeans.course.grading.archives import DOCUMENT_SUFFIXES, TEXT_SUFFIXES, text_of
from kmeans.course.grading.hand_in import stem_used
from kmeans.course.grading.model_answers import model_answers
from kmeans.course.grading.notebook_pictures import pictures_in
from kmeans.course.grading.sheets import with_accents
from kmeans.course.grading.submissions import Submission, is_readme
from kmeans.course.kit.assignment import Assignment
from kmeans.course.kit.labs import Lab
from kmeans.course.kit.sources import template

MAX_OTHER_PICTURES = 100  # for each student, besides those of the required runs
MAX_LETTERS_SHOWN = 50_000  # a longer text is linked
_LISTING = re.compile(r"(?i)_(euclid(ean)?|spearman)_\d+\b")
_HEATMAP = re.compile(r"(.*)_(\d{1,4})\.jpg")
NO_ANSWER = "Nothing was added below the question."
_KITS_OWN = re.compile(r"handout\.md|CREDITS(_labs)?\.txt|\w+_LICENSE\.txt")


class Document(NamedTuple):
    name: str
    text: str = ""  # if it can be shown
    link: str = ""  # or else the place of its copy, in the results' folder
    is_folded: bool = False  # a changed file of the kit's, which seldom holds answers
    pictures: Sequence[str] = ()  # the places of those that a lab's notebook has


class Heatmaps(NamedTuple):
    run: str
    pictures: dict[str, str]  # by cluster, the place of its copy
    is_required: bool


class Collector:
    """Finds them, and notes in `copies` each file that the page needs beside it.

    Args:
        kit: The kit as it was handed out, if it was given.
        assignment: Its runs and labs.
        staging: A folder in which to keep the pictures that are taken out of notebooks.
    """

    def __init__(self, kit: str | Path | None, assignment: Assignment, staging: Path) -> None:
        self.copies: dict[str, Path] = {}
        self._pictures = Path(tempfile.mkdtemp(dir=staging))
        self._runs, blanks = assignment.runs, blank_labs(assignment.package)
        self._labs = {lab.script: (lab, blanks[lab.script]) for lab in assignment.labs}
        files = [path for path in Path(kit).rglob("*") if path.is_file()] if kit else []
        texts = [text_of(path) for path in files if path.suffix in TEXT_SUFFIXES]
        self._handed_out = {tuple(text.split()) for text in texts}
        self._handed_out_files = {_digest(p) for p in files if p.suffix in DOCUMENT_SUFFIXES}
        readmes = [text_of(path) for path in files if is_readme(PurePosixPath(path.name))]
        questions = [question for _, blank in self._labs.values() for question in blank.questions]
        blank_readmes = [template("readme.txt"), template("labs_readme.txt"), *readmes]
        lines = "\n".join([*blank_readmes, *questions, NO_ANSWER]).split("\n")
        self.questions = {line.strip() for line in lines}
        self.model_answers = model_answers(assignment, "\n".join(readmes or blank_readmes))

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
        documents = list(found.values())
        if not self._runs:  # the labs came alone, so other texts are most likely an earlier week's
            documents = [each._replace(is_folded=not each.link) for each in documents]
        for script in filter(work.labs.__contains__, self._labs):
            for answer in _lab_answers(*self._labs[script], work.labs[script]):
                if (pictures := self._pictures_of(work, answer.name)) or answer.text:
                    documents.append(answer._replace(pictures=pictures))
        return documents

    def _pictures_of(self, work: Submission, name: str) -> list[str]:
        """Those that are saved in this copy of a lab."""
        file = work.files.get(PurePosixPath(name))
        if not (file and is_notebook(name)):
            return []
        places = []
        for suffix, picture in pictures_in(text_of(file.path)):
            copy = self._pictures / hashlib.sha256(picture).hexdigest()
            copy.write_bytes(picture)
            places.append(self._copy(copy, "documents", suffix))
        return list(dict.fromkeys(places))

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
                yield Document(str(path), text, is_folded=bool(_KITS_OWN.fullmatch(path.name)))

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


def _lab_answers(lab: Lab, blank: BlankLab, copies: Copies) -> Iterator[Document]:
    """For each copy, the questions with what it adds to them."""
    questions = [re.sub(r"\A#.*\n\s*", "", each) for each in blank.questions]  # less a heading
    if len(questions) == len(lab.questions) > 1:
        questions = [f"{own.column}\n---\n{text}" for own, text in zip(lab.questions, questions)]
    answers = {file: blank.answers_in(cells) for file, cells in copies.items()}
    written = [f for f, (each, remarks) in answers.items() if remarks or any(a.text for a in each)]
    notebooks = [file for file in copies if is_notebook(file)]  # which may have pictures
    for file in dict.fromkeys([*written, *notebooks]) or list(copies)[:1]:
        each, remarks = answers[file]
        parts = [f"{asked}\n\n{own.text or NO_ANSWER}" for asked, own in zip(questions, each)]
        if written and file not in written:
            parts = []  # the answers are in another copy
        if remarks:
            parts.append(f"Added elsewhere in the lab\n---\n{remarks}")
        yield Document(file, "\n\n".join(parts)[:MAX_LETTERS_SHOWN])


def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def _without_tags(page: str) -> str:
    lines = re.sub(r"(?i)<(br|/p|/div|/li|/h\d)\b[^<>]*>", "\n", page)
    return re.sub(r"\n\s*\n\s*", "\n\n", html.unescape(re.sub(r"<[^<>]*>", "", lines))).strip()
