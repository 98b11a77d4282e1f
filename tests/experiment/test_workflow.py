from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from kmeans import InputError, Table, analyze, find_clusters
from kmeans.analysis import ordered_by_peak
from tests.simulated_counts import DAYS, recovery, simulate


def cluster_of(found):
    return dict(zip(found.clustering.data.names, found.clustering.gene_labels))


@pytest.mark.parametrize(
    ("design", "options"),
    [
        ({}, {}),
        ({"replicates": [1, 2, 6, 2, 3], "genes": 4000, "per_module": 60}, {}),
        ({"donor_sd": 0.7, "genes": 4000, "per_module": 60}, {"batch": "donor"}),
        ({"genes": 4000, "per_module": 60}, {"average": True}),
    ],
)
def test_five_planted_modules_are_found_without_being_told_k(design, options):
    simulation = simulate(**design)
    found = analyze(simulation.table, group="day", **options)
    share, agreement = recovery(simulation, cluster_of(found))
    assert (found.clustering.k, share >= 0.9, agreement >= 0.95) == (5, True, True)
    assert found.peaks() == sorted(found.peaks(), key=DAYS.index)


def test_without_replicates_the_most_variable_genes_are_used():
    simulation = simulate(replicates=1, genes=6000, per_module=100)
    found = analyze(simulation.table, group="day", k=5, top=700)
    assert min(recovery(simulation, cluster_of(found))) > 0.9
    assert found.chosen.preparation[-1].endswith("the most variable.")


def test_without_replicates_noise_does_not_hide_a_few_hundred_genes_that_change():
    simulation = simulate(replicates=1, genes=6000, per_module=110)
    found = analyze(simulation.table, group="day")
    share, agreement = recovery(simulation, cluster_of(found))
    assert (found.clustering.k, share > 0.7, agreement > 0.9) == (5, True, True)


def test_a_time_course_without_replicates_is_put_in_order():
    table = simulate(replicates=1, genes=400, per_module=60).table
    found = analyze(replace(table, annotations={"day": DAYS[::-1]}), k=2)
    assert found.chosen.conditions == table.conditions[::-1]
    assert "the groups have no replicates" in found.notes[0]


@pytest.mark.parametrize("options", [{"metric": "euclidean"}, {"normalize": "cpm"}])
def test_other_choices_still_find_the_modules(options):
    simulation = simulate(genes=3000, per_module=40)
    found = analyze(simulation.table, group="day", k=5, **options)
    assert min(recovery(simulation, cluster_of(found))) > 0.85


