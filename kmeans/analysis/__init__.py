"""From a table or a clustering to conclusions. Everything here returns data."""

from __future__ import annotations

import importlib
from typing import Any

_EXPORTS = {
    "kmeans.analysis.choice_of_k": ["choose_k", "elbow"],
    "kmeans.analysis.description": ["describe"],
    "kmeans.analysis.divergence": ["js_divergence", "kl_divergence", "motif_distances"],
    "kmeans.analysis.enrichment": ["best_terms", "enrich"],
    "kmeans.analysis.fuzzy": ["estimate_fuzzifier", "fuzzy_c_means"],
    "kmeans.analysis.gene_sets": ["GeneSets"],
    "kmeans.analysis.motif_alignment": ["aligned_distances", "closest_known"],
    "kmeans.analysis.motif_families": ["consensus_label"],
    "kmeans.analysis.motifs": ["MotifFinder"],
    "kmeans.analysis.preparation": [
        *("center", "drop_conditions", "drop_low", "log2", "min_change"),
        *("sample", "top", "transpose", "zscore"),
    ],
    "kmeans.analysis.projections": ["project"],
    "kmeans.analysis.resampling": ["prediction_strength", "stability"],
    "kmeans.analysis.silhouettes": ["silhouette"],
    "kmeans.analysis.trees": ["cut", "leaf_order", "linkage"],
    "kmeans.analysis.validation": ["validate"],
    "kmeans.analysis.yeast": ["yeast_gene_sets"],
    "kmeans.numeric.agreement": ["adjusted_rand_index", "cocluster_index"],
    "kmeans.numeric.partition": ["assign", "centroids"],
}
_MODULE_OF = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    """A command should not wait for modules that it does not use, so each loads on demand."""
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_MODULE_OF[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
