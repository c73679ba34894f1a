"""Uniform draws as NumPy arrays."""

import random
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native
from ._problem import Entries, Sums, read_problem
from ._progress import Progress, Watch


class Sampler:
    """Draws matrices with these row and column sums, independently and exactly uniformly.

    Building it takes about as long as a count, and draws are then cheap. The arguments are those of
    `count`; the keywords hold for `sample` too. Several threads may draw from one sampler.

    Raises:
        ValueError: No matrix has these sums. The message says why.
        LimitError: The work is over a limit.

    >>> Sampler([2, 1], [1, 2]).sample(1)
    array([[[1, 1],
            [0, 1]]])
    """

    def __init__(
        self,
        rows: Sums,
        cols: Sums,
        entries: Entries = "binary",
        *,
        total: int | None = None,
        max_memory: float | None = None,
        max_time: float | None = None,
        threads: int | None = None,
        progress: Progress = None,
    ) -> None:
        problem = read_problem(rows, cols, entries, total)
        self._limits = _native.Limits(max_memory, max_time, threads)
        self._progress = progress
        with Watch(progress) as report:
            self._sampler = _native.Sampler(problem, (self._limits, report))

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""
        return self._sampler.shape

    def sample(
        self, n: int, seed: int | None = None, *, dtype: DTypeLike = np.int64
    ) -> NDArray[Any]:
        """Draw n matrices, as an array of shape (n, rows, cols).

        Args:
            n: How many to draw.
            seed: From 0 to 2**64 - 1. A seed gives the matrices that `occupancy sample --seed`
                prints, on any machine and thread count. Without one, each call draws afresh.
            dtype: An integer type, or bool, that holds every possible entry. A small one saves
                memory, but NumPy's arithmetic in it, as in `m @ m.T`, overflows in silence.

        Raises:
            LimitError: The array would be over the memory limit.
        """
        n = _native.word(n, "n")
        seed = random.SystemRandom().getrandbits(64) if seed is None else _native.word(seed, "seed")
        kind = self._checked(np.dtype(dtype))
        height, width = self.shape
        self._sampler.admit(n * height * width * kind.itemsize, (self._limits, None))
        draws = np.empty((n, height, width), kind)
        with Watch(self._progress) as report:
            self._sampler.fill(draws.view(f"u{kind.itemsize}"), seed, (self._limits, report))
        return draws

    def _checked(self, dtype: np.dtype[Any]) -> np.dtype[Any]:
        if dtype.kind not in "iub" or not dtype.isnative:
            raise TypeError(f"dtype must be a native integer type or bool, not {dtype}")
        if self._sampler.max_entry > (1 if dtype.kind == "b" else np.iinfo(dtype).max):
            raise ValueError(f"{dtype} cannot hold entries of up to {self._sampler.max_entry}")
        return dtype
