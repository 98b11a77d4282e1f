# %% [markdown]
# # Lab: which clusters can you believe?
#
# k-means finds clusters in pure noise too. Before you tell a story about one, ask three things.
# Does it come back from another start? Do its genes fit it? Would other genes have given the same?
#
# You need your finished `Gene`, `Cluster` and `KMeans`. There are three TODOs, and a question at
# the end. With plain loops, some cells take a minute.

# %%
import math
import random
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from kmeans.cluster import Cluster
from kmeans.gene import Gene
from kmeans.k_means import KMeans

# %% [markdown]
# We use the 200 genes that vary most through the yeast cell cycle, from 28 minutes on (Spellman and
# colleagues, 1998). A *run* is the best of three random starts, so that an unlucky start seldom
# counts against a table.
#
# To compare clusterings, we write each as a list of *labels*: for each gene, its cluster's number.

# %%
MINUTES = np.arange(0, 120, 7)
yeast = KMeans("data/yeast_cell_cycle.pcl").genes
yeast = sorted(yeast, key=lambda gene: -gene.values[MINUTES >= 28].std())[:200]


def spread(clusters: list[Cluster]) -> float:
    members = [[gene.values for gene in cluster.genes] for cluster in clusters if cluster.genes]
    return float(sum(len(rows) * np.var(rows, axis=0).sum() for rows in members))


def cluster_genes(genes: list[Gene], k: int, seed: int) -> list[Cluster]:
    kmeans = KMeans([(gene.name, gene.values) for gene in genes])
    starts = range(3 * seed, 3 * seed + 3)
    return min((kmeans.perform_clustering(k, "euclidean", "random", n) for n in starts), key=spread)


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
# Is 0.8 good? That depends on what chance gives. So we also shuffle each run's labels, which keeps
# the clusters' sizes and destroys all else.


# %%
def draw_agreement(panel: Axes, genes: list[Gene], k: int, title: str) -> list[list[int]]:
    """Compare six runs, and return their labels."""
    runs = [labels_of(genes, cluster_genes(genes, k, seed)) for seed in range(6)]
    shuffled = [random.Random(seed).sample(run, len(run)) for seed, run in enumerate(runs)]
    for labelings, name in [(runs, "two runs"), (shuffled, "two runs, shuffled")]:
        indices = [cocluster_index(a, b) for a, b in combinations(labelings, 2)]
        panel.hist(indices, bins=50, range=(0, 1), label=f"{name}: mean {np.mean(indices):.2f}")
    panel.set(xlabel="co-clustering index", ylabel="pairs of runs", title=f"{title}, K = {k}")
    panel.legend()
    return runs


_, panel = plt.subplots(figsize=(7, 3), layout="constrained")
draw_agreement(panel, yeast, 5, "yeast")
plt.show()

# %% [markdown]
# ## Tables whose truth we know
#
# The runs beat the shuffled labels easily. But would they on a table that has no clusters? To find
# out what a measure is worth, try it where you know the answer. We make three tables as large as
# the yeast's:
#
# - **noise**: every value is drawn by itself;
# - **one cloud**: a single bell-shaped cloud, stretched in the same directions as the yeast;
# - **real clusters**: three separate groups.
#
# We try K = 3, which is right for the real clusters, and K = 5, which suits the cycle's phases.

# %%
draws = np.random.default_rng(0)
measured = np.array([gene.values for gene in yeast])
offsets = measured - measured.mean(axis=0)
made_up = {
    "noise": draws.normal(0, measured.std(), (200, 18)),
    "one cloud": measured.mean(axis=0) + draws.normal(size=(200, 200)) @ offsets / np.sqrt(200),
    "real clusters": draws.normal(0, 0.6, (3, 18))[np.arange(200) % 3],
}
made_up["real clusters"] += draws.normal(0, 0.35, (200, 18))
tables = {name: KMeans.from_array(values).genes for name, values in made_up.items()}
tables["yeast"] = yeast

