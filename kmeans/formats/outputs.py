"""Write a result's files together or not at all, and lose none of the user's own."""

from __future__ import annotations

import errno
import itertools
import os
import signal
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO, NamedTuple

from kmeans.formats.record import Entry, add_to_record, file_hash, read_record
from kmeans.formats.warning import warn
from kmeans.provided.errors import InputError

PathName = str | os.PathLike[str]
STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_ADVICE = {
    errno.ENOSPC: "free some space",
    errno.ENAMETOOLONG: "choose a shorter name",
    errno.EACCES: "close it if another program has it open, or choose another place",
}


class _Change(NamedTuple):
    name: str  # as the user gave it
    draft: str | None  # which holds the new contents; None if the file is only to go


class Outputs:
    """Files are written as drafts, and moved into place when the outermost `with` succeeds.

    A file in the way is replaced only if the folder's record shows that we wrote those very bytes.
    Any other is moved aside, as kept_NAME.

    Args:
        inputs: Files that must not be replaced; "-" is standard input.
        keep_because: If given, an existing file with other contents is an error with this reason.
        record: Whether to add the new files to the record, and remove those of an earlier run.
    """

    def __init__(
        self, inputs: Iterable[PathName | None] = (), keep_because: str = "", record: bool = True
    ) -> None:
        self.record = record
        self.written: list[str] = []
        self.removed: list[str] = []
        self.notes: list[str] = []  # of the files that were moved aside
        self._inputs = [found for path in inputs if path and (found := _input_status(path))]
        self._keep_because = keep_because
        self._results: dict[str, str] = {}  # by the real path with which their files start
        self._changes: dict[str, _Change] = {}  # by real path
        self._replaceable: set[str] = set()
        self._records: dict[str, dict[str, Entry]] = {}  # by folder
        self._new_folders: list[str] = []
        self._depth = 0

    def __enter__(self) -> Outputs:
        self._depth += 1
        return self

    def __exit__(self, failure: object, *details: object) -> None:
        self._depth -= 1
        if self._depth:
            return
        with _uninterrupted():
            try:
                if failure is None:
                    self._commit()
            finally:
                self._clean_up()
        for note in self.notes:
            warn(note)

    def claim(self, stem: PathName, command: str) -> None:
        """Make the files that start with `stem` one result, which replaces the earlier one.

        Args:
            stem: The start of each name, or a folder followed by a separator.
            command: What makes them. Results of other commands may share the stem.
        """
        folder, start = os.path.split(stem)
        real_folder, result = os.path.realpath(folder), f"{command} {start}".strip()
        self._results[os.path.join(real_folder, start)] = result
        if not self.record or self._keep_because:
            return
        for name, entry in read_record(real_folder).items():
            path = os.path.join(folder, name)
            with _explained(path):
                if entry.result == result and self._is_ours(os.path.join(real_folder, name)):
                    self.remove(path)  # unless it is written again

    def check(self, *paths: PathName | None) -> None:
        """Fail now, rather than after long work, if one of these files could not be written."""
        for name in (os.fspath(path) for path in paths if path and path != "-"):
            with _explained(name):
                if self._check_target(name):
                    self._probe(name)

    def allow_replacing(self, path: PathName) -> None:
        """The caller knows that nothing is lost with the file that is there now."""
        self._replaceable.add(os.path.realpath(path))

    def remove(self, path: PathName) -> None:
        """Leave no file under this name, unless it is an input."""
        name = os.fspath(path)
        if os.path.isfile(name) and not self._is_input(name):
            self._changes.setdefault(os.path.realpath(name), _Change(name, None))

    def write(self, path: PathName, content: str | bytes) -> None:
        with self.open(path) as file:
            file.write(content.encode() if isinstance(content, str) else content)

    @contextmanager
    def open(self, path: PathName) -> Iterator[IO[bytes]]:
        name = draft = os.fspath(path)
        with _explained(name):
            if self._check_target(name):
                target = os.path.realpath(name)
                if target in self._changes and self._changes[target].draft:
                    raise InputError(f"two results would be written to {name}; name them apart")
                draft = self._draft_beside(target)
                self._changes[target] = _Change(name, draft)
            with open(draft, "wb") as file:
                yield file
            if self._keep_because and _holds_data(name) and file_hash(name) != file_hash(draft):
                raise InputError(
                    f"{name} holds a different result and is kept: {self._keep_because}"
                )
        self.written.append(name)

    def _check_target(self, name: str) -> bool:
        """Whether the file needs a draft: a device or pipe takes the data as they come."""
        if os.path.isdir(name) or not os.path.basename(name):
            raise InputError(f"cannot write {name}: it is a folder; choose another name")
        if not os.path.isfile(name):
            return not os.path.exists(name)
        if self._is_input(name):
            raise InputError(f"the result {name} would replace the input; choose another name")
        if not is_redirected_to(name):
            # This fails if the file is read-only, or on Windows open in a program such as Excel.
            os.close(os.open(name, os.O_WRONLY))
        return True

    def _is_input(self, name: str) -> bool:
        return any(os.path.samestat(os.stat(name), status) for status in self._inputs)

    def _is_ours(self, target: str) -> bool:
        """Whether the record has this file as it is now, and not as another result's."""
        folder, name = os.path.split(target)
        if folder not in self._records:
            self._records[folder] = read_record(folder)
        entry = self._records[folder].get(name)
        if entry is None or self._result_of(target) not in ("", entry.result):
            return False
        return os.path.isfile(target) and entry.sha256 == file_hash(target)

    def _result_of(self, target: str) -> str:
        stem = max(filter(target.startswith, self._results), key=len, default="")
        return self._results.get(stem, "")

    def _would_be_lost(self, target: str, draft: str | None) -> bool:
        if not _holds_data(target) or target in self._replaceable or self._is_ours(target):
            return False
        return draft is None or file_hash(draft) != file_hash(target)

    def _probe(self, name: str) -> None:
        draft = self._draft_beside(os.path.realpath(name))
        with _uninterrupted():
            open(draft, "wb").close()
            os.remove(draft)
        with suppress(FileNotFoundError):
            os.stat(name)  # fails if the name is too long

    def _draft_beside(self, target: str) -> str:
        self._make_folder(os.path.dirname(target))
        return os.path.join(os.path.dirname(target), f".{os.urandom(8).hex()}.part")

    def _make_folder(self, folder: str) -> None:
        if not os.path.lexists(folder) and folder != os.path.dirname(folder):
            self._make_folder(os.path.dirname(folder))
            self._new_folders.append(folder)
            with suppress(FileExistsError):  # another run was first
                os.mkdir(folder)

    def _commit(self) -> None:
        """Make every change or, if one fails, none."""
        old_files, removed, notes = [], [], []
        with ExitStack() as undo:
            for target, (name, draft) in self._changes.items():
                with _explained(name, "write" if draft else "remove"):
                    if draft:
                        with suppress(OSError):  # a new file has no permissions to inherit
                            os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
                    if self._would_be_lost(target, draft):
                        kept = _name_to_keep(target)
                        _move(target, kept, undo)
                        kept_as = os.path.basename(kept)
                        notes.append(f"{name} may hold your own work, so it is kept as {kept_as}")
                    elif os.path.exists(target):
                        old_files.append(self._draft_beside(target))
                        _move(target, old_files[-1], undo)
                        if not draft:
                            removed.append(name)
                    if draft:
                        _move(draft, target, undo)
            undo.pop_all()
        self.removed, self.notes = removed, notes
        for path in old_files:
            with suppress(OSError):
                os.remove(path)
        if self.record:
            self._record_new_files()

    def _record_new_files(self) -> None:
        entries: dict[str, dict[str, Entry]] = {}
        for target, change in self._changes.items():
            if change.draft:
                folder, name = os.path.split(target)
                entry = Entry(file_hash(target), self._result_of(target))
                entries.setdefault(folder, {})[name] = entry
        for folder, added in entries.items():
            add_to_record(folder, added, self._draft_beside(os.path.join(folder, "")))

    def _clean_up(self) -> None:
        for draft in filter(None, (change.draft for change in self._changes.values())):
            with suppress(OSError):
                os.remove(draft)
        for folder in reversed(self._new_folders):
            with suppress(OSError):  # unless it is empty
                os.rmdir(folder)


