"""The models that stand in a level: its loot, crates and teleporter, and the ship that waits."""

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import UP, direction
from yellowman.games.dungeon.floor import Floor
from yellowman.games.dungeon.things import BATTERIES
from yellowman.view.models import Models
from yellowman.view.sprites import sprites
from yellowman.view.stage import Stage
from yellowman.world.particles import GLOW_FRAME
from yellowman.world.queries import locate
from yellowman.world.rooms import NOWHERE

SHIP_HEIGHT = 12.0
_LOOT_RADIUS, _HOVER = 0.4, 0.85
_HALOS = np.array([(0.16, 0.5, 0.08, 0), (0.5, 0.33, 0.06, 0)])
"""A battery's, and a chest's."""
_COURSE = 3 * direction(2.75, 0.4)
"""Towards the ringed planet."""


class Furnishings:
    def __init__(self, floor: Floor, stage: Stage) -> None:
        self._floor, self._stage, self._clock = floor, stage, 0.0
        count = len(floor.loot.present)
        self.batteries, self.chests = (Models(stage, name, count) for name in ("battery", "chest"))
        self._crates = Models(stage, "locker", len(floor.crates))
        self._crate_rooms = locate(floor.sight, floor.crates + UP)
        self.teleporter = Models(stage, "teleporter", 1)
        self._pad_room = np.array([floor.teleporter_room])
        self._has_pad = self._pad_room != NOWHERE
        self._cells = self.teleporter.joints(*(f"Cell{cell + 1}" for cell in range(BATTERIES)))
        self.ship = Models(stage, "skiff", 1) if stage.level.cubes.sky else None
        self.shows_ship = True

    def draw(self, batteries: int, flown: float, seconds: float) -> Floats:
        """Returns the loot's halos. The ship has been leaving for `flown` seconds."""
        floor, loot, visible = self._floor, self._floor.loot, self._stage.visible
        self._clock += seconds
        feet, room = loot.position - _LOOT_RADIUS * UP, loot.room
        self.batteries.hover(self._clock, _HOVER)
        self.batteries.draw(feet, room, loot.present & ~loot.is_chest, seconds)
        self.chests.hover(0.4 * self._clock, 0.15)
        self.chests.draw(feet, room, loot.present & loot.is_chest, seconds)
        self._crates.draw(
            floor.crates, self._crate_rooms, np.ones(len(floor.crates), bool), seconds
        )

        teleporter, pad = self.teleporter, floor.teleporter[None]
        ring = [*teleporter.joints("Ring"), *self._cells]
        teleporter.joint_turn[0, ring] += seconds * (2.5 if batteries == BATTERIES else 0.35)
        teleporter.joint_size[0, self._cells] = np.arange(BATTERIES) < batteries
        teleporter.draw(pad, self._pad_room, self._has_pad, seconds)
        if self.ship:
            self.ship.hover(0.1 * self._clock, SHIP_HEIGHT + _COURSE[2] * flown**2)
            self.ship.aside[:] = _COURSE[:2] * flown**2
            wanted, seen_in = self._has_pad & self.shows_ship, np.array([visible.argmax()])
            self.ship.draw(pad, self._pad_room, wanted, seconds, seen_in)

        seen = loot.present & visible[room]
        is_chest = loot.is_chest[seen]
        lift = np.where(is_chest, 0.5, self.batteries.lift[seen])
        return sprites(feet[seen] + np.outer(lift, UP), 0.6, _HALOS[is_chest * 1], GLOW_FRAME)
