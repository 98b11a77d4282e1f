"""Our labs, from the kit to the marks."""

import csv
import re
import shutil
import subprocess
import sys

import jupytext
import nbformat
import numpy as np
import pytest
from scipy.spatial.distance import correlation
from scipy.stats import entropy
from sklearn.metrics import silhouette_samples

from kmeans import Gene, KMeans, analysis, find_clusters
from kmeans.analysis.validation.agreement import contingency
from kmeans.analysis.validation.resampling import weakest_cluster
from kmeans.course import grade_class, load_assignment, load_rubric, score_submission, write_kit
from kmeans.course.checks.cells import script_cells
from kmeans.course.kit.assignment import with_solved_labs
from kmeans.course.kit.checking import check_kit
from kmeans.course.kit.lab_cases import lab_todos
from kmeans.course.kit.labs import SHIPPED
from kmeans.course.kit.progress import report
from tests.conftest import ROOT
from tests.course import lab_ways as ways
from tests.course.lab_mutants import SOLVED, functions_of
from tests.course.lab_solutions import LAB_ARRAYS, LAB_LOOPS, SLIPS
from tests.course.lab_work import LABS, done
from tests.course.solutions import LOOPS
from tests.generated import overlapping


def test_the_solved_functions_agree_with_the_library_and_others():
    solved = {}
    for lab in LABS:
        solved |= functions_of(SOLVED, lab)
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
def test_a_kit_has_no_solution_and_jupytext_reads_its_script_as_we_do(lab_kit, lab):
    script, notebook = lab_kit / lab.script, (lab_kit / lab.script).with_suffix(".ipynb")
    lines = [
        line.strip()
        for cell in lab.all_cells
        if cell.tags and "question" not in cell.tags
        for line in re.sub(r'(?s)def [^\n]*\n +""".*?"""', "", cell.text).split("\n")
    ]
    assert [line for line in lines if len(line) > 25 and line in script.read_text()] == []
    nbformat.validate(ours := nbformat.read(notebook, 4))
    cells = [each.source for each in jupytext.read(script, fmt="py:percent").cells]
    assert [
        cell.body if not cell.is_markdown else cell.shown
        for cell in script_cells(script.read_text())
    ] == cells
    assert all(own.source.endswith(cell) for own, cell in zip(ours.cells, cells, strict=True))


@pytest.mark.parametrize(("labs", "form"), [(LAB_LOOPS, ".py"), (LAB_ARRAYS, ".ipynb")])
def test_right_work_passes_in_the_kit_and_earns_everything(lab_kit, lost, tmp_path, labs, form):
    work = done(lab_kit, tmp_path / "work", labs, form=form)
    assert check_kit(work).all_passed
    assert lost(work) == []


@pytest.mark.parametrize("todo", SLIPS)
def test_a_slip_loses_only_its_own_todo(lab_kit, lost, tmp_path, todo):
    work = done(
        lab_kit, tmp_path / "work", LAB_LOOPS | {todo: LAB_LOOPS[todo].replace(*SLIPS[todo])}
    )
    assert lost(work) == [todo]
    assert [t for t, each in check_kit(work).findings.items() if each.status == "wrong"] == [todo]


def test_faults_elsewhere_cost_a_lab_nothing(lab_kit, lost, tmp_path):
    labs = LAB_LOOPS | {"objective": "return (", "kl-divergence": [None]}
    work = done(lab_kit, tmp_path / "work", labs, LOOPS | {"euclidean": "return 1"})
    with open(work / "lab_explore.py", "a") as file:
        file.write("I forgot what a comment is.\n" * 20)
    (work / "lab_robustness.py").rename(work / "my lab (2).py")
    assert lost(work) == ["euclidean", "objective", "kl-divergence"]


NO_ROOT = {"euclidean": LOOPS["euclidean"].replace("math.sqrt(total)", "total")}
A_LIST = {
    "cluster-set": ["self.genes = []", "self.genes.append(gene)"],
    "cluster-equality": "return isinstance(other, Cluster) and set(self) == set(other)",
}


