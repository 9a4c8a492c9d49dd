"""Draws the keep. It reads the rules' state and never changes it."""

from typing import NamedTuple

import numpy as np
from panda3d.core import GraphicsOutput

from yellowman.arrays import Floats
from yellowman.games.keep.rules import Event, Keep
from yellowman.view.camera import FollowCamera
from yellowman.view.energy import Energy
from yellowman.view.fire import Flames
from yellowman.view.hero import Hero
from yellowman.view.stage import Stage
from yellowman.world.controls import STEP, Controls, turn_between


class Footsteps(NamedTuple):
    """Where feet came down during the last draw, each (N, 3)."""

    hero: Floats
    sentinels: Floats


class KeepScene:
    def __init__(self, game: Keep, output: GraphicsOutput, quality: int = 1) -> None:
        self._game = game
        self.stage = Stage(output, game.level)
        self._flames = Flames(game.level)
        self._energy = Energy(game.rooms)
        self._hero = Hero(self.stage)
        self._camera = FollowCamera(game.rooms)
        self.eye: tuple[Floats, float] = (game.hero.feet[0], game.facing)
        self.footsteps = Footsteps(np.zeros((0, 3)), np.zeros((0, 3)))
        self._before = self._now = (game.hero.feet[0], game.facing)

    def follow(self, events: list[Event]) -> None:
        """Take note of one step of the rules."""
        game = self._game
        self._before, self._now = self._now, (game.hero.feet[0], game.facing)
        for kind, position, room, normal in events:
            if kind == "jump":
                self._hero.jump()
            elif kind == "throw":
                self._hero.throw()
            elif kind == "burst":
                self._energy.burst(position, room, normal)
            else:
                self._flames.flare(position, room)

    def draw(
        self, controls: Controls, blend: float, seconds: float, fov: float = 58, eagle: bool = False
    ) -> None:
        """Show the moment `blend` of the way through the last step, `seconds` on."""
        game, stage, body = self._game, self.stage, self._game.hero.bodies
        feet = self._before[0] + (self._now[0] - self._before[0]) * blend
        turn = turn_between(self._before[1], self._now[1])
        eye, room, distance = self._camera.follow(
            body.position[0], game.room, feet, controls, seconds
        )
        stage.look(eye, room, controls.yaw, controls.pitch)
        self.eye = eye, controls.yaw

        facing, grounded = self._before[1] + turn * blend, bool(game.hero.grounded[0])
        self._hero.move(feet, facing, body.velocity[0], turn / STEP, grounded, seconds)
        flames = self._flames.update(game.lit, stage.visible, seconds)
        stage.set_fires(self._flames.lamps)
        self._hero.light(self._flames.lamps, body.position[0], game.room, distance > 0.7, seconds)

        live = game.balls.live()
        balls = game.balls.position[live] - game.balls.velocity[live] * STEP * (1 - blend)
        sparks = self._energy.update(game.balls, balls, self._hero.held_ball(), seconds)
        stage.set_glows(self._energy.glows)
        stage.set_sprites(np.concatenate([flames, sparks]))

    def draw_title(self, seconds: float) -> None:
        self.draw(self._game.controls, 1.0, seconds)

    def destroy(self) -> None:
        self.stage.destroy()
