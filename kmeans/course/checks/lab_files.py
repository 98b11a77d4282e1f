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
    text: str  # all that was added below its question
    has_words: bool  # whether that is more than code


class Answers(NamedTuple):
    each: list[Answer]  # one for each question
    remarks: str  # the text that was added elsewhere


class BlankLab(NamedTuple):
    """A lab as it was handed out."""

    script: str  # its file in the kit
    forms: list[list[Cell]]  # the cells of that script, and of the notebook

    @property
    def questions(self) -> list[str]:
        return [self.forms[0][place].shown for place in _question_places(self.forms[0])]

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

    def answers_in(self, cells: Sequence[Cell]) -> Answers:
        """If no question is left, the first one's answer is all the text that was added."""
        given = _words_by_line(cell for form in self.forms for cell in form)
        lines = [(line, cell) for cell in cells for line in f"{cell.shown}\n".split("\n")]
        spans = self._spans([_words(line) for line, _ in lines])
        if not any(spans):
            text = _without((line for line, cell in lines if _is_text(line, cell)), given)
            if not spans:
                return Answers([], text)
            nothing = [Answer("", False)] * (len(spans) - 1)
            return Answers([Answer(text, bool(text)), *nothing], "")

        # An answer may repeat lines of the lab, but not those that frame it.
        frame = self._frame()
        answers, is_near = [], set[int]()
        for span in spans:
            below = [lines[n] for n in span]
            words = (line for line, cell in below if _is_text(line, cell) or "#" in line)
            text = _without((line for line, _ in below), frame)
            answers.append(Answer(text, bool(_without(words, frame))))
            # Comments count only just above a question. The others are about the code.
            last = max((n for n in range(span.start) if _words(lines[n][0]) in given), default=0)
            is_near.update(range(last + 1, span.start))
        elsewhere = (
            line
            for n, (line, cell) in enumerate(lines)
            if not any(n in span for span in spans)
            and (cell.is_markdown or (n in is_near and _is_text(line, cell)))
        )
        return Answers(answers, _without(elsewhere, given))

    def _frame(self) -> set[str]:
        """The lines of the questions, of their answer cells, and of the last cell."""
        cells = [form[-1] for form in self.forms]
        for form in self.forms:
            cells += [cell for place in _question_places(form) for cell in form[place : place + 3]]
        return _words_by_line(cells)

    def _spans(self, lines: Sequence[str]) -> list[range]:
        """For each question that is there, its lines among these: from it to the next cell."""
        blank, places = self.forms[0], _question_places(self.forms[0])
        prompts = [n for n, line in enumerate(lines) if line == _words(ANSWER_PROMPT)]
        starts: list[int] = []
        for number, place in enumerate(places):
            own = _words_by_line([blank[place]]) - _words_by_line(
                blank[:place] + blank[place + 1 :]
            )
            found = [n for n, line in enumerate(lines) if line in own]
            found += prompts[number : number + 1] if len(prompts) == len(places) else []
            starts.append(min(found, default=-1))
        spans = []
        for place, start in zip(places, starts):
            # The last cell is left out, since an answer may well be added after it.
            following = [cell.shown.partition("\n")[0] for cell in blank[place + 3 : -1]]
            openings = set(map(_words, following)) - self._frame() - {""}
            ends = [n for n in range(start + 1, len(lines)) if lines[n] in openings or n in starts]
            spans.append(range(start, min(ends, default=len(lines))) if start >= 0 else range(0))
        return spans


def blank_labs(package: Mapping[str, str]) -> dict[str, BlankLab]:
    """By their scripts' names. `package` has the kit's files as they were handed out."""
    labs = {}
    for script in [path for path in package if re.fullmatch(r"lab_\w+\.py", path)]:
        files = [file for file in (script, script.replace(".py", ".ipynb")) if file in package]
        labs[script] = BlankLab(script, [read_cells(file, package[file]) for file in files])
    return labs


def may_be_a_lab(path: PurePosixPath) -> bool:
    return is_code(path.name) and "provided" not in path.parts


def _question_places(cells: Sequence[Cell]) -> list[int]:
    """In a blank lab, each is followed by the prompt and by a cell for the answer."""
    return [place - 1 for place, cell in enumerate(cells) if cell.shown == ANSWER_PROMPT]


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
