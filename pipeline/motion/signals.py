"""Small tools for curves over time."""

import numpy as np
from numpy.typing import ArrayLike

from yellowman.arrays import Floats


def ease(values: ArrayLike, low: float, high: float) -> Floats:
    """0 at `low`, 1 at `high`, and smooth between."""
    share = np.clip((np.asarray(values) - low) / (high - low), 0, 1)
    return share * share * (3 - 2 * share)


def smooth(values: ArrayLike, seconds: float, frame_time: float) -> Floats:
    """A Gaussian blur of standard deviation `seconds` along the first axis."""
    from scipy.ndimage import gaussian_filter1d

    return gaussian_filter1d(np.asarray(values, float), seconds / frame_time, 0, mode="nearest")
