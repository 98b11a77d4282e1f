"""What the report's scripts draw, as JSON."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.colors import to_hex

from kmeans.analysis.interpretation import Interpretation
from kmeans.analysis.preparation.steps import CENTRED
from kmeans.analysis.summaries.densities import box_quantiles
from kmeans.analysis.summaries.groups import Factor
from kmeans.analysis.summaries.projections import condition_titles, project
from kmeans.analysis.summaries.rounds import Frame, replay
from kmeans.analysis.summaries.scales import usual_range
from kmeans.analysis.validation.verdicts import METRIC_NAMES
from kmeans.engine.rows import in_proportion, random_rows
from kmeans.figures import condition_names as naming
from kmeans.figures import legends, style
from kmeans.figures.overviews import GENE_LINES
from kmeans.figures.view import ClusterView
from kmeans.formats.results.tsv import as_text, format_tsv
from kmeans.provided.arrays import Floats, Ints
from kmeans.report.findings import Findings
from kmeans.report.lists import study_arrays, study_facts, term_lists
from kmeans.report.packing import Json, pack_floats, pack_integers, pack_json
from kmeans.report.study import Study

MAX_DRAWN_GENES, MAX_DRAWN_CELLS = 100_000, 2_100_000
MAX_CENTROID_CELLS = 500_000  # K x conditions, and that times the rounds that can be watched
MAX_FRAMES = 400
MAX_FOLLOWED = 6_500


def payload(
    view: ClusterView,
    found: Findings,
    meaning: Interpretation | None,
    study: Study | None,
    stem: str,
    seed: int,
) -> Json:
    """The page numbers genes cluster by cluster, and then come those whose values it lacks."""
    data, profiles = view.data, view.profiles
    drawn = _drawn_rows(view)
    names = [*data.names, *data.unclustered]
    order = np.concatenate([drawn, np.setdiff1d(np.arange(len(names)), drawn)])
    labels = np.pad(view.result.gene_labels, (0, len(data.unclustered)), constant_values=-1)
    fits = np.full(len(names), np.nan)
    if found.silhouettes:
        fits[: len(data)] = found.silhouettes.values

    def table(rows: Ints, number: int | None) -> Json:
        cells = [
            (names[row], view.common_names[row], number, None if math.isnan(fit) else fit)
            for row, fit in zip(rows.tolist(), fits[rows].round(4).tolist())
        ]
        return pack_json(format_tsv([view.noun, "name", "cluster", "silhouette"], sorted(cells)))

    counts = np.bincount(labels[drawn], minlength=len(profiles)).tolist()
    measured = view.in_order(data.values)
    low, high = usual_range(measured, tail=0.002)
    colours, norm = style.heat_scale(view.measured())
    followed = random_rows(len(data), MAX_FOLLOWED, seed)
    watch, watch_arrays = _watch(view, followed)
    boxes, box_names = _boxes(view, measured)
    return {
        "stem": stem,
        "noun": view.noun,
        "unit": view.unit,
        "shapes": view.shapes,
        "valueName": _value_name(view.result.table.preparation),
        "study": study and study_facts(study),
        "conditions": _axis(view.conditions),
        "points": _axis(view.points),
        "group": view.group and _factor(view, view.group),
        "by": view.by and _factor(view, view.by),
        "bars": [_factor(view, factor) for factor in view.bars],
        "classes": [_factor(view, factor.take(drawn)) for factor in view.classes],
        "clusters": [
            {
                "number": profile.number,
                "name": profile.name,
                "colour": legends.colour_of(profile),
                "ink": style.ink_on(legends.colour_of(profile)),
                "size": len(profile.rows),
                "first": sum(counts[: profile.label]),
                "drawn": counts[profile.label],
                "table": table(profile.rows, profile.number),
            }
            for profile in profiles
        ],
        "leftOutTable": table(np.flatnonzero(labels < 0), None),
        "guardedNames": [(name, as_text(name)) for name in names if as_text(name) != name],
        "profileLimits": view.shared_range(),
        "geneLines": GENE_LINES,
        # Values that lie close together, far from zero, need more digits to tell apart.
        "extraDigits": max(0, int(math.log10(max(-low, high) / (high - low)))),
        "heat": {
            "colours": [*map(to_hex, colours(np.arange(colours.N))), style.MISSING_COLOUR],
            "limits": [norm.vmin, norm.vmax],
        },
        "boxes": _axis(box_names),
        "watch": watch,
        **_trust(found),
        "packed": {
            "names": pack_json([names[row] for row in order.tolist()]),
            "commonNames": pack_json([view.common_names[row] for row in order.tolist()]),
            "labels": pack_integers(labels[order]),
            "silhouettes": pack_floats(fits[order]),
            "measured": pack_floats(measured[drawn]),
            "missing": pack_integers(np.isnan(view.measured(drawn)) if view.has_missing else []),
            "means": pack_floats([profile.mean for profile in profiles]),
            "deviations": pack_floats([profile.deviation for profile in profiles]),
            "boxes": pack_floats(boxes),
            "followed": pack_json(np.argsort(order)[followed].tolist()),
            **watch_arrays,
            "terms": pack_json(term_lists(meaning)),
            **(study_arrays(study) if study else {}),
        },
    }


def payload_without_clusters(study: Study) -> Json:
    nothing = {"names": pack_json([]), "commonNames": pack_json([]), "labels": pack_integers([])}
    return {
        "noun": "gene",
        "clusters": [],
        "conditions": {"titles": []},
        "points": {"titles": []},
        "extraDigits": 0,
        "study": study_facts(study),
        "packed": nothing | study_arrays(study),
    }


def _value_name(preparation: Sequence[str]) -> str:
    """What a cell is, if it is not simply the value that was given."""
    if CENTRED in preparation:
        return "difference from the gene's mean"
    return "prepared value" if preparation else ""


def _drawn_rows(view: ClusterView) -> Ints:
    """The genes whose values the page holds, cluster by cluster. Marked ones are among them."""
    members = [profile.rows for profile in view.profiles]
    limit = min(MAX_DRAWN_GENES, MAX_DRAWN_CELLS // len(view.conditions))
    sample, rows = np.concatenate(in_proportion(members, limit)), np.concatenate(members)
    return np.asarray(rows[np.isin(rows, [*sample.tolist(), *view.marked_rows])])


def _axis(names: Sequence[str]) -> Json:
    return {
        "titles": condition_titles(names),
        "labels": naming.short_names(names),
        "positions": naming.condition_positions(names).tolist(),
        "numbered": naming.are_numbered(names),
    }


def _factor(view: ClusterView, factor: Factor) -> Json:
    colours = legends.colours_of(view, factor)
    return {**factor._asdict(), "codes": factor.codes.tolist(), "colours": colours}


def _boxes(view: ClusterView, measured: Floats) -> tuple[Floats, Sequence[str]]:
    """Each sample's values, whether samples are the columns or, if there are few, the rows."""
    values = np.where(np.isnan(view.measured()), np.nan, measured)
    if view.noun == "sample" and len(values) < len(view.conditions):
        return box_quantiles(values.T), view.data.names
    return box_quantiles(values), view.conditions


