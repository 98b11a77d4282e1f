"""The kit as a student meets it."""

import ast
import gzip
import re
import shutil
import subprocess
import sys

import pytest

from kmeans import InputError
from kmeans.course.checks import sandbox
from kmeans.course.checks.tasks import FILES, TASKS
from kmeans.course.comparison import compare
from kmeans.course.kit.assignment import load_assignment
from kmeans.course.kit.checking import check_kit
from kmeans.course.kit.progress import report
from kmeans.course.kit.sources import PACKAGE, kit_package, student_file
from kmeans.course.kit.starter import write_kit
from kmeans.course.kit.todos import HINTS
from kmeans.engine.dataset import load_dataset
from kmeans.provided.rows import read_rows
from tests.conftest import ROOT
from tests.course.catalogue import MISTAKES, changed
from tests.course.solutions import CORRECT, LOOPS, fill_in


def texts_of(kit):
    for path in kit.rglob("*"):
        if path.is_file() and "__pycache__" not in path.parts:
            data = path.read_bytes()
            yield path, (gzip.decompress(data) if path.suffix == ".gz" else data).decode()


def checked(folder):
    result = check_kit(folder)
    return result.findings, report(folder, result)


def test_no_file_holds_a_line_of_the_solution(small_kit):
    answers = {"math.dist(self", "linalg.norm", "** 0.5", "np.sqrt", "1 - rho"}
    for file in FILES:
        removed = set(student_file(file, TASKS).splitlines()) - set(student_file(file).splitlines())
        lines = (line.partition("#")[0].strip() for line in removed)
        answers |= {line for line in lines if len(line) > 25}
    assert len(answers) > 25
    answers.remove("cluster.print_gene_names()")
    assert [(p.name, a) for p, text in texts_of(small_kit) for a in answers if a in text] == []


def test_its_files_are_ours_with_bodies_blanked(small_kit):
    for path in PACKAGE.glob("provided/*.py"):
        assert (small_kit / "kmeans" / "provided" / path.name).read_bytes() == path.read_bytes()
    for file in ("gene.py", "cluster.py", "k_means.py"):
        ours = (PACKAGE / file).read_text().splitlines()
        added = [line for line in student_file(file).splitlines() if line not in ours]
        assert all(
            re.search(r"^ *#|NotStarted|__main__|SystemExit|arrays import", line) for line in added
        )
        assert set(ours) <= set(student_file(file, TASKS).splitlines())
    assert "tuple" not in student_file("gene.py")
    assert "".join(map(student_file, FILES)).count("raise NotStarted") == len(HINTS)


def test_todos_can_be_given_and_hints_left_out(small_kit, tmp_path):
    write_kit(tmp_path / "kit", load_assignment(small_kit), ["euclidean", "first-start"], False)
    findings, _ = checked(tmp_path / "kit")
    assert [t for t in TASKS if findings[t].status == "passed"] == ["euclidean", "first-start"]
    assert "earn no points: `euclidean`, `first-start`" in (tmp_path / "kit/handout.md").read_text()
    code = (tmp_path / "kit" / "kmeans" / "cluster.py").read_text()
    assert ("# TODO centroid\n" in code, "Example:" in code) == (True, False)
    with pytest.raises(InputError, match="no TODO 'sperman'"):
        write_kit(tmp_path / "other", load_assignment(small_kit), ["sperman"])


def test_its_check_and_handout_follow_the_allowed_packages(small_kit, tmp_path):
    pytest.importorskip("scipy")
    code = "from scipy.linalg import norm\nreturn norm(self.values - other.values)"
    write_kit(tmp_path / "kit", load_assignment(small_kit), allow=["scipy"])
    assert "pytest scipy" in (tmp_path / "kit" / "handout.md").read_text()
    for name, kit, mistake in [("a", small_kit, "forbidden-package"), ("b", tmp_path / "kit", "")]:
        findings, _ = checked(fill_in(kit, tmp_path / name, {"euclidean": code}))
        assert findings["euclidean"].mistake == mistake


def test_the_handouts_example_runs(finished, student):
    assert "0 failed" in student(finished, "-m doctest -v handout.md").stdout


