"""Every written answer to a lab reaches the marker."""

import html
import re
import shutil

import jupytext
import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

from kmeans.course import grade_class
from kmeans.course.grading.documents import NO_ANSWER
from kmeans.course.kit.checking import check_kit
from tests.course.lab_work import as_colab_exports
from tests.figures.browsers import chromium

WORDS = "The second row <groups> by shape"
PLACEHOLDER = "*Replace this line with your answer. In a notebook, double-click it first.*"


def replacing(old, new):
    def edit(cells):
        cell = next(cell for cell in cells if old in cell.source)
        cell.source = cell.source.replace(old, new)

    return edit


def without_the_question(cells):
    cells[-4:] = [new_markdown_cell(WORDS)]


IN_A_NOTEBOOK = {
    "in its cell": replacing(PLACEHOLDER, WORDS),
    "after the placeholder": replacing(PLACEHOLDER, f"{PLACEHOLDER} {WORDS}"),
    "inside the question": replacing("z-scores? Where", f"z-scores?\n\n{WORDS}\n\nWhere"),
    "as if it were a signature": replacing(PLACEHOLDER, f"Name: {WORDS}"),
    "under a heading": replacing(PLACEHOLDER, f"## Question\n### 1\n{WORDS}"),
    "after a picture": replacing(PLACEHOLDER, f"![](data:image/png;base64,{'A' * 99999})\n{WORDS}"),
    "in comments": lambda cells: cells.append(new_code_cell(f"# {WORDS}")),
    "in comments beside code": lambda cells: cells.append(new_code_cell(f"x = 1  # {WORDS}")),
    "in the last cell": replacing("jupyter.check_saved", f"# {WORDS}\njupyter.check_saved"),
    "in a string": lambda cells: cells.append(new_code_cell(f'"""\n{WORDS}\n"""')),
    "printed": lambda cells: cells.append(new_code_cell(f'print("{WORDS}")')),
    "as bare words in a code cell": lambda cells: cells.append(new_code_cell(WORDS)),
    "in a raw cell": lambda cells: cells.append(new_raw_cell(WORDS)),
    "in place of the question": without_the_question,
}
IN_A_SCRIPT = {
    "in comments": f"# {WORDS}\n",
    "without #": f"{WORDS}\n",
    "after a marker": f"\n# %%\n# {WORDS}\n",
    "on a marker's line": f"\n# %% {WORDS}\n",
    "in a text cell": f'\n#%% [markdown]\n"""\n{WORDS}\n"""\n',
}
FORMS = {
    "lab_explore.ipynb": nbformat.writes,
    "exported.py": as_colab_exports,
    "lab_explore.py": lambda notebook: jupytext.writes(notebook, "py:percent"),
}


@pytest.fixture(scope="module")
def ways(lab_kit):
    """By its name, each way's file and text."""
    ways = {}
    for name, edit in {**IN_A_NOTEBOOK, "none": replacing("## A real table", "## Yeast")}.items():
        notebook = nbformat.read(lab_kit / "lab_explore.ipynb", 4)
        edit(notebook.cells)
        ways |= {f"{name}, {file}": (file, write(notebook)) for file, write in FORMS.items()}
    script = (lab_kit / "lab_explore.py").read_text()
    return ways | {name: ("lab_explore.py", script + end) for name, end in IN_A_SCRIPT.items()}


def test_every_answer_is_shown_and_its_file_is_linked(lab_kit, ways, tmp_path):
    for number, (file, text) in enumerate(ways.values()):
        (folder := tmp_path / "class" / f"s{number:02}").mkdir(parents=True)
        (folder / file).write_text(text)
    grade_class(tmp_path / "class", tmp_path / "out", data=lab_kit)
    articles = (tmp_path / "out" / "answers.html").read_text().split("<article")[1:]
    for (name, (file, text)), article in zip(ways.items(), articles, strict=True):
        is_answered = not name.startswith("none")
        assert (html.escape(WORDS) in article, NO_ANSWER not in article) == (is_answered,) * 2, name
        assert "What sets the two clusters apart" in article
        assert not re.search("check_saved|# %%|goes below|def z_scores", article), name
        (link,) = re.findall(f'href="(.*?)" target="_blank">Open {file}', article)
        assert (tmp_path / "out" / link).read_text() == text


@pytest.mark.parametrize("file", FORMS)
def test_comments_just_above_the_question_are_shown_too(lab_kit, tmp_path, file):
    notebook = nbformat.read(lab_kit / "lab_explore.ipynb", 4)
    notebook.cells.insert(-4, new_code_cell(f"# {WORDS}"))
    notebook.cells.insert(4, new_code_cell("# About my code"))
    (tmp_path / "class" / "s1").mkdir(parents=True)
    (tmp_path / "class" / "s1" / file).write_text(FORMS[file](notebook))
    grade_class(tmp_path / "class", tmp_path / "out", data=lab_kit)
    page = (tmp_path / "out" / "answers.html").read_text()
    assert (html.escape(WORDS) in page, "About my code" in page) == (True, False)


@pytest.mark.parametrize("name", ["in comments, exported.py", "none, lab_explore.ipynb"])
def test_the_kit_sees_the_same_answers(lab_kit, ways, tmp_path, name):
    work, (file, text) = shutil.copytree(lab_kit, tmp_path / "work"), ways[name]
    (work / file).write_text(text)
    assert check_kit(work, "explore").unanswered == ([file] if name.startswith("none") else [])


def test_the_marks_of_four_labs_fit_a_narrow_window(lab_kit, tmp_path):
    (folder := tmp_path / "class" / "s1").mkdir(parents=True)
    shutil.copy(lab_kit / "lab_explore.py", folder)
    grade_class(tmp_path / "class", tmp_path / "out", data=lab_kit)
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1000, "height": 650})
        page.goto((tmp_path / "out" / "answers.html").as_uri())
        assert page.locator("input[name^=lab-]").count() == 4
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("file", FORMS)
def test_code_alone_is_not_yet_an_answer(lab_kit, tmp_path, file):
    work = shutil.copytree(lab_kit, tmp_path / "work")
    notebook = nbformat.read(lab_kit / "lab_explore.ipynb", 4)
    notebook.cells.append(new_code_cell('jupyter.check("z-scores")'))
    (work / file).write_text(FORMS[file](notebook))
    assert check_kit(work, "explore").unanswered == [file]
