# %% [markdown]
# # Lab: how many clusters has the cell cycle?
#
# A dividing cell makes each tool just before it is needed: first to copy its DNA, then to pack it,
# then to pull the copies apart. Spellman and colleagues (1998) held yeast cells at the start of
# that cycle with a hormone, let them go together, and measured expression every 7 minutes.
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
# that, the cells are still recovering from the hormone.
#
# We also make a *control*: the same genes, each with its values shuffled in time. Whatever the
# control shows too is no evidence of a cycle.

# %%
MINUTES = np.arange(0, 120, 7)
genes = KMeans("data/yeast_cell_cycle.pcl").genes
genes.sort(key=lambda gene: -gene.values[MINUTES >= 28].std())
kmeans = KMeans([(gene.name, gene.values) for gene in genes[:200]])

shuffler = np.random.default_rng(0)
control = KMeans([(gene.name, shuffler.permutation(gene.values)) for gene in kmeans.genes])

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
# Each dot below is one run, and the lines join the best. More clusters always fit better, even in
# the control, so the lowest point is no answer. Look for an *elbow*: a K after which another
# cluster gains little. With plain loops, this cell may take a minute.

# %%
KS = range(1, 10)
plt.figure(figsize=(6, 4), layout="constrained")
for table, label, colour in [(kmeans, "yeast", "C0"), (control, "shuffled in time", "grey")]:
    lowest = []
    for k in KS:
        runs = [table.perform_clustering(k, "euclidean", "random", seed) for seed in range(4)]
        plt.scatter([k] * len(runs), [objective(run) for run in runs], color=colour, s=10)
        lowest.append(objective(best_run(runs)))
    plt.plot(KS, lowest, color=colour, label=label)
plt.gca().set(xlabel="K", ylabel="objective", title="Four random starts at each K", ylim=(0, None))
plt.legend()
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
# ## How long is a cycle?
#
# A gene that cycles looks like itself one cycle later, and like its opposite half a cycle later.
# So we slide each gene along itself, measure r, and average over the genes.

# %%
STEPS = range(1, 13)


def likeness(gene: Gene, steps: int) -> float:
    earlier, later = Gene("earlier", gene.values[:-steps]), Gene("later", gene.values[steps:])
    return 1 - pearson_distance(earlier, later)


plt.figure(figsize=(6, 3.5), layout="constrained")
for table, label, colour in [(kmeans, "yeast", "C0"), (control, "shuffled in time", "grey")]:
    mean_r = [np.mean([likeness(gene, steps) for gene in table.genes]) for steps in STEPS]
    plt.plot(MINUTES[STEPS], mean_r, marker="o", color=colour, label=label)
plt.gca().set(xlabel="minutes later", ylabel="mean r of a gene with itself", xticks=MINUTES[STEPS])
plt.legend()
plt.show()

# %% [markdown]
# ## The phases
#
# Biologists divide the cycle into phases, and know genes that belong to each:
#
# | Phase | The cell | Known genes |
# | --- | --- | --- |
# | G1 | commits to dividing, and prepares to copy its DNA | the cyclin CLN2; POL30, for copying |
# | S | copies its DNA, and packs it | the histones, such as HTA1 and HHF1 |
# | G2/M | pulls the copies apart | the cyclin CLB1 (our table lacks its twin, CLB2); CDC5 |
# | M/G1 | splits, and resets | SIC1, which stops CLB1; ASH1, which marks the daughter |
#
# k-means is told none of this. `perform_clustering` takes any function of two Genes as its metric,
# so your class needs no change. Each panel is named after the known genes that fell into it. Dashed
# lines mark the peaks of its mean. A high point in the first or last 7 minutes is not marked, since
# we cannot see whether it turns there.

# %%
KNOWN = {
    "G1": {"YPL256C": "CLN2", "YBR088C": "POL30"},
    "S": {"YDR225W": "HTA1", "YBR009C": "HHF1"},
    "G2/M": {"YGR108W": "CLB1", "YMR001C": "CDC5"},
    "M/G1": {"YLR079W": "SIC1", "YKL185W": "ASH1"},
}
COMMON_NAMES = {name: common for known in KNOWN.values() for name, common in known.items()}
K = 5


