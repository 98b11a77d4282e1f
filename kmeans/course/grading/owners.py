"""Whose each upload is: a typed login, the system's id, an exact login, or an exact name."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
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
    directory = Directory(roster.people or _signers(uploads))
    known = [_known_owners(upload, typed, roster, directory) for upload in uploads]
    writers = [_writer(upload, directory) for upload in uploads]
    claims: dict[Person | None, list[Upload]] = defaultdict(list)
    for upload, owners, writer in zip(uploads, known, writers):
        for person in owners.people if owners else [writer]:
            claims[person].append(upload)
    return [
        owners or _by_readme(upload, writer, claims[writer], roster)
        for upload, owners, writer in zip(uploads, known, writers)
    ]


def _signers(uploads: Sequence[Upload]) -> list[Person]:
    """Without a roster, the class is those whom the readmes name."""
    signatures = [upload.submission.signature for upload in uploads]
    names = {login: "" for each in signatures for login in each.logins}
    names |= {each.login: each.name for each in signatures if each.login}
    return [Person(login, name) for login, name in names.items()]


def _known_owners(
    upload: Upload, typed: Mapping[str, str], roster: Roster, directory: Directory
) -> Owners | None:
    """By what the student did not write: a typed login, the account, or the folder's name."""
    if login := typed.get(upload.submission.name):
        return Owners([directory.by_login(login) or Person(login)], "login typed by hand")
    if owners := _by_account(upload.sender, roster, directory):
        return owners
    person = directory.by_login(upload.sender.label)
    return Owners([person]) if person else None


def _by_readme(
    upload: Upload, writer: Person | None, rivals: Sequence[Upload], roster: Roster
) -> Owners:
    """A readme may have been copied, so it cannot give code to somebody who has other code."""
    if writer is None or any(_conflict(upload, rival) for rival in rivals):
        return _unknown(upload, writer, bool(roster.people))
    is_unconfirmed = roster.people and upload.sender.system
    return Owners([writer], "known only by the readme" if is_unconfirmed else "")


def _by_account(sender: Sender, roster: Roster, directory: Directory) -> Owners | None:
    """Those whom the course system names. Its word is final, even for someone not on the roster."""
    if sender.system == BLACKBOARD:
        person = directory.by_login(sender.id) if roster.people else None
        return Owners([person or Person(sender.id, sender.label)])
    if not sender.system or sender.system != roster.system or sender.label == ANONYMOUS:
        return None
    return _on_the_roster(sender, roster)


def _team(label: str, roster: Roster) -> list[Person]:
    """The members of the one group that has this name."""
    team = [each for each in roster.people if each.group and _plain(each.group) == _plain(label)]
    return team if len({each.group for each in team}) == 1 else []


def _on_the_roster(sender: Sender, roster: Roster) -> Owners | None:
    person = next((each for each in roster.people if each.id == sender.id), None)
    team = _team(sender.label, roster)
    if team and (sender.system in (MOODLE, CANVAS) or not person):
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
    return one.has_work and two.has_work and not (one.has_the_code_of(two) or is_one_account)


def _unknown(upload: Upload, claimed: Person | None, has_roster: bool) -> Owners:
    """A row under the upload's own name. It gets a mark only if no roster is there to fill."""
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
