import ast
import shutil
import sys
import time
from pathlib import Path

import pytest

from kmeans import InputError
from kmeans.course.checks.attempts import explanation
from kmeans.course.checks.cases import grading_cases, public_cases
from kmeans.course.checks.mistakes import MINOR, NOTES
from kmeans.course.checks.mistakes import MISTAKES as NAMED
from kmeans.course.checks.tasks import TASKS
from kmeans.course.grading.rubric import load_rubric
from kmeans.course.grading.scoring import Grader, OtherKitError
from kmeans.course.grading.syntax import confine_syntax_errors
from kmeans.course.kit.assignment import load_assignment
from kmeans.course.kit.sources import PACKAGE
from kmeans.course.kit.starter import write_kit
from tests.course.catalogue import MISBEHAVIOURS, MISTAKES, SOLUTION_FILE, UNUSUAL, changed
from tests.course.solutions import CORRECT, LOOPS, fill_in, one_submission


@pytest.fixture
def scored(small_kit, score, tmp_path):
    """Score the plain solution with some TODOs rewritten, and text added to the end of files."""

    def run(changes, **endings):
        shutil.rmtree(tmp_path / "work", ignore_errors=True)
        work = fill_in(small_kit, tmp_path / "work", {**LOOPS, **changes})
        for name, text in endings.items():
            append(work / "kmeans" / f"{name}.py", text)
        return score(work)

    return run


def lost(result):
    """The mistake of each TODO that did not pass."""
    findings = result.findings.values()
    return {each.task: each.mistake or each.status for each in findings if each.status != "passed"}


def notes(result):
    return {each.mistake for each in result.findings.values() if each.mistake in NOTES}


def append(path, text):
    path.write_text(path.read_text() + text)


def score_on(kit, work, tmp_path, **options):
    with Grader(load_assignment(kit), load_rubric(None, seed=2)) as grader:
        return grader.score(one_submission(work, tmp_path), **options)


def test_the_untouched_kit_scores_nothing(small_kit, score):
    result = score(small_kit)
    assert (result.total, result.has_work) == (0, False)
    assert set(lost(result).values()) == {"not started"}


@pytest.mark.parametrize("style", CORRECT)
def test_correct_solutions_score_full_marks(scored, style):
    result = scored(CORRECT[style])
    assert (lost(result), result.total) == ({}, 100)


@pytest.mark.parametrize(("note", "task", "code"), UNUSUAL, ids=range(len(UNUSUAL)))
def test_unusual_work_gets_at_most_a_note(scored, note, task, code):
    result = scored({task: code})
    assert (lost(result), notes(result)) == ({}, {note} - {""})


@pytest.mark.parametrize(("mistake", "task", "code"), MISTAKES, ids=[each[0] for each in MISTAKES])
def test_a_mistake_is_named_and_costs_only_its_own_task(scored, mistake, task, code):
    result = scored({task: code})
    assert lost(result) == {task: mistake}
    points = load_rubric(None).points[task]
    assert result.total == 100 - (points / 2 if mistake in MINOR else points)
    assert f"{TASKS[task].file}, line " in result.findings[task].detail


def test_the_catalogue_has_every_mistake_that_can_be_named():
    tested_singly = {"waits", "memory", "outside-solution", "out-of-time", "leftover-code"}
    tested_singly |= {
        "no-function",
        "centroid-of-nothing",
        "changes-its-arguments",
        "unwritten-copy",
        "changed-elsewhere",
        "wrong-kind",
        "wrong-size",
        "wrong-order",
        "not-a-number",
        "constant-factor",
        "breaks-a-rule",
        "cannot-be-judged",
    }
    listed = {each[0] for each in MISTAKES + UNUSUAL} - {""}
    assert listed | set(MISBEHAVIOURS) | tested_singly == set(NAMED) > MINOR


@pytest.mark.parametrize(
    ("task", "old", "new", "line"),
    [
        ("centroid", "genes[0]", "self.genes.pop()", "self.genes.pop()"),
        ("assign", "cluster.centroid()", "cluster.centroid", "[cluster.centroid for cluster"),
        ("assign", "add_gene(gene)", "add_gene([gene])", "new[best].add_gene([gene])"),
    ],
)
def test_feedback_quotes_the_line_in_the_todo_itself(scored, task, old, new, line):
    assert line in explanation(scored(dict([changed(task, old, new)])).findings[task])


