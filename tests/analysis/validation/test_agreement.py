from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from kmeans import Clustering, InputError, find_clusters
from kmeans.analysis.validation.agreement import adjusted_rand_index, cocluster_index, most_changed
from tests.generated import blobs


@given(st.lists(st.tuples(st.integers(0, 4), st.sampled_from([0, 1, 70])), min_size=2))
def test_indices_equal_pair_counting_and_scikit_learn(pairs):
    a, b = zip(*pairs)
    together = [(x[0] == y[0], x[1] == y[1]) for x, y in combinations(pairs, 2)]
    either = sum(map(any, together))
    assert cocluster_index(a, b) == (sum(map(all, together)) / either if either else 1)
    assert adjusted_rand_index(a, b) == pytest.approx(adjusted_rand_score(a, b))


def test_unclustered_genes_are_left_out_and_labels_may_be_words():
    assert cocluster_index([0, 0, -1, -1], ["u", "u", "u", "v"]) == 1


def test_most_changed():
    assert most_changed(np.array([[9, 0, 0], [0, 0, 0], [0, 2, 3]])) == (2, 2)


def test_labels_with_names_are_matched_by_name():
    values, truth = blobs(40, 4, 3)
    frame = pd.DataFrame(values, index=[f"g{n}" for n in range(40)])
    result, labels = find_clusters(frame, 3), pd.Series(truth, frame.index)
    others = [
        labels.sort_values(),
        labels.iloc[:20:-1],
        dict(labels),
        result.to_frame()[::-1],
        truth,
    ]
    assert [adjusted_rand_index(result, other) for other in others] == [1] * 5
    assert cocluster_index(labels, labels.astype("Int64").mask(labels == 0).sort_values()) == 1
    with pytest.raises(InputError, match="name no gene alike"):
        cocluster_index(labels, labels.add_prefix("x"))


@pytest.mark.parametrize("none", ["-1", "nan", "", -1, None, float("nan")])
@pytest.mark.parametrize("names", [("0", "1"), ("None", "null")])
def test_both_readers_of_labels_leave_out_the_same_rows(none, names):
    labels = [names[0], names[0], names[1], names[1], none, none]
    result = Clustering.from_labels([[n] for n in range(6)], labels)
    assert result.labels.tolist() == [0, 0, 1, 1, -1, -1]
    assert adjusted_rand_index(labels, [0, 0, 1, 1, 0, 1]) == 1
