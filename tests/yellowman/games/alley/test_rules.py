"""Each of the alley's rules, at one street corner."""

import math

import numpy as np
import pytest

from tests.alleys import CORNER, shoot, towards, until
from tests.keeps import compiled, hold, kinds
from yellowman.directions import direction, turn_between, unit, yaw_of
from yellowman.errors import UserError
from yellowman.games.alley.difficulty import TUNING
from yellowman.games.alley.events import CRIES, LADIES_CRIES
from yellowman.games.alley.rules import TRUCE
from yellowman.games.alley.things import Aid, Gunman, Innocent
from yellowman.world.controls import Controls

AHEAD = Gunman(at=(5, 12), facing=180)
HIDDEN = Gunman(at=(21, 15.5), role="ambush", facing=90)
SKYWARD = Controls(pitch=1.4, shoot=True)


def height_of(game, joint, who=0):
    return game.cast.point(who, joint)[2]


@pytest.mark.parametrize("difficulty", TUNING)
def test_a_gunman_who_sees_him_raises_his_arm_and_fires_after_a_fair_warning(corner, difficulty):
    game = corner(AHEAD, difficulty=difficulty)
    raised = until(game, "cock", 3)
    assert until(game, "volley", TUNING[difficulty].warning - 0.05) is None
    wrist, muzzle = game.cast.point(0, "RightHand", np.array([0, 0.07, 0])), game.cast.muzzle(0)
    assert muzzle[2] > 1.3 and unit(muzzle - wrist) @ unit(game.street.eye - muzzle) > 0.97
    assert until(game, "volley", 0.3) - raised >= TUNING[difficulty].warning - 1e-6


@pytest.mark.parametrize(
    "gunman",
    [Gunman(at=(20, 15.5), facing=90), Gunman(at=(5, 12)), Gunman(at=(5, 30), facing=180)],
    ids=["round the corner", "with his back turned", "lost in the fog"],
)
def test_one_who_cannot_see_him_does_nothing(corner, gunman):
    assert not hold(corner(gunman), Controls(), 6)


def test_taking_cover_during_the_warning_stops_the_shot(corner):
    game = corner(AHEAD)
    until(game, "cock", 3)
    game.street.hero.stand((20, 15.5, 0))
    assert "volley" not in kinds(hold(game, Controls(), 2)) and not game.street.aiming


def test_no_gunman_fires_through_an_innocent(corner):
    game = corner(AHEAD, Innocent(at=(5, 7)))
    assert until(game, "volley", 10) and abs(game.people[0].feet[0] - 5) > 0.5


@pytest.mark.parametrize("difficulty", TUNING)
def test_only_so_many_aim_at_once(corner, difficulty):
    game = corner(*(Gunman(at=(x, 12), facing=180) for x in (1, 3, 5, 7)), difficulty=difficulty)
    counts = [(game.step(Controls()), len(game.street.aiming))[1] for _ in range(200)]
    assert max(counts) == TUNING[difficulty].at_once


def test_an_ambush_waits_until_he_is_near_and_then_comes_round_the_corner(corner):
    game = corner(Gunman(at=(13, 15.5), role="ambush", facing=90))
    assert not hold(game, Controls(), 2)
    assert until(game, "alert", 6, Controls(forward=1)) and game.street.eye[1] > 8
    assert until(game, "volley", 6) and game.people[0].feet[0] < 12


def test_a_prowler_closes_in_and_a_guard_keeps_his_distance(corner):
    ranges = {}
    for role in ("prowler", "guard"):
        game = corner(Gunman(at=(4, 23), facing=180, role=role))
        hold(game, Controls(), 9)
        ranges[role] = math.dist(game.people[0].feet, game.street.eye)
    assert ranges["prowler"] < 13 and ranges["guard"] > 19


def test_gunfire_brings_those_who_hear_it(corner):
    game = corner(Gunman(at=(13, 15.5), role="prowler", facing=-90))
    game.step(SKYWARD)
    assert until(game, "volley", 8)


