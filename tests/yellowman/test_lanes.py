import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from yellowman.algebra import between, ease, rotate
from yellowman.jit import inline
from yellowman.lanes import LANES, aligned_zeros, as_lanes, gather, scatter, total


@inline
def mix_up(columns):
    """Runs on an array of Lanes in a kernel, and on rows of NumPy's outside one."""
    a, b = (columns[0], columns[1], columns[2]), (columns[3], columns[4], 3.0)
    columns[16], columns[17], columns[18] = rotate(between(a, b), a)
    columns[19] = ease(columns[5], -0.5, 0.5)
    columns[20] = np.where((columns[6] > 0) * (columns[7] < 0.5), -columns[8], 2)
    columns[21] -= abs(columns[9]) / (2 + columns[10])


@inline
def _through_lanes(rows, picks, scratch):
    columns = as_lanes(scratch)
    gather(rows, picks, columns)
    mix_up(columns)
    first_column = total(columns[0])
    scatter(columns, picks, rows)
    return first_column


@numba.njit
def through_lanes(rows, picks, scratch):
    return _through_lanes(rows, picks, scratch)


@given(st.integers(0, 999), st.lists(st.integers(0, 39), min_size=1, max_size=LANES, unique=True))
def test_lanes_compute_what_numpy_does(seed, picks):
    rows = aligned_zeros(40, 22)
    rows[:] = np.random.default_rng(seed).uniform(-1, 1, rows.shape)
    wanted, columns = rows.copy(), rows[picks].T.astype(float)
    mix_up(columns)
    wanted[picks] = columns.T
    summed = through_lanes(rows, np.array(picks), aligned_zeros(32 * LANES))
    assert np.allclose(rows, wanted, atol=2e-3)
    assert summed == pytest.approx(columns[0].sum(), abs=1e-5)
