"""A lab's mark is what its student saw, however the lab was written."""

import gzip
import re
import textwrap

import jupytext
import nbformat
import pytest

from kmeans.course import load_rubric, score_submission
from kmeans.course.checks import lab_runs
from kmeans.course.kit.checking import check_kit
from kmeans.course.kit.progress import report
from kmeans.course.kit.sources import PACKAGE
from tests.course import lab_ways as ways
from tests.course.lab_solutions import LAB_LOOPS
from tests.course.lab_work import LABS, as_colab_exports, done, kernel_in, run_all, verdicts_in
from tests.course.solutions import ARRAYS, LOOPS, fill_in, filled

LAB = {lab.name: lab for lab in LABS}
# The tests look at no picture, and drawing them is most of a notebook's time.
NO_PICTURES = "%matplotlib agg"


def with_less_data(folder):
    """No verdict depends on the size of a lab's tables, but the time of its notebook does."""
    table, promoters = folder / "data/prostate_androgen.pcl", folder / "data/yeast_upstream.fa.gz"
    table.write_text("".join(table.read_text().splitlines(keepends=True)[:1100]))
    records = gzip.decompress(promoters.read_bytes()).split(b">")[:500]
    promoters.write_bytes(gzip.compress(b">".join(records), 1))


def written(lab_kit, folder, way, classes=ARRAYS):
    """The notebook, saved in a kit where no other lab is started but one that it imports."""
    fill_in(lab_kit, folder, classes, "student1")
    with_less_data(folder)
    path = (folder / LAB[way.lab].script).with_suffix(".ipynb")
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        cell.source = filled(cell.source, LAB_LOOPS)
    for edit in way.edits:
        edit(notebook.cells)
    nbformat.write(notebook, path)
    if "%run lab_explore.ipynb" in path.read_text():
        other = nbformat.read(folder / "lab_explore.ipynb", 4)
        other.cells = [cell for cell in other.cells[:-1] if "plt.show()" not in cell.source]
        for cell in other.cells:
            cell.source = filled(cell.source, LAB_LOOPS)
        nbformat.write(other, folder / "lab_explore.ipynb")
    if "lab_explore import" in path.read_text():
        other = folder / "lab_explore.py"
        other.write_text(filled(other.read_text(), LAB_LOOPS))
    return path


def lost_in(lab, lost, folder):
    return [todo for todo in lost(folder) if todo in LAB[lab].todo_ids]


@pytest.mark.parametrize("name", ways.WAYS)
def test_the_notebooks_verdict_is_the_graders(lab_kit, lost, tmp_path, name):
    way, work = ways.WAYS[name], tmp_path / "work"
    shown = run_all(work, written(lab_kit, work, way).name, NO_PICTURES, goes_on=True)
    verdicts = verdicts_in(shown.text)
    assert list(verdicts) == LAB[way.lab].todo_ids
    failed = {todo: each[0] for todo, each in verdicts.items() if "passed" not in each}
    assert [t for t in failed if not failed[t].startswith("blocked")] == list(way.wrong)
    assert [t for t in failed if failed[t] == f"blocked by {way.wrong[0]}"] == list(way.blocked)
    # Its last cell has run the terminal's check on the saved file.
    assert (
        dict(re.findall(r"([a-z-]+) is ((?:wrong|not started|blocked).*?)[;.]", shown.last))
        == failed
    )
    assert lost_in(way.lab, lost, work) == list(way.wrong)


EXPORTS = {
    "jupytext": lambda notebook: jupytext.writes(notebook, "py:percent"),
    "hydrogen": lambda notebook: jupytext.writes(notebook, "py:hydrogen"),
    "colab": as_colab_exports,
}


@pytest.mark.parametrize("form", EXPORTS)
@pytest.mark.parametrize(
    "name",
    [
        "%%time",
        "a constant under try",
        "a class and a decorator",
        "tiny changed by a later experiment",
        "errors in other cells",
        "a syntax error",
    ],
)
def test_an_exported_notebook_gets_the_same_marks(lab_kit, lost, tmp_path, name, form):
    way, work = ways.WAYS[name], tmp_path / "work"
    path = written(lab_kit, work, way)
    script = EXPORTS[form](nbformat.read(path, 4))
    path.unlink()
    (work / "My lab (1).py").write_bytes(script.replace("\n", "\r\n").encode("utf-8-sig"))
    assert lost_in(way.lab, lost, work) == list(way.wrong)


def told(lab_kit, tmp_path, way, classes=ARRAYS):
    work = written(lab_kit, tmp_path / "work", way, classes).parent
    return report(work, check_kit(work, way.lab))


