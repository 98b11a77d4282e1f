import json
import shutil

import numpy as np
import pytest

from kmeans.provided.heatmap import heatmap_jpeg

LISTING = "Cluster 1\na\nb\nc\nCluster 2\nd\ne\nCluster 3\nf\n"


@pytest.fixture
def against(cli, tmp_path):
    def run(actual, *options, encoding="utf-8"):
        (tmp_path / "expected.txt").write_text(LISTING)
        (tmp_path / "actual.txt").write_bytes(actual.encode(encoding))
        return cli("compare", "expected.txt", "actual.txt", *options)

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_line_ends_and_encodings_are_no_difference(against, encoding):
    result = against(LISTING.replace("\n", "\r\n\r\n"), "--strict", encoding=encoding)
    assert (result.status, result.out.splitlines()[0]) == (0, "identical")


@pytest.mark.parametrize(
    ("actual", "how"),
    [
        ("Cluster 0:\na\nb\nc\nCluster 1:\nd\ne\nCluster 2:\nf", "under other headings"),
        ("cluster #1\nf\ncluster #2\nd\ne\ncluster #3\na\nb\nc", "renumbered"),
        (LISTING.replace("a\nb", "b\na"), "reordered"),
    ],
)
def test_the_same_clusters_pass_unless_strict(against, actual, how):
    result = against(actual)
    assert (result.status, result.out.splitlines()[0]) == (0, f"same clusters, {how}")
    assert against(actual, "--strict").status == 1


def test_differences_are_listed(against):
    actual = "Cluster 1\nc\nd\ne\nCluster 2\na\nb\nCluster 3\nz\nz\n"
    result = against(actual, "--json")
    data = json.loads(result.out)
    assert (result.status, data["verdict"]) == (1, "different")
    assert data["moved"] == [{"gene": "c", "from": 1, "to": 1}]
    assert (data["missing"], data["extra"], data["repeated"]) == (["f"], ["z"], ["z"])
    assert data["overlap"] == [[1, 2, 0], [2, 0, 0], [0, 0, 0]]
    assert data["cocluster_index"] == pytest.approx(2 / 6)
    assert "most changed: cluster 1 of expected.txt (3 genes)" in against(actual).out


@pytest.mark.parametrize(
    "actual",
    [
        LISTING + "f\n",
        LISTING.replace("Cluster 3", "Not clustered"),
        LISTING.replace("Cluster 3\n", ""),
    ],
)
def test_a_repeated_unclustered_or_merged_gene_is_different(against, actual):
    assert against(actual).status == 1


def test_the_indices_of_the_course_yeast_clusterings(cli, reference):
    pair = [reference / f"course/expected/yeast_{m}_7.txt" for m in ("euclidean", "spearman")]
    assert "co-clustering index 0.527373, adjusted Rand index 0.606764" in cli("compare", *pair).out


def test_pictures_are_compared_by_pixels(cli, tmp_path):
    values = np.random.default_rng(0).normal(size=(40, 6))
    (tmp_path / "a.jpg").write_bytes(picture := heatmap_jpeg(values))
    (tmp_path / "b.jpg").write_bytes(picture[:2] + b"\xff\xfe\x00\x04hi" + picture[2:])  # a comment
    assert cli("compare", "a.jpg", "b.jpg", "--strict").status == 0
    values[21] *= -1
    (tmp_path / "b.jpg").write_bytes(heatmap_jpeg(values))
    data = json.loads(cli("compare", "a.jpg", "b.jpg", "--json").out)
    assert data["most_different_row"] == 22
    assert {22} <= set(data["rows"]) <= set(range(18, 27))
    (tmp_path / "b.jpg").write_bytes(heatmap_jpeg(values[:30]))
    assert "30 rows x 6 columns instead of 40 rows" in cli("compare", "a.jpg", "b.jpg").out


def test_folders_match_pictures_to_renumbered_clusters(cli, tmp_path):
    cli("human_cancer.pcl", 2, "euclidean", "a/h")
    (tmp_path / "a" / "readme.txt").write_text("no listing")
    a, b = tmp_path / "a", shutil.copytree(tmp_path / "a", tmp_path / "b")
    assert cli("compare", "a", "b", "--strict").out.startswith("identical (files: 3 identical)")

    first, second = (
        (a / "h_euclidean_2.txt").read_text().removeprefix("Cluster 1").split("Cluster 2")
    )
    for file in b.glob("h_*"):
        file.unlink()
    (b / "h_euclid_2.txt").write_text(f"Cluster 0:{second}Cluster 1:{first}")
    for old, new in ((1, 1), (2, 0)):
        shutil.copy(a / f"h_euclidean_2_{old}.jpg", b / f"h_euclid_2_{new}.JPG")
    assert [cli("compare", "a", "b", *strict).status for strict in ([], ["--strict"])] == [0, 1]
    assert cli("compare", "b", "a").status == 0
    (b / "h_euclid_2_1.JPG").unlink()
    assert "h_euclidean_2_1.jpg: missing" in cli("compare", "a", "b").out
    (b / "h_euclid_2_0.JPG").write_text("not a picture")
    assert cli("compare", "a", "b").status == 2


def test_unreadable_input(refused, tmp_path):
    (tmp_path / "a.txt").write_text(LISTING)
    (tmp_path / "b.txt").write_text("Traceback (most recent call last)")
    (tmp_path / "cut.jpg").write_bytes(heatmap_jpeg(np.eye(40))[:900])
    (tmp_path / "empty").mkdir()
    assert "b.txt, line 1" in refused("compare", "a.txt", "b.txt")
    assert "no such file" in refused("compare", "a.txt", "c.txt")
    assert "not a whole JPG" in refused("compare", "cut.jpg", "cut.jpg")
    assert "binary" in refused("compare", "a.txt", "cut.jpg")
    assert "two of one kind" in refused("compare", "empty", "a.txt")
    assert "no listings" in refused("compare", "empty", "empty")
