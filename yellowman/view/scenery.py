"""A level's mesh as Panda3D nodes."""

from typing import Literal, NamedTuple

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


class LevelNodes(NamedTuple):
    """A node for each room, or for each of the gates' leaves."""

    built: list[NodePath]
    skies: list[NodePath]
    pools: list[NodePath]
    """Level water."""
    leaves: list[NodePath]


def level_nodes(level: Level) -> LevelNodes:
    mesh, rooms = level.mesh, len(level.rooms.solid)
    columns = _columns(mesh) | level.light._asdict()
    floor = level.rooms.planes[level.rooms.first_plane[mesh.room], 2:]
    still = (floor[:, 0] == 1) & (np.abs(mesh.position[:, 2] + floor[:, 1]) < 1e-3)
    material = mesh.texel[:, 2]
    owner = mesh.room + rooms * (
        (material == Material.SKY) + 2 * (still & (material == Material.WATER))
    )
    for leaf, (first, end) in enumerate(level.leaves.vertices):
        owner[first:end] = 3 * rooms + leaf
    first = mesh.triangles[:, 0]
    keys = np.c_[owner[first], mesh.position[first, :2] // _PATCH].astype(np.int64)
    # Walls and floors are listed last, so that what stands before them saves shading them.
    order = np.lexsort((material[first] < Material.DRESSED, *keys.T[::-1]))
    nodes = [NodePath(GeomNode("scenery")) for _ in range(3 * rooms + len(level.leaves.gate))]
    for patch in np.split(order, np.flatnonzero(np.diff(keys[order], axis=0).any(axis=1)) + 1):
        nodes[keys[patch[0], 0]].node().add_geom(_geom(columns, mesh.triangles[patch]))
    return LevelNodes(*(nodes[i * rooms : (i + 1) * rooms] for i in range(3)), nodes[3 * rooms :])
