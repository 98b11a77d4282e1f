"""Imports point one way, and only the command line prints or exits."""

import ast
from graphlib import TopologicalSorter

import pytest

from tests.conftest import ROOT

LEVELS = [
    {"provided"},
    {"gene", "cluster", "k_means"},
    {"formats"},
    {"engine"},
    {"analysis"},
    {"figures"},
    {"report"},
    {"course", "experiment"},
    {"cli"},
]
LEVEL = {part: number for number, parts in enumerate(LEVELS) for part in parts}
FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in sorted((ROOT / "kmeans").rglob("*.py"))
}
MODULES = [name for name in FILES if name not in ("kmeans", "kmeans.__main__")]


def nodes(module):
    return ast.walk(ast.parse(FILES[module].read_text(encoding="utf-8")))


def imports(module):
    """Our modules that it imports anywhere, inside functions and for type checking too."""
    found = set()
    for node in nodes(module):
        if isinstance(node, ast.ImportFrom):
            names = [f"{node.module}.{alias.name}" for alias in node.names]
            found |= {name if name in FILES else node.module for name in names}
        elif isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
    return found & FILES.keys()


@pytest.mark.parametrize("module", MODULES)
def test_imports_point_down(module):
    part = module.split(".")[1]
    theirs = {name.split(".")[1] for name in imports(module) if name != "kmeans"}
    assert {other for other in theirs if LEVEL[other] > LEVEL[part]} == set()
    if part == "course":  # which runs on NumPy and Pillow alone
        assert theirs.isdisjoint(["figures", "report", "experiment"])
    assert "kmeans" not in imports(module) or LEVEL[part] >= LEVEL["report"]


def test_there_is_no_import_cycle():
    graph = {module: imports(module) for module in FILES}
    graph["kmeans"].remove("kmeans.experiment.folder")  # named there only for type checkers
    order = TopologicalSorter(graph).static_order()
    assert set(order) == set(FILES)


def test_only_the_command_line_prints_or_exits():
    offenders = {
        module
        for module in MODULES
        if not module.startswith(("kmeans.cli", "kmeans.course.kit"))  # a kit has its own
        for node in nodes(module)
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("print", "sys.exit")
    }
    assert offenders == {"kmeans.cluster"}
