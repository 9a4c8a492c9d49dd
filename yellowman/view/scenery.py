"""A level's mesh as Panda3D nodes."""

from typing import Literal

import numpy as np
from panda3d.core import (
    BoundingVolume,
    Geom,
    GeomNode,
    GeomTriangles,
    GeomVertexArrayFormat,
    GeomVertexData,
    GeomVertexFormat,
    NodePath,
)

from yellowman.arrays import Floats, Ints
from yellowman.world.level import Level
from yellowman.world.mesh import Mesh
from yellowman.world.plan import Material

_PATCH = 6.0
"""A room is drawn in squares of this side, so that those out of sight cost nothing."""


def triangles_node(columns: dict[str, Floats], triangles: Ints) -> NodePath:
    """A node that draws triangles (T, 3) over named vertex columns, each (V, width)."""
    node = GeomNode("triangles")
    node.add_geom(_geom(columns, triangles))
    return NodePath(node)


def _geom(columns: dict[str, Floats], triangles: Ints) -> Geom:
    layout = GeomVertexArrayFormat()
    for name, column in columns.items():
        contents: Literal[0, 1] = Geom.C_point if name == "vertex" else Geom.C_other
        layout.add_column(name, column.shape[1], Geom.NT_float32, contents, column_alignment=4)
    used, corners = np.unique(triangles, return_inverse=True)
    rows = np.hstack([column[used] for column in columns.values()], dtype=np.float32)
    data = GeomVertexData("", GeomVertexFormat.register_format(layout), Geom.UH_static)
    data.modify_array_handle(0).set_data(rows.tobytes())
    primitive = GeomTriangles(Geom.UH_static)
    primitive.set_index_type(Geom.NT_uint32)
    primitive.modify_vertices().modify_handle().set_data(corners.astype(np.uint32).tobytes())
    geom = Geom(data)
    geom.add_primitive(primitive)
    geom.set_bounds_type(BoundingVolume.BT_box)
    return geom


def skyline_node(mesh: Mesh) -> NodePath:
    return triangles_node(_columns(mesh), mesh.triangles)


def _columns(mesh: Mesh) -> dict[str, Floats]:
    return dict(zip(("vertex", "normal", "along", "texel", "tint"), mesh, strict=False))


def level_nodes(level: Level) -> tuple[list[NodePath], list[NodePath], list[NodePath]]:
    """What is built in each room, the faces where each shows the sky, and each gate's leaves."""
    mesh, rooms = level.mesh, len(level.rooms.solid)
    columns = _columns(mesh) | level.light._asdict()
    owner = mesh.room + rooms * (mesh.texel[:, 2] == Material.SKY)
    for leaf, (first, end) in enumerate(level.leaves.vertices):
        owner[first:end] = 2 * rooms + leaf
    first = mesh.triangles[:, 0]
    keys = np.c_[owner[first], mesh.position[first, :2] // _PATCH].astype(np.int64)
    # Walls and floors are listed last, so that what stands before them saves shading them.
    order = np.lexsort((mesh.texel[first, 2] < Material.DRESSED, *keys.T[::-1]))
    nodes = [NodePath(GeomNode("scenery")) for _ in range(2 * rooms + len(level.leaves.gate))]
    for patch in np.split(order, np.flatnonzero(np.diff(keys[order], axis=0).any(axis=1)) + 1):
        nodes[keys[patch[0], 0]].node().add_geom(_geom(columns, mesh.triangles[patch]))
    return nodes[:rooms], nodes[rooms : 2 * rooms], nodes[2 * rooms :]
