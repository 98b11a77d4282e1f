import io

import numpy as np
import pytest
from PIL import Image

from kmeans.formats.results import large_heatmaps
from kmeans.provided.heatmap import heatmap_jpeg


def pixels(jpeg):
    return np.asarray(Image.open(io.BytesIO(jpeg)))


@pytest.mark.parametrize(
    ("shape", "strip_pixels"),
    [
        ((333, 7), 1),
        ((160, 8), 1),
        ((17, 1), 1),
        ((5, 3), 1_000_000),
        ((3000, 21), 100_000),
        ((20_001, 3), 50_000),  # cells 3 pixels high
        ((70_000, 1), 1_000_000),  # averaged rows
        ((35, 9000), 1),  # cells 7 pixels wide
    ],
)
def test_strips_decode_to_the_pixels_of_the_whole_picture(monkeypatch, shape, strip_pixels):
    monkeypatch.setattr(large_heatmaps, "MAX_WHOLE_PIXELS", 0)
    monkeypatch.setattr(large_heatmaps, "PIXELS_PER_STRIP", strip_pixels)
    generator = np.random.default_rng(0)
    values = generator.normal(size=shape)
    values[generator.random(shape) < 0.05] = np.nan
    joined, whole = large_heatmaps.jpeg_of_any_size(values), heatmap_jpeg(values)
    assert joined != whole
    assert np.array_equal(pixels(joined), pixels(whole))
