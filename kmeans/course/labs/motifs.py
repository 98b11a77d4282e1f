# %% [markdown]
# # Lab: why do genes move together?
#
# A protein called a *transcription factor* switches genes on by binding to their *promoters*, the
# DNA just before them. It recognises a short pattern of letters, its *motif*. So the genes of a
# cluster may rise together because their promoters share a motif.
#
# Here you describe motifs as matrices, and measure how alike two are. You need your finished
# `Gene`, `Cluster` and `KMeans`. There are three TODOs, and a question at the end.

# %%
import gzip
import math
import re

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from kmeans.cluster import Cluster
from kmeans.k_means import KMeans

LETTERS = "ACGT"
Matrix = list[list[float]]

# %% [markdown]
# ## Words in promoters
#
# We cluster the 300 genes that vary most through the yeast cell cycle (Spellman and colleagues,
# 1998), and look for four words in the 500 letters before each gene. Each word is the core of a
# known factor's motif. DNA has two strands, so we search both.

# %%
CORES = {"Mbp1": "ACGCG", "Swi4": "TCGCG", "Fkh2": "TAAAC", "Swi5": "CCAGC"}

promoters = {}
with gzip.open("data/yeast_upstream.fa.gz", "rt") as file:
    for record in file.read().split(">")[1:]:
        heading, *lines = record.split("\n")
        promoters[heading.split()[0]] = "".join(lines)

genes = [gene for gene in KMeans("data/yeast_cell_cycle.pcl").genes if gene.name in promoters]
genes.sort(key=lambda gene: -gene.values.std())
shapes = [(g.name, (g.values - g.values.mean()) / g.values.std()) for g in genes[:300]]
clusters = KMeans(shapes).perform_clustering(6, "euclidean")


def sites_of(core: str, cluster: Cluster) -> list[str]:
    """Each place that has the word, with three letters on either side."""
    sites = []
    for name in sorted(gene.name for gene in cluster.genes):
        other_strand = promoters[name][::-1].translate(str.maketrans("ACGT", "TGCA"))
        for strand in (promoters[name], other_strand):
            sites += re.findall(f"[ACGT]{{3}}{core}[ACGT]{{3}}", strand)
    return sites


def sites_per_gene(core: str, cluster: Cluster) -> float:
    return len(sites_of(core, cluster)) / len(cluster.genes)


_, grid = plt.subplots(2, len(clusters), figsize=(13, 5), sharey="row", layout="constrained")
for number, (cluster, above, below) in enumerate(zip(clusters, *grid), 1):
    above.plot(range(0, 120, 7), cluster.centroid().values)
    above.set(title=f"Cluster {number}: {len(cluster.genes)} genes", xlabel="minutes")
    below.bar(list(CORES), [sites_per_gene(core, cluster) for core in CORES.values()])
grid[0, 0].set(ylabel="mean z-score")
grid[1, 0].set(ylabel="sites per gene")
plt.show()

# %% [markdown]
# ## From sites to a matrix
#
# A factor also has likes and dislikes around its core. A *position frequency matrix* holds them: a
# row for each position, with the shares of A, C, G and T there. A few sites cannot prove that a
# letter never occurs, so we add a *pseudocount* to each letter's count before we divide.


# %% tags=["todo"]
def frequency_matrix(sites: list[str], pseudocount: float) -> Matrix:
    """Return a row for each position, with the shares of A, C, G and T. Each row adds up to 1.

    For ["AC", "AG"] and a pseudocount of 0, that is [[1, 0, 0, 0], [0, 0.5, 0.5, 0]].
    With a pseudocount of 1, the first row is [3/6, 1/6, 1/6, 1/6].
    """
    total = len(sites) + 4 * pseudocount
    return [
        [(column.count(letter) + pseudocount) / total for letter in LETTERS]
        for column in zip(*sites)
    ]


# %% [markdown]
# For each factor we take the cluster that is richest in its word, and make a matrix from each half
# of those sites. A *logo* draws a matrix. A stack is 2 bits tall where one letter is certain, and 0
# where all four are equally common. The core is tall because we searched for it; the letters
# beside it are the news.


# %%
def draw_logo(panel: Axes, matrix: Matrix) -> None:
    for position, shares in enumerate(matrix):
        bits, bottom = 2 + sum(share * math.log2(share) for share in shares if share), 0.0
        for share, letter, colour in sorted(zip(shares, LETTERS, ("C2", "C0", "C1", "C3"))):
            glyph = TextPath((0, 0), letter)
            box = glyph.get_extents()
            fit = Affine2D().translate(-box.x0, -box.y0)
            fit.scale(0.9 / box.width, share * bits / box.height).translate(position + 0.55, bottom)
            panel.add_patch(PathPatch(fit.transform_path(glyph), color=colour, linewidth=0))
            bottom += share * bits
    panel.set(xlim=(0.5, len(matrix) + 0.5), ylim=(0, 2), ylabel="bits")


