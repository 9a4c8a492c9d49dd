"""Draws the keep. It reads the rules' state and never changes it."""

import math
from typing import NamedTuple

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import UP, direction, rightward, turn_between, yaw_of
from yellowman.games.keep.debris import Debris
from yellowman.games.keep.events import Event
from yellowman.games.keep.guide import Guide, Hints
from yellowman.games.keep.host_view import HostView
from yellowman.games.keep.rules import Keep
from yellowman.view.camera import FollowCamera, Shot, eagle_shot, solidity
from yellowman.view.energy import Energy
from yellowman.view.fire import Flames
from yellowman.view.hero import Hero
from yellowman.view.shots import Shots
from yellowman.view.stage import FIELD_OF_VIEW, Stage
from yellowman.world.controls import STEP, Controls
from yellowman.world.gaze import CLEARANCE
from yellowman.world.queries import cast, floor_heights

_SHAKES = {"burst": 0.8, "hurt": 1.0, "lit": 0.7, "gate": 0.8, "shot": 0.35, "land": 0.4}
"""How hard each event shakes the camera from close by."""
_FIREWORK_SECONDS = 0.45
_IN_HIS_HEAD = 0.5


class Footsteps(NamedTuple):
    """Where feet came down during the last draw, each (N, 3)."""

    hero: Floats
    sentinels: Floats


