"""A large heatmap as one JPEG, of which only a strip is ever in memory.

Pillow encodes only whole pictures, at 4 bytes a pixel: 400 MB for 16,000 genes by 200 conditions.
But JPEG data may start afresh at a restart marker (ITU T.81, section B.2.1). So strips that end on
whole blocks can be encoded alone and joined, and the file decodes to the very same pixels.
"""

from __future__ import annotations

import math
import struct

from kmeans.provided import heatmap
from kmeans.provided.arrays import Floats, row_blocks

MAX_WHOLE_PIXELS = 4_000_000
PIXELS_PER_STRIP = 1_000_000
BLOCK_SIDE = 16  # in pixels, with the chroma subsampling that is Pillow's default
FRAME, RESTART_INTERVAL, SCAN, FIRST_RESTART, END = 0xFFC0, 0xFFDD, 0xFFDA, 0xFFD0, 0xFFD9


def jpeg_of_any_size(values: Floats) -> bytes:
    """The picture that `heatmap_jpeg` gives."""
    if values.size * heatmap.CELL_WIDTH * heatmap.CELL_HEIGHT <= MAX_WHOLE_PIXELS:
        return heatmap.heatmap_jpeg(values)
    values, cell_width, cell_height = heatmap.fitted_cells(values)
    width, height = values.shape[1] * cell_width, len(values) * cell_height
    rows = BLOCK_SIDE * math.ceil(PIXELS_PER_STRIP / (BLOCK_SIDE * cell_height * width))
    rows = min(rows, BLOCK_SIDE * math.ceil(len(values) / BLOCK_SIDE))
    blocks_per_strip = math.ceil(width / BLOCK_SIDE) * rows * cell_height // BLOCK_SIDE

    pieces: list[bytes] = []
    for number, strip in enumerate(row_blocks(len(values), 1, rows)):
        segments, data = _split(_encoded(values[strip], cell_width, cell_height))
        if number == 0:
            pieces += [_header(segments, height, blocks_per_strip), data]
        else:
            pieces += [struct.pack(">H", FIRST_RESTART + (number - 1) % 8), data]
    return b"".join([*pieces, struct.pack(">H", END)])


def _encoded(values: Floats, cell_width: int, cell_height: int) -> bytes:
    import tempfile  # which would cost the course's command a thirtieth of its time

    with tempfile.TemporaryFile() as file:  # given a real file, Pillow lets other threads run
        heatmap.draw_cells(values, cell_width, cell_height).save(file, "JPEG")
        file.seek(0)
        return file.read()


def _split(jpeg: bytes) -> tuple[list[tuple[int, bytes]], bytes]:
    """A file's segments up to its scan's, as marker and contents; and the scan's coded data."""
    segments: list[tuple[int, bytes]] = []
    place = 2
    while not segments or segments[-1][0] != SCAN:
        marker, length = struct.unpack_from(">HH", jpeg, place)
        segments.append((marker, jpeg[place + 4 : place + 2 + length]))
        place += 2 + length
    return segments, jpeg[place:-2]


def _header(segments: list[tuple[int, bytes]], height: int, blocks_per_strip: int) -> bytes:
    """The first strip's, with the whole picture's height and with restarts announced."""
    header = b"\xff\xd8"
    restarts = (RESTART_INTERVAL, struct.pack(">H", blocks_per_strip))
    for marker, contents in [*segments[:-1], restarts, segments[-1]]:
        if marker == FRAME:
            contents = contents[:1] + struct.pack(">H", height) + contents[3:]
        header += struct.pack(">HH", marker, 2 + len(contents)) + contents
    return header
