"""The checks of a map that need its rooms, which the compiler makes."""

import math
from collections.abc import Iterator

import numpy as np

from yellowman.arrays import Floats
from yellowman.directions import UP
from yellowman.errors import UserError
from yellowman.games.reef.creatures import Creatures
from yellowman.games.reef.difficulty import TUNING
from yellowman.games.reef.items import Items
from yellowman.games.reef.things import SURFACE
from yellowman.world import swimming
from yellowman.world.level import Level
from yellowman.world.queries import cast, locate
from yellowman.world.things import Flaw, named
from yellowman.world.waterways import Waterways


def starting_place(level: Level) -> tuple[int, Floats, float]:
    """Her room, position and yaw: a little above the map's `start`, and under the surface."""
    foot = level.places.start[:3]
    if foot[2] > SURFACE - 1.5:
        remedy = f"The surface is at height {SURFACE:g}: give its room a `floor` of -2 or lower."
        raise UserError(f"The start is in less than 1.5 m of water. {remedy}")
    low = foot + 0.7 * UP
    rise = min(1.5, SURFACE - 0.8 - low[2])
    hits = cast(level.rooms, locate(level.rooms, low), low, rise * UP, swimming.RADIUS)
    return int(hits.room[0]), hits.position[0], float(level.places.start[3])


def refusals(level: Level) -> Iterator[Flaw]:
    try:
        room, position, _ = starting_place(level)
    except UserError as error:
        yield Flaw(error.cause, level.places.start[:3])
        return
    waters = Waterways(level.rooms, SURFACE)
    routes = waters.routes_to(position, room)
    creatures = Creatures(level, TUNING["normal"], np.random.default_rng(0))
    items = Items(level)
    places = [(each, items.position[row]) for row, each in enumerate(items.placed)]
    turtles = creatures.lost + creatures.mothers
    for each, place in places + [(creatures.placed[who], creatures.home[who]) for who in turtles]:
        if waters.distance(routes, place) == math.inf:
            name = level.places.room_names[each.room]
            remedy = "Move it out of any prop, or join its room by an opening 1.5 m wide."
            cause = f"The {named(each)}, in room {str(name)!r}, cannot be reached from the start."
            yield Flaw(f"{cause} {remedy}", each.position, each.room)