def test_an_idle_player_is_hunted_down_and_loses(corner):
    game = corner(HIDDEN, difficulty="hard")
    assert until(game, "lost", 120) > 45 and game.outcome == "lost"
    assert game.step(Controls(forward=1)) == []


def test_a_moving_target_is_hit_less(corner):
    wounds = []
    for pace in (0, 1):
        game, events = corner(AHEAD), []
        for turn in range(36):
            game.life = 1
            events += hold(game, Controls(right=pace * (-1) ** turn, run=True), 1.1)
        wounds.append(kinds(events).count("hurt") / kinds(events).count("volley"))
    assert wounds[1] < 0.75 * wounds[0]


@pytest.mark.parametrize(("joint", "shots"), [("Head", 1), ("Spine", 2), ("LeftLowerLeg", 3)])
def test_where_he_is_hit_decides_how_many_shots_kill_and_the_last_kill_wins(corner, joint, shots):
    game = corner(Gunman(at=(5, 7)))
    offset = (0, 0, 0.08 if joint == "Head" else -0.15 if "Leg" in joint else 0)
    while game.outcome == "unfinished":
        events = shoot(game, 0, joint, offset)
    assert (game.outcome, game.shots, game.hits) == ("won", shots, shots) and "won" in kinds(events)


@pytest.mark.parametrize("person", [AHEAD, Innocent(at=(5, 12), facing=180)])
def test_the_gap_between_the_legs_is_a_miss(corner, person):
    game = corner(person, HIDDEN)
    who = next(each.who for each in game.people if each.feet[0] == 5)
    hold(game, Controls(pitch=1), 0.3)
    shins = [
        game.cast.point(who, f"{side}Foot", np.array([0, 0, 0.1])) for side in ("Left", "Right")
    ]
    assert [game.aim(towards(game, shin)).limb.joint[:4] for shin in shins] == ["Left", "Righ"]
    events = game.step(towards(game, np.mean(shins, axis=0), shoot=True))
    assert "hit" not in kinds(events)
    assert next(each for each in events if each.kind == "ricochet").position[1] > 12.5


def test_the_nearest_is_hit_and_a_prop_or_a_wall_shelters(corner):
    game = corner(Gunman(at=(5, 9)), Innocent(at=(5, 6)), Gunman(at=(9.5, 11)), HIDDEN)
    targets = [game.aim(towards(game, np.add(each.feet, (0, 0, 1.2)))) for each in game.gunmen]
    assert targets[0].limb.who == game.innocents[0].who
    assert targets[1].limb is None and math.dist(targets[1].position[:2], (8, 8)) < 1
    assert targets[2].limb is None and targets[2].position[0] == pytest.approx(10, abs=0.3)


@pytest.mark.parametrize("facing", [0, 180])
@pytest.mark.parametrize("at", [(5, 8), (0.45, 6), (5, 31.5)])
def test_the_killed_fall_and_lie_clear_of_the_walls(corner, facing, at):
    game = corner(Gunman(at=at, facing=facing), HIDDEN)
    assert "kill" in kinds(shoot(game, 0))
    assert "thud" in kinds(hold(game, Controls(), 2))
    head = game.cast.point(0, "Head")
    hold(game, Controls(), 2)
    assert head[2] < 0.4 and 0 < head[0] < 10 and head[1] < 32
    assert game.cast.point(0, "Head") == pytest.approx(head, abs=0.01)


def test_the_last_gunman_still_falls_after_the_ending(corner):
    game = corner(AHEAD)
    shoot(game, 0)
    report = game.report()
    for _ in range(120):
        game.linger()
    assert height_of(game, "Head") < 0.4 and game.report() == report


