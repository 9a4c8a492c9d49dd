"""Small dungeons for tests, and a hand to play them with."""

import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from pipeline.levels.compiler import compile_map
from yellowman.directions import yaw_of
from yellowman.games.dungeon import GAME
from yellowman.games.dungeon.bot import Bot
from yellowman.games.dungeon.rules import Dungeon
from yellowman.paths import SOURCES
from yellowman.world.cladding import CUBE
from yellowman.world.controls import STEP, Controls
from yellowman.world.pilot import look_along

EAST, WEST = -np.pi / 2, np.pi / 2


def map_text(*slices, more=""):
    """Rows are parted by spaces. A sealed vault to the south holds what else a map must have."""
    rows, typed = [each.split() for each in slices], "".join(slices)
    vault = "b" * (9 - typed.count("b")) + "T" * ("T" not in typed)
    width = max(len(vault), *(len(row) for each in rows for row in each))
    blocks = [
        "\n".join(row.ljust(width, "#") for row in [*each, "", vault * (index == 0)])
        for index, each in enumerate(rows)
    ]
    listed = "".join(f"'''\n{block}\n''',\n" for block in blocks)
    return f'game = "dungeon"\nslices = [\n{listed}]\n{more}\n'


def compiled(text):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "map.toml"
        path.write_bytes(text.encode())
        return compile_map(path)


def dungeon(*slices, more="", seed=0, difficulty="normal"):
    return Dungeon([compiled(map_text(*slices, more=more))], seed, difficulty)


@cache
def shipped():
    return [compile_map(SOURCES / "maps" / f"{name}.toml") for name in GAME.levels]


def middle(game, layer, row, column):
    """Of a cube, counted from 1 as errors count."""
    rows = game.level.cubes.kind.shape[1] - 2
    return (np.array([column, rows + 1 - row, layer]) + 0.5) * CUBE


def room_at(game, *where):
    return int(game.level.cubes.room[tuple((middle(game, *where) // CUBE).astype(int))])


def cube_of(game, point):
    """The slice, row and column of a point."""
    i, j, k = (point // CUBE).astype(int).tolist()
    return k, game.level.cubes.kind.shape[1] - 1 - j, i


def where(game):
    return cube_of(game, game.hero.bodies.position[0])


def hold(game, seconds, *look, **controls):
    """The kinds of event while some controls are held."""
    held = Controls(*look, **controls)
    return [event.kind for _ in range(round(seconds / STEP)) for event in game.step(held)]


def shoot(game, *cube):
    look = look_along(middle(game, *cube) - game.eye)
    return hold(game, STEP, *look, shoot=True) + hold(game, 0.35, *look)


def walk(game, row, column, run=True):
    """Straight to the middle of a cube, or for as long as that should take."""
    kinds, goal = [], middle(game, 1, row, column)
    for _ in range(60 + int(25 * np.hypot(*(goal - game.eye)[:2]))):
        way = goal - game.eye - 0.2 * game.hero.bodies.velocity[0]
        if np.hypot(*(goal - game.eye)[:2]) < 0.3 or {"caught", "crushed", "teleport"} & set(kinds):
            break
        kinds += hold(game, STEP, yaw_of(way), forward=min(1, np.hypot(*way[:2])), run=run)
    return kinds


def autoplay(game, seconds):
    """Yields the bot's controls and the events of each step."""
    bot = Bot(game)
    while game.outcome == "unfinished" and game.seconds < seconds:
        controls = bot.controls()
        yield controls, game.step(controls)
