import json
from dataclasses import replace

import numpy as np
import pytest

from pipeline.formats.bvh import bvh_bytes
from pipeline.motion.humanoid import BONES
from tests.retargeting import gltf_take, keyed, pipeline, put, refusal, short_take, take_bytes
from yellowman.paths import SOURCES


def report(*arguments):
    return json.loads(pipeline("inspect", *arguments, "--json").out)


def test_a_walk(tmp_path):
    take = put(tmp_path / "walk.bvh", take_bytes())
    found = report(take)
    assert found["mapping"] == {bone: bone for bone in BONES}
    assert (found["units"], found["up"], found["leg_metres"]) == ("centimetres", "+Y", 0.85)
    (walk,) = found["animations"]
    assert (walk["frames"], walk["fps"], walk["seconds"], walk["notes"]) == (125, 30, 4.1333, [])
    assert np.allclose(np.diff(np.array(walk["contacts"]["right"])[1:, 0]), 31, atol=1)
    text = pipeline("inspect", take).out
    for part in ("22 joints", "Units: centimetres", "125 frames at 30 fps, 4.13 s", "left foot"):
        assert part in text
    assert report(take, "--source-fps", 60)["animations"][0]["fps"] == 60
    manual = (SOURCES / "docs/commands.md").read_text("utf-8")
    assert [key for key in (*found, *walk) if f"`{key}`" not in manual] == []


def test_a_glitch_is_pointed_out(tmp_path):
    translations = keyed().translations.copy()
    translations[50] += 2
    take = put(tmp_path / "a.bvh", bvh_bytes(replace(keyed(), translations=translations)))
    assert "glitch, at frame 50, 51" in pipeline("inspect", take).out


def test_a_frame_time_of_one_is_pointed_out(tmp_path):
    take = put(tmp_path / "a.bvh", bvh_bytes(replace(keyed(), frame_time=1)))
    assert "frames are 1 s apart" in pipeline("inspect", take).out


def test_a_wrong_frame_rate_is_pointed_out(shared):
    take = shared / "dialects/cmu_asfnames.bvh"
    assert "--source-fps" in pipeline("inspect", take).out
    assert "--source-fps" not in pipeline("inspect", take, "--source-fps", 120).out
    for right in ("dialects/rokoko.bvh", "takes/accad/Male1_A11_CrawlForward.bvh"):
        assert "--source-fps" not in pipeline("inspect", shared / right).out


def test_rigs_assets_and_characters(tmp_path):
    rig = put(tmp_path / "rig.bvh", take_bytes().partition(b"MOTION")[0])
    pipeline("retarget", gltf_take(tmp_path / "two.glb", "a", "b"), "-o", tmp_path / "two.bam")
    for file in (rig, "yellowman", gltf_take(tmp_path / "none.glb")):
        assert [each["frames"] for each in report(file)["animations"]] == [1]
    for file in ("two.glb", "two.bam"):
        assert [each["name"] for each in report(tmp_path / file)["animations"]] == ["a", "b"]
    assert "Name one file" in refusal("inspect", tmp_path)


def test_a_written_map_can_be_edited_and_used(tmp_path):
    text = take_bytes("walk", 12).replace(b"JOINT Neck", 'JOINT c\\ou "é".1'.encode())
    take, joints = put(tmp_path / "a.bvh", text), tmp_path / "map.toml"
    guess = report(take, "--write-map", joints)
    assert report(take, "--map", joints) == guess
    assert "may hold your edits" in refusal("inspect", take, "--write-map", joints)
    edited = joints.read_text("utf-8").replace('= "LeftToes"', '= ""').replace("\n", "\r\n")
    put(joints, edited.encode("utf-8-sig"))
    assert report(take, "--map", joints)["mapping"] == guess["mapping"] | {"LeftToes": ""}
    results = set()
    for options in ([], ["--map", joints], ["--target-map", joints]):
        rig = put(tmp_path / "rig.bvh", text)
        pipeline("retarget", take, "--to", rig, "-o", tmp_path / "out.bvh", *options)
        results.add((tmp_path / "out.bvh").read_bytes())
    assert len(results) == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[joints]\nHipz = "Hips"', "map.toml, line 2: 'Hipz' is not a bone"),
        ('[joints]\nHips = "pelvis"', "'pelvis', which this skeleton lacks"),
        ('[joints]\nLeftHand = ""', "no joint for LeftHand"),
        ("[joints]\nHips = Hips", "line 2"),
        ('Hips = "Hips"', "under a line that says [joints]"),
        ("version = 2\n[joints]", "version 2"),
    ],
)
def test_a_bad_map(tmp_path, text, message):
    joints = put(tmp_path / "map.toml", text.encode())
    assert message in refusal("inspect", short_take(tmp_path / "a.bvh"), "--map", joints)


def test_a_skeleton_that_is_refused_is_still_listed(tmp_path):
    text = b"ROOT \x1b[2Jhead { OFFSET 0 0 0 CHANNELS 1 Xposition JOINT tail { OFFSET 0 1 0 } }"
    snake = put(tmp_path / "snake.bvh", text)
    done = pipeline("inspect", snake, "--write-map", tmp_path / "map.toml", check=False)
    assert done.status == 1 and "not humanoid" in done.err
    assert "\\x1b[2Jhead\n  tail" in done.out
    assert 'Hips = ""' in (tmp_path / "map.toml").read_text()
    assert (
        "not humanoid" in json.loads(pipeline("inspect", snake, "--json", check=False).out)["error"]
    )
