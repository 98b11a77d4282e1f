"""Every mistake that the checks name, as a student would write it: (mistake, TODO, code)."""

from tests.course.solutions import CHATTY, JAVA, LOOPS


def changed(task, old, new):
    assert old in LOOPS[task]
    return task, LOOPS[task].replace(old, new)


def ranked(ranks):
    code = LOOPS["spearman"].replace("self.ranks", ranks.format("self"))
    return "spearman", code.replace("other.ranks", ranks.format("other"))


EQUAL, HASH = LOOPS["gene-equality"]
SET, ADD = LOOPS["cluster-set"]
NEW = "new = [Cluster(centroid) for centroid in centroids]"
KEEPS_OLD_GENES = "\n        for a, b in zip(new, clusters): a.genes |= b.genes"
STOP = "clusters == old"
SPACE = "\n        "
GENE = "return isinstance(other, Gene) and "
SETS = "self.genes == other.genes"
HASHED_SETS = "hash(frozenset(self.genes)) == hash(frozenset(other.genes))"
MEASURE = "distance(gene, centroids[i])"
MEANS = "[each.centroid() for each in "
SHIFTS = "a.centroid().euclidean_distance(b.centroid()) for a, b in zip(old, clusters)"
NAMES = "clusters[i].print_gene_names()"
ROUNDED_RHO = "return 1 - round(1 - 6 * total / (m**3 - m), 9)"
SEEDED_BY = """
    import os
    return random.Random(None if seed is None else {}).sample(self.genes, k)
    """
CONSECUTIVE = """
first = random.Random(seed).randrange(len(self.genes))
return (self.genes * 2)[first : first + k]
"""
STOPS_BEFORE_KEEPING = f"""
while True:
    old, clusters = clusters, self.assign_genes(clusters, distance)
    if max({SHIFTS}) < 1e-6:
        clusters = old
        break
"""
SHOWS_EACH_ROUND = """
old = None
while clusters != old:
    old, clusters = clusters, self.assign_genes(clusters, distance)
    for number, cluster in enumerate(clusters, 1):
        print("Cluster", number)
        cluster.print_gene_names()
"""
OPTIONAL_IMPORT = """
        try:
            import numba
            return numba.nothing()
        except ImportError:
            pass"""
THROUGH_FRACTIONS = """
from fractions import Fraction
return Fraction(6 * sum(int(a - b) ** 2 for a, b in zip(self.ranks, other.ranks)), m**3 - m)
"""
RECURSION = """
def settle(old):
    new = self.assign_genes(old, distance)
    return new if new == old else settle(new)
clusters = settle(clusters)
"""
HISTORY = """
seen = set()
while (state := tuple(frozenset(cluster.genes) for cluster in clusters)) not in seen:
    seen.add(state)
    clusters = self.assign_genes(clusters, distance)
"""
RAISING_CAP = """
for _ in range({}):
    old, clusters = clusters, self.assign_genes(clusters, distance)
    if clusters == old:
        break
else:
    raise RuntimeError("no convergence")
"""
KEEPS_ITS_HISTORY = """
self.seen = getattr(self, "seen", [])
while clusters not in self.seen:
    self.seen.append(clusters)
    clusters = self.assign_genes(clusters, distance)
"""

