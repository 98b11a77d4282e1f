"""Ways of writing a lab's notebook. Each edits a correct one, and names what it spoils."""

import textwrap
from typing import NamedTuple

from nbformat.v4 import new_code_cell, new_markdown_cell


class Way(NamedTuple):
    lab: str
    edits: list
    wrong: tuple = ()  # which lose their marks
    blocked: tuple = ()  # which the notebook puts down to those, and which keep theirs


def _find(cells, words):
    return next(place for place, cell in enumerate(cells) if words in cell.source)


def _check(todo):
    return f'check("{todo}")'


def change(words, old, new):
    """In the cell that has these words."""

    def edit(cells):
        cell = cells[_find(cells, words)]
        assert old in cell.source
        cell.source = cell.source.replace(old, new)

    return edit


def around(words, before="", after=""):
    def edit(cells):
        cell = cells[_find(cells, words)]
        cell.source = f"{before}\n{cell.source}\n{after}".strip()

    return edit


def above(words, code):
    return lambda cells: cells.insert(_find(cells, words), new_code_cell(code))


def below(words, code):
    return lambda cells: cells.insert(_find(cells, words) + 1, new_code_cell(code))


def delete(words):
    return lambda cells: cells.pop(_find(cells, words))


def body(function, code):
    def edit(cells):
        cell = cells[_find(cells, f"def {function}(")]
        head = cell.source[: cell.source.rindex('"""') + 3]
        cell.source = f"{head}\n{textwrap.indent(textwrap.dedent(code).strip(), '    ')}"

    return edit


def into_its_check(function, todo):
    def edit(cells):
        code = cells.pop(_find(cells, f"def {function}(")).source
        around(_check(todo), before=code)(cells)

    return edit


def as_text(words):
    def edit(cells):
        place = _find(cells, words)
        cells[place] = new_markdown_cell(cells[place].source)

    return edit


def without_tags(cells):
    for cell in cells:
        cell.metadata.clear()


FIRST, Z, KL, MATRIX = "jupyter.set_up", "def z_scores", "def kl_divergence", "def frequency_matrix"
RIGHT_Z = "def z_scores(v):\n    return (np.array(v) - np.mean(v)) / (np.std(v, ddof=1) or 1)"
WRONG_Z = "def z_scores(v):\n    return list(v)"
STUB = 'raise NotStarted("z-scores")'
BY_STDEV = body("z_scores", "return [(v - mean(values)) / (stdev(values) or 1) for v in values]")
IMPORT = "from statistics import mean, stdev"
BY_TINY = change(KL, "1e-8", "tiny")
BY_INDEX = change(MATRIX, "LETTERS.index(site[position])", "INDEX[site[position]]")
BY_Z_SCORES = """
    x, y = z_scores(list(a.values)), z_scores(list(b.values))
    return 1 - np.dot(x, y) / (len(x) - 1)
    """
BREAKS_AT_EMPTY = """
    total = 0
    for cluster in clusters:
        if not cluster.genes:
            break
        total += sum(gene.euclidean_distance(cluster.centroid()) ** 2 for gene in cluster.genes)
    return total
    """
EMPTIES = """
    total = 0
    for cluster in filter(len, clusters):
        centroid = cluster.centroid()
        while cluster.genes:
            total += cluster.genes.pop().euclidean_distance(centroid) ** 2
    return total
    """
IN_PLACE = """
    centre, spread = np.mean(values), np.std(values, ddof=1) or 1
    for place in range(len(values)):
        values[place] = (values[place] - centre) / spread
    return values
    """
REMOVES = """
    for gene in list(genes):
        if np.ptp(gene.values) < least_range:
            genes.remove(gene)
    return genes
    """
BY_NAMES = """
    m = ((np.array(p) + q) / 2).tolist()
    return (kl_divergence(p, m, tiny=1e-8) + kl_divergence(one=q, two=m)) / 2
    """
IN_A_MODULE = """
import numpy as np
def kl_divergence(p, q):
    return 0
def js_divergence(p, q):
    m = ((np.array(p) + q) / 2).tolist()
    return (kl_divergence(p, m) + kl_divergence(q, m)) / 2
"""
BY_SCIPY = "return np.nan_to_num(stats.zscore(values, ddof=1))"


def explore(*edits, **verdicts):
    return Way("explore", edits, **verdicts)


def motifs(*edits, **verdicts):
    return Way("motifs", edits, **verdicts)


def cell_cycle(*edits, **verdicts):
    return Way("cell-cycle", (change("KS = ", "range(1, 10)", "range(1, 3)"), *edits), **verdicts)


