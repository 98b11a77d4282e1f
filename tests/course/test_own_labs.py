"""A lab that an instructor has written."""

import json
import re
import subprocess
import sys
import zipfile

import jupytext
import nbformat
import pytest

from kmeans import InputError
from kmeans.course import load_assignment, load_rubric, score_submission, write_kit
from kmeans.course.kit.checking import check_kit
from kmeans.course.kit.lab_reading import read_labs
from kmeans.course.kit.progress import report
from tests.conftest import ROOT
from tests.course.lab_work import done

MANUAL = (ROOT / "docs" / "own-labs.md").read_text()
OWN_LAB, JUDGED = re.findall(r"(?s)```py\w*\n(.*?)```", MANUAL)
SOLVED = "return max(gene.euclidean_distance(centroid) for gene in cluster.genes)"
RADIUS = "return max(gene.euclidean_distance(cluster.centroid()) for gene in cluster)"


def test_the_manuals_own_lab_is_set_checked_and_graded(small_kit, cli, tmp_path):
    (tmp_path / "spread.py").write_text(OWN_LAB)
    assert len(OWN_LAB.splitlines()) <= 42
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
        # What works with our package, and not in a kit
        (
            '3, "euclidean"',
            '3, "euclidean", "plus-plus"',
            "fails in the kit.*plus-plus.*for cluster in",
        ),
        ("print(len(cluster)", "print(KMeans('data/toy.pcl').labels", "fails in the kit.*labels"),
        ("import Cluster,", "import find_clusters, Cluster,", "fails in the kit.*find_clusters"),
        ("from kmeans import", "import kmeans.analysis\nfrom kmeans import", "only Gene, Cluster"),
        ("from kmeans import", "import scipy\nfrom kmeans import", "imports scipy, which students"),
        ("return max", "return __import__('os').getpid() + max", "fails its own check"),
        # What would leave a solution or an answer in the kit
        ("# %%\nfor", f"# %%\n# centroid = cluster.centroid()\n# {SOLVED}\nfor", "would be left"),
        ("# %%\nfor", "# %%\ndef radius(c):\n    return 0\nfor", "also defined"),
        ("# %%\nfor", '# %% tags=["todo"]\nfor', "no function"),
        ('"model-answer"', '"answer"', "tagged `answer`"),
        (
            "# Its radius",
            "# Yes, if its genes lie close together. Look for: size told apart from spread.\n# Its",
            "a model answer would",
        ),
        (' tags=["question"]', ' tags=["model-answer"]', "must follow its question"),
        # Wrong versions
        ("return min", "return max", "would get full marks"),
        ("return min", "return least", "never runs: NameError"),
        ("radius_nearest_gene", "nearest_gene", "name each wrong version"),
        ("radius_nearest_gene", "radius", "defined twice"),
        (
            '"""This is the distance to the nearest gene. The radius reaches the farthest."""',
            "",
            "needs a docstring",
        ),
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


@pytest.mark.parametrize(
    ("file", "form"),
    [
        ("spread.ipynb", "ipynb"),
        *(("spread.py", f"py:{form}") for form in ("percent", "light", "hydrogen")),
        *(("spread.md", form) for form in ("md", "md:myst")),
        ("spread.Rmd", "Rmd"),
        ("SPREAD.IPYNB", "ipynb"),
    ],
)
def test_every_form_of_a_notebook_gives_the_same_lab(tmp_path, file, form):
    notebook = jupytext.reads(OWN_LAB, "py:percent")
    notebook.metadata = {
        "kernelspec": {"name": "python3", "language": "python", "display_name": "P"}
    }
    notebook.cells[1].source += "\n%matplotlib inline\n!ls\n%time x = 7 % 2"
    notebook.cells[1].source += "\nfiles = !ls\nlen?\nif x:\n    !pip install numpy"
    notebook.cells[2].source = f"%%time\n{notebook.cells[2].source}\n    # or: np.max(distances)"
    notebook.cells[2].outputs = [nbformat.v4.new_output("stream", text="a saved output")]
    text = jupytext.writes(notebook, form).replace("\n", "\r\n")
    (tmp_path / file).write_bytes(text.encode("utf-8-sig"))
    (lab,) = read_labs([tmp_path / file])
    script = lab.kit_files()["lab_spread.py"]
    assert "# %matplotlib inline\n# !ls\nx = 7 % 2" in script
    assert re.search(r"# files = !ls\n# len\?\nif x:\n    pass  # !pip install", script)
    assert re.search(r"(?s)# %%time\ndef radius.*raise NotStarted", script)
    assert not re.search(
        "max|min\\(|saved output|close together", "".join(lab.kit_files().values())
    )
    assert lab.questions[0].model_answer.startswith("Yes, if")
    assert [each.name for each in lab.wrong_versions["radius"]] == ["radius_nearest_gene"]


@pytest.mark.parametrize(("file", "text"), [("a.ipynb", "{"), ("a.ipynb", "[]"), ("a.docx", "PK")])
def test_what_is_no_notebook_is_refused(tmp_path, file, text):
    (tmp_path / file).write_text(text)
    with pytest.raises(InputError, match="cannot read"):
        read_labs([tmp_path / file])


def test_the_manuals_wrong_version_is_named_in_the_kit(small_kit, tmp_path):
    work = done(
        own_kit(small_kit, tmp_path, OWN_LAB),
        tmp_path / "work",
        {"radius": RADIUS.replace("max", "min")},
    )
    assert re.search(
        r"(?s)wrong \(nearest gene\).*The radius reaches", report(work, check_kit(work))
    )


WITH_A_JUDGE = f"# %%\nimport random\nfrom kmeans import Gene\n\n{JUDGED}"


def test_the_manuals_judge_accepts_another_way_of_drawing(small_kit, tmp_path):
    kit = own_kit(small_kit, tmp_path, WITH_A_JUDGE)
    for folder, seed, passes in [("a", "seed + 1", True), ("b", "", False), ("c", "0", False)]:
        code = f"return genes[int(random.Random({seed}).random() * len(genes))]"
        assert check_kit(done(kit, tmp_path / folder, {"any-gene": code})).all_passed == passes


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("    return None", "    return True", "must return a sentence"),
        ("< 140", "< LIMIT", "(?s)only its own cell.*LIMIT"),
        ("not 60 < firsts < 140", "False", "always_the_first would get full marks"),
        ('["judge"]', '["inputs"]', "a cell of its own"),
        ('# %% tags=["wrong"]', "# %%", "must show that it can refuse"),
        ("any_gene_judge", "judge", "name each judge"),
        (
            "    return None",
            "    random.Random(seed).choice(genes)",
            "left in the kit, in any_gene_judge",
        ),
    ],
)
def test_a_faulty_judge_is_refused(small_kit, tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        own_kit(small_kit, tmp_path, WITH_A_JUDGE.replace(old, new))


def test_a_random_todo_without_a_judge_gets_a_warning(small_kit, tmp_path):
    (tmp_path / "draw.py").write_text(WITH_A_JUDGE.partition('# %% tags=["judge"]')[0])
    (warning,) = write_kit(
        tmp_path / "kit", load_assignment(small_kit), labs=[tmp_path / "draw.py"]
    )
    assert warning.endswith("write any_gene_judge")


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
