"""Heatmaps one above another, under the names of their columns, for a notebook to show."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import groupby

import numpy as np
from PIL import Image, ImageDraw

from kmeans.provided.arrays import Floats
from kmeans.provided.heatmap import heatmap_image

GAP, LINE_HEIGHT, MARGIN, WIDTH, HEIGHT = 6, 14, 110, 700, 400  # pixels
MAX_LABEL_LETTERS = 24


def round_pictures(
    rounds: Sequence[Sequence[Sequence[str]]], values: Mapping[str, Floats], columns: Sequence[str]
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
        pictures.append(stacked(heatmaps, columns, title))
        before = places
    return pictures


def stacked(
    pictures: Mapping[str, Image.Image], columns: Sequence[str], title: str = ""
) -> Image.Image:
    """At one scale, so that a taller heatmap has more genes. `columns` may be empty."""
    scale = min(1, HEIGHT / max(1, sum(picture.height for picture in pictures.values())))
    heights = [max(1, round(picture.height * scale)) for picture in pictures.values()]
    header, borders = _header(columns)
    top = (LINE_HEIGHT if title else 0) + header.height
    bottom = top + sum(max(height + GAP, LINE_HEIGHT) for height in heights)
    sheet = Image.new("RGB", (MARGIN + WIDTH + LINE_HEIGHT, max(bottom, 1)), "white")
    pen = ImageDraw.Draw(sheet)
    pen.text((0, 0), title, fill="black")
    sheet.paste(header, (MARGIN, top - header.height))
    for (label, picture), height in zip(pictures.items(), heights):
        pen.text((0, top), label, fill="black")
        sheet.paste(picture.resize((WIDTH, height), Image.Resampling.BOX), (MARGIN, top))
        for border in borders:
            pen.line((MARGIN + border, top, MARGIN + border, top + height), "white", 2)
        top += max(height + GAP, LINE_HEIGHT)
    return sheet


def _header(columns: Sequence[str]) -> tuple[Image.Image, list[int]]:
    """The labels, one for each run of equal ones, and the borders between runs of several."""
    spans, left = [], 0.0
    for label, run in groupby(columns):
        width = len(list(run)) * WIDTH / len(columns)
        spans.append((_text(label), left, width))
        left += width
    if any(text.width > width for text, _, width in spans):
        spans = [(text.rotate(90, expand=True), left, width) for text, left, width in spans]
    height = max((text.height for text, _, _ in spans), default=0)
    header, free = Image.new("RGB", (WIDTH + LINE_HEIGHT, height), "white"), 0
    for text, left, width in spans:
        start = max(0, round(left + (width - text.width) / 2))
        if start >= free:  # of very many labels, those that fit
            header.paste(text, (start, height - text.height))
            free = start + text.width
    has_runs = len(spans) <= len(columns) / 2
    return header, [round(left) for _, left, _ in spans[1:] if has_runs]


def _text(label: str) -> Image.Image:
    """Pillow's own font has few letters beyond ASCII."""
    shown = label[:MAX_LABEL_LETTERS].encode("ascii", "replace").decode().replace("\n", " ")
    width = ImageDraw.Draw(Image.new("RGB", (1, 1))).textlength(shown)
    image = Image.new("RGB", (round(width) + 2, LINE_HEIGHT), "white")
    ImageDraw.Draw(image).text((0, 0), shown, fill="black")
    return image