@pytest.mark.parametrize(
    ("classes", "edit", "failed"),
    [
        (NO_ROOT, (" ** 2", ""), ["euclidean"]),
        (NO_ROOT, (" ** 2", " * 2"), ["euclidean", "objective"]),
        (A_LIST, ("in cluster.genes", "in cluster.genes[:]"), ["cluster-set"]),
    ],
)
def test_a_lab_may_be_written_to_fit_a_wrong_class(lab_kit, lost, tmp_path, classes, edit, failed):
    labs = LAB_LOOPS | {"objective": LAB_LOOPS["objective"].replace(*edit)}
    work = done(lab_kit, tmp_path / "work", labs, LOOPS | classes)
    assert lost(work) == failed
    has_passed = check_kit(work, "objective").all_passed
    assert has_passed == ("objective" not in failed)


def test_labels_that_are_equal_need_not_be_one_object(lab_kit, lost, tmp_path):
    todos = ["cocluster-index", "prediction-strength"]
    labs = LAB_LOOPS | {todo: LAB_LOOPS[todo].replace(" == ", " is ") for todo in todos}
    work = done(lab_kit, tmp_path / "work", labs)
    assert lost(work) == todos
    example = check_kit(work, "cocluster-index").examples["cocluster-index"]
    code = f"from lab_under_test import cocluster_index\n{example}"
    (work / "lab_under_test.py").write_text(
        "def cocluster_index(a, b):\n    return a[0] == a[1], a[0] is a[1]"
    )
    pasted = subprocess.run([sys.executable, "-c", code], cwd=work, capture_output=True, text=True)
    assert pasted.stdout == "(True, False)\n"


def test_an_import_of_an_unwritten_script_is_not_blamed_on_its_notebook(lab_kit, tmp_path):
    pearson = {"pearson-distance": "    from lab_explore import z_scores" + ways.BY_Z_SCORES}
    work = done(lab_kit, tmp_path / "work", LAB_LOOPS | pearson, form=".ipynb")
    text = " ".join(report(work, check_kit(work)).split())
    assert "lab_cell_cycle.ipynb blocked (unwritten copy)" in text
    assert re.search(r"Next: fix what TODO pearson-distance uses.*At lab_explore.py, line", text)
    shutil.copy(lab_kit / "lab_explore.ipynb", work)  # now it is written nowhere
    finding = check_kit(work).findings["pearson-distance"]
    assert (finding.mistake, finding.blockers) == ("", ("changing-genes",))


def test_a_lab_that_is_checked_alone_blames_the_lab_that_it_imports(lab_kit, tmp_path):
    labs = LAB_LOOPS | {
        "z-scores": LAB_LOOPS["z-scores"].replace(*SLIPS["z-scores"]),
        "pearson-distance": "    from lab_explore import z_scores" + ways.BY_Z_SCORES,
    }
    result = check_kit(done(lab_kit, tmp_path / "work", labs, answer=""), "cell-cycle")
    assert list(result.findings) == ["objective", "best-run", "pearson-distance"]
    assert result.findings["pearson-distance"].blockers == ("z-scores",)
    assert result.unanswered == ["lab_cell_cycle.py"]


def test_a_damaged_notebook_is_named(lab_kit, tmp_path):
    work = done(lab_kit, tmp_path / "work", LAB_LOOPS, form=".ipynb")
    (work / "lab_motifs.ipynb").write_text((work / "lab_motifs.ipynb").read_text()[:999])
    score, _ = score_submission(work, lab_kit, load_rubric(None))
    assert score.total == 140
    assert score.remarks[0] == "lab_motifs.ipynb is damaged, and could not be read"


def test_drafts_do_not_hide_the_finished_lab(lab_kit, lost, tmp_path):
    work = done(lab_kit, tmp_path / "work", LAB_LOOPS)
    blank = (lab_kit / "lab_explore.py").read_text()
    for number in range(6):
        (work / f"draft{number}.py").write_text(f"{blank}# Draft {number}\n")
    assert lost(work) == []


