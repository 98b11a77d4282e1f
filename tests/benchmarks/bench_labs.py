"""Checking and grading work that has all four labs, each as a whole process."""

import random
import shutil

import nbformat
from nbclient import NotebookClient

from kmeans.course.kit.assignment import load_assignment
from kmeans.course.kit.labs import SHIPPED
from kmeans.course.kit.starter import write_kit
from tests.benchmarks.bench_course import kit_and_results
from tests.benchmarks.harness import COURSE, command, race
from tests.course.catalogue import MISBEHAVIOURS, MISTAKES
from tests.course.grading.classroom import read_rows
from tests.course.lab_solutions import LAB_ARRAYS, LAB_LOOPS, SLIPS
from tests.course.lab_work import done
from tests.course.solutions import ARRAYS, LOOPS


def lab_kit(scratch):
    """Its notebooks have their pictures, as those that are handed in do."""
    kit = scratch / "lab kit"
    if not kit.exists():
        write_kit(kit, load_assignment(COURSE), labs=SHIPPED)
        shown = shutil.copytree(kit, scratch / "lab kit with pictures")
        solved = done(kit, scratch / "solved labs", LAB_ARRAYS, ARRAYS, ".ipynb")
        for path in solved.glob("lab_*.ipynb"):
            notebook, blank = nbformat.read(path, 4), nbformat.read(kit / path.name, 4)
            NotebookClient(notebook, resources={"metadata": {"path": solved}}).execute()
            for cell, original in zip(notebook.cells, blank.cells):
                cell.source = original.source
            nbformat.write(notebook, shown / path.name)
    return kit, scratch / "lab kit with pictures"


def with_slips(draw, count):
    slips = draw.sample(list(SLIPS), count)
    return LAB_LOOPS | {todo: LAB_LOOPS[todo].replace(*SLIPS[todo]) for todo in slips}


def bench_check_labs(scratch):
    kit, _ = lab_kit(scratch)
    for name, labs, status in [
        ("right", LAB_LOOPS, 0),
        ("all wrong", with_slips(random.Random(0), len(SLIPS)), 1),
    ]:
        work = done(kit, scratch / f"labs {name}", labs)
        ours = command("check", cwd=work, statuses=(status,))
        yield race(f"the kit's check, plain loops, four labs {name}", ours)


def bench_grade_labs(scratch, students=200):
    """Half are correct. 30% have one to three slips in their labs, 10% a mistake in their classes
    and a slip, 5% unfinished labs, and 5% a function that misbehaves.

    Two in three work in notebooks. Three in four use plain loops throughout.
    """
    (kit, shown), (_, results) = lab_kit(scratch), kit_and_results(scratch)
    draw, room, correct = random.Random(0), scratch / "lab submissions", set()
    for number in range(students):
        login, place, classes = f"student{number}", number * 7 % 20, LOOPS
        if place < 10:
            classes, labs = (ARRAYS, LAB_ARRAYS) if place % 2 else (LOOPS, LAB_LOOPS)
            correct.add(login)
        elif place < 16:
            labs = with_slips(draw, draw.randint(1, 3))
        elif place < 18:
            classes, labs = LOOPS | dict([draw.choice(MISTAKES)[1:]]), with_slips(draw, 1)
        elif place == 18:
            labs = dict(list(LAB_LOOPS.items())[: draw.randrange(len(LAB_LOOPS))])
        else:
            labs = LAB_LOOPS | {draw.choice([*LAB_LOOPS]): draw.choice([*MISBEHAVIOURS.values()])}
        form = ".ipynb" if number % 3 else ".py"
        folder = done(shown, room / login, labs, classes, form, login, f"As {login} sees it.")
        shutil.copytree(results, folder, dirs_exist_ok=True)
        shutil.make_archive(folder, "zip", folder)
        shutil.rmtree(folder)
    download, out = shutil.make_archive(room, "zip", room), scratch / "graded labs"
    ours = command("grade", download, "-o", out, "--data", kit, "--jobs", 2)
    work = f"grade, {students} mixed submissions with four labs"
    result = race(work, ours, repeats=1, seconds=1.5 * students)
    rows = read_rows(out / "grades.csv")
    assert {row["login"] for row in rows if row["score"] == "160"} == correct
    result.note = f"the {len(correct)} correct ones, and no others, have full marks"
    yield result
