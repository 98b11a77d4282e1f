"""What a class is set: the kit's code and tables, and the runs that students hand in."""

from __future__ import annotations

import importlib.util
import json
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kmeans.course.checks.tasks import FILES, TASKS, Json
from kmeans.course.kit.credits import credits_for
from kmeans.course.kit.lab_reading import read_labs
from kmeans.course.kit.labs import SHIPPED, Lab, data_files
from kmeans.course.kit.sources import kit_package
from kmeans.engine.dataset import Dataset, load_dataset
from kmeans.formats.samples import data_path
from kmeans.provided.arguments import COURSE_METRICS
from kmeans.provided.errors import InputError
from kmeans.provided.rows import read_rows
from kmeans.provided.text import read_bytes, read_text

RUNS_FILE, NOTEBOOK = "runs.json", "assignment.ipynb"
USUAL_PACKAGES = ("scipy", "pandas", "matplotlib")  # allowed where no kit says otherwise
PACKAGE_NAME = re.compile(r"[a-z0-9][a-z0-9_-]*")
_IMPORT_NAMES = {"scikit-learn": "sklearn", "scikit-image": "skimage", "biopython": "Bio"}
_TABLE_SUFFIXES = (".pcl", ".txt", ".tsv", ".csv", ".gct", ".cdt", ".xlsx", ".gz")
LABS_EDITION = 2  # 3.0.0 had the first, and did not record it
_SAFE_NAME = re.compile(r"\w[\w.-]*")


class HandInRun(NamedTuple):
    file: str  # in the kit's data/
    k: int
    metric: str
    name: str

    @property
    def stem(self) -> str:
        return f"{self.name}_{self.metric}_{self.k}"

    @property
    def command(self) -> str:
        return f"python -m kmeans data/{self.file} {self.k} {self.metric} {self.name}"


class Assignment(NamedTuple):
    runs: list[HandInRun]
    files: dict[str, bytes]  # the tables, their credits and the labs' data, as in the kit's data/
    tables: dict[str, Dataset]
    notes: list[str]  # what had to be changed for the kit
    package: dict[str, str]  # the kit's code as handed out, by its path there
    given: tuple[str, ...] = ()  # the TODOs that are left solved
    packages: tuple[str, ...] | None = None  # allowed besides NumPy and Pillow, if declared
    lab_names: tuple[str, ...] = ()
    labs: tuple[Lab, ...] = ()  # those labs solved, which no kit holds: see `with_solved_labs`
    labs_edition: int = LABS_EDITION

    @property
    def has_only_labs(self) -> bool:
        """Whether the classes were an earlier assignment, so that nothing of them is asked for."""
        return not self.runs

    @property
    def allowed_packages(self) -> tuple[str, ...]:
        return USUAL_PACKAGES if self.packages is None else self.packages

    @property
    def allowed_imports(self) -> list[str]:
        """The names under which `allowed_packages` are imported."""
        return [_IMPORT_NAMES.get(name, name.replace("-", "_")) for name in self.allowed_packages]

    def is_sample(self, name: str) -> bool:
        """Whether this file of the kit is our own of that name, to the byte."""
        path, content = Path(data_path(name)), self.files.get(name)
        if content is None or not path.is_file():
            return False
        return path.read_bytes() == content or _kit_bytes(path) == content

    def missing_packages(self) -> dict[str, str]:
        """The allowed packages that are not installed here, each with its import name."""
        packages = zip(self.allowed_packages, self.allowed_imports)
        return {name: module for name, module in packages if not importlib.util.find_spec(module)}

    def kit_files(self) -> dict[str, bytes]:
        """The kit's code and data/, by path: all that `load_assignment` needs to read it back."""
        recorded = {"format": 1, "k": {run.file: run.k for run in self.runs}}
        recorded |= {"given": self.given, "packages": self.packages}
        if self.lab_names:
            recorded |= {"labs": self.lab_names, "labs_edition": self.labs_edition}
        samples = set(filter(self.is_sample, self.files))
        is_all_ours = "CREDITS.txt" not in self.files and samples.issuperset(self.tables)
        credits = "CREDITS.txt" if is_all_ours else "CREDITS_labs.txt"
        files = self.files | credits_for(samples, credits)
        files |= {RUNS_FILE: json.dumps(recorded, indent=2).encode() + b"\n"}
        code = {path: text.encode() for path, text in self.package.items()}
        return code | {f"data/{name}": content for name, content in files.items()}


