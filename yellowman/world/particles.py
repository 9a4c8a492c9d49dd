"""A fixed pool of short-lived bodies, whose size and colour follow a ramp as they age."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from yellowman.arrays import Floats, Ints
from yellowman.jit import kernel
from yellowman.world.bodies import Bodies, Substance, advance
from yellowman.world.rooms import NOWHERE, Rooms

SPRITE_FIELDS = 12
"""A sprite is a row of float32: centre and half width; red, green and blue light, and how much it
hides; the streak from its centre to its tip, and its frame. A frame's fraction is its turn."""
FLAME_FRAMES, SMOKE_FRAMES, GLOW_FRAME, SPARK_FRAME = range(10), range(10, 14), 14, 15
SHEET_COLUMNS = 4
_RAMP_STEPS = 32
_RADIUS = 0.01


class Kind(NamedTuple):
    ramp: tuple[tuple[float, ...], ...]
    """Even steps from birth to death, each (half width, red, green, blue, cover)."""
    life: tuple[float, float]
    """The shortest and the longest, in seconds."""
    frames: range
    """Each particle gets one of these pictures."""
    substance: Substance
    streak: float = 0.0
    """It is drawn as long as its path in this many seconds."""


class Particles:
    """When the pool is full, a new particle takes the place of the oldest."""

    def __init__(self, rooms: Rooms, kinds: Sequence[Kind], size: int, seed: int = 0) -> None:
        self.rooms, self.bodies = rooms, Bodies.pool(size)
        self._kinds, self._random, self._next = list(kinds), np.random.default_rng(seed), 0
        self._kind = np.zeros(size, np.int64)
        # Age as a share of life, its rate, the frame and the streak.
        self._state = np.zeros((size, 4), np.float32)
        self._ramps = np.array([_resample(kind.ramp) for kind in kinds], np.float32)
        self._sprites = np.zeros((size, SPRITE_FIELDS), np.float32)

    def emit(
        self,
        kind: Kind,
        count: int,
        room: ArrayLike,
        at: ArrayLike,
        velocity: ArrayLike,
        spread: float,
    ) -> None:
        """Start `count` at one point or at (count, 3), with random velocities within `spread`."""
        random, size = self._random, len(self._kind)
        slots = (self._next + np.arange(count)) % size
        self._next = (self._next + count) % size
        scatter = random.normal(size=(count, 3))
        scatter *= (
            spread * random.random((count, 1)) ** 0.5 / np.linalg.norm(scatter, axis=1)[:, None]
        )
        self.bodies.spawn(slots, room, at, np.add(velocity, scatter), _RADIUS, kind.substance)
        self._kind[slots] = self._kinds.index(kind)
        self._state[slots] = 0, 0, 0, kind.streak
        self._state[slots, 1] = 1 / random.uniform(*kind.life, count)
        self._state[slots, 2] = random.uniform(kind.frames.start, kind.frames.stop - 0.01, count)

    def step(self, seconds: float) -> Floats:
        """Move, bounce and age them. Returns their sprites, valid until the next step."""
        advance(self.rooms, self.bodies, seconds)
        count = _paint(self.bodies, self._kind, self._state, self._ramps, seconds, self._sprites)
        return self._sprites[:count]


def _resample(ramp: Sequence[Sequence[float]]) -> Floats:
    ages = np.linspace(0, len(ramp) - 1, _RAMP_STEPS + 1)
    return np.column_stack([np.interp(ages, range(len(ramp)), row) for row in np.transpose(ramp)])


@kernel
def _paint(
    bodies: Bodies, kind: Ints, state: Floats, ramps: Floats, seconds: float, sprites: Floats
) -> int:
    count = 0
    for i in range(len(kind)):
        if bodies.room[i] == NOWHERE:
            continue
        state[i, 0] += state[i, 1] * seconds
        if state[i, 0] >= 1.0:
            bodies.room[i] = NOWHERE
            continue
        step = int(state[i, 0] * _RAMP_STEPS)
        blend = state[i, 0] * _RAMP_STEPS - step
        for axis in range(3):
            sprites[count, axis] = bodies.position[i, axis]
            sprites[count, 8 + axis] = bodies.velocity[i, axis] * state[i, 3]
        for field in range(5):
            early, late = ramps[kind[i], step, field], ramps[kind[i], step + 1, field]
            sprites[count, 3 + field] = early + (late - early) * blend
        sprites[count, 11] = state[i, 2]
        count += 1
    return count
