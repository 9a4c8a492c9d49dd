"""What the window tests cannot reach: other layouts, and a stick's fine positions."""

import math

import pytest

from tests.seat import FakePad
from yellowman.games.keep.hud import lesson_words
from yellowman.settings import Settings
from yellowman.view.gamepad import read_gamepad
from yellowman.view.input import Input
from yellowman.view.ornaments import Cap


def actions_of(source, *keys):
    for key in keys:
        source.key_down(key)
    source.next_frame({})
    source.release_keys()
    return [action for press in source.presses for action in source.actions(press)]


def test_plain_keys_go_by_place_and_chords_by_what_is_printed():
    source = Input(Settings())
    source.layout = {"w": "z", "a": "q", "i": "c", "c": "j", "0": "à", "f": "ф", "d": "é"}
    assert actions_of(source, "w") == ["forward"]
    assert actions_of(source, "lcontrol", "i") == ["view"]
    assert actions_of(source, "lcontrol", "c") == []
    assert actions_of(source, "rcontrol", "0", "f", "w") == ["resolution0", "frameRate", "forward"]
    assert lesson_words("move", source) == ["Walk with", *map(Cap, "ZQSÉ")]
    assert source.label("key", "f") == "F"


def test_lessons_name_the_players_own_bindings_on_the_device_in_use():
    settings = Settings()
    settings.bindings["key", "shoot"] = ("mouse-4", "g")
    source = Input(settings)
    assert Cap("Button 4") in lesson_words("shoot", source)
    source.next_frame({"a": 1})
    assert Cap("Right bumper") in lesson_words("shoot", source)
    assert lesson_words("move", source) == ["Walk with", Cap("Left stick")]


def test_a_stick_rests_in_its_dead_zone_and_keeps_its_direction_beyond_it():
    assert read_gamepad(FakePad(left_x=0.1, left_y=-0.15, left_trigger=0.05, face_a=False)) == {}
    pushed = read_gamepad(FakePad(left_x=-0.1, left_y=0.6))
    assert pushed["left-stick-up"] / pushed["left-stick-left"] == pytest.approx(6)
    corner = read_gamepad(FakePad(right_x=1.0, right_y=-1.0, rshoulder=True))
    assert math.hypot(corner["right-stick-right"], corner["right-stick-down"]) == pytest.approx(1)
    assert corner["right-bumper"] == 1