def test_an_unwritten_random_start_blocks_nothing(small_kit, tmp_path):
    findings, _ = checked(fill_in(small_kit, tmp_path / "work", LOOPS | {"random-start": [None]}))
    assert [task for task in TASKS if findings[task].status != "passed"] == ["random-start"]


def test_the_listing_may_be_redirected_to_its_own_name(finished, tmp_path):
    arguments = [sys.executable, "-m", "kmeans", "human_cancer.pcl", "5", "euclid", tmp_path / "x"]
    with open(tmp_path / "x_euclidean_5.txt", "wb") as file:
        subprocess.run(arguments, cwd=finished, stdout=file, check=True)
    expected = (finished / "human_euclidean_5.txt").read_bytes()
    assert (tmp_path / "x_euclidean_5.txt").read_bytes() == expected


def test_the_check_ends_even_if_killing_the_process_tree_fails(finished, monkeypatch):
    monkeypatch.setattr(sandbox, "_kill_with_children", lambda process_id: None)
    monkeypatch.setattr(sandbox, "STOP_SECONDS", 0.1)
    assert check_kit(finished).all_passed


def test_it_imports_only_numpy_pillow_pytest_and_itself(small_kit):
    imported = set()
    for path in small_kit.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module)
    outside = {name.partition(".")[0] for name in imported} - set(sys.stdlib_module_names)
    assert outside == {"numpy", "PIL", "pytest", "kmeans"}
    ours = [small_kit / name.replace(".", "/") for name in imported if name.startswith("kmeans.")]
    assert [path for path in ours if not (path.is_dir() or path.with_suffix(".py").exists())] == []


def test_every_todo_is_in_the_handout_and_the_index_and_has_an_example(small_kit):
    handout, index = (small_kit / "handout.md").read_text(), ROOT / "docs" / "handout-index.md"
    assert re.findall(r"(?m)^\| `([a-z-]+)` \| `\w+\.py`", handout) == list(TASKS)
    for task in TASKS.values():
        assert f"`{task.id}`" in index.read_text()
        todos = re.findall(rf"(?s)# TODO {task.id}:.*?raise", student_file(task.file))
        assert todos
        assert all("Example: " in todo for todo in todos)
    for file, test in re.findall(r"`(tests/\S+\.py)::(\w+)`", index.read_text()):
        assert f"def {test}(" in (ROOT / file).read_text()


def test_untouched_it_shows_every_todo_as_not_started(small_kit, student):
    done = student(small_kit, "-m kmeans check")
    lines = done.stdout.splitlines()
    assert [(line.split()[0], line.endswith("not started")) for line in lines[:12]] == [
        (task, True) for task in TASKS
    ]
    assert done.returncode == 1
    assert "Next: write TODO gene-equality" in done.stdout
    assert "12 failed" in student(small_kit, "-m pytest -p no:cacheprovider").stdout
    run = student(small_kit, "-m kmeans human_cancer.pcl 5 euclidean human")
    assert (run.returncode, run.stdout) == (2, "")
    assert run.stderr.startswith("error: TODO main is not finished")


@pytest.mark.parametrize("file", [*FILES, "__main__.py", "../tests/test_todos.py"])
def test_a_file_run_directly_says_which_command_to_use(small_kit, student, file):
    (line,) = student(small_kit / "kmeans", file).stderr.splitlines()
    assert "run: python -m " in line


def test_a_solution_passes_and_reproduces_the_java_results(reference, student, tmp_path):
    assignment = load_assignment(reference / "course")
    assert write_kit(tmp_path / "kit", assignment) == []
    work = fill_in(tmp_path / "kit", tmp_path / "work", CORRECT["arrays"])
    for run in assignment.runs:
        assert student(work, run.command.removeprefix("python")).returncode == 0
    assert compare(str(reference / "course" / "expected"), str(work)).verdict == "identical"
    assert "public checks passed\n\nNext: fill in readme" in student(work, "-m kmeans check").stdout


