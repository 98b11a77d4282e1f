"""Film k-means: a frame for each round.

A frame shows the mean profiles, one condition's density by cluster, and the cluster sizes.
For a table of two conditions it shows the genes as points, and the centroids as they move.

example:
  python -m kmeans animate yeast_stress.pcl 7 euclidean -o rounds.gif
"""

from __future__ import annotations

import argparse

from kmeans.cli import console, inputs, options, saving
from kmeans.engine.find import find_clusters


def add_arguments(parser: argparse.ArgumentParser) -> None:
    inputs.add_table(parser)
    options.add_k_and_metric(parser)
    add = parser.add_argument
    add("-o", "--output", required=True, metavar="OUT", help="ends in .gif, or with ffmpeg in .mp4")
    add(
        "--condition",
        metavar="NAME",
        help="whose density to show (default: the one in which the clusters differ most)",
    )
    add("--fps", type=float, default=2, metavar="F", help="rounds a second (default: 2)")
    options.add_run_options(parser)


def run(args: argparse.Namespace) -> int:
    from kmeans.figures.animation import animate, check_film

    with saving.outputs_for(args) as outputs:
        path = saving.file(outputs, args.output, args.file, "_rounds.gif")
        check_film(path, args.k, args.fps)
        data, settings = inputs.load_input(args), options.run_options(args)._asdict()
        with console.progress("clustering") as progress:
            result = find_clusters(data, args.k, args.metric, **settings, progress=progress)
        for line in result.summary():
            console.say(line)
        with console.progress("filming") as progress:
            frames = animate(
                result,
                path,
                condition=args.condition,
                fps=args.fps,
                outputs=outputs,
                progress=progress,
            )
        if frames != result.iterations:
            console.say(f"note: {frames} rounds have a frame; later ones are thinned out")
    console.say_written(outputs.written)
    return 0