def phases_of(cluster: Cluster) -> list[str]:
    return [phase for phase in KNOWN if any(gene.name in KNOWN[phase] for gene in cluster.genes)]


def peaks_of(cluster: Cluster) -> list[int]:
    """The minutes at which the mean is above 0.3, and the highest for 21 minutes either way."""
    mean, peaks = cluster.centroid().values, []
    for minute, value in zip(MINUTES[2:-2], mean[2:-2]):
        if value > 0.3 and value == mean[abs(MINUTES - minute) <= 21].max():
            peaks.append(int(minute))
    return peaks


clusters = [each for each in kmeans.perform_clustering(K, pearson_distance) if each.genes]
clusters.sort(key=lambda each: min(map(list(KNOWN).index, phases_of(each)), default=len(KNOWN)))
_, panels = plt.subplots(len(clusters), figsize=(8, 10), sharex=True, layout="constrained")
for number, (panel, cluster) in enumerate(zip(panels, clusters), 1):
    for gene in sorted(cluster.genes, key=lambda gene: gene.name):
        panel.plot(MINUTES, gene.values, color="silver", linewidth=0.6, zorder=1)
        if gene.name in COMMON_NAMES:
            panel.plot(MINUTES, gene.values, label=COMMON_NAMES[gene.name])
    panel.plot(MINUTES, cluster.centroid().values, color="black", label="mean")
    for minute in peaks_of(cluster):
        panel.axvline(minute, color="C3", linestyle="--")
    phases = " and ".join(phases_of(cluster)) or "no known gene"
    panel.set(title=f"Cluster {number}: {phases}, {len(cluster.genes)} genes", ylabel="log2 ratio")
    panel.legend(loc="center left", bbox_to_anchor=(1, 0.5))
panels[-1].set(xlabel="minutes", xticks=MINUTES)
plt.show()

# %% [markdown] tags=["question"]
# ## Question
#
# How long is one cycle, and how do you know that this is no accident? Which clusters follow it, in
# what order, and why does that order suit the cell? Has the objective an elbow, and how far would
# you trust it?

# %% [markdown] tags=["model-answer"]
# About an hour: genes are most like themselves 56 to 63 minutes later and least after 35, while the
# shuffled genes stay near 0. Clusters 1 to 4 follow the cycle, in the order G1 (peaks at 21 and 77
# minutes), S (28 to 42, and 98), G2/M (56) and M/G1 (70). The tools for copying DNA come first,
# then the histones that pack it, and then those that divide the cell. Cluster 5 only drifts down.
# The objective falls far more than the control's, and has a gentle bend near K = 5. That suits four
# phases and the drifters, but does not prove them: the phases' peaks overlap, and a cycle with no
# borders could be cut into five as well.
#
# Look for: a period near 60 minutes, with the control as the reason; the order, tied to what the
# genes do; cluster 5 left out; a bend near 5 or none, either of them read with caution.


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
    yield ([poor, [*good, Cluster()]],)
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


# %% tags=["wrong"]
def distances_in(clusters):
    """For each cluster that has genes, their distances to its centroid."""
    filled = [(cluster, cluster.centroid()) for cluster in clusters if cluster.genes]
    return [np.array([g.euclidean_distance(mean) for g in each.genes]) for each, mean in filled]


def objective_not_squared(clusters):
    """The distances are added as they are. Each must be squared first."""
    return sum(each.sum() for each in distances_in(clusters))


def objective_doubled(clusters):
    """Each distance is doubled, and not squared. A square is ** 2."""
    return 2 * objective_not_squared(clusters)


def objective_total_squared(clusters):
    """The distances are added and then squared. Square each one before you add it."""
    return objective_not_squared(clusters) ** 2


def objective_cluster_total_squared(clusters):
    """Each cluster's distances are added and then squared. Square each one before you add it."""
    return sum(each.sum() ** 2 for each in distances_in(clusters))