def load_assignment(folder: str | Path | None, run: Mapping[str, int] | None = None) -> Assignment:
    """Read what a class is set.

    Args:
        folder: A kit of any release, a folder of tables, or None for our samples.
        run: Tables in that folder, each with its K. By default the kit's, or the course's.
    """
    home = Path(data_path("") if folder is None else folder)
    if not home.is_dir():
        raise InputError(f"{home} is not a folder; give the kit, or the folder that has the tables")
    if (home / "data" / RUNS_FILE).is_file():
        home /= "data"
    recorded = _recorded(home / RUNS_FILE)
    ks = run or (recorded["k"] if recorded else _usual_ks(home))
    given, packages = tuple(recorded.get("given", ())), recorded.get("packages")
    labs = tuple(recorded.get("labs", ()))
    package = (recorded and _package_beside(home)) or kit_package(given, has_labs=bool(labs))
    assignment = Assignment([], {}, {}, [], package, given, lab_names=labs)
    if labs:
        assignment = assignment._replace(labs_edition=recorded.get("labs_edition", 1))
    if packages is not None:
        assignment = assignment._replace(packages=tuple(packages))
    names = [re.split(r"[\W_]+", _kit_name(file))[0] for file in ks]
    for (file, k), name in zip(ks.items(), names):
        data, kit_name = load_dataset(home / file), _kit_name(file)
        if kit_name in assignment.files:
            raise InputError(f"two tables in {home} would both be {kit_name}; rename one")
        data.check_k(k)
        assignment.tables[kit_name] = data
        assignment.files[kit_name] = _for_the_kit(home / file, data, assignment.notes)
        name = name if names.count(name) == 1 else kit_name.removesuffix(".pcl")
        assignment.runs.extend(HandInRun(kit_name, k, metric, name) for metric in COURSE_METRICS)
    if (home / "CREDITS.txt").is_file() and home.resolve() != Path(data_path("")).resolve():
        assignment.files["CREDITS.txt"] = read_bytes(home / "CREDITS.txt")
    scripts = "\n".join(text for path, text in package.items() if path.startswith("lab_"))
    for name in data_files(scripts):
        if name not in assignment.files and (home / name).is_file():
            assignment.files[name] = (home / name).read_bytes()
    return assignment


def with_solved_labs(assignment: Assignment, files: Collection[str | Path] = ()) -> Assignment:
    """Ready to grade. `files` are the solved labs of the kit that are not ours."""
    own = {lab.name: lab for lab in read_labs(files)}
    if strangers := [name for name in own if name not in assignment.lab_names]:
        raise InputError(f"the kit has no lab {strangers[0]}; give the kit that has it as `data`")
    if lacking := [name for name in assignment.lab_names if name not in (*own, *SHIPPED)]:
        raise InputError(f"the kit has the lab {lacking[0]}; give its solved file as `labs`")
    labs = read_labs(own[name].path if name in own else name for name in assignment.lab_names)
    if assignment.labs_edition == 1:
        labs = [lab.as_in_3_0_0() if lab.is_ours else lab for lab in labs]
    return with_labs_added(assignment, labs)


