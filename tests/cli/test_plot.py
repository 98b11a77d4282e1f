from pathlib import Path

import pytest
from PIL import Image

from kmeans.cli.plot import KINDS
from tests.generated import blobs, write_course_file


@pytest.fixture
def listing(cli):
    write_course_file("t.pcl", blobs(30, 4, 3)[0])
    assert cli("t.pcl", 3, "spearman", "t").status == 0
    return "t_spearman_3.txt"


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_draws_a_picture(cli, listing, kind):
    result = cli("plot", kind, "t.pcl", listing, "-o", "out/figure.png")
    assert (result.status, result.out) == (0, "")
    with Image.open("out/figure.png") as picture:
        assert len(picture.getcolors(1 << 24)) > 50


@pytest.mark.parametrize("kind", sorted(set(KINDS) - {"overview"}))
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


def test_a_figure_for_a_paper(cli, listing):
    Path("sheet.csv").write_text("sample,time\n1,Day10\n2,Day2\n3,Day10\n4,Day2\n")
    genes = [line.split()[0] for line in Path("t.pcl").read_text().splitlines()]
    Path("sets.gmt").write_text("EVERY_THIRD\t\t" + "\t".join(genes[::3]) + "\n")
    options = ["--samples", "sheet.csv", "--size", "18x12cm", "--mark", genes[0]]
    options += ["--names", "1=Ribosome, large,3=Stress", "--clusters", "3,1", "--gmt", "sets.gmt"]
    result = cli("plot", "overview", "t.pcl", listing, *options, "-o", "figure.svg")
    assert result.status == 0, result.err
    svg = Path("figure.svg").read_text(encoding="utf-8")
    assert f'width="{18 / 2.54 * 72:.3f}' in svg
    assert svg.index("3. Stress") < svg.index("1. Ribosome,")
    assert all(f">{text}<" in svg for text in ["Day2", "time", genes[0], "Enriched terms"])


def test_a_folder_gets_a_name_that_replaces_only_a_figure(cli, listing):
    assert [cli("plot", "lines", "t.pcl", "-o", "out/").status for _ in range(2)] == [0, 0]
    Image.new("RGB", (9, 9)).save("out/t_lines.png")
    assert cli("plot", "lines", "t.pcl", "-o", "out/").status == 0
    with Image.open("out/kept_t_lines.png") as photo:
        assert photo.size == (9, 9)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("overview t.pcl -o a.png", "give a listing"),
        ("lines t.pcl --clusters 1 -o a.png", "give a listing"),
        ("lines t.pcl -o a.jpg", "end its name with .png, .svg, .pdf"),
        ("lines t.pcl t_spearman_3.txt --clusters 4 -o a.png", "no cluster 4; choose from 1, 2, 3"),
        ("lines t.pcl t_spearman_3.txt --clusters 3-1 -o a.png", "as in 1,3,5-7"),
        ("lines t.pcl --method lda -o a.png", "--method is for projection"),
        ("density t.pcl --conditions 1,nine -o a.png", "no condition 'nine'"),
        ("lines t.pcl --size 7by5 -o a.png", "not a size such as"),
        ("lines t.pcl --names Early -o a.png", "1=Ribosome"),
        ("lines t.pcl t_spearman_3.txt --names 9=Early -o a.png", "no cluster 9"),
        ("density t.pcl --mark g1 -o a.png", "--mark is for overview"),
        ("lines t.pcl --size 40x40 --dpi 600 -o a.png", "lower --dpi or --size"),
        ("pie t.pcl -o a.png", "invalid choice"),
    ],
)
def test_mistakes_are_refused(refused, listing, arguments, message):
    assert message in refused("plot", *arguments.split())
    assert not list(Path().glob("a.*"))


def test_a_listings_cluster_0_can_be_chosen(cli, listing):
    Path(listing).write_text(Path(listing).read_text().replace("Cluster 1", "Cluster 0"))
    assert cli("plot", "profiles", "t.pcl", listing, "--clusters", 0, "-o", "a.svg").status == 0
    assert "Cluster 0" in Path("a.svg").read_text(encoding="utf-8")
