"""The margins of a user's table. Neither pandas nor SciPy is imported: the table brings its own."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._limits import LimitError
from ._native import MAX_SUM

Counts: TypeAlias = NDArray[np.int64]

TOTAL_LABELS = {"total", "all", "sum"}


def margins(table: object, *, presence: bool = False) -> tuple[Counts, Counts]:
    """Return the row sums and the column sums of a table of counts.

    Args:
        table: An array, nested lists, a pandas DataFrame or a SciPy sparse matrix. A DataFrame's
            last row or column is left out if it is labelled Total, All or Sum and holds the totals.
        presence: Take each cell above 0 as 1. Without this, the sums of a table with larger
            counts go with `entries="integer"`.

    Raises:
        ValueError: A cell is missing, negative or fractional. The message names it.

    >>> margins([[1, 0, 1], [0, 0, 1]])
    (array([2, 1]), array([1, 0, 2]))
    """
    if hasattr(table, "tocoo"):
        return _sparse_margins(table, presence)
    cells = _frame_cells(table) if hasattr(table, "iloc") else _array_cells(table)
    if presence:
        cells = cells > 0
    return cells.sum(axis=1, dtype=np.int64), cells.sum(axis=0, dtype=np.int64)


def _sparse_margins(table: Any, presence: bool) -> tuple[Counts, Counts]:
    _check_two_dimensions(table)
    table = table.tocsr(copy=True)
    table.sum_duplicates()
    stored = table.tocoo()
    cells = _counts(stored.data, lambda k: f"row {stored.row[k]}, column {stored.col[k]}")
    weights = (cells > 0 if presence else cells).astype(np.int64)
    rows, cols = (np.zeros(lines, np.int64) for lines in table.shape)
    np.add.at(rows, stored.row, weights)
    np.add.at(cols, stored.col, weights)
    return rows, cols


def _array_cells(table: Any) -> NDArray[Any]:
    cells = np.asarray(table)
    _check_two_dimensions(cells)
    if isinstance(table, np.ma.MaskedArray):
        cells = np.where(table.mask, np.nan, cells)
    return _counts(cells, lambda row, col: f"row {row}, column {col}")


def _frame_cells(frame: Any) -> NDArray[Any]:
    _check_two_dimensions(frame)
    for label, dtype in frame.infer_objects().dtypes.items():
        if dtype.kind not in "biuf":
            raise TypeError(
                f"column {label!r} holds {dtype}, not counts; if it labels the rows, "
                f"pass table.set_index({label!r})"
            )
    rows, cols = frame.index, frame.columns
    cells = _counts(
        frame.astype(float).to_numpy(), lambda row, col: f"row {rows[row]}, column {cols[col]}"
    )
    return _without_totals(_without_totals(cells, rows, "row").T, cols, "column").T


def _without_totals(cells: NDArray[Any], labels: Any, side: str) -> NDArray[Any]:
    if len(labels) < 2:
        return cells
    # With several levels, `pandas.crosstab` labels its totals ("All", "").
    label = labels[-1][0] if isinstance(labels[-1], tuple) else labels[-1]
    if str(label).strip().lower() not in TOTAL_LABELS:
        return cells
    if not np.array_equal(cells[:-1].sum(axis=0), cells[-1]):
        raise ValueError(
            f"the {side} {label!r} is not the total of the other {side}s; drop or rename it"
        )
    return cells[:-1]


def _check_two_dimensions(table: Any) -> None:
    if table.ndim != 2:
        raise ValueError(f"a table has two dimensions, and this has {table.ndim}")


def _counts(cells: NDArray[Any], place: Callable[..., str]) -> NDArray[Any]:
    """Check that each cell is a count, and small enough for sums to stay within int64."""
    if cells.dtype.kind not in "biufO":
        raise TypeError(f"a table holds counts, not {cells.dtype}")
    if cells.dtype.kind == "O":
        cells = cells.astype(float)
    is_bad = cells < 0
    if cells.dtype.kind == "f":
        is_bad |= ~np.isfinite(cells) | (cells != np.floor(cells))
    if is_bad.any():
        index = np.unravel_index(is_bad.argmax(), is_bad.shape)
        found = "missing" if np.isnan(cells[index]) else cells[index]
        raise ValueError(f"the cell at {place(*index)} is {found}, and must be a count")
    if int(cells.max(initial=0)) > MAX_SUM:
        raise LimitError(f"a cell is over the limit of {MAX_SUM}")
    return cells