def is_redirected_to(path: PathName) -> bool:
    """Whether standard output goes to this file."""
    with suppress(OSError, AttributeError):
        return os.path.samestat(os.stat(path), os.fstat(sys.stdout.fileno()))
    return False


def _move(source: str, destination: str, undo: ExitStack) -> None:
    os.replace(source, destination)
    undo.callback(os.replace, destination, source)


def _name_to_keep(path: str) -> str:
    """The first free one of kept_NAME, kept2_NAME and so on, which end as NAME does."""
    folder, name = os.path.split(path)
    paths = (os.path.join(folder, f"kept{n if n > 1 else ''}_{name}") for n in itertools.count(1))
    return next(path for path in paths if not os.path.lexists(path))


def _input_status(path: PathName) -> os.stat_result | None:
    with suppress(OSError, ValueError):
        return os.fstat(0) if path == "-" else os.stat(path)
    return None


def _holds_data(name: str) -> bool:
    return os.path.isfile(name) and os.path.getsize(name) > 0


@contextmanager
def _explained(name: str, action: str = "write") -> Iterator[None]:
    """Name the user's file in an error, not its draft."""
    try:
        yield
    except OSError as error:
        advice = _ADVICE.get(error.errno or 0, "choose another place")
        raise InputError(f"cannot {action} {name}: {error.strerror or error}; {advice}") from None


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C, `kill` and a closed terminal, so that old and new files never mix."""
    arrived: list[int] = []
    handlers = {}
    with suppress(ValueError):  # only the main thread gets signals, or may handle them
        for number in (signal.SIGINT, *STOP_SIGNALS):
            if signal.getsignal(number) is not None:  # None could not be put back
                handlers[number] = signal.signal(number, lambda number, _: arrived.append(number))
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if arrived:
            signal.raise_signal(arrived[0])
