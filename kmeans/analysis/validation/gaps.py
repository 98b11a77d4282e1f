"""Which clusters have a real gap between them, and which are only cuts through one cloud.

k-means splits any cloud, and the pieces of a long or skewed one score like clusters by silhouette
and by prediction strength. What they lack is a valley in the density between them.

This test is our own, and has no paper behind it. It has four steps:

1. Place the rows of two clusters on the line between their means. Merge the two unless some stretch
   between their medians is much emptier than the core of each, by a likelihood-ratio statistic.
   Repeat, nearest pair first, until every two groups have such a valley.
2. A piece of a round cloud can show a valley towards each single neighbour. So also merge a group
   whose border with all its neighbours together is about as full as its inside.
3. Small clusters have too few rows to show a valley. They stay apart if every two are further apart
   than the pieces of a flat density would be.
4. Two groups of shapes are merged if they are only the two ends of one cloud, from down to up.

Every threshold was set by simulation, so that clouds of many shapes and sizes are seldom split and
planted groups are found: see tests/benchmarks/calibration.py.
"""

from __future__ import annotations

import math
from itertools import combinations

import numpy as np

from kmeans.engine.metrics import squared_lengths
from kmeans.engine.rows import members_of
from kmeans.provided.arrays import Floats, Ints

MIN_GROUP_SIZE, MIN_GROUP_SHARE = 3, 0.004  # anything smaller is a few outliers
MAX_VALLEY_DENSITY = 0.5  # as a share of each peak's
MAX_BORDER_DENSITY = 0.7  # as a share of the group's highest
MIN_VALLEY_WIDTH = 0.2  # as a share of the distance between the two medians
MAX_SHELL_THICKNESS = 0.25  # as a share of its radius
SMALL_CLUSTER = 50  # rows; up to here, counting points alone has too little power
UNIFORM_SEPARATION = math.sqrt(12)  # of the pieces of a flat density, in standard deviations
# Small clusters must exceed that by these allowances for chance, over the root of the degrees of
# freedom: along the line between two means, and in depth within each cluster.
PAIR_ALLOWANCE, DEPTH_ALLOWANCE = 6.5, 8
MIN_POLE_SEPARATION = 1.1 * UNIFORM_SEPARATION
BULK_QUANTILE, MAX_BULK_RADII = 0.85, 2  # a row beyond twice the radius of the bulk is an outlier
CORE_SHARES = (0.5, 0.8, 1)  # of a group's rows; the densest such stretch is its core
VALLEY_SIZES = 12  # how many are tried, from one step between rows to all of them
TINY = 1e-150  # keeps a length of 0 from dividing


def separate_groups(points: Floats, labels: Ints, on_sphere: bool = False) -> list[Ints]:
    """The rows of each group that is left once clusters with no gap between them are merged.

    A tiny cluster far from all the rest is in no group: it would drag that group's mean away.
    The points lie around the origin; `on_sphere` if they are standardised profiles.
    """
    radii = np.sqrt(squared_lengths(points))
    is_inside = radii <= MAX_BULK_RADII * np.quantile(radii, BULK_QUANTILE)
    groups = [
        rows
        for rows in members_of(labels, labels.max() + 1)
        if len(rows) >= _min_size(points) or is_inside[rows].any()
    ]
    if not _all_far_apart(points, groups):
        groups = _merged(points, groups)
        while len(groups) > 1 and (pair := _crowded_border(points, groups)):
            rest = [rows for place, rows in enumerate(groups) if place not in pair]
            groups = _merged(points, [*rest, np.concatenate([groups[place] for place in pair])])
    if on_sphere and len(groups) == 2 and _are_poles(points[groups[0]], points[groups[1]]):
        return [np.concatenate(groups)]
    return groups


def _min_size(points: Floats) -> float:
    return max(MIN_GROUP_SIZE, MIN_GROUP_SHARE * len(points))


def _merged(points: Floats, clusters: list[Ints]) -> list[Ints]:
    """Merge the nearest two that have no valley between them, until every two have one."""
    groups = dict(enumerate(clusters))
    means = {key: points[rows].mean(axis=0).tolist() for key, rows in groups.items()}
    untested = {(a, b): math.dist(means[a], means[b]) for a, b in combinations(groups, 2)}
    radii = np.sqrt(squared_lengths(points))
    measure = _angles if radii.std() < MAX_SHELL_THICKNESS * radii.mean() else _margins
    while untested:
        a, b = min(untested, key=untested.__getitem__)
        del untested[a, b]
        if min(len(groups[a]), len(groups[b])) >= _min_size(points):
            left, right = points[groups[a]], points[groups[b]]
            if _valley_evidence(measure(left, right), measure(right, left), len(points)) > 1:
                continue
        groups[a] = np.concatenate([groups[a], groups.pop(b)])
        means[a] = points[groups[a]].mean(axis=0).tolist()
        untested = {pair: far for pair, far in untested.items() if a not in pair and b not in pair}
        untested |= {(a, c): math.dist(means[a], means[c]) for c in groups if c != a}
    return list(groups.values())


def _depths(points: Floats, groups: list[Ints], place: int) -> tuple[Floats, Ints]:
    """How far inside its group each row lies, and which other group's border is the nearest.

    A piece of a round cloud has so many neighbours that its border with any one looks thin.
    """
    own, others = points[groups[place]], np.delete(np.arange(len(groups)), place)
    angles = np.array([_angles(own, points[groups[other]]) for other in others])
    return angles.min(axis=0), others[angles.argmin(axis=0)]


