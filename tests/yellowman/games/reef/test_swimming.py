"""How she moves and breathes."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.reefs import FLOOR, play, pool, put, speed
from yellowman.directions import yaw_of
from yellowman.games.reef.rules import LOW_AIR
from yellowman.games.reef.things import Chest, Plant, Vent
from yellowman.world.controls import STEP
from yellowman.world.plan import Prop, Room, rectangle
from yellowman.world.queries import locate
from yellowman.world.swimming import STROKE_SECONDS, TOP_BACKWARDS, TOP_SPEED


def fastest(game, seconds, **controls):
    return max((play(game, **controls), speed(game))[1] for _ in range(round(seconds / STEP)))


def test_each_stroke_adds_speed_up_to_a_cap_that_is_higher_forwards():
    game = pool()
    peaks = [fastest(game, STROKE_SECONDS, forward=1) for _ in range(5)]
    assert 2 < peaks[0] < peaks[1] - 1 and peaks[1] < peaks[2]
    assert peaks[3:] == pytest.approx([TOP_SPEED] * 2)
    put(game, (0, 0, -5))
    assert fastest(game, 4, forward=-1) == pytest.approx(TOP_BACKWARDS)
    assert game.swimmer.position[1] < -4 and TOP_BACKWARDS < TOP_SPEED / 2


def test_a_tap_is_one_whole_stroke_and_then_she_glides_to_rest():
    game = pool()
    assert (play(game, forward=1) + play(game, 5)).count("stroke") == 1
    assert 1 < game.swimmer.position[1] < 3 and speed(game) < 0.02


@pytest.mark.parametrize(("control", "axis"), [("right", 0), ("forward", 1), ("rise", 2)])
@pytest.mark.parametrize("sign", [1, -1])
def test_she_moves_both_ways_along_each_axis(control, axis, sign):
    put(game := pool(), (0, 0, -5))
    play(game, 1.2, **{control: sign})
    moved = game.swimmer.position - (0, 0, -5)
    assert moved[axis] * sign > 1 and np.count_nonzero(moved.round(6)) == 1


@pytest.mark.parametrize(
    ("controls", "row", "column", "sign"),
    [({"turn": 0.04}, 1, 0, -1), ({"tilt": 0.04}, 1, 2, 1), ({"roll": 1}, 2, 0, 1)],
)
def test_turning_tilting_and_rolling_have_inertia(controls, row, column, sign):
    game, angles = pool(), [0.0]
    for step in range(70):
        play(game, **controls if step < 15 else {})
        angles.append(math.asin(game.swimmer.axes[row, column] * sign))
    rates = np.diff(angles)
    assert 0 < rates[0] < rates[14] / 3
    assert rates[16] > rates[14] / 2 and 0 <= rates[-1] < rates[14] / 10


def test_she_turns_by_what_the_mouse_asks_and_the_horizon_stays_level():
    game = pool()
    play(game, 0.5, tilt=-0.03)
    play(game, 0.5, turn=0.05)
    play(game, 1)
    assert yaw_of(game.swimmer.forward) == pytest.approx(1.5, abs=0.01)
    assert game.swimmer.axes[:2, 2] == pytest.approx([0, math.sin(-0.9)], abs=0.01)


def test_upside_down_rise_still_leads_to_air_and_she_rights_herself():
    game = pool()
    play(game, 1.2, roll=1)
    height = game.swimmer.position[2]
    play(game, 1, rise=1)
    assert game.swimmer.axes[2, 2] < -0.9 and game.swimmer.position[2] > height + 1
    play(game, 4)
    assert game.swimmer.axes[2, 2] > 0.99


def test_a_steep_dive_holds_and_a_further_push_loops():
    game = pool()
    play(game, 1, tilt=-2 / 60)
    play(game, 1)
    assert game.swimmer.forward[2] < -0.99 and game.swimmer.axes[2, 2] > 0
    play(game, 1, tilt=-2 / 60)
    assert game.swimmer.axes[2, 2] < -0.5


def test_plants_slow_her():
    clear, weedy = pool(), pool(Plant(at=(0, 5), radius=8))
    assert "rustle" in play(weedy, 3, forward=1) and "rustle" not in play(clear, 3, forward=1)
    assert 1 < weedy.swimmer.position[1] < 0.45 * clear.swimmer.position[1]
    put(weedy, (0, 0, -2))
    assert fastest(weedy, 3, forward=1) == pytest.approx(TOP_SPEED)


@pytest.mark.parametrize(
    "make",
    [
        lambda: pool(size=(24, 12)),
        lambda: pool(props=[Prop(rectangle((0, 7), (2, 2)), FLOOR, -3)]),
        lambda: pool(Chest(at=(0, 6.5), locked=False)),
    ],
)
def test_she_bounces_off_solid_things(make):
    put(game := make(), (0, 0, FLOOR + 0.5))
    assert any("bump" in play(game, forward=1) for _ in range(180))
    assert game.swimmer.velocity[1] < -1.2 and game.health == 1


def test_she_leaps_from_the_water_and_falls_back():
    put(game := pool(), (0, 0, -9), (0, 1, 0))
    assert any("splash" in play(game, forward=1) for _ in range(300))
    heights = [(play(game), game.swimmer.position[2])[1] for _ in range(90)]
    assert 0.6 < max(heights) < 1.5 and heights[-1] < 0


def test_air_runs_down_then_she_coughs_then_health_drops_fast():
    game = pool()
    breath = game.tuning.breath
    assert "cough" not in play(game, breath * (1 - LOW_AIR) - 1)
    assert play(game, breath * LOW_AIR).count("cough") >= 4
    assert game.health == 1 and 0 < game.air < 0.03
    assert play(game, 9)[-1] == "lost" and "out of air" in game.facts()


def test_air_refills_at_the_surface():
    (game := pool()).air = 0.2
    assert play(game, 6, rise=1).count("breathe") == 1
    assert game.air == 1 and -0.5 < game.swimmer.position[2] < 0.1


def test_a_rising_bubble_refills_her_once_and_the_others_burst_at_the_surface():
    (game := pool(Vent(at=(0, 5), every=4))).air = 0.5
    assert "pop" in play(game, 5) and game.air < 0.5
    bubbles = game.bubbles
    assert ((bubbles.position - bubbles.before)[bubbles.is_live, 2] > 0).all()
    bubble = np.where(bubbles.is_live, abs(bubbles.position[:, 2] + 5), 99).argmin()
    put(game, bubbles.position[bubble])
    assert play(game, 0.2).count("gulp") == 1 and game.air > 0.99 and not bubbles.is_live[bubble]


def test_there_is_no_air_under_a_caves_roof():
    game = pool(more=[Room(rectangle((0, 25), (6, 10)), "cave", FLOOR, height=5)])
    put(game, (0, 25, -7))
    play(game, 3, rise=1)
    assert game.air < 0.95


@settings(max_examples=10)
@given(st.lists(st.tuples(*[st.floats(-1, 1)] * 6), max_size=6))
def test_no_controls_take_her_out_of_the_rooms_or_over_the_cap(moves):
    game = pool(size=(6, 6))
    for move in moves:
        names = "forward", "right", "rise", "turn", "tilt", "roll"
        assert fastest(game, 0.7, **dict(zip(names, move, strict=True))) < TOP_SPEED + 0.7
    her = game.swimmer
    assert locate(game.level.rooms, her.position) == 0
    assert her.axes @ her.axes.T == pytest.approx(np.eye(3))
