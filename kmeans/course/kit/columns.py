"""What is known of the columns of a kit's tables."""

from __future__ import annotations

import textwrap

from kmeans.course.kit.assignment import Assignment

_LUNG = {"adenocarcinoma": 22, "normal lung": 14, "small-cell": 6, "squamous": 14, "carcinoid": 14}
_SAMPLE_COLUMNS = {
    "human_cancer.pcl": "Each is a sample of human lung: 1-22 are adenocarcinomas, 23-36 normal "
    "lung, 37-42 small-cell carcinomas, 43-56 squamous carcinomas, and 57-70 carcinoids. A value "
    "compares the sample with the gene's mean.",
    "yeast_stress.pcl": "Each is yeast at some time after a change of environment, such as heat "
    "or starvation. Our source does not say which column is which.",
}


def is_lung_sample(assignment: Assignment, file: str) -> bool:
    return file == "human_cancer.pcl" and assignment.is_sample(file)


def column_labels(assignment: Assignment, file: str) -> list[str]:
    """One for each column; or none, if they are only numbered."""
    if is_lung_sample(assignment, file):
        return [kind for kind, count in _LUNG.items() for _ in range(count)]
    names = [str(name) for name in assignment.tables[file].table.conditions]
    return [] if names == [str(n) for n in range(1, len(names) + 1)] else names


def described_columns(assignment: Assignment, file: str) -> str:
    """An item of a list in the handout."""
    if file in _SAMPLE_COLUMNS and assignment.is_sample(file):
        columns = _SAMPLE_COLUMNS[file]
    elif names := column_labels(assignment, file):
        columns = f"In order, they are {', '.join(names)}."
    else:
        columns = "Each is one sample. The table does not name them."
    genes, conditions = assignment.tables[file].values.shape
    text = f"- `{file}` has {genes} genes and {conditions} conditions. {columns}"
    return textwrap.fill(text, 100, subsequent_indent="  ")
