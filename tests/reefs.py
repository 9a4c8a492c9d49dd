"""Lagoons for the reef's tests, which skip the costly meshes."""

import math

import numpy as np

from pipeline.levels.compiler import draft_map
from pipeline.levels.source import read_look
from yellowman.games.reef.items import KINDS
from yellowman.games.reef.rules import Reef
from yellowman.world.controls import STEP, Controls
from yellowman.world.level import bare_level
from yellowman.world.pilot import look_along
from yellowman.world.plan import Room, rectangle
from yellowman.world.queries import locate
from yellowman.world.rooms import build_rooms
from yellowman.world.things import Placed, pack_things

FLOOR = -10.0


def rules_level(path):
    draft = draft_map(path)
    names = [room.name for room in draft.shapes]
    return bare_level(draft.rooms, names, draft.start, draft.things, draft.look)


def pool(*things, props=(), more=(), size=(24, 40), seed=0, difficulty="normal"):
    """A game in open water 10 m deep. She starts over the origin, 2.2 m up and facing +Y."""
    shapes = [Room(rectangle((0, 0), size), "pool", FLOOR, height=11.5, roof="sky"), *more]
    rooms, placed = build_rooms(shapes, props), []
    for thing in things:
        room = next(index for index, shape in enumerate(shapes) if shape.inset(*thing.at) > 0)
        placed.append(Placed(thing, room, np.array([*thing.at, shapes[room].floor])))
    start, names = np.array([0, 0, FLOOR, 0]), [shape.name for shape in shapes]
    return Reef(
        bare_level(rooms, names, start, pack_things(placed), read_look("reef")), seed, difficulty
    )


def play(game, seconds=STEP, **controls):
    """The kinds of the events of holding some controls, until then or until the game ends."""
    kinds = []
    for _ in range(round(seconds / STEP)):
        if game.outcome == "unfinished":
            kinds += [event.kind for event in game.step(Controls(**controls))]
    return kinds


def press(game, key):
    return play(game, **{key: True}) + play(game)


def put(game, position, facing=None):
    """Move her, at rest, and turn her to a point."""
    position = np.array(position, float)
    look = (0, 0) if facing is None else look_along(np.subtract(facing, position))
    game.swimmer.place(int(locate(game.level.rooms, position)[0]), position, *look)


def first(game, kind):
    return list(game.items.kind).index(KINDS.index(kind))


def face(game, item):
    game.hands.look()
    place = game.items.position[item].copy()
    put(game, place + np.array((0, -1.6, 1.0)), place)
    play(game)


def take(game, item):
    face(game, item)
    return press(game, "take")


def speed(game):
    return math.hypot(*game.swimmer.velocity)
