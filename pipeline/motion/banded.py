"""Least squares over a few unknowns a frame, where each equation spans three frames at most."""

import copy
from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np

from yellowman.arrays import Floats
from yellowman.jit import kernel

Term = tuple[int, int, Floats | float]
"""How many frames on, which unknown, and its factor: one number, or one an equation."""


class BandedLeastSquares:
    """Keeps the normal equations, which are banded, so time and memory are linear in the frames."""

    def __init__(self, frames: int, unknowns: int) -> None:
        self._bands = np.zeros((2 * unknowns + 1, frames, unknowns))
        self._right = np.zeros((frames, unknowns))

    def copy(self) -> "BandedLeastSquares":
        return copy.deepcopy(self)

    def add(self, terms: Sequence[Term], target: Floats | float, weight: Floats | float) -> None:
        """From every frame on that leaves room, ask that the terms sum to `target`."""
        frames, unknowns = self._right.shape
        count = max(frames - max(term[0] for term in terms), 0)
        ordered = sorted(terms, key=lambda term: term[:2])
        squared = np.square(weight)
        for later, unknown, factor in ordered:
            self._right[later : later + count, unknown] += squared * factor * target
        for first, second in combinations_with_replacement(ordered, 2):
            band = (second[0] - first[0]) * unknowns + second[1] - first[1]
            self._bands[band, first[0] : first[0] + count, first[1]] += (
                squared * first[2] * second[2]
            )

    def solve(self) -> Floats:
        """(frames, unknowns)"""
        solution = self._right.copy()
        _solve(self._bands.reshape(len(self._bands), -1).T.copy(), solution.reshape(-1))
        if not np.isfinite(solution).all():
            raise np.linalg.LinAlgError("the equations do not settle every unknown")
        return solution


@kernel
def _solve(bands: Floats, values: Floats) -> None:
    """By elimination, in place. `bands[i, k]` is row i + k of column i of a positive matrix.

    LAPACK's is no faster on so narrow a band, and importing it takes longer than a short take.
    """
    count, width = bands.shape
    for pivot in range(count):
        column = bands[pivot]
        for below in range(1, min(width, count - pivot)):
            if column[below] != 0.0:
                factor, later, rest = (
                    column[below] / column[0],
                    bands[pivot + below],
                    column[below:],
                )
                for at in range(len(rest)):
                    later[at] -= factor * rest[at]
                values[pivot + below] -= factor * values[pivot]
    for pivot in range(count - 1, -1, -1):
        value = values[pivot]
        for below in range(1, min(width, count - pivot)):
            value -= bands[pivot, below] * values[pivot + below]
        values[pivot] = value / bands[pivot, 0]
