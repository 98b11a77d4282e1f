"""Compare two listings, two heatmaps, or two folders of them.

example:
  python -m kmeans compare expected/human_euclidean_5.txt human_euclidean_5.txt

The status is 0 for the same clusters, 1 for different ones, and 2 for unreadable input.
"""

from __future__ import annotations

import argparse

from kmeans.cli import console
from kmeans.course.comparison import add_compare_arguments, compare

add_arguments = add_compare_arguments


def run(args: argparse.Namespace) -> int:
    comparison = compare(args.expected, args.actual)
    console.show(comparison.report(args.json))
    return comparison.status(args.strict)
