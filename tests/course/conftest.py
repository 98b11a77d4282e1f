import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy
import PIL
import pytest

from kmeans.course.grading.archives import unpack
from kmeans.course.grading.rubric import load_rubric
from kmeans.course.grading.scoring import Grader
from kmeans.course.grading.submissions import make_submission
from kmeans.course.kit.assignment import load_assignment, with_solved_labs
from kmeans.course.kit.labs import SHIPPED
from kmeans.course.kit.starter import write_kit
from tests.conftest import ROOT
from tests.course.solutions import LOOPS, fill_in, make_results, one_submission
from tests.generated import overlapping, write_course_file


@pytest.fixture(scope="session")
def small_kit(tmp_path_factory):
    """A kit whose tables are small enough to cluster at once."""
    home = tmp_path_factory.mktemp("small")
    write_course_file(home / "human_cancer.pcl", overlapping(40, 8, seed=1))
    write_course_file(home / "yeast_stress.pcl", overlapping(50, 9, seed=2))
    assert write_kit(home / "kit", load_assignment(home)) == []
    return home / "kit"


@pytest.fixture(scope="session")
def finished(small_kit, tmp_path_factory):
    """A whole and correct hand-in, by student1."""
    folder = fill_in(small_kit, tmp_path_factory.mktemp("done") / "work", LOOPS, "student1")
    make_results(folder)
    return folder


@pytest.fixture(scope="session")
def lab_kit(small_kit, tmp_path_factory):
    """The small kit, with all our labs."""
    folder = tmp_path_factory.mktemp("labs") / "kit"
    write_kit(folder, load_assignment(small_kit), labs=SHIPPED)
    return folder


@pytest.fixture(scope="session")
def lost(lab_kit, tmp_path_factory):
    """The TODOs on which work in that kit loses marks."""
    assignment = with_solved_labs(load_assignment(lab_kit))
    with Grader(assignment, load_rubric(None, seed=1)) as grader:

        def lost_by(folder):
            files = unpack(folder, tmp_path_factory.mktemp("staging"))
            points = grader.score(make_submission("x", files, assignment.package)).points
            return [name for name, most in grader.rubric.points.items() if points[name] < most]

        yield lost_by


@pytest.fixture(scope="session", params=["1.0.0", "2.0.0", "3.0.0"])
def released_kit(request, tmp_path_factory):
    """What `starter` wrote for two small tables, less its recorded cases and the labs' data."""
    kit = tmp_path_factory.mktemp("released") / "kit"
    shutil.unpack_archive(ROOT / "tests" / "released" / request.param / "kit.tar.xz", kit)
    return kit


@pytest.fixture(scope="session")
def grader(small_kit):
    with Grader(load_assignment(small_kit), load_rubric(None, seed=1)) as grader:
        yield grader


@pytest.fixture
def score(grader, tmp_path):
    return lambda folder: grader.score(one_submission(folder, tmp_path))


@pytest.fixture(scope="session")
def student(tmp_path_factory):
    """Run Python in a kit, with nothing to import but NumPy, Pillow, and what pytest needs."""
    libraries = tmp_path_factory.mktemp("libraries")
    site = Path(numpy.__file__).parent.parent
    patterns = [
        "numpy*",
        "[Pp]illow*",
        "pytest",
        "pytest-*",
        "_pytest",
        "py.py",
        "pluggy*",
        "iniconfig",
    ]
    patterns += ["packaging", "pygments", "exceptiongroup", "tomli", "typing_extensions.py"]
    if os.name == "nt":  # links need privileges there
        libraries = site
    else:
        for path in [Path(PIL.__file__).parent, *(p for each in patterns for p in site.glob(each))]:
            (libraries / path.name).symlink_to(path)

    def run(folder, line):
        return subprocess.run(
            [sys.executable, "-S", *line.split()],
            cwd=folder,
            env={**os.environ, "PYTHONPATH": str(libraries)},
            capture_output=True,
            text=True,
        )

    return run
