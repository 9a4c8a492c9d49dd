"""The bubbles of air that rise from vents."""

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import UP
from yellowman.games.reef.events import Event
from yellowman.games.reef.things import SURFACE, Vent
from yellowman.world.controls import STEP
from yellowman.world.level import Level
from yellowman.world.queries import cast
from yellowman.world.things import places_of

RISE_SPEED = 1.2
_RADIUS, _SWELL = 0.6, 0.8
"""And the seconds that one takes to grow to it."""
_CATCH = 1.5
"""Metres from a bubble's middle, within which she takes its air."""
_SWAY = 0.18


class Bubbles:
    """Each vent has enough to fill its column. One that is taken is gone until it starts again."""

    def __init__(self, level: Level, random: np.random.Generator) -> None:
        vents = level.things.of(Vent)
        self.vents, self.vent_rooms = places_of(vents)
        mouths = self.vents + 0.3 * UP
        tops = cast(level.rooms, self.vent_rooms, mouths, np.outer(SURFACE - mouths[:, 2], UP), 0.2)
        self.tops: Floats = tops.position[:, 2]
        """The height at which each vent's bubbles burst."""
        lives = (self.tops - mouths[:, 2]) / RISE_SPEED
        every = np.array([each.thing.every for each in vents])
        counts = (lives // every).astype(int) + 1
        self._vent = vent = np.repeat(np.arange(len(vents)), counts)
        self._mouth, self._life, self._period = mouths[vent], lives[vent], (counts * every)[vent]
        turn = np.arange(len(vent)) + random.random(len(vents))[vent]
        self._age = turn * every[vent] % self._period
        self.is_live = self._age < self._life
        self._place()
        self.before = self.position

    def step(self, events: list[Event]) -> None:
        self._age += STEP
        bursts = self.is_live & (self._age >= self._life)
        for index in np.flatnonzero(bursts):
            room = int(self.vent_rooms[self._vent[index]])
            events.append(Event("pop", self.position[index].copy(), room))
        is_new = self._age >= self._period
        self._age[is_new] -= self._period[is_new]
        self.is_live = self.is_live & ~bursts | is_new
        before = self.position
        self._place()
        self.before = np.where(is_new[:, None], self.position, before)

    def catch(self, mouth: Floats) -> Floats | None:
        """Take the bubble that she is in, if any, and say where it was."""
        is_near = ((self.position - mouth) ** 2).sum(axis=1) < _CATCH**2
        for index in np.flatnonzero(is_near & self.is_live)[:1]:
            self.is_live[index] = False
            return np.array(self.position[index])
        return None

    def _place(self) -> None:
        age = self._age
        self.position: Floats = self._mouth.copy()
        self.position[:, 0] += _SWAY * np.sin(2.1 * age)
        self.position[:, 1] += _SWAY * np.sin(1.6 * age)
        self.position[:, 2] += RISE_SPEED * age
        self.radius: Floats = _RADIUS * np.minimum(1, 0.2 + age / _SWELL)
