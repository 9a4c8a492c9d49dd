"""The player's figure: its verbs, the light on it, and its shadows."""

import math
from functools import partial

import numpy as np
from panda3d.core import LVector4f, NodePath

from yellowman.arrays import Floats
from yellowman.paths import assets_folder
from yellowman.view.crowd import Crowd
from yellowman.view.resources import load_shader
from yellowman.view.shadows import ShadowMap
from yellowman.view.stage import Stage
from yellowman.world.controls import turn_between, yaw_of
from yellowman.world.lighting import FIRES_A_VERTEX, MOON, falloff
from yellowman.world.mesh import UP, unit
from yellowman.world.queries import cast, floor_heights

_STANDING_SPEED = 0.15
_FALLING_SPEED, _HARD_LANDING = 2.5, 3.0
_LANDING_SECONDS, _WIND_UP_SECONDS = 0.35, 0.25
_SKYWARD = 6 * np.array([(0, 0, 2), (1, 0, 1.5), (-1, 0, 1.5), (0, 1, 1.5), (0, -1, 1.5)])
_SHADOW_SIZE, _SHADOW_DEPTHS = np.array([2.6, 2.6]), (-1.3, 7.0)
_LOWEST_FIRE = 0.3
"""His shadow falls as if a fire were at least this far up, or it would never reach the floor."""


class Hero:
    def __init__(self, stage: Stage) -> None:
        self._stage, self._rooms = stage, stage.level.rooms
        self._crowd = crowd = Crowd(assets_folder() / "yellowman.bam", count=1)
        crowd.root_motion = False
        self._figure = stage.root.attach_new_node("hero")
        crowd.set_shader(load_shader("hero.vert", "hero.frag"))
        crowd.node.reparent_to(self._figure)
        caster = NodePath("hero's shadow")
        caster.set_shader(load_shader("hero_shadow.vert", "depth.frag"), 1)
        crowd.node.instance_to(caster)
        self._shadows = [
            ShadowMap(stage.output, f"hero_{light}_shadow", 256, caster, stage.root)
            for light in ("moon", "fire")
        ]
        self._seen = np.zeros(len(stage.level.fires.size))
        """How much of each fire he sees, eased so that light does not snap on at a corner."""
        self._sky, self._turn, self._drop = 0.0, 0.0, 0.0
        self._jumped = False
        self._since_landing = self._since_throw = math.inf

    def jump(self) -> None:
        self._jumped = True

    def throw(self) -> None:
        self._crowd.layer("throw")
        self._since_throw = 0.0

    def held_ball(self) -> Floats:
        """(0 or 1, 4): where a ball is forming in his hand, and how far it has grown."""
        if self._since_throw >= _WIND_UP_SECONDS:
            return np.zeros((0, 4))
        hand = np.ravel(self._crowd.joint_position("RightHand"))
        return np.array([[*hand, 0.3 + 0.7 * self._since_throw / _WIND_UP_SECONDS]])

    def move(
        self,
        feet: Floats,
        facing: float,
        velocity: Floats,
        turn: float,
        grounded: bool,
        seconds: float,
    ) -> None:
        """Pose him. `turn` is in radians a second, to the left."""
        crowd, speed = self._crowd, math.hypot(velocity[0], velocity[1])
        self._since_throw += seconds
        self._turn += (turn - self._turn) * (1 - math.exp(-8 * seconds))
        heading = turn_between(facing, yaw_of(velocity)) if speed > _STANDING_SPEED else 0.0
        crowd.position[0], crowd.facing[0] = feet, facing
        crowd.set(speed=speed, turn=math.degrees(self._turn), heading=math.degrees(heading))
        crowd.play(self._verb(speed, float(velocity[2]), grounded, seconds))
        crowd.update(seconds, ground=partial(floor_heights, self._rooms) if grounded else None)

    def light(self, lamps: Floats, centre: Floats, room: int, shown: bool, seconds: float) -> None:
        """Light him by the fires (F, 4) that he sees. Even unseen, he casts his shadows."""
        ways = lamps[:, :3] - centre
        clear = (
            cast(self._rooms, room, centre + 0.5 * UP, np.r_[_SKYWARD, ways - 0.5 * UP]).share == 1
        )
        easing = 1 - math.exp(-6 * seconds) if seconds else 1.0
        self._sky += (clear[: len(_SKYWARD)].mean() - self._sky) * easing
        self._seen += (clear[len(_SKYWARD) :] - self._seen) * easing

        size = self._stage.level.fires.size
        power = lamps[:, 3] * self._seen * falloff(np.linalg.norm(ways, axis=1), size) / size**2
        best = np.argsort(-power)[:FIRES_A_VERTEX]
        fire, direct = np.zeros((2, FIRES_A_VERTEX))
        fire[: len(best)], direct[: len(best)] = best, self._seen[best]
        self._figure.set_shader_inputs(
            fire=LVector4f(*fire), direct=LVector4f(*direct), sky_share=float(self._sky)
        )

        # One shadow stands for all the fires. It is faint where they pull different ways.
        pull = power**2 @ unit(ways)
        agreement = float(np.linalg.norm(pull) / (power @ power + 1e-9))
        toward = unit(pull)
        toward[2] = max(toward[2], _LOWEST_FIRE)
        for shadow, light in zip(self._shadows, (MOON, unit(toward)), strict=True):
            shadow.aim(centre, light, _SHADOW_SIZE, _SHADOW_DEPTHS)
        self._stage.root.set_shader_input(
            "hero", LVector4f(*np.r_[self._crowd.position[0], 0.85 * agreement])
        )
        if shown:
            self._figure.show()
        else:
            self._figure.hide()

    def _verb(self, speed: float, climb: float, grounded: bool, seconds: float) -> str:
        self._since_landing += seconds
        if not grounded:
            self._drop = -climb
            if self._drop > _FALLING_SPEED:
                return "fall"
            if self._jumped:
                return "jump"
        else:
            if self._drop > _HARD_LANDING:
                self._since_landing = 0.0
            self._jumped, self._drop = False, 0.0
        if speed > _STANDING_SPEED:
            return "move"
        return "land" if self._since_landing < _LANDING_SECONDS else "idle"
