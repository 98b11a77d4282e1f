"""What each cluster does, in words, starting from its largest change."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from kmeans.analysis.preparation.levels import times_in
from kmeans.analysis.preparation.linear_models import rhythms
from kmeans.analysis.preparation.moments import row_means
from kmeans.analysis.preparation.samples import group_names
from kmeans.analysis.preparation.time_courses import sample_times
from kmeans.engine.clustering import Clustering, as_clustering
from kmeans.formats.tables.sample_labels import sample_labels
from kmeans.provided.arrays import Floats
from kmeans.provided.errors import some

# Shares of the largest change. Less than the first is no change; more than the second is all of it.
SLIGHT, MOST = 0.35, 0.65
MIN_SAMPLES_FOR_SPIKE, MAX_REST_OF_SPIKE = 6, 0.2  # the variance that the other samples keep
_UNITS = re.compile(r"(?i)(second|minute|hour)s?")


def describe_shapes(
    result: Clustering, group: str | None = None, by: str | None = None, period: float | None = None
) -> list[str]:
    """A phrase for each cluster, such as "falls at 30 minutes, then recovers".

    Args:
        result: Clusters of genes.
        group: The annotation that makes samples replicates, or that has their times.
        by: A second one. It is named only for clusters in which it matters.
        period: The length of a rhythm, which is described by its phase.
    """
    result = as_clustering(result)
    table = result.table
    if period is not None:
        phases = cluster_phases(result, period, group).round(1)
        return [f"peaks at {phase:g} in each period of {period:g}" for phase in phases]
    if by and sample_times(table, by) is not None and sample_times(table, group) is None:
        group, by = by, group  # a shape runs along time
    levels = group_names(table, group) if group else sample_labels(table)
    axis = _Axis(levels, group, is_time=sample_times(table, group) is not None)
    series = group_names(table, by)
    return [
        _of_series(
            {name: axis.means(centroid, series, name) for name in dict.fromkeys(series)}, axis
        )
        if size
        else ""
        for centroid, size in zip(result.centroids, result.sizes)
    ]


def cluster_phases(result: Clustering, period: float, group: str | None) -> Floats:
    """The time within the period at which each centroid peaks."""
    centroids = replace(result.table, names=result.names, values=result.centroids)
    return rhythms(centroids, period, group).phase


def lone_samples(result: Clustering) -> Iterator[tuple[int, str]]:
    """The number of each cluster whose pattern is gone without one sample, and that sample."""
    labels = sample_labels(result.table)
    if len(labels) < MIN_SAMPLES_FOR_SPIKE:
        return
    for number, centroid in zip(result.numbers, result.centroids):
        column = int(np.abs(centroid - np.median(centroid)).argmax())
        if np.delete(centroid, column).var() < MAX_REST_OF_SPIKE * centroid.var():
            yield number, labels[column]


class _Axis:
    """The levels along which a shape runs: times in their order, or groups in the table's."""

    def __init__(self, of_samples: Sequence[str], heading: str | None, is_time: bool) -> None:
        self._of_samples, self._heading = np.array(of_samples), heading or "time"
        self.levels = list(dict.fromkeys(of_samples))
        self.is_time = is_time and len(self.levels) > 2
        if self.is_time and (times := times_in(self.levels)) is not None:
            self.levels = [self.levels[place] for place in np.argsort(times)]

    def means(self, centroid: Floats, series: Sequence[str], name: str) -> Floats:
        """At each level, within one series; NaN where that has no sample."""
        is_own = np.array(series) == name
        cells = np.where(
            is_own & (self._of_samples == np.array(self.levels)[:, None]), centroid, np.nan
        )
        return row_means(cells)

    def name(self, place: int) -> str:
        """A bare number gets its heading: "30 minutes", "day 4"."""
        level = self.levels[place]
        if not re.fullmatch(r"-?[\d.,]+", level) or self._heading == "title":
            return level
        if unit := _UNITS.fullmatch(self._heading):
            return f"{level} {unit[1].lower()}{'' if level == '1' else 's'}"
        return (
            f"{self._heading} {level}"
            if self.is_time or self._heading != "time"
            else f"column {level}"
        )