@pytest.mark.parametrize(
    ("person", "own"),
    [
        (AHEAD, CRIES),
        (Innocent(at=(5, 12)), CRIES),
        (Innocent(at=(5, 12), figure="lady"), LADIES_CRIES),
    ],
)
def test_a_death_picks_one_of_three_cries(corner, person, own):
    deaths = (kinds(shoot(corner(person, seed=seed), 0)) for seed in range(12))
    cries = [{*CRIES, *LADIES_CRIES} & set(each) for each in deaths]
    assert {len(each) for each in cries} == {1} and set.union(*cries) == set(own)
    assert len(set(own)) == 3


def test_a_shot_meets_a_runner_where_he_was_seen_between_two_steps(corner):
    game = corner(Innocent(at=(2, 12), route=((9, 12),)))
    hold(game, Controls(), 2)
    hold(game, Controls(right=1, run=True), 0.3)
    look = towards(game, game.cast.point(0, "Head", np.array([0, 0, 0.08])))
    struck = game.aim(look).position
    game.step(Controls(right=1, run=True))
    assert game.aim(look._replace(seen=0.0)).position == pytest.approx(struck, abs=1e-4)
    assert math.dist(game.aim(look).position, struck) > 0.02


def test_a_first_aid_box_stops_a_bullet_until_it_is_used(corner):
    game = corner(Innocent(at=(5, 8.5)), Aid(at=(5, 8)))
    look = towards(game, game.cast.point(0, "LeftLowerLeg"), shoot=True)
    assert set(kinds(game.step(look))) == {"shot", "thud"}
    game.boxes.is_left[:] = False
    assert game.aim(look).limb.who == 0


def test_shooting_innocents_is_punished_and_can_lose_the_game(corner):
    game = corner(*(Innocent(at=(x, 5), figure="lady") for x in (2, 3.5, 5, 6.5)), HIDDEN)
    assert "wrong" in kinds(shoot(game, 1, "Spine"))
    assert game.life == 0.75 and game.report()["innocents_shot"] == 1
    for who in (2, 3, 4):
        shoot(game, who, "Spine")
    assert game.outcome == "lost" and "4 innocents shot" in game.facts()


def test_innocents_walk_their_routes_and_mood_shows_in_the_gait(corner):
    stoops, paces = [], []
    for mood in (-1, -0.5, 0, 0.5, 1):
        game = corner(Innocent(at=(2, 15), mood=mood, route=((2, 30),), height=1.8))
        hold(game, Controls(), 3)
        start, leans = game.people[0].feet[1], []
        for _ in range(120):
            game.step(Controls())
            leans.append(
                game.cast.point(0, "Head", np.array([0, 0, 0.2]))[1] - game.people[0].feet[1]
            )
        stoops.append(np.mean(leans))
        paces.append(game.people[0].feet[1] - start)
    assert (np.diff(stoops) < -0.03).all() and (np.diff(paces) > 0).all() and paces[0] > 1.5


def test_gunfire_sends_innocents_running_or_freezes_them_and_they_come_back(corner):
    game = corner(*(Innocent(at=(x, 12)) for x in range(1, 10)))
    game.step(SKYWARD)
    hold(game, Controls(pitch=1), 3)
    runners = [each for each in game.people if each.state == "fleeing"]
    assert len(runners) > 3 and all(math.dist(each.feet, (5, 2, 0)) > 15 for each in runners)
    assert {each.state for each in game.people} == {"fleeing", "surrendering"}
    hold(game, Controls(pitch=1), 25)
    assert all(abs(each.feet[1] - 12) < 1.5 for each in game.people)


@pytest.mark.parametrize("figure", ["clerk", "lady"])
def test_an_innocent_who_is_aimed_at_turns_with_both_hands_up(corner, figure):
    game = corner(Innocent(at=(5, 8), figure=figure))
    hold(game, Controls(yaw=1), 1)
    assert height_of(game, "LeftHand") < 1.1
    hold(game, Controls(), 1)
    assert min(height_of(game, "LeftHand"), height_of(game, "RightHand")) > height_of(game, "Head")
    assert direction(game.facing[0])[1] < -0.9


