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


def room_nodes(level: Level) -> list[tuple[NodePath, NodePath]]:
    """For each room: everything built in it, and the faces where it shows the sky."""
    mesh = level.mesh
    columns = {
        "vertex": mesh.position,
        "normal": mesh.normal,
        "along": mesh.tangent,
        "texel": mesh.texel,
        "tint": mesh.tint,
        **level.light._asdict(),
    }
    first = mesh.triangles[:, 0]
    group = 2 * mesh.room[first] + (mesh.texel[first, 2] == Material.SKY)
    ends = np.bincount(group, minlength=2 * len(level.rooms.solid)).cumsum()
    # Trim is listed after the walls that it covers. Drawn first, it saves shading them.
    groups = np.split(mesh.triangles[np.argsort(group, kind="stable")], ends[:-1])
    return [
        (triangles_node(columns, built[::-1]), triangles_node({"vertex": mesh.position}, sky))
        for built, sky in zip(groups[::2], groups[1::2], strict=True)
    ]
