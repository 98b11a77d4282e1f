"""Genes as points on a plane: the directions of most variance (PCA) or best separation (LDA)."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from kmeans.analysis.summaries.scales import check_drawable
from kmeans.engine.clustering import clustering_or_table
from kmeans.engine.metrics import get_metric
from kmeans.engine.partition import centroids
from kmeans.provided.arrays import Floats, Ints
from kmeans.provided.errors import InputError

METHODS = ("pca", "lda")
_SPACES = {"spearman": "ranks", "spearman-avg": "ranks", "pearson": "standardised profiles"}
_NEGLIGIBLE = 1e-10  # a variance, as a share of the largest
_MAX_LDA_DIMENSIONS = 500


@dataclass(frozen=True, eq=False, repr=False)
class Projection:
    points: Floats  # genes x 2
    place: Callable[[Floats], Floats]  # takes other profiles, such as centroids, to the plane
    axis_names: tuple[str, str]
    description: str
    equal_units: bool = True  # whether a step along one axis is as long as along the other


def project(
    source: Any, method: str = "pca", metric: str | None = None, labels: Any = None
) -> Projection:
    """Project the genes as the metric sees them: their values, ranks or standardised profiles.

    A table of one or two conditions is left as it is, unless the metric standardises it.

    Args:
        source: A Clustering, a KMeans, or any table.
        method: "pca", or "lda", which needs clusters.
        metric: By default the clustering's, or "euclidean".
        labels: For a table, a cluster for each row.
    """
    if method not in METHODS:
        raise InputError(f"`method` is {method!r}; use one of {', '.join(METHODS)}")
    result, _ = clustering_or_table(source, labels, metric)
    chosen, conditions = get_metric(result.metric), result.table.conditions
    check_drawable(result.data.values)
    if len(conditions) <= 2 and not chosen.standardizes:
        x, y, *_ = [*condition_titles(conditions), ""]

        def as_they_are(values: Floats) -> Floats:
            return np.pad(values, ((0, 0), (0, 2 - len(conditions))))

        return Projection(
            as_they_are(result.data.values), as_they_are, (x, y), "The values as they are"
        )

    centre = result.points.coordinates.mean(axis=0)
    centred = result.points.coordinates - centre
    if method == "pca":
        axes, (x, y) = principal_components(centred)
        what = "Principal components"
    else:
        axes, (x, y) = _discriminant_axes(centred, result.gene_labels)
        what = "Linear discriminants"
    return Projection(
        centred @ axes,
        lambda profiles: (chosen.transform(profiles) - centre) @ axes,
        (x, y),
        f"{what} of the {_SPACES.get(chosen.name, 'values')}",
        equal_units=method == "pca",
    )


def principal_components(centred: Floats) -> tuple[Floats, tuple[str, str]]:
    """Columns x 2 directions, and their names."""
    axes, shares = _principal_axes(centred, 2)
    x, y = (f"PC {n} ({_percent(share)} of variance)" for n, share in enumerate(shares, 1))
    return axes, (x, y)


def _percent(share: float) -> str:
    return "under 1%" if 0 < share < 0.01 else f"{share:.0%}"


def _principal_axes(centred: Floats, count: int) -> tuple[Floats, Floats]:
    """Columns x `count` unit directions of falling variance, and their shares of it.

    Directions that the data do not have are zero.
    """
    rows, columns = centred.shape
    if columns > rows:
        directions, lengths, _ = np.linalg.svd(centred.T, full_matrices=False)
        variances = lengths**2
    else:  # the covariance matrix is far smaller than the table
        directions, variances, _ = np.linalg.svd(centred.T @ centred, hermitian=True)
    real = min(count, int(np.count_nonzero(variances > _NEGLIGIBLE * variances[0])))
    axes, shares = np.zeros((columns, count)), np.zeros(count)
    axes[:, :real], shares[:real] = directions[:, :real], variances[:real] / variances.sum()
    return _oriented(axes), shares


def _oriented(axes: Floats) -> Floats:
    """An axis could point either way; this way is the same on every machine."""
    largest = axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])]
    oriented: Floats = np.where(largest < 0, -axes, axes)
    return oriented


def _discriminant_axes(centred: Floats, labels: Ints) -> tuple[Floats, tuple[str, str]]:
    groups = len(np.unique(labels))
    if groups < 2:
        raise InputError("LDA separates clusters, so it needs two or more with genes; use PCA")
    # With nearly as many conditions as genes, any grouping at all can be separated perfectly.
    dimensions = min(centred.shape[1], _MAX_LDA_DIMENSIONS, max(2, (len(centred) - groups) // 2))
    basis, shares = _principal_axes(centred, dimensions)
    basis = basis[:, shares > 0]
    if not basis.size:
        raise InputError("LDA cannot separate genes that are all alike; use PCA")
    points = centred @ basis
    unit = np.abs(points).max()
    points /= unit
    means = centroids(points, labels)[labels]

    # Make the scatter within clusters round; then the means spread most along the discriminants.
    within = points - means
    variances, vectors = np.linalg.eigh(within.T @ within / max(1, len(points) - groups))
    whitening = vectors / np.sqrt(np.maximum(variances, _NEGLIGIBLE * points.var(axis=0).max()))
    axes, shares = _principal_axes(means @ whitening, 2)
    x, y = (f"LD {n} ({_percent(share)} of separation)" for n, share in enumerate(shares, 1))
    axes = basis @ whitening @ axes / unit
    if not shares[1] and basis.shape[1] > 1:  # two clusters have only one discriminant
        direction = axes[:, 0] / (np.linalg.norm(axes[:, 0]) or 1)
        rest = centred - np.outer(centred @ direction, direction)
        axes[:, 1], y = (
            _principal_axes(rest, 1)[0][:, 0],
            "Main direction of the remaining variance",
        )
    return _oriented(axes), (x, y)


def condition_titles(names: Sequence[str]) -> list[str]:
    """The conditions' names, for where one stands alone: a bare number would pass for a value."""
    are_bare = all(re.fullmatch(r"-?[\d.,]+", name) for name in names)
    return [f"Condition {name}" for name in names] if are_bare else list(names)
