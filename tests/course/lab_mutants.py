"""Mutation testing of the labs: make every small edit to correct solutions, and grade each.

    python -m tests.course.lab_mutants [STYLE ...]

`lab_rules.py` decides which mutants are wrong. One that is must fail its public cases, and lose
marks on its own TODO and no other; any other must lose none.
"""

import ast
import sys
import tempfile
import textwrap
import warnings
from collections import Counter
from functools import cache
from pathlib import Path

from kmeans.course.checks.lab_attempts import attempt_lab, todo_id
from kmeans.course.checks.lab_calls import FailedCells, call
from kmeans.course.checks.tasks import PASSED
from kmeans.course.grading.archives import unpack
from kmeans.course.grading.rubric import load_rubric
from kmeans.course.grading.scoring import Grader
from kmeans.course.grading.submissions import make_submission
from kmeans.course.kit.assignment import load_assignment, with_labs_added
from kmeans.course.kit.lab_cases import lab_todos
from kmeans.course.kit.lab_reading import read_labs
from kmeans.course.kit.labs import SHIPPED
from tests.course import mutants
from tests.course.lab_rules import obeys_the_text
from tests.course.lab_solutions import LAB_ARRAYS, LAB_LOOPS
from tests.course.solutions import ARRAYS, filled

LABS = read_labs(SHIPPED)
LAB_OF = {todo: lab for lab in LABS for todo in lab.todo_ids}
SOLVED = {
    todo_id(function.name): "\n".join(map(ast.unparse, function.body[1:]))
    for lab in LABS
    for function in lab.functions
}
STYLES = {"solved": SOLVED, "loops": LAB_LOOPS, "arrays": LAB_ARRAYS}
SWAPS = [("first", "second"), ("actual", "predicted"), ("a", "b"), ("p", "q"), ("x", "y")]
WORDS = dict(SWAPS) | {b: a for a, b in SWAPS} | {"max": "min", "log": "log2", "sum": "max"}


def replacements(node, task):
    """The classes' edits, and the slips that a lab adds to them."""

    def statement(code):
        return ast.parse(code).body[0]

    for edited in mutants.replacements(node, "euclidean"):  # as for any TODO that is arithmetic
        is_rounded = isinstance(edited, ast.Call) and ".round(" in ast.unparse(edited)
        if not (is_rounded and ast.unparse(edited).endswith(", 6)")):  # a lab allows a millionth
            yield edited
    if isinstance(node, ast.Name) and node.id in WORDS and isinstance(node.ctx, ast.Load):
        yield ast.Name(WORDS[node.id], ast.Load())
    if isinstance(node, ast.Attribute) and node.attr in WORDS:
        yield ast.Attribute(node.value, WORDS[node.attr], node.ctx)
    if isinstance(node, ast.If) and not node.orelse:
        yield ast.If(ast.Constant(True), node.body, [])
        yield ast.If(node.test, node.body, [ast.Break()])
    if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
        name = ast.unparse(node)
        if name.endswith("values"):  # judged from only some of them
            for part in (":2", "-2:", f"::len({name}) - 1"):
                yield statement(f"{name}[{part}]").value
    if isinstance(node, ast.For) and ast.unparse(node.iter) == "clusters":
        yield ast.For(node.target, node.iter, [*node.body, statement("cluster.genes.clear()")], [])


def all_mutants(style):
    """Each as a TODO and its code."""
    for todo, code in STYLES[style].items():
        for mutant in mutants.mutants_of(code, todo, replacements):
            if _compiles(mutant):
                yield todo, mutant


def _compiles(body):
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(f"def f():\n{textwrap.indent(body, ' ')}", "mutant", "exec")
    except SyntaxError:
        return False
    return True


@cache
def assignment():
    return with_labs_added(load_assignment(None), LABS)


@cache
def public_todos():
    return {todo.id: todo for todos in lab_todos(LABS, assignment().files) for todo in todos}


def functions_of(solution, lab):
    """A lab's functions with these bodies, and what its first cell gives them."""
    namespace = {"__name__": "__main__"}
    first = next(cell for cell in lab.cells if not cell.is_markdown)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        exec(first.text, namespace)
        for function in lab.functions:
            body = textwrap.indent(textwrap.dedent(solution[todo_id(function.name)]), "    ")
            exec(f"def {function.name}({ast.unparse(function.args)}):\n{body}", namespace)
    return namespace


def public_verdict(style, todo, code):
    """Whether it is right, and whether its public cases say so."""
    namespace = functions_of(STYLES[style] | {todo: code}, LAB_OF[todo])
    cases = public_todos()[todo]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        attempt = attempt_lab(lambda *a: call(namespace, FailedCells(namespace), *a), cases)
    return obeys_the_text(
        cases.function, namespace[cases.function]
    ), attempt.finding.status == PASSED


def lost_marks(grader, style, todo, code):
    package, lab = grader.assignment.package, LAB_OF[todo]
    texts = {path: filled(text, ARRAYS) for path, text in package.items() if path.count("/") == 1}
    texts[lab.script] = filled(package[lab.script], STYLES[style] | {todo: code})
    with tempfile.TemporaryDirectory() as folder:
        for path, text in texts.items():
            Path(folder, Path(path).name).write_text(text)
        files = unpack(Path(folder), Path(folder))
        findings = grader.score(make_submission("mutant", files, package)).findings
    return [name for name in lab.todo_ids if findings[name].status != PASSED]


def verdict(grader, style, todo, code):
    is_right, passes = public_verdict(style, todo, code)
    lost = lost_marks(grader, style, todo, code)
    if is_right:
        return "correct, full marks" if passes and not lost else "CORRECT BUT PENALISED"
    if passes:
        return "WRONG BUT PASSED ITS CHECK"
    return "wrong, lost its own marks" if lost == [todo] else f"WRONG AND LOST {lost}"


def main(styles):
    tally = Counter()
    with Grader(assignment(), load_rubric(None, 1)) as grader:
        for style in styles:
            for todo, code in all_mutants(style):
                tally[result := verdict(grader, style, todo, code)] += 1
                if result[0].isupper():
                    print(f"{result}: {style}, {todo}", code, "", sep="\n", flush=True)
    print(f"{tally.total()} mutants: {dict(tally)}")


if __name__ == "__main__":
    main(sys.argv[1:] or STYLES)
