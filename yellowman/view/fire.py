"""Fires and moonbeams as sprites: flames that cycle through their frames, smoke and embers."""

import math
from typing import NamedTuple

import numpy as np

from yellowman.algebra import add, scale, vector_at
from yellowman.arrays import Bools, Floats
from yellowman.directions import UP
from yellowman.jit import inline, kernel
from yellowman.view.sprites import sprites
from yellowman.world.bodies import Substance
from yellowman.world.level import Level
from yellowman.world.lighting import FIRE_POWER, Fires
from yellowman.world.particles import (
    FLAME_FRAMES,
    GLOW_FRAME,
    SMOKE_FRAMES,
    SPARK_FRAME,
    SPRITE_FIELDS,
    Kind,
    Particles,
)
from yellowman.world.queries import nearest_rooms

_SMOKE = Kind(
    (
        (0.16, 0.0, 0.0, 0.0, 0.0),
        (0.3, 0.13, 0.075, 0.04, 0.34),
        (0.45, 0.05, 0.042, 0.04, 0.26),
        (0.6, 0.022, 0.023, 0.028, 0.13),
        (0.75, 0.0, 0.0, 0.0, 0.0),
    ),
    (2.2, 3.4),
    SMOKE_FRAMES,
    Substance(weight=-0.05, drag=0.6),
)
_EMBER = Kind(
    ((0.016, 1.0, 0.85, 0.4, 0.5), (0.013, 1.0, 0.45, 0.08, 0.4), (0.008, 0.25, 0.03, 0.0, 0.0)),
    (0.8, 2.4),
    range(SPARK_FRAME, SPARK_FRAME + 1),
    Substance(bounce=0.3, weight=-0.06, drag=0.9),
    streak=0.018,
)
_TONGUES = np.array(
    [(0, 0, 1.0), (0.2, 0.04, 0.72), (-0.19, 0.1, 0.78), (0.0, -0.21, 0.66), (0.02, 0.2, 0.6)]
)
"""Of a fire of size 1: where each tongue stands, and its size."""
_FRAMES, _FRAMES_A_SECOND = len(FLAME_FRAMES), 13.0
_FLICKER_RATES, _FLICKER_DEPTHS = (5.3, 8.9, 13.7), (0.06, 0.05, 0.04)
_KINDLING_SECONDS = 0.7
_SPREAD, _LONGEST_DELAY = 9.0, 4.0
"""The torches that wait for a brazier catch one after another, at so many metres a second."""
_SMOULDER = 0.04
_CANDLE = 0.35
"""A flame up to this size makes no smoke."""


class _State(NamedTuple):
    """For each fire."""

    lamp: Floats
    phase: Floats
    delay: Floats
    burnt: Floats
    """How long its leader has been alight."""
    strength: Floats
    smoking: Floats
    """A running total of how much each smokes, so that a puff can be drawn by lot."""


class Flames:
    def __init__(self, level: Level) -> None:
        self._fires, self._random = level.fires, np.random.default_rng(0)
        self._particles = Particles(level.rooms, (_SMOKE, _EMBER), 2048)
        fires, count, self._time = level.fires, len(level.fires.size), 0.0
        away = fires.position - fires.position[fires.leader]
        delay = np.minimum(np.linalg.norm(away, axis=1) / _SPREAD, _LONGEST_DELAY)
        burnt = fires.lit[fires.leader] * (delay + _KINDLING_SECONDS)
        phase = self._random.uniform(0, 100, (count, len(_TONGUES)))
        self._state = _State(fires.lamp, phase, delay, burnt, np.zeros(count), np.zeros(count))
        self._sprites = np.zeros((count * (1 + 2 * len(_TONGUES)), SPRITE_FIELDS), np.float32)
        self._beams = _moonbeams(level.places.moonbeams)
        self._beam_rooms = nearest_rooms(level.rooms, self._beams[:, :3])[0]
        self.lamps = np.zeros((count, 4))
        """Each fire's light at this moment: position and power."""

    def flare(self, position: Floats, room: int) -> None:
        self._particles.emit(_EMBER, 90, room, position, 2.5 * UP, 3.0)

    def update(self, lit: Bools, visible: Bools, seconds: float) -> Floats:
        """The sprites of the fires in visible rooms."""
        fires, state = self._fires, self._state
        self._time += seconds
        count = _burn(fires, state, lit, visible, self._time, seconds, self.lamps, self._sprites)
        for kind, rate, height, speed in ((_SMOKE, 5, 0.9, 0.7), (_EMBER, 9, 0.25, 1.3)):
            if puffs := self._random.poisson(rate * seconds * state.smoking[-1:].sum()):
                chances = self._random.uniform(0, state.smoking[-1], puffs)
                owners = state.smoking.searchsorted(chances, "right")
                at, drift = fires.position[owners], (0.12, -0.06, speed)
                at[:, 2] += height * (fires.size * state.strength)[owners] + 0.1
                self._particles.emit(kind, puffs, fires.room[owners], at, drift, speed / 2)
        beams = self._beams[visible[self._beam_rooms]]
        return np.concatenate([beams, self._particles.step(seconds), self._sprites[:count]])


