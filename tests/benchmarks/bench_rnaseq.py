"""`analyze` as a whole command: on real experiments, and beside clust and degPatterns.

clust is looked for on the PATH, or where KMEANS_CLUST points.
"""

import csv
import os
import shutil
import subprocess

from tests.benchmarks.harness import REFERENCE, Result, command, process, race
from tests.simulated_counts import DAYS, recovery, simulate, write_files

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
CLUSTERS_ONLY = """
from kmeans import analyze
analyze("counts.csv", samples="sheet.csv", group="day")
"""
REAL = {
    "airway, 64,102 x 8": "airway_rawcounts.csv.gz --samples airway_metadata.csv --group dex "
    "--batch celltype --k 2",
    "influenza, 41,786 x 22": "GSE96870_counts_cerebellum.csv.gz "
    "--samples GSE96870_coldata_cerebellum.csv --group time",
}


def bench_analyze_real(scratch):
    for name, words in REAL.items() if REFERENCE else ():
        ours = command("analyze", *words.split(), "-o", scratch / "real", cwd=REFERENCE / "rnaseq")
        result = race(f"analyze {name}", ours, seconds=10)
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


def run_clust(folder, table):
    if not (program := shutil.which(os.environ.get("KMEANS_CLUST", "clust"))):
        return None
    days = list(zip(table.conditions, table.annotations["day"]))
    lines = (f"counts.csv {day} {' '.join(s for s, its in days if its == day)}\n" for day in DAYS)
    (folder / "replicates.txt").write_text("".join(lines))
    timing = run_once(folder, program, "counts.csv", "-r", "replicates.txt", "-o", "clust")
    with open(folder / "clust" / "Clusters_Objects.tsv") as file:
        rows = list(csv.reader(file, delimiter="\t"))[2:]
    return timing, {gene: column for row in rows for column, gene in enumerate(row) if gene}


def run_deg_patterns(folder, table):
    probe = ["Rscript", "-e", 'find.package(c("DESeq2", "DEGreport"))']
    if not shutil.which("Rscript") or subprocess.run(probe, capture_output=True).returncode:
        return None
    (folder / "patterns.R").write_text(DEG_PATTERNS)
    return run_once(folder, "Rscript", "patterns.R"), read_clusters(folder / "patterns.tsv")


def run_once(folder, *words):
    become = "import os, sys; os.execvp(sys.argv[1], sys.argv[1:])"
    return process("-S", "-c", become, *words, cwd=folder)(True)


def read_clusters(path):
    with open(path) as file:
        return {row["gene"]: row["cluster"] for row in csv.DictReader(file, delimiter="\t")}
