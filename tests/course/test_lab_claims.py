"""What our labs and their model answers say of the data, each claim with its control.

A lab's own cells are run, and the figures are taken from the names that they leave.
"""

import gzip
import re
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest
from Bio import motifs as bio_motifs
from matplotlib import pyplot
from scipy.stats import binom
from sklearn.metrics import silhouette_score

from kmeans import analysis, find_clusters, read_table
from kmeans.course import load_assignment
from kmeans.course.kit.columns import column_labels
from kmeans.formats.samples import data_path
from kmeans.k_means import KMeans
from tests.course.lab_work import LABS

LAB = {lab.name: lab for lab in LABS}


def run(name, kit, random_genes=KMeans.random_genes):
    namespace = {"__name__": "lab"}
    pyplot.switch_backend("agg")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(kit)
        patch.setattr(pyplot, "show", lambda: pyplot.close("all"))
        patch.setattr(KMeans, "random_genes", random_genes)
        for cell in LAB[name].cells:
            exec("" if cell.is_markdown else cell.text, namespace)
    return SimpleNamespace(**namespace)


def by_numpy(self, k, seed):
    """Another right start, as a student may have written it."""
    return [self.genes[n] for n in np.random.default_rng(seed).choice(len(self.genes), k, False)]


def values_of(genes):
    return np.array([gene.values for gene in genes])


def names_of(genes):
    return sorted(gene.name for gene in genes)


def yeast_symbols():
    """By systematic name, from the Saccharomyces Genome Database's records."""
    with gzip.open(data_path("yeast_genes.tsv.gz"), "rt") as file:
        return {row[4].strip(): row[1] for row in (line.split("\t") for line in file)}


def best_terms(names, population):
    (found,) = analysis.enrich([names], "yeast", background=population).clusters
    return " ".join(term.name for term in found[:10] if term.fdr < 0.01)


def test_explore(lab_kit):
    lab = run("explore", lab_kit)

    def last_rounds(start):
        clusters = [lab.Cluster(lab.toy.genes[place]) for place in start]
        rounds = [clusters := lab.toy.assign_genes(clusters, lab.Gene.euclidean_distance)]
        rounds += [
            clusters := lab.toy.assign_genes(clusters, lab.Gene.euclidean_distance) for _ in "234"
        ]
        return rounds[2] == rounds[3], sorted(len({g.name[0] for g in each}) for each in clusters)

    # One start finds the three groups, and the other is stuck with two in one cluster.
    assert last_rounds((19, 21, 33))[1] == [1, 1, 1]
    assert last_rounds((0, 1, 2)) == (True, [1, 1, 2])

    def responses(genes):
        return values_of(genes)[:, 4:].mean(axis=1) - values_of(genes)[:, :4].mean(axis=1)

    # Four in five change less than twofold, which is not so in a table that was filtered.
    assert 0.78 < np.mean(abs(responses(lab.genes)) < 1) < 0.85
    assert np.mean(np.ptp(read_table(data_path("yeast_cell_cycle.pcl")).values, axis=1) < 1) < 0.02
    table = values_of(lab.genes)
    untreated, mixed = (np.ptp(table[:, c], axis=1) >= 1.5 for c in ([0, 1, 2, 3], [0, 1, 4, 5]))
    assert untreated.mean() < 0.04 < 0.12 < mixed.mean()

    assert np.mean(abs(responses(lab.kept)) > 1) > 2 / 3

    # As measured the clusters differ in abundance and mix directions; on z-scores, the reverse.
    measured = {gene.name: gene for gene in lab.genes}

    def abundance_and_rising(title):
        groups = [[measured[gene.name] for gene in each] for each in lab.found[title]]
        levels = [values_of(group).mean() for group in groups]
        return abs(levels[0] - levels[1]), [np.mean(responses(group) > 0) for group in groups]

    gap, rising = abundance_and_rising("as measured")
    assert (gap > 1.5, 0.3 < min(rising) < max(rising) < 0.7) == (True, True)
    gap, rising = abundance_and_rising("z-scores")
    assert (gap < 0.4, rising[0] > 0.97, rising[1] < 0.03) == (True, True, True)
    assert {lab.places[name] for name in lab.TARGETS} == {"cluster 1"}
    assert (responses([measured[name] for name in lab.TARGETS]) > 1.5).all()
    assert "ACTB" not in lab.places

    # The control's shapes are as tall as the real ones, and say nothing of the response.
    control = lab.found["z-scores, untreated only"]
    assert min(np.ptp(each.centroid().values) for each in control) > 1
    assert all(0.3 < share < 0.6 for share in abundance_and_rising("z-scores, untreated only")[1])


