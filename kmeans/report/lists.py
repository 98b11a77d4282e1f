"""The part of the payload that the reader looks things up in: terms, genes and samples."""

from __future__ import annotations

import math

import numpy as np

from kmeans.analysis.interpretation import Interpretation
from kmeans.analysis.summaries.groups import find_factor
from kmeans.figures.overviews import chance
from kmeans.figures.style import level_colours
from kmeans.formats.results.tsv import as_text
from kmeans.report.packing import Json, pack_json
from kmeans.report.study import Study

NO_GROUP_COLOUR = "#6b7480"


def term_lists(meaning: Interpretation | None) -> list[list[Json]]:
    """Each cluster's significant terms. Their genes are safe to paste into a spreadsheet."""
    if meaning is None:
        return []
    symbols = meaning.symbols
    return [
        [
            {
                "heading": heading,
                "id": term.term,
                "name": term.name or term.term,
                "fdr": chance(term.log_fdr),
                "fold": round(term.fold_enrichment, 1),
                "genes": sorted(as_text(symbols.get(gene, gene)) for gene in term.genes),
            }
            for heading, terms in meaning.significant(label).items()
            for term in terms
        ]
        for label in range(meaning.cluster_count)
    ]


def study_facts(study: Study) -> Json:
    genes, plane = study.genes, study.sample_map
    groups = find_factor({"group": study.sample_groups}, "group")
    colours = [*level_colours(groups, 0)[:-1], NO_GROUP_COLOUR]
    return {
        "groups": list(genes.groups),
        "unit": genes.unit,
        "isLog2": genes.is_log2,
        "samples": list(study.samples["sample"]),
        "sampleColours": [colours[code] for code in groups.codes],
        "legend": list(zip(groups.levels, colours)),
        "points": plane.points.tolist(),
        "axisNames": plane.axis_names,
    }


def study_arrays(study: Study) -> Json:
    genes, correlations = study.genes, study.sample_map.correlations
    reasons = list(dict.fromkeys(genes.reasons))
    facts = {
        "names": list(genes.names),
        "symbols": list(genes.symbols),
        "reasons": reasons,
        "reasonOf": list(map(reasons.index, genes.reasons)),
        "means": _rounded(genes.means.ravel().tolist(), 3),
        **{
            key: _rounded(list(column), 2 if key == "fdr" else 3)
            for key, column in genes.statistics.items()
        },
    }
    markers = [
        [[each.row, round(each.difference, 2), round(each.t, 1)] for each in found]
        for found in study.markers
    ]
    return {
        "genes": pack_json(facts),
        "markers": pack_json(markers),
        "correlations": pack_json(
            None if correlations is None else np.round(correlations, 4).tolist()
        ),
    }


def _rounded(numbers: list[float], digits: int) -> list[float | None]:
    """To so many significant digits, which is all that is shown. JSON has no NaN."""
    return [float(f"{number:.{digits}g}") if math.isfinite(number) else None for number in numbers]
