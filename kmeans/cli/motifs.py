"""Find promoter motifs that a cluster's genes share.

    python -m kmeans motifs yeast_euclidean_7.txt -o yeast
    python -m kmeans motifs yeast_euclidean_7.txt -o yeast --known jaspar_fungi.txt
    python -m kmeans motifs genes.txt -o fly --upstream fly_promoters.fa

Yeast needs no further files. It writes NAME.tsv, NAME.meme, NAME_sites.tsv and
NAME_no_sequence.tsv, and for each cluster NAME_logos_N.png and NAME_upstream_N.fasta.
"""

from __future__ import annotations

import argparse

from kmeans.analysis.enrichment.hypergeometric import format_p
from kmeans.analysis.enrichment.named_clusters import ClustersLike, named_clusters
from kmeans.analysis.motifs.search import MotifSearch, find_motifs
from kmeans.cli import console, inputs, options, saving
from kmeans.engine.clustering import Clustering
from kmeans.provided.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, count = parser.add_argument, options.whole_number(1)
    add("listing", metavar="LISTING", help="a listing, or a plain list of genes")
    add("-o", "--output", metavar="NAME", required=True, help="starts each file's name")
    add("--upstream", metavar="FILE", help="all promoters: FASTA, or a name and bases a line")
    add(
        "--background",
        metavar="FASTA",
        help="what to compare a cluster with: a file, or the other promoters of the listing or of "
        "the genome (default: listing, if it has enough; otherwise genome)",
    )
    add("--known", metavar="FILE", help="name each motif's closest match in a MEME or JASPAR file")
    add("--motifs", type=count, default=3, metavar="N", help="for each cluster (default: 3)")
    add("--best", type=count, metavar="N", help="only the N best clusters by silhouette in --data")
    add("--metric", type=options.metric_name, help="for --best (default: as in the listing's name)")
    options.add_seed(parser)
    options.add_figure_format(parser)
    inputs.add_table(parser, "--data")


def run(args: argparse.Namespace) -> int:
    from kmeans.figures.logos import save_motifs

    stem = saving.stem(args.output, args.listing)
    sources = args.listing, args.upstream, args.background, args.known
    with saving.outputs_for(args, *sources) as outputs:
        outputs.check(f"{stem}.tsv", f"{stem}.meme", f"{stem}_sites.tsv")
        with console.progress("searching clusters") as advance:
            search = find_motifs(
                _clusters(args),
                args.upstream,
                background=args.background,
                known=args.known,
                motifs=args.motifs,
                best=args.best,
                seed=args.seed,
                progress=advance,
            )
        console.say("\n".join(search.notes))
        with console.progress("drawing logos"):
            save_motifs(search, stem, args.format, outputs)
    console.show(_overview(search))
    console.say_written(outputs.written)
    return 0


def _clusters(args: argparse.Namespace) -> ClustersLike:
    if args.best and not args.file:
        raise InputError("--best needs the table that was clustered; add --data FILE")
    if args.best:
        return Clustering.from_listing(args.listing, inputs.load_input(args), args.metric)
    return named_clusters(args.listing, inputs.read_input(args) if args.file else None)


def _overview(search: MotifSearch) -> str:
    header = ["cluster", "motif", "sequences", "p"]
    header += ["closest known (similarity)"] if search.has_known else []
    rows = []
    for number, _, genes, _, motifs in search.clusters:
        significant = [motif for motif in motifs if motif.significant]
        for motif in significant:
            share, match = (
                f"{motif.sequences}/{len(genes)}",
                f"{motif.known} ({motif.similarity:.2f})",
            )
            rows.append([number, motif.consensus, share, format_p(motif.log_p), match])
        if not significant:
            verdict = "no significant motif" if len(genes) > 1 else "too few sequences"
            rows.append([number, verdict, len(genes), "", ""])
    return console.format_columns(header, [row[: len(header)] for row in rows], "><>><")
