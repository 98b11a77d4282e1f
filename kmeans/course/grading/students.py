"""From attempts to students: which attempt counts, who shares its mark, and how late it is."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from kmeans.course.checks.identity import NO_PARTNER
from kmeans.course.grading.attempts import Attempt
from kmeans.course.grading.owners import is_canvas_group
from kmeans.course.grading.roster import Directory, Person, Roster
from kmeans.course.grading.rubric import Rubric
from kmeans.provided.errors import plural, some

MISSING = "missing: nothing handed in"
UNLISTED = "not on the roster"
SECONDS_PER_DAY = 86_400


@dataclass(eq=False)
class Student:
    person: Person
    attempts: list[Attempt] = field(default_factory=list)
    own: Attempt | None = None  # the attempt that counts, which for a partner may be only a readme
    graded: Attempt | None = None  # their own, or their partner's
    days_late: int = 0
    doubt: str = ""  # why any mark would be a guess, so that the instructor must give it
    notes: list[str] = field(default_factory=list)  # for the student and the instructor
    flags: list[str] = field(default_factory=list)  # for the instructor alone
    copying: list[str] = field(default_factory=list)  # likewise
    partners: list[Student] = field(default_factory=list, repr=False)

    @property
    def login(self) -> str:
        return self.person.login

    @property
    def has_code(self) -> bool:
        return bool(self.graded and self.graded.has_work)


def find_students(attempts: Sequence[Attempt], roster: Roster, rubric: Rubric) -> list[Student]:
    """Everyone who is on the roster or has an attempt, in the order of their logins."""
    students = {person.login.lower(): Student(person) for person in roster.people}
    for attempt in attempts:
        for person in attempt.owners.people:
            student = students.setdefault(person.login.lower(), Student(person))
            student.attempts.append(attempt)
    for student in students.values():
        if student.attempts:
            _choose_attempt(student, rubric)
        if roster.people and student.person.row < 0 and not student.doubt:
            student.flags.append(UNLISTED)
    _find_partners(students, may_add=not roster.people)
    for student in students.values():
        _share_mark(student, [each for each in students.values() if student in each.partners])
        if student.graded:
            _note_lateness(student, student.graded, rubric)
    _hold_back_zeros(students.values(), attempts)
    return [students[login] for login in sorted(students)]


def _hold_back_zeros(students: Iterable[Student], attempts: Sequence[Attempt]) -> None:
    """While some work has owners who are not known, a student without code may be one of them."""
    unplaced = [
        each.work.name
        for each in attempts
        if (each.has_work or each.work.is_unread)
        and (not each.owners.are_known or is_canvas_group(each.sender, each.owners))
    ]
    for student in students:
        if unplaced and not (student.has_code or student.doubt):
            student.doubt = f"has no code, unless it is in {some(unplaced)}"


def _seconds_late(attempt: Attempt, person: Person, rubric: Rubric) -> float | None:
    """How late `attempt` is for `person`; None if it is late by an unknown time."""
    time = attempt.timing.time or attempt.sender.time
    extension = rubric.extensions.get(person.login.lower())
    if time and (due := extension or rubric.due):
        dates = [due] if extension else [due, person.timing.due or attempt.timing.due or due]
        # A time without a zone is in the course's, which is the due date's or this computer's.
        stamps = [
            each.replace(tzinfo=each.tzinfo or due.tzinfo).timestamp() for each in [time, *dates]
        ]
        return stamps[0] - max(stamps[1:])
    if extension:
        return 0
    return None if attempt.sender.is_late else attempt.timing.seconds_late


def _days_late(attempt: Attempt, person: Person, rubric: Rubric) -> int:
    seconds = _seconds_late(attempt, person, rubric)
    return 1 if seconds is None else max(0, math.ceil(seconds / SECONDS_PER_DAY))


def _choose_attempt(student: Student, rubric: Rubric) -> None:
    def days_late(attempt: Attempt) -> int:
        return _days_late(attempt, student.person, rubric)

    def net_score(attempt: Attempt) -> float:
        return attempt.score.total - rubric.deduction(days_late(attempt))

    pool = [each for each in student.attempts if each.has_work] or student.attempts
    if rubric.attempt == "last on time":
        pool = [each for each in pool if not days_late(each)] or pool
    is_by_time = rubric.attempt != "best" and all(each.order for each in pool)
    own = max(pool, key=lambda each: (each.order if is_by_time else 0, net_score(each)))
    student.own = student.graded = own
    _note_doubts(student, own)
    _flag_other_attempts(student, own, rubric.attempt if is_by_time else "higher score", days_late)


def _note_doubts(student: Student, own: Attempt) -> None:
    if not own.owners.are_known:
        student.doubt = own.owners.flag
    elif own.owners.flag:
        student.flags.append(own.owners.flag)
    if own.timing.is_draft and own.has_work:
        student.doubt = "a draft in Moodle, which was never submitted"
    elif len(own.work.authors) > 1:
        student.doubt = f"holds separate programs, signed by {some(own.work.authors)}"


def _flag_other_attempts(
    student: Student, own: Attempt, rule: str, days_late: Callable[[Attempt], int]
) -> None:
    for other in student.attempts:
        if other.has_work and not other.work.has_the_code_of(own.work):
            late = " and is late" if days_late(other) else ""
            student.flags.append(
                f"also handed in {other.work.name}, which scores {other.score.total}{late}; "
                f"the {rule} counts"
            )
        elif other.has_work and other.work.name != own.work.name and not other.sender.system:
            student.flags.append(f"{other.work.name} has the same code, and is counted as theirs")
        elif other.work.is_unread and other is not own:
            student.flags.append(f"also handed in {other.work.name}: {'; '.join(other.work.notes)}")


def _find_partners(students: dict[str, Student], may_add: bool) -> None:
    """Those whom each student's work names, if it is signed by that student at all."""
    directory = Directory([student.person for student in students.values()])
    # A course system may know people by other logins than those that they sign with.
    signers = {each.own.work.signature.login: each for each in students.values() if each.own}

    def find(login: str = "", name: str = "") -> Student | None:
        person = directory.by_login(login) or directory.by_name(name)
        return students[person.login.lower()] if person else signers.get(login or "?")

    def named_in(attempt: Attempt, student: Student) -> list[Student | None]:
        signature = attempt.work.signature
        named = [find(login) for login in (signature.login, *signature.partner_logins)]
        named += [find(name=name) for name in signature.partner_names]
        if named[0] and student not in named and len(attempt.owners.people) == 1:
            student.flags.append(f"the work is signed by {signature.login}")
            return []
        for login in signature.partner_logins:
            if find(login) or login in NO_PARTNER:
                continue
            if may_add and attempt.has_work:
                named.append(students.setdefault(login, Student(Person(login))))
            else:
                student.notes.append(f"one-sided: names {login}, who is unknown")
        return named

    for student in list(students.values()):
        for attempt in student.attempts:
            if attempt is student.own or not attempt.has_work:
                for other in named_in(attempt, student):
                    if other and other is not student and other not in student.partners:
                        student.partners.append(other)


