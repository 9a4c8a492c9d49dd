import math

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from tests.keeps import YARD, autoplay, compiled, hold, kinds, look_at, throw
from yellowman.directions import UP, direction, unit
from yellowman.games.keep.lobs import flight
from yellowman.games.keep.minds import STRIKING
from yellowman.games.keep.rules import RUN_SPEED, WALK_SPEED, Keep
from yellowman.view.camera import FollowCamera
from yellowman.world.controls import STEP, Controls
from yellowman.world.gravity import GRAVITY

FIRST, SECOND, LAST = range(3)


@pytest.fixture(scope="module")
def level(tmp_path_factory):
    return compiled(tmp_path_factory.mktemp("yard"), YARD)


def light(game, fire):
    return throw(game, look_at(game, game.hearths.coals[fire]))


def in_the_hall(level, difficulty="normal"):
    """He has felled the yard's sentinel, and has just lit the fire that wakes the hall's."""
    game = Keep(level, 0, difficulty)
    light(game, FIRST)
    while not game.felled:
        game.step(look_at(game, game.host.centres[0])._replace(shoot=True))
    game.hero.stand((2, 19, 0))
    assert "lit" in kinds(light(game, SECOND))
    return game


@pytest.mark.parametrize(("run", "speed"), [(False, WALK_SPEED), (True, RUN_SPEED)])
def test_he_is_no_faster_on_a_diagonal_and_turns_to_face_his_way(level, run, speed):
    game = Keep(level, 0)
    hold(game, Controls(forward=1, right=-1, run=run), 1.0)
    assert np.linalg.norm(game.hero.bodies.velocity) == pytest.approx(speed, rel=0.01)
    assert game.facing == pytest.approx(math.pi / 4, abs=0.01)
    hold(game, Controls(yaw=-1, right=1, first_person=True), 1.0)
    assert game.facing == pytest.approx(-1, abs=0.01)


def test_he_and_a_ball_thrown_straight_up_fall_back_under_one_gravity(level):
    game, up = Keep(level, 0), Controls(pitch=math.radians(85))
    events = game.step(up._replace(throw=True)) + hold(game, up, 0.5)
    events += game.step(up._replace(jump=True))
    bodies = game.hero.bodies, game.balls.bodies
    before = [body.velocity[0, 2] for body in bodies]
    events += hold(game, up, 0.5)
    assert np.subtract(before, [body.velocity[0, 2] for body in bodies]) == pytest.approx(
        GRAVITY / 2
    )
    assert game.balls.bodies.position[0, 2] > 8
    events += hold(game, up, 2.5)
    assert kinds(events) == ["throw", "jump", "land", "burst"]
    assert events[-1].position[2] < 0.2 and math.dist(events[-1].position, game.hero.feet[0]) < 4


def test_a_ball_thrown_with_his_nose_to_a_wall_bursts_on_his_side(level):
    game = Keep(level, 0)
    game.hero.stand((3, 15.69, 0))
    assert throw(game, Controls())[-1].room == game.room


@pytest.mark.parametrize("first_person", [False, True])
@pytest.mark.parametrize("point", [(10, 5, 0), (13, 12, 0), (16, 3, 2), (5, 0, 1)])
def test_shots_and_throws_go_where_the_camera_has_the_crosshair(level, point, first_person):
    game, camera = Keep(level, 0), FollowCamera(level.rooms)
    look = look_at(game, point, first_person)
    shot = camera.follow(game.hero.bodies.position[0], game.room, np.zeros(3), look, 9.0)
    assert unit(point - shot.eye) == pytest.approx(direction(shot.yaw, shot.pitch), abs=1e-3)
    events = game.step(look._replace(shoot=True)) + hold(game, look, 0.3)
    assert kinds(events) == ["shot", "ricochet"]
    assert math.dist(events[1].position, point) < 0.05
    assert math.dist(throw(game, look)[-1].position, point) < 0.45


@pytest.mark.parametrize("look", [(0.4, 0.2), (-2, 0.9), (0.08, 0), (1.55, -0.05), (1.5, 0.5)])
def test_the_arc_that_he_is_shown_is_the_one_that_the_ball_takes(level, look):
    game = Keep(level, 0)
    aim = game.aim(Controls(*look))
    points, catches = flight(game, aim.hand[0], game.room, aim.velocity[0], game.goal)
    events = throw(game, Controls(*look))
    assert catches == ("lit" in kinds(events)) == (look == (1.55, -0.05))
    assert math.dist(events[1].position, points[-1]) < (0.9 if catches else 0.3)


def test_a_fire_opens_its_gate_and_wakes_its_own_sentinels(level):
    game = Keep(level, 0)
    assert game.goal[:2] == pytest.approx((2, 3))
    game.hero.stand((8, 14, 0))
    hold(game, Controls(forward=1, run=True), 2)
    assert game.hero.feet[0, 1] < 16 and (game.awake, game.has_checkpoint) == (0, False)
    game.hero.stand((8, 2, 0))
    assert kinds(light(game, FIRST))[-2:] == ["lit", "gate"]
    game.hero.stand((8, 14, 0))
    assert kinds(hold(game, Controls(forward=1, run=True), 2.5)) == ["wake"]
    assert game.hero.feet[0, 1] > 17 and (game.awake, game.progress) == (1, (1, 3))
    assert Keep(level, 0).rooms.solid.sum() == 1