runs = {}
_, grid = plt.subplots(4, 2, figsize=(12, 8), sharey=True, layout="constrained")
for panels, (name, table) in zip(grid, tables.items()):
    for panel, k in zip(panels, (3, 5)):
        runs[name, k] = draw_agreement(panel, table, k, name)
        panel.label_outer()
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
_, grid = plt.subplots(2, 4, figsize=(13, 6), sharex=True, sharey=True, layout="constrained")
for panels, k in zip(grid, (3, 5)):
    for panel, (name, table) in zip(panels, tables.items()):
        clusters, drawn = cluster_genes(table, k, seed=0), list[float]()
        for cluster in clusters:
            widths = sorted((silhouette(gene, clusters) for gene in cluster.genes), reverse=True)
            panel.bar(range(len(drawn), len(drawn) + len(widths)), widths, width=1)
            drawn += widths
        panel.set(title=f"{name}, K = {k}: mean {np.mean(drawn):.2f}")
        panel.set(xlabel="genes, cluster by cluster", ylabel="silhouette")
        panel.label_outer()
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


KS = range(2, 7)
strengths = {}
plt.figure(figsize=(7, 4), layout="constrained")
for name, table in tables.items():
    strengths[name] = [np.mean([strength_of_one_split(table, k, n) for n in range(6)]) for k in KS]
    plt.plot(KS, strengths[name], marker="o", label=name)
plt.axhline(0.8, color="grey", linestyle="--")
plt.gca().set(
    xlabel="K", ylabel="prediction strength (mean of 6 splits)", xticks=KS, ylim=(0, 1.05)
)
plt.legend()
plt.show()

# %% [markdown]
# ## What is left to believe?
#
# For yeast, no K reaches 0.8. That does not make the table noise. It means that there are no clear
# gaps between its groups, so the *borders* fall elsewhere when the genes change. To see it, we
# flatten each table onto the two directions in which it spreads most, and colour a run at K = 5.
#
# Genes that lie close together can still stay together, wherever the borders fall. DNA is wound
# round spools of *histones*, and a cell must make their four kinds in equal amounts, just as it
# copies its DNA. The last panel asks how often two histone genes share a cluster. The control is
# any two genes.

# %%
HISTONES = ["YDR225W", "YBL003C", "YDR224C", "YBL002W", "YBR010W", "YNL031C", "YBR009C", "YNL030W"]
histones = [place for place, gene in enumerate(yeast) if gene.name in HISTONES]


def share_together(places: list[int]) -> float:
    pairs = list(combinations(places, 2))
    return float(np.mean([run[i] == run[j] for run in runs["yeast", 5] for i, j in pairs]))


_, panels = plt.subplots(1, 5, figsize=(15, 3.3), layout="constrained")
for panel, (name, table) in zip(panels, tables.items()):
    values = np.array([gene.values for gene in table])
    directions, lengths = np.linalg.svd(values - values.mean(axis=0), full_matrices=False)[:2]
    x, y = (directions * lengths).T[:2]
    panel.scatter(x, y, s=10, color=[f"C{label}" for label in runs[name, 5][0]])
    panel.set(title=name, xticks=[], yticks=[])
panels[3].scatter(x[histones], y[histones], facecolor="none", edgecolor="black", label="histones")
panels[3].legend()
together = [share_together(histones), share_together(list(range(len(yeast))))]
panels[4].bar(["two histones", "any two genes"], together, color=["black", "grey"])
panels[4].set(title="How often in the same cluster", ylim=(0, 1.05))
plt.show()

# %% [markdown] tags=["question"]
# ## Question
#
# What does beating shuffled labels prove? Which measures tell real clusters from one cloud, and
# where does the yeast stand between the two? Write one sentence about these genes that you would
# put in a paper, and one that you would not.

# %% [markdown] tags=["model-answer"]
# Almost nothing: even noise beats shuffled labels, because k-means always puts near genes together.
# Agreement between runs can mislead, since at K = 3 one cloud is cut in much the same way each
# time. The silhouette (0.5 against 0.15) and prediction strength (above 0.8 at K = 3, against well
# below) do tell real clusters from a cloud. The yeast has more structure than a cloud: at K = 5 its
# runs agree better, and its silhouette is higher. But it is far short of real clusters. Fit to
# publish: "the histone genes are expressed together". Not fit: "there are five distinct classes".
#
# Look for: noise passing the first test; a measure named, with its values on the controls; "no
# clear gaps" and not "no structure"; a claim about genes that stay together, and not about K.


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


