"""Energy balls: their cores, their trails, their bursts and the light that they give."""

import numpy as np

from yellowman.arrays import Floats, Ints
from yellowman.world.bodies import Bodies, Substance
from yellowman.world.particles import GLOW_FRAME, SPARK_FRAME, Kind, Particles
from yellowman.world.polygons import axes
from yellowman.world.rooms import Rooms

_SPARK = Kind(
    (
        (0.028, 1.0, 1.0, 1.0, 0.5),
        (0.022, 0.45, 0.9, 1.0, 0.4),
        (0.018, 0.15, 0.5, 1.0, 0.3),
        (0.008, 0.02, 0.05, 0.3, 0.0),
    ),
    (0.6, 1.7),
    range(SPARK_FRAME, SPARK_FRAME + 1),
    Substance(bounce=0.5, friction=0.15, drag=0.5),
    streak=0.014,
)
_TRAIL = Kind(
    ((0.26, 0.25, 0.6, 0.75, 0.0), (0.17, 0.05, 0.25, 0.6, 0.0), (0.06, 0.0, 0.02, 0.15, 0.0)),
    (0.2, 0.45),
    range(GLOW_FRAME, GLOW_FRAME + 1),
    Substance(weight=0.0, drag=3.0),
)
_WAVE = Kind(
    ((0.2, 0.06, 0.14, 0.22, 0.0), (0.42, 0.06, 0.24, 0.5, 0.0), (0.5, 0.0, 0.0, 0.0, 0.0)),
    (0.38, 0.45),
    range(GLOW_FRAME, GLOW_FRAME + 1),
    Substance(weight=0.0, drag=4.5),
)
_RING = 14 * np.array([(np.cos(a), np.sin(a)) for a in np.linspace(0, 2 * np.pi, 56, False)])
"""The velocities of the wave that shows how far a burst reaches."""
_TRAIL_RATE = 150
_STILL = (0, 0, 0)
_BALL_POWER, _FLASH_POWER, _FLASH_SECONDS = 6.0, 13.0, 0.4


class Energy:
    def __init__(self, rooms: Rooms) -> None:
        self._particles = Particles(rooms, (_SPARK, _TRAIL, _WAVE), 2048)
        self._flashes: list[tuple[list[float], float]] = []
        """Each one's place, and the share of its life that is left."""
        self.glows = np.zeros((0, 4))
        """The position and power of each light."""

    def burst(self, position: Floats, room: int, normal: Floats) -> None:
        self._particles.emit(_SPARK, 130, room, position, 2.2 * normal, 4.5)
        ring = _RING @ np.array(axes(tuple(normal)))
        self._particles.emit(_WAVE, len(ring), room, position, ring + 0.6 * normal, 0.2)
        self._flashes.append(((position + 0.3 * normal).tolist(), 1.0))

    def update(
        self, balls: Bodies, live: Ints, flying: Floats, held: Floats, seconds: float
    ) -> Floats:
        """The sprites. `flying` is where to draw the `live` ones; `held` (N, 4) has a size too."""
        for ball in live:
            # Thrown back along the path and slowed by drag, they fill the gap since the last frame.
            count = max(1, round(_TRAIL_RATE * seconds))
            back = np.arange(count)[:, None] * (-0.25 / max(1, count - 1) * balls.velocity[ball])
            self._particles.emit(_TRAIL, count, balls.room[ball], balls.position[ball], back, 0.4)
        aged = [(place, left - seconds / _FLASH_SECONDS) for place, left in self._flashes]
        self._flashes = [flash for flash in aged if flash[1] > 0]
        rows, glows = [], []
        for place, left in self._flashes:
            colour = 0.6 * left**2, 0.9 * left**2, left**2, 0
            rows.append((*place, 1.5 - 0.7 * left, *colour, *_STILL, GLOW_FRAME))
            glows.append((*place, _FLASH_POWER * left))
        for *place, size in [(*ball, 1.0) for ball in flying.tolist()] + held.tolist():
            rows.append((*place, 0.6 * size, 0.2, 0.6, 1.0, 0, *_STILL, GLOW_FRAME))
            rows.append((*place, 0.14 * size, 0.85, 1.0, 1.0, 0.9, *_STILL, SPARK_FRAME))
            glows.append((*place, _BALL_POWER * size))
        self.glows = np.array(glows).reshape(-1, 4)
        particles = self._particles.step(seconds)
        return np.concatenate([particles, rows], dtype=np.float32) if rows else particles
