"""All that is drawn as light in the air: the beam, sparks, the scent and the lamps."""

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import UP
from yellowman.games.dungeon.events import Event
from yellowman.games.dungeon.floor import Floor
from yellowman.view.shots import Shots
from yellowman.view.sprites import sprites
from yellowman.view.stage import Stage
from yellowman.world.bodies import Substance
from yellowman.world.cladding import CUBE
from yellowman.world.particles import GLOW_FRAME, SPARK_FRAME, Kind, Particles


def _spark(red: float, green: float, blue: float, weight: float) -> Kind:
    ramp = (0.03, 1.0, 1.0, 1.0, 0.4), (0.028, red, green, blue, 0.3), (0.006, 0, 0, 0, 0)
    frames = range(SPARK_FRAME, SPARK_FRAME + 1)
    return Kind(ramp, (0.5, 1.3), frames, Substance(weight=weight, bounce=0.4, drag=1.8), 0.025)


_MATTER, _POWER = _spark(0.2, 0.8, 1.0, -0.1), _spark(0.4, 1.0, 0.2, -0.15)
_GOLD, _GORE = _spark(1.0, 0.65, 0.1, 0.6), _spark(1.0, 0.1, 0.15, 0.1)
_SHOWERS = {
    "vanish": (_MATTER, 150, 0.46 * CUBE, 1.2),
    "battery": (_POWER, 50, 0.2, 3.0),
    "chest": (_GOLD, 90, 0.2, 4.5),
    "trapped": (_GORE, 90, 0.3, 3.0),
    "reform": (_GORE, 50, 0.3, 2.0),
}
"""For each kind of event: what flies, how many, from how large a box, and how fast."""
_MOTES = np.random.default_rng(0).random((12, 3))
_SCENT = np.array([0.8, 0.72, 0.1, 0])
_FLASH_SECONDS = 0.5


class Effects:
    def __init__(self, floor: Floor, stage: Stage) -> None:
        self._floor, self._stage, self._cubes = floor, stage, stage.level.cubes
        self._particles = Particles(floor.sight, (_MATTER, _POWER, _GOLD, _GORE), 1024)
        self._shots, self._random = Shots(floor.sight), np.random.default_rng(0)
        self._flash, self._clock = np.zeros(4), 0.0
        self.glows = np.zeros((0, 4))
        """The position and power of each moving light."""

    def follow(self, events: list[Event]) -> None:
        for kind, position, room, vector in events:
            if kind == "shot":
                self._shots.fire(position + vector)
            elif kind == "resist":
                self._shots.ricochet(position + 0.05 * vector, room, vector)
            elif kind in _SHOWERS:
                spark, count, box, speed = _SHOWERS[kind]
                at = position + self._random.uniform(-box, box, (count, 3))
                self._particles.emit(spark, count, room, at, 0.2 * speed * UP, speed)
                self._flash = np.r_[position, 1.0]

    def update(self, muzzle: Floats, seconds: float) -> list[Floats]:
        """The sprites."""
        self._clock += seconds
        self._flash[3] = max(0.0, self._flash[3] - seconds / _FLASH_SECONDS)
        rows = [self._particles.step(seconds), *self._shots.update(muzzle, seconds)]
        flash = self._flash[None][: int(self._flash[3] > 0)] * (1, 1, 1, 3)
        self.glows = np.concatenate([self._shots.glows, flash])
        return [*rows, self._scent(), *self._lamps()]

    def fountain(self, foot: Floats, height: float, thickness: float) -> Floats:
        """Streaks that spiral up a column."""
        each = np.arange(round(20 * height))
        along, angle = (0.618 * each + 0.9 * self._clock / height) % 1, 2.1 * each + self._clock
        at = foot + np.c_[0.55 * np.cos(angle), 0.55 * np.sin(angle), height * along]
        light = np.outer(np.sin(np.pi * along), (0.3, 0.9, 1.0, 0))
        return sprites(at, thickness, light, SPARK_FRAME, 0.14 * UP)

    def _scent(self) -> Floats:
        """Motes that drift up from the floor where he has been, and dim as the guards lose him."""
        scent = self._floor.scent
        rooms = np.flatnonzero((scent > 0.02) & self._stage.visible)
        rise = (_MOTES[:, 2] + 0.22 * self._clock + 0.37 * rooms[:, None]) % 1
        at = self._cubes.centres(rooms)[:, None] + 0.7 * CUBE * (_MOTES - 0.5) * (1, 1, 0)
        at[..., 0] += 0.15 * np.sin(6 * rise + rooms[:, None])
        at[..., 2] += 0.12 + 0.6 * rise - CUBE / 2
        light = (scent[rooms, None] * np.sin(np.pi * rise)).ravel()
        return sprites(at.reshape(-1, 3), 0.15, np.outer(light, _SCENT), GLOW_FRAME)

    def _lamps(self) -> list[Floats]:
        """Each is a ball of light, with a mote in orbit."""
        fires = self._stage.level.fires
        seen = self._stage.visible[fires.room]
        at, colour = fires.lamp[seen], np.c_[np.sqrt(fires.colour[seen]), np.zeros(seen.sum())]
        angle = 2.5 * self._clock + np.flatnonzero(seen)
        orbit = 0.24 * np.c_[np.cos(angle), np.sin(angle), 0.4 * np.sin(0.7 * angle)]
        return [
            sprites(at, 0.7, 0.6 * colour, GLOW_FRAME),
            sprites(at, 0.13, 0.55 + 0.5 * colour, SPARK_FRAME),
            sprites(at + orbit, 0.025, 0.3 + colour, SPARK_FRAME),
        ]
