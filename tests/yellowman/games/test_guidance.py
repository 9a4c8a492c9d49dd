"""What the player is shown and told."""

import math
from unittest.mock import Mock

import numpy as np
import pytest

from tests.keeps import YARD, compiled, hold, kinds, look_at, throw
from yellowman.games.keep.coach import Coach, Trail
from yellowman.games.keep.guide import Guide, Hints
from yellowman.games.keep.hud import KeepHud
from yellowman.games.keep.rules import Keep
from yellowman.settings import Settings
from yellowman.view.camera import FollowCamera, solidity
from yellowman.view.input import Input
from yellowman.world.controls import STEP, Controls

DETOUR = """
[[room]]
name = "west"
outline = [[0, 0], [6, 0], [6, 40], [0, 40]]
doors = [{ at = [6, 37] }]
things = [{ kind = "start", at = [3, 3] }]

[[room]]
name = "east"
outline = [[7, 0], [13, 0], [13, 40], [7, 40]]
height = 3
things = [
    { kind = "brazier", name = "fire", at = [10, 3] },
    { kind = "checkpoint", fire = "fire", at = [10, 9] },
]
"""
NUDGES = {"Higher": (0, 0.02), "Lower": (0, -0.02), "Left": (0.02, 0), "Right": (-0.02, 0)}


@pytest.fixture(scope="module")
def yard(tmp_path_factory):
    return compiled(tmp_path_factory.mktemp("yard"), YARD)


@pytest.fixture(scope="module")
def detour(tmp_path_factory):
    return compiled(tmp_path_factory.mktemp("detour"), DETOUR)


def words(hud, hints=None):
    canvas = Mock(width=900, height=640, measure=lambda *_: 1)
    hud.draw(canvas, Mock(hints=hints or Hints(), is_eagle=False), 0.5)
    return [call.args[0] for call in canvas.text.call_args_list]


def shot_of(game, look):
    centre = game.hero.bodies.position[0]
    return FollowCamera(game.rooms).follow(centre, game.room, np.zeros(3), look, 9.0)


def test_only_rooms_that_the_map_names_are_announced(detour):
    game = Keep(detour, 0)
    hud = KeepHud(game, Input(Settings()))
    for x, name in ((3, "West"), (6.5, "West"), (9, "East")):
        game.hero.stand((x, 37, 0))
        assert ("door" in game.report()["room"]) == (x == 6.5)
        assert name in words(hud)


def test_the_banner_counts_the_braziers_that_are_left(yard):
    game = Keep(yard, 0)
    throw(game, look_at(game, game.goal))
    game.retry()
    shown = words(KeepHud(game, Input(Settings())))
    assert {"He rises again", "He has 2 braziers to light."} <= set(shown)


def test_he_fades_near_the_camera_and_under_the_crosshair(yard):
    def seen(feet, look):
        game = Keep(yard, 0)
        game.hero.stand(feet)
        return solidity(shot_of(game, look), game.hero.bodies.position[0])

    assert seen((8, 8, 0), Controls()) == seen((8, 8, 0), Controls(pitch=-0.8)) == 1
    assert 0.2 < seen((15.69, 8, 0), Controls(pitch=-0.5)) < 0.5
    assert seen((8, 0.31, 0), Controls()) == seen((8, 8, 0), Controls(first_person=True)) == 0
    lobbing = [seen((8, 8, 0), Controls(pitch=pitch)) for pitch in np.arange(0.5, 1.3, 0.05)]
    assert lobbing[0] == 1 and lobbing[-1] < 0.1 and np.abs(np.diff(lobbing)).max() < 0.2


def test_the_compass_leads_round_a_wall_and_its_distance_falls(detour):
    game, metres = Keep(detour, 0), []
    trail = Trail(game)
    while not game.is_at_brazier and game.seconds < 30:
        trail.update(STEP)
        metres.append(trail.metres)
        game.step(Controls(trail.yaw, forward=1, run=True))
    assert game.is_at_brazier and metres[0] > 68 and np.diff(metres).max() < 0.3


@pytest.mark.parametrize("first_person", [False, True])
@pytest.mark.parametrize("error", [(0, 0.3), (0, -0.3), (0.4, 0), (-0.4, 0.6)])
def test_taking_the_advice_lights_the_brazier(detour, error, first_person):
    game = Keep(detour, 0)
    game.hero.stand((10, 13, 0))
    guide, look = Guide(game), look_at(game, game.goal, first_person)
    turn, said = error, []
    while turn and len(said) < 99:
        look = look._replace(yaw=look.yaw + turn[0], pitch=look.pitch + turn[1])
        guide.update(look, np.zeros(3), 1.0)
        hints = guide.hints(shot_of(game, look), 1.0)
        said.append(hints.advice)
        turn = NUDGES.get(hints.advice)
    assert said[0] in words(KeepHud(game, Input(Settings())), Hints(advice=said[0]))
    assert len(said) > 1 and hints.catches and abs(hints.landing[0]) < 0.05
    assert "lit" in kinds(throw(game, look))


def test_he_is_told_to_come_closer_but_not_through_a_wall(detour):
    game = Keep(detour, 0)
    assert Coach(game).advise(Controls(-math.pi / 2)) is None
    game.hero.stand((10, 20, 0))
    assert Coach(game).advise(Controls(math.pi)) == "Closer"
    hold(game, Controls(math.pi, forward=1), 0.3)
    assert Coach(game).advise(game.controls) is None


def test_at_60_frames_a_second_the_same_advice_comes_within_a_second(detour):
    game = Keep(detour, 0)
    game.hero.stand((10, 13, 0))
    coach, look = Coach(game), look_at(game, game.goal)._replace(pitch=-0.8)
    said = [coach.advise(look, STEP) for _ in range(60)]
    assert said[0] is None and said[-1] == Coach(game).advise(look) == "Higher"


def test_the_lob_is_taught_before_the_first_throw_and_again_after_a_miss(detour):
    game, taught = Keep(detour, 0), set()
    while game.seconds < 80:
        hold(game, Controls(), 1)
        taught.add(game.lesson)
    assert "wisp" in taught and "lob" not in taught
    game.hero.stand((10, 13, 0))
    hold(game, Controls(), 3)
    assert game.lesson == "lob"
    hold(game, Controls(), 40)
    assert game.lesson is None
    throw(game, Controls())
    hold(game, Controls(), 1)
    assert game.lesson == "lob"
