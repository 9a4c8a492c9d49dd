"""A level's mesh as Panda3D nodes."""

from typing import Literal

import numpy as np
from panda3d.core import (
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
from yellowman.world.plan import Material


def triangles_node(columns: dict[str, Floats], triangles: Ints) -> NodePath:
    """A node that draws triangles (T, 3) over named vertex columns, each (V, width)."""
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
    geom, node = Geom(data), GeomNode("triangles")
    geom.add_primitive(primitive)
    node.add_geom(geom)
    return NodePath(node)


def level_nodes(level: Level) -> tuple[list[NodePath], list[NodePath], list[NodePath]]:
    """What is built in each room, the faces where each shows the sky, and each gate's leaves."""
    mesh, rooms = level.mesh, len(level.rooms.solid)
    columns = {
        "vertex": mesh.position,
        "normal": mesh.normal,
        "along": mesh.tangent,
        "texel": mesh.texel,
        "tint": mesh.tint,
        **level.light._asdict(),
    }
    owner = mesh.room + rooms * (mesh.texel[:, 2] == Material.SKY)
    for leaf, (first, end) in enumerate(level.leaves.vertices):
        owner[first:end] = 2 * rooms + leaf
    group = owner[mesh.triangles[:, 0]]
    ends = np.bincount(group, minlength=2 * rooms + len(level.leaves.gate)).cumsum()
    # What stands furthest into a room is drawn first, to save shading the wall behind it.
    order = np.lexsort((mesh.texel[mesh.triangles[:, 0], 2] != Material.DRESSED, group))
    nodes = [triangles_node(columns, part) for part in np.split(mesh.triangles[order], ends[:-1])]
    return nodes[:rooms], nodes[rooms : 2 * rooms], nodes[2 * rooms :]
