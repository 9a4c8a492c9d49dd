"""Levels of detail for a crowd: who is drawn, with which mesh, and how often each is posed."""

import math
from typing import Any, NamedTuple

import numpy as np
from panda3d import core

from yellowman.algebra import Vector, add, dot, subtract, vector_at
from yellowman.arrays import Bools, Floats, Ints
from yellowman.jit import inline, kernel
from yellowman.view.asset import JOINTS_COLUMN, WEIGHTS_COLUMN, triangle_rows, vertex_rows

CELLS = (1 / 45, 1 / 20, 1 / 9)
"""For each coarser mesh, the grid that its vertices are merged on, for a character of height 1."""
_SMALLER_THAN = (0.12, 0.055, 0.025)
"""The share of the picture's height below which each is used: a cell is then 3 pixels at 1080p."""
_PIXELS = 1080
_POSE_INTERVALS = np.array([0, 1 / 30, 1 / 15, 1 / 10, 1 / 8])
"""Seconds, for the whole mesh, each coarser one, and those who are not seen."""
_UNSEEN = len(CELLS) + 1
_REACH = 1.5
"""How far from its root, in its own heights, a character may get: leaping, or lying stretched."""


class Detail(NamedTuple):
    shown: Ints
    """Who is seen, those with the finest mesh first."""
    counts: Ints
    """How many of them have each mesh."""
    pose_interval: Floats
    """(count,) seconds."""


def choose_detail(
    node: "core.NodePath[Any]",
    camera: "core.NodePath[Any]",
    height: float,
    position: Floats,
    wanted: Bools | bool = True,
    pixels: int = _PIXELS,
) -> Detail:
    """`height` and `position` (count, 3) are in `node`'s space. Only those `wanted` are shown.

    A picture that is fewer `pixels` high than usual turns to the coarser meshes sooner.
    """
    projection = camera.node().get_lens().get_projection_mat()
    to_screen = np.array(core.LMatrix4(node.get_mat(camera)) * projection, float)
    size = height * min(1.0, max(0.5, pixels / _PIXELS))
    places, asked = np.array(position, float, order="C"), np.full(len(position), wanted, bool)
    return Detail(*_sort_by_size(to_screen, places, asked, _REACH * height, size))


@kernel
def _sort_by_size(
    to_screen: Floats, position: Floats, wanted: Bools, reach: float, size: float
) -> tuple[Ints, Ints, Floats]:
    """`to_screen` (4, 4) takes row vectors to clip space. Returns the fields of `Detail`."""
    x, y, w = _column(to_screen, 0), _column(to_screen, 1), _column(to_screen, 3)
    sides = add(w, x), subtract(w, x), add(w, y), subtract(w, y)
    half_height = 0.5 * size * math.sqrt(dot(y, y))
    level, interval = np.empty(len(position), np.int64), np.empty(len(position))
    counts = np.zeros(_UNSEEN + 1, np.int64)
    for who in range(len(position)):
        place, seen = vector_at(position, who), wanted[who]
        for index in range(4):
            side = sides[index]
            offset = to_screen[3, 3] + (1 - 2 * (index % 2)) * to_screen[3, index // 2]
            seen &= dot(side, place) + offset > -reach * math.sqrt(dot(side, side))
        depth, own = dot(w, place) + to_screen[3, 3], 0
        for share in _SMALLER_THAN:
            own += half_height < share * depth
        own = own if seen else _UNSEEN
        level[who], interval[who] = own, _POSE_INTERVALS[own]
        counts[own] += 1
    shown, filled = np.empty(len(position) - counts[_UNSEEN], np.int64), 0
    for own in range(_UNSEEN):
        for who in range(len(position)):
            if level[who] == own:
                shown[filled] = who
                filled += 1
    return shown, counts[:_UNSEEN], interval


@inline
def _column(matrix: Floats, column: int) -> Vector:
    return matrix[0, column], matrix[1, column], matrix[2, column]


def coarsened(geom: core.Geom, cell: float) -> core.Geom:
    """A skinned mesh with its vertices merged on a grid of `cell` metres, in the rest pose.

    Vertices that mainly follow different joints never merge, so no web grows between the legs.
    Merged ones share a place and a skin, and keep their own normals, colours and UVs.
    """
    rows, columns = vertex_rows(geom)
    places, joints, weights = (
        rows[:, columns[name]] for name in ("vertex", JOINTS_COLUMN, WEIGHTS_COLUMN)
    )
    leader = np.take_along_axis(joints, weights.argmax(axis=1)[:, None], axis=1)
    keys = np.hstack([np.floor(places / cell), leader])
    _, cluster = np.unique(keys, axis=0, return_inverse=True)
    cluster = cluster.ravel()
    sums = [np.bincount(cluster, axis) for axis in places.T]
    middles = np.transpose(sums / np.bincount(cluster))
    # A vertex of the surface stands for each cluster. Their middle is inside, and would thin limbs.
    by_nearness = np.lexsort((np.linalg.norm(places - middles[cluster], axis=1), cluster))
    chosen = by_nearness[np.searchsorted(cluster[by_nearness], cluster)]
    merged = rows.copy()
    for name in ("vertex", JOINTS_COLUMN, WEIGHTS_COLUMN):
        merged[:, columns[name]] = rows[chosen, columns[name]]

    triangles = triangle_rows(geom)
    corners = cluster[triangles]
    triangles = triangles[(corners != np.roll(corners, 1, axis=1)).all(axis=1)]
    coarse = geom.make_copy()
    coarse.modify_vertex_data().modify_array_handle(0).copy_data_from(merged.ravel())
    coarse.modify_primitive(0).modify_vertices().modify_handle().copy_data_from(triangles.ravel())
    return coarse