def test_cell_cycle(lab_kit):
    lab = run("cell-cycle", lab_kit)
    symbols = yeast_symbols()
    assert {name: symbols[name] for name in lab.COMMON_NAMES} == lab.COMMON_NAMES
    assert "CLB2" not in [symbols.get(gene.name) for gene in lab.genes]

    def likeness(table):
        return {7 * n: np.mean([lab.likeness(gene, n) for gene in table.genes]) for n in lab.STEPS}

    real, shuffled = likeness(lab.kmeans), likeness(lab.control)
    later = sorted((minutes for minutes in real if minutes > 14), key=real.get)
    assert (later[0], set(later[-2:]), real[63] > 0.35) == (35, {56, 63}, True)
    assert max(map(abs, shuffled.values())) < 0.1

    found = [(lab.phases_of(each), lab.peaks_of(each)) for each in lab.clusters]
    assert found == [
        (["G1"], [21, 77]),
        (["S"], [42, 98]),
        (["G2/M"], [56]),
        (["M/G1"], [70]),
        ([], []),
    ]
    assert np.corrcoef(lab.MINUTES, lab.clusters[4].centroid().values)[0, 1] < -0.9
    for phase, cluster in zip(lab.KNOWN, lab.clusters):
        assert set(lab.KNOWN[phase]) <= set(names_of(cluster))
    everyone = names_of(lab.genes)
    assert "DNA replication" in best_terms(names_of(lab.clusters[0]), everyone)
    assert "nucleosome" in best_terms(names_of(lab.clusters[1]), everyone)

    # Shuffled in time, the known pairs do not all meet, and the objective falls far less.
    clusters = lab.control.perform_clustering(5, lab.pearson_distance)
    pairs = [
        any({*known} <= {*names_of(each)} for each in clusters) for known in lab.KNOWN.values()
    ]
    assert sum(pairs) <= 2

    def gains(table):
        objectives = [find_clusters(values_of(table.genes), k).objective for k in lab.KS]
        return -np.diff(objectives) / objectives[0]

    assert gains(lab.kmeans).sum() > 2 * gains(lab.control).sum() > 0
    assert (gains(lab.kmeans)[1:] > gains(lab.kmeans)[:-1] / 3).all()  # so there is no sharp elbow
    assert np.argmin(gains(lab.kmeans)[1:] / gains(lab.kmeans)[:-1]) == 3  # but a bend at K = 5

    # Genes peak in each eighth of the cycle. Four tight phases would leave half of them empty.
    after = values_of(gene for each in lab.clusters[:4] for gene in each)[:, 2:]
    waves = (after - after.mean(axis=1, keepdims=True)) @ np.exp(2j * np.pi * lab.MINUTES[2:] / 60)
    assert np.histogram(np.angle(waves), 8, (-np.pi, np.pi))[0].min() >= 5


@pytest.mark.parametrize("start", [KMeans.random_genes, by_numpy])
def test_robustness(lab_kit, start):
    lab, rng = run("robustness", lab_kit, start), np.random.default_rng(0)
    agreement, width = {}, {}
    for (name, k), runs in lab.runs.items():
        agreement[name, k] = np.mean([lab.cocluster_index(*two) for two in combinations(runs, 2)])
        by_chance = np.mean([lab.cocluster_index(rng.permutation(run), runs[0]) for run in runs])
        assert agreement[name, k] > by_chance + 0.03, name  # noise too
        width[name, k] = silhouette_score(values_of(lab.tables[name]), runs[0])
    assert agreement["one cloud", 3] > 0.6
    assert agreement["yeast", 5] > agreement["one cloud", 5] + 0.15

    assert [width[name, 3] for name in lab.tables] == pytest.approx(
        [0.05, 0.15, 0.5, 0.2], abs=0.04
    )
    clouds = rng.multivariate_normal(np.zeros(18), np.cov(lab.measured.T), (10, 200))
    others = [silhouette_score(cloud, find_clusters(cloud, 5).labels) for cloud in clouds]
    assert max(width["one cloud", 5], *others) < width["yeast", 5] < 0.3
    reached = {
        name: [k for k, s in zip(lab.KS, own) if s > 0.8] for name, own in lab.strengths.items()
    }
    assert (max(reached.pop("real clusters")), any(reached.values())) == (3, False)
    at_three = {name: own[1] for name, own in lab.strengths.items()}
    assert (
        at_three["noise"] + 0.1
        < at_three["yeast"]
        == pytest.approx(at_three["one cloud"], abs=0.15)
    )

    cloud, yeast = (np.cov(values_of(lab.tables[name]).T) for name in ("one cloud", "yeast"))
    assert np.corrcoef(cloud.flat, yeast.flat)[0, 1] > 0.95
    assert {yeast_symbols()[name][:3] for name in lab.HISTONES} == {"HTA", "HTB", "HHT", "HHF"}
    assert len(lab.histones) >= 7
    assert lab.together == [1, pytest.approx(0.25, abs=0.05)]


