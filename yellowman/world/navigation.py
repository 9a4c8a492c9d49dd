"""Ways on foot through the portal graph."""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from yellowman.arrays import Floats
from yellowman.world.rooms import NOWHERE, Rooms
from yellowman.world.walkers import HEIGHT, RADIUS, STEEPEST

_KERB = RADIUS * (1 - STEEPEST)
"""The highest sill that a capsule rolls over."""


class Gate(NamedTuple):
    """A portal that a walker fits through."""

    point: Floats
    """The middle of its sill."""
    onward: Floats
    """The level unit direction through it."""
    room: int
    """Where it leads."""


def gates(rooms: Rooms, room: int) -> Iterator[Gate]:
    floor = rooms.planes[rooms.first_plane[room]]
    for face in rooms.faces_of(room):
        beyond = int(rooms.beyond[face])
        if beyond == NOWHERE or rooms.solid[beyond] or rooms.plane_of(face)[2] != 0:
            continue
        low, high = rooms.face_box[face].reshape(2, 3)
        middle = np.array([*(low[:2] + high[:2]) / 2, 0, 1])
        far_floor = rooms.planes[rooms.first_plane[beyond]]
        here, there = (-plane @ middle / plane[2] for plane in (floor, far_floor))
        sill = max(here, there)
        fits = np.hypot(*(high - low)[:2]) > 2 * RADIUS and high[2] - sill > HEIGHT
        if fits and sill - here <= _KERB and far_floor[2] >= STEEPEST:
            yield Gate(np.array([*middle[:2], sill]), -rooms.plane_of(face)[:3], beyond)


def routes(rooms: Rooms, room: int, start: Floats) -> dict[int, tuple[float, Gate | None]]:
    """For each room that can be walked to: how far its door is, and the first gate on the way."""
    found: dict[int, tuple[float, Gate | None]] = {}
    arrivals: list[tuple[int, Floats, Gate | None]] = [(room, start, None)]
    waiting = [(0.0, 0)]
    while waiting:
        length, arrival = heapq.heappop(waiting)
        room, point, first = arrivals[arrival]
        if room not in found:
            found[room] = length, first
            for gate in gates(rooms, room):
                further = length + float(np.linalg.norm(gate.point - point))
                heapq.heappush(waiting, (further, len(arrivals)))
                arrivals.append((gate.room, gate.point, first or gate))
    return found
