"""Gunshots: the flash at the muzzle, the tracer, and sparks where it strikes."""

from typing import NamedTuple

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import unit
from yellowman.view.sprites import sprites
from yellowman.world.bodies import Substance
from yellowman.world.particles import GLOW_FRAME, SPARK_FRAME, Kind, Particles
from yellowman.world.rooms import Rooms

_SPARK = Kind(
    ((0.022, 1.0, 1.0, 0.9, 0.5), (0.018, 1.0, 0.7, 0.25, 0.4), (0.008, 0.4, 0.08, 0.0, 0.0)),
    (0.3, 0.9),
    range(SPARK_FRAME, SPARK_FRAME + 1),
    Substance(bounce=0.5, friction=0.2, drag=0.6),
    streak=0.014,
)
_Paint = tuple[float, float, float, float]
_SECONDS, _FLASH_SHARE = 0.13, 0.55
_BEADS = np.linspace(0, 1, 12)
"""A tracer is a row of short streaks, since one long sprite would not shrink with distance."""


class Tracer(NamedTuple):
    """The light and cover of each part of a shot. By default, an energy weapon's."""

    halo: _Paint = (0.15, 0.5, 0.9, 0)
    core: _Paint = (0.8, 1.0, 1.0, 0.5)
    impact: _Paint = (0.7, 0.9, 1, 0)
    flash: _Paint = (0.4, 0.8, 1.0, 0)
    width: float = 1.0
    powers: tuple[float, float] = (1.32, 2.2)
    """Of the light that it casts from the muzzle, and from where it strikes."""


_ENERGY = Tracer()


class Shots:
    def __init__(self, rooms: Rooms, tracer: Tracer = _ENERGY) -> None:
        self._tracer = tracer
        self._particles = Particles(rooms, (_SPARK,), 256)
        self._ends: list[Floats] = []
        self._tracers: list[tuple[Floats, Floats, float]] = []
        """Each one's start and end, and its age as a share of its life."""
        self.glows = np.zeros((0, 4))
        """The position and power of each light."""

    def fire(self, end: Floats) -> None:
        self._ends.append(end)

    def ricochet(self, position: Floats, room: int, normal: Floats) -> None:
        self._particles.emit(_SPARK, 16, room, position, 2.0 * normal, 3.2)

    def update(self, muzzle: Floats, seconds: float) -> list[Floats]:
        """The sprites. A new shot starts at `muzzle`, and shows for one frame at least."""
        aged = [(start, end, age + seconds / _SECONDS) for start, end, age in self._tracers]
        self._tracers = [each for each in aged if each[2] < 1]
        self._tracers += [(muzzle, end, 0.0) for end in self._ends[-1:]]
        self._ends.clear()
        rows, glows = [self._particles.step(seconds)], []
        halo, core, impact, flash, width, (near_power, far_power) = self._tracer
        for start, end, age in self._tracers:
            # The tail runs after the head, which is there at once.
            along = age + (1 - age) * _BEADS**2
            beads = start + np.outer(along, end - start)
            middles, halves = (beads[1:] + beads[:-1]) / 2, np.diff(beads, axis=0)
            rows.append(sprites(middles, 0.11 * width, halo, GLOW_FRAME, halves))
            rows.append(sprites(middles, 0.028 * width, core, SPARK_FRAME, halves))
            rows.append(sprites(end[None], 0.45, np.array(impact) * (1 - age), GLOW_FRAME))
            glows.append((*(end - 0.7 * unit(end - start)), far_power * (1 - age)))
            if age < _FLASH_SHARE:
                ahead, at = 0.12 * unit(end - start), muzzle[None]
                rows.append(sprites(at + ahead, 0.32, flash, GLOW_FRAME))
                rows.append(sprites(at + ahead, 0.075, (1.0, 1.0, 1.0, 0.8), SPARK_FRAME, ahead))
                glows.append((*(muzzle + 3 * ahead), near_power))
        self.glows = np.reshape(glows, (-1, 4))
        return rows
