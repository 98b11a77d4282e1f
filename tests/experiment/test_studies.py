"""Published studies give their known biology, in words that are true."""

from dataclasses import replace

import numpy as np
import pytest

from kmeans import InputError, Table, analyze, find_clusters, read_table
from kmeans.analysis import describe_shapes, log2, prepare, rhythms, smoothest, top, with_symbols
from kmeans.analysis.shapes import lone_samples
from tests.simulated_counts import simulate, write_files

CLOCK_GENES = {"Clock", "Per1", "Per2", "Per3", "Dbp", "Tef"}


@pytest.fixture(scope="module")
def studies(reference):
    return reference / "studies"


@pytest.fixture(scope="module")
def liver(studies):
    return with_symbols(studies / "liver_clock.csv.gz", studies / "liver_clock_probes.tsv.gz")


def shapes_of(found, symbols):
    shapes, labels = found.shapes(), dict(zip(found.chosen.descriptions, found.clustering.labels))
    return {shapes[labels[symbol]] for symbol in symbols}


def test_pombe_dips_at_two_times_and_its_strains_hardly_differ(studies):
    design = {"samples": studies / "pombe_samples.csv", "group": "minute", "by": "strain"}
    found = analyze(studies / "pombe_counts.csv.gz", **design)
    assert {f"falls at {n} minutes, then recovers" for n in (15, 30)} <= set(found.shapes())
    assert sum("mut" in shape for shape in found.shapes()) <= 1
    assert found.prepared.cautions == []
    assert analyze(studies / "pombe_counts.csv.gz", interaction=True, **design).clustering is None


def test_potato_responds_to_cold_apart_from_salt(studies):
    design = {"samples": studies / "potato_samples.csv", "group": "time", "by": "stress"}
    found = analyze(studies / "potato.csv.gz", **design)
    shapes = " ".join(found.shapes())
    assert all(f"in {stress} only" in shapes for stress in ("Cold", "Salt"))
    left_out = len(found.chosen.names) - len(found.clustering.data)
    assert f"({left_out}) were left out" in found.methods


@pytest.mark.parametrize("interaction", [False, True])
def test_the_targets_of_p53_rise_in_the_wild_type(studies, interaction):
    design = {"samples": studies / "p53_samples.csv", "group": "Treatment", "by": "p53"}
    found = analyze(studies / "p53_counts.csv.gz", interaction=interaction, **design)
    shapes = shapes_of(found, ["Cdkn1a", "Mdm2", "Bbc3", "Bax", "Phlda3", "Trp53inp1"])
    assert shapes <= {"higher in IR, in wt only", "in wt, higher in IR; in null, lower in IR"}


def test_the_livers_rhythmic_probes_are_found_in_order_of_phase(liver):
    found = analyze(liver, period=24)
    assert 800 < len(found.chosen.names) < 1100
    assert CLOCK_GENES.issubset(found.chosen.descriptions)
    genes = found.to_frame().dropna(subset="cluster")
    turns = np.exp(2j * np.pi * genes["phase"] / 24).groupby(genes["cluster"]).mean()
    assert (np.diff(np.angle(turns) % (2 * np.pi)) > 0).all()
    assert (np.abs(turns) > 0.9).all()
    shuffled = np.random.default_rng(0).permutation(liver.conditions).tolist()
    assert (
        not prepare(replace(liver, conditions=shuffled), auto=True, period=24, fdr=1)
        .test()
        .fdr.min()
        < 0.05
    )


def test_without_a_period_the_liver_has_its_clock_and_no_spikes(liver):
    found = analyze(liver, k=7, top=1000)
    assert {"Per1", "Per3", "Dbp", "Tef"} <= set(found.chosen.descriptions)
    assert found.prepared.cautions == []
    most_variable = find_clusters(top(log2(liver), 1000), 16, "pearson", restarts=20)
    assert "46" in dict(lone_samples(most_variable)).values()  # the array with pancreas in it


def test_the_metabolic_cycle_has_thousands_of_genes_in_phases(studies):
    found = analyze(studies / "GSE3431_series_matrix.txt.gz", period=12)
    assert len(found.chosen.names) > 3000
    assert found.clustering.k >= 3
    assert all("oscillates, with peaks at T" in s for s in describe_shapes(found.clustering))


def test_proteins_that_no_control_has_rise_with_the_baits(studies):
    found = analyze(studies / "ubiquitin_proteinGroups.txt.gz", group="title")
    table = found.prepared.table
    groups, is_measured = np.array(table.annotations["title"]), ~np.isnan(table.values)
    in_baits = is_measured[:, np.isin(groups, ["Ubi4", "Ubi6"])].all(axis=1)
    bound = np.array(table.names)[in_baits & ~is_measured[:, groups == "Ctrl"].any(axis=1)]
    clusters = found.to_frame()["cluster"][bound]
    assert clusters.count() == len(bound) == 46
    assert {found.shapes()[n - 1] for n in clusters} <= {"high in Ubi4 and Ubi6", "low in Ctrl"}
    data = found.clustering.data
    assert data.missing[np.isin(data.names, bound)][:, groups == "Ctrl"].all()


