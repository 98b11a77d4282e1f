"""Group motifs into families, and write each as a short label."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from kmeans.analysis.enrichment.gene_names import without_suffix
from kmeans.analysis.motifs.alignment import aligned_distances
from kmeans.analysis.motifs.divergence import MAX_MOTIFS, as_pssm, motif_distances
from kmeans.analysis.trees.hierarchy import cut, leaf_order, linkage_from_distances
from kmeans.engine.progress import Progress, silent
from kmeans.formats.annotations.gene_lists import read_counts
from kmeans.formats.motifs.pssm import MotifFile
from kmeans.formats.motifs.reader import read_motifs
from kmeans.formats.outputs import PathName
from kmeans.formats.results.tsv import format_tsv
from kmeans.provided.arrays import Floats, Ints
from kmeans.provided.errors import InputError, plural, some

FAMILY_HEIGHT = 0.3  # of the tree's, unless the user sets it
LABEL_THRESHOLD = 0.3
LETTERS_PER_POSITION = 3
_PHOSPHORYLATED = {"pS": "s", "pT": "t", "pY": "y"}


def consensus_label(
    matrix: ArrayLike,
    letters: Sequence[str],
    positions: Sequence[int] | None = None,
    threshold: float = LABEL_THRESHOLD,
) -> str:
    """Each position's letters above `threshold`, likeliest first, or `.` for none.

    In a kinase's motif, position 0 is the residue that it phosphorylates, and is starred.

    Args:
        matrix: Probabilities, positions x letters.
        letters: Each column's letter; pS, pT and pY are phosphorylated residues.
        positions: Each row's number, if not from 1.
        threshold: A probability.

    >>> matrix = [[0.8, 0.1, 0.1], [0, 0.4, 0.6], [0.3, 0.3, 0.4]]
    >>> consensus_label(matrix, ["R", "pS", "pT"], [-1, 0, 1], threshold=0.35)
    'R[t/s]*t'
    """
    shares = as_pssm(matrix)
    numbers = range(1, len(shares) + 1) if positions is None else positions
    if shares.shape != (len(numbers), len(letters)):
        raise InputError(
            f"the matrix has shape {shares.shape}, but there are {len(numbers)} positions and "
            f"{len(letters)} letters; name each row and each column"
        )
    shown = [_PHOSPHORYLATED.get(letter, letter) for letter in letters]
    acceptors = set(shown) & set("sty")
    if not acceptors and min(numbers) < 0 and "S" in shown:
        acceptors = set("STY")
    parts = []
    for position, row in zip(numbers, shares.tolist()):
        if position == 0 and acceptors:
            parts.append(_position_label(row, shown, acceptors, threshold) + "*")
        else:
            parts.append(_position_label(row, shown, set(shown), threshold))
    return "".join(parts)


def _position_label(
    shares: Sequence[float], letters: Sequence[str], allowed: set[str], threshold: float
) -> str:
    ranked = sorted(zip(shares, letters), key=lambda pair: -pair[0])
    kept = [letter for share, letter in ranked if share > threshold and letter in allowed]
    text = "/".join(kept[:LETTERS_PER_POSITION]) or "."
    return f"[{text}]" if len(kept) > 1 else text


@dataclass(frozen=True, repr=False)
class MotifTree:
    file: MotifFile
    linkage: Floats  # as SciPy's
    height: float  # motifs joined at or below it are one family
    counts: Mapping[int, int]  # by a motif's place in the file
    label_threshold: float
    notes: list[str]

    @cached_property
    def families(self) -> Ints:
        """Each motif's family, numbered from 0 in leaf order."""
        return cut(self.linkage, 1 + int((self.linkage[:, 2] > self.height).sum()))

    def label(self, members: Sequence[int]) -> str:
        """Such as `AKT1 (n=37): ..RR.[s/t]*....`, for the motifs at these places in the file.

        Several motifs show their mean, unless they would first have to be aligned.
        """
        file, others = self.file, len(members) - 1
        name = file.motifs[members[0]].name + (f" and {others} more" if others else "")
        if all(member in self.counts for member in members):
            name += f" (n={sum(self.counts[member] for member in members)})"
        if others and _needs_aligning(file):
            return name
        mean = np.mean([file.motifs[member].matrix for member in members], axis=0)
        return (
            f"{name}: {consensus_label(mean, file.letters, file.positions, self.label_threshold)}"
        )

    @cached_property
    def rows(self) -> list[tuple[str, int, str]]:
        """Each motif's name, family from 1, and label, in leaf order."""
        return [
            (self.file.motifs[leaf].name, int(self.families[leaf]) + 1, self.label([leaf]))
            for leaf in leaf_order(self.linkage).tolist()
        ]

    def files(self) -> dict[str, str]:
        """The text of each table, by the ending of its name."""
        nodes = [motif.name for motif in self.file.motifs]
        nodes += [f"merge {step}" for step in range(1, len(nodes))]
        merges = [
            (step, nodes[int(left)], nodes[int(right)], height, int(size))
            for step, (left, right, height, size) in enumerate(self.linkage.tolist(), 1)
        ]
        return {
            "_motif_families.tsv": format_tsv(["motif", "family", "label"], self.rows),
            "_motif_merges.tsv": format_tsv(["merge", "left", "right", "height", "motifs"], merges),
        }


