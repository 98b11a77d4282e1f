"""How alike the samples are, over all the genes."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from kmeans.analysis.preparation.moments import row_means
from kmeans.analysis.summaries.projections import principal_components
from kmeans.engine.metrics import standardize
from kmeans.formats.tables.table import Table
from kmeans.provided.arrays import Floats

MAX_CORRELATED = 300  # samples, beyond which a cell of the matrix is smaller than a pixel


class SampleMap(NamedTuple):
    points: Floats  # samples x 2 principal components
    axis_names: tuple[str, str]
    correlations: Floats | None  # samples x samples, by Pearson


def sample_map(table: Table) -> SampleMap:
    """Of log values. A missing cell counts as its gene's mean."""
    means = np.nan_to_num(row_means(table.values))
    samples = np.where(np.isnan(table.values), means[:, None], table.values).T
    centred = samples - means
    axes, names = principal_components(centred)
    correlations = None
    if len(samples) <= MAX_CORRELATED:
        scores = standardize(samples)
        correlations = scores @ scores.T / max(1, len(means) - 1)
    return SampleMap(centred @ axes, names, correlations)
