"""Join a run's attempts with earlier runs', so that it changes only the rows it was given."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from kmeans.course.checks.identity import Signature
from kmeans.course.grading.archives import text_of
from kmeans.course.grading.attempts import Attempt, History
from kmeans.course.grading.feedback import feedback_file
from kmeans.course.grading.gradebook import Gradebook, SavedRow
from kmeans.course.grading.owners import Owners
from kmeans.course.grading.roster import Directory, Person, Roster, Timing
from kmeans.course.grading.scoring import Score
from kmeans.course.grading.students import SECONDS_PER_DAY
from kmeans.course.grading.submissions import Submission


def kept_attempts(
    history: History, new: Sequence[Attempt], book: Gradebook, roster: Roster, feedback: Path
) -> list[Attempt]:
    """Put the `new` attempts into the history, and return the earlier ones that stay in it."""
    saved, typed_logins = list(book.saved_rows()), book.typed_logins(roster)
    if not roster.people:
        new = [_with_earlier_owners(each, history.attempts, typed_logins) for each in new]
    kept = _still_standing(history.attempts, new, saved, roster, typed_logins)
    kept += _from_rows_alone(saved, [*kept, *new], feedback)
    history.attempts = [*kept, *new]
    return kept


def _still_standing(
    earlier: Sequence[Attempt],
    new: Sequence[Attempt],
    saved: Sequence[SavedRow],
    roster: Roster,
    typed_logins: Mapping[str, str],
) -> list[Attempt]:
    """The earlier attempts that no new one replaces, and whose rows were not deleted."""
    directory = Directory(roster.people)
    has_row = {row.person.login.lower() for row in saved}
    standing = []
    for attempt in (each for each in earlier if each.score.findings):
        if login := typed_logins.get(attempt.work.name):
            owners = Owners([directory.by_login(login) or Person(login)], "login typed by hand")
            attempt = attempt._replace(owners=owners)
        elif has_row.isdisjoint(attempt.logins):
            continue
        if not any(_replaces(each, attempt) for each in new):
            standing.append(attempt)
    return standing


def _replaces(new: Attempt, old: Attempt) -> bool:
    """A student's new code replaces their old. A readme that comes alone replaces only a readme."""
    is_theirs = not new.logins.isdisjoint(old.logins)
    is_whole = new.has_work or new.work.is_unread or not old.has_work
    if new.work.name == old.work.name and not is_theirs:  # its owner has become known, or changed
        return is_whole and (old.work.sources == new.work.sources or not old.work.signature.login)
    return is_theirs and is_whole


def _with_earlier_owners(
    attempt: Attempt, earlier: Sequence[Attempt], typed_logins: Mapping[str, str]
) -> Attempt:
    """For a run without the roster: an account stays whose it was."""
    sender = attempt.sender
    if sender.system and attempt.work.name not in typed_logins:
        for old in earlier:
            if old.sender.account == sender.account:
                return attempt._replace(owners=old.owners) if old.owners.are_known else attempt
    return attempt


def _from_rows_alone(
    saved: Sequence[SavedRow], attempts: Sequence[Attempt], feedback: Path
) -> Iterator[Attempt]:
    """An attempt for each row whose work was neither given nor remembered by its release."""
    names, present, coders, partners = set(), set(), set(), set()
    for attempt in attempts:
        names.add(attempt.work.name)
        present.update(attempt.logins)
        if attempt.has_work:
            coders.update(attempt.logins)
            partners.update(attempt.work.signature.logins)
    for row in saved:
        login, has_points = row.person.login, any(row.points.values())
        text = _text_if_any(feedback / feedback_file(login))
        is_shared = not row.submissions or "your pair's work" in text
        if login.lower() in coders or (is_shared and login.lower() in partners):
            continue
        is_given = login.lower() in present or not names.isdisjoint(row.submissions)
        if (is_given and not (is_shared and has_points)) or not (row.submissions or has_points):
            continue
        yield _attempt_of(row, is_given, text)


def _attempt_of(row: SavedRow, is_name_taken: bool, feedback: str) -> Attempt:
    name = row.submissions[0] if row.submissions and not is_name_taken else row.person.login
    has_points = any(row.points.values())
    is_unread = row.total == "" and not has_points
    work = Submission(name, Signature(), {}, [], has_points, is_unread)
    return Attempt(
        Score(work, {}, "", {}, row.points, has_points),
        Owners([row.person]),
        timing=Timing(seconds_late=row.days_late * SECONDS_PER_DAY),
        earlier_feedback=_explanations(feedback),
    )


def _text_if_any(path: Path) -> str:
    return text_of(path) if path.is_file() else ""


def _explanations(feedback: str) -> str:
    """What follows the score in a feedback file, but for the instructor's comments."""
    below = feedback.partition("\nScore: ")[2].partition("\n")[2]
    return re.sub(r"\A\nComments\n(?:(?: {4}.*)?\n)*", "", below).strip("\n")
