import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from panda3d import core
from PIL import Image

from pipeline.convert import load_target, retarget_take, save
from pipeline.formats.bam import bam_bytes, read_bam
from pipeline.models.character import Character, SkinnedMesh
from pipeline.motion import rotations as rot
from pipeline.motion.clip import rest_clip
from tests.gltf_files import QUAD, picture, skinned
from tests.retargeting import put, short_take, take_bytes, textured_character, yellow_man
from yellowman.animation.skeleton import Skeleton
from yellowman.errors import UserError
from yellowman.view.asset import load_asset

STOCK_ACTOR = Path(__file__).parents[2] / "stock_actor.py"
NAMES = ["walk", "Armature|mixamo.com|Layer 0", "marché/左 *", "WALK", "<skeleton>"]


@pytest.fixture
def assert_plays(python, tmp_path):
    def check(path, character, clips, *picture):
        python("-I", STOCK_ACTOR, path, tmp_path / "played", *picture)
        played = pickle.loads((tmp_path / "played").read_bytes())
        assert sorted(played) == sorted(clip.name for clip in clips)
        for clip in clips:
            theirs = played[clip.name]
            assert theirs["fps"] == pytest.approx(1 / clip.frame_time)
            places = np.stack([theirs["places"][name] for name in clip.skeleton.names], 1)
            assert np.abs(places - clip.world.positions).max() < 1e-4
            for turns in map(np.array, theirs["turns"].values()):
                assert ((turns[1:] * turns[:-1]).sum(1) >= -1e-6).all()
            if character.meshes:
                ours = [
                    skinned(replace(character, meshes=(mesh,)), clip, -1)[mesh.triangles.ravel()]
                    for mesh in character.meshes
                ]
                assert np.abs(theirs["skin"] - np.concatenate(ours)).max() < 0.003

    return check


