"""k-means as a film: a frame for each round, saved as GIF or MP4."""

from __future__ import annotations

import io
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont
from PIL import Image, ImageDraw, ImageFont

from kmeans.analysis.summaries import densities
from kmeans.analysis.summaries.projections import condition_titles, project
from kmeans.analysis.summaries.rounds import Frame, Rounds, replay
from kmeans.analysis.summaries.scales import usual_range
from kmeans.engine.clustering import as_clustering
from kmeans.engine.progress import Progress, silent
from kmeans.engine.rows import members_of, random_rows
from kmeans.figures import curves, distributions, layout, legends, scatter
from kmeans.figures.axes import ConditionAxis, ValueAxis
from kmeans.figures.style import INK, QUIET_INK, any_letters, new_figure
from kmeans.figures.view import ClusterView
from kmeans.formats.outputs import Outputs, PathName
from kmeans.provided.arrays import Ints
from kmeans.provided.errors import InputError

MAX_CLUSTERS = 60
MAX_FRAMES = 200
MAX_FOLLOWED = 20_000
MIN_FPS, MAX_FPS = 0.1, 50  # browsers slow down a GIF that is any faster
_DPI = 110
_TOP, _SIZES_WIDTH = 1.0, 1.55
_LAST_FRAME_SECONDS = 2.5

Painter = Callable[[Frame], None]


def animate(
    result: Any,
    path: PathName,
    *,
    condition: str | None = None,
    fps: float = 2,
    outputs: Outputs | None = None,
    progress: Progress = silent,
) -> int:
    """Film the rounds that led to a k-means result, and return the number of frames.

    Args:
        result: A Clustering made by k-means, or a KMeans that has run.
        path: Ends in .gif, or in .mp4 if ffmpeg is installed.
        condition: Whose density to show; by default the one in which the clusters differ most.
        fps: Rounds a second.
        outputs: Files that are being written together with this one.
        progress: Is called with how much is done, and how much there is.
    """
    view = ClusterView(as_clustering(result))
    if outputs is None:
        with Outputs([view.data.table.source]) as own:
            return animate(
                result, path, condition=condition, fps=fps, outputs=own, progress=progress
            )
    suffix = check_film(os.fspath(path), view.result.k, fps)
    if condition is None:
        means = np.nan_to_num([profile.mean[0] for profile in view.profiles])
        column = int((view.result.sizes @ (means - view.values.mean(axis=0)) ** 2).argmax())
    else:
        column = distributions.find_conditions(view.conditions, condition)[0]
    followed = random_rows(len(view.data), MAX_FOLLOWED, view.result.parameters.get("seed") or 0)
    rounds = replay(
        view.result, followed, MAX_FRAMES, lambda done, total: progress(done, 3 * total)
    )
    if rounds is None:
        raise InputError("only k-means has rounds to film; give the result of find_clusters")
    pictures = _draw_rounds(view, rounds, followed, column, progress)
    outputs.write(path, _gif(view, pictures, fps) if suffix == "gif" else _mp4(pictures, fps))
    return len(rounds.frames) - 1


def check_film(path: str, k: int, fps: float) -> str:
    """The film's format, if it can be made."""
    suffix = "gif" if path == "-" else os.path.splitext(path)[1][1:].lower()
    if suffix not in ("gif", "mp4"):
        raise InputError(f"cannot film {path}; end its name with .gif or .mp4")
    if suffix == "mp4" and not shutil.which("ffmpeg"):
        raise InputError(f"{path} needs the program ffmpeg; install it, or end the name with .gif")
    if not MIN_FPS <= fps <= MAX_FPS:
        raise InputError(f"`fps` is {fps:g}; give a number from {MIN_FPS} to {MAX_FPS}")
    if k > MAX_CLUSTERS:
        raise InputError(f"K is {k}, but a frame holds {MAX_CLUSTERS} clusters; use a smaller K")
    return suffix


