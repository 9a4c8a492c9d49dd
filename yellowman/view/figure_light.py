"""Which fires, and how much of the sky, each of some moving figures sees."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from yellowman.algebra import add, dot, subtract, vector_at
from yellowman.arrays import Floats, Ints
from yellowman.jit import inline, kernel
from yellowman.world.level import Level
from yellowman.world.lighting import FIRES_A_VERTEX, falloff
from yellowman.world.rays import follow_ray
from yellowman.world.rooms import Rooms

_SKYWARD = ((0.0, 0.0, 12.0), (6.0, 0.0, 9.0), (-6.0, 0.0, 9.0))
_CANDIDATES = 8


class _Sights(NamedTuple):
    seen: Floats
    """(count, F): how much of each fire each figure has lately seen."""
    fire: Floats
    direct: Floats
    power: Floats
    sky: Floats


class FigureLight:
    def __init__(self, level: Level, count: int) -> None:
        self._rooms, self._size = level.through_bars(), np.array(level.fires.size, float)
        self.fire, self.direct, self.power = np.zeros((3, count, FIRES_A_VERTEX))
        """As shaders/fires.glsl wants them; and how much light each of those fires gives."""
        self.sky, seen = np.zeros(count), np.zeros((count, len(self._size)))
        self._sights = _Sights(seen, self.fire, self.direct, self.power, self.sky)
        nobody = np.zeros(0, np.int64)
        self.look(nobody, np.zeros((0, 3)), nobody, np.zeros((0, 4)), 0)  # This loads the kernel.

    def look(self, who: Ints, centres: Floats, room: Ints, lamps: Floats, ease: ArrayLike) -> None:
        """Renew some figures, from their `centres` (K, 3). `lamps` (F, 4) are the fires.

        What each sees changes by the share `ease`, so that light does not snap on at a corner.
        """
        places = np.ascontiguousarray(centres, float), np.ascontiguousarray(room, np.int64)
        fires = np.ascontiguousarray(lamps, float), self._size
        _look(self._rooms, self._sights, who, *places, *fires, np.full(len(who), ease, float))


@kernel
def _look(
    rooms: Rooms,
    sights: _Sights,
    who: Ints,
    centres: Floats,
    room: Ints,
    lamps: Floats,
    size: Floats,
    ease: Floats,
) -> None:
    power, untried = np.empty(len(size)), np.empty(len(size))
    for i in range(len(who)):
        figure, eye = who[i], add(vector_at(centres, i), (0.0, 0.0, 0.5))
        seen, sky = sights.seen[figure], 0.0
        for way in _SKYWARD:
            sky += (follow_ray(rooms, room[i], eye, way) >= 1) / len(_SKYWARD)
        sights.sky[figure] += (sky - sights.sky[figure]) * ease[i]
        for fire in range(len(size)):
            way = subtract(vector_at(lamps, fire), eye)
            arrives = falloff(math.sqrt(dot(way, way)), size[fire])
            power[fire] = untried[fire] = lamps[fire, 3] / size[fire] ** 2 * arrives
            seen[fire] *= 1 - ease[i]
        for _ in range(_CANDIDATES):
            fire = _take_greatest(untried)
            if fire >= 0:
                way = subtract(vector_at(lamps, fire), eye)
                seen[fire] += (follow_ray(rooms, room[i], eye, way) >= 1) * ease[i]
        for fire in range(len(size)):
            untried[fire] = power[fire] * seen[fire]
        for slot in range(FIRES_A_VERTEX):
            fire = _take_greatest(untried)
            sights.fire[figure, slot] = max(fire, 0)
            sights.direct[figure, slot] = seen[fire] if fire >= 0 else 0.0
            sights.power[figure, slot] = power[fire] * seen[fire] if fire >= 0 else 0.0


@inline
def _take_greatest(values: Floats) -> int:
    """Set it to zero, and return its index. That is -1 if none is above zero."""
    best, most = -1, 0.0
    for index in range(len(values)):
        if values[index] > most:
            best, most = index, values[index]
    if best >= 0:
        values[best] = 0.0
    return best
