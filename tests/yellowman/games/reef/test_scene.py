"""What is seen of the reef."""

import json
from pathlib import Path
from typing import get_args

import numpy as np
import pytest

from pipeline.levels.compiler import compile_map
from tests.lagoons import CAVE, lagoon
from yellowman.directions import UP
from yellowman.games.reef import GAME, ending
from yellowman.games.reef.effects import Effects
from yellowman.games.reef.events import Event, Kind
from yellowman.paths import SOURCES

ON_THE_PANEL = ("choose", "refuse")


@pytest.fixture(scope="module")
def seen(python, assets, opengl, tmp_path_factory):
    script, folder = Path(__file__).with_name("drawn_reef.py"), tmp_path_factory.mktemp("lagoon")
    return json.loads(python(script, folder, env=assets | {"PYTHONPATH": SOURCES}).stdout)


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return GAME.make_rules([compile_map(lagoon(tmp_path_factory.mktemp("lagoon")))], 0, "normal")


def test_draw_calls_do_not_grow_with_the_creatures_or_the_things(seen):
    assert seen["few"]["shown"] == [8, 8] and seen["many"]["shown"] == [80, 80]
    # They may spread over more of a model's four meshes.
    assert seen["many"]["calls"] <= seen["few"]["calls"] + 4


def test_what_is_out_of_view_is_not_drawn(seen):
    assert seen["culling"]["behind"] == [0, 0, 0]
    assert seen["culling"]["away"] < seen["culling"]["ahead"]


def test_distant_creatures_get_coarser_meshes_and_distant_plants_are_left_out(seen):
    near, far = seen["culling"]["near"], seen["culling"]["far"]
    assert near == [1, 0, 0, 0] and far[0] == 0 and sum(far) == 1
    assert seen["plants"][0] > 0.02 and seen["plants"][1] == 0


def test_the_fog_darkens_with_depth_and_lifts_above_water(seen):
    water = seen["water"]
    assert water["deep"] < water["shallow"] < np.mean(water["sky"])
    assert water["sky"][2] > 200 and water["is_under"] == [False, True]


def test_caustics_move_over_a_sandy_floor(seen):
    red, green, blue = seen["water"]["sand"]
    assert min(red, green) > blue and seen["water"]["caustics"] > 4


def test_a_jellyfish_is_seen_and_seen_through(seen):
    pixels, seen_through = seen["jellyfish"]
    assert pixels > 300 and seen_through > 0.4


def test_the_ending_shows_her_with_ten_pearls_under_water_in_the_air_and_at_the_surface(seen):
    heights, mermaids, pearls = np.transpose(seen["ending"])
    assert heights[0] < -2 and heights[1] > 2 and abs(heights[2]) < 0.3
    assert list(mermaids) == [1] * 3 and list(pearls) == [10] * 3


def test_her_leap_is_one_unbroken_movement():
    times = np.arange(ending.CUT, GAME.finale, 1 / 60)
    moments = [ending.moment(time, np.zeros(3), 0.0, np.zeros(3), 1.0) for time in times]
    for field in ("position", "axes", "pearls", "away"):
        assert np.abs(np.diff([getattr(each, field) for each in moments], axis=0)).max() < 0.3


def test_if_the_start_is_in_a_cave_she_leaps_from_open_water(game):
    assert ending.shallows(game.level)[0][:2] == pytest.approx((0, -12))
    places = game.level.places._replace(start=np.r_[CAVE, 0.0])
    assert ending.shallows(game.level._replace(places=places))[0][:2] == pytest.approx((0, 0))


@pytest.mark.parametrize("kind", [kind for kind in get_args(Kind) if kind not in ON_THE_PANEL])
def test_every_event_shows_for_a_while(game, kind):
    effects, her = Effects(game), game.swimmer.position
    assert not len(*effects.update(her, her, 1.0, 0.1))
    effects.follow([Event(kind, her + UP, 0, UP)], her)
    assert len(*effects.update(her, her, 1.0, 0.1))
    effects.update(her, her, 1.0, 4.0)
    assert not len(*effects.update(her, her, 1.0, 0.1))
