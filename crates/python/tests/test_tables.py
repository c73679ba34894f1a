"""`margins`, against sums worked by hand."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import occupancy

TABLE = [[100, 0, 100], [100, 2, 0]]
FORMS = [
    list,
    np.array,
    pd.DataFrame,
    lambda table: pd.DataFrame(table, dtype=object),
    scipy.sparse.csr_matrix,
    scipy.sparse.coo_array,
    lambda table: scipy.sparse.dok_array(np.array(table)),
]


def sums(table, **options):
    return [side.tolist() for side in occupancy.margins(table, **options)]


@pytest.mark.parametrize(
    "form",
    [
        *FORMS,
        lambda table: np.array(table, np.int8),
        lambda table: np.array(table, np.float16),
        lambda table: scipy.sparse.csc_array(np.array(table, np.int8)),
        lambda table: pd.DataFrame(table, dtype="Int64"),
    ],
)
def test_each_form_has_the_same_sums(form):
    assert sums(form(TABLE)) == [[200, 102], [200, 2, 100]]
    assert sums(form(TABLE), presence=True) == [[2, 2], [2, 1, 1]]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("cell", [-1, 0.5, np.nan, np.inf])
def test_a_cell_that_is_no_count_is_named(form, cell):
    with pytest.raises(ValueError, match="row 1, column 0"):
        occupancy.margins(form([[1, 1], [cell, 1]]))


@pytest.mark.parametrize(
    "table",
    [
        np.ma.array([[1, 1]], mask=[[0, 1]]),
        pd.DataFrame([[1, None]], dtype="Int64"),
        [[1, None]],
    ],
)
def test_a_missing_cell_is_not_read_as_a_count(table):
    with pytest.raises(ValueError, match="row 0, column 1 is missing"):
        occupancy.margins(table)


def test_repeated_sparse_entries_are_one_cell():
    table = scipy.sparse.coo_array(([1, 1, 0], ([0, 0, 1], [0, 0, 1])))
    assert sums(table, presence=True) == [[1, 0], [1, 0]]


def test_the_totals_of_a_crosstab_are_left_out_if_they_agree():
    table = pd.crosstab(pd.Series(list("aab")), pd.Series(list("xyy")), margins=True)
    assert sums(table) == [[2, 1], [1, 2]]
    table.iloc[0, 0] += 1
    with pytest.raises(ValueError, match="'All' is not the total"):
        occupancy.margins(table)


def test_a_column_of_labels_is_named():
    with pytest.raises(TypeError, match=r"set_index\('species'\)"):
        occupancy.margins(pd.DataFrame({"species": ["a", "b"], "site": [1, 0]}))


def test_a_table_has_two_dimensions():
    with pytest.raises(ValueError, match="two dimensions"):
        occupancy.margins([1, 2])


def test_sums_cannot_overflow():
    with pytest.raises(occupancy.LimitError):
        occupancy.margins([[2**62] * 4])
