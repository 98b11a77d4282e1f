# %% [markdown]
# # Lab: why do genes move together?
#
# A protein called a *transcription factor* switches genes on by binding to their *promoters*, the
# DNA just before them. It recognises a short pattern of letters, its *motif*. So the genes of a
# cluster may rise together because their promoters share a motif.
#
# Here you search your clusters for such patterns, and then ask whose they are. You need your
# finished `Gene`, `Cluster` and `KMeans`. There are four TODOs, and a question at the end.

# %%
import gzip
import math
import random
import re
from collections import Counter

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from kmeans.k_means import KMeans

LETTERS = "ACGT"
Matrix = list[list[float]]


def other_strand(sequence: str) -> str:
    """The DNA that pairs with this, read in its own direction: AAC gives GTT."""
    return sequence[::-1].translate(str.maketrans("ACGT", "TGCA"))


# %% [markdown]
# ## Clusters and their promoters
#
# Spellman and colleagues (1998) held yeast cells still with a mating hormone, moved them to fresh
# food, and measured expression as they divided. We cluster the genes by shape, and take the 500
# letters before each as its promoter. We leave out the genes whose promoter is not on record, and
# a few that are near copies of each other, which would share every word for that reason alone.

# %%
promoters = {}
with gzip.open("data/yeast_upstream.fa.gz", "rt") as file:
    for record in file.read().split(">")[1:]:
        heading, *lines = record.split("\n")
        promoters[heading.split()[0]] = "".join(lines)
endings = Counter(promoter[-30:] for promoter in promoters.values())
promoters = {name: each for name, each in promoters.items() if endings[each[-30:]] == 1}

genes = [gene for gene in KMeans("data/yeast_cell_cycle.pcl").genes if gene.name in promoters]
genes.sort(key=lambda gene: -gene.values.std())
shapes = [(g.name, (g.values - g.values.mean()) / g.values.std()) for g in genes]
clusters = KMeans(shapes).perform_clustering(6, "euclidean")

_, panels = plt.subplots(1, len(clusters), figsize=(14, 2.6), sharey=True, layout="constrained")
for number, (cluster, panel) in enumerate(zip(clusters, panels), 1):
    panel.plot(range(0, 120, 7), cluster.centroid().values)
    panel.set(title=f"Cluster {number}: {len(cluster.genes)} genes", xlabel="minutes")
panels[0].set(ylabel="mean z-score")
plt.show()

# %% [markdown]
# ## Count the words
#
# A *word* is a run of letters, such as GATTAC. DNA has two strands, and a factor can bind to
# either, so a promoter has a word if it or its `other_strand` does. We count promoters, and not
# places. There are nearly 6,000, and a set is the quick way to collect the words of each.


# %% tags=["todo"]
def word_counts(sequences: list[str], length: int) -> dict[str, int]:
    """Return, for each word of this length, how many of the sequences have it on either strand.

    Leave out the words that none has.
    For ["AAAC", "GT"] and a length of 2, that is {"AA": 1, "AC": 2, "GT": 2, "TT": 1}.
    """
    counts: Counter[str] = Counter()
    for sequence in sequences:
        starts = range(len(sequence) - length + 1)
        strands = sequence, other_strand(sequence)
        counts.update({strand[start : start + length] for strand in strands for start in starts})
    return dict(counts)


# %% [markdown]
# The commonest words, such as AAAAAA, are common everywhere. We want those that a cluster has *more
# often than all promoters do*. A word's score below is 0 at the usual rate, and grows with the
# evidence that the cluster's rate is higher.
#
# But we try about 2,000 words in each cluster, and some will score well by luck. So our *control*
# is to deal the same genes at random into clusters of the same sizes, and search those in the same
# way. We do that ten times. The dashed line is the best score that luck ever reached.

# %%
everywhere = word_counts(list(promoters.values()), 6)


