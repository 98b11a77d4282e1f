"""The course's heatmap: a row a gene, red for positive values and green for negative ones."""

from __future__ import annotations

import io

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from kmeans.formats.outputs import Outputs
from kmeans.numeric.arrays import Floats, averaged_rows, row_blocks

CELL_WIDTH, CELL_HEIGHT = 8, 4
LONGEST_SIDE = 65_500  # JPEG's limit

# Colour numbers: 0 to 255 are red, 256 to 511 green, and 512 is grey. The fourth byte is padding.
_COLOURS = np.zeros((513, 4), np.uint8)
_COLOURS[:256, 0] = _COLOURS[256:512, 1] = np.arange(256)
_COLOURS[512] = 128


def fits(genes: int, conditions: int) -> bool:
    """Whether a heatmap this large has cells of the full size."""
    return max(genes * CELL_HEIGHT, conditions * CELL_WIDTH) <= LONGEST_SIDE


def heatmap_jpeg(values: Floats) -> bytes:
    """The JPEG of a genes x conditions matrix that has NaN for missing cells."""
    values = averaged_rows(averaged_rows(values, LONGEST_SIDE).T, LONGEST_SIDE).T
    rows, columns = values.shape
    cells = np.empty((rows, columns), np.uint32)
    for block in row_blocks(rows, columns):
        intensity = np.minimum(np.abs(values[block]) / 2, 1) * 255 + 0.5
        numbers = np.fmin(np.floor(intensity) + 256 * (values[block] < 0), 512).astype(np.intp)
        cells[block] = _COLOURS.view(np.uint32).ravel().take(numbers)
    pixels = cells.repeat(min(CELL_WIDTH, LONGEST_SIDE // columns), axis=1)
    pixels = pixels.repeat(min(CELL_HEIGHT, LONGEST_SIDE // rows), axis=0)
    size = pixels.shape[1], pixels.shape[0]
    file = io.BytesIO()
    file.name = "heatmap.jpg"  # given a name rather than a format, Pillow loads only one plugin
    Image.frombuffer("RGBX", size, pixels, "raw", "RGBX", 0, 1).save(file)
    return file.getvalue()


def save_heatmap(path: str, rows: ArrayLike) -> None:
    """Draw `rows` at `path`. With no rows there is no picture, and an old one is removed."""
    values = np.asarray(rows, dtype=np.float64)
    with Outputs() as outputs:
        if len(values):
            outputs.write(path, heatmap_jpeg(values))
        else:
            outputs.remove(path)
