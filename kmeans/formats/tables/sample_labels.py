"""What people call the samples, where a file's headings say it in another way."""

from __future__ import annotations

import re

from kmeans.formats.tables.producers import TOOLS
from kmeans.formats.tables.table import Table

_SEPARATOR = r"[\W_]*"


def sample_labels(table: Table) -> list[str]:
    """GEO's titles in place of its accessions, and a tool's headings without their measure."""
    labels = list(table.conditions)
    if table.row_noun == "sample":
        return labels
    if table.format == "GEO series matrix":
        labels = list(table.annotations.get("title", labels))
    for tool in (tool for tool in TOOLS if tool.name == table.format):
        measure = "|".join(_SEPARATOR.join(each) for each in tool.measures)
        pattern = re.compile(rf"^(?:{measure})[\W_]+|[\W_]+(?:{measure})$", re.IGNORECASE)
        labels = [pattern.sub("", label) for label in labels]
    are_distinct = all(labels) and len(set(labels)) == len(labels)
    return labels if are_distinct else list(table.conditions)
