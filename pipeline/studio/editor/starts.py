"""A level that begins at the editor's cursor, as if the player had come that far."""

import math

import numpy as np
from numpy.typing import ArrayLike

from pipeline.levels.findings import Spot
from yellowman.arrays import Bools, Floats
from yellowman.directions import UP, direction
from yellowman.errors import UserError
from yellowman.games.dungeon.things import Guard
from yellowman.world.level import Level, Posts
from yellowman.world.navigation import Ways
from yellowman.world.queries import cast, floor_heights, locate
from yellowman.world.rooms import NOWHERE, Rooms
from yellowman.world.things import kind_name
from yellowman.world.walkers import HEIGHT, RADIUS, STEEPEST
from yellowman.world.waypoints import find_ways, link_targets, standing_places

_FINE, _MOST_TRIES = 0.25, 24
"""The places that are tried are this far apart, or so many across a room."""
_STOREY = 3.0
"""A metre up or down counts as so many across."""
_ELBOW_ROOM, _HEAD_START = 0.7, 4.0
"""From what the map places, and from a guard, who has only to touch him."""
_SHALLOWEST = -1.6
_YAWS, _OUTLOOK = np.linspace(0, math.tau, 8, endpoint=False), 12.0


def started_at(level: Level, spot: Spot | None) -> Level:
    """With no `spot`, a sound start stays as it is. Otherwise he faces the longest view."""
    start = level.places.start[:3]
    is_inside = locate(level.rooms, start + HEIGHT * UP)[0] != NOWHERE
    is_sound = start[2] < _SHALLOWEST if level.look.sea else is_inside
    if spot is None and is_sound:
        return level
    if not (found := _nearest_standing(level, start if spot is None else np.array(spot, float))):
        if is_sound or level.look.sea:  # The reef has a refusal of its own.
            return level
        raise UserError(f"It has nowhere to stand, which takes {2 * RADIUS:g} m by {HEIGHT:g} m.")
    feet, room = found
    views = cast(level.rooms, room, feet + UP, _OUTLOOK * direction(_YAWS), RADIUS / 2)
    yaw = _YAWS[views.share.round(2).argmax()]
    level = _past_gates(level, room)
    return level._replace(places=level.places._replace(start=np.r_[feet, yaw]))


def _nearest_standing(level: Level, spot: Floats) -> tuple[Floats, int] | None:
    rooms = _with_gates(level, np.ones(len(level.gates.room), bool))
    boxes, weights = rooms.cell_box[: len(rooms.solid)], np.array([1, 1, _STOREY])
    gaps = np.linalg.norm((spot.clip(boxes[:, :3], boxes[:, 3:]) - spot) * weights, axis=1)
    least, best = math.inf, None
    for room in np.argsort(gaps, kind="stable").tolist():
        if gaps[room] >= least:
            break
        if not rooms.solid[room] and len(feet := _free_places(level, rooms, room, spot)):
            away = np.linalg.norm((feet - spot) * weights, axis=1)
            if away.min() < least:
                least, best = away.min(), (feet[away.argmin()], room)
    return best


def _free_places(level: Level, rooms: Rooms, room: int, spot: Floats) -> Floats:
    """(N, 3): close together round the spot, and further apart all over the room."""
    if rooms.planes_of(room)[0, 2] < STEEPEST and not level.look.sea:
        return np.zeros((0, 3))
    low, high = rooms.cell_box[room, :2], rooms.cell_box[room, 3:5]
    steps = np.indices((_MOST_TRIES, _MOST_TRIES)).reshape(2, -1).T
    near = spot[:2].clip(low, high) + _FINE * (steps - _MOST_TRIES // 2)
    feet = standing_places(rooms, room, np.r_[near, low + (high - low) * steps / _MOST_TRIES])
    free = np.abs(floor_heights(rooms, feet) - feet[:, 2]) < 0.05
    free &= cast(rooms, room, feet + UP / 2, (HEIGHT - 0.5) * UP).share == 1
    if level.look.sea:
        free &= feet[:, 2] < _SHALLOWEST
    others = np.r_[level.things.position, level.posts.position]
    needs = np.full(len(others), _ELBOW_ROOM)
    needs[np.flatnonzero(level.things.kind == kind_name(Guard))] = _HEAD_START
    beside = (others[:, :2] > low - _HEAD_START) & (others[:, :2] < high + _HEAD_START)
    for other, need in zip(others[beside.all(axis=1)], needs[beside.all(axis=1)], strict=True):
        free &= np.linalg.norm((feet - other) * (1, 1, _STOREY), axis=1) > need
    return feet[free]


def _past_gates(level: Level, room: int) -> Level:
    """Light the braziers that open the way from the start to a room.

    As after a fall, only the sentinels that the last of them wake are left.
    """
    gates, fires = level.gates, level.fires
    if fires.lit[gates.fire].all():
        return level
    ways, start = find_ways(level.rooms), int(locate(level.rooms, level.places.start[:3] + UP)[0])
    if not _walked(ways, level.rooms.solid, start)[room]:
        return level
    lit, earlier = fires.lit.copy(), fires.lit.copy()
    while not (walked := _walked(ways, _with_gates(level, ~lit[gates.fire]).solid, start))[room]:
        doorsteps = _walked(ways, level.rooms.solid, np.flatnonzero(walked), 1)
        in_the_way = gates.fire[doorsteps[gates.room] & ~lit[gates.fire]]
        at_hand = in_the_way[walked[fires.room[in_the_way]]]
        earlier = lit.copy()
        # One that is not at hand may still be lit by a throw.
        lit[at_hand if len(at_hand) else in_the_way] = True
    is_left = ~(earlier & ~fires.lit)[level.posts.fire]
    posts = Posts._make(each[is_left] for each in level.posts)
    return level._replace(fires=fires._replace(lit=lit), posts=posts)


def _with_gates(level: Level, is_shut: Bools) -> Rooms:
    solid = level.rooms.solid.copy()
    solid[level.gates.room[is_shut]] = True
    return level.rooms._replace(solid=solid)


def _walked(ways: Ways, solid: Bools, start: ArrayLike, most: float = math.inf) -> Bools:
    """(R,): the rooms that he can walk to from some, through at `most` so many portals."""
    source, target = ways.room[ways.source], ways.room[link_targets(ways)]
    is_open = (source != target) & ~solid[target]
    source, target = source[is_open], target[is_open]
    reached = np.zeros(len(solid), bool)
    reached[np.asarray(start)] = True
    while most and len(fresh := target[reached[source] & ~reached[target]]):
        reached[fresh], most = True, most - 1
    return reached