def best_words(group: list[str]) -> list[tuple[float, str]]:
    """The four highest scores among these promoters, each with its word."""
    scores = []
    for word, count in word_counts(group, 6).items():
        rate, usual = count / len(group), everywhere[word] / len(promoters)
        if rate > usual and word <= other_strand(word):  # a word and its other strand are one
            score = count * math.log(rate / usual)
            score += (len(group) - count) * math.log((1 - rate) / (1 - usual) or 1)
            scores.append((score, word))
    return sorted(scores, reverse=True)[:4]


groups = [sorted(promoters[gene.name] for gene in cluster.genes) for cluster in clusters]
shuffled = []
for seed in range(10):
    pile = random.Random(seed).sample([promoters[gene.name] for gene in genes], len(genes))
    shuffled += [[pile.pop() for _ in group] for group in groups]
found, by_luck = [best_words(each) for each in groups], [best_words(each) for each in shuffled]
luckiest = max(words[0][0] for words in by_luck)

_, panels = plt.subplots(1, len(found), figsize=(14, 2.6), sharex=True, layout="constrained")
for number, (words, panel) in enumerate(zip(found, panels), 1):
    for score, word in reversed(words):
        panel.barh(word, score, color="C0" if score > luckiest else "silver")
    panel.axvline(luckiest, color="C3", linestyle="--")
    panel.set(title=f"Cluster {number}", xlabel="score")
plt.show()

# %% [markdown]
# ## From sites to a matrix
#
# A motif is looser than a word, and may be longer. A *position frequency matrix* describes it: a
# row for each position, with the shares of A, C, G and T there. A few *sites* (places that have the
# motif) cannot prove that a letter never occurs, so we add a *pseudocount* to each letter's count
# before we divide.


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
# We make a matrix from the sites of each cluster's best word, with two letters on either side. A
# *logo* draws it. A stack is 2 bits tall where one letter is certain, and 0 where all four are
# equally common. The middle is tall in every logo, because we searched for it. So a handsome logo
# proves nothing.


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


def motif_of(word: str, group: list[str]) -> Matrix:
    strands = [*group, *map(other_strand, group)]
    sites = [site for each in strands for site in re.findall(f"[ACGT]{{2}}{word}[ACGT]{{2}}", each)]
    return frequency_matrix(sites, 0.25)


motifs = [motif_of(words[0][1], group) for words, group in zip(found, groups)]
_, grid = plt.subplots(2, 3, figsize=(11, 4), sharex=True, sharey=True, layout="constrained")
for number, (motif, panel) in enumerate(zip(motifs, grid.flat), 1):
    draw_logo(panel, motif)
    panel.set(title=f"Cluster {number}")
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


# %% [markdown]
# ## Whose motifs are they?
#
# Other experiments have shown what these factors bind. We have used none of that so far.
#
# | Factor | Binds | And so |
# | --- | --- | --- |
# | Mbp1 | ACGCGT | switches on the genes that copy the DNA |
# | Swi4 | CGCGAAA | switches on the genes that start a cycle |
# | Fkh2 | GTAAACA | switches on the genes that pull the copies apart |
# | Swi5 | CCAGCA | switches on the genes that split the cell |
# | Ste12 | TGAAACA | answers the mating hormone |
# | Msn2 | AGGGG | switches on defences against any stress |
# | Dot6 | CGATGAG | switches off the making of ribosomes under stress |
# | Gcn4 | TGACTCA | answers a lack of amino acids |
# | Pho4 | CACGTG | answers a lack of phosphate |
#
# We slide each along both strands of your motifs, and keep the lowest divergence. The numbers are
# your clusters, in blue if their word beat luck. The grey dots are the control again: the motifs of
# the shuffled clusters. They are dealt from the same genes, so a few pick up a real motif too. A
# match alone does not show that a motif belongs to your cluster.

