# %% [markdown]
# # Lab: look before you cluster
#
# k-means returns K clusters whatever it is given. Whether they mean anything depends on two choices
# that you make first: which genes to keep, and on what scale to compare them.
#
# You need your finished `Gene`, `Cluster` and `KMeans`. Run the cells in order. There are two
# TODOs, and a question at the end.

# %%
import math

import matplotlib.pyplot as plt
import numpy as np

from kmeans.cluster import Cluster
from kmeans.gene import Gene
from kmeans.k_means import KMeans

# %% [markdown]
# ## k-means, round by round
#
# With only two conditions, a gene is a point on a plane. Each panel is one call of your
# `assign_genes`. The crosses are the centroids from which that round began. The two rows differ
# only in the three genes that they start from. One of them gets stuck: no gene wants to move, and
# yet you can see better clusters.

# %%
toy = KMeans("data/toy.pcl")
_, grid = plt.subplots(2, 4, figsize=(11, 5), sharex=True, sharey=True, layout="constrained")
for panels, start in zip(grid, [(19, 21, 33), (0, 1, 2)]):
    clusters = [Cluster(toy.genes[place]) for place in start]
    for number, panel in enumerate(panels, 1):
        centroids = [cluster.centroid().values for cluster in clusters]
        clusters = toy.assign_genes(clusters, Gene.euclidean_distance)
        for cluster, centroid, colour in zip(clusters, centroids, ("C0", "C1", "C2")):
            x, y = np.transpose([gene.values for gene in cluster.genes])
            panel.scatter(x, y, s=12, color=colour)
            panel.scatter(*centroid, s=140, marker="X", color=colour, edgecolor="black")
        panel.set(title=f"Round {number}", xlabel="heat", ylabel="cold")
        panel.label_outer()
plt.show()

# %% [markdown]
# ## A real table
#
# Spellman and colleagues (1998) stopped yeast cells at one point of their division cycle, let them
# go, and measured expression every 7 minutes for two hours. The values are log2 ratios: 1 is twice
# the usual level. Most are near 0, and many genes hardly move.

# %%
genes = KMeans("data/yeast_cell_cycle.pcl").genes
MINUTES = range(0, 120, 7)

_, (left, right) = plt.subplots(1, 2, figsize=(10, 3), layout="constrained")
left.hist(np.concatenate([gene.values for gene in genes]), bins=80)
left.set(title="All values", xlabel="log2 ratio", ylabel="values")
right.hist([max(gene.values) - min(gene.values) for gene in genes], bins=50)
right.set(title="How much each gene changes", xlabel="highest value less lowest", ylabel="genes")
plt.show()

# %% [markdown]
# ## Keep the genes that change
#
# A flat gene's ups and downs are mostly noise, but k-means must still put it somewhere. So drop
# such genes first. A *range* of 2 means that the highest level is four times the lowest.


# %% tags=["todo"]
def changing_genes(genes: list[Gene], least_range: float) -> list[Gene]:
    """Return, in their order, the genes whose highest value less lowest is at least `least_range`.

    For a = (0, 1, 2), b = (5, 5, 6) and a range of 2, that is [a].
    """
    return [gene for gene in genes if max(gene.values) - min(gene.values) >= least_range]


# %%
kept = changing_genes(genes, 2)
dropped = [gene for gene in genes if gene not in kept]

_, panels = plt.subplots(1, 2, figsize=(10, 3), sharey=True, layout="constrained")
for panel, some, title in zip(panels, (dropped, kept), ("dropped", "kept")):
    for gene in some[:12]:
        panel.plot(MINUTES, gene.values, linewidth=1)
    panel.set(title=f"12 of the {len(some)} genes {title}", xlabel="minutes")
panels[0].set(ylabel="log2 ratio")
plt.show()