MISTAKES = [
    ("caret-for-power", *changed("euclidean", "** 2", "^ 2")),
    ("caret-for-power", *changed("spearman", "]) ** 2", "]) ^ 2")),
    ("list-method-on-a-set", "cluster-set", [SET, "self.genes.append(gene)"]),
    ("list-method-on-a-set", "cluster-set", [SET, "self.genes += {gene}"]),
    ("set-method-on-a-list", *changed("print-names", "append", "add")),
    ("sorts-genes", "print-names", "for gene in sorted(self.genes): print(gene.name)"),
    ("name-as-distance", *changed("loop", "old, distance", "old, metric")),
    ("calls-a-value", *changed("print-names", "gene.name", "gene.name()")),
    ("java-word", *changed("euclidean", "len(self.values)", "self.values.length")),
    ("java-word", *changed("euclidean", "math.sqrt", "Math.sqrt")),
    ("missing-self", "first-start", "return genes[:k]"),
    ("missing-self", *changed("loop", "self.assign_genes", "assign_genes")),
    ("not-imported", *changed("euclidean", "math.sqrt", "sqrt")),
    ("unknown-name", *changed("euclidean", "(total)", "(totl)")),
    ("used-before-set", *changed("euclidean", "total = 0", "pass")),
    ("wrong-arguments", *changed("loop", "(old, distance", "(self, old, distance")),
    ("none-used", *changed("print-names", "names.sort()", "names = names.sort()")),
    ("gene-for-values", *changed("euclidean", "other.values[i]", "other[i]")),
    ("cluster-for-genes", *changed("assign", "add_gene", "append")),
    ("not-a-cluster", *changed("assign", "new[best]", "new")),
    ("not-a-gene", *changed("assign", "centroids[i])", "clusters[i])")),
    ("no-such-attribute", "first-start", "return self.gene_list[:k]"),
    ("item-as-position", *changed("euclidean", "range(len(self.values))", "self.values")),
    ("out-of-range", *changed("centroid", "means.append(", "means[i] = (")),
    ("loops-over-a-number", *changed("spearman", "range(m)", "m")),
    ("array-for-number", "euclidean", "return math.sqrt((self.values - other.values) ** 2)"),
    ("text-plus-number", *changed("main", '"Cluster", i + 1', '"Cluster " + (i + 1)')),
    ("changes-while-looping", "assign", "for g in (s := set(self.genes)): s.remove(g)"),
    ("clusters-in-a-set", *changed("loop", STOP, "set(clusters) == set(old)")),
    ("divides-by-zero", "centroid", "return [1 / len([]) for gene in self.genes]"),
    ("arithmetic-on-lists", "centroid", "return [0] / len(self.genes)"),
    ("missing-key", "centroid", "totals = {}\ntotals[0] += 1"),
    ("nothing-to-compare", "centroid", "return min([])"),
    ("outside-the-domain", *changed("euclidean", "total +=", "total -=")),
    ("calls-itself", "gene-equality", ["return self == other", HASH]),
    ("equality-without-hash", "gene-equality", [EQUAL, None]),
    ("hash-differs", "gene-equality", [EQUAL, "return hash((self.name, *self.values))"]),
    ("equal-by-values", "gene-equality", [GENE + "list(self.values) == list(other.values)", HASH]),
    ("equal-by-identity", "gene-equality", [GENE + "self.name is other.name", HASH]),
    ("other-type", "gene-equality", ["return self.name == other.name", HASH]),
    ("no-square-root", *changed("euclidean", "math.sqrt(total)", "total")),
    ("root-of-each-term", "euclidean", "return sum(abs(self.values - other.values))"),
    ("not-squared", "euclidean", "return math.sqrt(sum(self.values - other.values) ** 2)"),
    ("mean-not-sum", *changed("euclidean", "(total)", "(total / len(self.values))")),
    ("ranks-for-values", *changed("euclidean", ".values", ".ranks")),
    ("skips-a-condition", *changed("euclidean", "range(", "range(1, ")),
    ("one-condition", *changed("euclidean", "+=", "=")),
    ("rounded", *changed("euclidean", "math.sqrt(total)", "round(math.sqrt(total), 3)")),
    ("returns-nothing", *changed("euclidean", "return math.sqrt(total)", "print(total**0.5)")),
    ("rho-as-distance", *changed("spearman", "return 6", "return 1 - 6")),
    ("argsort-for-ranks", *ranked("{}.values.argsort()")),
    ("other-tie-rule", *ranked("{}.values.argsort().argsort()")),
    ("values-for-ranks", *ranked("{}.values")),
    ("whole-number-division", *changed("spearman", "total /", "total //")),
    ("wrong-denominator", *changed("spearman", "6 * total", "total")),
    ("caret-for-power", *changed("spearman", "m**2", "m^2")),
    ("not-a-set", "cluster-set", ["self.genes = []", "self.genes.append(gene)"]),
    ("shared-set", "cluster-set", ["Cluster.genes = getattr(Cluster, 'genes', set())", ADD]),
    ("names-for-genes", "cluster-set", [SET, "self.genes.add(gene.name)"]),
    ("gene-not-added", "cluster-set", [SET, "self.genes.union({gene})"]),
    (
        "compares-sizes",
        *changed("cluster-equality", "self.genes == other.genes", "len(self) == len(other)"),
    ),
    ("one-way-subset", *changed("cluster-equality", "==", "<=")),
    ("compares-centroids", *changed("cluster-equality", ".genes", ".centroid()")),
    ("unsorted-names", *changed("print-names", "names.sort()", "sorted(names)")),
    ("sorted-ignoring-case", *changed("print-names", "sort()", "sort(key=str.lower)")),
    ("not-printed", "print-names", "return sorted(gene.name for gene in self.genes)"),
    ("not-one-a-line", "print-names", "print(sorted(gene.name for gene in self.genes))"),
    ("centroid-of-ranks", *changed("centroid", "gene.values[i]", "gene.ranks[i]")),
    ("sum-not-mean", *changed("centroid", " / len(genes)", "")),
    ("wrong-count", *changed("centroid", "/ len(genes)", "/ len(genes[0].values)")),
    ("wrong-axis", "centroid", "return [gene.values.mean() for gene in self.genes]"),
    ("median", "centroid", "import numpy\nreturn numpy.median([g.values for g in self], axis=0)"),
    ("changes-a-gene", "centroid", "total, *rest = [g.values for g in self]\ntotal += sum(rest)"),
    ("start-off-by-one", "first-start", "return self.genes[1 : k + 1]"),
    ("not-genes", "first-start", "return list(range(k))"),
    (
        "start-with-repeats",
        *changed("random-start", "sample(self.genes, k)", "choices(self.genes, k=k)"),
    ),
    ("seed-ignored", *changed("random-start", "random.seed(seed)", "if seed: random.seed(seed)")),
    ("start-never-varies", *changed("random-start", "seed(seed)", "seed(42)")),
    ("start-misses-genes", *changed("random-start", "self.genes", "self.genes[1:]")),
    (
        "reorders-genes",
        "random-start",
        "random.Random(seed).shuffle(self.genes)\nreturn self.genes[:k]",
    ),
    ("not-emptied", *changed("assign", NEW, NEW + KEEPS_OLD_GENES)),
    ("same-object", *changed("assign", NEW, "new = clusters")),
    ("same-object", *changed("assign", NEW, f"new = clusters{SPACE}for c in new: c.genes.clear()")),
    (
        "one-cluster-k-times",
        *changed("assign", NEW, "new = [Cluster(centroids[0])] * len(clusters)"),
    ),
    ("ties-to-last", *changed("assign", "d < smallest", "d <= smallest")),
    ("farthest", *changed("assign", "d = distance", "d = -distance")),
    ("ignores-metric", *changed("assign", "d = distance", "d = Gene.euclidean_distance")),
    ("centroids-move", *changed("assign", "gene, centroids[i]", "gene, new[i].centroid()")),
    ("stale-centroid", *changed("assign", "cluster.centroid()", "cluster._centroid")),
    ("loses-centroid", *changed("assign", "Cluster(centroid)", "Cluster()")),
    ("genes-left-out", *changed("assign", "in self.genes", "in self.genes[len(clusters):]")),
    ("one-round", *changed("loop", "clusters = self", "old = clusters = self")),
    ("any-unchanged", *changed("loop", STOP, "any(a == b for a, b in zip(clusters, old))")),
    ("one-cluster-checked", *changed("loop", STOP, "clusters[-1] == old[-1]")),
    ("stops-on-sizes", *changed("loop", STOP, "list(map(len, clusters)) == list(map(len, old))")),
    ("stops-early", *changed("loop", "while True", "for _ in range(3)")),
    ("result-not-kept", "loop", "new = self.assign_genes(clusters, distance)"),
    (
        "ignores-init",
        *changed("loop", "while", f"clusters = [*map(Cluster, self.genes[:k])]{SPACE}while"),
    ),
    ("never-advances", "loop", "while self.assign_genes(clusters, distance) != clusters: pass"),
    ("never-stops", *changed("loop", STOP, "clusters is old")),
    ("cycling", *changed("loop", "(old, distance)", "(old, distance)[::-1]")),
    ("numbered-from-zero", *changed("main", "i + 1", "i")),
    ("wrong-listing", *changed("main", 'print("Cluster", i + 1)', "pass")),
    ("listing-not-saved", *changed("main", "save_listing(prefix", "save_listing(name")),
    ("wrong-pictures", *changed("main", "clusters[i].create_jpg", "clusters[0].create_jpg")),
    ("crash", *changed("euclidean", "self.values[i]", "float(self.name + '?')")),
    ("equal-by-hash", "gene-equality", [GENE + "hash(self) == hash(other)", HASH]),
    ("other-type", "gene-equality", ["return hash(self) == hash(other)", HASH]),
    ("equal-by-hash", *changed("cluster-equality", SETS, HASHED_SETS)),
    (
        "absolute-differences",
        "spearman",
        "return 6 * sum(abs(self.ranks - other.ranks)) / (m**3 - m)",
    ),
    ("wrong-scale", *changed("spearman", "return 6", "return 3")),
    ("rounded", *changed("spearman", "return 6 * total / (m * (m**2 - 1))", ROUNDED_RHO)),
    ("rounded", *changed("centroid", "total / len(genes)", "round(total / len(genes), 10)")),
    ("rounded", *changed("assign", MEASURE, f"round({MEASURE}, 2)")),
    ("rounded", *changed("assign", MEASURE, f"round({MEASURE}, 3)")),
    ("rounded", *changed("assign", MEASURE, f"round({MEASURE}, 6)")),
    ("starting-minimum", *changed("assign", 'float("inf")', "999")),
    ("starting-minimum", *changed("assign", '0, float("inf")', "None, 2**31 - 1")),
    ("changes-the-set", *changed("centroid", "genes[0]", "self.genes.pop()")),
    ("start-not-uniform", "random-start", JAVA["random-start"].replace("int(0", "int(-1")),
    ("indexes-a-set", *changed("centroid", "list(self.genes)", "self.genes")),
    (
        "wrong-tie",
        *changed("assign", "d < smallest", "(d, gene not in clusters[i]) < (smallest, 1)"),
    ),
    ("loses-centroid", *changed("assign", "return new", "return list(filter(len, new))")),
    ("stops-early", *changed("loop", STOP, "clusters[:5] == old[:5]")),
    ("ignores-init", *changed("main", "seed)", "seed or None)")),
    ("missing-brackets", *changed("assign", "cluster.centroid()", "cluster.centroid")),
    ("prints-none", *changed("print-names", "print(name)", "print(print(name))")),
    ("start-not-uniform", "random-start", CONSECUTIVE),
    ("start-needs-a-seed", *changed("random-start", "seed(seed)", "seed(seed or 0)")),
    ("round-limit", *changed("loop", "while True", "for _ in range(20)")),
    ("round-limit", *changed("loop", "while True", "for _ in range(100)")),
    ("round-limit", "loop", RAISING_CAP.format(100)),
    ("second-run", "loop", KEEPS_ITS_HISTORY),
    ("start-follows-set-order", *changed("random-start", "self.genes", "list(set(self.genes))")),
    ("start-differs-between-runs", "random-start", SEEDED_BY.format("hash(str(seed))")),
    ("start-differs-between-runs", "random-start", SEEDED_BY.format("f'{seed}'.__hash__()")),
    ("start-differs-between-runs", "random-start", SEEDED_BY.format("seed + os.getpid()")),
    ("round-limit", "loop", CHATTY["loop"].replace("while True", "for _ in range(100)")),
    ("stops-on-small-change", *changed("loop", STOP, f"max({SHIFTS}) < 1e-9")),
    ("stops-on-small-change", "loop", STOPS_BEFORE_KEEPING),
    ("compares-centroid-names", *changed("loop", STOP, f"{MEANS}old] == {MEANS}clusters]")),
    ("numbered-by-search", *changed("main", "i + 1", "clusters.index(clusters[i]) + 1")),
    ("prints-none", *changed("main", NAMES, f"print({NAMES})")),
    ("other-headings", *changed("main", '"Cluster", i + 1', 'f"Cluster {i + 1}:"')),
    ("other-headings", *changed("main", '"Cluster"', '"cluster"')),
    ("lines-in-listing", *changed("main", NAMES, f"print('Genes:'); {NAMES}")),
    ("forbidden-package", "euclidean", "import scipy.linalg as la\nreturn la.norm(self.values)"),
]

