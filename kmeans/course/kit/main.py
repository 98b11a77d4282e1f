"""The program: cluster a table, then print, save and draw the clusters.

The command `python -m kmeans human_cancer.pcl 5 euclidean human` calls `main`.
"""

from kmeans.course.kit.support import save_listing
from kmeans.k_means import KMeans


def main(
    path: str, k: int, metric: str, name: str, init: str = "first", seed: int | None = None
) -> None:
    """Print the listing, and write files that start with `prefix`, such as human_euclidean_5."""
    prefix = f"{name}_{metric}_{k}"
    clusters = KMeans(path).perform_clustering(k, metric, init, seed)
    for number, cluster in enumerate(clusters, 1):
        print(f"Cluster {number}")
        cluster.print_gene_names()
        cluster.create_jpg(prefix, number)
    save_listing(prefix, clusters)