def test_statues_stop_shots_and_him_but_take_no_harm(level):
    game = Keep(level, 0)
    look = look_at(game, game.host.centres[0])
    events = hold(game, look._replace(shoot=True), 1) + throw(game, look)
    assert set(kinds(events)) == {"shot", "ricochet", "throw", "burst"}
    assert all(event.position[1] < 11 for event in events)
    for _ in range(200):
        game.step(Controls(forward=1, run=True))
        assert math.dist(game.hero.feet[0], game.host.feet[0]) > 0.5
    assert game.hero.feet[0, 1] > 12


@pytest.mark.parametrize(
    ("difficulty", "height", "shots"),
    [("easy", 0, 2), ("normal", 0, 3), ("normal", 0.8, 2), ("hard", 0, 4)],
)
def test_the_gun_fells_a_sentinel_and_sooner_by_the_head(level, difficulty, height, shots):
    game, events = Keep(level, 0, difficulty), []
    light(game, FIRST)
    hold(game, Controls(), 2)
    while game.awake:
        events += game.step(look_at(game, game.host.centres[0] + height * UP)._replace(shoot=True))
    assert kinds(events) == ["shot", "hit"] * (shots - 1) + ["shot", "fell"]


def test_the_gun_slows_when_its_charge_is_spent(level):
    game = Keep(level, 0)
    fresh, _, spent = (kinds(hold(game, Controls(shoot=True), 2.5)).count("shot") for _ in range(3))
    assert fresh >= 2 * spent > 0 and game.gun_ready < 0.2
    hold(game, Controls(), 5)
    assert game.gun_ready == 1


def test_a_burst_fells_those_near_it_and_throws_them_outwards(level):
    game = in_the_hall(level)
    hold(game, game.controls, 5)
    crowd = np.flatnonzero(game.host.up)
    burst = throw(game, look_at(game, game.host.feet[crowd].mean(axis=0)))
    middle = next(event.position for event in burst if event.kind == "burst")
    apart = np.linalg.norm((game.host.feet[crowd] - middle)[:, :2], axis=1)
    fell = ~game.host.up[crowd]
    assert fell.sum() >= 2 and apart[fell].max() < apart[~fell].min() and "hit" in kinds(burst)
    hold(game, game.controls, 0.5)
    later = np.linalg.norm((game.host.feet[crowd] - middle)[:, :2], axis=1)
    assert (later - apart)[fell].mean() > 0.8


def test_they_find_him_through_a_door_and_keep_apart(level):
    game = in_the_hall(level, "easy")
    game.hero.stand((1, 1, 0))
    while not (game.host.room[game.host.up] == game.room).all() or game.awake < 15:
        game.health = 1.0
        hold(game, Controls(), 0.5)
        assert game.seconds < 50
        assert game.awake < 2 or pdist(game.host.feet[game.host.up]).min() > 0.5


def test_a_blow_is_warned_of_and_can_be_dodged(level):
    for dodge, outcome in ((Controls(), ["hurt"]), (Controls(right=1, run=True), [])):
        game = Keep(level, 0)
        light(game, FIRST)
        while game.host.minds.state[0] != STRIKING:
            game.step(Controls())
        assert kinds(hold(game, dodge, 0.7)) == ["swing", *outcome]


def test_he_who_does_nothing_loses_and_the_sooner_the_harder_it_is(level):
    lasted = []
    for difficulty in ("easy", "normal", "hard"):
        game = Keep(level, 0, difficulty)
        light(game, FIRST)
        assert kinds(hold(game, Controls(), 60))[-2:] == ["hurt", "lost"]
        assert (game.outcome, game.health) == ("lost", 0)
        lasted.append(game.seconds)
    assert lasted[0] > lasted[1] > lasted[2]


def test_a_retry_keeps_the_fires_and_wakes_the_last_ones_sentinels_again(level):
    game = in_the_hall(level, "hard")
    hold(game, Controls(), 30)
    assert game.outcome == "lost"
    game.retry()
    assert (game.outcome, game.health, game.awake, game.progress) == ("unfinished", 1, 0, (2, 3))
    assert game.hero.feet[0] == pytest.approx(level.places.checkpoints[SECOND, :3], abs=0.01)
    assert game.host.feet[1:] == pytest.approx(level.posts.position[1:], abs=0.01)
    assert kinds(hold(game, Controls(), 8.5)).count("wake") == 15


def test_lessons_come_one_by_one_as_each_is_tried(level):
    game, taught = Keep(level, 0), []
    tries = {
        "move": {"forward": 1},
        "run": {"forward": -1, "run": True},
        "jump": {"jump": True},
        "throw": {"throw": True},
        "view": {"first_person": True},
    }
    while game.seconds < 40:
        taught.append(lesson := game.lesson)
        if lesson == "lob" and not game.progress[0]:
            light(game, FIRST)
        elif lesson == "shoot" or (game.gun.shots and game.awake):
            game.step(look_at(game, game.host.centres[0])._replace(shoot=True))
        else:
            yaw = game.controls.yaw + STEP * (lesson == "look")
            game.step(Controls(yaw if lesson != "throw" else 0, **tries.get(lesson, {})))
    order = [lesson for lesson in dict.fromkeys(taught) if lesson]
    assert order[:3] == ["look", "move", "lob"]
    assert set(order[3:]) >= {"run", "jump", "shoot", "view"} and game.lesson is None


def test_a_seed_repeats_exactly_and_another_differs(level):
    games = [Keep(level, seed) for seed in (5, 5, 6)]
    assert [kinds(autoplay(game, 90))[-1] for game in games] == ["won"] * 3
    first, again, other = (game.report() for game in games)
    assert first == again and first["state_hash"] != other["state_hash"]
