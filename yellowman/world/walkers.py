"""Characters on foot: upright capsules that keep to the ground, slide along walls and jump."""

import numpy as np
from numpy.typing import ArrayLike

from yellowman.arrays import Floats
from yellowman.world.bodies import Bodies, Substance, advance
from yellowman.world.queries import cast, locate
from yellowman.world.rooms import Rooms

RADIUS, HEIGHT = 0.3, 1.8
STRETCH = HEIGHT / 2 - RADIUS
JUMP_SPEED = 4.0
STEEPEST = 0.7
"""The least upward part of a surface's normal on which feet hold: about 45 degrees."""

_GROUND_ACCELERATION, _AIR_ACCELERATION = 11.0, 3.0
_EASING = 8.0
"""Close to the wished velocity, the share of the difference that is made up each second."""
_STEP_DOWN, _LANDING_GAP = 0.25, 0.002


class Walkers:
    def __init__(self, rooms: Rooms, feet: ArrayLike) -> None:
        """Stand N characters on, or just above, the points `feet` (N, 3)."""
        # High enough to clear the steepest floor that they can stand on.
        lift = HEIGHT / 2 + RADIUS * (1 / STEEPEST - 1)
        centres = np.add(np.array(feet, float, ndmin=2), (0, 0, lift))
        count = len(centres)
        self.rooms, self.bodies = rooms, Bodies.pool(count)
        room = locate(rooms, centres)
        self.bodies.spawn(np.arange(count), room, centres, 0.0, RADIUS, Substance(), STRETCH)
        self.grounded = np.ones(count, bool)
        self._ground = np.zeros((count, 3))
        self._find_ground()

    @property
    def feet(self) -> Floats:
        """(N, 3). On a slope that is the floor under the centre, which the capsule clears."""
        drop = STRETCH + RADIUS / self._ground[:, 2]
        return self.bodies.position - np.outer(drop, (0, 0, 1))

    def step(self, wish: ArrayLike, jump: ArrayLike, seconds: float) -> None:
        """Move towards the level velocities `wish` (N, 2). Those on the ground may `jump` (N,)."""
        velocity, ground = self.bodies.velocity, self._ground
        change = (np.asarray(wish) - velocity[:, :2]) * min(1.0, _EASING * seconds)
        limit = np.where(self.grounded, _GROUND_ACCELERATION, _AIR_ACCELERATION) * seconds
        velocity[:, :2] += change * (limit / np.maximum(np.hypot(*change.T), limit))[:, None]

        jumping = self.grounded & np.asarray(jump, bool)
        self.grounded &= ~jumping
        climb = -(velocity[:, :2] * ground[:, :2]).sum(axis=1) / ground[:, 2]
        velocity[:, 2] = np.where(self.grounded, climb, velocity[:, 2])
        velocity[jumping, 2] = JUMP_SPEED + np.maximum(climb[jumping], 0) / 2
        # The ground bears their weight, which is what holds them still on a slope.
        self.bodies.substance[:, Substance._fields.index("weight")] = ~self.grounded
        advance(self.rooms, self.bodies, seconds)
        self._find_ground()

    def _find_ground(self) -> None:
        bodies = self.bodies
        down = np.outer(np.where(self.grounded, _STEP_DOWN, _LANDING_GAP), (0, 0, -1))
        below = cast(self.rooms, bodies.room, bodies.position, down, RADIUS, STRETCH)
        self.grounded = below.normal[:, 2] >= STEEPEST
        self._ground = np.where(self.grounded[:, None], below.normal, (0, 0, 1))
        standing = np.flatnonzero(self.grounded)
        bodies.place(standing, below.room[standing], below.position[standing])
