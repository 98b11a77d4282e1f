"""Whose work this is: the names and logins in a readme, or at the top of a source file."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

_FIELD = re.compile(
    r"[\s#*/\"'>-]*(?P<whose>(?:your |my |student |full |partner[^\s:]*\s?)*)\s*\d?\s*"
    r"(?P<what>name|author|log-?in|net ?id|user ?name)(?:s|\(s\))?\s*\d?\s*(?:\([^)]*\))?\**\s*[:=]"
    r"(?P<value>.*)",
    re.IGNORECASE,
)
_BETWEEN = re.compile(r"[,;&/]|\band\b")
_NOBODY = re.compile(r"(n/?a|none|no|nobody|null|no partner|solo|(i )?worked alone)?\W*", re.I)
TOP_LINES = 40


class Signature(NamedTuple):
    names: list[str]
    logins: list[str]  # the writer's own comes first


def login_key(text: str) -> str:
    """One spelling of a login, which may be given in capitals or as an email address."""
    return text.strip(" \t<>[]()*_.'\"").partition("@")[0].lower() or text.strip().lower()


def signature_in(text: str) -> Signature:
    """
    >>> signature_in("Name: Student One\\nLogin: Student1@example.edu\\nPartner's login: n/a")
    Signature(names=['Student One'], logins=['student1'])
    """
    lines = [line[:300] for line in text.split("\n", TOP_LINES)[:TOP_LINES]]
    names: list[str] = []
    logins: list[str] = []
    fields = [_FIELD.fullmatch(" ".join(line.split())) for line in lines]
    answers = []
    for field, below in zip(fields, [*lines[1:], ""]):
        if field:
            is_answer = ":" not in below and len(below.split()) <= 3 and '"""' not in below
            answers.append((field, field["value"].strip() or below.strip("# ") * is_answer))
    for field, answer in sorted(answers, key=lambda pair: "partner" in pair[0]["whose"].lower()):
        answer = re.sub(r"\(.*?\)", "", answer).strip(" _*\"'") or answer.strip("()_")
        parts = [] if _NOBODY.fullmatch(answer) else _BETWEEN.split(answer)
        parts = [part.strip() for part in parts if not _NOBODY.fullmatch(part.strip())]
        if field["what"].lower() in ("name", "author"):
            names += parts
        else:
            logins += [login_key(word)[:64] for part in parts for word in part.split()]
    return Signature(list(dict.fromkeys(names)), list(dict.fromkeys(logins)))


def unsigned_files(sources: Mapping[str, str], logins: Sequence[str]) -> list[str]:
    """The files whose opening comments lack a name, or any of these logins, in whatever layout."""
    unsigned = []
    for file, source in sources.items():
        top = re.split(r"(?m)^(?:from|import|class|def) ", source, maxsplit=1)[0]
        words = set(map(login_key, re.findall(r"[\w.@-]+", top)))
        has_logins = words.issuperset(logins) if logins else bool(signature_in(top).logins)
        lacks_names = re.search(r"(?m)^# Names:\s*$", top) and not signature_in(top).names
        if lacks_names or not has_logins:
            unsigned.append(file)
    return unsigned