def _watch(view: ClusterView, followed: Ints) -> tuple[Json, Json]:
    """The start and each round; or, where there are none, only the end."""
    result, plane = view.result, project(view.result)
    rounds = replay(result, followed, min(MAX_FRAMES, MAX_CENTROID_CELLS // result.centroids.size))
    last = Frame(1, result.gene_labels[followed], result.centroids, np.array(result.sizes))
    frames = rounds.frames if rounds else [last]
    centroids = np.concatenate([frame.centroids for frame in frames])
    centroids[np.isnan(centroids[:, 0])] = np.nanmean(centroids, axis=0)  # empty, and never drawn
    points, places = plane.points[followed], plane.place(centroids)
    facts = {
        "frames": [{"number": frame.number, "sizes": frame.sizes.tolist()} for frame in frames],
        "moved": rounds.moved if rounds else [],
        "objectives": rounds.objectives if rounds else [],
        "followed": len(followed),
        "description": plane.description,
        "axisNames": plane.axis_names,
        "equalUnits": plane.equal_units,
    }
    arrays = {
        "xs": pack_floats(points[:, 0]),
        "ys": pack_floats(points[:, 1]),
        "frameLabels": pack_integers([frame.labels for frame in frames]),
        "centroids": pack_floats(view.centroid_curves(centroids)),
        "centroidXs": pack_floats(places[:, 0]),
        "centroidYs": pack_floats(places[:, 1]),
    }
    return facts, arrays


def _trust(found: Findings) -> Json:
    fits, overlap = found.silhouettes, found.overlap
    return {
        "silhouettes": fits
        and {
            "curves": [curve.round(3).tolist() for curve in fits.curves],
            "means": np.nan_to_num(fits.cluster_means).tolist(),
            "mean": fits.mean,
            "extremes": [
                [fits.values[rows].max(), fits.values[rows].min()] if len(rows) else [0, 0]
                for rows in found.result.members
            ],
        },
        "elbow": found.elbow._asdict(),
        "overlap": overlap
        and {
            "table": overlap.table[:, overlap.column_order].tolist(),
            "columns": overlap.column_order.tolist(),
            "ours": METRIC_NAMES[found.result.metric],
            "theirs": METRIC_NAMES[overlap.metric],
        },
    }
