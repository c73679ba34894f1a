"""Estimates, and the refusal of work that is too large."""

from typing import NamedTuple


class Estimate(NamedTuple):
    """What some work is expected to take: its peak memory and its wall time."""

    bytes: float
    seconds: float


class LimitError(Exception):
    """The work was refused before it began.

    `estimate` is what it would take, or None past a fixed limit, which no argument lifts.
    """

    def __init__(self, message: str, estimate: tuple[float, float] | None = None) -> None:
        super().__init__(message)
        self.estimate: Estimate | None = None if estimate is None else Estimate(*estimate)
