"""The containers that sums may come in. The native module checks the sums themselves."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any, Literal, SupportsIndex, TypeAlias

import numpy as np

from ._native import Problem

Sums: TypeAlias = Iterable[SupportsIndex | Sequence[SupportsIndex | None]]
Entries: TypeAlias = Literal["binary", "integer"]


def read_problem(rows: Sums, cols: Sums, entries: Entries, total: int | None) -> Problem:
    return Problem(_lines(rows, "rows"), _lines(cols, "cols"), entries, total)


def _lines(sums: Any, side: str) -> Iterable[object]:
    if isinstance(sums, (list, tuple)):
        return sums
    if hasattr(sums, "__array__"):
        array = np.asanyarray(sums)
        if isinstance(array, np.matrix) and 1 in array.shape:
            # The sums of a SciPy sparse matrix: two of them in a row are not a range.
            array = np.asarray(array).ravel()
        if array.ndim > 0:
            is_read_in_place = type(array) is np.ndarray and array.dtype == np.int64
            return array if is_read_in_place and array.ndim == 1 else list(array.tolist())
    # These can be iterated, but what comes out is not the sums in their order.
    elif isinstance(sums, Iterable) and not isinstance(sums, (str, bytes, Mapping, Set)):
        return sums
    raise TypeError(f"{side} must be a sequence of sums, not {type(sums).__name__}")
