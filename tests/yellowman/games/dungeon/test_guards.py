"""Guards, the trail, chances and the teleporter."""

import numpy as np
import pytest

from tests.dungeons import (
    compiled,
    cube_of,
    dungeon,
    hold,
    map_text,
    middle,
    room_at,
    shoot,
    walk,
    where,
)
from yellowman.errors import UserError
from yellowman.games.dungeon.guards import GONE, PATROLLING, TRACKING
from yellowman.games.dungeon.rules import Dungeon
from yellowman.world.controls import STEP
from yellowman.world.cubes import Cubes


def lay_trail(game, *cubes):
    """As if he had just come through some cubes, in that order."""
    hold(game, len(cubes) * STEP + STEP)
    for age, cube in enumerate(cubes[::-1], 1):
        game.floor.trail[room_at(game, *cube)] = game.steps - age


def guard_at(game):
    return cube_of(game, game.floor.guards.walkers.bodies.position[0])


def test_his_scent_lies_where_he_went_and_fades():
    game = dungeon("@... ....")
    walk(game, 1, 4)
    went = [room_at(game, 1, 1, column) for column in range(1, 5)]
    assert np.flatnonzero(game.floor.scent).tolist() == sorted(went)
    assert (np.diff(game.floor.scent[went]) > 0).all()
    hold(game, game.tuning.fade)
    assert np.flatnonzero(game.floor.scent).tolist() == went[-1:]


def test_a_guard_follows_the_trail_and_not_the_shortest_way():
    game = dungeon("G......@ .######. ........", difficulty="hard")
    loop = [(1, 2, 1), *((1, 3, column) for column in range(1, 9)), (1, 2, 8)]
    lay_trail(game, *loop)
    seen = set()
    while not game.captures and game.seconds < 15:
        seen.add(guard_at(game))
        hold(game, STEP)
    assert game.captures == 1
    assert seen >= set(loop)


def test_a_guard_is_blind_and_smells_nothing_through_bars():
    game = dungeon("@=G.")
    assert hold(game, 15) == []


def test_a_guard_leaps_a_pit_under_a_ceiling():
    game = dungeon("#.#", "G.@")
    kinds = hold(game, 4)
    assert kinds.index("scent") < kinds.index("leap") < kinds.index("caught")


def test_a_guard_hops_a_crate():
    game, highest = dungeon("Gc@"), 0
    floor = game.floor.guards.feet[0, 2]
    while not game.captures and game.seconds < 6:
        hold(game, STEP)
        highest = max(highest, game.floor.guards.feet[0, 2] - floor)
    assert game.captures
    assert highest > 0.5


def test_a_guard_walks_round_a_pit_too_wide_to_leap():
    game = dungeon("#..# ####", "G..@ ....")
    lay_trail(game, (2, 2, 2))
    kinds = hold(game, 7)
    assert "caught" in kinds
    assert "leap" not in kinds


def test_a_guard_follows_him_up_stairs():
    game = dungeon("G>##", "#.>#", "##.@")
    lay_trail(game, (1, 1, 2), (2, 1, 3))
    assert "caught" in hold(game, 7)


def test_a_cube_that_closes_behind_him_throws_a_guard_off_the_scent():
    game = dungeon("G.......@o.")
    shoot(game, 1, 1, 10)
    walk(game, 1, 11)
    hold(game, 2)
    lay_trail(game, *((1, 1, column) for column in range(1, 10)))
    kinds = hold(game, 12)
    assert kinds.index("scent") < kinds.index("baffled")
    assert not game.captures
    assert game.floor.guards.state[0] == PATROLLING


def test_a_guard_that_is_dropped_into_a_cube_is_caught_and_later_re_forms():
    game = dungeon("#####o", "@====G")
    guards = game.floor.guards
    game.floor.vanish(room_at(game, 1, 1, 6))
    assert hold(game, game.tuning.vanish + 0.1) == ["return", "trapped"]
    assert (guards.state[0], game.trapped) == (GONE, 1)
    assert hold(game, game.tuning.reform) == ["reform"]
    assert guard_at(game) == (2, 1, 6)


def test_a_guard_that_is_dropped_through_a_floor_is_gone_too():
    game = dungeon("#####.", "#####o", "@====G")
    game.floor.vanish(room_at(game, 2, 1, 6))
    assert hold(game, 3) == ["trapped"]


def test_guards_jostle_and_do_not_walk_through_each_other():
    game = dungeon("GGGG.@ GGGG..", "...... ......")
    game.chances, guards, least = 100, game.floor.guards, np.inf
    for _ in range(600):
        hold(game, STEP)
        apart = np.linalg.norm(guards.feet[:, None] - guards.feet, axis=2)
        least = min(least, apart[np.triu_indices(8, 1)].min())
    assert 0.55 < least < 1.2


@pytest.mark.parametrize(("difficulty", "chances"), [("easy", 6), ("normal", 4), ("hard", 3)])
def test_an_idle_player_within_reach_loses_every_chance(difficulty, chances):
    game = dungeon("@.G", difficulty=difficulty)
    kinds = hold(game, 40)
    assert (kinds.count("caught"), kinds[-1], game.outcome) == (chances, "lost", "lost")
    assert hold(game, 1, shoot=True) == []


def test_being_caught_returns_him_to_the_cell_with_his_batteries():
    game = dungeon("@b.....G")
    assert "caught" in walk(game, 1, 8)
    assert (where(game), game.batteries, game.chances) == ((1, 1, 1), 1, game.tuning.chances - 1)
    assert not game.floor.scent.any()
    assert TRACKING not in game.floor.guards.state
    assert np.allclose(game.floor.guards.feet[0, :2], middle(game, 1, 1, 8)[:2])


def test_a_chest_is_worth_one_more_chance_once():
    game = dungeon("@$.")
    assert (walk(game, 1, 3) + walk(game, 1, 1)).count("chest") == 1
    assert game.chances == game.tuning.chances + 1


def test_nine_batteries_power_the_teleporter_to_the_next_level_and_the_last_wins():
    level = compiled(map_text("@bbbbbbbbTb"))
    game = Dungeon([level, level], 0)
    for index, ending in enumerate(([], ["won"])):
        assert (game.level_index, game.batteries, where(game)) == (index, 0, (1, 1, 1))
        hold(game, 1.1)
        assert walk(game, 1, 10) == ["battery"] * 8 + ["unpowered"]
        assert walk(game, 1, 11) == ["battery", "powered"]
        assert walk(game, 1, 10) == ["teleport", *ending]
    assert game.outcome == "won"


def test_a_hint_shows_near_its_cube_and_not_through_a_wall():
    game = dungeon("@#1 .#. ...", more='[legend]\n1 = { kind = "hint", text = "Mind the gap" }')
    hold(game, 0.1)
    assert game.hint is None
    walk(game, 3, 1)
    walk(game, 3, 3)
    assert game.hint == "Mind the gap"


def test_a_level_of_rooms_is_refused():
    level = compiled(map_text("@"))._replace(cubes=Cubes.none())
    with pytest.raises(UserError, match="slices"):
        Dungeon([level], 0)
