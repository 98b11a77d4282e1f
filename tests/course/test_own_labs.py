"""A lab that an instructor has written."""

import json
import re
import subprocess
import sys
import zipfile

import pytest

from kmeans import InputError
from kmeans.course import load_assignment, load_rubric, score_submission, write_kit
from kmeans.course.kit.checking import check_kit
from tests.conftest import ROOT
from tests.course.lab_work import done

OWN_LAB = re.search(r"(?s)```py\n(.*?)```", (ROOT / "docs" / "labs.md").read_text())[1]
RADIUS = "return max(gene.euclidean_distance(cluster.centroid()) for gene in cluster)"


def test_the_manuals_own_lab_is_set_checked_and_graded(small_kit, cli, tmp_path):
    (tmp_path / "spread.py").write_text(OWN_LAB)
    assert len(OWN_LAB.splitlines()) <= 32
    assert cli("starter", "kit", "--data", small_kit, "--lab", "spread.py").status == 0
    work = done(tmp_path / "kit", tmp_path / "work", {"radius": RADIUS})
    assert check_kit(work).all_passed
    ran = subprocess.run([sys.executable, "lab_spread.py"], cwd=work, capture_output=True)
    assert (ran.returncode, ran.stdout.strip().endswith(b"ready to hand in.")) == (0, True)
    assert "give its solved file" in cli("check", work).err
    assert json.loads(cli("check", work, "--json", "--lab", "spread.py").out)["score"] == 105

    assert cli("gradescope", "--data", "kit", "--lab", "spread.py").status == 0
    zipfile.ZipFile("autograder.zip").extractall(source := tmp_path / "source")
    line = re.search(r"--data .* --lab \S+", (source / "run_autograder").read_text())[0]
    options = line.replace("--user nobody", "").replace("$root", str(tmp_path)).replace('"', "")
    command = [sys.executable, "-m", "kmeans", "check", work, "--gradescope", *options.split()]
    graded = subprocess.run(command, cwd=source / "grader", capture_output=True, check=True)
    assert json.loads(graded.stdout)["score"] == 105


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (' tags=["todo"]', "", "has no TODO"),
        (' tags=["inputs"]', "", "in a cell headed"),
        ("radius_inputs", "inputs", "lacks radius_inputs"),
        ("radius", "centroid", "another TODO"),
        ("radius", "total", "column"),
        ("yield (cluster,)", "yield cluster", "yield a tuple"),
        ("data/toy.pcl", "data/mine.pcl", "beside the lab"),
        ("return max", "return return", "line"),
        ("centroid = cluster.", "radius_inputs\n    centroid = cluster.", "only below it"),
    ],
)
def test_a_faulty_lab_is_refused(small_kit, tmp_path, old, new, message):
    (tmp_path / "mine.py").write_text(OWN_LAB.replace(old, new))
    with pytest.raises(InputError, match=message):
        write_kit(tmp_path / "kit", load_assignment(small_kit), labs=[tmp_path / "mine.py"])
    assert not list(tmp_path.glob("kit/*"))


def own_kit(small_kit, tmp_path, lab):
    (tmp_path / "spread.py").write_text(lab)
    write_kit(tmp_path / "kit", load_assignment(small_kit), labs=[tmp_path / "spread.py"])
    return tmp_path / "kit"


def test_a_solved_function_may_use_a_table_that_a_cell_drew(small_kit, tmp_path):
    drawn = "import matplotlib.pyplot as plt\nSCALE = len(KMeans('data/toy.pcl').genes)\nplt.show()"
    lab = OWN_LAB.replace("return max", "return SCALE * max")
    kit = own_kit(small_kit, tmp_path, lab.replace("Gene, KMeans\n", f"Gene, KMeans\n{drawn}\n"))
    for folder, scale, total in [("a", "SCALE", 105), ("b", "1", 100)]:
        work = done(kit, tmp_path / folder, {"radius": RADIUS.replace("max", f"{scale} * max")})
        score, _ = score_submission(work, kit, load_rubric(None), labs=[tmp_path / "spread.py"])
        assert (score.total, check_kit(work).all_passed) == (total, total == 105)


def test_comments_that_look_like_magics_stay_comments(small_kit, tmp_path):
    comments = "# %%time\n# copy the list\n# why?\ndef radius("
    kit = own_kit(small_kit, tmp_path, OWN_LAB.replace("def radius(", comments))
    assert comments in (kit / "lab_spread.py").read_text()
    assert "return max" not in (kit / "lab_spread.ipynb").read_text()


def test_a_lab_whose_solution_changes_its_arguments_lets_students_do_so(small_kit, tmp_path):
    lab = OWN_LAB.replace("return max(gene", "cluster.add_gene(centroid)\n    return max(gene")
    code = f"found = {RADIUS.removeprefix('return ')}\ncluster.genes.clear()\nreturn found"
    work = done(own_kit(small_kit, tmp_path, lab), tmp_path / "work", {"radius": code})
    assert check_kit(work).all_passed
