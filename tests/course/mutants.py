"""Mutation testing of the checks: make every small edit to correct solutions, and grade each.

    python -m tests.course.mutants [STYLE ...]

Whether a mutant breaks the handout's rules is decided by `rules.py`, which shares no case with the
checks. One that does must lose marks on its own TODO and no other; any other must lose none.
"""

import ast
import copy
import sys
import tempfile
import textwrap
from collections import Counter
from pathlib import Path

from kmeans.course.checks import attempts
from kmeans.course.checks.tasks import FILES, PASSED, TASKS
from kmeans.course.grading.rubric import load_rubric
from kmeans.course.grading.scoring import Grader
from kmeans.course.kit.assignment import load_assignment
from tests.course.rules import obeys_the_rules
from tests.course.solutions import CORRECT, filled, one_submission

STYLES = ("loops", "arrays", "java")
OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add, ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.BitOr: [ast.BitAnd, ast.BitXor],
    ast.BitXor: [ast.Sub, ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq, ast.LtE, ast.GtE, ast.Is],
    ast.NotEq: [ast.Eq, ast.Lt, ast.IsNot],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
WORDS = {"self": "other", "other": "self", "values": "ranks", "ranks": "values", "min": "max"}
WORDS |= {"any": "all", "sorted": "list", "argmin": "argmax", "mean": "median", "seed": "k"}
WORDS |= {"sample": "choices", "old": "clusters", "new": "clusters", "prefix": "name"}
NUMERIC_CALLS = ("distance(", "math.", "np.")
NUMERIC_TASKS = ("euclidean", "spearman", "centroid", "assign")


def replacements(node, task):
    """What one small edit can turn this node into."""

    def edited(**fields):
        return type(node)(**{**dict(ast.iter_fields(node)), **fields})

    def wrapped(*forms):
        return [ast.parse(form.format(ast.unparse(node)), mode="eval").body for form in forms]

    if isinstance(node, ast.BinOp | ast.BoolOp | ast.AugAssign):
        yield from (edited(op=op()) for op in OPERATORS.get(type(node.op), []))
    if isinstance(node, ast.Compare):
        yield from (edited(ops=[op()]) for op in OPERATORS[type(node.ops[0])])
    if isinstance(node, ast.BoolOp):
        yield from node.values
    if isinstance(node, ast.UnaryOp):
        yield node.operand
    if isinstance(node, ast.AugAssign):
        yield ast.Assign([node.target], node.value)
    if isinstance(node, ast.Constant):
        if isinstance(node.value, bool):
            yield ast.Constant(not node.value)
        elif isinstance(node.value, int | float):
            yield from (ast.Constant(node.value + step) for step in (1, -1))
        elif isinstance(node.value, str):
            yield ast.Constant("999" if node.value == "inf" else node.value + ":")
    if isinstance(node, ast.Name) and node.id in WORDS and isinstance(node.ctx, ast.Load):
        yield edited(id=WORDS[node.id])
    if isinstance(node, ast.Attribute) and node.attr in WORDS:
        yield edited(attr=WORDS[node.attr])
    if isinstance(node, ast.Name) and node.id in ("k", "m", "i") and isinstance(node.ctx, ast.Load):
        yield from wrapped("{} - 1", "{} + 1")
    if isinstance(node, ast.Call):
        yield from (
            edited(keywords=node.keywords[:n] + node.keywords[n + 1 :])
            for n in range(len(node.keywords))
        )
        if ast.unparse(node.func) == "len":
            yield from wrapped("{} - 1", "{} + 1")
    is_call = isinstance(node, ast.Call) and ast.unparse(node).startswith(NUMERIC_CALLS)
    if task in NUMERIC_TASKS and (is_call or isinstance(node, ast.BinOp)):
        rounding = "__import__('numpy').round({{}}, {})"
        yield from wrapped(
            rounding.format(2), rounding.format(6), "__import__('numpy').minimum({}, 999)"
        )
    if isinstance(node, ast.For | ast.comprehension):
        for part in ("[1:]", "[:-1]", "[:100]"):
            yield edited(iter=ast.parse(f"list({ast.unparse(node.iter)}){part}", mode="eval").body)
    if isinstance(node, ast.For | ast.While):
        yield edited(body=[*node.body, ast.Break()])
    if isinstance(node, ast.While):
        for cap in (10, 100, 1000):
            capped = ast.parse(f"for _ in range({cap}):\n if not ({ast.unparse(node.test)}): break")
            capped.body[0].body += node.body
            yield capped.body[0]
    if isinstance(node, ast.stmt):
        yield ast.Pass()


def mutants_of(code, task, edits=replacements):
    tree = ast.parse(textwrap.dedent(code))
    found = {}
    for place, node in enumerate(ast.walk(tree)):
        for replacement in edits(node, task):
            mutant = copy.deepcopy(tree)
            target = list(ast.walk(mutant))[place]

            class Swap(ast.NodeTransformer):
                def visit(self, node, target=target, replacement=replacement):
                    return replacement if node is target else self.generic_visit(node)

            found[ast.unparse(ast.fix_missing_locations(Swap().visit(mutant)))] = None
    return [text for text in found if text != ast.unparse(tree)]


def all_mutants(style):
    """Each as a TODO and its code."""
    for task, code in CORRECT[style].items():
        parts = [code] if isinstance(code, str) else code
        for place, part in enumerate(parts):
            for mutant in mutants_of(part, task):
                yield task, [*parts[:place], mutant, *parts[place + 1 :]]


def verdict(grader, blank, style, task, code):
    """`blank` is the submission of an untouched kit."""
    solution = {**CORRECT[style], task: code}
    sources = {file: filled(blank.sources[file], solution) for file in FILES}
    findings = grader.score(blank._replace(sources=sources)).findings
    lost = [name for name, finding in findings.items() if finding.status != PASSED]
    if obeys_the_rules(task, sources[TASKS[task].file]):
        return "CORRECT BUT PENALISED" if lost else "correct, full marks"
    return "wrong, lost its own marks" if lost == [task] else f"WRONG AND LOST {lost}"


def main(styles):
    attempts.CASE_SECONDS = 0.4  # many mutants never end
    assignment, tally = load_assignment(None), Counter()
    with (
        tempfile.TemporaryDirectory() as folder,
        Grader(assignment, load_rubric(None, 1)) as grader,
    ):
        for file in FILES:
            Path(folder, file).write_text(assignment.package[f"kmeans/{file}"])
        blank = one_submission(Path(folder), Path(folder))
        for style in styles:
            for task, code in all_mutants(style):
                tally[result := verdict(grader, blank, style, task, code)] += 1
                if result[0].isupper():
                    print(f"{result}: {style}, {task}", *code, "", sep="\n", flush=True)
    print(f"{tally.total()} mutants: {dict(tally)}")


if __name__ == "__main__":
    main(sys.argv[1:] or STYLES)
