"""Whose each upload is: a typed login, the system's id, an exact login, or an exact name."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kmeans.course.grading.downloads import NAMELESS, Upload
from kmeans.course.grading.roster import BLACKBOARD, CANVAS, MOODLE, Directory, Person, Roster
from kmeans.course.grading.senders import ANONYMOUS, Sender


class Owners(NamedTuple):
    people: Sequence[Person]  # a group's members, or one person
    flag: str = ""
    are_known: bool = True  # if not, `people` is a stand-in, named after the upload


def find_owners(
    uploads: Sequence[Upload], roster: Roster, typed: Mapping[str, str]
) -> list[Owners]:
    """For each upload, its owners. `typed` has the logins typed into grades.csv, by upload."""
    signatures = [upload.submission.signature for upload in uploads]
    # Without a roster, the class is those whom the readmes name.
    names = {login: "" for each in signatures for login in each.logins}
    names |= {each.login: each.name for each in signatures if each.login}
    directory = Directory(roster.people or [Person(*pair) for pair in names.items()])

    found: dict[int, Owners] = {}
    for number, upload in enumerate(uploads):
        if login := typed.get(upload.submission.name):
            found[number] = Owners(
                [directory.by_login(login) or Person(login)], "login typed by hand"
            )
        elif owners := _by_account(upload.sender, roster, directory):
            found[number] = owners
        elif person := directory.by_login(upload.sender.label):
            found[number] = Owners([person])

    # A readme may have been copied, so it cannot give code to somebody who has other code.
    writers = {n: _writer(each, directory) for n, each in enumerate(uploads) if n not in found}
    claims = {n: [writer] for n, writer in writers.items() if writer} | {
        n: list(owners.people) for n, owners in found.items()
    }
    for number, writer in writers.items():
        upload = uploads[number]
        rivals = [uploads[n] for n, people in claims.items() if writer in people]
        if writer and not any(_conflict(upload, rival) for rival in rivals):
            is_unconfirmed = roster.people and upload.sender.system
            found[number] = Owners([writer], "known only by the readme" if is_unconfirmed else "")
        else:
            found[number] = _unknown(upload, writer, bool(roster.people))
    return [found[number] for number in range(len(uploads))]


def _by_account(sender: Sender, roster: Roster, directory: Directory) -> Owners | None:
    """Those whom the course system names. Its word is final, even for someone not on the roster."""
    if sender.system == BLACKBOARD:
        person = directory.by_login(sender.id) if roster.people else None
        return Owners([person or Person(sender.id, sender.label)])
    if not sender.system or sender.system != roster.system or sender.label == ANONYMOUS:
        return None
    person = next((each for each in roster.people if each.id == sender.id), None)
    team = [each for each in roster.people if _plain(each.group) == _plain(sender.label) != ""]
    if len({each.group for each in team}) == 1 and (
        sender.system in (MOODLE, CANVAS) or not person
    ):
        return Owners(team)
    if sender.system == MOODLE and roster.has_groups and person:
        # There the number is a group's, unless the folder is named after this member too.
        person = person if _plain(person.name) in _plain(sender.label) else None
    if person or sender.system not in (MOODLE, CANVAS):  # a clone's username may not be linked yet
        return Owners([person]) if person else None
    return Owners([Person(f"{sender.label}_{sender.id}", sender.label)])


def is_canvas_group(sender: Sender, owners: Owners) -> bool:
    """Whether Canvas named one member's files after a group, which the roster does not list."""
    if sender.system != CANVAS or sender.label == ANONYMOUS or len(owners.people) > 1:
        return False
    words = [_plain(word) for word in re.split(r"[\s,]+", owners.people[0].name)]
    return any(words) and not any(word and word in _plain(sender.label) for word in words)


def _writer(upload: Upload, directory: Directory) -> Person | None:
    """The person whom the work is signed by, or else named after. Nobody, if those differ."""
    signature = upload.submission.signature
    named = directory.by_name(upload.sender.label) or directory.by_name(signature.name)
    if not signature.login:
        return named
    person = directory.by_login(signature.login)
    if named and person and named != person:
        return named if named.login in signature.partner_logins else None
    return person or named


def _conflict(upload: Upload, rival: Upload) -> bool:
    """Whether two uploads hold different code, and do not come from one account."""
    one, two = upload.submission, rival.submission
    is_one_account = upload.sender.system and upload.sender.account == rival.sender.account
    return one.has_work and two.has_work and one.sources != two.sources and not is_one_account


def _unknown(upload: Upload, claimed: Person | None, has_roster: bool) -> Owners:
    """A row under the upload's own name. Without a roster no mark can go astray, so it gets one."""
    work, sender = upload.submission, upload.sender
    flag = f"signed by {work.signature.login}" if work.signature.login else "no login given"
    if claimed:
        flag = f"claims to be {claimed.login}'s, as does other work"
    stand_in = Person(work.name, sender.label if sender.system else work.signature.name)
    if has_roster or sender.label == NAMELESS:
        return Owners([stand_in], f"owner unknown ({flag}): type their login over this one", False)
    return Owners([stand_in], flag)


def _plain(name: str) -> str:
    """A name as it can appear in a file's: its letters and digits, in their order."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))
