"""Plays any dungeon from its map, with the controls that a player has."""

import math

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import UP, unit
from yellowman.games.dungeon.difficulty import SHOTS
from yellowman.games.dungeon.guards import GONE, TRACKING
from yellowman.games.dungeon.moves import Move
from yellowman.games.dungeon.rules import Dungeon
from yellowman.games.dungeon.survey import State
from yellowman.world.cladding import CUBE
from yellowman.world.controls import STEP, Controls
from yellowman.world.cubes import BELOW
from yellowman.world.pilot import STILL, act, look_along, look_error
from yellowman.world.queries import locate
from yellowman.world.rooms import NOWHERE

_LEVEL = np.array([1.0, 1.0, 0.0])
_REPLAN = 20
"""Steps between second thoughts, in the open."""
_THREAT, _SAFETY = 2.4 * CUBE, 4.5 * CUBE
"""With a hunter this near he does not wait about, and he runs until it is this far."""
_WARY, _TOLL = 2.6 * CUBE, 14.0
"""Rooms this near to a guard cost more to cross: up to so many cubes of walking."""
_BERTH = 3.5
"""Metres within which he steers round a guard."""
_TAKE_OFF = 0.58 * CUBE
"""How near to the middle of a pit he leaps."""
_DETOUR = 10
"""The most moves that he makes for a chest."""
_SAFE, _DEAD_END, _ONE_WAY, _NONE = range(4)
"""Errands in the order in which he runs them. A dead end costs a chance whenever he takes it, so he
does that before he passes a point of no return on the way to the teleporter."""
_PATIENCE = round(20 / STEP)
"""Steps in one cube before he gives up."""


