"""Small tools for curves over time."""

import numpy as np
from numpy.typing import ArrayLike

from pipeline.motion import rotations as rot
from yellowman.arrays import Floats


def smooth(values: ArrayLike, seconds: float, frame_time: float) -> Floats:
    """A Gaussian blur of standard deviation `seconds` along the first axis."""
    from scipy.ndimage import gaussian_filter1d

    return gaussian_filter1d(np.asarray(values, float), seconds / frame_time, 0, mode="nearest")


def smooth_rotations(rotations: Floats, seconds: float, frame_time: float) -> Floats:
    return rot.normalise(smooth(rot.continuous(rotations), seconds, frame_time))
