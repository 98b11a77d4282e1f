"""Labs and notebooks, from the kit to the marks."""

import csv
import json
import re
import shutil
import subprocess
import sys
import zipfile

import jupytext
import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from scipy.spatial.distance import correlation
from scipy.stats import entropy
from sklearn.metrics import silhouette_samples

from kmeans import Gene, InputError, KMeans, analysis, find_clusters
from kmeans.analysis.validation.agreement import contingency
from kmeans.analysis.validation.resampling import weakest_cluster
from kmeans.course import grade_class, load_assignment, load_rubric, write_kit
from kmeans.course.checks.lab_calls import definitions
from kmeans.course.grading.archives import unpack
from kmeans.course.grading.scoring import Grader
from kmeans.course.grading.submissions import make_submission
from kmeans.course.kit.assignment import with_solved_labs
from kmeans.course.kit.checking import check_kit
from kmeans.course.kit.labs import SHIPPED, read_labs
from kmeans.course.kit.notebooks import Cell, as_script, format_notebook, script_cells
from tests.conftest import ROOT
from tests.course.lab_solutions import LAB_ARRAYS, LAB_LOOPS, SLIPS
from tests.course.solutions import ARRAYS, LOOPS, fill_in, filled
from tests.generated import overlapping

LABS = read_labs(SHIPPED)
OWN_LAB = re.search(r"(?s)```py\n(.*?)```", (ROOT / "docs" / "labs.md").read_text())[1]
ANSWER = "start each line with `#`."


@pytest.fixture(scope="module")
def kit(small_kit, tmp_path_factory):
    folder = tmp_path_factory.mktemp("labs") / "kit"
    write_kit(folder, load_assignment(small_kit), labs=SHIPPED)
    return folder


def done(kit, folder, labs, classes=LOOPS, form=".py", login="student1"):
    fill_in(kit, folder, classes, login)
    for path in folder.glob(f"lab_*{form}"):
        if form == ".py":
            path.write_text(filled(path.read_text(), labs) + "# About an hour.\n")
            continue
        notebook = nbformat.read(path, 4)
        for cell in notebook.cells:
            cell.source = filled(cell.source, labs).replace(ANSWER, f"{ANSWER}\nAbout an hour.")
        nbformat.write(notebook, path)
    return folder


@pytest.fixture(scope="module")
def lost(kit, tmp_path_factory):
    """The TODOs on which a folder loses marks."""
    assignment = with_solved_labs(load_assignment(kit))
    with Grader(assignment, load_rubric(None, seed=1)) as grader:

        def lost_by(folder):
            files = unpack(folder, tmp_path_factory.mktemp("staging"))
            score = grader.score(make_submission("x", files, assignment.package))
            return [
                name for name, most in grader.rubric.points.items() if score.points[name] < most
            ]

        yield lost_by


def test_the_solved_functions_agree_with_the_library_and_others():
    solved = {}
    for lab in LABS:
        solved |= definitions(lab.solved, "lab", [function.name for function in lab.functions])
    values, rng = overlapping(60, 6), np.random.default_rng(0)
    kmeans, result = KMeans.from_array(values), find_clusters(values, 4, init="first")
    genes, clusters = kmeans.genes, kmeans.perform_clustering(4, "euclidean")
    other = find_clusters(values, 3).labels
    limit = np.median(np.ptp(values, axis=1))
    kept = [int(gene.name) for gene in solved["changing_genes"](genes, limit)]
    assert kept == np.flatnonzero(np.ptp(values, axis=1) >= limit).tolist()
    assert solved["best_run"]([kmeans.perform_clustering(2, "euclidean"), clusters]) is clusters

    p, q = rng.dirichlet([1] * 4, (2, 5))
    strength = weakest_cluster(contingency(result.labels, other, (4, 3)))
    pairs = [
        (solved["z_scores"](values[0]), analysis.zscore(values).values[0]),
        (solved["objective"](clusters), result.objective),
        (solved["pearson_distance"](*genes[:2]), correlation(*values[:2])),
        (solved["cocluster_index"](result.labels, other), analysis.cocluster_index(result, other)),
        (
            [solved["silhouette"](g, clusters) for g in genes],
            silhouette_samples(values, result.labels),
        ),
        (solved["prediction_strength"](result.labels, other), strength),
        (solved["frequency_matrix"](["AC", "AG"], 1)[1], np.array([1, 2, 2, 1]) / 6),
        (solved["kl_divergence"](p, q), analysis.kl_divergence(p, q)),
        (solved["kl_divergence"](p, q), entropy(p, q, axis=1).mean()),
        (solved["js_divergence"](p, q), analysis.js_divergence(p, q)),
    ]
    for ours, theirs in pairs:
        assert ours == pytest.approx(theirs, rel=1e-5)
    assert solved["pearson_distance"](Gene("flat", [1] * 6), genes[0]) == 1