# %%
FACTORS = {"Mbp1": "ACGCGT", "Swi4": "CGCGAAA", "Fkh2": "GTAAACA", "Swi5": "CCAGCA"}
FACTORS |= {"Ste12": "TGAAACA", "Msn2": "AGGGG", "Dot6": "CGATGAG"}
FACTORS |= {"Gcn4": "TGACTCA", "Pho4": "CACGTG"}


def divergence_from(site: str, motif: Matrix) -> float:
    known = [frequency_matrix([strand], 0.01) for strand in (site, other_strand(site))]
    windows = [motif[start : start + len(site)] for start in range(len(motif) - len(site) + 1)]
    return min(js_divergence(matrix, window) for matrix in known for window in windows)


lucky_motifs = [motif_of(words[0][1], group) for words, group in zip(by_luck, shuffled)]
plt.figure(figsize=(10, 5), layout="constrained")
for place, site in enumerate(FACTORS.values()):
    lucky = [divergence_from(site, motif) for motif in lucky_motifs]
    plt.scatter(np.linspace(place - 0.3, place + 0.3, len(lucky)), lucky, s=8, color="silver")
    for number, (motif, words) in enumerate(zip(motifs, found), 1):
        x, y = place + (number - 3.5) / 9, divergence_from(site, motif)
        colour = "C0" if words[0][0] > luckiest else "black"
        plt.scatter(x, y, s=90, marker=f"${number}$", color=colour, linewidths=0.5)
plt.xticks(range(len(FACTORS)), list(FACTORS))
plt.ylabel("JS divergence (lower is more alike)")
plt.show()

# %% [markdown] tags=["question"]
# ## Question
#
# Which clusters have a word that beats luck, and whose motif is each? Look at their profiles: which
# of them follows the cell cycle, and what do the others say happened to the cells? Some words match
# a factor and yet do not beat luck. What would you say of those?

# %% [markdown] tags=["model-answer"]
# Three do. Cluster 4 has ACGCGT, the motif of Mbp1, and peaks once in each cycle, as the cells
# prepare to copy their DNA. Cluster 1 has AGGGG (ACCCCT on the other strand), of Msn2, and is
# highest at 7 minutes. Cluster 2 has GATGAG (CTCATC), of Dot6, and is lowest then. That does not
# come again: the move to fresh food was a shock, so the cells raised their defences, paused the
# making of ribosomes, and then recovered. Cluster 5, which is highest while the hormone is there,
# has Ste12's word, and cluster 6 one like Swi5's. But shuffled clusters score as well, so those are
# leads to test, and not findings.
#
# Look for: the dashed line as the test; Mbp1, Msn2 and Dot6; stress told apart from the cycle; that
# failing to beat luck does not show that a factor plays no part.


# %% tags=["inputs"]
def word_counts_inputs(rng):
    yield ["AAAC", "GT"], 2
    yield ["ACGT", "TTTTT", "ACGT"], 3
    yield ["GATTACA", "CC", "CATG", "TGTAATC"], 4
    yield ["AG", "C"], 1
    yield [], 2
    for count, size, length in [(3, 9, 6), (12, 8, 2), (110, 5, 3), (2, 130, 7)]:
        yield ["".join(rng.choice([*LETTERS], size)) for _ in range(count)], length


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


# %% tags=["wrong"]
def words_of(sequence, length):
    return [sequence[start : start + length] for start in range(len(sequence) - length + 1)]


def counted(sequences, words_in):
    return dict(Counter(word for sequence in sequences for word in words_in(sequence)))


def word_counts_one_strand(sequences, length):
    """Only the strand that is given is searched. The words of the other strand count too."""
    return counted(sequences, lambda each: set(words_of(each, length)))


def word_counts_other_strand_only(sequences, length):
    """Only the other strand is searched. The words of the one that is given count too."""
    return word_counts_one_strand(map(other_strand, sequences), length)


def word_counts_places(sequences, length):
    """Every place that has a word is counted. A sequence counts once, however often it has it."""
    return counted([*sequences, *map(other_strand, sequences)], lambda each: words_of(each, length))