def test_colours_and_builds_come_from_the_map_or_else_vary(corner):
    typed = Gunman(at=(2, 20), coat="#ff0000", hat="#0000ff", skin="#00ff00", height=2.1, girth=1.4)
    game = corner(typed, Gunman(at=(4, 20), height=1.5, girth=0.8), AHEAD, HIDDEN)
    looks = game.cast.looks
    assert looks[0].dyes.tolist() == [[1, 0, 0], [0, 0, 1], [0, 1, 0]]
    assert height_of(game, "Head") / height_of(game, "Head", 1) == pytest.approx(1.4, abs=0.02)
    assert looks[2].height != looks[3].height and (looks[2].dyes != looks[3].dyes).any()


def test_six_shots_empty_the_revolver_and_it_is_reloaded_after_a_lull(corner):
    game = corner()
    deeds = [kind for kind in kinds(hold(game, SKYWARD, 3.9)) if kind in ("shot", "load")]
    assert deeds == ["shot"] * 6 + ["load"] * 6 + ["shot"]
    hold(game, Controls(), 2.5)
    assert game.revolver.rounds == 6 and game.outcome == "unfinished"


def test_first_aid_heals_and_is_where_he_gets_up_with_the_dead_still_dead(corner):
    game = corner(AHEAD, HIDDEN, Aid(at=(5, 5)))
    shoot(game, 0)
    game.life = 0.5
    assert (
        until(game, "aid", 3, Controls(forward=1))
        and game.life == 1
        and not game.boxes.is_left.any()
    )
    game.life = 0
    game.street.hero.stand((5, 25, 0))
    game.retry()
    assert (game.outcome, game.left, game.has_checkpoint) == ("unfinished", 1, True)
    assert math.dist(game.street.eye[:2], (5, 5)) < 1.3


def test_he_gets_up_facing_the_way_on_and_is_not_fired_on_at_once(corner):
    game = corner(AHEAD, Aid(at=(5, 2.5)))
    assert kinds(hold(game, Controls(math.pi), 0.1)).count("checkpoint") == 1
    game.life = 0
    game.retry()
    assert abs(game.controls.yaw) < 0.1
    assert until(game, "cock", TRUCE - 0.1) is None and until(game, "cock", 3)


def test_left_alone_he_recovers_just_out_of_the_red(corner):
    game = corner()
    game.life = 0.1
    hold(game, Controls(), 14)
    assert game.life == 0.4


def test_the_compass_leads_round_the_corner_to_the_next_gunman(corner):
    game = corner(HIDDEN)
    place, metres = game.way_on()
    straight = yaw_of(game.people[0].feet - game.street.eye)
    assert turn_between(straight, yaw_of(place - game.street.eye)) > 0.25 and 22 < metres < 28


def test_the_compiler_refuses_a_route_through_a_wall(tmp_path):
    walker = 'things = [{ kind = "innocent", at = [12, 15], route = [[-4, 15]] }]'
    with pytest.raises(UserError, match=r"toml.*innocent at \(12, 15\).*\(-4, 15\)"):
        compiled(tmp_path, CORNER + walker)


def test_the_compiler_refuses_a_gunman_who_is_cut_off(tmp_path):
    """The lane is joined to the street, but is too narrow to enter."""
    apart = CORNER.replace("[10, 17]", "[10, 14.3]")
    with pytest.raises(UserError, match=r"toml.*no way on foot.*gunman at \(20, 15\)"):
        compiled(tmp_path, apart + 'things = [{ kind = "gunman", at = [20, 15] }]')


def test_the_last_gunman_comes_looking(corner):
    game = corner(AHEAD, HIDDEN)
    shoot(game, 0)
    assert until(game, "volley", 30)


def test_the_compass_leads_to_first_aid_when_he_is_badly_hurt(corner):
    game = corner(HIDDEN, Aid(at=(1, 2)))
    assert game.goal[0][0] == 21
    game.life = 0.5
    hold(game, Controls(), 0.4)
    assert game.way_on()[1] == pytest.approx(4, abs=0.1)
