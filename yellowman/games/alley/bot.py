"""Plays the alley with a player's controls, and with a player's eyes, reflexes and shaky hand."""

import math

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import rightward, turn_between, yaw_of
from yellowman.games.alley.gunmen import GunmanMind
from yellowman.games.alley.rules import Alley
from yellowman.world.controls import STEP, Controls
from yellowman.world.navigation import Routes
from yellowman.world.pilot import STILL, Pilot, act, look_along, look_error

_FIELD, _SIGHT = math.radians(44), 25.0
"""It notices a gunman this far to either side and this far off, or by the noise that he makes."""
REACTION = round(0.45 / STEP)
_SHAKE = math.radians(0.9)
_GLANCE, _REPLAN, _STRAFE = 6, 30, 80
"""Steps between looks round, between searches for the way, and between changes of side."""
_ENOUGH_ROUNDS = 5
"""With fewer, it stands and reloads before it goes on."""


class Bot:
    def __init__(self, game: Alley) -> None:
        self._game, street = game, game.street
        self._pilot = Pilot(street.rooms, street.ways, street.hero)
        self._random = np.random.default_rng(0)
        self._target: GunmanMind | None = None
        self._noticed, self._shake = 0, np.zeros(2)
        self._goal: object = None
        self._routes: Routes = street.to_player
        self._heard: set[int] = set()

    def controls(self) -> Controls:
        game = self._game
        self._heard |= game.street.aiming
        if game.steps % _GLANCE == 0:
            self._look_round()
        if self._target and not self._target.is_dead and game.steps >= self._noticed + REACTION:
            return self._fight(self._target)
        return self._walk()

    def _look_round(self) -> None:
        game, eye = self._game, self._game.street.eye
        seen = [
            gunman for gunman in game.gunmen if not gunman.is_dead and self._notices(gunman, eye)
        ]
        if self._target not in seen:
            self._target = min(seen, key=lambda each: math.dist(each.head, eye), default=None)
            self._noticed = game.steps
        self._shake = 0.6 * self._shake + self._random.normal(0, 0.8 * _SHAKE, 2)

    def _notices(self, gunman: GunmanMind, eye: Floats) -> bool:
        if math.dist(gunman.feet, eye) > _SIGHT:
            return False
        is_ahead = abs(turn_between(self._game.controls.yaw, yaw_of(gunman.feet - eye))) < _FIELD
        is_known = is_ahead or gunman.who in self._heard
        return is_known and self._game.street.is_in_sight(gunman.head)

    def _fight(self, gunman: GunmanMind) -> Controls:
        """It goes for the chest, or the head over cover, and holds fire near an innocent."""
        game, street = self._game, self._game.street
        self._pilot.forget()
        point = game.cast.point(gunman.who, "Chest", np.array([0, 0, 0.12]))
        way = (point if street.is_in_sight(point) else gunman.head) - street.eye
        yaw, pitch = look_along(way)
        look = yaw + self._shake[0], pitch + self._shake[1]
        is_risky = street.is_screened(street.eye, 2 * way, np.arange(len(game.gunmen)))
        side = rightward(yaw) * (-1) ** (game.steps // _STRAFE)
        dodges = is_risky or bool(street.aiming) or game.revolver.is_loading
        controls = act(game.controls, look, side if dodges else STILL, run=False)
        is_on = look_error(controls, look) < 0.012 + 0.3 / np.linalg.norm(way)
        shoots = bool(is_on and not is_risky and game.revolver.readiness == 1)
        if shoots and (limb := game.aim(controls).limb):
            shoots = limb.who < len(game.gunmen) or game.people[limb.who].is_dead
        return controls._replace(shoot=shoots)

    def _walk(self) -> Controls:
        """Where the compass leads, once it has reloaded."""
        game = self._game
        if game.steps % _REPLAN == 0 and (place := game.goal):
            goal = game.quarry if (box := game.needed_box) is None else box
            if goal != self._goal or self._pilot.is_lost:
                self._pilot.forget()
            self._goal, self._routes = goal, game.street.routes_to(*place)
        way, jump = self._pilot.way(self._routes)
        look = yaw_of(way) if way.any() else game.controls.yaw, 0.0
        if game.revolver.rounds < _ENOUGH_ROUNDS or game.revolver.is_loading:
            self._pilot.forget()
            return act(game.controls, look)
        return act(game.controls, look, way, run=False)._replace(jump=jump)
