"""Heatmaps side by side, for a notebook to show."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
from PIL import Image, ImageDraw

from kmeans.provided.arrays import Floats
from kmeans.provided.heatmap import heatmap_image

GAP, TITLE_HEIGHT, MAX_WIDTH, MAX_HEIGHT = 10, 16, 1000, 400  # pixels


def round_pictures(
    rounds: Sequence[Sequence[Sequence[str]]], values: Mapping[str, Floats]
) -> list[Image.Image]:
    """One for each round, which is given as the names in each cluster."""
    pictures = []
    before: set[tuple[int, str]] = set()
    for number, clusters in enumerate(rounds, 1):
        places = {(place, name) for place, names in enumerate(clusters) for name in names}
        heatmaps = {
            f"Cluster {place} ({len(names)})": heatmap_image(np.array([values[n] for n in names]))
            for place, names in enumerate(clusters, 1)
            if names
        }
        title = f"Round {number}. Genes that moved: {len(places - before)}"
        pictures.append(side_by_side(heatmaps, title))
        before = places
    return pictures


def side_by_side(pictures: Mapping[str, Image.Image], title: str = "") -> Image.Image:
    """At one scale, so that a taller heatmap has more genes."""
    width = max(MAX_WIDTH // max(len(pictures), 1), 2 * GAP)
    scale = min(1, MAX_HEIGHT / max([1, *(picture.height for picture in pictures.values())]))
    top = TITLE_HEIGHT * (2 if title else 1)
    sheet = Image.new("RGB", (MAX_WIDTH, top + MAX_HEIGHT), "white")
    pen = ImageDraw.Draw(sheet)
    pen.text((0, 0), title, fill="black")
    for place, (label, picture) in enumerate(pictures.items()):
        size = width - GAP, max(1, round(picture.height * scale))
        sheet.paste(picture.resize(size, Image.Resampling.BOX), (place * width, top))
        pen.text((place * width, top - TITLE_HEIGHT), label, fill="black")
    return sheet
