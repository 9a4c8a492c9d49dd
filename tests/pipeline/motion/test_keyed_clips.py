"""The clips in clips/keyed move as their names promise."""

from functools import cache

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from pipeline.formats.keyed import read_keyed
from pipeline.motion import rotations as rot
from pipeline.motion.humanoid import BONES, REFERENCE, SIDES
from pipeline.motion.keyed import load_keyed
from yellowman.paths import SOURCES

FOLDER = SOURCES / "clips" / "keyed"
NAMES = sorted(path.stem for path in FOLDER.glob("*.toml"))
GAITS = {  # speed, heading, turn
    "walk_slow": (0.7, 0, 0),
    "walk": (1.4, 0, 0),
    "jog": (2.8, 0, 0),
    "run": (4.5, 0, 0),
    "walk_back": (1.0, 180, 0),
    "run_back": (2.8, 180, 0),
    "side_left": (0.8, 90, 0),
    "side_left_fast": (2.0, 90, 0),
    "walk_left_turn": (1.2, 0, 90),
    "run_left_turn": (4.0, 0, 90),
}


@cache
def clip(name):
    return load_keyed(FOLDER / f"{name}.toml")


def at(name, *joints):
    return clip(name).world.positions[:, [BONES.index(joint) for joint in joints]]


@pytest.mark.parametrize("name", GAITS)
def test_a_gait_travels_as_asked(name):
    speed, heading, turn = GAITS[name]
    left, right = (at(name, "LeftUpperLeg", "RightUpperLeg") @ (1, 1j, 0)).T
    facing = np.unwrap(np.angle(right - left))
    rate = (facing[-1] - facing[0]) / clip(name).seconds
    assert np.degrees(rate) == pytest.approx(turn, abs=0.1)
    seconds = (np.arange(len(facing) - 1) + 0.5) / 60
    velocity = (np.diff(left + right) * 30 * np.exp(-1j * rate * seconds)).mean()
    assert velocity == pytest.approx(speed * np.exp(1j * np.radians(90 + heading)), rel=0.01)


@pytest.mark.parametrize("name", GAITS)
def test_a_gait_stands_on_still_feet_and_has_no_pops(name):
    walking = GAITS[name][0] <= 1.5
    balls = at(name, "LeftToes", "RightToes")
    still = (rot.length(np.diff(balls, axis=0)) < 1e-6) & (abs(balls[1:, :, 2] - 0.02) < 1e-6)
    assert still.any(axis=1).mean() >= (0.9 if walking else 0.3)
    assert abs(still[:, 0].mean() - still[:, 1].mean()) < 0.1
    legs = at(name, *(side + bone for side in SIDES for bone in ("UpperLeg", "LowerLeg", "Foot")))
    jolt = rot.length(legs[4:] - 2 * legs[2:-2] + legs[:-4]).max() * 30**2
    assert jolt <= (70 if walking else 110)


@pytest.mark.parametrize("name", ["walk_slow", "walk", "jog", "run", "walk_back", "run_back"])
def test_each_arm_swings_against_its_own_leg(name):
    ahead = (at(name, "LeftLowerArm", "LeftLowerLeg") - at(name, "Hips"))[..., 1]
    assert np.corrcoef(ahead.T)[0, 1] < -0.6


@pytest.mark.parametrize("name", NAMES)
def test_knees_stay_bent_and_limbs_clear_the_floor_and_each_other(name):
    rotations, positions = clip(name).world
    tips = positions + rot.rotate(rotations, REFERENCE.tips)
    assert min(positions[..., 2].min(), tips[..., 2].min()) > 0.019
    knees = clip(name).rotations[:, [BONES.index(f"{side}LowerLeg") for side in SIDES]]
    assert np.degrees(rot.twist_angle(knees, -rot.RIGHT)).min() > 6.9
    shins = (at(name, f"{side}LowerLeg", f"{side}Foot", f"{side}Toes") for side in SIDES)
    assert min(cdist(left, right).min() for left, right in zip(*shins, strict=True)) > 0.11


@pytest.mark.parametrize("name", [*GAITS, "idle", "fall", "aim"])
def test_a_loop_closes(name):
    assert read_keyed(FOLDER / f"{name}.toml").loop
    first, last = clip(name).rotations[[0, -1], 1:]
    assert np.abs(rot.to_vector(rot.multiply(rot.inverse(first), last))).max() < 1e-4


@pytest.mark.parametrize(("name", "frame"), [("land", -1), ("throw", 0), ("throw", -1), ("die", 0)])
def test_gestures_meet_the_idle_pose(name, frame):
    assert at(name, *BONES)[frame] == pytest.approx(at("idle", *BONES)[0], abs=0.005)


def test_the_throwing_hand_is_fastest_and_overhead_at_the_release():
    hand = at("throw", "RightHand")[:, 0]
    assert np.gradient(hand[:, 1]).argmax() == 15
    assert hand[15, 2] > at("throw", "Head")[15, 0, 2]


def test_the_gun_hand_points_straight_ahead_with_the_thumb_up():
    hand = clip("aim").world.rotations[:, BONES.index("RightHand")]
    assert np.abs(rot.rotate(hand, rot.RIGHT) - rot.FORWARD).max() < 0.01
    assert np.abs(rot.rotate(hand, rot.FORWARD) - rot.UP).max() < 0.03


def test_he_dies_lying_still():
    last, before = at("die", *BONES)[[-1, -2]]
    assert last[:, 2].max() < 0.3
    assert np.abs(last - before).max() < 0.001
