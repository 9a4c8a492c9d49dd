"""Plays the keep with the controls that a player has."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from yellowman.arrays import Floats
from yellowman.directions import UP, direction, turn_between, unit, yaw_of, yaws_of
from yellowman.games.keep.lobs import find_lob, vantages
from yellowman.games.keep.rules import Keep
from yellowman.world.controls import Controls
from yellowman.world.gaze import EYE, gaze_origin, over_shoulder
from yellowman.world.grid import NOBODY
from yellowman.world.navigation import Routes, routes_to
from yellowman.world.pilot import STILL, Pilot, act, look_along, look_error
from yellowman.world.queries import Hits, cast, floor_heights
from yellowman.world.walkers import RADIUS

_NOTICE, _HOLD, _RETREAT = 15.0, 9.0, 4.5
"""With a sentinel this near he opens fire, stops advancing, and backs off."""
_GLANCE = 8
"""Steps between looks round for sentinels."""
_CHEST = 0.3 * UP
_PACK = 3
"""So many together are worth a ball."""
_ESCAPES = direction(np.linspace(0, math.tau, 16, endpoint=False))


class Bot:
    def __init__(self, game: Keep) -> None:
        self._game, self._pilot = game, Pilot(game.rooms, game.ways, game.hero)
        self._planned_for: tuple[int, ...] | None = None
        self._plans: Iterator[tuple[Floats, Routes] | None] = iter(())
        self._plan: tuple[Floats, Routes] | None = None
        """The brazier that he means to light, and the routes to where he will throw from."""
        self._lob: tuple[float, float] | None = None
        self._has_thrown = False
        self._foe, self._danger, self._pack, self._escape = NOBODY, math.inf, False, STILL

    def controls(self) -> Controls:
        game = self._game
        state = game.progress[0], int(game.rooms.solid.sum()), game.retries
        if state != self._planned_for:
            self._planned_for, self._plans = state, self._make_plans()
            self._drop_plan()
        self._plan = self._plan or next(self._plans, None)
        glances = game.steps % _GLANCE == 0 and not game.balls.is_winding_up
        if glances or (self._foe != NOBODY and not game.host.up[self._foe]):
            self._look_round()

        if (self._foe != NOBODY and not game.balls.is_winding_up) or self._danger < _HOLD:
            return self._fight()
        if self._plan is None:
            return Controls(game.controls.yaw, game.controls.pitch)
        way, jump = self._way(self._plan[1])
        if self._plan is None or way.any():
            return act(game.controls, (yaw_of(way), -0.08), way)._replace(jump=jump)
        return self._throw(self._plan[0])

    def _make_plans(self) -> Iterator[tuple[Floats, Routes] | None]:
        game, hearths = self._game, self._game.hearths
        for _ in range(3):  # A place may have failed only because a crowd was in the way.
            for fire in sorted(hearths.cold.tolist(), key=lambda fire: fire != hearths.next):
                for place in vantages(game, hearths.coals[fire]):
                    yield place and (hearths.coals[fire], routes_to(game.rooms, game.ways, *place))

    def _drop_plan(self) -> None:
        self._plan, self._lob, self._has_thrown = None, None, False
        self._pilot.forget()

    def _way(self, routes: Routes) -> tuple[Floats, bool]:
        """How hard to push which way, which is zero once he is there, and whether to jump."""
        way, jump = self._pilot.way(routes, 0.6 if self._lob else 0.2)
        if way is not STILL:
            self._lob, self._has_thrown = None, False
            if self._pilot.is_lost:
                self._drop_plan()
        return way, jump

    def _throw(self, coals: Floats) -> Controls:
        game = self._game
        waiting = Controls(game.controls.yaw, game.controls.pitch)
        if self._has_thrown:
            if not game.balls.is_winding_up and not len(game.balls.bodies.live()):
                self._drop_plan()
            return waiting
        if self._lob is None:
            if np.linalg.norm(game.hero.bodies.velocity[0]) < 0.05:
                self._lob = find_lob(game, coals)
                if self._lob is None:
                    self._drop_plan()
            return waiting
        controls = act(game.controls, self._lob, STILL)
        if look_error(controls, self._lob) < 0.004 and not game.is_throwing:
            self._has_thrown = True
        return controls._replace(throw=self._has_thrown)

    def _look_round(self) -> None:
        """Choose a near sentinel that he can see, and rather one that he need not turn for."""
        game, host = self._game, self._game.host
        centre, self._foe, self._danger = game.hero.bodies.position[0], NOBODY, math.inf
        near = np.flatnonzero(host.up & (host.headings.distance < 1.5 * _NOTICE))
        ways = host.centres[near] - centre
        ranges = np.linalg.norm(ways, axis=1)
        order = np.argsort(ranges, kind="stable")[:12]
        order = order[ranges[order] < _NOTICE]
        if not len(order):
            return
        eye = self._eye(yaws_of(ways[order]))
        sight = host.centres[near[order]] + _CHEST - eye.position
        seen = order[cast(game.rooms, eye.room, eye.position, sight).share == 1]
        if len(seen):
            ahead = unit(ways[seen]) @ direction(game.controls.yaw)
            foe = seen[np.argmin(ranges[seen] * (1.5 - 0.5 * ahead))]
            self._foe, self._danger = int(near[foe]), float(ranges[seen[0]])
            self._pack = (np.linalg.norm(ways - ways[foe], axis=1) < 2.5).sum() >= _PACK
            self._escape = self._way_out(ways) if self._danger < _RETREAT else STILL

    def _way_out(self, foes: Floats) -> Floats:
        """The open direction that leads furthest from `foes` (N, 3), which are relative to him."""
        game = self._game
        hits = cast(game.rooms, game.room, game.hero.bodies.position[0], 3 * _ESCAPES, RADIUS)
        stops = _ESCAPES * 3 * hits.share[:, None]
        threat = sum(
            (1 / (0.3 + np.square(share * stops[:, None] - foes).sum(axis=2))).sum(axis=1)
            for share in (0.4, 1.0)
        )
        feet = game.hero.feet[0]
        drop = feet[2] - floor_heights(game.rooms, feet + 0.5 * stops)
        return _ESCAPES[np.argmin(threat * (2 - hits.share) + 100 * (drop > 1))]

    def _fight(self) -> Controls:
        game, host, jump = self._game, self._game.host, False
        way = self._escape
        if self._danger > _HOLD and self._plan:
            way, jump = self._way(self._plan[1])
        else:
            self._pilot.forget()
        self._lob, self._has_thrown = None, False

        mark = host.centres[self._foe] + _CHEST - self._eye(game.controls.yaw).position[0]
        if self._pack and self._danger > _RETREAT:
            mark -= 1.1 * UP  # At their feet, where a near miss still counts.
        far, look = math.hypot(mark[0], mark[1]), look_along(mark)
        controls = act(game.controls, look, way)
        error = far * abs(turn_between(controls.yaw, look[0]))
        throws = self._pack and error < 1
        return controls._replace(jump=jump, throw=throws, shoot=error < 0.4)

    def _eye(self, yaw: ArrayLike) -> Hits:
        game, centre = self._game, self._game.hero.bodies.position[0]
        return gaze_origin(game.rooms, game.room, centre, centre + EYE, over_shoulder(yaw))
