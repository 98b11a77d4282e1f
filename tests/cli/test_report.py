"""The report as a file. tests/figures/test_page.py uses it in a browser."""

import html
import re
import shlex
from pathlib import Path

import numpy as np
import pytest

from tests.conftest import ROOT
from tests.generated import overlapping, write_course_file
from tests.planted import four_groups_and_a_poor_start


@pytest.fixture
def table(cli):
    return write_course_file("my table.pcl", overlapping(80, 5))


def read(path):
    return Path(path).read_text(encoding="utf-8")


def sizes(page):
    return [int(size) for size in re.findall(r'aria-label="Cluster \d+, (\d+) genes?"', page)]


def test_it_writes_one_file_with_the_main_commands_clusters(cli, table):
    result = cli("report", table, 4, "Euclid", "out/t")
    assert (result.status, result.out) == (0, "")
    assert [path.name for path in Path("out").glob("[!.]*")] == ["t_euclidean_4.html"]
    said = re.search("cluster sizes: (.*)", cli(table, 4, "euclidean", "t").err)[1]
    assert sizes(read("out/t_euclidean_4.html")) == list(map(int, said.split()))


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--restarts 3 --tolerance 0",
        "--init random --centroid medoid --no-header --missing drop",
    ],
)
def test_the_command_on_the_page_writes_the_same_page(cli, table, options):
    cli("report", table, 3, "pearson", "t", *options.split())
    page = read("t_pearson_3.html")
    Path("t_pearson_3.html").unlink()
    command = html.unescape(re.search('<code id="command">(.*?)</code>', page)[1])
    assert cli(*shlex.split(command)[3:]).status == 0
    assert read("t_pearson_3.html") == page


def test_the_yeast_sample_is_explained_without_paths_or_addresses(cli, tmp_path):
    assert cli("report", "yeast_stress.pcl", 7, "euclidean", "y").status == 0
    page = read("y_euclidean_7.html")
    assert len(page.encode()) < 3e6
    for expected in ("ribosome biogenesis", "Sequence logo of", "Gene Ontology", "our sample"):
        assert expected in page
    for private in (str(ROOT), str(tmp_path), "http:", "https:"):
        assert private not in page


def test_the_courses_yeast_file_has_its_known_figures(cli, reference):
    cli("report", reference / "course" / "yeast_stress.pcl", 7, "euclidean", "y")
    page = read("y_euclidean_7.html")
    assert sizes(page) == [92, 162, 20, 430, 122, 350, 86]
    for expected in ("mean silhouette is 0.19", "2 separate clusters", "objective is 6% lower"):
        assert expected in page
    assert page.count(str(reference)) == 1  # in the command, as it was typed


def test_a_listing_has_rounds_if_the_options_lead_to_it(cli, table):
    start = ["--init", "random", "--seed", 5]
    cli(table, 4, "euclidean", "t", *start)
    listing = ["--listing", "t_euclidean_4.txt"]
    assert "no rounds to watch" in cli("report", table, 4, "euclidean", "a", *listing).err
    assert (
        "no rounds to watch" not in cli("report", table, 4, "euclidean", "b", *listing, *start).err
    )
    without, with_rounds = read("a_euclidean_4.html"), read("b_euclidean_4.html")
    assert sizes(without) == sizes(with_rounds)
    assert ('id="moved"' in without, 'id="moved"' in with_rounds) == (False, True)


@pytest.mark.parametrize("given", [(5, "euclidean"), (4, "spearman")])
def test_a_listing_is_never_passed_off_as_another(cli, refused, table, given):
    cli(table, 4, "euclidean", "t")
    message = refused("report", table, *given, "t", "--listing", "t_euclidean_4.txt")
    assert message.endswith("give K and METRIC as 4 euclidean")


def test_raw_counts_are_not_praised_for_their_silhouette(cli):
    write_course_file("counts.pcl", np.exp(3 * np.random.default_rng(0).normal(size=(300, 4))))
    cli("report", "counts.pcl", 3, "euclidean", "c")
    page = read("c_euclidean_3.html")
    assert "prepare" in page
    assert "The mean says little, as one cluster holds" in page


def test_the_command_for_a_better_run_gets_it(cli):
    write_course_file("t", four_groups_and_a_poor_start())
    cli("t", 4, "euclidean", "x")
    said = cli("report", "t", 4, "euclidean", "x", "--listing=x_euclidean_4.txt", "--no-header").err
    objective, command = re.search(r"objective of ([\d.]+).*(python -m .*)", said).groups()
    assert html.escape(command) in read("x_euclidean_4.html")
    again = cli(*shlex.split(command)[3:]).err
    assert f"objective: {objective}" in again
    assert "much better" not in again


def test_a_sample_sheet_and_gene_sets_reach_the_page(cli):
    rows = [f"g{n}\t{n % 2 * 9}\t{n % 2 * 9 + n / 99}\t1\t{n / 50}\n" for n in range(60)]
    Path("t.tsv").write_text("".join(["gene\ta1\ta2\tb1\tb2\n", *rows]))
    Path("sheet.csv").write_text("sample,diet\nb1,lean\nb2,lean\na1,rich\na2,rich\n")
    sets = (
        f"{name}\t\t" + "\t".join(f"g{n}" for n in range(first, 60, 2))
        for first, name in enumerate(["EVEN_SET", "ODD_SET"])
    )
    Path("sets.gmt").write_text("\n".join(sets))
    cli("report", "t.tsv", 2, "euclidean", "t", "--samples", "sheet.csv", "--gmt", "sets.gmt")
    page = read("t_euclidean_2.html")
    assert "ODD_SET" in page
    assert "lean" in page
