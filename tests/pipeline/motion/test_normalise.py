from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.motion import rotations as rot
from pipeline.motion.humanoid import BONES, SIDES
from pipeline.motion.mapping import map_joints
from pipeline.motion.normalise import facing_forward, normalise
from pipeline.motion.space import mirror
from tests import stunts
from tests.rigs import Design, degrees_between, keyed, make_puppet, random_design

THIGHS = [BONES.index(side + "UpperLeg") for side in SIDES]


def read(clip):
    return normalise(clip, map_joints(clip))


def errors(take, puppet, motion):
    """By bone, the mean degrees from the truth."""
    into_truth = rot.multiply(puppet.space.turn, rot.inverse(take.placement[0]))
    found = rot.multiply(into_truth, take.performance.rotations)
    degrees = degrees_between(found, motion.world.rotations).mean(0)
    return dict(zip(BONES, degrees, strict=True))


def height_error(take, motion):
    return take.performance.pelvis[:, 2] - motion.world.positions[:, THIGHS, 2].mean(1)


@given(
    st.integers(0, 2**31),
    st.sampled_from(["T", "A", "down"]),
    st.sampled_from(["walk", "run", "throw", "die", "side_left"]),
    st.floats(0, 6.28),
    st.floats(-2, 2),
)
def test_every_bone_and_the_floor_are_recovered(seed, rest, name, yaw, floor):
    puppet = make_puppet(random_design(seed, rest=rest, names="own"))
    motion = keyed(name).placed(rot.about(rot.UP, yaw), (3, 2, 0))
    take = read(puppet.perform(motion.placed(rot.IDENTITY, floor * rot.UP)))
    assert take.up == puppet.design.up
    assert take.rest_is_standing
    found = errors(take, puppet, motion)
    # Half of the forearm's twist is passed on to the hand.
    checked = [b for b in puppet.mapping if not b.endswith(("LowerArm", "Spine", "Chest"))]
    assert max(found[bone] for bone in checked) < 4
    assert np.abs(height_error(take, motion)).max() < 0.01


@given(st.integers(0, 2**31), st.sampled_from(["mixamo", "unreal5", "rigify", "genesis"]))
def test_a_rest_pose_that_is_a_heap_is_calibrated_from_the_motion(seed, family):
    puppet = make_puppet(random_design(seed, family=family, rest="bones", names="own", digits=5))
    take = read(puppet.perform(keyed("walk")))
    assert take.up == puppet.design.up
    found = errors(take, puppet, keyed("walk"))
    for bone, limit in {"UpperArm": 3, "Hand": 3, "UpperLeg": 3, "Foot": 8}.items():
        assert max(found[side + bone] for side in SIDES) < limit, bone
    assert found["Hips"] < 5
    assert found["Head"] < 20


@given(st.floats(0.5, 3.5), st.sampled_from([-1, 1]))
def test_a_tilted_floor_is_levelled(degrees, sign):
    walk = stunts.repeated("walk", 3)
    tilted = walk.placed(rot.about(rot.RIGHT, sign * np.radians(degrees)))
    take = read(make_puppet(Design()).perform(tilted))
    assert np.abs(height_error(take, walk)).max() < 0.005
    assert "levelled" in take.notes[0]


@pytest.mark.parametrize("up", ["+Y", "+Z"])
@pytest.mark.parametrize("rest", ["T", "down"])
@pytest.mark.parametrize("stunt", stunts.STUNTS)
def test_up_is_found_and_nothing_is_tilted_in_a_stunt(stunt, rest, up):
    motion, puppet = stunts.STUNTS[stunt](), make_puppet(Design("xsens", rest=rest, up=up))
    take = read(puppet.perform(motion))
    assert take.up == up
    assert np.ptp(height_error(take, motion)) < 0.005
    assert max(errors(take, puppet, motion)[side + "Foot"] for side in SIDES) < 2


@pytest.mark.parametrize("family", ["xsens", "one_spine"])
@pytest.mark.parametrize("gait", ["walk_slow", "walk", "run"])
def test_a_gait_on_the_spot_keeps_its_floor(gait, family):
    motion = stunts.on_the_spot(gait)
    take = read(make_puppet(Design(family)).perform(motion.placed(rot.IDENTITY, -rot.UP)))
    assert np.abs(height_error(take, motion)).max() < 0.01
    assert take.performance.grounded.mean() > 0.2
    assert take.contacts.mean() < 0.03
    assert "treadmill" in take.notes[0]


@pytest.mark.parametrize("count", range(6))
def test_leading_glitches_are_dropped_and_no_more(count):
    clip = make_puppet(Design()).perform(keyed("run"))
    rotations, translations = clip.rotations.copy(), clip.translations.copy()
    rotations[:count], translations[: count // 2] = rot.IDENTITY, 0
    take = read(replace(clip, rotations=rotations, translations=translations))
    assert (take.first_frame, len(take.performance)) == (count, len(clip) - count)
    assert any(f"dropped {count} leading" in note for note in take.notes) == bool(count)


def test_a_mirror_image_is_undone():
    clip = make_puppet(Design("xsens")).perform(keyed("throw"))
    true, reflected = (facing_forward(read(each)) for each in (clip, mirror(rot.RIGHT).clip(clip)))
    assert degrees_between(true.performance.rotations, reflected.performance.rotations).max() < 0.1
    assert "mirror image" in reflected.notes[0]


def test_the_source_is_placed_where_its_performance_is():
    puppet = make_puppet(Design("unreal4", up="+Y", unit=0.01))
    take = facing_forward(read(puppet.perform(keyed("walk").placed(rot.about(rot.UP, 2), 5.0))))
    take = take.cut(slice(3, 20))
    thighs = [take.mapping[side + "UpperLeg"] for side in SIDES]
    assert np.allclose(take.clip.world.positions[:, thighs].mean(1), take.performance.pelvis)
    assert np.abs(take.performance.facing()).max() < 0.3
