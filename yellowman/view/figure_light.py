"""Which fires, and how much of the sky, each of some moving figures sees."""

import numpy as np
from numpy.typing import ArrayLike

from yellowman.arrays import Floats, Ints
from yellowman.world.level import Level
from yellowman.world.lighting import FIRES_A_VERTEX, falloff
from yellowman.world.mesh import UP
from yellowman.world.queries import cast
from yellowman.world.rays import trace

_SKYWARD = 6 * np.array([(0, 0, 2), (1, 0, 1.5), (-1, 0, 1.5)])
_CANDIDATES = 8


class FigureLight:
    def __init__(self, level: Level, count: int) -> None:
        self._rooms, self._size = level.through_bars(), level.fires.size
        self._seen = np.zeros((count, len(self._size)))
        self.fire, self.direct, self.power = np.zeros((3, count, FIRES_A_VERTEX))
        """As shaders/fires.glsl wants them; and how much light each of those fires gives."""
        self.sky = np.zeros(count)

    def look(self, who: Ints, centres: Floats, room: Ints, lamps: Floats, ease: ArrayLike) -> None:
        """Renew some figures, from their `centres` (K, 3). `lamps` (F, 4) are the fires.

        What each sees changes by the share `ease`, so that light does not snap on at a corner.
        """
        eyes, each = centres + 0.5 * UP, np.arange(len(who))[:, None]
        ways = lamps[:, :3] - eyes[:, None]
        distance = np.sqrt(np.einsum("kfi,kfi->kf", ways, ways))
        power = lamps[:, 3] / self._size**2 * falloff(distance, self._size)
        tried = np.argsort(-power, axis=1)[:, :_CANDIDATES]
        rooms, up, count = self._rooms, len(_SKYWARD), tried.shape[1]
        skyward = cast(rooms, room.repeat(up), eyes.repeat(up, 0), np.tile(_SKYWARD, (len(who), 1)))
        rays = ways[each, tried].reshape(-1, 3)
        clear = trace(rooms, room.repeat(count), eyes.repeat(count, 0), rays) >= 1

        share = np.full(len(who), ease)
        self.sky[who] += ((skyward.share == 1).reshape(-1, up).mean(axis=1) - self.sky[who]) * share
        seen = self._seen[who] * (1 - share[:, None])
        seen[each, tried] += clear.reshape(tried.shape) * share[:, None]
        self._seen[who] = seen
        best = np.argsort(-power * seen, axis=1)[:, :FIRES_A_VERTEX]
        slots = who, slice(best.shape[1])
        self.fire[slots], self.direct[slots] = best, seen[each, best]
        self.power[slots] = (power * seen)[each, best]
