"""From clusters of genes to the motifs of their promoters."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from kmeans.analysis.enrichment.gene_names import first_names
from kmeans.analysis.enrichment.hypergeometric import format_p
from kmeans.analysis.enrichment.named_clusters import ClustersLike, NamedClusters, named_clusters
from kmeans.analysis.enrichment.organisms import YEAST, match_genes, recognise
from kmeans.analysis.motifs.alignment import closest_known
from kmeans.analysis.motifs.discovery import Motif, MotifFinder
from kmeans.analysis.motifs.promoters import Promoters, read_promoters, yeast_promoters
from kmeans.engine.clustering import as_clustering
from kmeans.engine.progress import Progress, silent
from kmeans.formats.motifs.fasta import Record, format_fasta, read_sequences
from kmeans.formats.motifs.meme import format_meme
from kmeans.formats.motifs.pssm import Pssm
from kmeans.formats.motifs.reader import read_motifs
from kmeans.formats.outputs import PathName
from kmeans.formats.results.tsv import format_tsv
from kmeans.provided.errors import InputError, plural, some

MAX_MOTIFS_PER_CLUSTER = 20
MIN_OTHER_PROMOTERS = 200  # fewer make too weak a background
STRANDS = {"+": "forward", "-": "reverse"}  # to a spreadsheet, a sign starts a formula


class ClusterMotifs(NamedTuple):
    number: int
    title: str
    genes: dict[int, str]  # from a promoter's place in the search's `records` to its listed name
    without_sequence: list[str]
    motifs: list[Motif]  # the most significant first


@dataclass(frozen=True, repr=False)
class MotifSearch:
    clusters: list[ClusterMotifs]
    records: list[Record]  # the promoters that took part
    frequencies: list[float]  # of A, C, G and T in the background
    has_known: bool
    notes: list[str]

    def files(self) -> dict[str, str]:
        """The text of each table and sequence file, by the ending of its name."""
        found = [
            (cluster, rank, motif)
            for cluster in self.clusters
            for rank, motif in enumerate(cluster.motifs, 1)
        ]
        header = ["cluster", "rank", "consensus", "sequences", "p", "significant"]
        header += ["known", "similarity"] if self.has_known else []
        rows, matrices, sites = [], [], []
        for cluster, rank, motif in found:
            verdict = format_p(motif.log_p, digits=4), "yes" if motif.significant else "no"
            row = [cluster.number, rank, motif.consensus, motif.sequences, *verdict]
            rows.append([*row, motif.known, motif.similarity][: len(header)])
            named = Pssm(f"cluster{cluster.number}_{rank}", motif.matrix, motif.consensus)
            matrices.append((named, len(motif.sites), format_p(motif.log_p)))
            for sequence, start, strand, bases, score in motif.sites:
                place = start + 1, start + len(bases), start - len(self.records[sequence].bases)
                site = STRANDS[strand], bases, round(score, 2)
                sites.append([cluster.number, rank, cluster.genes[sequence], *place, *site])
        site_header = "cluster rank gene start end upstream strand site score".split()  # noqa: SIM905
        lacking = [(each.number, name) for each in self.clusters for name in each.without_sequence]
        return {
            ".tsv": format_tsv(header, rows),
            ".meme": format_meme(matrices, self.frequencies),
            "_sites.tsv": format_tsv(site_header, sites),
            "_no_sequence.tsv": format_tsv(["cluster", "gene"], lacking),
        } | {
            f"_upstream_{each.number}.fasta": format_fasta(self.records[n] for n in each.genes)
            for each in self.clusters
            if each.genes
        }


def find_motifs(
    clusters: ClustersLike,
    upstream: PathName | None = None,
    *,
    background: PathName | None = None,
    known: PathName | None = None,
    motifs: int = 3,
    best: int | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> MotifSearch:
    """Find the DNA motifs that each cluster's promoters share.

    Args:
        clusters: A Clustering, a KMeans or its `clusters`, a listing's path, or lists of names.
        upstream: All genes' promoters, as FASTA or a name and bases a line. Yeast's are shipped.
        background: What a cluster is compared with: the other promoters of the "listing" (the
            default, if it has enough) or of the "genome", or a FASTA file.
        known: A MEME or JASPAR file, in which to find each motif's closest match.
        motifs: How many to seek in each cluster.
        best: Search only this many clusters of a Clustering, those with the best mean silhouette.
        seed: Decides the random gene sets from which p-values are estimated.
        progress: Called with the number of clusters done, and their total.
    """
    if not 1 <= motifs <= MAX_MOTIFS_PER_CLUSTER:
        raise InputError(f"`motifs` is {motifs}; seek from 1 to {MAX_MOTIFS_PER_CLUSTER}")
    listed = named_clusters(clusters)
    known_motifs = _known_motifs(known) if known else []
    promoters = read_promoters(upstream) if upstream else _shipped_promoters(listed)
    genes = match_genes(promoters.index, listed)
    notes = [f"promoters: {promoters.credit}", _note_on_matches(listed, genes, promoters)]
    labels = _best_clusters(clusters, best, notes) if best else range(len(listed.clusters))

    records = promoters.records
    if _is_within_listing(listed, genes, background):
        place = {gene: new for new, gene in enumerate(sorted(set(genes.values())))}
        records, genes = [records[old] for old in place], {n: place[g] for n, g in genes.items()}
    whose = "all" if records is promoters.records else "the listing's"
    others, origin = _background(background, f"{whose} {len(records)} promoters")
    notes.append(f"background: {origin}")

    finder, results = MotifFinder([record.bases for record in records], others, seed), []
    for done, label in enumerate(labels, 1):
        names = listed.clusters[label]
        members, lacking = first_names(genes, names), [n for n in names if n not in genes]
        found = finder.find(list(members), motifs)
        results.append(
            ClusterMotifs(listed.numbers[label], listed.title(label), members, lacking, found)
        )
        progress(done, len(labels))
    if known_motifs:
        _name_closest(results, known_motifs)
    return MotifSearch(results, records, finder.frequencies.tolist(), bool(known), notes)


def _shipped_promoters(listed: NamedClusters) -> Promoters:
    _, could_be_yeast = YEAST.fit(listed.genes)
    if not could_be_yeast and recognise(listed) is not YEAST:
        raise InputError(
            f"the names ({some(listed.genes)}) are not those of yeast, whose promoters are "
            "shipped; give your organism's `upstream` sequences"
        )
    return yeast_promoters()


def _is_within_listing(listed: NamedClusters, genes: dict[str, int], background: object) -> bool:
    """Whether only the listed genes' promoters take part.

    Genes chosen for clustering already differ from the genome. Against it, even a shuffled
    clustering of them would have motifs.
    """
    if background is not None:
        return background != "genome"
    largest = max(len(first_names(genes, names)) for names in listed.clusters)
    return len(set(genes.values())) - largest >= MIN_OTHER_PROMOTERS


def _best_clusters(clusters: ClustersLike, count: int, notes: list[str]) -> Sequence[int]:
    from kmeans.analysis.validation.silhouettes import silhouette

    result = as_clustering(clusters)
    widths = silhouette(result)[result.data.input_rows]
    means = {label: widths[rows].mean() for label, rows in enumerate(result.members) if len(rows)}
    best = sorted(means, key=lambda label: -means[label])[:count]
    shown = ", ".join(f"{result.numbers[label]} ({means[label]:.2f})" for label in best)
    notes.append(f"clusters with the best mean silhouette: {shown}")
    return sorted(best)


def _note_on_matches(listed: NamedClusters, genes: Mapping[str, int], promoters: Promoters) -> str:
    """How many names have a sequence. If none has, that is an error."""
    missed = [name for name in listed.genes if name not in genes]
    if not genes:
        raise InputError(
            f"none of the listed names ({some(missed)}) has a sequence "
            f"({some([record.name for record in promoters.records])}); give `upstream` sequences "
            "with this kind of name"
        )
    note = f"{len(genes)} of {len(listed.genes)} names have a sequence"
    return f"{note}; not {some(missed)}" if missed else note


def _background(background: PathName | None, pool: str) -> tuple[list[Any] | None, str]:
    """The sequences of a background file, if one is given, and a description of the background."""
    if background in (None, "listing", "genome"):
        return None, f"for each cluster, the rest of {pool}"
    sequences = [record.bases for record in read_sequences(str(background))]
    return sequences, f"{plural(len(sequences), 'sequence')} from {background}"


def _known_motifs(path: PathName) -> list[Pssm]:
    file = read_motifs(path)
    if not file.is_dna:
        raise InputError(f"{path} has the letters {some(file.letters)}; give DNA motifs")
    return file.motifs


def _name_closest(clusters: list[ClusterMotifs], known: list[Pssm]) -> None:
    found = [motif.matrix for cluster in clusters for motif in cluster.motifs]
    matches = iter(closest_known(found, [motif.matrix for motif in known]))
    for cluster in clusters:
        cluster.motifs[:] = [
            motif._replace(known=known[match.known].name, similarity=round(match.similarity, 3))
            for motif, match in zip(cluster.motifs, matches)
        ]
