from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import silhouette_samples

from kmeans import Clustering, find_clusters
from kmeans.analysis import choose_k, validate
from kmeans.formats.tables.conversion import as_table
from kmeans.report import findings
from kmeans.report.findings import explain
from tests.generated import blobs, overlapping
from tests.planted import four_groups_and_a_poor_start

VALUES = overlapping(200, 6)


def listed(result, path, table=VALUES):
    result.save_listing(path)
    return explain(Clustering.from_listing(path, table))


def test_a_poor_run_is_off_the_elbow_and_a_better_one_is_offered():
    values = four_groups_and_a_poor_start()
    found = explain(find_clusters(values, 4, init="first"))
    assert found.elbow.own > 1.3 * found.elbow.distances[found.elbow.ks.index(4)]
    (remark,) = found.remarks
    assert f"{find_clusters(values, 4).objective:,.6g}" in remark.text
    assert remark.command == "kmeans.find_clusters(table, 4, 'euclidean', restarts=10, seed=0)"
    assert "this run is bad" in found.captions["elbow"].verdict


def test_a_good_run_is_on_the_elbow():
    found = explain(find_clusters(four_groups_and_a_poor_start(), 4))
    assert found.remarks == []
    assert found.elbow.own == pytest.approx(found.elbow.distances[3])


def test_a_poor_start_is_not_blamed_on_the_metric():
    values, truth = blobs(200, 12, 4)
    unlucky = np.where(truth == 3, 2, truth)
    unlucky[np.flatnonzero(truth == 0)[::2]] = 3
    caption = explain(Clustering.from_labels(values, unlucky)).captions["overlap"]
    assert caption.verdict.startswith("No: this run is at fault")
    assert "not every difference" in caption.detail


def test_the_elbow_skips_no_small_k():
    ks = explain(find_clusters(VALUES, 20, "pearson")).elbow.ks
    assert (ks[:16], 20 in ks, ks[-1]) == (list(range(1, 17)), True, 30)


def test_the_words_are_those_of_the_commands_and_differ_for_noise():
    result = find_clusters(VALUES, 4)
    captions = explain(result).captions
    assert captions["structure"].verdict == choose_k(VALUES).verdict.headline
    assert captions["silhouettes"].verdict == validate(result).verdicts["fit"].headline
    noise = explain(find_clusters(np.random.default_rng(0).normal(size=(200, 6)), 4))
    assert "no structure" in noise.remarks[0].text
    assert all(noise.captions[name].verdict != captions[name].verdict for name in [*captions][:3])


def test_every_gene_of_a_large_table_gets_a_silhouette(monkeypatch):
    result = find_clusters(overlapping(1500, 6), 3)
    exact = silhouette_samples(result.data.values, result.labels)
    assert explain(result).silhouettes.values == pytest.approx(exact)
    monkeypatch.setattr(findings, "MAX_EXACT_COST", 0)
    monkeypatch.setattr(findings, "REFERENCE_GENES", 600)
    found = explain(result)
    assert found.silhouettes.values == pytest.approx(exact, abs=0.06)
    assert "estimated" in found.captions["silhouettes"].detail


def test_a_renumbered_listing_is_recognised_as_its_run(tmp_path):
    run = find_clusters(VALUES, 3, init="first")
    found = listed(run.reordered([3, 1, 2]), tmp_path / "x_euclidean_3.txt")
    assert (found.result.method, found.result.iterations) == ("k-means", run.iterations)
    assert found.result.sizes == [run.sizes[label] for label in (2, 0, 1)]


@pytest.mark.parametrize("kind", ["tree", "soft"])
def test_a_listings_name_says_nothing_of_what_made_it(tmp_path, kind):
    other = Clustering.from_labels(VALUES, np.roll(find_clusters(VALUES, 3).labels, 1))
    found = listed(other, tmp_path / f"x_{kind}_euclidean_3.txt")
    assert found.introduction.startswith("Grouped as in x_")
    assert "round" not in " ".join(found.method)


def test_a_listing_that_dropped_genes_has_one_count_of_them(tmp_path):
    values = VALUES.copy()
    values[:3, :5] = values[3:20, 0] = np.nan
    result = find_clusters(values, 3, missing="drop")
    found = listed(result, tmp_path / "x_euclidean_3.txt", values)
    assert found.introduction.endswith("20 other genes are in no cluster.")
    assert found.reading == [
        "Genes that lack a value, not clustered: 20 (0, 1, 2, ...)",
        "No cell had to be filled in",
    ]


def test_a_giant_cluster_and_a_run_cut_short_are_remarked_on():
    giant = explain(find_clusters(np.vstack([VALUES[:97], VALUES[:3] + 100]), 2))
    assert any("holds 97% of the genes" in remark.text for remark in giant.remarks)
    short = explain(find_clusters(VALUES, 5, max_iterations=2))
    assert any("cut short after round 2" in remark.text for remark in short.remarks)


def test_samples_are_called_samples_and_preparation_is_passed_on():
    table = replace(as_table(blobs(40, 30, 2)[0]), row_noun="sample", preparation=["log2"])
    found = explain(find_clusters(table, 2))
    assert found.preparation == ["log2"]
    assert found.introduction.endswith("across 30 genes.")
    assert "gene" not in str(found.captions)


@pytest.mark.parametrize(("values", "k"), [([[1]], 1), ([[1, 2], [1, 2]], 2), (VALUES[:5], 5)])
def test_the_smallest_tables_are_too_little_data(values, k):
    assert "too little data" in explain(find_clusters(values, k)).captions["structure"].verdict


def test_values_of_wildly_different_size_do_not_overflow():
    values = np.vstack([VALUES[:60] * 1e-320, [[1] * 6]])
    with np.errstate(over="raise"):
        assert explain(find_clusters(values, 2)).silhouettes.values[:60] == pytest.approx(1)
