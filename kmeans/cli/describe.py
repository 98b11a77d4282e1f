"""Say how a table is read, and what is in it.

example:
  python -m kmeans describe yeast_stress.pcl
"""

from __future__ import annotations

import argparse
import json
import math
from collections.abc import Iterable

from kmeans.analysis.preparation.description import Description, describe
from kmeans.analysis.preparation.kinds import KINDS, advice, fitting_kinds
from kmeans.cli import console, inputs
from kmeans.formats.tables.table import Table
from kmeans.provided.errors import some

FIRST_ROWS, FIRST_CONDITIONS = 5, 6
STATISTICS = ("count", "mean", "sd", "min", "q1", "median", "q3", "max")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    inputs.add_table(parser, fills=False)
    parser.add_argument("--json", action="store_true", help="print JSON, for scripts")


def run(args: argparse.Namespace) -> int:
    table = inputs.read_input(args)
    found = describe(table)
    console.show(_as_json(table, found) if args.json else _as_text(table, found))
    if hint := advice(table):
        console.say(hint)
    return 0


def _as_json(table: Table, found: Description) -> str:
    def numbers(values: Iterable[float]) -> list[float | None]:
        return [None if math.isnan(value) else value for value in values]

    first_rows = zip(table.names[:FIRST_ROWS], table.values[:FIRST_ROWS].tolist())
    document = found._asdict() | {
        "by_condition": [
            {"name": row.name, **dict(zip(STATISTICS, numbers(row[1:])))}
            for row in found.by_condition
        ],
        "first_rows": [{"name": name, "values": numbers(values)} for name, values in first_rows],
        "notes": list(table.notes),
        "annotations": {key: list(cells) for key, cells in table.annotations.items()},
        "preparation": list(table.preparation),
    }
    return json.dumps(document, indent=2) + "\n"


def _as_text(table: Table, found: Description) -> str:
    facts = [
        f"format: {found.format}",
        *table.notes,
        f"genes: {found.genes}",
        f"conditions: {found.conditions}",
        f"missing cells: {found.missing}",
        f"repeated rows, counted once: {found.repeated_rows}",
        f"repeated names with other values: {found.repeated_names}",
        f"flat genes: {found.flat_genes}",
        f"values look like: {'; or '.join(KINDS[kind] for kind in fitting_kinds(table.values))}",
        *(
            f"samples' {key}: {some(list(dict.fromkeys(cells)), 6)}"
            for key, cells in table.annotations.items()
        ),
        *(f"prepared: {step}" for step in table.preparation),
    ]
    more = ["..."] if found.conditions > FIRST_CONDITIONS else []
    first_rows = console.format_columns(
        ["gene", *(_brief(name, 16) for name in table.conditions[:FIRST_CONDITIONS]), *more],
        (
            [_brief(name, 30), *map(_number, values[:FIRST_CONDITIONS]), *more]
            for name, values in zip(table.names[:FIRST_ROWS], table.values)
        ),
        left="<",
    )
    conditions = console.format_columns(
        ["condition", *STATISTICS],
        ([_brief(row.name, 44), row.present, *map(_number, row[2:])] for row in found.by_condition),
        left="<",
    )
    return "\n".join([*facts, "", first_rows, conditions])


def _number(value: float) -> str:
    return (
        "NA" if math.isnan(value) else f"{value:.0f}" if 1e3 < abs(value) < 1e12 else f"{value:.4g}"
    )


def _brief(name: str, longest: int) -> str:
    return name if len(name) <= longest else "..." + name[3 - longest :]