def word_counts_places_on_one_strand(sequences, length):
    """This counts places, on one strand. Count each sequence once, and search both strands."""
    return counted(sequences, lambda each: words_of(each, length))


def word_counts_each_strand_counts(sequences, length):
    """A sequence that has a word on both strands counts twice. It should count once."""
    return word_counts_one_strand([*sequences, *map(other_strand, sequences)], length)


def word_counts_skips_the_last_word(sequences, length):
    """The last word of each strand is missed. n letters hold n - length + 1 words."""
    return counted(
        sequences,
        lambda each: {*words_of(each[:-1], length), *words_of(other_strand(each[1:]), length)},
    )


def word_counts_skips_the_last_place(sequences, length):
    """The word at the end of each sequence is missed. n letters hold n - length + 1 words."""
    return word_counts([sequence[:-1] for sequence in sequences], length)


def word_counts_runs_off_the_end(sequences, length):
    """Some words are too short, because they start too near the end. Stop the range sooner."""

    def pieces(strand):
        return {strand[start : start + length] for start in range(len(strand))}

    return counted(sequences, lambda each: pieces(each) | pieces(other_strand(each)))


def word_counts_no_overlaps(sequences, length):
    """Each word starts where the last one ended. A word can start at every letter."""
    return counted(
        sequences,
        lambda s: {w for x in (s, other_strand(s)) for w in words_of(x, length)[::length]},
    )


def word_counts_strands_joined(sequences, length):
    """The two strands are joined end to end, which makes false words across the join."""
    return word_counts_one_strand([each + other_strand(each) for each in sequences], length)


def word_counts_only_reversed(sequences, length):
    """The second strand is the first one backwards. Its letters must pair too: see other_strand."""
    return counted(sequences, lambda s: {*words_of(s, length), *words_of(s[::-1], length)})


def word_counts_only_words_of_one_strand(sequences, length):
    """Words that stand only on the other strand are left out. They count too."""
    counts = word_counts(sequences, length)
    return {word: counts[word] for word in word_counts_one_strand(sequences, length)}


def word_counts_always_one(sequences, length):
    """Every count is 1. Each sequence needs a new set of words, and adds 1 for each of them."""
    return dict.fromkeys(word_counts(sequences, length), 1)


def word_counts_set_not_emptied(sequences, length):
    """The words of one sequence are counted again for those after it. Start a new set for each."""
    return counted(range(len(sequences)), lambda n: word_counts(sequences[: n + 1], length))


def word_counts_first_sequence_only(sequences, length):
    """Only the first sequence counts. Is the return inside the loop?"""
    return word_counts(sequences[:1], length)


def word_counts_last_sequence_only(sequences, length):
    """Only the last sequence counts. Are the counts made, or started again, in the right loop?"""
    return word_counts(sequences[-1:], length)


def word_counts_one_too_few(sequences, length):
    """Every count is 1 too low. The first sequence that has a word counts too."""
    return {word: count - 1 for word, count in word_counts(sequences, length).items()}


def counts_in(sites, letters=LETTERS):
    return np.array([[column.count(letter) for letter in letters] for column in zip(*sites)])


def frequency_matrix_total_lacks_pseudocounts(sites, pseudocount):
    """This divides by the number of sites alone. The total has the four pseudocounts too."""
    return (counts_in(sites) + pseudocount) / len(sites)


def frequency_matrix_one_pseudocount_in_the_total(sites, pseudocount):
    """The total has the pseudocount once. Each of the four letters adds it."""
    return (counts_in(sites) + pseudocount) / (len(sites) + pseudocount)


def frequency_matrix_four_in_the_total(sites, pseudocount):
    """The total is the number of sites plus 4. It should have four times the pseudocount."""
    return (counts_in(sites) + pseudocount) / (len(sites) + 4)


