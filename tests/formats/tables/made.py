"""Small tables with columns of chosen kinds."""

import numpy as np
import pandas as pd

GENES = [f"ENSG{n:05}" for n in range(30)]
N = len(GENES)
KINDS = {
    "id": lambda rng: GENES,
    "symbol": lambda rng: [f"SYM{n}" for n in range(N)],
    "text": lambda rng: [f"binds thing {n}" for n in range(N)],
    "class": lambda rng: rng.choice(["OK", "LOW"], N),
    "dash": lambda rng: ["-"] * N,
    "count": lambda rng: rng.integers(0, 900, N),
    "level": lambda rng: rng.lognormal(3, 1, N).round(3),
    "log": lambda rng: rng.normal(0, 1, N).round(3),
    "p": lambda rng: rng.random(N).round(4),
    "big": lambda rng: rng.integers(1000, 90_000, N),
    "bigger": lambda rng: rng.integers(100_000, 900_000, N),
    "long": lambda rng: rng.uniform(200, 9000, N).round(2),
    "small": lambda rng: rng.integers(1, 9, N),
    "row": lambda rng: range(1, N + 1),
}
COUNTS = "*ctl_1=count|*ctl_2=count|*trt_1=count|*trt_2=count"
LOGS = COUNTS.replace("count", "log")


def each(pattern, samples="A1 A2 B1"):
    return "|".join(pattern.replace("{}", sample) for sample in samples.split())


def made(columns):
    """A table from `heading=kind|...`, and its samples, which are marked with *."""
    rng, parts = np.random.default_rng(0), [part.rsplit("=", 1) for part in columns.split("|")]
    frame = pd.DataFrame({heading.lstrip("*"): KINDS[kind](rng) for heading, kind in parts})
    return frame, [heading[1:] for heading, _ in parts if heading.startswith("*")]


def text_of(frame):
    return frame.to_csv(sep="\t", index=False)