def _crowded_border(points: Floats, groups: list[Ints]) -> tuple[int, int] | None:
    """A group with about as many rows at its border as at any depth, and its main neighbour."""
    for place in range(len(groups)):
        depths, neighbours = _depths(points, groups, place)
        # Compare the band along the border with the fullest band of the same width.
        band, ascending = float(np.median(depths)) / 2, np.sort(depths)
        rows_in_band = ascending.searchsorted(ascending + band) - np.arange(len(depths))
        fullest = rows_in_band.max()
        if np.count_nonzero(depths < band) > MAX_BORDER_DENSITY * fullest:
            return place, int(np.bincount(neighbours[depths < band]).argmax())
    return None


def _axes(own: Floats, other: Floats) -> tuple[Floats, Floats]:
    """For each row, the line from the other mean to its own: its direction, and its length.

    The row is left out of its own mean. In many dimensions it would pull the line towards itself,
    and so open a gap in pure noise.
    """
    axes = (own.sum(axis=0) / (len(own) - 1) - other.mean(axis=0)) - own / (len(own) - 1)
    lengths = np.sqrt(squared_lengths(axes)) + TINY
    return axes / lengths[:, None], lengths


def _margins(own: Floats, other: Floats) -> Floats:
    """How far each row of `own` lies on its side of the point midway between the means."""
    directions, lengths = _axes(own, other)
    return np.asarray(np.einsum("ij,ij->i", own - other.mean(axis=0), directions) - lengths / 2)


def _angles(own: Floats, other: Floats) -> Floats:
    """Margins as seen from the origin. On a straight line, a ring would show valleys."""
    sines = _margins(own, other) / (np.sqrt(squared_lengths(own)) + TINY)
    return np.asarray(np.arcsin(sines.clip(-1, 1)))


def _are_poles(a: Floats, b: Floats) -> bool:
    """Whether two groups of shapes are only the ends of one long cloud, from down to up.

    Standardising sends such a cloud to opposite poles. Measured by the tangent of the angle from
    the equator, it has one peak again.
    """
    tangents = []
    for own, other in ((a, b), (b, a)):
        along = np.einsum("ij,ij->i", own, _axes(own, other)[0])
        tangents.append(along / np.sqrt(1.001 * squared_lengths(own) - along**2 + 1e-300))
    left, right = tangents
    deviation = math.sqrt((left.var(ddof=1) + right.var(ddof=1)) / 2)
    is_apart = left.mean() + right.mean() > MIN_POLE_SEPARATION * deviation
    return not is_apart and _valley_evidence(left, right, len(a) + len(b)) <= 1


def _all_far_apart(points: Floats, clusters: list[Ints]) -> bool:
    """Whether small clusters of like size are all further apart than the pieces of a cloud get."""
    size, freedom = len(points) / len(clusters), len(points) - len(clusters)
    if len(clusters) < 2 or freedom < 4 or size > SMALL_CLUSTER:
        return False
    if min(map(len, clusters)) < max(2, size / 4):
        return False
    needed = UNIFORM_SEPARATION + PAIR_ALLOWANCE / math.sqrt(freedom * (len(clusters) - 1))
    separations, variances = [], []
    for a, b in combinations([points[rows] for rows in clusters], 2):
        left, right = _margins(a, b), _margins(b, a)
        separations.append(left.mean() + right.mean())
        variances.append((left.var(ddof=1) + right.var(ddof=1)) / 2)
        if separations[-1] <= needed * math.sqrt(variances[-1]) + 1e-12:
            return False
    if min(separations) <= needed * math.sqrt(np.mean(variances)):
        return False
    depths = (_depths(points, clusters, place)[0] for place in range(len(clusters)))
    relative_squares = sum(len(each) * each.var() / each.mean() ** 2 for each in depths)
    scatter = math.sqrt(relative_squares / freedom)  # in units of the depth; two depths make a gap
    return scatter * (UNIFORM_SEPARATION + DEPTH_ALLOWANCE / math.sqrt(freedom)) < 2


def _valley_evidence(margins: Floats, other_margins: Floats, total: int) -> float:
    """Above 1 if some stretch between two groups is much emptier than both, and not by chance."""
    left, right = np.sort(-margins), np.sort(other_margins)
    low, high = left[(len(left) - 1) // 2], right[len(right) // 2]
    if high - low < 1e-12:
        return 0.0
    line = np.concatenate([left, right])
    between = np.sort(line[(low <= line) & (line <= high)])
    # The candidates are the widest stretches that span 1, 2, 3, 5, ... steps from point to point.
    steps = np.unique(((len(between) - 1) ** np.linspace(0, 1, VALLEY_SIZES)).astype(np.intp))
    widths = np.array([(between[count:] - between[:-count]).max() for count in steps])
    # Chance has more tries in a large group, and at a group that is a small part of the table.
    evidence = [
        _peak_statistic(side, steps, widths) / (math.log(len(side)) + 2 * math.log(total) - 2)
        for side in (left, right)
    ]
    return float(np.minimum(*evidence)[widths >= MIN_VALLEY_WIDTH * (high - low)].max(initial=0))


def _peak_statistic(side: Floats, steps: Ints, widths: Floats) -> Floats:
    """For each stretch, the likelihood-ratio statistic that the core of `side` is denser."""
    last = len(side) - 1
    spans = [max(math.ceil(share * last), min(5, last)) for share in CORE_SHARES]
    core_steps = np.array(spans)[:, None]
    core_widths = np.array([[(side[span:] - side[:-span]).min()] for span in spans]) + widths / 1000
    # Densities, in rows for each unit of length: of the core, the stretch, and both together.
    peak, valley = core_steps / core_widths, steps / widths
    level = (core_steps + steps) / (core_widths + widths)
    statistic = 2 * (core_steps * np.log(peak / level) + steps * np.log(valley / level))
    return np.asarray(np.where(valley < MAX_VALLEY_DENSITY * peak, statistic, 0).max(axis=0))
