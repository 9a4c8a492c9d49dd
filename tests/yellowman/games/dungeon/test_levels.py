"""The shipped levels as puzzles, and the bot on them and on maps that it has never seen."""

from functools import partial

import numpy as np
import pytest

from tests.dungeons import autoplay, compiled, dungeon, hold, map_text, shipped, shoot, walk
from yellowman.directions import turn_between
from yellowman.games.dungeon.rules import Dungeon
from yellowman.games.dungeon.survey import Survey
from yellowman.world.controls import MAX_PITCH, STEP
from yellowman.world.cubes import BELOW, Kind
from yellowman.world.rooms import NOWHERE

CELLS, WORKS, HIVE, SURFACE = LEVELS = range(4)


def can_finish(index, shots=4, allows=lambda terrain, move: True):
    """Whether each battery can be fetched from the cell, and taken on to the teleporter."""
    game = Dungeon([shipped()[index]], 0)
    survey = Survey(game.level, shots)
    for battery in game.errands:
        state = game.room, 0
        for room in (battery, game.floor.teleporter_room):
            is_goal = survey.fetch(room)[0].__contains__
            route = survey.route(state, is_goal, allows=partial(allows, survey.terrain))
            if route is None:
                return False
            state = route[-1][1] if route else state
    return True


@pytest.mark.parametrize("index", LEVELS)
def test_each_level_can_be_won_and_not_even_by_flying_without_a_shot(index):
    assert can_finish(index)
    game = Dungeon([shipped()[index]], 0)
    reached, rooms = [game.room], game.level.rooms
    for room in reached:
        beyond = set(rooms.beyond[rooms.faces_of(room)].tolist()) - {NOWHERE, *reached}
        reached += [each for each in beyond if not rooms.solid[each]]
    assert game.floor.teleporter_room not in reached
    assert not set(game.errands) <= set(reached)


@pytest.mark.parametrize(("index", "needed"), [(CELLS, 4), (WORKS, 3), (HIVE, 3), (SURFACE, 4)])
def test_each_level_needs_several_shots_from_one_charge(index, needed):
    assert can_finish(index, needed)
    assert not can_finish(index, needed - 1)


def digs_down(_, move):
    return move.drop and move.shot != NOWHERE


def lifts_a_lid(terrain, move):
    return terrain.kind[move.via] == Kind.STAIRS and move.shot != NOWHERE


def stands_on_a_lid(terrain, move):
    under = terrain.beside[move.to][BELOW]
    stairs = NOWHERE if under == NOWHERE else terrain.beside[under][BELOW]
    return stairs != NOWHERE and terrain.kind[stairs] == Kind.STAIRS


@pytest.mark.parametrize(
    ("index", "idea"),
    [
        (WORKS, digs_down),
        (WORKS, lambda _, move: move.leap),
        (HIVE, lifts_a_lid),
        (HIVE, stands_on_a_lid),
        (SURFACE, lifts_a_lid),
    ],
)
def test_a_level_cannot_be_won_without_its_idea(index, idea):
    assert not can_finish(index, allows=lambda terrain, move: not idea(terrain, move))


def test_a_battery_of_the_works_must_be_shot_down_through_bars():
    floor = Dungeon([shipped()[WORKS]], 0).floor
    marks = {floor.survey.fetch(room)[1] for room in floor.loot.room.tolist()} - {NOWHERE}
    (mark,) = marks
    assert {floor.terrain.kind[room] for room in floor.terrain.beside[mark][:4]} == {Kind.BARS}


@pytest.mark.parametrize("index", LEVELS)
def test_wherever_he_can_stand_in_the_open_there_is_a_way_on_that_costs_no_chance(index):
    game = Dungeon([shipped()[index]], 0)
    survey = game.floor.survey
    home = survey.leading_to(frozenset([game.floor.teleporter_room]))
    for room in set(survey.rests) - {room for room, spent in home if not spent}:
        assert (game.room, 0) not in survey.leading_to(frozenset([room]))


