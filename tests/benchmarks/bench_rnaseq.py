"""`analyze` as a whole command: on real experiments, and beside clust and degPatterns.

clust is looked for on the PATH, or where KMEANS_CLUST points.
"""

import csv
import os
import shutil
import subprocess
from dataclasses import replace

import numpy as np

from kmeans.analysis import changing, prepare, top, zscore
from kmeans.analysis.preparation.samples import group_names
from kmeans.analysis.validation.cross_validation import variance_explained
from tests.benchmarks.harness import REFERENCE, Result, command, process, race, released
from tests.simulated_counts import recovery, simulate, write_files

# The way of DEGreport's manual: DESeq2's likelihood ratio test, and then the genes that pass it.
DEG_PATTERNS = """
suppressMessages({library(DESeq2); library(DEGreport)})
counts <- as.matrix(read.csv("counts.csv", row.names = 1))
sheet <- read.csv("sheet.csv", row.names = 1, stringsAsFactors = TRUE)
dds <- DESeq(DESeqDataSetFromMatrix(counts, sheet, ~day), test = "LRT", reduced = ~1, quiet = TRUE)
changing <- assay(vst(dds))[which(results(dds)$padj < 0.05), ]
found <- suppressMessages(degPatterns(changing, sheet, time = "day", plot = FALSE))$df
write.table(found[c("genes", "cluster")], "patterns.tsv", sep = "\\t", quote = FALSE,
            row.names = FALSE, col.names = c("gene", "cluster"))
"""
PATTERNS_OF_LOGS = """
suppressMessages(library(DEGreport))
values <- as.matrix(read.csv("counts.csv", row.names = 1, check.names = FALSE))
sheet <- read.csv("sheet.csv", row.names = 1, stringsAsFactors = TRUE)
found <- suppressMessages(degPatterns(values, sheet, time = "day", plot = FALSE))$df
write.table(found[c("genes", "cluster")], "patterns.tsv", sep = "\\t", quote = FALSE,
            row.names = FALSE, col.names = c("gene", "cluster"))
"""
REPLICATED = {
    "pombe": ("studies/pombe_counts.csv.gz", "studies/pombe_samples.csv", "minute", "strain"),
    "potato": ("studies/potato.csv.gz", "studies/potato_samples.csv", "time", "stress"),
    "p53": ("studies/p53_counts.csv.gz", "studies/p53_samples.csv", "Treatment", "p53"),
    "cerebellum": (
        "rnaseq/GSE96870_counts_cerebellum.csv.gz",
        "rnaseq/GSE96870_coldata_cerebellum.csv",
        "time",
        "sex",
    ),
}
CLUSTERS_ONLY = """
from kmeans import analyze
analyze("counts.csv", samples="sheet.csv", group="day")
"""
REAL = {
    "airway, 64,102 x 8": "airway_rawcounts.csv.gz --samples airway_metadata.csv --group dex "
    "--batch celltype",
    "influenza, 41,786 x 22": "GSE96870_counts_cerebellum.csv.gz "
    "--samples GSE96870_coldata_cerebellum.csv --group time",
}


def bench_analyze_real(scratch):
    for name, words in REAL.items() if REFERENCE else ():
        arguments = [REFERENCE / "rnaseq" / w if ".csv" in w else w for w in words.split()]
        ours, peers = command("analyze", *arguments, "-o", scratch / "real"), {}
        if old := released(scratch, "18cc0b7"):  # its own kmeans comes first
            peers["2.0.0"] = command("analyze", *arguments, "-o", scratch / "old", cwd=old)
        result = race(f"analyze {name}", ours, peers, speedup=2)
        result.note = f"under 1 GB: {'met' if result.ours.megabytes < 1000 else 'MISSED'}"
        yield result


def bench_analyze_beside_peers(scratch):
    """Each starts from the same counts and replicates, and is not told K."""
    simulation = simulate()
    write_files(simulation.table, scratch)

    def score(cluster_of):
        share, agreement = recovery(simulation, cluster_of)
        clusters = len(set(cluster_of.values()))
        return f"{share:.1%} of module genes, ARI {agreement:.2f}, {clusters} clusters"

    design = ["--samples", "sheet.csv", "--group", "day"]
    ours = race("", command("analyze", "counts.csv", *design, "-o", "ours", cwd=scratch)).ours
    own = f"ours {score(read_clusters(scratch / 'ours' / 'genes.tsv'))}"
    work = "analyze 15,000 x 15, five planted modules"
    yield Result(work, ours, seconds=10, note=own)
    bare = race("", process("-c", CLUSTERS_ONLY, cwd=scratch)).ours
    for name, peer in {"clust": run_clust, "DESeq2 + degPatterns": run_deg_patterns}.items():
        if outcome := peer(scratch, simulation.table):
            timing, cluster_of = outcome
            yield Result(work, ours, {name: timing}, speedup=10, note=f"peer {score(cluster_of)}")
            yield Result("the same, without writing the folder", bare, {name: timing})


