"""Works out once what each vertex sees of the fires and the sky, with the collision sweep.

How bright each fire burns is left to the shader, so a fire can flicker or be lit during play and
still cast its shadows.
"""

import math
from typing import NamedTuple

import numpy as np

from yellowman.arrays import Bools, Floats, Ints
from yellowman.world.mesh import UP, Mesh, unit
from yellowman.world.plan import Material
from yellowman.world.queries import cast, nearest_rooms
from yellowman.world.rooms import NOWHERE, Rooms

MOON = unit(np.array([-0.72, 0.42, 0.6]))
"""The direction towards the moon."""
MAX_FIRES = 96
FIRES_A_VERTEX = 4
_FLAME = np.array([(1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)]) * 0.16
_OPENNESS_RAYS, _OPENNESS_REACH = 14, 1.6
_LIFT = 0.03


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

    @property
    def lamp(self) -> Floats:
        """Where the light comes from."""
        return self.position + np.outer(0.75 * self.size, UP)


class Light(NamedTuple):
    """For each of V vertices."""

    fire: Floats
    """(V, 4): the fires that matter most there."""
    direct: Floats
    """(V, 4): the share of each that it sees."""
    bounced: Floats
    """(V, 4): the share of its room that each lights, which stands for reflected light."""
    ambient: Floats
    """(V, 2): how open it is to its surroundings, and to the sky."""


def reach(size: Floats) -> Floats:
    """How far a fire's light goes."""
    return 17.0 * np.sqrt(size)


def falloff(distance: Floats, size: Floats) -> Floats:
    """The share of a brazier's power that arrives, as in shaders/fires.glsl."""
    window = np.clip(1 - (distance / reach(size)) ** 2, 0, 1) ** 2
    return size**2 * window / (1 + distance**2)


def bake(rooms: Rooms, mesh: Mesh, fires: Fires) -> Light:
    points, room = _into_the_air(rooms, mesh)
    shape = (len(points), FIRES_A_VERTEX)
    weight, chosen, direct, bounced = np.zeros((4, *shape), np.float32)
    owners = np.maximum(np.bincount(mesh.room), 1)
    for fire, (lamp, size) in enumerate(zip(fires.lamp, fires.size, strict=True)):
        strength = falloff(np.linalg.norm(points - lamp, axis=1), size)
        near = np.flatnonzero(strength)
        rays = (lamp + offset * size - points[near] for offset in _FLAME)
        seen = np.mean([cast(rooms, room[near], points[near], ray).share == 1 for ray in rays], 0)
        shared = (np.bincount(mesh.room[near], seen, len(owners)) / owners)[mesh.room[near]] ** 0.5
        matters = strength[near] * (seen + 0.4 * shared)
        slot = weight[near].argmin(axis=1)
        better = matters > weight[near, slot]
        place = near[better], slot[better]
        weight[place], chosen[place] = matters[better], fire
        direct[place], bounced[place] = seen[better], shared[better]
    return Light(chosen, direct, bounced, _openness(rooms, mesh, points, room))


def _openness(rooms: Rooms, mesh: Mesh, points: Floats, room: Ints) -> Floats:
    total = np.zeros((len(points), 2))
    bitangent = np.cross(mesh.normal, mesh.tangent)
    for ray in range(_OPENNESS_RAYS):
        # A golden spiral, denser towards the normal as diffuse light is.
        out, angle = math.sqrt((ray + 0.5) / _OPENNESS_RAYS), ray * 2.39996
        way = out * (math.cos(angle) * mesh.tangent + math.sin(angle) * bitangent)
        hits = cast(rooms, room, points, 30 * (way + math.sqrt(1 - out**2) * mesh.normal))
        escapes = (hits.face == NOWHERE) | (rooms.material[hits.face] == Material.SKY)
        total[:, 0] += np.where(escapes, 1, np.minimum(1, hits.share * 30 / _OPENNESS_REACH))
        total[:, 1] += escapes & rooms.is_outdoors()[hits.room]
    return total / _OPENNESS_RAYS


def _into_the_air(rooms: Rooms, mesh: Mesh) -> tuple[Floats, Ints]:
    """For each vertex, a point close by that is in a room and outside the props."""
    points = mesh.position + mesh.normal * _LIFT
    room, depth = nearest_rooms(rooms, points)
    room = np.where(depth > 0, room, mesh.room)
    order = np.argsort(room, kind="stable")
    for index, members in enumerate(np.split(order, np.bincount(room).cumsum()[:-1])):
        held = points[members]
        for prop in rooms.props[slice(*rooms.first_prop[index : index + 2])]:
            planes = rooms.planes_of(prop)[1:]
            heights = held @ planes[:, :3].T + planes[:, 3]
            inside = (heights.max(axis=1) < _LIFT) & (held[:, 2] > rooms.cell_box[prop, 2])
            push = (_LIFT - heights.max(axis=1)) * inside
            held += planes[heights.argmax(axis=1), :3] * push[:, None]
        for plane in np.tile(rooms.planes_of(index), (2, 1)):
            held += np.outer(np.maximum(0, _LIFT - held @ plane[:3] - plane[3]), plane[:3])
        points[members] = held
    return points, room
