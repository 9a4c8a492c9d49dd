"""His gun arm, as he sees it in first person."""

import math

import numpy as np
from panda3d.core import NodePath

from yellowman.arrays import Floats
from yellowman.directions import UP, direction, rightward, unit
from yellowman.view.asset import Asset
from yellowman.view.camera import Shot
from yellowman.view.figure import Figure
from yellowman.view.resources import load_shader

_JOINTS = ("RightUpperArm", "RightLowerArm", "RightHand")
_LOWERED, _RAISED = np.array([(0.36, 0.78, -0.38), (0.3, 0.8, -0.3)])
"""His wrist from the camera: right, ahead and up."""
_RECOIL, _LIFT, _STOWED = np.array([(0, -0.06, 0.015), (0.08, 0, 0.2), (0, 0, -0.4)])
_POINTING = unit(np.array([-0.16, 1.0, 0.2]))
_MUZZLE = np.array([0.02, 0.04, 0.12])
"""From his wrist, as the camera sees it."""
_SHRINK = 0.28
"""It is drawn smaller and nearer, which looks the same and keeps it out of walls."""


def _frame(along: Floats) -> Floats:
    """Three axes as columns: the second is `along`, and the third is upwards."""
    side = unit(np.cross(along, UP))
    return np.column_stack([side, along, np.cross(side, along)])


class HeroArm:
    def __init__(self, asset: Asset, parent: NodePath) -> None:
        skeleton = asset.skeleton
        joints = [skeleton.names.index(name) for name in _JOINTS]
        elbow, self._rest_wrist = skeleton.rest_positions[joints[1:]]
        self._turn = _frame(_POINTING) @ _frame(unit(self._rest_wrist - elbow)).T
        self._matrices = np.zeros((1, len(skeleton), 3, 4))
        self._figure = Figure(asset.model, len(skeleton), 1)
        self._figure.set_shader(load_shader("hero.vert", "hero.frag"))
        self._figure.node.set_shader_inputs(only=tuple(joints), solid=1.0)
        self._figure.node.reparent_to(parent)
        self._figure.node.hide()
        self._place = _LOWERED + _STOWED
        self.muzzle: Floats | None = None
        """Where it seems to end, while it shows."""

    def hold(
        self, shot: Shot | None, is_raised: bool, kick: float, lift: float, seconds: float
    ) -> None:
        """Before the camera, if any. A shot's `kick` and a throw's `lift` are from 0 to 1."""
        if shot is None:
            self._place, self.muzzle = _LOWERED + _STOWED, None
            self._figure.node.hide()
            return
        wanted = (_RAISED if is_raised else _LOWERED) + lift * _LIFT
        self._place = wanted + (self._place - wanted) * math.exp(-14 * seconds)
        right, ahead = rightward(shot.yaw), direction(shot.yaw, shot.pitch)
        view = np.column_stack([right, ahead, np.cross(right, ahead)])
        wrist, turn = view @ (self._place + kick * _RECOIL), _SHRINK * view @ self._turn
        self._matrices[..., :3] = turn
        self._matrices[..., 3] = shot.eye + _SHRINK * wrist - turn @ self._rest_wrist
        self._figure.show(self._matrices)
        self._figure.node.show()
        self.muzzle = shot.eye + wrist + view @ _MUZZLE
