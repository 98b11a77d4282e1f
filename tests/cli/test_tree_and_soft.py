import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from kmeans.provided.listing import parse_listing
from tests.generated import blobs, write_course_file

VALUES, TRUTH = blobs(45, 6, 3)


@pytest.fixture(autouse=True)
def _table(cli):
    write_course_file("t", np.vstack([VALUES, [[1, *[np.nan] * 5], [2] * 6]]))


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.name != "t"}


@pytest.mark.parametrize("command", ["tree", "soft"])
def test_groups_are_found_and_flat_genes_left_out(cli, command):
    out = cli(command, "t", 3, "pearson", "x").out
    assert out == Path(f"x_{command}_pearson_3.txt").read_text()
    listing = parse_listing(out, "")
    assert sorted(map(len, listing.clusters)) == sorted(np.bincount(TRUTH))
    assert listing.unclustered == ["G0000045", "G0000046"]


def test_a_chain_of_2000_genes(cli):
    write_course_file("chain", np.arange(2000.0)[:, None] ** 2)
    assert cli("tree", "chain", 2, "euclidean", "x", "--linkage", "single").status == 0
    assert Image.open("x_tree_euclidean_2_dendrogram.png").height < 2000


def test_the_memberships(cli):
    listing = parse_listing(cli("soft", "t", 3, "spearman", "x").out, "")
    table = pd.read_csv("x_soft_spearman_3_memberships.tsv", sep="\t", index_col="gene")
    assert list(table)[:3] == ["common_name", "cluster", "membership_1"]
    shares = table.filter(like="membership")
    assert shares.sum(axis=1).tolist() == pytest.approx([1] * 46 + [0])
    assert set(shares.loc[listing.clusters[1]].idxmax(axis=1)) == {"membership_2"}


def test_soft_needs_only_the_core_install_and_tree_says_what_it_needs(cli, refused, monkeypatch):
    for name in ["scipy", "threadpoolctl", "matplotlib", "psutil"]:
        monkeypatch.setitem(sys.modules, name, None)
    monkeypatch.setitem(sys.modules, "matplotlib.axes", None)
    monkeypatch.delitem(sys.modules, "kmeans.figures.dendrogram", raising=False)
    assert cli("soft", "t", 3, "pearson", "x").status == 0
    assert "needs matplotlib, from the analysis extra" in refused("tree", "t", 3, "pearson", "x")


def test_commands_repeat_exactly_and_never_share_a_file(cli):
    seen = {}
    for line in ["t 3 euclidean x --table --treeview", "tree t 3 euclid x", "soft t 3 euclid x"]:
        runs = [(cli(*line.split()).out, files()) for _ in range(2)]
        assert runs[0] == runs[1]
        assert runs[0][1].items() > seen.items()
        seen = {name: content for name, content in runs[0][1].items() if name[0] != "."}


def test_a_figure_in_another_format_does_not_stay(cli):
    cli("tree", "t", 3, "euclidean", "x", "--format", "pdf")
    assert "removed 1 file" in cli("tree", "t", 3, "euclidean", "x", "--linkage", "single").err
    assert [name for name in files() if "dendro" in name] == ["x_tree_euclidean_3_dendrogram.png"]
