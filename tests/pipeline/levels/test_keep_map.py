"""The shipped map, and how it is drawn."""

import numpy as np
import pytest
from panda3d.core import CardMaker, LVector4f, Shader

from yellowman.directions import UP, unit
from yellowman.games.keep.aim import BALL_RADIUS, CATCH, THROW_SPEED
from yellowman.view.camera import eagle_shot
from yellowman.view.fire import Flames
from yellowman.view.offscreen import open_buffer, photograph
from yellowman.view.stage import Stage
from yellowman.world.gravity import GRAVITY
from yellowman.world.level import load_level
from yellowman.world.plan import Material
from yellowman.world.queries import cast, locate
from yellowman.world.rays import trace
from yellowman.world.rooms import NOWHERE


@pytest.fixture(scope="module")
def level(assets):
    return load_level(assets["YELLOWMAN_ASSETS"] / "maps/keep.npz")


@pytest.fixture
def output(opengl, assets, monkeypatch):
    monkeypatch.setenv("YELLOWMAN_ASSETS", str(assets["YELLOWMAN_ASSETS"]))
    buffer = open_buffer(160, 90)
    yield buffer
    buffer.engine.remove_window(buffer)


def test_a_ball_reaches_each_brazier_from_its_checkpoint_over_six_degrees_of_aim(level):
    pitch = np.radians(np.arange(0, 90))
    for fire in np.flatnonzero(~level.fires.lit):
        hand, coals = level.places.checkpoints[fire, :3] + 1.55 * UP, level.fires.position[fire]
        ahead = unit((coals - hand) * (1, 1, 0))
        velocity = THROW_SPEED * (np.outer(np.cos(pitch), ahead) + np.outer(np.sin(pitch), UP))
        at, room, caught = hand, locate(level.rooms, hand), np.zeros(len(pitch), bool)
        for _ in range(180):
            velocity[:, 2] -= GRAVITY / 60
            hits = cast(level.rooms, room, at, velocity / 60, BALL_RADIUS)
            at, room = hits.position, np.where(hits.share == 1, hits.room, NOWHERE)
            caught |= np.linalg.norm(at - coals - 0.25 * UP, axis=1) < CATCH
        assert caught.sum() >= 6, level.places.room_names[level.fires.room[fire]]


def test_light_and_the_collision_sweep_meet_the_same_surfaces(level):
    random, rooms = np.random.default_rng(0), level.rooms
    starts = np.repeat(level.posts.position + 1.2 * UP, 10, axis=0)
    room, moves = locate(rooms, starts), 200 * unit(random.normal(size=starts.shape))
    hits, shares = cast(rooms, room, starts, moves), trace(rooms, room, starts, moves)
    sky = (hits.face != NOWHERE) & (rooms.material[hits.face] == Material.SKY)
    agree = np.isclose(shares, np.where(sky, np.inf, hits.share), atol=1e-3)
    assert agree.mean() > 0.99  # The sweep is 2 mm wide, so it catches edges that a ray misses.


def test_torches_catch_after_the_brazier_that_they_wait_for(level):
    fires, flames, seen = level.fires, Flames(level), np.zeros(len(level.rooms.solid), bool)
    first = np.flatnonzero(~fires.lit)[0]
    torches = (fires.leader == first) & fires.lit
    flames.update(fires.lit, seen, 10)
    assert torches.any() and not flames.lamps[torches, 3].any()
    flames.update(np.ones_like(fires.lit), seen, 0.7)
    assert flames.lamps[first, 3] > 10 and not flames.lamps[torches, 3].any()
    flames.update(np.ones_like(fires.lit), seen, 5)
    assert flames.lamps[torches, 3].all()


def test_the_stage_sees_through_bars_raises_them_and_frees_itself(level, output):
    before = len(output.engine.windows), output.get_num_display_regions()
    stage, names = Stage(output, level, 0), level.places.room_names
    eye = level.gates.position[0] + (0, -3, 1.5)
    level.rooms.solid[level.gates.room] = True
    try:
        stage.look(eye, int(locate(level.rooms, eye)[0]), 0, 0)
    finally:
        level.rooms.solid[:] = False
    assert {"gatehouse", "court"} <= set(names[stage.visible])
    assert not {"great hall", "crypt", "library", "chapel"} & set(names[stage.visible])

    pictures = []
    for is_open in (False, True, False):
        stage.set_gates(np.full(len(level.gates.room), is_open), 5)
        pictures.append(np.asarray(photograph(output), int)[30:60, 60:100])
    shut, raised, again = pictures
    assert np.abs(shut - raised).mean() > 1 > np.abs(shut - again).mean()

    crypt = names.tolist().index("crypt")
    stage.look(np.array([-12.0, 20, 15]), crypt, 0, -1.4, eagle=True)
    assert stage.visible[crypt] and "court" not in names[stage.visible]
    stage.destroy()
    assert (len(output.engine.windows), output.get_num_display_regions()) == before


