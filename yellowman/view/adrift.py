"""Figures and small models that lie at any angle and height, as things do in water."""

import numpy as np

from yellowman.animation.animator import Animator
from yellowman.animation.attitudes import placed
from yellowman.arrays import Bools, Floats, Ints
from yellowman.paths import assets_folder
from yellowman.view.asset import load_asset
from yellowman.view.stage import Stage
from yellowman.view.throng import Likenesses, Style

_FADING = 9.0
"""A shadow is gone once its owner is this far over it."""
_OVER_DUNES = 0.14
_NEVER = 1e6


class Adrift(Likenesses):
    """Write their `position` and `axes`, and call `draw` every frame."""

    def __init__(self, stage: Stage, name: str, count: int, style: Style) -> None:
        """`name` is that of a folder in characters/."""
        asset = load_asset(assets_folder() / f"{name}.bam")
        super().__init__(stage, asset, count, style)
        self.glow[:] = 1
        self.position, self.room = np.zeros((count, 3)), np.zeros(count, np.int64)
        self.axes = np.tile(np.eye(3), (count, 1, 1))
        """Their attitudes."""
        self.size, self.is_still = np.ones(count), np.zeros(count, bool)
        """One that is still keeps its pose."""
        self.counts: Ints = np.zeros(1, np.int64)
        """How many were last drawn with each mesh, from the finest."""
        self._asset, self._is_open = asset, stage.level.rooms.is_outdoors()
        self._rest = np.tile(np.eye(3, 4, dtype=np.float32), (count, len(asset.skeleton), 1, 1))
        self._figure.add_coarse_meshes()
        self._animator: Animator | None = None

    @property
    def animator(self) -> Animator:
        """It poses them at the origin. Those of a model that nobody asks for it stay at rest."""
        if self._animator is None:
            self._animator = Animator(self._asset.repertoire(), len(self.size))
            self._animator.root_motion = False
        return self._animator

    def joint(self, name: str, who: int = 0) -> tuple[Floats, Floats]:
        """Its position and its attitude in the world."""
        rows = self.animator.joint_transform(name, who).T @ self.axes[who]
        return self.position[who] + self.size[who] * rows[3], rows[:3]

    def draw(self, seconds: float, wanted: Bools) -> None:
        """Pose and show those `wanted` that are in the picture."""
        if not (len(self.shown) or wanted.any()):
            self._root.hide()
            return
        detail = self.choose(self.position, wanted, self.room)
        self.counts, shown, posed = detail.counts, detail.shown, self._rest
        if not len(shown):
            self._root.hide()
            return
        if (animator := self._animator) is not None:
            animator.pose_interval = np.where(self.is_still, _NEVER, detail.pose_interval)
            animator.update(seconds)
            posed = animator.matrices
        matrices, rooms = np.empty_like(posed), self._stage.level.rooms
        axes = self.axes[shown] * self.size[shown, None, None]
        matrices[shown] = placed(posed[shown], self.position[shown], axes)
        floor, feet = rooms.planes[rooms.first_plane[self.room]], self.position.copy()
        height = (np.einsum("ni,ni->n", floor[:, :3], feet) + floor[:, 3]) / floor[:, 2]
        feet[:, 2] -= height - _OVER_DUNES
        self.shadow[:, 0] = 0.6 * self._figure.height * self.size
        self.shadow[:, 1] = 0.55 * np.clip(1 - height / _FADING, 0, 1)
        self.show(seconds, detail, matrices, feet, self.room, floor[:, :3], self._stage.lamps)

    def _relight(self, feet: Floats, room: Ints, lamps: Floats, seconds: float) -> None:
        """The sky is their only light, and a roof dims it."""
        sky = self._light.sky
        sky += (0.3 + 0.7 * self._is_open[room] - sky) * np.where(sky > 0, min(1, 2 * seconds), 1)
