"""Characters that pitch and roll, which an animator's never do.

An attitude is a (3, 3) matrix whose rows are a character's right, forward and up in the world.
"""

import numpy as np
from numpy.typing import ArrayLike

from yellowman.arrays import Floats


def attitude(yaw: ArrayLike, pitch: ArrayLike = 0.0, roll: ArrayLike = 0.0) -> Floats:
    """(..., 3, 3). The angles broadcast: to the left, upwards, and with the right side down."""
    angles = np.array(np.broadcast_arrays(yaw, pitch, roll), float)
    (cy, cp, cr), (sy, sp, sr) = np.cos(angles), np.sin(angles)
    right, up = np.array([cy, sy, 0 * cy]), np.array([sy * sp, -cy * sp, cp])
    rows = np.array([cr * right - sr * up, [-sy * cp, cy * cp, sp], cr * up + sr * right])
    return rows.transpose(*range(2, rows.ndim), 0, 1)


def angles_of(axes: Floats) -> tuple[float, float, float]:
    """The yaw, pitch and roll of one attitude."""
    (x, y, z), yaw = axes[1], np.arctan2(-axes[1, 0], axes[1, 1])
    pitch = np.arctan2(z, np.hypot(x, y))
    right, _, up = attitude(yaw, pitch) @ axes[2]
    return float(yaw), float(pitch), float(np.arctan2(right, up))


def placed(matrices: Floats, position: Floats, axes: Floats) -> Floats:
    """Take characters who were posed at the origin, (N, joints, 3, 4), into the world.

    `position` is (N, 3) and `axes` (N, 3, 3) are attitudes, which may be scaled.
    """
    moved = axes.transpose(0, 2, 1)[:, None].astype(np.float32) @ matrices
    moved[..., 3] += position[:, None]
    return moved
