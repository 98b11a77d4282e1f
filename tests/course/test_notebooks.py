"""The kit's notebooks in a real kernel: from the upload to the hand-in, with no traceback."""

import re
import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest

from kmeans.course.checks.mistakes import MISTAKES
from kmeans.course.kit.labs import SHIPPED
from tests.course.catalogue import changed
from tests.course.lab_solutions import LAB_ARRAYS, LAB_LOOPS
from tests.course.lab_work import LABS, done, kernel_in, run_all
from tests.course.solutions import ARRAYS, LOOPS, fill_in, make_results

NOTEBOOKS = ["assignment.ipynb", *(lab.script.replace(".py", ".ipynb") for lab in LABS)]
STOPPED = "Stopped, since this needs more of your code. Next: write TODO {}, in {}.\n"
SET_UP = "from kmeans.provided import jupyter\njupyter.set_up()"
COLAB = """
import json, sys, types
files = types.SimpleNamespace(upload=lambda: {upload}, download=print)
sys.modules["google.colab"] = types.SimpleNamespace(files=files)
ask = lambda what: {{"ipynb": json.load(open({notebook!r}))}}
sys.modules["google.colab._message"] = types.SimpleNamespace(blocking_request=ask)
"""


def in_colab(work, notebook, upload="{'kit.zip': b''}"):
    """Run it in an empty folder, to which a zip of `work` can be uploaded."""
    colab = work.with_name("colab")
    colab.mkdir()
    shutil.move(work / notebook, colab)
    shutil.make_archive(colab / "kit", "zip", work.parent, work.name)
    return run_all(colab, notebook, COLAB.format(upload=upload, notebook=str(colab / notebook)))


@pytest.mark.parametrize("notebook", NOTEBOOKS)
def test_an_untouched_notebook_stops_with_one_line_about_the_first_todo(
    lab_kit, tmp_path, notebook
):
    work = shutil.copytree(lab_kit, tmp_path / "work")
    shown = run_all(work, notebook)
    assert (shown.has_stopped, shown.errors, set(shown.last_kinds)) == (True, [], {"stream"})
    assert shown.last == STOPPED.format("gene-equality", "kmeans/gene.py")
    assert run_all(work, notebook, goes_on=True).errors == []


@pytest.mark.parametrize("lab", LABS, ids=SHIPPED)
def test_an_untouched_lab_stops_at_its_own_first_todo(lab_kit, tmp_path, monkeypatch, lab):
    work = fill_in(lab_kit, tmp_path / "work", ARRAYS)
    shown = run_all(work, lab.script.replace(".py", ".ipynb"), "%matplotlib agg", goes_on=True)
    assert shown.errors == []
    assert re.search("Stopped.*\n", shown.text)[0] == STOPPED.format(
        lab.todo_ids[0], "this notebook"
    )
    monkeypatch.setenv("MPLBACKEND", "agg")
    command = [sys.executable, "-W", "ignore", work / lab.script]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (1, STOPPED.format(lab.todo_ids[0], lab.script))


@pytest.mark.parametrize("lab", LABS, ids=SHIPPED)
def test_a_finished_lab_runs_in_colab_and_checks_itself(lab_kit, tmp_path, lab):
    work = done(lab_kit, tmp_path / "work", LAB_ARRAYS, ARRAYS, ".ipynb")
    shown = in_colab(work, lab.script.replace(".py", ".ipynb"))
    assert re.findall(r"(\S+) passed its public checks", shown.text) == lab.todo_ids
    assert len(shown.pictures) == sum("plt.show()" in cell.text for cell in lab.cells)
    assert shown.last == "As it is saved, this notebook is ready to hand in.\n"


def test_a_lab_that_lacks_only_its_answer_is_not_called_ready(lab_kit, tmp_path):
    work = done(lab_kit, tmp_path / "work", LAB_ARRAYS, ARRAYS, ".ipynb", answer="")
    with open(work / "lab_explore.py", "a") as file:
        file.write("# An answer in a file that is not handed in with the notebook.\n")
    last = in_colab(work, "lab_explore.ipynb").last
    assert last.startswith("As it is saved, this lab is not ready")
    assert re.findall(r"(?m)^- (.*)", last) == ["In this notebook: no answer below the question."]
    assert "above its check" not in last


def test_a_check_says_how_it_is_to_be_used(lab_kit, tmp_path):
    with kernel_in(fill_in(lab_kit, tmp_path / "work", ARRAYS)) as run:
        run(SET_UP)
        assert run("jupyter.check(len)").startswith("Stopped: give the name of the TODO in quotes")
        assert run("jupyter.check_saved('explore')").endswith("must be above its check.\n")


@pytest.mark.parametrize("upload", ["{}", "1 / 0", "{'assignment.ipynb': b''}"])
def test_an_upload_of_no_kit_gets_one_line(small_kit, tmp_path, upload):
    shown = in_colab(shutil.copytree(small_kit, tmp_path / "work"), "assignment.ipynb", upload)
    assert (shown.has_stopped, len(shown.errors)) == (True, 1)
    assert shown.last == "No kit was uploaded. Run this cell again, and choose the kit's zip.\n"


