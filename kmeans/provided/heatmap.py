"""The course's heatmap: a row a gene, red for positive values and green for negative ones."""

from __future__ import annotations

import io
import os
from contextlib import suppress

import numpy as np
from PIL import Image

from kmeans.provided.arrays import ArrayLike, Floats, averaged_rows

CELL_WIDTH, CELL_HEIGHT = 8, 4
MAX_SIDE = 65_500  # JPEG's limit, in pixels
GREY = 128


def fits(genes: int, conditions: int) -> bool:
    """Whether a heatmap this large has cells of the full size."""
    return max(genes * CELL_HEIGHT, conditions * CELL_WIDTH) <= MAX_SIDE


def heatmap_image(values: Floats) -> Image.Image:
    """The picture of a genes x conditions matrix that has NaN for missing cells."""
    return draw_cells(*fitted_cells(values))


def fitted_cells(values: Floats) -> tuple[Floats, int, int]:
    """The values to draw, and the width and height of a cell, within JPEG's limit."""
    values = averaged_rows(averaged_rows(values, MAX_SIDE).T, MAX_SIDE).T
    rows, columns = values.shape
    return values, min(CELL_WIDTH, MAX_SIDE // columns), min(CELL_HEIGHT, MAX_SIDE // rows)


def draw_cells(values: Floats, cell_width: int, cell_height: int) -> Image.Image:
    rows, columns = values.shape
    intensity = np.fmin(np.abs(values) / 2, 1) * 255 + 0.5
    cells = np.zeros((rows, columns, 3), np.uint8)
    cells[..., 0] = intensity * (values > 0)
    cells[..., 1] = intensity * (values < 0)
    cells[np.isnan(values)] = GREY
    size = columns * cell_width, rows * cell_height
    return Image.fromarray(cells).resize(size, Image.Resampling.NEAREST)


def heatmap_jpeg(values: Floats) -> bytes:
    file = io.BytesIO()
    file.name = "heatmap.jpg"  # given a name rather than a format, Pillow loads one plugin only
    heatmap_image(values).save(file)
    return file.getvalue()


def save_heatmap(path: str, rows: ArrayLike) -> None:
    """Draw `rows` at `path`. With no rows there is no picture, and an old one is removed."""
    values = np.asarray(rows, dtype=np.float64)
    if not len(values):
        with suppress(FileNotFoundError):
            os.remove(path)
        return
    picture = heatmap_jpeg(values)
    os.makedirs(os.path.dirname(path) or os.curdir, exist_ok=True)
    with open(path, "wb") as file:
        file.write(picture)
