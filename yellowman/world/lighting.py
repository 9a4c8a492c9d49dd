"""Works out once what each vertex sees of the fires and the sky.

How bright each fire burns is left to the shader, so a fire can flicker or be lit during play and
still cast its shadows.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from yellowman.algebra import add, dot, ease, put_vector, scale, vector_at
from yellowman.arrays import Bools, Floats, Ints
from yellowman.directions import UP, unit
from yellowman.jit import inline, kernel
from yellowman.world.mesh import Mesh
from yellowman.world.pairs import spread
from yellowman.world.rays import trace
from yellowman.world.rooms import Rooms

MOON = unit(np.array([-0.72, 0.42, 0.6]))
"""The direction towards the moon."""
MAX_FIRES = 96
FIRES_A_VERTEX = 4
FIRE_POWER = 21.0
_FLAME = np.array([(1, 0.6, 1), (-1, 0.6, 0), (0, -1.2, -1)]) * 0.17
_OPENNESS_RAYS, _OPENNESS_REACH, _SKY_REACH = 12, 1.6, 14.0
_GOLDEN_ANGLE = 2.39996
_LIFT = 0.03
"""Metres from its surface, at which a vertex's light is measured."""
_SPILL = 0.05
"""The share of a shaded lamp's light that falls outside its cone."""
_LAMP_BOUNCE = 0.35
"""Lamps leave deeper shadows than flames do."""
LAMP_HEIGHT = 0.75
_ACROSS_ANY_MAP = 4000.0


class Fires(NamedTuple):
    position: Floats
    """(F, 3): the foot of the flame."""
    size: Floats
    """(F,): 1 for a brazier."""
    lit: Bools
    """(F,): those that burn from the start."""
    room: Ints
    leader: Ints
    """(F,): the fire that it is seen to burn with. A brazier's is itself."""
    colour: Floats
    """(F, 3): of its light."""
    cone: Floats
    """(F,): the cosine of the angle from straight down at which its light ends; -1 for none."""
    is_flame: Bools
    """(F,): if not, it is a steady lamp."""

    @property
    def power(self) -> Floats:
        """(F,): while it burns steadily."""
        return FIRE_POWER * self.size**1.5

    @property
    def lamp(self) -> Floats:
        """Where the light comes from."""
        return self.position + np.outer(LAMP_HEIGHT * self.size, UP)


def steady_lamps(position: Floats, room: Ints, size: ArrayLike, colour: ArrayLike) -> Fires:
    """Lamps at some points (F, 3), which shine every way. One of size 1 is as a brazier."""
    count = len(position)
    sizes, colours = np.full(count, size, float), np.full((count, 3), colour, float)
    foot, lit = position - np.outer(LAMP_HEIGHT * sizes, UP), np.ones(count, bool)
    return Fires(foot, sizes, lit, room, np.arange(count), colours, -np.ones(count), ~lit)


class Light(NamedTuple):
    """For each of V vertices."""

    fire: Floats
    """(V, 4): the fires that matter most there."""
    direct: Floats
    """(V, 4): the share of each that it sees."""
    bounced: Floats
    """(V, 4): the share of its room that each lights, which stands for reflected light."""
    ambient: Floats
    """(V, 3): how open it is to its surroundings and to the sky; 1 if the moon enters its room."""


NO_FIRES = steady_lamps(np.zeros((0, 3)), np.zeros(0, np.int64), 1, 1)
NO_LIGHT = Light._make(np.zeros((0, width), np.float16) for width in (4, 4, 4, 3))


@inline
def reach(size: Any) -> Any:
    """How far a fire's light goes."""
    return 17.0 * np.sqrt(size)


@inline
def falloff(distance: Any, size: Any) -> Any:
    """The share of a brazier's power that arrives, as in shaders/fires.glsl."""
    window = np.maximum(1 - (distance / reach(size)) ** 2, 0.0) ** 2
    return size**2 * window / (1 + distance**2)


