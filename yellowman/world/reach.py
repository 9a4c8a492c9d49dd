"""Where a walker can get to on foot, for the checks of a map and for bots."""

import numpy as np

from yellowman.arrays import Bools, Floats, Ints
from yellowman.directions import UP
from yellowman.world.level import Level
from yellowman.world.navigation import Headings, Routes, Ways, routes_to, steer
from yellowman.world.queries import locate
from yellowman.world.rooms import Rooms
from yellowman.world.waypoints import find_ways, link_targets, standing_places

Place = tuple[Floats, int]
"""A point on the floor, and its room."""


class Reach:
    """It heeds which of the rooms are solid at the time of each question."""

    def __init__(self, rooms: Rooms) -> None:
        self.rooms, self.ways = rooms, (ways := find_ways(rooms))
        target = link_targets(ways)
        order = np.argsort(ways.source, kind="stable")
        self._backwards = ways._replace(
            first_link=np.searchsorted(ways.source[order], np.arange(len(ways.room) + 1)),
            source=target[order],
            length=ways.length[order],
            jump=ways.jump[order],
        )

    def leads_from(self, place: Place, feet: Floats, room: Ints) -> Bools:
        """(N,): whether a way leads from a place to each of `feet` (N, 3)."""
        return self._is_joined(self._backwards, place, feet, room)

    def leads_to(self, place: Place, feet: Floats, room: Ints) -> Bools:
        """(N,): whether a way leads from each of `feet` (N, 3) to a place."""
        return self._is_joined(self.ways, place, feet, room)

    def _is_joined(self, ways: Ways, place: Place, feet: Floats, room: Ints) -> Bools:
        routes = routes_to(self.rooms, ways, *place)
        return np.isfinite(walks(self.rooms, ways, routes, feet, room))


def start_of(level: Level) -> Place:
    feet = level.places.start[:3].copy()
    return feet, int(locate(level.rooms, feet + 0.5 * UP)[0])


def walks(rooms: Rooms, ways: Ways, routes: Routes, feet: Floats, room: Ints) -> Floats:
    """(N,): how far each of `feet` (N, 3) is from the routes' goal. Infinite if there is no way."""
    out = Headings.pool(len(room))
    steer(rooms, ways, routes, feet, room, np.arange(len(room)), out)
    return out.distance


def places_near(
    rooms: Rooms, ways: Ways, point: Floats, within: float, spacing: float
) -> tuple[Floats, Ints]:
    """A lattice on the floors in range, and their waypoints, which narrow rooms need."""
    boxes = rooms.room_boxes
    low = np.maximum(boxes[:, :2], point[:2] - within)
    high = np.minimum(boxes[:, 3:5], point[:2] + within)
    feet, room = [np.zeros((0, 3))], [np.zeros(0, np.int64)]
    for index in np.flatnonzero((low < high).all(axis=1) & ~rooms.solid).tolist():
        spans = zip(low[index], high[index], strict=True)
        x, y = (np.arange(a + spacing / 2, b, spacing) for a, b in spans)
        lattice = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
        waypoints = ways.point[slice(*ways.first_point[index : index + 2])]
        feet.append(np.r_[standing_places(rooms, index, lattice), waypoints])
        room.append(np.full(len(feet[-1]), index))
    return np.concatenate(feet), np.concatenate(room)