def _draw_rounds(
    view: ClusterView, rounds: Rounds, followed: Ints, column: int, progress: Progress
) -> Iterator[Image.Image]:
    result, frames = view.result, rounds.frames[1:]
    is_plane = len(view.conditions) == 2 and not result.points.metric.standardizes
    height = max(3.9 if is_plane else 3.2, 1.1 * layout.LINE * (result.k + 1))
    x_axis = ConditionAxis(view.conditions, 4.2)
    below = 0.55 if is_plane else x_axis.height + 0.33
    figure = new_figure(8 if is_plane else 10, _TOP + height + below, constrained=False)
    figure.set_dpi(_DPI)
    canvas: Any = FigureCanvasAgg(figure)  # Matplotlib has no types for it
    sampled = f"{len(followed):,} sampled" if len(followed) < len(view.data) else ""
    if is_plane:
        painters = [_plane(figure, height, view, rounds, followed, sampled)]
    else:
        painters = [
            _profiles(figure, height, x_axis, view, frames),
            _ridges(figure, height, view, followed, column, sampled),
        ]
    sizes = _sizes_axes(figure, height, view, frames)
    heading = f"K = {result.k}, {result.metric}"
    layout.write(figure, figure.get_figwidth() - 0.25, 0.3, heading, ha="right")
    with any_letters():
        canvas.draw()

    # Axes and their labels are most of the work, so they are drawn once and copied.
    background = canvas.copy_from_bbox(figure.bbox)
    lasting = {child for axes in figure.axes for child in axes.get_children()}
    for done, frame in enumerate(frames, 1):
        canvas.restore_region(background)
        for paint in painters:
            paint(frame)
        passing = [c for axes in figure.axes for c in axes.get_children() if c not in lasting]
        for artist in sorted(passing, key=lambda artist: artist.get_zorder()):
            figure.draw_artist(artist)
            artist.remove()
        picture = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        _write_numbers(picture, sizes, view, rounds, frame)
        progress(len(frames) + 2 * done, 3 * len(frames))
        yield picture


def _colours(view: ClusterView) -> list[str]:
    return [legends.colour_of(profile) for profile in view.profiles]


def _plane(
    figure: Figure, height: float, view: ClusterView, rounds: Rounds, followed: Ints, sampled: str
) -> Painter:
    plane = project(view.result)
    points, trail = plane.points[followed], [plane.place(rounds.frames[0].centroids)]
    held = np.vstack([points, *trail])
    left = max(0.75, scatter.plane_axes(plane, held, (4.6, height))[1].room + 0.3)
    axes = layout.add_axes(figure, left, _TOP, 4.6, height)
    scatter.dress_plane(axes, plane, held)
    layout.add_title(axes, f"{view.noun.capitalize()}s and centroids", sampled)

    def paint(frame: Frame) -> None:
        trail.append(plane.place(frame.centroids))
        scatter.draw_points(axes, points, frame.labels, _colours(view))
        x, y = np.transpose(trail, (2, 0, 1))
        axes.plot(x, y, color=INK, linewidth=0.9, marker="o", markersize=2.2)
        scatter.draw_centroids(axes, trail[-1], view.result.numbers, clear_of=points[:0])

    return paint


def _profiles(
    figure: Figure, height: float, x_axis: ConditionAxis, view: ClusterView, frames: list[Frame]
) -> Painter:
    means = {frame.number: view.centroid_curves(frame.centroids)[:, 0] for frame in frames}
    y_axis = curves.profile_axis(*usual_range(np.array([*means.values()]), tail=0), max_ticks=6)
    left = max(0.65, y_axis.room + 0.3)
    axes = layout.add_axes(figure, left, _TOP, 4.85 - left, height)
    curves.draw_zero(axes)
    x_axis.on_x(axes)
    y_axis.on_y(axes)
    axes.set_xlabel(view.column_noun, size=layout.NORMAL, color=INK)
    axes.set_ylabel(view.unit, size=layout.NORMAL, color=INK)
    layout.add_title(axes, f"{view.result.parameters['centroid'].capitalize()} profiles")
    colours = to_rgba_array(_colours(view))

    def paint(frame: Frame) -> None:
        line = curves.as_line(x_axis.positions, means[frame.number][frame.sizes > 0])
        segments = list(np.stack(np.broadcast_arrays(*line), axis=-1))
        axes.add_collection(LineCollection(segments, colors=colours[frame.sizes > 0]), False)

    return paint


def _ridges(
    figure: Figure, height: float, view: ClusterView, followed: Ints, column: int, sampled: str
) -> Painter:
    values = view.measured(followed)[:, column].copy()
    grid = densities.density_grid(values)
    axes = layout.add_axes(figure, 5.4, _TOP, 2.3, height)
    ValueAxis(grid[0], grid[-1]).on_x(axes)
    distributions.ridge_axis(view.result.numbers).on_y(axes)
    name = layout.fitted(condition_titles(view.conditions)[column], 2.3, layout.NORMAL)
    axes.set_xlabel(name, size=layout.NORMAL, color=INK)
    layout.add_title(axes, "Density", sampled)

    def paint(frame: Frame) -> None:
        groups = [values[rows] for rows in members_of(frame.labels, view.result.k)]
        distributions.draw_ridges(axes, grid, groups, _colours(view))

    return paint


