"""Every flame, spark and ball in one instanced draw."""

import numpy as np
from numpy.typing import ArrayLike
from panda3d.core import ColorBlendAttrib, GeomEnums, NodePath, OmniBoundingVolume, Texture

from yellowman.arrays import Floats
from yellowman.view.resources import load_picture, load_shader
from yellowman.view.scenery import triangles_node
from yellowman.world.particles import SPRITE_FIELDS

_MOST = 16384


def sprites(
    centre: Floats,
    half_width: ArrayLike,
    colour: ArrayLike,
    frame: ArrayLike,
    streak: ArrayLike = 0,
) -> Floats:
    """Rows for the centres (N, 3). The other arguments broadcast."""
    rows = np.empty((len(centre), SPRITE_FIELDS), np.float32)
    rows[:, :3], rows[:, 3], rows[:, 4:8] = centre, half_width, colour
    rows[:, 8:11], rows[:, 11] = streak, frame
    return rows


class SpriteBatch:
    def __init__(self, parent: NodePath, blend_sizes: bool = True) -> None:
        square = np.array([(-1.0, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)])
        self._node = node = triangles_node({"vertex": square}, np.array([(0, 1, 2), (0, 2, 3)]))
        self._buffer = Texture("sprites")
        self._buffer.setup_buffer_texture(
            _MOST * SPRITE_FIELDS // 4, Texture.T_float, Texture.F_rgba32, GeomEnums.UH_dynamic
        )
        node.reparent_to(parent)
        node.set_shader(load_shader("sprite.vert", "sprite.frag"))
        node.set_shader_inputs(
            sprites=self._buffer, sheet=load_picture("sprites.png", blend_sizes=blend_sizes)
        )
        # Colours are already multiplied by cover, so one blend both adds light and lays smoke over.
        blend = ColorBlendAttrib
        node.set_attrib(blend.make(blend.M_add, blend.O_one, blend.O_one_minus_incoming_alpha))
        node.set_depth_write(False)
        node.set_two_sided(True)
        node.set_bin("fixed", 0)
        node.node().set_bounds(OmniBoundingVolume())
        node.node().set_final(True)

    def show(self, rows: Floats, eye: Floats) -> None:
        """Draw these sprites, far to near."""
        order = np.argsort(-np.square(rows[:, :3] - eye).sum(axis=1), kind="stable")[-_MOST:]
        target = np.frombuffer(self._buffer.modify_ram_image(), np.float32)  # type: ignore[call-overload]
        target[: len(order) * SPRITE_FIELDS] = rows[order].ravel()
        self._node.set_instance_count(len(order))
        if len(order):
            self._node.show()
        else:
            self._node.hide()
