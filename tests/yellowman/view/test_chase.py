import numpy as np
import pytest

from yellowman.animation.attitudes import attitude
from yellowman.view.chase import ChaseCamera
from yellowman.world.plan import Room, rectangle
from yellowman.world.rooms import build_rooms

CENTRE = np.array([0.0, 0, -10])


@pytest.fixture
def camera():
    return ChaseCamera(build_rooms([Room(rectangle((0, 0), (40, 40)), floor=-20, roof="sky")]))


def test_it_takes_up_a_pitch_and_a_roll_gradually(camera):
    camera.follow(CENTRE, 0, attitude(0), 0)
    axes = attitude(0, 0.6, 1.0)
    shots = [camera.follow(CENTRE, 0, axes, 1 / 60) for _ in range(90)]
    steps = np.diff([shot.roll for shot in shots], prepend=0)
    assert steps.min() >= 0 and steps.max() < 0.2
    seen = attitude(shots[-1].yaw, shots[-1].pitch, shots[-1].roll)
    assert seen[0] == pytest.approx(axes[0], abs=1e-3)
    aside, ahead, over = axes @ (shots[-1].eye - CENTRE)
    assert abs(aside) < 0.01 and ahead < -3 and over > 0.8


def test_it_does_not_jump_as_she_loops_the_loop(camera):
    shots = [
        camera.follow(CENTRE, 0, attitude(0.3, pitch), 1 / 60) for pitch in np.arange(0, 7, 0.04)
    ]
    views = np.array([attitude(shot.yaw, shot.pitch, shot.roll) for shot in shots])
    assert np.abs(np.diff(views, axis=0)).max() < 0.05


def test_it_comes_in_at_once_for_a_wall_and_glides_back_out(camera):
    close = camera.follow(np.array([0, -18.5, -10]), 0, attitude(0), 1 / 60)
    assert close.eye[1] > -19.6
    distances = [camera.follow(CENTRE, 0, attitude(0), 1 / 60).distance for _ in range(120)]
    assert distances[0] < close.distance + 0.2 and distances[-1] > 3.5


def test_it_stays_in_the_water_until_she_is_near_the_surface(camera):
    for z in (-3, -1.8, -1.2):
        assert camera.follow(np.array([0, 0, z]), 0, attitude(0), 1).eye[2] < 0


def test_it_is_never_so_near_the_surface_that_its_picture_is_cut(camera):
    depths = np.linspace(-1.5, -0.5, 50)
    heights = [camera.follow(np.array([0, 0, z]), 0, attitude(0), 1).eye[2] for z in depths]
    assert min(heights) < 0 < max(heights) and np.abs(heights).min() > 0.1
