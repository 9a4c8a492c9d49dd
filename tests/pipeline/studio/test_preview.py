import io
import math
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from pipeline.formats.bam import bam_bytes
from pipeline.formats.gltf import glb_bytes
from pipeline.models.assemble import lone_model
from pipeline.models.surface import load_surface
from pipeline.motion.clip import rest_clip
from pipeline.motion.space import FROM_Y_UP
from pipeline.studio.act import Act
from pipeline.studio.scenes import load_scenes
from pipeline.studio.sheet import contact_sheet
from pipeline.studio.stage import View
from tests.pipeline.studio.looking import blue, preview, previewing, yellow
from tests.solids import BOX_CORNERS, tri_text
from yellowman.paths import SOURCES

WALK, JUMP = (SOURCES / "clips" / "keyed" / f"{name}.toml" for name in ("walk", "jump"))


@pytest.fixture(scope="module")
def walking():
    return load_scenes(WALK)[0][1]


@pytest.fixture(scope="module")
def asset(walking, tmp_path_factory):
    path = tmp_path_factory.mktemp("preview") / "héros.BAM"
    path.write_bytes(bam_bytes(walking.character, [walking.clip, load_scenes(JUMP)[0][1].clip]))
    return path


def test_a_take_is_drawn_as_bones_above_its_result(opengl, tmp_path):
    assert preview(WALK, "-o", tmp_path / "walk.png") == 0
    with Image.open(tmp_path / "walk.png") as sheet:
        skin, bones = (np.split(mask(sheet), 2) for mask in (yellow, blue))
    assert not skin[0].any()
    assert all(cell[30:300].sum() > 200 for cell in np.split(bones[0], 8, axis=1))
    cells = np.split(skin[1], 8, axis=1)
    assert all(cell.sum() > 3000 and not cell[:, [0, -1]].any() for cell in cells)
    assert (cells[0] ^ cells[2]).sum() > 500


def test_the_skin_is_drawn_where_the_clip_puts_it(opengl, walking):
    man = walking.character
    clip = rest_clip(man.skeleton)
    rotations = clip.rotations.copy()
    rotations[0, man.skeleton.names.index("RightUpperArm")] = 0, -math.sin(0.6), 0, math.cos(0.6)
    act = Act(man, replace(clip, rotations=rotations))
    skin = yellow(contact_sheet([act], [0], View(heading=0, pitch=0), (300, 300)))
    columns = np.flatnonzero(skin.any(axis=0))
    # He faces the camera, so the raised right arm is on the picture's left.
    assert skin[:, columns[-1]].argmax() - skin[:, columns[0]].argmax() > 40


@pytest.mark.parametrize("size", [0.001, 1, 5000])
def test_a_model_of_any_size_and_place_fills_its_pictures(opengl, tmp_path, size):
    (tmp_path / "box.tri").write_text(tri_text((BOX_CORNERS - 7) * size))
    assert preview(tmp_path / "box.tri", "-o", tmp_path / "box.png") == 0
    with Image.open(tmp_path / "box.png") as sheet:
        for cell in np.split(yellow(sheet), 6, axis=1):
            assert cell.mean() > 0.15
            assert not cell[:, [0, -1]].any()


def test_a_gif_of_one_animation_lasts_as_long_as_asked(opengl, asset, tmp_path):
    assert preview(asset, "--animation", "walk", "--seconds", 0.4, "-o", tmp_path / "a.GIF") == 0
    with Image.open(tmp_path / "a.GIF") as gif:
        assert gif.n_frames * gif.info["duration"] == 400
        assert yellow(gif).sum() > 3000


