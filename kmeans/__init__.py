"""k-means clustering of gene expression data. Start reading at gene.py, cluster.py, k_means.py."""

from kmeans.cluster import Cluster
from kmeans.errors import InputError
from kmeans.gene import Gene
from kmeans.k_means import KMeans
from kmeans.numeric.partition import assign, centroids

__version__ = "1.0.0"
__all__ = ["Cluster", "Gene", "InputError", "KMeans", "assign", "centroids"]
