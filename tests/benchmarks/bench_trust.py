"""Silhouettes, agreement, and the commands that judge a clustering. See also calibration.py."""

import numpy as np
from sklearn import metrics

from kmeans import analysis, assign
from tests.benchmarks.harness import COURSE, command, function, generated_file, race, released
from tests.generated import overlapping


def labelled(genes, conditions):
    values = overlapping(genes, conditions)
    return values, assign(values, values[:15])


def bench_silhouette(scratch):
    for shape in [(6000, 50), (20_000, 100)]:
        values, labels = labelled(*shape)
        ours = function(lambda v=values, n=labels: analysis.silhouette(v, n))
        peer = function(lambda v=values, n=labels: metrics.silhouette_samples(v, n))
        work = "silhouette(), {:,} x {}".format(*shape)
        yield race(work, ours, {"scikit-learn": peer}, speedup=3)


def bench_agreement(scratch):
    labels = np.random.default_rng(0).integers(15, size=(2, 200_000))
    ours = function(lambda: analysis.adjusted_rand_index(*labels))
    peer = function(lambda: metrics.adjusted_rand_score(*labels))
    yield race("adjusted_rand_index(), 200,000 genes", ours, {"scikit-learn": peer})


def bench_trust_commands(scratch):
    for work, path, k in [
        ("yeast", COURSE / "yeast_stress.pcl", 7),
        ("20,000 x 100", generated_file(scratch, 20_000, 100), 15),
        ("200 x 10,000", generated_file(scratch, 200, 10_000), 5),
    ]:
        command(path, k, "euclidean", "x", cwd=scratch)(True)
        for name, argument in [("choose-k", "euclidean"), ("validate", f"x_euclidean_{k}.txt")]:
            ours = command(name, path, argument, "-o", "x", cwd=scratch)
            yield race(f"{name} with figures, {work}", ours, repeats=1, seconds=10)


def bench_against_first_release(scratch):
    """Whole commands, beside the same ones of 1.0.0, which is taken from the git history."""
    if not (old := released(scratch, "2ad2999")):
        return
    for work, path, k in [
        ("yeast", COURSE / "yeast_stress.pcl", 7),
        ("20,000 x 100", generated_file(scratch, 20_000, 100), 15),
    ]:
        command(path, k, "euclidean", "x", cwd=scratch)(True)
        listing = scratch / f"x_euclidean_{k}.txt"
        for name, argument in [("choose-k", "euclidean"), ("validate", listing)]:
            peers = {"1.0.0": command(name, path, argument, cwd=old)}  # its own kmeans comes first
            yield race(f"{name}, {work}", command(name, path, argument), peers, 1, speedup=3)
