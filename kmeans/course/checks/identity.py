"""Whose work this is: the names and logins in a readme, or at the top of a source file."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

TOP_LINES = 40
_FIELD = re.compile(
    r"[\s#*/\"'>-]*(?P<whose>(?:your |my |student |full |partner[^\s:]*\s?)*)\s*\d?\s*"
    r"(?P<what>name|author|log-?in|net ?id|user ?name)(?P<plural>s|\(s\))?"
    r"\s*\d?\s*(?:\([^)]*\))?\**\s*[:=](?P<value>.*)",
    re.IGNORECASE,
)
# What people write for no partner. Each is still a login if the class has it.
NO_PARTNER = {"na", "no", "none", "nobody", "nil", "null", "solo", "alone", "me", "myself", "tbd"}


class Signature(NamedTuple):
    name: str = ""  # the writer's own
    login: str = ""
    partner_names: Sequence[str] = ()
    partner_logins: Sequence[str] = ()

    @property
    def logins(self) -> list[str]:
        """The writer's first."""
        partners = [login for login in self.partner_logins if login not in NO_PARTNER]
        return [self.login, *partners] if self.login else partners


def login_key(text: str) -> str:
    """One spelling of a login, which may be given in capitals or as an email address."""
    return text.strip(" \t<>[]()*_.'\"@\\}").partition("@")[0].lower() or text.strip().lower()


def is_signature_line(line: str) -> bool:
    return bool(_FIELD.fullmatch(" ".join(line[:300].split())))


def signature_in(text: str) -> Signature:
    """
    >>> signature_in("Name: Student One\\nLogin: Student1@example.edu\\nPartner's login: n/a")
    Signature(name='Student One', login='student1', partner_names=[], partner_logins=[])
    """
    lines = [" ".join(line[:300].split()) for line in text.split("\n", TOP_LINES)[:TOP_LINES]]
    # The writer's own fields, and then the partners'. An own field may go on to name partners.
    names: tuple[list[str], list[str]] = [], []
    logins: tuple[list[str], list[str]] = [], []
    for line, below in zip(lines, [*lines[1:], ""]):
        if field := _FIELD.fullmatch(line):
            answers, is_partners = (
                _answers(field["value"], below),
                "partner" in field["whose"].lower(),
            )
            if field["what"].lower() in ("name", "author"):
                names[is_partners].extend(answers)
            else:  # several words are a remark, unless several logins were asked for
                words = " ".join(answers).split() if field["plural"] else answers
                logins[is_partners].extend(login_key(w)[:64] for w in words if " " not in w)
    (name, other_names), (login, other_logins) = _own_and_others(*names), _own_and_others(*logins)
    return Signature(name, login, other_names, other_logins)


def _answers(value: str, below: str) -> list[str]:
    """What follows a field's colon, or else a few words on the next line."""
    if not value.strip() and ":" not in below and len(below.split()) <= 3 and '"""' not in below:
        value = "" if below.startswith(("import ", "from ")) else below.strip("# ")
    value = re.sub(r"\(.*?\)", "", value).strip(" _*\"'") or value.strip("()_ ")
    parts = re.split(r"[,;&/]|\band\b", re.sub(r"(?i)\bn/a\b", "", value))
    return [part.strip() for part in parts if any(map(str.isalnum, part))]


def _own_and_others(own: list[str], partners: list[str]) -> tuple[str, list[str]]:
    first = own[0] if own else ""
    return first, [each for each in dict.fromkeys(own + partners) if each != first]


def unsigned_files(sources: Mapping[str, str], logins: Sequence[str]) -> list[str]:
    """The files whose opening comments lack a name, or any of these logins, in whatever layout."""
    unsigned = []
    for file, source in sources.items():
        top = re.split(r"(?m)^(?:from|import|class|def) ", source, maxsplit=1)[0]
        words = set(map(login_key, re.findall(r"[\w.@-]+", top)))
        has_logins = words.issuperset(logins) if logins else bool(signature_in(top).logins)
        lacks_names = re.search(r"(?m)^# Names:\s*$", top) and not signature_in(top).name
        if lacks_names or not has_logins:
            unsigned.append(file)
    return unsigned
