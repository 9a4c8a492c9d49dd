"""Poses one bomb from the rules' state: its gait, its waddle, its face and its fuse."""

import math

import numpy as np

from yellowman.animation.animator import Animator
from yellowman.arrays import Floats
from yellowman.directions import UP, direction
from yellowman.games.fuse.bomb import FUSE_SECONDS, PLUNGE_SECONDS, Bomb
from yellowman.view.asset import Asset

_OWN_PACE = 1.75
"""The speed of a run on such short legs. Above it the clip is hastened, so no foot slides."""
_STANDING_SPEED = 0.25
_WADDLE, _MOST_WADDLE = 1.5, 0.2
"""Radians of roll for each metre that one foot is above the other, and at most."""
_FUSE = ("Fuse1", "Fuse2", "Fuse3", "Fuse4", "FuseEnd")
_GRIP = np.array([(1, 0, 0, 0.08), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1.0)])
"""From a match's space to the right hand's."""
_CARRIED = np.array([(0.6, 0, 0, -0.08), (0, 0, 0.6, 0.2), (0, -0.6, 0, 0), (0, 0, 0, 1.0)])
"""From the scissors' space to the left hand's."""


class Pose:
    def __init__(self, asset: Asset, offset: float) -> None:
        """`offset` is in seconds, so that two do not blink together."""
        self._animator = Animator(asset.repertoire())
        self._animator.root_motion, self._animator.response = False, 0.12
        self.joints = {name: index for index, name in enumerate(asset.skeleton.names)}
        self._pivots = asset.skeleton.rest_positions
        self._upper = [not any(part in name for part in ("Leg", "Foot")) for name in self.joints]
        self._clock, self._roll = offset, 0.0
        self._layer: str | None = None
        self.matrices = np.zeros((len(self._pivots), 3, 4))
        self.spark: Floats = np.zeros(3)
        """The end of what is left of the fuse."""
        self.stepped = False

    def update(self, bomb: Bomb, feet: Floats, facing: float, cheers: bool, seconds: float) -> None:
        animator, speed = self._animator, abs(bomb.speed)
        self._clock += seconds
        animator.position, animator.facing = feet, facing
        verb = "move" if speed > _STANDING_SPEED else "idle"
        animator.play("cheer" if cheers else "reel" if bomb.dizzy else verb)
        carries = bomb.has_match and not (cheers or bomb.dizzy)
        layer = "swing" if bomb.swing is not None else "carry" if carries else None
        if layer != self._layer:
            self._layer = layer
            animator.layer(layer)
        pace = _OWN_PACE if bomb.speed > 0 else 0.6 * _OWN_PACE
        haste = 1.0 if layer == "swing" else max(1.0, speed / pace)
        animator.set(speed=speed / haste, heading=0 if bomb.speed > 0 else 180)
        animator.update(seconds * haste)
        self.stepped = bool(animator.stepped()[0])

        self.matrices = animator.matrices[0].astype(float)
        is_doomed = bomb.doom is not None
        self._waddle(feet, facing, 1 - bomb.doom / PLUNGE_SECONDS if bomb.doom else 0.0, seconds)
        is_scared = bomb.fuse is not None or is_doomed
        self._resize("Smile" if is_scared else "Gasp", 0.0)
        blink = 0.12 if self._clock % 3.1 < 0.12 or bomb.dizzy else 1.0
        self._resize("Eyes", (1.0, 1.0, 1.2 if is_scared and not bomb.dizzy else blink))
        self._burn(1.0 if bomb.fuse is None else bomb.fuse / FUSE_SECONDS)
        if not bomb.is_alive:  # Only its boots are left.
            self.matrices[self._upper, :, :3] = 1e-3 * np.eye(3)
            self.matrices[self._upper, :, 3] = feet - UP

    def held(self) -> tuple[Floats, Floats]:
        """The matrices (3, 4) of a match in the right hand, and of scissors in the left."""
        return self._joint("RightHand") @ _GRIP, self._joint("LeftHand") @ _CARRIED

    def _joint(self, name: str) -> Floats:
        matrix = self.matrices[self.joints[name]].copy()
        matrix[:, 3] += matrix[:, :3] @ self._pivots[self.joints[name]]
        return matrix

    def _waddle(self, feet: Floats, facing: float, swelling: float, seconds: float) -> None:
        """The shell rocks over the foot that bears it, and swells before it bursts."""
        lift = self._joint("LeftFoot")[2, 3] - self._joint("RightFoot")[2, 3]
        wanted = min(_MOST_WADDLE, max(-_MOST_WADDLE, _WADDLE * lift))
        self._roll += (wanted - self._roll) * min(1.0, 30 * seconds)
        x, y, _ = direction(facing).tolist()
        roll = self._roll + 0.15 * swelling * math.sin(45 * self._clock)
        cross = np.array([(0, 0, y), (0, 0, -x), (-y, x, 0)])
        turn = np.eye(3) + math.sin(roll) * cross + (1 - math.cos(roll)) * cross @ cross
        turn *= 1 + 0.45 * swelling**2
        hips = feet + 0.4 * UP
        upper = turn @ self.matrices[self._upper]
        upper[..., 3] += hips - turn @ hips
        self.matrices[self._upper] = upper

    def _resize(self, joint: str, size: float | tuple[float, float, float]) -> None:
        matrix, pivot = self.matrices[self.joints[joint]], self._pivots[self.joints[joint]]
        # Never quite to nothing, which would leave its normals with no direction.
        sizes = np.maximum(size, 1e-3)
        matrix[:, 3] += matrix[:, :3] @ (pivot * (1 - sizes))
        matrix[:, :3] *= sizes

    def _burn(self, left: float) -> None:
        lengths = (len(_FUSE) - 1) * left
        last = min(int(lengths), len(_FUSE) - 2)
        start, end = (self._joint(name)[:, 3] for name in _FUSE[last : last + 2])
        self.spark = start + (end - start) * (lengths - last)
        for index in range(last, len(_FUSE) - 1):
            self._resize(_FUSE[index], min(1.0, lengths - index))
