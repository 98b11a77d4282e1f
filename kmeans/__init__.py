"""k-means clustering of gene expression data. Start reading at gene.py, cluster.py, k_means.py."""

import importlib
from typing import TYPE_CHECKING, Any

from kmeans.cluster import Cluster
from kmeans.engine.clustering import Clustering
from kmeans.engine.dataset import load_dataset
from kmeans.engine.fast_k_means import FastKMeans
from kmeans.engine.find import find_clusters, run_assignment
from kmeans.engine.partition import assign, centroids
from kmeans.formats.tables.conversion import as_table
from kmeans.formats.tables.reader import read_table
from kmeans.formats.tables.table import Table
from kmeans.formats.warning import InputWarning
from kmeans.gene import Gene
from kmeans.provided.errors import InputError

if TYPE_CHECKING:
    from kmeans.experiment.folder import analyze as analyze

KMeans = FastKMeans

__version__ = "4.0.0"
__all__ = [
    "Cluster",
    "Clustering",
    "FastKMeans",
    "Gene",
    "InputError",
    "InputWarning",
    "KMeans",
    "Table",
    "as_table",
    "assign",
    "centroids",
    "find_clusters",
    "load_dataset",
    "read_table",
    "run_assignment",
]


def __getattr__(name: str) -> Any:
    """`analyze` needs the analysis extra, so it is imported on first use."""
    if name != "analyze":
        raise AttributeError(f"module 'kmeans' has no attribute {name!r}")
    return importlib.import_module("kmeans.experiment.folder").analyze