def test_a_fault_is_placed_in_the_lab_and_not_in_the_method_that_it_misused(lab_kit, tmp_path):
    text = told(lab_kit, tmp_path, ways.WAYS["forgets empty clusters"])
    assert "Next: fix TODO objective" in text
    assert re.search(r"At line \d+ of its cell: centroid = cluster.centroid\(\)", text)
    assert ("Pass over empty" in " ".join(text.split()), "cluster.py" in text) == (True, False)


def test_a_function_that_empties_its_clusters_is_blamed_and_not_its_caller(lab_kit, tmp_path):
    text = told(lab_kit, tmp_path, ways.WAYS["empties its clusters"])
    assert re.search(r"objective .* wrong \(changes its arguments\)", text)
    assert re.search(r"best-run .* blocked by objective", text)


def test_a_syntax_error_is_shown_with_its_own_line(lab_kit, tmp_path):
    text = told(lab_kit, tmp_path, ways.WAYS["a syntax error"])
    assert re.search(r"(?s)fix TODO frequency-matrix.*of its cell: for site in sites\n", text)


def test_a_bracket_that_was_never_closed_is_shown(lab_kit, tmp_path):
    way = ways.explore(ways.body("z_scores", "mean = sum(values\n\n# and so on"))
    assert "mean = sum(values\n    '(' was never closed" in told(lab_kit, tmp_path, way)


def test_a_long_argument_does_not_hide_the_next(lab_kit, tmp_path):
    way = ways.explore(
        ways.body("changing_genes", "return [g for g in genes if np.ptp(g.values) >= 2]")
    )
    assert re.search(r"For changing_genes\(.*\.\.\., [\d.]+\)", told(lab_kit, tmp_path, way))


@pytest.mark.parametrize(
    "line",
    [r"os.chdir(r'C:\Users\s1\kit')", "open('mine.mplstyle')", "x = open('mine.txt')\nprint(x)"],
)
def test_a_file_that_only_the_student_has_costs_nothing(lab_kit, lost, tmp_path, line):
    way = ways.explore(ways.around("import math", before=f"import os\n{line}"))
    work = written(lab_kit, tmp_path / "work", way).parent
    assert (check_kit(work, "explore").all_passed, lost_in("explore", lost, work)) == (True, [])


@pytest.mark.parametrize(
    "above",
    [
        "assert kl_divergence([[1, 0]], [[0, 1]]) > 0",
        "def kl_divergence(p, q): raise NotStarted('kl-divergence')\nkl_divergence([[1]], [[1]])",
    ],
)
def test_a_trial_of_a_failing_todo_does_not_cost_the_next(lab_kit, lost, tmp_path, above):
    way = ways.motifs(
        ways.body("kl_divergence", "return 0"), ways.around("def js_divergence", before=above)
    )
    work = written(lab_kit, tmp_path / "work", way).parent
    assert lost_in("motifs", lost, work) == ["kl-divergence"]


def test_a_todo_is_tried_again_when_one_that_it_calls_is_mended(lab_kit, tmp_path):
    way = ways.motifs(
        ways.below(
            ways.KL, "def kl_divergence(p, q, f=kl_divergence):\n    return f(p, q) * times"
        ),
        ways.above(ways.KL, "times = 2"),
        ways.below('check("js-divergence")', 'times = 1\njupyter.check("kl-divergence")'),
    )
    assert check_kit(written(lab_kit, tmp_path / "work", way).parent, "motifs").all_passed
    way = ways.motifs(ways.body("js_divergence", "return kl_divergence(p, q)"), *way.edits)
    findings = check_kit(written(lab_kit, tmp_path / "wrong", way).parent, "motifs").findings
    assert [todo for todo in findings if findings[todo].status != "passed"] == ["js-divergence"]


@pytest.mark.parametrize("line", ["%run gone.py", "import matplotlib.pyplt"])
def test_a_cells_error_is_not_taken_for_a_search_for_the_solution(lab_kit, tmp_path, line):
    work = written(
        lab_kit, tmp_path / "work", ways.explore(ways.around(ways.Z, before=line))
    ).parent
    score, _ = score_submission(work, lab_kit, load_rubric(None))
    finding = score.findings["z-scores"]
    assert finding.mistake == "crash"
    assert line.split()[1] in finding.detail


