"""The TODOs, in the order of work, and what a check can find out about one."""

from __future__ import annotations

from typing import Any, NamedTuple

Json = dict[str, Any]

# Each of the student's files, with its class. A file imports only those before it.
FILES = {"gene.py": "Gene", "cluster.py": "Cluster", "k_means.py": "KMeans", "main.py": ""}

PASSED, WRONG, NOT_STARTED, BLOCKED = "passed", "wrong", "not started", "blocked"


class Task(NamedTuple):
    id: str
    file: str
    methods: tuple[str, ...]
    needs: tuple[str, ...] = ()  # the TODOs that it cannot be tried without

    @property
    def name(self) -> str:
        """What its cases, its probe and its judge are called."""
        return self.id.replace("-", "_")


_SET = ("gene-equality", "cluster-set")
_ROUND = (*_SET, "euclidean", "spearman", "centroid")
_RUN = (*_ROUND, "cluster-equality", "first-start", "assign")
TASKS = {
    task.id: task
    for task in [
        Task("gene-equality", "gene.py", ("__eq__", "__hash__")),
        Task("euclidean", "gene.py", ("euclidean_distance",)),
        Task("spearman", "gene.py", ("spearman_distance",)),
        Task("cluster-set", "cluster.py", ("__init__", "add_gene"), ("gene-equality",)),
        Task("cluster-equality", "cluster.py", ("__eq__",), _SET),
        Task("print-names", "cluster.py", ("print_gene_names",), _SET),
        Task("centroid", "cluster.py", ("mean_values",), _SET),
        Task("first-start", "k_means.py", ("first_genes",)),
        Task("random-start", "k_means.py", ("random_genes",)),
        Task("assign", "k_means.py", ("assign_genes",), _ROUND),
        Task("loop", "k_means.py", ("perform_clustering",), _RUN),
        Task("main", "main.py", ("main",), (*_RUN, "print-names", "loop")),
    ]
}


class Fault(NamedTuple):
    mistake: str  # a key of MISTAKES, or "" if the mistake has no name
    detail: str


class Finding(NamedTuple):
    """If the TODO passed, `mistake` and `detail` are a note, which costs nothing."""

    task: str
    status: str
    mistake: str = ""
    detail: str = ""
    blockers: tuple[str, ...] = ()
    hidden: bool = False  # whether `detail` tells of a case that the kit does not have
    unloadable: str = ""  # the file that could not even be imported, if any
    advice: str = ""  # the sentence of a lab's author, for a mistake that is not in MISTAKES


def files_up_to(file: str) -> list[str]:
    """The files that must be imported to use `file`."""
    names = list(FILES)
    return names[: names.index(file) + 1]
