"""The portal graph as a walker sees it: points at portals and round props, and links between."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from yellowman.arrays import Bools, Floats, Ints
from yellowman.world.navigation import WAIST, Ways, can_walk
from yellowman.world.queries import cast
from yellowman.world.rooms import NOWHERE, Rooms
from yellowman.world.walkers import HEIGHT, RADIUS, STEEPEST

_KERB, _HIGHEST_JUMP = RADIUS * (1 - STEEPEST), 0.72
"""The highest sill that a capsule rolls over, and the highest that it jumps."""
_BERTH = 0.45
"""How far a waypoint stands from its portal or prop."""
_SPACING = 2.0
_JUMP_COST = 3.0
"""In metres of walking."""
_PILLAR = 2.0
"""A prop narrower than this is walked round as if it were square."""


class _Crossing(NamedTuple):
    start: Floats
    end: Floats
    room: int
    beyond: int
    jump: bool


def find_ways(rooms: Rooms) -> Ways:
    """Once for a map. Rooms that are solid just now are included, for when they open."""
    rooms = rooms._replace(solid=np.zeros_like(rooms.solid))
    walkable = np.flatnonzero(rooms.planes[rooms.first_plane[: len(rooms.solid)], 2] >= STEEPEST)
    crossings = [
        crossing
        for room in walkable.tolist()
        for crossing in _crossings(rooms, room)
        if rooms.planes_of(crossing.beyond)[0, 2] >= STEEPEST
    ]
    found = [(each.room, each.start) for each in crossings]
    found += [(each.beyond, each.end) for each in crossings]
    found += [(room, point) for room in walkable.tolist() for point in _corners(rooms, room)]
    # A portal is crossed both ways between the same two points. Sorting also groups them by room.
    rows = np.reshape([(room, *point) for room, point in found], (-1, 4)).round(3)
    rows, index = np.unique(rows, axis=0, return_inverse=True)
    room, point = rows[:, 0].astype(np.int64), rows[:, 1:].copy()
    first_point = np.searchsorted(room, np.arange(len(rooms.solid) + 1))

    start, end = np.concatenate(
        [np.mgrid[low:high, low:high].reshape(2, -1) for low, high in pairwise(first_point)], axis=1
    )
    linked = (start != end) & can_walk(rooms, room[start], point[start], point[end], RADIUS)
    through = np.ravel(index)[: 2 * len(crossings)].reshape(2, -1)
    start, end = np.r_[start[linked], through[0]], np.r_[end[linked], through[1]]
    jump = np.r_[np.zeros(linked.sum(), bool), np.array([each.jump for each in crossings], bool)]
    length = np.linalg.norm(point[start] - point[end], axis=1) + _JUMP_COST * jump
    order = np.argsort(end, kind="stable")
    first_link = np.searchsorted(end[order], np.arange(len(point) + 1))
    return Ways(point, room, first_point, first_link, start[order], length[order], jump[order])


def standing_places(rooms: Rooms, room: int, plan: Floats) -> Floats:
    """Of the points (N, 2), those (M, 3) on a room's floor where a walker has space."""
    feet = _on_floor(rooms, room, plan)
    waists = np.c_[feet + WAIST, np.ones(len(feet))]
    free = (waists @ rooms.planes_of(room).T).min(axis=1) > 0
    for prop in _obstacles(rooms, room):
        free &= (waists @ rooms.planes_of(prop)[1:-1].T).max(axis=1) > 0
    feet = feet[free]
    return feet[_has_space(rooms, np.full(len(feet), room), feet)]


def _has_space(rooms: Rooms, room: Ints, feet: Floats) -> Bools:
    nudges = 0.01 * np.array([(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)])
    return np.all([can_walk(rooms, room, feet, feet + way, RADIUS) for way in nudges], axis=0)


def _on_floor(rooms: Rooms, room: int, plan: Floats) -> Floats:
    floor = rooms.planes_of(room)[0]
    return np.c_[plan, -(plan @ floor[:2] + floor[3]) / floor[2]]


