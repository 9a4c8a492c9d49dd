"""Joins a map's rooms. They may touch or have a wall between, but not overlap or just miss."""

import math
from itertools import chain

import numpy as np

from pipeline.levels.faults import Faults, RoomError, plan_point
from pipeline.levels.layout import WIDEST_GAP, show
from yellowman.arrays import Floats, Ints
from yellowman.errors import UserError
from yellowman.world.pairs import near_pairs, overlap, spread
from yellowman.world.plan import Material, Point, Room, cell_boxes
from yellowman.world.polygons import clip, distance, section
from yellowman.world.rooms import NOWHERE, TOUCHING, Rooms, build_rooms

MAX_AREA = 100_000
"""Square metres of floor and wall. The mesh, and so the time to light it, grows with them."""
_MAX_AREA_WITH_PORTALS = 10 * MAX_AREA
_OPPOSED = -0.995


def join(rooms: list[Room], faults: Faults) -> tuple[Rooms, set[int]]:
    """Also returns those that it left out: of two that overlap, the later."""
    boxes = cell_boxes(rooms)
    walls = sum(math.dist(*edge) * (r.height + r.rise) for r in rooms for edge in r.edges)
    floors = np.prod(boxes[:, 3:5] - boxes[:, :2], axis=1).sum()
    _check_area(walls + floors, _MAX_AREA_WITH_PORTALS, "floor, wall and portal")
    left_out = _check_spacing(rooms, boxes, faults)
    joined = build_rooms([room for index, room in enumerate(rooms) if index not in left_out])
    x, y, z = joined.areas()[(joined.beyond == NOWHERE) & (joined.material != Material.SKY)].T
    _check_area(
        np.where(abs(z) > 1e-6, z, np.hypot(x, y)).clip(0).sum(), MAX_AREA, "floor and wall"
    )
    return joined, left_out


def _check_area(area: float, limit: int, what: str) -> None:
    if area > limit:
        cause = f"has {area:,.0f} m² of {what}, over the limit of {limit:,}."
        raise UserError(f"{cause} Lengths are in metres; make it smaller, or split it.")


def _check_spacing(rooms: list[Room], boxes: Floats, faults: Faults) -> set[int]:
    is_out = np.zeros(len(rooms), bool)
    first_wall = np.cumsum([0, *(len(room.outline) for room in rooms)])
    walls = np.array([wall for room in rooms for wall in room.walls])
    edges = np.array([edge for room in rooms for edge in room.edges])
    for ours, theirs in near_pairs(boxes, boxes, WIDEST_GAP):
        wanted = (ours < theirs) & ~(faults.is_full & is_out[theirs])
        ours, theirs = ours[wanted], theirs[wanted]
        may_overlap = overlap(boxes[ours], boxes[theirs]).min(axis=1) > TOUCHING
        may_miss = np.zeros(len(ours), bool)
        may_miss[_close_walls(first_wall, walls, edges, ours, theirs)] = True
        for pair in np.flatnonzero(may_overlap | may_miss):
            if faults.is_full and is_out[theirs[pair]]:
                continue
            first, second = rooms[ours[pair]], rooms[theirs[pair]]
            if may_overlap[pair] and (shared := _shared_point(first, second)):
                area = clip([(x, y, 0.0) for x, y in first.outline], second.walls)
                cause = f"overlaps {second.name!r} near {show(shared)}."
                remedy = "Move a corner, or change a floor or a height."
                faults.add(RoomError(first.name, f"{cause} {remedy}", shared, area, "outline"))
                is_out[theirs[pair]] = True
            elif may_miss[pair] and (gap := _gap(first, second)):
                cause = f"just misses {second.name!r} near {show(gap[0])}."
                remedy = f"Make the edges meet, or leave a wall over {WIDEST_GAP} m thick."
                faults.add(RoomError(first.name, f"{cause} {remedy}", *gap, key="outline"))
                faults.lose_way(gap[1])
    return set(np.flatnonzero(is_out).tolist())


def _close_walls(first: Ints, walls: Floats, edges: Floats, ours: Ints, theirs: Ints) -> Ints:
    """The pairs of rooms in which a wall comes near to the plane of one that faces it."""
    pair, wall = spread(first, ours)
    place, other = spread(first, theirs[pair])
    pair, wall = pair[place], wall[place]
    opposed = walls[wall, 0] * walls[other, 0] + walls[wall, 1] * walls[other, 1] < _OPPOSED
    pair, wall, other = pair[opposed], wall[opposed], other[opposed]
    a, b = np.einsum("nej,nj->en", edges[wall], walls[other, :2]) + walls[other, 3]
    close = (np.minimum(a, b) < WIDEST_GAP) & (np.maximum(a, b) > -WIDEST_GAP)
    return pair[close & (np.maximum(abs(a), abs(b)) > TOUCHING)]


def _shared_point(first: Room, second: Room) -> Point | None:
    """A point well inside both rooms."""
    for room, other in ((first, second), (second, first)):
        corners = set(chain(*other.sides))
        if any(all(distance(bound, at) <= TOUCHING for at in corners) for bound in room.bounds):
            return None
    bounds = [(a, b, c, d - TOUCHING) for a, b, c, d in first.bounds + second.bounds]
    for index, plane in enumerate(bounds):
        if piece := section(plane, (other for other in bounds if other != bounds[index])):
            return tuple(np.mean(piece, axis=0)[:2])
    return None


def _gap(first: Room, second: Room) -> tuple[Point, list[Point]] | None:
    """Where two rooms' walls face each other, close but not touching: a point, and the ends."""
    frame = [(a, b, c, d - WIDEST_GAP) for a, b, c, d in second.bounds]
    for wall, polygon in zip(first.walls, first.sides[1:], strict=False):
        for side, other in enumerate(second.walls, 1):
            if wall[0] * other[0] + wall[1] * other[1] < _OPPOSED:
                facing = clip(polygon, frame[:side] + frame[side + 1 :])
                gaps = [abs(distance(other, corner)) for corner in facing]
                if gaps and TOUCHING < max(gaps) < WIDEST_GAP - TOUCHING:
                    along = np.array(facing)[:, :2] @ (-wall[1], wall[0])
                    ends = facing[along.argmin()], facing[along.argmax()]
                    return facing[int(np.argmax(gaps))][:2], list(map(plan_point, ends))
    return None
