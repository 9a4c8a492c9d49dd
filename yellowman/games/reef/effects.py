"""All that is drawn as sprites in the water: bubbles, sparkles, silt, spray and frost."""

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import UP
from yellowman.games.reef.events import Event
from yellowman.games.reef.rules import Reef
from yellowman.games.reef.things import SURFACE
from yellowman.view.sprites import sprites
from yellowman.world.bodies import Substance
from yellowman.world.particles import (
    BUBBLE_FRAME,
    GLOW_FRAME,
    HEART_FRAME,
    RING_FRAME,
    SMOKE_FRAMES,
    SPARK_FRAME,
    STAR_FRAME,
    Kind,
    Particles,
)
from yellowman.world.queries import locate

_Colour = tuple[float, float, float]


def _bits(frame: int, size: float, colour: _Colour, weight: float, life: float = 1.4) -> Kind:
    lit = (*colour, 0.6)
    ramp = (0.4 * size, *lit), (size, *lit), (size, *lit), (0.3 * size, 0, 0, 0, 0)
    substance = Substance(weight=weight, bounce=0.1, drag=2.2 if weight < 0.5 else 0.3)
    return Kind(ramp, (0.5 * life, life), range(frame, frame + 1), substance)


def _cloud(size: float, colour: _Colour) -> Kind:
    thick, thin = (np.multiply((*colour, 1), cover).tolist() for cover in (0.75, 0.35))
    ramp = (0.3 * size, *thick), (0.8 * size, *thin), (size, 0, 0, 0, 0)
    return Kind(ramp, (0.9, 1.8), SMOKE_FRAMES, Substance(weight=0.0, bounce=0.0, drag=2.5))


def _wave(size: float, colour: _Colour) -> Kind:
    ramp = (0.1, *colour, 0.5), (0.75 * size, *np.multiply(colour, 0.5), 0.2), (size, 0, 0, 0, 0)
    return Kind(ramp, (0.55, 0.6), range(RING_FRAME, RING_FRAME + 1), Substance(weight=0.0))


_BUBBLE, _FIZZ = (_bits(BUBBLE_FRAME, size, (0.8, 0.95, 1), -0.25, 2.4) for size in (0.06, 0.028))
_GOLD, _ROSE, _FROST, _HEALTH = (
    _bits(STAR_FRAME, 0.14, colour, -0.02)
    for colour in ((1, 0.8, 0.25), (1, 0.6, 0.9), (0.6, 0.9, 1), (0.4, 1, 0.45))
)
_SHOCK = _bits(SPARK_FRAME, 0.02, (1, 0.7, 1), 0.0, 0.4)._replace(streak=0.07)
_SPINES = _bits(SPARK_FRAME, 0.016, (0.2, 0.03, 0.3), 0.15)._replace(streak=0.06)
_LEAVES = _bits(SPARK_FRAME, 0.03, (0.35, 0.5, 0.08), 0.03)._replace(streak=0.1)
_SPRAY = _bits(SPARK_FRAME, 0.026, (0.9, 0.97, 1), 0.9, 1.1)._replace(streak=0.015)
_HEARTS = _bits(HEART_FRAME, 0.16, (1, 0.2, 0.4), -0.1, 3)
_BLOOD, _SILT, _FOAM = (
    _cloud(0.9, (0.9, 0.06, 0.12)),
    _cloud(0.5, (0.8, 0.75, 0.6)),
    _cloud(0.6, (1, 1, 1)),
)
_CHIME, _CHILL, _ALARM = (
    _wave(1.8, (1, 0.9, 0.7)),
    _wave(3, (0.5, 0.9, 1)),
    _wave(2, (1, 0.15, 0.1)),
)
SHOWERS: dict[str, tuple[tuple[Kind, int, float], ...]] = {
    "stroke": ((_FIZZ, 9, 0.9),),
    "bump": ((_SILT, 5, 1.2), (_FIZZ, 8, 1.5)),
    "splash": ((_SPRAY, 70, 2.6), (_FOAM, 3, 2.2), (_BUBBLE, 24, 2.5)),
    "breathe": ((_SPRAY, 14, 1.2),),
    "gulp": ((_BUBBLE, 30, 3), (_FIZZ, 30, 4)),
    "pop": ((_SPRAY, 12, 1.4), (_FIZZ, 6, 1.5)),
    "cough": ((_BUBBLE, 18, 1.3),),
    "alert": ((_ALARM, 1, 0),),
    "bite": ((_BLOOD, 16, 3.2), (_BUBBLE, 24, 3)),
    "pinch": ((_BLOOD, 5, 1.4), (_SILT, 4, 1.5)),
    "sting": ((_SHOCK, 50, 6), (_ROSE, 8, 2)),
    "prick": ((_BLOOD, 3, 0.8), (_SPINES, 8, 2.5)),
    "rustle": ((_LEAVES, 14, 2),),
    "take": ((_GOLD, 10, 1.6),),
    "drop": ((_FIZZ, 8, 0.8),),
    "land": ((_SILT, 7, 1.2),),
    "unlock": ((_GOLD, 50, 4), (_BUBBLE, 40, 2), (_CHIME, 1, 0)),
    "crack": ((_SPINES, 30, 3.5), (_SILT, 5, 1.4)),
    "eat": ((_HEALTH, 26, 2.2),),
    "zap": ((_FROST, 90, 0.5),),
    "freeze": ((_FROST, 60, 4.5), (_CHILL, 1, 0)),
    "thaw": ((_FROST, 20, 2.5), (_FIZZ, 20, 2)),
    "pearl": ((_ROSE, 36, 4), (_GOLD, 24, 3), (_CHIME, 1, 0)),
    "gift": ((_HEARTS, 16, 2.6), (_ROSE, 30, 3)),
    "won": ((_GOLD, 60, 6), (_ROSE, 60, 5), (_FROST, 40, 7), (_CHIME, 1, 0)),
    "lost": ((_BUBBLE, 50, 1.5),),
}
"""For each kind of event: what flies, how many and how fast."""
_FLASHES = ("unlock", "pearl", "gift", "zap", "freeze", "sting", "won")
_AT_THE_SURFACE = ("splash", "breathe")
_SIGHT, _BREATH_EVERY = 34.0, 1.9
_STREAM = np.random.default_rng(0).random((16, 3))


