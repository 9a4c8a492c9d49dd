import json
import os
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.formats.gltf import glb_bytes, read_gltf
from pipeline.models.character import Character, SkinnedMesh
from pipeline.motion import rotations as rot
from pipeline.motion.clip import Clip
from tests.gltf_files import QUAD, File, figure, matrix, picture, skinned
from yellowman.animation.skeleton import Skeleton

VALIDATE = """
const bytes = new Uint8Array(require('fs').readFileSync(0));
require('gltf-validator').validateBytes(bytes).then(r => console.log(JSON.stringify(r.issues)));
"""


@pytest.fixture(scope="module")
def errors_in():
    """What Khronos's validator finds wrong with a .glb."""
    folder = os.environ.get("YELLOWMAN_GLTF_VALIDATOR")
    if not folder:
        pytest.skip("needs a folder with `npm install gltf-validator` in YELLOWMAN_GLTF_VALIDATOR")

    def validate(data):
        command = ["node", "-e", VALIDATE]
        done = subprocess.run(command, input=data, cwd=folder, capture_output=True, check=True)
        return [each for each in json.loads(done.stdout)["messages"] if each["severity"] == 0]

    return validate


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("written") / "héros.glb"


def reread(data, path):
    path.write_bytes(data)
    return read_gltf(path)


