"""Counts, and plans for them."""

from concurrent.futures import Executor
from typing import Literal, NamedTuple

from . import _native
from ._limits import Estimate
from ._native import Limits
from ._problem import Entries, Sums, read_problem
from ._progress import Progress, Watch
from ._shares import count_on


class Plan(NamedTuple):
    """How the engine would go about a task, and what that would take."""

    transposed: bool
    """Whether the rows play the columns, whose histogram is the state."""
    complemented: bool
    """Whether the zeros are placed instead of the ones."""
    states: float
    """The states in the largest layer."""
    bits: float
    """A proven upper bound on the base-2 logarithm of the count."""
    primes: int
    """The primes whose residues make up the result; 0 if it is computed in one ring."""
    estimate: Estimate
    """The memory and the time."""


def cannons(
    n: int,
    m: int,
    modulus: int | None = None,
    *,
    max_memory: float | None = None,
    max_time: float | None = None,
    progress: Progress = None,
) -> int:
    """Count the ways to place cannons on an n by m board with at most two in each row and column.

    The count is exact unless a modulus is given, which may be any integer from 1 up.
    `help(occupancy)` explains the keywords.

    >>> cannons(1, 3), cannons(100, 100, modulus=9_999_973)
    (7, 792607)
    """
    with Watch(progress) as report:
        return _native.cannons(n, m, modulus, (Limits(max_memory, max_time, 1), report))


def count(
    rows: Sums,
    cols: Sums,
    entries: Entries = "binary",
    modulus: int | None = None,
    total: int | None = None,
    *,
    executor: Executor | None = None,
    shares: int | None = None,
    max_memory: float | None = None,
    max_time: float | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> int:
    """Count the matrices with these row and column sums.

    Args:
        rows: For each row, its sum or a pair (low, high), both included; high may be None.
        cols: The same for each column.
        entries: "binary" for 0 and 1, or "integer" for any non-negative integers.
        modulus: Any integer from 1 up. Without one, the count is exact.
        total: Count only the matrices whose entries add up to this.
        executor: Where to do the work, such as a Dask `client.get_executor()`. The limits and
            `threads` then hold for each share. `help(occupancy)` explains those keywords.
        shares: The most tasks that an exact count is split into: best, one for each worker.
            The default is the number of cores here.

    Raises:
        LimitError: The work is over a limit.

    >>> count([3, 3, 1], [3, 3, 1], entries="integer")
    16
    >>> count([(0, 2)], [(0, None)] * 3)
    7
    """
    problem = read_problem(rows, cols, entries, total)
    limits = Limits(max_memory, max_time, threads)
    with Watch(progress) as report:
        if executor is not None:
            return count_on(executor, shares, problem, modulus, limits, report)
        if shares is not None:
            raise ValueError("shares needs an executor to send them to")
        return problem.count(modulus, (limits, report))


def count_by_total(
    rows: Sums,
    cols: Sums,
    entries: Entries = "binary",
    modulus: int | None = None,
    *,
    max_memory: float | None = None,
    max_time: float | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> dict[int, int]:
    """Count the matrices with each total, from the least to the greatest that some matrix has.

    The arguments are those of `count`.

    >>> count_by_total([(0, 1)] * 2, [(0, 1)] * 2)
    {0: 1, 1: 4, 2: 2}
    """
    problem = read_problem(rows, cols, entries, None)
    limits = Limits(max_memory, max_time, threads)
    with Watch(progress) as report:
        return dict(problem.count_by_total(modulus, (limits, report)))


def plan(
    rows: Sums,
    cols: Sums,
    entries: Entries = "binary",
    modulus: int | None = None,
    total: int | None = None,
    *,
    task: Literal["count", "count_by_total", "sample"] = "count",
    max_memory: float | None = None,
    threads: int | None = None,
) -> Plan:
    """Estimate a task without doing it, whether or not it is within the limits.

    The arguments are those of `count`. The task "sample" is the building of a `Sampler`. Under a
    lower `max_memory`, an exact count takes fewer primes at a time.

    >>> plan([50] * 100, [50] * 100).estimate.bytes > 1e15
    True
    """
    call = Limits(max_memory, None, threads), None
    fields = read_problem(rows, cols, entries, total).plan(task, modulus, call)
    return Plan(*fields[:-1], Estimate(*fields[-1]))
