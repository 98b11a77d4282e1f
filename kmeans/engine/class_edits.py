"""Whether the three classes were changed. The engine gives their answers only as they came."""

from __future__ import annotations

import pkgutil
import warnings
import zlib
from functools import cache

from kmeans.cluster import Cluster
from kmeans.gene import Gene
from kmeans.k_means import KMeans

# Of the files to which the tests hold the engine. Update one only after those tests pass.
CHECKSUMS = {"gene.py": 0xD5AFA6A1, "cluster.py": 0xD6BB08B3, "k_means.py": 0xB7C8E839}
AS_WRITTEN = {
    (owner, name): member
    for owner in (Gene, Cluster, KMeans)
    for name, member in vars(owner).items()
    if callable(member) or isinstance(member, property)
}


class EditsNotUsedWarning(UserWarning):
    """The engine ran, although a file of the classes was edited."""


def checksum_of(file: str) -> int:
    source = pkgutil.get_data("kmeans", file) or b""
    return zlib.crc32(source.replace(b"\r\n", b"\n"))


@cache
def edited_files() -> tuple[str, ...]:
    return tuple(file for file in CHECKSUMS if checksum_of(file) != CHECKSUMS[file])


def are_classes_changed() -> bool:
    """In their files, or by a program that has replaced a method."""
    replaced = (vars(owner).get(name) is not member for (owner, name), member in AS_WRITTEN.items())
    return bool(edited_files()) or any(replaced)


def warn_of_unused_edits() -> None:
    if files := ", ".join(edited_files()):
        message = (
            f"this ran on the engine, which does not use your edits to {files}. To run the "
            "classes, use the main command or KMeans.perform_clustering, with euclidean or "
            "spearman, the first or random start, and no other run option"
        )
        warnings.warn(message, EditsNotUsedWarning, stacklevel=1)
