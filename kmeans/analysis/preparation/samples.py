"""Say which samples belong together: annotate, name, order and average a table's columns."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from kmeans.analysis.preparation import steps
from kmeans.analysis.preparation.levels import ordered_levels
from kmeans.analysis.preparation.moments import row_means
from kmeans.formats.sample_sheets import SheetLike, load_sheet, read_sample_sheet, sample_name
from kmeans.formats.tables.conversion import TableLike, as_table
from kmeans.formats.tables.sample_labels import sample_labels
from kmeans.formats.tables.table import RowNumbers, Table
from kmeans.formats.warning import warn
from kmeans.provided.arrays import Floats, Ints
from kmeans.provided.errors import InputError, some
from kmeans.provided.rows import unique_names

GROUP_HEADINGS = ("group", "class", "condition", "treatment")
REPLICATE_HEADINGS = re.compile(r"(?i)rep(licate)?$|run|lane")
NUISANCES = re.compile(r"(?i)batch|donor|patient|subject|mouse|animal|pair|plate|well|date|sex")
TIME_HEADINGS = re.compile(r"(?i)time|day|hour|minute|week|stage|age$")
NAME_HEADINGS = ("label", "name", "sample name", "sample_name")
GEO_FREE_TEXT = ("title", "source", "source 2", "characteristics")
_REPLICATE = re.compile(  # a minus that another separator follows is a sign, as in CD4-_1
    r"(?i)(\s+-\s+|[\s_.,]+|-)?(((bio(logical)?[\s_]*)?rep(licate)?|(?<![a-z])r)[\s_]*)?\d+$"
)


def annotate(
    data: TableLike,
    samples: SheetLike = None,
    group: str | None = None,
    by: str | None = None,
    *,
    order: Sequence[str] = (),
    drop_conditions: Iterable[str] = (),
) -> Table:
    """The table with a sample sheet's annotations, and its columns named and ordered by group.

    Args:
        data: Any table. It may carry annotations of its own.
        samples: The path of a sample sheet or CLS file, a DataFrame, a Series or a dict.
        group: The annotation that orders the columns; by default that of `default_group`. "title"
            is the samples' titles, or their names, without the replicate's number at the end.
        by: A second annotation, which orders the columns within a group.
        order: Levels that come first, in this order. Otherwise controls come first, and the rest
            ascend if they are comparable numbers, or else keep the table's order.
        drop_conditions: Columns to leave out, which the sheet need not list.
    """
    sheet = None if samples is None else load_sheet(samples)
    table = with_sample_sheet(as_table(data, samples=sheet), sheet, drop_conditions)
    is_unasked = group is None and sheet is not None
    if is_unasked:
        group = default_group(table, but=[by])
    table = arranged(table, group, by, order)
    for caution in design_cautions(table, group, by, (), is_unasked):
        warn(caution)
    return table


def with_sample_sheet(table: Table, samples: SheetLike, drop_conditions: Iterable[str]) -> Table:
    unwanted = steps.condition_names(table, drop_conditions)
    if samples is not None:
        sheet = read_sample_sheet(samples, table.conditions, unwanted)
        unused = f"in the sample sheet but not in the table: {some(sheet.unused)}"
        notes = [*table.notes, unused] if sheet.unused else table.notes
        table = replace(table, annotations={**table.annotations, **sheet.annotations}, notes=notes)
    return steps.drop_conditions(table, unwanted) if unwanted else table


def arranged(table: Table, group: str | None, by: str | None, order: Sequence[str]) -> Table:
    if by:
        required(group, "by")
    if group == "title":
        table = _with_annotation(table, "title", _without_replicate_numbers(table))
    keys = [annotation_key(table, key) for key in (group, by) if key]
    if unknown := set(order).difference(*(_levels(table, key) for key in keys)):
        raise InputError(f"`order` names {min(unknown)!r}, which is no level of `group` or `by`")
    if keys:
        ranks = [_ranks(table.annotations[key], order) for key in reversed(keys)]
        table = _named(table, keys[0]).with_conditions(np.lexsort(ranks))
    return table


def annotation_key(table: Table, wanted: str) -> str:
    """An annotation's own heading, given in any letter case."""
    for key in sorted(table.annotations, key=lambda key: key != wanted):
        if key.casefold() == wanted.casefold():
            return key
    if not table.annotations:
        raise InputError(f"nothing says what {wanted!r} is for each sample; give `samples`")
    raise InputError(
        f"the samples have no {wanted!r}; choose from {some(list(table.annotations), 20)}"
    )


def possible_groups(table: Table) -> list[str]:
    """The annotations that put the samples in several groups, some with replicates."""
    return [
        key
        for key, cells in table.annotations.items()
        if key != "symbol" and all(cells) and 1 < len(set(cells)) < len(cells)
    ]


def factors(table: Table) -> list[str]:
    """The possible groups, but for replicates' numbers and what GEO's submitters type freely."""
    free_text = GEO_FREE_TEXT if table.format == "GEO series matrix" else ()
    keys = [key for key in possible_groups(table) if key not in free_text]
    return [key for key in keys if not REPLICATE_HEADINGS.match(key)]


def default_group(table: Table, but: Iterable[str | None] = ()) -> str | None:
    """The annotation that is plainly the group: it is headed so, or is the only factor."""
    taken = {key.casefold() for key in but if key}
    free = [key for key in table.annotations if key.casefold() not in taken]
    keys = [key for key in factors(table) if key in free and not NUISANCES.match(key)]
    if named := [key for key in keys if key.casefold() in GROUP_HEADINGS]:
        return _if_all_alike(table, named)
    if not keys:  # perhaps a time course without replicates
        times = filter(TIME_HEADINGS.match, free)
        return _if_all_alike(table, [key for key in times if _differs_for_each(table, key)])
    has_single_sample = np.bincount(group_labels(table, keys[0])).min() == 1
    if has_single_sample and len(table.annotations) > 1:
        return None  # a level that one sample has may be a typing error
    return _if_all_alike(table, keys)


