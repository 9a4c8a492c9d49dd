"""All that is drawn as sprites: sparks, blasts, confetti, and the dots of the bombs' trails."""

import math
from collections.abc import Sequence

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import UP, direction
from yellowman.games.fuse.bomb import BLAST_REACH, BLAST_SPEED, Blast
from yellowman.games.fuse.events import Event
from yellowman.games.fuse.rules import Contest
from yellowman.view.sprites import sprites
from yellowman.world.bodies import Substance
from yellowman.world.particles import (
    FLAME_FRAMES,
    GLOW_FRAME,
    RING_FRAME,
    SMOKE_FRAMES,
    SPARK_FRAME,
    STAR_FRAME,
    Kind,
    Particles,
)
from yellowman.world.rooms import Rooms

HOVERING = 1.9
"""How high the middle of a match or of scissors floats, so that it shows over the hedges."""
_DOT = range(SPARK_FRAME, SPARK_FRAME + 1)
_SPARK = Kind(
    ((0.035, 1, 1, 0.7, 1), (0.03, 1, 0.6, 0.05, 1), (0.01, 0.9, 0.15, 0, 1)),
    (0.25, 0.6),
    _DOT,
    Substance(weight=0.5, bounce=0.4, drag=1.5),
    0.025,
)
_EMBER = _SPARK._replace(ramp=tuple((2 * size, *rest) for size, *rest in _SPARK.ramp), life=(1, 2))
_PUFF = Kind(
    ((0.08, 0.5, 0.5, 0.5, 0.5), (0.22, 0.4, 0.4, 0.4, 0.4), (0.32, 0, 0, 0, 0)),
    (0.4, 0.8),
    SMOKE_FRAMES,
    Substance(weight=-0.1, drag=3),
)
_SMOKE = Kind(
    (
        (0.4, 1, 0.75, 0.2, 1),
        (0.9, 0.3, 0.22, 0.2, 0.9),
        (1.2, 0.2, 0.2, 0.2, 0.5),
        (1.3, 0, 0, 0, 0),
    ),
    (1.0, 2.2),
    SMOKE_FRAMES,
    Substance(weight=-0.25, drag=1.6),
)
_SHOWERS = {
    "match": (_SPARK, 30, 4.0),
    "scissors": (_SPARK, 30, 4.0),
    "armed": (_EMBER, 40, 4.0),
    "plunge": (_EMBER, 60, 5.0),
    "lit": (_EMBER, 60, 5.0),
    "cut": (_PUFF, 25, 3.0),
    "bump": (_PUFF, 10, 3.0),
}
"""For each kind of event: what flies, how many and how fast."""
_SPARKS_A_SECOND, _CONFETTI_A_SECOND = 110, 130
_FLAMES = np.random.default_rng(0).random((260, 4))
"""For each flame of a blast's wall: its bearing, height, size and phase."""
_WALL_HEIGHT, _DYING_SECONDS = 2.3, 0.45
_WHITE_HOT, _DYING = np.array([1.0, 1.0, 0.9, 0.85]), np.array([0.95, 0.6, 0.45, 1.0])


def _scrap(colour: Sequence[float], weight: float, drag: float) -> Kind:
    ramp = *[(0.05, *colour[:3], 1.0)] * 4, (0.0, *colour[:3], 1.0)
    return Kind(ramp, (1.8, 3.0), _DOT, Substance(0.4, 0.6, weight, drag), 0.012)