def test_a_finished_kit_passes_every_form_of_the_checks(finished, student, cli):
    assert "Next: answer the questions" in student(finished, "-m kmeans check").stdout
    tested = student(finished, "-m pytest -p no:cacheprovider")
    assert (tested.returncode, "public checks passed" in tested.stdout) == (0, True)
    assert student(finished, "-m kmeans compare tests/expected . --strict").returncode == 0
    ours = cli(finished / "data" / "yeast_stress.pcl", 7, "euclid", "ours").out
    assert ours == (finished / "yeast_euclidean_7.txt").read_text()


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_make_runs_the_results_and_the_checks(small_kit, tmp_path):
    work = fill_in(small_kit, tmp_path / "work", LOOPS)
    assert "make results" in checked(work)[1]
    command = ["make", "results", "check", f"PYTHON={sys.executable}"]
    made = subprocess.run(command, cwd=work, capture_output=True, text=True, check=True)
    assert "Next: fill in readme.txt" in made.stdout
    (work / "yeast_spearman_7.txt").write_text((work / "yeast_euclidean_7.txt").read_text())
    assert "7 spearman yeast` again" in checked(work)[1]


def test_our_own_answers_pass_as_the_kit_has_them(small_kit, tmp_path):
    shutil.copytree(small_kit, tmp_path / "work")
    for path, text in kit_package(given=TASKS).items():
        (tmp_path / "work" / path).write_text(text)
    assert check_kit(tmp_path / "work").all_passed


@pytest.mark.parametrize("name", ["rho-as-distance", "centroid-of-ranks", "any-unchanged"])
def test_a_mistake_is_named_with_its_first_divergence(small_kit, tmp_path, name):
    task, code = next(entry[1:] for entry in MISTAKES if entry[0] == name)
    findings, text = checked(fill_in(small_kit, tmp_path / "work", {**LOOPS, task: code}))
    assert findings[task].mistake == name
    assert findings["main"].blockers == (task,)
    assert f"Next: fix TODO {task}" in text
    place = r"cluster \d \(distance [\d.]+\)"
    assert re.search(rf"round \d\.\s+\w+ went to {place},\s+but should have gone to {place}", text)
    assert "checks passed" not in text


def test_a_syntax_error_blocks_its_file_and_is_shown(small_kit, tmp_path):
    work = fill_in(small_kit, tmp_path / "work", {**LOOPS, "centroid": "return ["})
    findings, text = checked(work)
    assert (findings["spearman"].status, findings["loop"].blockers) == ("passed", ("cluster.py",))
    assert re.search(r"(?s)Next: fix kmeans/cluster.py.*line \d+.*never closed", text)


def test_asking_for_a_centroid_for_every_gene_averages_once_a_round(small_kit, student, tmp_path):
    solution = {**LOOPS, "centroid": "\n        print('averaging')" + LOOPS["centroid"]}
    solution |= [changed("assign", "gene, centroids[i]", "gene, clusters[i].centroid()")]
    work = fill_in(small_kit, tmp_path / "work", solution)
    assert check_kit(work).all_passed
    assert student(work, "-m kmeans human_cancer.pcl 1 euclidean x").stdout.count("averaging") == 1


def test_a_run_that_truly_cycles_is_stopped(finished, student, tmp_path):
    table = "a 6 7 0 -5;b 2 -7 -9 1;c 9 -9 -1 2;d 4 -5 3 -2;e 0 4 1 6"
    (tmp_path / "t.pcl").write_text(table.replace(" ", "\t").replace(";", "\n"))
    done = student(finished, f"-m kmeans {tmp_path}/t.pcl 2 spearman {tmp_path}/t")
    assert done.returncode == 2
    assert "The clusters are cycling" in done.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_its_reader_agrees_with_ours(tmp_path, encoding):
    path = tmp_path / "t.pcl"
    rows = "a 1.5 2;b -0.0 1e-3;a 1.5 2;a 3.5 4;a#2 5.5 6;é 7.5 8;;b 0 .001;a 9.5 9;"
    path.write_bytes(rows.replace(" ", "\t").replace(";", "\r\n").encode(encoding))
    for table in (path, ROOT / "data" / "yeast_stress.pcl"):
        ours = load_dataset(table)
        theirs = [(name, values.tolist()) for name, values in read_rows(table)]
        assert theirs == list(zip(ours.names, ours.values.tolist()))


@pytest.mark.parametrize("text", ["a\t1\nb\tx\n", "a\t1\t2\nb\t1\n", "a\t1\nb,1\n"])
def test_its_reader_names_a_bad_line(tmp_path, text):
    (tmp_path / "t.pcl").write_text(text)
    with pytest.raises(InputError, match="line 2"):
        read_rows(tmp_path / "t.pcl")
