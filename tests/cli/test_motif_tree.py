from pathlib import Path

import pytest

from tests.cli.test_enrich import rows_of
from tests.motif_examples import jaspar

KINASES = """kinase,-1R,-1P,0pS,0pT
K1,0.9,0.1,0.6,0.4
$K2$,0.1,0.9,0.1,0.9
K3,0.8,0.2,0.6,0.4
K4,0.2,0.8,0.1,0.9
"""
RUN = "motif-tree", "kinases.csv", "-o", "t", "--format", "svg"


@pytest.fixture(autouse=True)
def _files(cli):
    Path("kinases.csv").write_text(KINASES)
    Path("n.csv").write_text("kinase,sites\nK1,37\nK3,3\n")


def families():
    groups = {}
    for row in rows_of("t_motif_families.tsv"):
        groups.setdefault(row["family"], []).append(row["motif"].split()[0])
    return sorted(map(sorted, groups.values()))


def test_labels_families_and_merges(cli):
    result = cli(*RUN, "--counts", "n.csv")
    figure = Path("t_motif_tree.svg").read_text()
    for label in ("K1 (n=37): R[s/t]*", "$K2$: Pt*"):
        assert label in result.out
        assert label in figure
    assert families() == [["$K2$", "K4"], ["K1", "K3"]]
    last = rows_of("t_motif_merges.tsv")[-1]
    assert ({last["left"], last["right"]}, last["motifs"]) == ({"merge 1", "merge 2"}, "4")


def test_options(cli):
    cli(*RUN, "--counts", "n.csv", "--last", 1, "--label-threshold", 0.5, "--color-threshold", 0)
    assert "and 1 more (n=40): Rs*" in Path("t_motif_tree.svg").read_text()
    assert len(families()) == 4


def test_dna_motifs_are_aligned_on_both_strands(cli):
    words = {"a": "GATAAGC", "b": "CACGTGAC", "c": "TGCTTATCT", "d": "TCACGTG"}
    Path("dna").write_text(jaspar(words))
    assert cli("motif-tree", "dna", "-o", "t").status == 0
    assert families() == [["a", "c"], ["b", "d"]]


def test_published_yeast_families(cli, reference):
    cli("motif-tree", reference / "biology/macisaac_yeast.v1.meme", "-o", "t", "--last", 5)
    for known in ({"MSN2", "MSN4"}, {"CBF1", "PHO4", "TYE7"}, {"RAP1", "FHL1"}):
        assert any(known <= set(family) and len(family) < 10 for family in families())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["motif-tree", "one", "-o", "t"], "has 1 motif"),
        ([*RUN, "--label-threshold", 30], "a probability"),
        ([*RUN, "--rows-per-inch", 0], "from 1 to 50"),
        ([*RUN, "--counts", "strangers"], "(x, y) names none of the motifs (K1"),
    ],
)
def test_refusals(refused, arguments, message):
    Path("one").write_text(jaspar({"a": "ACGT"}))
    Path("strangers").write_text("x\t1\ny\t2\n")
    assert message in refused(*arguments)
