"""More scenes for `at_the_window`: what befalls a window in any game, and a monkey at its menus."""

import os
import random
from collections import Counter
from unittest.mock import patch

import numpy as np
from panda3d.core import WindowProperties
from PIL import Image

from tests.seat import FakePad, xdotool
from yellowman.app import read_settings
from yellowman.games.game import NAMES, find_game

SIZES = ((1, 1), (3000, 1), (1, 2000))


def resize(seat, width, height):
    seat.do(f"windowsize {seat.id} {width} {height}", "sleep 0")


def has_pointer(seat):
    properties = seat.window.output.get_properties()
    return properties.cursor_hidden or properties.mouse_mode != WindowProperties.M_absolute


def leaving_during_the_first_load_pauses(seat, level):
    """No frame has yet taken any input."""
    seat.window.show()
    xdotool(f"windowunmap --sync {seat.id}")
    seat.session.menus.close()
    seat.session.load(find_game("keep"), [level])
    seat.do("sleep 0", "sleep 0", "sleep 0")
    assert (seat.page, seat.game.steps, has_pointer(seat)) == ("Paused", 0, False)
    xdotool(f"windowmap --sync {seat.id}")
    seat.sit_down()


def play_survives_any_size_and_losing_the_focus_or_a_gamepad(seat):
    """It starts and ends in play."""
    usual, buffers = seat.window.output.get_size().xy, seat.window.output.engine.get_num_windows()
    for size in SIZES:
        resize(seat, *size)
        for is_stereo in (True, False):
            seat.settings.stereo = is_stereo
            seat.wait()
            assert seat.picture().size == size
        seat.do("key Escape", "key Escape")
    resize(seat, *usual)
    assert seat.page is None and np.asarray(seat.picture()).std() > 8
    assert seat.window.output.engine.get_num_windows() == buffers

    seat.do("keydown w keydown Up")
    seat.wait(0.1)
    assert seat.game.controls.forward == 1
    seat.do(f"windowunmap --sync {seat.id} keyup w keyup Up", "sleep 0", "sleep 0")
    assert seat.page == "Paused" and not has_pointer(seat)
    seat.pads.append(FakePad(start=True, left_y=1.0))
    seat.wait()
    assert seat.page == "Paused", "A gamepad is then another program's."
    seat.pads[0].state.clear()
    seat.do(f"windowmap --sync {seat.id} windowfocus --sync {seat.id}")
    seat.tap("start")
    seat.wait(0.1)
    assert seat.page is None and not any(each.forward for each in _both(seat.game.controls))

    seat.pads[0].state["left_y"] = 1.0
    seat.wait(0.1)
    seat.pads.clear()
    seat.wait()
    assert seat.page == "Paused"
    seat.do("key Escape")
    seat.wait(0.1)
    assert seat.page is None and seat.game.controls.forward == 0


def _both(controls):
    return controls, *controls.others


# fmt: off
_KEYS = [
    "Up", "Down", "Down", "Down", "Left", "Right", "Return", "Return", "Return", "space",
    "Escape", "Escape", "Delete",
]
_RARE_KEYS = [
    *"wasdefgqr15", "Tab", "shift", "ctrl", "alt", "minus", "plus", "slash", "F5", "Menu",
    "Caps_Lock", "ctrl+c", "ctrl+f", "ctrl+plus", "ctrl+minus", "ctrl+0", "ctrl+space",
]
_BUTTONS = [
    "face_a", "face_b", "face_x", "face_y", "start", "back", "dpad_up", "dpad_down", "dpad_left",
    "dpad_right", "lshoulder", "guide",
]
# fmt: on
_AXES = ["left_x", "left_y", "right_x", "right_y", "left_trigger", "right_trigger"]


def _meddle(seat, chance, held):
    """One deed. Most are those that lead somewhere."""
    spots, scale, luck = seat.session.menus.spots, seat.session.canvas.scale, chance.random()
    if luck < 0.3:
        seat.do(f"key {chance.choice(_KEYS)}")
    elif luck < 0.4:
        seat.do(f"key {' '.join(chance.sample(sorted({*_KEYS, *_RARE_KEYS}), 4))}")
    elif luck < 0.48:
        words = chance.choice([f"key {chance.choice(_KEYS + _RARE_KEYS)}", "mouse 1", "mouse 3"])
        way = "up" if words in held else "down"
        held ^= {words}
        seat.do(words.replace(" ", f"{way} "))
    elif luck < 0.75:
        x, y = chance.uniform(0, 400), chance.uniform(0, 240)
        if spots and seat.page and chance.random() < 0.8:
            left, top, width, height = scale * np.array(chance.choice(spots).box)
            x, y = max(0, left + chance.random() * width), max(0, top + chance.random() * height)
        click = f"click --delay 0 {chance.choice('11111112345')}"
        seat.do(f"mousemove --window {seat.id} {x:.0f} {y:.0f}", click)
    elif luck < 0.8:
        if seat.pads and chance.random() < 0.5:
            seat.pads.remove(chance.choice(seat.pads))
        elif len(seat.pads) < 3:
            seat.pads.append(FakePad())
        seat.wait()
    elif luck < 0.98 and seat.pads:
        state = chance.choice(seat.pads).state
        state.clear()
        state[chance.choice(_BUTTONS)] = True
        state[chance.choice(_AXES)] = chance.choice([0.0, 0.0, 1.0, chance.uniform(-1, 1)])
        seat.wait(chance.choice([0, 0.1]))
    elif luck > 0.995:
        seat.do(f"windowunmap --sync {seat.id}", f"windowmap --sync {seat.id}")
        seat.do(f"windowfocus --sync {seat.id}")
    elif luck > 0.98:
        resize(seat, *chance.choice(SIZES))


def a_monkey_breaks_nothing(seat, folder, deeds, seed=0):
    """Returns how often it was at each page. Its home holds some pictures for it to choose."""
    (home := folder / "monkey").mkdir()
    Image.new("RGB", (5, 9), "teal").save(home / "teal.png")
    (home / "broken.jpg").write_text("Not a picture")
    chance, held, visits, settings = random.Random(seed), set(), Counter(), seat.settings
    with patch.dict(os.environ, HOME=str(home), YELLOWMAN_CONFIG=str(home)):
        for deed in range(deeds):
            _meddle(seat, chance, held)
            match = seat.session.match
            visits[seat.page or f"playing {match.game.name}"] += 1
            # It may not quit, nor stay in a window that is slow to draw or too small to click in.
            seat.window.is_open, settings.fullscreen = True, False
            if tuple(seat.window.output.get_size()) != (400, 240):
                resize(seat, 400, 240)
            if deed % 150 == 149:  # By itself it would seldom go far down the list of games.
                seat.session.load(find_game(NAMES[-(deed // 150) % len(NAMES)]))
                seat.session.screens.show_title()

        seat.do(*(words.replace(" ", "up ") for words in held))
        file = read_settings()
        file.settings.bindings.update(settings.bindings)
        file.save()
        again = read_settings()
    assert not again.complaints and again.settings.bindings == settings.bindings
    return visits
