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
# Most prostate cancers need the hormone *androgen* to grow. Li and colleagues (2008) grew such
# cells with and without it, and counted each gene's RNA. The table has every gene that was counted
# well. The values are log2 of the counts per million, so a step of 1 is a doubling. The untreated
# cells' RNA was measured four times, and the treated cells' twice. Such repeats show the noise of
# measuring. Cells from another dish would differ more.
#
# A gene's *range* is its highest value less its lowest. Even with no treatment it is not 0, since
# no two measurements are the same. So our *control* is the range over the four untreated columns.
# We compare it with the range over four columns of which two are treated.

# %%
genes = KMeans("data/prostate_androgen.pcl").genes
SAMPLES = ["U1", "U2", "U3", "U4", "A1", "A2"]  # untreated, and with androgen

_, (left, right) = plt.subplots(1, 2, figsize=(11, 3.5), layout="constrained")
left.hist([gene.values[4:].mean() - gene.values[:4].mean() for gene in genes], bins=80)
left.set(title="What androgen does", xlabel="treated mean less untreated mean", ylabel="genes")
for columns, label in [([0, 1, 2, 3], "control: four untreated"), ([0, 1, 4, 5], "two of each")]:
    ranges = [np.ptp(gene.values[columns]) for gene in genes]
    right.hist(ranges, bins=np.arange(0, 5.1, 0.1), histtype="step", linewidth=2, label=label)
right.set(title="Noise, and more than noise", xlabel="range", ylabel="genes")
right.legend()
plt.show()

# %% [markdown]
# ## Keep the genes that change
#
# Most genes hardly respond: four in five change less than twofold. Changes so small are hard to
# tell from noise, but k-means must still put those genes somewhere. So drop them first. We keep a
# range of 1.5 or more, which is nearly threefold. Few genes reach that in the control, so most of
# those that we keep have really changed.


# %% tags=["todo"]
def changing_genes(genes: list[Gene], least_range: float) -> list[Gene]:
    """Return, in their order, the genes whose highest value less lowest is at least `least_range`.

    For a = (0, 1, 2), b = (5, 5, 6) and a range of 2, that is [a].
    """
    return [gene for gene in genes if max(gene.values) - min(gene.values) >= least_range]


# %%
kept = changing_genes(genes, 1.5)
dropped = sorted(set(genes) - set(kept), key=lambda gene: gene.name)

