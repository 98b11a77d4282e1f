"""Find work that two submissions share where chance cannot explain it.

Honest solutions to this task look alike, so alike logic is no evidence. Evidence is what the task
does not dictate: the wording of comments, odd names, an odd mistake, or every line being the same.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

from kmeans.course.checks.tasks import FILES, TASKS, WRONG
from kmeans.course.grading.attempts import Attempt
from kmeans.course.grading.students import Student
from kmeans.course.kit.assignment import Assignment
from kmeans.course.kit.sources import student_file, template
from kmeans.provided.errors import plural

Trait = tuple[str, str]  # its kind, and its text

# What a shared trait counts towards a flag, which needs 1. Many write the same short comments.
_WEIGHTS = {
    **dict.fromkeys(("whole solution", "very long comment"), 1.0),
    **dict.fromkeys(("long comment", "mistake", "number"), 0.5),
    **dict.fromkeys(("comment", "name"), 0.25),
}
_COMMENT_KINDS = {15: "very long comment", 9: "long comment", 5: "comment"}  # by words
MIN_SOLUTION_LINES = 25
MIN_PUBLISHED_LINES = 15  # the tests' own solutions have up to 8 of ours
MIN_MISTAKE_LINES = 4
MAX_RING = 4  # a trait that more have is evidence only if they are a small part of the class
_USUAL_WORDS = """
    accumulator arr array assignments averages avg best buckets candidate changed chosen closest
    cnt coefficient columns converged correlation counter counts ctr current deltas denominator
    differences diffs dimensions distances dists done dst element enumerate float generator groups
    idx indexes indices inf infinity items iterations length linalg lst matrix maximum means minimum
    nearest next numerator numpy nums output pairs picked position previous remaining results rng
    rows running sample scores selected shortest shuffled size smallest sorted sqrt squared squares
    stable summation sums temporary tmp totals updated vals vector winner zeros argmin isinstance
"""
_TEXT = re.compile(r'#(.*)|"""((?s:.*?))"""|"([^"\n]*)"|\'([^\'\n]*)\'')


def flag_copies(students: Sequence[Student], assignment: Assignment) -> None:
    """Flag those whose own code shares enough with a non-partner's, or with our solution."""
    handed_out = [*assignment.package.values(), template("handout.md"), template("readme.txt")]
    reader = _Reader([assignment.package[f"kmeans/{file}"] for file in FILES], handed_out)
    work = {each: each.own for each in students if each.own and each.own.has_work}
    traits = {
        student: reader.traits(own.work.sources) | _odd_mistakes(own)
        for student, own in work.items()
    }
    solution = {file: student_file(file, TASKS) for file in FILES}
    published, lines = reader.traits(solution), set(reader.written(solution))
    matches: dict[Student, dict[str, list[str]]] = {student: {} for student in work}
    for student, own in work.items():
        evidence = _most_lines(lines, reader.written(own.work.sources))
        if evidence := evidence or _evidence(traits[student] & published):
            matches[student][evidence] = ["the published solution"]
    for (one, other), common in _shared_traits(traits).items():
        if not _work_together(one, other) and (evidence := _evidence(common)):
            matches[one].setdefault(evidence, []).append(other.login)
            matches[other].setdefault(evidence, []).append(one.login)
    for student, found in matches.items():
        student.copying = _sentences(found)


def _sentences(matches: dict[str, list[str]]) -> list[str]:
    return [f"identical to {', '.join(who)} in {what}" for what, who in matches.items()]


def _work_together(one: Student, other: Student) -> bool:
    return one.own is other.own or (one in other.partners and other in one.partners)


def _most_lines(published: set[str], written: Iterable[str]) -> str:
    same = len(published.intersection(written))
    is_most = same >= max(MIN_PUBLISHED_LINES, len(published) * 2 / 3)
    return f"{same} of its {len(published)} lines" if is_most else ""


