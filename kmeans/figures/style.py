"""What all figures share: colours, safe labels, and saving."""

from __future__ import annotations

import os

import matplotlib
from matplotlib.figure import Figure

from kmeans.errors import InputError
from kmeans.formats.outputs import Outputs

FORMATS = ("png", "svg", "pdf")
MISSING_COLOUR = "#999999"
RATIO_COLOURS = matplotlib.colormaps["RdBu_r"].with_extremes(bad=MISSING_COLOUR)
# Okabe and Ito's colours, then Paul Tol's muted ones: both are meant for colour-blind readers.
_CLUSTER_COLOURS = [
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#332288"),
    *("#999933", "#882255", "#44AA99", "#AA4499", "#117733"),
]


def cluster_colour(label: int) -> str:
    """The one colour of the cluster labelled `label` (from 0), in every figure."""
    return _CLUSTER_COLOURS[label % len(_CLUSTER_COLOURS)]


def plain(text: str, longest: int = 40) -> str:
    """A name from a file as a label: shortened, and never taken for mathematics."""
    if len(text) > longest:
        text = f"{text[: longest // 2]}…{text[-(longest - longest // 2 - 1) :]}"
    return text.replace("$", r"\$")


def new_figure(width: float, height: float) -> Figure:
    """A figure, sized in inches, that needs no screen and no pyplot."""
    return Figure(figsize=(width, height), layout="constrained")


def save_figure(outputs: Outputs, path: str, figure: Figure) -> None:
    """Save in the format that the suffix names. The same figure always gives the same bytes."""
    suffix = os.path.splitext(path)[1][1:].lower()
    if suffix not in FORMATS:
        raise InputError(f"cannot draw {path}; end its name with .{', .'.join(FORMATS)}")
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(suffix)
    with outputs.open(path) as file, matplotlib.rc_context({"svg.hashsalt": "kmeans"}):
        figure.savefig(file, format=suffix, dpi=150, metadata=undated)
