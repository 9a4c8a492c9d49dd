"""What shooting looks like: the revolver in his hand, flashes, smoke, blood and bullet holes."""

import math
from collections import deque

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import UP, unit
from yellowman.games.alley.events import Event
from yellowman.view.held import Part, block, tube
from yellowman.view.shots import Shots, Tracer
from yellowman.view.sprites import sprites
from yellowman.world.bodies import Substance
from yellowman.world.particles import SMOKE_FRAMES, SPARK_FRAME, Kind, Particles
from yellowman.world.queries import nearest_rooms
from yellowman.world.rooms import Rooms

MUZZLE = (0.0, 0.245, 0.072)
_HIS = Tracer(
    (0.16, 0.1, 0.03, 0),
    (0.7, 0.55, 0.3, 0),
    (0.6, 0.4, 0.15, 0),
    (0.9, 0.55, 0.18, 0),
    0.3,
    (7, 0.6),
)
_THEIRS = _HIS._replace(
    halo=(0.5, 0.12, 0.03, 0), core=(1, 0.7, 0.4, 0.2), width=0.5, powers=(4, 0.5)
)
_SMOKE = Kind(
    ((0.04, 0.1, 0.1, 0.1, 0.2), (0.16, 0.05, 0.05, 0.055, 0.14), (0.3, 0, 0, 0, 0)),
    (0.6, 1.3),
    SMOKE_FRAMES,
    Substance(weight=-0.04, drag=3),
)
_MIST = Kind(
    ((0.07, 0.7, 0.02, 0.02, 0.9), (0.17, 0.25, 0.0, 0.0, 0.5), (0.24, 0, 0, 0, 0)),
    (0.25, 0.5),
    SMOKE_FRAMES,
    Substance(weight=0.1, drag=5),
)
_DROP = Kind(
    ((0.022, 0.7, 0.02, 0.02, 1), (0.016, 0.4, 0, 0, 1), (0.01, 0.1, 0, 0, 0.3)),
    (0.4, 0.8),
    range(SPARK_FRAME, SPARK_FRAME + 1),
    Substance(friction=1),
    streak=0.012,
)
_MOST_HOLES = 48


def revolver() -> list[Part]:
    """In a gloved hand, with a white cuff and the sleeve of a trench coat."""
    steel, dark, wood = (0.36, 0.39, 0.45), (0.1, 0.11, 0.13), (0.36, 0.17, 0.08)
    glove, coat, brass = (0.2, 0.13, 0.09), (0.46, 0.38, 0.25), (0.8, 0.6, 0.25)
    parts = [
        tube((0, 0.08, 0.072), (0, 0.24, 0.072), (0.0125, 0.011), steel),
        block((0, 0.16, 0.083), (0.008, 0.16, 0.007), dark),
        tube((0, 0.08, 0.052), (0, 0.175, 0.052), (0.006, 0.006, 0.007), steel),
        block((0, 0.228, 0.093), (0.004, 0.018, 0.016), (0.9, 0.85, 0.7), glow=0.4),
        block((0, 0.05, 0.086), (0.016, 0.085, 0.009), steel),
        block((0, 0.004, 0.052), (0.026, 0.03, 0.062), steel),
        block((0, 0.048, 0.029), (0.02, 0.09, 0.014), steel),
        block((0, 0.085, 0.056), (0.02, 0.014, 0.056), steel),
        tube((0, 0.022, 0.058), (0, 0.076, 0.058), (0.0225, 0.0235, 0.0235, 0.022), dark),
        block((0, -0.017, 0.086), (0.008, 0.03, 0.008), dark, -0.6),
        block((0, 0.04, -0.002), (0.008, 0.05, 0.005), steel),
        block((0, -0.024, -0.012), (0.03, 0.04, 0.105), wood, -0.35),
        tube((0.012, 0.01, -0.014), (0.03, -0.095, -0.04), (0.024, 0.04, 0.04, 0.028), glove),
        tube((-0.012, -0.06, -0.008), (-0.024, 0.022, 0.028), (0.019, 0.016, 0.012, 0.008), glove),
        tube((0.027, -0.01, 0.016), (0.008, 0.048, 0.012), (0.013, 0.011, 0.009), glove),
        tube((0.028, -0.088, -0.038), (0.036, -0.115, -0.047), (0.034, 0.035), (0.85, 0.84, 0.8)),
        tube((0.035, -0.11, -0.045), (0.12, -0.36, -0.14), (0.043, 0.047, 0.056, 0.06), coat),
    ]
    for finger in range(3):
        y, z = 0.008 - 0.007 * finger, -0.014 - 0.02 * finger
        parts.append(
            tube((0.02, y, z), (-0.027, y - 0.006, z), (0.012, 0.012, 0.011, 0.007), glove)
        )
    for chamber in range(6):
        x, z = 0.017 * math.sin(math.tau * chamber / 6), 0.017 * math.cos(math.tau * chamber / 6)
        parts.append(tube((x, 0.022, 0.058 + z), (x, 0.077, 0.058 + z), (0.0092, 0.0092), steel))
        parts.append(tube((x, 0.0195, 0.058 + z), (x, 0.022, 0.058 + z), (0.006, 0.006), brass))
    return parts


class Gunfire:
    def __init__(self, rooms: Rooms) -> None:
        self._rooms, self._his, self._theirs = rooms, Shots(rooms, _HIS), Shots(rooms, _THEIRS)
        self._particles = Particles(rooms, (_SMOKE, _MIST, _DROP), 256)
        self._holes = deque[Floats](maxlen=_MOST_HOLES)
        self._their_muzzle: Floats = np.zeros(3)

    @property
    def glows(self) -> Floats:
        return np.concatenate([self._his.glows, self._theirs.glows])

    def follow(self, event: Event) -> None:
        kind, position, _, vector = event
        if kind == "shot":
            self._his.fire(position + vector)
            self._emit(_SMOKE, 2, position + 1.1 * unit(vector) - 0.1 * UP, unit(vector), 0.4)
        elif kind == "volley":
            # It stops short, so that a tracer is not seen from inside.
            self._theirs.fire(position + vector - unit(vector))
            self._their_muzzle = position
            self._emit(_SMOKE, 5, position, unit(vector), 0.5)
        elif kind == "hit":
            self._emit(_MIST, 5, position - 0.05 * vector, -0.5 * vector, 1.0)
            self._emit(_DROP, 14, position, 1.2 * vector + UP, 2.4)
        elif kind == "ricochet":
            self._holes.append(position + 0.01 * vector)
            position = position + 0.04 * vector
            self._his.ricochet(position, self._room_of(position), vector)
            self._emit(_SMOKE, 4, position, vector, 0.6)

    def update(self, muzzle: Floats, seconds: float) -> list[Floats]:
        holes = sprites(np.reshape(self._holes, (-1, 3)), 0.035, (0, 0, 0, 1), SPARK_FRAME)
        shots = self._his.update(muzzle, seconds) + self._theirs.update(self._their_muzzle, seconds)
        return [holes, self._particles.step(seconds), *shots]

    def _emit(self, kind: Kind, count: int, at: Floats, velocity: Floats, spread: float) -> None:
        self._particles.emit(kind, count, self._room_of(at), at, velocity, spread)

    def _room_of(self, point: Floats) -> int:
        return int(nearest_rooms(self._rooms, point)[0][0])
