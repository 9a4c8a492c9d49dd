"""The alley as it is shipped."""

import json
from pathlib import Path

import numpy as np
import pytest
import soundfile

from yellowman.directions import turn_between
from yellowman.games.alley.bot import Bot
from yellowman.games.alley.events import CRIES, LADIES_CRIES
from yellowman.games.alley.rules import Alley
from yellowman.games.maps import bare_levels
from yellowman.sounds import sound_file
from yellowman.world.controls import STEP, Controls


@pytest.fixture
def level(assets, monkeypatch):
    monkeypatch.setenv("YELLOWMAN_ASSETS", str(assets["YELLOWMAN_ASSETS"]))
    return bare_levels([assets["YELLOWMAN_ASSETS"] / "maps/alley.npz"])[0]


@pytest.mark.slow
@pytest.mark.soak
def test_the_bot_wins_at_a_human_pace_and_needs_over_three_minutes(level, soak):
    wins = []
    for seed in range(10 if soak else 1):
        game = Alley(level, seed)
        bot = Bot(game)
        while game.outcome == "unfinished" and game.seconds < 600:
            controls = bot.controls()
            assert abs(turn_between(game.controls.yaw, controls.yaw)) <= 6 * STEP + 1e-9
            game.step(controls)
        wins += [game.seconds] * (game.outcome == "won")
    assert len(wins) >= (8 if soak else 1) and min(wins) > 180


def test_a_player_who_runs_on_and_never_fires_loses(level):
    game = Alley(level, 0)
    while game.outcome == "unfinished" and game.seconds < 120:
        game.step(Controls(forward=1, right=0.5 * np.sin(game.seconds / 2), run=True))
    assert game.outcome == "lost"


def test_the_start_is_safe_and_everyone_walks_his_route(level):
    game = Alley(level, 0)
    assert not [event for _ in range(600) for event in game.step(Controls(pitch=1))]
    for person in game.people:
        for stop in person.stops:
            assert game.street.heading(person.who, game.street.routes_to(*stop))[1] < 60


@pytest.mark.slow
@pytest.mark.soak
def test_a_shot_hits_what_a_picture_of_object_colours_shows(python, assets, opengl, soak):
    script, size = Path(__file__).with_name("object_colours.py"), (300, 400) if soak else (20, 120)
    tally = json.loads(python(script, *size, env=assets).stdout)
    print(tally)
    assert 1000 < tally["on_people"] < 0.85 * tally["shots"] and tally["people"] > 15
    assert {"calm", "dead", "surrendering"} <= set(tally["states"])
    assert tally["same_object"] + tally.get("on_an_edge", 0) == tally["shots"]
    assert tally["same_object"] >= 0.999 * tally["shots"]
    assert tally["within_a_centimetre"] >= 0.998 * tally["on_people"]


def test_his_gun_and_theirs_sound_different_as_do_the_three_cries(assets):
    def middle_pitch(name):
        signal, rate = soundfile.read(assets["YELLOWMAN_ASSETS"] / sound_file(f"alley-{name}", 0))
        energy = np.cumsum(np.abs(np.fft.rfft(signal)) ** 2)
        return np.searchsorted(energy, energy[-1] / 2) * rate / len(signal)

    assert middle_pitch("volley") > 4 * middle_pitch("shot")
    for cries in (CRIES, LADIES_CRIES):
        assert (np.diff(np.log([middle_pitch(cry) for cry in cries])) > 0.15).all()