@pytest.mark.parametrize("lab", LABS, ids=SHIPPED)
def test_a_kit_has_no_solution_and_jupytext_reads_its_script_as_we_do(kit, lab):
    script, notebook = kit / lab.script, (kit / lab.script).with_suffix(".ipynb")
    lines = [
        line.strip()
        for cell in script_cells(lab.solved)
        if cell.tags
        for line in re.sub(r'(?s)def [^\n]*\n +""".*?"""', "", cell.text).split("\n")
    ]
    assert [line for line in lines if len(line) > 25 and line in script.read_text()] == []
    nbformat.validate(ours := nbformat.read(notebook, 4))
    cells = [each.source for each in ours.cells if each.metadata.get("tags") != ["kit"]]
    assert cells == [each.source for each in jupytext.read(script, fmt="py:percent").cells]
    assert as_script("x.ipynb", notebook.read_text()) == script.read_text()


@pytest.mark.parametrize(("labs", "form"), [(LAB_LOOPS, ".py"), (LAB_ARRAYS, ".ipynb")])
def test_right_work_passes_in_the_kit_and_earns_everything(kit, lost, tmp_path, labs, form):
    work = done(kit, tmp_path / "work", labs, form=form)
    assert check_kit(work).all_passed
    assert lost(work) == []


@pytest.mark.parametrize("todo", SLIPS)
def test_a_slip_loses_only_its_own_todo(kit, lost, tmp_path, todo):
    work = done(kit, tmp_path / "work", LAB_LOOPS | {todo: LAB_LOOPS[todo].replace(*SLIPS[todo])})
    assert lost(work) == [todo]
    assert [t for t, each in check_kit(work).findings.items() if each.status == "wrong"] == [todo]


def test_faults_elsewhere_cost_a_lab_nothing(kit, lost, tmp_path):
    labs = LAB_LOOPS | {"objective": "return (", "kl-divergence": [None]}
    work = done(kit, tmp_path / "work", labs, LOOPS | {"euclidean": "return 1"})
    with open(work / "lab_explore.py", "a") as file:
        file.write("I forgot what a comment is.\n" * 20)
    (work / "lab_robustness.py").rename(work / "my lab (2).py")
    assert lost(work) == ["euclidean", "objective", "kl-divergence"]


def test_drafts_do_not_hide_the_finished_lab(kit, lost, tmp_path):
    work = done(kit, tmp_path / "work", LAB_LOOPS)
    blank = (kit / "lab_explore.py").read_text()
    for number in range(6):
        (work / f"draft{number}.py").write_text(f"{blank}# Draft {number}\n")
    assert lost(work) == []


def test_a_copy_that_differs_only_in_its_indents_is_graded_too(kit, lost, tmp_path):
    work = done(kit, tmp_path / "work", LAB_LOOPS)
    right = (work / "lab_cell_cycle.py").read_text()
    returns_too_soon = right.replace("\n    return total\n", "\n        return total\n")
    (work / "lab_cell_cycle.py").write_text(returns_too_soon)
    assert lost(work) == ["objective"]
    (work / "lab_cell_cycle_fixed.py").write_text(right)
    assert lost(work) == []


def executed(folder, name, first_cell=""):
    notebook = nbformat.read(folder / name, 4)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(first_cell))
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    pictures = [each for each in outputs if "image/png" in each.get("data", ())]
    return "".join(each.get("text", "") for each in outputs), pictures


@pytest.mark.parametrize("lab", LABS, ids=SHIPPED)
def test_each_labs_notebook_runs(kit, tmp_path, lab):
    work = done(kit, tmp_path / "work", LAB_ARRAYS, ARRAYS, ".ipynb")
    text, pictures = executed(work, lab.script.replace(".py", ".ipynb"))
    assert re.findall(r"(\S+) passed its public checks", text) == lab.todo_ids
    assert len(pictures) == lab.solved.count("plt.show()")


COLAB = """
import sys, types
files = types.SimpleNamespace(upload=lambda: {"kit.zip": b""}, download=print)
sys.modules["google.colab"] = types.SimpleNamespace(files=files)
"""


