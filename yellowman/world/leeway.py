"""The box in which a body's centre can go anywhere and meet nothing but its room's floor.

A body keeps its box from step to step, and so is tested against the room only now and then.
"""

import numpy as np

from yellowman.algebra import Vector, add, scale, subtract, vector_at
from yellowman.arrays import Floats
from yellowman.jit import inline
from yellowman.world.indices import owned, unsigned
from yellowman.world.rooms import NOWHERE, Rooms
from yellowman.world.sweep import grown, height_over, overlaps, swept_box

_WIDEST = 4.0
_ROUNDING = 7e-5
"""Boxes are stored in single precision. This covers that within 2 km of the origin."""


@inline
def find_leeway(
    rooms: Rooms,
    room: int,
    start: Vector,
    end: Vector,
    radius: float,
    stretch: float,
    boxes: Floats,
    row: int,
) -> bool:
    """Put a large box round a move in `boxes[row]`, or zeros if anything is too close for one."""
    for side in range(6):
        boxes[row, side] = 0.0
    floor = rooms.first_plane[room]
    if rooms.beyond[rooms.first_face[floor]] != NOWHERE:
        return False  # Portals come first among a plane's faces, so this floor has a hole.
    low, high = swept_box(start, end, stretch)
    reach = radius + _ROUNDING
    # How far the box of the move may grow towards lower and higher coordinates.
    down = up = (_WIDEST, _WIDEST, _WIDEST)
    for plane in range(unsigned(floor + 1), unsigned(rooms.first_plane[room + 1])):
        gap = _box_height(rooms, plane, low, high) - reach
        if not gap > 0.0:
            return False
        down, up = _hold_back(vector_at(rooms.planes, plane), gap, down, up)

    lowest, highest = grown(subtract(low, down), add(high, up), reach)
    for index in owned(rooms.first_prop, room):
        prop = unsigned(rooms.props[index])
        if overlaps(rooms.cell_box, prop, lowest, highest):
            gap, normal = _parting(rooms, prop, low, high, reach)
            if not gap > reach:
                return False
            down, up = _hold_back(normal, gap - reach, down, up)
            lowest, highest = grown(subtract(low, down), add(high, up), reach)

    boxes[row, 0], boxes[row, 1], boxes[row, 2] = add(subtract(low, down), (0.0, 0.0, stretch))
    boxes[row, 3], boxes[row, 4], boxes[row, 5] = subtract(add(high, up), (0.0, 0.0, stretch))
    return True


@inline
def _parting(
    rooms: Rooms, prop: int, low: Vector, high: Vector, enough: float
) -> tuple[float, Vector]:
    """A gap between a prop and a box, and its direction away from the prop."""
    boxes = rooms.cell_box
    gap, normal = -np.inf, (0.0, 0.0, 0.0)
    for axis, way in enumerate(((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))):
        after, before = low[axis] - boxes[prop, axis + 3], boxes[prop, axis] - high[axis]
        if max(after, before) > gap:
            gap, normal = max(after, before), scale(way, np.copysign(1.0, after - before))
    if gap <= enough:
        for plane in owned(rooms.first_plane, prop):
            height = _box_height(rooms, plane, low, high)
            if height > gap:
                gap, normal = height, vector_at(rooms.planes, plane)
    return gap, normal


@inline
def _box_height(rooms: Rooms, plane: int, low: Vector, high: Vector) -> float:
    """How far the whole of a box is in front of a plane."""
    x, y, z = vector_at(rooms.planes, plane)
    return height_over(rooms, plane, _choose((x > 0, y > 0, z > 0), low, high), 0.0)


@inline
def _hold_back(normal: Vector, gap: float, down: Vector, up: Vector) -> tuple[Vector, Vector]:
    """Limit a box's growth, so that it closes no more than `gap` against a normal."""
    x, y, z = normal
    most = gap / (abs(x) + abs(y) + abs(z))
    down = _limit((x > 1e-9, y > 1e-9, z > 1e-9), down, most)
    return down, _limit((x < -1e-9, y < -1e-9, z < -1e-9), up, most)


@inline
def _choose(which: Vector, a: Vector, b: Vector) -> Vector:
    return a[0] if which[0] else b[0], a[1] if which[1] else b[1], a[2] if which[2] else b[2]


@inline
def _limit(which: Vector, values: Vector, most: float) -> Vector:
    limited = min(values[0], most), min(values[1], most), min(values[2], most)
    return _choose(which, limited, values)