def test_no_mouse_makes_a_cluster_of_its_own(reference):
    folder = reference / "rnaseq"
    design = {"samples": folder / "GSE96870_coldata_cerebellum.csv", "group": "time", "by": "sex"}
    found = analyze(folder / "GSE96870_counts_cerebellum.csv.gz", k=6, **design)
    assert list(lone_samples(found.clustering)) == []


def course(times, changed):
    """Noise, but for the first genes."""
    values = np.random.default_rng(0).normal(8, 0.3, (4000, len(times)))
    values[: len(changed)] += changed
    return Table([f"g{n}" for n in range(4000)], values, list(map(str, times)))


def test_a_course_of_seven_times_keeps_its_late_genes_and_not_its_spikes():
    late, spike = [0, 0, 0, 0.2, 0.8, 2, 3], [0, 0, 0, 5, 0, 0, 0]
    table = course([9.5, 11.5, 13.5, 15.5, 17.5, 19.5, 21.5], [late] * 100 + [spike] * 100)
    assert smoothest(table, 100).names == table.names[:100]


def test_noise_in_order_of_time_makes_no_clusters():
    assert analyze(course(range(0, 48, 4), np.zeros((0, 12)))).clustering is None


def test_a_rhythms_phase_and_amplitude():
    times = np.arange(0, 48, 3)
    wave = 5 + 2 * np.cos(2 * np.pi * (times - 7) / 24)
    wave[3] = np.nan
    found = rhythms(Table(["g"], wave[None], [f"ZT{time}" for time in times]), 24)
    assert np.allclose(found, [[7], [2]])
    with pytest.raises(InputError, match="needs each sample's time"):
        rhythms(wave[None], 24)


@pytest.mark.parametrize(
    ("profile", "words"),
    [
        ([0.54, 0.1, -2, 0.3, 0.5], "falls at 30 minutes, then recovers"),
        ([0, 0.2, 1.9, 2, 1.8], "rises by 30 minutes, and stays high"),
        ([0, 0, 0, 0.4, 2], "rises by 120 minutes"),
        ([0, 2, 1, -1, -1], "rises at 15 minutes, then falls past its start"),
        ([0, 2, 0, 2, 0], "oscillates, with peaks at 15 minutes and 60 minutes"),
    ],
)
def test_shapes_in_words(profile, words):
    sheet = {"minute": ["0", "15", "30", "60", "120"] * 2, "strain": ["wt"] * 5 + ["mut"] * 5}
    rows = np.array([profile * 2, profile + [profile[0]] * 5])
    result = find_clusters(
        Table(["a", "b"], rows, list("abcdefghij"), annotations=sheet), 2, init="first"
    )
    assert describe_shapes(result, "minute", "strain") == [words, f"{words}, in wt only"]


def test_choose_k_with_a_sheet_agrees_with_analyze(cli, tmp_path):
    counts, sheet = write_files(simulate(genes=4000, per_module=100).table, tmp_path)
    options = ["--samples", sheet, "--group", "day"]
    assert cli("analyze", counts, *options, "-o", "r").out.startswith("Recommended K = 5. ")
    for table in (counts, "r/prepared.pcl"):
        assert "Recommended K = 5. " in cli("choose-k", table, "pearson", *options, "-o", "c").out
    assert "held_out_variance" in (tmp_path / "c_choose-k_pearson.tsv").read_text()


def test_symbols_come_from_a_platforms_file(cli, tmp_path):
    head = "^PLATFORM = GPL1\n!Platform_title = x\n#ID = the probe\n"
    rows = "ID\tGene Title\tGene Symbol\np1\tactin, beta\tACTB /// ACTG1\np2\t\t---\n"
    (tmp_path / "platform.txt").write_text(head + rows)
    (tmp_path / "t.tsv").write_text("p1\t1.5\t2\np2\t2.5\t1\n")
    assert cli("prepare", "t.tsv", "--symbols", "platform.txt", "-o", "out.pcl").status == 0
    assert read_table("out.pcl").descriptions[0] == "ACTB"
    with pytest.raises(InputError, match=r"no column of .* has the ids"):
        with_symbols([[1, 2]], "platform.txt")


def test_a_notebook_gets_a_display_frames_and_the_methods():
    found = analyze(simulate(genes=2000, per_module=60).table, group="day", names={1: "<b>"})
    assert "Cluster 1 &lt;b&gt;: " in found._repr_html_()
    assert "Phipson et al. 2016" in found.methods
    assert (
        found.to_frame()["cluster"].value_counts().sort_index().tolist() == found.clustering.sizes
    )
    assert np.array_equal(found.chosen.to_frame().to_numpy(), found.chosen.values)
