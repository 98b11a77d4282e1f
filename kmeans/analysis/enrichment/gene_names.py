"""Find the gene that a listed name means."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence, Set
from functools import cached_property

# What we add to a repeated name, and the version of an Ensembl id.
_SUFFIX = re.compile(r"(?:(?<=[GTP]\d{11})\.\d+(?:_PAR_Y)?)?(?:#\d+)?$")
_REFSEQ_VERSION = re.compile(r"^(N[MR]_\d+)\.\d+$")
_BETWEEN_PARTS = re.compile(
    r"(?<![^;_])(?:sp|tr)\|"  # UniProt's databases
    r"|[|;]|///?| \(|\)$|^gene[:-]|[_: ](?=ENS)|(?<=G\d{11})(?:\.\d+)?[_: ]"
)
# A gene may have a row for each of its transcripts or probes, but not a fifth of a table.
MAX_ROWS_OF_A_GENE, MAX_SHARE_OF_A_GENE = 3, 0.2
Names = Sequence[Sequence[str]]  # some for each gene
_NONE: Set[str] = frozenset()


class NameIndex:
    """Each gene has names of several ranks, such as id and symbol, and last of all synonyms.

    A name that two genes share at its best rank means neither.

    >>> index = NameIndex([["ADH1"], ["ADC1"]], synonyms=[["ADC1", "old", "x"], ["old"]])
    >>> index.find("adh1#2"), index.find("ADC1"), index.find("old"), index.find("x", "ADC1")
    (0, 1, None, 1)
    """

    def __init__(self, *ranks: Names, synonyms: Names = ()) -> None:
        self._own, self._synonyms = _Lookup(ranks), _Lookup([synonyms])

    def find(self, *names: str, ignore_case: bool = True, shared: Set[str] = _NONE) -> int | None:
        """The gene that the first known one of these names means. A synonym is the last resort.

        Args:
            names: Several names of one gene.
            ignore_case: Whether to try other cases of a name that is not known as it is written.
            shared: The parts of compound names that are no names; see `shared_parts`.
        """
        if names and (gene := self._own.exact.get(names[0])) is not None:  # the usual case
            return gene
        by_synonym = None
        for name in names:
            for spelling in spellings(name, shared):
                gene, is_synonym = self._meaning(spelling, ignore_case)
                if gene is not None and not is_synonym:
                    return gene
                by_synonym = gene if by_synonym is None else by_synonym
        return by_synonym

    def _meaning(self, name: str, ignore_case: bool) -> tuple[int | None, bool]:
        """The gene, and whether this is only its synonym."""
        # Case can tell genes apart: the fly has both `dl` and `Dl`.
        for lookup in (self._own, self._synonyms):
            if name in lookup.exact:
                return lookup.exact[name], lookup is self._synonyms
        for lookup in (self._own, self._synonyms) if ignore_case else ():
            if lookup.has_in_any_case(name):
                return lookup.folded[name.casefold()], lookup is self._synonyms
        return None, False


class _Lookup:
    """From a name to the gene that has it at the best rank, or to None if several do."""

    def __init__(self, ranks: Sequence[Names]) -> None:
        self._ranks = ranks

    @cached_property
    def exact(self) -> dict[str, int | None]:
        return self._owners(str)

    @cached_property
    def folded(self) -> dict[str, int | None]:
        return self._owners(str.casefold)

    def has_in_any_case(self, name: str) -> bool:
        """Quicker than making `folded`, which unknown ids would otherwise always cost."""
        return name.casefold() in self._folded_names

    @cached_property
    def _folded_names(self) -> set[str]:
        return set(map(str.casefold, self.exact))

    def _owners(self, spell: Callable[[str], str]) -> dict[str, int | None]:
        owners: dict[str, int | None] = {}
        for rank in reversed(self._ranks):
            of_rank: dict[str, int | None] = {}
            for gene, names in enumerate(rank):
                for name in map(spell, names):
                    if of_rank.setdefault(name, gene) != gene:
                        of_rank[name] = None
            owners |= of_rank
        owners.pop("", None)
        return owners


def spellings(name: str, shared: Set[str] = _NONE) -> list[str]:
    """The name, then without its suffixes, then each part of a compound name that could be one.

    >>> spellings("FKBP5|ENSG00000096060.14|2289")[1:], spellings("sp|P04217")[1:]
    (['FKBP5', 'ENSG00000096060'], ['P04217'])
    """
    if name.isalnum():
        return [name]
    bare = without_suffix(name)
    wholes = [name] if bare == name else [name, bare]
    return wholes + [part for part in _parts(bare) if part not in shared]


def shared_parts(names: Sequence[str]) -> set[str]:
    """The parts of compound names that so many rows have that they must be a tag, and no gene."""
    compound = (name for name in names if not name.isalnum())
    uses = Counter(part for name in compound for part in set(_parts(name)))
    most = max(MAX_ROWS_OF_A_GENE, MAX_SHARE_OF_A_GENE * len(names))
    return {part for part, rows in uses.items() if rows > most}


def _parts(name: str) -> list[str]:
    parts = _BETWEEN_PARTS.split(name)
    if len(parts) == 1:
        return []
    return [without_suffix(part) for part in map(str.strip, parts) if part and not part.isdecimal()]


def without_suffix(name: str) -> str:
    if "." not in name and "#" not in name:
        return name
    return _REFSEQ_VERSION.sub(r"\1", _SUFFIX.sub("", name))


def first_names(genes: dict[str, int], names: Iterable[str]) -> dict[int, str]:
    """The genes among `names`, each once, with the first name that means it."""
    found: dict[int, str] = {}
    for name in names:
        if name in genes:
            found.setdefault(genes[name], name)
    return found
