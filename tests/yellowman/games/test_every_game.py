"""What each registered game owes the shell. Its window and its kernels are tested with theirs."""

import json
import shutil
from typing import get_args

import numpy as np
import pytest
from PIL import Image

from yellowman.bindings import SCHEMES
from yellowman.games.game import NAMES, find_game
from yellowman.paths import SOURCES
from yellowman.settings import Difficulty
from yellowman.sounds import SOUNDS, game_of


def test_every_game_is_registered_and_help_loads_nothing_heavy(python):
    packages = SOURCES.glob("yellowman/games/*/__init__.py")
    assert {file.parent.name for file in packages} == set(NAMES)
    done = python("-X", "importtime", "-m", "yellowman", "--help")
    assert all(name in done.stdout for name in NAMES)
    assert not any(heavy in done.stderr for heavy in ("numba", "numpy", "panda3d"))


@pytest.mark.parametrize("name", NAMES)
def test_it_names_only_what_exists(name):
    game = find_game(name)
    assert game.name == name and game.instructions
    assert set(game.actions) <= set(SCHEMES[game.scheme])
    assert set(game.difficulties) == set(get_args(Difficulty))
    for loop in (game.music, game.ambience):
        assert SOUNDS[loop].loops and game_of(loop) in ("", name)
    assert np.asarray(Image.open(game.poster)).std() > 8


@pytest.mark.parametrize("name", NAMES)
def test_a_seed_repeats_its_run_drawn_or_not(python, assets, opengl, tmp_path, name):
    def run(*options):
        usual = "--headless", "--autoplay", "--json", "--seconds", 4, "--difficulty", "hard"
        return json.loads(python("-m", "yellowman", name, *usual, *options, env=assets).stdout)

    report = run("--seed", 1)
    wanted = {"game": name, "seed": 1, "outcome": "unfinished", "seconds": 4, "difficulty": "hard"}
    assert wanted.items() <= report.items()
    assert run("--seed", 1, "--screenshot", tmp_path / "last.png") == report
    assert run("--seed", 2)["state_hash"] != report["state_hash"]
    picture = np.asarray(Image.open(tmp_path / "last.png"))
    assert picture.shape == (720, 1280, 3) and picture[150:550].std() > 8


@pytest.mark.soak
def test_a_map_says_which_game_it_is_for(python, assets, soak, tmp_path):
    """The sample is the shortest map, since the others take long to compile."""
    own = {"YELLOWMAN_ASSETS": shutil.copytree(assets["YELLOWMAN_ASSETS"], tmp_path / "assets")}
    maps = {name: SOURCES / f"maps/{find_game(name).levels[-1]}.toml" for name in NAMES}
    for name in NAMES if soak else [min(maps, key=lambda name: maps[name].stat().st_size)]:
        options = "--map", maps[name], "--headless", "--autoplay", "--seconds", 1, "--json"
        done = python("-m", "yellowman", *options, env=assets | own)
        assert json.loads(done.stdout)["game"] == name
        for other in [other for other in NAMES if other != name][:1]:
            done = python("-m", "yellowman", other, *options, env=assets | own, check=False)
            assert done.returncode and f"is a map of the game {name}" in done.stderr
