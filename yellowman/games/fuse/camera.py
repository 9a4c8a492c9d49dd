"""Each player's camera. It stays above the hedges, so that no lane is too narrow for it."""

import math

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import UP, direction, turn_between
from yellowman.view.camera import Shot

CHASE = np.array([0.0, 4.2, 4.6, math.radians(-25)])
"""A stance: radians round the bomb from behind, metres away and up, and the pitch."""
FACE = np.array([math.pi + 0.35, 2.7, 2.15, math.radians(-19)])
REMAINS = np.array([math.pi / 2, 1.3, 2.3, math.radians(-52)])
WIDE = np.array([0.0, 4.3, 8.0, math.radians(-52)])
_TURNING, _MOVING, _CALMING = 7.0, 3.2, 1.4
_SHAKE = math.radians(2)


class Chase:
    def __init__(self, room: int) -> None:
        self._room, self._upset, self._clock = room, 0.0, 0.0
        self.cut(0.0, CHASE)

    def cut(self, facing: float, stance: Floats) -> None:
        self._facing, self._stance = facing, stance.copy()

    def shake(self, strength: float) -> None:
        self._upset = max(self._upset, min(1.0, strength))

    def follow(self, feet: Floats, facing: float, stance: Floats, seconds: float) -> Shot:
        """It lags in a turn, and glides from one stance to the next."""
        self._facing += turn_between(self._facing, facing) * -math.expm1(-_TURNING * seconds)
        self._stance += (stance - self._stance) * -math.expm1(-_MOVING * seconds)
        self._clock += seconds
        self._upset = max(0.0, self._upset - _CALMING * seconds)
        around, away, up, pitch = self._stance.tolist()
        yaw, shake = self._facing + around, _SHAKE * self._upset**2
        eye = feet - away * direction(yaw) + up * UP
        look = yaw + shake * math.sin(47 * self._clock), pitch + shake * math.sin(59 * self._clock)
        return Shot(eye, self._room, *look, math.hypot(away, up))
