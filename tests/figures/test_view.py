import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kmeans import KMeans
from kmeans.engine.rows import in_proportion
from kmeans.figures.condition_names import condition_positions, short_names
from kmeans.figures.view import ClusterView
from kmeans.provided.arrays import averaged_rows


def test_labels_follow_the_input_rows_past_repeats_and_unclustered_genes():
    values = [[1, 1, 1], [1, 1, 1], [np.nan, np.nan, 4], [9, 9, 9], [3, 3, 3]]
    kmeans = KMeans.from_array(values, names="aabcd")
    kmeans.perform_clustering(2, "euclidean")
    low, high = ClusterView(kmeans).profiles
    assert [kmeans.data.names[row] for row in low.rows] == ["d", "a"]
    assert low.mean.tolist() == [[2, 2, 2]]
    assert low.deviation[0] == pytest.approx([2**0.5] * 3)
    assert high.deviation.tolist() == [[0, 0, 0]]


def test_a_last_cluster_that_is_empty_keeps_its_place():
    kmeans = KMeans.from_array([[0], [0]])
    kmeans.perform_clustering(2, "euclidean")
    assert [len(profile.rows) for profile in ClusterView(kmeans).profiles] == [2, 0]


def test_the_shared_scale_holds_a_small_clusters_mean():
    values = np.concatenate([np.linspace(-1, 1, 5000), [40]])[:, None]
    low, high = ClusterView(values, [0] * 5000 + [1]).shared_range()
    assert (round(low), high) == (-1, 40)


def test_a_sample_leaves_no_cluster_out():
    groups = [np.arange(9000), np.arange(1), np.arange(0), np.arange(999)]
    assert [len(rows) for rows in in_proportion(groups, 100)] == [90, 1, 0, 9]


def test_averaged_rows_are_missing_only_where_most_cells_are():
    values = np.array([[1, np.nan], [3, np.nan], [np.nan, 5], [7, 1], [8, 2], [9, 3]])
    np.testing.assert_array_equal(averaged_rows(values, 2), [[2, np.nan], [8, 2]])


@pytest.mark.parametrize(
    ("names", "positions"),
    [
        (["0", "9.5", "11.5"], [0, 9.5, 11.5]),
        (["t:0", "t:10", "t:40"], [0, 10, 40]),
        (["-5 min", "0 min", "2,5 min"], [-5, 0, 2.5]),
        (["30min", "45min", "60h"], [1, 2, 3]),
        (["15", "15", "30"], [1, 2, 3]),
        (["GSM10", "GSM11", "GSM90"], [1, 2, 3]),
        (["0", "1", "inf"], [1, 2, 3]),
    ],
)
def test_only_rising_quantities_are_spaced_by_value(names, positions):
    assert condition_positions(names).tolist() == positions


@pytest.mark.parametrize(
    ("names", "short"),
    [
        (["../bam/SRR01.sorted.bam", "../bam/SRR02.sorted.bam"], ["SRR01", "SRR02"]),
        (["C:\\runs\\wt\\out.bam", "C:\\runs\\ko\\out.bam"], ["wt", "ko"]),
        (["5 mg/ml", "10 mg/ml"], ["5 mg/ml", "10 mg/ml"]),
        (
            [f"liver_of_old_mouse_{diet}_diet_first_replicate" for diet in ("fat", "lean", "fat")],
            ["fat", "lean", "fat"],
        ),
    ],
)
def test_long_names_and_paths_shrink_to_what_differs(names, short):
    assert short_names(names) == short


@given(
    st.lists(st.text("ab_/.1", max_size=12), min_size=1, max_size=6), st.text("xy_", max_size=30)
)
def test_names_that_differ_in_the_middle_stay_apart(middles, ends):
    short = short_names([f"{ends}{middle}{ends}" for middle in middles])
    assert len(set(short)) == len(set(middles))
    assert max(map(len, short)) <= 27