@pytest.mark.parametrize("file", ["labs/explore.py", "checks/cases/__init__.py"])
def test_a_lab_may_not_read_what_is_in_no_kit(lab_kit, tmp_path, file):
    way = ways.explore(ways.body("z_scores", f"open({str(PACKAGE / 'course' / file)!r})"))
    work = written(lab_kit, tmp_path / "work", way).parent
    score, _ = score_submission(work, lab_kit, load_rubric(None))
    assert score.findings["z-scores"].mistake == "outside-solution"
    checks = {path.name for path in (PACKAGE / "course" / "checks").glob("*.py")}
    assert checks == {path.name for path in (work / "kmeans/provided/checks").glob("*.py")}


@pytest.mark.parametrize("is_changed", [True, False])
def test_a_later_experiment_is_blamed_and_not_its_caller(lab_kit, lost, tmp_path, is_changed):
    experiment = ways.above("def js_divergence", "def kl_divergence(p, q):\n    return 0")
    own_slip = ways.body("js_divergence", "return kl_divergence(p, q)")
    way = ways.motifs(experiment if is_changed else own_slip)
    work = written(lab_kit, tmp_path / "work", way).parent
    finding = check_kit(work, "motifs").findings["js-divergence"]
    expected = ("blocked", "changed-elsewhere") if is_changed else ("wrong", "")
    assert (finding.status, finding.mistake) == expected
    assert lost_in("motifs", lost, work) == ([] if is_changed else ["js-divergence"])


def test_a_tiny_number_in_a_divisor_is_fine(lab_kit, lost, tmp_path):
    labs = LAB_LOOPS | {
        "z-scores": "return (np.array(values) - np.mean(values)) / (np.std(values, ddof=1) + 1e-9)",
        "pearson-distance": "x, y = a.values - a.values.mean(), b.values - b.values.mean()\n"
        "return 1 - x @ y / (math.sqrt((x @ x) * (y @ y)) + 1e-9)",
    }
    assert lost(done(lab_kit, tmp_path / "work", labs)) == []


def test_a_range_may_not_be_rounded(lab_kit, lost, tmp_path):
    code = "return [g for g in genes if round(np.ptp(g.values), 3) >= least_range]"
    work = written(lab_kit, tmp_path / "work", ways.explore(ways.body("changing_genes", code)))
    assert lost_in("explore", lost, work.parent) == ["changing-genes"]


def test_a_silhouette_must_look_at_every_cluster(lab_kit, lost, tmp_path):
    code = "clusters = clusters[:5]" + textwrap.dedent(LAB_LOOPS["silhouette"])
    work = done(lab_kit, tmp_path / "work", LAB_LOOPS | {"silhouette": code})
    assert (lost(work), check_kit(work, "silhouette").all_passed) == (["silhouette"], False)


def test_a_scripts_lines_keep_their_numbers(lab_kit, tmp_path):
    slips = {"z-scores": "return 1 / 0", "objective": "return (1 2)"}
    work = done(lab_kit, tmp_path / "work", LAB_LOOPS | slips)
    findings = check_kit(work).findings
    for todo, script in [("z-scores", "lab_explore.py"), ("objective", "lab_cell_cycle.py")]:
        number = (work / script).read_text().split("\n").index(f"    {slips[todo]}") + 1
        assert f"At {script}, line {number}: {slips[todo]}" in findings[todo].detail


@pytest.mark.parametrize(
    ("slip", "step"),
    [
        ({"spearman": "return 1"}, "fix TODO objective"),  # which it never calls
        ({"euclidean": "return 1"}, "finish TODO euclidean first"),
        ({"centroid": "return ["}, "fix kmeans/cluster.py"),
    ],
)
def test_a_class_is_blamed_only_for_what_ran(lab_kit, tmp_path, slip, step):
    way = ways.WAYS["breaks at an empty cluster"]
    assert f"Next: {step}" in told(lab_kit, tmp_path, way, LOOPS | slip)


@pytest.mark.parametrize(
    ("name", "file", "slip"),
    [
        ("a function of another lab", "lab_explore.py", "len(values)"),
        ("a function of another lab", "lab_explore.py", "len(values) 1"),
        ("%run of another lab's notebook", "lab_explore.ipynb", "len(values)"),
    ],
)
def test_a_wrong_function_of_another_lab_costs_once(lab_kit, lost, tmp_path, name, file, slip):
    work = written(lab_kit, tmp_path / "work", ways.WAYS[name]).parent
    (work / file).write_text((work / file).read_text().replace("(len(values) - 1)", slip))
    assert lost_in("explore", lost, work) + lost_in("cell-cycle", lost, work) == ["z-scores"]
    finding = check_kit(work).findings["pearson-distance"]
    if finding.mistake == "syntax-error":  # in the file that it imports
        assert "At lab_explore.py, line" in finding.detail
    else:
        assert finding.blockers == ("z-scores",)


