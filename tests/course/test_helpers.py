"""A student's own modules are graded with the work that uses them."""

import shutil
import textwrap
import zipfile
from pathlib import Path

import pytest

from kmeans.course.grading.archives import unpack
from kmeans.course.grading.submissions import make_submission
from kmeans.course.kit.checking import check_kit
from tests.course.lab_solutions import LAB_LOOPS
from tests.course.lab_work import done
from tests.course.solutions import LOOPS


def on_the_path(folder):
    return f"import sys\nsys.path.append({folder!r})\nfrom mine import add"


@pytest.mark.parametrize(
    ("file", "code"),
    [
        ("my helpers/mine.py", on_the_path("my helpers")),
        ("v1.2-é/mine.py", on_the_path("v1.2-é")),
        ("code/mine.py", on_the_path("code")),
        ("analysis.py", "from analysis import add"),
        ("kmeans/numeric.py", "from kmeans.numeric import add"),
        ("my-helpers.py", "# %%\n%run my-helpers.py"),
    ],
)
def test_a_helper_may_have_any_name(lab_kit, lost, tmp_path, file, code):
    uses_add = "assert add(1, 2) == 3\n"
    labs = LAB_LOOPS | {"z-scores": uses_add + textwrap.dedent(LAB_LOOPS["z-scores"])}
    in_a_class = "%run" not in code
    classes = LOOPS | {"euclidean": uses_add * in_a_class + textwrap.dedent(LOOPS["euclidean"])}
    work = done(lab_kit, tmp_path / "work", labs, classes)
    (work / file).parent.mkdir(exist_ok=True)
    (work / file).write_text("def add(a, b):\n    return a + b\n")
    for user in ["lab_explore.py", *["kmeans/gene.py"] * in_a_class]:
        text = (work / user).read_text()
        (work / user).write_text(text.replace("import math\n", f"import math\n{code}\n", 1))
    assert (lost(work), check_kit(work).all_passed) == ([], True)


def test_a_helper_that_cannot_be_saved_is_left_out(lab_kit, lost, tmp_path):
    work = done(lab_kit, tmp_path / "work", LAB_LOOPS)
    archive = shutil.make_archive(tmp_path / "work", "zip", work)
    with zipfile.ZipFile(archive, "a") as packed:
        for name in ("kmeans/gene.py/x.py", f"{'x' * 300}.py", "C:/x.py"):
            packed.writestr(name, "")
    assert lost(Path(archive)) == []


def test_no_helper_hides_another_module_or_leads_out_of_the_kit(tmp_path):
    kept = ["mine.py", "kmeans/random.py"]
    others = ["random.py", "numpy/__init__.py", "kmeans/engine/lloyd.py", "C:/x.py", "tests/x.py"]
    with zipfile.ZipFile(tmp_path / "work.zip", "w") as packed:
        for name in ["kmeans/gene.py", *kept, *others]:
            packed.writestr(name, "")
    helpers = make_submission("x", unpack(tmp_path / "work.zip", tmp_path), {}).helpers
    assert set(helpers) - {"kmeans/gene.py"} == set(kept)
