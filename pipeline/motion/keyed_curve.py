"""One channel of a keyed clip, as a smooth function of time."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import CubicHermiteSpline, CubicSpline

from yellowman.arrays import Floats

Channel = tuple[str, str]
"""A part of the body and one of its values, such as ("left_arm", "elbow")."""
Keys = Mapping[float, float]
"""A channel's values by their time, which is a share of the clip's length from 0 to 1."""


def interpolate(keys: Keys, shares: ArrayLike, loop: bool) -> Floats:
    """A cubic spline through `keys` that eases into each extreme and never overshoots one.

    So a typed peak is the peak, and two equal keys are a hold. With no keys the value is zero.
    """
    shares = np.asarray(shares, float)
    if len(keys) < 2:
        return np.full(shares.shape, sum(keys.values()), float)
    times, values = np.transpose(sorted(keys.items()))
    if loop:
        times, values = np.concatenate([times - 1, times, times + 1]), np.tile(values, 3)
    spline = CubicHermiteSpline(times, values, _slopes(times, values))
    return spline(shares % 1 if loop else shares.clip(times[0], times[-1]))


def _slopes(times: Floats, values: Floats) -> Floats:
    chords = np.diff(values) / np.diff(times)
    extremes = 1 + np.flatnonzero(chords[:-1] * chords[1:] <= 0)
    slopes = np.zeros(len(times))
    for first, last in pairwise([0, *extremes, len(times) - 1]):
        if last - first > 1:
            run = slice(first, last + 1)
            spline = CubicSpline(times[run], values[run], bc_type="clamped")
            slopes[first + 1 : last] = spline(times[first + 1 : last], 1)
    # A cubic is monotone while its end slopes are within three times its chord's.
    limits = 3 * np.minimum(np.abs(chords[:-1]), np.abs(chords[1:]))
    signs = np.sign(chords[1:])
    slopes[1:-1] = signs * np.clip(signs * slopes[1:-1], 0, limits)
    return slopes