def test_the_assignments_notebook_goes_from_an_upload_to_a_hand_in(lab_kit, lost, tmp_path):
    work = done(lab_kit, tmp_path / "work", LAB_LOOPS)
    (work / "env").mkdir()
    (work / "env" / "pyvenv.cfg").touch()
    readme = (work / "readme.txt").read_text()
    (work / "readme.txt").write_text(re.sub(r"(why|choice)\?\n", r"\1?\nStripes.\n", readme))
    shown = in_colab(work, "assignment.ipynb")
    assert "hand_in.zip is complete" in shown.last
    assert len(shown.pictures) > 2
    hand_in = tmp_path / "colab" / "kit" / "work" / "hand_in.zip"
    assert lost(hand_in) == []
    with zipfile.ZipFile(hand_in) as archive:
        assert "env/pyvenv.cfg" not in archive.namelist()


def test_pack_lists_all_that_is_missing_from_the_saved_files(lab_kit, tmp_path):
    work = done(lab_kit, tmp_path / "work", LAB_LOOPS | {"silhouette": "return 0"}, answer="")
    make_results(work)
    shutil.copy(lab_kit / "lab_explore.py", work)  # done in a notebook that was never saved
    shutil.copy(lab_kit / "kmeans" / "main.py", work / "kmeans")
    shutil.copy(work / "human_spearman_5.txt", work / "human_euclidean_5.txt")
    (work / "yeast_spearman_7_2.jpg").unlink()
    with open(work / "lab_motifs.py", "a") as file:
        file.write("# Mbp1 and Swi4.\n")
    with kernel_in(work) as run:
        listed = re.findall(r"(?m)^- (.*)", run(f"{SET_UP}\njupyter.pack();"))
        assert listed == [
            "In kmeans/main.py: TODO main is not started.",
            "In lab_explore.py or .ipynb: TODO changing-genes is not started; z-scores is not "
            "started.",
            "In lab_robustness.py: TODO silhouette is wrong.",
            "The results of `python -m kmeans data/yeast_stress.pcl 7 spearman yeast` are missing.",
            "The results of `python -m kmeans data/human_cancer.pcl 5 euclidean human` are wrong.",
            "Names: put the names and logins of readme.txt at the top of main.py.",
            'In readme.txt: no answer under "Observations".',
            'In readme.txt: no answer under "Choosing K and the metric".',
            "In lab_explore.py or .ipynb: no answer below the question.",
            "In lab_cell_cycle.py: no answer below the question.",
            "In lab_robustness.py: no answer below the question.",
        ]
        (work / "lab_explore.ipynb").write_text("{")
        (work / "hand_in.zip").unlink()
        assert "lab_explore.ipynb is damaged" in run("jupyter.pack();")
        assert (work / "hand_in.zip").exists()


def test_a_saved_edit_reaches_the_objects_that_a_lab_already_has(lab_kit, tmp_path):
    work = fill_in(lab_kit, tmp_path / "work", LOOPS)
    path = work / "kmeans" / "gene.py"
    right = path.read_text()
    with kernel_in(work) as run:
        for cell in nbformat.read(work / "lab_explore.ipynb", 4).cells[1:3]:
            run(cell.source)
        run("a, b = KMeans([('a', [0, 0]), ('b', [3, 4])]).genes")
        distance = "print(a.euclidean_distance(b), type(a) is Gene is jupyter.classes()[0])"
        assert run(distance) == "5.0 True\n"
        path.write_text(right.replace("math.sqrt(total)", "total"))
        assert run(distance) == "25.0 True\n"
        path.write_text(right.replace("math.sqrt(total)", "total)"))
        assert re.fullmatch(r"Note: your last edit .* gene.py, line \d+ .*\n1\n", run("print(1)"))
        path.write_text(right)
        assert run(distance) == "5.0 True\n"


def test_run_and_rounds_take_the_same_arguments_and_show_prints(small_kit, tmp_path):
    chatty = LOOPS | dict([changed("loop", "while True:", "print('g1')\n        while True:")])
    work = fill_in(small_kit, tmp_path / "work", chatty)
    arguments = "'human_cancer.pcl', 3, 'Euclid', 'random', 1"
    with kernel_in(work) as run:
        run(SET_UP)
        assert run(f"print(jupyter.run({arguments}).mode)") == "g1\nRGB\n"
        assert run("print(jupyter.run('human_cancer.pcl', 3, lambda a, b: 0).mode)") == "g1\nRGB\n"
        assert (work / "trial_lambda_3_1.jpg").exists()
        run("jupyter.round_pictures = lambda rounds, values, columns: rounds")
        assert run(f"rounds = jupyter.rounds({arguments})") == "g1\n"
        assert run("print(rounds[-1] == rounds[-2] != rounds[-3])") == "True\n"
        last = run(
            "for n, names in enumerate(rounds[-1], 1): print(f'Cluster {n}', *names, sep='\\n')"
        )
    assert last == (work / "trial_euclidean_3.txt").read_text()


