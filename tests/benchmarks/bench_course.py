"""The kit, its checks, comparing and grading, each as a whole process."""

import json
import os
import random
import shutil
import subprocess
import sys

from kmeans.course.kit.assignment import load_assignment
from kmeans.course.kit.starter import write_kit
from kmeans.provided.listing import Listing, format_listing
from tests.benchmarks.harness import COURSE, ROOT, command, race
from tests.course.catalogue import MISBEHAVIOURS, MISTAKES
from tests.course.grading.classroom import read_rows
from tests.course.solutions import CORRECT, LOOPS, fill_in

OURS = {**os.environ, "PYTHONPATH": str(ROOT)}


def kit_and_results(scratch):
    """A kit on the course's tables, and the listings and JPGs of its runs."""
    kit, results = scratch / "kit", scratch / "kit results"
    if not kit.exists():
        assignment = load_assignment(COURSE)
        write_kit(kit, assignment)
        for run in assignment.runs:
            arguments = [kit / "data" / run.file, str(run.k), run.metric, results / run.name]
            program = [sys.executable, "-m", "kmeans", *arguments]
            subprocess.run(program, env=OURS, check=True, capture_output=True)
    return kit, results


def hand_in(scratch, folder, solution, login):
    """No two are alike: each one's code has its own login, and a function of its own."""
    kit, results = kit_and_results(scratch)
    shutil.copytree(results, fill_in(kit, folder, solution, login), dirs_exist_ok=True)
    with open(folder / "kmeans" / "gene.py", "a") as file:
        file.write(f"\n\ndef helper_of_{login}():\n    return {login!r}\n")
    return folder


def bench_kit(scratch):
    yield race("starter", command("starter", "kit", "--data", COURSE))
    yield race("gradescope", command("gradescope", "--data", COURSE))
    work = hand_in(scratch, scratch / "plain loops", LOOPS, "student1")
    yield race("the kit's check, plain loops", command("check", cwd=work), seconds=10)
    yield race("check, plain loops with hand-in", command("check", work), seconds=10)


def bench_compare(scratch):
    _, results = kit_and_results(scratch)
    yield race("compare, folders of 28 files", command("compare", results, results))
    draw, paths = random.Random(0), [scratch / "a.txt", scratch / "b.txt"]
    for path in paths:
        names = [f"G{number}" for number in draw.sample(range(200_000), 200_000)]
        path.write_text(format_listing(Listing([names[start::30] for start in range(30)])))
    yield race("compare, listings of 200,000 genes", command("compare", *paths, statuses=(1,)))


def bench_grade(scratch, students=200):
    """60% correct (half of those in plain loops), 30% mistaken, 5% unfinished, 5% misbehaving.

    The download is Canvas's. All hand in the correct results, which for wrong code is the dearest
    case to check.
    """
    draw, room, correct = random.Random(0), scratch / "submissions", set()
    roster = "Student,ID,SIS Login ID,Section\nPoints Possible,,,\n"
    for number in range(students):
        login, place = f"student{number}", number * 7 % 20
        if place < 12:
            solution = CORRECT[("loops", "arrays", "loops", "chatty")[place % 4]]
            correct.add(login)
        elif place < 18:
            solution = LOOPS | dict([draw.choice(MISTAKES)[1:]])
        elif place == 18:
            solution = dict(list(LOOPS.items())[: draw.randrange(len(LOOPS))])
        else:
            solution = LOOPS | {"euclidean": draw.choice(list(MISBEHAVIOURS.values()))}
        folder = hand_in(scratch, room / login, solution, login)
        shutil.make_archive(room / f"{login}_{1000 + number}_{5000 + number}_kit", "zip", folder)
        shutil.rmtree(folder)
        roster += f"{login},{1000 + number},{login},A\n"
    (scratch / "roster.csv").write_text(roster)
    download, out = shutil.make_archive(room, "zip", room), scratch / "graded"
    options = ["--data", scratch / "kit", "--roster", scratch / "roster.csv", "--jobs", 2]
    ours = command("grade", download, "-o", out, *options)
    result = race(f"grade, {students} mixed submissions", ours, repeats=1, seconds=0.3 * students)
    rows = read_rows(out / "upload.csv")[1:]
    assert {row["SIS Login ID"] for row in rows if row["k-means"] == "100"} == correct
    result.note = f"the {len(correct)} correct ones, and no others, have full marks"
    yield result


def bench_busy_machine(scratch, rivals_a_core=8):
    work = hand_in(scratch, scratch / "busy", LOOPS, "student1")
    spin = [sys.executable, "-S", "-c", "while True: pass"]
    rivals = [subprocess.Popen(spin) for _ in range(rivals_a_core * os.cpu_count())]
    try:
        result = race(
            f"check, beside {len(rivals)} busy processes", command("check", work), None, 1
        )
        program = [sys.executable, "-m", "kmeans", "check", work, "--json"]
        score = json.loads(subprocess.run(program, env=OURS, capture_output=True).stdout)
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()
    assert (score["score"], score["hand_in"][-1]["feedback"]) == (100, "")
    result.note = "full marks, with the hand-in verified"
    yield result
