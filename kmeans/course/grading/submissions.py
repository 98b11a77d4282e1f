"""Find the code, readme and results among one submission's files."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from kmeans.course.checks.cells import Cell, read_cells
from kmeans.course.checks.identity import Signature, signature_in
from kmeans.course.checks.lab_files import Copies, blank_labs, may_be_a_lab
from kmeans.course.checks.tasks import FILES, TASKS
from kmeans.course.comparison import result_key
from kmeans.course.grading.archives import File, Files, text_of
from kmeans.course.grading.sheets import with_accents
from kmeans.course.kit.assignment import NOTEBOOK
from kmeans.provided.errors import some

OLD_COPY = re.compile(r"(?i)(?<![a-z])(old|backup|bak|copy|draft|original)(?![a-z])")
MAX_HELPERS = 100
MAX_CORRECTED_FILES = 2  # more source files than this in one place are a program of their own
_SOURCE = re.compile(
    r"(?i)(?P<before>.*[ _-])?(?P<stem>gene|cluster|k[_-]?means|main)"
    r"(?:[ _-]*(?:\(\d+\)|\d+|copy))?(?P<after>[ _-].*?)?\.py(\.py|\.txt)?"
)
_CLASS = re.compile(r'"class (Gene|Cluster|KMeans)\b')  # as a line of a notebook's JSON starts
_OUR_SUBPACKAGES = {"engine", "numeric", "formats", "analysis", "course", "cli"}
_LIBRARIES = {*sys.stdlib_module_names, "numpy", "PIL"}


class Submission(NamedTuple):
    name: str
    signature: Signature
    sources: dict[str, str]  # the text of those of the student's four files that are there
    notes: list[str]
    has_work: bool  # whether any code differs from the kit as it was handed out
    is_unread: bool  # whether it has no code that can be graded, but may have some that cannot
    authors: Sequence[str] = ()  # of its copies of the code; more than one leaves the mark in doubt
    helpers: Mapping[str, Path] = {}  # their other modules, by path in a kit
    results: Mapping[str, list[Path]] = {}  # by `result_key`, the nearest to the code first
    files: Mapping[PurePosixPath, File] = {}
    labs: Mapping[str, Copies] = {}  # those that were started, by their scripts in the kit

    @property
    def has_readme(self) -> bool:
        return any(map(is_readme, self.files))

    def has_the_code_of(self, other: Submission) -> bool:
        """Whether the four files and the labs are the same, in whatever folder they came."""

        def labs(work: Submission) -> dict[str, list[list[Cell]]]:
            return {script: list(copies.values()) for script, copies in work.labs.items()}

        return self.sources == other.sources and labs(self) == labs(other)

    def without_files(self) -> Submission:
        return self._replace(helpers={}, results={}, files={})


def source_name(path: PurePosixPath, file: File) -> str:
    """Which of the four files this is, under whatever name it was saved; or nothing."""
    if not (match := _SOURCE.fullmatch(path.name)) or not file.path or "provided" in path.parts:
        return ""
    name = re.sub(r"k[_-]?means", "k_means", f"{match['stem'].lower()}.py")
    if match["before"] or match["after"]:  # or it may be a helper, such as test_gene.py
        opening = f"class {FILES[name]}" if FILES[name] else r"def main\(\s*path"
        return name if re.search(rf"(?m)^{opening}\b", text_of(file.path)) else ""
    return name


def is_readme(path: PurePosixPath) -> bool:
    return bool(re.search(r"(?i)read.?me", path.name))


def without_copy_number(name: str) -> str:
    """A name as it was before Canvas or a browser told it from an earlier file's.

    >>> without_copy_number("human_spearman_5_1-2.jpg"), without_copy_number("gene (1).py")
    ('human_spearman_5_1.jpg', 'gene.py')
    """
    return re.sub(r"(-\d{1,2}| ?\(\d+\))+(?=\.\w+$)", "", name)


def make_submission(name: str, files: Files, package: Mapping[str, str]) -> Submission:
    """`package` has the kit's code as it was handed out, by path in the kit."""
    faults = [file.fault for file in files.values() if file.fault]
    texts = {path: text_of(file.path) for path, file in files.items() if source_name(path, file)}
    chosen = _choose_code(texts, files)
    sources = {name: texts[path] for name, path in chosen.items()}
    folders = [path.parent for path in chosen.values()]
    code = max(folders, key=folders.count, default=PurePosixPath())
    labs, damaged = _labs(files, package)
    faults += damaged
    has_work = _is_started(sources, package) or bool(labs)
    others = _other_versions(texts, files, sources, package)
    notebooks = [] if has_work else _other_notebooks(files, package)
    signatures = [
        _signature(each, files, texts)
        for each in dict.fromkeys([code, *(p.parent for p in others)])
    ]
    notes = [*faults, *_notes(list(chosen.values()), others, notebooks)]
    notes += _changes_to_the_kit(code, files, package)
    return Submission(
        name,
        signatures[0],
        sources,
        list(dict.fromkeys(notes)),
        has_work,
        is_unread=bool(faults or notebooks) and not has_work,
        authors=_separate_authors(signatures),
        helpers=dict(list(_helpers(code, files))[:MAX_HELPERS]),
        results=_results(code, {path.parent for path in others}.difference(folders), files),
        files=files,
        labs=labs,
    )


