"""Do Darwin's finches share islands as chance would have it?

Roberts and Stone's statistic S² is the mean, over pairs of species, of the squared number of
islands that the two share. The null model keeps each species' number of islands and each island's
number of species, and makes all such tables equally likely. Miller and Harrison (Annals of
Statistics, 2013) report p = 4.672e-4.

    pip install matplotlib
    python finches.py [finches.png]
"""

import sys

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

import occupancy

# The presence of 13 species (rows) on 17 Galápagos islands (columns), from Sanderson (American
# Scientist, 2000), as analysed by Chen, Diaconis, Holmes and Liu (JASA, 2005).
FINCHES = np.array(
    [
        [0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 0, 1, 1, 1, 1, 1, 1],
        [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 1, 0, 1, 1, 0, 0],
        [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 1, 1, 0, 0],
        [0, 0, 1, 1, 1, 0, 0, 1, 0, 1, 0, 1, 1, 0, 1, 1, 1],
        [1, 1, 1, 0, 1, 1, 1, 1, 1, 1, 0, 1, 0, 1, 1, 0, 0],
        [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0],
        [0, 0, 1, 1, 1, 1, 1, 1, 1, 0, 0, 1, 0, 1, 1, 0, 0],
        [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0],
        [0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 0, 1, 0, 0, 1, 0, 0],
        [0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 0, 1, 0, 1, 1, 0, 0],
        [0, 0, 1, 1, 1, 0, 1, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0],
        [0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
        [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1],
    ]
)


def s_squared(tables: NDArray[np.integer]) -> NDArray[np.float64]:
    """S² of a table, or of each table in a stack."""
    tables = tables.astype(np.float64)
    shared = tables @ tables.swapaxes(-1, -2)
    first, second = np.triu_indices(tables.shape[-2], k=1)
    return np.asarray(np.mean(shared[..., first, second] ** 2, axis=-1))


def null_distribution(table: NDArray[np.integer], n: int, seed: int) -> NDArray[np.float64]:
    """S² of n tables with the margins of this one."""
    sampler = occupancy.Sampler(*occupancy.margins(table))
    # A million draws take 221 MB as bytes. They are widened a thousand at a time.
    draws = sampler.sample(n, seed=seed, dtype=np.uint8)
    return np.concatenate([s_squared(draws[start : start + 1000]) for start in range(0, n, 1000)])


def plot(null: NDArray[np.float64], observed: float, p: float) -> Figure:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    # S² is a multiple of 1 / pairs. Each bar covers the same number of those, or it would jitter.
    step = 2 / (len(FINCHES) * (len(FINCHES) - 1))
    bins = np.arange(null.min() - step / 2, null.max() + 6 * step, 6 * step)
    axes.hist(null, bins.tolist(), log=True, label=f"{len(null):,} tables with the same margins")
    axes.axvline(observed, color="firebrick", label=f"the finches, p = {p:.2e}")
    axes.set(title="Co-occurrence of Darwin's finches", xlabel="S²", ylabel="tables")
    axes.legend(loc="upper right", framealpha=1)
    return figure


def main(path: str = "finches.png") -> None:
    observed = float(s_squared(FINCHES))
    null = null_distribution(FINCHES, 1_000_000, seed=1)
    p = float(np.mean(null >= observed))
    print(f"tables with these margins: {occupancy.count(*occupancy.margins(FINCHES)):,}")
    print(f"observed S^2 = {observed:.2f}")
    print(f"p = {p:.3e}, with a standard error of {np.sqrt(p * (1 - p) / len(null)):.1e}")
    plot(null, observed, p).savefig(path, dpi=150)


if __name__ == "__main__":
    main(*sys.argv[1:])
