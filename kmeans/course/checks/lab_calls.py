"""Call one function of a lab, with values that travel as JSON, and without running the lab."""

from __future__ import annotations

import ast
import linecache
import numbers
import symtable
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

from .loading import package
from .rounds import their
from .tasks import Json

_DEFINITIONS = ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef


def encode(value: Any) -> Any:
    """A tuple becomes a list. What JSON lacks becomes {its kind: its contents}."""
    kind = type(value).__name__
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, int | str):
        return value
    if isinstance(value, numbers.Real):
        return float(value)
    if isinstance(value, list | tuple):
        return [encode(item) for item in value]
    if isinstance(value, np.ndarray):
        return {"array": encode(value.tolist())}
    if isinstance(value, set | frozenset):
        return {"set": sorted(map(encode, value), key=repr)}
    if isinstance(value, dict):
        return {"dict": sorted(map(encode, value.items()), key=lambda item: repr(item[0]))}
    if kind == "Gene":
        return {"Gene": [value.name, value.values.tolist()]}
    if kind == "Cluster":
        return {"Cluster": sorted(map(encode, value.genes), key=repr)}
    return {"other": repr(value)[:200]}


def cluster_of(genes: Collection[Any], *centroid: Any) -> Any:
    """A Cluster that has these Genes."""
    cluster = their("Cluster")(*centroid)
    for gene in genes:
        cluster.add_gene(gene)
    return cluster


def decode(value: Any, genes: Json | None = None) -> Any:
    """A Gene that comes twice is one object, as it is in the lab, where `is` can compare them."""
    genes = {} if genes is None else genes
    if isinstance(value, list):
        return [decode(item, genes) for item in value]
    if not isinstance(value, dict):
        return value
    ((kind, contents),) = value.items()
    if kind == "Gene":
        return genes.setdefault(repr(contents), their("Gene")(*contents))
    makers: Json = {"array": np.array, "set": set, "dict": dict, "Cluster": cluster_of}
    return makers[kind](decode(contents, genes))


def _tables(table: symtable.SymbolTable) -> Iterator[symtable.SymbolTable]:
    yield table
    for child in table.get_children():
        yield from _tables(child)


def global_names(statement: ast.stmt) -> tuple[set[str], set[str]]:
    """The module's names that a statement sets, and those that it reads."""
    top = symtable.symtable(ast.unparse(statement), "lab", "exec")
    symbols = [each for table in _tables(top) for each in table.get_symbols()]
    return (
        {each.get_name() for each in top.get_symbols() if each.is_assigned() or each.is_imported()},
        {each.get_name() for each in symbols if each.is_global() and each.is_referenced()},
    )


def _filled_names(statement: ast.stmt) -> set[str]:
    """The lists, sets and dicts that a statement adds to."""
    names = set()
    for node in ast.walk(statement):
        match node:
            case ast.Subscript(value=ast.Name(id=name), ctx=ast.Store()):
                names.add(name)
            case ast.Attribute(value=ast.Name(id=name), attr="append" | "extend" | "update"):
                names.add(name)
    return names


def _provided_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, _DEFINITIONS):
        return global_names(statement)[0] or {"*"}  # `import *` does not say what it sets
    is_assignment = isinstance(statement, ast.Assign | ast.AnnAssign)
    return _filled_names(statement) | (global_names(statement)[0] if is_assignment else set())


def definitions(source: str, path: str, wanted: Collection[str]) -> Json:
    """Run only the statements that make the `wanted` names, and whatever those use."""
    body = ast.parse(source, path).body
    names = [(_provided_by(statement), global_names(statement)[1]) for statement in body]
    needed, before = {"*", *wanted}, set[str]()
    while needed != before:
        before = set(needed)
        needed.update(*(used for provided, used in names if provided & before))

    namespace: Json = {"__name__": "lab"}
    for statement, (provided, _) in zip(body, names):
        if provided & needed:
            try:
                exec(compile(ast.Module([statement], []), path, "exec"), namespace)
            except Exception:
                # A line that reads the lab's tables fails here. Its name is missed when used.
                if isinstance(statement, _DEFINITIONS):
                    raise
    return namespace


def call(given: Json, trace: Json) -> Any:
    """Call the student's `function`. Those in `replaced` come from the source `solved`."""
    path, source, function = str(package().parent / given["file"]), given["code"], given["function"]
    linecache.cache[path] = len(source), None, source.splitlines(keepends=True), path
    namespace = definitions(source, path, [function])
    if function not in namespace:
        trace["is_missing"] = True
        return None
    if replaced := given["replaced"]:
        ours = definitions(given["solved"], "<stand-in>", replaced)
        namespace.update({name: ours[name] for name in replaced})
    return encode(namespace[function](*decode(given["arguments"])))
