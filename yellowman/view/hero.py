"""The player's figure: its verbs, the light on it, and its shadows."""

import math

import numpy as np
from panda3d.core import LVector4f, NodePath

from yellowman.algebra import Quaternion, add, put_vector, rotate, scale, subtract, vector_at
from yellowman.animation.animator import Animator
from yellowman.arrays import Floats, Ints
from yellowman.directions import UP, rightward, turn_between, unit, yaw_of
from yellowman.jit import kernel
from yellowman.paths import assets_folder
from yellowman.view.asset import load_asset
from yellowman.view.camera import Shot
from yellowman.view.figure import Figure
from yellowman.view.figure_light import FigureLight
from yellowman.view.hero_arm import HeroArm
from yellowman.view.resources import load_shader
from yellowman.view.shadows import ShadowMap
from yellowman.view.stage import Stage
from yellowman.world.lighting import MOON

_STANDING_SPEED = 0.15
_FALLING_SPEED, _HARD_LANDING = 2.5, 3.0
_LANDING_SECONDS, _WIND_UP_SECONDS, _FLUSH_SECONDS = 0.35, 0.25, 0.35
_SHADOW_SIZE, _SHADOW_DEPTHS = np.array([2.6, 2.6]), (-1.3, 7.0)
_LOWEST_FIRE = 0.3
"""His shadow falls as if a fire were at least this far up, or it would never reach the floor."""
_MOST_TWIST, _BACKWARDS, _TWISTING_SPEED = math.radians(70), math.radians(112), 2.0
_GESTURE_SECONDS = {"shoot": 0.2, "hurt": 0.3, "throw": 0.55}
"""How long each holds the upper body before the aim takes it back."""


