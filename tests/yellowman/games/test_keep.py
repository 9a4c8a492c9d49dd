import math

import numpy as np
import pytest

from tests.worlds import distance_to_solids
from yellowman.games.keep.bot import Bot
from yellowman.games.keep.rules import RUN_SPEED, WALK_SPEED, Keep
from yellowman.view.camera import FollowCamera
from yellowman.world.controls import STEP, Controls
from yellowman.world.level import load_level
from yellowman.world.queries import floor_heights, locate


@pytest.fixture(scope="module")
def level(assets):
    return load_level(assets["YELLOWMAN_ASSETS"] / "maps/keep.npz")


def hold(game, controls, seconds):
    return [event for _ in range(round(seconds / STEP)) for event in game.step(controls)]


def stand(game, x, y, z):
    game.hero.bodies.place(0, locate(game.rooms, (x, y, z + 1))[0], (x, y, z + 1))


def test_the_bot_lights_every_brazier(level):
    game = Keep(level, seed=3)
    bot, rooms = Bot(game), set()
    while game.outcome == "unfinished" and game.seconds < 120:
        game.step(bot.controls())
        rooms.add(game.report()["room"] if game.steps % 30 == 0 else "court")
    assert (game.outcome, game.progress) == ("won", (4, 4))
    assert {"great hall", "descent", "crypt", "ramp", "bastion"} <= rooms


@pytest.mark.parametrize(("run", "speed"), [(False, WALK_SPEED), (True, RUN_SPEED)])
def test_he_is_no_faster_on_a_diagonal_and_turns_to_face_his_way(level, run, speed):
    game = Keep(level, 0)
    hold(game, Controls(forward=1, right=-1, run=run), 1.0)
    assert np.linalg.norm(game.hero.bodies.velocity) == pytest.approx(speed, rel=0.01)
    assert game.facing == pytest.approx(math.pi / 4, abs=0.01)
    hold(game, Controls(yaw=-1, right=1, first_person=True), 1.0)
    assert game.facing == pytest.approx(-1, abs=0.01)


def test_a_ball_thrown_straight_up_comes_down_and_bursts(level):
    game = Keep(level, 0)
    upwards = Controls(pitch=math.radians(85))
    events = game.step(upwards._replace(throw=True)) + hold(game, upwards, 1.5)
    assert game.balls.position[game.balls.live(), 2] > 9
    events += hold(game, upwards, 2)
    assert [event.kind for event in events] == ["throw", "burst"]
    assert events[1].position[2] < 0.2 and len(game.balls.live()) == 0


def test_a_ball_thrown_with_his_nose_to_a_wall_bursts_on_his_side(level):
    game = Keep(level, 0)
    stand(game, 10.69, 2, 0)
    events = hold(game, Controls(yaw=-math.pi / 2, throw=True), 0.5)
    assert [event.room for event in events if event.kind == "burst"] == [game.room]


def test_a_wall_beside_him_does_not_pull_the_camera_in(level):
    game, camera = Keep(level, 0), FollowCamera(level.rooms)
    stand(game, 10.69, 5, 0)
    place = game.hero.bodies.position[0], game.room, game.hero.feet[0]
    assert camera.follow(*place, Controls(), STEP)[2] > 3.5
    assert camera.follow(*place, Controls(yaw=math.pi / 2), STEP)[2] < 1


def test_random_play_never_takes_him_or_the_camera_through_a_wall(level):
    random, game, camera = np.random.default_rng(1), Keep(level, 0), FollowCamera(level.rooms)
    eyes, feet = [], []
    for place in [(0, 17, 0), (6, 33.2, 0), (13, 30, -2), (5, 12, -4.8), (-15, 22, 3.5)] * 2:
        stand(game, *place)
        for _ in range(8):
            look = random.uniform((-3, -1.4), (3, 1.4))
            controls = Controls(*look, 1, 0, *(random.random(4) < (0.8, 0.3, 0.3, 0.1)))
            for _ in range(20):
                game.step(controls)
                feet.append(game.hero.feet[0])
                centre = game.hero.bodies.position[0]
                eye, room, _ = camera.follow(centre, game.room, feet[-1], controls, STEP)
                assert locate(level.rooms, eye)[0] == room
            eyes.append(eye)
    assert distance_to_solids(level.rooms, np.array(eyes)).min() > 0.17
    below = np.array(feet) - np.outer(floor_heights(level.rooms, feet), (0, 0, 1))
    assert below[:, 2].min() > -0.05
