"""Least squares over a few unknowns a frame, where each equation spans three frames at most."""

import copy
from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np

from yellowman.arrays import Floats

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
        from scipy.linalg import solveh_banded

        bands = self._bands.reshape(len(self._bands), -1)
        solution = solveh_banded(bands, self._right.ravel(), lower=True, check_finite=False)
        return solution.reshape(self._right.shape)
