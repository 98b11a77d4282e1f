"""Axes whose ticks are chosen beforehand, so that a figure knows the room that they need."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from kmeans.figures.condition_names import are_numbered, condition_positions, short_names
from kmeans.figures.layout import LINE, apart, inches_of, widest
from kmeans.figures.style import INK, plain
from kmeans.provided.arrays import Floats


class ValueAxis:
    """Round ticks from `low` to `high`, written in full: an offset in a corner is easy to miss."""

    def __init__(self, low: float, high: float, max_ticks: int = 5, whole: bool = False) -> None:
        self.limits = low, high
        locator = MaxNLocator(max_ticks, steps=[1, 2, 5, 10], integer=whole)
        ticks = np.asarray(locator.tick_values(low, high)).tolist()
        step = ticks[1] - ticks[0]
        self.ticks = [tick for tick in ticks if low - 1e-9 * step <= tick <= high + 1e-9 * step]
        self.labels = [_number_label(tick, step) for tick in self.ticks]
        self.room, self.height = widest(self.labels) + 0.08, LINE + 0.08

    def on_y(self, axes: Axes, labelled: bool = True) -> None:
        # Ticks are most of the work of drawing many panels, so they come only with labels.
        axes.set_yticks(*((self.ticks, self.labels) if labelled else ([], [])))
        axes.set_ylim(self.limits)

    def on_x(self, axes: Axes, labelled: bool = True) -> None:
        """Of long labels, only those with room: clear of each other and of the next panel's."""
        inches = inches_of(axes)[0]
        places = np.interp(self.ticks, self.limits, (0, inches))
        inside = np.flatnonzero(np.minimum(places, inches - places) + 0.15 >= self.room / 2)
        shown = (
            inside[_spaced(places[inside], self.room)].tolist() if labelled and len(inside) else []
        )
        axes.set_xticks([self.ticks[i] for i in shown], [self.labels[i] for i in shown])
        axes.set_xlim(self.limits)


def _number_label(number: float, step: float) -> str:
    """`number` with just the digits that tell it from its neighbours `step` away."""
    if abs(number) < step / 1e6:
        return "0"
    digits = math.floor(math.log10(abs(number))) - math.floor(math.log10(step) + 1e-9) + 1
    text = f"{number:,.0f}" if step >= 1 and abs(number) < 1e7 else f"{number:,.{max(digits, 1)}g}"
    return text.replace("-", "\N{MINUS SIGN}")


class ConditionAxis:
    """Names along an axis `width` inches long: level if they fit, and thinned if they must be.

    With `as_columns` each condition has an equal share of the axis, as in a heatmap. If there are
    `marked` conditions, only those are named.
    """

    def __init__(
        self,
        names: Sequence[str],
        width: float,
        as_columns: bool = False,
        marked: Sequence[int] = (),
    ) -> None:
        count = len(names)
        self.positions: Floats = (
            np.linspace(0.5, count - 0.5, count) if as_columns else condition_positions(names)
        )
        first, last = self.positions[[0, -1]]
        room = 0.5 if as_columns or count == 1 else (last - first) * (0.02 if count > 4 else 0.12)
        self.limits = first - room, last + room
        inches = self.positions * width / (self.limits[1] - self.limits[0])

        labels = [plain(name) for name in short_names(names)]
        longest = widest(labels)
        overhangs = longest / 2 > inches[0] - self.limits[0] * width / np.ptp(self.limits) + 0.25
        helps = len(_spaced(inches, LINE)) > len(_spaced(inches, longest + 0.06))
        self.upright = not are_numbered(names) and bool(helps or overhangs)
        need = LINE if self.upright else longest + 0.06
        shown = list(marked) or _labelled_places(names, inches, need, width)
        self._ticks, self._labels = self.positions[shown], [labels[index] for index in shown]
        self._marked = self._ticks if marked else None
        if marked:
            self._ticks = apart(self._ticks, need * np.ptp(self.limits) / width, *self.limits)
        self.height = (widest(self._labels) if self.upright else LINE) + (0.2 if marked else 0.08)

    def on_x(self, axes: Axes, labelled: bool = True) -> None:
        axes.set_xticks([])
        if labelled:
            axes.set_xticks(self._ticks, self._labels, rotation=90 if self.upright else 0)
        if labelled and self._marked is not None:  # each name hangs on a line from its column
            axes.tick_params(axis="x", length=0, pad=11)
            line = [self._marked, self._ticks], [0, -0.13 / inches_of(axes)[1]]
            axes.plot(*line, color=INK, lw=0.5, transform=axes.get_xaxis_transform(), clip_on=False)
        axes.set_xlim(self.limits)


def _labelled_places(names: Sequence[str], inches: Floats, need: float, width: float) -> list[int]:
    """The conditions whose labels fit, given their places and the room that each needs."""
    is_crowded = len(names) > 1 and np.diff(inches).min() < need
    if is_crowded and are_numbered(names):
        return _round_numbers(len(names), need * len(names) / width)
    return _spaced(inches, need)


def _spaced(places: Floats, need: float) -> list[int]:
    shown = [0]
    for index, place in enumerate(places.tolist()):
        if place - places[shown[-1]] >= need:
            shown.append(index)
    return shown


def _round_numbers(count: int, min_step: float) -> list[int]:
    """Of conditions that are merely numbered: 1, and then every 2nd, 5th, 10th or 20th."""
    steps = (base * 10**power for power in range(9) for base in (2, 5, 10))
    step = next(step for step in steps if step >= 1.2 * min_step)
    later = list(range(step - 1, count, step))
    return [0, *later] if step - 1 >= min_step else later
