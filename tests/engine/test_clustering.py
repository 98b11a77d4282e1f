import pickle

import numpy as np
import pandas as pd
import pytest

from kmeans import Clustering, InputError, KMeans, find_clusters, load_dataset
from kmeans.engine.clustering import as_clustering

FRAME = pd.DataFrame(
    [[0, 1, 2], [np.nan, np.nan, 1], [9, 8, 7], [0, 1, 4], [9, 8, 5]],
    ["a", "sparse", "<b>", "c", "d"],
    ["x", "y", "z"],
)


@pytest.fixture
def result():
    return find_clusters(FRAME, 2, init="first")


def test_what_it_holds(result):
    assert result.labels.tolist() == [0, -1, 1, 0, 1]
    assert result.centroids.tolist() == [[0, 1, 3], [9, 8, 6]]
    assert (result.objective, result.sizes, result.method) == (4, [2, 2], "k-means")
    assert [
        sorted(g.name for g in cluster) for cluster in result.clusters
    ] == result.listing.clusters
    assert pickle.loads(pickle.dumps(result)).listing == result.listing


def test_the_frame_counts_from_one_in_the_tables_order(result):
    frame = result.to_frame()
    assert frame.index.tolist() == FRAME.index.tolist()
    assert frame["cluster"].fillna(0).tolist() == [1, 0, 2, 1, 2]


def test_predict_matches_conditions_by_name(result):
    assert result.predict(FRAME[["z", "x", "y"]]).tolist() == result.labels.tolist()
    assert result.predict([[8, 8, 8]]).tolist() == [1]


def test_saved_files_read_back(result, tmp_path):
    written = result.save(tmp_path / "r_euclidean_2", tables=True)
    assert sorted(written) == sorted(map(str, tmp_path.glob("r_*")))
    genes = pd.read_csv(tmp_path / "r_euclidean_2_genes.tsv", sep="\t")
    for again in [
        Clustering.from_listing(tmp_path / "r_euclidean_2.txt", FRAME),
        Clustering.from_labels(FRAME, genes),
        Clustering.from_labels(FRAME, genes.set_index("gene")["cluster"]),
        Clustering.from_labels(FRAME, result.to_frame()["cluster"].sort_values()),
    ]:
        assert again.listing == result.listing
        assert again.objective == result.objective


@pytest.mark.parametrize(
    "labels",
    [
        [0, -1, 1, 0, 1],
        [1, np.nan, 2, 1, 2],
        ["down", None, "up", "down", "up"],
        ["c2", np.nan, "c10", "c2", "c10"],
        pd.Categorical(["9", None, "10", "9", "10"]),
        pd.array([1, None, 2, 1, 2]),
        np.ma.masked_equal([0, 7, 1, 0, 1], 7),
        pd.Series([0, -1, 1, 0, 1]).sort_values(),
        {"d": 2, "c": 1, "a": 1, "<b>": 2},
    ],
)
def test_labels_in_any_form(result, labels):
    assert np.array_equal(Clustering.from_labels(FRAME, labels).labels, result.labels)


@pytest.mark.parametrize(
    ("labels", "cause"),
    [([0, 1], "each of 5 rows"), ([0.5] * 5, "whole numbers"), ({"a": 0}, "no label for 3 genes")],
)
def test_bad_labels(labels, cause):
    with pytest.raises(InputError, match=cause):
        Clustering.from_labels(FRAME, labels)


def test_names_follow_their_clusters_to_new_numbers(result):
    changed = result.named({1: "low"}).reordered([2, 1])
    assert changed.labels.tolist() == [1, -1, 0, 1, 0]
    assert (changed.numbers, changed.names) == ((1, 2), ("", "low"))
    assert changed.centroids.tolist() == result.centroids[::-1].tolist()


def test_the_notebook_display_keeps_names_as_text(result):
    assert "&lt;b&gt;, d" in result._repr_html_()


