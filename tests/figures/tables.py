"""Small tables of awkward shapes and names, for the figures and the report."""

import numpy as np

from kmeans.engine.dataset import load_dataset
from kmeans.formats.tables.table import Table
from tests.generated import blobs, overlapping

MARKUP = "</script><img src=x onerror=alert(1)>"
ODD_GENES = [MARKUP, r"$\notmath{$", "=1+1", "long_gene_name_" * 8, "<!--", "__proto__"]
ODD_CONDITIONS = ["<b>bold</b>", "$a_$", "untreated_wild_type_replicate_" * 3, "x & y"]


def dataset(values, conditions=None, names=None, descriptions=None, **fields):
    values = np.asarray(values, float)
    conditions = conditions or [str(n + 1) for n in range(values.shape[1])]
    names = names or [f"g{n}" for n in range(len(values))]
    return load_dataset(Table(names, values, conditions, descriptions, **fields))


def odd_names():
    names = [*ODD_GENES, *(f"g{n}" for n in range(14))]
    return dataset(blobs(20, 4, 3)[0], ODD_CONDITIONS, names)


def with_an_outlier():
    values = overlapping(60, 5)
    values[1] = 1e6
    return dataset(values)


def experiment():
    """Two clusters over three days and two sexes, with two replicates, in no order."""
    samples = [(day, sex) for sex in "FM" for day in (10, 0, 2)] * 2
    trend = np.array([day / 5 + (sex == "M") for day, sex in samples])
    values = np.random.default_rng(0).normal(8, 0.2, (40, 12)) + np.outer([1, -1] * 20, trend)
    annotations = {
        "time": [f"Day{day}" for day, _ in samples],
        "sex": [sex for _, sex in samples],
        "mouse": [f"m{n}" for n in range(12)],
    }
    names, symbols = ([f"{start}{n:011}" for n in range(40)] for start in ("ENSXXXG", "Sym"))
    return dataset(values, [f"s{n}" for n in range(12)], names, symbols, annotations=annotations)


def tumours():
    """Twelve samples as rows. Genes g0, g2, ... are high in class A, and g0 most of all."""
    classes, lead = list("AB" * 6), np.array([6, -5] + [2, -2] * 14)
    values = np.random.default_rng(0).normal(0, 0.3, (12, 30)) + np.outer([1, -1] * 6, lead)
    names, genes = [f"tumour{n}" for n in range(12)], [f"g{n}" for n in range(30)]
    return dataset(values, genes, names, row_noun="sample", row_annotations={"class": classes})


# For each, a table and K.
AWKWARD = {
    "odd names": lambda: (odd_names(), 3),
    "two conditions": lambda: (dataset(blobs(60, 2, 2)[0], ["heat", "cold"]), 2),
    "one condition": lambda: (dataset(overlapping(30, 1)), 3),
    "one gene": lambda: (dataset([[1, 2, 3]]), 1),
    "all alike, so a cluster is empty": lambda: (dataset(np.zeros((6, 3))), 2),
    "a one-gene cluster far out": lambda: (with_an_outlier(), 3),
    "far from zero": lambda: (dataset(1e9 + overlapping(40, 4)), 2),
    "huge": lambda: (dataset(1e148 * overlapping(40, 4)), 2),
    "tiny": lambda: (dataset(1e-90 * overlapping(40, 4)), 2),
}


def write_table(path, values, conditions, names, descriptions=None):
    columns = [["gene", *names], *([["NAME", *descriptions]] if descriptions else [])]
    columns += [
        [condition, *("NA" if value != value else repr(value) for value in column.tolist())]
        for condition, column in zip(conditions, np.transpose(values))
    ]
    path.write_text("".join("\t".join(row) + "\n" for row in zip(*columns)), encoding="utf-8")
    return path