# %% tags=["wrong"]
def pair_counts(first, second, pairs=None):
    """Those together in both, in the first, in the second, and all pairs."""
    pairs = list(pairs or combinations(range(len(first)), 2))
    a, b = ({(i, j) for i, j in pairs if each[i] == each[j]} for each in (first, second))
    return len(a & b), len(a), len(b), len(pairs)


def index_over(first, second, pairs):
    both, a, b, _ = pair_counts(first, second, pairs)
    return both / (a + b - both) if a + b else 1


def cocluster_index_pairs_with_itself(first, second):
    """Each gene is also paired with itself. A pair is two different genes."""
    return index_over(first, second, [(i, j) for i in range(len(first)) for j in range(i + 1)])


def cocluster_index_all_against_all(first, second):
    """Both loops run over every gene, so each is also paired with itself."""
    return index_over(first, second, np.ndindex(len(first), len(first)))


def cocluster_index_neighbours_only(first, second):
    """Only neighbours in the list are paired. Every two genes are a pair."""
    return index_over(first, second, [(i - 1, i) for i in range(1, len(first))])


def cocluster_index_skips_the_last(first, second):
    """The last gene is in no pair. Check the ends of the ranges."""
    return cocluster_index(first[:-1], second[:-1])


def cocluster_index_over_all_pairs(first, second):
    """This divides by all pairs. Divide by those that are together in at least one list."""
    both, a, b, pairs = pair_counts(first, second)
    return both / pairs if a + b else 1


def cocluster_index_share_of_all_pairs(first, second):
    """This is a share of all pairs. Count only those that are together in at least one list."""
    both, _, _, pairs = pair_counts(first, second)
    return both / pairs


def cocluster_index_both_counted_twice(first, second):
    """A pair that is together in both lists counts twice below the line. It is one pair."""
    both, a, b, _ = pair_counts(first, second)
    return both / (a + b) if a + b else 1


def cocluster_index_exactly_one(first, second):
    """The pairs that are together in both are missing below the line. They are in "either" too."""
    both, a, b, _ = pair_counts(first, second)
    return both / (a + b - 2 * both) if a + b > 2 * both else 1


def cocluster_index_over_the_first(first, second):
    """This divides by the pairs that are together in the first list. The second's count too."""
    both, a, _, _ = pair_counts(first, second)
    return both / a if a else 1


def cocluster_index_apart_counts_too(first, second):
    """Pairs that are apart in both lists count as agreeing. They should not count at all."""
    both, a, b, pairs = pair_counts(first, second)
    return (pairs - a - b + 2 * both) / pairs


def cocluster_index_upside_down(first, second):
    """The fraction is upside down. The index is at most 1."""
    return 1 / (cocluster_index(first, second) or 1)


def cocluster_index_compares_labels(first, second):
    """This compares a gene's two labels, which are only names. Compare pairs of genes."""
    return np.mean(np.equal(first, second))


def cocluster_index_needs_equal_labels(first, second):
    """A pair counts for both only if it has one label in both lists. The two labels may differ."""
    both, a, b, _ = pair_counts(first, second)
    same = [label for label, other in zip(first, second) if label == other]
    return pair_counts(same, same)[0] / (a + b - both) if a + b else 1


def cocluster_index_pairs_of_labels(first, second):
    """The pairs are made of labels. Make them of positions, which stand for the genes."""
    a, b = ({x for x, y in combinations(labels, 2) if x == y} for labels in (first, second))
    return len(a & b) / len(a | b) if a | b else 1


def cocluster_index_no_pairs_gives_zero(first, second):
    """If no pair is together in either list, the two agree, and the index is 1."""
    return cocluster_index(first, second) if any(pair_counts(first, second)[:3]) else 0


def cocluster_index_no_pairs_not_handled(first, second):
    """If no pair is together in either list, this divides by 0. Return 1 instead."""
    both, a, b, _ = pair_counts(first, second)
    return both / (a + b - both)


def cocluster_index_none_in_both_gives_one(first, second):
    """This gives 1 whenever no pair is together in both. That is only for none in either."""
    return cocluster_index(first, second) or 1


