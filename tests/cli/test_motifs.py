from pathlib import Path

import pytest
from PIL import Image

from kmeans.analysis.motifs.dna import reverse_complement
from kmeans.formats.motifs.fasta import read_sequences
from kmeans.formats.motifs.reader import read_motifs
from tests.cli.test_enrich import rows_of, write_listing
from tests.motif_examples import holds, jaspar, planted, random_dna

WORD = "GGAGCAATAG"
SEQUENCES = planted(random_dna(30), WORD) + random_dna(120, seed=1)
RUN = "motifs", "run_euclidean_3.txt", "-o", "m", "--upstream", "up.fa"


@pytest.fixture(autouse=True)
def _files(cli):
    Path("up.fa").write_text("".join(f">g{n}\n{bases}\n" for n, bases in enumerate(SEQUENCES)))
    write_listing("run_euclidean_3.txt", [*range(30), 999], range(30, 60), [60])


def test_every_file(cli):
    Path("known").write_text(jaspar({"K1": "TTTTCC", "K2": reverse_complement(WORD)[1:]}))
    result = cli(*RUN, "--known", "known")
    assert [line.split()[1] for line in result.out.splitlines()[1:]] == [WORD, "no", "too"]
    assert "61 of 62 names have a sequence; not g999" in result.err
    rows = rows_of("m.tsv")
    assert list(rows[0])[:6] == ["cluster", "rank", "consensus", "sequences", "p", "significant"]
    assert [row["significant"] for row in rows] == ["yes"] + ["no"] * 5
    assert rows[0]["known"].startswith("K2")
    assert [motif.alias for motif in read_motifs("m.meme").motifs] == [r["consensus"] for r in rows]
    for site in rows_of("m_sites.tsv"):
        sequence = SEQUENCES[int(site["gene"][1:])]
        bases = sequence[int(site["start"]) - 1 : int(site["end"])]
        assert site["site"] == (bases if site["strand"] == "forward" else reverse_complement(bases))
        assert sequence[int(site["upstream"]) :].startswith(bases)
    assert [record.bases for record in read_sequences("m_upstream_1.fasta")] == SEQUENCES[:30]
    assert rows_of("m_no_sequence.tsv") == [{"cluster": "1", "gene": "g999"}]
    with Image.open("m_logos_1.png") as image:
        assert (230, 159, 0, 255) in {colour for _, colour in image.getcolors(1 << 20)}  # a G


def test_best_keeps_the_tightest_cluster_and_clears_the_others_files(cli):
    values = {n: (100 + n % 2 if n < 30 or n == 999 else n - 60) for n in [*range(61), 999]}
    Path("data.txt").write_text("".join(f"g{n}\t{v}\t{v}\n" for n, v in values.items()))
    cli(*RUN, "--motifs", 1)
    assert cli(*RUN, "--best", 1, "--data", "data.txt", "--format", "svg").status == 0
    assert {row["cluster"] for row in rows_of("m.tsv")} == {"1"}
    assert sorted(map(str, Path().glob("m_*_?.*"))) == ["m_logos_1.svg", "m_upstream_1.fasta"]


def test_the_users_own_files_are_kept(cli):
    Path("m_upstream_500.fasta").write_text(">mine\nACGT\n" * 9)
    for _ in range(2):
        assert cli(*RUN, "--motifs", 1, "--format", "svg").status == 0
    assert Path("m_upstream_500.fasta").exists()
    Path("m.meme").write_text("MEME version 4\nMOTIF mine\n")
    assert "kept as kept_m.meme" in cli(*RUN, "--motifs", 1).err


def test_clusters_keep_their_numbers_and_names(cli):
    Path("named.txt").write_text("Cluster 7 (planted)\n" + "".join(f"g{n}\n" for n in range(30)))
    cli("motifs", "named.txt", "-o", "out/", *RUN[4:], "--motifs", 1, "--format", "svg")
    assert rows_of("out/named.tsv")[0]["cluster"] == "7"
    assert "Cluster 7 (planted)" in Path("out/named_logos_7.svg").read_text()


def test_a_motif_that_the_background_shares_is_no_finding(cli):
    others = planted(random_dna(100, seed=7), WORD)
    Path("bg.fa").write_text("".join(f">b{n}\n{bases}\n" for n, bases in enumerate(others)))
    out = cli(*RUN, "--background", "bg.fa", "--motifs", 1).out
    assert out.count("no significant motif") == 2


def test_a_seed_repeats_a_run(cli):
    tables = []
    for seed in (1, 1, 2):
        cli(*RUN, "--seed", seed, "--motifs", 2, "--format", "svg")
        tables.append(Path("m.tsv").read_text())
    assert tables[0] == tables[1] != tables[2]


def test_the_known_elements_of_the_course_clusters(cli, reference):
    result = cli("motifs", reference / "course/expected/yeast_euclidean_7.txt", "-o", "y")
    assert "R64-2-1" in result.err
    found = [row for row in rows_of("y.tsv") if row["significant"] == "yes"]
    for cluster, word in [("1", "AGGGG"), ("4", "GATGAG"), ("4", "AAAATTT"), ("5", "GGTGGCAA")]:
        assert any(row["cluster"] == cluster and holds(row["consensus"], word) for row in found)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (RUN[:4], "give your organism's --upstream"),
        ([*RUN, "--best", 2], "add --data"),
        ([*RUN, "--motifs", 21], "from 1 to 20"),
        ([*RUN, "--known", "kinases.csv"], "give DNA motifs"),
        ([*RUN[:5], "other.fa"], "(g0, g1, g2, ...) has a sequence (x)"),
    ],
)
def test_refusals(refused, arguments, message):
    Path("other.fa").write_text(">x\nACGT\n")
    Path("kinases.csv").write_text("id,-1P,0pS\nk,1,1\n")
    assert message in refused(*arguments)
    assert not list(Path().glob("m*"))
