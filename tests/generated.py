"""Seeded expression tables for tests and benchmarks."""

import numpy as np


def overlapping(genes, conditions, seed=0, modules=30, factors=12):
    """Modules in latent factors of falling strength, with uneven amplitudes and noise."""
    generator = np.random.default_rng(seed)
    strengths = 1 / np.sqrt(np.arange(1, factors + 1))
    loadings = generator.normal(size=(factors, conditions)) * strengths[:, None]
    centres = generator.normal(size=(modules, factors))
    latent = centres[generator.integers(modules, size=genes)]
    latent += 0.7 * generator.normal(size=(genes, factors))
    latent *= generator.lognormal(-0.7, 0.5, size=(genes, 1))
    return latent @ loadings + 0.5 * generator.normal(size=(genes, conditions))


def blobs(genes, conditions, k, seed=0):
    """Well-separated clusters, and their labels."""
    generator = np.random.default_rng(seed)
    labels = generator.integers(k, size=genes)
    centres = 5 * generator.normal(size=(k, conditions))
    return centres[labels] + generator.normal(size=(genes, conditions)), labels


def write_course_file(path, values, decimals=3):
    row = "\t".join([f"%.{decimals}f"] * values.shape[1])
    with open(path, "w") as file:
        for number, cells in enumerate(values):
            file.write(f"G{number:07d}\t{row % tuple(cells.tolist())}\n".replace("nan", "NA"))
    return path
