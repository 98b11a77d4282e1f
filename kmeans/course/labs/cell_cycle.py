# %% [markdown]
# # Lab: how many clusters has the cell cycle?
#
# A dividing cell makes each tool just before it is needed: first to copy its DNA, then to pack it,
# then to pull the copies apart. Spellman and colleagues (1998) started yeast cells on that cycle
# together, and measured expression every 7 minutes for about two cycles.
#
# So far you have judged clusters by eye. Here you put a number on them, and use it to choose
# between runs and between values of K. You need your finished `Gene`, `Cluster` and `KMeans`.
# There are three TODOs, and a question at the end.

# %%
import math

import matplotlib.pyplot as plt
import numpy as np

from kmeans.cluster import Cluster
from kmeans.gene import Gene
from kmeans.k_means import KMeans

# %% [markdown]
# To keep plain loops quick, we take 200 genes: those that vary most from 28 minutes on. Before
# that, the cells are still recovering from the hormone that held them at the start.

# %%
MINUTES = np.arange(0, 120, 7)
genes = KMeans("data/yeast_cell_cycle.pcl").genes
genes.sort(key=lambda gene: -gene.values[MINUTES >= 28].std())
kmeans = KMeans([(gene.name, gene.values) for gene in genes[:200]])

# %% [markdown]
# ## The objective
#
# k-means tries to make one number small: the sum, over all genes, of the *squared* Euclidean
# distance from the gene to the centroid of its cluster.


# %% tags=["todo"]
def objective(clusters: list[Cluster]) -> float:
    """Return the sum of the squared Euclidean distances from each gene to its centroid.

    A cluster with no genes adds nothing, and may have no centroid to ask for.
    Genes (0, 0) and (4, 0) in one cluster are each 2 from its centroid, which gives 8.
    """
    total = 0.0
    for cluster in clusters:
        if cluster.genes:
            centroid = cluster.centroid()
            total += sum(gene.euclidean_distance(centroid) ** 2 for gene in cluster.genes)
    return total


# %% [markdown]
# ## The best of several starts
#
# k-means stops when no gene wants to move, which need not be at the lowest objective. The usual
# cure is to run it from several random starts, and keep the best.


# %% tags=["todo"]
def best_run(runs: list[list[Cluster]]) -> list[Cluster]:
    """Return the run that has the lowest objective; on a tie, the first of them.

    Each run is a list of Clusters, as perform_clustering returns it.
    """
    return min(runs, key=objective)


# %% [markdown]
# Each grey dot below is one run, and the line joins the best. More clusters can always fit better,
# so the lowest point is no answer. Look for an *elbow*: a K after which another cluster gains
# little. With plain loops, this cell may take half a minute.

# %%
KS = range(1, 10)
lowest = []
plt.figure(figsize=(6, 4), layout="constrained")
for k in KS:
    runs = [kmeans.perform_clustering(k, "euclidean", "random", seed) for seed in range(5)]
    plt.scatter([k] * len(runs), [objective(run) for run in runs], color="grey", s=14)
    lowest.append(objective(best_run(runs)))
plt.plot(KS, lowest)
plt.gca().set(xlabel="K", ylabel="objective", title="Five random starts at each K")
plt.show()

# %% [markdown]
# ## A metric of your own
#
# Here we care *when* a gene peaks, and not how high. Pearson's correlation r measures that.
# Subtract each gene's own mean from its values, and call the results x and y. Then
#
#     r = sum of x * y / sqrt((sum of x^2) * (sum of y^2))
#
# It runs from 1 for the same shape to -1 for opposite shapes, so 1 - r is a distance.


# %% tags=["todo"]
def pearson_distance(a: Gene, b: Gene) -> float:
    """Return 1 - r. If either gene's values are all equal, there is no r: return 1.

    (1, 2, 3) is at distance 0 from (10, 20, 30), and at distance 2 from (3, 2, 1).
    """
    if a.values.min() == a.values.max() or b.values.min() == b.values.max():
        return 1.0
    x, y = a.values - a.values.mean(), b.values - b.values.mean()
    return float(1 - (x @ y) / math.sqrt((x @ x) * (y @ y)))


