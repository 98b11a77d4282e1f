"""Motifs in MEME's text format: the minimal one, and MEME's and STREME's own output."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from kmeans.formats.motifs.pssm import (
    DNA,
    PROTEIN,
    SUM_TOLERANCE,
    MotifFile,
    Pssm,
    as_shares,
    parse_numbers,
)
from kmeans.provided.arrays import Floats
from kmeans.provided.errors import InputError

_ALPHABET = re.compile(r"^[ \t]*ALPHABET[ \t]*=[ \t]*([A-Za-z]+)", re.MULTILINE)
_BACKGROUND = re.compile(
    r"Background\sletter\sfrequencies.*\n((?:\s*[A-Za-z]\s+\d*\.?\d+(?:e-\d+)?\b)+)"
)
_HEAD = re.compile("letter-probability|log-odds", re.IGNORECASE)
_WIDTH = re.compile(r"\bw\s*=\s*(\d{1,9})")
_ROW_START = re.compile(r"[-+]?[\d.]|-inf", re.IGNORECASE)


def parse_meme(text: str, source: str) -> MotifFile:
    lines = [line.strip() for line in text.split("\n")]
    starts = [index for index, line in enumerate(lines) if line.split()[:1] == ["MOTIF"]]
    if not starts:
        raise InputError(f"{source} has no MOTIF line; give a file with motifs")
    declared, background = _ALPHABET.search(text), _background(text)
    letters = tuple(declared[1].upper().replace("ACGU", "ACGT")) if declared else ()
    motifs = []
    for start, end in pairwise([*starts, len(lines)]):
        where = f"{source}, line {start + 1}"
        # MEME's own output goes on with `width = 8 sites = 20`.
        names = re.split(r"\swidth\s*=", lines[start])[0].split()[1:]
        if not names:
            raise InputError(f"{where}: this MOTIF has no name; add one")
        head, is_log_odds = _matrix_heading(lines, range(start + 1, end), where)
        matrix = _matrix(lines, head, is_log_odds, source)
        letters = letters or (DNA if matrix.shape[1] <= len(DNA) + 1 else PROTEIN)
        if matrix.shape[1] != len(letters):
            raise InputError(
                f"{where}: {names[0]} has {matrix.shape[1]} numbers a row, but the alphabet is "
                f"{''.join(letters)}; give each position a row, with a number for each letter"
            )
        if is_log_odds:
            frequencies = np.array([background.get(each, 1 / len(letters)) for each in letters])
            matrix = _from_log_odds(matrix, frequencies, where)
        motifs.append(Pssm(names[0], matrix, "".join(names[1:2])))
    return MotifFile(motifs, letters, "MEME")


def _background(text: str) -> dict[str, float]:
    given = _BACKGROUND.search(text)
    words = given[1].upper().split() if given else []
    letters = ["T" if word == "U" else word for word in words[::2]]
    return dict(zip(letters, map(float, words[1::2])))


def _matrix_heading(lines: list[str], span: range, where: str) -> tuple[int, bool]:
    """The line that starts a motif's matrix, and whether that has log odds for lack of better."""
    heads = [index for index in span if _HEAD.match(lines[index])]
    for index in heads:
        if lines[index].lower().startswith("letter"):
            return index, False
    if not heads:
        raise InputError(
            f"{where}: this MOTIF has no 'letter-probability matrix:' or 'log-odds matrix:'; "
            "add one"
        )
    return heads[0], True


def _matrix(lines: list[str], head: int, is_log_odds: bool, source: str) -> Floats:
    """The rows of numbers after the line `head`."""
    rows: list[list[float]] = []
    for index in range(head + 1, len(lines)):
        if not lines[index] or lines[index].startswith("#"):
            continue
        if not _ROW_START.match(lines[index]):
            break
        where = f"{source}, line {index + 1}"
        rows.append(row := parse_numbers(lines[index].split(), where, signed=is_log_odds))
        if len(row) != len(rows[0]) or not (is_log_odds or abs(sum(row) - 1) <= SUM_TOLERANCE):
            raise InputError(
                f"{where}: {len(row)} numbers that sum to {sum(row):g}; a row is one position, "
                f"with a {'score' if is_log_odds else 'probability'} for each letter"
            )
    width = _WIDTH.search(lines[head])
    if not rows or (width and int(width[1]) != len(rows)):
        raise InputError(
            f"{source}, line {head + 1}: the matrix has {len(rows)} rows"
            f"{f', but w= {width[1]}' if width else ''}; check that the file is whole"
        )
    return np.array(rows)


def _from_log_odds(scores: Floats, background: Floats, where: str) -> Floats:
    """MEME's scores are 100 log2(p / background). Other programs leave out the 100."""
    readings = [background * np.exp2((scores / unit).clip(max=100)) for unit in (100, 1)]
    return as_shares(min(readings, key=lambda p: np.abs(p.sum(axis=1) - 1).mean()), where)


def format_meme(motifs: Iterable[tuple[Pssm, int, str]], frequencies: Sequence[float]) -> str:
    """DNA motifs, each with its number of sites and its significance, in the minimal format."""
    background = " ".join(f"{base} {share:.5f}" for base, share in zip(DNA, frequencies))
    parts = [
        "MEME version 4",
        "ALPHABET= ACGT",
        "strands: + -",
        f"Background letter frequencies\n{background}",
    ]
    for motif, sites, significance in motifs:
        parts.append(
            f"MOTIF {motif.name}\nletter-probability matrix: alength= 4 w= {len(motif.matrix)} "
            f"nsites= {sites} E= {significance}\n{_rows(motif.matrix)}"
        )
    return "\n\n".join(parts) + "\n"


def _rows(matrix: Floats) -> str:
    return "\n".join(" ".join(f"{share:.6f}" for share in row) for row in matrix)