@pytest.mark.slow
@pytest.mark.soak
def test_the_bot_wins_most_seeds_with_a_players_hand_and_needs_its_time(soak):
    seeds, wins = range(20 if soak else 3), 0
    for seed in seeds:
        game = Dungeon(shipped(), seed)
        before = game.controls
        for controls, _ in autoplay(game, 700):
            assert abs(turn_between(before.yaw, controls.yaw)) <= 6.001 * STEP
            assert abs(before.pitch - controls.pitch) <= 6.001 * STEP
            assert abs(controls.pitch) <= MAX_PITCH
            assert max(abs(controls.forward), abs(controls.right)) <= 1
            before = game.controls
        wins += game.outcome == "won"
        assert game.outcome != "won" or game.seconds > 180
    assert wins > len(seeds) / 2


def test_one_seed_gives_one_run_and_seeds_differ():
    hashes = []
    for seed in (5, 5, 6):
        game = Dungeon(shipped()[:1], seed)
        list(autoplay(game, 15))
        hashes.append(game.report()["state_hash"])
    assert hashes[0] == hashes[1] != hashes[2]


def test_a_careless_player_loses_the_shipped_game():
    game = Dungeon(shipped(), 0)
    while game.outcome == "unfinished" and game.seconds < 120:
        hold(game, 1.1)
        walk(game, 12, 7)
        shoot(game, 1, 12, 8)
        walk(game, 12, 8)
        hold(game, game.tuning.vanish)
    assert (game.outcome, game.chances) == ("lost", 0)


def test_the_bot_leaves_a_one_way_drop_until_last():
    game = dungeon("bT##########", ".###########", ".@..bbbbbbbb")
    list(autoplay(game, 40))
    assert (game.outcome, game.captures) == ("won", 0)


def test_the_bot_spends_a_chance_where_a_map_leaves_no_other_way():
    game = dungeon("b#bbbbbbbbT", ".@.########")
    list(autoplay(game, 40))
    assert (game.outcome, game.captures) == ("won", 1)


def level_of(grid):
    return compiled(map_text(*(" ".join(map("".join, each)) for each in grid)))


def random_dungeon(random):
    """A jumble of every kind of cube, with batteries wherever the survey finds a way and back."""
    while True:
        shares = np.array([12, 7, 5, 1, 1, 1, 1, 1])
        grid = random.choice(list(".o#=^v<>"), (3, 7, 10), p=shares / shares.sum())
        is_lidded = np.concatenate([grid[1:] == "#", np.ones_like(grid[:1], bool)])
        grid[is_lidded & np.isin(grid, list("^v<>"))] = "."
        grid[0, 3, 5] = "@"
        game = Dungeon([level_of(grid)], 0)
        survey, home, cubes = game.floor.survey, game.room, game.level.cubes
        places = [
            (k - 1, 9 - j, i - 1)
            for room, (i, j, k) in zip(survey.rests, cubes.cell[survey.rests].tolist(), strict=True)
            if room != home
            and survey.terrain.kind[room] == Kind.AIR
            and cubes.kind[i, j, k - 1] in (Kind.HARD, Kind.BARS)
            and (room, 0) in survey.leading_to(frozenset([home]))
            and (home, 0) in survey.leading_to(frozenset([room]))
        ]
        if len(places) >= 12 and len({place[0] for place in places}) > 1:
            for symbol, place in zip("bbbbbbbbbTc$", random.permutation(places), strict=False):
                grid[tuple(place)] = symbol
            return level_of(grid)


@pytest.mark.soak
def test_the_bot_plans_its_way_through_random_maps(soak):
    outcomes = []
    for seed in range(100 if soak else 5):
        game = Dungeon([random_dungeon(np.random.default_rng(seed))], seed)
        list(autoplay(game, 300))
        outcomes.append(game.outcome)
    assert outcomes.count("won") >= 0.95 * len(outcomes), outcomes
