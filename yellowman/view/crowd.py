"""The library's front door: characters from a .bam, animated and drawn in your own scene."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from panda3d.core import LensNode, Mat4, NodePath, Shader

from yellowman.animation.animator import Animator, Ground
from yellowman.animation.hits import HitShape, Strike
from yellowman.arrays import Ints
from yellowman.view.asset import load_asset
from yellowman.view.detail import choose_detail
from yellowman.view.figure import Figure


class Crowd(Animator):
    """One character or thousands. Parent `node` into your scene, and call `update` every frame."""

    def __init__(self, path: str | Path, count: int = 1) -> None:
        if count < 1:
            raise ValueError(f"a crowd needs one character at least, not {count}")
        asset = load_asset(Path(path))
        super().__init__(asset.repertoire(), count)
        self._figure = Figure(asset.model, len(asset.skeleton), count)
        self._asset = asset
        self.node: NodePath[Any] = self._figure.node
        """Positions and facings are in this node's space."""
        self._sockets: dict[tuple[str, int], NodePath[Any]] = {}
        self._camera: NodePath[Any] | None = None
        self.shown: Ints = np.arange(count)
        """Who was drawn at the last update, in the order of drawing."""

    def set_camera(self, camera: "NodePath[Any] | None") -> None:
        """Draw only those whom `camera` sees, and spend less on the far ones. None stops this."""
        if camera is None:
            self.shown, self.pose_interval = np.arange(len(self)), 0
        elif not isinstance(camera.node(), LensNode):
            raise ValueError(f"{camera} is not a camera. Pass `base.cam`, not `base.camera`.")
        else:
            self._figure.add_coarse_meshes()
        self._camera = camera

    def update(self, dt: float, ground: Ground | None = None) -> None:
        detail = None
        if self._camera is not None:
            detail = choose_detail(self.node, self._camera, self._figure.height, self.position)
            self.shown, self.pose_interval = detail.shown, detail.pose_interval
        super().update(dt, ground)
        self._figure.show(self.matrices, detail)
        for (joint, who), socket in self._sockets.items():
            self._place(socket, joint, who)

    def attach(self, thing: "NodePath[Any]", joint: str, who: int = 0) -> None:
        """Make `thing` follow a joint. Its own position and rotation become its offset from it."""
        if (joint, who) not in self._sockets:
            socket: NodePath[Any] = NodePath(joint)
            self._place(socket, joint, who)
            socket.reparent_to(self.node)
            self._sockets[joint, who] = socket
        thing.reparent_to(self._sockets[joint, who])

    def strike(self, start: ArrayLike, way: ArrayLike, limit: float = np.inf) -> Strike | None:
        """The nearest posed triangle on a ray in `node`'s space, within `limit` metres."""
        return self._shape.strike(self.matrices, start, way, limit)

    @cached_property
    def _shape(self) -> HitShape:
        return self._asset.hit_shape()

    def set_shader(self, shader: Shader) -> None:
        """Draw with a shader of your own, which includes `shaders/skinning.glsl`."""
        self._figure.set_shader(shader)

    def _place(self, socket: "NodePath[Any]", joint: str, who: int) -> None:
        columns = np.vstack([self.joint_transform(joint, who), (0, 0, 0, 1)])
        socket.set_mat(Mat4(*columns.T.ravel()))
