"""Batteries and chests. They lie still until the cube under them vanishes."""

import numpy as np

from yellowman.arrays import Floats, Ints
from yellowman.directions import UP
from yellowman.games.dungeon.things import Battery, Chest
from yellowman.world.bodies import Bodies, Substance, advance
from yellowman.world.controls import STEP
from yellowman.world.cubes import BELOW, Kind, neighbours
from yellowman.world.level import Level
from yellowman.world.rooms import NOWHERE, Rooms
from yellowman.world.things import places_of

_RADIUS, _REACH, _HEIGHT = 0.4, 1.4, 1.3
"""He reaches one from anywhere in its cube, even from a corner."""
_GRIPPING = Substance(friction=2.0)


class Loot:
    def __init__(self, level: Level, sight: Rooms) -> None:
        """They fall through bars, and so in `sight`."""
        batteries, chests = level.things.of(Battery), level.things.of(Chest)
        placed, self._sight = [*batteries, *chests], sight
        feet, self._home_room = places_of(placed)
        self._home = feet + (_RADIUS + 0.01) * UP
        self._below = neighbours(sight)[:, BELOW]
        self._caged = level.cubes.room_kinds == Kind.BARS
        self.is_chest = np.arange(len(placed)) >= len(batteries)
        self.present = np.ones(len(placed), bool)
        self.room = self._home_room.copy()
        self._bodies = Bodies.pool(len(placed))
        self._bodies.spawn(slice(None), NOWHERE, self._home, 0.0, _RADIUS, _GRIPPING)

    @property
    def position(self) -> Floats:
        """(N, 3): their centres."""
        return self._bodies.position

    def send_home(self, which: Ints | slice = slice(None)) -> None:
        self.room[which] = self._home_room[which]
        self._bodies.place(which, NOWHERE, self._home[which])

    def cubes_changed(self, away: Floats) -> None:
        """One that a cube has closed on goes home, so that none is ever lost."""
        self.send_home(np.flatnonzero(self._sight.solid[self.room]))
        below = self._below[self.room]
        loose = (below != NOWHERE) & (away[below] > 0) & (self._bodies.room == NOWHERE)
        self._bodies.velocity[loose] = 0.0
        self._bodies.room[loose] = self.room[loose]

    def step(self, centre: Floats) -> Ints:
        """Returns those that a player whose centre is there has just taken."""
        bodies = self._bodies
        if len(falling := bodies.live()):
            advance(self._sight, bodies, STEP)
            self.room[falling] = bodies.room[falling]
            landed = falling[bodies.struck[falling] != NOWHERE]
            bodies.room[landed] = NOWHERE
            self.send_home(landed[self._caged[self.room[landed]]])
        x, y, z = (bodies.position - centre).T
        taken = np.flatnonzero(self.present & (np.hypot(x, y) < _REACH) & (np.abs(z) < _HEIGHT))
        self.present[taken] = False
        return taken