def edited(kit, folder, file, old, new):
    path = fill_in(kit, folder, LOOPS) / "kmeans" / file
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))
    return folder


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("gene.py", "# Logins:\n", "# Logins:\nimport numpy as np\n"),
        ("k_means.py", "# Logins:\n", "# Logins:\nimport numpy as np\n"),
        (
            "cluster.py",
            "    def __init__",
            '    __slots__ = ("genes", "_centroid")\n\n    def __init__',
        ),
    ],
)
def test_correct_work_runs_and_gets_full_marks(small_kit, score, student, tmp_path, file, old, new):
    work = edited(small_kit, tmp_path / "work", file, old, new)
    assert student(work, "-m kmeans data/human_cancer.pcl 2 euclidean h").returncode == 0
    assert lost(score(work)) == {}


def test_names_may_be_written_to_an_imported_stdout(small_kit, score, tmp_path):
    work = edited(
        small_kit, tmp_path / "work", "cluster.py", "print(name)", "stdout.write(name + '\\n')"
    )
    append(work / "kmeans" / "cluster.py", "\nfrom sys import stdout\n")
    assert lost(score(work)) == {}


def test_names_without_a_hash_sign_cost_no_function(small_kit, score, tmp_path):
    work = edited(
        small_kit, tmp_path / "work", "gene.py", "# Logins:\n", "# Logins:\nStudent One\n"
    )
    result = score(work)
    assert list(lost(result)) == ["main"]  # which is the program, and that cannot start
    assert "line 3" in explanation(result.findings["main"])


@pytest.mark.parametrize("released_kit", ["1.0.0", "2.0.0"], indirect=True)  # with `__future__`
def test_a_program_that_cannot_start_in_a_released_kit_is_reported(released_kit, tmp_path):
    work = edited(
        released_kit, tmp_path / "work", "gene.py", "# Logins:\n", "# Logins:\nimport os\n"
    )
    assert "__future__" in explanation(score_on(released_kit, work, tmp_path).findings["main"])


def test_no_needed_line_lies_behind_a_todo(small_kit):
    for path in (small_kit / "kmeans").glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            before_last = node.body[:-1] if isinstance(node, ast.FunctionDef) else []
            assert not any(isinstance(each, ast.Raise) for each in before_last), node.name


def test_a_missing_return_false_is_not_said_to_print(scored):
    code = "if isinstance(other, Cluster) and self.genes == other.genes:\n    return True"
    finding = scored({"cluster-equality": code}).findings["cluster-equality"]
    assert "rint" not in explanation(finding)


def test_the_first_wrong_round_is_the_one_that_is_named(scored):
    finding = scored(dict([changed("assign", "d = distance", "d = -distance")])).findings["assign"]
    assert "round 1" in explanation(finding).lower()


def test_a_round_may_use_what_the_loop_sets(scored):
    _, assign = changed("assign", "len(centroids)", "self.k")
    assert lost(scored({"assign": assign, "loop": "\n        self.k = k" + LOOPS["loop"]})) == {}
    assert lost(scored({"assign": assign})) == {"assign": "no-such-attribute"}


def test_a_minor_mistake_beside_a_major_one_earns_nothing(scored):
    _, code = changed("assign", 'float("inf")', "999")
    assert scored({"assign": code.replace("self.genes", "self.genes[:1000]")}).points["assign"] == 0


@pytest.mark.parametrize("mistake", MISBEHAVIOURS)
def test_misbehaviour_is_explained_and_costs_only_its_own_task(scored, mistake):
    assert lost(scored({"euclidean": MISBEHAVIOURS[mistake]})) == {"euclidean": mistake}


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits")
@pytest.mark.parametrize(
    ("code", "mistake"),
    [
        ("hoard = bytearray(3 << 30)", "memory"),
        ("import itertools; sum(itertools.repeat(0))", "endless"),
        ("import threading; threading.Event().wait()", "waits"),
        ("import os; os._exit(0)", "exits"),
    ],
)
def test_misbehaviour_that_python_cannot_catch(scored, code, mistake):
    assert lost(scored({"first-start": code})) == {"first-start": mistake}


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_children_end_with_the_submission(scored, tmp_path):
    note = tmp_path / "child"
    child = f"subprocess.Popen([{shutil.which('sleep')!r}, '60'])"
    code = f"\nimport subprocess\nwith open({str(note)!r}, 'w') as f: f.write(str({child}.pid))\n"
    assert lost(scored({}, main=code)) == {}

    def is_running():
        status = Path(f"/proc/{note.read_text()}/stat")
        return status.exists() and ") Z " not in status.read_text()

    assert any(not is_running() or time.sleep(0.1) for _ in range(50))


