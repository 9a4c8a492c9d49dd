"""Small streets to play the alley in, and ways to play it."""

from functools import cache

import numpy as np
import pytest

from pipeline.recipes.characters import character_step
from pipeline.verbs.stock import build_character
from tests.keeps import compiled
from yellowman.games.alley.rules import Alley
from yellowman.games.alley.things import KINDS
from yellowman.paths import SOURCES
from yellowman.world.controls import Controls
from yellowman.world.pilot import look_along
from yellowman.world.queries import locate
from yellowman.world.things import Placed, pack_things

CORNER = """
game = "alley"

[[room]]
name = "street"
outline = [[0, 0], [10, 0], [10, 32], [0, 32]]
height = 3
sky = true
ground = "asphalt"
walls = "redbrick"
things = [{ kind = "start", at = [5, 2] }, { kind = "phone_box", at = [8, 8] }]

[[room]]
name = "lane"
outline = [[10, 14], [22, 14], [22, 17], [10, 17]]
height = 3
sky = true
ground = "asphalt"
walls = "redbrick"
"""
"""He starts at the south end of a street, facing north. A lane leaves it to the east."""


@pytest.fixture(scope="session")
def characters(tmp_path_factory):
    """A folder with the alley's people, which takes far less than a whole build."""
    folder = tmp_path_factory.mktemp("people")
    for name in ("gunman", "clerk", "lady", "first_aid"):
        step = character_step(SOURCES / "characters" / name)
        build_character(folder / step.output, *step.arguments)
    return folder


@pytest.fixture
def corner(characters, monkeypatch):
    """Starts a game at the corner, with some things in it."""
    monkeypatch.setenv("YELLOWMAN_ASSETS", str(characters))
    return lambda *things, seed=0, difficulty="normal": Alley(
        peopled(corner_level(characters), things), seed, difficulty
    )


@cache
def corner_level(folder):
    return compiled(folder, CORNER)


def peopled(level, things):
    placed = []
    for thing in things:
        assert isinstance(thing, KINDS)
        room = int(locate(level.rooms, (*thing.at, 1))[0])
        placed.append(Placed(thing, room, np.array([*thing.at, 0.0])))
    return level._replace(things=pack_things(placed))


def towards(game, point, **more):
    return Controls(*look_along(np.subtract(point, game.street.eye)), **more)


def shoot(game, who, joint="Head", offset=(0, 0, 0.08)):
    """One shot at a place on somebody, as soon as the revolver is ready. Returns its events."""
    while game.revolver.readiness < 1:
        game.step(game.controls._replace(shoot=False))
    return game.step(towards(game, game.cast.point(who, joint, np.array(offset)), shoot=True))


def until(game, kind, seconds, controls=None):
    """The time of the first such event, or None."""
    end = game.seconds + seconds
    while game.seconds < end and game.outcome == "unfinished":
        if any(event.kind == kind for event in game.step(controls or Controls())):
            return game.seconds
    return None
