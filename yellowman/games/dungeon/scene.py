"""Draws one level of the dungeon. It reads the rules' state and never changes it."""

import math

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import UP, direction, turn_between, unit, yaw_of
from yellowman.games.dungeon.dematterizer import dematterizer
from yellowman.games.dungeon.effects import Effects
from yellowman.games.dungeon.events import Event
from yellowman.games.dungeon.furnishings import SHIP_HEIGHT, Furnishings
from yellowman.games.dungeon.guard_view import GuardView
from yellowman.games.dungeon.rules import Dungeon
from yellowman.games.dungeon.things import BATTERIES, Battery, Chest, Crate, Guard, Teleporter
from yellowman.view.camera import Shot
from yellowman.view.cubes import CubeView
from yellowman.view.eye import Eye
from yellowman.view.stage import FIELD_OF_VIEW, Stage
from yellowman.world.cladding import CUBE
from yellowman.world.controls import Controls
from yellowman.world.gaze import CLEARANCE
from yellowman.world.queries import cast
from yellowman.world.rooms import NOWHERE

GRAB_SECONDS = 0.85
"""He sees his captor for this long, while the rules already hold him in the cell."""
_SHAKES = {"land": 0.4, "shot": 0.3, "caught": 1.0, "crushed": 1.0}
_TOOL_LIGHT = 0.55
_ARMS_LENGTH, _FACE = 1.7, 1.75
"""Metres: from his captor's face to his own, and from its feet up to its face."""
_WATCHED_FROM, _BOARDING_SECONDS = 26.0, 3.0
"""How far the camera draws back at the end, and how long the ship waits."""