def bench_held_out_variance(scratch):
    """Each tool gets the same log values without one replicate of each group, and is not told K.

    The genes are the 1,500 most variable of those that change in the replicates given. The score is
    the share of the held-out replicate's variance in shape that lies between clusters, with a
    tool's unclustered genes as one more.
    """
    for name, (file, sheet, group, by) in REPLICATED.items() if REFERENCE else ():
        design = {"samples": REFERENCE / sheet, "group": group, "by": by}
        training, held_out = split(prepare(REFERENCE / file, auto=True, **design).table, group, by)
        (folder := scratch / name).mkdir()
        write_files(training, folder)
        options = "--samples sheet.csv --group day --values log --normalize none --top 1500 -o ours"
        ours = race("", command("analyze", "counts.csv", *options.split(), cwd=folder)).ours
        found = {"ours": (ours, read_clusters(folder / "ours" / "genes.tsv"))}
        found["clust"] = run_clust(folder, training, "-n", "4")  # z-scores, of values that are logs
        found["degPatterns"] = run_deg_patterns(folder, training, PATTERNS_OF_LOGS)
        scores = []
        for tool, (_, cluster_of) in ((tool, each) for tool, each in found.items() if each):
            labels = [str(cluster_of.get(gene)) for gene in training.names]
            share = variance_explained(held_out, np.unique(labels, return_inverse=True)[1])
            scores.append(f"{tool} {share:.0%} at K = {len(set(cluster_of.values()))}")
        peers = {tool: each[0] for tool, each in found.items() if each and tool != "ours"}
        times = ", ".join(f"{tool} {timing.seconds:.1f} s" for tool, timing in peers.items())
        yield Result(
            f"held-out variance, {name}", ours, peers, note=f"{'; '.join(scores)}; {times}"
        )


def split(table, group, by):
    """The complete, changing genes in all but the last replicate; and that one's z-scores."""
    table = table.with_rows(~np.isnan(table.values).any(axis=1))
    groups = ["g" + name.replace(" ", "_") for name in group_names(table, group, by)]
    is_last = np.array([name not in groups[place + 1 :] for place, name in enumerate(groups)])
    names = [f"r{row}" for row in range(len(table.names))]
    table = replace(table, names=names, descriptions=None, annotations={"day": groups})
    training = top(changing(table.with_conditions(~is_last), "day"), 1500)
    held_out = table.with_conditions(is_last).with_rows(np.isin(names, training.names))
    return training, zscore(held_out).values


def run_clust(folder, table, *options):
    if not (program := shutil.which(os.environ.get("KMEANS_CLUST", "clust"))):
        return None
    days = list(zip(table.conditions, table.annotations["day"]))
    lines = (
        f"counts.csv {day} {' '.join(s for s, its in days if its == day)}\n"
        for day in dict.fromkeys(table.annotations["day"])
    )
    (folder / "replicates.txt").write_text("".join(lines))
    timing = run_once(
        folder, program, "counts.csv", "-r", "replicates.txt", "-o", "clust", *options
    )
    with open(folder / "clust" / "Clusters_Objects.tsv") as file:
        rows = list(csv.reader(file, delimiter="\t"))[2:]
    return timing, {gene: column for row in rows for column, gene in enumerate(row) if gene}


def run_deg_patterns(folder, table, script=DEG_PATTERNS):
    probe = ["Rscript", "-e", 'find.package(c("DESeq2", "DEGreport"))']
    if not shutil.which("Rscript") or subprocess.run(probe, capture_output=True).returncode:
        return None
    (folder / "patterns.R").write_text(script)
    return run_once(folder, "Rscript", "patterns.R"), read_clusters(folder / "patterns.tsv")


def run_once(folder, *words):
    become = "import os, sys; os.execvp(sys.argv[1], sys.argv[1:])"
    return process("-S", "-c", become, *words, cwd=folder)(True)


def read_clusters(path):
    with open(path) as file:
        return {row["gene"]: row["cluster"] for row in csv.DictReader(file, delimiter="\t")}