def bake(rooms: Rooms, mesh: Mesh, fires: Fires) -> Light:
    room = mesh.room.astype(np.int64)
    by_room = np.argsort(room, kind="stable")
    first_vertex = np.searchsorted(room[by_room], np.arange(len(rooms.solid) + 1))
    points = _into_the_air(rooms, room, (mesh.position + mesh.normal * _LIFT).astype(float))
    weight, chosen, direct, bounced = np.zeros((4, len(points), FIRES_A_VERTEX), np.float32)
    low, high = np.split(rooms.room_boxes, 2, axis=1)
    for fire, (lamp, size) in enumerate(zip(fires.lamp, fires.size, strict=True)):
        apart = np.linalg.norm(np.clip(lamp, low, high) - lamp, axis=1)
        near = by_room[spread(first_vertex, np.flatnonzero(apart < reach(size)))[1]]
        strength = falloff(np.linalg.norm(points[near] - lamp, axis=1), size)
        near, strength = near[strength > 0], strength[strength > 0]
        owner, starts = room[near], points[near]
        rays = (lamp + offset * size - starts for offset in _FLAME)
        seen = np.mean([trace(rooms, owner, starts, ray) == 1 for ray in rays], axis=0)
        seen *= _within_cone(lamp - starts, fires.cone[fire])
        counted = np.maximum(np.bincount(owner)[owner], np.diff(first_vertex)[owner] / 4)
        shared = np.sqrt(np.bincount(owner, seen)[owner] / counted)
        shared *= 1.0 if fires.is_flame[fire] else _LAMP_BOUNCE
        matters = strength * (seen + 0.4 * shared)
        slot = weight[near].argmin(axis=1)
        better = matters > weight[near, slot]
        place = near[better], slot[better]
        weight[place], chosen[place] = matters[better], fire
        direct[place], bounced[place] = seen[better], shared[better]
    return Light(chosen, direct, bounced, _openness(rooms, mesh, points, room))


def _within_cone(to_lamp: Floats, cone: float) -> Floats | float:
    """A shade throws most of its lamp's light down, into a pool with a soft edge."""
    if cone <= -1:
        return 1.0
    return _SPILL + (1 - _SPILL) * ease(unit(to_lamp)[:, 2], cone, cone + 0.6 * (1 - cone))


def _openness(rooms: Rooms, mesh: Mesh, points: Floats, room: Ints) -> Floats:
    total = np.zeros((3, len(points)))
    frames = np.array([mesh.tangent, np.cross(mesh.normal, mesh.tangent), mesh.normal], float)
    outdoors = rooms.is_outdoors()[room]
    for ray in range(_OPENNESS_RAYS):
        # A golden spiral, denser towards the normal as diffuse light is.
        out, angle = math.sqrt((ray + 0.5) / _OPENNESS_RAYS), ray * _GOLDEN_ANGLE
        lean = np.array([out * math.cos(angle), out * math.sin(angle), math.sqrt(1 - out**2)])
        share = trace(rooms, room, points, np.tensordot(_SKY_REACH * lean, frames, 1))
        total[0] += np.clip(share * _SKY_REACH / _OPENNESS_REACH, 0, 1)
        total[1] += np.isinf(share) | ((share == 1) & outdoors)
    total /= _OPENNESS_RAYS
    moonlit = np.isinf(trace(rooms, room, points, np.tile(_ACROSS_ANY_MAP * MOON, (len(room), 1))))
    share = (np.bincount(room, moonlit) / np.maximum(np.bincount(room), 1))[room]
    # Moonlight on a floor lifts the gloom of the whole room, as a little more sky would.
    total[1] = np.maximum(total[1], np.minimum(0.3, 2.2 * np.sqrt(share)))
    total[2] = share > 0
    return total.T.astype(np.float32)


@kernel
def _into_the_air(rooms: Rooms, room: Ints, points: Floats) -> Floats:
    """Move each point to one close by that is inside its room."""
    for i in range(len(points)):
        for _ in range(2):
            for plane in range(rooms.first_plane[room[i]], rooms.first_plane[room[i] + 1]):
                point, facing = vector_at(points, i), vector_at(rooms.planes, plane)
                depth = _LIFT - dot(point, facing) - rooms.planes[plane, 3]
                put_vector(points, i, add(point, scale(facing, max(depth, 0.0))))
    return points