def cocluster_index_is_for_equals(first, second):
    """Labels are compared with `is`, which asks whether they are one object. Use ==."""
    return cocluster_index([*map(id, first)], [*map(id, second)])


def width_by(gene, clusters, a=np.mean, b=None, formula=None, alone=0):
    """`a` is given the distances within the gene's cluster, and `b` those to each other one."""
    own = next(cluster for cluster in clusters if gene in cluster)
    inside = [gene.euclidean_distance(other) for other in own if other != gene]
    outside = [[*map(gene.euclidean_distance, c)] for c in clusters if c and c is not own]
    if not inside and alone is not None:
        return alone
    a, b = a(inside or [0]), b(outside) if b else min(map(np.mean, outside))
    return formula(a, b) if formula else (b - a) / max(a, b)


def silhouette_counts_itself(gene, clusters):
    """The gene itself is counted in a. Divide by the number of other genes in its cluster."""
    return width_by(gene, clusters, a=lambda inside: np.mean([0, *inside]))


def silhouette_counts_itself_even_alone(gene, clusters):
    """The gene itself is counted in a. Use only the others, and return 0 if there are none."""
    return width_by(gene, clusters, a=lambda inside: np.mean([0, *inside]), alone=None)


def silhouette_sum_for_a(gene, clusters):
    """a is the sum of the distances. It should be their mean."""
    return width_by(gene, clusters, a=sum)


def silhouette_sum_for_b(gene, clusters):
    """b is a sum of distances. It should be their mean."""
    return width_by(gene, clusters, b=lambda outside: min(map(sum, outside)))


def silhouette_sums_for_means(gene, clusters):
    """a and b are sums of distances. Both should be means."""
    return width_by(gene, clusters, a=sum, b=lambda outside: min(map(sum, outside)))


def silhouette_farthest_cluster(gene, clusters):
    """b comes from the farthest of the other clusters. It should be the nearest."""
    return width_by(gene, clusters, b=lambda outside: max(map(np.mean, outside)))


def silhouette_first_other_cluster(gene, clusters):
    """b comes from the first of the other clusters. Look at them all, and take the smallest."""
    return width_by(gene, clusters, b=lambda outside: np.mean(outside[0]))


def silhouette_last_other_cluster(gene, clusters):
    """b comes from the last of the other clusters. Keep the smallest as you go."""
    return width_by(gene, clusters, b=lambda outside: np.mean(outside[-1]))


def silhouette_others_pooled(gene, clusters):
    """b is the mean distance to all the genes outside. Take a mean for each cluster apart."""
    return width_by(gene, clusters, b=lambda outside: np.concatenate(outside).mean())


def silhouette_others_averaged(gene, clusters):
    """b is the average over the other clusters. It should be the smallest of their means."""
    return width_by(gene, clusters, b=lambda outside: np.mean([*map(np.mean, outside)]))


def silhouette_nearest_gene(gene, clusters):
    """b is the distance to the nearest gene outside. It should be a mean over a whole cluster."""
    return width_by(gene, clusters, b=lambda outside: min(map(min, outside)))


def silhouette_b_over_one_less(gene, clusters):
    """For b too, the count is one less than the cluster's. The gene is not in that cluster."""
    return width_by(gene, clusters, b=lambda rows: min(sum(r) / (len(r) - 1) for r in rows))


def silhouette_own_cluster_in_b(gene, clusters):
    """The gene's own cluster is among those that b is taken from. It must be another."""
    nearest = min(np.mean([*map(gene.euclidean_distance, each)]) for each in clusters if each)
    return width_by(gene, clusters, b=lambda _: nearest)


def silhouette_b_is_at_most_a(gene, clusters):
    """The gene's own cluster is among those that b is taken from. It must be another."""
    return min(silhouette(gene, clusters), 0)


def silhouette_any_cluster_of_one(gene, clusters):
    """Any cluster of one gene makes this 0. That is only for the gene's own cluster."""
    return 0 if 1 in map(len, clusters) else silhouette(gene, clusters)


def silhouette_distances_carry_over(gene, clusters):
    """The distances to one cluster carry over into the next one's mean. Start afresh for each."""

    def b(outside):
        return min(np.concatenate(outside[: n + 1]).mean() for n in range(len(outside)))

    return width_by(gene, clusters, b=b)