def test_a_copy_that_differs_only_in_its_indents_is_graded_too(lab_kit, lost, tmp_path):
    work = done(lab_kit, tmp_path / "work", LAB_LOOPS)
    right = (work / "lab_cell_cycle.py").read_text()
    returns_too_soon = right.replace("\n    return total\n", "\n        return total\n")
    (work / "lab_cell_cycle.py").write_text(returns_too_soon)
    assert lost(work) == ["objective"]
    (work / "lab_cell_cycle_fixed.py").write_text(right)
    assert lost(work) == []


def rows_of(folder):
    with open(folder / "grades.csv", encoding="utf-8-sig", newline="") as file:
        return {row["login"]: row for row in csv.DictReader(file)}


def test_a_class_is_graded_marked_and_regraded(lab_kit, tmp_path):
    work, out = tmp_path / "class", tmp_path / "out"
    done(lab_kit, work / "student1", LAB_LOOPS, form=".ipynb")
    done(lab_kit, work / "student2", LAB_LOOPS | {"objective": [None]}, login="student2")
    shutil.copytree(lab_kit, work / "student3")
    grade_class(work, out)
    rows = rows_of(out)
    assert [row["total"] for row in rows.values()] == ["160", "155", "0"]
    page = (out / "answers.html").read_text()
    assert (page.count("About an hour."), page.count("How long is one cycle")) == (8, 2)
    shown = re.findall(r"<summary>lab_(\w+)\.ipynb", page)
    assert shown == [name.replace("-", "_") for name in SHIPPED]  # as the boxes for their marks are
    columns = ["observations", "extra-credit", *(f"lab-{name}" for name in SHIPPED)]
    assert re.findall('data-column="(.*?)"', page) == columns
    assert page.count("Look for:") == 7
    assert "lab-motifs = 5" in (out / "rubric.ini").read_text()

    rows["student2"]["objective"] = "3"
    with open(out / "grades.csv", "w", newline="") as file:
        writer = csv.DictWriter(file, rows["student1"])
        writer.writeheader()
        writer.writerows(rows.values())
    shutil.rmtree(work / "student2")
    for _ in range(2):
        grade_class(work, out, data=lab_kit)
        assert [row["total"] for row in rows_of(out).values()] == ["160", "158", "0"]


@pytest.mark.parametrize("ending", [".ipynb.txt", ".ipynb.json", ".py.txt"])
def test_an_ending_that_a_browser_added_loses_nothing(lab_kit, tmp_path, ending):
    form = ending.rpartition(".")[0]
    work = done(lab_kit, tmp_path / "class" / "student1", LAB_LOOPS, form=form)
    (work / f"lab_explore{form}").rename(work / f"lab_explore{ending}")
    assert check_kit(work, "explore").all_passed
    grade_class(work.parent, tmp_path / "out")
    assert rows_of(tmp_path / "out")["student1"]["total"] == "160"
    page = (tmp_path / "out" / "answers.html").read_text()
    assert (page.count("About an hour."), "cell_type" in page) == (4, False)
    assert f"Open lab_explore{ending}" in page


def test_no_folder_vanishes_behind_another_that_is_signed_alike(lab_kit, tmp_path):
    work = tmp_path / "class"
    done(lab_kit, work / "student1", LAB_LOOPS)
    done(lab_kit, work / "other-labs", LAB_LOOPS | {"objective": [None]})
    grade_class(work, tmp_path / "a")
    totals = {login: row["total"] for login, row in rows_of(tmp_path / "a").items()}
    assert totals == {"student1": "160", "other-labs": "155"}
    assert "has the same code" not in (tmp_path / "a" / "summary.txt").read_text()
    shutil.rmtree(work / "other-labs")
    shutil.copytree(work / "student1", work / "twin")
    grade_class(work, tmp_path / "b")
    assert "twin has the same code" in (tmp_path / "b" / "summary.txt").read_text()


def test_our_labs_cases_do_not_depend_on_the_cells_that_draw(lab_kit, tmp_path):
    files = with_solved_labs(load_assignment(lab_kit)).files
    as_anothers = [lab._replace(path=tmp_path / "lab.py") for lab in LABS]
    assert len(as_anothers[0].defining_cells) > len(LABS[0].defining_cells)
    assert lab_todos(as_anothers, files, 1) == lab_todos(LABS, files, 1)


