import os
import shutil
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from PIL import Image

from kmeans import Cluster, Gene
from kmeans.provided.heatmap import heatmap_jpeg
from tests.conftest import ROOT

HUMAN = ROOT / "data" / "human_cancer.pcl"
OLD_PICTURE = heatmap_jpeg(np.ones((1, 1)))
SMALL = "a\t0\t1\nb\t5\t4\nc\t0\t2\n"


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize("options", [[], ["--max-iterations", 999]], ids=["classes", "engine"])
@pytest.mark.parametrize("metric", ["euclidean", "spearman"])
@pytest.mark.parametrize(("table", "k"), [("human_cancer", 5), ("yeast_stress", 7)])
def test_gives_the_java_programs_listing_and_pixels(cli, reference, table, k, metric, options):
    with mock.patch.object(Cluster, "add_gene", autospec=True, side_effect=Cluster.add_gene) as add:
        result = cli(reference / "course" / f"{table}.pcl", k, metric, table[:5], *options)
    assert add.called != bool(options)
    expected = sorted((reference / "course" / "expected").glob(f"{table[:5]}_{metric}_*"))
    assert sorted(files()) == [path.name for path in expected]
    listing, *pictures = expected
    assert result.out.encode() == Path(listing.name).read_bytes() == listing.read_bytes()
    for picture in pictures:
        assert np.array_equal(Image.open(picture.name), Image.open(picture))


def test_changing_the_distance_method_changes_the_command(cli, monkeypatch):
    before = cli(HUMAN, 5, "euclidean", "x").out
    monkeypatch.setattr(Gene, "euclidean_distance", lambda a, b: abs(a.values[0] - b.values[0]))
    assert cli(HUMAN, 5, "euclidean", "x").out != before


@pytest.mark.parametrize("options", [[], ["--init", "random", "--seed", 3]])
@pytest.mark.parametrize("metric", ["euclidean", "spearman"])
@pytest.mark.parametrize("table", [HUMAN, "ties"])
def test_the_choice_of_classes_or_engine_changes_no_byte(cli, monkeypatch, table, metric, options):
    Path("ties").write_text("".join(f"g{n}\t0.{n % 2}\t0.{n % 3 // 2}\t\t0.1\n" for n in range(9)))
    arguments = [table, 6, metric, "x", "--table", "--treeview", *options]
    on_classes = cli(*arguments), files()
    monkeypatch.setattr("kmeans.engine.find.MAX_COST_FOR_CLASSES", 0)
    assert on_classes[0].status == 0
    assert (cli(*arguments), files()) == on_classes


def test_many_medoids(cli):
    assert cli(HUMAN, 128, "euclidean", "x", "--centroid", "medoid").out.count("Cluster ") == 128


def test_shape_metrics_default_to_restarts_and_leave_flat_genes_out(cli):
    Path("t").write_text("a\t0\t1\t2\nflat\t3\t3\t3\nb\t0\t10\t20\nc\t2\t1\t0\n")
    result = cli("t", 2, "pearson", "x")
    assert "plus-plus, seed 0" in result.err
    assert "best of 10 restarts" in result.err
    assert "\na\nb\n" in result.out
    assert result.out.endswith("Not clustered\nflat\n")


def test_summary_and_trace(cli):
    Path("t").write_text(SMALL)
    result = cli("t", 2, "EUCLID", "new/folder/x", "--trace")
    assert (result.status, result.out) == (0, "Cluster 1\na\nc\nCluster 2\nb\n")
    for part in [
        "3 genes x 2 conditions",
        "round 1: 3 genes moved, objective 0.5\nround 2: 0 genes moved",
        "2 rounds, converged",
        "cluster sizes: 2 1",
        "objective: 0.5",
        "new/folder/x_euclidean_2_2.jpg",
    ]:
        assert part in result.err


@pytest.mark.parametrize("end", ["\r\n", "\r", "\n\n", "\n \t\n"])
def test_any_line_ends_and_blank_lines(cli, end):
    Path("t").write_bytes((end + SMALL.replace("\n", end)).encode())
    assert cli("t", 2, "euclidean", "x").out == "Cluster 1\na\nc\nCluster 2\nb\n"


@pytest.mark.parametrize("old", [OLD_PICTURE, OLD_PICTURE[:20]], ids=["whole", "cut short"])
def test_an_empty_cluster_loses_its_old_picture(cli, old):
    Path("t").write_text("a\t1\nb\t1\n")
    Path("x_euclidean_2_2.jpg").write_bytes(old)
    result = cli("t", 2, "euclidean", "x")
    assert result.out == "Cluster 1\na\nb\nCluster 2\n"
    assert "ended empty: cluster 2" in result.err
    assert sorted(files()) == ["t", "x_euclidean_2.txt", "x_euclidean_2_1.jpg"]


def test_an_unseeded_run_prints_the_seed_that_repeats_it(cli):
    first = cli(HUMAN, 9, "euclidean", "x", "--init", "random")
    seed = first.err.split("--seed ")[1].split()[0]
    assert cli(HUMAN, 9, "euclidean", "x", "--init", "random", "--seed", seed).out == first.out


def test_help_and_version(cli):
    assert "python -m kmeans human_cancer.pcl 5 euclidean human" in cli("--help").out
    assert cli("--version").out.startswith("kmeans 4.")