def _shared_traits(traits: dict[Student, set[Trait]]) -> dict[tuple[Student, Student], set[Trait]]:
    """For each two students, what they share and few others have."""
    holders: dict[Trait, list[Student]] = {}
    for student, own_traits in traits.items():
        for trait in sorted(own_traits):
            holders.setdefault(trait, []).append(student)
    shared: dict[tuple[Student, Student], set[Trait]] = {}
    for trait, group in holders.items():
        # What half the class has was handed out, and a tenth may hit on one short comment.
        share = 2 if trait[0] in ("whole solution", "very long comment", "long comment") else 10
        if len(group) <= max(MAX_RING, len(traits) / share):
            for pair in combinations(group, 2):
                shared.setdefault(pair, set()).add(trait)
    return shared


def _evidence(common: set[Trait]) -> str:
    """The shared traits in words, if they are enough for a flag."""
    if sum(_WEIGHTS[kind] for kind, _ in common) < 1:
        return ""
    texts: dict[str, list[str]] = {}
    for kind, text in sorted(common):
        texts.setdefault(kind.split()[-1], []).append(text)
    parts = ["every line of the assignment's code"] if texts.pop("solution", None) else []
    for kind, each in texts.items():
        example = max(each, key=len).partition("\n")[0][:60]
        parts.append(f"{plural(len(each), kind)} ({example!r})")
    return " and ".join(parts)


def _odd_mistakes(attempt: Attempt) -> set[Trait]:
    """The code of each TODO that is wrong in a way that the checks have no name for."""
    traits = set()
    for task, finding in attempt.score.findings.items():
        if finding.status == WRONG and not finding.mistake and task in TASKS:
            source = attempt.work.sources.get(TASKS[task].file, "")
            methods = rf"(?s)def (?:{'|'.join(TASKS[task].methods)})\(.*?(?=\bdef |\Z)"
            lines = list(_code_lines("".join(re.findall(methods, source))))
            if len(lines) > MIN_MISTAKE_LINES:
                traits.add(("mistake", "\n".join([task, *lines])))
    return traits


def _words(text: str) -> list[str]:
    """
    >>> _words("minDist_2 = Zork()")
    ['min', 'dist', 'zork']
    """
    return [word.lower() for word in re.findall(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])", text)]


def _code_lines(source: str) -> Iterable[str]:
    lines = ("".join(line.split()) for line in _TEXT.sub("", source).split("\n"))
    return filter(None, lines)


class _Reader:
    """Finds the traits of what a student added to the kit."""

    def __init__(self, blanks: Sequence[str], handed_out: Sequence[str]) -> None:
        self._lines = {line for source in blanks for line in _code_lines(source)}
        words = [word for text in [*handed_out, _USUAL_WORDS] for word in _words(text)]
        self._prose = " ".join(words)
        # Programmers shorten words, and join them.
        self._usual = {word[:length] for word in words for length in range(1, len(word) + 1)}

    def written(self, sources: Mapping[str, str]) -> list[str]:
        return [
            line for line in _code_lines("\n".join(sources.values())) if line not in self._lines
        ]

    def traits(self, sources: Mapping[str, str]) -> set[Trait]:
        traits, written = set(), self.written(sources)
        for source in sources.values():
            # Above the imports stand names, the course's title and honour pledges.
            for match in _TEXT.finditer(re.split(r"(?m)^(?:from|import) ", source, maxsplit=1)[-1]):
                for line in "".join(filter(None, match.groups())).split("\n"):
                    words = _words(line)
                    kind = next((k for n, k in _COMMENT_KINDS.items() if len(words) >= n), "")
                    if kind and " ".join(words) not in self._prose:
                        traits.add((kind, " ".join(words)))
            for name in set(re.findall(r"(?<![\w.])\w+", _TEXT.sub("", source))):
                if not all(map(self._is_usual, _words(name))):
                    traits.add(("name", name))
            numbers = re.findall(r"\b\d[\d.]*", _TEXT.sub("", source))
            traits |= {("number", each) for each in numbers if len(set(each) - {"."}) > 2}
        if len(written) >= MIN_SOLUTION_LINES:
            traits.add(("whole solution", "\n".join(written)))
        return traits

    def _is_usual(self, word: str) -> bool:
        word = word[:40].removesuffix("s")
        cuts = range(len(word))
        return len(word) < 3 or any({word[:n] or "a", word[n:]} <= self._usual for n in cuts)
