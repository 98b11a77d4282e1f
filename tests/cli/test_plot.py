from pathlib import Path

import pytest
from PIL import Image

from kmeans import figures
from tests.generated import blobs, write_course_file


@pytest.fixture
def listing(cli):
    write_course_file("t.pcl", blobs(30, 4, 3)[0])
    assert cli("t.pcl", 3, "spearman", "t").status == 0
    return "t_spearman_3.txt"


@pytest.mark.parametrize("kind", figures.__all__)
def test_every_kind_draws_a_picture(cli, listing, kind):
    result = cli("plot", kind, "t.pcl", listing, "-o", "out/figure.png")
    assert (result.status, result.out) == (0, "")
    with Image.open("out/figure.png") as picture:
        assert len(picture.getcolors(1 << 24)) > 50


@pytest.mark.parametrize("kind", sorted(set(figures.__all__) - {"overview"}))
def test_a_table_can_be_drawn_before_it_is_clustered(cli, listing, kind):
    assert cli("plot", kind, "t.pcl", "-o", "figure.svg").status == 0
    assert "Cluster" not in Path("figure.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(("suffix", "start"), [("svg", b"<?xml"), ("PDF", b"%PDF")])
def test_vector_files_repeat_exactly(cli, listing, suffix, start):
    for name in "ab":
        cli("plot", "overview", "t.pcl", listing, "-o", f"{name}.{suffix}")
    assert Path(f"a.{suffix}").read_bytes().startswith(start)
    assert Path(f"a.{suffix}").read_bytes() == Path(f"b.{suffix}").read_bytes()


def test_chosen_clusters_keep_their_numbers_and_the_listing_names_the_metric(cli, listing):
    cli("plot", "projection", "t.pcl", listing, "--clusters", "2-3", "-o", "figure.svg")
    svg = Path("figure.svg").read_text(encoding="utf-8")
    assert [f"Cluster {number} " in svg for number in (1, 2, 3)] == [False, True, True]
    assert "Principal components of the ranks" in svg


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("overview t.pcl -o a.png", "give a listing"),
        ("lines t.pcl --clusters 1 -o a.png", "give a listing"),
        ("lines t.pcl -o a.jpg", "end its name with .png, .svg, .pdf"),
        ("lines t.pcl t_spearman_3.txt --clusters 4 -o a.png", "no cluster 4; choose from 1 to 3"),
        ("lines t.pcl t_spearman_3.txt --clusters 3-1 -o a.png", "such as 1,3,5-7"),
        ("lines t.pcl --method lda -o a.png", "--method is for projection"),
        ("density t.pcl --conditions 1,nine -o a.png", "no condition 'nine'"),
        ("pie t.pcl -o a.png", "invalid choice"),
    ],
)
def test_mistakes_are_refused(refused, listing, arguments, message):
    assert message in refused("plot", *arguments.split())
    assert not list(Path().glob("a.*"))
