"""Call the student's code on one input, and say what came back. Judging happens elsewhere.

Each TODO has a probe of its name here. What else it notices goes into `trace`.
"""

from __future__ import annotations

import base64
import importlib
import math
import numbers
import shutil
import sys
from collections.abc import Iterator, Set
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from .loading import place_of
from .rounds import Interrupted, names_in, replaced, their, watching
from .tasks import Json
from .values import cluster_of

MAX_FILE_BYTES = 20 << 20


class CollidingName(str):
    """All these names have one hash, as any two names may by chance."""

    def __hash__(self) -> int:
        return 1


class RehashedName(str):
    """A name with another hash, as it has whenever Python is started again."""

    def __hash__(self) -> int:
        return hash(f"another run {self}")


class WatchedSet(set[Any]):
    """Notes where the student's code takes a gene out."""

    place = ""

    def pop(self) -> Any:
        self.place = self.place or place_of(sys._getframe())
        return super().pop()

    def remove(self, gene: Any) -> None:
        self.place = self.place or place_of(sys._getframe())
        super().remove(gene)


WatchedSet.__name__ = "set"  # in the errors that a student sees


def plain(value: Any) -> Any:
    """Numbers and sequences of any kind as JSON has them, and anything else as its repr."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, numbers.Number) and not isinstance(value, complex):
        return float(value)  # type: ignore[arg-type]
    if isinstance(value, list | tuple):
        return [plain(item) for item in value[:1000]]
    return repr(value)[:200]


def _genes(given: Json, key: str = "rows") -> list[Any]:
    gene, as_name = their("Gene"), CollidingName if given.get("colliding") else str
    return [gene(as_name(name), values) for name, values in given[key]]


def _table_file(rows: list[Any]) -> str:
    lines = ["\t".join([name, *map(repr, values)]) + "\n" for name, values in rows]
    Path("rows.pcl").write_text("".join(lines), encoding="utf-8")
    return "rows.pcl"


def _kmeans(rows: list[Any]) -> Any:
    return their("KMeans")(_table_file(rows))


def _printed() -> list[str]:
    """The lines printed since the last call."""
    return list(sys.stdout.take().splitlines())  # type: ignore[union-attr]


@contextmanager
def _unchanged(cluster: Any) -> Iterator[None]:
    """Taking a gene out is a mistake unless it is put back, and explains any error that follows."""
    if type(cluster.genes) is set:
        with suppress(AttributeError):
            cluster.genes = WatchedSet(cluster.genes)
    genes, before = cluster.genes, names_in([cluster])
    try:
        yield
    finally:
        if names_in([cluster]) != before:
            raise Interrupted("changes-the-set", getattr(genes, "place", ""))


def _equality(a: Any, b: Any, lookalike: Any) -> Json:
    equal = a.__eq__(b)
    facts: Json = {"equal": None if equal is None else bool(a == b)}
    facts["equals_itself"] = bool(a == a)
    try:
        facts["equals_other_types"] = any(bool(a == other) for other in (7, None, lookalike))
    except (AttributeError, TypeError):
        facts["equals_other_types"] = True
    return facts


def gene_equality(given: Json, trace: Json) -> Any:
    a, b = _genes(given)
    facts = _equality(a, b, a.name)
    trace["hashing"] = True
    hashes = {hash(their("Gene")(f"YAL{number:03}W", [1])) for number in range(30)}
    return {**facts, "same_hash": hash(a) == hash(b), "hashes_vary": len(hashes) > 5}


def _distance(given: Json, trace: Json) -> Any:
    a, b = _genes(given)
    return plain(getattr(a, f"{given['metric']}_distance")(b))


euclidean = spearman = _distance


def cluster_set(given: Json, trace: Json) -> Any:
    genes = _genes(given)
    bystander, cluster = cluster_of([]), cluster_of(genes, their("Gene")("kept", [0, 0]))
    return {
        "is_set": isinstance(cluster.genes, Set),
        "all_genes": all(isinstance(member, their("Gene")) for member in cluster.genes),
        "names": (names_in([cluster]) or [[]])[0],
        "shared": len(bystander.genes) > 0,
    }


def cluster_equality(given: Json, trace: Json) -> Any:
    a, b = cluster_of(_genes(given, "a")), cluster_of(_genes(given, "b"))
    with _unchanged(a), _unchanged(b):
        return _equality(a, b, list(a.genes))


def print_names(given: Json, trace: Json) -> Any:
    cluster = cluster_of(_genes(given))
    _printed()
    with _unchanged(cluster):
        cluster.print_gene_names()
    return _printed()


def centroid(given: Json, trace: Json) -> Any:
    first, *others = _genes(given)
    if given.get("empty"):
        return plain(cluster_of([], first).centroid().values)
    cluster = cluster_of([first])
    if given.get("grows"):
        with suppress(AttributeError):  # as below
            cluster.centroid()
    for gene in others:
        cluster.add_gene(gene)
    try:
        with _unchanged(cluster):
            return plain(cluster.centroid().values)
    except (AttributeError, IndexError, TypeError, ValueError):
        # Provided code fails on means of the wrong shape or a set of names; its error is no help.
        means = plain(cluster.mean_values())
        is_list = isinstance(means, list) and all(isinstance(mean, float) for mean in means)
        is_usable = is_list and len(means) == len(first.values) and all(map(math.isfinite, means))
        if is_usable and first in list(cluster.genes):
            raise
        return means


def _gene_names(genes: Any) -> Any:
    if not hasattr(genes, "__iter__"):
        return plain(genes)
    items, gene = list(genes), their("Gene")
    is_genes = all(isinstance(item, gene) for item in items)
    return [item.name for item in items] if is_genes else repr(items)[:200]


def _start(given: Json, trace: Json) -> Any:
    kmeans, k = _kmeans(given["rows"]), given["k"]
    if "seeds" in given:
        starts = [_gene_names(kmeans.random_genes(k, seed)) for seed in given["seeds"]]
    else:
        starts = [_gene_names(kmeans.first_genes(k))]
    facts = {"starts": starts, "genes": _gene_names(kmeans.genes)}
    if given.get("rehashed"):
        kmeans.genes = [their("Gene")(RehashedName(name), row) for name, row in given["rows"]]
        facts["rehashed"] = [_gene_names(kmeans.random_genes(k, seed)) for seed in given["seeds"]]
    return facts


first_start = random_start = _start


def _clustering(result: Any) -> Any:
    names = None if isinstance(result, dict) else names_in(result)
    return repr(result)[:200] if names is None and result is not None else names


def assign(given: Json, trace: Json) -> Any:
    kmeans, gene = _kmeans(given["rows"]), their("Gene")
    named = {each.name: each for each in kmeans.genes}
    old = [
        cluster_of([named[name] for name in names], gene("centroid", kept))
        for names, kept in zip(given["clusters"], given["kept"])
    ]
    old_sets = [cluster.genes for cluster in old]
    distance = getattr(gene, f"{given['metric']}_distance")
    try:
        result = kmeans.assign_genes(old, distance)
    except AttributeError as error:
        if not isinstance(error.obj, their("KMeans")):
            raise
        _start_the_loop(kmeans, len(old), given["metric"])
        result = kmeans.assign_genes(old, distance)
    names = _clustering(result)
    trace["old_changed"] = names_in(old) != given["clusters"]
    trace["genes_changed"] = _gene_names(kmeans.genes) != list(named)
    if isinstance(names, list):
        sets = {id(cluster.genes) for cluster in result}
        trace["old_changed"] |= any(id(genes) in sets for genes in old_sets)
        trace["repeats_a_cluster"] = len(sets) < len(result)
        trace["kept"] = [None if len(each.genes) else _kept_centroid(each) for each in result]
    return names


def _start_the_loop(kmeans: Any, k: int, metric: str) -> None:
    """Run it up to its first round, since it may set attributes for the rounds, such as self.k."""

    def stop(*arguments: Any, **options: Any) -> None:
        raise Interrupted

    with suppress(Exception, Interrupted), replaced(type(kmeans), "assign_genes", stop):
        kmeans.perform_clustering(k, metric)


def _kept_centroid(cluster: Any) -> Any:
    try:
        return plain(cluster.centroid().values)
    except (AttributeError, TypeError, ValueError):
        return None


def _run(kmeans: Any, *arguments: Any) -> Any:
    return _clustering(kmeans.perform_clustering(*arguments))


def loop(given: Json, trace: Json) -> Any:
    if "count_to" in given:
        return _count(given["count_to"])
    kmeans, arguments = _kmeans(given["rows"]), (given["k"], given["metric"])
    their_equality = their("Gene").__eq__

    def equality(gene: Any, other: Any) -> Any:
        if gene.name == getattr(other, "name", None) == "centroid":
            trace.setdefault(
                "compares_centroids", place_of(sys._getframe(), ["perform_clustering"])
            )
        return their_equality(gene, other)

    with watching(trace), replaced(their("Gene"), "__eq__", equality):
        if "seeds" in given:
            return [_run(kmeans, *arguments, "random", seed) for seed in given["seeds"]]
        for earlier in given.get("earlier_runs", ()):
            _run(kmeans, *earlier)
        return _run(kmeans, *arguments)


class _LongRun:
    """A run that needs `last` rounds, while its centroids barely move.

    Real data would need thousands of genes. Here a made-up metric makes the first cluster count in
    binary: gene n + 2 is in it if bit n of the round's number is set. Gene 0 is always in it, and
    gene 1 never is. Each gene has a condition of its own, so a centroid shows its members.
    """

    def __init__(self, last: int) -> None:
        self.last, self.calls = last, 0
        values = np.eye(last.bit_length() + 2) * 1e-20
        self.kmeans = _kmeans([[str(n), row] for n, row in enumerate(values.tolist())])

    def round_reached(self) -> int:
        """Run the student's loop, and read the round's number from its first cluster."""
        return self._number(_run(self.kmeans, 2, self._metric)[0])

    @staticmethod
    def _number(members: Any) -> int:
        return sum(2 ** (int(gene) - 2) for gene in members if int(gene) >= 2)

    def _next_members(self, members: Any) -> set[int]:
        self.calls += 1
        number = min(self._number(members) + 1, self.last)
        return {0} | {bit + 2 for bit in range(number.bit_length()) if number >> bit & 1}

    def _metric(self, a: Any, b: Any) -> float:
        gene, mean = (b, a) if a.name == "centroid" else (a, b)
        if gene.name == "centroid":  # the loop asks how far a centroid has moved
            return float(np.abs(a.values - b.values).max())
        if not mean.values[0]:  # the second cluster's
            return 0.5
        return (
            0.0 if int(gene.name) in self._next_members(mean.values.nonzero()[0].tolist()) else 1.0
        )

    def quick_round(self, clusters: Any, distance: Any) -> Any:
        """What `assign_genes` gives under that metric, without measuring."""
        if self.calls > 4 * self.last:
            raise RuntimeError
        members = self._next_members(gene.name for gene in clusters[0].genes)
        first = [gene for n, gene in enumerate(self.kmeans.genes) if n in members]
        second = [gene for n, gene in enumerate(self.kmeans.genes) if n not in members]
        return [cluster_of(first), cluster_of(second)]


def _count(last: int) -> int:
    """How many rounds the loop takes of a run that needs `last`."""
    # Try a cheap stand-in for assign_genes first. A pass is final; a failure may be the
    # stand-in's fault, so it is tried again with the real method.
    run = _LongRun(last)
    with suppress(Exception), replaced(their("KMeans"), "assign_genes", run.quick_round):
        if run.round_reached() == last:
            return last
    run.calls = 0
    try:
        with watching({}):
            reached = run.round_reached()
    except Exception:
        if run.calls:
            raise
    return reached if run.calls else last  # a loop that knows only named metrics cannot be tried


def main(given: Json, trace: Json) -> Any:
    for path in Path().glob(f"{given['name']}*"):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    table = _table_file(given["rows"])
    program = importlib.import_module("kmeans.main")
    their_loop, early = their("KMeans").perform_clustering, []

    def perform_clustering(*arguments: Any, **options: Any) -> Any:
        result = their_loop(*arguments, **options)
        early.extend(_printed())
        return result

    with replaced(their("KMeans"), "perform_clustering", perform_clustering), watching(trace):
        program.main(table, given["k"], given["metric"], given["name"], *given["start"])
    files = [*Path().glob(f"{given['name']}*.txt"), *Path().glob(f"{given['name']}*.jpg")]
    return {
        "printed": early + _printed(),
        "clustered_at": len(early),  # how many of those lines came before there were clusters
        "from_main": sys.stdout.from_main.getvalue().splitlines(),  # type: ignore[union-attr]
        "files": {
            file.name: base64.b64encode(file.read_bytes()).decode()
            for file in sorted(files)
            if file.stat().st_size < MAX_FILE_BYTES
        },
    }
