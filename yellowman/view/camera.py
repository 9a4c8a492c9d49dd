"""A camera in his head or over his shoulder, which never passes through a wall; or an eagle's."""

import math
from typing import NamedTuple

import numpy as np

from yellowman.algebra import dot
from yellowman.arrays import Floats
from yellowman.directions import direction
from yellowman.world.controls import Controls
from yellowman.world.gaze import CLEARANCE, EYE, gaze_origin, over_shoulder
from yellowman.world.queries import cast
from yellowman.world.rooms import Rooms

_BEHIND = 3.4
_ABOVE_THE_FLOOR = 1.4
"""How far below his eye the arm may reach. It shortens as he looks up, ahead of the floor."""
_EASING = 7.0
_EAGLE_DISTANCE, _EAGLE_PITCH = 19.0, math.radians(-66)
_SHAKE, _CALMING = math.radians(1.3), 1.8
_SHAKE_RATES = np.array([47.0, 59.0])
_SPINE = np.linspace(-0.7, 0.75, 8).tolist()
"""Heights of points up the middle of him, from his centre."""
_NEAR, _IN_LINE, _GHOST = (0.95, 1.9), (0.3, 0.6), 0.4
"""Metres from the camera, and from the crosshair's line, over which he fades; and how far."""


class Shot(NamedTuple):
    eye: Floats
    room: int
    yaw: float
    pitch: float
    distance: float
    """From his head."""
    roll: float = 0.0
    """Radians clockwise."""


class Tremor:
    """A shake that dies away. It only turns a camera, so it cannot push it into a wall."""

    def __init__(self) -> None:
        self._upset = self._time = 0.0

    def start(self, strength: float) -> None:
        """From 0 to 1."""
        self._upset = max(self._upset, min(1.0, strength))

    def angles(self, seconds: float) -> list[float]:
        """What to add to the yaw and the pitch, so many seconds on."""
        self._time += seconds
        self._upset = max(0.0, self._upset - _CALMING * seconds)
        return (_SHAKE * self._upset**2 * np.sin(_SHAKE_RATES * self._time)).tolist()


class FollowCamera:
    """It lies on the line through the crosshair, however long its arm is just now."""

    def __init__(self, rooms: Rooms) -> None:
        self._rooms, self._aside, self._behind = rooms, 1.0, _BEHIND
        self._tremor = Tremor()
        self.shake = self._tremor.start

    def follow(
        self, centre: Floats, room: int, shift: Floats, controls: Controls, seconds: float
    ) -> Shot:
        """`centre` is his, in `room`. He is drawn `shift` away from there."""
        head, out = centre + shift + EYE, not controls.first_person
        longest = _ABOVE_THE_FLOOR / max(math.sin(controls.pitch), _ABOVE_THE_FLOOR / _BEHIND)
        # An arm shortens at once for a wall, and glides back out.
        easing = 1 - math.exp(-_EASING * seconds)
        self._aside += (out - self._aside) * easing
        self._behind = min(longest, self._behind + (longest * out - self._behind) * easing)
        # Sideways and then back, so that a wall beside him does not pull the camera in close.
        pivot = gaze_origin(
            self._rooms, room, centre, head, self._aside * over_shoulder(controls.yaw)
        )
        back = -self._behind * direction(controls.yaw, controls.pitch)
        eye = cast(self._rooms, pivot.room, pivot.position, back, CLEARANCE)
        self._aside *= pivot.share[0]
        self._behind *= eye.share[0]

        turn, tilt = self._tremor.angles(seconds)
        look = controls.yaw + turn, controls.pitch + tilt
        return Shot(eye.position[0], int(eye.room[0]), *look, math.dist(eye.position[0], head))


def solidity(shot: Shot, centre: Floats) -> float:
    """How much of him to draw, from 0 to 1: less where he fills the picture or hides his aim."""
    (x, y, z), ahead = (centre - shot.eye).tolist(), direction(shot.yaw, shot.pitch).tolist()
    ways = [(x, y, z + up) for up in _SPINE]
    near = math.sqrt(min(dot(way, way) for way in ways))
    beside = min(dot(way, way) - max(0.0, dot(way, ahead)) ** 2 for way in ways)
    in_line = _GHOST + (1 - _GHOST) * _share(math.sqrt(max(0.0, beside)), *_IN_LINE)
    return min(_share(near, *_NEAR), in_line)


def _share(value: float, start: float, end: float) -> float:
    return min(1.0, max(0.0, (value - start) / (end - start)))


def eagle_shot(centre: Floats, room: int, yaw: float) -> Shot:
    """From high above the roofs, which are not drawn from behind. Its room is the one he is in."""
    eye = centre - _EAGLE_DISTANCE * direction(yaw, _EAGLE_PITCH)
    return Shot(eye, room, yaw, _EAGLE_PITCH, _EAGLE_DISTANCE)
