"""Write one HTML page that explains a clustering, to open in a browser or send to someone.

example:
  python -m kmeans report yeast_stress.pcl 7 euclidean yeast

writes yeast_euclidean_7.html: an overview of the clusters, a gene search, the rounds to play
back, checks on how far to trust the result, and how to repeat it. The page holds the table's
values, and loads nothing from the network.
"""

from __future__ import annotations

import argparse
import os
import re
import shlex
from collections.abc import Mapping
from functools import partial
from typing import Any

from kmeans.analysis.preparation.kinds import advice
from kmeans.cli import console, gene_sets, inputs, options, plot, sample_sheet, saving
from kmeans.engine.clustering import Clustering
from kmeans.engine.dataset import Dataset
from kmeans.engine.find import find_clusters
from kmeans.formats.results.clusters import parse_standard_name
from kmeans.formats.samples import sample_for
from kmeans.provided.errors import InputError, plural
from kmeans.report.findings import explain

PROGRAM = "python -m kmeans report"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    inputs.add_table(parser)
    options.add_k_and_metric(parser)
    options.add_name(parser)
    _add_clustering_options(parser)
    sample_sheet.add_arguments(parser)
    gene_sets.add_options(parser)
    plot.add_view_options(parser)


def _add_clustering_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--listing", metavar="LISTING", help="explain this clustering of FILE, instead of a new one"
    )
    options.add_run_options(parser)


def run(args: argparse.Namespace) -> int:
    # The report of a tree's listing must not replace that of k-means.
    kind = re.search(r"_(tree|soft)(?=_[a-z-]+_\d+\.txt$)", args.listing or "")
    stem = f"{saving.stem(args.name, args.file)}{kind[0] if kind else ''}_{args.metric}_{args.k}"
    with saving.outputs_for(args, args.listing, args.samples, *gene_sets.paths(args)) as outputs:
        outputs.check(f"{stem}.html")
        outputs.write(f"{stem}.html", _page(args, stem).encode(errors="backslashreplace"))
    console.say_written(outputs.written)
    return 0


def _page(args: argparse.Namespace, stem: str) -> str:
    from kmeans.report.page import check_size, report

    terms = gene_sets.from_options(args)
    data = inputs.load_input(args, lambda table: sample_sheet.apply(table, args))
    check_size(args.k, len(data.table.conditions))
    settings = options.run_options(args)
    with console.progress("clustering") as progress:
        result = (
            _listed(args, data)
            if args.listing
            else find_clusters(data, args.k, args.metric, **settings._asdict(), progress=progress)
        )
    seed = settings.seed or 0
    with console.progress("judging") as progress:
        found = explain(result, seed, progress, options=settings, command=partial(_rerun, args))
    for line in (*found.result.summary(), *(" ".join(remark).strip() for remark in found.remarks)):
        console.say(line)
    if (judged := found.result.data).missing_rule != args.missing:
        left_out = plural(len(judged.unclustered), "gene")
        console.say(f"following the listing instead: nothing is filled in, and {left_out} left out")
    if found.result.method == "listing":
        console.say(
            f"note: the page has no rounds to watch; if k-means made {args.listing}, "
            "add the options that it had"
        )
    is_stand_in = args.file in inputs.COURSE_NAMES and sample_for(args.file)
    sample = "this is our sample, not the course's own file" if is_stand_in else None
    drawn_seed = ["--seed", str(seed)] if args.seed is None and seed else []
    with console.progress("writing the page") as progress:
        return report(
            result,
            findings=found,
            gene_sets=terms,
            command=f"{PROGRAM} {shlex.join([*args.typed, *drawn_seed])}",
            remarks=[console.with_flags(text) for text in (sample, advice(data.table)) if text],
            stem=os.path.basename(stem),
            seed=seed,
            progress=progress,
            **plot.view_options(args),
        )


def _listed(args: argparse.Namespace, data: Dataset) -> Clustering:
    metric = parse_standard_name(args.listing)[0] or args.metric
    result = Clustering.from_listing(args.listing, data, metric)
    if (result.k, result.metric) != (args.k, args.metric):
        raise InputError(
            f"{args.listing} has {plural(result.k, 'cluster')} under {result.metric}, not {args.k} "
            f"under {args.metric}; give K and METRIC as {result.k} {result.metric}"
        )
    return result


def _rerun(args: argparse.Namespace, arguments: Mapping[str, Any]) -> str:
    """The command as it was typed, with these arguments in place of its way to cluster."""
    parser = argparse.ArgumentParser(allow_abbrev=False)
    _add_clustering_options(parser)
    parser.add_argument("--missing")
    words = parser.parse_known_args(args.typed)[1]
    words += [word for name, value in arguments.items() for word in (f"--{name}", str(value))]
    return f"{PROGRAM} {shlex.join(words)}"
