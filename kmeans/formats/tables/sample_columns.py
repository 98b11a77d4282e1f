"""Which columns of numbers are samples: all whose headings are not known to mean something else."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Set

from kmeans.formats.tables import headings
from kmeans.formats.tables.grid import Grid
from kmeans.formats.tables.headings import has_part, parts
from kmeans.formats.tables.producers import HEADING_SETS, OTHER_MEASURES, TOOLS, Tool
from kmeans.formats.tables.selection import choice_error
from kmeans.provided.errors import InputError, some

Columns = dict[int, str]  # headings, by column
_OF_TESTS = headings.P_VALUES | headings.STATISTICS | headings.FOLD_CHANGES
_MEASURE_WORDS = headings.UNITS | headings.FORMS


def find_tool(header: list[str]) -> Tool | None:
    held = {part for heading in header for part in parts(heading)}
    return next((tool for tool in TOOLS if tool.known_by & held), None)


def find_samples(grid: Grid, numeric: list[int], tool: Tool | None, listed: Set[str]) -> list[int]:
    """The columns that measure samples. Where several sets could, the user has to choose.

    Args:
        grid: A table with a header.
        numeric: Its columns of numbers.
        tool: The program that wrote it, if that writes several measures for each sample.
        listed: The headings that a sample sheet names, which are samples whatever they say.
    """
    columns = {column: grid.header[column] for column in numeric}
    in_sheet = {column for column, heading in columns.items() if heading in listed}
    for measure in tool.measures if tool else ():
        if measured := _of_measure(columns, measure):
            return sorted(in_sheet or measured)

    known = _of_known_sets(grid.header)
    known.update(column for column, heading in columns.items() if _is_annotation(heading))
    samples = {column: columns[column] for column in sorted(columns.keys() - (known - in_sheet))}
    chosen = _of_one_measure(grid, samples, in_sheet)
    return chosen if in_sheet else _samples_or_results(grid, chosen, columns)


def _of_one_measure(grid: Grid, samples: Columns, in_sheet: Set[int]) -> list[int]:
    """Of counts beside TPM, say, only those that the sheet names. Without one, the user chooses."""
    rivals = _rival_measures(samples)
    if rivals and not in_sheet:
        which = "each sample" if len(rivals[0]) > 1 else "only one sample"
        raise choice_error(grid, f"several measures of {which}", rivals)
    unwanted = {column for measure in rivals if in_sheet.isdisjoint(measure) for column in measure}
    return [column for column in samples if column not in unwanted]


def _samples_or_results(grid: Grid, samples: list[int], numeric: Columns) -> list[int]:
    """The results of tests are the data only where there is nothing else."""
    fold_changes, p_values = _test_results(numeric)
    if samples and len(fold_changes) > len(samples):
        raise choice_error(grid, "columns of several kinds", [samples, fold_changes])
    if samples or fold_changes or len(p_values) > 1:
        return samples or fold_changes or p_values
    raise InputError(
        f"{grid.source} has no samples, only {some(list(map(grid.name, numeric)), 6)}; "
        "give the table of measurements, or choose `columns`"
    )


def _is_annotation(heading: str) -> bool:
    is_row_number = headings.phrase(heading) in headings.ROW_NUMBERS
    return is_row_number or headings.describes_genes(heading) or has_part(heading, _OF_TESTS)


def _of_known_sets(header: list[str]) -> set[int]:
    """The columns of each set of headings that is complete, alone or with one label such as _2h."""
    columns_with: dict[str, dict[str, list[int]]] = defaultdict(dict)  # by part, then by label
    for column, heading in enumerate(header):
        for part, label in parts(heading).items():
            spelled = part if len(part) > 1 or part in heading else part.upper()
            columns_with[spelled].setdefault(label, []).append(column)

    found = set()
    for known in HEADING_SETS:
        first, *required = known.required.split()
        for label, (anchor, *_) in columns_with[first].items():
            if not all(label in columns_with[part] for part in required):
                continue
            for part in {first, *required, *known.optional.split()} - {known.data}:
                if columns := columns_with[part].get(label):  # a sample may be called the same
                    found.add(min(columns, key=lambda column: abs(column - anchor)))
    return found


def _of_measure(columns: Columns, measure: str) -> list[int]:
    """A tool's columns of one measure, without those that sum it over the samples."""
    labels = {
        column: parts(heading)[measure]
        for column, heading in columns.items()
        if measure in parts(heading) and not has_part(heading, OTHER_MEASURES | _OF_TESTS)
    }
    sums = {""}
    if measure.startswith("reporter"):  # channel "1" sums "1 plex a" and "1 plex b"
        sums.update(label.partition(" ")[0] for label in labels.values() if " " in label)
    return [column for column, label in labels.items() if label not in sums] or list(labels)


def _rival_measures(columns: Columns) -> list[list[int]]:
    """The columns of each measure, where headings differ only in it, as s1_count and s1_TPM do."""
    columns_of: dict[tuple[str, ...], list[int]] = defaultdict(list)
    measures_of: dict[tuple[str, ...], set[tuple[str, ...]]] = defaultdict(set)
    for column, heading in columns.items():
        words = headings.words(heading)
        measure = tuple(word for word in words if word in _MEASURE_WORDS)
        sample = tuple(word for word in words if word not in _MEASURE_WORDS)
        columns_of[measure].append(column)
        measures_of[sample].add(measure)
    rivals = {measure for each in measures_of.values() if len(each) > 1 for measure in each}
    return [found for measure, found in columns_of.items() if measure in rivals]


def _test_results(columns: Columns) -> tuple[list[int], list[int]]:
    """The fold changes, and the p-values that are labelled by comparison."""
    fold_changes, p_values = [], []
    for column, heading in columns.items():
        if held := headings.P_VALUES.intersection(parts(heading)):
            if all(parts(heading)[part] for part in held) and "adj" not in parts(heading).values():
                p_values.append(column)
        elif has_part(heading, headings.FOLD_CHANGES):
            fold_changes.append(column)
    return fold_changes, p_values
