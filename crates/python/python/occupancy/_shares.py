"""A count on an executor: each task finds the count modulo a share of the primes."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from typing import TypeVar

from ._native import Limits, Problem, join_shares, word
from ._progress import Report

Part = TypeVar("Part")
Result = TypeVar("Result")

TICK_SECONDS = 0.05


def count_on(
    executor: Executor,
    shares: int | None,
    problem: Problem,
    modulus: int | None,
    limits: Limits,
    report: Report | None,
) -> int:
    parts = (os.cpu_count() or 1) if shares is None else word(shares, "shares")
    if parts == 0:
        raise ValueError("shares must be at least 1")
    if modulus is not None:
        return _gather(executor, _count_whole, problem, [modulus], limits, report)[0]
    primes = problem.shares(parts, (limits, None))
    residues = _gather(executor, _count_share, problem, primes, limits, report)
    return join_shares([residue for share in residues for residue in share])


def _count_whole(problem: Problem, modulus: int, limits: Limits) -> int:
    return problem.count(modulus, (limits, None))


def _count_share(problem: Problem, share: tuple[int, int], limits: Limits) -> list[int]:
    return problem.count_share(share, (limits, None))


def _gather(
    executor: Executor,
    task: Callable[[Problem, Part, Limits], Result],
    problem: Problem,
    parts: Sequence[Part],
    limits: Limits,
    report: Report | None,
) -> list[Result]:
    """Run a task for each part. The first failure, or Ctrl-C, withdraws those not yet begun."""
    futures: list[Future[Result]] = []
    try:
        for part in parts:
            futures.append(executor.submit(task, problem, part, limits))
        pending = set(futures)
        while pending:
            wait(pending, TICK_SECONDS, FIRST_COMPLETED)
            # `wait` alone would never return a future that the executor's shutdown cancelled.
            for future in [future for future in pending if future.done()]:
                future.result()
                pending.remove(future)
            if report is not None:
                report(1 - len(pending) / len(futures))
        return [future.result() for future in futures]
    finally:
        for future in futures:
            future.cancel()
