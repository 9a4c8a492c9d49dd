"""Takes, characters and folders as recorders, converters and their users leave them."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.convert import Options, Reading, load_target, retarget_take
from pipeline.formats.bvh import bvh_bytes
from pipeline.formats.gltf import glb_bytes, read_gltf
from pipeline.motion import rotations as rot
from pipeline.motion.humanoid import BONES, LEG_LENGTH
from pipeline.motion.mending import mended
from pipeline.motion.space import FROM_Y_UP, Space
from pipeline.takes import load_takes
from tests.gltf_files import File, figure, prop
from tests.retargeting import gltf_take, keyed, pipeline, put, refusal, take_bytes, yellow_man

MAPPING = {bone: joint for joint, bone in enumerate(BONES)}
BLANK = -1


def recorded(frames):
    """These frames of the walk, with a row of zeros for each that is `BLANK`."""
    walk, frames = keyed(), np.array(frames)
    rotations, translations = walk.rotations[frames], walk.translations[frames]
    rotations[frames == BLANK], translations[frames == BLANK] = rot.IDENTITY, 0
    return replace(walk, rotations=rotations, translations=translations)


def converted(path, **options):
    (animation,) = retarget_take(path, yellow_man(), Options(**options))
    return animation


def walk_glb(space=FROM_Y_UP.inverse):
    return glb_bytes(yellow_man().character.moved(space), [space.clip(keyed()[:40])])


@pytest.mark.parametrize(
    ("frames", "first", "note"),
    [
        (range(41), 0, None),
        ([BLANK] * 20 + [*range(41)], 20, "dropped 20 leading"),
        ([*range(41), BLANK, BLANK], 0, "dropped 2 trailing"),
        ([*range(20), BLANK, BLANK, *range(22, 41)], 0, "filled in 2 "),
        (np.arange(41) // 2 * 2, 0, "filled in 20 "),
    ],
)
def test_frames_that_a_recorder_made_up_are_mended(tmp_path, frames, first, note):
    path = put(tmp_path / "a.bvh", bvh_bytes(recorded(frames)))
    (take,), result = load_takes(path), converted(path)
    assert (take.first_frame, len(result.clip)) == (first, 41)
    assert [note in each for each in result.notes] == [True] * bool(note)
    places = take.source.poses([*take.mapping.values()]).positions
    assert rot.length(places - keyed()[:41].world.positions).max() < 0.06
    assert result.quality.leg_error < 2


def test_a_pose_that_is_held_on_purpose_stays():
    clip = recorded([*range(20), *[20] * 6, *range(21, 30)])
    assert np.array_equal(mended(clip, MAPPING, LEG_LENGTH, [])[0].rotations, clip.rotations)


@given(st.lists(st.sampled_from([BLANK, BLANK, 0, 1, 2, 60]), min_size=1, max_size=16))
def test_mending_always_leaves_a_clip(frames):
    clip, first = mended(recorded(frames), MAPPING, LEG_LENGTH, [])
    assert 0 < len(clip) <= len(frames) - first
    assert np.allclose(rot.length(clip.rotations), 1)


def test_every_command_says_what_is_suspect(tmp_path):
    walk = keyed()
    radians = replace(walk, rotations=rot.from_vector(np.radians(rot.to_vector(walk.rotations))))
    put(tmp_path / "in/a.bvh", bvh_bytes(radians))
    put(tmp_path / "in/b.bvh", take_bytes("walk", 70))
    for command in (["retarget"], ["verb", "--no-report"]):
        out = pipeline(*command, tmp_path / "in", "-o", tmp_path / "out.bam").out
        assert out.count("radians, not degrees") == 1


def test_one_of_two_performers_is_named_and_either_can_be_chosen(tmp_path):
    (ann, first), (bob, second) = (
        take_bytes(name, 20).decode().split("MOTION") for name in ("walk", "run")
    )
    bob = bob.replace("HIERARCHY", "").replace("JOINT ", "JOINT b:").replace("ROOT ", "ROOT b:")
    first, second = first.splitlines(), second.splitlines()
    rows = [*first[:3], *map(" ".join, zip(first[3:], second[3:], strict=True))]
    both = put(tmp_path / "both.bvh", (ann + bob + "MOTION" + "\n".join(rows)).encode())
    assert "uses the figure at" in converted(both).notes[-1]
    for hips, name in (("Hips", "walk"), ("b:Hips", "run")):
        chosen = converted(both, reading=Reading(joints={"Hips": hips}))
        alone = converted(put(tmp_path / "alone.bvh", take_bytes(name, 20)))
        assert np.allclose(chosen.clip.world.positions, alone.clip.world.positions, atol=1e-4)


@pytest.mark.parametrize("skinned", [True, False])
def test_assimps_pivots_are_no_joints(tmp_path, skinned):
    file, _, _ = figure(posed=True)
    nodes, channels = file.tree["nodes"], file.tree["animations"][0]["channels"]
    if not skinned:
        del file.tree["skins"], nodes[6]["skin"]
    plain = read_gltf(file.save(tmp_path / "plain.glb"))
    for bone in range(5):
        for path in ("translation", "rotation"):
            name = f"bone{bone}_$AssimpFbx$_{path.title()}"
            (holder,) = (each["children"] for each in nodes if bone in each.get("children", ()))
            pivot = file.add("nodes", name=name, children=[bone], **{path: nodes[bone].pop(path)})
            holder[holder.index(bone)] = pivot
            for channel in channels:
                if channel["target"] == {"node": bone, "path": path}:
                    channel["target"]["node"] = pivot
    source = read_gltf(file.save(tmp_path / "pivots.glb"))
    again = read_gltf(put(tmp_path / "out.glb", glb_bytes(source.character, source.clips, source)))
    for each in (source, again):
        assert each.skeleton.names == plain.skeleton.names
        (got, places), (turns, truth) = each.clips[0].world, plain.clips[0].world
        assert np.allclose(places, truth, atol=1e-5)
        assert rot.angle_between(got, turns).max() < 1e-3


def test_a_gltf_that_was_left_with_z_up_stands(tmp_path):
    usual = converted(put(tmp_path / "y.glb", walk_glb()))
    z_up = converted(put(tmp_path / "z.glb", walk_glb(Space(rot.IDENTITY, 1))))
    assert np.allclose(z_up.clip.world.positions, usual.clip.world.positions, atol=1e-3)


@pytest.mark.parametrize(("scale", "size"), [(0.01, 1), (100, 1), (0.1, 0.1)])
def test_a_character_in_the_wrong_unit_gets_its_size_back(tmp_path, scale, size):
    hero = put(tmp_path / "hero.glb", walk_glb(Space(FROM_Y_UP.inverse.turn, scale)))
    assert load_target(hero).rig.size == pytest.approx(size * yellow_man().rig.size, rel=1e-4)


def test_a_model_that_was_never_rigged_or_bound_is_pointed_out(tmp_path, caplog):
    take = put(tmp_path / "a.bvh", take_bytes("walk", 12))
    statue = prop()[0].save(tmp_path / "statue.glb")
    assert "has no skeleton" in refusal("retarget", take, "--to", statue, "-o", tmp_path / "a.bam")
    file = File.from_glb(walk_glb())
    load_target(file.save(tmp_path / "hero.glb"))
    assert not caplog.text
    del file.tree["nodes"][-1]["skin"]
    load_target(file.save(tmp_path / "hero.glb"))
    assert "no mesh follows its skeleton" in caplog.text


def test_a_working_folder_holds_more_than_takes(tmp_path):
    folder, out = tmp_path / "capture", tmp_path / "out.bam"
    put(folder / "walk.bvh", take_bytes("walk", 70))
    put(folder / "Walk.FBX", b"Kaydara FBX")
    hero = gltf_take(folder / "hero.glb", "own", "other")
    for command in (["retarget"], ["verb", "--no-report"]):
        finished = pipeline(*command, folder, "--to", hero, "-o", out)
        assert [word for word in ("FBX", "other") if word in finished.out + finished.err] == []
    put(folder / "run.fbx", b"Kaydara FBX")
    assert "run.fbx: FBX is" in refusal("retarget", folder, "--to", hero, "-o", out)


@pytest.mark.parametrize(
    ("name", "advice"), [("a.VRM", "a .glb file"), ("a.blend", "as glTF"), ("a.c3d", "markers")]
)
def test_another_format_gets_advice(tmp_path, name, advice):
    file, out = put(tmp_path / name, b"x"), tmp_path / "out.bam"
    assert advice in refusal("retarget", file, "-o", out)
    assert advice in refusal("retarget", "a.bvh", "--to", file, "-o", out)
