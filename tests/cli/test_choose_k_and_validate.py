from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.generated import blobs, write_course_file

VALUES = blobs(45, 6, 3)[0]


@pytest.fixture(autouse=True)
def _table(cli):
    write_course_file("t", np.vstack([VALUES, [[1, *[np.nan] * 5]]]))


def tsv(name):
    return pd.read_csv(name, sep="\t")


def test_choose_k(cli):
    out = cli("choose-k", "t", "euclidean", "--k", "1-4,30", "-o", "x", "--format", "svg").out
    assert "Recommended K = 3" in out
    assert "K above 22, half the genes" in out
    assert tsv("x_choose-k_euclidean.tsv").recommended.tolist() == ["no", "no", "yes", "no"]
    assert "Recommended K = 3" in Path("x_choose-k_euclidean.svg").read_text()


def test_a_rerun_repeats_exactly_and_leaves_no_figure_of_the_last(cli):
    line = ["choose-k", "t", "euclidean", "--k", "2-3", "-o", "out/"]
    assert cli(*line, "--format", "svg").out == cli(*line).out
    assert {path.suffix for path in Path("out").glob("t_choose-k_euclidean.*")} == {".tsv", ".png"}


def test_validate_keeps_the_listings_numbers(cli):
    listing = cli("t", 3, "euclid", "x", "--restarts", 5, "--seed", 0).out
    Path("x_euclidean_3.txt").write_text(listing.replace("Cluster 3", "Cluster 7"))
    out = cli("validate", "t", "x_euclidean_3.txt", "-o", "x").out
    genes = tsv("x_validate_silhouette.tsv")
    assert list(genes.columns) == ["gene", "common_name", "cluster", "silhouette"]
    assert (len(genes), set(genes.cluster.dropna())) == (46, {1, 2, 7})
    assert f"Mean silhouette {genes.silhouette.mean():.6f}" in out
    assert genes.gene[0] in out
    assert genes.groupby("cluster", sort=False).silhouette.mean().is_monotonic_decreasing
    assert genes.groupby("cluster").silhouette.is_monotonic_decreasing.all()
    assert len(tsv("x_validate_stability.tsv")) == 45
    assert tsv("x_validate_strength.tsv").method.value_counts().tolist() == [100, 100]


def test_validate_needs_a_metric_and_the_same_genes(cli, refused):
    listing = cli("t", 3, "euclidean", "x").out
    Path("mine.txt").write_text(listing)
    assert "--metric" in refused("validate", "t", "mine.txt")
    Path("mine.txt").write_text(listing.replace("G0000007", "other"))
    message = refused("validate", "t", "mine.txt", "--metric", "euclidean")
    assert "(other)" in message
    assert "(G0000007)" in message