# %% [markdown]
# ## Put every gene on one scale
#
# Two genes may rise and fall together, one strongly and one weakly. Euclidean distance calls them
# far apart. *z-scores* keep only the shape: subtract the gene's mean, and divide by its standard
# deviation. For m values,
#
#     standard deviation = sqrt(sum of (value - mean)^2 / (m - 1))


# %% tags=["todo"]
def z_scores(values: list[float]) -> list[float]:
    """Return the z-score of each value. If the values are all equal, return zeros.

    For (1, 2, 3), and also for (10, 30, 50), that is [-1, 0, 1].
    """
    if max(values) == min(values):
        return [0.0] * len(values)
    mean = sum(values) / len(values)
    deviation = math.sqrt(sum((value - mean) ** 2 for value in values) / (len(values) - 1))
    return [(value - mean) / deviation for value in values]


# %% [markdown]
# Now cluster the same genes twice. Both rows show the measured values, so you can see what each
# clustering has put together. The black line is the cluster's mean.

# %%
measured = {gene.name: gene.values for gene in kept}
scaled = {gene.name: np.array(z_scores(list(gene.values))) for gene in kept}

_, grid = plt.subplots(2, 5, figsize=(13, 5), sharex=True, sharey=True, layout="constrained")
for panels, table, title in zip(grid, (measured, scaled), ("as measured", "on z-scores")):
    for panel, cluster in zip(panels, KMeans(table.items()).perform_clustering(5, "euclidean")):
        profiles = np.array([measured[gene.name] for gene in cluster.genes])
        panel.plot(MINUTES, profiles.T, color="C0", alpha=0.3, linewidth=0.8)
        panel.plot(MINUTES, profiles.mean(axis=0), color="black")
        panel.set(title=f"{len(profiles)} genes")
    panels[0].set(ylabel=f"Clustered {title}\nlog2 ratio")
for panel in grid[1]:
    panel.set(xlabel="minutes")
plt.show()

# %% [markdown]
# ## Question
#
# How do the two rows of clusters differ? Say what would happen to the second row if you took
# z-scores without dropping the flat genes first, and why. Then try it.


# %% tags=["inputs"]
def changing_genes_inputs(rng):
    yield [Gene("a", [0, 1, 2]), Gene("b", [5, 5, 6])], 2
    yield [Gene("z", [1, -2, 0]), Gene("y", [3, 3, 3]), Gene("x", [4, 9, 4])], 1.5
    yield [], 1
    yield [Gene("low", [-5, -6, -5.5]), Gene("near", [0, 1.996, 1]), Gene("far", [9, 7, 8])], 2
    yield [Gene("nearer", [0, 1.99999]), Gene("enough", [0, 2.00001])], 2
    yield [Gene("b", [2000, 2001]), Gene("a", [-2000, -2001]), Gene("c", [0, 5000])], 1500
    yield [Gene("b", [0, 3]), Gene("a", [0, 3])], 1
    for least_range in (0, 1, 2.5, 4, 50):
        rows = rng.integers(-12, 13, (12, 4)) / 4
        yield [Gene(f"g{n}", row) for n, row in zip(rng.permutation(12), rows)], least_range
    rows = rng.integers(-12, 13, (120, 18)) / 4
    yield [Gene(f"g{n}", row) for n, row in zip(rng.permutation(120), rows)], 5.5


def z_scores_inputs(rng):
    yield ([1, 2, 3],)
    yield ([4, 4, 4],)
    yield ([-2.5] * 5,)
    yield ([0, 0],)
    for place in range(4):  # flat but for one value
        yield ([7 if n == place else 4 for n in range(4)],)
        yield ([1 if n == place else 4 for n in range(4)],)
    yield ([0, 1, 0, -1, 0],)
    yield ([5, 2],)
    yield ([0.02, 0.04, 0.07],)
    for count in (5, 18, 120):
        yield (rng.normal(3, 2, count).round(3).tolist(),)
    yield (rng.normal(9000, 2000, 6).round().tolist(),)