class Effects:
    def __init__(self, game: Reef) -> None:
        kinds = dict.fromkeys(kind for shower in SHOWERS.values() for kind, _, _ in shower)
        self._game, self._particles = game, Particles(game.level.rooms, list(kinds), 1200)
        self._flash, self._clock = np.zeros(4), 0.0

    @property
    def glows(self) -> Floats:
        return self._flash[None][: int(self._flash[3] > 0.05)]

    def follow(self, events: list[Event], mouth: Floats) -> None:
        her = self._game.swimmer
        for kind, position, _, vector in events:
            if kind == "stroke":
                position = position + 1.1 * vector
            elif kind in ("cough", "lost"):
                position = mouth
            elif kind == "bite":
                position = her.position
            if np.square(position - her.position).sum() < _SIGHT**2:
                self.burst(kind, position, vector * (kind == "zap"))

    def burst(self, kind: str, at: Floats, along: Floats | float = 0.0) -> None:
        """At a point, or all `along` a line from it."""
        if kind in _AT_THE_SURFACE:
            at = np.r_[at[:2], SURFACE]
        for bits, count, speed in SHOWERS.get(kind, ()):
            places = at + np.linspace(0, 1, count)[:, None] * along
            self._emit(bits, count, places, (bits is _SPRAY) * 1.3 * speed * UP, speed)
        if kind in _FLASHES:
            self._flash = np.r_[at, 3.0]

    def sparkle(self, places: Floats) -> None:
        self._emit(_ROSE if self._clock % 0.2 < 0.1 else _GOLD, len(places), places, 0 * UP, 0.3)

    def update(self, eye: Floats, mouth: Floats, blend: float, seconds: float) -> list[Floats]:
        """The sprites."""
        if self._clock % _BREATH_EVERY + seconds > _BREATH_EVERY:
            self._emit(_FIZZ, 6, mouth[None], 0.3 * UP, 0.5)
        self._clock += seconds
        self._flash[3] *= np.exp(-3 * seconds)
        rows = np.concatenate([self._particles.step(seconds), *self._vents(eye, blend)])
        frame = rows[:, -1].astype(int)
        # Bubbles end at the surface. Hearts stay upright.
        rows[frame == HEART_FRAME, -1] = HEART_FRAME
        is_gone = (frame == BUBBLE_FRAME) & (rows[:, 2] > SURFACE)
        fog = 1 - np.square(rows[:, :3] - eye).sum(axis=1) / _SIGHT**2
        rows[:, 4:8] *= fog[:, None]
        return [rows[~is_gone & (fog > 0)]]

    def _emit(self, bits: Kind, count: int, at: Floats, velocity: Floats, spread: float) -> None:
        self._particles.emit(bits, count, locate(self._game.level.rooms, at), at, velocity, spread)

    def _vents(self, eye: Floats, blend: float) -> list[Floats]:
        """The big bubbles that she can breathe, and a thread of small ones that shows their way."""
        bubbles = self._game.bubbles
        live = bubbles.is_live
        at = (bubbles.before + blend * (bubbles.position - bubbles.before))[live]
        wobble = 0.05 * np.sin(5 * self._clock + np.flatnonzero(live))
        size = bubbles.radius[live] * (1 - wobble)
        near = np.square(bubbles.vents - eye)[:, :2].sum(axis=1) < _SIGHT**2
        vents, heights = bubbles.vents[near], (bubbles.tops - bubbles.vents[:, 2])[near].clip(1, 7)
        rise = (_STREAM[:, 2] + self._clock / heights[:, None]) % 1
        swirl = 0.25 * rise[..., None] * np.sin(9 * rise[..., None] + 20 * _STREAM)
        thread = vents[:, None] + swirl + (rise * heights[:, None])[..., None] * UP
        faint = np.outer(1 - rise.ravel() ** 3, (0.8, 0.95, 1, 0.5))
        return [
            sprites(at, size, (0.75, 0.95, 1, 0.6), BUBBLE_FRAME, np.outer(wobble + 0.06, UP)),
            sprites(at, 1.2 * size, (0.03, 0.1, 0.12, 0), GLOW_FRAME),
            sprites(thread.reshape(-1, 3), 0.04 + 0.05 * rise.ravel(), faint, BUBBLE_FRAME),
        ]
