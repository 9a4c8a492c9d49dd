"""Fires and moonbeams as sprites: flames that cycle through their frames, smoke and embers."""

import numpy as np

from yellowman.arrays import Bools, Floats, Ints
from yellowman.view.sprites import sprites
from yellowman.world.bodies import Substance
from yellowman.world.level import Level
from yellowman.world.mesh import UP
from yellowman.world.particles import (
    FLAME_FRAMES,
    GLOW_FRAME,
    SMOKE_FRAMES,
    SPARK_FRAME,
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
_POWER = 21.0
_FRAMES_A_SECOND = 13.0
_KINDLING_SECONDS = 0.7
_SPREAD, _LONGEST_DELAY = 9.0, 4.0
"""The torches that wait for a brazier catch one after another, at so many metres a second."""
_SMOULDER = 0.04
_CANDLE = 0.35
"""A flame up to this size makes no smoke."""


class Flames:
    def __init__(self, level: Level) -> None:
        self._fires, self._random = level.fires, np.random.default_rng(0)
        self._particles = Particles(level.rooms, (_SMOKE, _EMBER), 2048)
        self._strength, self._time = level.fires.lit[level.fires.leader].astype(float), 0.0
        self._girth = level.fires.size * np.where(level.fires.size > _CANDLE, 1, 0.4)
        self._is_cold = ~level.fires.lit
        away = level.fires.position - level.fires.position[level.fires.leader]
        self._delay = np.minimum(np.linalg.norm(away, axis=1) / _SPREAD, _LONGEST_DELAY)
        self._burnt = self._strength * (self._delay + _KINDLING_SECONDS)
        """How long each one's leader has been alight."""
        count = len(self._strength)
        self._phase = self._random.uniform(0, 100, (count, len(_TONGUES)))
        self._beams = _moonbeams(level.places.moonbeams)
        self._beam_rooms = nearest_rooms(level.rooms, self._beams[:, :3])[0]
        self.lamps = np.zeros((count, 4))
        """Each fire's light at this moment: position and power."""

    def flare(self, position: Floats, room: int) -> None:
        self._particles.emit(_EMBER, 90, room, position, 2.5 * UP, 3.0)

    def update(self, lit: Bools, visible: Bools, seconds: float) -> Floats:
        """The sprites of the fires in visible rooms."""
        fires = self._fires
        self._time += seconds
        self._burnt = (self._burnt + seconds) * lit[fires.leader]
        self._strength = np.clip((self._burnt - self._delay) / _KINDLING_SECONDS, 0, 1)
        waves = np.sin(self._time * np.array([5.3, 8.9, 13.7]) + self._phase[:, :3])
        flicker = 1 + waves @ (0.06, 0.05, 0.04)
        self.lamps[:, :3] = fires.lamp + 0.04 * waves
        # A cold brazier smoulders, so that it can be found in the dark.
        self.lamps[:, 3] = (
            _POWER
            * fires.size**1.5
            * flicker
            * np.maximum(self._strength, _SMOULDER * self._is_cold)
        )

        smoking = np.maximum(self._strength, 0.3 * self._is_cold) * fires.size**2
        smoking *= visible[fires.room] & (fires.size > _CANDLE)
        for kind, rate, height, speed in ((_SMOKE, 5, 0.9, 0.7), (_EMBER, 9, 0.25, 1.3)):
            expected = rate * seconds * smoking
            owners = np.repeat(np.arange(len(expected)), self._random.poisson(expected))
            if len(owners):
                lift = np.outer(height * (fires.size * self._strength)[owners] + 0.1, UP)
                at, drift = fires.position[owners] + lift, (0.12, -0.06, speed)
                self._particles.emit(kind, len(owners), fires.room[owners], at, drift, speed / 2)

        shown = np.flatnonzero(visible[fires.room])
        burning = shown[self._strength[shown] > 0]
        return np.concatenate(
            [
                self._beams[visible[self._beam_rooms]],
                self._particles.step(seconds),
                self._halos(shown[(self._strength[shown] > 0) | self._is_cold[shown]], flicker),
                *self._tongues(burning),
            ]
        )

    def _halos(self, fires: Ints, flicker: Floats) -> Floats:
        size, strength = self._fires.size[fires], self._strength[fires]
        colour = np.outer(flicker[fires] * strength, (0.42, 0.18, 0.045, 0))
        colour += np.outer(flicker[fires] ** 3 * (1 - strength), (0.55, 0.09, 0.02, 0))
        centre = self._fires.position[fires] + np.outer(size * (0.08 + 0.35 * strength), UP)
        return sprites(centre, np.sqrt(size) * (0.5 + 0.9 * strength), colour, GLOW_FRAME)

    def _tongues(self, fires: Ints) -> list[Floats]:
        """Each tongue fades from one frame into the next, at a pace that wanders."""
        phase = self._phase[fires].ravel()
        fire_size = np.repeat((self._girth * self._strength)[fires], len(_TONGUES))
        tongues = np.tile(_TONGUES, (len(fires), 1))
        size = fire_size * tongues[:, 2] * (1 + 0.1 * np.sin(self._time * 6.1 + 3 * phase))
        centre = np.repeat(self._fires.position[fires], len(_TONGUES), axis=0)
        centre[:, :2] += tongues[:, :2] * fire_size[:, None] ** 1.5
        centre[:, 2] += 0.62 * size
        streak = np.outer(0.3 * size, UP)
        streak[:, 0] = 0.03 * size * np.sin(self._time * 2.3 + phase)
        frame = self._time * _FRAMES_A_SECOND + phase + 1.5 * np.sin(self._time * 1.9 + phase)
        return [
            sprites(
                centre,
                0.44 * size,
                np.outer(share, (0.85, 0.74, 0.62, 0.62)),
                (frame + ahead) // 1 % len(FLAME_FRAMES),
                streak,
            )
            for ahead, share in ((0, 1 - frame % 1), (1, frame % 1))
        ]


def _moonbeams(beams: Floats) -> Floats:
    enters, lands = beams[:, :3], beams[:, 3:6]
    centre = enters + 0.42 * (lands - enters)
    return sprites(centre, beams[:, 6], (0.11, 0.16, 0.27, 0), GLOW_FRAME, 0.5 * (lands - enters))