def test_an_asset_has_the_contacts_of_the_take_it_came_from(asset, walking):
    (act,) = load_scenes(asset, animation="walk")[0]
    assert act.contacts.keys() == walking.contacts.keys()
    for joint, planted in walking.contacts.items():
        assert (act.contacts[joint] == planted).mean() > 0.8


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--animation", "swim"], "Choose from 'jump', 'walk'"),
        (["--to", "yellowman"], "nothing to retarget"),
        (["--start", 99], "Start before its end"),
        (["--angle", "nan"], "ordinary numbers"),
        (["-o", "out.jpg"], ".png or a .gif"),
    ],
)
def test_bad_options_leave_the_output_alone(asset, tmp_path, options, words):
    out = tmp_path / "out.png"
    out.write_text("before")
    assert words in preview(asset, "-o", out, *options)
    assert out.read_text() == "before"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_without_a_display_it_says_what_to_try(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    assert "-o OUT.png" in preview("yellowman")


def test_the_viewer_answers_to_keys_and_the_mouse(display, asset, walking):
    with previewing(display, "1 of 2", asset) as window:
        after, titled, screen = window.after, window.titled, window.screen
        after("mousemove --window {} 500 300 key Down", titled("walk (2 of 2)"))
        middle = len(walking.clip) * 553 // 1100
        after("mousemove --window {} 553 640 click 1", titled(f"paused at frame {middle}"))
        after("key Right Right Left", titled(f"paused at frame {middle + 1}"))
        after("key c", lambda: not blue(screen()).any())
        plain = yellow(screen())
        after("key s", lambda: blue(screen()).sum() > 300)
        after("key s", lambda: not blue(screen()).any())
        after("click 5 click 5", lambda: yellow(screen()).sum() < 0.7 * plain.sum())
        after("key r", lambda: np.array_equal(yellow(screen()), plain))
        # The button goes down in a frame of its own, as a hand would do it.
        after("mousemove --window {} 500 300 mousedown 1 key Left", titled(f"frame {middle}"))
        before = yellow(screen())
        after(
            "mousemove_relative 200 0",
            lambda: (yellow(screen()) ^ before).sum() > 0.4 * before.sum(),
        )
        after("mouseup 1 key space Up", titled("jump (1 of 2)"))


def test_a_textured_gltf_that_is_no_humanoid_is_shown_upright(opengl, tmp_path):
    (tmp_path / "post.tri").write_text(tri_text(BOX_CORNERS * (1, 4, 1)))
    post = lone_model("post", load_surface(tmp_path / "post.tri"))
    paint, png = Image.new("RGB", (2, 64), "#ffc000"), io.BytesIO()
    paint.paste("#2060ff", (0, 0, 2, 32))
    paint.save(png, "PNG")
    (mesh,) = post.meshes
    uvs = mesh.positions[:, :2] / 4
    mesh = replace(mesh, colours=np.ones_like(mesh.colours), uvs=uvs, texture=png.getvalue())
    (tmp_path / "post.glb").write_bytes(glb_bytes(replace(post, meshes=(mesh,))))
    assert preview(tmp_path / "post.glb", "-o", tmp_path / "post.png") == 0
    with Image.open(tmp_path / "post.png") as sheet:
        top, bottom = (np.nonzero(mask(sheet))[0].mean() for mask in (blue, yellow))
    assert bottom - top > 80


@pytest.mark.parametrize("frames", [0, 2])
def test_a_bvh_that_is_no_humanoid_is_shown_as_bones(opengl, tmp_path, frames):
    (tmp_path / "tail.bvh").write_text(
        "HIERARCHY\nROOT Base\n{\nOFFSET 0 -500 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n"
        "JOINT LeftFin\n{\nOFFSET 0 300 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n"
        f"End Site\n{{\nOFFSET 0 300 0\n}}\n}}\n}}\nMOTION\nFrames: {frames}\nFrame Time: 0.5\n"
        + "0 0 0 20 0 0\n"
        * frames
    )
    assert preview(tmp_path / "tail.bvh", "-o", tmp_path / "tail.png") == 0
    with Image.open(tmp_path / "tail.png") as sheet:
        rows = np.nonzero(blue(sheet))[0]
    assert len(rows) > 1000
    assert np.ptp(rows) > 200
    refusal = preview(tmp_path / "tail.bvh", "--to", "yellowman", "-o", tmp_path / "a.png")
    assert ("humanoid" if frames else "no frames") in refusal


def test_a_take_is_previewed_on_a_gltf_character(opengl, walking, tmp_path):
    (tmp_path / "man.glb").write_bytes(glb_bytes(walking.character.moved(FROM_Y_UP.inverse)))
    assert preview(WALK, "--to", tmp_path / "man.glb", "-o", tmp_path / "a.png") == 0
    with Image.open(tmp_path / "a.png") as sheet:
        assert all(cell.sum() > 3000 for cell in np.split(yellow(sheet), 8, axis=1))