def objective_root_of_the_total(clusters):
    """This is the square root of the objective, which is only the sum of the squares."""
    return math.sqrt(objective(clusters))


def objective_mean_over_genes(clusters):
    """The squares are averaged over the genes. They should only be added."""
    return objective(clusters) / sum(map(len, clusters))


def objective_mean_in_each_cluster(clusters):
    """Each cluster's squares are averaged. They should only be added."""
    return sum(np.mean(each**2) for each in distances_in(clusters))


def objective_mean_over_clusters(clusters):
    """The total is divided by the number of clusters. It should not be divided at all."""
    return objective(clusters) / len(clusters)


def objective_first_cluster_only(clusters):
    """Only the first cluster counts. Is the return inside the loop?"""
    return objective(clusters[:1])


def objective_first_filled_cluster_only(clusters):
    """Only the first cluster that has genes counts. Is the return inside the loop?"""
    return objective([cluster for cluster in clusters if cluster.genes][:1])


def objective_last_cluster_only(clusters):
    """Only the last cluster counts. The total starts again for each, instead of growing."""
    return objective(clusters[-1:])


def objective_last_filled_cluster_only(clusters):
    """Only the last cluster that has genes counts. The total starts again for each."""
    return objective([cluster for cluster in clusters if cluster.genes][-1:])


def objective_stops_at_an_empty_cluster(clusters):
    """An empty cluster ends the loop. Pass over it, and go on to those after it."""
    return objective(clusters[: [*map(len, clusters), 0].index(0)])


def objective_empty_cluster_gives_zero(clusters):
    """One empty cluster makes the whole result 0. It adds nothing, but the others still count."""
    return objective(clusters) if all(clusters) else 0


def objective_differences_added_first(clusters):
    """A gene's differences are added and then squared, so they cancel. Square each one first."""
    return sum(sum(g.values - each.centroid().values) ** 2 for each in clusters for g in each.genes)


def objective_uses_spearman(clusters):
    """This uses Spearman distance. The objective is made of Euclidean distances."""
    return sum(g.spearman_distance(each.centroid()) ** 2 for each in clusters for g in each.genes)


def objective_one_centroid(clusters):
    """Every gene is measured from the first cluster's centroid. Each cluster has its own."""
    first = next(cluster for cluster in clusters if cluster.genes).centroid()
    return sum(gene.euclidean_distance(first) ** 2 for each in clusters for gene in each.genes)


def best_run_highest(runs):
    """This is the run with the highest objective. Lower is better."""
    return max(runs, key=objective)


def best_run_last_of_equals(runs):
    """On a tie the last of the best runs is returned. It must be the first."""
    return best_run(runs[::-1])


def best_run_returns_the_objective(runs):
    """This is the lowest objective. Return the run that has it."""
    return min(map(objective, runs))


def best_run_returns_the_position(runs):
    """This is the best run's position in the list. Return the run itself."""
    return int(np.argmin([objective(run) for run in runs]))


def best_run_always_the_first(runs):
    """The first run always wins. Does the lowest so far start at 0, or the loop return at once?"""
    return runs[0]


def best_run_always_the_last(runs):
    """The last run always wins. Keep both the best run so far and its objective up to date."""
    return runs[-1]


def best_run_lowest_not_updated(runs):
    """Each run is compared with the first only. Update the lowest objective when you beat it."""
    return [runs[0], *(run for run in runs if objective(run) < objective(runs[0]))][-1]


def best_run_first_improvement(runs):
    """The first run that beats the starting one is returned. A later one may be better still."""
    return next((run for run in runs if objective(run) < objective(runs[0])), runs[0])


def best_run_beats_its_neighbour(runs):
    """Each run is compared with the one before it. Compare it with the best so far."""
    better = [n for n in range(1, len(runs)) if objective(runs[n]) < objective(runs[n - 1])]
    return runs[max(better, default=0)]


def best_run_skips_the_last(runs):
    """The last run is never looked at. Check the end of the loop's range."""
    return best_run(runs[:-1] or runs)


def centred(a, b):
    return a.values - a.values.mean(), b.values - b.values.mean()


