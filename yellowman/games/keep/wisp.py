"""A spark that runs ahead of him now and then, along the way to the next brazier."""

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import UP, unit
from yellowman.games.keep.coach import Trail
from yellowman.games.keep.rules import Keep
from yellowman.world.bodies import Substance
from yellowman.world.navigation import WAIST, Headings, steer
from yellowman.world.particles import GLOW_FRAME, SPARK_FRAME, Kind, Particles
from yellowman.world.queries import cast

_HEAD = Kind(
    ((0.22, 0.6, 0.36, 0.08, 0.0), (0.08, 0.1, 0.03, 0.0, 0.0)),
    (0.2, 0.3),
    range(GLOW_FRAME, GLOW_FRAME + 1),
    Substance(weight=0.0),
)
_TRAIL = Kind(
    ((0.035, 1.0, 0.85, 0.4, 0.5), (0.03, 1.0, 0.6, 0.15, 0.4), (0.01, 0.3, 0.1, 0.0, 0.0)),
    (1.2, 2.2),
    range(SPARK_FRAME, SPARK_FRAME + 1),
    Substance(weight=0.02, drag=1.0),
)
_SPEED, _STRIDE = 9.0, 0.2
_FLIGHT_SECONDS, _PERIOD = 2.4, 4.5
_NEARLY_THERE = 4.0


class Wisp:
    def __init__(self, game: Keep, trail: Trail) -> None:
        self._game, self._trail, self._heading = game, trail, Headings.pool(1)
        self._particles = Particles(game.rooms, (_HEAD, _TRAIL), 256)
        self._age, self._unflown = _FLIGHT_SECONDS, 0.0
        self._feet, self._room = game.hero.feet, game.hero.bodies.room.copy()
        self._routes = game.routes

    def update(self, is_wanted: bool, seconds: float) -> Floats:
        """Its sprites."""
        self._age += seconds
        if is_wanted and self._age > _PERIOD:
            self._set_out()
        if self._age < _FLIGHT_SECONDS:
            strides, self._unflown = divmod(self._unflown + _SPEED * seconds, _STRIDE)
            for _ in range(int(strides)):
                self._stride()
        return self._particles.step(seconds)

    def _set_out(self) -> None:
        game, self._routes = self._game, self._trail.routes
        self._age, self._feet, self._room = 0.0, game.hero.feet, game.hero.bodies.room.copy()

    def _stride(self) -> None:
        game, heading = self._game, self._heading
        steer(game.rooms, game.ways, self._routes, self._feet, self._room, np.arange(1), heading)
        if not _NEARLY_THERE < heading.distance[0] < np.inf:
            self._age = _FLIGHT_SECONDS
            return
        move = _STRIDE * unit(heading.point - self._feet)
        stop = cast(game.rooms, self._room, self._feet + WAIST, move)
        self._feet, self._room = stop.position - WAIST, stop.room
        for kind in (_HEAD, _TRAIL):
            self._particles.emit(kind, 1, stop.room, stop.position - 0.3 * UP, 0.0, 0.25)
