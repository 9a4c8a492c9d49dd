"""A walker's own eye, for games in first person."""

import math

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import direction
from yellowman.view.camera import Shot
from yellowman.world.controls import STEP, Controls
from yellowman.world.gaze import CLEARANCE, EYE
from yellowman.world.queries import cast
from yellowman.world.rooms import Rooms

_LEAP, _LEDGE = 1.0, 0.08
"""Metres in one step beyond which he was put elsewhere, and has stepped up or down at once."""
_CATCHING_UP, _CALMING = 14.0, 2.2
_STRIDE, _BRISK = 1.5, 4.0
"""Metres between footfalls, and the speed at which the bob is at its fullest."""
_SURGE, _ROCK, _SHAKE = 0.014, math.radians(0.25), math.radians(2.5)
_FALL, _FALLEN_ROLL, _FALL_SECONDS = 1.3, math.radians(55), 0.7


class Eye:
    """It bobs and shakes only along and about the line of sight, so the crosshair stays true."""

    def __init__(self, rooms: Rooms) -> None:
        self._rooms, self._room, self._is_grounded = rooms, 0, True
        self._now: Floats | None = None
        self._move: Floats = np.zeros(3)
        self._lag = self._upset = self._time = self._since_fall = self._speed = 0.0
        self.is_fallen = False
        """While this is set, he sinks to the floor and lies there."""
        self.strides = self.briskness = 0.0
        """How many he has taken, and how fast he goes, from 0 to 1."""
        self.stepped = False
        """Whether a foot came down during the last `shot`."""

    def follow(self, centre: Floats, room: int, grounded: bool) -> None:
        """Call at the start and after each step, with the middle of his body."""
        move = np.zeros(3) if self._now is None else centre - self._now
        if np.abs(move).max() > _LEAP:
            move[:], self._lag = 0.0, 0.0
        elif grounded and self._is_grounded and abs(move[2]) > _LEDGE:
            self._lag, move[2] = self._lag - move[2], 0.0
        self._now, self._move, self._room, self._is_grounded = centre.copy(), move, room, grounded
        self._speed = math.hypot(move[0], move[1]) / STEP * grounded

    def shake(self, strength: float) -> None:
        """From 0 to 1."""
        self._upset = max(self._upset, min(1.0, strength))

    def shot(self, controls: Controls, blend: float, seconds: float) -> Shot:
        """For the moment `blend` of the way through the last step, `seconds` on."""
        assert self._now is not None
        self._time += seconds
        self._lag *= math.exp(-_CATCHING_UP * seconds)
        self._upset = max(0.0, self._upset - _CALMING * seconds)
        self.briskness += (min(1.0, self._speed / _BRISK) - self.briskness) * min(1.0, 8 * seconds)
        # Slow strides are shorter.
        before, stride = self.strides, _STRIDE * (0.5 + 0.5 * self.briskness)
        self.strides += self._speed * seconds / stride
        self.stepped = int(self.strides) != int(before)
        self._since_fall = self._since_fall + seconds if self.is_fallen else 0.0
        fallen = min(1.0, self._since_fall / _FALL_SECONDS) ** 2

        surge = _SURGE * self.briskness * math.cos(math.tau * self.strides) - 0.08 * self._upset**2
        roll = _ROCK * self.briskness * math.sin(math.pi * self.strides) + _FALLEN_ROLL * fallen
        roll += _SHAKE * self._upset**2 * math.sin(43 * self._time)
        way = EYE + surge * direction(controls.yaw, controls.pitch) - self._move * (1 - blend)
        way[2] += self._lag - _FALL * fallen
        eye = cast(self._rooms, self._room, self._now, way, CLEARANCE)
        return Shot(eye.position[0], int(eye.room[0]), controls.yaw, controls.pitch, 0.0, roll)