def test_a_kmeans_that_has_run_is_a_clustering(result):
    kmeans = KMeans(FRAME)
    with pytest.raises(InputError, match="needs clusters"):
        as_clustering(kmeans)
    kmeans.perform_clustering(2, "euclidean")
    assert as_clustering(kmeans).listing == result.listing


def test_a_dataset_takes_another_missing_rule():
    data = load_dataset(FRAME)
    assert load_dataset(data) is data
    with pytest.raises(InputError, match="missing"):
        load_dataset(data, missing="error")


def test_an_edited_listing_keeps_its_numbers_and_names_in_every_output(tmp_path):
    (tmp_path / "r.txt").write_text("Cluster 2\nd\n<b>\nCluster 5 (low)\na\n")
    result = Clustering.from_listing(tmp_path / "r.txt", FRAME, "euclidean")
    assert (result.numbers, result.names) == ((2, 5), ("", "low"))
    assert result.labels.tolist() == [1, -1, 0, -1, 0]
    result.save(tmp_path / "s", tables=True)
    assert (tmp_path / "s_5.jpg").exists()
    genes = pd.read_csv(tmp_path / "s_genes.tsv", sep="\t")
    for again in [
        Clustering.from_listing(tmp_path / "s.txt", FRAME, "euclidean"),
        Clustering.from_labels(FRAME, genes),
        Clustering.from_labels(FRAME, result.to_frame()),
    ]:
        assert again.listing == result.listing


def test_genes_may_be_absent_only_from_a_listing_that_lost_a_cluster(tmp_path):
    for k in (1, 2):
        (tmp_path / f"r_euclidean_{k}.txt").write_text("Cluster 1\na\nc\n")
    assert Clustering.from_listing(tmp_path / "r_euclidean_2.txt", FRAME).sizes == [2]
    with pytest.raises(InputError, match=r"2 genes of .* not listed \(<b>, d\)"):
        Clustering.from_listing(tmp_path / "r_euclidean_1.txt", FRAME)


def test_flat_genes_in_an_old_pearson_listing_are_left_out(tmp_path):
    (tmp_path / "r_pearson_2.txt").write_text("Cluster 1\n0\n1\n2\nCluster 2\n3\n")
    values = [[1, 2, 3], [5, 5, 5], [4, 4, np.nan], [3, 2, 1]]
    result = Clustering.from_listing(tmp_path / "r_pearson_2.txt", values)
    assert result.labels.tolist() == [0, -1, -1, 1]


@pytest.mark.parametrize("index", [None, [7157, 672, 1956]])
def test_the_frame_joins_one_whose_genes_are_numbers(index):
    frame = pd.DataFrame([[0.5], [9], [1]], index, ["x"])
    joined = frame.join(find_clusters(frame, 2, init="first").to_frame())
    assert joined["cluster"].tolist() == [1, 2, 1]


def test_a_listing_made_without_filling_cells_is_read_back_so(tmp_path):
    frame = FRAME.copy()
    frame.loc["c", "x"] = np.nan
    made = find_clusters(frame, 2, missing="drop")
    made.save_listing(tmp_path / "r_euclidean_2.txt")
    assert (
        Clustering.from_listing(tmp_path / "r_euclidean_2.txt", frame).data.notes == made.data.notes
    )


@pytest.mark.parametrize("rows", [[3, 1, 0, 2], [3, 1, 0]])
def test_a_series_follows_the_index_of_a_sorted_frame_with_a_column_of_names(rows):
    frame = pd.DataFrame({"gene": [*"abcd"], "x": [0.1, 0.2, 5.1, 5.3], "y": 1.5}).iloc[rows]
    labels = pd.Series([0, 0, 1, 1])
    for given in labels, labels[rows]:
        assert Clustering.from_labels(frame, given).labels.tolist() == labels[rows].tolist()


def test_editing_a_results_arrays_changes_nothing_else():
    points = [[0, 0], [0, 1], [5, 5], [5, 6]]
    result = find_clusters(points, 2)
    for array in result.centroids, result.distances, result.labels:
        array[:] = 99
    assert result.predict(points).tolist() == result.labels.tolist()
    assert result.objective == 1