def group_motifs(
    motifs: PathName,
    *,
    counts: PathName | None = None,
    colour_threshold: float | None = None,
    label_threshold: float = LABEL_THRESHOLD,
    progress: Progress = silent,
) -> MotifTree:
    """Group motifs into families, by Ward's linkage on their Jensen-Shannon divergence.

    Args:
        motifs: A MEME or JASPAR file, or a table with headings such as -5P and 0pT.
        counts: A table of names and whole numbers, for the labels.
        colour_threshold: Motifs joined at or below this height are one family. The default is 0.3
            of the tree's height.
        label_threshold: A label shows the letters that are likelier than this.
        progress: Called with the number of motifs aligned, and their total.
    """
    if not 0 <= label_threshold < 1:
        raise InputError("`label_threshold` is a probability; give one below 1, such as 0.3")
    file = read_motifs(motifs)
    matrices = [motif.matrix for motif in file.motifs]
    size = plural(len(matrices), "motif")
    if not 2 <= len(matrices) <= MAX_MOTIFS:
        raise InputError(f"{motifs} has {size}; give from 2 to {MAX_MOTIFS:,}")
    widths = " to ".join(map(str, sorted({min(map(len, matrices)), max(map(len, matrices))})))
    shape = f"{widths} positions x {len(file.letters)} letters"
    notes = [f"{motifs}: {size} of {shape} ({file.format})", *file.notes]
    by_place = _counts(counts, file, notes) if counts else {}
    if _needs_aligning(file):
        notes.append(
            f"each pair is compared at its best offset{' and strand' if file.is_dna else ''}"
        )
        distances = aligned_distances(matrices, file.is_dna, progress)
    else:
        distances = motif_distances(matrices)
    linkage = linkage_from_distances(distances, "ward")
    height = FAMILY_HEIGHT * float(linkage[-1, 2]) if colour_threshold is None else colour_threshold
    tree = MotifTree(file, linkage, height, by_place, label_threshold, notes)
    notes.append(
        f"families at height {height:.3g} (see `colour_threshold`): {tree.families.max() + 1}"
    )
    return tree


def _needs_aligning(file: MotifFile) -> bool:
    """Numbered positions are already aligned, and so are protein motifs of one width."""
    widths = {len(motif.matrix) for motif in file.motifs}
    return file.positions is None and (file.is_dna or len(widths) > 1)


def _counts(path: PathName, file: MotifFile, notes: list[str]) -> dict[int, int]:
    by_name = read_counts(path)
    counts = {
        place: by_name[name]
        for place, motif in enumerate(file.motifs)
        for name in (motif.alias, motif.id, without_suffix(motif.name))
        if name in by_name
    }
    lacking = [motif.name for place, motif in enumerate(file.motifs) if place not in counts]
    if not counts:
        raise InputError(
            f"{path} ({some(list(by_name)) or 'empty'}) names none of the motifs "
            f"({some(lacking)}); give each motif's name and its count"
        )
    if lacking:
        notes.append(f"note: no count for {plural(len(lacking), 'motif')}: {some(lacking)}")
    return counts
