# %% [markdown]
# # Lab: which clusters can you believe?
#
# k-means finds clusters in pure noise too. Before you tell a story about one, ask three things.
# Does it come back from another start? Do its genes fit it? Would other genes have given the same?
#
# You need your finished `Gene`, `Cluster` and `KMeans`. There are three TODOs, and a question at
# the end. With plain loops, some cells take half a minute.

# %%
import random
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np

from kmeans.cluster import Cluster
from kmeans.gene import Gene
from kmeans.k_means import KMeans

# %% [markdown]
# We use two tables. The toy table has three groups by design. The other has the 200 genes that
# vary most through the yeast cell cycle (Spellman and colleagues, 1998).
#
# To compare clusterings, we write each as a list of *labels*: for each gene, its cluster's number.

# %%
yeast = sorted(KMeans("data/yeast_cell_cycle.pcl").genes, key=lambda gene: -gene.values.std())[:200]
toy = KMeans("data/toy.pcl").genes


def cluster_genes(genes: list[Gene], k: int, seed: int) -> list[Cluster]:
    kmeans = KMeans([(gene.name, gene.values) for gene in genes])
    return kmeans.perform_clustering(k, "euclidean", "random", seed)


def labels_of(genes: list[Gene], clusters: list[Cluster]) -> list[int]:
    label = {gene.name: number for number, each in enumerate(clusters) for gene in each.genes}
    return [label[gene.name] for gene in genes]


# %% [markdown]
# ## Do two runs agree?
#
# Cluster 1 of one run may be cluster 3 of the next, so labels cannot be compared directly. Pairs of
# genes can. The *co-clustering index* is the number of pairs that are together in both
# clusterings, divided by the number that are together in at least one.


# %% tags=["todo"]
def cocluster_index(first: list[int], second: list[int]) -> float:
    """Return the co-clustering index of two lists of labels; 1 if no pair is together in either.

    For [1, 1, 2, 2] and [5, 5, 5, 7], one pair is together in both and four in either: 0.25.
    """
    both = either = 0
    for i, j in combinations(range(len(first)), 2):
        in_first, in_second = first[i] == first[j], second[i] == second[j]
        both += in_first and in_second
        either += in_first or in_second
    return both / either if either else 1.0


# %% [markdown]
# Is 0.6 good? That depends on what chance gives. So we also shuffle each run's labels, which keeps
# the clusters' sizes and destroys all else.

# %%
K = 5
runs = [labels_of(yeast, cluster_genes(yeast, K, seed)) for seed in range(10)]
shuffled = [random.Random(seed).sample(run, len(run)) for seed, run in enumerate(runs)]

plt.figure(figsize=(7, 3.5), layout="constrained")
for labelings, name in [(runs, "two runs"), (shuffled, "two runs, shuffled")]:
    indices = [cocluster_index(a, b) for a, b in combinations(labelings, 2)]
    plt.hist(indices, bins=40, range=(0, 1), label=name)
plt.gca().set(xlabel="co-clustering index", ylabel="pairs of runs", title=f"Yeast, K = {K}")
plt.legend()
plt.show()

# %% [markdown]
# ## Does each gene fit?
#
# Let a be a gene's mean Euclidean distance to the *other* genes of its cluster. Work out its mean
# distance to the genes of each other cluster too, and let b be the smallest of those. Then its
#
#     silhouette = (b - a) / max(a, b)
#
# Near 1, the gene is deep inside its cluster. Near 0 it is on a border, and below 0 it is nearer
# to another cluster.


# %% tags=["todo"]
def silhouette(gene: Gene, clusters: list[Cluster]) -> float:
    """Return the silhouette of `gene`, which is in one of `clusters`; 0 if it is alone there.

    Pass over clusters that have no genes. At least two have some.
    For the gene 0 in the clusters {0, 2} and {7, 9}, a is 2 and b is 8, which gives 0.75.
    """
    own = next(cluster for cluster in clusters if gene in cluster.genes)
    if len(own.genes) == 1:
        return 0.0

    def total_distance(cluster: Cluster) -> float:
        return sum(gene.euclidean_distance(other) for other in cluster.genes)

    a = total_distance(own) / (len(own.genes) - 1)
    others = [cluster for cluster in clusters if cluster is not own and cluster.genes]
    b = min(total_distance(cluster) / len(cluster.genes) for cluster in others)
    return (b - a) / max(a, b)


# %%
clusters = [cluster for cluster in cluster_genes(yeast, K, seed=0) if cluster.genes]
_, grid = plt.subplots(2, len(clusters), figsize=(13, 5), sharey="row", layout="constrained")
for number, (cluster, above, below) in enumerate(zip(clusters, *grid), 1):
    widths = sorted((silhouette(gene, clusters) for gene in cluster.genes), reverse=True)
    above.bar(range(len(widths)), widths, width=1)
    above.set(title=f"Cluster {number}: mean {np.mean(widths):.2f}", xlabel="genes")
    for gene in cluster.genes:
        below.plot(range(0, 120, 7), gene.values, color="C0", alpha=0.3, linewidth=0.8)
    below.set(xlabel="minutes")
grid[0, 0].set(ylabel="silhouette")
grid[1, 0].set(ylabel="log2 ratio")
plt.show()

# %% [markdown]
# ## Would other genes give the same?
#
# Split the genes in half at random, and cluster each half. Each gene of the second half now has
# two labels: its *actual* one, and a *predicted* one, from the first half's nearest centroid.
#
# For each actual cluster, take the share of its pairs of genes that are also predicted to be
# together. The *prediction strength* is the lowest of these shares, so one bad cluster spoils it
# (Tibshirani and Walther, 2005). They suggest the largest K at which it is above 0.8.