_, panels = plt.subplots(1, 2, figsize=(10, 3.5), sharey=True, layout="constrained")
for panel, some, title in zip(panels, (dropped, kept), ("dropped", "kept")):
    for gene in some[:: len(some) // 12][:12]:
        panel.plot(SAMPLES, gene.values, linewidth=1)
    panel.set(title=f"12 of the {len(some)} genes {title}")
panels[0].set(ylabel="log2 counts per million")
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
# Now split the kept genes into two clusters: as measured, and then as z-scores. On the right is a
# control, with only their four untreated columns. Each black line is a cluster's mean.

# %%
tables = {
    "as measured": [gene.values for gene in kept],
    "z-scores": [np.array(z_scores(list(gene.values))) for gene in kept],
    "z-scores, untreated only": [np.array(z_scores(list(gene.values[:4]))) for gene in kept],
}
found = {}
for title, rows in tables.items():
    kmeans = KMeans.from_array(np.array(rows), [gene.name for gene in kept])
    found[title] = kmeans.perform_clustering(2, "euclidean")

_, grid = plt.subplots(2, 3, figsize=(12, 6), sharex="col", sharey="col", layout="constrained")
for panels, (title, clusters) in zip(grid.T, found.items()):
    for number, (panel, cluster) in enumerate(zip(panels, clusters), 1):
        profiles = np.array([gene.values for gene in cluster.genes])
        samples = SAMPLES[: profiles.shape[1]]
        panel.plot(samples, profiles.T, color="C0", alpha=0.12, linewidth=0.8)
        panel.plot(samples, profiles.mean(axis=0), color="black")
        panel.set(title=f"{title}\ncluster {number}: {len(profiles)} genes")
plt.show()

# %% [markdown]
# ## What the hormone switches on
#
# Androgen binds a receptor, which then switches genes on. Four of its best known targets are below.
# KLK3 makes PSA, the protein that a blood test for prostate cancer measures. Drugs that block the
# receptor are a main treatment, and doctors watch PSA fall to see them work. ACTB makes actin,
# which every cell needs, and is here as a control.

# %%
TARGETS = ["KLK3", "TMPRSS2", "NKX3-1", "FKBP5"]
places = {g.name: f"cluster {n}" for n, each in enumerate(found["z-scores"], 1) for g in each.genes}

plt.figure(figsize=(7, 4), layout="constrained")
for gene in genes:
    if gene.name in [*TARGETS, "ACTB"]:
        label = f"{gene.name}: {places.get(gene.name, 'dropped')}"
        plt.plot(SAMPLES, gene.values, "o-" if gene.name in TARGETS else "k--", label=label)
plt.ylabel("log2 counts per million")
plt.legend(title="On z-scores", loc="center left", bbox_to_anchor=(1, 0.5))
plt.show()

# %% [markdown] tags=["question"]
# ## Question
#
# What sets the two clusters apart as measured, and what on z-scores? Where would you look for more
# of the receptor's targets? Nothing was done to the cells of the control, and yet its clusters have
# clear shapes. Why, and what does that say about taking z-scores of genes that hardly change?

# %% [markdown] tags=["model-answer"]
# As measured, the clusters are the abundant genes and the scarcer ones, and each mixes rising with
# falling genes. On z-scores they are the genes that androgen raises and those that it lowers. All
# four known targets are in the rising cluster, so look there. In the control there is only the
# noise of measuring. z-scores stretch any wiggle to the same height, and k-means always finds
# shapes. A flat gene would be stretched in the same way, so the filter has to come first.
#
# Look for: abundance against direction; the rising cluster, with the targets as evidence; that
# scaling magnifies noise.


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


# %% tags=["wrong"]
def changing_genes_drops_the_limit(genes, least_range):
    """A gene whose range is exactly `least_range` is dropped. "At least" includes it."""
    return [gene for gene in genes if np.ptp(gene.values) > least_range]


def changing_genes_keeps_the_flat(genes, least_range):
    """This keeps the genes whose range is small, and drops those that change."""
    return [gene for gene in genes if np.ptp(gene.values) <= least_range]


def changing_genes_keeps_the_rest(genes, least_range):
    """These are the genes that should be dropped. Turn the test round."""
    return [gene for gene in genes if np.ptp(gene.values) < least_range]


def changing_genes_last_less_first(genes, least_range):
    """This compares the last value with the first. The highest and lowest may be anywhere."""
    return [gene for gene in genes if gene.values[-1] - gene.values[0] >= least_range]


def changing_genes_only_the_ends(genes, least_range):
    """Only the first and last values are compared. The highest and lowest may be anywhere."""
    return [gene for gene in genes if abs(gene.values[-1] - gene.values[0]) >= least_range]


def changing_genes_highest_only(genes, least_range):
    """This tests the highest value. The range is the highest less the lowest."""
    return [gene for gene in genes if max(gene.values) >= least_range]


def changing_genes_lowest_less_highest(genes, least_range):
    """No range comes out above 0, as when the highest value is taken from the lowest."""
    return [gene for gene in genes if -np.ptp(gene.values) >= least_range]


def changing_genes_absolute_values(genes, least_range):
    """The values lose their signs before they are subtracted. From -2 to 1 is a range of 3."""
    return [gene for gene in genes if abs(max(gene.values)) - abs(min(gene.values)) >= least_range]


def changing_genes_fixed_limit(genes, least_range):
    """The limit is always 2. It must be the `least_range` that is given."""
    return changing_genes(genes, 2)


def changing_genes_starts_from_zero(genes, least_range):
    """The search for the highest and lowest starts from 0, which need not be among the values."""
    return [gene for gene in genes if np.ptp([0, *gene.values]) >= least_range]


def changing_genes_highest_from_zero(genes, least_range):
    """The search for the highest value starts from 0, but all the values may be negative."""
    return [gene for gene in genes if max(0, *gene.values) - min(gene.values) >= least_range]


def changing_genes_extremes_carry_over(genes, least_range):
    """The highest and lowest values carry over from one gene to the next. Start afresh for each."""
    so_far = [np.concatenate([g.values for g in genes[: n + 1]]) for n in range(len(genes))]
    return [gene for gene, values in zip(genes, so_far) if np.ptp(values) >= least_range]


def changing_genes_uses_ranks(genes, least_range):
    """This is the range of the ranks. Use the values."""
    return [gene for gene in genes if np.ptp(gene.ranks) >= least_range]


def changing_genes_only_the_first(genes, least_range):
    """Only the first gene that changes is returned. Is the return inside the loop?"""
    return changing_genes(genes, least_range)[:1]


def changing_genes_returns_in_the_loop(genes, least_range):
    """Only the first gene is looked at. Is the return inside the loop?"""
    return changing_genes(genes[:1], least_range) if genes else None


def changing_genes_names_for_genes(genes, least_range):
    """These are the genes' names. Return the Genes themselves."""
    return [gene.name for gene in changing_genes(genes, least_range)]


def changing_genes_sorted_by_name(genes, least_range):
    """These are the right genes, but sorted. Keep them in the order in which they came."""
    return sorted(changing_genes(genes, least_range), key=lambda gene: gene.name)


def z_scores_divides_by_m(values):
    """The squares are divided by m, and not by m - 1. NumPy's std does that by default."""
    return [z * math.sqrt(len(values) / (len(values) - 1)) for z in z_scores(values)]


def z_scores_no_square_root(values):
    """This divides by the variance. The standard deviation is its square root."""
    return [z / (np.std(values, ddof=1) or 1) for z in z_scores(values)]


def z_scores_no_root_and_m(values):
    """This divides by the mean of the squares. Divide their sum by m - 1, and take the root."""
    return (values - np.mean(values)) / (np.var(values) or 1)


def z_scores_sum_not_divided(values):
    """The sum of the squares is never divided by m - 1."""
    return [z / math.sqrt(len(values) - 1) for z in z_scores(values)]


def z_scores_divides_after_the_root(values):
    """The division by m - 1 comes after the square root. It belongs under it."""
    return [z * math.sqrt(len(values) - 1) for z in z_scores(values)]


def z_scores_m_less_one_unbracketed(values):
    """The squares are divided by m, and then 1 is taken away. m - 1 needs brackets."""
    return (values - np.mean(values)) / math.sqrt(np.var(values) - 1)


def z_scores_mean_unbracketed(values):
    """Only the mean is divided by the deviation. The subtraction needs brackets."""
    return values - np.mean(values) / np.std(values, ddof=1)


def z_scores_mean_not_subtracted(values):
    """The values are divided by the deviation, but the mean is not subtracted first."""
    return values / np.std(values, ddof=1)


def z_scores_not_scaled(values):
    """The mean is subtracted, but nothing is divided by the standard deviation."""
    return values - np.mean(values)


def z_scores_signs_swapped(values):
    """Every sign is the wrong way round. A value above the mean has a z-score above 0."""
    return [-z for z in z_scores(values)]


def z_scores_signs_lost(values):
    """No z-score is negative here. A value below the mean has one below 0."""
    return [abs(z) for z in z_scores(values)]


def z_scores_mean_over_m_less_one(values):
    """The mean is divided by m - 1 too. That is only for the standard deviation."""
    offsets = np.array(values) - sum(values) / (len(values) - 1)
    return offsets / math.sqrt(offsets @ offsets / (len(values) - 1))


def z_scores_last_square_only(values):
    """Only the last value's square counts. The total is replaced each time instead of growing."""
    offsets = values - np.mean(values)
    return offsets / (abs(offsets[-1]) / math.sqrt(len(values) - 1) or math.inf)


def z_scores_flat_not_handled(values):
    """If the values are all equal, their deviation is 0. Return zeros, before you divide by it."""
    return (values - np.mean(values)) / np.std(values, ddof=1)


def z_scores_flat_gives_one_zero(values):
    """If the values are all equal, the result must still be a list, with a 0 for each of them."""
    return z_scores(values) if np.ptp(values) else 0


def z_scores_flat_gives_a_short_list(values):
    """If the values are all equal, the result must have a 0 for each of them."""
    return z_scores(values) if np.ptp(values) else [0]


def z_scores_flat_gives_three_zeros(values):
    """If the values are all equal, there are always three zeros. Give one for each value."""
    return z_scores(values) if np.ptp(values) else [0, 0, 0]


def z_scores_flat_unchanged(values):
    """If the values are all equal, they are returned as they are. They should become zeros."""
    return z_scores(values) if np.ptp(values) else values


def z_scores_flat_by_its_ends(values):
    """Values count as all equal if the first and the last are. Those between may differ."""
    return z_scores(values) if values[0] != values[-1] else [0] * len(values)
