"""Splits the sides of rooms into faces: portals where rooms touch, then sky and masonry."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from yellowman.arrays import Bools, Floats, Ints
from yellowman.world.pairs import near_pairs, overlap, spread
from yellowman.world.plan import Material, Room
from yellowman.world.polygons import Plane, Polygon, boxes_of, clip, cut_out, distance

TOUCHING = 1e-3
"""Rooms this close are joined. Bodies must be wider, so as not to slip into the crack."""
NOWHERE = -1


class Face(NamedTuple):
    polygon: Polygon
    material: Material
    beyond: int = NOWHERE


class _Neighbour(NamedTuple):
    """A side of another room that may lie against a side of this one."""

    start: float
    """Where that room begins along `axis`, the longest of this side."""
    room: int
    side: int
    axis: int


def tile_sides(
    rooms: Sequence[Room], boxes: Floats, first_plane: Ints, planes: Floats
) -> list[list[Face]]:
    """The faces on each of the rooms' planes. The arrays are as in `Rooms`."""
    neighbours = iter(_neighbours(rooms, boxes, first_plane, planes))
    return [
        _tile(room, side, sorted(next(neighbours)), rooms)
        for room in rooms
        for side in range(len(room.bounds))
    ]


def _neighbours(
    rooms: Sequence[Room], boxes: Floats, first_plane: Ints, planes: Floats
) -> list[list[_Neighbour]]:
    side_boxes = boxes_of(list(chain.from_iterable(room.sides for room in rooms)))
    longest = np.argmax(side_boxes[:, 3:] - side_boxes[:, :3], axis=1)
    found: list[list[_Neighbour]] = [[] for _ in planes]
    for room, other in near_pairs(boxes, boxes, TOUCHING):
        near = (room != other) & _share_an_area(boxes[room], boxes[other])
        place, ours = spread(first_plane, room[near])
        other = other[near][place]
        near = _share_an_area(side_boxes[ours], boxes[other])
        place, theirs = spread(first_plane, other[near])
        ours, other = ours[near][place], other[near][place]
        opposed = np.einsum("ij,ij->i", planes[ours, :3], planes[theirs, :3]) <= -0.9999
        ours, theirs, other = ours[opposed], theirs[opposed], other[opposed]
        columns = ours, boxes[other, longest[ours]], other, theirs - first_plane[other]
        for plane, *fields in zip(*(c.tolist() for c in (*columns, longest[ours])), strict=True):
            found[plane].append(_Neighbour(*fields))
    return found


def _share_an_area(boxes: Floats, others: Floats) -> Bools:
    shared = overlap(boxes, others)
    return (shared.min(axis=1) >= -TOUCHING) & ((shared > 1e-7).sum(axis=1) >= 2)


def _tile(room: Room, side: int, neighbours: list[_Neighbour], rooms: Sequence[Room]) -> list[Face]:
    polygon, is_wall = room.sides[side], 0 < side <= len(room.outline)
    if not polygon:
        return []
    material = room.materials[0 if side == 0 else 1 if is_wall else 2]
    if room.roof == "sky" and side > len(room.outline):
        material = Material.SKY

    faces, rest, passed = [], [polygon], []
    for start, other, facing, axis in neighbours:
        if frame := _frame(polygon, rooms[other], facing):
            pieces, rest = rest, []
            for piece in pieces:
                # Neighbours come in order along the side, so none to come will cut such a piece.
                if max([corner[axis] for corner in piece]) < start - TOUCHING:
                    passed.append(piece)
                    continue
                hole, around = cut_out(piece, frame)
                faces += [Face(hole, material, other)] if hole else []
                rest += around
    rest += passed
    if is_wall and rest and (top := room.wall_top(side - 1)) is not None:
        cuts = [cut_out(piece, [room.level(top)]) for piece in rest]
        faces += [Face(above, Material.SKY) for above, _ in cuts if above]
        rest = [piece for _, pieces in cuts for piece in pieces]
    return faces + [Face(piece, material) for piece in rest]


def _frame(polygon: Polygon, other: Room, side: int) -> list[Plane]:
    """If that side of the other room lies against this polygon, the planes that frame it."""
    bounds, walls = other.bounds, len(other.outline)
    # Walls first, so that the arch's many facets cut only the strip above it.
    order = (*range(1, walls + 1), 0, *range(walls + 1, len(bounds)))
    frame = [bounds[index] for index in order if index != side]
    hole = clip(polygon, frame)
    touches = hole and all(abs(distance(bounds[side], corner)) <= TOUCHING for corner in hole)
    return frame if touches else []