# %% tags=["todo"]
def prediction_strength(actual: list[int], predicted: list[int]) -> float:
    """Return the lowest share of an actual cluster's pairs that are predicted together.

    Pass over clusters of one gene, which have no pairs. At least one has more.
    For [1, 1, 1, 2, 2] and [4, 4, 5, 5, 5] the shares are 1/3 and 1, which gives 1/3.
    """
    shares = []
    for label in set(actual):
        predictions = [guess for own, guess in zip(actual, predicted) if own == label]
        together = [a == b for a, b in combinations(predictions, 2)]
        if together:
            shares.append(sum(together) / len(together))
    return min(shares)


# %%
def strength_of_one_split(genes: list[Gene], k: int, seed: int) -> float:
    mixed = random.Random(seed).sample(genes, len(genes))
    first, second = mixed[::2], mixed[1::2]
    centroids = [cluster.centroid() for cluster in cluster_genes(first, k, seed)]
    predicted = [int(np.argmin([g.euclidean_distance(c) for c in centroids])) for g in second]
    return prediction_strength(labels_of(second, cluster_genes(second, k, seed)), predicted)


KS = range(2, 8)
plt.figure(figsize=(7, 4), layout="constrained")
for table, name in [(toy, "toy"), (yeast, "yeast")]:
    medians = [np.median([strength_of_one_split(table, k, n) for n in range(9)]) for k in KS]
    plt.plot(KS, medians, marker="o", label=name)
plt.axhline(0.8, color="grey", linestyle="--")
plt.gca().set(xlabel="K", ylabel="prediction strength (median of 9 splits)", ylim=(0, 1.05))
plt.legend()
plt.show()

# %% [markdown]
# ## Question
#
# Which of the yeast clusters would you report, and which not? Use all three kinds of evidence. How
# can runs agree far better than chance at a K whose prediction strength is low?


# %% tags=["inputs"]
def cocluster_index_inputs(rng):
    yield [1, 1, 2, 2], [5, 5, 5, 7]
    yield [0, 0, 1], [1, 1, 0]
    yield [0, 1, 2], [2, 1, 0]
    yield [0, 0, 1], [0, 1, 1]
    yield [0, 1, 2], [3, 3, 3]
    yield [3, 3, 3], [0, 1, 2]
    yield [0, 0, 1], [0, 1, 2]
    yield [1, 1, 11, 11], [11, 11, 1, 1]
    yield [1000, 1000, 2000, 2000], [3000, 3000, 3000, 4000]  # so that `is` cannot pass for `==`
    for count in (8, 15, 40, 120):
        yield rng.integers(0, 3, count).tolist(), rng.integers(0, 4, count).tolist()


def as_clusters(groups):
    clusters = [Cluster() for _ in groups]
    for cluster, genes in zip(clusters, groups):
        for gene in genes:
            cluster.add_gene(gene)
    return clusters


def silhouette_inputs(rng):
    a, b, c, d = [Gene(name, [value]) for name, value in zip("abcd", (0, 2, 7, 9))]
    yield a, as_clusters([[a, b], [c, d]])
    yield c, as_clusters([[a, b], [], [c, d]])
    yield a, as_clusters([[], [c, d], [a, b], []])
    yield a, as_clusters([[a], [b, c, d]])
    yield a, as_clusters([[a, b], [d], [c]])
    yield a, as_clusters([[a, d], [b, c]])
    yield a, as_clusters([[a, Gene("twin", [0])], [c, d]])
    yield a, as_clusters([[a, Gene("far", [1e5])], [Gene("farther", [3e5])]])
    yield a, as_clusters([[a, Gene("twin", [0]), b], [c, d]])
    far = [[Gene(f"f{n}", [20 + n])] for n in range(7)]
    for place in range(len(far) + 1):  # the nearest cluster, wherever it is among many
        yield a, as_clusters([[a, b], *far[:place], [c, d], *far[place:]])
    genes = [Gene(f"g{n}", row) for n, row in enumerate(rng.normal(size=(14, 3)).round(2))]
    for gene in genes[::3]:
        yield gene, as_clusters([genes[:3], genes[3:8], genes[8:]])
    genes = [Gene(f"g{n}", row) for n, row in enumerate(rng.normal(size=(220, 2)).round(2) / 100)]
    yield genes[0], as_clusters([genes[:110], genes[110:]])


def prediction_strength_inputs(rng):
    yield [1, 1, 1, 2, 2], [4, 4, 5, 5, 5]
    yield [0, 0, 1, 1, 2], [3, 3, 3, 3, 0]
    yield [0, 0, 0, 7, 7], [0, 0, 1, 2, 2]
    yield [0, 0, 7, 7, 7], [0, 0, 1, 2, 2]
    yield [0, 1, 1, 2, 3, 3, 3], [1, 1, 1, 2, 2, 2, 3]
    yield [0, 0, 0, 1, 1], [1, 1, 1, 2, 3]
    yield [2, 2, 1, 1, 1], [0, 1, 2, 2, 2]
    yield [4, 4, 4, 4], [0, 1, 0, 1]
    yield [1000, 1000, 1000, 2000, 2000], [3000, 3000, 4000, 4000, 4000]
    for count in (12, 20, 40, 330):
        actual = rng.permutation(count) % 3
        is_lost = rng.random(count) < 0.3
        yield actual.tolist(), np.where(is_lost, rng.integers(0, 3, count), 2 - actual).tolist()
