"""Figures and the animation. They draw what `analysis` has worked out.

Each kind of `plot` is a function here that returns a Matplotlib figure:

>>> from kmeans import figures, find_clusters
>>> result = find_clusters([[0, 0, 1], [0, 1, 1], [5, 5, 2], [5, 6, 2]], 2)
>>> len(figures.profiles(result).axes)
2
"""

from kmeans.analysis.lazy import lazy_exports

__getattr__, __dir__, __all__ = lazy_exports(__name__, __file__)
