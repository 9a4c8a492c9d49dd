"""Picking up, choosing, using and dropping."""

import pytest

from tests.reefs import FLOOR, face, first, play, pool, press, put, take
from yellowman.games.reef.hands import REACH, SLOTS
from yellowman.games.reef.items import RADIUS, ROCK
from yellowman.games.reef.rules import CARRYING_COST, MEAL
from yellowman.games.reef.things import PEARLS, Chest, Key, Pearl, Rock, Turtle, Urchin, Wand
from yellowman.world.plan import Prop, Room, rectangle

LOW = FLOOR + 0.6


def rocks(count):
    return [Rock(at=(2 * index - 7, 8)) for index in range(count)]


def test_she_takes_only_what_she_faces_within_reach_and_sight():
    game = pool(
        Rock(at=(0, 6)), Rock(at=(1.5, 6)), props=[Prop(rectangle((0, 7), (3, 0.2)), -10, -7)]
    )
    for place, facing in (((0, 5.9 - REACH), (0, 6)), ((0, 4), (0, 0)), ((0, 8), (0, 6))):
        put(game, (*place, LOW), (*facing, LOW))
        assert press(game, "take") == [] and game.held == -1
    put(game, (0, 4, LOW), (1.5, 6, LOW))
    assert press(game, "take") == ["take"]
    assert game.held == 1 and game.items.is_out.tolist() == [True, False]


def test_the_key_held_down_takes_one_thing_in_passing():
    put(game := pool(Rock(at=(0, 6)), Rock(at=(0, 8))), (0, 0, LOW))
    assert play(game, 3, forward=1, take=True).count("take") == 1


def test_she_chooses_by_slot_or_by_stepping_and_her_bag_fills():
    game = pool(*rocks(SLOTS + 1), Pearl(at=(0, -8)))
    for item in range(1, SLOTS + 1):
        assert take(game, item) == ["take"] and game.held == item
    assert take(game, SLOTS + 1) == ["refuse"] and game.refusal == "full"
    assert take(game, 0) == ["pearl"]
    for controls, held in (({"slot": 2}, 3), ({"cycle": 1}, 4), ({"cycle": -4}, SLOTS)):
        assert play(game, **controls) == ["choose"] and game.held == held


def test_dropped_things_sink_and_stack_and_fall_when_one_is_taken_from_under_them():
    game = pool(*rocks(3))
    heights, radius = game.items.position[:, 2], RADIUS[ROCK]
    for item in range(3):
        take(game, item)
    put(game, (0, 0, -5))
    for slot in range(3):
        play(game, slot=slot)
        assert press(game, "drop") == ["drop"] and game.held == -1
    play(game, 1)
    assert (heights > -7).all() and (heights < -5.5).all()
    assert play(game, 4).count("land") == 3
    assert sorted(heights) == pytest.approx([FLOOR + radius * odd for odd in (1, 3, 5)], abs=0.01)
    put(game, (0, -0.5, FLOOR + 0.46), (0, 1.1, FLOOR))
    assert press(game, "take")[0] == "take" and game.held == heights.argmin()
    play(game, 1)
    rest = sorted(heights[game.items.is_out])
    assert rest == pytest.approx([FLOOR + radius, FLOOR + 3 * radius], abs=0.01)


def test_things_in_a_map_start_at_rest_on_props_and_on_each_other():
    block = Prop(rectangle((5, 5), (2, 2)), FLOOR, -7)
    game = pool(Key(at=(0, 5), lift=1), Key(at=(5, 5), lift=4), Rock(at=(0, 5)), props=[block])
    assert game.items.position[:, 2] == pytest.approx([-9.44, -6.84, -9.8], abs=0.01)


def test_nothing_can_be_dropped_where_she_cannot_get_it_back():
    crack = Room(rectangle((0, 6), (0.5, 4)), "crack", FLOOR - 6, height=6)
    take(game := pool(Key(at=(5, 5)), more=[crack]), 0)
    put(game, (0, 5, -8))
    assert press(game, "drop") == ["refuse"] and game.held == 0


