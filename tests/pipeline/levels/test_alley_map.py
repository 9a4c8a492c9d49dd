"""The shipped city, and how it is drawn."""

import tomllib

import numpy as np
import pytest
from panda3d.core import Shader

from pipeline.levels.prop_files import SHIPPED
from yellowman.directions import turned
from yellowman.paths import SOURCES
from yellowman.view import stage as staging
from yellowman.view.offscreen import draw_calls, open_buffer, photograph
from yellowman.view.stage import FIELD_OF_VIEW, Stage
from yellowman.world.level import load_level
from yellowman.world.look import palette
from yellowman.world.plan import Material
from yellowman.world.queries import locate
from yellowman.world.surface import cast_surface

WIDTH, HEIGHT = 160, 90
VIEWS = [(6, 3, 0), (6, 42, -0.6), (35, 38, 0), (35, 72, -1.4), (58, 92, 0), (99, 88, -2.6)]
RANGES = """#version 150
uniform vec3 eye;
in vec3 v_position;
out vec4 pixel;
void main() {
    float centimetres = floor(100.0 * distance(eye, v_position) + 0.5);
    pixel = vec4(floor(centimetres / 256.0), mod(centimetres, 256.0), 255.0, 255.0) / 255.0;
}"""


@pytest.fixture(scope="module")
def level(assets):
    return load_level(assets["YELLOWMAN_ASSETS"] / "maps/alley.npz")


@pytest.fixture
def stage(level, opengl, assets, monkeypatch):
    monkeypatch.setenv("YELLOWMAN_ASSETS", str(assets["YELLOWMAN_ASSETS"]))
    buffer = open_buffer(WIDTH, HEIGHT)
    made = Stage(buffer, level, 0)
    yield made
    made.destroy()
    buffer.engine.remove_window(buffer)


def look(stage, x, y, yaw):
    eye = np.array([x, y, 1.65])
    stage.look(eye, int(locate(stage.level.rooms, eye)[0]), yaw, 0)
    return eye, np.asarray(photograph(stage.output), int)


def parts_of(name):
    parts = tomllib.loads((SHIPPED / f"{name}.toml").read_text("utf-8"))["parts"]
    return {each for part in parts for each in (part.get("prop"), *part.get("one_of", ())) if each}


def test_the_streets_are_blocks_of_facades_of_windows():
    rooms = tomllib.loads((SOURCES / "maps/alley.toml").read_text("utf-8"))["room"]
    used = [name for room in rooms for front in room.get("fronts", ()) for name in front["props"]]
    assert "block" in used and used.count("facade") > 5
    assert "facade" in parts_of("block") and "window" in parts_of("facade")
    assert "sash" in parts_of("window") and "window" in parts_of("hotel")


def test_only_the_districts_in_view_are_drawn(stage, monkeypatch):
    names = stage.level.places.room_names
    look(stage, 6, 3, 0)
    seen, calls = set(names[stage.visible]), draw_calls(stage.output)
    assert {"Canal Street", "Main Street", "Bijou Corner"} <= seen
    assert not seen & {"Night Market", "Laundry Yard", "Hotel Square", "Pier Nine"}
    look(stage, 6, 3, np.pi)
    assert set(names[stage.visible]) == {"Canal Street"}

    everything = np.tile((-1.0, -1, 1, 1), (len(names), 1))
    monkeypatch.setattr(staging, "room_windows", lambda *_: everything)
    look(stage, 6, 3, 0)
    assert draw_calls(stage.output) > 2 * calls


def test_a_ray_ends_at_what_is_drawn_in_its_pixel(stage, level):
    """So no room that shows is culled, either."""
    vertex = (SOURCES / "yellowman/view/shaders/plain.vert").read_text("utf-8")
    for node in stage.root.find_all_matches("**"):
        if node.get_bin_name() == "fixed":  # The sky, the rain and lit air.
            node.hide()
    stage.root.set_shader(Shader.make(Shader.SL_GLSL, vertex, RANGES), 1)
    down, across = np.mgrid[:HEIGHT, :WIDTH].reshape(2, -1) + 0.5
    focus = HEIGHT / 2 / np.tan(FIELD_OF_VIEW / 2)
    ways = np.c_[across - WIDTH / 2, np.full(len(down), focus), HEIGHT / 2 - down]
    ways *= 300 / np.linalg.norm(ways, axis=1, keepdims=True)
    for x, y, yaw in VIEWS:
        eye, picture = look(stage, x, y, yaw)
        high, low, blue = picture.reshape(-1, 3).T
        drawn = np.where(blue == 255, (256 * high + low) / 100, 300)
        shares, _ = cast_surface(level.surface, np.tile(eye, (len(ways), 1)), ways @ turned(yaw).T)
        assert np.isclose(300 * shares, drawn, rtol=0.01, atol=0.02).mean() > 0.995, (x, y)


def test_the_night_is_dark_between_coloured_lights_and_loads_only_its_own_pictures(stage):
    _, picture = look(stage, 6, 3, 0)
    red, green, _ = picture.transpose(2, 0, 1)
    assert 0.25 < (picture.max(axis=2) < 40).mean() < 0.8 and picture.max() > 230
    assert (green > 1.3 * red + 10)[:, :40].mean() > 0.1, "the diner's neon lights its wall"
    materials = palette(stage.level.look.materials)
    assert Material.TURF not in materials
    assert stage.root.get_shader_input("colours").get_texture().z_size == len(materials)