def test_the_assignments_notebook_goes_from_an_upload_to_a_hand_in(kit, lost, tmp_path):
    work = done(kit, tmp_path / "work", LAB_LOOPS)
    (work / "env").mkdir()
    (work / "env" / "pyvenv.cfg").touch()
    colab = tmp_path / "colab"
    shutil.make_archive(colab / "kit", "zip", tmp_path, "work")
    shutil.copy(work / "assignment.ipynb", colab)
    text, pictures = executed(colab, "assignment.ipynb", COLAB)
    assert "Next: answer the questions" in text
    assert len(pictures) > 2
    hand_in = colab / "kit" / "work" / "hand_in.zip"
    assert lost(hand_in) == []
    with zipfile.ZipFile(hand_in) as archive:
        assert "env/pyvenv.cfg" not in archive.namelist()


def test_a_notebook_picks_up_edits(finished, student, tmp_path):
    work = shutil.copytree(finished, tmp_path / "work")
    (work / "edit.py").write_text(
        "from kmeans.provided import jupyter\n"
        "jupyter.classes()\n"
        "print('Gene.edited = 7', file=open('kmeans/gene.py', 'a'), flush=True)\n"
        "print(jupyter.classes()[2]('data/human_cancer.pcl').genes[0].edited)"
    )
    assert student(work, "edit.py").stdout == "7\n"


def test_a_notebook_shows_a_run_under_any_spelling_of_the_metric(finished, student, tmp_path):
    work = shutil.copytree(finished, tmp_path / "work")
    (work / "show.py").write_text(
        "from kmeans.provided import jupyter\n"
        "print(jupyter.run('human_cancer.pcl', 2, 'Euclid', 'human').mode)"
    )
    assert student(work, "show.py").stdout == "RGB\n"


def rows_of(folder):
    with open(folder / "grades.csv", encoding="utf-8-sig", newline="") as file:
        return {row["login"]: row for row in csv.DictReader(file)}


def test_a_class_is_graded_marked_and_regraded(kit, tmp_path):
    work, out = tmp_path / "class", tmp_path / "out"
    done(kit, work / "student1", LAB_LOOPS, form=".ipynb")
    done(kit, work / "student2", LAB_LOOPS | {"objective": [None]}, login="student2")
    shutil.copytree(kit, work / "student3")
    grade_class(work, out)
    rows = rows_of(out)
    assert [row["total"] for row in rows.values()] == ["155", "150", "0"]
    page = (out / "answers.html").read_text()
    assert (page.count("About an hour."), page.count("How long is one cycle")) == (8, 2)
    assert "lab-motifs = 5" in (out / "rubric.ini").read_text()

    rows["student2"]["objective"] = "3"
    with open(out / "grades.csv", "w", newline="") as file:
        writer = csv.DictWriter(file, rows["student1"])
        writer.writeheader()
        writer.writerows(rows.values())
    shutil.rmtree(work / "student2")
    for _ in range(2):
        grade_class(work, out, data=kit)
        assert [row["total"] for row in rows_of(out).values()] == ["155", "153", "0"]


def test_the_manuals_own_lab_is_set_checked_and_graded(small_kit, cli, tmp_path):
    (tmp_path / "spread.py").write_text(OWN_LAB)
    assert len(OWN_LAB.splitlines()) <= 32
    assert cli("starter", "kit", "--data", small_kit, "--lab", "spread.py").status == 0
    code = "return max(gene.euclidean_distance(cluster.centroid()) for gene in cluster)"
    work = done(tmp_path / "kit", tmp_path / "work", {"radius": code})
    assert check_kit(work).all_passed
    ran = subprocess.run([sys.executable, "lab_spread.py"], cwd=work, capture_output=True)
    assert (ran.returncode, len(ran.stdout.splitlines())) == (0, 3)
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
    ],
)
def test_a_faulty_lab_is_refused(small_kit, tmp_path, old, new, message):
    (tmp_path / "mine.py").write_text(OWN_LAB.replace(old, new))
    with pytest.raises(InputError, match=message):
        write_kit(tmp_path / "kit", load_assignment(small_kit), labs=[tmp_path / "mine.py"])
    assert not list(tmp_path.glob("kit/*"))


def test_a_function_gets_its_constants_and_nothing_else_is_run():
    cells = [
        "%matplotlib inline\n!ls\nfrom math import *",
        "np.mean?",
        "INDEX = {}\nfor n, letter in enumerate('ACGT'):\n    INDEX[letter] = n",
        "for n in range(3):\n    raise SystemExit\nvalues = exit()",
        "def root(values):\n    return sqrt(INDEX[values])",
    ]
    script = as_script("a.ipynb", format_notebook(map(Cell, cells)))
    assert definitions(script, "a", ["root"])["root"]("C") == 1
