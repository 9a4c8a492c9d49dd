from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.motion.clip import rest_clip
from pipeline.motion.humanoid import SPINE
from pipeline.motion.mapping import map_joints
from pipeline.takes import read_clips
from tests.rig_families import BEASTS, EXTRAS, FAMILIES
from tests.rigs import BUILDS, Design, keyed, make_puppet, random_design
from yellowman.animation.skeleton import Skeleton
from yellowman.errors import UserError


def walking(puppet):
    return puppet.perform(keyed("walk").sample(30), curl=0.3)


def assert_maps(puppet, clip, unsure=()):
    """Which of several spine joints is the chest is a matter of taste, so the rest must agree."""

    def named(mapping):
        skipped = (*SPINE, *unsure)
        return {b: puppet.skeleton.names[j] for b, j in mapping.items() if not b.endswith(skipped)}

    assert named(map_joints(clip)) == named(puppet.mapping)


@pytest.mark.parametrize("names", ["own", "meaningless", "misleading"])
@pytest.mark.parametrize("family", FAMILIES)
def test_a_take_on_a_known_rig_maps_whatever_its_names(family, names):
    puppet = make_puppet(Design(family, names=names, digits=5, up="+Y", unit=0.01))
    assert_maps(puppet, walking(puppet))


@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize("family", FAMILIES)
def test_a_character_maps_from_its_bind_pose_alone(family, build):
    puppet = make_puppet(Design(family, build, "A", tuple(EXTRAS), digits=4, end_sites=False))
    # As a target, a Biped is carried by the spine joint that its thighs hang from.
    assert_maps(puppet, rest_clip(puppet.skeleton), ("Hips",) if family == "biped" else ())


@pytest.mark.soak
def test_nearly_all_random_rigs_map(soak):
    """Unnamed, a cape can pass for a head, pigtails for arms and a palm for a wrist."""
    count, wrong = 2000 if soak else 150, []
    for seed in range(count):
        puppet = make_puppet(random_design(seed))
        try:
            assert_maps(puppet, walking(puppet))
        except (AssertionError, UserError):
            wrong.append(puppet.design)
    print(f"{len(wrong)} of {count} rigs have a wrong joint")
    assert not [design for design in wrong if design.names == "own"]
    assert len(wrong) <= 0.03 * count, wrong


@given(st.integers(0, 2**31))
def test_units_axes_and_the_order_of_children_change_nothing(seed):
    design = random_design(seed, names="own", rest="T")
    found = []
    for each in (design, replace(design, up="+Z", unit=1.0, seed=0)):
        puppet = make_puppet(each)
        found.append({b: puppet.skeleton.names[j] for b, j in map_joints(walking(puppet)).items()})
    assert found[0] == found[1]


def test_real_skeletons_map_the_same_without_their_names(shared):
    files = [*shared.glob("dialects/*.bvh"), *shared.glob("rigs/*"), shared / "takes/cmu/02_01.bvh"]
    assert len(files) > 20
    for file in files:
        if file.name != "kinect.bvh":  # Only its names show that it is a mirror image.
            clip = read_clips(file)[0][0]
            nameless = replace(clip.skeleton, names=("joint",) * len(clip.skeleton))
            assert map_joints(replace(clip, skeleton=nameless)) == map_joints(clip), file.name


@pytest.mark.parametrize("end_sites", [False, True])
@pytest.mark.parametrize("names", ["own", "meaningless"])
@pytest.mark.parametrize(
    ("beast", "reason"),
    [
        ("dog", "four legs"),
        ("lizard", "four legs|sprawl"),
        ("bird", "wings"),
        ("dinosaur", "trunk lies across its legs"),
        ("spider", "spider"),
        ("hand", "a pair of legs and a pair of arms|no two matching limbs"),
        *((beast, "no two matching limbs") for beast in ("snake", "arm", "joint")),
    ],
)
def test_what_is_not_humanoid_is_refused_with_the_reason(beast, reason, names, end_sites):
    skeleton = make_puppet(Design(names=names, end_sites=end_sites), BEASTS[beast]).skeleton
    with pytest.raises(UserError, match=f"not humanoid: .*({reason}).*--map"):
        map_joints(rest_clip(skeleton))


@pytest.mark.parametrize("parent_of", [lambda j: (j - 1) // 4, lambda j: (j - 1) * (j % 10 != 1)])
def test_a_thicket_of_joints_is_refused(parent_of):
    parents = np.array([-1, *map(parent_of, range(1, 2000))], np.int32)
    offsets = np.random.default_rng(0).normal(size=(2000, 3))
    with pytest.raises(UserError, match="not humanoid"):
        map_joints(rest_clip(Skeleton(("joint",) * 2000, parents, offsets, 0 * offsets)))


def test_overrides_replace_and_remove_guesses():
    clip = walking(make_puppet(Design("smpl")))
    mapping = map_joints(clip, {"LeftHand": "left_hand", "Neck": ""})
    assert clip.skeleton.names[mapping["LeftHand"]] == "left_hand"
    assert clip.skeleton.names[mapping["RightHand"]] == "right_wrist"
    assert "Neck" not in mapping


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"Tail": "pelvis"}, "'Tail', which is none of"),
        ({"Head": "skull"}, "'skull', which this skeleton lacks"),
        ({"LeftFoot": ""}, "no joint for LeftFoot"),
        ({"LeftHand": "right_hand"}, r"LeftHand \(right_hand\) is not below"),
        ({"LeftFoot": "right_foot"}, r"LeftFoot \(right_foot\) is not below"),
    ],
)
def test_a_map_that_cannot_work_is_refused(overrides, message):
    with pytest.raises(UserError, match=message):
        map_joints(walking(make_puppet(Design("smpl"))), {"LeftToes": ""} | overrides)
