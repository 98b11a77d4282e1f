import pickle

import pytest
from PIL import Image

from kmeans import Cluster, Gene


def cluster_of(**genes):
    cluster = Cluster()
    for name, values in genes.items():
        cluster.add_gene(Gene(name, values))
    return cluster


def test_behaves_as_a_set():
    cluster = cluster_of(a=[1], b=[2])
    cluster.add_gene(Gene("a", [1]))
    assert len(cluster) == 2
    assert Gene("a", [7]) in cluster
    assert set(cluster) == cluster.genes
    assert cluster == cluster_of(b=[2], a=[1]) == pickle.loads(pickle.dumps(cluster))
    assert cluster != cluster_of(a=[1], c=[2])


def test_centroid_is_ranked_after_averaging():
    centroid = cluster_of(a=[10, 0], b=[0, 1], c=[0, 1]).centroid()
    assert (centroid.name, centroid.ranks.tolist()) == ("centroid", [1, 0])


def test_means_equal_as_decimals_tie():
    assert cluster_of(a=[0.1, 0.3, 1], b=[0.2, 0, 1]).centroid().ranks.tolist() == [0, 0, 2]


def test_a_huge_condition_does_not_tie_the_others():
    assert cluster_of(a=[1e100, 1, 2], b=[1e100, 1, 2]).centroid().ranks.tolist() == [2, 0, 1]


def test_empty_cluster_keeps_its_centroid_or_has_none():
    assert Cluster(Gene("a", [4])).centroid().values.tolist() == [4]
    with pytest.raises(ValueError, match="no centroid"):
        Cluster().centroid()


def test_names_print_by_code_point(capsys):
    cluster_of(b=[1], B=[1], a10=[1], a9=[1]).print_gene_names()
    assert capsys.readouterr().out == "B\na10\na9\nb\n"


def test_jpg_has_a_cell_for_each_value_and_none_when_empty(tmp_path):
    cluster_of(a=[2, -2, 0], b=[2, -2, 0]).create_jpg(tmp_path / "run", 3)
    with Image.open(tmp_path / "run_3.jpg") as image:
        assert image.size == (24, 8)
    Cluster().create_jpg(tmp_path / "run", 3)
    assert not list(tmp_path.iterdir())
