"""Draws the keep. It reads the rules' state and never changes it."""

import numpy as np
from panda3d.core import GraphicsOutput

from yellowman.games.keep.rules import Event, Keep
from yellowman.view.camera import FollowCamera
from yellowman.view.energy import Energy
from yellowman.view.fire import Flames
from yellowman.view.hero import Hero
from yellowman.view.hud import Hud
from yellowman.view.stage import Stage
from yellowman.world.controls import STEP, Controls, turn_between

_HELP = """W A S D  move      Shift  run      Space  jump
Mouse  look      Left button  throw
Right button  first or third person      Esc  quit"""
_HELP_SECONDS, _NEWS_SECONDS = 20.0, 4.0


class KeepScene:
    def __init__(self, game: Keep, output: GraphicsOutput) -> None:
        self._game = game
        self.stage = Stage(output, game.level)
        self._flames = Flames(game.level)
        self._energy = Energy(game.rooms)
        self._hero = Hero(self.stage)
        self._camera = FollowCamera(game.rooms)
        self._hud = Hud(output)
        self._help = self._hud.label((-1, -1), 0.044)
        self._goal = self._hud.label((-1, 1), 0.052)
        self._news = self._hud.label((0, 0.55), 0.085)
        self._hud.label((0, 0), 0.05).show("+", 0.85)
        self._news_text, self._news_time = "", 0.0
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
                left = game.progress[1] - game.progress[0]
                self._news_text = f"{left} to go" if left else "The keep is alight"
                self._news_time = game.seconds

    def draw(self, controls: Controls, blend: float, seconds: float) -> None:
        """Show the moment `blend` of the way through the last step, `seconds` on."""
        game, stage, body = self._game, self.stage, self._game.hero.bodies
        feet = self._before[0] + (self._now[0] - self._before[0]) * blend
        turn = turn_between(self._before[1], self._now[1])
        eye, room, distance = self._camera.follow(
            body.position[0], game.room, feet, controls, seconds
        )
        stage.look(eye, room, controls.yaw, controls.pitch)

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
        self._write_hud()

    def _write_hud(self) -> None:
        game = self._game
        lit, wanted = game.progress
        self._goal.show(f"Light the cold braziers   {lit} of {wanted}" if wanted else "", 0.9)
        self._help.show(_HELP, float(np.clip(_HELP_SECONDS - game.seconds, 0.65, 1.0)))
        shown = game.seconds - self._news_time
        self._news.show(self._news_text, 1.0 if lit == wanted else _NEWS_SECONDS - shown)
        self._hud.fit()
