import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from kmeans.engine.means import FixedPointRows, exact_mean


@given(arrays(float, array_shapes(min_dims=2, max_dims=2), elements=st.floats(-1e150, 1e150)))
def test_exact_mean_is_fsum(rows):
    assert exact_mean(rows).tolist() == [math.fsum(column) / len(rows) for column in rows.T]


def test_exact_mean_over_many_blocks():
    rows = np.random.default_rng(0).lognormal(0, 9, (90_000, 2))
    assert exact_mean(rows).tolist() == [math.fsum(column) / len(rows) for column in rows.T]


def test_fixed_point_sums_depend_only_on_the_members_and_stay_within_their_error():
    generator = np.random.default_rng(0)
    values = generator.normal(1e6, 1, (5000, 3))
    rows = FixedPointRows(values)
    sums, at_once = rows.empty_sums(1, 4), rows.empty_sums(1, 4)
    labels = nowhere = np.full((1, 5000), 4, np.uint8)
    for _ in range(20):
        labels, previous = generator.integers(4, size=(1, 5000), dtype=np.uint8), labels
        rows.move(sums, previous, labels)
    rows.move(at_once, nowhere, labels)
    assert np.array_equal(sums.array, at_once.array)
    means = sums.values[0] / sums.sizes[0, :, None] + rows.centre
    exact = [exact_mean(values[labels[0] == label]) for label in range(4)]
    assert np.abs(means - exact).max() <= rows.error < 1e-7
