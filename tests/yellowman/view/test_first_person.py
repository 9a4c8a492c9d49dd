"""The eye, the held weapon and stereo."""

import json
import math

import numpy as np
import pytest
from pytest import approx

from pipeline.levels.compiler import write_level
from tests.yellowman.view import first_person
from yellowman.directions import direction
from yellowman.paths import SOURCES
from yellowman.view.eye import Eye
from yellowman.view.stereo import CONVERGENCE, SEPARATION
from yellowman.world.controls import STEP, Controls
from yellowman.world.gaze import EYE
from yellowman.world.level import load_level

pytestmark = pytest.mark.slow

DOORWAY = """
[[room]]
name = "west"
outline = [[0, 0], [6, 0], [6, 6], [0, 6]]
things = [{ kind = "start", at = [1, 1] }]

[[room]]
name = "passage"
outline = [[6, 2], [7, 2], [7, 3], [6, 3]]

[[room]]
name = "east"
outline = [[7, 0], [20, 0], [20, 6], [7, 6]]
things = [{ kind = "brazier", at = [10, 4], lit = true }]
"""


@pytest.fixture(scope="module")
def level(tmp_path_factory):
    source = tmp_path_factory.mktemp("doorway") / "map.toml"
    source.write_text(DOORWAY)
    write_level(source.with_suffix(".npz"), source)
    return source.with_suffix(".npz")


@pytest.fixture(scope="module")
def found(python, assets, opengl, level):
    return json.loads(python("-m", first_person.__name__, level, env=assets, cwd=SOURCES).stdout)


def test_near_things_stand_out_of_the_screen_and_far_ones_behind_it(found):
    focus = first_person.HEIGHT / 2 / math.tan(first_person.FOV / 2)
    wanted = [focus * SEPARATION * (1 / CONVERGENCE - 1 / metres) for metres in (1, 3, 12)]
    assert [shift for shift, _ in found["patches"]] == approx(wanted, abs=1)
    assert wanted[0] < -10 and wanted[2] > 5


def test_both_eyes_see_pure_red_green_and_blue_alike(found):
    for _, (red, green, blue) in found["patches"]:
        assert red == green == blue > 150


def test_no_room_is_cut_off_for_either_eye_in_a_doorway(found):
    assert max(found["clipped"]) < 10


def test_stereo_leaves_nothing_behind(found):
    assert found["restored"]


def test_a_weapon_shows_whole_against_a_wall_and_its_muzzle_is_at_arms_length(found):
    (free, muzzle), (at_the_wall, _) = found["weapon"]
    assert free == at_the_wall > 100
    assert muzzle == approx([-0.16, -0.67, -0.12], abs=0.03)


@pytest.fixture
def eye(level):
    return Eye(load_level(level).rooms)


def test_bob_and_shake_never_move_the_line_of_sight(eye):
    look, surges, footfalls = Controls(0.7, 0.3), [], 0
    eye.shake(1)
    for step in range(60):
        centre = np.array([1 + 4 * STEP * step, 3, 0.9])
        eye.follow(centre, 0, True)
        shot = eye.shot(look, 1.0, STEP)
        off = shot.eye - centre - EYE
        assert np.cross(off, direction(*look[:2])) == approx(0, abs=1e-9)
        assert (shot.yaw, shot.pitch) == look[:2]
        surges.append(np.linalg.norm(off))
        footfalls += eye.stepped
    assert max(surges[40:]) > 0.01 and footfalls in (2, 3)


def test_the_eye_glides_between_steps_and_up_a_stair_but_not_through_a_teleport(eye):
    def seen(*centre, blend=1.0):
        eye.follow(np.array(centre), 0, True)
        return eye.shot(Controls(), blend, STEP).eye - EYE

    seen(1, 3, 0.9)
    assert seen(1.06, 3, 0.9, blend=0.5)[0] == approx(1.03)
    heights = [seen(1.06, 3, 1.1)[2] for _ in range(30)]
    assert heights[0] < 0.96 and heights == sorted(heights) and heights[-1] == approx(1.1, abs=0.01)
    assert seen(5, 3, 0.9, blend=0.0) == approx([5, 3, 0.9], abs=0.02)