def with_labs_added(assignment: Assignment, labs: Collection[Lab]) -> Assignment:
    """With these solved labs, and with their blanks and their data where the kit lacks them."""
    for lab in labs:
        blanks = {} if lab.script in assignment.package else lab.kit_files()
        lacking = [name for name in lab.data_files if name not in assignment.files]
        files = assignment.files | {name: _kit_bytes(_lab_file(lab, name)) for name in lacking}
        assignment = assignment._replace(package=assignment.package | blanks, files=files)
    return assignment._replace(labs=tuple(labs), lab_names=tuple(lab.name for lab in labs))


def _kit_bytes(path: Path) -> bytes:
    is_table = path.suffix == ".pcl"
    return _for_the_kit(path, load_dataset(path), []) if is_table else path.read_bytes()


def _lab_file(lab: Lab, name: str) -> Path:
    """A file of data/ that a lab names and the kit lacks: from beside the lab, or our own."""
    for path in (lab.path.parent / "data" / name, lab.path.parent / name, Path(data_path(name))):
        if path.is_file():
            return path
    raise InputError(f"{lab.path} uses data/{name}; put that file beside the lab")


def _package_beside(data: Path) -> dict[str, str]:
    """The code of the kit whose data/ this is, if it has any."""
    root = data.resolve().parent
    paths = [root / "kmeans" / file for file in ("__init__.py", "__main__.py", *FILES)]
    provided = sorted(root.glob("kmeans/provided/**/*.py"))
    if not provided:
        return {}
    paths += sorted([*root.glob("lab_*.py"), *root.glob("lab_*.ipynb")])
    return {path.relative_to(root).as_posix(): read_text(path) for path in paths + provided}


def _kit_name(file: str) -> str:
    stem = Path(Path(file).name.removesuffix(".gz")).stem
    return (re.sub(r"[^A-Za-z0-9]+", "_", stem).strip("_") or "table") + ".pcl"


def _recorded(path: Path) -> Json:
    if not path.is_file():
        return {}
    with suppress(ValueError, KeyError, TypeError, AttributeError, RecursionError):
        recorded: Json = json.loads(read_text(path))
        if (
            recorded["format"] == 1
            and (recorded["k"] or recorded["labs"])
            and recorded.get("labs_edition", 1) <= LABS_EDITION
            and all(map(_SAFE_NAME.fullmatch, recorded["k"]))
            and all(map(PACKAGE_NAME.fullmatch, recorded.get("packages") or ()))
            and all(map(PACKAGE_NAME.fullmatch, recorded.get("labs", ())))
            and set(recorded.get("given", ())) <= set(TASKS)
        ):
            return recorded | {"k": {file: int(k) for file, k in recorded["k"].items()}}
    raise InputError(f"{path} is damaged, or from a later release; use the kit as it was written")


def _usual_ks(home: Path) -> dict[str, int]:
    """The course's two tables, in any format; or else every PCL file."""
    files = sorted(path for path in home.iterdir() if path.is_file() and path.name[0] != ".")
    tables = [path.name for path in files if path.suffix.lower() in _TABLE_SUFFIXES]
    usual = [name for name in tables if _kit_name(name) in ("human_cancer.pcl", "yeast_stress.pcl")]
    others = [name for name in tables if ".pcl" in name.lower()]
    chosen = usual if len(usual) == 2 else others or usual
    if not chosen:
        raise InputError(f"{home} holds no .pcl table; name each table and its K with `run`")
    return {name: 7 if "yeast" in name.lower() else 5 for name in chosen}


def _for_the_kit(path: Path, data: Dataset, notes: list[str]) -> bytes:
    """The file itself if the kit's short reader agrees with ours; or else what ours read."""
    with suppress(InputError):
        names, values = zip(*read_rows(path))
        if list(names) == list(data.names) and np.array_equal(values, data.values):
            return read_bytes(path)
    changes = "".join(f"; {note}" for note in data.notes)
    notes.append(f"{path.name} is rewritten in the course's format{changes}")
    rows = zip(data.names, data.values.tolist())
    return "".join("\t".join([name, *map(repr, row)]) + "\n" for name, row in rows).encode()