def test_importing_our_solution_earns_nothing(scored):
    code = SOLUTION_FILE.format(path=str(PACKAGE / "gene.py"))
    engine = "from kmeans.engine.partition import centroids"
    result = scored({"euclidean": code, "centroid": engine})
    assert lost(result) == {"euclidean": "outside-solution", "centroid": "crash"}


def test_answers_learnt_from_the_public_cases_fail_the_hidden_ones(scored):
    known = {
        tuple(values[0] for _, values in case["given"]["rows"]): case["expected"]
        for case in public_cases()["euclidean"]
    }
    result = scored({"euclidean": f"return {known}.get((self.values[0], other.values[0]), 0)"})
    assert (lost(result), result.findings["euclidean"].hidden) == ({"euclidean": "wrong"}, True)


def test_every_seed_has_the_public_cases_and_others_of_its_own():
    for task, public in public_cases().items():
        assert grading_cases(1)[task][: len(public)] == public
        assert grading_cases(1)[task] != grading_cases(2)[task]


@pytest.mark.parametrize("task", ["cluster-equality", "assign", "loop", "main"])
def test_each_todo_earns_its_marks_alone(small_kit, score, tmp_path, task):
    result = score(fill_in(small_kit, tmp_path / task, {task: LOOPS[task]}))
    assert [name for name, points in result.points.items() if points] == [task]


def test_using_a_later_todo_that_is_unfinished_costs_nothing_more(scored):
    add = "self.genes.add(gene)\nself.centroid()"
    result = scored({"cluster-set": ["self.genes = set()", add], "centroid": [None]})
    assert lost(result) == {"centroid": "not started"}


def test_work_built_on_a_wrong_container_pays_for_it_once(scored):
    names = {
        "cluster-set": [
            "self.genes, self.rows = set(), []",
            "self.genes.add(gene.name)\nself.rows.append(gene.values)",
        ],
        "print-names": "for name in sorted(self.genes): print(name)",
    }
    assert lost(scored(names)) == {"cluster-set": "names-for-genes"}
    names["centroid"] = "return sum(self.rows) / len(self.rows)"
    assert lost(scored(names)) == {"cluster-set": "names-for-genes"}
    a_list = dict([changed("assign", "add_gene", "genes.append")])
    a_list["cluster-set"] = ["self.genes = []", "self.genes.append(gene)"]
    assert lost(scored(a_list)) == {"cluster-set": "not-a-set"}


def test_a_bug_that_shows_only_in_a_later_todo_is_charged_to_its_own(scored):
    odd = "\n        if len(self.values) == 12 and other.name[0] == 'c' != self.name[0]: return 0"
    assert lost(scored({"spearman": odd + LOOPS["spearman"]})) == {"spearman": "wrong"}


def test_a_wrong_distance_kept_in_a_table_is_replaced_there_too(scored):
    table = "\nKEPT = {'euclidean': Gene.euclidean_distance, 'spearman': Gene.spearman_distance}\n"
    changes = dict([changed("euclidean", "+=", "="), changed("loop", "distance)", "KEPT[metric])")])
    assert list(lost(scored(changes, k_means=table))) == ["euclidean"]


def test_leftover_code_costs_nothing_unless_it_stops_the_program(scored):
    trial = '\nkm = KMeans("data/human_cancer.pcl")\nprint(km.perform_clustering(5, "euclidean"))\n'
    result = scored({}, k_means=trial)
    assert (lost(result), notes(result)) == ({}, {"leftover-code"})
    assert lost(scored({}, cluster="input()\n")) == {"main": "reads-input"}
    trial = "\nassert Gene('a', [0]).euclidean_distance(Gene('b', [2])) == 2\n"
    result = scored(dict([changed("euclidean", "math.sqrt", "")]), gene=trial)
    assert lost(result) == {"euclidean": "no-square-root"}


@pytest.mark.parametrize("how", ["broken", "missing"])
def test_a_file_that_cannot_be_imported_costs_only_its_own_tasks(small_kit, score, tmp_path, how):
    file = fill_in(small_kit, tmp_path / "work", LOOPS) / "kmeans" / "cluster.py"
    append(file, "from kmeans.nothing import x\n") if how == "broken" else file.unlink()
    own = {task.id for task in TASKS.values() if task.file == "cluster.py"}
    assert set(lost(score(tmp_path / "work"))) == own