motifs = {}
for factor, core in CORES.items():
    richest = int(np.argmax([sites_per_gene(core, cluster) for cluster in clusters]))
    sites = sites_of(core, clusters[richest])
    motifs[f"{factor}, first half"] = frequency_matrix(sites[: len(sites) // 2], 0.25)
    motifs[f"{factor}, second half"] = frequency_matrix(sites[len(sites) // 2 :], 0.25)

_, grid = plt.subplots(4, 2, figsize=(9, 7), sharex=True, layout="constrained")
for panel, (name, matrix) in zip(grid.flat, motifs.items()):
    draw_logo(panel, matrix)
    panel.set(title=name)
plt.show()

# %% [markdown]
# ## How different are two motifs?
#
# At one position, let p and q be a letter's shares in the two motifs. The *Kullback-Leibler
# divergence* there adds up, over the four letters,
#
#     p * ln((p + tiny) / (q + tiny))
#
# where ln is the natural logarithm, and tiny = 1e-8 keeps it finite when a share is 0.


# %% tags=["todo"]
def kl_divergence(p: Matrix, q: Matrix) -> float:
    """Return the mean, over the positions, of the Kullback-Leibler divergence of p from q.

    For [[1, 0, 0, 0]] and [[0.5, 0.5, 0, 0]], that is ln 2 = 0.693.
    """
    total = 0.0
    for row_p, row_q in zip(p, q):
        total += sum(a * math.log((a + 1e-8) / (b + 1e-8)) for a, b in zip(row_p, row_q))
    return total / len(p)


# %% [markdown]
# That makes a poor distance: it changes if you swap p and q, and one rare letter can make it huge.
# The *Jensen-Shannon divergence* cures both. With m the average of the two matrices, cell by cell,
# it is
#
#     (KL(p, m) + KL(q, m)) / 2


# %% tags=["todo"]
def js_divergence(p: Matrix, q: Matrix) -> float:
    """Return the Jensen-Shannon divergence, which is 0 for equal motifs and at most ln 2.

    For [[1, 0, 0, 0]] and [[0, 1, 0, 0]], that is ln 2 = 0.693.
    """
    middle = [[(a + b) / 2 for a, b in zip(row_p, row_q)] for row_p, row_q in zip(p, q)]
    return (kl_divergence(p, middle) + kl_divergence(q, middle)) / 2


# %%
figure, panels = plt.subplots(1, 2, figsize=(12, 5), sharey=True, layout="constrained")
for panel, divergence, title in zip(panels, (kl_divergence, js_divergence), ("KL", "JS")):
    table = [[divergence(p, q) for q in motifs.values()] for p in motifs.values()]
    figure.colorbar(panel.imshow(table, cmap="Blues_r"), label=f"{title} divergence")
    panel.set_xticks(range(len(motifs)), list(motifs), rotation=45, ha="right")
    panel.set_yticks(range(len(motifs)), list(motifs))
    panel.set(title=f"{title}: darker is more alike")
plt.show()

# %% [markdown]
# ## Question
#
# Which two factors have the most similar motifs, and what does the divergence between two halves
# of one motif tell you about that? When in the cycle do their genes peak? What would go wrong with
# this comparison if one motif were shifted by a letter?


# %% tags=["inputs"]
def frequency_matrix_inputs(rng):
    yield ["AC", "AG"], 0
    yield ["AC", "AG"], 1
    yield ["T", "T", "G"], 0.5
    for count, length, pseudocount in [(1, 3, 0.5), (5, 4, 0), (20, 9, 0.25), (120, 11, 2)]:
        yield ["".join(rng.choice([*LETTERS], length)) for _ in range(count)], pseudocount


def kl_divergence_inputs(rng):
    yield [[1.0, 0.0, 0.0, 0.0]], [[0.5, 0.5, 0.0, 0.0]]
    yield [[1.0, 0.0, 0.0, 0.0]], [[0.0, 1.0, 0.0, 0.0]]
    yield [[0.1, 0.2, 0.3, 0.4]], [[0.1, 0.2, 0.3, 0.4]]
    yield [[0.0, 0.0, 0.5, 0.5]] * 2, [[0.25] * 4, [0.0, 0.0, 0.5, 0.5]]
    for length in (1, 2, 11):
        yield tuple((rng.multinomial(20, [0.1, 0.2, 0.3, 0.4], (2, length)) / 20).tolist())
    yield tuple((rng.multinomial(37, [0.01, 0.09, 0.2, 0.7], (2, 3)) / 37).tolist())  # none round


js_divergence_inputs = kl_divergence_inputs
