"""Tell the submissions in a download apart: by a course system's names, or by folder and zip."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime, timezone
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from kmeans.course.checks.identity import signature_in
from kmeans.course.checks.tasks import FILES
from kmeans.course.grading.archives import File, Files, text_of, without_archive_suffix
from kmeans.course.grading.roster import BLACKBOARD, CANVAS, Directory, Roster
from kmeans.course.grading.senders import Sender, SentFile, sent_files
from kmeans.course.grading.submissions import (
    OLD_COPY,
    Submission,
    is_readme,
    make_submission,
    source_name,
    without_copy_number,
)

NAMELESS = "(loose files)"
_KIT_FOLDERS = ("kmeans", "data", "tests", "results")
_PREFIXED = re.compile(r"(?i)(.+?)[ _-]+(gene|cluster|k[_-]?means|main|read.?me)")


class Upload(NamedTuple):
    submission: Submission
    sender: Sender
    order: float = 0  # greater for a later attempt; 0 if that is not known


class Download:
    """`uploads` are the submissions among `files`, and `unowned` are the files that are in none.

    `package` has the kit's code as it was handed out.
    """

    def __init__(
        self, source: Path, files: Files, roster: Roster, package: Mapping[str, str]
    ) -> None:
        self._source, self._roster, self._package = source, roster, package
        self._directory = Directory(roster.people)
        self.uploads = self._split("", files, is_class=True)
        used = {file.origin for each in self.uploads for file in each.submission.files.values()}
        self.unowned = [str(file.origin) for file in files.values() if file.origin not in used]

    def _split(self, name: str, files: Files, is_class: bool = False) -> list[Upload]:
        """The submissions in a folder, which is one student's unless its parts are several's."""
        entries: dict[str, Files] = {}
        for path, file in sorted(files.items()):
            entries.setdefault(path.parts[0], {})[PurePosixPath(*path.parts[1:])] = file
        if len(entries) == 1 and not self._directory.by_label(name.rpartition("/")[2]):
            # A section may have just one student.
            is_class |= bool(self._directory.by_label(without_archive_suffix(min(entries))))
        parts, loose = self._parts(name, entries, is_class)

        by_writer = self._by_writer(name, loose, [each.sender.label for each in parts])
        programs = [source for each in by_writer for source in each.submission.sources]
        are_mixed = len(set(programs)) < len(programs)
        own = self._upload(name, loose)
        if is_class or self._are_several(own, parts + (by_writer if are_mixed else [])):
            return parts + by_writer
        return [self._upload(name, files)]

    def _parts(
        self, name: str, entries: Mapping[str, Files], is_class: bool
    ) -> tuple[list[Upload], Files]:
        """The uploads in a folder's subfolders and zips, and the files that lie in it itself."""
        sent = sent_files(entries, self._roster)
        is_kit = any(str(path) in FILES for path in entries.get("kmeans", ()))
        # A zip and the only folder inside it are one.
        is_wrapper = len(entries) == 1 and name and not is_class
        parts, loose = list(self._sent_uploads(sent, entries)), Files()
        for entry, inner in entries.items():
            if entry in sent:
                continue
            if PurePosixPath() in inner or (is_kit and entry in _KIT_FOLDERS):
                loose |= {entry / path: file for path, file in inner.items()}
            else:
                inner_name = name if is_wrapper else f"{name}/{without_archive_suffix(entry)}"
                parts += self._split(inner_name.lstrip("/"), inner)
        return parts, loose

    def _upload(self, name: str, files: Files) -> Upload:
        sender = Sender(name.rpartition("/")[2], time=self._commit_time(files))
        return Upload(make_submission(name, files, self._package), sender)

    def _are_several(self, own: Upload, parts: Sequence[Upload]) -> bool:
        """Whether a folder's parts are different people's, and not copies or pieces of one work.

        `own` has the files that lie in the folder itself.
        """
        if any(part.sender.system for part in parts):
            return True
        if self._directory.by_label(own.sender.label):
            return False
        working = [part for part in [own, *parts] if part.submission.has_work]
        if len(self._authors(working, [own, *parts])) > 1:
            return True
        current = [part for part in working if not OLD_COPY.search(part.sender.label)]
        programs = {tuple(part.submission.sources.values()) for part in current}
        has_unsigned = not all(map(self._login_of, current))
        return len(programs) > 1 and has_unsigned and not (own in working or self._login_of(own))

    def _authors(self, working: Sequence[Upload], everyone: Sequence[Upload]) -> set[str]:
        """The logins of those with code, and of any others whom the code does not name."""
        partners = {login for each in working for login in each.submission.signature.logins[1:]}
        others = set(map(self._login_of, everyone)) - partners
        return {*map(self._login_of, working), *others} - {""}

    def _login_of(self, upload: Upload) -> str:
        person = self._directory.by_label(upload.sender.label)
        return person.login.lower() if person else upload.submission.signature.login

    def _by_writer(self, name: str, loose: Files, folders: Sequence[str]) -> list[Upload]:
        """Files that lie among several people's work, by the login that each is signed or named."""
        groups: dict[str, Files] = {}
        for path, file in loose.items():
            is_code = bool(source_name(path, file))
            writer = (
                path.stem if path.stem in folders or self._directory.by_label(path.stem) else ""
            )
            if is_code or is_readme(path):
                prefix = _PREFIXED.match(path.name)
                writer = signature_in(text_of(file.path)).login or (prefix[1] if prefix else "")
            if writer or is_code:
                groups.setdefault(writer or NAMELESS, {})[path] = file
        return [self._upload(f"{name}/{key}".lstrip("/"), files) for key, files in groups.items()]

    def _sent_uploads(
        self, sent: Mapping[str, SentFile], entries: Mapping[str, Files]
    ) -> Iterator[Upload]:
        """An upload for each attempt, the earliest first."""
        attempts: dict[Sender, Files] = {}
        numbers: dict[Sender, int] = {}
        for entry, (sender, name, number) in sorted(sent.items(), key=lambda item: -item[1].number):
            files = attempts.setdefault(sender, {})
            numbers.setdefault(sender, number)
            name = without_copy_number(name) if sender.system == CANVAS else name
            for path, file in entries[entry].items():
                if not (place := name / path).parts:  # text typed into the system, or a receipt
                    is_receipt = sender.system == BLACKBOARD
                    files[PurePosixPath(entry)] = File(file.origin) if is_receipt else file
                elif files.setdefault(place, file) is not file:
                    fault = f"{name} was uploaded again, and the later one is used"
                    files[entry / path] = File(file.origin, None, fault)

        earlier: dict[str, Submission] = {}
        for sender in sorted(attempts, key=lambda each: (each.is_late, str(each.time))):
            work = make_submission(_attempt_name(sender), attempts[sender], self._package)
            if work.has_work:
                work = earlier[sender.id] = with_earlier_files(work, earlier.get(sender.id))
            time = sender.time or self._commit_time(attempts[sender])
            order = time.timestamp() if time else numbers[sender]
            yield Upload(work, sender._replace(time=time), order)

    def _commit_time(self, files: Files) -> datetime | None:
        """When the last commit was made, if these files are a clone."""
        for path, file in list(files.items())[:1]:
            git = self._source.joinpath(*file.origin.parts[: -len(path.parts)], ".git")
            # Unlike `git log`, this runs no program that the clone's own settings name.
            command = ["git", "--git-dir", str(git), "cat-file", "commit", "HEAD"]
            with suppress(OSError, ValueError, OverflowError, subprocess.TimeoutExpired):
                if git.is_dir() and git.parent != self._source:
                    offline = {**os.environ, "GIT_ALLOW_PROTOCOL": "none"}
                    commit = subprocess.run(command, env=offline, capture_output=True, timeout=30)
                    if stamp := re.search(rb"(?m)^committer .* (\d+) [+-]\d{4}$", commit.stdout):
                        return datetime.fromtimestamp(int(stamp[1]), timezone.utc)
        return None


def _attempt_name(sender: Sender) -> str:
    if sender.system == BLACKBOARD:
        return without_archive_suffix(f"{sender.id} {sender.time}")
    account = "" if sender.label == sender.id else f"_{sender.id}"
    return without_archive_suffix(f"{sender.label}{'_LATE' if sender.is_late else ''}{account}")


def with_earlier_files(later: Submission, earlier: Submission | None) -> Submission:
    """An attempt that replaces only some of the source files keeps the others."""
    if not earlier or {*earlier.sources, *earlier.labs} <= {*later.sources, *later.labs}:
        return later
    return later._replace(
        signature=later.signature if later.signature.logins else earlier.signature,
        sources=earlier.sources | later.sources,
        labs={**earlier.labs, **later.labs},
        helpers={**earlier.helpers, **later.helpers},
        results={**earlier.results, **later.results},
        files={**earlier.files, **later.files},
        notes=[*later.notes, "the files that this attempt lacks are taken from the one before"],
    )
