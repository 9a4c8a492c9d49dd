"""Copies of a small model that has no verbs, such as a pick-up, in one instanced draw."""

import numpy as np

from yellowman.arrays import Bools, Floats, Ints
from yellowman.directions import UP, direction, rightward
from yellowman.paths import assets_folder
from yellowman.view.asset import load_asset
from yellowman.view.stage import Stage
from yellowman.view.throng import Likenesses, Style

_STYLE = Style(fill=0.12)


class Models(Likenesses):
    """Set how they turn and hover, and call `draw` every frame. They are lit as figures are."""

    def __init__(self, stage: Stage, name: str, count: int, style: Style = _STYLE) -> None:
        """`name` is that of a folder in characters/."""
        asset = load_asset(assets_folder() / f"{name}.bam")
        super().__init__(stage, asset, count, style)
        self._names, self._pivots = asset.skeleton.names, asset.skeleton.rest_positions
        self.glow[:] = 1
        self.facing, self.lift = np.zeros((2, count))
        """Radians anticlockwise, and metres above the place where its shadow lies."""
        self.aside = np.zeros((count, 2))
        """How far it is moved from over that place."""
        self.joint_turn = np.zeros((count, len(self._names)))
        """How far each joint's parts are swung round the model's upright axis."""
        self.joint_size = np.ones((count, len(self._names)))
        """Each joint's parts are scaled about it. At 0 they are gone."""
        self._ground = np.tile(UP, (count, 1))

    def joints(self, *names: str) -> list[int]:
        return [self._names.index(name) for name in names]

    def hover(self, clock: float, height: float) -> None:
        """Spin and bob, each out of step with the others."""
        phase = 2.4 * np.arange(len(self.facing))
        self.facing[:], self.lift[:] = (
            1.7 * clock + phase,
            height + 0.07 * np.sin(2.2 * clock + phase),
        )

    def draw(
        self, feet: Floats, room: Ints, wanted: Bools, seconds: float, seen_in: Ints | None = None
    ) -> None:
        """Show those `wanted` that are in the picture, in rooms that are seen.

        One that is lifted far out of its own room is shown with its room in `seen_in`.
        """
        detail = self.choose(feet, wanted, room if seen_in is None else seen_in)
        matrices = np.zeros((*self.joint_turn.shape, 3, 4))
        if len(detail.shown):
            yaw, size = (self.facing[:, None] + self.joint_turn).ravel(), self.joint_size[..., None]
            axes = rightward(yaw), direction(yaw), np.broadcast_to(UP, (len(yaw), 3))
            turn = np.stack(axes, axis=-1).reshape(*matrices.shape[:3], 3)
            shift = np.einsum("njab,njb->nja", turn, self._pivots * (1 - size))
            matrices[..., :3] = turn * size[..., None]
            matrices[..., 3] = shift + (feet + np.c_[self.aside, self.lift])[:, None]
        self.show(seconds, detail, matrices, feet, room, self._ground, self._stage.lamps)