def _of_series(series: dict[str, Floats], axis: _Axis) -> str:
    """`series` has a profile for each level of the second factor, or just one."""
    profiles = np.array(list(series.values()))
    largest = _spread(profiles)
    if np.max([_spread(column) for column in profiles.T]) <= SLIGHT * largest:
        return _of_profile(row_means(profiles.T), axis)

    names_by_words: dict[str, list[str]] = {}
    for name, profile in series.items():
        if _spread(profile) > SLIGHT * largest:
            names_by_words.setdefault(_of_profile(profile, axis), []).append(name)
    return _of_unlike_series(series, names_by_words, SLIGHT * largest)


def _of_unlike_series(
    series: dict[str, Floats], names_by_words: dict[str, list[str]], least_change: float
) -> str:
    """`names_by_words` has the series that change, under the description of each."""
    profiles = np.array(list(series.values()))
    levels = _of_groups(row_means(profiles), list(series))
    if not names_by_words:
        return levels
    (words, names), *others = names_by_words.items()
    if others:
        return "; ".join(f"in {_and(names)}, {words}" for words, names in names_by_words.items())
    if len(names) < len(series):
        steady = row_means(np.array([series[name] for name in series if name not in names]))
        return f"{words}, in {_and(names)} only" + (
            f"; {levels}" if _spread(steady) > least_change else ""
        )
    is_offset = _spread(row_means(profiles)) > least_change
    return (
        f"{words}; {levels}"
        if is_offset
        else f"{words}, most in {max(series, key=lambda name: _spread(series[name]))}"
    )


def _of_profile(profile: Floats, axis: _Axis) -> str:
    places = np.flatnonzero(~np.isnan(profile)).tolist()
    values, names = profile[places], list(map(axis.name, places))
    if not _spread(values):
        return "does not change"
    return _over_time(values, names) if axis.is_time else _of_groups(values, names)


def _of_groups(values: Floats, names: Sequence[str]) -> str:
    """Cut the groups at the largest step between them, and name the smaller side."""
    if len(values) == 2:
        return f"{'higher' if values[1] > values[0] else 'lower'} in {names[1]}"
    ascending = np.sort(values)
    is_high = values > ascending[np.diff(ascending).argmax()]
    word, is_named = ("high", is_high) if 2 * is_high.sum() <= len(values) else ("low", ~is_high)
    return f"{word} in {_and([name for name, named in zip(names, is_named) if named])}"


def _over_time(values: Floats, times: Sequence[str]) -> str:
    """By the furthest that it gets from where it starts, and by what follows."""
    if len(peaks := _peaks(values)) > 1 and len(peaks) + len(_peaks(-values)) > 3:
        return f"oscillates, with peaks at {_and([times[place] for place in peaks])}"
    change = values - values[0]
    extreme = int(np.abs(change).argmax())
    shares = change / change[extreme]
    verb, opposite = ("rises", "falls") if change[extreme] > 0 else ("falls", "rises")
    first = ""
    if shares[:extreme].min() < -SLIGHT:
        first = f"{opposite} at {times[int(shares[:extreme].argmin())]}, then "
    least_after = shares[extreme:].min()
    if least_after > MOST:
        onset = int((shares > MOST).argmax())
        stays = (
            "" if onset == len(times) - 1 else f", and stays {'high' if verb == 'rises' else 'low'}"
        )
        return f"{first}{verb} by {times[onset]}{stays}"
    ending = "partly recovers" if least_after > SLIGHT else "recovers"
    if least_after < -SLIGHT:
        ending = f"{opposite} past its start"
    return f"{first}{verb} at {times[extreme]}, then {ending}"


def _peaks(values: Floats) -> list[int]:
    """The top of each separate visit to the highest part of the range, from the lowest part."""
    shares = (values - values.min()) / np.ptp(values)
    peaks: list[int] = []
    is_high = False
    for place, share in enumerate(shares.tolist()):
        if share > MOST and not is_high:
            peaks.append(place)
        elif is_high and share > shares[peaks[-1]]:
            peaks[-1] = place
        is_high = share > MOST or (is_high and share > SLIGHT)
    return peaks


def _spread(values: Floats) -> float:
    """The range of those that are present."""
    present = values[~np.isnan(values)]
    return float(np.ptp(present)) if present.size else 0.0


def _and(names: Sequence[str]) -> str:
    if len(names) > 4:
        return some(names, 4)
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