def test_genes_that_all_change_alike_are_one_cluster(tmp_path):
    simulation = simulate(genes=4000, per_module=150)
    table = simulation.table.with_rows(simulation.modules < 1)
    found = analyze(table, tmp_path, group="day")
    assert found.clustering.k == 1
    assert found.summary()[0].endswith("they are one cluster.")
    assert "prediction strength" not in (tmp_path / "methods.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize(("donor_sd", "cautions"), [(0, 0), (1, 1)])
def test_a_donor_effect_that_hides_changes_is_pointed_out(donor_sd, cautions):
    table = simulate(genes=2000, per_module=40, donor_sd=donor_sd).table
    found = analyze(table, group="day", k=2)
    assert sum("also differ by donor" in text for text in found.prepared.cautions) == cautions


def test_a_gene_that_is_missing_from_a_whole_group_is_low_there():
    table = simulate(genes=2000, per_module=40).table.with_conditions(np.arange(6))
    table.values[7] = [np.nan] * 3 + [5000] * 3
    found = analyze(table, group="day", k=2)
    assert found.shapes()[found.to_frame()["cluster"]["g7"] - 1] == "higher in Day2"


@pytest.mark.parametrize("depths", [None, np.geomspace(0.4, 2.4, 15)], ids=["mixed", "by day"])
@pytest.mark.parametrize("k", [None, 4])
def test_nothing_planted_gives_no_clusters_whatever_the_depths(depths, k):
    found = analyze(simulate(per_module=0, depths=depths).table, group="day", k=k)
    assert found.clustering is None
    assert "no clusters were made" in found.verdict


def test_nor_does_noise_without_replicates():
    table = simulate(per_module=0, genes=4000).table
    assert analyze(replace(table, annotations={})).clustering is None


def test_two_columns_give_up_and_down():
    table = simulate(genes=2000, per_module=40).table.with_conditions(np.arange(6))
    assert analyze(table, group="day", average=True).peaks() == ["Day0", "Day2"]


def test_the_group_is_guessed_only_where_one_annotation_can_be_meant():
    table = simulate(genes=500, per_module=10).table
    days, donors = table.annotations.values()
    assert analyze(table, k=2).prepared.group == "day"
    for annotations in ({"day": days, "diet": donors}, {"donor": donors}):
        with pytest.raises(InputError, match="give `group` as one of"):
            analyze(replace(table, annotations=annotations))


def test_frames_in_any_order_give_the_same_clusters():
    table = simulate(genes=2000, per_module=40).table
    frame = pd.DataFrame(table.values, table.names, table.conditions).iloc[:, ::-1]
    sheet = pd.DataFrame(table.annotations, table.conditions).sample(frac=1, random_state=0)
    sheet["day"] = sheet["day"].str[3:].astype(int)
    from_frames = analyze(frame, samples=sheet, group="day", k=5)
    assert cluster_of(from_frames) == cluster_of(analyze(table, group="day", k=5))


def test_samples_are_clustered_without_their_labels_and_get_markers():
    simulation = simulate(genes=3000, per_module=60, replicates=6)
    table = simulation.table.with_conditions(np.arange(6, 24))  # days 2, 4 and 10
    found = analyze(table, group="day", cluster="samples", k=3)
    assert found.clustering.labels.tolist() == [0] * 6 + [1] * 6 + [2] * 6
    assert found.agreements[0].startswith("18 of 18 samples")
    assert not any("F test" in step for step in found.chosen.preparation)
    best = [table.names.index(marker.gene) for marker in found.markers[0][:20]]
    assert set(simulation.modules[best]) <= {0, 1}  # the two that are highest on day 2


def test_clusters_are_numbered_by_their_peaks():
    peaks = Table.from_array([[0, 0, 1, 5], [5, 3, 0, 0], [0, 5, 1, 0], [5, 0, 0, 0]])
    assert ordered_by_peak(find_clusters(peaks, 4)).labels.tolist() == [3, 1, 2, 0]


def terms_of(found, label):
    header, rows = found.interpretation.table()
    return " | ".join(row[header.index("name")] for row in rows if row[0] == label + 1)


def test_airway_has_a_hormone_response(reference):
    folder = reference / "rnaseq"
    design = {"samples": folder / "airway_metadata.csv", "group": "dex", "batch": "celltype"}
    found = analyze(folder / "airway_rawcounts.csv.gz", k=2, **design)
    labels = dict(zip(found.chosen.descriptions, found.clustering.labels))
    assert {labels[gene] for gene in ("FKBP5", "DUSP1", "KLF15", "PER1", "CRISPLD2")} == {1}
    assert "response to hormone" in terms_of(found, 1)


def test_influenza_has_an_immune_cluster(reference):
    counts, sheet = "GSE96870_counts_cerebellum.csv.gz", "GSE96870_coldata_cerebellum.csv"
    folder = reference / "rnaseq"
    found = analyze(folder / counts, samples=folder / sheet, group="time")
    assert "immune" in terms_of(found, found.peaks().index("Day8"))


def test_the_leukaemias_are_separated(reference):
    table, classes = (
        reference / "rnaseq/Leukemia_hgu95av2.gct.gz",
        reference / "rnaseq/Leukemia.cls",
    )
    found = analyze(table, samples=classes, cluster="samples")
    assert found.clustering.labels.tolist() == [0] * 24 + [1] * 24