def test_a_bad_argument_or_an_endless_loop_gets_one_line(small_kit, tmp_path):
    work = fill_in(small_kit, tmp_path / "work", LOOPS)
    path = work / "kmeans" / "k_means.py"
    right = path.read_text()
    with kernel_in(work) as run:

        def assert_one_line(arguments, words):
            for function in ("run", "rounds"):
                (line,) = run(f"jupyter.{function}({arguments})").splitlines()
                assert words in line

        run(f"{SET_UP}\njupyter.ROUND_SECONDS = 0.5")
        path.write_text(right.replace("break", "break)"))
        assert_one_line("'human_cancer.pcl', 3, 'euclidean'", "syntax error: unmatched ')'")
        path.write_text(right)
        assert_one_line("'human_cancer.pcl', 3, 'pearson'", "unknown metric 'pearson'")
        assert_one_line("'human.pcl', 3, 'euclidean'", "there is no table human.pcl")
        assert_one_line("'human_cancer.pcl', '3', 'euclidean'", "K is '3'")
        assert_one_line("'human_cancer.pcl', 3, 'euclidean', 'trial'", "the start is 'trial'")
        (line,) = run("jupyter.classes()[2]('human_cancer.pcl')").splitlines()
        assert "no human_cancer.pcl; the kit's tables are in data/" in line
        path.write_text(right.replace("break", "pass"))
        assert_one_line("'human_cancer.pcl', 3, 'euclidean'", "the loop does not stop")
        path.write_text(right.replace("while True:", "while True: pass\n        while True:"))
        assert_one_line("'human_cancer.pcl', 3, 'euclidean'", "k_means.py, line")
        assert "Traceback" in run("[][0]")  # a bug of their own keeps it
        path.write_text(f"{right}\nunknown\n")
        assert re.fullmatch(r"Note: .*\nStopped: your last edit .*\n", run("jupyter.classes()"))


def test_a_metric_under_which_the_clusters_cycle_stops_a_lab(lab_kit, tmp_path, monkeypatch):
    likeness = {"pearson-distance": "return np.corrcoef(a.values, b.values)[0, 1]"}
    work = done(lab_kit, tmp_path / "work", LAB_ARRAYS | likeness, ARRAYS)
    done(lab_kit, tmp_path / "notebook", LAB_ARRAYS | likeness, ARRAYS, ".ipynb")
    monkeypatch.setenv("MPLBACKEND", "agg")
    command = [sys.executable, "-W", "ignore", work / "lab_cell_cycle.py"]
    ran = subprocess.run(command, capture_output=True, text=True)
    shown = run_all(tmp_path / "notebook", "lab_cell_cycle.ipynb")
    for text in (ran.stderr, shown.last):
        (line,) = text.splitlines()
        assert line.endswith(MISTAKES["cycling"])


def test_a_bug_in_a_cell_that_once_stopped_keeps_its_traceback(lab_kit, tmp_path):
    with kernel_in(fill_in(lab_kit, tmp_path / "work", ARRAYS)) as run:
        run("from kmeans.provided import jupyter, todo\njupyter.set_up('explore')")
        run("def z_scores(values): raise todo.NotStarted('z-scores')")
        assert run("z = z_scores([1])").startswith("Stopped")
        assert "a cell above did not finish" in run("print(z)")
        run("def z_scores(values): return 1 / 0")
        assert "ZeroDivisionError" in run("z = z_scores([1])")


@pytest.mark.parametrize(
    ("cell", "own_line"),
    [
        ("def f(x)\n    return x", "def f(x)"),
        ("def f(x):\nreturn x", "return x"),
        ("KMeans('data/toy.pcl').perform_clustering(3, 'euclidean')", "return 1 / 0"),
        ("jupyter.make_results()", "return 1 / 0"),
    ],
)
def test_a_traceback_has_only_the_students_code(lab_kit, tmp_path, cell, own_line):
    with kernel_in(fill_in(lab_kit, tmp_path / "work", ARRAYS | {"assign": "return 1 / 0"})) as run:
        run(f"{SET_UP}\nfrom kmeans import KMeans")
        shown = re.sub(r"\x1b\[[\d;]*m", "", run(cell))
    assert own_line in shown
    assert re.findall(r"provided/\S+|IPython/\S+", shown) == []


def test_a_syntax_error_in_a_class_is_named_without_a_traceback(lab_kit, tmp_path):
    work = done(
        lab_kit, tmp_path / "work", LAB_ARRAYS, ARRAYS | {"first-start": "return ["}, ".ipynb"
    )
    shown = run_all(work, "lab_cell_cycle.ipynb", "%matplotlib agg", goes_on=True)
    assert shown.errors == []
    with kernel_in(work) as run:
        packed = run("from kmeans.provided import jupyter\njupyter.pack()")
    (line,) = re.findall("(?m)^- In kmeans/.*", packed)
    assert re.match(r"- In kmeans/k_means.py: .*syntax error.* line \d+", line)