def frequency_matrix_pseudocount_only_in_the_total(sites, pseudocount):
    """The pseudocount is in the total, but is not added to each letter's count."""
    return counts_in(sites) / (len(sites) + 4 * pseudocount)


def frequency_matrix_pseudocount_ignored(sites, pseudocount):
    """The pseudocount is not used. Add it to each letter's count before you divide."""
    return frequency_matrix(sites, 0)


def frequency_matrix_pseudocount_always_one(sites, pseudocount):
    """The pseudocount is always 1. Use the one that is given."""
    return frequency_matrix(sites, 1)


def frequency_matrix_pseudocount_added_last(sites, pseudocount):
    """The pseudocount is added after the division. Add it to the counts before."""
    return counts_in(sites) / len(sites) + pseudocount


def frequency_matrix_pseudocount_only_for_zeros(sites, pseudocount):
    """Only the letters that never occur get the pseudocount. Every letter gets it."""
    counts = np.where(counts_in(sites), counts_in(sites), pseudocount)
    return counts / counts.sum(axis=1, keepdims=True)


def frequency_matrix_count_unbracketed(sites, pseudocount):
    """Only the pseudocount is divided. The count plus the pseudocount needs brackets."""
    return counts_in(sites) + pseudocount / (len(sites) + 4 * pseudocount)


def frequency_matrix_total_unbracketed(sites, pseudocount):
    """This divides by the number of sites, and then adds. The whole total needs brackets."""
    return (counts_in(sites) + pseudocount) / len(sites) + 4 * pseudocount


def frequency_matrix_not_divided(sites, pseudocount):
    """These are counts. Divide each by its row's total, so that the row adds up to 1."""
    return counts_in(sites) + pseudocount


def frequency_matrix_total_changes(sites, pseudocount):
    """The row's total is worked out again after some counts have become shares. Do that once."""
    rows = (counts_in(sites) + pseudocount).tolist()
    for row in rows:
        for place in range(4):
            row[place] /= sum(row)
    return rows


def frequency_matrix_over_the_length(sites, pseudocount):
    """The total is made from the length of a site. It should be from the number of sites."""
    return (counts_in(sites) + pseudocount) / (len(sites[0]) + 4 * pseudocount)


def frequency_matrix_transposed(sites, pseudocount):
    """This has a row for each letter. It should have one for each position."""
    return np.transpose(frequency_matrix(sites, pseudocount))


def frequency_matrix_row_for_each_site(sites, pseudocount):
    """This has a row for each site. It should have one for each position."""
    return frequency_matrix(["".join(column) for column in zip(*sites)], pseudocount)


def frequency_matrix_letters_as_atcg(sites, pseudocount):
    """The columns are in the order A, T, C, G. They must be A, C, G, T."""
    return (counts_in(sites, "ATCG") + pseudocount) / (len(sites) + 4 * pseudocount)


def frequency_matrix_letters_as_atgc(sites, pseudocount):
    """The columns are in the order A, T, G, C. They must be A, C, G, T."""
    return (counts_in(sites, "ATGC") + pseudocount) / (len(sites) + 4 * pseudocount)


def frequency_matrix_running_counts(sites, pseudocount):
    """The counts carry over from one position to the next. Start them again for each."""
    counts = counts_in(sites).cumsum(axis=0) + pseudocount
    return counts / counts.sum(axis=1, keepdims=True)


def frequency_matrix_one_row_many_times(sites, pseudocount):
    """Every row is the same. Multiplying a list of rows repeats one list, so make each anew."""
    counts = counts_in(sites).sum(axis=0) + pseudocount
    return [counts / counts.sum()] * len(sites[0])


def frequency_matrix_skips_the_last_position(sites, pseudocount):
    """The last position has no row. Check the end of the range."""
    return frequency_matrix(sites, pseudocount)[:-1]


