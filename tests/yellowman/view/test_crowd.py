import re
from pathlib import Path

import numpy as np
import pytest
from panda3d import core

from tests.yellowman.view import lit_scenes
from yellowman.errors import UserError
from yellowman.view.crowd import Crowd
from yellowman.view.offscreen import open_buffer, photograph

CONTEXTS = {"default": "", "core": "gl-version 3 2"}


@pytest.fixture(scope="module")
def asset(assets):
    return Path(assets["YELLOWMAN_ASSETS"]) / "yellowman.bam"


@pytest.fixture(scope="module")
def pictures(opengl, python, asset, tmp_path_factory):
    """Each scene with a stock Actor under the fixed pipeline, and with a crowd in each context."""
    folder = tmp_path_factory.mktemp("lit")
    pose = folder / "pose.bam"
    python("-m", "pipeline", "sample", asset, "--set", "speed=1.4", "--seconds", 0.1, "-o", pose)
    python(lit_scenes.__file__, pose, "actor", folder / "actor.npz")
    for name, setting in CONTEXTS.items():
        done = python(lit_scenes.__file__, asset, "crowd", folder / f"{name}.npz", setting)
        assert not re.search(r":(display|gobj|shader)\S*\(error\)", done.stderr)
    return {name: dict(np.load(folder / f"{name}.npz")) for name in ("actor", *CONTEXTS)}


@pytest.mark.parametrize("context", CONTEXTS)
@pytest.mark.parametrize("scene", lit_scenes.SCENES)
def test_a_crowd_looks_like_an_actor_in_the_hosts_scene(pictures, scene, context):
    wanted = pictures["actor"][scene].astype(int)
    figure = (wanted != (255, 0, 255)).any(-1)
    assert figure.sum() > 2000
    # The fixed pipeline lights vertices and we light pixels, which shows most in highlights.
    allowed = 8 if scene == "material" else 5
    assert np.abs(pictures[context][scene] - wanted)[figure].mean() < allowed
    if scene not in ("unlit", "switched_off"):
        assert np.abs(pictures[context]["unlit"] - wanted)[figure].mean() > 4 * allowed


@pytest.fixture
def shoot(opengl):
    """Looks at a scene from the front, 40 pixels to a metre, with the origin at (160, 100)."""
    buffer = open_buffer(320, 100)
    buffer.set_clear_color((0, 0, 0, 1))
    lens = core.OrthographicLens()
    lens.set_film_size(8, 2.5)
    camera = core.NodePath(core.Camera("camera", lens))
    camera.set_pos(0, -20, 1.25)
    buffer.make_display_region().set_camera(camera)

    def shoot(scene):
        camera.reparent_to(scene)
        return np.asarray(photograph(buffer))

    yield shoot
    buffer.engine.remove_window(buffer)


def test_each_character_is_drawn_at_its_own_place(asset, shoot):
    crowd, scene = Crowd(asset, 3), core.NodePath("scene")
    crowd.node.reparent_to(scene)
    crowd.node.set_x(1)
    crowd.position[:, 0] = -4, -1, 2
    crowd.update(0)
    covered = shoot(scene).any((0, 2))
    runs = np.flatnonzero(np.diff(covered)).reshape(-1, 2)
    assert runs.mean(axis=1) == pytest.approx([40, 160, 280], abs=4)


def test_an_attached_thing_is_drawn_once_and_follows_its_joint(asset, shoot):
    crowd, scene = Crowd(asset, 20), core.NodePath("scene")
    crowd.node.reparent_to(scene)
    crowd.position[:, 0] = 100
    crowd.position[7, 0], crowd.facing[7] = -2, np.pi / 2
    card = core.CardMaker("thing")
    card.set_frame(-0.1, 0.1, -0.1, 0.1)
    thing = core.NodePath(card.generate())
    # Its light adds up, so a second instance would double it.
    thing.set_color(0, 0, 0.2, 1)
    thing.set_attrib(core.ColorBlendAttrib.make(core.ColorBlendAttrib.M_add))
    thing.set_depth_write(False)
    thing.set_billboard_point_eye()
    crowd.attach(thing, "Head", who=7)
    thing.set_y(1.5)
    crowd.play("move")
    crowd.set(speed=1.4, heading=180)
    crowd.update(0)
    for _ in range(60):
        crowd.update(1 / 60)
    picture = shoot(scene)
    rows, columns = np.nonzero((picture[..., :2] == 0).all(-1) & (picture[..., 2] > 0))
    assert set(picture[rows, columns, 2]) == {51}
    x, _, z = crowd.joint_transform("Head", 7) @ (0, 1.5, 0, 1)
    assert x == pytest.approx(-2 + 1.4 - 1.5, abs=0.2)
    assert (columns.mean(), rows.mean()) == pytest.approx((160 + 40 * x, 100 - 40 * z), abs=1.5)


def test_mistakes_are_named(asset, tmp_path):
    with pytest.raises(UserError, match="cannot be read"):
        Crowd(tmp_path / "missing.bam")
    with pytest.raises(ValueError, match="one character at least"):
        Crowd(asset, 0)
    with pytest.raises(ValueError, match=r"no joint 'Paw'.*RightHand"):
        Crowd(asset).attach(core.NodePath("thing"), "Paw")


def _field(asset):
    """Rows of runners from near to far, and one behind the camera."""
    crowd = Crowd(asset, 13)
    crowd.position[:, 1] = depth = np.append(np.repeat([6, 20, 45], 4), -10)
    crowd.position[:, 0] = depth * np.linspace(-0.4, 0.4, 13)
    crowd.root_motion = False
    crowd.play("move")
    crowd.set(speed=3)
    crowd.scatter()
    lens = core.PerspectiveLens()
    lens.set_fov(60, 60)
    camera = crowd.node.attach_new_node(core.Camera("camera", lens))
    camera.set_z(1)
    return crowd, camera


def _triangles_drawn(crowd):
    nodes = [path for path in crowd.node.find_all_matches("**/+GeomNode") if not path.is_hidden()]
    faces = [sum(g.get_primitive(0).get_num_faces() for g in n.node().get_geoms()) for n in nodes]
    return np.dot(faces, [node.get_instance_count() for node in nodes])


def test_levels_of_detail_draw_much_less_and_look_the_same(opengl, asset):
    crowd, camera = _field(asset)
    buffer = open_buffer(600, 600)
    buffer.set_clear_color((0, 0, 0, 1))
    buffer.make_display_region().set_camera(camera)
    seen = []
    for watcher in (None, camera, None):
        crowd.set_camera(watcher)
        crowd.update(0)
        seen.append((np.asarray(photograph(buffer)).any(-1), _triangles_drawn(crowd), crowd.shown))
    buffer.engine.remove_window(buffer)
    (whole, all_triangles, _), (thinned, fewer, shown), (again, _, everyone) = seen
    assert sorted(shown) == list(range(12))
    assert fewer < 0.6 * all_triangles
    far = np.s_[:, 320:]
    assert whole[far].sum() > 300
    assert (whole ^ thinned)[far].sum() < 0.25 * whole[far].sum()
    assert np.array_equal(whole[:, :200], thinned[:, :200])
    assert np.array_equal(whole, again)
    assert len(everyone) == 13


def test_the_further_are_posed_less_often(asset):
    crowd, camera = _field(asset)
    crowd.set_camera(camera)
    crowd.update(0)
    near, middle, far, unseen = crowd.pose_interval[::4]
    assert 0 == near < middle < far < unseen
    with pytest.raises(ValueError, match="not a camera"):
        crowd.set_camera(crowd.node)