def _sizes_axes(figure: Figure, height: float, view: ClusterView, frames: list[Frame]) -> Axes:
    largest = max(int(frame.sizes.max()) for frame in frames)
    axes = layout.add_axes(figure, figure.get_figwidth() - 1.8, _TOP, _SIZES_WIDTH, height)
    distributions.ridge_axis(view.result.numbers).on_y(axes)
    bars_width = _SIZES_WIDTH - layout.widest([f" {largest:,}"]) - 0.05
    axes.set(xticks=[], xlim=(0, largest * _SIZES_WIDTH / bars_width))
    axes.spines["bottom"].set_visible(False)
    layout.add_title(axes, "Cluster sizes")
    return axes


def _write_numbers(
    picture: Image.Image, sizes: Axes, view: ClusterView, rounds: Rounds, frame: Frame
) -> None:
    """The caption, and the sizes with their bars. Pillow draws these many times faster."""
    pen, total = ImageDraw.Draw(picture), len(rounds.moved)
    moved = layout.counted(rounds.moved[frame.number - 1], view.noun)
    parts = [
        f"{moved} {'assigned' if frame.number == 1 else 'moved'}",
        f"objective {rounds.objectives[frame.number - 1]:,.6g}",
    ]
    if frame.number == total:
        parts.append(str(view.result.stop_reason))
    title = f"Round {frame.number} of {total}"
    pen.text((0.25 * _DPI, 0.3 * _DPI), title, INK, _font(13, "bold"), "lm")
    pen.text((2.3 * _DPI, 0.3 * _DPI), "  ·  ".join(parts), QUIET_INK, _font(layout.NORMAL), "lm")
    for place, (size, colour) in enumerate(zip(frame.sizes.tolist(), _colours(view))):
        corners = sizes.transData.transform([(0, 0.3 - place), (size, -0.3 - place)])
        (left, top), (right, bottom) = (corners * (1, -1) + (0, picture.height)).tolist()
        if size:
            pen.rectangle((left, top, right, bottom), colour)
        pen.text((right + 4, (top + bottom) / 2), f"{size:,}", INK, _font(layout.SMALL), "lm")


@lru_cache
def _font(points: float, weight: str = "normal") -> ImageFont.FreeTypeFont:
    file, pixels = findfont(FontProperties(weight=weight)), round(points * _DPI / 72)
    return ImageFont.truetype(str(file), pixels, layout_engine=ImageFont.Layout.BASIC)


def _gif(view: ClusterView, pictures: Iterator[Image.Image], fps: float) -> bytes:
    """All frames share one palette, of each colour's blends with white. The last frame rests."""
    inks = to_rgba_array([INK, *_colours(view)[:36]])[:, :3]
    shares = np.linspace(1, 0, (255 - 24) // (len(inks) - 1), endpoint=False)[:, None, None]
    greys = np.linspace(1, 0, 24)[:, None] * (1 - inks[0])
    blends = 1 - np.vstack([greys, (shares * (1 - inks[1:])).reshape(-1, 3)])
    blends[blends.min(axis=1) > 0.96] = 1  # or Pillow's rough matching would tint the paper
    palette = Image.new("P", (1, 1))
    palette.putpalette((255 * blends).round().astype(np.uint8).tobytes())
    frames = [picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures]
    durations = [1000 / fps] * (len(frames) - 1) + [1000 * max(1 / fps, _LAST_FRAME_SECONDS)]
    file = io.BytesIO()
    settings = {"duration": durations, "loop": 0, "optimize": False}
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], **settings)
    return file.getvalue()


def _mp4(pictures: Iterator[Image.Image], fps: float) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        for number, picture in enumerate(pictures):
            picture.save(os.path.join(folder, f"{number}.png"), compress_level=1)
        # Players expect even sides and this pixel format.
        command = (
            f"ffmpeg -nostdin -loglevel error -framerate {fps} -i %d.png -pix_fmt yuv420p "
            "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white -movflags +faststart film.mp4"
        )
        done = subprocess.run(command.split(), cwd=folder, capture_output=True, errors="replace")
        if done.returncode:
            raise InputError(f"ffmpeg failed ({done.stderr.strip()[-200:]}); make a .gif instead")
        with open(os.path.join(folder, "film.mp4"), "rb") as file:
            return file.read()
