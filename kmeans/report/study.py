"""What a report can hold besides the clustered table: every gene, and the samples."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from kmeans.analysis.markers import Marker
from kmeans.analysis.summaries.samples import SampleMap
from kmeans.provided.arrays import Floats


class GeneFacts(NamedTuple):
    """Of every gene of the input. Those that have numbers come first."""

    names: Sequence[str]
    symbols: Sequence[str]
    reasons: Sequence[str]  # why a gene is in no cluster; "" for one that is
    statistics: dict[str, Sequence[float]]  # any of difference, fdr, phase and amplitude
    groups: Sequence[str]
    means: Floats  # genes x groups
    unit: str  # of those
    is_log2: bool  # whether a difference is a log2 fold change


class Study(NamedTuple):
    genes: GeneFacts
    samples: dict[str, Sequence[object]]  # a table, by heading
    sample_map: SampleMap
    sample_groups: Sequence[str]  # each one's, or "" for all
    sample_verdict: str
    notes: Sequence[str] = ()
    markers: Sequence[Sequence[Marker]] = ()  # for each cluster of samples
