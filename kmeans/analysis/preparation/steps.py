"""Filter and rescale a table's genes.

Each step takes any table, and returns a new Table with a sentence about it added to `preparation`.
Missing values stay missing.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from kmeans.analysis.preparation.moments import row_deviations, row_means
from kmeans.engine.metrics import is_flat, standardize
from kmeans.engine.rows import random_rows
from kmeans.formats.tables.conversion import TableLike, as_table
from kmeans.formats.tables.table import Table
from kmeans.provided.arrays import Bools, Ints
from kmeans.provided.errors import InputError, some

Z_SCORED = "Each gene was scaled to mean 0 and standard deviation 1."
CENTRED = "Each gene's mean was subtracted."
GIVEN_AS_Z_SCORES = "The values were taken to be z-scores."


def recorded(table: Table, sentence: str, **changes: Any) -> Table:
    """The table after a step that the sentence describes."""
    return replace(table, preparation=[*table.preparation, sentence], **changes)


def keep_genes(table: Table, rows: Ints | Bools, which: str) -> Table:
    """Only these rows. `which` completes "genes ..." in the step's sentence."""
    kept = table.with_rows(rows)
    return recorded(kept, f"Of {len(table.names):,} genes, {len(kept.names):,} were kept: {which}.")


def condition_names(table: Table, names: Iterable[str]) -> list[str]:
    """The conditions that `names` mean. A text that is no condition may list several, as "a,b"."""
    texts = [names] if isinstance(names, str) else map(str, names)
    lists = ([text] if text in table.conditions else text.split(",") for text in texts)
    found = [name.strip() for each in lists for name in each]
    if unknown := [name for name in found if name not in table.conditions]:
        raise InputError(
            f"{table.source} has no condition {unknown[0]!r}; it has {some(table.conditions, 20)}"
        )
    return found


def drop_conditions(table: TableLike, names: Iterable[str]) -> Table:
    """Leave out every condition that has one of these names."""
    table = as_table(table)
    unwanted = condition_names(table, names)
    keep = np.array([name not in unwanted for name in table.conditions])
    if not keep.any():
        raise InputError(f"that would drop every condition of {table.source}; keep at least one")
    return recorded(table.with_conditions(keep), f"Samples left out: {', '.join(unwanted)}.")


def floor(table: TableLike, least: float) -> Table:
    """Raise every value under `least` to it, as for intensities lost in the background."""
    table = as_table(table)
    sentence = f"Values under {least:g} were raised to {least:g}."
    return recorded(table, sentence, values=np.maximum(table.values, least))


def log2(table: TableLike, pseudocount: float | None = None) -> Table:
    """Take log2(value + pseudocount).

    Args:
        table: Any table.
        pseudocount: By default 1 if the values are all whole or include a zero, and otherwise 0.
    """
    table = as_table(table)
    values = table.values
    impossible = values < 0 if pseudocount is None else values + pseudocount <= 0
    if impossible.any():
        row, column = map(int, np.unravel_index(impossible.argmax(), impossible.shape))
        raise InputError(
            f"{table.locate(row, column)}: {values[row, column]:g} has no logarithm; leave out "
            "`log2` if these are log ratios already, or give a `floor` or a larger `pseudocount`"
        )
    if pseudocount is None:
        pseudocount = float((values == 0).any() or not (values > np.floor(values)).any())
    argument = f"value + {pseudocount:g}" if pseudocount else "value"
    sentence = f"Values were transformed to log2({argument})."
    return recorded(table, sentence, values=np.log2(values + pseudocount))


def min_expression(table: TableLike, least: float, samples: int = 1) -> Table:
    """Keep the genes that reach `least` in at least this many samples."""
    table = as_table(table)
    is_expressed = np.count_nonzero(table.values >= least, axis=1) >= samples
    which = f"those with a value of {least:g} or more in at least {samples} of the samples"
    return keep_genes(table, is_expressed, which)


def min_change(table: TableLike, least: float) -> Table:
    """Drop the genes whose every value is present and under `least` in absolute value."""
    table = as_table(table)
    is_small = np.abs(table.values).max(axis=1) < least
    return keep_genes(table, ~is_small, f"those that reach {least:g} in absolute value")


def drop_low(table: TableLike, z: float) -> Table:
    """Drop genes whose mean, then whose spread, is over z standard deviations below average.

    Genes that are never detected go too, since enough of them would make that average their own.
    """
    table = as_table(table)
    means = row_means(table.values)
    keep = np.ones(len(means), bool)
    for measure in (means, row_deviations(table.values)):
        among = measure[None, keep]
        keep &= ~(measure < row_means(among) - z * row_deviations(among))
    highest, lowest = np.fmax.reduce(table.values, axis=1), np.fmin.reduce(table.values, None)
    keep &= ~(is_flat(table.values) & ((highest == 0) | (highest == lowest)))
    which = f"those detected, and neither in mean nor in spread over {z:g} SD below average"
    return keep_genes(table, keep, which)


def top(table: TableLike, count: int) -> Table:
    """Keep the `count` genes of highest variance, in the table's order; earlier ones win ties."""
    table = as_table(table)
    ranking = np.argsort(-row_deviations(table.values), kind="stable")
    return keep_genes(table, np.sort(ranking[: check_count(count)]), "the most variable")


def center(table: TableLike) -> Table:
    """Subtract each gene's mean."""
    table = as_table(table)
    centred = table.values - row_means(table.values)[:, None]
    centred[is_flat(table.values)] *= 0
    centred += 0.0  # no -0.0
    return recorded(table, CENTRED, values=centred)


def zscore(table: TableLike) -> Table:
    """Subtract each gene's mean, and divide by its standard deviation. A flat gene becomes 0."""
    table = as_table(table)
    return recorded(table, Z_SCORED, values=standardize(table.values) + 0.0)


def sample(table: TableLike, count: int, seed: int = 0) -> Table:
    """Keep `count` genes at random, in the table's order."""
    table = as_table(table)
    rows = random_rows(len(table.names), check_count(count), seed)
    return keep_genes(table, rows, f"a random sample, with seed {seed}")


def transpose(table: TableLike) -> Table:
    """Swap rows and columns, so that samples are what is clustered."""
    table = as_table(table)
    symbols = {"symbol": table.descriptions} if table.descriptions else {}
    return recorded(
        table,
        "Rows and columns were swapped.",
        names=table.conditions,
        values=table.values.T.copy(),
        conditions=table.names,
        descriptions=table.annotations.get("symbol"),
        origin=None,
        row_of_input=None,
        input_index=None,
        annotations={**table.row_annotations, **symbols},
        row_annotations={key: cells for key, cells in table.annotations.items() if key != "symbol"},
        row_noun="sample" if table.row_noun == "gene" else "gene",
    )


def check_count(count: int) -> int:
    if not isinstance(count, Integral) or count < 1:
        raise InputError(f"cannot keep {count!r} genes; give a whole number of 1 or more")
    return count