class Bot:
    def __init__(self, game: Dungeon) -> None:
        self._game, self._life = game, (-1, -1)
        self._route: list[tuple[Move, State]] = []
        self._state: State = (NOWHERE, 0)
        self._errand = self._mark = NOWHERE
        """The room of what he is fetching, and the cube to shoot at the end of the route."""
        self._is_lost, self._arrived = False, 0

    def controls(self) -> Controls:
        game = self._game
        now, stand = game.controls, game.floor.stand(game.room)
        if (life := (game.level_index, game.captures)) != self._life:
            self._life, self._state, self._route, self._errand = life, (NOWHERE, 0), [], NOWHERE
        if game.hero.grounded[0]:
            self._take_stock(stand)
        if self._is_lost or game.steps - self._arrived > _PATIENCE:
            return Controls(now.yaw, now.pitch, throw=True)
        if (pit := self._pitfall(stand)) != NOWHERE:
            return self._shoot(pit, stand)
        if not self._route:
            return self._finish(stand)
        move = self._route[0][0]
        if self._must_wait():
            return self._go(stand, move.via)
        if move.shot != NOWHERE and game.floor.rooms.solid[move.shot]:
            return self._shoot(move.shot, stand)
        return self._go(move.to if move.leap else move.via, leap=move.via if move.leap else NOWHERE)

    def _take_stock(self, stand: int) -> None:
        game = self._game
        has_moved = stand != self._state[0]
        if has_moved:
            self._arrived = game.steps
            if self._route and self._route[0][1][0] == stand:
                self._state = self._route.pop(0)[1]
            elif self._route and self._route[0][0].via == game.room:
                return  # He is still on the brink.
            else:
                spent = 0 if game.floor.terrain.is_lasting(stand) else self._spent()
                self._state, self._route = (stand, max(spent, bool(game.in_danger))), []
        is_committed = bool(self._route) and self._is_under_way(self._route[0][0])
        if (has_moved or game.steps % _REPLAN == 0) and not is_committed:
            self._plan()

    def _is_under_way(self, move: Move) -> bool:
        floor = self._game.floor
        return self._state[1] > 0 or (move.shot != NOWHERE and floor.away[move.shot] > 0)

    def _spent(self) -> int:
        return SHOTS - int(self._game.charge * SHOTS)

    def _plan(self) -> None:
        game, survey = self._game, self._game.floor.survey
        hunters, tolls = self._survey_guards()
        errand = self._choose_errand(tolls)
        self._is_lost = game.is_stuck
        self._route, self._mark = [], NOWHERE
        if errand != NOWHERE:
            goals, self._mark = survey.fetch(errand)
            self._route = survey.route(self._state, goals.__contains__, tolls) or []
        if self._state[1] and not self._route:
            self._route = survey.route(self._state, survey.terrain.is_lasting, tolls) or []
        elif hunters[self._state[0]] < _THREAT and self._route and self._must_wait():
            escape = survey.route(
                self._state,
                lambda room: hunters[room] > _SAFETY,
                tolls,
                lambda move: move.shot == NOWHERE and not move.drop,
            )
            self._route = escape or self._route

    def _survey_guards(self) -> tuple[Floats, list[float]]:
        """For each room: how far the nearest hunter is, and the toll for passing guards."""
        floor = self._game.floor
        guards = floor.guards
        here = guards.state != GONE
        offsets = floor.terrain.centres[:, None] - guards.walkers.bodies.position[here]
        apart = np.linalg.norm(offsets * (1, 1, 2), axis=2)
        hunters = apart[:, guards.state[here] == TRACKING].min(axis=1, initial=np.inf)
        tolls = _TOLL * np.square(np.maximum(0.0, 1.3 - apart / _WARY)).sum(axis=1)
        return hunters, (tolls * (apart.min(axis=1, initial=np.inf) < _WARY)).tolist()

    def _choose_errand(self, tolls: list[float]) -> int:
        """The nearest of those of the best rank. He then keeps to it."""
        game, survey = self._game, self._game.floor.survey
        loot, needs = game.floor.loot, game.errands
        chests = loot.room[loot.present & loot.is_chest].tolist()
        goals = {room: survey.fetch(room)[0] for room in (*needs, *chests)}
        goals = {r: each for r, each in goals.items() if self._state in survey.leading_to(each)}
        if self._errand in goals:
            return self._errand
        later = [survey.leading_to(goals[room]) for room in needs if room in goals]
        way_out = survey.leading_to(frozenset([game.floor.teleporter_room]))
        options = [(_NONE, 0, NOWHERE)]
        for room, places in goals.items():
            route = survey.route(self._state, places.__contains__, tolls) or []
            end = route[-1][1] if route else self._state
            cuts_off = any(end not in states for states in later)
            rank = _DEAD_END if end not in way_out else _ONE_WAY if cuts_off else _SAFE
            if room in needs:
                options.append((rank, len(route), room))
            elif len(route) <= _DETOUR and rank == _SAFE:
                options.append((rank, 0, room))
        self._errand = min(options)[2]
        return self._errand

    def _must_wait(self) -> bool:
        """In the open: for the charge to dig through, or for a cube that he needs to return."""
        game, shots = self._game, 0
        floor = game.floor
        if self._state[1] or not game.hero.grounded[0]:
            return False
        for index, (move, after) in enumerate(self._route):
            under = floor.terrain.beside[move.to][BELOW]
            if under != NOWHERE and floor.away[under]:
                return True
            if move.shot != NOWHERE:
                # One that is away already is gone through at once, or else shot afresh.
                if 0 < floor.away[move.shot] < 1.6 + 1.4 * index:
                    return not (index == 0 and game.in_danger)
                shots += not floor.away[move.shot]
            if after[1] == 0:
                break
        return game.charge < shots / SHOTS

    def _pitfall(self, stand: int) -> int:
        """The soft cube under a hunter that is close, if he has a shot to spare and sees it."""
        game, floor = self._game, self._game.floor
        guards, terrain = floor.guards, floor.terrain
        if self._state[1] or game.charge < 1 / SHOTS:
            return NOWHERE
        for who in np.flatnonzero((guards.state == TRACKING) & guards.walkers.grounded).tolist():
            under = terrain.beside[room := int(guards.room[who])][BELOW]
            is_near = room != stand and math.dist(guards.feet[who], game.eye) < _THREAT
            if is_near and under != NOWHERE and floor.sight.solid[under]:
                look = look_along(guards.feet[who] - game.eye)
                if game.aim(Controls(*look)).room == under:
                    return under
        return NOWHERE

    def _finish(self, stand: int) -> Controls:
        floor = self._game.floor
        if self._mark != NOWHERE and floor.rooms.solid[self._mark]:
            return self._shoot(self._mark, stand)
        return self._go(stand)

    def _shoot(self, cube: int, stand: int) -> Controls:
        game = self._game
        now, sight, eye = game.controls, game.floor.sight, game.eye[None]
        (line,) = game.floor.survey.sights(sight, locate(sight, eye).tolist(), eye, cube)
        way = self._towards(stand, 1.0)
        if np.isnan(line[0]):
            return act(now, look_along(game.floor.terrain.centres[cube] - eye[0]), way)
        look = look_along(line)
        controls = act(now, look, way)
        is_ready = not now.shoot and game.charge >= 1 / SHOTS and look_error(controls, look) < 0.3
        return controls._replace(shoot=is_ready and game.aim(controls).room == cube)

    def _go(self, room: int, facing: int = NOWHERE, leap: int = NOWHERE) -> Controls:
        game, floor = self._game, self._game.floor
        now, hero = game.controls, game.hero
        stops = facing != NOWHERE or not self._route or self._route[0][0].drop
        way = self._towards(room, 1.2 if stops else 0.1)
        ahead = way if facing == NOWHERE else self._towards(facing, 0.1)
        look = (look_along(ahead)[0] if np.abs(ahead).max() > 0.3 else now.yaw), -0.08
        if leap == NOWHERE and self._route:
            way = self._dodge(way)
        jump = bool(hero.meet_props(way[None, :2])[0])
        if leap != NOWHERE and hero.grounded[0]:
            onward = unit(floor.terrain.centres[room] - floor.terrain.centres[leap])
            gap, speed = (floor.terrain.centres[leap] - hero.feet[0]) @ onward, hero.bodies.velocity
            jump = gap < _TAKE_OFF and speed[0] @ onward > 2.0
        return act(now, look, way)._replace(jump=jump)

    def _dodge(self, way: Floats) -> Floats:
        """Bend a push round the guards that are close."""
        game = self._game
        guards, push = game.floor.guards, way.copy()
        for offset in guards.feet[guards.state != GONE] - game.hero.feet[0]:
            if (far := math.hypot(offset[0], offset[1])) < _BERTH and abs(offset[2]) < 1.5:
                towards = offset * _LEVEL / far
                aside = unit(way - towards * (way @ towards) + 1e-3 * np.cross(towards, UP))
                push += 2.5 * (1 - far / _BERTH) * max(0.0, way @ towards + 0.3) * (aside - towards)
        return push / max(1.0, float(np.linalg.norm(push)))

    def _towards(self, room: int, braking: float) -> Floats:
        """The push towards the middle of a cube, which eases within so many metres of it."""
        hero = self._game.hero
        offset = (self._game.floor.terrain.centres[room] - hero.feet[0]) * _LEVEL
        if braking > 0.5:
            offset -= 0.2 * hero.bodies.velocity[0] * _LEVEL
        far = math.hypot(offset[0], offset[1])
        return offset / max(far, braking) if far > 0.05 else STILL
