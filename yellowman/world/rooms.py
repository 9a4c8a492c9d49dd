"""The room graph as flat arrays, which every kernel walks.

A cell is a room or a prop: a convex solid bounded by planes. Convex faces tile each plane. A wall
and a portal are both faces, and differ only in whether an open room lies beyond.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from yellowman.algebra import dot
from yellowman.arrays import Bools, Floats, Ints
from yellowman.world.plan import Cell, Material, Prop, Room
from yellowman.world.polygons import (
    Plane,
    Polygon,
    box_of,
    cut_out,
    distance,
    flipped,
    near_pairs,
)

TOUCHING = 1e-3
"""Rooms this close are joined. Bodies must be wider, so as not to slip into the crack."""
NOWHERE = -1
TILE = 4.0
"""The side of a square in the grid that finds the room at a point."""


class Rooms(NamedTuple):
    """Cells are the R rooms, then the props. Owner i has x[first_x[i]:first_x[i + 1]]."""

    first_plane: Ints
    """(cells + 1,). A room's first plane is its floor."""
    cell_box: Floats
    """(cells, 6): the lowest corner, then the highest."""
    planes: Floats
    """(planes, 4), facing the air: into a room, and out of a prop."""
    first_face: Ints
    """(planes + 1,)"""
    beyond: Ints
    """(faces,): the room behind a portal, or NOWHERE."""
    material: Ints
    """(faces,). A portal's is seen while the room beyond is solid."""
    face_box: Floats
    """(faces, 6)"""
    first_corner: Ints
    """(faces + 1,)"""
    corners: Floats
    """(corners, 3), anticlockwise as seen from the air."""
    first_prop: Ints
    """(R + 1,)"""
    props: Ints
    """The cells of the props that reach into each room."""
    solid: Bools
    """(R,). Set one during play, and all portals into that room are walls."""
    tiling: Ints
    """(4,): the grid's lowest square in x and y, then its size in squares."""
    first_tenant: Ints
    """(squares + 1,), row by row."""
    tenants: Ints
    """The rooms that reach into each square."""

    def faces_of(self, cell: int) -> range:
        return range(*self.first_face[self.first_plane[cell : cell + 2]])

    def planes_of(self, cell: int) -> Floats:
        return self.planes[self.first_plane[cell] : self.first_plane[cell + 1]]

    def is_outdoors(self) -> Bools:
        """(R,): whether any of a room's faces is sky."""
        sky = np.cumsum(np.r_[False, (self.material == Material.SKY) & (self.beyond == NOWHERE)])
        return np.diff(sky[self.first_face[self.first_plane[: len(self.solid) + 1]]]) > 0

    def polygon(self, face: int) -> Floats:
        return self.corners[self.first_corner[face] : self.first_corner[face + 1]]

    def plane_of(self, face: int) -> Floats:
        return self.planes[np.searchsorted(self.first_face, face, side="right") - 1]


class _Face(NamedTuple):
    polygon: Polygon
    material: Material
    beyond: int = NOWHERE


def build_rooms(rooms: Sequence[Room], props: Sequence[Prop] = ()) -> Rooms:
    """Join rooms, which must not overlap, wherever they touch."""
    cells: list[Cell] = [*rooms, *props]
    boxes = np.array([box_of(chain(*cell.sides)) for cell in cells], float)
    neighbours: list[list[int]] = [[] for _ in rooms]
    held: list[list[int]] = [[] for _ in rooms]
    for first, second in near_pairs(boxes, TOUCHING):
        if second < len(rooms):
            neighbours[first].append(second)
            neighbours[second].append(first)
        elif first < len(rooms):
            held[first].append(second)

    planes = [room.bounds for room in rooms] + [list(map(flipped, prop.bounds)) for prop in props]
    tiled = [
        _tile(room, side, {other: rooms[other] for other in sorted(near)})
        for room, near in zip(rooms, neighbours, strict=True)
        for side in range(len(room.bounds))
    ]
    tiled += [[_Face(side[::-1], Material.DRESSED)] for prop in props for side in prop.sides]
    faces = list(chain(*tiled))
    tiling, tenants = _grid(boxes[: len(rooms)])
    return Rooms(
        first_plane=_starts(planes),
        cell_box=boxes,
        planes=np.array(list(chain(*planes)), float),
        first_face=_starts(tiled),
        beyond=np.array([face.beyond for face in faces], np.int64),
        material=np.array([face.material for face in faces], np.int64),
        face_box=np.array([box_of(face.polygon) for face in faces], float),
        first_corner=_starts([face.polygon for face in faces]),
        corners=np.array([corner for face in faces for corner in face.polygon], float),
        first_prop=_starts(held),
        props=np.array(list(chain(*held)), np.int64),
        solid=np.zeros(len(rooms), bool),
        tiling=tiling,
        first_tenant=_starts(tenants),
        tenants=np.array(list(chain(*tenants)), np.int64),
    )


def _tile(room: Room, side: int, neighbours: dict[int, Room]) -> list[_Face]:
    """Split one side of a room into portals, masonry and sky."""
    polygon, is_wall = room.sides[side], 0 < side <= len(room.outline)
    if not polygon:
        return []
    material = room.materials[0 if side == 0 else 1 if is_wall else 2]
    if room.roof == "sky" and side > len(room.outline):
        material = Material.SKY

    faces, rest = [], [polygon]
    for index, other in neighbours.items():
        if frame := _frame(room.bounds[side], polygon, other):
            cuts = [cut_out(piece, frame) for piece in rest]
            faces += [_Face(hole, material, index) for hole, _ in cuts if hole]
            rest = [piece for _, pieces in cuts for piece in pieces]
    if is_wall and (top := room.wall_top(side - 1)) is not None:
        cuts = [cut_out(piece, [room.level(top)]) for piece in rest]
        faces += [_Face(above, Material.SKY) for above, _ in cuts if above]
        rest = [piece for _, pieces in cuts for piece in pieces]
    return faces + [_Face(piece, material) for piece in rest]


def _frame(plane: Plane, polygon: Polygon, other: Room) -> list[Plane]:
    """If the other room lies against this polygon, the planes that frame its opening."""
    for side, facing in enumerate(other.bounds):
        if dot(plane[:3], facing[:3]) > -0.9999:
            continue
        # Walls first, so that the arch's many facets cut only the strip above it.
        frame = sorted(other.bounds[:side] + other.bounds[side + 1 :], key=lambda p: p[2] != 0)
        hole, _ = cut_out(polygon, frame)
        if hole and all(abs(distance(facing, corner)) <= TOUCHING for corner in hole):
            return frame
    return []


def _grid(boxes: Floats) -> tuple[Ints, list[list[int]]]:
    # With a border, so that a point just inside a wall still finds the room nearest to it.
    low = np.floor((boxes[:, :2] - 1) / TILE).astype(np.int64)
    high = np.floor((boxes[:, 3:5] + 1) / TILE).astype(np.int64) + 1
    origin = low.min(axis=0)
    columns, rows = high.max(axis=0) - origin
    tenants: list[list[int]] = [[] for _ in range(columns * rows)]
    for room, (left, bottom, right, top) in enumerate(np.c_[low - origin, high - origin].tolist()):
        for row in range(bottom, top):
            for column in range(left, right):
                tenants[row * columns + column].append(room)
    return np.array([*origin, columns, rows]), tenants


def _starts(groups: Sequence[Sequence[object]]) -> Ints:
    return np.cumsum([0, *map(len, groups)], dtype=np.int64)