@kernel
def _burn(
    fires: Fires,
    state: _State,
    lit: Bools,
    visible: Bools,
    time: float,
    seconds: float,
    lamps: Floats,
    rows: Floats,
) -> int:
    """Move the fires on, and write their lamps and sprites. Returns how many sprites."""
    count, smoking = 0, 0.0
    for i in range(len(lamps)):
        size, is_cold, phase = fires.size[i], not fires.lit[i], state.phase[i]
        state.burnt[i] = (state.burnt[i] + seconds) * lit[fires.leader[i]]
        strength = min(1.0, max(0.0, (state.burnt[i] - state.delay[i]) / _KINDLING_SECONDS))
        state.strength[i], flicker = strength, 1.0
        for axis in range(3):
            wave = math.sin(time * _FLICKER_RATES[axis] + phase[axis]) * fires.is_flame[i]
            flicker += wave * _FLICKER_DEPTHS[axis]
            lamps[i, axis] = state.lamp[i, axis] + 0.04 * wave
        # A cold brazier smoulders, so that it can be found in the dark.
        lamps[i, 3] = FIRE_POWER * size**1.5 * flicker * max(strength, _SMOULDER * is_cold)
        is_shown = visible[fires.room[i]] and fires.is_flame[i]
        smoking += max(strength, 0.3 * is_cold) * size**2 * (is_shown and size > _CANDLE)
        state.smoking[i] = smoking
        if not is_shown or not (strength > 0 or is_cold):
            continue

        x, y, z = vector_at(fires.position, i)
        glow = add(
            scale((0.42, 0.18, 0.045), flicker * strength),
            scale((0.55, 0.09, 0.02), flicker**3 * (1 - strength)),
        )
        halo = (x, y, z + size * (0.08 + 0.35 * strength), math.sqrt(size) * (0.5 + 0.9 * strength))
        _put(rows[count], (*halo, *glow, 0.0, 0.0, 0.0, 0.0, float(GLOW_FRAME)))
        count += 1

        # Each tongue fades from one frame into the next, at a pace that wanders.
        girth = size * strength * (1.0 if size > _CANDLE else 0.4)
        for tongue in range(len(_TONGUES) * (strength > 0)):
            (east, north, share), own = vector_at(_TONGUES, tongue), phase[tongue]
            tall = girth * share * (1 + 0.1 * math.sin(time * 6.1 + 3 * own))
            place = x + east * girth**1.5, y + north * girth**1.5, z + 0.62 * tall, 0.44 * tall
            streak = 0.03 * tall * math.sin(time * 2.3 + own), 0.0, 0.3 * tall
            frame = time * _FRAMES_A_SECOND + own + 1.5 * math.sin(time * 1.9 + own)
            for ahead in range(2):
                fade = frame % 1 if ahead else 1 - frame % 1
                colour = 0.85 * fade, 0.74 * fade, 0.62 * fade, 0.62 * fade
                _put(rows[count], (*place, *colour, *streak, (frame + ahead) // 1 % _FRAMES))
                count += 1
    return count


@inline
def _put(row: Floats, fields: tuple[float, ...]) -> None:
    for index, field in enumerate(fields):
        row[index] = field


def _moonbeams(beams: Floats) -> Floats:
    enters, lands = beams[:, :3], beams[:, 3:6]
    centre = enters + 0.42 * (lands - enters)
    return sprites(centre, beams[:, 6], (0.11, 0.16, 0.27, 0), GLOW_FRAME, 0.5 * (lands - enters))
