"""What the labs' texts ask, tried on random inputs in this process. Shares no case with a lab."""

import math
import random
import warnings
from itertools import combinations, permutations, product

import numpy as np
from Bio.Seq import Seq

from kmeans.cluster import Cluster
from kmeans.gene import Gene
from tests.course.rules import cpu_limit

TRIES = 150


def obeys_the_text(name, function):
    try:
        with cpu_limit(10), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            for seed in range(TRIES):
                globals()[name](function, random.Random(seed))
    except Exception:
        return False
    return True


def assert_close(found, expected):
    assert np.shape(found) == np.shape(expected)
    assert np.allclose(found, expected, rtol=1e-6, atol=1e-6)


def size(draw, smallest=1):
    return draw.choice([smallest, 2, 3, 4, 6, 9] * 4 + [105])


def numbers(draw, count, scale=1):
    """With many ties, or none."""
    number = draw.choice([lambda: float(draw.randint(0, 1)), lambda: draw.gauss(0, 2)])
    return [number() * scale for _ in range(count)]


def some_genes(draw, count):
    width, scale = draw.choice([1, 2, 5]), draw.choice([1, 1, 2**-5, 2**12])
    return [Gene(f"g{n}", numbers(draw, width, scale)) for n in draw.sample(range(999), count)]


def dealt(draw, genes, k):
    clusters = [Cluster() for _ in range(k)]
    for gene in genes:
        draw.choice(clusters).add_gene(gene)
    return clusters


def spread(clusters):
    tables = [np.array([gene.values for gene in each]) for each in clusters if len(each)]
    return sum(((table - table.mean(axis=0)) ** 2).sum() for table in tables)


def changing_genes(function, draw):
    genes = some_genes(draw, size(draw, 0))
    least = draw.choice([0, 1, 2.5, 1500, *(np.ptp(gene.values) for gene in genes[:3])])
    assert list(function(list(genes), least)) == [g for g in genes if np.ptp(g.values) >= least]


def z_scores(function, draw):
    values = np.array(numbers(draw, size(draw, 2), draw.choice([1, 2**-5, 2**12])))
    deviation = values.std(ddof=1)
    assert_close(function(values.tolist()), (values - values.mean()) / (deviation or 1))


def objective(function, draw):
    clusters = dealt(draw, some_genes(draw, size(draw)), draw.choice([1, 1, 2, 3, 6]))
    expected = spread(clusters)
    assert_close([function(clusters), spread(clusters)], [expected, expected])


def best_run(function, draw):
    genes = some_genes(draw, 24)
    runs = [dealt(draw, genes, draw.randint(1, 4)) for _ in range(draw.randint(1, 5))]
    lowest = min(map(spread, runs))
    found = function(list(runs))
    assert math.isclose(spread(found), lowest, abs_tol=1e-12)
    gaps = [("a", 2), ("b", 4)]
    low, high = (dealt(draw, [Gene(name, [0]), Gene("z", [gap])], 1) for name, gap in gaps)
    twin = dealt(draw, [Gene("c", [0]), Gene("z", [2])], 1)
    for order in permutations([low, high, twin]):
        assert function(list(order)) == next(run for run in order if run is not high)


def pearson_distance(function, draw):
    count, scale = size(draw, 2), draw.choice([1, 2**-3, 2**12])
    x, y = numbers(draw, count, scale), numbers(draw, count, scale)
    expected = 1 - np.corrcoef(x, y)[0, 1] if np.ptp(x) and np.ptp(y) else 1
    assert_close(function(Gene("x", x), Gene("y", y)), expected)


def labels(draw, count):
    kinds, lowest = draw.choice([1, 2, 3, 50]), draw.choice([0, 0, 1000])
    return [lowest + draw.randrange(kinds) for _ in range(count)]


def pairs_of(labelling):
    return {
        (i, j) for i, j in combinations(range(len(labelling)), 2) if labelling[i] == labelling[j]
    }


def cocluster_index(function, draw):
    count = size(draw, 2)
    first, second = labels(draw, count), labels(draw, count)
    a, b = pairs_of(first), pairs_of(second)
    assert_close(function(first, second), len(a & b) / len(a | b) if a | b else 1)


def silhouette(function, draw):
    genes = some_genes(draw, draw.choice([3, 4, 9] * 8 + [230]))
    clusters, gene = dealt(draw, genes, draw.randint(2, 5)), genes[0]
    distances = [
        (gene in each, [math.dist(gene.values, other.values) for other in each if other != gene])
        for each in clusters
    ]
    (own,) = [found for is_own, found in distances if is_own]
    others = [np.mean(found) for is_own, found in distances if found and not is_own]
    if others and min(others):
        a, b = np.mean(own or [0]), min(others)
        assert_close(function(gene, clusters), (b - a) / max(a, b) if own else 0)
        assert sum(map(len, clusters)) == len(genes)


def prediction_strength(function, draw):
    count = draw.choice([2, 3, 5, 9] * 6 + [220])
    actual, predicted = labels(draw, count), labels(draw, count)
    pairs, kept = pairs_of(actual), pairs_of(predicted)
    clusters = [{pair for pair in pairs if actual[pair[0]] == label} for label in set(actual)]
    if shares := [len(each & kept) / len(each) for each in clusters if each]:
        assert_close(function(actual, predicted), min(shares))


def word_counts(function, draw):
    length = draw.randint(1, 4)
    sequences = ["".join(draw.choices("ACGT", k=size(draw))) for _ in range(size(draw, 0))]
    if len(sequences) < 3 and length == 4:
        sequences.append("".join(draw.choices("ACGT", k=130)))
    pairs = [(each, str(Seq(each).reverse_complement())) for each in sequences]
    words = map("".join, product("ACGT", repeat=length))
    counts = {word: sum(word in one or word in other for one, other in pairs) for word in words}
    assert dict(function(list(sequences), length)) == {w: n for w, n in counts.items() if n}


def frequency_matrix(function, draw):
    length, pseudocount = draw.randint(1, 12), draw.choice([0, 0.1, 1, 3])
    sites = ["".join(draw.choices("ACGT", k=length)) for _ in range(size(draw))]
    counts = np.array([[[s[n] for s in sites].count(x) for x in "ACGT"] for n in range(length)])
    assert_close(
        function(sites, pseudocount), (counts + pseudocount) / (len(sites) + 4 * pseudocount)
    )


def matrices(draw):
    rng = np.random.default_rng(draw.randrange(10**6))
    total = draw.choice([1, 4, 37, 50])
    return rng.multinomial(total, [0.25] * 4, (2, draw.randint(1, 12))) / total


def kl(p, q):
    return (p * np.log((p + 1e-8) / (q + 1e-8))).sum(axis=1).mean()


def kl_divergence(function, draw):
    p, q = matrices(draw)
    assert_close(function(p.tolist(), q.tolist()), kl(p, q))


def js_divergence(function, draw):
    p, q = matrices(draw)
    assert_close(function(p.tolist(), q.tolist()), (kl(p, (p + q) / 2) + kl(q, (p + q) / 2)) / 2)
