from kmeans import KMeans


def test_a_repeated_row_is_one_gene_with_one_label():
    kmeans = KMeans.from_array([[0.0], [-0.0], [9], [1]], "aabc")
    kmeans.perform_clustering(2, "euclidean")
    assert [gene.name for gene in kmeans.genes] == ["a", "b", "c"]
    assert kmeans.labels.tolist() == [0, 0, 1, 0]


def test_a_repeated_name_gets_the_lowest_free_suffix():
    kmeans = KMeans.from_array([[1], [2], [2], [3], [4]], ["a", "a", "a", "a", "a#2"])
    assert [gene.name for gene in kmeans.genes] == ["a", "a#3", "a#4", "a#2"]
    assert "renamed: 2 (a#3, a#4)" in kmeans.data.notes[1]
