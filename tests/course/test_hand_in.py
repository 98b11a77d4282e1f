"""The files, names and results that are handed in beside the code."""

import shutil

from kmeans.course.kit.assignment import load_assignment
from tests.course.catalogue import MISTAKES
from tests.course.solutions import LOOPS, fill_in


def test_a_whole_hand_in_has_no_faults(finished, score):
    result = score(finished)
    assert (result.total, result.remarks) == (100, [])
    assert [part.share for part in result.hand_in.values()] == [1, 1, 1]


def test_results_may_be_renamed_moved_and_redirected(finished, score, tmp_path):
    work = shutil.copytree(finished, tmp_path / "work")
    listing = work / "human_euclidean_5.txt"
    redirected = f"debug\n{listing.read_text()}done\n".replace("\n", "\r\n")
    listing.write_bytes(redirected.encode("utf-16"))
    (work / "out").mkdir()
    for file in work.glob("human_*"):
        name = file.name.replace("human", "Mine").replace("euclidean", "euclid")
        file.rename(work / "out" / name)
    assert score(work).remarks == []


def test_results_that_the_code_does_not_produce_are_found(finished, score, tmp_path):
    work = shutil.copytree(finished, tmp_path / "work")
    shutil.copy(work / "human_spearman_5.txt", work / "human_euclidean_5.txt")
    shutil.copy(work / "yeast_spearman_7_1.jpg", work / "yeast_spearman_7_2.jpg")
    main = work / "kmeans" / "main.py"
    main.write_text(main.read_text().replace("student1", ""))
    result = score(work)
    assert result.hand_in["results"].share == 0.5
    names, listing, picture = result.remarks
    assert names.endswith("top of main.py")
    assert listing.startswith("human_euclidean_5: the listing is not what the code produces")
    assert picture.endswith("not what the code produces: yeast_spearman_7_2.jpg")


def test_results_are_held_against_the_students_code_and_not_ours(
    small_kit, finished, student, score, tmp_path
):
    _, task, code = next(entry for entry in MISTAKES if entry[0] == "centroid-of-ranks")
    work = fill_in(small_kit, tmp_path / "work", {**LOOPS, task: code}, "student1")
    run = load_assignment(small_kit).runs[0]
    student(work, run.command.removeprefix("python"))
    assert score(work).hand_in["results"] == (0.25, [])
    shutil.copy(finished / f"{run.stem}.txt", work)
    assert "not what the code produces" in score(work).hand_in["results"].faults[0]
