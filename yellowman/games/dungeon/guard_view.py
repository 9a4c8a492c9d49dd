"""Draws the guards. What each plays and how it glows follow from the rules' state alone."""

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import turns_between, yaw_of
from yellowman.games.dungeon.guards import GONE, SNIFFING, TRACKING, Guards
from yellowman.paths import assets_folder
from yellowman.view.sprites import sprites
from yellowman.view.stage import Stage
from yellowman.view.throng import Style, Throng
from yellowman.world.controls import STEP
from yellowman.world.particles import GLOW_FRAME

_STYLE = Style(angry=(2.0, 0.08, 0.04), weathering=0.35, fill=0.12, rim=(0.08, 0.1, 0.2))
_STANDING_SPEED = 0.25
_STRUGGLE_SECONDS, _FORMING_SECONDS = 1.8, 0.8
_MAW = np.array([0, 0.3, -0.03, 1])


class GuardView:
    def __init__(self, guards: Guards, stage: Stage) -> None:
        self._guards, self._stage = guards, stage
        self.throng = Throng(stage, assets_folder() / "warder.bam", len(guards.state), _STYLE)
        self.throng.response, self.throng.glow[:] = 0.2, 1
        self._before = self._now = guards.walkers.feet, guards.facing.copy()
        self._room = guards.walkers.bodies.room.copy()
        self._holder: tuple[int, Floats, float, int] | None = None
        self.footsteps = np.zeros((0, 3))
        """Where feet came down during the last draw."""

    def follow(self) -> None:
        """One that is caught in a cube stays where it was, to be seen there."""
        guards = self._guards
        here = guards.state != GONE
        feet = np.where(here[:, None], guards.walkers.feet, self._now[0])
        facing = np.where(here, guards.facing, self._now[1])
        self._room[here] = guards.walkers.bodies.room[here]
        jumped = np.abs(feet - self._now[0]).max(axis=1, initial=0) > 1
        self._before = np.where(jumped[:, None], feet, self._now[0]), self._now[1]
        self._now = feet, facing

    def seize(self, prey: Floats) -> Floats:
        """Have the nearest grab at these feet, and hold until `release`. Returns its own."""
        feet = self._now[0]
        who = int(np.linalg.norm(feet - prey, axis=1).argmin())
        self._holder = who, feet[who], yaw_of(prey - feet[who]), int(self._room[who])
        return feet[who]

    def release(self) -> None:
        self._holder = None

    def draw(self, blend: float, seconds: float, is_over: bool) -> Floats:
        """Returns sprites for the maws, which show from afar and flare on the trail."""
        guards, throng, room = self._guards, self.throng, self._room.copy()
        (feet, facing), (next_feet, next_facing) = self._before, self._now
        turn = turns_between(facing, next_facing)
        throng.position, throng.facing = feet + (next_feet - feet) * blend, facing + turn * blend
        speed = np.hypot(*guards.walkers.bodies.velocity[:, :2].T) * (not is_over)
        throng.set(speed=speed, turn=np.degrees(turn / STEP))
        gone, holds = guards.state == GONE, np.zeros(len(speed), bool)
        if self._holder:
            who, throng.position[who], throng.facing[who], room[who] = self._holder
            holds[who] = True
        choices = {
            "idle": np.ones_like(gone),
            "move": speed > _STANDING_SPEED,
            "sniff": guards.state == SNIFFING,
            "jump": ~guards.walkers.grounded,
            "stuck": gone,
            "grab": holds,
        }
        chosen = np.max([order * who for order, who in enumerate(choices.values())], axis=0)
        for order, verb in enumerate(choices):
            throng.play(verb, chosen == order)

        angry = (guards.state == TRACKING) | holds
        throng.anger += (0.6 * angry - throng.anger) * min(1.0, 6 * seconds)
        change = np.where(gone, seconds / _STRUGGLE_SECONDS, -seconds / _FORMING_SECONDS)
        throng.decay[:] = np.clip(throng.decay + change, 0, 1)
        throng.flash[:] = 0.8 * gone
        throng.draw(seconds, throng.decay < 1, room, guards.walkers.ground, self._stage.lamps)
        self.footsteps = throng.position[throng.stepped() & ~gone]

        shown = throng.shown
        light = (0.3 + throng.anger[shown]) * (1 - throng.decay[shown])
        maws = throng.joint_transform("Head", shown) @ _MAW
        return sprites(maws, 0.3, np.outer(light, (0.7, 0.08, 0.12, 0)), GLOW_FRAME)

    def struggling(self) -> Floats:
        """(R,): for each cube with a guard dissolving in it, the share of that which is left."""
        left, gone = np.zeros(len(self._stage.visible)), self._guards.state == GONE
        left[self._room[gone]] = 1 - self.throng.decay[gone]
        return left
