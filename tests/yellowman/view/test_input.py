"""What the window tests cannot reach: other layouts, and a stick's fine positions."""

import math

import pytest

from tests.seat import FakePad
from yellowman.bindings import rebind
from yellowman.games.keep.hud import lesson_words
from yellowman.settings import Settings
from yellowman.view.gamepad import read_gamepad
from yellowman.view.input import Input
from yellowman.view.ornaments import Cap
from yellowman.view.player import Player
from yellowman.world.controls import Controls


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


def test_in_first_person_the_arrows_walk_as_wasd_does():
    source = Input(Settings())
    source.scheme = "eye"
    arrows = actions_of(source, "arrow_up", "arrow_left", "arrow_down", "arrow_right")
    assert arrows == actions_of(source, *"wasd") == ["forward", "left", "back", "right"]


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


def players_of(scheme, people):
    settings = Settings()
    source = Input(settings)
    source.scheme, source.people = scheme, people
    players = [Player(source, settings, Controls(), seat) for seat in range(people)]

    def frame(*pads, keys=(), mouse=(0, 0)):
        for key in keys:
            source.key_down(key)
        source.next_frame(*pads)
        for player in players:
            player.update(mouse, 0.1)
        source.release_keys()
        return [player.controls() for player in players]

    return source, frame


def test_a_swimmer_can_loop_the_loop_and_each_turn_is_told_once():
    _, frame = players_of("swim", 1)
    (looping,) = frame(keys=["e", "space", "wheel_down", "3"], mouse=(100, -3000))
    assert (looping.turn, looping.tilt) == pytest.approx((-0.28, 8.4))
    assert (looping.roll, looping.rise, looping.cycle, looping.slot) == (1, 1, 1, 2)
    (after,) = frame()
    assert (after.turn, after.tilt, after.cycle, after.slot) == (0, 0, 0, -1)
    assert frame({"dpad-left": 1})[0].cycle == -1
    assert frame(keys=["mouse1"])[0].take and not frame(keys=["tab", "mouse1"])[0].take


def test_two_people_have_their_own_keys_and_gamepads_and_one_has_them_all():
    def moves(everyone):
        return [(each.forward, each.right, each.shoot) for each in everyone]

    source, frame = players_of("pair", 2)
    assert moves(frame(keys=["w", "arrow_left", "enter"])) == [(1, 0, False), (0, -1, True)]
    assert moves(frame({}, {"left-stick-down": 0.75})) == [(0, 0, False), (-0.75, 0, False)]
    assert [source.labels("shoot", seat=seat) for seat in (0, 1)] == [["Space"], ["A"]]
    assert moves(frame({}, {}, {"a": 1, "start": 1})) == [(0, 0, False)] * 2
    assert source.actions(source.presses[-1]) == ["pause"]
    _, frame = players_of("pair", 1)
    assert moves(frame({}, {"a": 1}, keys=["w", "arrow_left"])) == [(1, -1, True)]


def test_two_people_cannot_share_a_key_but_may_both_use_a_button():
    bindings = Settings().bindings
    rebind(bindings, "key", "twoShoot", 0, "space")
    rebind(bindings, "pad", "twoShoot", 0, "a")
    assert (bindings["key", "oneShoot"], bindings["pad", "oneShoot"]) == (("enter",), ("a",))
