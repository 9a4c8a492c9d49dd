"""Where the people of a map walk, and whether they can."""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import UP
from yellowman.errors import UserError
from yellowman.games.alley.things import Gunman, Innocent, Townsman
from yellowman.world.level import Level
from yellowman.world.queries import floor_heights, locate
from yellowman.world.reach import Reach, start_of
from yellowman.world.rooms import NOWHERE, Rooms
from yellowman.world.things import Flaw, Placed, named, places_of


def stops(rooms: Rooms, placed: Placed[Townsman]) -> list[tuple[Floats, int]]:
    """The place and the room of each point of a route, and then of home."""
    found = []
    for x, y in placed.thing.route:
        point = np.array([x, y, placed.position[2]])
        point[2] = floor_heights(rooms, point + UP)[0]
        if (room := int(locate(rooms, point + 0.5 * UP)[0])) == NOWHERE:
            cause = (
                f"gives the {named(placed)} a `route` that leaves the streets at ({x:g}, {y:g})."
            )
            raise UserError(f"{cause} Move that point.")
        found.append((point, room))
    return [*found, (placed.position, placed.room)]


def broken_beats(level: Level) -> Iterator[Flaw]:
    """Routes that leave the streets, and gunmen who are cut off. The game refuses both."""
    gunmen = level.things.of(Gunman)
    people: list[Placed[Townsman]] = [*gunmen, *level.things.of(Innocent)]
    for person in people:
        try:
            stops(level.rooms, person)
        except UserError as error:
            yield Flaw(error.cause, person.position, person.room)
    feet, room = places_of(gunmen)
    for each in compress(gunmen, ~Reach(level.rooms).leads_to(start_of(level), feet, room)):
        cause = f"has no way on foot from the start to the {named(each)}."
        remedy = "Join their rooms along an edge, or move what blocks the way."
        yield Flaw(f"{cause} {remedy}", each.position, each.room)