def silhouette_total_carries_over(gene, clusters):
    """The total for one cluster carries over into the next one's. Start it at 0 for each."""

    def b(outside):
        return min(np.cumsum([*map(sum, outside)]) / [*map(len, outside)])

    return width_by(gene, clusters, b=b)


def silhouette_empty_cluster_is_nearest(gene, clusters):
    """An empty cluster counts as being at distance 0. Pass over it."""
    return width_by(gene, clusters, b=None if all(clusters) else lambda _: 0)


def silhouette_empty_cluster_not_handled(gene, clusters):
    """An empty cluster has no mean distance, so this divides by 0. Pass over it."""
    return silhouette(gene, clusters) if all(clusters) else math.nan


def silhouette_uses_centroids(gene, clusters):
    """a and b are distances to centroids. They should be mean distances to the genes."""
    a = next(gene.euclidean_distance(each.centroid()) for each in clusters if gene in each)
    b = min(gene.euclidean_distance(c.centroid()) for c in clusters if c and gene not in c)
    return width_by(gene, clusters, lambda _: a, lambda _: b)


def silhouette_centroid_for_b(gene, clusters):
    """b is the distance to a centroid. It should be the mean distance to that cluster's genes."""
    b = min(gene.euclidean_distance(c.centroid()) for c in clusters if c and gene not in c)
    return width_by(gene, clusters, b=lambda _: b)


def silhouette_sign_swapped(gene, clusters):
    """The sign is the wrong way round. A gene that fits has b above a, and a silhouette above 0."""
    return -silhouette(gene, clusters)


def silhouette_over_the_smaller(gene, clusters):
    """This divides by the smaller of a and b. It should be the larger."""
    return width_by(gene, clusters, formula=lambda a, b: (b - a) / min(a, b))


def silhouette_over_b(gene, clusters):
    """This always divides by b. If a is larger, divide by that."""
    return width_by(gene, clusters, formula=lambda a, b: (b - a) / b)


def silhouette_unbracketed(gene, clusters):
    """Only a is divided. b - a needs brackets."""
    return width_by(gene, clusters, formula=lambda a, b: b - a / max(a, b))


def silhouette_alone_gives_one(gene, clusters):
    """A gene that is alone in its cluster gets 1 here. It should get 0."""
    return width_by(gene, clusters, alone=None)


def silhouette_alone_not_handled(gene, clusters):
    """A gene that is alone has no others to measure a from. Return 0 before you divide."""
    return width_by(gene, clusters, alone=math.nan)


def silhouette_skips_its_twins(gene, clusters):
    """Every gene at distance 0 is left out of a. Leave out only the gene itself."""
    return width_by(gene, clusters, a=lambda inside: np.mean([d for d in inside if d] or [0]))


def kept_and_sizes(actual, predicted):
    """For each actual cluster, its pairs that are predicted together, and its number of genes."""
    groups = [[p for a, p in zip(actual, predicted) if a == label] for label in sorted({*actual})]
    return [(sum(a == b for a, b in combinations(group, 2)), len(group)) for group in groups]


def shares_of(actual, predicted):
    return [kept / math.comb(n, 2) for kept, n in kept_and_sizes(actual, predicted) if n > 1]


def prediction_strength_highest(actual, predicted):
    """This is the highest share. One bad cluster must spoil it, so take the lowest."""
    return max(shares_of(actual, predicted))


def prediction_strength_averaged(actual, predicted):
    """This is the mean of the shares. One bad cluster must spoil it, so take the lowest."""
    return np.mean(shares_of(actual, predicted))


def prediction_strength_pooled(actual, predicted):
    """The pairs of all clusters are counted together. Work out a share for each cluster apart."""
    both, pairs, _, _ = pair_counts(actual, predicted)
    return both / pairs


def prediction_strength_running_counts(actual, predicted):
    """The counts carry over from one cluster to the next. Start them at 0 for each."""
    counts = [(kept, math.comb(n, 2)) for kept, n in kept_and_sizes(actual, predicted) if n > 1]
    return min(kept / pairs for kept, pairs in np.cumsum(counts, axis=0))