def test_motifs(lab_kit):
    lab = run("motifs", lab_kit)
    assert 5700 < len(lab.promoters) < 6000
    assert lab.everywhere["AAAAAA"] > 0.7 * len(lab.promoters)
    assert 2000 < sum(word <= lab.other_strand(word) for word in lab.everywhere) < 2100

    beats_luck = {
        n: words[0][1] for n, words in enumerate(lab.found, 1) if words[0][0] > lab.luckiest
    }
    assert beats_luck == {1: "ACCCCT", 2: "CTCATC", 4: "ACGCGT"}
    for number, (group, words) in enumerate(zip(lab.groups, lab.found), 1):
        word = words[0][1]
        count = sum(word in each or lab.other_strand(word) in each for each in group)
        p = binom.sf(count - 1, len(group), lab.everywhere[word] / len(lab.promoters))
        assert (p * 2080 * 6 < 0.01) == (number in beats_luck)  # by Bonferroni's correction

    def closest(motif):
        return min((lab.divergence_from(site, motif), name) for name, site in lab.FACTORS.items())

    factors = [closest(motif) for motif in lab.motifs]
    assert [factors[n][1] for n in (0, 1, 3, 4, 5)] == ["Msn2", "Dot6", "Mbp1", "Ste12", "Swi5"]
    assert max(factors[number - 1][0] for number in beats_luck) < 0.05
    assert 0 < np.mean([closest(motif)[0] < 0.05 for motif in lab.lucky_motifs]) < 0.2
    assert all(max(motif[4]) > 0.8 for motif in lab.lucky_motifs)  # their logos are tall too

    means, minutes = [each.centroid().values for each in lab.clusters], np.arange(0, 120, 7)
    assert [minutes[means[0].argmax()], minutes[means[1].argmin()]] == [7, 7]
    assert [minutes[means[4].argmax()], minutes[means[5].argmax()]] == [0, 70]
    repeats = [np.corrcoef(mean[:-8], mean[8:])[0, 1] for mean in means]
    assert repeats[3] > 0.8 > 0.6 > max(repeats[:2])
    everyone = names_of(lab.genes)
    terms = [best_terms(names_of(cluster), everyone) for cluster in lab.clusters]
    assert ("ribosome biogenesis" in terms[1], "DNA replication" in terms[3]) == (True, True)
    assert re.search("pheromone|conjugation", terms[4])
    assert best_terms(everyone[::6], everyone) == ""


def test_the_known_sites_are_those_that_others_measured(reference):
    cell = next(cell.text for cell in LAB["motifs"].cells if "FACTORS = " in cell.text)
    with open(reference / "biology" / "jaspar2016_fungi.jaspar") as file:
        known = {each.name: str(each.consensus) for each in bio_motifs.parse(file, "jaspar")}
    sites = dict(re.findall(r'"(\w+)": "([ACGT]+)"', cell))
    assert len(sites) == 9
    sites["Mbp1"] = sites["Mbp1"][:5]  # JASPAR's motif ends there
    for name, site in sites.items():
        other = site[::-1].translate(str.maketrans("ACGT", "TGCA"))
        assert site in known[name.upper()] or other in known[name.upper()], name


def test_clusters_of_the_lung_sample_follow_the_kinds_of_sample():
    assignment = load_assignment(None)
    kinds = np.array(column_labels(assignment, "human_cancer.pcl"))
    clusters = KMeans(data_path("human_cancer.pcl")).perform_clustering(5, "euclidean")
    means = np.array([cluster.centroid().values for cluster in clusters])

    def explained(kinds):
        fitted = np.array([means[:, kinds == kind].mean(axis=1) for kind in kinds]).T
        return fitted.var(axis=1) / means.var(axis=1)

    assert explained(kinds).min() > 0.6
    assert explained(np.random.default_rng(0).permutation(kinds)).max() < 0.2
    by_kind = [{kind: mean[kinds == kind].mean() for kind in set(kinds)} for mean in means]
    strongest = [max(each.items(), key=lambda item: abs(item[1])) for each in by_kind]
    assert sorted((kind, value > 0) for kind, value in strongest) == [
        ("carcinoid", False),
        ("carcinoid", True),
        ("carcinoid", True),
        ("normal lung", True),
        ("squamous", True),
    ]