def test_the_sample_stands_in_but_replaces_no_other_result(cli, refused):
    for _ in range(2):
        result = cli("human_cancer.pcl", 5, "euclidean", "human")
        assert result.status == 0
        assert "using our sample" in result.err
    Path("human_euclidean_5_5.jpg").write_bytes(OLD_PICTURE)
    Path("human_euclidean_5.txt").unlink()
    before = files()
    assert "different result" in refused("human_cancer.pcl", 5, "euclidean", "human")
    assert files() == before
    assert "no such file" in refused("./human_cancer.pcl", 5, "euclidean", "human")


def test_a_file_with_a_samples_name_is_used(cli):
    Path("human_cancer.pcl").write_text(SMALL)
    assert cli("human_cancer.pcl", 1, "euclidean", "x").out == "Cluster 1\na\nb\nc\n"


@pytest.mark.parametrize(
    ("content", "arguments", "parts"),
    [
        (SMALL, "none 2 euclidean x", ["none", "no such file"]),
        (SMALL, ". 2 euclidean x", ["is a folder"]),
        ("\n\n", "t 2 euclidean x", ["t is empty"]),
        ("\x89PNG\r\n\x1a\n\0\0\0", "t 2 euclidean x", ["t is a binary file"]),
        (SMALL + "\nd\t1\n", "t 2 euclidean x", ["t, line 5", "'d'"]),
        (SMALL + "d\t1\t2\t3\n", "t 2 euclidean x", ["t, line 4", "'d'"]),
        (SMALL + "d\t1\t2.o\n", "t 2 euclidean x", ["t, line 4, column 3", "'2.o'"]),
        (SMALL + "d\tinf\t2\n", "t 2 euclidean x", ["t, line 4, column 2", "'inf'"]),
        (SMALL + "d\t1e151\t2\n", "t 2 euclidean x", ["line 4, column 2", "1e+150"]),
        (SMALL, "t 4 euclidean x", ["K is 4", "1 to 3"]),
        (SMALL, "t 0 euclidean x", ["K", "'0'"]),
        (SMALL, "t -1 euclidean x", ["K", "'-1'"]),
        (SMALL, "t 2.5 euclidean x", ["K", "'2.5'"]),
        (SMALL, "t 2 cosine x", ["'cosine'", "euclidean, spearman"]),
        (SMALL, "t 2 euclidean", ["NAME"]),
        (SMALL, "t 2 euclidean t/x", ["cannot write t/x_euclidean_2.txt"]),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(refused, content, arguments, parts):
    Path("t").write_bytes(content.encode("latin-1"))
    message = refused(*arguments.split())
    assert all(part in message for part in parts), message
    assert list(files()) == ["t"]


def test_no_output_replaces_the_input(refused):
    Path("x_euclidean_2.txt").write_bytes(SMALL.encode())
    assert "replace the input" in refused("x_euclidean_2.txt", 2, "euclidean", "x")
    assert files() == {"x_euclidean_2.txt": SMALL.encode()}


def test_running_out_of_space_leaves_earlier_results_whole(cli, shell):
    cli(HUMAN, 5, "euclidean", "x", "--init", "random", "--seed", 1)
    before = files()
    result = shell(f"ulimit -f 20; kmeans '{HUMAN}' 5 euclidean x")
    assert result.returncode == 2
    assert result.stderr.splitlines()[-1].startswith("error: cannot write x_euclidean_5_")
    assert files() == before


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_standard_output_on_a_full_disk(shell):
    result = shell(f"kmeans '{HUMAN}' 5 euclidean x > /dev/full")
    assert result.returncode == 2
    assert result.stderr.splitlines()[-1].startswith("error: cannot write standard output")


@pytest.mark.parametrize("pipe", ["| true", "2>&1 | true"])
def test_a_closed_pipe_is_no_fault(shell, tmp_path, pipe):
    result = shell(f"kmeans '{HUMAN}' 5 euclidean x --trace {pipe}")
    assert result.returncode == 0
    assert "pipe" not in result.stderr
    assert len(list(tmp_path.iterdir())) == 6


def test_redirecting_to_the_listings_own_name(cli, shell):
    expected = cli(HUMAN, 5, "euclidean", "x").out
    assert shell("kmeans human_cancer.pcl 5 euclidean x > x_euclidean_5.txt").returncode == 0
    assert Path("x_euclidean_5.txt").read_text() == expected


def test_output_is_utf8_in_any_locale(shell, tmp_path):
    (tmp_path / "t").write_bytes("β-actin\t1\né\t2\n".encode())
    shell("kmeans t 1 euclidean x > out", PYTHONIOENCODING="ascii", LC_ALL="C")
    assert (tmp_path / "out").read_bytes() == "Cluster 1\né\nβ-actin\n".encode()


@pytest.mark.parametrize("metric", ["euclidean", "spearman"])
def test_hash_seed_and_blas_threads_change_nothing(shell, tmp_path, metric):
    shutil.copy(ROOT / "data" / "yeast_stress.pcl", tmp_path)
    line = f"kmeans yeast_stress.pcl 12 {metric} x --trace 2>&1; cksum x_*"
    outputs = {shell(line, PYTHONHASHSEED=n, OPENBLAS_NUM_THREADS=n).stdout for n in "124"}
    assert len(outputs) == 1
    assert "Cluster 12" in outputs.pop()
