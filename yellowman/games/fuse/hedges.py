"""The maze's mesh. Every hedge that could stand is built once, and a round picks its triangles."""

import math
from typing import Any

import numpy as np
from panda3d.core import NodePath

from yellowman.arrays import Floats
from yellowman.directions import turned
from yellowman.games.fuse.garden import CELL, Garden
from yellowman.view.scenery import light_columns, look_columns, triangles_node
from yellowman.world.lighting import Light
from yellowman.world.look import Look
from yellowman.world.mesh import Mesh, MeshBuilder
from yellowman.world.plan import Material

HEIGHT = 1.2
_SECTION = np.array(
    [(-0.3, 0), (-0.34, 0.5), (-0.31, 1.04), (-0.16, HEIGHT)],
)
"""Across and up, for the half that faces -Y."""
_LEAVES = np.array([(0.16, 0.72, 0.06), (1.75, 0.36, 0.62), (1.6, 0.5, 0.03), (0.26, 0.85, 0.95)])
"""Summer in the south-west, spring in the south-east, then autumn and winter to the north."""
_POST = ((0.43, 0), (0.38, 0.2), (0.38, 1.2), (0.46, 1.3), (0.0, 1.4))
_KNOB = ((0.08, 1.35), (0.22, 1.5), (0.19, 1.68), (0.0, 1.78))
_PATCH = 4.4 * CELL
"""It is drawn in squares of this side, so that those behind the camera cost nothing."""


def _models() -> tuple[Mesh, Mesh, Mesh]:
    """A hedge along X, a post, and the knob on a post."""
    hedge, post, knob = (MeshBuilder(spacing=10) for _ in range(3))
    section = np.r_[_SECTION, _SECTION[::-1] * (-1, 1)]
    ends = -CELL / 2, CELL / 2
    # Its rails run over the top, so that it is shaded as round.
    rails = np.array([[(x, y, z) for y, z in section] for x in ends[::-1]])
    hedge.loft(rails, Material.HEDGE)
    post.lathe((0, 0, 0), _POST, Material.PLAIN, 8)
    knob.lathe((0, 0, 0), _KNOB, Material.PLAIN, 6)
    return hedge.finish(), post.finish(), knob.finish()


class HedgeMesh:
    def __init__(self, garden: Garden, look: Look) -> None:
        self._garden, (hedge, post, knob) = garden, _models()
        builder, centres, always = MeshBuilder(), garden.centres, len(garden.gaps)
        east, north = turned(math.pi / 2), np.eye(3)

        def plant(model: Mesh, turn: Floats, at: Floats) -> None:
            x, y, _ = at - garden.middle
            builder.stamp(model, turn, at, _LEAVES[int(x > 0) + 2 * int(y > 0)])

        # A vertex's `room` here is the gap that its hedge fills.
        for builder.room, (a, b) in enumerate(garden.gaps):
            plant(hedge, east if b == a + 1 else north, (centres[a] + centres[b]) / 2)
        builder.room, half = always, garden.side * CELL / 2
        for along in centres[: garden.side, 0] - garden.middle[0]:
            for edge in (-half, half):
                plant(hedge, north, garden.middle + np.array((along, edge, 0)))
                plant(hedge, east, garden.middle + np.array((edge, along, 0)))
        lines = np.linspace(-half, half, garden.side + 1)
        for at in garden.middle + np.array([(x, y, 0) for x in lines for y in lines]):
            builder.stamp(post, north, at, np.array((1.45, 1.25, 0.95)))
            plant(knob, north, at)

        mesh = builder.finish()
        openness = np.interp(mesh.position[:, 2] - garden.middle[2], (0, HEIGHT), (0.45, 1))
        unlit = np.zeros((3, len(openness), 4))
        light = Light._make([*unlit, np.c_[openness, openness, np.ones_like(openness)]])
        columns = look_columns(mesh, look) | light_columns(light)
        first = mesh.triangles[:, 0]
        squares = ((mesh.position[first, :2] - garden.middle[:2]) / _PATCH).round() @ (1, 100)
        self._patches = []
        """Each is a node with all its hedges, its triangles, and the gap of each triangle."""
        for square in np.unique(squares):
            chosen = mesh.triangles[squares == square]
            node: NodePath[Any] = triangles_node(columns, chosen)
            indices = node.node().get_geom(0).get_primitive(0).get_vertices().get_handle()
            corners = np.frombuffer(indices.get_data(), np.uint16).reshape(-1, 3)
            self._patches.append((node, corners, mesh.room[chosen[:, 0]]))

    def node(self) -> NodePath:
        """Of the maze that is planted now. Only its indices are new."""
        root, standing = NodePath("hedges"), np.r_[self._garden.hedged, True]
        for whole, corners, gap in self._patches:
            patch: Any = whole.copy_to(root).node()
            primitive = patch.modify_geom(0).modify_primitive(0)
            primitive.modify_vertices().modify_handle().set_data(corners[standing[gap]].tobytes())
        # Before the floor, to save shading what they hide.
        root.set_bin("opaque", 0)
        return root
