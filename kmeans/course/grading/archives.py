"""List the files of a folder or zip, however it is nested, and unpack those that matter.

A zip's names never become paths on disk: a file that is wanted goes into `staging` under its
digest, so that what every student has is stored once.
"""

from __future__ import annotations

import hashlib
import io
import os
import re
import shutil
import stat
import tempfile
import zipfile
import zlib
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from kmeans.provided.errors import InputError
from kmeans.provided.text import decode

MAX_BYTES = {".py": 1 << 20, ".zip": 8 << 30}
MAX_OTHER_BYTES = 32 << 20
# A zip may unpack to this, a quarter of it for each zip that it is in, or MAX_RATIO times its size.
MAX_UNPACKED_BYTES = 1 << 30
MAX_RATIO = 20
MIN_FILE_BYTES = 4096  # what any file counts for, which limits their number
MAX_ZIP_DEPTH = 4
MAX_PATH_PARTS = 50
TEXT_SUFFIXES = (".txt", ".md", ".rst", ".tex", ".html", ".htm")
DOCUMENT_SUFFIXES = (".pdf", ".docx", ".doc", ".rtf", ".odt", ".pages", ".ipynb", ".png")
_WANTED = (".py", ".jpg", ".jpeg", ".pcl", ".zip", ".json", *TEXT_SUFFIXES, *DOCUMENT_SUFFIXES)
_OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".tgz", ".tar.gz")
_CLUTTER = re.compile(
    r"(?i)\..*|~\$.*|__MACOSX|__pycache__|site-packages|node_modules|thumbs\.db|desktop\.ini"
)
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError)


class File(NamedTuple):
    origin: PurePosixPath  # in the download, with zips as folders
    path: Path | None = None  # on disk, if its contents are wanted and could be had
    fault: str = ""  # why they could not


Files = dict[PurePosixPath, File]


def text_of(path: Path | None) -> str:
    """Never unpacked as gzip, whose size nothing has limited. A binary file has no text."""
    with suppress(InputError):
        return decode(path.read_bytes(), path.name) if path else ""
    return ""


def without_archive_suffix(name: str) -> str:
    """What a folder or an archive is called in the results."""
    name = re.sub(r"(?i)\.(zip|rar|7z|tar|tgz|tar\.gz)$", "", name)
    return "".join(letter if letter.isprintable() else "?" for letter in name)


def zipped(files: Mapping[str, bytes], executable: Collection[str] = ()) -> bytes:
    """A zip that is the same whenever it is made."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name.encode(errors="replace").decode())
            member.create_system = 3  # Unix, or the permissions are not read
            member.external_attr = (0o100755 if name in executable else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def unpack(source: Path, staging: Path, skipped: Collection[Path] = ()) -> Files:
    """Every file but clutter. An empty folder or an unread archive holds one made-up entry."""
    unpacker, size = _Unpacker(staging), source.stat().st_size
    if not source.is_dir():
        unpacker.add_zip(source, PurePosixPath(), source.name, size)

    def is_listed(path: Path) -> bool:
        is_environment = os.path.exists(path / "pyvenv.cfg")
        return not (_CLUTTER.fullmatch(path.name) or is_environment or path.resolve() in skipped)

    for folder, folders, names in os.walk(source):
        within = PurePosixPath(Path(folder).relative_to(source).as_posix())
        listed = {name for name in folders + names if is_listed(Path(folder, name))}
        folders[:] = sorted(n for n in listed & {*folders} if not Path(folder, n).is_symlink())
        for name in sorted(listed - {*folders}):
            unpacker.add_file(Path(folder, name), within / name)
        if within.parts and not listed:
            unpacker.leave_out(within / "(empty)")
    return unpacker.files


class _Unpacker:
    def __init__(self, staging: Path) -> None:
        self.files: Files = {}
        self._staging = staging
        self._room: list[int] = []  # the bytes left to each zip that is open, outermost first

    def leave_out(self, where: PurePosixPath, fault: str = "") -> None:
        self.files[where] = File(where, None, fault)

    def add_file(self, path: Path, where: PurePosixPath) -> None:
        status = path.lstat()
        if not stat.S_ISREG(status.st_mode) or not os.access(path, os.R_OK):
            self.leave_out(where, f"{where.name} is a link or cannot be read, and was left out")
        elif not self._is_wanted(where, status.st_size):
            pass
        elif where.suffix.lower() == ".zip":
            self.add_zip(path, where, where.name, status.st_size)
        else:
            self.files[where] = File(where, path)

    def add_zip(self, file: Path | IO[bytes], where: PurePosixPath, name: str, size: int) -> None:
        count, room = len(self.files), MAX_UNPACKED_BYTES >> 2 * len(self._room)
        self._room.append(max(room, MAX_RATIO * size))
        try:
            with zipfile.ZipFile(file) as archive:
                for member in sorted(archive.infolist(), key=lambda member: member.file_size):
                    self._add_member(archive, member, where)
        except _ZIP_ERRORS:
            fault = f"{name} is damaged, locked or not a zip, and could not be read"
            self.leave_out(where / "(unread)", fault)
        self._room.pop()
        if len(self.files) == count:
            self.leave_out(where / "(empty)")

    def _is_wanted(self, where: PurePosixPath, size: int) -> bool:
        name = where.name
        if name.lower().endswith(_OTHER_ARCHIVES):
            self.leave_out(where / "(unread)", f"{name} is not a zip, and was not opened")
        elif not (name.lower().endswith(_WANTED) or re.search(r"(?i)read.?me", name)):
            self.leave_out(where)
        elif size > min([MAX_BYTES.get(where.suffix.lower(), MAX_OTHER_BYTES), *self._room]):
            self.leave_out(where, f"{name} is too large ({size / 1e6:,.0f} MB), and was left out")
        elif where.suffix.lower() == ".zip" and len(self._room) >= MAX_ZIP_DEPTH:
            self.leave_out(where, f"zips inside {MAX_ZIP_DEPTH} others were not opened")
        else:
            return True
        return False

    def _add_member(
        self, archive: zipfile.ZipFile, member: zipfile.ZipInfo, within: PurePosixPath
    ) -> None:
        inner = PurePosixPath(member.filename.replace("\\", "/").lstrip("/"))
        if ".." in inner.parts or len(inner.parts) > MAX_PATH_PARTS:
            fault = "the zip has paths that lead outside it (../) or too deep, left out"
            self.leave_out(within / "(outside)", fault)
        elif member.filename.endswith(("/", "\\")) or any(map(_CLUTTER.fullmatch, inner.parts)):
            pass
        # Only these two methods unpack a little at a time, and so no more than a member declares.
        elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            self.leave_out(within / inner, "the zip has an unusual compression; make a plain zip")
        elif self._is_wanted(within / inner, size := max(member.file_size, MIN_FILE_BYTES)):
            self._room = [room - size for room in self._room]
            self._unpack(archive, member, within / inner)

    def _unpack(
        self, archive: zipfile.ZipFile, member: zipfile.ZipInfo, where: PurePosixPath
    ) -> None:
        is_small = member.file_size <= MAX_OTHER_BYTES
        with archive.open(member) as source:
            if where.suffix.lower() == ".zip":
                with io.BytesIO() if is_small else tempfile.TemporaryFile() as copy:
                    shutil.copyfileobj(source, copy)
                    return self.add_zip(copy, where, where.name, member.file_size)
            content = source.read(member.file_size)
        if not (path := self._staging / hashlib.sha256(content).hexdigest()).exists():
            path.write_bytes(content)
        self.files[where] = File(where, path)
