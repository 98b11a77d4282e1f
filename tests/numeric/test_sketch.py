import numpy as np
import pytest
from scipy.spatial.distance import cdist

from kmeans.numeric.sketch import FlatSketch, Sketch, flattened
from tests.generated import overlapping


@pytest.mark.parametrize("flat", [False, True])
@pytest.mark.parametrize("drift", [0, 1e-3, 3])
def test_scores_bound_the_true_distances_on_both_sides(flat, drift):
    points = overlapping(500, 60) + 1e6
    points[7] += 1e4
    full = Sketch(points)
    sketch = flattened(full, full.pack(points[:8])) if flat else full
    assert isinstance(sketch, FlatSketch) == flat
    centroids = points[:8] + drift * np.random.default_rng(0).normal(size=(8, 60))
    weights = sketch.weights(full.pack(centroids))
    scores, ends = sketch.scores(np.arange(500), weights)
    slack = np.array([sketch.slack(ends, weights, np.full(500, guess)) for guess in range(8)])
    squared = cdist(centroids, points, "sqeuclidean")
    assert (scores <= squared).all()
    assert (squared <= (scores + slack) * (1 + 6 * sketch.error)).all()