class KeepScene:
    drawn = ()

    def __init__(self, game: Keep, stage: Stage) -> None:
        self._game, self.stage, self.is_eagle = game, stage, False
        self.stage.set_gates(game.hearths.open, 0.0)
        self._flames, self._guide = Flames(game.level), Guide(game)
        self._energy, self._shots = Energy(game.rooms), Shots(game.rooms)
        self._debris, self._camera = Debris(game.rooms), FollowCamera(game.rooms)
        self.hero, self.host = Hero(self.stage), HostView(game, self.stage)
        self.eye: tuple[Floats, float] = (game.hero.feet[0], game.facing)
        """The camera's position and yaw. An eagle listens from where he is."""
        self.hints = Hints()
        self.footsteps = Footsteps(np.zeros((0, 3)), np.zeros((0, 3)))
        self._before = self._now = (game.hero.feet[0], game.facing)
        self._title_time = self._since_end = 0.0

    def follow(self, events: list[Event]) -> None:
        """Take note of one step of the rules."""
        game = self._game
        self._before, self._now = self._now, (game.hero.feet[0], game.facing)
        self.host.follow()
        for kind in dict.fromkeys(event.kind for event in events):
            places = [(event.position, event.room) for event in events if event.kind == kind]
            positions, rooms = map(np.array, zip(*places, strict=True))
            self._debris.scatter(kind, positions, rooms)
            if kind in _SHAKES:
                apart = np.linalg.norm(positions - self._now[0], axis=1).min()
                self._camera.shake(_SHAKES[kind] / max(1.0, 0.6 + apart / 12))
        for kind, position, room, vector in events:
            if kind == "burst":
                self._energy.burst(position, room, vector)
            elif kind == "lit":
                self._flames.flare(position, room)
            elif kind == "ricochet":
                self._shots.ricochet(position, room, vector)
            elif kind == "shot":
                self._shots.fire(position + vector)
                self.hero.gesture("shoot")
            elif kind == "jump":
                self.hero.jump()
            elif kind == "throw" or kind == "hurt":
                self.hero.gesture(kind)

    def draw(self, controls: Controls, blend: float, seconds: float, fov: float) -> None:
        """Show the moment `blend` of the way through the last step, `seconds` on.

        `fov` is in degrees, from the bottom of the picture to its top.
        """
        game, hero, ended = self._game, self._game.hero, self._game.outcome != "unfinished"
        self._since_end = self._since_end + seconds if ended else 0.0
        if game.outcome == "won" and self._since_end % _FIREWORK_SECONDS < seconds:
            self._firework(int(self._since_end / _FIREWORK_SECONDS))
        shift = (self._before[0] - self._now[0]) * (1 - blend)
        turn, centre = turn_between(self._before[1], self._now[1]), hero.bodies.position[0]
        if ended:
            controls = self._last_look(controls)
        shot = self._camera.follow(centre, game.room, shift, controls, seconds)
        self.eye = shot.eye, shot.yaw
        if eagle := self.is_eagle and not controls.first_person:
            shot = eagle_shot(centre + shift, game.room, controls.yaw)

        feet, velocity = self._now[0] + shift, hero.bodies.velocity[0] * (not ended)
        if ended:  # The rules have stopped, perhaps with him in the air.
            feet[2] = max(floor_heights(game.rooms, feet)[0], feet[2] - 5 * self._since_end**2)
        self.hero.aim = controls.pitch if game.gun.is_raised and not ended else None
        self.hero.is_dead = game.outcome == "lost"
        facing, grounded = self._before[1] + turn * blend, ended or bool(hero.grounded[0])
        self.hero.move(feet, facing, velocity, turn / STEP, grounded, seconds)
        is_within = controls.first_person and shot.distance < _IN_HIS_HEAD
        solid = 1.0 if eagle else solidity(shot, centre + shift)
        # Once it is over there is no aim to hide, and the camera is there to look at him.
        solid = float(solid > 0) if ended else solid
        self.hero.show(solid, shot if is_within else None, seconds)
        guides = self._guide.update(controls, shift, seconds)
        self.hints = self._guide.hints(shot, math.radians(fov))
        self._show(shot, math.radians(fov), eagle, blend, seconds, guides)

    def draw_title(self, seconds: float) -> None:
        """He stands to the right of the menu with the keep behind him, and the camera drifts."""
        game = self._game
        self._title_time += seconds
        sway = math.sin(self._title_time / 7)
        yaw, centre = game.facing + 0.16 * sway, game.hero.bodies.position[0]
        arm = -(3.7 + 0.3 * math.cos(self._title_time / 11)) * direction(yaw) + 0.05 * UP
        eye = cast(game.rooms, game.room, centre, arm - 1.5 * rightward(yaw), CLEARANCE)
        shot = Shot(eye.position[0], int(eye.room[0]), yaw, 0.2, math.dist(eye.position[0], centre))
        self.eye = shot.eye, yaw
        self.hero.move(game.hero.feet[0], game.facing + 2.3, np.zeros(3), 0.0, True, seconds)
        self.hero.show(1.0, None, seconds)
        self._show(shot, FIELD_OF_VIEW, False, 1.0, seconds, [])

    def draw_things(self, shot: Shot, seconds: float) -> None:
        feet = self._game.hero.feet[0]
        self.hero.move(feet, self._game.facing, np.zeros(3), 0.0, True, seconds)
        self.hero.show(float(math.dist(shot.eye, feet + UP) > 1), None, seconds)
        self._show(shot, FIELD_OF_VIEW, False, 1.0, seconds, [])

    def _firework(self, count: int) -> None:
        """They spiral out over the last fire."""
        game, fire = self._game, self._game.hearths.order[-1]
        way = (3 + count % 3) * direction(2.4 * count, 0.35 + 0.15 * (count % 4))
        spot = cast(game.rooms, game.level.fires.room[fire], game.hearths.coals[fire], way, 0.3)
        if count % 2:
            self._energy.burst(spot.position[0], int(spot.room[0]), UP)
        else:
            self._flames.flare(spot.position[0], int(spot.room[0]))

    def _last_look(self, controls: Controls) -> Controls:
        """The camera turns to the last fire, or circles over where he lies."""
        game, share = self._game, 1 - math.exp(-1.5 * self._since_end**2)
        yaw, pitch = controls.yaw + 0.15 * self._since_end, -0.95
        if game.outcome == "won":
            way = game.hearths.coals[game.hearths.order[-1]] - game.hero.bodies.position[0]
            yaw = controls.yaw + turn_between(controls.yaw, yaw_of(way))
            pitch = 0.55 * math.atan2(way[2], math.hypot(way[0], way[1]))
        return Controls(
            controls.yaw + (yaw - controls.yaw) * share,
            controls.pitch + (pitch - controls.pitch) * share,
        )

    def _show(
        self, shot: Shot, fov: float, eagle: bool, blend: float, seconds: float, rows: list[Floats]
    ) -> None:
        """All but his pose. `rows` are further sprites."""
        game, stage, hero = self._game, self.stage, self.hero
        stage.look(shot.eye, shot.room, shot.yaw, shot.pitch, fov, eagle)
        if seconds:
            stage.set_gates(game.hearths.open, seconds)
        flames = self._flames.update(game.lit, stage.visible, seconds)
        lamps = self._flames.lamps
        stage.set_fires(lamps)
        hero.light(lamps, game.hero.bodies.position[0], game.room, seconds)
        self.footsteps = Footsteps(hero.footsteps(), self.host.draw(blend, seconds, shot, lamps))
        rows.append(self.host.halos())
        if len(toppled := self.host.toppled):
            self._debris.scatter("fell", game.host.centres[toppled], game.host.room[toppled])

        balls = game.balls.bodies
        live = balls.live()[: None if game.outcome == "unfinished" else 0]
        flying = balls.position[live] - balls.velocity[live] * STEP * (1 - blend)
        rows += self._shots.update(hero.muzzle(), seconds)
        rows.append(self._energy.update(balls, live, flying, hero.held_ball(), seconds))
        stage.set_glows(np.concatenate([self._energy.glows, self._shots.glows]))
        stage.set_sprites(np.concatenate([flames, self._debris.update(seconds), *rows]))
