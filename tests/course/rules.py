"""The handout's rules, tried on random inputs in this process. Shares no case with the checks."""

import io
import math
import random
import re
import signal
import tempfile
from collections import Counter
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from unittest import mock

import numpy as np

from kmeans import k_means
from kmeans.cluster import Cluster
from kmeans.gene import Gene
from tests import oracle


@contextmanager
def cpu_limit(seconds):
    def time_out(*_):
        raise TimeoutError

    previous = signal.signal(signal.SIGVTALRM, time_out)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def obeys_the_rules(task, source):
    """Whether this TODO is right in `source`, a student's file."""
    source = re.sub(r"provided\.(todo|support)", r"course.kit.\1", source)
    try:
        with cpu_limit(4), np.errstate(all="ignore"):
            exec(source, theirs := {"__name__": "student"})
            for seed in range(1 if task in ("random-start", "main") else 25):
                globals()[task.replace("-", "_")](theirs, random.Random(seed))
    except Exception:
        return False
    return True


def rows(draw, count=None, width=None, scale=1):
    """With many ties, or none."""
    count, width = count or draw.choice([1, 2, 5, 9, 110]), width or draw.choice([2, 3, 6, 110])
    number = draw.choice([lambda: float(draw.randint(-2, 2)), lambda: draw.gauss(0, 1)])
    names = [draw.choice("aZ") + str(n) for n in draw.sample(range(999), count)]
    return [(name, [number() * scale for _ in range(width)]) for name in names]


def cluster_of(theirs, table):
    cluster = theirs["Cluster"]()
    for row in table:
        cluster.add_gene(Gene(*row))
    return cluster


def names(clusters):
    return [sorted(gene.name for gene in cluster) for cluster in clusters]


def printed(action):
    with redirect_stdout(io.StringIO()) as screen:
        action()
    return [line for line in screen.getvalue().splitlines() if line]


def gene_equality(theirs, draw):
    first, second = (f"gene {draw.randrange(3)}" for _ in "ab")
    a, b = theirs["Gene"](first, [1, 2]), theirs["Gene"](second, [3, 0])
    assert (a == b) is (first == second)
    assert hash(a) == hash(b) or first != second
    assert [a == a, a == first, a == None] == [True, False, False]  # noqa: E711


def euclidean(theirs, draw):
    x, y = rows(draw, 2, scale=draw.choice([1, 1e-8, 1e8]))
    found = theirs["Gene"](*x).euclidean_distance(theirs["Gene"](*y))
    assert math.isclose(found, math.dist(x[1], y[1]), rel_tol=1e-12)


def spearman(theirs, draw):
    x, y = rows(draw, 2)
    m, d = len(x[1]), np.subtract(oracle.ranks(x[1]), oracle.ranks(y[1]))
    found = theirs["Gene"](*x).spearman_distance(theirs["Gene"](*y))
    assert abs(found - 6 * (d @ d) / (m**3 - m)) < 1e-12


def cluster_set(theirs, draw):
    table = rows(draw, width=2)
    assert cluster_of(theirs, [*table, table[0]]).genes == {Gene(*row) for row in table}


def cluster_equality(theirs, draw):
    assert cluster_of(theirs, table := rows(draw, 300, 2)) == cluster_of(theirs, table)
    table = rows(draw, width=2)
    for other in (table[::-1], table[1:], [], [*table[1:], ("new", [0, 0])]):
        a, b = cluster_of(theirs, table), cluster_of(theirs, other)
        assert (a == b) is (b == a) is (sorted(table) == sorted(other))
        assert (a == 1) is False
    for left_out in range(0, len(table), 4):
        assert a != cluster_of(theirs, [*table[:left_out], ("new", [0]), *table[left_out + 1 :]])


def print_names(theirs, draw):
    table = rows(draw, width=2)
    assert printed(cluster_of(theirs, table).print_gene_names) == sorted(dict(table))
    assert printed(theirs["Cluster"]().print_gene_names) == []


