"""The student kit, its checks, comparison of results, and grading."""

from kmeans.analysis.lazy import lazy_exports

__getattr__, __dir__, __all__ = lazy_exports(__name__, __file__)
