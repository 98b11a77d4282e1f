"""Imports point one way, and only the command line prints or exits."""

import ast

import pytest

from tests.conftest import ROOT

LEVELS = [
    {"errors"},
    {"numeric"},
    {"formats"},
    {"gene", "cluster", "k_means", "engine"},
    {"analysis"},
    {"course", "figures"},
    {"cli"},
]
LEVEL = {part: number for number, parts in enumerate(LEVELS) for part in parts}
MODULES = [
    path.relative_to(ROOT / "kmeans")
    for path in sorted((ROOT / "kmeans").rglob("*.py"))
    if "kit" not in path.parts and not (path.parent.name == "kmeans" and path.stem[0] == "_")
]


def nodes(module):
    return ast.walk(ast.parse((ROOT / "kmeans" / module).read_text(encoding="utf-8")))


@pytest.mark.parametrize("module", MODULES, ids=str)
def test_imports_point_down(module):
    part = module.parts[0].removesuffix(".py")
    imported = []
    for node in nodes(module):
        if isinstance(node, ast.ImportFrom):
            imported += [f"{node.module}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.Import):
            imported += [alias.name for alias in node.names]
    ours = {name.split(".")[1] for name in imported if name.startswith("kmeans.")}
    assert {other for other in ours if LEVEL.get(other, 0) > LEVEL[part]} == set()
    assert {"course", "figures"} - (ours | {part}) or part == "cli"


def test_only_the_command_line_prints_or_exits():
    offenders = {
        str(module)
        for module in MODULES
        if module.parts[0] != "cli"
        for node in nodes(module)
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("print", "sys.exit")
    }
    assert offenders == {"cluster.py"}