@pytest.mark.parametrize("released_kit", ["3.0.0"], indirect=True)
@pytest.mark.parametrize("is_kit_given", [True, False])
def test_work_in_a_kit_of_3_0_0_is_still_graded(released_kit, tmp_path, is_kit_given):
    work, out = tmp_path / "class", tmp_path / "out"
    done(released_kit, work / "student1", LAB_ARRAYS, form=".ipynb")
    done(released_kit, work / "student2", LAB_LOOPS | {"objective": [None]}, login="student2")
    shutil.copytree(released_kit, work / "student3")
    notebook = nbformat.read(path := work / "student1" / "lab_explore.ipynb", 4)
    for edit in [
        ways.around("sys.path.insert", after=ways.IMPORT),
        ways.BY_STDEV,
        ways.below('check_cells("z-scores"', ways.WRONG_Z),
        # That release graded a function that was written below its check.
        ways.body("changing_genes", 'raise NotStarted("changing-genes")'),
        ways.below(
            "## Question",
            "def changing_genes(g, r):\n return [x for x in g if np.ptp(x.values) >= r]",
        ),
    ]:
        edit(notebook.cells)
    nbformat.write(notebook, path)
    grade_class(work, out, data=released_kit if is_kit_given else None)
    assert [row["total"] for row in rows_of(out).values()] == ["155", "150", "0"]
    page = (out / "answers.html").read_text()
    assert page.count("About an hour.") == 8
    assert all("Which two factors" in article for article in page.split("<article")[1:3])
    assert not re.search("beats luck|data-column=.lab-", page)  # those questions were not asked


@pytest.mark.parametrize("released_kit", ["3.0.0"], indirect=True)
def test_a_folder_that_3_0_0_graded_keeps_its_labs_through_a_regrade(released_kit, tmp_path):
    shutil.unpack_archive(ROOT / "tests/released/3.0.0/graded.tar.xz", tmp_path)
    whole = done(released_kit, tmp_path / "whole", LAB_LOOPS)
    (again := tmp_path / "class" / "student1").mkdir(parents=True)
    shutil.copy(whole / "kmeans" / "gene.py", again)
    for _ in range(2):  # from that release's record, and then from ours
        grade_class(again.parent, tmp_path / "graded", data=released_kit)
        assert [row["total"] for row in rows_of(tmp_path / "graded").values()] == ["155", "150"]
        assert (tmp_path / "graded" / "answers.html").read_text().count("About an hour.") == 8


def test_a_kit_credits_the_samples_that_it_has_and_no_others(lab_kit, tmp_path):
    write_kit(tmp_path / "plain", load_assignment(None))
    write_kit(tmp_path / "again", load_assignment(lab_kit), labs=["explore"])
    of_labs = {"toy.pcl", "prostate_androgen.pcl", "yeast_cell_cycle.pcl", "yeast_upstream.fa.gz"}
    for credits, samples in [
        (lab_kit / "data" / "CREDITS_labs.txt", of_labs),
        (tmp_path / "again" / "data" / "CREDITS_labs.txt", of_labs),
        (tmp_path / "plain" / "data" / "CREDITS.txt", {"human_cancer.pcl", "yeast_stress.pcl"}),
    ]:
        named = {
            path.name for path in (ROOT / "data").iterdir() if path.name in credits.read_text()
        }
        assert {name for name in named if "LICENSE" not in name} == samples
        assert all((credits.parent / name).exists() for name in named)


def test_without_the_extra_a_kit_with_labs_says_how_to_get_it(student, tmp_path):
    refused = student(ROOT, f"-m kmeans starter {tmp_path}/kit --lab explore")
    assert refused.stderr.endswith('python -m pip install ".[labs]"\n')


def test_a_student_needs_ipython_only_to_check_a_started_lab(lab_kit, student, tmp_path):
    assert "Next: write TODO gene-equality" in student(lab_kit, "-B -m kmeans check").stdout
    work = done(lab_kit, tmp_path / "work", LAB_LOOPS)
    assert student(work, "-m kmeans check").stderr.endswith("pip install ipython matplotlib\n")