def _labs(files: Files, package: Mapping[str, str]) -> tuple[dict[str, Copies], list[str]]:
    """The copies of each lab that was started; and a fault for each notebook that is damaged."""
    blanks = blank_labs(package)
    cells, faults = {}, []
    for path in filter(may_be_a_lab, files) if blanks else ():
        try:
            if files[path].path:
                cells[str(path)] = read_cells(path.name, text_of(files[path].path))
        except ValueError:
            faults.append(f"{path.name} is damaged, and could not be read")
    copies = {script: lab.copies_among(cells) for script, lab in blanks.items()}
    return {script: found for script, found in copies.items() if found}, faults


def _other_notebooks(files: Files, package: Mapping[str, str]) -> list[str]:
    """Those that may hold the classes: all but the kit's own, unless that defines one."""
    own = {NOTEBOOK, *(path.replace(".py", ".ipynb") for path in package)}
    return [
        path.name
        for path, file in files.items()
        if path.suffix.lower() == ".ipynb"
        and (without_copy_number(path.name) not in own or _CLASS.search(text_of(file.path)))
    ]


def _other_versions(
    texts: Mapping[PurePosixPath, str],
    files: Files,
    graded: Mapping[str, str],
    package: Mapping[str, str],
) -> list[PurePosixPath]:
    """The source files that hold work, but differ from those that are graded."""
    others = []
    for path, text in texts.items():
        name = source_name(path, files[path])
        if not _is_same_code(text, graded[name]) and _is_started({name: text}, package):
            others.append(path)
    return others


def _project(code: PurePosixPath) -> PurePosixPath:
    """The folder that has the readme and the results, given the one that has the code."""
    return code.parent if code.name == "kmeans" else code


def _distance(path: PurePosixPath, code: PurePosixPath) -> tuple[int, bool, int]:
    """Orders files by how surely they belong with this copy of the code."""
    folders = [_project(code), *_project(code).parents]
    steps_up = next(steps for steps, each in enumerate(folders) if path.is_relative_to(each))
    return steps_up, bool(OLD_COPY.search(str(path.parent))), len(path.parts)


def _signature(code: PurePosixPath, files: Files, texts: Mapping[PurePosixPath, str]) -> Signature:
    """That of the nearest signed readme; where none gives a login, that at the top of the code."""
    readmes = sorted(
        filter(is_readme, files), key=lambda p: (_distance(p, code), p.name != "readme.txt")
    )
    signatures = [signature_in(with_accents(text_of(files[path].path))) for path in readmes]
    readme = next((each for each in signatures if each.login), [*signatures, Signature()][0])
    for header in (signature_in(text) for path, text in texts.items() if path.parent == code):
        own = [login for login in header.logins if login not in readme.partner_logins]
        if own and not readme.login:
            partners = [*own[1:], *readme.partner_logins]
            name = readme.name or (header.name if own[0] == header.login else "")
            return Signature(name, own[0], readme.partner_names, partners)
    return readme


def _separate_authors(signatures: Sequence[Signature]) -> list[str]:
    """The first copy's writer, and those of other copies who are not named in it."""
    first, *others = signatures
    strangers = (each.login for each in others if each.login not in first.logins)
    return list(filter(None, dict.fromkeys([first.login, *strangers])))