class Effects:
    def __init__(self, contest: Contest, rooms: Rooms) -> None:
        """`rooms` are the level's, since particles fly over the hedges."""
        self._contest, self._room, self._clock = contest, contest.garden.room, 0.0
        colours = [paint.colour for paint in contest.paints]
        self._shards = [_scrap(colour, 1.0, 0.4) for colour in colours]
        self._confetti = [_scrap(colour, 0.3, 1.6) for colour in (*colours, (1, 0.9, 0.3))]
        kinds = _SPARK, _EMBER, _PUFF, _SMOKE, *self._shards, *self._confetti
        self._particles = Particles(rooms, kinds, 1200)
        self._spent_for: dict[int, float] = {}
        self._owed = np.zeros(2)
        self.glows = np.zeros((0, 4))
        """The position and power of each moving light."""

    def follow(self, events: list[Event]) -> None:
        for kind, position, *_ in events:
            if kind in _SHOWERS:
                self._emit(*_SHOWERS[kind], position + 1.2 * UP)
            elif kind == "round":
                self._spent_for.clear()
            elif kind == "blast":
                blasts = self._contest.round.blasts
                owner = next(each.owner for each in blasts if each.centre is position)
                for shower in (
                    (_SMOKE, 26, 4.0),
                    (_EMBER, 110, 10.0),
                    (self._shards[owner], 70, 8.0),
                ):
                    self._emit(*shower, position + UP)

    def puff(self, feet: Floats) -> None:
        self._emit(_PUFF, 1, 0.4, feet + 0.1 * UP)

    def update(self, sparks: list[Floats], winner: int | None, seconds: float) -> Floats:
        """`sparks` are the ends of the fuses that burn, and `winner` the bomb that is cheering."""
        play = self._contest.round
        self._clock += seconds
        due, self._owed = np.divmod(
            self._owed + seconds * np.array((_SPARKS_A_SECOND, _CONFETTI_A_SECOND / 2)), 1
        )
        rows, glows = [self._trails(), self._haloes()], []
        for end in sparks:
            self._emit(_SPARK, int(due[0]), 2.6, end)
            flicker = 1 + 0.25 * math.sin(53 * self._clock)
            colours = (1, 0.45, 0.05, 0.7), (1, 1, 0.8, 1)
            sizes = flicker * np.array((0.4, 0.085))
            rows.append(sprites(np.array([end, end]), sizes, colours, (GLOW_FRAME, SPARK_FRAME)))
            glows.append((*end, 0.7 * flicker))
        if winner is not None:
            for kind in (self._confetti[winner], self._confetti[-1]):
                self._emit(kind, int(due[1]), 5.0, play.bombs[winner].feet + 2.2 * UP)
        rows += [self._stars(bomb.feet) for bomb in play.bombs if bomb.dizzy and bomb.is_alive]
        for blast in play.blasts:
            spent_for = self._spent_for.get(blast.owner, 0.0) + seconds * blast.is_spent
            self._spent_for[blast.owner] = spent_for
            if (left := 1 - spent_for / _DYING_SECONDS) > 0:
                rows.append(self._wall(blast, left))
                glows.append((*(blast.centre + 2 * UP), 22 * (1.05 - blast.radius / BLAST_REACH)))
        self.glows = np.reshape(glows, (-1, 4))
        return np.concatenate([*rows, self._particles.step(seconds)])

    def _emit(self, kind: Kind, count: int, speed: float, at: Floats) -> None:
        if count:
            self._particles.emit(kind, count, self._room, at, 0.45 * speed * UP, speed)

    def _wall(self, blast: Blast, left: float) -> Floats:
        """Its flames stand where the rules have its edge, and more join as it grows."""
        share = blast.radius / BLAST_REACH
        bearing, height, size, phase = _FLAMES[: round(len(_FLAMES) * (0.15 + 0.85 * share))].T
        rise = (height + 0.8 * self._clock) % 1
        radius = blast.radius - 0.2 - 0.15 * BLAST_SPEED * rise**2
        at = blast.centre + radius[:, None] * direction(math.tau * bearing)
        at[:, 2] += 0.45 + (_WALL_HEIGHT - 0.45) * rise
        colour = _WHITE_HOT + (_DYING - _WHITE_HOT) * rise[:, None]
        sizes = (0.55 + 0.4 * size) * np.sqrt(1 - rise) * np.minimum(1, 0.3 + 8 * rise) * left
        frames = np.floor(len(FLAME_FRAMES) * ((phase + 1.5 * self._clock) % 1))
        return sprites(at, sizes, colour, frames)

    def _stars(self, feet: Floats) -> Floats:
        ring = 0.5 * direction(6 * self._clock + np.arange(5) * math.tau / 5)
        return sprites(feet + 1.6 * UP + ring, 0.17, (1, 0.95, 0.2, 1), STAR_FRAME)

    def _haloes(self) -> Floats:
        """A ring round each thing that can be picked up."""
        play = self._contest.round
        at = play.garden.centres[play.matches + play.scissors] + HOVERING * UP
        return sprites(at, 1.05 + 0.07 * math.sin(5 * self._clock), (1, 0.9, 0.1, 1), RING_FRAME)

    def _trails(self) -> Floats:
        contest, rows = self._contest, []
        for side, bomb, paint in zip((-0.2, 0.2), contest.round.bombs, contest.paints, strict=True):
            at = contest.garden.centres[list(bomb.trail)] + (side, side, 0.1)
            rows.append(sprites(at, 0.13, paint.colour, SPARK_FRAME))
        return np.concatenate(rows)
