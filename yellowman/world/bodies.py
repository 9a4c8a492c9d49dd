"""Spheres and upright capsules that fall, bounce and slide through the rooms."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from yellowman.algebra import (
    Vector,
    add,
    cross,
    dot,
    put_vector,
    scale,
    subtract,
    vector_at,
)
from yellowman.arrays import Floats, Ints
from yellowman.jit import inline, kernel
from yellowman.world.rooms import NOWHERE, Rooms
from yellowman.world.sweep import MIN_RADIUS, box_gap, headroom, short_of, sweep

GRAVITY = 9.81
_RESTING_SPEED = 0.4
"""A slower impact does not bounce, so that bodies come to rest."""
_MAX_CONTACTS = 5


class Substance(NamedTuple):
    """How a body moves."""

    bounce: float = 0.0
    """The share of its speed into a surface with which it leaves."""
    friction: float = 0.0
    """Coulomb's coefficient: it stays still on slopes up to this steep."""
    weight: float = 1.0
    """The share of gravity that it feels. Smoke's is negative."""
    drag: float = 0.0
    """The share of its speed that it loses each second."""


class Bodies(NamedTuple):
    """A fixed pool of N bodies, which do not collide with each other. Move one with `place`."""

    position: Floats
    """(N, 3): the centre."""
    velocity: Floats
    room: Ints
    """(N,): the room that holds the centre. A slot that is NOWHERE is free."""
    radius: Floats
    stretch: Floats
    """(N,): how far a capsule's axis reaches above and below its centre."""
    substance: Floats
    """(N, 4): the fields of `Substance`."""
    struck: Ints
    """(N,): the last face hit during the last step, or NOWHERE."""
    clearance: Floats
    """(N,): how far it can go before anything but its room's floor could be in the way."""

    @classmethod
    def pool(cls, size: int) -> "Bodies":
        return cls(
            position=np.zeros((size, 3)),
            velocity=np.zeros((size, 3)),
            room=np.full(size, NOWHERE, np.int64),
            radius=np.zeros(size),
            stretch=np.zeros(size),
            substance=np.zeros((size, len(Substance._fields))),
            struck=np.full(size, NOWHERE, np.int64),
            clearance=np.zeros(size),
        )

    def spawn(
        self,
        slots: ArrayLike,
        room: ArrayLike,
        position: ArrayLike,
        velocity: ArrayLike,
        radius: ArrayLike,
        substance: Substance,
        stretch: ArrayLike = 0.0,
    ) -> None:
        index = np.asarray(slots)
        self.place(index, room, position)
        self.velocity[index] = velocity
        self.radius[index] = np.maximum(radius, MIN_RADIUS)
        self.stretch[index] = stretch
        self.substance[index] = substance
        self.struck[index] = NOWHERE

    def place(self, slots: ArrayLike, room: ArrayLike, position: ArrayLike) -> None:
        index = np.asarray(slots)
        self.room[index], self.position[index], self.clearance[index] = room, position, 0.0

    def live(self) -> Ints:
        return np.flatnonzero(self.room != NOWHERE)


@kernel
def advance(rooms: Rooms, bodies: Bodies, seconds: float) -> None:
    """Step all bodies. However fast one is, it passes through nothing."""
    met = np.empty(len(rooms.cell_box), np.int64)
    for i in range(len(bodies.room)):
        if bodies.room[i] != NOWHERE:
            _advance(rooms, bodies, i, seconds, met)


@inline
def _advance(rooms: Rooms, bodies: Bodies, i: int, seconds: float, met: Ints) -> None:
    room, radius, stretch = bodies.room[i], bodies.radius[i], bodies.stretch[i]
    position, clearance = vector_at(bodies.position, i), bodies.clearance[i]
    # Half of gravity before the move and half after gives an exact parabola at any step rate.
    fall = (0.0, 0.0, -0.5 * GRAVITY * bodies.substance[i, 2] * seconds)
    slowed = max(0.0, 1.0 - bodies.substance[i, 3] * seconds)
    velocity = add(scale(vector_at(bodies.velocity, i), slowed), fall)

    struck, last_normal = NOWHERE, (0.0, 0.0, 0.0)
    for _ in range(_MAX_CONTACTS):
        move = scale(velocity, seconds)
        length = np.sqrt(dot(move, move))
        if length == 0.0:
            break
        if length < clearance:
            share, normal, face = _fall_to_floor(rooms, room, position, move, radius, stretch)
            position = add(position, scale(move, share))
            clearance -= length * share
        else:
            share, normal, face, room = sweep(rooms, room, position, move, radius, stretch, met)
            position = add(position, scale(move, share))
            clearance = _clearance(rooms, room, position, stretch) - radius
        if face == NOWHERE:
            break
        velocity = _rebound(velocity, normal, bodies.substance[i, 0], bodies.substance[i, 1])
        if dot(velocity, last_normal) < 0.0 and bodies.substance[i, 0] == 0.0:
            # Wedged between two surfaces: only their crease leads on.
            crease = cross(normal, last_normal)
            if dot(crease, crease) > 1e-12 and dot(normal, last_normal) <= 0.0:
                velocity = scale(crease, dot(crease, velocity) / dot(crease, crease))
        struck, last_normal = face, normal
        seconds *= 1.0 - share

    put_vector(bodies.position, i, position)
    put_vector(bodies.velocity, i, add(velocity, fall))
    bodies.room[i], bodies.clearance[i], bodies.struck[i] = room, clearance, struck


@inline
def _rebound(velocity: Vector, normal: Vector, bounce: float, friction: float) -> Vector:
    impact = -dot(velocity, normal)
    leaving = impact * bounce if impact > _RESTING_SPEED else 0.0
    along = add(velocity, scale(normal, impact))
    grip = friction * (impact + leaving) / (np.sqrt(dot(along, along)) + 1e-30)
    return add(scale(along, max(0.0, 1.0 - grip)), scale(normal, leaving))


@inline
def _fall_to_floor(
    rooms: Rooms, room: int, start: Vector, move: Vector, radius: float, stretch: float
) -> tuple[float, Vector, int]:
    """The sweep of a body that is clear of everything else, as most bodies mostly are."""
    floor = rooms.first_plane[room]
    normal = vector_at(rooms.planes, floor)
    gap = headroom(rooms, floor, floor + 1, start, stretch) - radius
    closing = -dot(normal, move)
    if closing <= max(gap, 1e-10):
        return 1.0, normal, NOWHERE
    return short_of(gap / closing, closing), normal, rooms.first_face[floor]


@inline
def _clearance(rooms: Rooms, room: int, centre: Vector, stretch: float) -> float:
    floor = rooms.first_plane[room]
    if rooms.beyond[rooms.first_face[floor]] != NOWHERE:
        return 0.0  # Portals come first among a plane's faces, so this floor has a hole.
    least = headroom(rooms, floor + 1, rooms.first_plane[room + 1], centre, stretch)
    low, high = subtract(centre, (0.0, 0.0, stretch)), add(centre, (0.0, 0.0, stretch))
    for index in range(rooms.first_prop[room], rooms.first_prop[room + 1]):
        least = min(least, box_gap(rooms.cell_box, rooms.props[index], low, high))
    return least
