"""The dematterizer, and moving among cubes."""

import numpy as np
import pytest

from tests.dungeons import EAST, WEST, cube_of, dungeon, hold, middle, room_at, shoot, walk, where
from tests.worlds import distance_to_solids
from yellowman.directions import direction
from yellowman.games.dungeon.rules import RUN_SPEED
from yellowman.world.cladding import CUBE
from yellowman.world.controls import STEP
from yellowman.world.walkers import RADIUS, Walkers


def test_a_soft_cube_vanishes_for_a_while_and_then_returns():
    game = dungeon("@o.")
    walk(game, 1, 3)
    assert where(game) == (1, 1, 1)
    assert shoot(game, 1, 1, 2) == ["shot", "vanish"]
    assert hold(game, game.tuning.vanish - 0.5) == []
    assert not game.floor.rooms.solid[room_at(game, 1, 1, 2)]
    assert hold(game, 0.2) == ["return"]
    assert game.floor.rooms.solid[room_at(game, 1, 1, 2)]
    shoot(game, 1, 1, 2)
    walk(game, 1, 3)
    assert where(game) == (1, 1, 3)


def test_a_hard_cube_resists_and_costs_no_charge():
    game = dungeon("@#o")
    assert shoot(game, 1, 1, 2) == ["shot", "resist"]
    assert game.charge == 1
    assert not game.floor.away.any()


def test_bars_stop_him_but_not_his_shot():
    game = dungeon("@=o")
    assert "vanish" in shoot(game, 1, 1, 3)
    assert np.flatnonzero(game.floor.away).tolist() == [room_at(game, 1, 1, 3)]
    walk(game, 1, 3)
    assert where(game) == (1, 1, 1)


def test_a_held_trigger_fires_once():
    assert hold(dungeon("@oooo"), 2, EAST, shoot=True).count("shot") == 1


def test_a_quick_second_click_is_not_lost():
    game = dungeon("@oooo")
    clicks = [hold(game, 0.05, EAST, shoot=is_down) for is_down in (True, False, True, False)]
    assert sum(each.count("vanish") for each in [*clicks, hold(game, 1, EAST)]) == 2


def test_a_battery_is_taken_from_the_corner_of_its_cube():
    game = dungeon("@.b")
    before, (x, y, _) = game.batteries, game.floor.loot.position[game.floor.loot.present][0]
    game.hero.stand((x + 0.9, y + 0.9, game.hero.feet[0, 2]))
    hold(game, 0.05)
    assert game.batteries == before + 1


def test_a_cube_that_returns_on_him_costs_a_chance_and_sends_him_to_the_cell():
    game = dungeon("@.o")
    shoot(game, 1, 1, 3)
    walk(game, 1, 3)
    assert 0 < game.in_danger < game.tuning.vanish
    assert "crushed" in hold(game, game.tuning.vanish)
    assert (where(game), game.chances) == ((1, 1, 1), game.tuning.chances - 1)


def test_one_that_only_grazes_him_pushes_him_clear():
    game = dungeon("@o")
    shoot(game, 1, 1, 2)
    game.hero.stand(middle(game, 1, 1, 1) + np.array([CUBE / 2 - 0.1, 0, -CUBE / 2]))
    assert hold(game, game.tuning.vanish) == ["return"]
    assert distance_to_solids(game.floor.rooms, game.hero.bodies.position)[0] >= RADIUS


def test_the_charge_drains_and_refills_but_not_inside_a_cube():
    game = dungeon("@ooooo.", difficulty="easy")
    shoot(game, 1, 1, 2)
    walk(game, 1, 2)
    game.charge = 0.75
    for column in (3, 4, 5):
        assert "vanish" in shoot(game, 1, 1, column)
    hold(game, 1)
    assert game.charge == 0
    assert shoot(game, 1, 1, 6) == ["empty"]
    walk(game, 1, 1)
    hold(game, 4 * game.tuning.refill)
    assert game.charge == 1


def test_he_can_jump_but_not_out_of_a_pit_and_can_then_give_up():
    game = dungeon("#.#", "@.b", "...")
    assert not game.is_stuck
    walk(game, 1, 2, run=False)
    hold(game, 1)
    assert where(game) == (1, 1, 2)
    assert game.is_stuck
    for yaw in np.linspace(0, 6, 9):
        assert "jump" in hold(game, 1.5, yaw, forward=1, run=True, jump=True)
        assert where(game) == (1, 1, 2)
    assert "surrender" not in hold(game, 0.6, throw=True) + hold(game, 0.1)
    assert "surrender" in hold(game, 1.1, throw=True)
    assert (where(game), game.chances) == ((2, 1, 1), game.tuning.chances - 1)


