"""The manual's commands run, say what it claims, and link to pages that exist."""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from kmeans import analysis
from kmeans.cli.commands import COMMANDS
from kmeans.provided.listing import read_listing
from tests.conftest import ROOT
from tests.course.catalogue import changed
from tests.course.solutions import ARRAYS, JAVA, LOOPS, fill_in, make_results

PAGES = sorted((ROOT / "docs").glob("*.md"))
# A command, and any output that is shown for it.
STEP = re.compile(
    r"^    (?:python -m kmeans|gene-kmeans|(?=cat )) ?(.+)\n(?:\n```text\n((?s:.*?))```)?",
    re.MULTILINE,
)
OWN_LAB = re.compile(r"(?s)```py\n(.*?)```")
TIES_TO_LAST = LOOPS | dict([changed("assign", "d < smallest", "d <= smallest")])


def text_of(page):
    return page.read_text(encoding="utf-8")


def steps_of(name):
    return STEP.findall(text_of(ROOT / "docs" / name))


def assert_shown(shown, printed):
    """Three dots stand for what the page leaves out."""
    for piece in re.split(r"\n|\.\.\.", shown):
        assert piece.strip() in printed


def follow(cli, steps):
    for command, shown in steps:
        if command.startswith("cat "):
            printed = text_of(Path(command.removeprefix("cat ")))
        else:
            result = cli(*shlex.split(command))
            assert result.status == 0, (command, result.err)
            printed = result.out + result.err
        assert_shown(shown, printed)


def in_kit(folder, command):
    program = [sys.executable, "-m", "kmeans", *command.split()]
    return subprocess.run(program, cwd=folder, capture_output=True, text=True).stdout


@pytest.mark.parametrize(
    "name", sorted({p.name for p in PAGES if steps_of(p.name)} - {"students.md", "instructors.md"})
)
def test_commands_run_and_print_what_is_shown(cli, name):
    for lab in OWN_LAB.findall(text_of(ROOT / "docs" / name)):
        Path("spread.py").write_text(lab)
    follow(cli, steps_of(name))
    if name == "analysts.md":
        assert "YBR088C" in read_listing("cycle_pearson_5.txt").clusters[4]  # POL30, of replication
        assert Path("cycle_pearson_5.html").exists()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_all_output_that_is_shown_belongs_to_a_command(page):
    shown = [output for _, output in steps_of(page.name) if output]
    assert len(shown) == text_of(page).count("```text")


def test_a_student_sees_what_their_page_shows(cli, tmp_path):
    assert cli("starter", "kit").status == 0
    caret = "return math.sqrt(sum((x - y) ^ 2 for x, y in zip(self.values, other.values)))"
    stages = [{}, LOOPS | {"euclidean": caret}, TIES_TO_LAST, LOOPS, LOOPS]
    for number, (solution, step) in enumerate(zip(stages, steps_of("students.md"), strict=True)):
        folder = fill_in(tmp_path / "kit", tmp_path / f"stage{number}", solution, "student1")
        if number == len(stages) - 1:
            make_results(folder)
        assert_shown(step[1], in_kit(folder, step[0]))


def test_an_instructor_sees_what_their_page_shows(cli, tmp_path):
    starter, *grading = steps_of("instructors.md")
    follow(cli, [starter])
    work = {"student1": ARRAYS, "student2": TIES_TO_LAST, "student3": JAVA | {"main": [None]}}
    for login, solution in work.items():
        fill_in(tmp_path / "kit", tmp_path / "submissions" / login, solution, login)
    make_results(tmp_path / "submissions" / "student1")
    Path("roster.csv").write_text("\n".join(["login", *work]))
    follow(cli, grading)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert f"docs/{page.name}" in text_of(ROOT / "readme.txt")
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(path), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_every_option_in_the_manual_exists_and_every_option_is_in_the_manual(cli):
    helps = "".join(cli(*words, "--help").out for words in [[], *([name] for name in COMMANDS)])
    manual = "".join(map(text_of, [*PAGES, ROOT / "readme.txt"]))
    offered, mentioned = (set(re.findall(r"(?<![\w-])--[a-z][\w-]+", t)) for t in (helps, manual))
    of_other_tools = {"--check", "--editable"}
    assert mentioned - of_other_tools == offered - {"--output"}


def test_help_leads_with_the_assignment_and_a_typo_gets_a_suggestion(cli, refused):
    shown = cli("--help").out
    assert shown.index("human_cancer.pcl") < shown.index("instructors") < shown.index("analysts")
    assert "did you mean 'choose-k'" in refused("choosek", "t", "euclidean")


def test_a_file_named_like_a_command_needs_its_path(cli):
    Path("tree").write_text("a\t1\nb\t2\n")
    assert cli("./tree", 1, "euclidean", "x").out == "Cluster 1\na\nb\n"


def test_mypy_accepts_every_example(tmp_path):
    for page in [*PAGES, ROOT / "readme.txt"]:
        examples = doctest.DocTestParser().get_examples(text_of(page))
        (tmp_path / f"{page.stem.replace('-', '_')}_page.py").write_text(
            "".join(example.source for example in examples), encoding="utf-8"
        )
    options = ["--config-file=", "--ignore-missing-imports", "--allow-redefinition"]
    options += ["--follow-imports=silent", "--no-site-packages", f"--cache-dir={tmp_path}"]
    command = [sys.executable, "-m", "mypy", *options, *tmp_path.glob("*.py")]
    checked = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout


def test_the_manual_places_every_name_of_analysis():
    section = text_of(ROOT / "docs" / "python.md").partition("in the order of work")[2]
    assert sorted(re.findall(r"`(\w+)`", section)) == analysis.__all__