def _crossings(rooms: Rooms, room: int) -> Iterator[_Crossing]:
    for face in rooms.faces_of(room):
        beyond = int(rooms.beyond[face])
        if beyond == NOWHERE:
            continue
        normal, outline = rooms.plane_of(face)[:3], rooms.polygon(face)[:, :2]
        if normal[2] == 0:
            yield from _through_wall(rooms, room, beyond, outline, -normal[:2])
        elif normal[2] > 0 and np.ptp(outline, axis=0).min() > 3 * RADIUS:
            middle = outline.mean(axis=0, keepdims=True)
            (above,), (below,) = (_on_floor(rooms, each, middle) for each in (room, beyond))
            yield _Crossing(above, below, room, beyond, False)


def _through_wall(
    rooms: Rooms, room: int, beyond: int, outline: Floats, onward: Floats
) -> Iterator[_Crossing]:
    along = outline @ (onward[1], -onward[0])
    left, right = outline[along.argmin()], outline[along.argmax()]
    count = 2 * int(np.ptp(along) / (2 * _SPACING) + 0.3) + 1  # Odd, so that one is in the middle.
    sills = left + np.outer((np.arange(count) + 0.5) / count, right - left)
    rise = _on_floor(rooms, beyond, sills)[:, 2] - _on_floor(rooms, room, sills)[:, 2]
    starts, ends = _inside(rooms, room, sills, -onward), _inside(rooms, beyond, sills, onward)
    # The way is tried at the height of the higher side, where a jump or a drop takes place.
    high = np.maximum(starts[:, 2], ends[:, 2])
    level = np.c_[starts[:, :2], high], np.c_[ends[:, :2], high]
    fits = cast(rooms, room, starts + WAIST, level[0] - starts).share == 1
    fits &= can_walk(rooms, np.full(count, room), *level, RADIUS)
    fits &= can_walk(rooms, np.full(count, beyond), *level[::-1], RADIUS)
    for i in np.flatnonzero(fits & (rise <= _HIGHEST_JUMP)):
        yield _Crossing(starts[i], ends[i], room, beyond, bool(rise[i] > _KERB))


def _inside(rooms: Rooms, room: int, sills: Floats, inward: Floats) -> Floats:
    """Points on the floor a berth in from a portal, or half way across a thinner room."""
    walls = rooms.planes_of(room)
    walls = walls[(walls[:, 2] == 0) & (walls[:, :2] @ inward < -1e-6)]
    depth = ((sills @ walls[:, :2].T + walls[:, 3]) / -(walls[:, :2] @ inward)).min(axis=1)
    return _on_floor(rooms, room, sills + np.outer(np.minimum(_BERTH, depth / 2), inward))


def _obstacles(rooms: Rooms, room: int) -> list[int]:
    """The props that reach down into a walker's way."""
    props = rooms.props[slice(*rooms.first_prop[room : room + 2])]
    boxes = rooms.cell_box[props]
    floor = _on_floor(rooms, room, (boxes[:, :2] + boxes[:, 3:5]) / 2)[:, 2]
    return props[(boxes[:, 2] < floor + HEIGHT) & (boxes[:, 5] > floor + _KERB)].tolist()


def _corners(rooms: Rooms, room: int) -> Floats:
    """Where a walker turns to get round props and holes."""
    floor = rooms.first_plane[room]
    faces = range(*rooms.first_face[floor : floor + 2])
    plan = [_round_box(rooms.face_box[face]) for face in faces if rooms.beyond[face] != NOWHERE]
    for prop in _obstacles(rooms, room):
        box, walls = rooms.cell_box[prop], rooms.planes_of(prop)[1:-1]
        if len(walls) > 4 and (box[3:5] - box[:2]).max() < _PILLAR:
            plan.append(_round_box(box))
        else:
            pairs = np.stack([walls, np.roll(walls, 1, axis=0)], axis=1)
            plan.append(np.linalg.solve(pairs[..., :2], _BERTH - pairs[..., 3:])[..., 0])
    return standing_places(rooms, room, np.concatenate(plan)) if plan else np.zeros((0, 3))


def _round_box(box: Floats) -> Floats:
    low, high = box[:2] - _BERTH, box[3:5] + _BERTH
    return np.array([low, (high[0], low[1]), high, (low[0], high[1])])
