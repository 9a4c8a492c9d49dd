"""How a bot turns where it wants to look and to go into the controls that a player has."""

import math

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import direction, rightward, turn_between, unit, yaw_of
from yellowman.world.controls import MAX_PITCH, STEP, Controls
from yellowman.world.navigation import Headings, Routes, Ways, steer
from yellowman.world.rooms import Rooms
from yellowman.world.walkers import Walkers

Look = tuple[float, float]
"""A yaw and a pitch."""
STILL: Floats = np.zeros(3)
_LOOK_RATE = 6.0 * STEP
_PATIENCE, _SIDESTEP = 90, 40
"""Steps of getting nowhere before it tries a jump to one side, and how long that takes."""


def look_along(way: Floats) -> Look:
    return yaw_of(way), math.atan2(way[2], math.hypot(way[0], way[1]))


def look_error(controls: Controls, look: Look) -> float:
    """Radians, sideways plus upwards."""
    return abs(turn_between(controls.yaw, look[0])) + abs(controls.pitch - look[1])


def act(now: Controls, look: Look, way: Floats = STILL, run: bool = True) -> Controls:
    """Push one way (3,), at most 1 long, and turn to a look no faster than a hand on a mouse."""
    turn, tilt = (
        min(_LOOK_RATE, max(-_LOOK_RATE, 0.22 * change))
        for change in (turn_between(now.yaw, look[0]), look[1] - now.pitch)
    )
    yaw, pitch = now.yaw + turn, min(MAX_PITCH, max(-MAX_PITCH, now.pitch + tilt))
    forward, right = np.clip([way @ direction(yaw), way @ rightward(yaw)], -1, 1).tolist()
    return Controls(yaw, pitch, forward, right, run=run)


class Pilot:
    """Steers the first of some walkers along routes, and works it free when it is stuck."""

    def __init__(self, rooms: Rooms, ways: Ways, walkers: Walkers) -> None:
        self._rooms, self._ways, self._walkers = rooms, ways, walkers
        self._heading = Headings.pool(1)
        self.forget()

    @property
    def is_lost(self) -> bool:
        """Whether the last `way` found no route, or it has long been getting nowhere."""
        return self._stuck > (0 if self._nearest == math.inf else 5 * _PATIENCE)

    def forget(self) -> None:
        """Call for a new goal, and after standing still on purpose."""
        self._nearest, self._stuck = math.inf, 0

    def way(self, routes: Routes, within: float = 0.2) -> tuple[Floats, bool]:
        """How hard to push which way, which is zero once it is there, and whether to jump."""
        heading, walkers, feet = self._heading, self._walkers, self._walkers.feet
        if walkers.grounded[0] or self._nearest == math.inf:
            steer(self._rooms, self._ways, routes, feet, walkers.bodies.room, np.arange(1), heading)
        left = float(heading.distance[0])
        if left < within:
            return STILL, False
        if left < self._nearest - 0.3:
            self._nearest, self._stuck = left, 0
        self._stuck += 1
        way = unit((heading.point[0] - feet[0]) * (1, 1, 0)) * min(1.0, 0.1 + left / 1.5)
        tries, since = divmod(self._stuck, _PATIENCE)
        if tries and since < _SIDESTEP and not self.is_lost:
            return 0.4 * way + rightward(yaw_of(way)) * (-1) ** tries, True
        return way, bool(heading.jump[0])
