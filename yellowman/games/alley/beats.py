"""Where the people of a map walk, and whether they can."""

import math

import numpy as np

from yellowman.arrays import Floats
from yellowman.errors import UserError
from yellowman.games.alley.things import Gunman, Innocent, Townsman
from yellowman.world.level import Level
from yellowman.world.mesh import UP
from yellowman.world.navigation import Headings, routes_to, steer
from yellowman.world.queries import floor_heights, locate
from yellowman.world.rooms import NOWHERE, Rooms
from yellowman.world.things import Placed, kind_name
from yellowman.world.waypoints import find_ways


def stops(rooms: Rooms, placed: Placed[Townsman]) -> list[tuple[Floats, int]]:
    """The place and the room of each point of a route, and then of home."""
    found = []
    for x, y in placed.thing.route:
        point = np.array([x, y, placed.position[2]])
        point[2] = floor_heights(rooms, point + UP)[0]
        if (room := int(locate(rooms, point + 0.5 * UP)[0])) == NOWHERE:
            cause = f"gives {_named(placed)} a `route` that leaves the streets at ({x:g}, {y:g})."
            raise UserError(f"{cause} Move that point.")
        found.append((point, room))
    return [*found, (placed.position, placed.room)]


def check_beats(level: Level) -> None:
    """Refuse a map in which a route leaves the streets or a gunman is cut off."""
    rooms, start, gunmen = level.rooms, level.places.start[:3], level.things.of(Gunman)
    people: list[Placed[Townsman]] = [*gunmen, *level.things.of(Innocent)]
    for person in people:
        stops(rooms, person)
    ways, out = find_ways(rooms), Headings.pool(len(gunmen))
    routes = routes_to(rooms, ways, start.copy(), int(locate(rooms, start + 0.5 * UP)[0]))
    feet = np.reshape([each.position for each in gunmen], (-1, 3))
    room = np.array([each.room for each in gunmen], np.int64)
    steer(rooms, ways, routes, feet, room, np.arange(len(gunmen)), out)
    for each, distance in zip(gunmen, out.distance.tolist(), strict=True):
        if distance == math.inf:
            cause = f"has no way on foot from the start to {_named(each)}."
            raise UserError(f"{cause} Join their rooms along an edge, or move what blocks the way.")


def _named(placed: Placed[Townsman]) -> str:
    return "the {} at ({:g}, {:g})".format(kind_name(type(placed.thing)), *placed.position[:2])