def _results(
    code: PurePosixPath, other_copies: set[PurePosixPath], files: Files
) -> dict[str, list[Path]]:
    """The listings and JPGs, but not those that lie with another copy of the code."""
    foreign = [each for each in map(_project, other_copies) if not code.is_relative_to(each)]
    results: dict[str, list[Path]] = {}
    for path in sorted(files, key=lambda path: _distance(path, code)):
        is_expected = path.parts[-3:-1] == ("tests", "expected")
        if (file := files[path].path) and not (
            is_expected or any(map(path.is_relative_to, foreign))
        ):
            results.setdefault(result_key(without_copy_number(path.name)), []).append(file)
    return results


def _unwritten(text: str) -> list[str]:
    return re.findall(r"""(?m)^\s*raise NotStarted\(["']?([\w-]*)""", text)


def _is_same_code(text: str, other: str) -> bool:
    return re.sub(r"#.*", "", text).split() == re.sub(r"#.*", "", other).split()


def _is_started(sources: Mapping[str, str], package: Mapping[str, str]) -> bool:
    return any(not _is_same_code(s, package.get(f"kmeans/{n}", "")) for n, s in sources.items())


def _choose_code(texts: Mapping[PurePosixPath, str], files: Files) -> dict[str, PurePosixPath]:
    """Where each of the four files is. Of several copies, the one with the fewest TODOs left."""
    most_done_first = sorted(texts, key=lambda p: (len(_unwritten(texts[p])), p.name not in FILES))
    folders: dict[PurePosixPath, dict[str, PurePosixPath]] = {}
    for path in most_done_first:
        folders.setdefault(path.parent, {}).setdefault(source_name(path, files[path]), path)

    def rank(folder: PurePosixPath) -> tuple[int, bool, int, bool]:
        own = folders[folder]
        left = {task for path in own.values() for task in _unwritten(texts[path])}
        left |= {task.id for task in TASKS.values() if task.file not in own}
        is_old = bool(OLD_COPY.search(str(folder)))
        return len(left), is_old, len(folder.parts), folder.name != "kmeans"

    chosen = dict(folders[min(folders, key=rank)]) if folders else {}
    for path in most_done_first:
        # A file that was uploaded beside a zip of the others, which lacks it or has done less.
        rival = chosen.setdefault(name := source_name(path, files[path]), path)
        is_further = len(_unwritten(texts[path])) < len(_unwritten(texts[rival]))
        if is_further and len(folders[path.parent]) <= MAX_CORRECTED_FILES:
            chosen[name] = path
    return {name: chosen[name] for name in FILES if name in chosen}


def _notes(
    graded: Sequence[PurePosixPath], others: Sequence[PurePosixPath], notebooks: Sequence[str]
) -> Iterator[str]:
    if others:
        taken, left = some([*map(str, graded)], 4), some([*map(str, others)])
        yield f"there are several copies of the code; graded {taken}, not {left}"
    if notebooks:
        yield (
            f"{some(notebooks)} is a notebook, which is not graded: "
            f"the code must be in the kit's files {', '.join(FILES)}"
        )


def _changes_to_the_kit(code: PurePosixPath, files: Files, package: Mapping[str, str]) -> list[str]:
    theirs = {place: files.get(code.parent / place) for place in package if "provided/" in place}
    changed = [p for p, file in theirs.items() if file and text_of(file.path) != package[p]]
    note = f"these differ from the kit's own files, and are not used: {some(changed)}"
    return [note] if changed else []


def _helpers(code: PurePosixPath, files: Files) -> Iterator[tuple[str, Path]]:
    """Other modules beside or below the code, and the project's; those least deep first."""
    for path in sorted(files, key=lambda path: len(path.parts)):
        if path.suffix != ".py" or not (file := files[path].path) or "provided" in path.parts:
            continue
        for home, place in ((code, "kmeans"), (_project(code), "")):
            if path.is_relative_to(home) and _is_a_helper(path.relative_to(home), bool(place)):
                yield str(place / path.relative_to(home)), file


def _is_a_helper(path: PurePosixPath, is_in_the_package: bool) -> bool:
    """Any name will do for `%run` or `sys.path`, unless it would hide another module."""
    top = path.parts[0].removesuffix(".py")
    if top in ("__init__", "__main__", "kmeans") or path.parts[0] == "tests":
        return False
    if re.search(r"[:\\]", str(path)):  # which on Windows could lead out of the kit
        return False
    if is_in_the_package:
        return path.parts[0] not in _OUR_SUBPACKAGES
    return not (top in _LIBRARIES and path.parts[1:] in ((), ("__init__.py",)))