def figure(joints=3, meshes=()):
    parents = np.array([-1, *(joint // 2 for joint in range(joints - 1))], np.int32)
    names = tuple(f"os:{joint} é" for joint in range(joints))
    offsets = np.random.default_rng(0).uniform(-0.1, 0.1, (joints, 3))
    return Character("hero", Skeleton(names, parents, offsets, 0 * offsets), meshes)


def patch(vertices, joints, seed=0):
    random = np.random.default_rng(seed)
    return SkinnedMesh(
        random.uniform(-0.05, 0.05, (vertices, 3)),
        np.tile(rot.UP, (vertices, 1)),
        np.ones((vertices, 4)),
        random.integers(joints, size=(vertices, 4)),
        random.dirichlet(np.ones(4), vertices),
        np.arange(vertices).reshape(-1, 3),
    )


def tumbling(skeleton, frames=6, seed=0, size=3.0):
    clip, random = rest_clip(skeleton, "tumble", frames), np.random.default_rng(seed)
    rotations = rot.from_vector(random.normal(size=(frames, len(skeleton), 3)) * size)
    return replace(clip, rotations=rotations, translations=random.normal(size=(frames, 1, 3)))


@pytest.mark.parametrize("kind", ["yellowman", "textured", "bare rig", "mannequiny"])
def test_a_stock_actor_plays_the_pose_that_we_computed(kind, request, assert_plays, tmp_path):
    target = load_target(
        {
            "yellowman": lambda: "yellowman",
            "textured": lambda: textured_character(tmp_path / "dressed.glb"),
            "bare rig": lambda: short_take(tmp_path / "rig.bvh"),
            "mannequiny": lambda: request.getfixturevalue("shared") / "rigs/mannequiny.glb",
        }[kind]()
    )
    (walk,) = retarget_take(short_take(tmp_path / "walk.bvh", 30), target)
    clips = [replace(walk.clip[index * 7 :], name=name) for index, name in enumerate(NAMES)]
    clips[-1] = replace(clips[-1][:1], frame_time=1 / 29.97)
    save(clips, target, tmp_path / "héros.bam")
    assert_plays(tmp_path / "héros.bam", target.character, clips)


@pytest.mark.parametrize(("dressed", "green"), [(False, (0.6, 1.0)), (True, (0.15, 0.25))])
def test_fixed_function_lights_shade_his_colours(dressed, green, opengl, assert_plays, tmp_path):
    target = load_target(textured_character(tmp_path / "red.glb")) if dressed else yellow_man()
    (walk,) = retarget_take(short_take(tmp_path / "walk.bvh"), target)
    save([walk], target, tmp_path / "walk.bam")
    assert_plays(tmp_path / "walk.bam", target.character, [walk.clip], tmp_path / "lit.png")
    pixels = np.asarray(Image.open(tmp_path / "lit.png").convert("RGB"), float).reshape(-1, 3)
    body = pixels[pixels[:, 0] > pixels[:, 2] + 20]
    assert len(body) > len(pixels) / 20
    assert green[0] < np.median(body[:, 1] / body[:, 0]) < green[1]
    assert np.percentile(body[:, 0], 5) < 0.8 * np.median(body[:, 0]) > 140


def test_wild_rotations_and_gimbal_lock_keep_their_sign(assert_plays, tmp_path):
    character = figure()
    clip = tumbling(character.skeleton, 73)
    clip.rotations[:, 0] = rot.about(rot.RIGHT, np.radians(np.arange(73) * 10))
    assert_plays(put(tmp_path / "a.bam", bam_bytes(character, [clip])), character, [clip])


def test_the_most_joints_and_more_blends_than_16_bits_count(assert_plays, tmp_path):
    character = figure(2000, (patch(66_000, 2000),))
    clip = tumbling(character.skeleton, 1, size=0.05)
    assert_plays(put(tmp_path / "a.bam", bam_bytes(character, [clip])), character, [clip])


def test_the_most_frames_work_and_more_is_refused(tmp_path):
    character = figure(1)
    clip = tumbling(character.skeleton, 65_536)
    (back,) = read_bam(put(tmp_path / "a.bam", bam_bytes(character, [clip[1:]])))[1]
    assert np.allclose(back.translations, clip.translations[1:], atol=1e-5)
    with pytest.raises(UserError, match=r"65,536 frames.*--fps"):
        bam_bytes(character, [clip])
    with pytest.raises(UserError, match="too long"):
        bam_bytes(character, [replace(clip[:1], name="é" * 40_000)])
    with pytest.raises(UserError, match="animations"):
        bam_bytes(character, [clip[:1]] * 65_535)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("bam") / "héros.bam"


@given(st.integers(0, 999), st.integers(1, 9), st.integers(1, 5))
def test_it_reads_back(path, seed, joints, frames):
    painted = replace(patch(3, joints, seed), uvs=QUAD[:3, :2], texture=picture())
    character = figure(joints, (patch(6, joints, seed), painted))
    clips = [replace(tumbling(character.skeleton, frames, seed), name=name) for name in "ba"]
    table = np.random.default_rng(seed).random(20_000)
    back, clips_back = read_bam(put(path, bam_bytes(character, clips, {"table": table})))
    assert back.skeleton.names == character.skeleton.names
    assert [clip.name for clip in clips_back] == ["b", "a"]
    assert np.allclose(
        skinned(back, clips_back[0], -1), skinned(character, clips[0], -1), atol=1e-4
    )
    assert np.array_equal(back.meshes[1].uvs, painted.uvs)
    assert np.array_equal(load_asset(path).arrays["table"], table)


def test_separate_processes_write_the_same_bytes(python, tmp_path):
    take = put(tmp_path / "walk.bvh", take_bytes())
    save(retarget_take(take, yellow_man()), yellow_man(), tmp_path / "ours.bam")
    python("-m", "pipeline", "retarget", take, "-o", tmp_path / "theirs.bam")
    assert (tmp_path / "ours.bam").read_bytes() == (tmp_path / "theirs.bam").read_bytes()


def test_any_cut_or_changed_byte_gives_a_message(path):
    character = figure(2, (patch(3, 2),))
    data = bam_bytes(character, [tumbling(character.skeleton, 2)])
    for at in range(len(data)):
        for damaged in (data[:at], data[:at] + bytes([data[at] ^ 0x40]) + data[at + 1 :]):
            with pytest.raises(UserError, match=r"cut short|not a \.bam"):
                load_asset(put(path, damaged))


def test_foreign_and_newer_files_are_refused(path):
    with pytest.raises(UserError, match="not made by this pipeline"):
        load_asset(put(path, core.ModelRoot("theirs").encode_to_bam_stream()))
    with pytest.raises(UserError, match=r"version 2.*Upgrade"):
        load_asset(put(path, bam_bytes(figure()).replace(b"format 1,", b"format 2,")))
