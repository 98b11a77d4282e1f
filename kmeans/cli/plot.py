"""Draw one figure of a table, or of a clustering of it.

kinds:
  overview    a band for each cluster: profile, heatmap, and terms, motif or marker genes
  histograms  each condition's values
  density     the same, smoothed; with a listing, by cluster
  profiles    each cluster's mean and standard deviation
  lines       a sample of each cluster's genes
  heatmap     genes by conditions, labelled, with a colour key
  projection  genes and centroids on a plane

example:
  python -m kmeans plot profiles yeast_stress.pcl yeast_euclidean_7.txt -o profiles.png
"""

from __future__ import annotations

import argparse
import csv
import re
from typing import Any

from kmeans import figures
from kmeans.cli import console, gene_sets, inputs, options, sample_sheet, saving
from kmeans.engine.clustering import Clustering
from kmeans.formats.ranges import parse_ranges
from kmeans.formats.results.clusters import parse_standard_name
from kmeans.provided.errors import InputError

KINDS = ("overview", "histograms", "density", "profiles", "lines", "heatmap", "projection")
# The options that only some kinds take. Each is a parameter of their functions.
_KINDS_WITH = {
    "conditions": ("histograms", "density"),
    "genes": ("lines",),
    "method": ("projection",),
    "seed": ("overview",),
    "gene_sets": ("overview",),
    "bars": ("overview", "heatmap", "projection"),
    "mark": ("overview", "profiles", "lines", "heatmap", "projection"),
}
_VIEW_OPTIONS = ("group", "by", "bars", "mark", "shapes", "unit")
_SIZE = re.compile(r"(\d+\.?\d*)(?: ?x ?(\d+\.?\d*))? ?(in|cm|mm)?", re.IGNORECASE)
_PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("kind", metavar="KIND", type=str.lower, choices=KINDS, help="one of those above")
    inputs.add_table(parser)
    add("listing", metavar="LISTING", nargs="?", help="a clustering of FILE (default: none)")
    add("-o", "--output", required=True, metavar="OUT", help="ends in .png, .svg or .pdf")
    add("--clusters", metavar="3,1", help="draw only these, in this order; 2-5 is a range")
    add_figure_options(parser)
    add("--dpi", type=options.whole_number(10), default=150, help="of a PNG (default: 150)")
    add("--metric", type=options.metric_name, help="(default: the listing's, or euclidean)")
    sample_sheet.add_arguments(parser)
    add_view_options(parser)
    add = parser.add_argument_group("for some kinds").add_argument
    add("--conditions", type=_names, metavar="A,B", help="histograms, density: draw only these")
    add(
        "--genes", type=options.whole_number(1), metavar="N", help="lines: a cluster (default: 100)"
    )
    add("--method", type=str.lower, choices=("pca", "lda"), help="projection (default: pca)")
    add("--seed", type=options.whole_number(0), metavar="N", help="overview: of the motif search")
    gene_sets.add_options(parser)


def add_figure_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--names", type=_cluster_names, metavar="1=A,2=B", help="names for clusters")
    add("--size", type=_size, metavar="WxH", help="a width or both sides: 7, 7x5, 180mm, 18x12cm")


def add_view_options(parser: argparse.ArgumentParser) -> None:
    """What figures and the report share; `view_options` collects them."""
    add = parser.add_argument_group("what is shown").add_argument
    add("--bars", type=_names, metavar="A,B", help='the annotations that get a bar; "" for none')
    add("--mark", type=_names, metavar="A,B", help="genes to point out, by id or symbol")
    add("--unit", metavar="TEXT", help="what to call the values, such as 'log2 ratio'")
    add(
        "--shapes",
        action=argparse.BooleanOptionalAction,
        help="draw each gene's z-scores (default: under all metrics but euclidean)",
    )


def view_options(args: argparse.Namespace) -> dict[str, Any]:
    given = {name: getattr(args, name, None) for name in _VIEW_OPTIONS}
    return {name: value for name, value in given.items() if value is not None}


def run(args: argparse.Namespace) -> int:
    from kmeans.figures.style import figure_bytes, figure_format

    settings = _settings(args)
    args.metric = args.metric or parse_standard_name(args.listing or "")[0] or "euclidean"
    with saving.outputs_for(args, args.listing, args.samples, *gene_sets.paths(args)) as outputs:
        path = saving.file(outputs, args.output, args.file, f"_{args.kind}.png")
        suffix = "png" if path == "-" else figure_format(path)
        source: Any = inputs.load_input(args, lambda table: sample_sheet.apply(table, args))
        if args.listing:
            source = Clustering.from_listing(args.listing, source, args.metric)
            source = source.named(args.names or {})
        with console.progress("drawing"):
            draw = getattr(figures, args.kind)
            figure = draw(source, metric=args.metric, size=args.size, **settings)
            outputs.write(path, figure_bytes(figure, suffix, args.dpi))
    console.say_written(outputs.written)
    return 0


def _settings(args: argparse.Namespace) -> dict[str, Any]:
    """The options that were given, as arguments of the function that draws this kind."""
    given = {name: getattr(args, name) for name in ("conditions", "genes", "method", "seed")}
    given["gene_sets"] = gene_sets.from_options(args)
    settings = {name: value for name, value in given.items() if value is not None}
    settings |= view_options(args)
    for name in settings:
        if args.kind not in _KINDS_WITH.get(name, KINDS):
            what = "terms are" if name == "gene_sets" else f"`{name}` is"
            raise InputError(f"{what} for {', '.join(_KINDS_WITH[name])}, not {args.kind}")
    needs_clusters = args.kind == "overview" or args.method == "lda" or args.clusters or args.names
    if needs_clusters and not args.listing:
        raise InputError("this figure needs clusters; after FILE, give a listing of them")
    if args.clusters:
        settings["clusters"] = parse_ranges(args.clusters, "clusters", 1_000_000, smallest=0)
    return settings


def _names(text: str) -> list[str]:
    cells = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])
    return [cell.strip() for cell in cells if cell.strip()]


def _cluster_names(text: str) -> dict[int, str]:
    before, *parts = re.split(r"(?:^|,)\s*(\d{1,9})\s*=", text)
    if before or not parts:
        raise argparse.ArgumentTypeError(f"{text!r} is not a list such as 1=Ribosome,3=Stress")
    return dict(zip(map(int, parts[::2]), parts[1::2]))


def _size(text: str) -> tuple[float, float | None]:
    if not (match := _SIZE.fullmatch(text.strip())):
        raise argparse.ArgumentTypeError(f"{text!r} is not a size such as 7, 7x5, 180mm or 18x12cm")
    per_inch = _PER_INCH[(match[3] or "in").lower()]
    return float(match[1]) / per_inch, float(match[2]) / per_inch if match[2] else None