def frequency_matrix_first_position_only(sites, pseudocount):
    """Only the first position has a row. Is the return inside the loop?"""
    return frequency_matrix(sites, pseudocount)[:1]


def terms_of(p, q, tiny=1e-8):
    return p * np.log(np.add(p, tiny) / np.add(q, tiny))


def kl_divergence_log_base_2(p, q):
    """This uses logarithms to base 2. ln is the natural logarithm, which is math.log."""
    return kl_divergence(p, q) / math.log(2)


def kl_divergence_log_base_10(p, q):
    """This uses logarithms to base 10. ln is the natural logarithm, which is math.log."""
    return kl_divergence(p, q) / math.log(10)


def kl_divergence_sum_not_mean(p, q):
    """The positions' divergences are added, but not divided by the number of positions."""
    return kl_divergence(p, q) * len(p)


def kl_divergence_log_base_2_and_sum(p, q):
    """This uses base 2, and adds up the positions. Use the natural logarithm, and their mean."""
    return kl_divergence(p, q) * len(p) / math.log(2)


def kl_divergence_log_base_10_and_sum(p, q):
    """This uses base 10, and adds up the positions. Use the natural logarithm, and their mean."""
    return kl_divergence(p, q) * len(p) / math.log(10)


def kl_divergence_mean_over_cells(p, q):
    """This is the mean over all the cells. Add up the four letters, and average the positions."""
    return kl_divergence(p, q) / 4


def kl_divergence_divided_by_four(p, q):
    """The total is divided by the number of letters. Divide by the number of positions."""
    return kl_divergence(p, q) * len(p) / 4


def kl_divergence_p_and_q_swapped(p, q):
    """This is the divergence of q from p. The two have changed places."""
    return kl_divergence(q, p)


def kl_divergence_ratio_upside_down(p, q):
    """The sign is wrong, as when q is divided by p. A divergence is not negative."""
    return -kl_divergence(p, q)


def kl_divergence_weighted_by_q(p, q):
    """Each logarithm is multiplied by q's share. It should be by p's."""
    return -kl_divergence(q, p)


def kl_divergence_not_weighted(p, q):
    """The logarithms are added as they are. Multiply each by p's share first."""
    return np.log(np.add(p, 1e-8) / np.add(q, 1e-8)).sum() / len(p)


def kl_divergence_no_tiny(p, q):
    """A share of 0 breaks this. Add tiny to each share, in brackets, before you divide."""
    return terms_of(p, q, 0).sum() / len(p)


def kl_divergence_skips_zeros(p, q):
    """Letters that q never has are passed over. With tiny they count, and count a lot."""
    return np.nan_to_num(terms_of(p, q, 0), posinf=0).sum() / len(p)


def kl_divergence_tiny_too_large(p, q):
    """tiny is 1e-7 here, which is what 10e-8 means. It should be 1e-8."""
    return terms_of(p, q, 1e-7).sum() / len(p)


def kl_divergence_ratio_unbracketed(p, q):
    """Inside the logarithm, only tiny is divided by q. Each share plus tiny needs brackets."""
    return (p * np.log(np.add(p, 1e-8 / np.array(q)) + 1e-8)).sum() / len(p)


def kl_divergence_logarithms_divided(p, q):
    """One logarithm is divided by another. Divide the shares, and take the logarithm of that."""
    return (p * np.log(np.add(p, 1e-8)) / np.log(np.add(q, 1e-8))).sum() / len(p)


def kl_divergence_logarithm_closed_early(p, q):
    """The logarithm is of p alone, and is then divided by q. It must cover the whole ratio."""
    return (p * np.log(np.add(p, 1e-8)) / np.add(q, 1e-8)).sum() / len(p)


def kl_divergence_absolute_terms(p, q):
    """Every term is made positive. Some are negative, and must stay so."""
    return abs(terms_of(p, q)).sum() / len(p)


def kl_divergence_first_position_only(p, q):
    """Only the first position counts. Is the return inside the loop?"""
    return kl_divergence(p[:1], q[:1])