def _if_all_alike(table: Table, keys: Sequence[str]) -> str | None:
    """The first annotation, if they all group the samples in the same way."""
    ways = {tuple(group_labels(table, key)) for key in keys}
    return keys[0] if len(ways) == 1 else None


def design_cautions(
    table: Table, group: str | None, by: str | None, batch: Sequence[str], is_unasked: bool
) -> Iterator[str]:
    """A sentence about labels that may be mistyped, and about factors that were passed over."""
    for key in filter(None, [group, by, *batch]):
        spellings: dict[str, list[str]] = {}
        for level in dict.fromkeys(_levels(table, key)):
            spellings.setdefault("".join(level.split()).casefold(), []).append(level)
        for alike in (each for each in spellings.values() if len(each) > 1):
            yield (
                f"The labels {' and '.join(map(repr, alike))} of {key} differ only in case or "
                "spaces. They were kept apart; if they are one, spell them alike."
            )
    if group and is_unasked and (unused := unused_factors(table, group, by, *batch)):
        yield (
            f"The samples were grouped by {group}, but also differ in {some(unused, 5)}, which was "
            "not used. Give it as `by` if it is a second factor, as `batch`, or as `combine` if it "
            "names samples that were measured several times."
        )


def unused_factors(table: Table, *used: str | None) -> list[str]:
    """The factors that vary among samples which these annotations make replicates."""
    groups = group_labels(table, *used).max()
    return [key for key in factors(table) if group_labels(table, *used, key).max() > groups]


def required(group: str | None, purpose: str) -> str:
    if not group:
        raise InputError(f"`{purpose}` needs to know which samples are replicates; give `group`")
    return group


def group_names(table: Table, *keys: str | None) -> list[str]:
    """For each column, its levels of these annotations, such as "Day4 Female"."""
    return [" ".join(levels) for levels in _combinations(table, keys)]


def group_labels(table: Table, *keys: str | None) -> Ints:
    """For each column, its group's number from 0, in order of first appearance."""
    numbers: dict[tuple[str, ...], int] = {}
    return np.array([numbers.setdefault(each, len(numbers)) for each in _combinations(table, keys)])


def members_of_groups(labels: Ints) -> list[list[int]]:
    return [np.flatnonzero(labels == label).tolist() for label in range(labels.max() + 1)]


def average(data: TableLike, group: str, by: str | None = None) -> Table:
    """The mean of the replicates, for each level of the annotation `group`, and of `by` in it."""
    table = as_table(data)
    members = members_of_groups(group_labels(table, group, by))
    names = group_names(table, group, by)
    return merged(
        table,
        members,
        f"Replicates of the same {' and '.join(filter(None, [group, by]))} were averaged.",
        values=np.column_stack([row_means(table.values[:, columns]) for columns in members]),
        conditions=[names[columns[0]] for columns in members],
    )


def merged(
    table: Table, members: list[list[int]], sentence: str, values: Floats, conditions: list[str]
) -> Table:
    """The table with a column for each list of members, and the annotations that they share."""
    shared = {
        key: [cells[columns[0]] for columns in members]
        for key, cells in table.annotations.items()
        if all(len({cells[column] for column in columns}) == 1 for columns in members)
    }
    return steps.recorded(
        table, sentence, values=values, conditions=conditions, annotations=shared, origin=None
    )


def _combinations(table: Table, keys: Iterable[str | None]) -> list[tuple[str, ...]]:
    return list(zip(*(_levels(table, key) for key in keys if key))) or [()] * len(table.conditions)


def _levels(table: Table, key: str) -> Sequence[str]:
    """Each sample's label, exactly as it was written."""
    cells = table.annotations[annotation_key(table, key)]
    if not all(cells):
        raise InputError(
            f"sample {table.conditions[list(cells).index('')]} has no {key} (it is empty or NA); "
            "give it one, or leave it out with `drop_conditions`"
        )
    return cells


def _ranks(cells: Sequence[str], first: Sequence[str]) -> list[int]:
    rank = {level: place for place, level in enumerate(ordered_levels(cells, first))}
    return [rank[cell] for cell in cells]


def _without_replicate_numbers(table: Table) -> Sequence[str]:
    titles = table.annotations.get("title") or sample_labels(table)
    stems = [_REPLICATE.sub("", sample_name(title)) or title for title in titles]
    return stems if len(set(titles)) == len(titles) and len(set(stems)) > 1 else titles


def _differs_for_each(table: Table, key: str) -> bool:
    return len(set(table.annotations[key]) - {""}) == len(table.conditions)


def _with_annotation(table: Table, key: str, cells: Sequence[str]) -> Table:
    return replace(table, annotations={**table.annotations, key: cells})


def _named(table: Table, group: str) -> Table:
    """Columns take their names from the sheet, or from their groups if they have none."""
    for key, cells in table.annotations.items():
        if key.casefold() in NAME_HEADINGS and _differs_for_each(table, key):
            return replace(table, conditions=list(cells))
    if list(table.conditions) != list(RowNumbers(len(table.conditions), first=1)):
        return table
    names = [f"{level} {name}" for level, name in zip(table.annotations[group], table.conditions)]
    return replace(table, conditions=unique_names(names))