# %% [markdown]
# `perform_clustering` takes any function of two Genes as its metric, so your class needs no change.
# The clusters are drawn in the order of their peaks between 42 and 98 minutes, which the dashed
# lines mark.

# %%
K = 5


def peak_of(cluster: Cluster) -> int:
    is_within = (MINUTES >= 42) & (MINUTES <= 98)
    return int(MINUTES[is_within][cluster.centroid().values[is_within].argmax()])


clusters = [each for each in kmeans.perform_clustering(K, pearson_distance) if each.genes]
_, panels = plt.subplots(len(clusters), figsize=(7, 9), sharex=True, layout="constrained")
for panel, cluster in zip(panels, sorted(clusters, key=peak_of)):
    for gene in cluster.genes:
        panel.plot(MINUTES, gene.values, color="C0", alpha=0.3, linewidth=0.8)
    panel.plot(MINUTES, cluster.centroid().values, color="black")
    panel.axvline(peak_of(cluster), color="C3", linestyle="--")
    panel.set(ylabel=f"{len(cluster.genes)} genes\nlog2 ratio")
panels[-1].set(xlabel="minutes")
plt.show()

# %% [markdown]
# ## Question
#
# How long is one cycle, and which clusters follow it? Does the objective have a clear elbow? If
# genes peak at every moment of the cycle, what would you expect, and how would you choose K?


# %% tags=["inputs"]
def cluster_of(genes):
    cluster = Cluster()
    for gene in genes:
        cluster.add_gene(gene)
    return cluster


def split(rng, rows, k):
    genes = [Gene(f"g{n}", rows[n]) for n in rng.permutation(len(rows))]
    return [cluster_of(genes[first::k]) for first in range(k)]


def objective_inputs(rng):
    pair = cluster_of([Gene("a", [0, 0]), Gene("b", [4, 0])])
    other = cluster_of([Gene("c", [1, 1]), Gene("d", [1, 3]), Gene("e", [1, 3])])
    yield ([pair],)
    yield ([pair, other],)
    yield ([pair, Cluster(), other],)
    yield ([Cluster(), pair, cluster_of([Gene("f", [9, 9])]), other, Cluster()],)
    for count, k, scale in [(5, 2, 1), (12, 3, 1000), (30, 9, 1), (2, 3, 1), (110, 1, 1)]:
        yield (split(rng, scale * rng.normal(size=(count, 3)).round(3), k),)


def best_run_inputs(rng):
    a, b, c = Gene("a", [0]), Gene("b", [1]), Gene("c", [9])
    poor, good = [cluster_of([a]), cluster_of([b, c])], [cluster_of([a, b]), cluster_of([c])]
    yield ([poor, good],)
    yield ([good, poor, good[::-1]],)
    yield ([poor],)
    yield ([poor, good, [cluster_of([gene]) for gene in (a, b, c)], good],)
    yield ([[cluster_of([a, b, c])], good, poor],)
    for scale in (1, 1, 1, 0.01, 100_000):
        rows = scale * rng.normal(size=(30, 2)).round(3)  # enough that no two runs are the same
        yield ([split(rng, rows, 3) for _ in range(5)],)


def pearson_distance_inputs(rng):
    for other in ([10, 20, 30], [3, 2, 1], [1, 5, 2], [4, 4, 4], [1, 0, -1], [1, 2, 3]):
        yield Gene("a", [1, 2, 3]), Gene("b", other)
    yield Gene("a", [4, 4, 4]), Gene("b", [1, 2, 3])
    yield Gene("a", [4, 4, 4]), Gene("b", [0, 0, 0])
    # Flat but for one value, or with a first value that is the mean.
    for values in [*(4 + 3 * np.eye(4)), *(4 - 3 * np.eye(4)), [2, 1, 3, 2]]:
        yield Gene("a", values), Gene("b", [1, 5, 2, 9])
        yield Gene("a", [1, 5, 2, 9]), Gene("b", values)
    yield Gene("a", [1000, 2000, 6000]), Gene("b", [3000, 5000, 9000])
    yield Gene("a", [0.1, 0.2, 0.25]), Gene("b", [0.3, 0.1, 0.15])
    for count, scale in [(4, 1), (18, 1), (6, 0.1), (120, 1000)]:
        yield tuple(Gene(name, scale * rng.normal(1, 2, count).round(3)) for name in "ab")
