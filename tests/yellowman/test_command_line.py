"""The game as its users start it."""

import json
import os
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import Image

from tests.seat import xdotool
from tests.worlds import TWO_ROOMS


@pytest.fixture
def game(python, assets, tmp_path):
    def run(*arguments, env=(), check=True):
        env = {**assets, "YELLOWMAN_CONFIG": tmp_path, **dict(env)}
        return python("-m", "yellowman", *arguments, env=env, check=check)

    return run


@pytest.mark.parametrize(
    "words", ["--seed -1", "--seconds -1", "--seconds nan", "--difficulty x", "chess"]
)
def test_a_wrong_argument_is_refused_by_name(game, words):
    done = game(*words.split(), "--headless", check=False)
    assert done.returncode and words.split()[0] in done.stderr.splitlines()[-1]


@pytest.fixture
def own(assets, tmp_path):
    """An assets folder that a test may add its map to."""
    return {"YELLOWMAN_ASSETS": shutil.copytree(assets["YELLOWMAN_ASSETS"], tmp_path / "assets")}


def test_the_bot_wins_a_map_of_ones_own_and_a_broken_one_is_explained(game, own, tmp_path):
    path = tmp_path / "ma carte é.toml"
    path.write_text(TWO_ROOMS, "utf-8")
    options = ("keep", "--map", path, "--headless", "--autoplay", "--json")
    report = json.loads(game(*options, env=own).stdout)
    assert (report["outcome"], report["braziers_lit"]) == ("won", 1)
    path.write_text(TWO_ROOMS.replace("[6, 0]", "[2, 4]"), "utf-8")
    done = game(*options, env=own, check=False)
    assert done.returncode and "ma carte é.toml, line 4: room 'yard' is not convex" in done.stderr


@pytest.mark.slow
def test_a_screenshot_shows_fire_moon_hero_and_hud_and_changes_no_rule(game, opengl, tmp_path):
    options = ("--headless", "--json", "--seconds", 1)
    assert game(*options, "--screenshot", tmp_path / "shot.png").stdout == game(*options).stdout
    red, green, blue = np.asarray(Image.open(tmp_path / "shot.png"), int).transpose(2, 0, 1)
    assert red.shape == (720, 1280)
    assert np.mean(red > blue + 25) > 0.02 and np.mean(blue > red + 25) > 0.05
    assert np.sum((red > 245) & (green > 120) & (blue < 140)) > 300
    yellow = (red > blue + 35) & (green > blue + 30)
    assert yellow[380:520, 480:540].mean() > 0.25
    health_bar = (red > 170) & (green < 110)
    assert health_bar[30:38, 80:240].mean() > 0.8


def test_a_bare_room_with_no_fire_is_drawn_too(game, own, opengl, tmp_path):
    path, shot = tmp_path / "cell.toml", tmp_path / "cell.jpg"
    outline, start = "[[0, 0], [9, 0], [0, 9]]", "{ kind = 'start', at = [2, 4] }"
    path.write_text(f"[[room]]\nname = 'cell'\noutline = {outline}\nthings = [{start}]")
    done = game(
        "--map", path, "--headless", "--autoplay", "--seconds", 1, "--screenshot", shot, env=own
    )
    assert done.stdout.startswith("Unfinished")
    assert np.median(np.asarray(Image.open(shot))) > 12


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_with_no_display_it_says_what_to_try(game):
    done = game(env={"DISPLAY": ""}, check=False)
    assert done.returncode and "no display" in done.stderr and "--headless" in done.stderr


@pytest.mark.parametrize("windowed", [False, True])
def test_with_an_old_opengl_it_says_what_to_try(game, display, tmp_path, windowed):
    options = () if windowed else ("--headless", "--screenshot", tmp_path / "shot.png")
    old = {**display, "MESA_GL_VERSION_OVERRIDE": "2.1", "MESA_GLSL_VERSION_OVERRIDE": "120"}
    done = game("--seconds", 0.1, *options, env=old, check=False)
    assert done.returncode and "OpenGL 3.2" in done.stderr and "driver" in done.stderr


@pytest.mark.slow
def test_the_title_leads_to_play_and_the_settings_are_saved(assets, display, tmp_path):
    typed = "; mine\nscreenWidth = 400\nscreenHeight = 240\nvolume = loud\nkeyJump = j\n"
    (tmp_path / "setup.ini").write_text(typed)
    ours = {**display, **assets, "YELLOWMAN_CONFIG": tmp_path, "ALSOFT_DRIVERS": "null"}
    env = os.environ | {key: str(value) for key, value in ours.items()}
    command = [sys.executable, "-m", "yellowman", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=env, **pipes) as run:
        try:
            # It takes its title once it is ready to play.
            window = xdotool("search --sync --onlyvisible --name ^Yellow.Man$", env)
            xdotool(f"windowfocus --sync {window} key Return", env)
            xdotool("search --sync --onlyvisible --name ^Yellow.Man:.The.Keep$", env)
            xdotool("key Return Down Return Return sleep 2", env)
            xdotool("sleep 1 key j ctrl+plus", env)
            # It need not end well for a change to be kept.
            deadline = time.monotonic() + 60
            while "fieldOfView" not in (tmp_path / "setup.ini").read_text():
                assert time.monotonic() < deadline and run.poll() is None
                time.sleep(0.1)
            xdotool("key Escape sleep 1 key Up Return Down Return", env)

            output, errors = run.communicate(timeout=60)
        finally:
            run.kill()
    assert run.returncode == 0, errors
    assert json.loads(output)["jumps"] == 1
    assert "setup.ini, line 4: volume is 'loud', not a whole number" in errors
    added = (tmp_path / "setup.ini").read_text().removeprefix(typed).splitlines()
    assert sorted(added) == ["difficulty = hard", "fieldOfView = 65", "version = 1"]


@pytest.mark.slow
def test_a_window_reports_what_a_headless_run_does(game, own, display, tmp_path):
    (tmp_path / "map.toml").write_text(TWO_ROOMS, "utf-8")
    (tmp_path / "setup.ini").write_text("screenWidth = 320\nscreenHeight = 200\nsound = off")
    options = ("--map", tmp_path / "map.toml", "--autoplay", "--seconds", 1, "--json")
    options += ("--difficulty", "Hard")
    windowed = game(*options, env=own | display)
    assert json.loads(windowed.stdout)["seconds"] == 1
    assert windowed.stdout == game(*options, "--headless", env=own).stdout