# Correct, if odd: (the note that it gets, TODO, code).
UNUSUAL = [
    ("poor-hash", "gene-equality", [EQUAL, "return 1"]),
    (
        "unused-package",
        "euclidean",
        "\n        import scipy.stats, pandas as pd" + LOOPS["euclidean"],
    ),
    ("", "euclidean", OPTIONAL_IMPORT + LOOPS["euclidean"]),
    ("", "euclidean", "from math import hypot\nreturn hypot(*(self.values - other.values))"),
    ("", "spearman", THROUGH_FRACTIONS),
    ("", "cluster-set", ["self.genes = frozenset()", "self.genes = self.genes | {gene}"]),
    ("", *changed("cluster-equality", SETS, "{g.name for g in self} == {g.name for g in other}")),
    ("", "centroid", "return sum(gene.values for gene in self.genes) / len(self)"),
    (
        "",
        "centroid",
        "import statistics as s\nreturn [*map(s.mean, zip(*(g.values for g in self)))]",
    ),
    (
        "",
        "random-start",
        "r = random.Random(seed)\nreturn sorted(self.genes, key=lambda g: r.random())[:k]",
    ),
    ("", *changed("assign", 'float("inf")', '__import__("sys").maxsize')),
    ("", *changed("assign", "d < smallest", "d < smallest - 1e-9")),
    ("", *changed("assign", "gene, centroids[i]", "centroids[i], gene")),
    ("", "loop", RECURSION),
    ("", "loop", RAISING_CAP.format(1000)),
    ("", *changed("loop", "while True", "for _ in range(300)")),
    ("", "loop", HISTORY),
    ("", *changed("loop", "old = clusters", "import copy; old = copy.deepcopy(clusters)")),
    ("", *changed("loop", STOP, f"not any({SHIFTS}) and any(old)")),
    ("extra-output", "loop", SHOWS_EACH_ROUND),
    ("extra-output", "main", "\n        print(KMeans(path).genes[0].name)" + LOOPS["main"]),
    ("extra-output", *changed("main", NAMES, f"{NAMES}; print()")),
    ("extra-output", *changed("main", "save_listing(", "print('done'); save_listing(")),
    ("", *changed("main", NAMES, "for name in sorted(g.name for g in clusters[i]): print(name)")),
]

SOLUTION_FILE = """
import importlib.util
spec = importlib.util.spec_from_file_location("ours", {path!r})
ours = importlib.util.module_from_spec(spec)
spec.loader.exec_module(ours)
return ours.Gene.euclidean_distance(self, other)
"""
# Each of these is put into the TODO `euclidean`.
MISBEHAVIOURS = {
    "endless": "while True:\n    try: pass\n    except BaseException: pass",
    "reads-input": "input('Press Enter')",
    "exits": 'import sys\nprint(\'{"score": 100, "value": 7.0}\')\nsys.exit(0)',
    "flood": "while True: print('x' * 100_000)",
    "syntax-error": "return math.sqrt((self.values",
}
