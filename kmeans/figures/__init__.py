"""Figures, the animation and the report. They draw what `analysis` has worked out.

Each kind of `plot` is a function here that returns a Matplotlib figure:

>>> from kmeans import KMeans, figures
>>> kmeans = KMeans.from_array([[0, 0, 1], [0, 1, 1], [5, 5, 2], [5, 6, 2]])
>>> clusters = kmeans.perform_clustering(2, "euclidean")
>>> len(figures.profiles(kmeans).axes)
2
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kmeans.figures.bands import overview
    from kmeans.figures.curves import lines, profiles
    from kmeans.figures.distributions import density, histograms
    from kmeans.figures.heat import heatmap
    from kmeans.figures.scatter import projection

__all__ = ["density", "heatmap", "histograms", "lines", "overview", "profiles", "projection"]
_MODULE_OF = {
    "overview": "bands",
    "histograms": "distributions",
    "density": "distributions",
    "profiles": "curves",
    "lines": "curves",
    "heatmap": "heat",
    "projection": "scatter",
}


def __getattr__(name: str) -> object:
    """Matplotlib is slow to import, so a figure's module waits until it is asked for."""
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