@pytest.mark.parametrize("quality", [0, 1, 2])
def test_the_moon_reaches_the_cloister_only_through_its_arches(level, output, quality):
    stage, eye = Stage(output, level, quality), np.array([-17.0, -8, 4.5])
    stage.look(eye, int(locate(level.rooms, eye)[0]), np.pi / 2, -np.pi / 2)
    floor = np.asarray(photograph(output))[30:60, :, 2]
    stage.destroy()
    assert 0.15 < (floor > 90).mean() < 0.7


def picture(stage, eye, yaw, pitch, feet):
    stage.root.set_shader_input("hero", LVector4f(*feet, 0))
    stage.look(np.array(eye), int(locate(stage.level.rooms, eye)[0]), yaw, pitch)
    return np.asarray(photograph(stage.output), int)


def test_there_is_moonlit_land_below_the_parapets_and_round_an_eagles_view(level, output):
    stage, start = Stage(output, level, 0), level.places.start[:3]
    views = [picture(stage, (2.9, -60, 4), -np.pi / 2, -0.7, start)[:60]]
    views.append(picture(stage, (-55.9, 25, 11), np.pi / 2, -0.7, start)[:60])
    stage.look(*eagle_shot(start + UP, 0, 0)[:4], eagle=True)
    views.append(np.asarray(photograph(output))[:, :50])
    stage.destroy()
    for view in views:
        assert np.median(view[..., 2]) > 40 and view[..., 2].std() > 6


def test_an_eagle_sees_his_chest_wherever_he_stands(level, output):
    stage, card = Stage(output, level, 0), CardMaker("chest")
    card.set_frame(-0.2, 0.2, -0.2, 0.2)
    chest = stage.root.attach_new_node(card.generate())
    vertex = """#version 150
        uniform mat4 p3d_ModelViewProjectionMatrix;
        in vec4 p3d_Vertex;
        void main() { gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex; }"""
    magenta = "#version 150\nout vec4 pixel; void main() { pixel = vec4(1, 0, 1, 1); }"
    chest.set_shader(Shader.make(Shader.SL_GLSL, vertex, magenta))
    inside_the_court = [(0, y, 0) for y in np.arange(0.5, 5, 0.5)]
    places = [*inside_the_court, *level.gates.position, *level.places.checkpoints[:, :3]]
    for feet in np.unique(places, axis=0):
        shot = eagle_shot(feet + 0.9 * UP, int(locate(level.rooms, feet + UP)[0]), 0)
        chest.set_pos_hpr(tuple(feet + 1.2 * UP), (0, np.degrees(shot.pitch), 0))
        stage.root.set_shader_input("hero", LVector4f(*feet, 0))
        stage.look(*shot[:4], fov=0.05, eagle=True)
        seen = (np.asarray(photograph(output)) == (255, 0, 255)).all(axis=2).sum()
        assert seen > 0.95 * (90 * 0.4 / (0.05 * shot.distance)) ** 2, feet
    stage.destroy()


@pytest.mark.parametrize("quality", [0, 2])
def test_a_torch_fades_before_the_camera_but_not_its_wall_nor_in_first_person(
    level, output, quality
):
    stage, eye = Stage(output, level, quality), (-2.0, -11, 2.1)
    picture(stage, (0, -50, 2), 0, 0, (0, -47, 0))
    behind_him, in_his_head = (
        picture(stage, eye, np.pi / 2, 0, feet) for feet in ((-2, -8, 0), (-2, -11, 0.6))
    )
    stage.destroy()
    changed = (behind_him != in_his_head).any(axis=2)
    assert changed[:, 60:100].mean() > 0.1
    assert not changed[:, :50].any() and not changed[:, 110:].any()
