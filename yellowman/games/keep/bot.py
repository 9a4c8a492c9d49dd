"""Plays the keep with the controls that a player has."""

import math

import numpy as np

from yellowman.arrays import Floats
from yellowman.games.keep.rules import LOFT, THROW_SPEED, Keep
from yellowman.world.bodies import GRAVITY
from yellowman.world.controls import MAX_PITCH, STEP, Controls, direction, turn_between, yaw_of
from yellowman.world.mesh import UP
from yellowman.world.navigation import Gate, routes
from yellowman.world.queries import cast
from yellowman.world.walkers import RADIUS, STEEPEST, STRETCH

_THROWING_RANGE = 6.0
_LOOK_RATE = 4.5 * STEP
_LOOK_AHEAD = 1.5
_SWERVES = np.radians([0, *(side * angle for angle in range(15, 121, 15) for side in (1, -1))])


class Bot:
    def __init__(self, game: Keep) -> None:
        self._game = game
        self._planned_for: tuple[int, int] | None = None
        self._fire: int | None = None
        self._gate: Gate | None = None

    def controls(self) -> Controls:
        game = self._game
        if self._planned_for != (state := (game.room, game.progress[0])):
            self._planned_for = state
            self._plan()
        yaw, pitch = self._game.controls.yaw, self._game.controls.pitch
        if self._fire is None:
            return Controls(yaw, pitch)
        elif aim := self._aim(self._fire):
            look = self._look(*aim)
            settled = math.dist(look, aim) < 0.01
            return Controls(*look, throw=settled and not len(game.balls.live()))
        else:
            wanted = self._steer(self._waypoint(self._fire))
            look = self._look(wanted, -0.08)
            error = abs(turn_between(look[0], wanted))
            return Controls(*look, forward=float(error < 1), run=error < 0.5)

    def _plan(self) -> None:
        """Choose the nearest cold brazier."""
        game, fires = self._game, self._game.level.fires
        feet = game.hero.feet[0]
        ways, home = routes(game.rooms, game.room, feet), fires.room.tolist()
        cold = [int(fire) for fire in np.flatnonzero(~game.lit) if home[fire] in ways]
        self._fire = min(
            cold,
            key=lambda fire: (ways[home[fire]][0], math.dist(feet, fires.position[fire])),
            default=None,
        )
        self._gate = None if self._fire is None else ways[home[self._fire]][1]

    def _aim(self, fire: int) -> tuple[float, float] | None:
        """The look that lobs a ball into a brazier, if one is in range and its arc is clear."""
        game = self._game
        hand, room = game.hand(self._game.controls.yaw)
        way = game.target(fire) + 0.15 * UP - hand
        far, high = math.hypot(way[0], way[1]), way[2]
        spare = THROW_SPEED**4 - GRAVITY * (GRAVITY * far**2 + 2 * high * THROW_SPEED**2)
        if self._gate or far > _THROWING_RANGE or spare < 0:
            return None
        pitch = math.atan2(THROW_SPEED**2 - math.sqrt(spare), GRAVITY * far)
        # From his middle too, or turning to aim would swing his hand behind what he just cleared.
        body = game.hero.bodies.position[0] + STRETCH * UP
        starts = np.array([hand, body])
        ways = (hand + way - starts) * max(0.0, 1 - 0.6 / np.linalg.norm(way))
        if cast(game.rooms, (room, game.room), starts, ways, 0.2).share.min() < 1:
            return None
        yaw = self._game.controls.yaw + turn_between(self._game.controls.yaw, yaw_of(way))
        return yaw, min(pitch - LOFT, MAX_PITCH)

    def _waypoint(self, fire: int) -> Floats:
        if self._gate is None:
            return self._game.target(fire)
        point, onward, _ = self._gate
        offset = (self._game.hero.feet[0] - point) * (1, 1, 0)
        # Line up in front of a door before going through it.
        astray = float(np.linalg.norm(offset - onward * (offset @ onward)))
        return point + onward * max(-1.2, 0.6 - 1.5 * astray)

    def _steer(self, goal: Floats) -> float:
        """The yaw nearest to the goal's along which nothing is in the way."""
        game = self._game
        centre = game.hero.bodies.position[0]
        way = (goal - centre)[:2]
        yaws = yaw_of(way) + _SWERVES
        moves = np.array([direction(yaw) for yaw in yaws]) * min(_LOOK_AHEAD, math.hypot(*way))
        hits = cast(game.rooms, game.room, centre, moves, RADIUS + 0.1, STRETCH - 0.2)
        blocked = (hits.share < 1) & (hits.normal[:, 2] < STEEPEST)
        # Keeping to the side already chosen stops him dithering in front of a pillar.
        change = np.abs([turn_between(self._game.controls.yaw, yaw) for yaw in yaws])
        return float(yaws[np.argmin(np.abs(_SWERVES) + 0.6 * change + 10 * blocked)])

    def _look(self, yaw: float, pitch: float) -> tuple[float, float]:
        """Turn towards a direction no faster than a hand on a mouse."""
        now = self._game.controls
        change = np.array([turn_between(now.yaw, yaw), pitch - now.pitch])
        turn, tilt = np.clip(0.25 * change, -_LOOK_RATE, _LOOK_RATE).tolist()
        return now.yaw + turn, now.pitch + tilt
