"""Notice samples that failed or carry another's label, and changes that the test cannot see."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from kmeans.analysis.preparation import steps
from kmeans.analysis.preparation.linear_models import Batch, changing, design_of, remove_batch
from kmeans.analysis.preparation.moments import unit_scaled
from kmeans.analysis.preparation.samples import factors, group_labels, group_names
from kmeans.analysis.preparation.time_courses import sample_times
from kmeans.formats.tables.conversion import TableLike, as_table
from kmeans.formats.tables.table import Table
from kmeans.provided.arrays import Bools, Floats
from kmeans.provided.errors import InputError

MIN_DEPTH = 0.05
MAX_ISOLATION = 2.5  # times the usual distance between a sample and its nearest
TELLING_GENES = 200
MAX_SWAPPED_RATIO = 0.4  # of the squared distances to another group and to a sample's own
MAX_BATCHES_TRIED = 5


def drop_shallow(table: TableLike, min_depth: float = MIN_DEPTH) -> Table:
    """Leave out the samples whose total is under this share of the median sample's."""
    table = as_table(table)
    if not 0 <= min_depth < 1:
        raise InputError(f"`min_depth` is {min_depth:g}, but must be a share from 0 to under 1")
    totals = np.nansum(table.values, axis=0)
    shallow = totals < min_depth * np.median(totals)
    if not shallow.any():
        return table
    named = (f"{table.conditions[c]} ({totals[c]:,.0f})" for c in np.flatnonzero(shallow).tolist())
    sentence = (
        f"Samples with under {100 * min_depth:g}% of the median sample's {np.median(totals):,.0f} "
        f"reads were left out as failed: {', '.join(named)}."
    )
    return steps.recorded(table.with_conditions(~shallow), sentence)


def suspect_samples(
    table: TableLike, group: str | None = None, by: str | None = None, batch: Batch = None
) -> dict[str, str]:
    """A sentence about each sample that looks failed or swapped.

    The arguments are those of `moderated_f_test`, and the table must still hold any batch effect.
    """
    table = as_table(table)
    if len(table.conditions) < 4:
        return {}
    found = _failed(table, group, by)
    if not group:
        return found
    # A swap between batches spoils their estimates, so look before removing them too, unless
    # unequal shares of a batch could make a sample look like another group.
    design = design_of(table, group, by, batch)
    views = [] if (design.groups.T @ design.batches).any() else [table]
    if batch:
        views.append(remove_batch(table, batch, group, by))
    sound = np.array([name not in found for name in table.conditions])
    for view in views:
        found |= _swapped(view.with_conditions(sound), group, by)
    return found


def missed_changes(
    table: Table, kept: Sequence[str], group: str, by: str | None, batch: Sequence[str], fdr: float
) -> Iterator[str]:
    """A sentence for each unused factor that hides many of the changes from `changing`."""
    unused = [key for key in factors(table) if key not in (group, by, *batch)]
    for key in unused[:MAX_BATCHES_TRIED]:
        with suppress(InputError):  # it is confounded with the groups
            count = len(changing(table, group, by, [*batch, key], fdr).names)
            batches = (
                f"both it and {' and '.join(batch)} as batches" if batch else "it as the batch"
            )
            if count > 1.5 * len(kept) + 10:
                yield (
                    f"The samples also differ by {key}, which was counted as noise. With "
                    f"{batches}, {count:,} genes change rather than {len(kept):,}."
                )


def _failed(table: Table, group: str | None, by: str | None) -> dict[str, str]:
    profiles = _profiles(table)
    products = profiles @ profiles.T
    squares = products.diagonal() + products.diagonal()[:, None] - 2 * products
    np.fill_diagonal(squares, np.inf)
    nearest = np.sqrt(np.maximum(squares.min(axis=1), 0))
    isolation = nearest / (np.median(nearest) or np.inf)
    labels = group_labels(table, group, by)
    # A sample without replicates may well be unlike the rest.
    has_replicates = (np.bincount(labels)[labels] > 1) & bool(group)
    limits = np.where(has_replicates, MAX_ISOLATION, 2 * MAX_ISOLATION)
    return {
        name: f"Sample {name} may have failed: it is {times:.1f} times as far from the most "
        "similar sample as is usual here."
        for name, times, limit in zip(table.conditions, isolation, limits)
        if times > limit
    }


def _swapped(table: Table, group: str, by: str | None) -> dict[str, str]:
    labels, names = group_labels(table, group, by), group_names(table, group, by)
    sizes, found = np.bincount(labels), {}
    profiles = _profiles(table)
    # Medians, so that the other half of a swap does not pull a group its way.
    centres = np.array([np.median(profiles[labels == n], axis=0) for n in range(len(sizes))])
    telling = np.argsort(-centres.var(axis=0))[:TELLING_GENES]
    # As z-scores, so that a few genes with a large effect, such as those of sex, do not decide.
    spreads = np.maximum(profiles[:, telling].std(axis=0), 1e-300)
    profiles, centres = profiles[:, telling] / spreads, centres[:, telling] / spreads
    for column in np.flatnonzero(sizes[labels] > 1).tolist():
        mates = (labels == labels[column]) & (np.arange(len(labels)) != column)
        own = np.square(profiles[column] - np.median(profiles[mates], axis=0)).sum()
        # The centre of a small group is noisy, and so is further from any sample.
        others = np.square(profiles[column] - centres).sum(axis=1) / (1 + 1 / sizes)
        others[labels[column]] = np.inf
        others[labels[_at_neighbouring_times(table, column, group, by)]] = np.inf
        if others.min() < MAX_SWAPPED_RATIO * own / (1 + 1 / mates.sum()):
            name, other = table.conditions[column], names[int(np.argmax(labels == others.argmin()))]
            found[name] = (
                f"Sample {name} may be swapped: it is labelled {names[column]}, but is much more "
                f"like the {other} samples."
            )
    return found


def _at_neighbouring_times(table: Table, column: int, group: str, by: str | None) -> Bools:
    """The samples of the times before and after. A response may be early or late in one animal."""
    for key in filter(None, [group, by]):
        if (times := sample_times(table, key)) is not None:
            distinct, steps_in_time = np.unique(times, return_inverse=True)
            if len(distinct) > 2:
                return np.asarray(np.abs(steps_in_time - steps_in_time[column]) == 1)
    return np.zeros(len(table.conditions), bool)


def _profiles(table: Table) -> Floats:
    """Samples x genes, with a missing cell at its gene's mean."""
    return np.nan_to_num(unit_scaled(steps.center(table).values).T)
