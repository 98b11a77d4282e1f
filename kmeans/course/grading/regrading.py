"""Join a run's attempts with earlier runs', so that it changes only the rows it was given."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from kmeans.course.checks.identity import Signature
from kmeans.course.grading.archives import text_of
from kmeans.course.grading.attempts import Attempt, History
from kmeans.course.grading.downloads import Upload, with_earlier_files
from kmeans.course.grading.feedback import feedback_file
from kmeans.course.grading.gradebook import Gradebook, SavedRow
from kmeans.course.grading.owners import Owners, find_owners
from kmeans.course.grading.roster import Directory, Person, Roster, Timing
from kmeans.course.grading.scoring import Score
from kmeans.course.grading.students import SECONDS_PER_DAY
from kmeans.course.grading.submissions import Submission

_PAIRS_WORK = "this is your pair's work"  # as the feedback of every release has it


def kept_attempts(
    history: History, new: Sequence[Attempt], book: Gradebook, roster: Roster, feedback: Path
) -> list[Attempt]:
    """Put the `new` attempts into the history, and return the earlier ones that stay in it."""
    saved, typed_logins = list(book.saved_rows()), book.typed_logins(roster)
    if not roster.people:
        new = [_with_earlier_owners(each, history.attempts, typed_logins) for each in new]
    new = [_with_earlier_facts(each, _earlier_code(each.logins, history)) for each in new]
    kept = _still_standing(history.attempts, new, saved, roster, typed_logins)
    unremembered = [row for row in saved if not _is_remembered(row, history)]
    kept += _from_rows_alone(unremembered, [*kept, *new], feedback)
    history.attempts = [*kept, *new]
    return kept


def continued(
    uploads: Sequence[Upload], history: History, book: Gradebook, roster: Roster
) -> list[Upload]:
    """The uploads as they are to be scored: one that has only some files gets the others back."""
    typed = book.typed_logins(roster)
    uploads = [_apart_from_namesake(upload, typed, history) for upload in uploads]
    completed = []
    for upload, owners in zip(uploads, find_owners(uploads, roster, typed)):
        work = upload.submission
        logins = {person.login.lower() for person in owners.people}
        if work.has_work and (earlier := _earlier_code(logins, history)):
            if not work.has_readme:
                work = work._replace(signature=earlier.work.signature)
            work = with_earlier_files(work, earlier.work)
        completed.append(upload._replace(submission=work))
    return completed


def _apart_from_namesake(upload: Upload, typed: Mapping[str, str], history: History) -> Upload:
    """A login that was typed for one kmeans.zip says nothing of another, signed by someone else."""
    work, login = upload.submission, upload.submission.signature.login
    signers = {
        each.work.signature.login for each in history.attempts if each.work.name == work.name
    }
    is_another = login and signers and login not in signers | {typed.get(work.name, login)}
    if is_another and not upload.sender.system:
        return upload._replace(submission=work._replace(name=f"{work.name} ({login})"))
    return upload


def _earlier_code(logins: set[str], history: History) -> Attempt | None:
    """The latest remembered attempt of these students that has code."""
    theirs = [
        each
        for each in history.attempts
        if each.logins & logins and (each.work.sources or each.work.labs)
    ]
    return max(theirs, key=lambda each: (each.has_work, each.order), default=None)


def _with_earlier_facts(attempt: Attempt, earlier: Attempt | None) -> Attempt:
    """Work that is graded again outside its download keeps what only the course system knew."""
    if earlier is None or not attempt.has_work:
        return attempt
    if earlier.sender.system and not (attempt.sender.system or attempt.sender.time):
        attempt = attempt._replace(
            sender=earlier.sender, order=earlier.order, feedback_name=earlier.feedback_name
        )
        if len(earlier.owners.people) > 1:
            attempt = attempt._replace(owners=earlier.owners)
    if attempt.timing == Timing() and attempt.owners.people[0].row < 0:  # no roster tells it
        attempt = attempt._replace(timing=earlier.timing)
    if not attempt.work.has_readme:
        attempt = attempt._replace(
            documents=attempt.documents or earlier.documents,
            heatmaps=attempt.heatmaps or earlier.heatmaps,
        )
    return attempt


def _is_remembered(row: SavedRow, history: History) -> bool:
    """Whether the row came from attempts that `history` has in full, or from none."""
    login = row.person.login
    stand_ins = (each for each in history.attempts if not each.score.findings)
    return login in history.totals and not any(login.lower() in each.logins for each in stand_ins)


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
    if new.sender.system and new.order and old.order and new.order != old.order:
        return False  # another attempt, and the rubric says which counts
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
    if attempt.work.name not in typed_logins:
        for old in (each for each in earlier if each.sender.system):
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
        is_shared = not row.submissions or _PAIRS_WORK in text
        if login.lower() in coders or (is_shared and login.lower() in partners):
            continue
        is_given = login.lower() in present or not names.isdisjoint(row.submissions)
        has_new_owner = is_given and login.lower() not in present
        if has_new_owner or not (has_points or (row.submissions and not is_given)):
            continue
        yield _attempt_of(row, is_given, text)


def _attempt_of(row: SavedRow, is_name_taken: bool, feedback: str) -> Attempt:
    name = row.submissions[0] if row.submissions and not is_name_taken else row.person.login
    has_points = any(row.points.values())
    is_unread = row.total == "" and not has_points
    notes = [_PAIRS_WORK] if _PAIRS_WORK in feedback else []
    work = Submission(name, Signature(), {}, notes, has_points, is_unread)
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
