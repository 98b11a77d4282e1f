"""What the names of conditions say about their place on an axis, and how to shorten them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from kmeans.analysis.preparation.levels import quantities
from kmeans.provided.arrays import Floats

MAX_NAME_LENGTH = 24


def condition_positions(names: Sequence[str]) -> Floats:
    """Where each condition lies on an axis: at its value if the names are rising quantities.

    >>> condition_positions(["0h", "0.5h", "4h"]).tolist()
    [0.0, 0.5, 4.0]
    >>> condition_positions(["heat", "cold"]).tolist()
    [1.0, 2.0]
    """
    amounts = quantities(names)
    if amounts is not None and (np.diff(amounts) > 0).all():
        return amounts
    return np.arange(1.0, len(names) + 1)


def are_numbered(names: Sequence[str]) -> bool:
    """Whether the conditions are just 1, 2, 3, as when the file does not name them."""
    return all(name == str(number) for number, name in enumerate(names, 1))


def short_names(names: Sequence[str], length: int = MAX_NAME_LENGTH) -> list[str]:
    """Names of about `length` letters at most. Those that differ still do.

    >>> short_names(["run/star/WT_1/Aligned.bam", "run/star/KO_1/Aligned.bam"])
    ['WT', 'KO']
    >>> short_names(["mouse_1_liver_biopsy_day3", "mouse_12_liver_biopsy_day5"])
    ['mouse_1…day3', 'mouse_12…day5']
    """
    distinct = list(dict.fromkeys(names))
    are_paths = all(re.search(r"[/\\].*\.[A-Za-z]+$", name) for name in distinct)
    too_long, short = sum(len(name) > length for name in distinct), distinct
    if len(distinct) > 1 and (are_paths or 4 * too_long >= len(distinct)):
        short = _without_shared_ends(short)
        if max(map(len, short)) > length:
            short = _without_shared_words(short)
    short_of = dict(zip(distinct, _cut(short, length)))
    return [short_of[name] for name in names]


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+|[\W_]", name)


def _shared_length(names: Sequence[Sequence[str]]) -> int:
    """How many letters, or words, they all start with."""
    differing = (place for place, parts in enumerate(zip(*names)) if len(set(parts)) > 1)
    return next(differing, min(map(len, names)))


def _without_shared_ends(names: list[str]) -> list[str]:
    words = [_words(name) for name in names]
    start = _shared_length(words)
    end = _shared_length([name[start:][::-1] for name in words])
    if any("".join(name[start : start + 1]).isdecimal() for name in words):
        start = max(0, start - 2)  # a number needs the word before it
    short = ["".join(name[start : len(name) - end]).strip(" _./\\") for name in words]
    return short if all(short) and len(set(short)) == len(names) else names


def _without_shared_words(names: list[str]) -> list[str]:
    words = [_words(name) for name in names]
    shared = {word for word in set(words[0]).intersection(*words) if word.isalpha()}
    kept = (
        "".join("…" if place and word in shared else word for place, word in enumerate(name))
        for name in words
    )
    short = [re.sub(r"[ _./\\-]*…[ _./\\…-]*", "…", name) for name in kept]
    return short if len(set(short)) == len(names) else names


def _cut(names: list[str], length: int) -> list[str]:
    """Without their middles; but names that would then look alike keep the part that differs."""
    half, short = length // 2, {}
    alike: dict[str, list[str]] = {}
    for name in names:
        ends = f"{name[:half]}…{name[half + 1 - length :]}" if len(name) > length else name
        alike.setdefault(ends, []).append(name)
    for ends, group in alike.items():
        start = max(half // 2, _shared_length(group) - 3)
        for name in group:
            middle = f"{name[: half // 2]}…{name[start : start + half + 3]}…"
            short[name] = ends if len(group) == 1 else middle
    times = Counter(short.values())
    return [
        short[name] if times[short[name]] == 1 else f"{short[name]}({number})"
        for number, name in enumerate(names, 1)
    ]