@pytest.mark.parametrize("helper", ["", ways.WRONG_Z])
def test_naming_another_lab_lends_none_of_its_functions(lab_kit, lost, tmp_path, helper):
    way = ways.cell_cycle(
        ways.above("def pearson_distance", f"# As in lab_explore\n{helper}"),
        ways.body("pearson_distance", ways.BY_Z_SCORES),
    )
    work = written(lab_kit, tmp_path / "work", way).parent
    assert lost_in("cell-cycle", lost, work) == ["pearson-distance"]


@pytest.mark.parametrize(
    "code",
    [
        "while True: pass",
        "while True:\n    try:\n        while True: pass\n    except BaseException: pass",
        "import os\nos._exit(0)",
        "while True: print('x' * 1000)",
        "input()",
        "while True: jupyter.check('changing-genes')",
        "!rm -r data\n%pip install nothing-of-this-name",
    ],
)
def test_a_cell_that_misbehaves_does_not_stop_the_next(lab_kit, lost, tmp_path, monkeypatch, code):
    monkeypatch.setattr(lab_runs, "CELL_SECONDS", 2)
    reads_a_table = ways.WAYS["a table that a cell has read"].edits
    way = ways.explore(ways.above('genes = KMeans("data/p', code), *reads_a_table)
    assert lost_in("explore", lost, written(lab_kit, tmp_path / "work", way).parent) == []


@pytest.mark.parametrize("code", ["import os; os._exit(0)", "return 10 ** 10 ** 10"])
def test_a_function_that_ends_its_process_costs_only_itself(lab_kit, lost, tmp_path, code):
    way = ways.explore(ways.body("changing_genes", code))
    work = written(lab_kit, tmp_path / "work", way).parent
    assert lost_in("explore", lost, work) == ["changing-genes"]


def test_without_its_check_a_todo_is_tried_at_the_end(lab_kit, lost, tmp_path):
    for folder, last, wrong in [("a", ways.RIGHT_Z, []), ("b", ways.WRONG_Z, ["z-scores"])]:
        way = ways.explore(ways.delete('check("z-scores")'), ways.below("## Question", last))
        assert lost_in("explore", lost, written(lab_kit, tmp_path / folder, way).parent) == wrong


def test_a_notebook_that_is_handed_in_alone_earns_its_marks(lab_kit, lost, tmp_path):
    path = written(lab_kit, tmp_path / "work", ways.cell_cycle())
    (tmp_path / "alone").mkdir()
    path.rename(tmp_path / "alone" / "Copy of lab_cell_cycle.ipynb")
    assert lost_in("cell-cycle", lost, tmp_path / "alone") == []


def test_too_many_cells_are_refused(lab_kit, tmp_path):
    way = ways.explore(*[ways.above(ways.Z, "pass")] * lab_runs.MAX_CELLS)
    assert "over 1,000 cells" in told(lab_kit, tmp_path, way)


def test_the_terminals_check_leaves_the_students_files_alone(lab_kit, tmp_path):
    code = "open('kmeans/main.py', 'w').close()\nopen('new.txt', 'w').close()"
    work = written(lab_kit, tmp_path / "work", ways.explore(ways.above(ways.Z, code))).parent
    before = {path: path.read_bytes() for path in work.rglob("*") if path.is_file()}
    assert check_kit(work, "explore").all_passed
    assert {path: path.read_bytes() for path in work.rglob("*") if path.is_file()} == before


def test_a_notebooks_check_tries_what_is_defined_now(lab_kit, tmp_path):
    work = fill_in(lab_kit, tmp_path / "work", ARRAYS)
    uses_stdev = "def z_scores(v):\n    return (np.array(v) - np.mean(v)) / (stdev(v) or 1)"
    with kernel_in(work) as run:

        def status_after(cell):
            run(cell)
            return verdicts_in(run('jupyter.check("z-scores")'))["z-scores"][0]

        run(nbformat.read(work / "lab_explore.ipynb", 4).cells[1].source + "\nimport numpy as np")
        assert status_after(f"from statistics import stdv\n{uses_stdev}").startswith("wrong")
        assert status_after(f"from statistics import stdev\n{uses_stdev}") == "passed"
        assert status_after(f"{uses_stdev})") == "wrong (syntax error)"
        assert status_after(f"%%time\n{uses_stdev}") == "passed"
        assert status_after(f"%%time\n{uses_stdev})") == "wrong (syntax error)"
        assert status_after(ways.WRONG_Z) == "wrong"
        assert status_after("del z_scores") == "wrong (no function)"
