import io
import re

import pytest
from PIL import Image

from kmeans.course.kit.sources import template
from tests.course.grading.classroom import code, edit, read_rows, readme, work
from tests.figures.browsers import chromium

ANSWER = "The third cluster is the stress response."


def jpeg(colour):
    picture = io.BytesIO()
    Image.new("RGB", (8, 4), colour).save(picture, "JPEG")
    return picture.getvalue()


def test_answers_stand_beside_heatmaps_and_stay_text(grade, tmp_path):
    pictures = {f"human_spearman_5_{n}.jpg": jpeg("red") for n in (10, 2)}
    filled = template("readme.txt").replace("Login:", "Login: s1", 1) + "\nStripes <script>"
    tree = {
        "a": work(90) | pictures | {"readme.txt": filled.replace("s login:", "s login: s2")},
        "b": readme("s2", "s1"),
        "s3": {"kmeans": work(80)["kmeans"], "readme.pdf": "%PDF", "x_1.jpg": "<html>"},
    }
    pair, other = grade(tree).text("answers.html").split("<article")[1:]
    assert re.search("s1 .* and s2 .*<h3>Observations</h3>", pair)
    assert "Stripes &lt;script&gt;" in pair
    assert re.findall('alt="(.*?)"', pair) == ["Cluster 2", "Cluster 10"]
    (place,) = set(re.findall('src="(.*?)"', pair))
    assert (tmp_path / "out" / place).read_bytes() == jpeg("red")
    assert re.search("Open readme.pdf.*No heatmaps", other)
    grade({"a": work(90)})
    assert not (tmp_path / "out" / place).exists()


@pytest.mark.parametrize(
    ("files", "shown"),
    [
        ({"kit": work(90) | {"README.md": ANSWER}}, ANSWER),
        ({"kit": work(90) | {"readme (1).txt": ANSWER}}, ANSWER),
        ({"kit": work(90), "answers.txt": ANSWER}, ANSWER),
        ({"kit": work(90), "notes.txt": "word " * 9000 + ANSWER}, ANSWER),
        ({"kit": work(90), "report.docx": "PK"}, "Open report.docx"),
        ({"kit": work(90), "answers.rar": "Rar!"}, "answers.rar"),
    ],
)
def test_every_document_is_shown_or_linked(grade, files, shown):
    page = grade({"s1": files, "s2": work(80)}, "s1\ns2").text("answers.html")
    first, second = page.split("<article")[1:]
    assert shown in first
    assert "No written answers." not in first
    assert "No written answers." in second


def test_the_required_heatmaps_come_first_and_from_the_graded_copy(grade, tmp_path):
    experiments = {
        f"a_euclidean_{k}_{n}.jpg": jpeg("blue") for k in range(8, 38) for n in range(1, 9)
    }
    backup = {"kmeans": code(10), "yeast_spearman_7_1.jpg": jpeg("green")}
    final = work(90, "s1") | experiments | {"yeast_spearman_7_1.jpg": jpeg("red")}
    page = grade({"s1": {"backup": backup, "final": final}}).text("answers.html")
    run, place = re.search('<h3>(.*?)</h3><div class="run">.*?src="(.*?)"', page).groups()
    assert (run, (tmp_path / "out" / place).read_bytes()) == ("yeast_spearman_7", jpeg("red"))


def test_a_class_is_marked_in_a_browser(grade, tmp_path):
    out = tmp_path / "out"
    tree = {f"s{n}": work(90, f"s{n}", name=f"Student {n}") | {"a.txt": ANSWER} for n in (1, 2, 3)}
    grade(tree | {"s4": work(80, "s4", "s5"), "s5": readme("s5", "s4")})
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 650})
        page.goto((out / "answers.html").as_uri())
        assert page.inner_text("#progress") == "4 of 4 left to mark"
        assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
        page.keyboard.type("8.5")
        page.fill("textarea", "=très bien")
        page.keyboard.press("Control+Enter")
        page.keyboard.type("85\n")
        assert "Student 2" in page.inner_text("article:visible h2")  # held by the slip
        page.fill("[name=observations]", "7")
        page.keyboard.type("\n\n6")
        page.reload()
        assert page.inner_text("#progress") == "1 of 4 left to mark"
        assert page.locator("nav .unmarked").all_inner_texts() == ["Student 3"]
        with page.expect_download() as download:
            page.keyboard.press("Control+s")
        download.value.save_as(out / download.value.suggested_filename)

        assert grade().totals == {"s1": 98.5, "s2": 97, "s3": "", "s4": 86, "s5": 86}
        assert read_rows(out / "grades.csv")[0]["comments"] == "'=très bien"
        edit(out / "grades.csv", {"s2": {"observations": "9"}})
        assert grade().totals["s2"] == 99
        page.reload()
        page.click("nav button:text('Student 2')")
        assert page.input_value("[name=observations]") == "9"
        page.keyboard.press("Alt+u")
        assert "Student 3" in page.inner_text("article:visible h2")
