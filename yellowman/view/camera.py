"""A camera in his head or over his shoulder, which never passes through a wall."""

import math

import numpy as np

from yellowman.arrays import Floats
from yellowman.world.controls import Controls, direction, rightward
from yellowman.world.mesh import UP
from yellowman.world.queries import cast
from yellowman.world.rooms import Rooms

_EYE_HEIGHT, _BEHIND, _BESIDE = 1.55, 3.7, 0.7
_RADIUS = 0.18
"""More than the distance to the corners of the near plane."""
_SPARE = (0.1, 0.0)
"""For each arm. The first keeps further off, to leave the second room to swing."""
_EASING = 7.0


class FollowCamera:
    def __init__(self, rooms: Rooms) -> None:
        self._rooms, self._extension = rooms, np.ones(2)

    def follow(
        self, centre: Floats, room: int, feet: Floats, controls: Controls, seconds: float
    ) -> tuple[Floats, int, float]:
        """The eye, its room, and how far it is from his head.

        It is swept out from `centre`, a point in `room` that is known to be clear.
        """
        head = feet + _EYE_HEIGHT * UP
        eye = cast(self._rooms, room, centre, head - centre, _RADIUS)
        # When he looks up the camera swings down less than his gaze, to stay off the floor.
        swing = controls.pitch * (0.75 if controls.pitch > 0 else 1)
        # Sideways and then back, so that a wall beside him does not pull the camera in close.
        arms = (_BESIDE * rightward(controls.yaw), -_BEHIND * direction(controls.yaw, swing))
        wanted = 0.0 if controls.first_person else 1.0
        # An arm shortens at once for a wall, and glides back out.
        self._extension += (wanted - self._extension) * (1 - math.exp(-_EASING * seconds))
        for index, arm in enumerate(arms):
            reach = arm * self._extension[index]
            eye = cast(self._rooms, eye.room, eye.position, reach, _RADIUS + _SPARE[index])
            self._extension[index] *= eye.share[0]
        return eye.position[0], int(eye.room[0]), math.dist(eye.position[0], head)
