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

PAGES = sorted((ROOT / "docs").glob("*.md"))
COMMAND_OR_OUTPUT = re.compile(r"^    python -m kmeans (.+)$|^```text\n([^`]*)```", re.MULTILINE)


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page", ["tutorial", "tutorial-rnaseq", "assignment", "tables", "prepare", "clustering"]
)
def test_commands_run_and_print_what_is_shown(cli, page):
    steps = COMMAND_OR_OUTPUT.findall(text_of(ROOT / "docs" / f"{page}.md"))
    assert steps
    for command, shown in steps:
        if command:
            result = cli(*shlex.split(command))
            assert result.status == 0, (command, result.err)
        for line in shown.splitlines():
            assert line in result.out + result.err
    if page == "tutorial":
        assert "YBR088C" in read_listing("cycle_pearson_5.txt").clusters[4]  # POL30
        assert Path("cycle_pearson_5.html").exists()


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
