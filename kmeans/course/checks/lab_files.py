"""Find a student's copies of each lab, and what they wrote in them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from kmeans.course.checks.cells import Cell, is_code, read_cells, true_name

ANSWER_PROMPT = "**Your answer** goes below. In a `.py` file, start each line with `#`."
_EMBEDDED_PICTURE = re.compile(r"data:image/[\w+]+;base64,[\w+/=]+")

Copies = dict[str, list[Cell]]  # by file name


class Answer(NamedTuple):
    text: str  # all that was added after the question
    remarks: str  # the text that was added before it
    has_words: bool  # whether `text` is more than code


class BlankLab(NamedTuple):
    """A lab as it was handed out."""

    script: str  # its file in the kit
    forms: list[list[Cell]]  # the cells of that script, and of the notebook

    @property
    def question(self) -> str:
        return "\n".join(cell.shown for cell in _from_the_question(self.forms[0])[:1])

    @property
    def bodies(self) -> set[str]:
        return {cell.body for cells in self.forms for cell in cells}

    def copies_among(self, files: Mapping[str, list[Cell]]) -> Copies:
        """Those that have work in them, each once; first those with the lab's own name."""
        todos = re.findall(r'raise NotStarted\("(.*?)"\)', _joined(self.forms[0]))
        definition = re.compile(rf"(?im)^def +({'|'.join(todos).replace('-', '_')})\b")
        seen = [_contents(cells) for cells in self.forms]
        copies = {}
        for file in sorted(files, key=lambda file: (not self._is_named(file), file.count("/"))):
            is_copy = self._is_named(file) or definition.search(_joined(files[file]))
            if is_copy and _contents(files[file]) not in seen:
                seen.append(_contents(files[file]))
                copies[file] = files[file]
        return copies

    def _is_named(self, file: str) -> bool:
        return PurePosixPath(true_name(file)).stem == PurePosixPath(self.script).stem

    def answer_in(self, cells: Sequence[Cell]) -> Answer:
        """If the question was deleted, the answer is all text and comments that were added."""
        given = _words_by_line(cell for cells in self.forms for cell in cells)
        asked = _words_by_line(_from_the_question(self.forms[0])[:1])
        ending = _words_by_line(cell for form in self.forms for cell in _from_the_question(form))
        lines = [(line, cell) for cell in cells for line in f"{cell.shown}\n".split("\n")]
        start = next((n for n, (line, _) in enumerate(lines) if _words(line) in asked), None)
        if start is None:
            text = _without((line for line, cell in lines if _is_text(line, cell)), given)
            return Answer(text, "", bool(text))
        # Comments count only just above the question. The others are about the code.
        near = max((n for n in range(start) if _words(lines[n][0]) in given), default=0)
        before = (
            line
            for n, (line, cell) in enumerate(lines[:start])
            if cell.is_markdown or (n > near and _is_text(line, cell))
        )
        after = (line for line, _ in lines[start:])
        words = (line for line, cell in lines[start:] if _is_text(line, cell) or "#" in line)
        has_words = bool(_without(words, ending))
        return Answer(_without(after, ending), _without(before, given), has_words)


def blank_labs(package: Mapping[str, str]) -> dict[str, BlankLab]:
    """By their scripts' names. `package` has the kit's files as they were handed out."""
    labs = {}
    for script in [path for path in package if re.fullmatch(r"lab_\w+\.py", path)]:
        files = [file for file in (script, script.replace(".py", ".ipynb")) if file in package]
        labs[script] = BlankLab(script, [read_cells(file, package[file]) for file in files])
    return labs


def may_be_a_lab(path: PurePosixPath) -> bool:
    return is_code(path.name) and "provided" not in path.parts


def _from_the_question(cells: Sequence[Cell]) -> Sequence[Cell]:
    """A blank lab's question, and the cells after it."""
    prompts = [place for place, cell in enumerate(cells) if cell.shown == ANSWER_PROMPT]
    return cells[prompts[-1] - 1 :] if prompts else []


def _joined(cells: Sequence[Cell]) -> str:
    return "\n".join(cell.text for cell in cells)


def _contents(cells: Sequence[Cell]) -> list[str]:
    return [line.rstrip() for line in _joined(cells).split("\n") if line.strip()]


def _words(line: str) -> str:
    """The same for a line of a text cell, a comment, and a string of Colab's export."""
    return " ".join(line.strip(' #"').split())


def _words_by_line(cells: Iterable[Cell]) -> set[str]:
    return {_words(line) for cell in cells for line in cell.shown.split("\n")} - {""}


def _is_text(line: str, cell: Cell) -> bool:
    is_prose = cell.is_markdown or cell.body.startswith(('"""', "#"))
    return is_prose or line.startswith("#")


def _without(lines: Iterable[str], given: set[str]) -> str:
    added = [line.removeprefix('"""').removesuffix('"""') for line in lines]
    text = "\n".join(line.rstrip() for line in added if _words(line) not in given)
    text = re.sub(r"\n{3,}", "\n\n", _EMBEDDED_PICTURE.sub("a picture", text)).strip("\n")
    return text if _words(text.replace("\n", " ")) else ""