class DungeonScene:
    drawn = (Battery, Chest, Crate, Guard, Teleporter)

    def __init__(self, game: Dungeon, stage: Stage) -> None:
        self._game, self._floor, self.stage = game, game.floor, stage
        stage.sight = game.floor.sight.fork()
        self.cubes, self.guards = CubeView(stage), GuardView(game.floor.guards, stage)
        self.furnishings, self._effects = Furnishings(game.floor, stage), Effects(game.floor, stage)
        self._eye, self._tool = Eye(game.floor.sight), dematterizer(stage)
        self._follow_hero()
        self._shot = self._eye.shot(game.controls, 1.0, 0.0)
        self._grab: tuple[Shot, Floats] | None = None
        """Where he stood when he was caught, and the feet of the guard."""
        self._since_grab = self._since_end = self._clock = 0.0
        self.eye: tuple[Floats, float] = self._shot.eye, self._shot.yaw
        self.aimed = NOWHERE
        """The room of the cube that a shot would remove."""
        self.stepped = False

    def follow(self, events: list[Event]) -> None:
        if self._game.floor is not self._floor:
            return
        for event in events:
            self._eye.shake(_SHAKES.get(event.kind, 0.0))
            if event.kind == "shot":
                self._tool.recoil(0.7)
            elif event.kind == "return":
                self._eye.shake(2.0 / (1 + math.dist(event.position, self._shot.eye)))
            elif event.kind == "caught":
                self._grab = self._shot, self.guards.seize(self._shot.eye - _FACE * UP)
                self._since_grab = 0.0
        self._follow_hero()
        self.guards.follow()
        self._effects.follow(events)

    def draw(self, controls: Controls, blend: float, seconds: float, fov: float) -> None:
        game, is_over = self._game, self._game.outcome != "unfinished"
        self._since_end += seconds * is_over
        self._since_grab += seconds
        if self._grab and self._since_grab > GRAB_SECONDS and not is_over:
            self._grab = None
            self.guards.release()
        self._eye.is_fallen = game.outcome == "lost"
        self._shot = shot = self._eye.shot(controls, blend, seconds)
        self.stepped = self._eye.stepped and not is_over
        if self._grab:
            shot = self._seized(*self._grab)
        elif self._is_leaving:
            shot = self._farewell(shot)
        self._tool.is_lowered, self._tool.glow = is_over or self.is_seized, 0.1 + game.charge
        aim = game.aim(controls)
        self.aimed = aim.room if aim.soft and not self._tool.is_lowered else NOWHERE
        self._look(shot, math.radians(fov))
        self._tool.update(shot, self._eye, seconds, self._light_at(shot.eye))
        self._show(blend, seconds)

    def draw_title(self, seconds: float) -> None:
        """The camera drifts before a guard, who stands to the right of the menu."""
        guards, rooms = self._floor.guards, self._floor.sight
        if len(guards.state):
            middle, room = guards.walkers.bodies.position[0], guards.walkers.bodies.room[0]
            facing = guards.facing[0] - 0.15 + 0.1 * math.sin(self._clock / 5)
            eye = cast(rooms, room, middle, 3.1 * direction(facing), CLEARANCE)
            shot = Shot(eye.position[0], int(eye.room[0]), facing + math.pi + 0.4, 0.1, 0.0)
        else:
            shot = self._shot
        self.draw_things(shot, seconds)

    def draw_things(self, shot: Shot, seconds: float) -> None:
        self.furnishings.shows_ship = not shot.distance  # From above, it would hide the level.
        self._look(shot, FIELD_OF_VIEW)
        self._show(1.0, seconds)

    @property
    def is_seized(self) -> bool:
        return self._grab is not None

    @property
    def _is_leaving(self) -> bool:
        return self._game.outcome == "won" and bool(self.stage.level.cubes.sky)

    def _follow_hero(self) -> None:
        hero = self._game.hero
        self._eye.follow(hero.bodies.position[0], self._game.room, bool(hero.grounded[0]))

    def _seized(self, stood: Shot, guard: Floats) -> Shot:
        """He is swung round to face it, at arm's length."""
        share, face = 1 - math.exp(-16 * self._since_grab), guard + _FACE * UP
        away = unit((stood.eye - face) * (1, 1, 0) + 1e-6)
        way = (face + _ARMS_LENGTH * away - stood.eye) * share
        eye = cast(self._floor.sight, stood.room, stood.eye, way, CLEARANCE)
        yaw = stood.yaw + turn_between(stood.yaw, yaw_of(-away)) * share
        return Shot(
            eye.position[0],
            int(eye.room[0]),
            yaw,
            stood.pitch * (1 - share),
            0.0,
            self._shot.roll * (not self._since_end),
        )

    def _farewell(self, shot: Shot) -> Shot:
        """The camera rises and draws back over the level, to watch the ship take him away."""
        pad, size = self._floor.teleporter, CUBE * np.array(self.stage.level.cubes.kind.shape)
        back = unit((size / 2 - pad) * (1, 1, 0) + (0, 1e-3, 0))
        risen, share = (1 - math.exp(-((self._since_end / each) ** 2)) for each in (1.0, 2.2))
        eye = shot.eye + _WATCHED_FROM * share * back + (size[2] + 3 - shot.eye[2]) * risen * UP
        yaw = shot.yaw + turn_between(shot.yaw, yaw_of(-back)) * risen
        return Shot(eye, shot.room, yaw, shot.pitch + (0.14 - shot.pitch) * risen, 0.0)

    def _light_at(self, point: Floats) -> Floats:
        """About the colour of the lamps near by."""
        level = self.stage.level
        near = 1 / (6 + np.square(level.fires.lamp - point).sum(axis=1)) ** 2
        return (
            0.3
            + np.minimum(40 * near @ level.fires.colour, 0.8)
            + 0.4 * np.array(level.look.skylight)
        )

    def _look(self, shot: Shot, fov: float) -> None:
        # A cube that has caught a guard stays clear for as long as the guard struggles.
        floor, held = self._floor, self.guards.struggling()
        self.stage.sight.solid[:] = floor.sight.solid & (held == 0)
        self.stage.look(shot.eye, shot.room, shot.yaw, shot.pitch, fov, roll=shot.roll)
        absence = np.maximum(floor.away / self._game.tuning.vanish, 0.2 * held)
        if self._is_leaving:  # From over the level, there are no portals to look through.
            self.stage.visible, absence[:] = ~self.stage.sight.solid, 0
        self.cubes.show(shot.eye, absence, self.aimed)
        self.eye = shot.eye, shot.yaw

    def _show(self, blend: float, seconds: float) -> None:
        game, floor, stage = self._game, self._floor, self.stage
        self._clock += seconds
        rows = self._effects.update(self._tool.muzzle, seconds)
        rows.append(self.guards.draw(blend, seconds, game.outcome != "unfinished"))
        flown = max(0.0, self._since_end - _BOARDING_SECONDS) * self._is_leaving
        rows.append(self.furnishings.draw(game.batteries, flown, seconds))
        # His tool lights the tunnels that he digs.
        glows = [self._effects.glows, np.r_[self.eye[0], _TOOL_LIGHT][None]]
        if game.batteries == BATTERIES and not flown:
            height = SHIP_HEIGHT if stage.level.cubes.sky else 2.2
            rows.append(
                self._effects.fountain(floor.teleporter, height, 0.022 + 0.05 * self._is_leaving)
            )
            glows.append(np.r_[floor.teleporter + UP, 4 + math.sin(6 * self._clock)][None])
        stage.set_glows(np.concatenate(glows))
        stage.set_sprites(np.concatenate(rows))
