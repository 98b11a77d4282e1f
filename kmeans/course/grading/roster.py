"""The class list, as a course system exports it or as an instructor types it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from kmeans.course.checks.identity import login_key
from kmeans.course.grading.sheets import Sheet, read_sheet, spelling, time_in
from kmeans.provided.errors import InputError

CANVAS, MOODLE, BLACKBOARD = "Canvas", "Moodle", "Blackboard"
CLASSROOM_50, GITHUB = CLASSROOMS = "Classroom 50", "GitHub Classroom"

# The `spelling` of the headings that each fact can have, best first. Moodle's are also in German.
_HEADINGS = {
    "login": (
        r"(sis-)?log-?ins?(-id)?|net-?ids?|user-?names?",
        r"e-?mail(-address|-adresse)?",
        r"(roster-)?identifier",
    ),
    "name": (r"student|(full-|student-)?name|vollständiger-name",),
    "first name": (r"first-?name",),
    "last name": (r"last-?name|surname",),
    "group": (r"group(-name)?|gruppe",),
    "time": (r"last-modified-\(submission\)|submission-timestamp|zuletzt-geändert-\(abgabe\)",),
    "status": ("status",),
    "due": ("due-date",),
    "role": ("role",),
    CANVAS: ("id",),
    MOODLE: ("identifier", "id"),
    BLACKBOARD: ("username",),
    CLASSROOM_50: ("username",),
    GITHUB: ("github-username",),
}
# The headings by which each system's export is known.
_SYSTEMS = {
    GITHUB: ("github-username",),
    CLASSROOM_50: ("username", "first-name", "email", "github-id|section"),
    CANVAS: ("student|lastname", "id", "section|sis-.*"),
    MOODLE: ("identifier|id", "grade|bewertung", "full-name|status|maximum-grade|bestwertung"),
    BLACKBOARD: ("last-name", "first-name", "username"),
}
_SECONDS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}


class Timing(NamedTuple):
    """What a roster says of someone's submission."""

    time: datetime | None = None
    seconds_late: float = 0  # as Moodle counts it
    due: datetime | None = None  # if the system gives them a date of their own
    is_draft: bool = False


class Person(NamedTuple):
    login: str
    name: str = ""
    id: str = ""  # what the system's download calls them
    row: int = -1  # in the roster's sheet
    email: str = ""  # the part before the @
    group: str = ""
    timing: Timing = Timing()


class Roster(NamedTuple):
    people: Sequence[Person] = ()
    system: str = ""
    sheet: Sheet = Sheet([], [])

    @property
    def has_groups(self) -> bool:
        return any(person.group for person in self.people)


class Directory:
    """People by exact login and by exact name. Whatever fits two people finds nobody."""

    def __init__(self, people: Sequence[Person]) -> None:
        self._logins = _index(people, lambda person: person.email)
        self._logins |= _index(people, lambda person: person.login.lower())
        self._names = _index(people, lambda person: _name_key(person.name))

    def by_login(self, login: str) -> Person | None:
        return self._logins.get(login.lower()) or self._logins.get(login_key(login))

    def by_name(self, name: str) -> Person | None:
        return self._names.get(_name_key(name))

    def by_label(self, label: str) -> Person | None:
        """The person whom a folder or file is named after."""
        return self.by_login(label) or self.by_name(label)


def _index(people: Sequence[Person], key: Callable[[Person], str]) -> dict[str, Person | None]:
    index: dict[str, Person | None] = {}
    for person in people:
        index[key(person)] = None if key(person) in index else person
    return index | {"": None}


def _name_key(name: str) -> str:
    """A name's words, with the given names first.

    >>> _name_key("One,  Student") == _name_key("student_one") != _name_key("One Student")
    True
    """
    family, _, given = unicodedata.normalize("NFKC", name).casefold().partition(",")
    return " ".join(f"{given} {family}".replace("_", " ").split())


def read_roster(path: str | Path) -> Roster:
    """Read a system's export, any CSV with a column of logins or emails, or a login a line."""
    is_heading = re.compile("|".join([*_HEADINGS["login"], "github-username|section|id"])).fullmatch
    sheet = read_sheet(path, is_heading)
    headings = list(map(spelling, sheet.header))

    def columns(*patterns: str) -> list[int]:
        return [n for each in patterns for n, h in enumerate(headings) if re.fullmatch(each, h)]

    system = next((name for name, marks in _SYSTEMS.items() if all(map(columns, marks))), "")
    places = {fact: columns(*patterns) for fact, patterns in _HEADINGS.items()}
    places["email"] = columns(_HEADINGS["login"][1])
    if not (system or places["login"]):
        if any(any(row[1:]) for row in sheet.rows):
            raise InputError(
                f"{path} has several columns; put the heading 'login' above the logins"
            )
        places["login"] = [0]
    people = _people(sheet, places, system, path)
    if not people:
        raise InputError(f"{path} holds no logins; give one a line, or a 'login' column")
    return Roster(people, system, sheet)


def _people(
    sheet: Sheet, places: dict[str, list[int]], system: str, path: str | Path
) -> list[Person]:
    """Each with a login of their own. `places` has the columns in which each fact may be."""
    people: dict[str, Person] = {}
    addresses: dict[str, str] = {}
    for number, row in enumerate(sheet.rows):
        facts = {fact: next(filter(None, (row[n] for n in at)), "") for fact, at in places.items()}
        if not system and len(facts["login"].split()) > 1:
            raise InputError(
                f"{path}: {facts['login']!r} is not a login; give one a line, or a 'login' column"
            )
        if person := _person(facts, system, number):
            address = facts["login"].lower()
            is_plain_address = not system and "@" in address
            if is_plain_address and addresses.setdefault(person.login, address) != address:
                raise InputError(
                    f"{path}: {addresses[person.login]} and {address} would share the login "
                    f"{person.login}; list a person once, and give two people different logins"
                )
            # Two people can have one name, or one address at two domains.
            if (other := people.get(person.login.lower())) and other.id != person.id:
                person = person._replace(login=f"{person.login}-{person.id}")
            people.setdefault(person.login.lower(), person)
    return list(people.values())


def _person(facts: dict[str, str], system: str, row: int) -> Person | None:
    name = facts["name"] or f"{facts['first name']} {facts['last name']}".strip()
    login, own_id = facts["login"], facts.get(system, "").lower().removesuffix(".0")
    if system == MOODLE:
        login = "" if login == facts[MOODLE] else login
        own_id = re.sub(r"\D", "", own_id)
    if system == CANVAS and (name.lower() in ("student, test", "test student") or not own_id):
        return None
    if system == CLASSROOM_50 and facts["role"].lower() not in ("", "student"):
        return None
    if len(login.split()) > 1:  # GitHub Classroom's identifier may be a name
        name = login
    else:
        login = login_key(login)
    login = login or (own_id if system == GITHUB else name or own_id)
    if not any(map(str.isalnum, login)):
        return None
    email = login_key(facts["email"])
    return Person(login, name, own_id, row, email, facts["group"], _timing(facts))


def _timing(facts: dict[str, str]) -> Timing:
    status = facts["status"]
    lateness = re.search(r"- ((?:\d+ \w+ )+)late", status)
    spans = re.findall(rf"(\d+) ({'|'.join(_SECONDS)})", lateness[1] if lateness else "")
    extension = status.partition("Extension granted until:")[2].split(" - ")[0]
    return Timing(
        time_in(facts["time"]),
        sum(int(count) * _SECONDS[unit] for count, unit in spans),
        time_in(extension or facts["due"]),
        is_draft=status.startswith(("Draft", "Entwurf")),
    )
