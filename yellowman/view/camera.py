"""A camera in his head or over his shoulder, which never passes through a wall."""

import math

import numpy as np

from yellowman.arrays import Floats
from yellowman.world.controls import Controls, direction, rightward
from yellowman.world.mesh import UP
from yellowman.world.queries import cast
from yellowman.world.rooms import Rooms

_EYE_HEIGHT, _BEHIND, _BESIDE, _ABOVE = 1.6, 3.7, 0.7, -0.08
_RADIUS = 0.18
"""More than the distance to the corners of the near plane."""
_EASING = 7.0


class FollowCamera:
    def __init__(self, rooms: Rooms) -> None:
        self._rooms, self._extension = rooms, 1.0

    def follow(
        self, centre: Floats, room: int, feet: Floats, controls: Controls, seconds: float
    ) -> tuple[Floats, int, float]:
        """The eye, its room, and how far it is from his head.

        It is swept out from `centre`, a point in `room` that is known to be clear.
        """
        head = cast(self._rooms, room, centre, feet + _EYE_HEIGHT * UP - centre, _RADIUS)
        # When he looks up the camera swings down less than his gaze, to stay off the floor.
        swing = controls.pitch * (0.75 if controls.pitch > 0 else 1)
        boom = _BESIDE * rightward(controls.yaw) - _BEHIND * direction(controls.yaw, swing)
        boom += _ABOVE * UP
        wanted = 0.0 if controls.first_person else 1.0
        # It comes in at once for a wall, and glides back out.
        self._extension += (wanted - self._extension) * (1 - math.exp(-_EASING * seconds))
        eye = cast(self._rooms, head.room, head.position, boom * self._extension, _RADIUS)
        self._extension *= float(eye.share[0])
        return eye.position[0], int(eye.room[0]), self._extension * float(np.linalg.norm(boom))
