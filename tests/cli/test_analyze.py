import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from kmeans import Clustering, analyze, read_table
from kmeans.formats.record import RECORD_NAME
from tests.simulated_counts import simulate, write_files

SIMULATION = simulate(genes=1200, per_module=20)
DESIGN = ["counts.csv", "--samples", "sheet.csv", "--group", "day", "-o", "out"]
AWKWARD = ["SEPT2", "=1+1", "1e5", "<b>x</b>"]


def tsv(name):
    return pd.read_csv(f"out/{name}.tsv", sep="\t", keep_default_na=False)


def files():
    return {path.name: path.read_bytes() for path in Path("out").iterdir()}


def test_every_file_tells_the_same_story_and_names_stay_text(cli):
    names = np.array(SIMULATION.table.names, object)
    names[np.flatnonzero(SIMULATION.modules >= 0)[-4:]] = AWKWARD
    write_files(replace(SIMULATION.table, names=list(names)), Path())
    Path("sets.gmt").write_text(
        "\t".join(["early", "", *names[SIMULATION.modules == 1]])
        + "\n"
        + "\t".join(["rest", "", *names[:400]])
    )
    options = ["--gmt", "sets.gmt", "--mark", "SEPT2,nothing", "--names", "1=First"]
    done = cli("analyze", *DESIGN, "--batch", "donor", *options)
    assert done.status == 0, done.err
    assert "Not marked, as not among the clustered: nothing." in done.err

    genes = tsv("genes")
    assert list(genes)[:4] == ["gene", "symbol", "cluster", "silhouette"]
    result = Clustering.from_listing("out/clusters_pearson_5.txt", "out/prepared.pcl")
    book = openpyxl.load_workbook("out/supplement.xlsx")
    assert book.sheetnames == ["About", "Clusters", "Genes", "Terms", "Samples"]
    rows = list(book["Genes"].iter_rows(min_row=2))
    assert {row[0].data_type for row in rows} == {"s"}
    numbers = {row[0].value: row[2].value for row in rows}
    assert numbers == dict(zip(result.data.names, result.gene_labels + 1))
    assert numbers == dict(zip(genes.gene.str.lstrip("'"), genes.cluster))
    assert set(AWKWARD) <= set(numbers)
    assert tsv("clusters").genes.tolist() == result.sizes
    assert result.names[0] == tsv("clusters").name[0] == "First"
    early = tsv("terms").query("term == 'early'")
    assert set(early.cluster) == {numbers[names[SIMULATION.modules == 1][-1]]}
    assert (tsv("all_genes").fdr <= 0.05).sum() == len(genes)
    np.testing.assert_allclose(tsv("sample_summary").size_factor, SIMULATION.depths, rtol=0.1)

    methods = Path("out/methods.txt").read_text(encoding="utf-8")
    assert f"{len(genes)} genes were then divided into 5 clusters" in methods
    paragraph, listed = methods.split("\n")[2], methods.partition("\nReferences\n")[2]
    cited = set(re.findall(r"(?:\(|; )(\w+)[\w .]* (\d{4})(?=[;)])", paragraph))
    assert cited == set(re.findall(r"(?m)^(\w+) .*?\((\d{4})\)", listed))
    page = Path("out/report.html").read_text(encoding="utf-8")
    assert "moderated F test" in page
    assert "<b>x</b>" not in page


def test_a_rerun_leaves_nothing_stale_and_spares_the_users_files(cli):
    write_files(SIMULATION.table, Path())
    assert cli("analyze", *DESIGN, "--k", 2).status == 0
    first = files()
    assert cli("analyze", *DESIGN, "--k", 2).status == 0
    assert files() == first

    Path("out/notes.txt").write_text("mine")
    write_files(simulate(genes=1200, per_module=0).table, Path())
    assert "no clusters were made" in " ".join(cli("analyze", *DESIGN).out.split())
    left = {"all_genes.tsv", "sample_summary.tsv", "methods.txt", "supplement.xlsx", "notes.txt"}
    assert set(files()) == {*left, "report.html", RECORD_NAME}

    Path("out/genes.tsv").write_text("gene\tmy notes\n")
    Path("out/clusters_notes_2026.txt").write_text("Cluster 1\n")
    write_files(SIMULATION.table, Path())
    assert "kept as kept_genes.tsv" in cli("analyze", *DESIGN, "--k", 2).err
    assert files()["kept_genes.tsv"] == b"gene\tmy notes\n"
    assert "clusters_notes_2026.txt" in files()


def test_clustering_samples_from_python(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = analyze(SIMULATION.table, "out", group="day", cluster="samples", k=5, top=150)
    samples = tsv("sample_summary")
    assert samples.cluster.tolist() == np.repeat([1, 2, 3, 4, 5], 3).tolist()
    assert read_table("out/prepared.pcl").row_noun == "sample"
    assert tsv("genes").gene[0] == found.markers[0][0].gene
    assert "15 of 15 samples" in Path("out/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--batch day", "confounded"),
        ("--batch donr", "choose from day, donor"),
        ("--fdr 5", "from 0 to 1"),
        ("--k 5000", "K is 5000"),
        ("--genes sheet.csv", "same kind of name"),
        ("--min-expression 1e12", "--min-expression removes every gene"),
    ],
)
def test_refusals_leave_no_folder(refused, options, cause):
    write_files(SIMULATION.table, Path())
    assert cause in refused("analyze", *DESIGN, *options.split())
    assert not Path("out").exists()
