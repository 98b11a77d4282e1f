"""Place axes and labels in inches, so that text keeps its size however many panels there are."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from matplotlib.textpath import TextToPath

from kmeans.figures.style import INK, QUIET_INK, RULE, any_letters, plain
from kmeans.provided.arrays import Floats
from kmeans.provided.errors import InputError, plural

SMALL, NORMAL = 8, 9.5  # type sizes, in points
LINE = 1.25 * SMALL / 72  # the inches that a line of small type needs
MAX_PANELS = 400
MAX_INCHES = 50

Size = float | tuple[float | None, float | None] | None  # a width, or a width and a height


class TooSmall(Exception):
    """What must be drawn does not fit the size that was asked for."""


def at_size(size: Size, draw: Callable[[float | None, float | None], Figure]) -> Figure:
    """`draw(width, height)`, with smaller type if it takes that to fit; journals allow 5 points."""
    sides = [*size, None][:2] if isinstance(size, tuple | list) else [size, None]
    if not all(side is None or 0 < side <= MAX_INCHES for side in sides):
        raise InputError(f"`size` must give a width, or both sides, of up to {MAX_INCHES} inches")
    for points in (SMALL, 7, 6, 5):
        with suppress(TooSmall):
            figure = draw(*(side and side * SMALL / points for side in sides))
            return figure if points == SMALL else _shrunk(figure, points / SMALL)
    raise InputError("the figure does not fit that `size`; enlarge it, or draw fewer `clusters`")


def _shrunk(figure: Figure, scale: float) -> Figure:
    figure.set_size_inches(*figure.get_size_inches() * scale)
    for artist in set(figure.findobj()):
        if isinstance(artist, Text):
            artist.set_fontsize(float(artist.get_fontsize()) * scale)
        elif isinstance(artist, Line2D):
            artist.set(lw=artist.get_linewidth() * scale, ms=artist.get_markersize() * scale)
        elif isinstance(artist, PathCollection):
            artist.set_sizes(artist.get_sizes() * scale**2)
    return figure


def room(total: float | None, taken: float, usual: float, least: float) -> float:
    """The inches left of `total` for a part that can stretch; without a total, its `usual`."""
    if total is not None and total - taken < least:
        raise TooSmall
    return max(usual, least) if total is None else total - taken


def counted(count: int, noun: str) -> str:
    return plural(count, noun).replace(str(count), f"{count:,}", 1)


def widest(labels: Iterable[str], size: float = SMALL) -> float:
    """The inches that the longest of `labels` takes."""
    candidates = sorted(set(labels), key=lambda label: (len(label), label))[-40:]
    return max((_width(text) for text in candidates), default=0) * size


@lru_cache(4096)
def _width(text: str) -> float:
    with any_letters():
        points = TextToPath().get_text_width_height_descent(text, FontProperties(size=10), False)
    return 1.04 * points[0] / 720


def fitted(text: str, inches: float, size: float = SMALL) -> str:
    """`text` as a label, shortened until it fits."""
    longest = min(len(text), 400)
    while longest > 5 and (width := widest([plain(text, longest)], size)) > inches:
        longest = max(5, min(longest - 1, int(longest * inches / width) + 1))
    return plain(text, longest)


def check_panels(count: int, what: str) -> None:
    if count > MAX_PANELS:
        raise InputError(
            f"{count:,} {what} are too many for one figure, which holds {MAX_PANELS}; "
            f"choose some with `{what}`"
        )


def add_axes(figure: Figure, left: float, top: float, width: float, height: float) -> Axes:
    """Plain axes, placed in inches from the figure's top left corner."""
    across, down = figure.get_size_inches()
    axes = figure.add_axes(
        (left / across, 1 - (top + height) / down, width / across, height / down)
    )
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set_color(RULE)
    axes.tick_params(labelsize=SMALL, length=2.5, pad=2, color=RULE, labelcolor=QUIET_INK)
    return axes


def write(figure: Figure, left: float, top: float, text: str, **style: object) -> None:
    """Text whose middle is `top` inches below the figure's top."""
    across, down = figure.get_size_inches()
    style = {"size": SMALL, "color": INK, "va": "center", **style}
    figure.text(left / across, 1 - top / down, text, style)


def draw_patch(
    figure: Figure, left: float, top: float, width: float, height: float, colour: str
) -> None:
    across, down = figure.get_size_inches()
    corner = left / across, 1 - (top + height) / down
    figure.add_artist(Rectangle(corner, width / across, height / down, color=colour, linewidth=0))


def inches_of(axes: Axes) -> tuple[float, float]:
    return axes.bbox.width / axes.figure.dpi, axes.bbox.height / axes.figure.dpi


def apart(places: Floats, gap: float, low: float, high: float) -> Floats:
    """Rising places, moved until each has `gap` to itself between `low` and `high`.

    >>> apart(np.array([4.0, 4.0, 9.0]), 2, 0, 10).tolist()
    [3.0, 5.0, 9.0]
    """
    steps = gap * np.arange(len(places))
    slack = places - steps
    # Pushing them up and pushing them down both part them; the mean of the two stays centred.
    middle = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    moved: Floats = steps + np.clip(middle, low + gap / 2, high - gap * (len(places) - 0.5))
    return moved


def name_at_right(axes: Axes, heights: Sequence[float], names: Sequence[str]) -> None:
    """Names beside the axes, each on a line from its height in data units, and none on another."""
    (width, height), (bottom, top) = inches_of(axes), axes.get_ylim()
    shares = (np.array(heights) - bottom) / (top - bottom)
    order = np.argsort(shares, kind="stable")
    places = apart(shares[order], LINE / height, 0, 1)
    for index, place in zip(order, places):
        xs, ys = 1 + np.array([0, 0.04, 0.13]) / width, [shares[index], shares[index], place]
        axes.plot(xs, ys, color=INK, linewidth=0.5, transform=axes.transAxes, clip_on=False)
        style = {"size": SMALL, "color": INK, "va": "center"}
        axes.text(1 + 0.16 / width, place, names[index], style, transform=axes.transAxes)


def add_title(axes: Axes, title: str, aside: str = "", beyond: float = 0.05) -> None:
    """A title, which may reach `beyond` the axes by so many inches."""
    title = fitted(title, inches_of(axes)[0] + beyond - widest([f"  {aside}"]), 1.13 * NORMAL)
    # A stated height spares Matplotlib from measuring everything else on the axes.
    axes.set_title(title, loc="left", y=1, pad=4, size=NORMAL, color=INK, weight="bold")
    axes.set_title(aside, loc="right", y=1, pad=4, size=SMALL, color=QUIET_INK)