WAYS = {
    # IPython's syntax
    "help left in the cell": explore(around(Z, before="np.std?")),
    "%%time": explore(around(Z, before="%%time")),
    "%%capture": explore(around(Z, before="%%capture")),
    "line magics and a shell command": explore(
        around(Z, before=f"%matplotlib inline\n!echo hello\nx = !echo\n%time y = 1\n{IMPORT}"),
        BY_STDEV,
    ),
    "autoreload": explore(around(FIRST, after=f"%load_ext autoreload\n{IMPORT}"), BY_STDEV),
    "a helper from %%writefile": explore(
        above(Z, f"%%writefile scaling.py\n{IMPORT}"),
        around(Z, before="from scaling import *"),
        BY_STDEV,
    ),
    "a helper in a folder on the path": explore(
        above(Z, "import os, sys\nos.makedirs('mine', exist_ok=True)\nsys.path.append('mine')"),
        above(Z, f"%%writefile mine/scaling.py\ndef spread(v): {IMPORT}; return stdev(v)"),
        around(Z, before="from scaling import spread"),
        body("z_scores", "return [(v - np.mean(values)) / (spread(values) or 1) for v in values]"),
    ),
    "%%timeit defines nothing": explore(around(Z, before="%%timeit -n1 -r1"), wrong=("z-scores",)),
    # What the function uses
    "an import in the first cell": explore(around(FIRST, after=IMPORT), BY_STDEV),
    "an import that is corrected below": explore(
        above(Z, "from statistcs import mean, stdev"), above(Z, IMPORT), BY_STDEV
    ),
    "a backend before an import": explore(
        around(FIRST, after=f"import matplotlib\nmatplotlib.use('svg')\n{IMPORT}"), BY_STDEV
    ),
    "a constant built in a loop": motifs(
        around(MATRIX, before="INDEX = {}\nfor n, x in enumerate(LETTERS):\n    INDEX |= {x: n}"),
        BY_INDEX,
    ),
    "a constant under try": motifs(
        BY_TINY, around(KL, before="try:\n    tiny\nexcept NameError:\n    tiny = 1e-8")
    ),
    "a constant from a cell that draws": motifs(
        around(MATRIX, before="INDEX = dict(zip(LETTERS, range(len(clusters))))"), BY_INDEX
    ),
    "a table that a cell has read": explore(
        change(Z, "mean, squares", "assert len(genes) > 1000\n    mean, squares")
    ),
    "a class and a decorator": explore(
        above(Z, "class Same:\n    def __call__(self, f):\n        return lambda v: f(v)"),
        around(Z, before="@Same()"),
    ),
    "a constant that a cell that draws overwrites": motifs(
        around(FIRST, after="luckiest = 1e-8"),
        change(KL, "1e-8", "luckiest"),
        wrong=("kl-divergence",),
        blocked=("js-divergence",),
    ),
    "a helper that is defined too late": explore(
        below(_check("z-scores"), IMPORT), BY_STDEV, wrong=("z-scores",)
    ),
    "a function of another lab": cell_cycle(
        around("def pearson_distance", before="from lab_explore import z_scores"),
        body("pearson_distance", BY_Z_SCORES),
    ),
    "%run of another lab's notebook": cell_cycle(
        around("def pearson_distance", before="%%capture\n%run lab_explore.ipynb"),
        body("pearson_distance", BY_Z_SCORES),
    ),
    # Where the function is
    "in its check's cell": explore(into_its_check("z_scores", "z-scores")),
    "in a new cell below the stub": explore(body("z_scores", STUB), below(Z, RIGHT_Z)),
    "given its name later": explore(
        body("z_scores", STUB),
        below(Z, f"len(genes)\n{RIGHT_Z.replace('z_scores', 'mine')}\nz_scores = mine"),
    ),
    "redefined by a later experiment": explore(below(_check("z-scores"), WRONG_Z)),
    "tiny changed by a later experiment": motifs(
        BY_TINY, around(KL, before="tiny = 1e-8"), below(_check("js-divergence"), "tiny = 0.1")
    ),
    "an experiment with a check of its own": explore(
        below(_check("z-scores"), f'{WRONG_Z}\njupyter.check("z_scores")')
    ),
    "right at a second check": explore(
        body("z_scores", "return values"),
        below(_check("z-scores"), f'{RIGHT_Z}\njupyter.check("z-scores")'),
    ),
    "right only after its check": explore(
        body("z_scores", STUB), below(_check("z-scores"), RIGHT_Z), wrong=("z-scores",)
    ),
    "renamed": explore(change(Z, Z, "def zscores"), wrong=("z-scores",)),
    "in a text cell": explore(as_text(Z), wrong=("z-scores",)),
    "without tags or the cells that draw": explore(
        without_tags, delete("toy = "), delete("found = "), delete("TARGETS = ")
    ),
    # Errors
    "errors in other cells": explore(
        above(Z, "1 / 0"), above(Z, "def ("), above(Z, "import sys\nsys.exit()")
    ),
    "an error after the function": explore(around(Z, after="print(z_scores(undefined))")),
    "an error before the function": explore(around(Z, before="1 / 0"), wrong=("z-scores",)),
    "a syntax error": motifs(change(MATRIX, "in sites:", "in sites"), wrong=("frequency-matrix",)),
    "a syntax error in a function that another calls": cell_cycle(
        change("def objective", "clusters:\n", "clusters\n"),
        wrong=("objective",),
        blocked=("best-run",),
    ),
    "renamed, though another calls it": motifs(
        change(KL, KL, "def kl"), wrong=("kl-divergence",), blocked=("js-divergence",)
    ),
    "a trial of a crashing function above the next": motifs(
        body("kl_divergence", "return math.log(0)"),
        around("def js_divergence", before="print(kl_divergence([[1, 0]], [[0, 1]]))"),
        wrong=("kl-divergence",),
        blocked=("js-divergence",),
    ),
    "a wrong function, called by names of its own": motifs(
        below(KL, "def kl_divergence(one, two, tiny=1e-8):\n    return 0"),
        body("js_divergence", BY_NAMES),
        wrong=("kl-divergence",),
        blocked=("js-divergence",),
    ),
    "a wrong function and its caller in a module": motifs(
        above(KL, f"%%writefile info.py\n{IN_A_MODULE}"),
        above(_check("kl-divergence"), "from info import kl_divergence"),
        above(_check("js-divergence"), "from info import js_divergence"),
        wrong=("kl-divergence",),
        blocked=("js-divergence",),
    ),
    "a syntax error below a right version": explore(
        below(Z, "def z_scores(values:\n    return"), wrong=("z-scores",)
    ),
    "an endless function": explore(
        body("z_scores", "while True:\n    pass"),
        delete("found = "),
        delete("TARGETS = "),
        wrong=("z-scores",),
    ),
    "a function that waits for typing": explore(
        body("z_scores", "input()"), delete("found = "), delete("TARGETS = "), wrong=("z-scores",)
    ),
    # Packages that are installed, but not allowed
    "another package beside the function": explore(
        around(Z, before="from scipy import stats\nprint(stats.zscore([1, 2]))")
    ),
    "another package in the function": explore(
        around(FIRST, before="from scipy import stats"),
        body("z_scores", BY_SCIPY),
        wrong=("z-scores",),
    ),
    "another package imported by the function": explore(
        around(Z, before="%%time"),
        body("z_scores", f"from scipy import stats\n{BY_SCIPY}"),
        wrong=("z-scores",),
    ),
    "another package's ufunc": motifs(
        around(KL, before="from scipy.special import xlogy"),
        change(KL, "p[i][j] * math.log(", "xlogy(p[i][j], "),
        wrong=("kl-divergence",),
        blocked=("js-divergence",),
    ),
    # What the function does
    "prints": explore(change(Z, "mean, squares", "print(values)\n    mean, squares")),
    "overwrites its list, harmlessly": explore(body("z_scores", IN_PLACE)),
    "sorts its list": cell_cycle(body("best_run", "runs.sort(key=objective)\nreturn runs[0]")),
    "removes from its list": explore(body("changing_genes", REMOVES), wrong=("changing-genes",)),
    "judges flatness from two values": explore(
        change(Z, "squares == 0", "values[0] == values[-1]"), wrong=("z-scores",)
    ),
    "breaks at an empty cluster": cell_cycle(
        body("objective", BREAKS_AT_EMPTY), wrong=("objective",)
    ),
    "empties its clusters": cell_cycle(
        body("objective", EMPTIES), wrong=("objective",), blocked=("best-run",)
    ),
    "forgets empty clusters": cell_cycle(
        change("def objective", "len(cluster.genes) > 0", "True"),
        wrong=("objective",),
        blocked=("best-run",),
    ),
    "leaves one unwritten": cell_cycle(
        body("objective", 'raise NotStarted("objective")'),
        wrong=("objective",),
        blocked=("best-run",),
    ),
}