def _share_mark(student: Student, named_by: Sequence[Student]) -> None:
    """Only the word of whoever handed in the code can give its score to somebody else."""
    own = student.own
    if own and len(own.owners.people) > 1:  # a group, which the course system made
        named_by, student.partners = [], []
    student.notes += _one_sided(student, named_by)
    if len(student.partners) > 1:
        student.flags.append(f"names {len(student.partners)} partners")
    authors = _authors(student, named_by)
    totals = {each.own.score.total for each in authors if each.own}
    if own and own.has_work:
        if totals - {own.score.total}:
            student.flags.append("both partners handed in code, and each has their own score")
    elif authors:
        student.graded, student.doubt = authors[0].own, authors[0].doubt
        if len(authors) > 1:
            student.flags.append(f"is the partner of {' and '.join(a.login for a in authors)}")
        if len(totals) > 1:
            student.doubt = "their scores differ"
    else:
        _note_lack_of_code(student)


def _authors(student: Student, named_by: Sequence[Student]) -> list[Student]:
    """Those who name this student in their code; of several, any whom the student names too."""
    authors = [each for each in named_by if each.own and each.own.has_work]
    return [each for each in authors if each in student.partners] or authors


def _note_lack_of_code(student: Student) -> None:
    if not student.own:
        student.notes.append(MISSING)
        return
    student.notes.append("no TODO is written" if student.own.work.sources else "no code found")
    if any(each.work.is_unread for each in student.attempts):
        student.doubt = student.doubt or "some of the files could not be graded"


def _one_sided(student: Student, named_by: Sequence[Student]) -> Iterator[str]:
    for other in student.partners:
        if other not in named_by:
            lack = "does not name them" if other.own else "handed in nothing"
            yield f"one-sided: names {other.login}, who {lack}"
    for other in named_by:
        if other not in student.partners:
            lack = "whom they do not name" if student.own else "but handed in nothing"
            yield f"one-sided: named by {other.login}, {lack}"


def _note_lateness(student: Student, graded: Attempt, rubric: Rubric) -> None:
    """A pair's work is as late as its code."""
    student.days_late = days = _days_late(graded, student.person, rubric)
    if _seconds_late(graded, student.person, rubric) is None:
        student.flags.append("late, but Canvas does not say by how long: counted as 1 day")
    elif days:
        student.flags.append(f"late: {plural(days, 'day')}")
    elif graded.sender.is_late:
        student.flags.append("late in Canvas, but has an extension: not counted as late")
    elif student.own and _days_late(student.own, student.person, rubric):
        student.flags.append("their readme is late, but the pair's code is not")
