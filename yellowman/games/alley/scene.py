"""Draws the alley, through the player's eyes."""

import math

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import direction, rightward
from yellowman.games.alley.cast import Cast
from yellowman.games.alley.events import Event
from yellowman.games.alley.gunfire import MUZZLE, Gunfire, revolver
from yellowman.games.alley.people_view import PeopleView
from yellowman.games.alley.rules import Alley
from yellowman.games.alley.things import Aid, Gunman, Innocent
from yellowman.view.camera import Shot
from yellowman.view.eye import Eye
from yellowman.view.figure_light import FigureLight
from yellowman.view.held import Held
from yellowman.view.stage import FIELD_OF_VIEW, Stage
from yellowman.world.controls import Controls
from yellowman.world.gaze import CLEARANCE
from yellowman.world.queries import cast

_SHAKES = {"shot": 0.45, "hurt": 1.0, "wrong": 0.8}
_DARK, _LAMPLIT = np.array([(0.5, 0.55, 0.68), (1.15, 1.0, 0.8)])
"""The light on the revolver."""
_LOADING = np.array([(-0.03, -0.02, -0.02), (0.7, 0.45, -0.7)])
"""How the revolver is moved and turned while he loads it."""
_TITLE_RANGE = 2.2


class AlleyScene:
    drawn = (Aid, Gunman, Innocent)

    def __init__(self, game: Alley, stage: Stage) -> None:
        self._game, self.stage = game, stage
        self.people, self._gunfire = PeopleView(game, stage), Gunfire(game.street.rooms)
        self._eye, self._held = Eye(game.street.rooms), Held(stage, revolver(), MUZZLE)
        self._light = FigureLight(stage.level, 1)
        self.eye: tuple[Floats, float] = game.street.eye, game.controls.yaw
        self.footsteps: list[Floats] = []
        """Where others' feet have come down. Whoever plays their sounds empties it."""
        self._title_time = self._tipped = 0.0
        self._extras = Cast(game.cast.looks)
        """These breathe behind the title, where the rules' own must not move."""
        self._follow_hero()

    @property
    def has_stepped(self) -> bool:
        return self._eye.stepped

    def follow(self, events: list[Event]) -> None:
        if self._game.outcome != "unfinished" and not events:
            self._game.linger()
        self._follow_hero()
        self.footsteps = [*self.footsteps[-8:], *self.people.footsteps()]
        for event in events:
            self._gunfire.follow(event)
            self._eye.shake(_SHAKES.get(event.kind, 0))
            if event.kind in ("shot", "load"):
                self._held.recoil(1.3 if event.kind == "shot" else 0.25)

    def draw(self, controls: Controls, blend: float, seconds: float, fov: float) -> None:
        game = self._game
        self._eye.is_fallen = game.outcome == "lost"
        shot = self._eye.shot(controls, blend, seconds)
        self._look(shot, math.radians(fov))
        self._held.is_lowered = game.outcome != "unfinished"
        self._tipped += (game.revolver.is_loading - self._tipped) * min(1.0, 10 * seconds)
        self._held.shift, self._held.turn = self._tipped * _LOADING
        place = game.street.hero.bodies.position, game.street.hero.bodies.room
        self._light.look(np.arange(1), *place, self.stage.lamps, min(1.0, 5 * seconds))
        flash = 0.15 * min(7.0, self._gunfire.glows[:, 3].sum())
        lit = min(1.0, 2 * self._light.power.sum()) + flash
        self._held.update(shot, self._eye, seconds, _DARK + (_LAMPLIT - _DARK) * lit)
        self._show(shot, game.cast, blend, seconds)

    def draw_title(self, seconds: float) -> None:
        """The first gunman, to the right of the menu, while the camera drifts."""
        game, street = self._game, self._game.street
        self._title_time += seconds
        feet, room, facing = street.hero.feet[0], street.room, game.controls.yaw + math.pi
        for star in game.gunmen[:1]:
            feet, room, facing = star.feet, star.room, star.look
        yaw = facing + math.pi + 0.25 + 0.1 * math.sin(self._title_time / 6)
        arm = -_TITLE_RANGE * direction(yaw) - 1.0 * rightward(yaw)
        eye = cast(street.rooms, room, np.add(feet, (0, 0, 1.15)), arm, CLEARANCE)
        self.draw_things(Shot(eye.position[0], int(eye.room[0]), yaw, 0.14, 0.0), seconds)

    def draw_things(self, shot: Shot, seconds: float) -> None:
        feet = self._game.street.feet
        self._extras.pose(feet, self._game.facing, np.zeros_like(feet), None, seconds)
        self._look(shot, FIELD_OF_VIEW)
        self._show(shot, self._extras, 1.0, seconds)

    def _follow_hero(self) -> None:
        hero = self._game.street.hero
        self._eye.follow(hero.bodies.position[0], self._game.street.room, bool(hero.grounded[0]))

    def _look(self, shot: Shot, fov: float) -> None:
        self.eye = shot.eye, shot.yaw
        self.stage.look(shot.eye, shot.room, shot.yaw, shot.pitch, fov, roll=shot.roll)

    def _show(self, shot: Shot, posed: Cast, blend: float, seconds: float) -> None:
        rows = self.people.draw(posed, blend, seconds, shot.eye)
        rows += self._gunfire.update(self._held.muzzle, seconds)
        self.stage.set_glows(self._gunfire.glows)
        self.stage.set_sprites(np.concatenate(rows))