class Hero:
    def __init__(self, stage: Stage) -> None:
        self._stage, asset = stage, load_asset(assets_folder() / "yellowman.bam")
        self._animator = Animator(asset.repertoire())
        self._animator.root_motion = False
        self._skeleton, self._matrices = asset.skeleton, self._animator.matrices.copy()
        self._figure = Figure(asset.model, len(asset.skeleton), 1)
        self._figure.set_shader(load_shader("hero.vert", "hero.frag"))
        self._node = stage.root.attach_new_node("hero")
        self._body = self._node.attach_new_node("body")
        self._body.set_shader_inputs(only=(-1, -1, -1), solid=1.0)
        self._figure.node.reparent_to(self._body)
        self._arm, self._solid = HeroArm(asset, self._node), 1.0
        caster = NodePath("hero's shadow")
        caster.set_shader(load_shader("hero_shadow.vert", "depth.frag"), 1)
        self._figure.node.instance_to(caster)
        self._shadows = [
            ShadowMap(stage.output, f"hero_{light}_shadow", 256, caster, stage.root)
            for light in ("moon", "fire")
        ]
        self._light = FigureLight(stage.level, 1)
        self._branches = {
            name: np.array(asset.skeleton.subtree(asset.skeleton.names.index(name)), np.int64)
            for name in ("Spine", "Chest", "RightUpperArm")
        }
        self._bend("Spine", UP, 1.0)  # This loads its kernel before play.
        self.is_dead = self._jumped = False
        self.aim: float | None = None
        """While he holds his gun out: how far above the horizon, in radians."""
        self._turn = self._drop = self._raised = self._twist = 0.0
        self._gesture = "shoot"
        self._since_landing = self._since_gesture = math.inf

    def jump(self) -> None:
        self._jumped = True

    def gesture(self, verb: str) -> None:
        """Play "throw", "shoot" or "hurt" on the upper body."""
        self._animator.layer(verb)
        self._gesture, self._since_gesture = verb, 0.0

    def footsteps(self) -> Floats:
        """(0 or 1, 3): where he is, if a foot came down in the last `move`."""
        animator = self._animator
        return animator.position[animator.stepped()]

    def muzzle(self) -> Floats:
        if self._arm.muzzle is not None:
            return self._arm.muzzle
        return 1.5 * self.joint("RightHand") - 0.5 * self.joint("RightLowerArm")

    def held_ball(self) -> Floats:
        """(0 or 1, 4): where a ball is forming in his hand, and how far it has grown."""
        if self._gesture != "throw" or self._since_gesture >= _WIND_UP_SECONDS:
            return np.zeros((0, 4))
        hand = self.joint("RightHand") if self._arm.muzzle is None else self._arm.muzzle
        return np.array([[*hand, 0.3 + 0.7 * self._since_gesture / _WIND_UP_SECONDS]])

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
        animator, speed = self._animator, math.hypot(velocity[0], velocity[1])
        if self.is_dead or self._since_gesture > _GESTURE_SECONDS[self._gesture]:
            if self.aim is not None:
                animator.layer("aim")
            elif self.is_dead or self._gesture == "shoot" or self._since_gesture > 1:
                animator.layer(None)
        self._since_gesture += seconds
        self._turn += (turn - self._turn) * (1 - math.exp(-8 * seconds))
        heading = turn_between(facing, yaw_of(velocity)) if speed > _STANDING_SPEED else 0.0
        # Nobody runs sideways: his hips turn towards his way, or from it, and his chest does not.
        along = heading if abs(heading) < _BACKWARDS else turn_between(math.pi, heading)
        twist = min(_MOST_TWIST, max(-_MOST_TWIST, along)) * min(1.0, speed / _TWISTING_SPEED)
        self._twist += (twist - self._twist) * min(1.0, 9 * seconds)
        animator.position[0], animator.facing[0] = feet, facing + self._twist
        heading = math.degrees(turn_between(self._twist, heading))
        animator.set(speed=speed, turn=math.degrees(self._turn), heading=heading)
        animator.play(self._verb(speed, float(velocity[2]), grounded, seconds))
        animator.update(seconds, ground=self._stage.level.tread_heights if grounded else None)

        aiming = self._gesture == "shoot" or self._since_gesture > _GESTURE_SECONDS[self._gesture]
        self._raised += ((self.aim or 0.0) * aiming - self._raised) * min(1.0, 14 * seconds)
        self._matrices[:] = animator.matrices
        self._bend("Spine", UP, -0.5 * self._twist)
        self._bend("Chest", UP, -0.5 * self._twist)
        self._bend("RightUpperArm", rightward(facing), self._raised)  # The aim pose is level.
        self._figure.show(self._matrices)

    def show(self, solid: float, from_within: Shot | None, seconds: float) -> None:
        """Fade him towards `solid`, from 0 to 1. A camera in his head sees only his arm."""
        # At once when there is nothing to show, since the camera may be inside him by then.
        kept = math.exp(-12 * seconds) if seconds and solid else 0.0
        self._solid = solid + (self._solid - solid) * kept
        self._body.set_shader_input("solid", self._solid)
        if self._solid:
            self._body.show()
        else:
            self._body.hide()
        left = max(0.0, 1 - self._since_gesture / _GESTURE_SECONDS[self._gesture])
        kick, lift = (left * (self._gesture == verb) for verb in ("shoot", "throw"))
        self._arm.hold(from_within, self.aim is not None, kick, lift, seconds)

    def light(self, lamps: Floats, centre: Floats, room: int, seconds: float) -> None:
        """Light him by the fires (F, 4) that he sees. Even unseen, he casts his shadows."""
        light, easing = self._light, 1 - math.exp(-6 * seconds) if seconds else 1.0
        light.look(np.arange(1), centre[None], np.array([room]), lamps, easing)
        self._node.set_shader_inputs(
            fire=LVector4f(*light.fire[0].tolist()),
            direct=LVector4f(*light.direct[0].tolist()),
            sky_share=float(light.sky[0]),
            flush=max(0.0, 1 - self._since_gesture / _FLUSH_SECONDS) * (self._gesture == "hurt"),
        )

        if not self._stage.quality:  # He has only a blot for a shadow.
            return self._stage.set_hero(self._animator.position[0], 0.0)
        # One shadow stands for all the fires. It is faint where they pull different ways.
        power = light.power[0, : len(lamps)]
        pull = power**2 @ unit(lamps[light.fire[0, : len(lamps)].astype(int), :3] - centre)
        agreement = float(np.linalg.norm(pull) / (power @ power + 1e-9))
        toward = unit(pull)
        toward[2] = max(toward[2], _LOWEST_FIRE)
        for shadow, source in zip(self._shadows, (MOON, unit(toward)), strict=True):
            shadow.aim(centre, source, _SHADOW_SIZE, _SHADOW_DEPTHS)
        self._stage.set_hero(self._animator.position[0], 0.85 * agreement)

    def joint(self, joint: str) -> Floats:
        """Where it is drawn."""
        index = self._skeleton.names.index(joint)
        matrix = self._matrices[0, index]
        return matrix[:, :3] @ self._skeleton.rest_positions[index] + matrix[:, 3]

    def _bend(self, joint: str, axis: Floats, angle: float) -> None:
        """Turn a joint, and all that hangs from it, about a unit axis in the world."""
        if abs(angle) > 1e-3:
            x, y, z = (axis * math.sin(angle / 2)).tolist()
            turn = x, y, z, math.cos(angle / 2)
            _turn_joints(self._matrices[0], self._branches[joint], self.joint(joint), turn)

    def _verb(self, speed: float, climb: float, grounded: bool, seconds: float) -> str:
        if self.is_dead:
            return "die"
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


@kernel
def _turn_joints(matrices: Floats, joints: Ints, pivot: Floats, turn: Quaternion) -> None:
    """Turn some of the (J, 3, 4) `matrices` about a point."""
    for joint in joints:
        columns = matrices[joint].T
        for column in range(4):
            about = scale((pivot[0], pivot[1], pivot[2]), 1.0 * (column == 3))
            way = subtract(vector_at(columns, column), about)
            put_vector(columns, column, add(rotate(turn, way), about))