def kl_divergence_returns_in_the_loop(p, q):
    """Only the first position is added before the division. Is the return inside the loop?"""
    return kl_divergence(p[:1], q[:1]) / len(p)


def kl_divergence_last_position_only(p, q):
    """Only the last position counts. The total starts again for each, instead of growing."""
    return kl_divergence(p[-1:], q[-1:]) / len(p)


def kl_divergence_running_total(p, q):
    """Each position's sum carries over into the next. Start it at 0 for each."""
    return terms_of(p, q).sum(axis=1).cumsum().mean()


def kl_divergence_skips_a_letter(p, q):
    """The last letter is left out. Check the end of the range."""
    return terms_of(p, q)[:, :3].sum() / len(p)


def from_middle(p, q, middle):
    return (kl_divergence(p, middle) + kl_divergence(q, middle)) / 2


def js_divergence_not_halved(p, q):
    """The two divergences are added, but not divided by 2."""
    return js_divergence(p, q) * 2


def js_divergence_halved_twice(p, q):
    """This is half the right value. Divide the sum of the two divergences by 2 just once."""
    return js_divergence(p, q) / 2


def js_divergence_divided_again(p, q):
    """This is divided by the number of positions, which kl_divergence has done already."""
    return js_divergence(p, q) / len(p)


def js_divergence_sum_not_mean(p, q):
    """The positions are added up. As in kl_divergence, take their mean."""
    return js_divergence(p, q) * len(p)


def js_divergence_log_base_2(p, q):
    """This uses logarithms to base 2. Your kl_divergence has the right ones, so call that."""
    return js_divergence(p, q) / math.log(2)


def js_divergence_sum_unbracketed(p, q):
    """Only the second divergence is divided by 2. Their sum needs brackets."""
    return kl_divergence(p, np.add(p, q) / 2) + kl_divergence(q, np.add(p, q) / 2) / 2


def js_divergence_no_middle(p, q):
    """p and q are compared with each other. Compare each with m, their average."""
    return (kl_divergence(p, q) + kl_divergence(q, p)) / 2


def js_divergence_middle_first(p, q):
    """m comes first in the calls of kl_divergence. The order matters, and m goes second."""
    return (kl_divergence(np.add(p, q) / 2, p) + kl_divergence(np.add(p, q) / 2, q)) / 2


def js_divergence_middle_first_once(p, q):
    """m comes before q in one call of kl_divergence. It goes second in both."""
    return (kl_divergence(p, np.add(p, q) / 2) + kl_divergence(np.add(p, q) / 2, q)) / 2


def js_divergence_p_only(p, q):
    """Only p is compared with m. q must be too."""
    return kl_divergence(p, np.add(p, q) / 2)


def js_divergence_middle_not_halved(p, q):
    """m is the sum of the two matrices. It should be their average."""
    return from_middle(p, q, np.add(p, q))


def js_divergence_middle_unbracketed(p, q):
    """In m, only q's share is divided by 2. The sum of the two shares needs brackets."""
    return from_middle(p, q, p + np.divide(q, 2))


def js_divergence_middle_overwrites_p(p, q):
    """m is written into p's own rows, so that p becomes m. Build m from new lists."""
    return kl_divergence(q, np.add(p, q) / 2) / 2


def js_divergence_one_row_many_times(p, q):
    """Every row of m is its last. Multiplying a list of rows only repeats one list."""
    return from_middle(p, q, [np.add(p, q)[-1] / 2] * len(p))


def js_divergence_row_not_started_again(p, q):
    """Every row of m starts with its first. Start a new list for each position."""
    return from_middle(p, q, [np.add(p, q)[0] / 2] * len(p))


def js_divergence_square_root(p, q):
    """This is the square root of the divergence. No root is taken here."""
    return math.sqrt(abs(js_divergence(p, q)))