@pytest.mark.parametrize(
    "broken",
    [
        "def f(self):\n        # nothing",
        "def f(self)\n        return 1",
        "def f(self):\n        a\n      b",
    ],
)
def test_a_syntax_error_is_confined_to_its_function(broken):
    source = f"class A:\n    def e(self): return 0\n    {broken}\n\n    def g(self): return 2\n"
    with pytest.raises(SyntaxError):
        exec(confine_syntax_errors(source, "a.py"), namespace := {})
    assert (namespace["A"]().e(), namespace["A"]().g()) == (0, 2)
    with pytest.raises(SyntaxError):
        namespace["A"]().f()


def test_a_syntax_error_that_no_check_meets_still_costs_once(scored):
    result = scored({}, cluster="\n\ndef unused():\n    return (\n")
    assert (lost(result), notes(result)) == ({"main": "syntax-error"}, set())


def test_allowed_packages_can_be_used_and_must_be_installed(small_kit, tmp_path):
    pytest.importorskip("pandas")
    tables = load_assignment(small_kit)
    write_kit(tmp_path / "kit", tables, allow=["SciPy", "pandas", "matplotlib"])
    code = """
        import matplotlib.pyplot, pandas
        from scipy.spatial.distance import euclidean
        return euclidean(self.values, other.values)
        """
    work = fill_in(tmp_path / "kit", tmp_path / "work", LOOPS | {"euclidean": code})
    assert lost(score_on(tmp_path / "kit", work, tmp_path)) == {}
    write_kit(tmp_path / "other", tables, allow=["not-installed-here"])
    with pytest.raises(InputError, match="pip install not-installed-here"):
        score_on(tmp_path / "other", work, tmp_path)


@pytest.mark.parametrize("released_kit", ["1.0.0"], indirect=True)
def test_a_released_kit_allows_the_usual_packages(released_kit, tmp_path, monkeypatch):
    pytest.importorskip("scipy")
    code = "import math, scipy.linalg\nreturn scipy.linalg.norm(self.values - other.values)"
    work = fill_in(released_kit, tmp_path / "work", LOOPS | {"euclidean": code})
    assert lost(score_on(released_kit, work, tmp_path)) == {}
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"pip install scipy$"):
        score_on(released_kit, work, tmp_path)


def test_given_todos_earn_no_points(small_kit, tmp_path):
    kit = tmp_path / "kit"
    write_kit(kit, load_assignment(small_kit), give=["loop", "spearman"])
    assert score_on(kit, kit, tmp_path).total == 0
    assert score_on(kit, fill_in(kit, tmp_path / "work", LOOPS), tmp_path).total == 100 - 14 - 10


def test_marks_earned_before_the_deadline_are_kept(small_kit, tmp_path, monkeypatch):
    hour_passed = tmp_path / "an hour passed"
    work = fill_in(small_kit, tmp_path / "work", LOOPS)
    append(work / "kmeans" / "k_means.py", f"open({str(hour_passed)!r}, 'w').close()\n")
    clock = time.monotonic
    monkeypatch.setattr(time, "monotonic", lambda: clock() + (3600 if hour_passed.exists() else 0))
    result = score_on(small_kit, work, tmp_path, deadline=clock() + 1800)
    assert (result.total, set(lost(result).values())) == (55, {"out-of-time"})


@pytest.mark.parametrize(
    ("solution", "expected"),
    [
        (CORRECT["java"], {}),
        (CORRECT["chatty"], {}),
        ({"loop": LOOPS["loop"]}, {task: "not started" for task in TASKS if task != "loop"}),
        (LOOPS | dict([changed("centroid", " / len(genes)", "")]), {"centroid": "sum-not-mean"}),
    ],
)
def test_work_in_a_released_kit_is_scored_on_that_kit(released_kit, tmp_path, solution, expected):
    work = fill_in(released_kit, tmp_path / "work", solution)
    assert lost(score_on(released_kit, work, tmp_path)) == expected


@pytest.mark.parametrize("released_kit", ["1.0.0"], indirect=True)
def test_work_is_never_scored_on_the_kit_of_another_release(released_kit, small_kit, tmp_path):
    for name, own, other in [("old", released_kit, small_kit), ("new", small_kit, released_kit)]:
        with pytest.raises(OtherKitError, match="another release"):
            score_on(other, fill_in(own, tmp_path / name, LOOPS), tmp_path)