def prediction_strength_first_cluster_only(actual, predicted):
    """Only the first cluster counts. Is the return inside the loop?"""
    return shares_of(actual, predicted)[0]


def prediction_strength_last_cluster_only(actual, predicted):
    """Only the last cluster counts. Keep the lowest share as you go."""
    return shares_of(actual, predicted)[-1]


def prediction_strength_lists_swapped(actual, predicted):
    """This takes the pairs of each predicted cluster. Take those of each actual one."""
    return min(shares_of(predicted, actual), default=1)


def prediction_strength_pairs_with_itself(actual, predicted):
    """Each gene is also paired with itself. A pair is two different genes."""
    return min((kept + n) / math.comb(n + 1, 2) for kept, n in kept_and_sizes(actual, predicted))


def prediction_strength_all_against_all(actual, predicted):
    """Both loops run over the whole cluster, so each gene is also paired with itself."""
    return min((2 * kept + n) / n**2 for kept, n in kept_and_sizes(actual, predicted))


def prediction_strength_halved(actual, predicted):
    """This is half the right share. n genes have n * (n - 1) / 2 pairs."""
    return prediction_strength(actual, predicted) / 2


def prediction_strength_doubled(actual, predicted):
    """This is twice the right share. Each pair is counted in both orders above the line only."""
    return prediction_strength(actual, predicted) * 2


def prediction_strength_over_genes(actual, predicted):
    """This divides by the cluster's number of genes. Divide by its number of pairs."""
    return min(kept / n for kept, n in kept_and_sizes(actual, predicted) if n > 1)


def prediction_strength_compares_labels(actual, predicted):
    """This compares a gene's two labels, which are only names. Compare pairs of genes."""
    groups = [[p == a for a, p in zip(actual, predicted) if a == label] for label in set(actual)]
    return min(np.mean(group) for group in groups if len(group) > 1)


def prediction_strength_commonest_label(actual, predicted):
    """This is a share of genes, those with the commonest prediction. It should be of pairs."""
    groups = [[p for a, p in zip(actual, predicted) if a == label] for label in set(actual)]
    return min(max(map(group.count, group)) / len(group) for group in groups)


def prediction_strength_single_gene_gives_zero(actual, predicted):
    """A cluster of one gene gets a share of 0. It has no pairs, so pass over it."""
    return prediction_strength(actual, predicted) * (min(map(actual.count, actual)) > 1)


def prediction_strength_single_gene_not_handled(actual, predicted):
    """A cluster of one gene has no pairs, so this divides by 0. Pass over it."""
    return min(kept / math.comb(n, 2) for kept, n in kept_and_sizes(actual, predicted))


def prediction_strength_skips_small_clusters(actual, predicted):
    """Clusters of two genes are passed over. They have a pair, and count."""
    return min(kept / math.comb(n, 2) for kept, n in kept_and_sizes(actual, predicted) if n > 2)


def prediction_strength_misses_a_share_of_zero(actual, predicted):
    """A cluster with no pair predicted together is missed. Its share is 0, and counts."""
    return min(filter(None, shares_of(actual, predicted)), default=1)


def prediction_strength_misses_the_highest_label(actual, predicted):
    """The cluster with the highest label is missed. A range stops before its end."""
    counts = kept_and_sizes(actual, predicted)[:-1]
    return min((kept / math.comb(n, 2) for kept, n in counts if n > 1), default=1)


def prediction_strength_always_zero(actual, predicted):
    """The result is always 0. Does the lowest so far start at 0? No share can be below that."""
    return 0


def prediction_strength_labels_from_zero(actual, predicted):
    """Some clusters are missed, as when the labels are taken to be 0, 1, 2. They may be any."""
    pairs = [(a, p) for a, p in zip(actual, predicted) if a < len(set(actual))]
    return min(shares_of(*zip(*pairs)) if pairs else [], default=1)


def prediction_strength_is_for_equals(actual, predicted):
    """Labels are compared with `is`, which asks whether they are one object. Use ==."""
    return min(shares_of([*map(id, actual)], [*map(id, predicted)]))


def prediction_strength_is_for_predictions(actual, predicted):
    """Predictions are compared with `is`, which asks whether they are one object. Use ==."""
    return prediction_strength(actual, [*map(id, predicted)])
