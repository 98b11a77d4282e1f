import csv
from pathlib import Path

import pytest

from tests.motif_examples import OBO, gaf, gaf_line

OWN = "--ontology", "o.obo", "--annotations", "a.gaf"
GALACTOSE = "GAL1\nGAL7\nGAL10\nGAL80\nGAL3\n"


def write_listing(path, *clusters):
    lines = [
        [f"Cluster {n}", *(f"g{gene}" for gene in genes)] for n, genes in enumerate(clusters, 1)
    ]
    Path(path).write_text("".join("\n".join(each) + "\n" for each in lines))


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text().splitlines(), delimiter="\t"))


@pytest.fixture(autouse=True)
def _files(cli):
    Path("o.obo").write_text(OBO)
    Path("a.gaf").write_text(gaf(100))
    Path("gal.txt").write_text(GALACTOSE)
    write_listing("one.txt", range(4), range(4, 20), range(20, 40))


def test_screen_and_table(cli):
    result = cli("enrich", "one.txt", *OWN, "-o", "out/terms.tsv")
    assert "40 of 40 names matched" in result.err
    assert "population: 40 annotated genes" in result.err
    assert result.out.splitlines()[2].split()[:5] == ["T:step", "a", "step", "4/4", "4/40"]
    assert "T:make" not in result.out
    assert result.out.count("no significant term") == 2
    rows = rows_of("out/terms.tsv")
    assert (
        " ".join(rows[0])
        == "cluster term name hits size annotated population p bonferroni fdr genes"
    )
    assert float(rows[0]["p"]) == pytest.approx(1 / 91390)
    assert rows[0]["genes"] == "g0,g1,g2,g3"
    assert {"making {things}", "'=other"} <= {row["name"] for row in rows}


def test_backgrounds(cli):
    Path("some.txt").write_text("\n".join(f"g{n}" for n in range(1, 61)))
    assert "population: 100 " in cli("enrich", "one.txt", *OWN, "--background", "genome").err
    said = cli("enrich", "one.txt", *OWN, "--background", "some.txt").err
    assert "population: 60 " in said
    assert "1 gene left out, as not in the background: g0" in said


def test_gene_sets_and_aspects(cli):
    Path("s.gmt").write_text("few\t\tg0\tg1\tg2\nall\tna\t" + "\t".join(f"g{n}" for n in range(40)))
    assert "3/4" in cli("enrich", "one.txt", "--gmt", "s.gmt").out
    Path("a.gaf").write_text(gaf() + gaf_line("g0", "T:place", aspect="C"))
    assert "T:place" in cli("enrich", "one.txt", *OWN, "--aspect", "CC", "-o", "-").out


def test_two_listings_compare_the_cluster_that_changed_most(cli):
    write_listing("two.txt", range(20, 40), range(6, 20), [0, 1, 4, 5], [2, 3])
    out = cli("enrich", "one.txt", "two.txt", *OWN, "-o", "t.tsv").out
    assert "A1 = cluster 1 of one.txt" in out
    assert "2 in both, 2 only in A1, 0 only in B4" in out
    assert out.splitlines()[-1].split()[3::2] == ["4/4", "2/2"]
    assert {row["cluster"] for row in rows_of("t.tsv")} == {"A1", "B4"}
    assert "No cluster changed" in cli("enrich", "one.txt", "one.txt", *OWN).out


def test_a_plain_yeast_list_is_tested_against_the_genome(cli):
    result = cli("enrich", "gal.txt")
    assert "galactose" in result.out.splitlines()[2]
    assert "2022-05-16" in result.err
    assert "the whole genome" in result.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["one.txt"], "for yeast only; give your organism's --ontology"),
        (["gal.txt", *OWN], "(GAL1, GAL7, GAL10, ...) is an annotated gene (g0, g1"),
        (["gal.txt", "--aspect", "function"], "only biological process"),
        (["gal.txt", "--ontology", "o.obo"], "go together"),
        (["gal.txt", *OWN, "--gmt", "s"], "takes the place"),
        (["one.txt", *OWN, "--background", "gal.txt"], "none of the background names"),
        (["one.txt", *OWN, "-o", "a.gaf"], "would replace the input"),
    ],
)
def test_refusals(refused, arguments, message):
    assert message in refused("enrich", *arguments)
    assert Path("a.gaf").read_text() == gaf(100)
