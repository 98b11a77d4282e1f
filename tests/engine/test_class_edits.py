"""An edit to the three classes is used, or else the user is told that it was not."""

import os
import shutil
import subprocess
import sys

import pytest

from kmeans.engine.class_edits import CHECKSUMS, checksum_of
from kmeans.formats.samples import data_path
from kmeans.k_means import KMeans
from kmeans.provided.listing import Listing, format_listing
from tests.conftest import ROOT

TABLE = data_path("human_cancer.pcl")
EUCLIDEAN = "return math.dist(self._value_tuple, other._value_tuple)"
MANHATTAN = "return float(abs(self.values - other.values).sum())"
IN_PYTHON = f"""
from kmeans import KMeans
for number, cluster in enumerate(KMeans({TABLE!r}).perform_clustering(16, "euclidean"), 1):
    print("Cluster", number)
    cluster.print_gene_names()
"""


def test_the_checksums_are_those_of_the_files():
    assert {file: checksum_of(file) for file in CHECKSUMS} == CHECKSUMS


def copy_with(folder, file, old, new):
    """Gives a function that runs Python beside a copy of the package that has this edit."""
    path = shutil.copytree(ROOT / "kmeans", folder / "kmeans") / file
    assert old in path.read_text()
    path.write_bytes(path.read_text().replace(old, new).encode())
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    options = {"cwd": folder, "env": environment, "capture_output": True, "text": True}
    return lambda *words: subprocess.run([sys.executable, *map(str, words)], check=True, **options)


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    return copy_with(tmp_path_factory.mktemp("edited"), "gene.py", EUCLIDEAN, MANHATTAN)


def listing(k, metric):
    clusters = KMeans(TABLE).perform_clustering(k, metric)
    return format_listing(Listing([[gene.name for gene in each] for each in clusters]))


def manhattan(a, b):
    return abs(a.values - b.values).sum()


@pytest.mark.parametrize(("k", "options"), [(12, []), (16, []), (5, ["--trace"])])
def test_the_command_uses_an_edit_at_any_size(edited, k, options):
    ran = edited("-m", "kmeans", TABLE, k, "euclidean", "x", *options)
    assert ran.stdout == listing(k, manhattan) != listing(k, "euclidean")
    assert ("round 2:" in ran.stderr, "warning" in ran.stderr) == (bool(options), False)


def test_the_class_that_is_imported_uses_an_edit(edited):
    assert edited("-c", IN_PYTHON).stdout == listing(16, manhattan)


@pytest.mark.parametrize(
    "words",
    [
        ["-m", "kmeans", TABLE, 5, "euclidean", "x", "--restarts", 3],
        ["-m", "kmeans", "choose-k", data_path("toy.pcl"), "euclidean"],
        ["-c", f"import kmeans; kmeans.find_clusters({TABLE!r}, 5)"],
    ],
)
def test_the_engine_says_once_that_it_ran_and_how_to_run_the_classes(edited, words):
    told = "the engine, which does not use your edits to gene.py. To run the classes"
    assert " ".join(edited(*words).stderr.split()).count(told) == 1


def test_an_edit_that_leaves_genes_out_is_used(tmp_path):
    run = copy_with(tmp_path, "k_means.py", "in read_rows(path)]", "in read_rows(path)][:100]")
    listed, others = run("-m", "kmeans", TABLE, 16, "euclidean", "x").stdout.split(
        "Not clustered\n"
    )
    assert (run("-c", IN_PYTHON).stdout, len(others.split())) == (listed, 400)


def test_the_line_endings_of_windows_are_no_edit(tmp_path):
    run = copy_with(tmp_path, "gene.py", "\n", "\r\n")
    assert "edit" not in run("-m", "kmeans", TABLE, 5, "euclidean", "x", "--restarts", 3).stderr