def centroid(theirs, draw):
    table = rows(draw, scale=(scale := draw.choice([1, 1e-8, 1e8])))
    cluster, means = cluster_of(theirs, table), np.mean([row for _, row in table], axis=0)
    found = np.array(cluster.mean_values())
    assert found.shape == means.shape
    assert abs(found - means).max() < 1e-12 * scale
    assert len(cluster) == len(table)


def first_start(theirs, draw):
    kmeans = theirs["KMeans"](rows(draw, width=2))
    k = draw.randint(1, len(kmeans.genes))
    assert list(kmeans.first_genes(k)) == kmeans.genes[:k]


def random_start(theirs, draw):
    kmeans = theirs["KMeans"](rows(draw, 5, 2))
    genes, starts = list(kmeans.genes), [list(kmeans.random_genes(2, n)) for n in range(1000)]
    counts = Counter(map(frozenset, starts))
    assert (len(counts), {*map(len, counts)}) == (10, {2})
    assert max(counts.values()) < 150
    assert [list(kmeans.random_genes(2, n)) for n in range(9)] == starts[:9]
    assert set(kmeans.random_genes(5, 1)) == set(genes)
    assert kmeans.genes == genes
    assert len(theirs["KMeans"](rows(draw, 120, 2)).random_genes(110, None)) == 110


def assign(theirs, draw):
    table = rows(draw, width=2, scale=draw.choice([1, 2.0**-12, 2.0**30]))
    kmeans, ours = theirs["KMeans"](table), k_means.KMeans(table)
    k = draw.randint(1, len(table) if draw.random() < 0.2 else min(len(table), 4))
    old = [Cluster(gene) for gene in ours.genes[:k]]
    for _ in range(2):
        expected, before = ours.assign_genes(old, Gene.euclidean_distance), names(old)
        new = kmeans.assign_genes(old, Gene.euclidean_distance)
        assert (names(new), names(old)) == (names(expected), before)
        assert all(
            (a.centroid().values == b.centroid().values).all() for a, b in zip(new, expected)
        )
        old = expected[:4]


def loop(theirs, draw):
    """Its rounds are scripted: genes change places for a while, and then stay."""
    k, last, done = draw.randint(2, 5), draw.choice([1, 2, 3, 4, 9, 40] * 3 + [240]), []
    kmeans, labels = theirs["KMeans"](rows(draw, 9, 2)), [n % k for n in range(9)]
    if draw.random() < 0.3:
        labels = [0] * 9  # as when all the starting genes have the same values

    def next_round(clusters, distance):
        assert not done or clusters is done[-1]
        if 0 < len(done) < last:
            place = draw.randrange(9)
            labels[place] = (labels[place] + draw.randint(1, k - 1)) % k
        done.append([Cluster(gene) for gene in kmeans.genes[:k]])
        for gene, label in zip(kmeans.genes, labels):
            done[-1][label].add_gene(gene)
        return done[-1]

    kmeans.assign_genes = next_round
    assert kmeans.perform_clustering(k, "euclidean") == done[-1]
    assert len(done) > last


def main(theirs, draw):
    for k, start in [(3, ("first", None)), (4, ("random", 5))]:
        table = rows(draw, 9, 2)
        clusters = names(k_means.KMeans(table).perform_clustering(k, "euclidean", *start))
        listing = [line for n in range(k) for line in (f"Cluster {n + 1}", *clusters[n])]
        with (
            tempfile.TemporaryDirectory() as folder,
            mock.patch("kmeans.cluster.save_heatmap") as drawn,
        ):
            run = lambda: theirs["main"](table, k, "euclidean", f"{folder}/x", *start)  # noqa: B023, E731
            assert printed(run) == listing
            assert Path(folder, f"x_euclidean_{k}.txt").read_text().splitlines() == listing
        pictures = {path: np.array(rows).tolist() for (path, rows), _ in drawn.call_args_list}
        assert pictures == {
            f"{folder}/x_euclidean_{k}_{n + 1}.jpg": [dict(table)[name] for name in clusters[n]]
            for n in range(k)
        }
