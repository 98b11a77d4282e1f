"""Find the functions that each cluster is rich in.

    python -m kmeans enrich yeast_euclidean_7.txt -o terms.tsv
    python -m kmeans enrich yeast_euclidean_7.txt yeast_spearman_7.txt
    python -m kmeans enrich genes.txt --ontology go-basic.obo --annotations fb.gaf.gz

Yeast, human and mouse need no further files. Given two listings, it compares the two versions of
the cluster that changed most between them.
"""

from __future__ import annotations

import argparse
import textwrap

from kmeans.analysis.enrichment.comparison import EnrichmentComparison, compare_enrichment
from kmeans.analysis.enrichment.hypergeometric import SIGNIFICANCE_LEVEL, format_p
from kmeans.analysis.enrichment.named_clusters import named_clusters
from kmeans.analysis.enrichment.sources import gene_sets_for
from kmeans.analysis.enrichment.terms import EnrichedTerm, Enrichment, best_terms, enrich
from kmeans.analysis.interpretation import two_backgrounds
from kmeans.cli import console, gene_sets, inputs, options, saving
from kmeans.provided.errors import InputError, plural, some

NONE_SIGNIFICANT = f"no significant term (FDR {SIGNIFICANCE_LEVEL})\n"
MAX_NAME_LENGTH = 70


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, count = parser.add_argument, options.whole_number(1)
    add("listing", metavar="LISTING", help="a listing, or a plain list of genes")
    add("second", metavar="LISTING2", nargs="?", help="another, to compare with")
    add("-o", "--output", metavar="OUT.tsv", help="write every term here")
    add(
        "--background",
        metavar="WHICH",
        help="the population: listing (the default for several clusters), genome (all annotated "
        "genes; the default for one list), or a list or table of genes",
    )
    add("--top", type=count, default=5, metavar="N", help="terms for each cluster (default: 5)")
    gene_sets.add_options(parser)
    inputs.add_table(parser, "--data", fills=False)


def run(args: argparse.Namespace) -> int:
    sources = args.listing, args.second, args.background, *gene_sets.paths(args)
    with saving.outputs_for(args, *sources) as outputs, console.progress("testing") as advance:
        path = args.output and saving.file(outputs, args.output, args.listing, "_terms.tsv")
        table = inputs.read_input(args) if args.file else None
        listed = named_clusters(args.listing, table)
        if (sets := gene_sets_for(listed, gene_sets.from_options(args))) is None:
            raise InputError(
                f"the names ({some(listed.genes)}) are not clearly those of yeast, human or mouse; "
                "give --organism, or your own --gmt, or --ontology and --annotations"
            )
        if args.second:
            second = named_clusters(args.second, table)
            both = compare_enrichment(listed, second, sets, args.background)
            notes, text, tsv = both.notes, _side_by_side(both, args.top), both.to_tsv()
        else:
            if args.background is None:
                shown = list(two_backgrounds(listed, sets).values())
            else:
                shown = [enrich(listed, sets, args.background)]
            notes, text = shown[0].notes, _overview(shown, args.top)
            tsv = shown[0].to_tsv(advance) if path else ""
        console.say("\n".join(notes))
        if path:
            outputs.write(path, tsv)
    if path != "-":
        console.show(text)
    console.say_written(outputs.written)
    return 0


def _overview(results: list[Enrichment], top: int) -> str:
    listed, parts = results[0].listed, []
    with console.progress("choosing terms") as advance:
        for label, names in enumerate(listed.clusters):
            tables = [_best_table(result, label, top) for result in results]
            if len(tables) > 1:
                tables[0] += "Rich in, against the genome (--background genome):\n"
                tables.insert(0, "Sets it apart from the other clusters:\n")
            sizes = f"{plural(len(names), 'gene')}, {results[0].sizes[label]} annotated"
            parts.append(
                f"{listed.title(label)}: {sizes}\n" + textwrap.indent("".join(tables), "  ")
            )
            advance(label + 1, len(listed.clusters))
    return "\n".join(parts)


def _best_table(result: Enrichment, label: int, top: int) -> str:
    rows = [
        [
            *_id_and_name(term),
            *(f"{term.hits}/{term.size}", f"{term.annotated}/{term.population}"),
            *(format_p(term.log_p), format_p(term.log_fdr), f"{term.fold_enrichment:.1f}"),
        ]
        for term in best_terms(result.terms(label, SIGNIFICANCE_LEVEL), top)
    ]
    header = ["term", "name", "cluster", "population", "p", "fdr", "fold"]
    return console.format_columns(header, rows, "<<") if rows else NONE_SIGNIFICANT


def _side_by_side(comparison: EnrichmentComparison, top: int) -> str:
    a, b = versions = comparison.first, comparison.second
    origins = [f"cluster {each.name[1:]} of {each.enrichment.listed.source}" for each in versions]
    lines = [
        "No cluster changed; here is one of them." if a.genes == b.genes else "Changed most:",
        f"  {a.name} = {origins[0]}: {plural(len(a.genes), 'gene')}",
        f"  {b.name} = {origins[1]}, its best match: {plural(len(b.genes), 'gene')}",
        f"  {len(a.genes & b.genes)} in both, {len(a.genes - b.genes)} only in {a.name}, "
        f"{len(b.genes - a.genes)} only in {b.name}",
    ]
    rows = {t.term: _id_and_name(t) for each in versions for t in best_terms(each.terms, top)}
    header = ["term", "name"]
    for each in versions:
        header += [f"{each.name} genes", f"{each.name} fdr"]
        found = {term.term: (term.hits, term.log_fdr) for term in each.terms}
        for term, row in rows.items():
            hits, log_fdr = found.get(term, (0, 0))
            row += [f"{hits}/{each.enrichment.sizes[each.label]}", format_p(log_fdr)]
    table = console.format_columns(header, rows.values(), "<<") if rows else NONE_SIGNIFICANT
    return "\n".join([*lines, "", table])


def _id_and_name(term: EnrichedTerm) -> list[str]:
    is_short = len(term.name) <= MAX_NAME_LENGTH
    return [term.term, term.name if is_short else term.name[: MAX_NAME_LENGTH - 3] + "..."]