def test_a_key_in_hand_opens_one_chest_whose_contents_can_then_be_taken():
    chests = Chest(at=(0, 6), holds=("pearl", "wand")), Chest(at=(6, 6))
    game = pool(Key(at=(-6, 0)), *chests)
    items, pearl = game.items, first(game, "pearl")
    assert take(game, 1) == press(game, "use") == ["refuse"] and game.refusal == "locked"
    take(game, 0)
    play(game, slot=3)
    assert take(game, 1) == ["refuse"] and not items.is_out[pearl]
    play(game, slot=0)
    assert press(game, "use") == ["unlock"] and items.is_open[1] and game.held == -1
    play(game, 2)
    assert take(game, pearl) == ["pearl"] and take(game, first(game, "wand")) == ["take"]
    assert take(game, 2) == ["refuse"] and items.is_locked[2]


def test_an_unlocked_chest_needs_no_key():
    game = pool(Chest(at=(0, 6), locked=False, holds=("key",)))
    assert take(game, 0) == ["unlock"] and game.items.is_out[1]


def test_a_rock_cracks_an_urchin_which_then_heals_her():
    (game := pool(Rock(at=(5, 0)), Urchin(at=(0, 6)))).health = 0.3
    face(game, 1)
    assert press(game, "use") == ["refuse"]
    take(game, 0)
    face(game, 1)
    assert press(game, "use") == ["crack"] and game.health == 0.3
    assert press(game, "use") == ["eat"] and game.health == 0.3 + MEAL
    assert game.held == 0 and not game.items.is_out[1]


@pytest.mark.parametrize("cracked", [False, True])
def test_carrying_an_urchin_for_later_costs_a_little_health(cracked):
    (game := pool(Rock(at=(5, 0)), Urchin(at=(0, 6), cracked=cracked))).health = 0.5
    take(game, 0)
    take(game, 1)
    play(game, 3)
    assert game.health == 0.5 - CARRYING_COST
    assert press(game, "use") + press(game, "use") == (
        ["eat", "refuse"] if cracked else ["crack", "eat"]
    )
    assert game.health == 0.5 - CARRYING_COST + MEAL and game.held == -1


def test_picking_up_an_urchin_never_kills_and_a_meal_never_overfills():
    (game := pool(Urchin(at=(0, 6), cracked=True))).health = 0.02
    take(game, 0)
    assert 0 < game.health < 0.02
    game.health = 0.9
    assert press(game, "use") == ["eat"] and game.health == 1


def test_a_lost_turtle_that_is_carried_to_its_mother_earns_one_pearl():
    mother, other = Turtle(at=(0, -14), role="mother", range=1), Turtle(at=(8, 0), range=1)
    game = pool(Turtle(at=(0, 14), role="lost", range=1), mother, other)
    creatures, turtle, gift = game.creatures, first(game, "turtle"), first(game, "pearl")

    def visit(who):
        put(game, creatures.position[who] + (0, -2.5, 0), creatures.position[who])
        return play(game, 0.2)

    assert visit(1) == [] and press(game, "take") == []
    assert take(game, turtle) == ["take"] and creatures.is_carried[0] and visit(2) == []
    put(game, (-5, 0, -6))
    assert press(game, "drop") == ["drop"] and not creatures.is_carried[0]
    play(game, 5)
    assert take(game, turtle) == ["take"] and not game.items.is_out[gift]
    assert visit(1) == ["gift"] and game.held == -1
    play(game, 3)
    assert "pearl" in take(game, gift) and game.errands() == []
    visit(0)
    assert "take" not in press(game, "take")


def test_ten_pearls_win():
    game = pool(*(Pearl(at=(0, 3 * index - 14)) for index in range(PEARLS)), Wand(at=(8, 8)))
    for item in range(PEARLS - 1):
        assert take(game, item) == ["pearl"] and game.outcome == "unfinished"
    assert take(game, PEARLS - 1) == ["pearl", "won"] and game.report()["outcome"] == "won"
