import json
from pathlib import Path

import pytest

from tests.fuses import new_contest, started, until
from yellowman.games.fuse.hud import FuseHud
from yellowman.settings import Settings
from yellowman.view.input import Input


@pytest.fixture(scope="module")
def drawn(python, assets, opengl):
    script = Path(__file__).with_name("drawn_fuse.py")
    env = assets | {"PYTHONPATH": Path(__file__).parents[4]}
    return json.loads(python(script, env=env).stdout)


def test_each_half_follows_its_own_bomb_in_its_own_colour(drawn):
    lemon, cardinal = drawn["shells"]
    assert min(lemon[:2]) > lemon[2] + 70 and cardinal[0] > max(cardinal[1:]) + 70


def test_the_details_go_from_wireframe_through_flat_colours_to_textures(drawn):
    wires, flat, textured = drawn["details"]
    assert wires["light"] < 0.6 * flat["light"]
    assert textured["grain"] > 1.5 * flat["grain"]


def test_a_bomb_waddles_in_short_steps(drawn):
    left, right = drawn["waddle"]["roll"]
    assert left < -0.06 and right > 0.06 and 0.3 < drawn["waddle"]["stride"] < 0.8


def test_a_fuse_burns_down(drawn):
    full, half, nearly_out = drawn["sparks"]
    assert full > half > nearly_out and full - nearly_out > 0.2


def test_a_blast_fills_the_picture_with_flames(drawn):
    before, during = drawn["fire"]
    assert before < 0.005 and during > 0.03


def test_new_mazes_leave_nothing_behind(drawn):
    (nodes, size), _, (later_nodes, later_size) = drawn["held"]
    assert later_nodes == nodes and 0 < later_size < 1.05 * size


def hud_of(contest):
    source = Input(Settings())
    source.scheme, source.people = "pair", 2
    return FuseHud(contest, source)


def test_each_half_says_what_to_do_with_its_own_keys():
    contest = started()
    hud, (left, right) = hud_of(contest), contest.round.bombs
    assert "Cardinal balloon" in hud.advice(0)[0] and "Azure balloon" in hud.advice(1)[0]
    left.has_match = right.has_match = True
    assert hud.advice(0)[0] != hud.advice(1)[0] and "lights Azure's fuse" in hud.advice(1)[1]
    left.fuse = 50.0
    assert "scissors" in hud.advice(0)[0]
    contest.round.scissors.clear()
    assert "scissors" not in hud.advice(0)[0] + hud.advice(1)[0]


def test_a_round_has_a_start_and_a_verdict():
    contest = new_contest()
    hud = hud_of(contest)
    assert hud.headline() == ("3", "Round 1", None)
    until(contest, "go")
    assert hud.headline()[0] == "Go!"
    contest.round.bombs[0].fuse = 1.0
    until(contest, "score")
    assert hud.headline() == ("Cardinal scores!", "Azure's fuse ran out", 1)