@pytest.mark.parametrize(("gap", "cleared"), [(".", True), ("..", False)])
def test_a_running_jump_clears_one_cube_and_not_two(gap, cleared):
    game = dungeon(f"##{gap}##", f"@.{gap}..", f"..{gap}..")
    while game.eye[0] < 3 * CUBE:
        hold(game, STEP, EAST, forward=1, run=True)
    hold(game, STEP, EAST, forward=1, run=True, jump=True)
    hold(game, 1.5, EAST, forward=1, run=True)
    assert (where(game)[0] == 2) == cleared


def test_he_drops_through_a_floor_that_he_shoots():
    game = dungeon(".", "o", "@")
    assert "land" in shoot(game, 2, 1, 1) + hold(game, 1.5)
    assert where(game) == (1, 1, 1)


def test_buried_stairs_are_climbed_by_shooting_their_lid():
    game = dungeon("@>#", "#o.")
    walk(game, 1, 3)
    assert where(game)[0] == 1
    hold(game, 1, WEST, forward=1)
    hold(game, STEP, EAST, 0.3, shoot=True)
    walk(game, 1, 3)
    assert where(game) == (2, 1, 3)


def test_a_battery_falls_through_bars_when_the_cube_under_it_goes():
    game = dungeon("@.", "#=", "#o", "#b")
    walk(game, 1, 2)
    assert "battery" in shoot(game, 3, 1, 2) + hold(game, 2)


def test_a_battery_that_a_cube_closes_on_goes_back_on_top():
    game = dungeon("@.o", "..b")
    (battery,) = np.flatnonzero(game.floor.loot.room == room_at(game, 2, 1, 3))
    shoot(game, 1, 1, 3)
    hold(game, 2)
    assert cube_of(game, game.floor.loot.position[battery]) == (1, 1, 3)
    hold(game, game.tuning.vanish)
    assert cube_of(game, game.floor.loot.position[battery]) == (2, 1, 3)


@pytest.mark.parametrize("roof", ["#o" * 7, "." * 14])
@pytest.mark.parametrize("way", [1, -1])
def test_bodies_slide_along_abutting_cubes_at_any_angle_without_catching(roof, way):
    """Floor, wall and ceiling are each of several kinds of cube, so every seam is crossed."""
    mixed = "#o=oo#==#o##oo"
    game = dungeon(f"{mixed} {mixed[::-1]}", f"{mixed} @{'.' * 13}", f"{mixed} {roof}")
    angles = np.radians(np.linspace(0, 85, 18))
    wishes = RUN_SPEED * direction(way * (EAST + angles))[:, :2]
    start = middle(game, 2, 2, 2 if way > 0 else 13) + np.array([0, 0.9, -CUBE / 2])
    walkers = Walkers(game.floor.rooms, np.tile(start, (len(angles), 1)))
    speeds = []
    for _ in range(330):
        before = walkers.feet
        walkers.step(wishes, False, STEP)
        speeds.append(way * (walkers.feet - before)[:, 0] / STEP)
        assert walkers.grounded.all()
        assert np.abs(walkers.feet[:, 2] - start[2]).max() < 1e-3
    # A catch would be a dip in speed. From rest, it only ever rises.
    assert np.diff(speeds[30:], axis=0).min() > -0.02
    assert np.allclose(speeds[-1], RUN_SPEED * np.cos(angles), atol=0.02)


@pytest.mark.soak
def test_no_play_puts_him_inside_anything_solid(soak):
    game = dungeon("o>oo. o=o^o o.o.o", "oo.o. .o.oo @.>o.", "..o.o o=... .o.o.")
    game.chances, random = 10**6, np.random.default_rng(1)
    for _ in range(20_000 if soak else 150):
        look, keys = (random.uniform(0, 7), random.uniform(-1.4, 1.4)), random.random(2) < 0.5
        hold(game, 0.4, *look, forward=1, run=True, jump=keys[0], shoot=keys[1])
        assert not game.floor.rooms.solid[game.room]
        assert distance_to_solids(game.floor.rooms, game.hero.bodies.position)[0] > RADIUS - 0.01
    assert game.shots > 20