def one_less(top, bottom):
    return 1 - top / bottom if bottom else 1


def pearson_distance_returns_r(a, b):
    """This is r, which is largest for genes that are alike. The distance is 1 - r."""
    return 1 - pearson_distance(a, b) if np.ptp(a.values) and np.ptp(b.values) else 1


def pearson_distance_returns_r_or_zero(a, b):
    """This is r, which is largest for genes that are alike. The distance is 1 - r."""
    return 1 - pearson_distance(a, b)


def pearson_distance_sign_of_r_lost(a, b):
    """The sign of r is lost, so opposite shapes count as alike. They are at distance 2."""
    return 1 - abs(1 - pearson_distance(a, b))


def pearson_distance_r_squared(a, b):
    """r is squared, so opposite shapes count as alike. They are at distance 2."""
    return 1 - (1 - pearson_distance(a, b)) ** 2


def pearson_distance_means_not_subtracted(a, b):
    """The formula is used on the values as they are. First subtract each gene's own mean."""
    return one_less(a.values @ b.values, np.linalg.norm(a.values) * np.linalg.norm(b.values))


def pearson_distance_uncentred_unless_flat(a, b):
    """The formula is used on the values as they are. First subtract each gene's own mean."""
    is_flat = not (np.ptp(a.values) and np.ptp(b.values))
    return 1 if is_flat else pearson_distance_means_not_subtracted(a, b)


def pearson_distance_one_mean_for_both(a, b):
    """The first gene's mean is subtracted from both. Each gene has its own."""
    x, y = a.values - a.values.mean(), b.values - a.values.mean()
    return one_less(x @ y, math.sqrt((x @ x) * (y @ y)))


def pearson_distance_no_square_root(a, b):
    """The square root is missing below the line."""
    x, y = centred(a, b)
    return one_less(x @ y, (x @ x) * (y @ y))


def pearson_distance_sums_added(a, b):
    """The two sums of squares are added. They should be multiplied."""
    x, y = centred(a, b)
    return one_less(x @ y, math.sqrt(x @ x + y @ y))


def pearson_distance_root_of_one_sum(a, b):
    """The root covers only the first sum of squares. It must cover the product of both."""
    x, y = centred(a, b)
    return one_less(x @ y, math.sqrt(x @ x) * (y @ y))


def pearson_distance_divisor_unbracketed(a, b):
    """This divides by one root and then multiplies by the other. The divisor needs brackets."""
    x, y = centred(a, b)
    return one_less(x @ y * math.sqrt(y @ y), math.sqrt(x @ x))


def pearson_distance_one_sum_of_products(a, b):
    """Below the line, x^2 * y^2 is summed. Sum the x^2 and the y^2 apart, and then multiply."""
    x, y = centred(a, b)
    return one_less(x @ y, math.sqrt(x**2 @ y**2))


def pearson_distance_uses_ranks(a, b):
    """This uses the ranks. Pearson's correlation is of the values."""
    return pearson_distance(Gene("a", a.ranks), Gene("b", b.ranks))


def pearson_distance_flat_not_handled(a, b):
    """If a gene's values are all equal, this divides 0 by 0. Return 1 before you get there."""
    x, y = centred(a, b)
    return 1 - x @ y / np.sqrt((x @ x) * (y @ y))


def pearson_distance_flat_gives_zero(a, b):
    """If a gene's values are all equal, this gives 0, as for the same shape. It should give 1."""
    return pearson_distance(a, b) if np.ptp(a.values) and np.ptp(b.values) else 0


def pearson_distance_both_must_be_flat(a, b):
    """Two flat genes are handled, but one is enough to leave no r. Then this divides 0 by 0."""
    return pearson_distance_flat_not_handled(a, b) if np.ptp(a.values) or np.ptp(b.values) else 1


def pearson_distance_second_may_be_flat(a, b):
    """A flat first gene is handled, but not a flat second one. Then this divides 0 by 0."""
    return pearson_distance_flat_not_handled(a, b) if np.ptp(a.values) else 1