def made_up_clip(skeleton, seed=0, frames=5, fps=30, name="move"):
    random = np.random.default_rng(seed)
    rotations = rot.unit(random.normal(size=(frames, len(skeleton), 4)))
    rotations[:, -1] = rotations[0, -1]
    moving = tuple(sorted({0, len(skeleton) // 2}))
    return Clip(
        name, skeleton, 1 / fps, rotations, moving, random.normal(size=(frames, len(moving), 3))
    )


def made_up_character(seed=0, joints=6):
    random = np.random.default_rng(seed)
    parents = np.array([-1, *(random.integers(joint) for joint in range(1, joints))], np.int32)
    names = tuple(f"os:{joint} é" for joint in range(joints))
    skeleton = Skeleton(names, parents, random.normal(size=(joints, 3)), np.zeros((joints, 3)))
    plain = SkinnedMesh(
        QUAD,
        np.tile([0.0, 0, 1], (4, 1)),
        np.tile([1, 0.8, 0.02, 1], (4, 1)),
        random.integers(joints, size=(4, 4)),
        random.dirichlet(np.ones(4), 4),
        np.array([[0, 1, 2], [2, 1, 3]]),
    )
    painted = replace(
        plain, colours=random.random((4, 4)), uvs=random.random((4, 2)), texture=picture()
    )
    return Character("hero", skeleton, (plain, painted))


@given(
    st.integers(0, 999),
    st.integers(1, 12),
    st.integers(2, 9),
    st.sampled_from([10, 29.97, 120, 500]),
)
def test_a_fresh_file_reads_back(path, seed, joints, frames, fps):
    character = made_up_character(seed, joints)
    clips = [made_up_clip(character.skeleton, seed, n, fps, f"of {n}") for n in (frames, 1)]
    data = glb_bytes(character, clips)
    assert data == glb_bytes(character, clips)
    back = reread(data, path)
    order = character.skeleton.depth_first()
    assert back.skeleton.names == tuple(character.skeleton.names[joint] for joint in order)
    assert back.clips[0].frame_time == pytest.approx(1 / fps)
    for ours, theirs in zip(clips, back.clips, strict=True):
        assert (theirs.name, len(theirs)) == (ours.name, len(ours))
        assert np.allclose(theirs.world.positions, ours.world.positions[:, order], atol=1e-4)
        assert np.allclose(
            skinned(back.character, theirs, -1), skinned(character, ours, -1), atol=1e-4
        )
    for ours, theirs in zip(character.meshes, back.character.meshes, strict=True):
        for field in ("positions", "normals", "colours", "triangles"):
            assert np.allclose(getattr(theirs, field), getattr(ours, field), atol=1e-5)
        assert theirs.texture == ours.texture
    assert np.allclose(back.character.meshes[1].uvs, character.meshes[1].uvs, atol=1e-6)


@given(
    st.integers(0, 999), st.sampled_from([1, 0.01, -1]), st.booleans(), st.booleans(), st.booleans()
)
def test_the_users_own_file_plays_our_pose(path, seed, scale, local_vertices, posed, two_roots):
    source = read_gltf(figure(seed, scale, 90, local_vertices, posed, two_roots)[0].save(path))
    clip = made_up_clip(source.skeleton, seed)
    data = glb_bytes(source.character, [clip], source)
    assert data == glb_bytes(source.character, [clip], source)
    written = File.from_glb(data)
    for key in range(len(clip)):
        assert np.allclose(written.skinned(key), skinned(source.character, clip, key), atol=1e-4)
    for sampler in written.tree["animations"][0]["samplers"]:
        keys = written.read(sampler["output"])
        assert keys.shape[1] == 3 or ((keys[1:] * keys[:-1]).sum(1) >= 0).all()


@pytest.fixture
def dressed(tmp_path):
    """A .gltf with everything that must survive, and with bind matrices in a view of keys."""
    file, _, _ = figure(scale=0.01, turn=90)
    tree, primitive = file.tree, file.tree["meshes"][0]["primitives"][0]
    binds = tree["bufferViews"][0]
    binds["byteLength"] += 16
    times = np.arange(4, dtype="f4") / 24
    file.binary, binds["byteOffset"] = (
        file.binary + file.binary[: 5 * 64] + times.tobytes(),
        len(file.binary),
    )
    tree["accessors"][tree["animations"][0]["samplers"][0]["input"]] |= {
        "bufferView": 0,
        "byteOffset": 5 * 64,
    }
    (tmp_path / "skin 1.jpg").write_bytes(picture(kind="JPEG"))
    file.add("textures", source=file.add("images", uri="skin%201.jpg"))
    file.add("materials", normalTexture={"index": 0}, extensions={"KHR_materials_unlit": {}})
    primitive |= {"material": 0, "targets": [{"POSITION": file.accessor(np.ones((6, 3)))}]}
    primitive["attributes"]["TEXCOORD_0"] = file.accessor(np.zeros((6, 2)))
    tree |= {"extensionsUsed": ["KHR_materials_unlit"], "extras": {"bufferView": 99}}
    tree["animations"][0]["channels"].pop()
    tree["nodes"][4] = {"name": "bone4", "matrix": matrix(tree["nodes"][4]).T.ravel().tolist()}
    return file, read_gltf(file.save(tmp_path / "hero.gltf"))


def test_only_the_animations_are_replaced_and_nothing_is_orphaned(dressed, path):
    before, source = dressed
    clips = [made_up_clip(source.skeleton, name=name) for name in ("a", "b")]
    data = glb_bytes(source.character, clips, source)
    after = File.from_glb(data)
    for key in ("materials", "textures", "scenes", "extras", "extensionsUsed"):
        assert after.tree[key] == before.tree[key]
    assert after.tree["nodes"][:4] == before.tree["nodes"][:4]
    assert np.allclose(after.skinned(), before.skinned())
    assert (
        after.read(after.tree["meshes"][0]["primitives"][0]["targets"][0]["POSITION"]) == 1
    ).all()
    assert picture(kind="JPEG") in after.binary
    assert [animation["name"] for animation in after.tree["animations"]] == ["a", "b"]

    bare = File.from_glb(glb_bytes(source.character, [], reread(data, path)))
    assert len(bare.tree["accessors"]) == 7
    used = sum(bare.read(index).nbytes for index in range(7)) + len(picture(kind="JPEG"))
    assert 0 <= len(bare.binary) - used < 4


def test_the_validator_accepts_what_we_write(errors_in, dressed):
    character, source = made_up_character(), dressed[1]
    clips = [made_up_clip(character.skeleton, frames=frames) for frames in (1, 7)]
    assert errors_in(glb_bytes(character, clips)) == []
    assert errors_in(glb_bytes(replace(character, meshes=()), clips)) == []
    assert errors_in(glb_bytes(character)) == []
    assert errors_in(glb_bytes(source.character, [made_up_clip(source.skeleton)], source)) == []
    stretched = replace(character.meshes[0], normals=character.meshes[0].normals * 2)
    assert errors_in(glb_bytes(replace(character, meshes=(stretched,))))


def test_the_validator_accepts_mannequiny_rewritten(errors_in, shared):
    source = read_gltf(shared / "rigs/mannequiny.glb")
    for kept in (source, None):
        assert errors_in(glb_bytes(source.character, source.clips, kept)) == []


def check_panda3d_plays(character, source, path):
    import gltf
    from direct.actor.Actor import Actor
    from panda3d.core import Filename, NodePath

    clip = made_up_clip(character.skeleton)
    path.write_bytes(glb_bytes(character, [clip], source))
    actor = Actor(NodePath(gltf.load_model(Filename.from_os_specific(str(path)))))
    probes = [actor.expose_joint(None, "modelRoot", name) for name in clip.skeleton.names]
    for frame in range(1, len(clip)):  # panda3d-gltf 1.3 shows the second key in frame 0.
        actor.pose(clip.name, frame)
        actor.update(force=True)
        x, y, z = np.transpose([probe.get_pos(NodePath()) for probe in probes])
        assert np.allclose(np.column_stack([x, z, -y]), clip.world.positions[frame], atol=2e-3)
        if character.meshes:
            parts = (replace(character, meshes=(mesh,)) for mesh in character.meshes)
            skin = np.vstack([skinned(part, clip, frame) for part in parts])[:, [0, 2, 1]] * [
                1,
                -1,
                1,
            ]
            assert np.allclose(actor.get_tight_bounds(), [skin.min(0), skin.max(0)], atol=0.01)
    actor.cleanup()


@pytest.mark.parametrize("meshes", [2, 0])
def test_panda3d_plays_a_fresh_file(path, meshes):
    character = made_up_character()
    check_panda3d_plays(replace(character, meshes=character.meshes[:meshes]), None, path)


@pytest.mark.parametrize("kept", [True, False])
def test_panda3d_plays_mannequiny(path, shared, kept):
    source = read_gltf(shared / "rigs/mannequiny.glb")
    check_panda3d_plays(source.character, source if kept else None, path)


def test_panda3d_plays_a_scaled_and_turned_armature(path):
    source = read_gltf(figure(scale=0.01, turn=90, posed=True)[0].save(path))
    check_panda3d_plays(source.character, source, path)
