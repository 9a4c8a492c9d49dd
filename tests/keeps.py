"""Small keeps to play in, and ways to play them."""

import math

import numpy as np

from pipeline.levels.compiler import compile_map
from yellowman.directions import yaw_of
from yellowman.games.keep.bot import Bot
from yellowman.world.controls import STEP, Controls
from yellowman.world.gaze import EYE, over_shoulder

YARD = """
[[room]]
name = "yard"
outline = [[0, 0], [16, 0], [16, 16], [0, 16]]
sky = true
height = 4
doors = [{ at = [8, 16], fire = "first" }]
things = [
    { kind = "start", at = [8, 2] },
    { kind = "brazier", name = "first", at = [2, 3] },
    { kind = "checkpoint", fire = "first", at = [13, 3] },
    { kind = "post", fire = "first", at = [8, 11], facing = 180 },
]

[[room]]
name = "hall"
outline = [[0, 17], [16, 17], [16, 27], [0, 27]]
height = 4
things = [
    { kind = "pillar", at = [8, 19.5] },
    { kind = "brazier", name = "second", at = [2, 25] },
    { kind = "brazier", name = "last", at = [14, 25] },
    { kind = "post", fire = "second", at = [5, 22], grid = [5, 3], step = [1.4, 1.4] },
]
"""


def compiled(folder, text):
    (folder / "map.toml").write_text(text)
    return compile_map(folder / "map.toml")


def hold(game, controls, seconds):
    return [event for _ in range(round(seconds / STEP)) for event in game.step(controls)]


def kinds(events):
    return [event.kind for event in events]


def look_at(game, point, first_person=False):
    """The controls that put the crosshair on a point, in the open."""
    yaw = 0.0
    for _ in range(8):
        eye = game.hero.bodies.position[0] + EYE + over_shoulder(yaw) * (not first_person)
        way = np.subtract(point, eye)
        yaw = yaw_of(way)
    return Controls(yaw, math.atan2(way[2], math.hypot(*way[:2])), first_person=first_person)


def throw(game, look):
    """The events until the ball has burst."""
    events = []
    while "throw" not in kinds(events):
        events += game.step(look._replace(throw=True))
    while "burst" not in kinds(events) and game.outcome == "unfinished":
        events += game.step(look)
    return events


def autoplay(game, seconds, until=lambda game: False):
    bot, events = Bot(game), []
    while game.outcome == "unfinished" and game.seconds < seconds and not until(game):
        events += game.step(bot.controls())
    return events
